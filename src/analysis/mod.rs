//! From a request to its effects.

mod tool;

use std::collections::BTreeSet;

use crate::machine::{FileKind, Machine};
use crate::model::action::{Action, FileChange, Launch};
use crate::model::effect::{Effect, EffectKind, Unknown};
use crate::model::request::{Call, Request};
use crate::model::text::{self, Text};
use crate::model::trust::Trust;
use crate::model::{host, path};
use crate::programs::Catalog;
use crate::shell::{self, Start};

/// Everything that the request would do. What cannot be followed is an effect too.
pub(crate) fn effects(
    request: &Request,
    machine: &dyn Machine,
    catalog: &Catalog,
    trust: &dyn Trust,
) -> Vec<Effect> {
    let directory = path::absolute("/", &text::literal(&request.directory));
    let run = |start: Start<'_>, length| {
        let (directory, has_input) = (directory.clone(), request.has_input);
        shell::effects(start, length, directory, has_input, machine, catalog, trust)
    };
    let mut plan = Plan {
        machine,
        directory: &directory,
        actions: Vec::new(),
        stand_ins: Vec::new(),
    };
    let mut tool = None;
    match &request.call {
        Call::Shell(command) => return run(Start::Script(&text::literal(command)), command.len()),
        Call::Argv(argv) => plan.run(literals(argv)),
        Call::Fetch(urls) => {
            let hosts = literals(urls)
                .into_iter()
                .flat_map(|url| host::of_url(&url));
            plan.actions.extend(hosts.map(Action::Host));
        }
        Call::Write(files) => plan.change(literals(files), &FileChange::Touch),
        Call::Edit {
            files,
            removed,
            shown,
        } => {
            plan.show(literals(shown));
            plan.change(literals(removed), &FileChange::Remove { tree: false });
            let removed = BTreeSet::from_iter(removed);
            let staying = files.iter().filter(|file| !removed.contains(file));
            plan.change(literals(staying), &FileChange::Touch);
        }
        Call::Read(files) => plan.show(literals(files)),
        Call::Search { options, paths } => plan.search(literals(options), literals(paths)),
        Call::Tool { name, arguments } => {
            let roles = trust.tool_arguments(name).unwrap_or_default();
            let name = text::literal(name).into_owned();
            let possible = plan.call_tool(&name, arguments, &roles);
            tool = Some((name, possible));
        }
        Call::ForeignShell { code, .. } if code.trim().is_empty() => {}
        Call::ForeignShell { language, .. } => plan.actions.push(Action::Unknown {
            what: Unknown::Unreadable(language.clone()),
            cause: Text::new(),
        }),
    }
    let start = match tool {
        Some((name, possible)) => Start::Tool(name, plan.actions, possible),
        None => Start::Actions(plan.actions),
    };
    let mut effects = run(start, 0);
    effects.retain(
        |effect| !matches!(&effect.kind, EffectKind::Run { argv } if plan.stand_ins.contains(argv)),
    );
    effects
}

fn literals<'w>(words: impl IntoIterator<Item = &'w String>) -> Vec<Text> {
    let literal = |word: &String| text::literal(word).into_owned();
    words.into_iter().map(literal).collect()
}

/// What a tool does without a shell.
struct Plan<'m> {
    machine: &'m dyn Machine,
    directory: &'m str,
    actions: Vec<Action>,
    /// The commands among them that only do the same as the tool. No rule is to see them run.
    stand_ins: Vec<Vec<Text>>,
}

impl Plan<'_> {
    fn run(&mut self, argv: Vec<Text>) {
        let launch = Launch::default();
        self.actions.push(Action::Run { argv, launch });
    }

    fn change(&mut self, files: Vec<Text>, change: &FileChange) {
        for path in self.with_home(files) {
            let change = change.clone();
            self.actions.push(Action::Write { path, change });
        }
    }

    fn show(&mut self, files: Vec<Text>) {
        if !files.is_empty() {
            self.do_as("cat", Vec::new(), files);
        }
    }

    fn search(&mut self, options: Vec<Text>, mut paths: Vec<Text>) {
        paths.extend(paths.is_empty().then(|| ".".to_owned()));
        paths.extend(Vec::from_iter(
            paths.iter().filter_map(|it| self.folder_around(it)),
        ));
        self.do_as("rg", options, paths);
    }

    /// The folder that `PATH/.` stands for, if that is not `PATH` itself.
    fn folder_around(&self, path: &str) -> Option<Text> {
        let path = path::absolute(self.directory, path.strip_suffix("/.")?);
        let is_folder = self.machine.kind(&path) == Some(FileKind::Folder);
        path::parent(&path)
            .filter(|_| !is_folder)
            .map(str::to_owned)
    }

    fn do_as(&mut self, program: &str, options: Vec<Text>, paths: Vec<Text>) {
        let mut argv = [vec![program.to_owned()], options, vec!["--".to_owned()]].concat();
        // To a tool, this is a file's name.
        let named = |path: Text| if path == "-" { "./-".to_owned() } else { path };
        argv.extend(self.with_home(paths).into_iter().map(named));
        self.stand_ins.push(argv.clone());
        self.run(argv);
    }

    /// Adds what those hosts make of each path that trim it and expand `~`.
    fn with_home(&self, mut paths: Vec<Text>) -> Vec<Text> {
        let expanded = |path: &Text| match path.trim().strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                Some(text::literal(&self.machine.variable("HOME")?).into_owned() + rest)
            }
            _ => Some(path.trim().to_owned()).filter(|it| it != path && !it.is_empty()),
        };
        paths.extend(Vec::from_iter(paths.iter().filter_map(expanded)));
        paths
    }
}
