//! From scanned roles to actions.

use super::contacts::Contacts;
use super::contents::Taken;
use super::readings::unexplained;
use super::{Call, rest};
use crate::formats::lines::assignments;
use crate::limits::Limit;
use crate::model::action::{Action, Code, Launch, Surroundings};
use crate::model::effect::{Unknown, VariableChange};
use crate::model::situation::Whereabouts;
use crate::model::text::{Partial, Text};
use crate::model::trust::Topic;
use crate::programs::catalog::Catalog;
use crate::programs::catalog::opt::Opt;
use crate::programs::catalog::role::Role;
use crate::programs::catalog::scan::{self, Item, Scan};
use crate::programs::catalog::traits::{Network, Output, Trait};
use crate::programs::families::python::indexes;

impl<'a> Call<'a> {
    /// The actions of one reading of a command line.
    pub fn perform(
        catalog: &'a Catalog,
        program: &'a str,
        scan: &'a Scan<'a>,
        around: &'a mut dyn Surroundings,
    ) -> Vec<Action> {
        let mut call = Self {
            catalog,
            program,
            scan,
            around,
            actions: Vec::new(),
            launch: Launch::default(),
            rest: scan.rest.clone(),
            contacts: Contacts::default(),
            whereabouts: Whereabouts::default(),
            noisy: scan.traits.output == Some(Output::Noisy),
            taken: Taken::default(),
            shell: None,
            launched: false,
            room: Limit::FanOut.most(),
        };
        if call.has_role(Role::Inert) && !call.has_role(Role::Active) {
            return Vec::new();
        }
        call.launch.elsewhere = scan.traits.has(Trait::Elsewhere);
        let is_container = call.launch.elsewhere && scan.traits.has(Trait::RunsAnyCode);
        call.launch.container = is_container.then(Vec::new);
        call.prepare_described();
        scan.items.iter().for_each(|item| call.prepare_launch(item));
        call.contacts.names_server = call.has_role(Role::Host);
        for item in &scan.items {
            call.apply(item.role, item.value.unwrap_or_default());
        }
        for run in &scan.unexplained {
            call.unexplained(&scan.words[run.clone()]);
        }
        call.apply_variables();
        if !call.has_role(Role::LoadsOnly) {
            let is_offline = scan.traits.network == Some(Network::Offline);
            let outer = scan.rows().skip(1);
            let finders = outer.filter(|row| row.traits().has(Trait::FindsServer) && !is_offline);
            for find_server in finders.filter_map(|row| row.behaviour()) {
                find_server(&mut call);
            }
            if let Some(behaviour) = scan.row.behaviour() {
                behaviour(&mut call);
            }
            rest::perform(&mut call);
        }
        call.finish()
    }

    fn finish(mut self) -> Vec<Action> {
        self.report_directory();
        let traits = self.scan.traits;
        if traits.has(Trait::WorksOnServer) {
            self.work_on_contacts();
        }
        // A program that is started here says for itself what it does with what it is given.
        let delegates = self.actions.iter().any(|action| match action {
            Action::Run { launch, .. } => !launch.elsewhere,
            other => matches!(other, Action::Task(..)),
        });
        self.let_out(delegates);
        let online = traits.network == Some(Network::Online);
        if online || traits.network.is_none() {
            self.contacts.add_proxies(online, self.around);
        }
        if traits.has(Trait::RunsAnyCode) && !delegates {
            self.actions.push(Action::Inherit(self.launch.clone()));
        }
        if !self.launched {
            self.report_unlaunched_variables();
        }
        if self.noisy {
            let output = self.around.unknown_output();
            self.print(output);
        } else if traits.output == Some(Output::Silent) && !self.has(Opt::VERBOSE) {
            self.print(Text::new());
        }
        self.actions.splice(..0, self.contacts.into_actions());
        if self.whereabouts != Whereabouts::default() {
            self.actions.insert(0, Action::Situated(self.whereabouts));
        }
        self.actions
    }

    /// Takes the hosts that are contacted so far for the server, unless a behaviour has named one.
    pub fn work_on_contacts(&mut self) {
        if self.whereabouts.server.is_empty() && self.around.asks(Topic::Server) {
            self.whereabouts.server = self.contacts.so_far().iter().cloned().map(Some).collect();
        }
    }

