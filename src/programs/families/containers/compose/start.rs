//! The subcommands that start a project's services.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{Project, Service, words_of};
use super::*;
use crate::model::action::{Launch, TaskLine};
use crate::programs::call::contacts::Contacts;

/// `up` and its kin. `create` and `pull` only fetch the images.
pub fn up(call: &mut Call) {
    if call.has(opt!("docker compose --dry-run")) {
        return;
    }
    let (operands, verb) = (call.operands(), call.subcommand());
    let named: Vec<&str> = operands
        .iter()
        .filter_map(|name| name.split('=').next())
        .collect();
    let scales = call
        .values(opt!("docker compose up --scale"))
        .chain(operands);
    let stopped: BTreeSet<&str> = scales
        .filter_map(|scale| scale.strip_suffix("=0"))
        .collect();
    let follows_needs = match verb {
        "pull" => call.has(opt!("docker compose pull --include-deps")),
        _ => verb != "restart" && !call.has(opt!("docker compose up --no-deps")),
    };
    let starts = !has_word("create pull", verb) && !call.has(opt!("docker compose up --no-start"));
    read_each_way(call, |reader| {
        let mut project = Project::read(reader, &[]);
        let (names, goals) = (project.names(), selected(reader, &mut project, &named));
        reader.run(goals, |reader, name: &Text| {
            let service = project
                .service(reader, name)
                .filter(|_| !stopped.contains(&**name));
            let start = |service| {
                steps(
                    reader,
                    name,
                    &service,
                    starts.then_some(&names),
                    follows_needs,
                )
            };
            service.map(start).unwrap_or_default()
        });
    });
}

/// `run`, whose words replace the service's command, and whose options outrank its settings.
pub fn run(call: &mut Call) {
    if call.has(opt!("docker compose --dry-run")) {
        return drop(call.take_rest());
    }
    let (given, rest) = (call.launch.clone(), call.rest.clone());
    let words = rest
        .iter()
        .flat_map(|(_, words)| words.clone())
        .collect::<Vec<_>>();
    let name = call.operands().first().copied().unwrap_or_default();
    read_each_way(call, |reader| {
        let mut project = Project::read(reader, &words);
        let names = project.names();
        (reader.call.launch, reader.call.rest) = (given.clone(), rest.clone());
        let service = project.service(reader, name);
        let Some((service, mut launch)) = service.and_then(|service| {
            let launch = launch_of(reader, &service, &names)?;
            Some((service, launch))
        }) else {
            return docker::run(reader.call);
        };
        if !reader.call.has(opt!("docker compose run --no-deps")) {
            let goals = service.needs(reader);
            reader.run(goals, |reader, name: &Text| {
                let service = project.service(reader, name);
                let start = |service| steps(reader, name, &service, Some(&names), true);
                service.map(start).unwrap_or_default()
            });
        }
        let replaced: BTreeSet<&Text> = given
            .set
            .iter()
            .map(|(name, _)| name)
            .chain(&given.pass)
            .collect();
        launch.set.retain(|(name, _)| !replaced.contains(name));
        launch.directory = given.directory.clone().or(launch.directory);
        let mut actions = fetching(reader, name, &service);
        actions.extend(inheriting(reader, name, &service, &launch));
        actions
            .into_iter()
            .for_each(|(line, action)| reader.call.act_from(line, action));

        launch.set.extend(given.set.clone());
        launch.pass.extend(given.pass.clone());
        let entrypoint = reader
            .call
            .value(opt!("docker compose run --entrypoint"))
            .map(words_of);
        let is_given = entrypoint.is_some() || !words.is_empty();
        let command = if is_given {
            reader.call.take_rest()
        } else {
            service.words(reader, "command")
        };
        match process(reader, &service, entrypoint, command, launch) {
            Some(Action::Run { argv, launch }) if is_given => {
                let own = std::mem::replace(&mut reader.call.launch, launch);
                reader.call.run(argv);
                reader.call.launch = own;
            }
            Some(action) => {
                let line = line_of(reader, name, &service, &["command", "entrypoint"]);
                reader.call.act_from(line, action);
            }
            None => reader.call.actions.extend(changes(&given)),
        }
    });
    call.rest = None;
}

/// `exec` starts no service, but its command reaches them by name and has the secrets of one.
pub fn exec(call: &mut Call) {
    let (reported, mut names, mut secrets) = (call.actions.len(), Vec::new(), Vec::new());
    let name = call.operands().first().copied().unwrap_or_default();
    read_each_way(call, |reader| {
        let mut project = Project::read(reader, &[]);
        names.extend(project.names());
        if reader.call.follows_secrets()
            && let Some(service) = project.service(reader, name)
            && let Some(launch) = launch_of(reader, &service, &[])
        {
            let passed = launch.pass.into_iter();
            let passed = passed.filter_map(|name| Some((reader.inherited(&name)?, name)));
            let all = passed.map(|(value, name)| (name, value)).chain(launch.set);
            secrets.extend(all.filter(|(_, value)| text::has_secret(value)));
        }
    });
    call.actions.truncate(reported);
    call.launch.set.splice(..0, secrets);
    call.launch.container = Some(names);
}

