//! One call of a program: from scanned roles to actions.

use super::role::{Dialect, Rest, Role};
use super::scan::{Item, Scan};
use super::spec::Traits;
use super::{behaviour, formats, rest};
use crate::action::{Action, Code, FileChange, Launch, Surroundings};
use crate::effect::{Unknown, VariableChange};
use crate::machine::FileKind;
use crate::path;
use crate::text::{Partial, Text};
use formats::Contacts;

/// A scanned command line, and the actions found in it so far.
pub(super) struct Call<'a> {
    pub program: &'a str,
    pub scan: &'a Scan<'a>,
    pub around: &'a mut dyn Surroundings,
    pub actions: Vec<Action>,
    /// How the program's child would be started.
    pub launch: Launch,
    /// The words that end the command line. A behaviour that understands them takes them.
    pub rest: Option<(Rest, Vec<Text>)>,
    pub contacts: Contacts,
    /// Whether the program prints something that its children do not.
    pub noisy: bool,
    launched: bool,
}

impl<'a> Call<'a> {
    /// The actions of one reading of a command line.
    pub(super) fn perform(
        program: &'a str,
        scan: &'a Scan<'a>,
        around: &'a mut dyn Surroundings,
    ) -> Vec<Action> {
        let mut call = Self {
            program,
            scan,
            around,
            actions: Vec::new(),
            launch: Launch::default(),
            rest: scan.rest.clone(),
            contacts: Contacts::default(),
            noisy: scan.traits.has(Traits::NOISY),
            launched: false,
        };
        if call.has_role(Role::Inert) && !call.has_role(Role::Active) {
            return Vec::new();
        }
        call.launch.elsewhere = scan.traits.has(Traits::ELSEWHERE);
        scan.items.iter().for_each(|item| call.prepare_launch(item));
        call.contacts.names_server = call.has_role(Role::Host);
        for item in &scan.items {
            call.apply(item.role, item.value.unwrap_or_default());
        }
        call.apply_variables();
        behaviour::perform(&mut call);
        rest::perform(&mut call);
        call.finish()
    }

    /// The rule for a program with no table: an argument that is a whole URL is contacted.
    pub(super) fn without_table(words: &[Text], around: &mut dyn Surroundings) -> Vec<Action> {
        let mut contacts = Contacts::default();
        words.iter().for_each(|word| contacts.argument(word));
        contacts.add_proxies(false, around);
        contacts.into_actions().collect()
    }

    fn finish(mut self) -> Vec<Action> {
        let traits = self.scan.traits;
        if !traits.has(Traits::DIRECT.and(Traits::OFFLINE)) {
            let online = traits.has(Traits::ONLINE);
            self.contacts.add_proxies(online, self.around);
        }
        if !self.launched {
            self.report_unlaunched_variables();
        }
        if self.noisy {
            let output = self.around.unknown_output();
            self.print(output);
        } else if traits.has(Traits::SILENT) && !self.has("-v") {
            self.print(Text::new());
        }
        self.actions.splice(..0, self.contacts.into_actions());
        self.actions
    }

    /// `docker run -e X=1 image` changes a variable for a command that only the image knows.
    fn report_unlaunched_variables(&mut self) {
        let Launch { set, unset, .. } = std::mem::take(&mut self.launch);
        let set = set.into_iter().map(|(name, _)| (name, VariableChange::Set));
        let unset = unset.into_iter().map(|name| (name, VariableChange::Unset));
        for (name, change) in set.chain(unset) {
            self.actions.push(Action::Variable { name, change });
        }
    }

    fn prepare_launch(&mut self, item: &Item) {
        match (item.role, item.value) {
            (Role::ClearEnvironment, _) => self.launch.clear_environment = true,
            (Role::Directory, Some(folder)) => self.launch.directory = Some(self.located(folder)),
            (Role::Assignment, Some(assignment)) => self.assign(assignment),
            (Role::AssignedPair, Some(name)) => {
                self.launch.set.push((name.to_owned(), item.more.concat()));
            }
            (Role::Unset, Some(name)) => self.launch.unset.push(name.to_owned()),
            (Role::EnvironmentFile, Some(file)) => self.assign_from(file),
            _ => {}
        }
    }

    /// Gives the child `NAME=value`, or hands `NAME` on.
    pub(super) fn assign(&mut self, assignment: &str) {
        match assignment.split_once('=') {
            Some((name, value)) => self.launch.set.push((name.to_owned(), value.to_owned())),
            None if assignment.has_open_hole() => {
                let unknown = assignment.to_owned();
                self.launch.set.push((unknown.clone(), unknown));
            }
            None => self.launch.pass.push(assignment.to_owned()),
        }
    }

    pub(super) fn assign_from(&mut self, file: &str) {
        if file.has_open_hole() {
            return;
        }
        for content in self.read(file) {
            formats::assignments(&content).for_each(|line| self.assign(&line));
        }
    }