    /// A program that is told to work in a directory is there for a rule's conditions.
    fn report_directory(&mut self) {
        let topics = [Topic::Directory, Topic::Branch, Topic::LinkedWorktree];
        if let Some(directory) = &self.launch.directory
            && !self.launch.elsewhere
            && self.has_role(Role::Directory)
            && topics.into_iter().any(|topic| self.around.asks(topic))
        {
            self.whereabouts.directory.get_or_insert(directory.clone());
        }
    }

    /// `docker run -e X=1 image` changes a variable for a command that only the image knows.
    fn report_unlaunched_variables(&mut self) {
        let Launch { set, unset, .. } = std::mem::take(&mut self.launch);
        let set = set
            .into_iter()
            .map(|(name, value)| (name, VariableChange::Set, Some(value)));
        let unset = unset
            .into_iter()
            .map(|name| (name, VariableChange::Unset, None));
        for (name, change, value) in set.chain(unset) {
            self.actions.push(Action::Variable {
                name,
                change,
                value,
            });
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
            (Role::NamedShell, Some(shell)) => self.shell = Some(shell.to_owned()),
            (Role::Unset, Some(name)) => self.launch.unset.push(name.to_owned()),
            (Role::EnvironmentFile, Some(file)) => self.assign_from(file),
            _ => {}
        }
    }

    /// Takes words whose meaning is not known, such as the arguments of a script or a module.
    pub fn unexplained(&mut self, words: &[Text]) {
        self.actions
            .extend(unexplained(self.catalog, words, &mut self.contacts));
    }

    /// Gives the child `NAME=value`, or hands `NAME` on.
    pub fn assign(&mut self, assignment: &str) {
        match assignment.split_once('=') {
            Some((name, value)) => self.launch.set.push((name.to_owned(), value.to_owned())),
            None if assignment.has_open_hole() => {
                let unknown = assignment.to_owned();
                self.launch.set.push((unknown.clone(), unknown));
            }
            None => self.launch.pass.push(assignment.to_owned()),
        }
    }

    /// Gives the child the variables in a file.
    pub fn assign_from(&mut self, file: &str) {
        if file.has_open_hole() {
            return;
        }
        for content in self.read(file) {
            assignments(&content).for_each(|line| self.assign(&line));
        }
    }

    /// Lets variables stand in for the options that are absent.
    fn apply_variables(&mut self) {
        let scan = self.scan;
        if scan.traits.network == Some(Network::Offline) {
            return;
        }
        for entry in scan.rows().flat_map(|row| row.options_with("$")) {
            let is_given = |item: &Item| item.name.as_deref() == Some(entry.main_name());
            let is_overruled = self.options().any(is_given)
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
    pub fn apply(&mut self, role: Role, value: &str) {
        match role {
            Role::Redirect => self.unknown(Unknown::Redirect),
            Role::Proxy => self.contacts.proxy(value),
            _ if value.is_empty() => {}
            Role::Argument => self.unexplained(&[value.to_owned()]),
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
            Role::Requirements => indexes::requirements(self, value),
            Role::ImportPath => self.contacts.import_path(value),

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
            Role::NamedShell => _ = self.shell.get_or_insert_with(|| value.to_owned()),
            Role::Options => self.more_options(value),
            Role::Written => self.touch(value),
            Role::Read | Role::StatementFile => self.opens(value),
            Role::ReadTree => self.opens_tree(value),
            Role::Shown => self.shows(value),
            Role::Sent => self.sends_file(value),
            Role::Described(meaning) => self.apply_described(meaning, value),
            _ => {}
        }
    }

    fn more_options(&mut self, options: &str) {
        let words = shell_words::split(options).unwrap_or_default();
        let scan = self.scan;
        for item in scan
            .rows()
            .flat_map(|row| scan::scan(row, &words, &[]).items)
        {
            let counts = matches!(
                item.role,
                Role::Preload(_) | Role::PerlModule | Role::Hook | Role::Written
            );
            if let Some(value) = item.value.filter(|_| counts) {
                self.apply(item.role, value);
            }
        }
    }
}
