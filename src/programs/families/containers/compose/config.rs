//! `docker compose config`, which prints the services with their variables filled in.

use super::project::{Layer, Project};
use super::*;
use crate::formats::tree::{Node, Value};
use crate::model::action::Form;

pub fn print(call: &mut Call) {
    let only_names = opt!(
        "docker compose config -q --hash --images --lock-image-digests --models --networks \
         --no-interpolate --profiles --services --variables --volumes"
    );
    if !call.follows_files() || call.has(only_names) || call.only_prints_usage() {
        return;
    }
    let (named, mut lines, mut is_read) = (call.operands(), Text::new(), false);
    let resolves_files = !call.has(opt!("docker compose config --no-env-resolution"));
    read_each_way(call, |reader| {
        let mut project = Project::read(reader, &[]);
        is_read |= !project.services.is_empty();
        for name in start::selected(reader, &mut project, &named) {
            let service = project.service(reader, &name).unwrap_or_default();
            for layer in &service.0 {
                add_lines(reader, layer, "", &layer.node, &mut lines);
            }
            let exports = service.environment(reader, resolves_files);
            for name in exports.names() {
                lines.extend([
                    name.as_str(),
                    ": ",
                    exports.get(name).map_or("", Text::as_str),
                    "\n",
                ]);
            }
        }
    });
    if call.has(opt!("docker compose config --environment")) {
        call.shows_environment();
        lines = dotenv_secrets(call);
    } else if !is_read {
        let secrets = dotenv_secrets(call);
        call.shows_text(secrets, Form::Possible);
    }
    match call.value(opt!("docker compose config -o")) {
        Some(file) => call.disclose_in(file, lines),
        None => call.shows_text(lines, Form::Lines),
    }
}

/// The files that fill placeholders.
fn dotenv_secrets(call: &mut Call) -> Text {
    let mut files = Vec::from_iter(call.values(opt!("docker compose --env-file")));
    if files.is_empty() && call.holds(".", ".env") {
        files.push(".env");
    }
    files.iter().map(|file| call.secrets_of(&[file])).collect()
}

/// Adds `key: value` for each string under `node`.
fn add_lines(reader: &mut Reader, layer: &Layer, key: &str, node: &Node, lines: &mut Text) {
    reader.nested(|reader| match &node.value {
        Value::List(items) => {
            (items.iter()).for_each(|item| add_lines(reader, layer, key, item, lines))
        }
        Value::Map(entries) => {
            (entries.iter()).for_each(|(key, item)| add_lines(reader, layer, key, item, lines))
        }
        _ => lines.extend([
            key,
            ": ",
            &layer.text(reader, node).unwrap_or_default(),
            "\n",
        ]),
    });
}
