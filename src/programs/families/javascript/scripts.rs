//! The verbs that run a project's scripts.

use super::*;
use crate::formats::json::{self, Json};
use crate::formats::regex;

const INSTALLING: &str = "pnpm:devPreinstall preinstall install postinstall prepublish preprepare \
                          prepare postprepare dependencies";

/// `yarn workspace NAME COMMAND` is also `yarn COMMAND`.
pub const MATCHING: Matching = Matching {
    equivalent: Some(|program, _, scan| {
        let (_, command) = scan.active_rest()?;
        matches!(scan.subcommands[..], ["workspace"] | [_, "foreach"])
            .then(|| prefixed(&[program], command))
    }),
    ..Matching::PLAIN
};

/// `node --run NAME`.
pub fn node_run(call: &mut Call, name: &str, args: &[Text]) {
    if let Some(project) = Project::nearest(call) {
        project.run_alone(call, "--run ", name, args);
    }
}

/// The projects that the options choose, or else the nearest.
pub fn chosen_projects(call: &mut Call) -> Vec<Project> {
    let filters: Vec<&str> = call.values(opt!("npm --workspace")).collect();
    let is_pnpm = call.scan.traits.has(WorkspaceFile);
    if is_pnpm
        && filters.is_empty()
        && call.has(opt!("pnpm -w"))
        && !call.has(opt!("npm --workspaces"))
        && let Some(root) = workspaces::root(call)
    {
        return vec![Project::at(call, &root)];
    }
    let is_parallel = is_pnpm && call.has(opt!("pnpm --parallel"));
    match filters.is_empty() && !is_parallel && !call.has(opt!("npm --workspaces")) {
        true => Vec::from_iter(Project::nearest(call)),
        false => workspaces::projects(call, &filters),
    }
}

/// Runs a script in each of `projects`, and says whether any has it.
fn run_in(call: &mut Call, projects: &[Project], name: &str, args: &[Text]) -> bool {
    let expression = name
        .strip_prefix('/')
        .and_then(|name| name.strip_suffix('/'));
    let expression = expression.filter(|_| call.scan.traits.has(WorkspaceFile));
    let expression = match expression
        .map(|text| regex::compile(text, false))
        .transpose()
    {
        Ok(expression) => expression,
        Err(why) => {
            call.actions.push(Action::Unread(why));
            return true;
        }
    };
    let mut found = false;
    for project in projects {
        let names = match &expression {
            Some(wanted) => project
                .script_names()
                .filter(|one| wanted.is_match(one))
                .collect(),
            None => vec![name],
        };
        for name in names {
            found |= project.run(call, "run ", name, args);
        }
    }
    if found {
        node_options(call);
    }
    found || expression.is_some()
}

/// Runs a script. With no manifest to say what that is, it may be any code.
pub fn run_named(call: &mut Call, name: &str, args: &[Text]) {
    let projects = chosen_projects(call);
    if !run_in(call, &projects, name, args) && (projects.is_empty() || !name.is_known()) {
        args.iter().for_each(|word| call.contacts.argument(word));
        rest::runs_any_code(call);
    }
}

/// Loads what `--node-options` has each Node process load.
pub fn node_options(call: &mut Call) {
    if let Some(options) = call.value(opt!("npm --node-options")) {
        let mut words = shell_words::split(options).unwrap_or_default();
        words.extend(["-e".to_owned(), Text::new()]);
        let loaded = crate::programs::call::actions(call.catalog, "node", &words, call.around);
        call.actions.extend(loaded);
    }
}

/// The operands and the rest, without the `--` that may follow a script's name.
pub fn words(call: &mut Call) -> Vec<Text> {
    let mut words = prefixed(&call.operands(), &call.take_rest());
    if words.get(1).is_some_and(|word| word == "--") {
        words.remove(1);
    }
    words
}

/// `npm run NAME`.
pub fn run_script(call: &mut Call) {
    if let Some((name, args)) = words(call).split_first() {
        run_named(call, name, args);
    }
}

/// `npm test` and its kin, whose subcommand is the script's name.
pub fn named_script(call: &mut Call) {
    let args = words(call);
    run_named(call, call.subcommand(), &args);
}

/// `yarn NAME`, which falls back on a package's program, and in Bun on a file.
pub fn script_or_program(call: &mut Call) {
    let words = words(call);
    let Some((name, args)) = words.split_first() else {
        if call.has_role(Source(JavaScript)) {
            rest::runs_any_code(call);
        }
        return;
    };
    let projects = match name.contains('/') && call.scan.traits.has(RunsFiles) {
        true => Vec::new(),
        false => chosen_projects(call),
    };
    if call.scan.traits.has(RunsFiles) && call.has(opt!("bun --parallel --sequential")) {
        return run_several(call, &projects, &words);
    }
    if run_in(call, &projects, name, args) || run_shared_script(call, name, args) {
        return;
    }
    if call.scan.traits.has(RunsFiles) && (name.contains(['.', '/']) || name == "-") {
        rest::start(call, Entry, &words);
    } else if !name.starts_with(text::is_hole) {
        call.run(words);
    }
}

/// Each word is a pattern for scripts, or else a command.
fn run_several(call: &mut Call, projects: &[Project], words: &[Text]) {
    for word in words.iter().filter(|word| !word.starts_with('-')) {
        let pattern = crate::glob::pattern::Pattern::plain(word);
        let mut is_script = false;
        for project in projects {
            for name in project.script_names().filter(|name| pattern.matches(name)) {
                is_script |= project.run(call, "", name, &[]);
            }
        }
        match is_script {
            true => {}
            false if rest::is_file(call, word) => call.run(prefixed(&["bun", word], &[])),
            false => call.inline(Shell, word, &[]),
        }
    }
}

