//! Calls that start programs, run code, import modules or change the environment.

use super::eval::{ENVIRONMENT, Evaluator};
use super::library::member;
use super::table::Process;
use super::value::{Arguments, Value};
use crate::model::action::{Action, Code, Language, Launch};
use crate::model::path::FileKind;
use crate::model::text::{Partial, Text, has_word};
use crate::model::{host, path};

impl Evaluator<'_> {
    pub fn process(&mut self, process: Process, name: &str, arguments: &Arguments) -> Value {
        let first = self.actions.len();
        let result = self.act(process, name, arguments);
        let starts = matches!(process, Process::Spawn | Process::Shell);
        match starts && result == Value::Unknown && self.takes_output(name, arguments) {
            true => self.capture(first),
            false => result,
        }
    }

    /// Whether the output of a child that `name` starts comes back to the program.
    fn takes_output(&self, name: &str, arguments: &Arguments) -> bool {
        if self.language != Language::Python {
            return name.starts_with("child_process.") && self.option(arguments, "stdio").is_none();
        }
        let is_piped = |to: Value| matches!(to, Value::Library(name) if has_word("PIPE DEVNULL", member(&name)));
        has_word("check_output getoutput getstatusoutput popen", member(name))
            || self.option(arguments, "capture_output").is_some()
            || self.option(arguments, "stdout").is_some_and(is_piped)
    }

    fn act(&mut self, process: Process, name: &str, arguments: &Arguments) -> Value {
        let first = arguments.get(0, "args argv cmd command name mod_name path path_name");
        let first = first.unwrap_or_default();
        let environment = Value::Map(ENVIRONMENT);
        let has_words = matches!(arguments.get(1, "args"), Some(Value::List(_)));
        match process {
            Process::Spawn | Process::Shell if matches!(first, Value::Map(_)) => {
                match self.option(arguments, "cmd") {
                    Some(words) => self.spawn(Process::Spawn, &words, arguments),
                    // Given options alone, `$` and `execa` give a function like themselves.
                    None => return Value::Library(name.into()),
                }
            }
            Process::Spawn | Process::Exec(_) | Process::Fork => {
                self.spawn(process, &first, arguments)
            }
            Process::Session(installs) => {
                let mut arguments = arguments.clone();
                if installs {
                    arguments
                        .positional
                        .splice(..0, ["pip", "install"].map(Value::text));
                }
                if let Some(added) = arguments.keywords.entries.get_mut("env") {
                    *added = self.merged(&Arguments::of(vec![environment, added.clone()]));
                }
                self.spawn(Process::Spawn, &arguments.at(0), &arguments);
            }
            Process::Shell if name == "pexpect.spawn" => {
                match has_words {
                    true => self.spawn(Process::Spawn, &first, arguments),
                    false => self.run_code(Language::Shell, &first, &[], arguments),
                }
                return Value::Foreign;
            }
            Process::Shell => self.run_code(Language::Shell, &first, &[], arguments),
            Process::Eval if name.starts_with("timeit.") => {
                let parts = [arguments.get(1, "setup"), arguments.get(0, "stmt")];
                let is_code =
                    |part: &Value| !matches!(part, Value::Function(_) | Value::Library(_));
                let parts = Vec::from_iter(parts.into_iter().flatten().filter(is_code));
                let code = self.concatenate(&parts, "\n");
                self.run_here(&code);
            }
            Process::LoadVariables => {
                // It does what this option of Node does.
                let file = arguments
                    .get(0, "path")
                    .unwrap_or_else(|| Value::text(".env"));
                let [node, option, eval, code] = ["node", "--env-file", "-e", "0"].map(Value::text);
                self.run_program(&[node, option, file, eval, code], &Arguments::default());
                self.read_dotenv(arguments, true);
            }
            Process::LoadDotenv => {
                let parsed = self.read_dotenv(arguments, true);
                if self.language != Language::Python {
                    let result = self.merged(&Arguments::default());
                    self.set_member(&result, &Value::text("parsed"), &parsed);
                    return result;
                }
            }
            Process::Script(_) if self.option(arguments, "eval").is_some() => self.run_here(&first),
            Process::Eval => {
                let last = arguments.positional.last().filter(|_| name == "Function");
                self.run_here(last.unwrap_or(&first));
            }
            Process::Script(position) => {
                let script = arguments.get(position, "path_name location path");
                let content = self.content(&script.unwrap_or_default());
                self.run_here(&content);
            }
            Process::Import => {
                let modules = self.module_names(&first, arguments);
                return Value::one_of(modules.iter().map(|module| match self.language {
                    Language::Python => self.import_python(module, name, arguments),
                    _ => self.import_javascript(module),
                }));
            }
            Process::SetVariable => self.set_member(&environment, &first, &arguments.at(1)),
            Process::UnsetVariable => self.set_member(&environment, &first, &Value::Nothing),
            Process::SetMember => self.set_member(&first, &arguments.at(1), &arguments.at(2)),
            Process::DeleteMember => self.set_member(&first, &arguments.at(1), &Value::Nothing),
            Process::Merge => return self.merge_into(&first, arguments),
            Process::ChangeDirectory => {
                self.directory = Some(Value::one_of(self.paths(&first).iter().map(Value::text)));
            }
        }
        Value::Unknown
    }

    fn merge_into(&mut self, target: &Value, arguments: &Arguments) -> Value {
        let target = match target {
            Value::Text(name) => self.library(name),
            other => other.clone(),
        };
        if let Value::Map(map) = target {
            let mut changes = arguments.clone();
            changes.positional = arguments.positional.iter().skip(1).cloned().collect();
            if (changes.keywords.entries.remove("clear")).is_some_and(|clear| clear.may_be_true()) {
                self.clear(map);
            }
            self.update(map, &changes);
        }
        target
    }

    /// The option with any of these `names`: a keyword argument, or an entry of an object argument.
    pub fn option(&self, arguments: &Arguments, names: &str) -> Option<Value> {
        let objects = arguments
            .positional
            .iter()
            .filter_map(|argument| match argument {
                Value::Map(map) if self.language != Language::Python => Some(&self.maps[*map]),
                _ => None,
            });
        let mut maps = objects.chain([&arguments.keywords]);
        let value = maps.find_map(|map| map.any_of(names));
        value.filter(|value| **value != Value::Nothing).cloned()
    }

    fn spawn(&mut self, process: Process, first: &Value, arguments: &Arguments) {
        let (mut given, skipped) = match process {
            Process::Fork => {
                let options = self.option(arguments, "execArgv nodeOptions");
                let words = [Some(Value::text("node")), options, Some(first.clone())];
                (words.into_iter().flatten().collect(), 1)
            }
            Process::Exec(position) => (vec![arguments.at(position)], position + 1),
            _ => (vec![first.clone()], 1),
        };
        let is_word = |value: &&Value| !matches!(value, Value::Map(_) | Value::Function(_));
        let later = arguments.positional.iter().skip(skipped);
        given.extend(later.filter(is_word).cloned());
        given.extend(
            self.option(arguments, "args")
                .filter(|words| words != first),
        );
        let mut lines = vec![Vec::new()];
        for value in &given {
            let ends = Vec::from_iter(value.alternatives().chunks(1).map(|one| self.flatten(one)));
            self.combine(&mut lines, &ends, |line, end| line.extend_from_slice(end));
        }
        let shell = self.option(arguments, "shell").unwrap_or(Value::Nothing);
        for mut words in lines.into_iter().filter(|words| !words.is_empty()) {
            if matches!(process, Process::Exec(_)) && words.len() > 1 {
                words.remove(1);
            }
            // When the option is not known, a lone string suggests a shell and a list does not.
            let is_known = matches!(shell, Value::Number(_) | Value::Text(_));
            if !(shell.may_be_true() && (is_known || words.len() == 1)) {
                words[0] = self
                    .option(arguments, "executable")
                    .unwrap_or_else(|| words[0].clone());
                self.run_program(&words, arguments);
            } else if self.language == Language::Python {
                self.run_code(
                    Language::Shell,
                    &words[0],
                    words.get(2..).unwrap_or_default(),
                    arguments,
                );
            } else {
                let line = self.concatenate(&words, " ");
                self.run_code(Language::Shell, &line, &[], arguments);
            }
        }
    }

    /// The lists of texts that `words` may be.
    fn lines(&mut self, words: &[Value]) -> Vec<Vec<Text>> {
        let mut lines = vec![Vec::new()];
        for word in words {
            let texts = self.texts(word);
            self.combine(&mut lines, &texts, |line, text| line.push(text.clone()));
        }
        lines
    }

    fn run_program(&mut self, words: &[Value], arguments: &Arguments) {
        let lines = self.lines(words);
        for launch in self.launches(arguments) {
            for argv in &lines {
                if self.afford(argv.len() + launch.set.len()) {
                    let (argv, launch) = (argv.clone(), launch.clone());
                    self.actions.push(Action::Run { argv, launch });
                }
            }
        }
    }

    /// Runs code of the program's own language, with the program's arguments.
    fn run_here(&mut self, code: &Value) {
        let args = Vec::from_iter(self.argv.iter().skip(1).map(Value::text));
        self.run_code(self.language, code, &args, &Arguments::default());
    }

    fn run_code(
        &mut self,
        language: Language,
        code: &Value,
        args: &[Value],
        arguments: &Arguments,
    ) {
        let lines = self.lines(args);
        let mut starts = Vec::from_iter(
            self.launches(arguments)
                .into_iter()
                .map(|launch| (launch, Vec::new())),
        );
        self.combine(&mut starts, &lines, |(_, args), line| args.clone_from(line));
        for (launch, args) in starts {
            for code in code.alternatives() {
                let code = match code {
                    Value::Content(None) => Code::Stdin,
                    Value::Content(Some(path)) if launch.directory.is_none() => {
                        Code::File(path.to_string())
                    }
                    Value::Content(Some(path)) => Code::File(self.around.absolute(path)),
                    other => Code::Inline {
                        text: self.text(other),
                        name: None,
                    },
                };
                if self.afford(args.len() + launch.set.len()) {
                    let (args, launch) = (args.clone(), launch.clone());
                    self.actions.push(Action::Code {
                        language,
                        code,
                        args,
                        launch,
                    });
                }
            }
        }
    }

    /// The ways in which a child started with these options may differ from the program's start.
    fn launches(&mut self, arguments: &Arguments) -> Vec<Launch> {
        // `os.execve` and its kin take the environment last.
        let last = arguments
            .positional
            .last()
            .filter(|_| self.language == Language::Python);
        let given = self
            .option(arguments, "env")
            .or(last.cloned())
            .unwrap_or_default();
        let mut launches =
            Vec::from_iter(given.alternatives().iter().flat_map(|given| match given {
                Value::Map(map) => self.launches_with(*map),
                _ => self.launches_with(ENVIRONMENT),
            }));
        launches.dedup();
        let folders = match self.option(arguments, "cwd") {
            Some(folder) => Some(self.paths(&folder)),
            None => self.directory.clone().map(|folder| self.texts(&folder)),
        };
        if let Some(folders) = folders {
            self.combine(&mut launches, &folders, |launch, folder| {
                launch.directory = Some(folder.clone())
            });
        }
        if let Some(input) = self.option(arguments, "input stdin") {
            let inputs = Vec::from_iter(input.alternatives().iter().map(|input| match input {
                Value::Content(path) => path.as_ref().map(|path| self.around.content(path)),
                other => Some(self.text(other)),
            }));
            self.combine(&mut launches, &inputs, |launch, input| {
                launch.stdin.clone_from(input)
            });
        }
        launches
    }

    fn launches_with(&mut self, environment: usize) -> Vec<Launch> {
        let mut launches = vec![Launch::default()];
        if !self.afford(self.maps[environment].entries.len()) {
            return launches;
        }
        let map = self.maps[environment].clone();
        launches[0].clear_environment = !map.inherits && !map.is_open;
        for (name, value) in map.entries {
            let texts = self.texts(&value);
            self.combine(&mut launches, &texts, |launch, text| match value {
                Value::Nothing if launch.clear_environment => {}
                Value::Nothing => launch.unset.push(name.to_string()),
                _ => launch.set.push((name.to_string(), text.clone())),
            });
        }
        launches
    }

    /// The modules that `given` may be. In Python a relative name is within the argument `package`.
    fn module_names(&mut self, given: &Value, arguments: &Arguments) -> Vec<Text> {
        let mut modules = self.texts(given);
        if self.language == Language::Python && modules.iter().any(|name| name.starts_with('.')) {
            let packages = self.texts(&arguments.get(1, "package").unwrap_or_default());
            self.combine(&mut modules, &packages, |module, package| {
                let name = module.trim_start_matches('.');
                if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
                    let base = package.rsplitn(levels + 1, '.').nth(levels);
                    *module = format!("{}.{name}", base.unwrap_or_default());
                }
            });
        }
        modules
    }

    fn import_python(&mut self, module: &str, importer: &str, arguments: &Arguments) -> Value {
        let module = module.split(':').next().unwrap_or(module);
        self.import(module);
        if !importer.ends_with("__import__") {
            return self.library(module);
        }
        let Some(members) = arguments.get(3, "fromlist") else {
            return self.library(module.split('.').next().unwrap_or(module));
        };
        for member in self.items(&members) {
            for name in self.texts(&member) {
                self.import(&format!("{module}.{name}"));
            }
        }
        self.library(module)
    }

    fn import_javascript(&mut self, specifier: &str) -> Value {
        if host::is_url(specifier) {
            self.contact(&Value::text(specifier));
            self.run_here(&Value::Download);
            return Value::Unknown;
        }
        let name = specifier.strip_prefix("file://").unwrap_or(specifier);
        let is_path = name.starts_with(['.', '/']) || path::is_rooted(name) && name.contains('/');
        if is_path {
            self.import_file(name);
        }
        let package = match name.rsplit_once("node_modules/") {
            Some((_, package)) => package,
            None if is_path && name.ends_with(".json") => {
                let file = path::absolute(&self.script_folder(), name);
                let content = self.content(&Value::text(file));
                return Some(content)
                    .filter(|_| self.follows_secrets)
                    .unwrap_or_default();
            }
            None if is_path => return Value::Foreign,
            None => match name.split_once(':') {
                Some((registry, package)) if has_word("node npm jsr", registry) => package,
                _ => name,
            },
        };
        let package = without_version(package);
        self.import(&package);
        if package == "dotenv/config" {
            self.read_dotenv(&Arguments::default(), true);
        }
        match package
            .trim_end_matches("/promises")
            .trim_end_matches("/promise")
        {
            "fs-extra" | "graceful-fs" => self.library("fs"),
            package => self.library(package),
        }
    }

    /// A file that is imported is not opened, but rules on scripts apply to it.
    fn import_file(&mut self, name: &str) {
        if name.ends_with(".json") {
            return;
        }
        let file = path::absolute(&self.script_folder(), name);
        let endings = match self.around.file_kind(&file) {
            Some(FileKind::Folder) => "/index.js",
            None if !path::base_name(&file).contains('.') && file.is_known() => ".js /index.js",
            _ => "",
        };
        self.actions
            .extend(endings.split(' ').map(|ending| Action::Code {
                language: Language::Other,
                code: Code::File(file.clone() + ending),
                args: Vec::new(),
                launch: Launch::default(),
            }));
    }
}

/// `@scope/name/file` for `@scope/name@1.2/file`.
fn without_version(package: &str) -> Text {
    match package.rsplit_once('@') {
        Some((name, rest)) if !name.is_empty() => {
            name.to_owned() + rest.find('/').map_or("", |at| &rest[at..])
        }
        _ => package.to_owned(),
    }
}