    /// Lets variables stand in for the options that are absent.
    fn apply_variables(&mut self) {
        let scan = self.scan;
        if scan.traits.has(Traits::OFFLINE) {
            return;
        }
        for entry in scan.rows().flat_map(|row| row.options_with("$")) {
            let is_overruled = self.has(entry.main_name())
                || (entry.role == Role::Host && self.contacts.names_server);
            if is_overruled {
                continue;
            }
            for name in entry.names().filter_map(|name| name.strip_prefix('$')) {
                let values = self.around.variable(name);
                for value in values.iter().filter(|value| !value.is_empty()) {
                    match entry.role {
                        Role::Package => (value.split_ascii_whitespace())
                            .for_each(|one| self.contacts.package(one)),
                        role => self.apply(role, value),
                    }
                }
            }
        }
    }

    /// Does what `role` says with `value`, unless that concerns the launch or the rest.
    pub(super) fn apply(&mut self, role: Role, value: &str) {
        match role {
            Role::Redirect => self.unknown(Unknown::Redirect, ""),
            Role::Proxy => self.contacts.proxy(value),
            _ if value.is_empty() => {}
            Role::Argument => self.contacts.argument(value),
            Role::Url => self.contacts.url(value),
            Role::Host => self.contacts.hosts(value),
            Role::Resolve => self.contacts.resolve(value),
            Role::ConnectTo => self.contacts.field(value, |_| Some(2)),
            Role::Forward => self.contacts.field(value, |n| (n > 2).then(|| n - 2)),
            Role::Connection => self.contacts.connection(value),
            Role::DatabaseUrl if value.contains("://") => self.contacts.connection(value),
            Role::HostEntry => {
                let address = value.split_once([':', '=']).map(|(_, address)| address);
                self.contacts.host(address.unwrap_or_default());
            }
            Role::Image if value.is_wholly_unknown() => {}
            Role::Image | Role::RemoteImage => self.contacts.image(value),
            Role::Package => self.contacts.package(value),
            Role::Requirements => self.requirements(value),
            Role::ImportPath => self.contacts.import_path(value),
            Role::SocatAddress => behaviour::socat_address(self, value),
            Role::Module => drop(rest::load_package(self, value)),
            Role::Preload(dialect) => rest::preload(self, dialect, value),
            Role::Application if !value.is_wholly_unknown() => {
                self.module(value.split(':').next().unwrap_or(value));
            }
            Role::PerlModule => {
                let name = value.trim_start_matches('-').split(['=', ' ', ';']).next();
                self.module(name.unwrap_or(value));
            }
            Role::SourceFile(dialect) => self.code(dialect, Code::File(value.to_owned()), &[]),
            Role::Hook => self.hook(value, &[]),
            Role::Options => self.more_options(value),
            Role::Written => self.write(value, FileChange::Touch),
            _ => {}
        }
    }

    fn requirements(&mut self, file: &str) {
        if file.contains("://") {
            return self.contacts.url(file);
        }
        for content in self.read(&self.located(file)) {
            let words = content.lines().flat_map(|line| {
                let words = line.split_ascii_whitespace();
                words.take_while(|word| !word.starts_with('#'))
            });
            words.for_each(|word| self.contacts.package(word));
        }
    }

    fn more_options(&mut self, options: &str) {
        let words = shell_words::split(options).unwrap_or_default();
        for item in super::scan::scan(self.scan.row, &words, &[]).items {
            if let (Role::Preload(_), Some(value)) | (Role::PerlModule, Some(value)) =
                (item.role, item.value)
            {
                self.apply(item.role, value);
            }
        }
    }
}

/// What was scanned. Options go by their main names.
impl<'a> Call<'a> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.options().any(|(given, _)| given == name)
    }

    /// Whether any of `names`, which have spaces between them, is given.
    pub(super) fn has_any(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.has(name))
    }

    /// Whether no option is given but `names`, which have spaces between them.
    pub(super) fn has_only(&self, names: &str) -> bool {
        self.options()
            .all(|(given, _)| names.split(' ').any(|name| name == given))
    }

    pub(super) fn has_role(&self, role: Role) -> bool {
        self.scan.items.iter().any(|item| item.role == role)
    }

    pub(super) fn options(&self) -> impl Iterator<Item = (&'a str, &'a Item<'a>)> + use<'a> {
        let scan = self.scan;
        let items = scan.options.iter().filter_map(|&at| scan.items.get(at));
        items.filter_map(|item| Some((item.name.as_deref()?, item)))
    }

    pub(super) fn values(&self, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.options()
            .filter_map(move |(given, item)| item.value.filter(|_| given == name))
    }

    /// The last value of an option.
    pub(super) fn value(&self, name: &'a str) -> Option<&'a str> {
        self.values(name).last()
    }

    pub(super) fn operands(&self) -> Vec<&'a str> {
        let operands = self.scan.items.iter().filter(|item| item.name.is_none());
        operands.filter_map(|item| item.value).collect()
    }

    /// The main name of the innermost subcommand.
    pub(super) fn subcommand(&self) -> &'static str {
        self.scan.subcommands.last().copied().unwrap_or_default()
    }

    pub(super) fn take_rest(&mut self) -> Vec<Text> {
        self.rest.take().map(|(_, words)| words).unwrap_or_default()
    }
}

