//! A compose project: its files, and the services that they add up to.

use std::rc::Rc;

use indexmap::IndexMap;

use super::*;
use crate::formats::tree::Node;
use crate::formats::yaml;

const FILE_NAMES: &[&str] = &[
    "compose.yaml",
    "compose.yml",
    "docker-compose.yml",
    "docker-compose.yaml",
];

const OVERRIDE_NAMES: &[&str] = &[
    "compose.override.yml",
    "compose.override.yaml",
    "docker-compose.override.yml",
    "docker-compose.override.yaml",
];

/// What one file says of a service.
#[derive(Clone)]
pub struct Layer {
    pub node: Node,
    document: Node,
    pub file: Rc<str>,
    /// What its paths are relative to.
    folder: Rc<str>,
    /// What fills its placeholders, beside compose's own environment.
    variables: Rc<Exports>,
}

/// A service's layers, from the weakest to the strongest.
#[derive(Default)]
pub struct Service(pub Vec<Layer>);

#[derive(Default)]
pub struct Project {
    /// As written: what they extend is read only for those that start.
    pub services: IndexMap<Text, Service>,
    pub profiles: Vec<Text>,
    /// The files that services extend.
    extended: IndexMap<Text, Node>,
}

impl Project {
    /// `words` are left unexplained if a file is trusted, which leaves the project empty.
    pub fn read(reader: &mut Reader, words: &[Text]) -> Self {
        let call = &*reader.call;
        let given = |option| {
            let own = call.given(option).filter(|item| item.role == Parameter);
            own.filter_map(|item| item.value)
                .map(Text::from)
                .collect::<Vec<_>>()
        };
        let (mut files, env_files) = (
            given(opt!("docker compose -f")),
            given(opt!("docker compose --env-file")),
        );
        let (profiles, folder) = (
            given(opt!("docker compose --profile")),
            given(opt!("docker compose --project-directory")).pop(),
        );
        let listed =
            |reader: &mut Reader, given: Vec<Text>, variables: &Exports, name, separator| {
                let list = reader
                    .variable(variables, name)
                    .filter(|_| given.is_empty());
                list.map_or(given, |list| {
                    list.split_terminator(separator).map(Text::from).collect()
                })
            };
        let here = reader.call.around.absolute(".");
        let env_files = listed(
            reader,
            env_files,
            &Exports::default(),
            "COMPOSE_ENV_FILES",
            ',',
        );
        let env_files: Vec<Text> = env_files
            .iter()
            .map(|file| path::absolute(&here, file))
            .collect();
        let folder = folder.map(|folder| path::absolute(&here, &folder));
        let start = folder.as_ref().unwrap_or(&here);
        let mut variables = Exports::default();
        if files.is_empty() {
            load(reader, &mut variables, &env_files, start);
            files = listed(reader, files, &variables, "COMPOSE_FILE", ':');
        }
        if files.is_empty()
            && let Some(main) = file_from(reader, start, FILE_NAMES)
        {
            let other = reader.call.file_in(folder_of(&main), OVERRIDE_NAMES);
            files.extend([main].into_iter().chain(other));
        }
        let mut project = Self::default();
        let files: Vec<Text> = files
            .iter()
            .map(|file| located(reader, &here, file))
            .collect();
        let Some(first) = files.first() else {
            return project;
        };
        let folder = folder
            .as_deref()
            .or(path::parent(first).filter(|_| first != "-"))
            .unwrap_or(&here);
        load(reader, &mut variables, &env_files, folder);
        project.profiles = listed(reader, profiles, &variables, "COMPOSE_PROFILES", ',');
        let variables = Rc::new(variables);
        for file in &files {
            if !reader.trusts(file, words) {
                project.add(reader, file, &folder.into(), &variables, &[]);
            }
        }
        project
    }

    /// `outer` holds the files that include this one.
    fn add(
        &mut self,
        reader: &mut Reader,
        file: &str,
        folder: &Rc<str>,
        variables: &Rc<Exports>,
        outer: &[&str],
    ) {
        if outer.contains(&file) {
            return reader.report_cycle(file);
        }
        for document in reader.parsed(file, yaml::parse).unwrap_or_default() {
            let whole = Layer {
                node: Node::default(),
                document: document.clone(),
                file: file.into(),
                folder: Rc::clone(folder),
                variables: Rc::clone(variables),
            };
            for include in document.items_of("include") {
                let outer = [outer, &[file]].concat();
                reader.nested(|reader| self.include(reader, &whole, include, &outer));
            }
            for (name, node) in document.entries_of("services") {
                let layers = &mut self.services.entry(name.to_owned()).or_default().0;
                if replaces(node) {
                    layers.clear();
                }
                layers.push(Layer {
                    node: node.clone(),
                    ..whole.clone()
                });
            }
        }
    }

