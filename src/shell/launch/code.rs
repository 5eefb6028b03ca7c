//! Code in any language, from wherever it comes: an argument, a file or a pipe.

use super::surroundings::Process;
use super::unknown_code::is_all_holes;
use crate::glob::walk::Extent;
use crate::limits::{COMMAND_BYTES, Limit};
use crate::machine::FileKind;
use crate::model::action::{Code, Language};
use crate::model::effect::{EffectKind, FilePath, Scope, Unknown};
use crate::model::path;
use crate::model::secret::Sink;
use crate::model::text::{Partial, Text, is_hole};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::files::Settling;
use crate::shell::recorder::TextKind;
use crate::shell::state::Status;
use crate::shell::state::variables::POSITIONAL;
use crate::shell::values::Origin;
use crate::shell::values::value::Value;
use crate::{inline, syntax};

/// What parsing shell text costs.
const BYTES_PER_STEP: usize = 16;

impl Shell<'_> {
    /// Parses and runs shell text in the current shell.
    pub fn run_text(&mut self, code: &str) -> Status {
        if code.len() > COMMAND_BYTES {
            self.record_unknown(Unknown::Limit(Limit::Size), "");
            return None;
        }
        if !self.budget.steps(8 + code.len() / BYTES_PER_STEP) {
            return None;
        }
        self.running.uses_last_argument |= code.contains("$_") || code.contains("${_");
        self.running.trusts_cd |= code.contains("$?");
        // Bash drops NUL bytes from a script, and in an argument one ends the text. Both count.
        if let Some((before, _)) = code.split_once('\0') {
            let readings = vec![code.replace('\0', ""), before.to_owned()];
            return self.in_text(self.derived_text(), |shell| {
                shell.each(readings, |shell, code| shell.run_text(&code))
            });
        }
        self.run_parsed(&syntax::parse(code, self.depth))
    }

    /// Runs `code` in the current shell, as `eval` does.
    pub fn evaluate(&mut self, via: &str, code: &str) -> Status {
        self.through(via, |shell| shell.run_inline(Language::Shell, code, &[]))
    }

    pub fn run_code(&mut self, language: Language, code: &Code, args: &[Text]) {
        let name = match code {
            Code::Inline {
                name: Some(name), ..
            }
            | Code::File(name) => name.as_str(),
            _ if language == Language::Shell => "bash",
            Code::Stdin => "-",
            _ => "-c",
        };
        let argv = [&[name.to_owned()], args].concat();
        if language == Language::Shell {
            for variable in ["0", "BASH_SOURCE"] {
                self.state.set_quietly(variable, vec![Value::scalar(name)]);
            }
            self.state.set_quietly(POSITIONAL, vec![Value::list(args)]);
        }
        match code {
            Code::Inline { text, .. } => self.run_inline(language, text, &argv),
            Code::Configured(text) => self.run_on_disk(text, &argv, |shell| {
                shell.run_what_fits(language, text, &argv)
            }),
            Code::File(written) => self.run_file(language, written, &argv),
            Code::Stdin => {
                let input = self.stdin();
                // The code is used up, so its commands do not read it again.
                self.feed("");
                self.run_lazy(language, &input, &argv)
            }
        };
    }

    /// Runs the file `written` in the current shell, as `source` does.
    pub fn source(&mut self, written: &str, args: &[Text]) -> Status {
        let argv = [&[written.to_owned()], args].concat();
        self.in_scope(|shell| {
            let positional = (!args.is_empty()).then(|| (POSITIONAL, Value::list(args)));
            for (name, value) in positional
                .into_iter()
                .chain([("BASH_SOURCE", Value::scalar(written))])
            {
                shell.make_local(name, shell.running.scopes.len());
                shell.state.set_quietly(name, vec![value]);
            }
            shell.until_return(|shell| {
                shell.in_each_directory(|shell| shell.run_file(Language::Shell, written, &argv))
            })
        })
    }

    pub fn record_script(&mut self, written: &str) -> FilePath {
        let path = self.files().path(written, true);
        self.record(EffectKind::Script { path: path.clone() }, written);
        path
    }

    pub fn is_trusted_script(&mut self, file: &FilePath) -> bool {
        // What the command writes there itself is not the file that was trusted.
        let mut forms = file.resolved.iter().chain([&file.absolute]);
        forms.any(|path| self.trust.trusts_script(path)) && !self.files().is_changed(&file.written)
    }

    /// `written`, or the file in the earlier directory if a `cd` there can only have failed.
    pub fn where_found(&mut self, written: &str) -> Text {
        if let Some(before) = self.state.directory_before.clone()
            && !path::is_rooted(written)
            && self.files().kind(".").is_none()
            && self.files().kind(written).is_none()
            && self.files().kind(&path::join(&before, written)) == Some(FileKind::File)
        {
            return path::join(&before, written);
        }
        written.to_owned()
    }

    fn run_file(&mut self, language: Language, written: &str, argv: &[Text]) -> Status {
        if self.files().device(written).is_none() {
            let file = self.record_script(written);
            if language != Language::Shell {
                self.record_module_at(&file);
            }
            if path::base_name(written).has_open_hole() && !self.files().is_changed(written) {
                self.report_unknown_code(&path::base_name(written).replace(|c| !is_hole(c), ""));
                return None;
            }
            if self.is_trusted_script(&file) {
                self.print_unknown_output(&argv.into());
                return None;
            }
        }
        let found = self.where_found(written);
        self.record_read(&found, false);
        let content = self.files().content(&found);
        self.through(written, |shell| shell.run_lazy(language, &content, argv))
    }

    /// Runs lazy text, which may come from files on disk, from the command, or from both.
    pub fn run_lazy(&mut self, language: Language, lazy: &str, argv: &[Text]) -> Status {
        // A shell that is given no code.
        if self.values.sole_origin(lazy) == Some(&Origin::Input) {
            return None;
        }
        if let Some((written, path)) = self.files().file_behind(lazy) {
            return self.run_disk_file(language, &written, &path, argv);
        }
        let (limits_met, mut settling) = (self.recorder.limits_met(), Settling::for_code());
        let codes = self.settle_noting(lazy, &mut settling);
        for path in settling.scripts {
            self.record(EffectKind::Script { path }, "");
        }
        let status = self.each(codes, |shell, code| {
            if !settling.read_disk {
                return shell.run_inline(language, &code, argv);
            }
            // Only what the command itself adds to a script counts as its own text.
            let mut own = shell.untrusted_holes(&code);
            own.retain(|hole| shell.files().file_behind(&hole.to_string()).is_none());
            shell.report_holes(language, &code, &own);
            shell.run_on_disk(&code, argv, |shell| {
                shell.run_what_fits(language, &code, argv)
            })
        });
        if settling.lacks_script {
            self.print_unknown_output(&argv.into());
        }
        if settling.read_disk && self.recorder.limits_met() != limits_met && !self.text().is_on_disk
        {
            self.run_own_part(language, lazy, argv);
        }
        status
    }

    /// Runs what the command adds to a script that is not read to its end.
    fn run_own_part(&mut self, language: Language, lazy: &str, argv: &[Text]) {
        let codes = self.settle_noting(lazy, &mut Settling::without_disk());
        self.perhaps(|shell| {
            shell.each(codes, |shell, code| shell.run_inline(language, &code, argv))
        });
    }

    fn run_disk_file(
        &mut self,
        language: Language,
        written: &str,
        joined: &str,
        argv: &[Text],
    ) -> Status {
        let file = self.files().path_at(written, joined, true);
        self.record(EffectKind::Script { path: file.clone() }, "");
        let is_read = matches!(
            language,
            Language::Shell | Language::Python | Language::JavaScript
        );
        let (limits_met, mut code) = (self.recorder.limits_met(), None);
        let mut status = None;
        if is_read && !self.is_trusted_script(&file) {
            let identity = file.resolved.as_ref().unwrap_or(&file.absolute);
            status = self.run_on_disk(identity, argv, |shell| {
                code = shell.disk.read(joined, &mut shell.budget);
                match (&code, shell.disk.kind(joined)) {
                    (Some((code, Extent::Complete)), _) => {
                        return shell.run_what_fits(language, code, argv);
                    }
                    (Some((start, Extent::Cut)), _) => shell.run_start(language, start, argv),
                    (None, Some(FileKind::File)) => shell.record_unknown(
                        Unknown::Unreadable("a file that guard may not open".into()),
                        "",
                    ),
                    (None, Some(FileKind::Special)) => shell.record_unknown(Unknown::Code, ""),
                    _ => {}
                }
                None
            });
        }
        if language == Language::Other && self.follows_secrets() {
            self.infer_prints(written, argv.get(1..).unwrap_or_default());
            self.perhaps_print_input(written, argv);
        }
        let is_given_up = self.recorder.limits_met() != limits_met;
        if language == Language::Shell && (code.is_none() || is_given_up) {
            self.print_unknown_output(&argv.into());
            code.inspect(|(code, _)| self.forget_what_it_assigns(code));
        }
        status
    }

    /// Runs a script on disk, or as much of it as the budget pays for.
    fn run_what_fits(&mut self, language: Language, code: &str, argv: &[Text]) -> Status {
        if code.len() <= self.room_for_code() {
            return self.run_known(language, code, argv);
        }
        self.run_start(language, code, argv);
        None
    }

    /// Half of the steps that are left may go to parsing.
    fn room_for_code(&self) -> usize {
        COMMAND_BYTES.min(self.budget.steps_left() / 2 * BYTES_PER_STEP)
    }

    /// Runs the first lines of a script that is too long.
    fn run_start(&mut self, language: Language, code: &str, argv: &[Text]) {
        let limit = match code.len() > COMMAND_BYTES {
            true => Limit::Size,
            false => Limit::Steps,
        };
        self.record_unknown(Unknown::Limit(limit), "");
        let start = &code[..code.floor_char_boundary(self.room_for_code())];
        let lines = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
        self.run_known(language, lines, argv);
    }

    /// Runs a script on disk, unless it is `identity` starting itself again.
    fn run_on_disk(
        &mut self,
        identity: &str,
        argv: &[Text],
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        // A script may start itself under another spelling of its name.
        let argv: Argv = argv.iter().skip(1).cloned().collect();
        let running = self
            .running
            .calls
            .iter()
            .filter(|call| call.name == identity);
        let running: Vec<&Argv> = running.map(|call| &call.argv).collect();
        let repeats = running.len() >= Limit::Restarts.most() || running.contains(&&argv);
        self.in_text(TextKind::ON_DISK, |shell| {
            if repeats {
                shell.record_unknown(Unknown::Limit(Limit::Restarts), "");
                return None;
            }
            shell.as_call(identity, &argv, run)
        })
    }

    /// Runs code that the current text has in hand.
    fn run_inline(&mut self, language: Language, code: &str, argv: &[Text]) -> Status {
        // `"$(cat file)"` as code is that file run as a script.
        if let Some(path) = self.disk.holder_of(code) {
            self.record_script(&path);
        }
        let mut holes = self.untrusted_holes(code);
        if language == Language::Shell && !is_all_holes(code) {
            // Such a path stays one word, and is judged where it stands.
            holes.retain(|hole| {
                self.values.may_be_lines(hole) || !self.files().finds_plain_paths(hole)
            });
        }
        self.report_holes(language, code, &holes);
        self.in_text(self.derived_text(), |shell| {
            shell.run_known(language, code, argv)
        })
    }

    /// Runs code whose holes have been reported.
    fn run_known(&mut self, language: Language, code: &str, argv: &[Text]) -> Status {
        if self.state.options.echoes && language == Language::Shell {
            self.print_error(code, &Sink::Traced);
        }
        if is_all_holes(code) {
            self.fail_to_run(code, true);
            return None;
        }
        match language {
            Language::Shell => return self.run_text(code.strip_prefix('\u{FEFF}').unwrap_or(code)),
            Language::Python | Language::JavaScript if self.budget.steps(32) => {
                let text = TextKind {
                    scope: Scope::Script,
                    ..self.text()
                };
                self.in_text(text, |shell| {
                    shell.interpret(language, code, argv);
                    None
                });
            }
            Language::Other if self.budget.steps(32 + code.len() / BYTES_PER_STEP) => {
                let taker = self
                    .recorder
                    .place()
                    .via
                    .last()
                    .cloned()
                    .unwrap_or_default();
                for words in inline::unread::unexplained(code) {
                    let own = self.infer(&taker, None, &words);
                    if self.follows_secrets() {
                        self.infer_prints(&taker, own);
                    }
                }
                if self.follows_secrets() {
                    self.perhaps_print_variables(&taker, code);
                }
            }
            Language::ForeignShell(name) => {
                self.record_unknown(Unknown::Unreadable(name.to_owned()), "")
            }
            _ => {}
        }
        None
    }

    /// Carries out what Python or JavaScript code does.
    fn interpret(&mut self, language: Language, code: &str, argv: &[Text]) {
        let name = match language {
            Language::Python => "python",
            _ => "node",
        };
        let time = self.budget.time_left();
        let mut process = Process {
            shell: self,
            argv: &[name.to_owned()].into(),
        };
        let actions = inline::actions(language, code, argv, time, &mut process);
        self.perform(&Argv::default(), actions);
    }
}
