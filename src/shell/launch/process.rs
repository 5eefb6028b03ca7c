//! Programs: finding what a command name runs, and carrying out what that does.

use std::rc::Rc;

use super::surroundings::Process;
use crate::model::action::{Action, Language};
use crate::model::effect::{EffectKind, Scope, Unknown};
use crate::model::path;
use crate::model::text::{Partial, Text};
use crate::model::trust::Topic;
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::files::{Changes, Settling};
use crate::shell::values::Origin;

/// Linux reads this much of a script to find its interpreter.
const SHEBANG_BYTES: usize = 256;

impl Shell<'_> {
    pub fn run_program(&mut self, argv: &Argv) {
        let Some(program) = argv.first() else { return };
        if let Some(path) = self.found_program(program) {
            return self.run_program(&renamed(argv, &path));
        }
        let run = self.record_start(argv);
        self.running.trusts_cd = true;
        // A wrapper may change the directory in ways that are not modelled, as `sudo -i` does.
        if !self.recorder.place().via.is_empty() || self.state.directories.len() > 1 {
            self.recorder.forbid_tag();
        }
        let start = |shell: &mut Self| {
            if path::base_name(program).has_open_hole() {
                shell.run_unknown_program(program, argv);
            } else if program.contains('/') || path::is_rooted(program) {
                shell.run_path(program, argv);
            } else if let Some(path) = shell.written_on_search_path(program) {
                shell.run_path(&path, argv);
            } else if let Some(name) = program.strip_prefix('=').filter(|name| !name.is_empty()) {
                // zsh replaces `=name` with the program's path.
                shell.run_by_table(&renamed(argv, name));
            } else if let Some(name) = program
                .strip_prefix('{')
                .filter(|name| !name.is_empty() && *name != "}")
            {
                // zsh needs no blanks inside the braces of a group.
                let mut inner = renamed(argv, name).to_vec();
                if let Some(last) = inner.last_mut() {
                    last.truncate(last.trim_end_matches('}').len());
                }
                shell.nested(|shell| crate::shell::builtins::modified(shell, &inner));
            } else {
                shell.run_by_table(argv);
            }
            shell.print_own_secret(argv);
            None
        };
        self.in_each_directory(|shell| shell.as_program(run, start));
    }

    /// The form of its path, if `word` is what a search for a known program's name has printed.
    fn found_program(&self, word: &str) -> Option<Text> {
        let (search, _) = word
            .is_wholly_unknown()
            .then(|| self.values.search(word))??;
        let name = search.ending.as_ref()?.strip_prefix('/')?;
        (name.is_known() && self.catalog.knows(name)).then(|| format!("{word}/{name}"))
    }

    fn run_unknown_program(&mut self, program: &str, argv: &Argv) {
        self.fail_to_run(program, false);
        if !program.is_wholly_unknown() || !self.untrusted_holes(program).is_empty() {
            self.record_script(program);
            self.record_unknown(Unknown::Program, path::base_name(program));
        }
        // `$SUDO curl …` runs curl whether the variable is empty or names a wrapper.
        if program.is_wholly_unknown() && self.values.may_be_several(program) && argv.len() > 1 {
            self.perhaps(|shell| shell.nested(|shell| shell.dispatch(&argv[1..].into())));
        }
        self.print_unknown_output(argv);
    }

    /// Programs on `PATH` are not opened, except one that the command itself has put there.
    fn written_on_search_path(&mut self, program: &str) -> Option<Text> {
        self.files().wrote_name(program).then_some(())?;
        let lists = self.state.texts_of("PATH");
        let folders = lists.iter().flat_map(|list| list.split(':'));
        folders
            .map(|folder| path::join(if folder.is_empty() { "." } else { folder }, program))
            .find(|candidate| self.files().is_made(candidate))
    }

    fn run_path(&mut self, written: &str, argv: &Argv) {
        let file = self.record_script(written);
        let has_table = self.catalog.knows(path::base_name(written));
        let folder = path::parent(&file.absolute).map_or("", path::base_name);
        let installed = has_table
            && matches!(folder, "bin" | "sbin" | ".bin" | "shims" | "libexec")
            && !self.files().is_made(written);
        if installed || self.is_trusted_script(&file) {
            return self.run_by_table(argv);
        }
        let written = self.where_found(written);
        let content = self.files().content(&written);
        let (starts, original) = match self.files().file_behind(&content) {
            Some((_, path)) => {
                self.budget.steps(16);
                let start = self.disk.peek(&path, SHEBANG_BYTES);
                (vec![start], self.files().real_path(&path))
            }
            None => {
                let starts = self.settle_noting(&content, &mut Settling::for_code());
                (starts, written.clone())
            }
        };
        self.each(starts, |shell, start| {
            let interpreter = interpreter_of(&start);
            let mut words = interpreter
                .iter()
                .flatten()
                .flat_map(|word| word.split(' '));
            let is_shell = words.any(|word| word.ends_with("sh"));
            if let Some(interpreter) = interpreter {
                let script = [if written.starts_with('-') { "./" } else { "" }, &written].concat();
                let argv: Argv = [&interpreter[..], &[script], &argv[1..]].concat().into();
                shell.report_download(&start);
                shell.nested(|shell| {
                    shell.run_by_table(&argv);
                    None
                });
            }
            // A copy of a program, or a link to it, is that program.
            let name = path::base_name(&original);
            if !has_table && shell.catalog.knows(name) {
                shell.run_by_table(&renamed(argv, name));
            } else if has_table || !is_shell {
                shell.run_by_table(argv);
            }
            None
        });
    }

    pub fn run_by_table(&mut self, argv: &Argv) {
        let name = argv.first().map_or("", |program| path::base_name(program));
        if let ("echo" | "printf" | "pwd", Some(builtin)) =
            (name, crate::shell::builtins::find(name))
        {
            self.in_subshell(|shell| builtin(shell, argv));
            return;
        }
        let actions = self
            .catalog
            .actions(argv, &mut Process { shell: self, argv });
        self.perform(argv, actions);
        if self.follows_secrets() && !self.catalog.knows(name) {
            self.perhaps_print_input(name, argv);
        }
    }

    /// Carries out what the program `argv` does.
    pub fn perform(&mut self, argv: &Argv, actions: Vec<Action>) {
        let prints = |action: &Action| {
            matches!(
                action,
                Action::Print(_) | Action::Run { .. } | Action::Code { .. } | Action::Task(..)
            )
        };
        let program = self.facts.program.clone();
        self.hear_whereabouts(&actions);
        if !actions.iter().any(prints) {
            self.print_unknown_output(argv);
        }
        // The lines of a task file share one script's allowance.
        let first_task = actions
            .iter()
            .enumerate()
            .find_map(|(at, action)| match action {
                Action::Task(line, _) => Some((at, &line.file)),
                _ => None,
            });
        let on_disk = first_task.filter(|(_, file)| !self.files().is_own_text(file));
        let shared_from = on_disk.map(|(at, _)| at);
        let mut is_shared = false;
        for (at, action) in actions.into_iter().enumerate() {
            is_shared |= shared_from == Some(at) && self.budget.enter_script();
            if !self.budget.steps(2) {
                break;
            }
            self.act(argv, action);
        }
        if is_shared && let Some(limit) = self.budget.leave_script() {
            self.record_in(Scope::Script, Unknown::Limit(limit), "");
        }
        self.facts.program = program;
    }

    pub fn act(&mut self, argv: &Argv, action: Action) {
        let name = argv.first().map_or("", |program| path::base_name(program));
        match action {
            Action::Run { argv, launch } => {
                self.launch(name, &launch, |shell| shell.run_program(&argv.into()))
            }
            Action::Code {
                language,
                code,
                args,
                launch,
            } => self.launch(name, &launch, |shell| {
                match language {
                    Language::Shell => {
                        shell.become_new_shell();
                        shell.state.options.traces = launch.traces;
                    }
                    _ => shell.print_unknown_output(argv),
                }
                shell.run_code(language, &code, &args);
            }),
            Action::Module(name) => self.record(EffectKind::Module { name: name.clone() }, &name),
            Action::Host(host) => self.record(EffectKind::Host { host: host.clone() }, &host),
            Action::Variable {
                name,
                value: Some(value),
                ..
            } => self.record_setting(&name, &[value]),
            Action::Variable { name, change, .. } => self.record_change(&name, change),
            Action::Equivalent(argv) => self.record_equivalent(&argv),
            Action::Remember { path, change } => {
                self.files().change(&path, &change, &mut Changes::default());
            }
            Action::Situated(whereabouts) => self.go_by(&whereabouts),
            Action::Write { path, change } => self.change_file(&path, &change),
            Action::Read { path, tree } => self.record_read(&path, tree),
            Action::Disclose { text, form, to } => self.disclose(name, &text, form, &to),
            Action::Push(branch) if self.trust.asks(Topic::Pushes) => {
                self.record(
                    EffectKind::Push {
                        branch: branch.clone(),
                    },
                    &branch,
                );
            }
            Action::Sql(text) if self.trust.asks(Topic::Sql) => {
                for statement in crate::formats::sql::statements(&text) {
                    let subject = statement.clone();
                    self.record(EffectKind::Sql { statement }, &subject);
                }
            }
            Action::Push(_) | Action::Sql(_) => {}
            Action::Tool(name) => self.record(EffectKind::Tool { name }, ""),
            Action::Print(text) => self.print(&text),
            Action::Unknown {
                what: Unknown::Limit(limit),
                ..
            } => self.record_limit(limit),
            Action::Unexplained { taker, words } => {
                let own = self.infer(taker.as_deref().unwrap_or(name), None, &words);
                if self.follows_secrets() && taker.is_none() && !self.catalog.knows(name) {
                    self.infer_prints(name, own);
                }
            }
            Action::Inherit(launch) => self.infer_from_environment(name, &launch),
            Action::Task(line, action) => self.run_task_line(&line, *action),
            Action::Scratch => self.recorder.tag_as_scratch(),
            Action::Unread(what) => self.record_in(Scope::Script, what, ""),
            Action::Unknown { what, cause } => self.record_unknown(what, &cause),
        }
    }

    pub fn print_unknown_output(&mut self, argv: &Argv) {
        if self.output_is_kept() {
            let input = self.stdin();
            let hole = self
                .values
                .made_from(Origin::Output(Rc::clone(argv)), &input);
            self.print(&hole.to_string());
        }
    }
}

/// The words that Linux, or else the shell, runs a file with that has this start.
fn interpreter_of(start: &str) -> Option<Vec<Text>> {
    let line = start.lines().next()?;
    let Some(words) = line.strip_prefix("#!") else {
        return (!line.contains('\0') && !line.starts_with('\x7F')).then(|| vec!["sh".into()]);
    };
    // All that follows the interpreter is one argument.
    let words = words.trim().splitn(2, [' ', '\t']);
    Some(words.map(|word| word.trim().into()).collect())
}

fn renamed(argv: &[Text], program: &str) -> Argv {
    [&[program.to_owned()], &argv[1..]].concat().into()
}
