//! What the shell lets a program see.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::glob::walk::{Extent, Folders};
use crate::limits::{COMMAND_BYTES, Limit};
use crate::machine::FileKind;
use crate::model::action::{Action, Edit, Form, Surroundings, Transform};
use crate::model::path;
use crate::model::search::{LineTest, Search};
use crate::model::text::{OVERFLOW, Partial, Text, has_secret, is_hole};
use crate::model::trust::Topic;
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::files::INHERITED;
use crate::shell::values::{Label, Lazy, Origin};

pub struct Process<'p, 's> {
    pub shell: &'p mut Shell<'s>,
    pub argv: &'p Argv,
}

impl Surroundings for Process<'_, '_> {
    fn variable(&mut self, name: &str) -> Vec<Text> {
        self.shell.state.exported_texts(name)
    }

    fn is_inherited(&mut self, name: &str) -> bool {
        let own = self
            .shell
            .state
            .environment
            .and_then(|machine| machine.variable(name));
        own.is_some_and(|own| self.variable(name) == [own])
    }

    fn variable_names(&mut self) -> Vec<Text> {
        self.shell.exported_names()
    }

    fn absolute(&mut self, written: &str) -> Text {
        path::absolute(self.shell.state.directory(), written)
    }

    fn file_kind(&mut self, written: &str) -> Option<FileKind> {
        self.shell.files().kind(written)
    }

    fn names_in(&mut self, written: &str, most: usize) -> Vec<Text> {
        self.shell.files().names(written, most)
    }

    fn is_scratch(&mut self, written: &str) -> bool {
        self.shell.files().is_scratch(written)
    }

    fn content(&mut self, written: &str) -> Text {
        self.shell.files().content(written)
    }

    fn is_too_large(&mut self, content: &str) -> bool {
        let holes = content.matches(is_hole);
        let files: Vec<_> = holes
            .filter_map(|hole| self.shell.files().file_behind(hole))
            .collect();
        let mut starts = files
            .iter()
            .filter_map(|(_, path)| self.shell.files().glimpse(path));
        starts.any(|start| start.len() > COMMAND_BYTES)
    }

    fn may_hold(&mut self, written: &str, text: &str) -> bool {
        let start = self.shell.files().glimpse(written);
        start.is_none_or(|start| start.len() > COMMAND_BYTES || start.contains(text))
    }

    fn bytes(&mut self, written: &str) -> Option<Vec<u8>> {
        let start = self.shell.files().first_bytes(written);
        start.filter(|start| start.len() <= COMMAND_BYTES)
    }

    fn stdin(&mut self) -> Text {
        self.shell.stdin()
    }

    fn is_fed(&mut self) -> bool {
        let streams = self.shell.files().keys_of("0");
        streams
            .iter()
            .any(|key| !key.is_empty() && key != INHERITED)
    }

    fn defer(&mut self, input: Text, transform: Transform) -> Text {
        let (input, argv) = (input.into(), Rc::clone(self.argv));
        let lazy = Lazy::Transformed {
            input,
            transform,
            argv,
        };
        self.shell.values.defer(lazy).into()
    }

    fn defer_edit(&mut self, content: Text, edit: Edit) -> Text {
        let input = content.into();
        self.shell.values.defer(Lazy::Edited { input, edit }).into()
    }

    fn settle(&mut self, lazy: &str) -> Vec<Text> {
        self.shell.settle(lazy)
    }

    fn carry_out(&mut self, actions: Vec<Action>) {
        self.shell.perform(self.argv, actions);
    }

    fn output_of(&mut self, action: Action) -> Vec<Text> {
        let printed = self.shell.captured(|shell| {
            shell.perform(self.argv, vec![action]);
            None
        });
        self.shell.settle(&printed)
    }

    fn asks(&mut self, topic: Topic) -> bool {
        match topic {
            Topic::Secrets => self.shell.follows_secrets(),
            _ => self.shell.trust.asks(topic),
        }
    }

    fn visit(&mut self, folder: &str, opens: &dyn Fn(&str) -> bool) -> Vec<Text> {
        self.shell.visit(folder, opens)
    }

    fn environment(&mut self) -> Text {
        self.shell.state.environment_listing('\n')
    }

