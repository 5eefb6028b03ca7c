//! What a tool that guard does not know does with its arguments.

use super::{Plan, literals};
use crate::model::action::{Action, Code, FileChange, Language, Launch};
use crate::model::effect::VariableChange;
use crate::model::situation::Whereabouts;
use crate::model::text::{self, Text};
use crate::model::{host, path};

/// The roles that a policy gives a tool's arguments, by their dotted keys.
pub(super) type Roles<'p> = [(&'p str, &'p str)];

/// One of a call's strings, or a list of them.
struct Argument<'a> {
    key: &'a str,
    values: Vec<Text>,
    /// Its role, and what its key has beyond the one that is described.
    described: Option<(&'a str, &'a str)>,
}

impl<'a> Argument<'a> {
    /// The role of an object is that of all it holds, unless a member has its own.
    fn new(key: &'a str, values: &[String], roles: &Roles<'a>) -> Self {
        let covering = roles.iter().filter_map(|&(own, role)| {
            let rest = key.strip_prefix(own)?;
            Some((
                role,
                rest.strip_prefix('.').or(rest.is_empty().then_some(""))?,
            ))
        });
        Self {
            key,
            values: literals(values),
            described: covering.min_by_key(|(_, member)| member.len()),
        }
    }

    fn has_role(&self, role: &str) -> bool {
        self.described.is_some_and(|(own, _)| own == role)
    }

    /// Whether it is not described, and its own key is one of these.
    fn is_called(&self, names: &[&str]) -> bool {
        let last = self.key.rsplit('.').next().unwrap_or_default();
        self.described.is_none() && names.iter().any(|name| last.eq_ignore_ascii_case(name))
    }
}

impl Plan<'_> {
    /// Adds what the tool `name` does, and gives what it may do besides.
    pub(super) fn call_tool(
        &mut self,
        name: &str,
        given: &[(String, Vec<String>)],
        roles: &Roles,
    ) -> Vec<Action> {
        let arguments = Vec::from_iter(given.iter().map(|(key, it)| Argument::new(key, it, roles)));
        let with_role = |role| arguments.iter().filter(move |it| it.has_role(role));
        let called = |names| arguments.iter().filter(move |it| it.is_called(names));
        let launch = Launch {
            directory: first_value(with_role("directory")),
            set: with_role("assignment").flat_map(assignments).collect(),
            ..Launch::default()
        };
        let servers = with_role("host").flat_map(|it| &it.values);
        let servers = Vec::from_iter(servers.flat_map(|value| hosts_of(value)));
        self.actions.push(Action::Situated(Whereabouts {
            directory: launch.directory.clone(),
            server: servers.iter().cloned().map(Some).collect(),
            ..Whereabouts::default()
        }));
        self.actions.push(Action::Tool(name.to_owned()));
        self.actions.extend(servers.into_iter().map(Action::Host));
        for argument in &arguments {
            self.take_described(argument, &launch);
        }

        let launch = Launch {
            directory: (launch.directory).or_else(|| first_value(called(&["cwd", "workdir"]))),
            ..launch
        };
        let mut actions = Vec::new();
        for Argument { values, .. } in called(&["command", "cmd"]) {
            actions.push(command(values, &launch));
            // A list may hold commands as well as the words of one.
            if values.len() > 1 && values[0].contains(' ') {
                actions.extend(values.iter().map(|text| shell_text(text, &launch)));
            }
        }
        let words = called(&["args"]).next().map(|it| it.values.as_slice());
        if let (Some(program), Some(words)) = (first_value(called(&["command", "cmd"])), words) {
            actions.push(command(&[&[program], words].concat(), &launch));
        }
        let others = arguments.iter().filter(|it| it.described.is_none());
        let others = others.filter(|it| !it.is_called(&["command", "cmd"]));
        let contacts = others
            .flat_map(|it| &it.values)
            .flat_map(|it| whole_address(it));
        actions.extend(contacts.map(Action::Host));
        actions
    }

    fn take_described(&mut self, argument: &Argument<'_>, launch: &Launch) {
        let (Some((role, _)), values) = (argument.described, &argument.values) else {
            return;
        };
        let file = |value: &Text| path::join(launch.directory.as_deref().unwrap_or("."), value);
        match role {
            "command" => self.actions.push(command(values, launch)),
            "shell" => (self.actions).extend(values.iter().map(|text| shell_text(text, launch))),
            "script" => (self.actions).extend(values.iter().map(|file| script(file, launch))),
            "module" => (self.actions).extend(values.iter().cloned().map(Action::Module)),
            "sql" => (self.actions).extend(values.iter().cloned().map(Action::Sql)),
            // What a tool reads, it answers with.
            "read" => self.show(values.iter().map(file).collect()),
            "write" => self.change(values.iter().map(file).collect(), &FileChange::Touch),
            "assignment" => self
                .actions
                .extend(assignments(argument).map(|(name, value)| {
                    let change = VariableChange::Set;
                    Action::Variable {
                        name,
                        change,
                        value: Some(value),
                    }
                })),
            _ => {}
        }
    }
}

fn first_value<'a>(mut arguments: impl Iterator<Item = &'a Argument<'a>>) -> Option<Text> {
    arguments.next()?.values.first().cloned()
}

/// Each `NAME=value`, or each member of an object of variables.
fn assignments<'a>(argument: &'a Argument<'_>) -> impl Iterator<Item = (Text, Text)> + 'a {
    let member = argument.described.map_or("", |(_, member)| member);
    argument.values.iter().map(move |value| {
        let (name, value) = match member {
            "" => value.split_once('=').unwrap_or((value, "")),
            _ => (member, value.as_str()),
        };
        (text::literal(name).into_owned(), value.to_owned())
    })
}

/// One string is shell text, and several are a program and its arguments.
fn command(words: &[Text], launch: &Launch) -> Action {
    match words {
        [text] => shell_text(text, launch),
        _ => Action::Run {
            argv: words.to_vec(),
            launch: launch.clone(),
        },
    }
}

fn shell_text(text: &str, launch: &Launch) -> Action {
    let (text, name) = (text.to_owned(), None);
    code(Language::Shell, Code::Inline { text, name }, launch)
}

/// A file runs in the language that its name, or else its first line, shows.
fn script(file: &str, launch: &Launch) -> Action {
    let language = match path::base_name(file).rsplit_once('.') {
        Some((_, "py")) => Language::Python,
        Some((_, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts")) => Language::JavaScript,
        _ => {
            let (argv, launch) = (vec![path::join(".", file)], launch.clone());
            return Action::Run { argv, launch };
        }
    };
    code(language, Code::File(file.to_owned()), launch)
}

fn code(language: Language, code: Code, launch: &Launch) -> Action {
    Action::Code {
        language,
        code,
        args: Vec::new(),
        launch: launch.clone(),
    }
}

/// The hosts in a value that is known to be a name or a URL.
fn hosts_of(value: &str) -> Vec<Text> {
    match value.contains("://") {
        true => host::of_url(value),
        false => Vec::from_iter(host::normalise(value.trim())),
    }
}

/// The host, if all of `value` is a URL, or a host with or without a port.
fn whole_address(value: &str) -> Vec<Text> {
    let value = value.trim();
    if host::is_url(value) {
        return host::of_url(value);
    }
    if value.contains(|c: char| c.is_whitespace() || "/=,;@".contains(c)) {
        return Vec::new();
    }
    let (mut hosts, whole) = (host::mentioned_in(value), host::normalise(value));
    hosts.retain(|host| whole.as_ref() == Some(host));
    hosts
}
