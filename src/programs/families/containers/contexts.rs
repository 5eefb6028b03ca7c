//! Docker contexts: the daemon that they choose, and `docker context`.

use sha2::{Digest, Sha256};

use super::*;
use crate::formats::json;
use crate::programs::call::layers::Values;
use crate::programs::families::clusters::context;
use crate::programs::families::databases::scripts;

/// The context that stands for `DOCKER_HOST`, or else this machine's socket.
const DEFAULT: &str = "default";
const CURRENT: &str = "/currentContext";
const HOST: &str = "/Endpoints/docker/Host";

/// An option before the subcommand. `docker service create` has a `--config` of its own.
fn global<'a>(call: &Call<'a>, option: Opt) -> Option<&'a str> {
    let given = call.given(option).filter(|item| item.depth == 0);
    given.last()?.value.filter(|value| !value.is_empty())
}

fn folders(call: &mut Call) -> Vec<Text> {
    match global(call, opt!("docker --config")) {
        Some(folder) => vec![folder.to_owned()],
        None => call.settings_path("DOCKER_CONFIG", ".docker"),
    }
}

fn context_file(folder: &str, name: &str) -> Text {
    let digest = Sha256::digest(name);
    let id: Text = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    path::join(folder, &format!("contexts/meta/{id}/meta.json"))
}

/// The possible values at `pointer` in a file of JSON.
fn setting(call: &mut Call, file: Text, pointer: &str) -> Vec<Text> {
    let layers = call.read_layers(&[file], |content| {
        let (root, mut values) = (json::parse(content)?, Values::default());
        let value = root.pointer(pointer).and_then(json::Json::as_str);
        values.set(&[pointer], value.unwrap_or_default());
        Ok(values)
    });
    layers.get(&[pointer])
}

/// The possible names of the context in force.
fn current(call: &mut Call) -> Vec<Text> {
    if let Some(name) = global(call, opt!("docker --context")) {
        return vec![name.to_owned()];
    }
    let hosts = call.around.variable("DOCKER_HOST");
    let mut names = Vec::new();
    if hosts.is_empty() || hosts.iter().any(Text::is_empty) {
        names = call.variable_or("DOCKER_CONTEXT", |call| {
            let files = folders(call)
                .into_iter()
                .map(|folder| path::join(&folder, "config.json"));
            files
                .flat_map(|file| setting(call, file, CURRENT))
                .collect()
        });
    }
    if names.is_empty() || hosts.iter().any(|host| !host.is_empty()) {
        names.push(DEFAULT.to_owned());
    }
    names
}

/// The possible addresses in the context `name`. A name that is not known may be any context's.
fn addresses(call: &mut Call, name: &str) -> Vec<Text> {
    let mut found = Vec::new();
    for folder in folders(call) {
        let mut files = vec![context_file(&folder, name)];
        if !name.is_known() {
            files = call.expand(&folder, "contexts/meta/*/meta.json");
            files
                .iter_mut()
                .for_each(|file| *file = path::join(&folder, file));
        }
        found.extend(files.into_iter().flat_map(|file| setting(call, file, HOST)));
    }
    found
}

/// Contacts the daemon.
pub fn connect(call: &mut Call) {
    if call.only_prints_usage() {
        return;
    }
    context::name(call, Some(DEFAULT), chosen);
    let mut daemons = Vec::new();
    if let Some(host) = global(call, opt!("docker --host")) {
        daemons.push(host.to_owned());
    } else if !call.program.starts_with("docker") {
        daemons.extend(
            ["CONTAINER_HOST", "DOCKER_HOST"]
                .iter()
                .flat_map(|name| call.variable_values(name)),
        );
    } else {
        for name in current(call) {
            match &*name {
                // Only when it is chosen by the option does this context leave the variable out.
                DEFAULT if global(call, opt!("docker --context")).is_some() => {}
                DEFAULT => daemons.extend(call.variable_values("DOCKER_HOST")),
                _ => daemons.extend(addresses(call, &name)),
            }
        }
    }
    daemons
        .iter()
        .for_each(|daemon| call.contacts.hosts(daemon));
    // The registries that it contacts are no server of its work.
    scripts::name_server(call, |call| {
        daemons
            .iter()
            .for_each(|daemon| call.contacts.hosts(daemon));
    });
}

/// The possible contexts, if anything chooses one. Podman calls them connections.
fn chosen(call: &mut Call) -> Vec<Text> {
    if global(call, opt!("docker --host")).is_some() {
        return vec![DEFAULT.to_owned()];
    }
    if !call.program.starts_with("docker") {
        return match global(call, opt!("docker --context --connection")) {
            Some(name) => vec![name.to_owned()],
            None => call.variable_values("CONTAINER_CONNECTION"),
        };
    }
    let names = current(call);
    let is_unsaid = names == [DEFAULT] && global(call, opt!("docker --context")).is_none();
    if is_unsaid { Vec::new() } else { names }
}

/// `docker context`.
pub fn change(call: &mut Call) {
    let operands = call.operands();
    for folder in folders(call) {
        match operands[..] {
            ["use", name] => {
                call.store(&path::join(&folder, "config.json"), &[CURRENT], Some(name))
            }
            ["create" | "update", name] => {
                let endpoint = call
                    .value(opt!("docker context --docker"))
                    .unwrap_or_default();
                let original =
                    docker::field(endpoint, "from").or(call.value(opt!("docker context --from")));
                let host = match (docker::field(endpoint, "host"), original) {
                    (Some(host), _) => Some(host.to_owned()),
                    (None, Some(original)) => addresses(call, original).pop(),
                    (None, None) => None,
                };
                if let Some(host) = host {
                    let file = context_file(&folder, name);
                    let folders =
                        std::iter::successors(path::parent(&file), |one| path::parent(one));
                    call.write_all(&Vec::from_iter(folders.take(2)), &FileChange::MakeFolder);
                    call.store(&file, &[HOST], Some(&host));
                }
            }
            _ => {}
        }
    }
}
