//! What the shell lets a program see.

use std::rc::Rc;

use super::Shell;
use super::holes::Origin;
use super::simple::Argv;
use crate::action::{Surroundings, Transform};
use crate::limits::Limit;
use crate::machine::FileKind;
use crate::path;
use crate::text::Text;

/// The most names that a program is shown of one folder.
const MOST_NAMES: usize = 2048;

pub(super) struct Process<'p, 's> {
    pub shell: &'p mut Shell<'s>,
    pub argv: &'p Argv,
}

impl Surroundings for Process<'_, '_> {
    fn variable(&mut self, name: &str) -> Vec<Text> {
        self.shell.exported_texts(name)
    }

    fn variable_names(&mut self) -> Vec<Text> {
        self.shell.exported_names()
    }

    fn absolute(&mut self, written: &str) -> Text {
        path::absolute(self.shell.state.directory(), written)
    }

    fn file_kind(&mut self, written: &str) -> Option<FileKind> {
        self.shell.file_kind(written)
    }

    fn names_in(&mut self, written: &str) -> Vec<Text> {
        let (folder, mut allowance) = (
            path::join(self.shell.state.directory(), written),
            MOST_NAMES,
        );
        let names = self.shell.names_in(&folder, &mut allowance);
        if names.is_none() {
            self.stop_searching();
        }
        names.unwrap_or_default()
    }

    fn stop_searching(&mut self) {
        self.shell.record_unread(Limit::Search);
    }

    fn is_scratch(&mut self, written: &str) -> bool {
        self.shell.is_scratch(written)
    }

    fn content(&mut self, written: &str) -> Text {
        self.shell.content(written)
    }

    fn stdin(&mut self) -> Text {
        self.shell.stdin()
    }

    fn defer(&mut self, input: Text, transform: Transform) -> Text {
        let otherwise = self.shell.holes.of(Origin::Output(Rc::clone(self.argv)));
        self.shell
            .holes
            .transformed(&input, transform, otherwise)
            .to_string()
    }

    fn settle(&mut self, lazy: &str) -> Vec<Text> {
        self.shell.settle(lazy)
    }

    fn unknown_output(&mut self) -> Text {
        self.shell
            .holes
            .of(Origin::Output(Rc::clone(self.argv)))
            .to_string()
    }

    fn download(&mut self) -> Text {
        self.shell
            .holes
            .of(Origin::Download(Rc::clone(self.argv)))
            .to_string()
    }

    fn picked_name(&mut self) -> Text {
        self.shell
            .holes
            .of(Origin::Picked(self.shell.site, Rc::clone(self.argv)))
            .to_string()
    }
}
