//! Where a program's secrets go. A secret is a hole in a value's text, so none of this acts unless
//! a rule is about secrets and the program has come by one.

use std::collections::BTreeSet;

use super::eval::{Evaluator, HEADERS};
use super::inert::{self, Takes};
use super::network::hosts;
use super::table::Kind;
use super::value::{Arguments, Value};
use crate::model::action::{Action, Form, Outlet};
use crate::model::text::{Text, UNKNOWN, has_secret, has_word};

/// Calls that print their arguments.
const PRINTERS: &str = "print pprint pp print_json echo secho display log dir table";
/// Calls that put them on standard error.
const LOGGERS: &str = "debug info warn warning error exception critical trace fatal exit quit";
/// Calls that tell something about a value, but no part of it.
const MEASURES: &str = "len bool Boolean hash id type isinstance any all some every count find rfind \
    index indexOf lastIndexOf findIndex startswith endswith startsWith endsWith includes has \
    hasOwnProperty test isalnum isalpha isascii isdigit isspace keys sections digest hexdigest \
    compare_digest crc32 exists existsSync isfile close wait byteLength";
/// Members that do the same.
const PROPERTIES: &str = "length size byteLength keys closed returncode status exitCode";
/// Calls that add to the request which their owner stands for.
const ATTACHERS: &str = "add_header add_unredirected_header";

/// The outlet that a standard stream's name, or one of its members', stands for.
fn stream(name: &str) -> Option<Outlet> {
    name.split('.').find_map(|part| match part {
        "stdout" => Some(Outlet::Output),
        "stderr" => Some(Outlet::Errors),
        _ => None,
    })
}