    fn made_from(&mut self, text: &str, form: Form) -> Text {
        let program = self.argv.first().map_or("", |it| path::base_name(it));
        let secrets = has_secret(text).then(|| self.shell.secrets_after(program, text, form));
        (secrets.filter(|hole| !hole.is_empty())).unwrap_or_else(|| self.unknown_output())
    }

    fn knows_program(&mut self, name: &str) -> bool {
        self.shell.catalog.knows(name)
    }

    fn is_trusted(&mut self, written: &str) -> bool {
        let file = self.shell.files().path(written, true);
        self.shell.is_trusted_script(&file)
    }

    fn steps_left(&mut self) -> usize {
        self.shell.budget.steps_left()
    }

    fn spend(&mut self, steps: usize) {
        self.shell.budget.steps(steps);
    }

    fn unknown_output(&mut self) -> Text {
        self.shell
            .values
            .of(Origin::Output(Rc::clone(self.argv)))
            .into()
    }

    fn download(&mut self) -> Text {
        self.shell.download(self.argv)
    }

    fn picked_name(&mut self) -> Text {
        let origin = Origin::Picked(self.shell.site, Rc::clone(self.argv));
        self.shell.values.of(origin).into()
    }

    fn found(&mut self, search: Search) -> Text {
        let origin = Origin::Found {
            argv: Rc::clone(self.argv),
            directory: self.shell.state.directory().to_owned(),
            start: search
                .starts
                .first()
                .filter(|_| !search.is_printed)
                .cloned(),
        };
        self.shell.values.found(origin, search)
    }

    fn matched(&mut self, glob: &str, takes_hidden: bool) -> Option<Text> {
        let search = crate::glob::finding::search(glob, takes_hidden)?;
        let origin = Origin::Found {
            argv: Rc::clone(self.argv),
            directory: self.shell.state.directory().to_owned(),
            start: Some(glob.to_owned()),
        };
        Some(self.shell.values.found(origin, search))
    }

    fn kept_results(&mut self, test: &dyn Fn() -> Option<LineTest>) -> Option<Text> {
        let input = self.shell.stdin();
        let listed = input.trim_end_matches(['\n', '\0']);
        let (search, directory) = self.shell.values.search(listed)?;
        let Origin::Found { argv, .. } = self.shell.values.sole_origin(listed)? else {
            return None;
        };
        let argv: Argv = [argv, &["|".to_owned()][..], self.argv].concat().into();
        let filters = argv.iter().filter(|word| *word == "|").count();
        search.choose.as_ref()?;
        if filters > Limit::Filters.most() {
            return Some(OVERFLOW.into());
        }
        let origin = Origin::Found {
            argv,
            directory,
            start: None,
        };
        Some(self.shell.values.found(origin, search.narrowed(test()?)))
    }

    fn found_files(&mut self, text: &str) -> (Vec<Text>, bool) {
        let mut files = self.shell.files();
        let behind = text.matches(is_hole).filter_map(|it| files.file_behind(it));
        let mut names = BTreeSet::from_iter(behind.map(|(written, _)| written));
        names.insert(text.to_owned());
        let mut found = Vec::new();
        let extents = names.iter().map(|name| files.add_results(name, &mut found));
        let is_cut = extents.max() == Some(Extent::Cut);
        (found, is_cut)
    }

    fn folder_on_path(&mut self, name: &str, is_any: bool) -> Text {
        self.shell.folder_on_path(name, is_any)
    }
}

impl Shell<'_> {
    /// A hole for what `argv` downloads.
    pub fn download(&mut self, argv: &Argv) -> Text {
        let client = argv.first().map(|program| program.shown().into_owned());
        let labels = [Label::Download(client.unwrap_or_default())].into();
        self.values
            .labelled(Origin::Output(Rc::clone(argv)), labels)
            .into()
    }

    /// A hole for the first folder on `PATH` that holds the program `name`, or for any that does.
    pub fn folder_on_path(&mut self, name: &str, is_any: bool) -> Text {
        let (lists, name) = (self.state.texts_of("PATH"), name.to_owned());
        let folders = lists
            .iter()
            .flat_map(|list| list.split(':'))
            .map(Text::from)
            .collect();
        let is_any = is_any || lists.len() > 1;
        self.values
            .of(Origin::OnPath {
                folders,
                name,
                is_any,
            })
            .into()
    }
}
