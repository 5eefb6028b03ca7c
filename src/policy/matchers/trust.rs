//! The rules' answers to what the analysis asks.

use super::commands::{Command, CommandPattern};
use super::conditions::Condition;
use super::paths::{File, PathPattern, Reach};
use super::secrets::{Holder, SecretPattern, is_for_files};
use super::{Pattern, Rules, search};
use crate::glob::partial;
use crate::model::effect::FilePath;
use crate::model::text::{Partial, Text};
use crate::model::trust::{Topic, Trust};
use crate::model::truth::Truth;
use crate::policy::Key;

/// A bad pattern here trusts nothing, and guards everything.
impl Trust for Rules<'_> {
    fn trusts_script(&self, path: &str) -> bool {
        let file = File::new(path, Reach::File);
        (self.policy.setting(Key::TrustedScripts))
            .any(|entry| self.compare::<PathPattern>(entry, &file) == Ok(Truth::Yes))
    }

    fn trusts_output(&self, argv: &[String]) -> bool {
        let command = Command::spellings(argv, &self.policy.catalog);
        (self.policy.setting(Key::UnresolvedTrusted))
            .any(|entry| self.compare::<CommandPattern>(entry, &command) == Ok(Truth::Yes))
    }

    fn asks(&self, topic: Topic) -> bool {
        let has = |condition: Condition| condition.keys().iter().any(|&key| self.keys.has(key));
        match topic {
            Topic::Reads => self.keys.has(Key::Reads),
            Topic::Secrets => self.keys.has(Key::Secrets),
            Topic::Pushes => self.keys.has(Key::Pushes),
            Topic::Sql => self.keys.has(Key::Sql),
            Topic::Values => *self.names_values.get_or_init(|| self.has_value_pattern()),
            Topic::Directory => has(Condition::Directory),
            Topic::Branch => has(Condition::Branch),
            Topic::Context => has(Condition::Context),
            Topic::Server => has(Condition::Server),
            Topic::Exists => has(Condition::Exists),
            Topic::LinkedWorktree => has(Condition::LinkedWorktree),
        }
    }

    fn covers(&self, topic: Topic, file: &FilePath) -> bool {
        match topic {
            Topic::Secrets => Holder::files(file, None)
                .any(|it| self.could_meet::<SecretPattern>(Key::Secrets, &it)),
            _ => File::with_target(file, Reach::File)
                .any(|it| self.could_meet::<PathPattern>(Key::Reads, &it)),
        }
    }

    fn guarded_under(&self, folder: &str, with_secrets: bool) -> (Vec<Text>, bool) {
        if !folder.is_known() {
            return (Vec::new(), false);
        }
        let (mut paths, is_cut) = self.guarded.get_or_make(folder, || {
            let tables = self.all.iter().map(|rule| rule.table);
            let entries = tables.flat_map(|table| {
                let secret = table.entries(Key::Secrets);
                (table.entries(Key::Reads)).chain(secret.filter(|it| is_for_files(it.text())))
            });
            search::candidates(folder, entries, self)
        });
        paths.retain(|path| {
            let file = || File::new(path, Reach::File);
            self.could_meet::<PathPattern>(Key::Reads, &file())
                || with_secrets
                    && self.could_meet::<SecretPattern>(Key::Secrets, &Holder::File(file(), None))
        });
        (paths, is_cut)
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        self.could_meet::<SecretPattern>(Key::Secrets, &Holder::Variable(name))
    }

    fn prints_secret(&self, argv: &[Text]) -> bool {
        let command = Command::spellings(argv, &self.policy.catalog);
        self.could_meet::<SecretPattern>(Key::Secrets, &Holder::Output(command))
    }

    fn tool_arguments(&self, name: &str) -> Option<Vec<(&str, &str)>> {
        let names = |pattern| partial::covers(pattern, name);
        let tools = self.policy.tables(Key::Tool);
        let mut tools = (tools.filter(|tool| tool.values(Key::ToolNames).any(names))).peekable();
        tools.peek()?;
        let arguments = tools.flat_map(|tool| tool.pairs(Key::Arguments));
        Some(
            arguments
                .map(|(path, role)| (path.text(), role.text()))
                .collect(),
        )
    }
}

impl Rules<'_> {
    /// Whether a rule could meet the value in some situation. A bad pattern could, and so is reported.
    fn could_meet<P: Pattern>(&self, key: Key, value: &P::Value<'_>) -> bool {
        let mut tables = self.all.iter().map(|rule| rule.table);
        tables.any(|it| it.has(key) && !matches!(self.list(it, key).meet::<P>(value, ""), Ok(None)))
    }

    /// Whether an entry for variables has the form `NAME=pattern`.
    fn has_value_pattern(&self) -> bool {
        let tables = self.all.iter().map(|rule| rule.table);
        let own = (tables.filter(|table| table.has(Key::Variables))).flat_map(|table| {
            table
                .values(Key::Variables)
                .chain(table.values(Key::Except))
        });
        let exceptions = self.policy.tables(Key::Exception);
        let excused = exceptions.flat_map(|table| table.values(Key::ExceptionValues));
        own.chain(excused).any(|entry| entry.contains('='))
    }
}
