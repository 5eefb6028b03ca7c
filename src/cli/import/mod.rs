//! `guard import`: Claude Code's permissions as a policy.

mod entry;
mod rule;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::process::ExitCode;

use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::absolute;
use super::draft::comment;
use super::stream::cannot_read;
use super::terminal::{self, clip, escape};
use crate::agents::settings::repeated_key;
use crate::limits::Limit;
use crate::machine::{Machine, System};
use crate::model::path;
use rule::{Action, Rule};

const LONGEST_NAMED_ENTRY: usize = 200;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 all carried over, 1 some entries were not, 2 could not run")]
pub(super) struct Options {
    /// A settings file of Claude Code, such as .claude/settings.json; - is stdin
    #[arg(value_name = "FILE")]
    file: String,
}

impl Options {
    pub(super) fn run(&self) -> ExitCode {
        terminal::status(self.import())
    }

    fn import(&self) -> Result<ExitCode, String> {
        let name = escape(&self.file);
        let settings = self
            .read()
            .map_err(|error| cannot_read(&self.file, &error))?;
        let entries = entries(&settings).map_err(|cause| format!("guard: {name}: {cause}"))?;
        let (mut rules, mut lost) = (Vec::new(), Vec::new());
        let root = self.root();
        for &(action, entry) in &entries {
            let rule = (entry.as_str().ok_or("it is not a string".to_owned()))
                .and_then(|entry| Rule::from_entry(entry, action, root));
            match rule {
                Ok(rule) => rules.push(rule),
                Err(why) => {
                    let entry = entry
                        .as_str()
                        .map_or_else(|| entry.to_string(), str::to_owned);
                    let entry = clip(&entry, LONGEST_NAMED_ENTRY);
                    lost.push(format!("{entry} in permissions.{}: {why}", action.name()));
                }
            }
        }
        let mut policy = comment(&format!("Written by `guard import` from {name}."));
        policy += "# A rule matches what a command would do, by any program, so it stops more than its entry did.\n";
        policy.extend(
            lost.iter()
                .map(|entry| comment(&format!("Not carried over: {entry}"))),
        );
        terminal::print(format!("{policy}version = 1\n{}", rule::text_of(rules)).as_bytes())?;
        for entry in &lost {
            terminal::write_stderr(&format!("guard: not carried over: {}\n", escape(entry)));
        }
        if entries.is_empty() {
            terminal::write_stderr(&format!(
                "guard: {name} has no permissions.deny or permissions.ask\n"
            ));
        }
        Ok(ExitCode::from(u8::from(!lost.is_empty())))
    }

    fn read(&self) -> io::Result<Value> {
        let source: Box<dyn Read> = match self.file.as_str() {
            "-" => Box::new(io::stdin()),
            file => Box::new(File::open(file)?),
        };
        let text = io::read_to_string(source.take(Limit::PolicySize.most() as u64))?;
        let text = text.trim_start_matches('\u{FEFF}');
        // Comments and trailing commas are common in settings.
        let root = CstRootNode::parse(text, &Default::default());
        if let Some(key) = root.ok().and_then(|root| repeated_key(&root.value()?)) {
            let cause = format!("it has the key `{}` twice; join the two", escape(&key));
            return Err(io::Error::other(cause));
        }
        jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| {
            io::Error::other(format!("it is not JSON: {}", escape(&error.to_string())))
        })
    }

    /// What a path with one leading slash starts from: the folder of a user's settings, or the project.
    fn root(&self) -> &'static str {
        let file = path::normalise(&absolute(&self.file));
        let users = System
            .variable("HOME")
            .map(|home| path::absolute(&home, ".claude"));
        match users.is_some_and(|folder| path::parent(&file) == Some(&folder)) {
            true => "~/.claude",
            false => entry::PROJECT,
        }
    }
}

/// Each different entry of the two lists.
fn entries(settings: &Value) -> Result<Vec<(Action, &Value)>, String> {
    let permissions = member(settings, "the file", "permissions")?;
    let mut entries = Vec::new();
    for action in [Action::Deny, Action::Ask] {
        let list = permissions.map(|it| member(it, "`permissions`", action.name()));
        let Some(list) = list.transpose()?.flatten() else {
            continue;
        };
        let list =
            (list.as_array()).ok_or(format!("`permissions.{}` is not a list", action.name()))?;
        let mut seen = BTreeSet::new();
        entries.extend(
            list.iter()
                .filter(|it| seen.insert(it.to_string()))
                .map(|it| (action, it)),
        );
    }
    Ok(entries)
}

/// A key in another spelling would lose its entries unseen.
fn member<'a>(object: &'a Value, what: &str, key: &str) -> Result<Option<&'a Value>, String> {
    let object = object
        .as_object()
        .ok_or(format!("{what} is not a JSON object"))?;
    match (object.keys()).find(|name| *name != key && name.trim().eq_ignore_ascii_case(key)) {
        Some(name) => Err(format!(
            "Claude Code ignores `{}`; write `{key}`",
            escape(name)
        )),
        None => Ok(object.get(key).filter(|value| !value.is_null())),
    }
}