    fn include(&mut self, reader: &mut Reader, from: &Layer, include: &Node, outer: &[&str]) {
        let files = from.paths(reader, include.get("path").unwrap_or(include).items());
        let named = from
            .paths(reader, include.items_of("project_directory"))
            .pop();
        let Some(folder) = named
            .as_deref()
            .or(files.first().map(|file| folder_of(file)))
        else {
            return;
        };
        let (mut variables, env_files) = (
            reader.copy(&from.variables),
            from.paths(reader, include.items_of("env_file")),
        );
        load(reader, &mut variables, &env_files, folder);
        let variables = Rc::new(variables);
        for file in &files {
            self.add(reader, file, &folder.into(), &variables, outer);
        }
    }

    /// The service `name` with all that it extends.
    pub fn service(&mut self, reader: &mut Reader, name: &str) -> Option<Service> {
        let mut layers = Vec::new();
        for layer in self.services.get(name)?.0.clone().into_iter().rev() {
            let (mut next, first) = (Some(layer), layers.len());
            while let Some(layer) = next.filter(|_| reader.affords(size_of::<Layer>())) {
                if layers.len() - first > Limit::Depth.most() {
                    reader.give_up(Limit::Depth);
                    break;
                }
                next = self.base_of(reader, &layer);
                layers.push(layer);
            }
        }
        layers.reverse();
        Some(Service(layers))
    }

    fn base_of(&mut self, reader: &mut Reader, layer: &Layer) -> Option<Layer> {
        let extends = layer.node.get("extends")?;
        let name = layer.text(reader, extends.get("service").unwrap_or(extends))?;
        let mut base = layer.clone();
        if let Some(file) = layer.paths(reader, extends.items_of("file")).pop() {
            (base.file, base.folder) = (file.as_str().into(), folder_of(&file).into());
            let read = || {
                reader
                    .parsed(&base.file, yaml::parse)
                    .and_then(|mut all| all.pop())
            };
            base.document = self
                .extended
                .entry(file)
                .or_insert_with(|| { read }().unwrap_or_default())
                .clone();
        }
        base.node = base.document.at(&["services", &name])?.clone();
        Some(base)
    }

    /// The names under which the services reach each other, apart from those of one label.
    pub fn names(&self) -> Vec<Text> {
        let layers = self.services.values().flat_map(|service| &service.0);
        let others = layers.flat_map(|Layer { node, .. }| {
            let aliases = node
                .entries_of("networks")
                .flat_map(|(_, network)| network.texts_of("aliases"));
            aliases
                .chain(node.text_of("container_name"))
                .chain(node.text_of("hostname"))
        });
        let names = self.services.keys().map(Text::as_str).chain(others);
        names
            .filter(|name| name.contains('.'))
            .map(str::to_ascii_lowercase)
            .collect()
    }
}

/// Adds to `variables` those of `files`, or else of the folder's `.env`.
fn load(reader: &mut Reader, variables: &mut Exports, files: &[Text], folder: &str) {
    let usual = [path::join(folder, ".env")];
    let mut loaded = reader.copy(variables);
    for file in if files.is_empty() { &usual } else { files } {
        for (name, value) in reader.dotenv(file, &loaded) {
            if reader.variable(variables, &name).is_none() {
                loaded.set(&name, value, Reach::FileWide);
            }
        }
    }
    *variables = loaded;
}

/// The path of a compose file. One that is not on this disk is reported.
fn located(reader: &mut Reader, folder: &str, written: &str) -> Text {
    if written.contains("://") || written.starts_with("git@") || written.has_open_hole() {
        reader.call.unexplained(&[written.to_owned()]);
        reader.call.actions.push(Action::Unread(Unknown::Code));
    }
    match written {
        "-" => written.to_owned(),
        _ => path::absolute(folder, &from_home(reader, written.to_owned())),
    }
}

fn replaces(node: &Node) -> bool {
    matches!(node.tag.as_deref(), Some("reset" | "override"))
}

impl Layer {
    /// A string with its placeholders filled in.
    pub fn text(&self, reader: &mut Reader, node: &Node) -> Option<Text> {
        let written = reader.paid(node.text()?);
        Some(reader.filled(&written, &self.variables))
    }

