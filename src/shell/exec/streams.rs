//! Leading descriptors to streams for the length of a command, and using files from the shell.

use std::rc::Rc;

use crate::model::action::FileChange;
use crate::model::effect::Scope;
use crate::model::secret::Sink;
use crate::model::text::{Text, UNKNOWN};
use crate::shell::Shell;
use crate::shell::expand::{Piece, joined, pattern_chars};
use crate::shell::files::{Changes, SCREEN, Settling};
use crate::shell::state::Status;
use crate::shell::values::Origin;
use crate::syntax::List;

/// Descriptors that the shell picks count as picked at positions past the end of any script.
const FIRST_PICKED: usize = crate::limits::COMMAND_BYTES;

/// What a command's redirections and process substitutions set up, to be undone after it.
#[derive(Default)]
pub struct Plumbing {
    replaced: Vec<(Text, Option<Rc<[Text]>>)>,
    pipes: Vec<Text>,
    /// Each `>( )`, with the pipe that it will read.
    readers: Vec<(Text, Rc<List>)>,
    /// Pipes that stand in for shell start-up files, with those files.
    start_up: Vec<(Text, Text)>,
    /// `exec` keeps its redirections.
    pub keep: bool,
}

impl Shell<'_> {
    /// The possible values of lazy text.
    pub fn settle(&mut self, lazy: &str) -> Vec<Text> {
        self.settle_noting(lazy, &mut Settling::default())
    }

    pub fn settle_noting(&mut self, lazy: &str, settling: &mut Settling) -> Vec<Text> {
        let texts = self.files().settle(lazy, settling);
        for why in std::mem::take(&mut settling.unread) {
            self.record_in(Scope::Script, why, "");
        }
        texts
    }

    /// The possible lists of names that one field becomes.
    pub fn glob(&mut self, field: &[Piece]) -> Vec<Vec<Text>> {
        let is_live = |piece: &Piece| {
            !matches!(piece, Piece::Quoted(_)) && piece.text().contains(['*', '?', '[', '('])
        };
        match !self.state.options.no_glob && field.iter().any(is_live) {
            true => self.files().glob(&pattern_chars(field)),
            false => vec![vec![joined(field)]],
        }
    }

    pub fn change_file(&mut self, written: &str, change: &FileChange) {
        self.record_read_for(written, change);
        let is_tree_removal = *change == FileChange::Remove { tree: true };
        let also = is_tree_removal
            .then(|| self.also_removed(written))
            .flatten();
        self.changing(|shell, changes| {
            shell.files().change(written, change, changes);
            if let Some(folder) = also {
                shell.files().report_removal(&folder, changes);
            }
        });
    }

    /// Records what `change` does to files, and judges what it writes to start-up files.
    pub fn changing<T>(&mut self, change: impl FnOnce(&mut Self, &mut Changes) -> T) -> T {
        let mut changes = Changes {
            is_in_loop: !self.flow.loops.is_empty(),
            notes_existence: self.facts.asked.exists,
            ..Changes::default()
        };
        let result = change(self, &mut changes);
        for change in changes.effects {
            if let Some(mut effect) = self.effect(change.kind, &change.written) {
                effect.is_removal = change.is_removal;
                effect.is_scratch = change.is_scratch;
                self.add_situated(effect, change.existed);
            }
        }
        self.report_written_secrets(&Sink::Printed);
        for (key, text) in changes.texts {
            self.judge_if_start_up_file(&key, &text);
        }
        result
    }

    pub fn connect(&mut self, descriptor: &str, key: &str) {
        self.state
            .descriptors
            .insert(descriptor, Rc::new([key.to_owned()]));
    }

    pub fn stdin(&mut self) -> Text {
        let mut files = self.files();
        files.stream_content(&files.keys_of("0"))
    }

    /// Whether anything could come to read standard output.
    pub fn output_is_kept(&self) -> bool {
        let keys = self.state.descriptors.get("1");
        keys.is_some_and(|keys| keys.iter().any(|key| !key.is_empty() && key != SCREEN))
    }

    pub fn print(&mut self, text: &str) {
        if let Some(keys) = self.state.descriptors.get("1").cloned() {
            self.files().append(&keys, text);
            self.report_written_secrets(&Sink::Printed);
        }
    }

    /// Runs `run` with what it prints going to a new pipe, and gives lazy text for that.
    pub fn captured(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Text {
        let pipe = self.files().new_pipe("");
        self.in_subshell(|shell| {
            shell.connect("1", &pipe);
            run(shell)
        });
        self.files().drain(&pipe)
    }

    /// The path that stands for `<( )`, or with `reads` for `>( )`.
    pub fn process_substitution(&mut self, reads: bool, list: &Rc<List>) -> Text {
        let content = if reads {
            Text::new()
        } else {
            self.captured(|shell| shell.nested(|shell| shell.run_list(list)))
        };
        let pipe = self.temporary_pipe(&content);
        if reads {
            self.plumbing.readers.push((pipe.clone(), Rc::clone(list)));
        }
        let descriptor = self.picked_descriptor();
        self.replace_descriptor(&descriptor, Rc::new([pipe]));
        format!("/dev/fd/{descriptor}")
    }

    /// A hole of its own, because the real number depends on what else is open.
    fn picked_descriptor(&mut self) -> Text {
        let position = FIRST_PICKED * (1 + self.depth) + self.plumbing.pipes.len();
        self.values
            .of(Origin::Picked(position, Rc::new([])))
            .to_string()
    }

    fn temporary_pipe(&mut self, content: &str) -> Text {
        let pipe = self.files().new_pipe(content);
        self.plumbing.pipes.push(pipe.clone());
        pipe
    }

    /// Leads `descriptor` to `keys` until the current command ends.
    pub fn replace_descriptor(&mut self, descriptor: &str, keys: Rc<[Text]>) {
        let old = self.state.descriptors.remove(descriptor);
        self.plumbing.replaced.push((descriptor.to_owned(), old));
        if !keys.is_empty() {
            self.state.descriptors.insert(descriptor, keys);
        }
    }

    /// Runs a command, then undoes its redirections and runs the readers of its `>( )`.
    pub fn with_plumbing(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let outer = std::mem::take(&mut self.plumbing);
        let status = run(self);
        let plumbing = std::mem::replace(&mut self.plumbing, outer);
        for (descriptor, old) in plumbing
            .replaced
            .into_iter()
            .rev()
            .filter(|_| !plumbing.keep)
        {
            match old {
                Some(keys) => self.state.descriptors.insert(&descriptor, keys),
                None => drop(self.state.descriptors.remove(&descriptor)),
            }
        }
        for (pipe, file) in plumbing.start_up {
            let text = self.files().stream_content(&[pipe]);
            self.files().append(std::slice::from_ref(&file), &text);
            self.report_written_secrets(&Sink::Printed);
            self.judge_if_start_up_file(&file, &text);
        }
        for (pipe, list) in plumbing.readers {
            if plumbing.keep {
                // Anything may be written to it later, and such a reader mostly passes it on.
                self.disk.outlets.insert(pipe.clone(), Sink::Printed);
                self.files()
                    .append(std::slice::from_ref(&pipe), &UNKNOWN.to_string());
            }
            self.in_subshell(|shell| {
                shell.connect("0", &pipe);
                shell.run_list(&list)
            });
        }
        for pipe in plumbing.pipes.iter().filter(|_| !plumbing.keep) {
            self.state.files.remove(pipe);
        }
        status
    }

    /// Makes `input` the standard input of the current command.
    pub fn feed(&mut self, input: &str) {
        let keys = self.input_of(vec![input.to_owned()]);
        self.replace_descriptor("0", keys);
    }

    /// A pipe that stands in for the start-up file `key`, so that all of a command's output to it is
    /// judged together.
    pub fn pipe_to_start_up_file(&mut self, key: Text) -> Text {
        let pipe = self.temporary_pipe("");
        self.plumbing.start_up.push((pipe.clone(), key));
        pipe
    }

    pub fn input_of(&mut self, texts: Vec<Text>) -> Rc<[Text]> {
        let content = self.values.one_of(texts);
        Rc::new([self.temporary_pipe(&content)])
    }
}