/// Since Yarn 2, a script with a colon in its name can be run from any project of its workspace.
fn run_shared_script(call: &mut Call, name: &str, args: &[Text]) -> bool {
    if !name.contains(':') || !settings::is_modern_yarn(call) {
        return false;
    }
    let mut projects = workspaces::projects(call, &[]);
    projects.extend(workspaces::root(call).map(|root| Project::at(call, &root)));
    run_in(call, &projects, name, args)
}

/// With no command, Yarn installs.
pub fn yarn(call: &mut Call) {
    if call
        .rest
        .as_ref()
        .is_some_and(|(_, words)| !words.is_empty())
    {
        script_or_program(call);
    } else if !call.has(opt!("yarn --version --help")) {
        install(call);
        call.contacts.add_proxies(true, call.around);
        call.contacts.names_proxy = true;
    }
}

/// Runs those of the life-cycle scripts `names` that each project has.
fn life_cycle(call: &mut Call, projects: &[Project], names: &str) {
    let has_any = |project: &Project| names.split(' ').any(|name| project.has_script(name));
    if projects.iter().any(has_any) && !settings::ignores_scripts(call) {
        for project in projects {
            names
                .split(' ')
                .for_each(|name| project.run_alone(call, "run ", name, &[]));
        }
    }
}

/// The projects whose dependencies are installed: a whole workspace, unless some are chosen.
fn installed_projects(call: &mut Call) -> Vec<Project> {
    if call.has(opt!("npm -g")) {
        return Vec::new();
    }
    let mut projects = chosen_projects(call);
    if let [only] = &projects[..]
        && !call.has(opt!("npm --workspace"))
        && workspaces::root(call).is_some_and(|root| root == only.folder)
    {
        projects.extend(workspaces::members(call));
    }
    projects
}

/// Installing a project's dependencies runs its own life-cycle scripts.
pub fn install(call: &mut Call) {
    let projects = installed_projects(call);
    registry::install(call, &projects);
    if call.operands().is_empty() || call.scan.traits.has(YarnSettings) {
        life_cycle(call, &projects, INSTALLING);
    }
}

/// A verb that changes what is installed, and runs none of the project's scripts.
pub fn update(call: &mut Call) {
    let projects = installed_projects(call);
    registry::install(call, &projects);
}

pub fn install_and_test(call: &mut Call) {
    install(call);
    run_named(call, "test", &[]);
}

/// The verbs that run life-cycle scripts of the project itself.
pub fn own_life_cycle(call: &mut Call) {
    let has_operand = !call.operands().is_empty();
    let is_yarn = call.scan.traits.has(YarnSettings);
    let names = match call.subcommand() {
        "publish" => "prepublish prepublishOnly prepack prepare postpack publish postpublish",
        "pack" if has_operand => return registry::ask(call),
        "pack" => "prepack prepare postpack",
        "version" if has_operand || is_yarn => "preversion version postversion",
        "rebuild" if !has_operand => "preinstall install postinstall prepare",
        _ => return,
    };
    // Only Yarn 1 still runs `prepublish` on publishing.
    let names = names
        .strip_prefix("prepublish ")
        .filter(|_| !is_yarn)
        .unwrap_or(names);
    let projects = match call.operands().first() {
        Some(folder) if call.is_folder(&call.located(folder)) && call.subcommand() == "publish" => {
            vec![Project::at(call, &call.located(folder))]
        }
        _ => chosen_projects(call),
    };
    if call.subcommand() == "publish" {
        registry::publish(call, &projects);
    }
    life_cycle(call, &projects, names);
}

/// `npm pkg set KEY=VALUE…`, which may give the project a script.
pub fn set_fields(call: &mut Call) {
    let fields = call
        .operands()
        .into_iter()
        .filter_map(|field| field.split_once('='));
    let fields: Vec<(Text, Text)> = fields
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    let Some(file) = call.file_above(&[package::MANIFEST]) else {
        return;
    };
    call.edit(&[&file], move |content| {
        let mut manifest = json::parse(content)?;
        for (keys, value) in &fields {
            let keys = keys.split(['.', '[', ']']).filter(|key| !key.is_empty());
            let place = keys
                .take(Limit::Depth.most())
                .try_fold(&mut manifest, |json, key| {
                    let entry = json.as_object_mut()?.entry(key);
                    Some(entry.or_insert_with(|| Json::Object(Default::default())))
                });
            *place.ok_or_else(unmodelled)? = value.as_str().into();
        }
        Ok(format!("{manifest:#}\n"))
    });
}

/// Runs the script after an optional `run` or `exec` in the chosen projects, or else a program.
fn script_after_verb(call: &mut Call, filters: &[&str]) {
    let words = call.take_rest();
    let words = match words.split_first() {
        Some((verb, later)) if verb == "run" || verb == "exec" => later,
        _ => &words,
    };
    let Some((name, args)) = words.split_first() else {
        return;
    };
    let projects = workspaces::projects(call, filters);
    if has_word("add up upgrade", name) {
        call.run(prefixed(&["yarn"], words));
    } else if !run_in(call, &projects, name, args) {
        call.run(words.to_vec());
    }
}

/// `yarn workspace NAME [run] SCRIPT`.
pub fn workspace_script(call: &mut Call) {
    script_after_verb(call, &call.operands());
}

/// `yarn workspaces [foreach] run SCRIPT`.
pub fn every_workspace(call: &mut Call) {
    let excluded = call.values(opt!("yarn workspaces foreach --exclude"));
    let excluded: Vec<Text> = excluded.map(|name| format!("!{name}")).collect();
    let mut filters: Vec<&str> = call.values(opt!("yarn --workspace")).collect();
    filters.extend(excluded.iter().map(String::as_str));
    script_after_verb(call, &filters);
}
