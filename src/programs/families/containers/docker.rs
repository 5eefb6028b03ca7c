//! What docker's commands do, and their several names.

use super::*;
use crate::programs::families::files::changes::fill_folder;

/// `docker run`, whose `--entrypoint` goes before the command.
pub fn run(call: &mut Call) {
    if let Some(check) = call.value(opt!("docker run --health-cmd")) {
        call.inline(Shell, check, &[]);
    }
    let entrypoint = call
        .value(opt!("docker run --entrypoint"))
        .filter(|name| !name.is_empty());
    let words = call.take_rest();
    files::reach_mounts(call, &prefixed(entrypoint.as_slice(), &words));
    match (entrypoint, words.first()) {
        (Some(entrypoint), _) => {
            let listed = serde_json::from_str::<Vec<String>>(entrypoint).ok();
            let front = listed.or_else(|| shell_words::split(entrypoint).ok());
            call.run([front.unwrap_or_default(), words].concat());
        }
        (None, Some(first)) => {
            // An image's own program is commonly what it is named for.
            let image = call.operands().first().copied().unwrap_or_default();
            let name = path::base_name(image)
                .split([':', '@'])
                .next()
                .unwrap_or_default();
            let catalog = call.catalog;
            let is_program =
                catalog.knows(path::base_name(first)) && !catalog.is_noted(Verb, first);
            let is_option = first.starts_with('-') || first.contains("://");
            let is_client = catalog.is_http_client(name)
                || (image.contains('/') && catalog.has_subcommands(name));
            if (is_option && catalog.knows(name)) || (is_client && !is_program && first != name) {
                call.run(prefixed(&[name], &words));
            } else if is_option {
                call.unexplained(&words);
            } else {
                // It is an argument if the image has an entry point.
                call.unexplained(&words[..usize::from(!is_program)]);
                call.run(words);
            }
        }
        (None, None) => {}
    }
}

/// The value of `key` in `key=value,key=value`.
pub fn field<'a>(list: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = list.split(',').filter_map(|field| field.split_once('='));
    fields
        .find(|(name, _)| *name == key)
        .map(|(_, value)| value)
}

/// `docker build`, whose tags name a registry only if the image is pushed.
pub fn build(call: &mut Call) {
    files::open_for_build(call);
    for cache in call.values(opt!("docker build --cache-from --cache-to")) {
        let image = field(cache, "ref").or((!cache.contains('=')).then_some(cache));
        call.apply(Image, image.unwrap_or_default());
    }
    let mut pushes = call.has(opt!("docker build --push"));
    for output in call.values(opt!("docker build -o")) {
        let place = field(output, "dest").or((!output.contains('=')).then_some(output));
        match (field(output, "type"), place) {
            (None | Some("local"), Some(folder)) if folder != "-" => {
                fill_folder(call, folder, "", "")
            }
            (_, Some(file)) => call.touch(file),
            (kind, None) => {
                pushes |= kind == Some("registry") || field(output, "push") == Some("true")
            }
        }
    }
    if pushes {
        let names = call
            .values(opt!("docker build -o"))
            .filter_map(|output| field(output, "name"));
        (call.values(opt!("docker build -t")).chain(names))
            .for_each(|tag| call.contacts.image(tag));
    }
}

pub const MATCHING: Matching = Matching {
    usual: Some(|outline| match &outline.operands[..] {
        [group, command, later @ ..] => Some((prefixed(&[shortcut(group, command)?], later), 1)),
        _ => None,
    }),
    equivalent: Some(|program, words, scan| {
        let later = words.get(words.iter().position(|word| word == "compose")? + 1..)?;
        (scan.subcommands.first() == Some(&"compose"))
            .then(|| prefixed(&[&format!("{program}-compose")], later))
    }),
    ..Matching::PLAIN
};

/// `docker-compose` is `docker compose`.
pub const COMPOSE_MATCHING: Matching = Matching {
    equivalent: Some(|program, words, _| {
        Some(prefixed(&[program.split_once('-')?.0, "compose"], words))
    }),
    ..Matching::PLAIN
};

/// The commands of `docker container` and `docker image` that `docker` has under the same name.
const CONTAINER_COMMANDS: &str = "attach commit cp create diff exec export kill logs pause port ps \
    rename restart rm run start stats stop top unpause update wait";

const IMAGE_COMMANDS: &str = "build history import load pull push save tag";

fn shortcut<'a>(group: &str, command: &'a str) -> Option<&'a str> {
    let commands = match (group, command) {
        ("container", "ls") => return Some("ps"),
        ("image", "ls") => return Some("images"),
        ("image", "rm") => return Some("rmi"),
        ("container", _) => CONTAINER_COMMANDS,
        ("image", _) => IMAGE_COMMANDS,
        ("builder" | "buildx", _) => "build",
        ("system", _) => "events info",
        _ => return None,
    };
    has_word(commands, command).then_some(command)
}