/// The services that are named, or else all whose profile is in force.
pub fn selected(reader: &mut Reader, project: &mut Project, named: &[&str]) -> Vec<Text> {
    if named.is_empty() || named.iter().any(|name| name.has_open_hole()) {
        let mut names: Vec<Text> = project.services.keys().cloned().collect();
        names.retain(|name| {
            let service = project.service(reader, name).unwrap_or_default();
            let own = service.texts(reader, "profiles");
            let holds =
                |active: &Text| active == "*" || active.has_open_hole() || own.contains(active);
            reader.affords(own.len() * project.profiles.len())
                && (own.is_empty() || !named.is_empty() || project.profiles.iter().any(holds))
        });
        return names;
    }
    let mut names: Vec<Text> = named.iter().copied().map(Text::from).collect();
    if reader.call.subcommand() == "restart"
        && !reader.call.has(opt!("docker compose up --no-deps"))
    {
        let mut dependents = BTreeMap::<&str, Vec<Text>>::new();
        for (name, service) in &project.services {
            service
                .restarts_with()
                .for_each(|other| dependents.entry(other).or_default().push(reader.paid(name)));
        }
        let mut at = 0;
        while let Some(name) = names.get(at) {
            names.extend(dependents.remove(&**name).unwrap_or_default());
            at += 1;
        }
    }
    names
}

/// With no `names` of its neighbours, the container is made but not started.
fn steps(
    reader: &mut Reader,
    name: &str,
    service: &Service,
    names: Option<&Vec<Text>>,
    follows_needs: bool,
) -> Vec<Step<Text>> {
    let needs = if follows_needs {
        service.needs(reader)
    } else {
        Vec::new()
    };
    let mut actions = fetching(reader, name, service);
    if let Some(launch) = names.and_then(|names| launch_of(reader, service, names)) {
        actions.extend(inheriting(reader, name, service, &launch));
        let (line, command) = (
            line_of(reader, name, service, &["command", "entrypoint"]),
            service.words(reader, "command"),
        );
        actions
            .extend(process(reader, service, None, command, launch).map(|action| (line, action)));
    }
    let actions = actions
        .into_iter()
        .map(|(line, action)| Step::Does(line, action));
    needs.into_iter().map(Step::Needs).chain(actions).collect()
}

fn line_of(reader: &Reader, name: &str, service: &Service, keys: &[&str]) -> TaskLine {
    let (file, line) = service.place(keys);
    let subcommands = reader.call.scan.subcommands.join(" ");
    reader
        .call
        .task_line(&format!("{subcommands} {name}"), file, line)
}

fn launch_of(reader: &mut Reader, service: &Service, names: &[Text]) -> Option<Launch> {
    let exports = service.environment(reader, true);
    reader.affords(
        names
            .iter()
            .map(|name| size_of::<Text>() + name.len())
            .sum(),
    );
    let mut launch = reader.launch("", &exports)?;
    // What is left out as unchanged does not reach a container by itself.
    launch.pass = exports
        .names()
        .filter(|name| exports.get(name) == reader.inherited(name).as_ref())
        .cloned()
        .collect();
    launch.directory = service.text(reader, "working_dir");
    (launch.elsewhere, launch.container) = (true, Some(names.to_vec()));
    Some(launch)
}

/// An image that can be built is still looked for in its registry first.
fn fetching(reader: &mut Reader, name: &str, service: &Service) -> Vec<(TaskLine, Action)> {
    let policy = service.text(reader, "pull_policy").unwrap_or_default();
    let is_local = has_word("start restart", reader.call.subcommand())
        || has_word("never build", &policy)
        || (service.has("build") && reader.call.has(opt!("docker compose up --build")));
    let mut contacts = Contacts::default();
    if let Some(image) = service
        .text(reader, "image")
        .filter(|image| !is_local && !image.is_wholly_unknown())
    {
        contacts.image(&image);
    }
    let line = line_of(reader, name, service, &["image"]);
    contacts
        .into_actions()
        .map(|action| (line.clone(), action))
        .collect()
}

/// The image's own program gets the variables, whatever the command is.
fn inheriting(
    reader: &Reader,
    name: &str,
    service: &Service,
    launch: &Launch,
) -> Vec<(TaskLine, Action)> {
    let line = line_of(reader, name, service, &["environment", "env_file"]);
    let actions = changes(launch).chain([Action::Inherit(launch.clone())]);
    actions.map(|action| (line.clone(), action)).collect()
}

fn process(
    reader: &mut Reader,
    service: &Service,
    entrypoint: Option<Vec<Text>>,
    command: Vec<Text>,
    launch: Launch,
) -> Option<Action> {
    let mut argv = entrypoint.unwrap_or_else(|| service.words(reader, "entrypoint"));
    argv.extend(command);
    // These are options for the image's own program, which is commonly what it is named for.
    if argv.first()?.starts_with('-') || argv.first()?.contains("://") {
        let image = service.text(reader, "image").unwrap_or_default();
        let name = path::base_name(&image).split([':', '@']).next();
        argv.insert(
            0,
            name.filter(|name| !name.is_empty())
                .unwrap_or("entrypoint")
                .to_owned(),
        );
    }
    Some(Action::Run { argv, launch })
}

fn changes(launch: &Launch) -> impl Iterator<Item = Action> {
    launch.set.iter().map(|(name, value)| Action::Variable {
        name: name.clone(),
        value: Some(value.clone()),
        change: VariableChange::Set,
    })
}
