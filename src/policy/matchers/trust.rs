//! The rules' answers to what the analysis asks.

use super::Rules;
use super::commands::{Command, CommandPattern};
use super::conditions::Condition;
use super::paths::{File, PathPattern, Reach};
use crate::glob::partial;
use crate::model::trust::{Topic, Trust};
use crate::model::truth::Truth;
use crate::policy::Key;

/// A bad pattern here trusts nothing.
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
