//! `cd`, the directory stack and `pwd`.

use super::flags::Flags;
use crate::model::path;
use crate::model::secret::Sink;
use crate::model::text::{NAME, Partial, Text};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::state::variables::in_folders;
use crate::shell::state::{Status, capped_directories};
use crate::shell::values::choices;
use crate::shell::values::value::Value;

const STACK: &str = "DIRSTACK";

pub(super) fn change(shell: &mut Shell, argv: &Argv) -> Status {
    let builtin = argv.first()?.as_str();
    let flags = Flags::read(argv, "");
    // A folder that is not there is repeated in the error.
    let secrets = shell.values.veils.surely_in(&flags.operands.concat());
    shell.print_error(&secrets, &Sink::Printed);
    let stacks = shell.state.lists_of(STACK);
    let before = shell.state.directories.clone();
    let rotates = |word: &str| builtin != "cd" && word.starts_with('+');
    let mut targets = match (builtin, flags.operands.first().map(String::as_str)) {
        ("popd", _) | ("pushd", None) => stacks.iter().flat_map(|it| it.last()).cloned().collect(),
        (_, Some(word)) if rotates(word) => stacks.concat(),
        (_, None) => shell.state.texts_of("HOME"),
        (_, Some("-")) => shell.state.texts_of("OLDPWD"),
        (_, Some(word)) => with_search_path(shell, word),
    };
    if builtin != "cd" {
        let changed = stacks.iter().flat_map(|stack| {
            let pops = builtin == "popd" || flags.operands.is_empty();
            let kept = &stack[..stack.len().saturating_sub(usize::from(pops))];
            before.iter().map(move |here| {
                let pushed = (builtin == "pushd").then_some(here);
                Value::list(&Vec::from_iter(kept.iter().chain(pushed)))
            })
        });
        shell.state.set_quietly(STACK, choices::collect(changed));
        shell.print_unknown_output(argv);
    } else if targets.is_empty() {
        targets.push(NAME.to_string());
    }
    if targets.is_empty() || flags.has('n') {
        return None;
    }
    let mut after = Vec::new();
    for here in before.iter() {
        for joined in targets.iter().map(|target| path::join(here, target)) {
            shell.budget.steps(2 + joined.len() / 32);
            let real = flags.has('P').then(|| shell.files().real_path(&joined));
            choices::add(&mut after, real.unwrap_or_else(|| path::normalise(&joined)));
        }
    }
    shell.state.directory_before = before.first().map(|here| here.as_str().into());
    let is_missing = |folder: &Text| folder.is_known() && shell.disk.kind(folder).is_none();
    let fails = !shell.running.trusts_cd
        && !shell.state.options.exits_on_error
        && after.iter().all(is_missing);
    shell.running.stranded_in = fails.then(|| before.clone());
    shell.state.directories = capped_directories(after);
    shell.state.variables.remove("PWD");
    let old = before.iter().map(|here| Value::scalar(here));
    shell.state.set_quietly("OLDPWD", old.collect());
    None
}

/// `word`, and where the command has set `CDPATH`, the folders that it may lead to from there.
fn with_search_path(shell: &mut Shell, word: &str) -> Vec<Text> {
    let searched = shell.state.variables.get("CDPATH").is_some() && !word.starts_with(['/', '.']);
    let mut lists = shell.state.texts_of("CDPATH");
    lists.retain(|_| searched);
    in_folders(&lists, word).chain([word.to_owned()]).collect()
}

pub(super) fn print(shell: &mut Shell, argv: &Argv) -> Status {
    let physical = Flags::read(argv, "").has('P');
    shell.in_each_directory(|shell| {
        let here = shell.state.directory().to_owned();
        let real = physical.then(|| shell.files().real_path(&here));
        shell.print(&(real.unwrap_or(here) + "\n"));
        None
    })
}