    fn paths(&self, reader: &mut Reader, nodes: &[Node]) -> Vec<Text> {
        let paths = nodes.iter().filter_map(|node| {
            let written = self.text(reader, node.get("path").unwrap_or(node))?;
            Some(located(reader, &self.folder, &written))
        });
        paths.collect()
    }
}

impl Service {
    /// What each layer says under `key`, since the last that replaces the others.
    fn all(&self, key: &str) -> Vec<(&Layer, &Node)> {
        let mut all = Vec::new();
        for (layer, node) in self
            .0
            .iter()
            .filter_map(|layer| Some((layer, layer.node.get(key)?)))
        {
            if replaces(node) {
                all.clear();
            }
            all.extend((node.tag.as_deref() != Some("reset")).then_some((layer, node)));
        }
        all
    }

    /// The file and line that give the first of `keys` that it has, or else the service itself.
    pub fn place(&self, keys: &[&str]) -> (&str, usize) {
        let given = keys.iter().find_map(|key| self.all(key).pop());
        let place = given.or(self.0.last().map(|layer| (layer, &layer.node)));
        place.map_or(("", 0), |(layer, node)| (&layer.file, node.line))
    }

    pub fn has(&self, key: &str) -> bool {
        !self.all(key).is_empty()
    }

    pub fn text(&self, reader: &mut Reader, key: &str) -> Option<Text> {
        let (layer, node) = self.all(key).pop()?;
        layer.text(reader, node)
    }

    /// The strings of a list, or the keys of a map.
    pub fn texts(&self, reader: &mut Reader, key: &str) -> Vec<Text> {
        let mut texts = Vec::new();
        for (layer, node) in self.all(key) {
            texts.extend(
                node.items()
                    .iter()
                    .filter_map(|item| layer.text(reader, item)),
            );
            texts.extend(node.entries().map(|(name, _)| reader.paid(name)));
        }
        texts
    }

    /// A `command` or `entrypoint`. A string is split into words, but no shell reads it.
    pub fn words(&self, reader: &mut Reader, key: &str) -> Vec<Text> {
        let Some((layer, node)) = self.all(key).pop() else {
            return Vec::new();
        };
        match layer.text(reader, node) {
            Some(line) => words_of(&line),
            None => node
                .items()
                .iter()
                .filter_map(|word| layer.text(reader, word))
                .collect(),
        }
    }

    /// The services that start before this one.
    pub fn needs(&self, reader: &mut Reader) -> Vec<Text> {
        let mut names = ["depends_on", "links", "volumes_from"]
            .map(|key| self.texts(reader, key))
            .concat();
        let shared = ["network_mode", "ipc", "pid"].map(|key| self.text(reader, key));
        names.extend(
            shared
                .iter()
                .flatten()
                .filter_map(|mode| mode.strip_prefix("service:"))
                .map(Text::from),
        );
        names
            .iter_mut()
            .for_each(|name| name.truncate(name.find(':').unwrap_or(name.len())));
        names
    }

    /// The services whose restart restarts this one.
    pub fn restarts_with(&self) -> impl Iterator<Item = &str> {
        let dependencies = self
            .all("depends_on")
            .into_iter()
            .flat_map(|(_, node)| node.entries());
        dependencies
            .filter(|(_, how)| how.is_true("restart"))
            .map(|(name, _)| name)
    }

    pub fn environment(&self, reader: &mut Reader, with_files: bool) -> Exports {
        let mut exports = Exports::default();
        for (layer, node) in self.all("env_file").into_iter().filter(|_| with_files) {
            for file in layer.paths(reader, node.items()) {
                for (name, value) in reader.dotenv(&file, &layer.variables) {
                    exports.set(&name, value, Reach::Task);
                }
            }
        }
        for (layer, node) in self.all("environment") {
            let listed = node
                .items()
                .iter()
                .filter_map(|item| layer.text(reader, item));
            let mut entries: Vec<(Text, Option<Text>)> = listed
                .map(|entry| match entry.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                    None => (entry, None),
                })
                .collect();
            for (name, value) in node.entries() {
                let is_reset = value.tag.as_deref() == Some("reset");
                let value = if is_reset {
                    Some(Text::new())
                } else {
                    layer.text(reader, value)
                };
                entries.push((reader.paid(name), value));
            }
            for (name, value) in entries {
                if let Some(value) = value.or_else(|| reader.variable(&layer.variables, &name)) {
                    exports.set(&name, value, Reach::Task);
                }
            }
        }
        exports
    }
}

pub fn words_of(line: &str) -> Vec<Text> {
    shell_words::split(line).unwrap_or_else(|_| line.split_whitespace().map(Text::from).collect())
}
