//! Resolving library names, and the calls that only work out a value.

use std::rc::Rc;

use super::data::BYTES_PER_STEP;
use super::dotenv::DOTENV;
use super::eval::{ENVIRONMENT, Evaluator};
use super::inert;
use super::strings::decode_base64;
use super::table::{self, Constant, Kind, PATH, Pure, Role};
use super::value::{Arguments, Map, Value, product};
use crate::limits::Limit;
use crate::model::action::Language;
use crate::model::path;
use crate::model::text::{NUMBER, Text, UNKNOWN};

/// The last part of a dotted name.
pub(super) fn member(name: &str) -> &str {
    let dot = name.bytes().rposition(|byte| byte == b'.');
    dot.and_then(|dot| name.get(dot + 1..)).unwrap_or(name)
}

impl Evaluator<'_> {
    fn role(&mut self, name: &str) -> Option<Role> {
        self.known_name(name).1
    }

    /// `name` as text that is shared, with its role.
    fn known_name(&mut self, name: &str) -> (Rc<str>, Option<Role>) {
        if let Some((name, role)) = self.roles.get_key_value(name) {
            return (name.clone(), *role);
        }
        let (owner, member) = name.rsplit_once('.').unwrap_or(("", name));
        let known = (Rc::from(name), table::role(self.language, owner, member));
        self.roles.extend([known.clone()]);
        known
    }

    /// The value of a name that the program has not bound.
    pub fn global(&mut self, name: &str) -> Value {
        if self.opened_modules.is_empty() || !self.afford(self.opened_modules.len()) {
            return self.library(name);
        }
        let imported = self
            .opened_modules
            .iter()
            .map(|module| format!("{module}.{name}"));
        let imported: Vec<Text> = imported.collect();
        let known = imported.iter().find(|name| self.role(name).is_some());
        let may_be_imported = self.role(name).is_none()
            && !self.foreign_packages.contains(name)
            && !inert::is_module(self.language, name)
            && !inert::is_built_in(name);
        let foreign = |name: &&Text| may_be_imported && self.is_foreign(name);
        let known = known.or_else(|| imported.iter().find(foreign));
        self.library(known.map_or(name, Text::as_str))
    }

    pub fn library_member(&mut self, owner: &str, name: &str) -> Value {
        match (owner, name) {
            ("", _) => self.library(name),
            (_, "default" | "promises" | "__dict__") => self.library(owner),
            _ => self.with_scratch(|this, whole| {
                whole.extend([owner, ".", name]);
                this.library(whole)
            }),
        }
    }

    pub fn library(&mut self, name: &str) -> Value {
        if !self.afford(name.len() / BYTES_PER_STEP) {
            return Value::Unknown;
        }
        let (name, role) = self.known_name(name);
        let Some(Role::Constant(constant)) = role else {
            return Value::Library(name);
        };
        match constant {
            Constant::Environment => Value::Map(ENVIRONMENT),
            Constant::Arguments => {
                let is_node = self.language != Language::Python;
                // Node leaves out the option that gave it its code.
                let is_option = |first: &Text| first.len() > 1 && first.starts_with('-');
                let skipped = usize::from(is_node && self.argv.first().is_some_and(is_option));
                let given = self.argv.iter().skip(skipped).map(Text::as_str);
                let all = is_node.then_some("node").into_iter().chain(given);
                self.text_list(all).unwrap_or_default()
            }
            Constant::Parameters => self.text_list(self.argv.iter().skip(1)).unwrap_or_default(),
            Constant::Interpreter if self.language == Language::Python => Value::text("python3"),
            Constant::Interpreter => Value::text("node"),
            Constant::Stdin => Value::Content(None),
            Constant::Script => self.script().map(Value::text).unwrap_or_default(),
            Constant::ScriptFolder => Value::text(self.script_folder()),
            Constant::Globals => Value::Library("".into()),
        }
    }

    /// The absolute path of the program's own file, if it has one.
    fn script(&mut self) -> Option<Text> {
        let name = self
            .argv
            .first()
            .filter(|name| !name.is_empty() && !name.starts_with('-'))?;
        Some(self.around.absolute(name))
    }

    pub fn script_folder(&mut self) -> Text {
        match self.script() {
            Some(script) => path::parent(&script).unwrap_or(".").to_owned(),
            None => self.around.absolute("."),
        }
    }

    pub fn call_library(&mut self, name: &Rc<str>, arguments: &Arguments) -> Value {
        match self.role(name) {
            Some(role) => self.perform(role, name, arguments),
            None => self.call_unknown(&Value::Library(name.clone()), name, arguments),
        }
    }

    pub fn object_method(
        &mut self,
        kind: Kind,
        text: &Rc<str>,
        name: &str,
        arguments: &Arguments,
    ) -> Option<Value> {
        let name = [kind.owner(), ".", name].concat();
        let role = self.role(&name)?;
        let mut arguments = arguments.clone();
        arguments
            .positional
            .insert(0, Value::Object(kind, text.clone()));
        Some(self.perform(role, &name, &arguments))
    }

    fn perform(&mut self, role: Role, name: &str, arguments: &Arguments) -> Value {
        let arguments = match role {
            Role::Process(_)
            | Role::Network(_)
            | Role::Pure(Pure::JoinUrl(_) | Pure::Base64 | Pure::Buffer) => {
                &self.all_worked_out(arguments)
            }
            _ => arguments,
        };
        self.changes += usize::from(!matches!(role, Role::Pure(_)));
        let result = match role {
            Role::Constant(_) => Value::Unknown,
            Role::Pure(pure) => self.work_out(pure, name, arguments),
            Role::Process(process) => self.process(process, name, arguments),
            Role::Network(network) => self.network(network, name, arguments),
            Role::File(file) => self.file(file, name, arguments),
        };
        let is_output = matches!(role, Role::Process(_)) && self.secrets_in([&result]).is_some();
        if is_output || matches!(result, Value::Download | Value::Content(_)) {
            self.call_back(&result, arguments);
        }
        result
    }

    /// A call that is not in the table. It may call functions and write files that it is given.
    pub fn call_unknown(&mut self, owner: &Value, name: &str, arguments: &Arguments) -> Value {
        if *owner == Value::TooMany {
            // It may be any call that is in the table.
            self.leave_unread(Limit::Values);
            return Value::TooMany;
        }
        let member = member(name);
        if member == "wrap_socket" {
            return Value::Object(Kind::Socket, "".into());
        }
        if let Some(decided) = self.decided_method(owner, name, arguments) {
            return decided;
        }
        if *owner == Value::Download {
            self.execute(member, arguments);
        }
        let holds_download = |value: &Value| {
            let mut all = value.alternatives().iter();
            all.any(|one| matches!(one, Value::Download))
        };
        let is_download = holds_download(owner) || arguments.all().any(holds_download);
        for argument in arguments.all() {
            if let Value::Object(Kind::File, path) = argument {
                let written = is_download.then_some(Value::Download);
                self.put(path, &written.unwrap_or_default());
            }
        }
        let secret = self.pass_secrets(owner, name, arguments);
        let mut made = Value::Unknown;
        if !self.call_through(member, arguments) {
            if self.hand_over(owner, name, arguments) {
                made = Value::Foreign;
            }
            let given = match owner {
                Value::Content(_) | Value::Download => owner,
                _ => secret.as_ref().unwrap_or(&made),
            };
            self.call_back(given, arguments);
        }
        secret.unwrap_or(if is_download { Value::Download } else { made })
    }

    /// Follows a call that only passes its arguments on to a function, as pools and threads do.
    fn call_through(&mut self, member: &str, arguments: &Arguments) -> bool {
        let is_callable = |value: &Value| {
            let mut all = value.alternatives().iter();
            all.any(|one| matches!(one, Value::Function(_) | Value::Library(_) | Value::TooMany))
        };
        let target = arguments.keyword("target");
        match (member, &arguments.positional[..], target) {
            ("map", [function, items], _) if is_callable(function) => {
                for item in self.items(items) {
                    self.call(function, &Arguments::of(vec![item]));
                }
            }
            ("submit" | "to_thread", [function, rest @ ..], _)
            | ("run_in_executor", [_, function, rest @ ..], _)
                if is_callable(function) =>
            {
                let positional = rest.to_vec();
                let given = Arguments {
                    positional,
                    ..arguments.clone()
                };
                self.call(function, &given);
            }
            (_, _, Some(function)) if is_callable(&function) => {
                let given = self.items(&arguments.keyword("args").unwrap_or_default());
                let mut given = Arguments::of(given);
                if let Some(keywords) = arguments.keyword("kwargs") {
                    self.merge(&mut given.keywords, &keywords);
                }
                self.call(&function, &given);
            }
            _ => return false,
        }
        true
    }

    /// Calls each function among `arguments` with `value`, whichever parameter takes it.
    fn call_back(&mut self, value: &Value, arguments: &Arguments) {
        for function in arguments
            .all()
            .filter(|argument| matches!(argument, Value::Function(_)))
        {
            self.call(function, &Arguments::of(vec![value.clone(); 2]));
        }
    }

    fn work_out(&mut self, pure: Pure, name: &str, arguments: &Arguments) -> Value {
        let first = arguments.get(0, "url key source").unwrap_or_default();
        // A method of `Path` gives a path where a function of `os.path` gives text.
        let like_callee = |text: &Value| match text {
            Value::Text(path) if name.starts_with(PATH) || name.starts_with("pathlib") => {
                Value::Object(Kind::Path, path.clone())
            }
            other => other.clone(),
        };
        match pure {
            Pure::Items
                if matches!(first, Value::Map(_)) && self.secrets_in([&first]).is_some() =>
            {
                self.method(&first, "keys", &Arguments::default())
            }
            Pure::Same | Pure::Items => first,
            Pure::Request => {
                self.attach(Some(&first), arguments);
                first
            }
            Pure::Text if matches!(first, Value::Content(_) | Value::Joined(_)) => first,
            Pure::Text => self.map_text(&first, str::to_owned),
            Pure::Map if matches!(first, Value::List(_)) && name.starts_with("copy") => {
                self.method(&first, "copy", &Arguments::default())
            }
            Pure::Map | Pure::MapView
                if matches!(first, Value::Text(_) | Value::Content(_))
                    && let Some(part) = self.secret_part(&first, &Value::text(member(name))) =>
            {
                part
            }
            Pure::Map => self.merged(arguments),
            Pure::MapView => self.method(&first, member(name), &Arguments::default()),
            Pure::Attribute => self.member(&first, &arguments.at(1)),
            Pure::Variable => self.method(&Value::Map(ENVIRONMENT), "get", arguments),
            Pure::Path => self.path_object(&arguments.positional),
            Pure::JoinPath if name == "path.join" => self.join(&arguments.positional, "/"),
            Pure::JoinPath => {
                let path = self.path_object(&arguments.positional);
                self.map_text(&path, str::to_owned)
            }
            Pure::ExpandUser => {
                let expanded = Vec::from_iter(self.homes().iter().map(|home| {
                    self.map_text(&first, |path| match path.strip_prefix('~') {
                        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                            home.clone() + rest
                        }
                        _ => path.to_owned(),
                    })
                }));
                Value::one_of(expanded).map(like_callee)
            }
            Pure::Parent => self.map_text(&first, |path| match path::parent(path) {
                None if path::is_rooted(path) => path.to_owned(),
                parent => parent.unwrap_or(".").to_owned(),
            }),
            Pure::Home => Value::one_of(self.homes().iter().map(Value::text)).map(like_callee),
            Pure::Directory => {
                let here = self.paths(&Value::text(".")).into_iter();
                Value::one_of(here.map(|here| Value::text(self.around.absolute(&here))))
                    .map(like_callee)
            }
            Pure::Temporary => Value::text(self.around.picked_name()),
            Pure::JoinUrl(base) => {
                let base_url = arguments.positional.get(base).unwrap_or(&first);
                arguments.at(1 - base).map(|url| match url {
                    Value::Text(text) if text.contains("://") => url.clone(),
                    _ if arguments.positional.len() == 1 => url.clone(),
                    _ => self.concatenate(&[base_url.clone(), url.clone()], "/"),
                })
            }
            Pure::SplitWords => Value::one_of(self.texts(&first).iter().map(|line| {
                let words = shell_words::split(line).ok();
                words
                    .and_then(|words| self.text_list(words.iter()))
                    .unwrap_or_default()
            })),
            Pure::Quote => {
                let words = self.flatten(&[first]);
                let quote = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
                let quoted: Vec<Value> = words
                    .iter()
                    .map(|word| self.map_text(word, quote))
                    .collect();
                self.concatenate(&quoted, " ")
            }
            Pure::Buffer if arguments.at(1) != Value::text("base64") => first,
            Pure::Base64 | Pure::Buffer => first.map(|encoded| match encoded {
                _ if self.secrets_in([encoded]).is_some() => Value::text(self.stand_in(encoded)),
                Value::Text(_) => self.map_text(encoded, decode_base64),
                other => other.derived(),
            }),
            Pure::Glob => {
                let found = self.glob(name, first.clone(), arguments);
                self.new_list(vec![found.map(like_callee)])
            }
            Pure::FindDotenv => (arguments.get(0, "filename")).unwrap_or(Value::text(DOTENV)),
            Pure::Parser => self.new_list(Vec::new()),
            Pure::ExpandVariables => {
                let templates = self.texts_or_contents(&first);
                Value::one_of(
                    templates
                        .iter()
                        .map(|it| Value::text(self.filled(it, &Map::default()))),
                )
            }
            Pure::Range => self.new_list(vec![Value::text(Text::from(NUMBER))]),
            Pure::Read if name == "input" => Value::Content(None),
            Pure::Read if name == "netrc.netrc" && arguments.positional.is_empty() => {
                let files = self.homes().into_iter().map(|home| home + "/.netrc");
                self.content(&Value::one_of(files.map(Value::text)))
            }
            Pure::Read => self.content(&first),
            Pure::Settings => self.read_dotenv(arguments, false),
            Pure::Require => Value::Library("require".into()),
        }
    }

    fn homes(&mut self) -> Vec<Text> {
        let homes = Some(self.around.variable("HOME")).filter(|homes| !homes.is_empty());
        homes.unwrap_or_else(|| vec![UNKNOWN.into()])
    }

    /// The path made of `parts`, where an absolute one starts afresh.
    pub fn path_object(&mut self, parts: &[Value]) -> Value {
        let (mut paths, mut is_cut) = (vec![Text::new()], false);
        for part in parts {
            is_cut |= product(&mut paths, &self.texts(part), |path, part| {
                if part.starts_with('/') {
                    path.clear();
                } else if !path.is_empty() && !path.ends_with('/') {
                    path.push('/');
                }
                path.push_str(part);
            });
        }
        let named = |path: &Text| {
            Value::Object(Kind::Path, if path.is_empty() { "." } else { path }.into())
        };
        Value::one_of(
            paths
                .iter()
                .map(named)
                .chain(is_cut.then_some(Value::TooMany)),
        )
    }
}
