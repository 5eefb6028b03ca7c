//! `set`, `shopt` and `shift`, which change the shell's options and positional parameters.

use super::flags::{Flag, Flags};
use crate::limits::Limit;
use crate::model::text::{OVERFLOW, Partial, has_secret, with_secrets};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::state::variables::POSITIONAL;
use crate::shell::state::{Options, Status};
use crate::shell::values::choices;
use crate::shell::values::value::Value;

fn switch(options: &mut Options, name: &str, on: bool) {
    match name {
        "a" | "allexport" => options.export_all = on,
        "f" | "noglob" => options.no_glob = on,
        "u" | "nounset" => options.no_unset = on,
        "e" | "errexit" => options.exits_on_error = on,
        "k" | "keyword" => options.keywords = on,
        "x" | "xtrace" => options.traces = on,
        "v" | "verbose" => options.echoes = on,
        "nullglob" => options.null_glob = on,
        "dotglob" => options.dot_glob = on,
        "globstar" => options.glob_star = on,
        "failglob" => options.fail_glob = on,
        "localvar_inherit" => options.inherit_locals = on,
        "lastpipe" => options.last_pipe = on,
        _ => {}
    }
}

pub(super) fn set(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "+oA");
    for &Flag { letter, on, value } in flags.all() {
        let name = (letter != 'o').then(|| letter.to_string());
        switch(
            &mut shell.state.options,
            name.as_deref().unwrap_or(value),
            on,
        );
    }
    let ended = argv.iter().nth_back(flags.operands.len())? == "--";
    let operands = match flags.operands {
        [dash, rest @ ..] if dash == "-" && !ended => rest,
        all => all,
    };
    if let Some(array) = flags.value('A') {
        // zsh assigns an array this way.
        shell.assign_list(array, vec![operands.to_vec()]);
    } else if ended || !operands.is_empty() {
        shell
            .state
            .set_quietly(POSITIONAL, vec![Value::list(operands)]);
    } else if argv.len() == 1 {
        shell.print_unknown_output(argv);
        if shell.follows_secrets() {
            shell.list_variables("", &shell.state.variable_names());
        }
    }
    None
}

pub(super) fn shopt(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "");
    if flags.has('s') || flags.has('u') {
        for name in flags.operands {
            switch(&mut shell.state.options, name, flags.has('s'));
        }
    } else {
        shell.print_unknown_output(argv);
    }
    None
}

pub(super) fn shift(shell: &mut Shell, argv: &Argv) -> Status {
    let count = argv.get(1).map_or("1", String::as_str);
    let mut lists = Vec::new();
    for items in shell.state.lists_of(POSITIONAL) {
        shell.budget.steps(items.len() / 4);
        let counts = match count.trim().parse::<usize>() {
            Ok(count) => count..=count,
            Err(_) if count.is_known() => 0..=0,
            Err(_) => 0..=items.len(),
        };
        for count in counts.take(Limit::Values.most() + 1) {
            // An item that may be several may also outlast the shift, or be none and let later ones go.
            let several = (items.iter().take(count)).position(|it| shell.values.may_be_several(it));
            let left = items.get(several.unwrap_or(count)..).unwrap_or(&items);
            choices::add(&mut lists, Value::list(left));
            // A filter that drops that item's line need not drop the secrets after it.
            if let Some(rest) = items
                .get(count..)
                .filter(|rest| rest.iter().any(|it| has_secret(it)))
            {
                choices::add(&mut lists, Value::list(rest));
            }
        }
        if !count.is_known() && items.len() > Limit::Values.most() {
            choices::add(&mut lists, Value::list(&[with_secrets(OVERFLOW, &items)]));
        }
    }
    shell.state.set_quietly(POSITIONAL, lists);
    None
}
