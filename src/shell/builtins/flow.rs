//! Builtins that run code or leave it.

use super::flags::Flags;
use crate::model::action::Launch;
use crate::model::effect::Unknown;
use crate::model::path::FileKind;
use crate::model::text::{NUMBER, Text, has_secret, secrets_of};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::{World, single_quoted};
use crate::shell::state::Status;
use crate::shell::state::variables::in_folders;

/// The arguments of a builtin that has no options but accepts `--`.
fn operands(argv: &[Text]) -> &[Text] {
    match argv {
        [_, dashes, rest @ ..] if dashes == "--" => rest,
        _ => argv.get(1..).unwrap_or_default(),
    }
}

pub(super) fn eval(shell: &mut Shell, argv: &Argv) -> Status {
    shell.evaluate("eval", &operands(argv).join(" "))
}

pub(super) fn source(shell: &mut Shell, argv: &Argv) -> Status {
    let (file, args) = operands(argv).split_first()?;
    // A bare name is looked for on `PATH` first.
    let mut lists = shell.state.texts_of("PATH");
    lists.retain(|_| !file.contains('/'));
    let found = in_folders(&lists, file)
        .find(|candidate| shell.files().kind(candidate) == Some(FileKind::File));
    let here =
        Some(file.clone()).filter(|file| found.is_none() || shell.files().kind(file).is_some());
    shell.each(found.into_iter().chain(here).collect(), |shell, file| {
        shell.source(&file, args)
    })
}

pub(super) fn exec(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "a");
    if flags.operands.is_empty() {
        shell.plumbing.keep = true;
    } else {
        let launch = Launch {
            clear_environment: flags.has('c'),
            ..Launch::default()
        };
        shell.launch("exec", &launch, |shell| {
            shell.run_program(&flags.operands.into())
        });
    }
    None
}

pub(super) fn exit(shell: &mut Shell, _: &Argv) -> Status {
    shell.may_exit();
    shell.state.live = false;
    None
}

pub(super) fn leave_function(shell: &mut Shell, _: &Argv) -> Status {
    (shell.flow.returned.as_mut()?).add(&shell.state, &mut shell.budget);
    shell.state.live = false;
    None
}

/// `break` and `continue`.
pub(super) fn leave_round(shell: &mut Shell, argv: &Argv) -> Status {
    let breaks = argv.first()? == "break";
    let loops = &mut shell.flow.loops;
    let count = loops.len();
    let levels = match argv.get(1).map_or(Ok(1), |level| level.parse::<usize>()) {
        Ok(level @ 1..) => count.saturating_sub(level)..count.saturating_sub(level) + 1,
        _ => 0..count,
    };
    for exits in loops.get_mut(levels).unwrap_or_default() {
        let paths = if breaks {
            &mut exits.broken
        } else {
            &mut exits.continued
        };
        paths.add(&shell.state, &mut shell.budget);
    }
    shell.state.live &= count == 0;

    None
}

pub(super) fn wait(shell: &mut Shell, argv: &Argv) -> Status {
    shell.assign_text(Flags::read(argv, "p").value('p')?, vec![NUMBER.to_string()]);
    None
}

/// It is made for completion at a prompt, but runs its callbacks in a script too.
pub(super) fn compgen(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "oAGWFCXPSV");
    let word = flags.operands.first().map_or("", String::as_str);
    if let Some(function) = flags.value('F') {
        let call = [function, "compgen", word, ""].map(str::to_owned);
        shell.perhaps(|shell| shell.nested(|shell| shell.dispatch(&call.into())));
    }
    if let Some(code) = flags.value('C') {
        let code = format!("{code} compgen {} ''", single_quoted(word));
        shell.in_subshell(|shell| shell.evaluate("compgen", &code));
    }
    let words = shell.expand_again(flags.value('W').unwrap_or(""));
    shell.print(&secrets_of(words));
    let action = |name| flags.value('A') == Some(name);
    let lists_variables =
        flags.has('e') || flags.has('v') || action("export") || action("variable");
    if shell.follows_secrets() && lists_variables {
        // A loop over these names may look each one up.
        let mut names = shell.state.variable_names();
        names.retain(|name| {
            name.starts_with(word) && has_secret(&shell.state.texts_of(name).concat())
        });
        names
            .iter()
            .for_each(|name| shell.print(&format!("{name}\n")));
    }
    shell.print_unknown_output(argv);
    None
}

pub(super) fn jobs(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "");
    if flags.has('x') {
        return shell.dispatch(&flags.operands.into());
    }
    shell.print_unknown_output(argv);
    None
}

pub(super) fn fc(shell: &mut Shell, argv: &Argv) -> Status {
    if !Flags::read(argv, "e").has('l') {
        let what = "a command from the shell's history".to_owned();
        shell.record_unknown(Unknown::Unreadable(what), "");
    }
    shell.print_unknown_output(argv);
    None
}