impl Evaluator<'_> {
    /// Lazy text that holds the secrets in `values`, at any depth, if there are any.
    pub fn secrets_in<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Option<Text> {
        if !self.follows_secrets {
            return None;
        }
        let may_hold = |value: &&Value| match value {
            Value::Text(text) => has_secret(text),
            other => !matches!(other, Value::Unknown | Value::Number(_) | Value::Library(_)),
        };
        let mut pending = Vec::from_iter(values.into_iter().filter(may_hold).cloned());
        let mut found = Text::new();
        let [mut joins, mut lists, mut maps] = [(); 3].map(|()| BTreeSet::new());
        while let Some(value) = pending.pop() {
            let text = match &value {
                Value::Text(text) | Value::Object(_, text) if has_secret(text) => text.to_string(),
                Value::Content(path) => self.lazy_content(path.as_deref()),
                _ => Text::new(),
            };
            if has_secret(&text) {
                found.extend([&text, "\n"]);
            }
            match value {
                Value::OneOf(values) => pending.extend_from_slice(&values),
                Value::Joined(join) if joins.insert(join) => {
                    pending.extend_from_slice(&self.joins[join].parts);
                }
                Value::List(list) if lists.insert(list) => pending.extend(self.items(&value)),
                Value::Map(map) if maps.insert(map) => {
                    pending.extend(self.entries(map).into_iter().flatten());
                }
                _ => {}
            }
        }
        (!found.is_empty()).then_some(found)
    }

    /// Text for a value that is none, which holds its secrets.
    pub fn stand_in(&mut self, value: &Value) -> Text {
        match self.secrets_in([value]) {
            Some(secrets) => self.around.made_from(&secrets, Form::Changed),
            None => UNKNOWN.into(),
        }
    }

    /// The member `key` of a value whose shape is not known, if that value holds a secret.
    pub fn secret_part(&mut self, owner: &Value, key: &Value) -> Option<Value> {
        let secrets = self.secrets_in([owner])?;
        Some(match key {
            Value::Text(name) if has_word(PROPERTIES, name) => Value::Unknown,
            _ => Value::text(self.around.made_from(&secrets, Form::Changed)),
        })
    }

    /// The inherited variables that are secret, unless the map has entries of its own for them.
    pub fn secret_variables(&mut self, map: usize) -> Vec<[Value; 2]> {
        if !self.follows_secrets || !self.maps[map].inherits {
            return Vec::new();
        }
        let mut names = self.around.variable_names();
        names.retain(|name| !self.maps[map].entries.contains_key(name.as_str()));
        self.afford(names.len());
        let mut found = Vec::new();
        for name in names {
            let values = self.around.variable(&name).into_iter();
            let secrets = values.filter(|value| has_secret(value));
            found.extend(secrets.map(|secret| [Value::text(&name), Value::text(secret)]));
        }
        self.decides_tests |= !found.is_empty();
        found
    }

    /// What a secret file holds, with a hole for each secret in it.
    pub fn secret_text(&mut self, content: &Value) -> Option<Value> {
        let lazy = self.secrets_in([content])?;
        self.decides_tests = true;
        let texts = self.around.settle(lazy.trim_end_matches('\n')).into_iter();
        Some(Value::one_of(texts.map(Value::text)))
    }

    pub fn disclose<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>, to: Outlet) {
        if let Some(text) = self.secrets_in(values) {
            let form = Form::Lines;
            self.actions.push(Action::Disclose { text, form, to });
        }
    }

    /// Sends the secrets among `arguments` to the hosts that the actions from `first` on contact.
    pub fn send(&mut self, first: usize, arguments: &Arguments, with_headers: bool) {
        let peers = self.hosts_since(first);
        let headers = with_headers.then_some(&Value::Map(HEADERS));
        if !peers.is_empty() {
            self.peers = peers;
            let to = Outlet::Hosts(self.peers.clone());
            self.disclose(arguments.all().chain(headers), to);
        }
    }

    /// Takes the secrets among `arguments` to be meant for `url`, or else for every client's hosts.
    pub fn attach(&mut self, url: Option<&Value>, arguments: &Arguments) {
        let Some(secrets) = self.secrets_in(arguments.all()) else {
            return;
        };
        match url {
            Some(url) => {
                let to = self.texts(url).iter().flat_map(|url| hosts(url)).collect();
                self.disclose(arguments.all(), Outlet::Hosts(to));
            }
            None => {
                let key = self.actions.len().to_string();
                (self.maps[HEADERS].entries).insert(key.into(), Value::text(secrets));
            }
        }
    }

    /// Follows secrets through the call `name`, which no table lists. Gives its result, if that
    /// holds one.
    pub fn pass_secrets(
        &mut self,
        owner: &Value,
        name: &str,
        arguments: &Arguments,
    ) -> Option<Value> {
        let all = || arguments.all().chain([owner]);
        let secrets = self.secrets_in(all())?;
        let member = super::library::member(name);
        let outlets = Vec::from_iter(all().filter_map(|value| match value {
            Value::Library(name) => stream(name),
            Value::Object(Kind::File, path) => Some(Outlet::File(path.to_string())),
            Value::Download | Value::Object(Kind::Socket, _)
                if value == owner || member == "pipe" =>
            {
                Some(Outlet::Hosts(self.peers.clone()))
            }
            _ => None,
        }));
        let outlets = match member {
            _ if has_word(MEASURES, member) => return None,
            _ if has_word(ATTACHERS, member) => {
                self.attach(Some(owner), arguments);
                return None;
            }
            _ if !outlets.is_empty() => outlets,
            _ if has_word(PRINTERS, member) => vec![Outlet::Output],
            _ if has_word(LOGGERS, member) || arguments.are_raised => vec![Outlet::Errors],
            // A library that is handed a secret uses it.
            _ if self.is_foreign_value(owner)
                && matches!(inert::takes(name), Takes::Anything | Takes::KeyOrUrl) =>
            {
                return None;
            }
            _ => return Some(Value::text(self.around.made_from(&secrets, Form::Changed))),
        };
        outlets.into_iter().for_each(|to| self.disclose(all(), to));
        None
    }

    /// Starts the children of the actions from `first` on at once, so that their output comes to the
    /// program and not to the agent. Gives that output, if it holds a secret.
    pub fn capture(&mut self, first: usize) -> Value {
        if !self.follows_secrets {
            return Value::Unknown;
        }
        let children = self.actions.split_off(first.min(self.actions.len()));
        // The children must find the files as the program has left them.
        if (self.actions.iter()).any(|action| matches!(action, Action::Write { .. })) {
            let unseen = Action::Print(self.around.unknown_output());
            let earlier = std::mem::replace(&mut self.actions, vec![unseen]);
            self.around.carry_out(earlier);
        }
        let outputs = children
            .into_iter()
            .flat_map(|it| self.around.output_of(it));
        let secrets = Vec::from_iter(outputs.filter(|output| has_secret(output)));
        Value::one_of(secrets.into_iter().map(Value::text))
    }
}