/// What the program can see.
impl Call<'_> {
    /// `path` as seen from the directory that the program was told to work in.
    pub(super) fn located(&self, path: &str) -> Text {
        match &self.launch.directory {
            Some(directory) => path::join(directory, path),
            None => path.to_owned(),
        }
    }

    pub(super) fn is_folder(&mut self, path: &str) -> bool {
        self.around.file_kind(path) == Some(FileKind::Folder)
    }

    /// Lazy text for a file, or for standard input if it is `-`.
    pub(super) fn content(&mut self, file: &str) -> Text {
        match file {
            "-" => self.around.stdin(),
            _ => self.around.content(file),
        }
    }

    /// The possible contents of a file, or of standard input if it is `-`. None if it is absent.
    pub(super) fn read(&mut self, file: &str) -> Vec<Text> {
        let is_stream = file == "-" || file.starts_with("/dev/");
        if !is_stream && self.around.file_kind(file) != Some(FileKind::File) {
            return Vec::new();
        }
        let lazy = self.content(file);
        self.around.settle(&lazy)
    }

    /// The first possible value of a variable, unless that is empty.
    pub(super) fn variable(&mut self, name: &str) -> Option<Text> {
        let values = self.around.variable(name);
        values.into_iter().find(|value| !value.is_empty())
    }

    pub(super) fn in_home(&mut self, path: &str) -> Option<Text> {
        Some(path::join(&self.variable("HOME")?, path))
    }

    /// The nearest folder at or above the working directory for which `holds` is true.
    pub(super) fn nearest_folder(
        &mut self,
        mut holds: impl FnMut(&mut Self, &str) -> bool,
    ) -> Option<Text> {
        let start = self.around.absolute(&self.located("."));
        std::iter::successors(Some(start.as_str()), |folder| path::parent(folder))
            .find(|folder| holds(self, folder))
            .map(Text::from)
    }
}

/// What the program does.
impl Call<'_> {
    pub(super) fn run(&mut self, argv: Vec<Text>) {
        if !argv.is_empty() {
            self.launched = true;
            let launch = self.launch.clone();
            self.actions.push(Action::Run { argv, launch });
        }
    }

    pub(super) fn code(&mut self, dialect: Dialect, code: Code, args: &[Text]) {
        self.launched = true;
        self.actions.push(Action::Code {
            language: dialect.into(),
            code,
            args: args.to_vec(),
            launch: self.launch.clone(),
        });
    }

    pub(super) fn inline(&mut self, dialect: Dialect, text: &str, args: &[Text]) {
        let text = text.to_owned();
        self.code(dialect, Code::Inline { text, name: None }, args);
    }

    /// Runs a file, or standard input if it is `-`, in a language that is not read.
    pub(super) fn unread_script(&mut self, file: &str) {
        let code = match file {
            "-" => Code::Stdin,
            _ => Code::File(file.to_owned()),
        };
        self.code(Dialect::Other, code, &[]);
        self.noisy = true;
    }

    /// Runs shell code on this machine as a side job, whose output is not the program's.
    pub(super) fn hook(&mut self, text: &str, args: &[Text]) {
        let text = with_arguments(text, args);
        self.side_job(Code::Inline { text, name: None }, args);
    }

    pub(super) fn side_job(&mut self, code: Code, args: &[Text]) {
        self.noisy = true;
        let directory = self.launch.directory.clone();
        self.actions.push(Action::Code {
            language: Dialect::Shell.into(),
            code,
            args: args.to_vec(),
            launch: Launch {
                directory: directory.filter(|_| !self.launch.elsewhere),
                stdin: Some(Text::new()),
                ..Launch::default()
            },
        });
    }

    pub(super) fn module(&mut self, name: &str) {
        self.actions.push(Action::Module(name.to_owned()));
    }

    /// Changes a file, which is named as from the program's working directory.
    pub(super) fn write(&mut self, path: &str, change: FileChange) {
        if !path.is_empty() && path != "-" {
            let path = self.located(path);
            self.actions.push(Action::Write { path, change });
        }
    }

    pub(super) fn print(&mut self, text: Text) {
        self.actions.push(Action::Print(text));
    }

    pub(super) fn unknown(&mut self, what: Unknown, cause: &str) {
        let cause = cause.to_owned();
        self.actions.push(Action::Unknown { what, cause });
    }
}

/// Shell code that passes `args` to its last command, as git and npm do.
pub(super) fn with_arguments(code: &str, args: &[Text]) -> Text {
    match args {
        [] => code.to_owned(),
        _ => format!("{} \"$@\"", code.trim_end()),
    }
}
