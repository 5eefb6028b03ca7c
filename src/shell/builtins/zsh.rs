//! Builtins that only zsh has. Some agent hosts run commands in zsh, so none may pass unread.

use super::flags::Flags;
use crate::model::effect::{Unknown, VariableChange};
use crate::model::text::{self, Text, UNKNOWN, has_word};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::World;
use crate::shell::state::Status;
use crate::shell::state::variables::in_folders;
use crate::syntax::{self, Assignment};

/// `noglob`, `nocorrect`, `-` and `repeat N`, which go on to any kind of command.
pub(super) fn modifier(shell: &mut Shell, argv: &Argv) -> Status {
    let name = argv.first()?;
    let rest = argv.get(if name == "repeat" { 2 } else { 1 }..)?;
    if (rest.first()).is_some_and(|word| has_word("{ do ! time coproc", word)) {
        return unreadable(shell, argv);
    }
    shell.through(name, |shell| modified(shell, rest))
}

/// Runs words that Bash took for arguments as the command that they are in zsh.
pub(in crate::shell) fn modified(shell: &mut Shell, mut rest: &[Text]) -> Status {
    while let [word, after @ ..] = rest
        && let Some((variable, value)) = word.split_once('=')
        && syntax::is_name(variable)
    {
        shell.perhaps(|shell| shell.assign_text(variable, vec![value.to_owned()]));
        rest = after;
    }
    shell.perhaps(|shell| shell.dispatch(&rest.into()))
}

/// Builtins that run code or open connections in ways that are not modelled.
pub(super) fn unreadable(shell: &mut Shell, argv: &Argv) -> Status {
    shell.record_unknown(Unknown::Unreadable(format!("zsh's {}", argv.first()?)), "");
    None
}

/// Builtins that put their result in variables which their arguments name.
pub(super) fn assigner(shell: &mut Shell, argv: &Argv) -> Status {
    if argv.first()? == "zstyle" && argv.get(1)? == "-e" {
        return unreadable(shell, argv);
    }
    let names = argv[1..].iter().filter_map(|word| word.rsplit('=').next());
    for name in names.filter(|name| syntax::is_name(name)) {
        shell.perhaps(|shell| shell.assign_text(name, vec![UNKNOWN.to_string()]));
    }
    None
}

pub(super) fn print(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "vufCxX");
    if flags.has('P') {
        shell.expand_again(&flags.operands.join(" "));
    }
    match flags.value('v') {
        Some(target) => shell.assign_text(target, vec![text::with_secrets(UNKNOWN, &**argv)]),
        None => {
            shell.print_unknown_output(argv);
            shell.print(&text::secrets_of(&**argv));
        }
    }
    None
}

pub(super) fn emulate(shell: &mut Shell, argv: &Argv) -> Status {
    let code = argv.iter().skip_while(|word| *word != "-c").nth(1)?;
    shell.evaluate("emulate", code)
}

/// A function's body is a file in one of the folders of `fpath`.
pub(super) fn autoload(shell: &mut Shell, argv: &Argv) -> Status {
    let lists = match shell.state.variables.get("fpath") {
        Some(_) => shell.state.lists_of("fpath").concat(),
        None => shell.state.texts_of("FPATH"),
    };
    for name in Flags::read(argv, "+").operands {
        for file in in_folders(&lists, name).chain(name.contains('/').then(|| name.clone())) {
            shell.aside(|shell| shell.source(&file, &[]));
        }
    }
    None
}

impl Shell<'_> {
    /// Reports a change to the variables that `pattern` matches, as under `typeset -m`.
    pub(super) fn record_matching(&mut self, pattern: &str, change: VariableChange) {
        let name = match pattern.split_once(['*', '?', '[', '(', '<', '^']) {
            Some((start, _)) => format!("{start}{UNKNOWN}"),
            None => pattern.to_owned(),
        };
        self.record_change(&name, change);
    }

    /// In zsh, some arrays hold the functions, aliases and program paths themselves. Bash would
    /// take a key that names no variable for 0, so such an assignment can only be meant for zsh.
    pub(in crate::shell) fn check_zsh_table(&mut self, assignment: &Assignment) {
        let name = assignment.name.as_str();
        if has_word("functions aliases galiases saliases commands", name)
            && !self.state.attributes(name).associative
        {
            let key = assignment.subscript.as_deref().and_then(syntax::bare_text);
            if key.is_some_and(|key| syntax::is_name(key) && self.state.variable(key).is_none()) {
                self.record_unknown(Unknown::Unreadable(format!("a change to zsh's {name}")), "");
            }
        }
    }
}
