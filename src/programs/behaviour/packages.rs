//! Scripts in `package.json`, and other code that runners put together.

use serde_json::Value;

use crate::action::Code;
use crate::path;
use crate::programs::call::{Call, with_arguments};
use crate::programs::rest::{self, prefixed};
use crate::programs::role::{Dialect, Rest};
use crate::text::Text;

/// Runs the nearest `manifest`'s scripts called `names`, and says whether `main` was among them.
fn run_from(
    call: &mut Call,
    manifest: Manifest,
    names: &[&str],
    main: &str,
    args: &[Text],
) -> bool {
    let holds = |call: &mut Call, folder: &str| {
        let file = path::join(folder, manifest.file);
        call.around.file_kind(&file).is_some()
    };
    let Some(folder) = call.nearest_folder(holds) else {
        return false;
    };
    let mut found = false;
    let outer = call.launch.directory.replace(folder.clone());
    for content in call.read(&path::join(&folder, manifest.file)) {
        let json = content.trim_start_matches('\u{FEFF}');
        let parsed: Value = serde_json::from_str(json).unwrap_or_default();
        for name in names {
            if let Some(script) = parsed[manifest.key][name].as_str() {
                let args = if *name == main { args } else { &[] };
                found |= *name == main;
                let code = Code::Configured(with_arguments(script, args));
                call.code(Dialect::Shell, code, args);
            }
        }
    }
    call.launch.directory = outer;
    call.noisy = true;
    found
}

#[derive(Clone, Copy)]
struct Manifest {
    file: &'static str,
    key: &'static str,
}

const PACKAGE_JSON: Manifest = Manifest {
    file: "package.json",
    key: "scripts",
};

/// Runs a script, in the chosen workspaces if there are any, and says whether it was found.
fn run_named(call: &mut Call, name: &str, args: &[Text]) -> bool {
    match &call.values("--workspace").collect::<Vec<_>>()[..] {
        [] => run_with_hooks(call, name, args),
        workspaces => run_in_workspaces(call, workspaces, name, args),
    }
}

fn run_with_hooks(call: &mut Call, name: &str, args: &[Text]) -> bool {
    let (pre, post) = (format!("pre{name}"), format!("post{name}"));
    let all = [&*pre, name, &*post];
    let names = if call.has("--ignore-scripts") {
        &all[1..2]
    } else {
        &all
    };
    run_from(call, PACKAGE_JSON, names, name, args)
}

fn run_in_workspaces(call: &mut Call, workspaces: &[&str], name: &str, args: &[Text]) -> bool {
    let outer = call.launch.directory.clone();
    let mut found = false;
    for workspace in workspaces {
        // A workspace goes by its folder or by its package's name, which is commonly the folder's.
        let short = path::base_name(workspace);
        let places = [
            workspace,
            &*format!("packages/{short}"),
            &*format!("apps/{short}"),
        ]
        .map(|place| call.located(place));
        if let Some(folder) = places.into_iter().find(|folder| call.is_folder(folder)) {
            call.launch.directory = Some(folder);
            found |= run_with_hooks(call, name, args);
            call.launch.directory.clone_from(&outer);
        }
    }
    found
}

/// The operands and the rest, without the `--` that may follow a script's name.
fn words(call: &mut Call) -> Vec<Text> {
    let mut words = prefixed(&call.operands(), &call.take_rest());
    if words.get(1).is_some_and(|word| word == "--") {
        words.remove(1);
    }
    words
}

/// `npm run NAME`.
pub(super) fn run_script(call: &mut Call) {
    if let Some((name, args)) = words(call).split_first() {
        run_named(call, name, args);
    }
}

/// `npm test` and its kin, whose subcommand is the script's name.
pub(super) fn named_script(call: &mut Call) {
    let args = words(call);
    run_named(call, call.subcommand(), &args);
}

/// `yarn NAME`, which falls back on a package's program, and in Bun on a file.
pub(super) fn script_or_program(call: &mut Call) {
    let words = words(call);
    let Some((name, args)) = words.split_first() else {
        return;
    };
    let is_file = call.program.ends_with("bun") && (name.contains(['.', '/']) || name == "-");
    if is_file && !name.contains(':') {
        rest::start(call, Rest::Entry, &words);
    } else if !run_named(call, name, args) && !name.starts_with(crate::text::is_hole) {
        call.run(words);
    }
}

/// Installing a project's dependencies runs its own life-cycle scripts.
pub(super) fn install(call: &mut Call) {
    if call.operands().is_empty() && !call.has_any("--ignore-scripts -g") {
        let names = ["preinstall", "install", "postinstall", "prepare"];
        run_from(call, PACKAGE_JSON, &names, "install", &[]);
    }
}

pub(super) fn deno_task(call: &mut Call) {
    let manifest = Manifest {
        file: "deno.json",
        key: "tasks",
    };
    if let Some((name, args)) = words(call).split_first()
        && !run_from(call, manifest, &[name], name, args)
    {
        run_named(call, name, args);
    }
}

/// `python -m timeit`, whose set-up and statements are lines of one program.
pub(super) fn timeit(call: &mut Call) {
    let lines: Vec<&str> = call.values("-s").chain(call.operands()).collect();
    call.inline(Dialect::Python, &lines.join("\n"), &[]);
    call.noisy = true;
}

/// `yarn workspace NAME [run] SCRIPT`.
pub(super) fn workspace_script(call: &mut Call) {
    let words = call.take_rest();
    let words = match words.split_first() {
        Some((verb, later)) if verb == "run" || verb == "exec" => later,
        _ => &words,
    };
    if let Some((name, args)) = words.split_first()
        && !run_in_workspaces(call, &call.operands(), name, args)
    {
        call.run(words.to_vec());
    }
}

/// `node --run NAME`.
pub(super) fn node(call: &mut Call) {
    if let Some(name) = call.value("--run") {
        let args = call.take_rest();
        run_from(call, PACKAGE_JSON, &[name], name, &args);
    }
}

/// cargo finds a named registry's index in a variable.
pub(super) fn cargo_registry(call: &mut Call) {
    cargo_settings(call);
    if let Some(name) = call.value("--registry") {
        let name = name.to_ascii_uppercase().replace('-', "_");
        for index in call
            .around
            .variable(&format!("CARGO_REGISTRIES_{name}_INDEX"))
        {
            call.contacts.package(&index);
        }
    }
}

/// cargo's `--config KEY=VALUE`, which may name a proxy or an index.
pub(super) fn cargo_settings(call: &mut Call) {
    for (key, value) in call.values("--config").filter_map(super::setting) {
        let value = value.trim_matches('\'');
        match key {
            "http.proxy" => call.contacts.proxy(value),
            _ => call.contacts.package(value),
        }
    }
}
