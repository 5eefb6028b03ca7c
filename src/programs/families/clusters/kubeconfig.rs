//! kubeconfig files: the cluster that they choose, and `kubectl config`.

use super::*;
use crate::formats::tree::Node;
use crate::formats::yaml;
use crate::programs::call::layers::{Layers, Values, distinct};

const CURRENT: &str = "current-context";

/// What the command line or a variable puts in the place of the files' own choices.
#[derive(Default)]
pub struct Overrides<'a> {
    pub file: Option<&'a str>,
    pub contexts: Vec<Text>,
    pub cluster: Option<&'a str>,
    pub user: Option<&'a str>,
    pub servers: Vec<Text>,
}

/// Files that are merged. The first to have a context, cluster or user gives the whole of it.
struct Kubeconfig {
    files: Vec<Text>,
    layers: Layers,
}

impl Kubeconfig {
    /// One for each possible value of `KUBECONFIG`.
    fn load(call: &mut Call, file: Option<&str>) -> Vec<Self> {
        let lists: Vec<Vec<Text>> = match file.filter(|file| !file.is_empty()) {
            Some(file) => vec![vec![file.to_owned()]],
            None => (call.settings_path("KUBECONFIG", ".kube/config").iter())
                .map(|list| list.split(':').filter(|file| !file.is_empty()))
                .map(|files| files.map(Text::from).collect())
                .collect(),
        };
        let read = |files: Vec<Text>| Self {
            layers: call.read_layers(&files, parse),
            files,
        };
        lists.into_iter().map(read).collect()
    }

    /// The possible names of the context in force.
    fn contexts(&self, given: &Overrides) -> Vec<Text> {
        match given.contexts.is_empty() {
            true => self.layers.get(&[CURRENT]),
            false => given.contexts.clone(),
        }
    }

    /// The entries of `group` that `name` may be, if part of it is unknown.
    fn candidates(&self, group: &str, name: &str) -> Vec<Text> {
        if !name.has_open_hole() {
            return vec![name.to_owned()];
        }
        let start = name.split(text::is_hole).next().unwrap_or_default();
        let end = name.rsplit(text::is_hole).next().unwrap_or_default();
        let all = self.layers.contents().flat_map(|file| file.names_in(group));
        let fitting = all.filter(|one| one.starts_with(start) && one.ends_with(end));
        fitting.map(Text::from).collect()
    }

    /// The possible values of `field` in the entries `names`, each with the file that has it.
    fn fields(&self, group: &str, names: &[Text], field: &str) -> Vec<(&str, &str)> {
        let names = names.iter().flat_map(|name| self.candidates(group, name));
        let found = distinct(names.collect()).into_iter().flat_map(|name| {
            self.layers.find(|file, values| {
                values.get(&[group, &name])?;
                Some((file, values.get(&[group, &name, field]).unwrap_or_default()))
            })
        });
        distinct(found.filter(|(_, value)| !value.is_empty()).collect())
    }

    fn values(&self, group: &str, names: &[Text], field: &str) -> Vec<Text> {
        let found = self.fields(group, names, field).into_iter();
        found.map(|(_, value)| value.to_owned()).collect()
    }

    /// The file that has the entry `[group, name]`.
    fn owner(&self, entry: &[&str]) -> Option<&str> {
        let owners = (self.layers).find(|file, values| values.get(entry).map(|_| file));
        owners.first().copied()
    }

    /// Sets or removes `key` where its entry is, or else in the first file that exists.
    fn store(&self, call: &mut Call, key: &[&str], value: Option<&str>) {
        let entry = key.get(..2);
        let existing = self.layers.find(|file, _| Some(file));
        let file = (entry.and_then(|entry| self.owner(entry)))
            .or(existing.first().copied())
            .or(self.files.first().map(Text::as_str));
        let Some(file) = file else { return };
        if let Some(entry) = entry.filter(|_| value.is_some()) {
            call.store(file, entry, Some(""));
        }
        call.store(file, key, value);
    }

    /// kubectl refuses a context that is not there.
    fn switch(&self, call: &mut Call, name: &str) {
        let is_read = self.layers.contents().next().is_some();
        if !is_read || !name.is_known() || self.owner(&["contexts", name]).is_some() {
            self.store(call, &[CURRENT], Some(name));
        }
    }

    fn rename(&self, call: &mut Call, old: &str, new: &str) {
        for field in ["cluster", "user"] {
            if let Some(value) = self.values("contexts", &[old.to_owned()], field).first() {
                self.store(call, &["contexts", new, field], Some(value));
            }
        }
        self.store(call, &["contexts", old], None);
        if self.layers.get(&[CURRENT]) == [old] {
            self.store(call, &[CURRENT], Some(new));
        }
    }
}

fn parse(content: &str) -> Result<Values, Unknown> {
    let root = yaml::parse(content)?.into_iter().next().unwrap_or_default();
    let mut values = Values::default();
    values.set(&[CURRENT], root.text_of(CURRENT).unwrap_or_default());
    for (group, body) in [
        ("clusters", "cluster"),
        ("contexts", "context"),
        ("users", "user"),
    ] {
        for entry in root.items_of(group) {
            let name = entry.text_of("name").unwrap_or_default();
            values.set(&[group, name], "");
            for field in ["server", "proxy-url", "cluster", "user"] {
                if let Some(value) = entry.at(&[body, field]).and_then(Node::text) {
                    values.set(&[group, name, field], value);
                }
            }
            if let Some(plugin) = entry.at(&[body, "exec"]) {
                let variables = plugin.items_of("env").iter();
                let variables = variables.filter_map(|one| {
                    Some([one.text_of("name")?, one.text_of("value")?].join("="))
                });
                let argv = plugin.texts_of("command").chain(plugin.texts_of("args"));
                values.set(&[group, name, "exec"], &plugin_code(variables, argv));
            }
        }
    }
    Ok(values)
}

/// A credential plug-in as shell code.
fn plugin_code<'a>(
    variables: impl Iterator<Item = Text>,
    argv: impl Iterator<Item = &'a str>,
) -> Text {
    let mut words: Vec<Text> = variables.collect();
    if !words.is_empty() {
        words.insert(0, "env".to_owned());
    }
    words.extend(argv.map(Text::from));
    shell_words::join(words)
}

pub fn name_context(call: &mut Call, given: &Overrides) {
    context::name(call, None, |call| match given.contexts.is_empty() {
        true => (Kubeconfig::load(call, given.file).iter())
            .flat_map(|config| config.contexts(given))
            .collect(),
        false => given.contexts.clone(),
    });
}

/// Contacts the cluster and its proxy, and runs the user's credential plug-in.
pub fn connect(call: &mut Call, given: &Overrides) {
    name_context(call, given);
    given.servers.iter().for_each(|url| call.contacts.url(url));
    for config in Kubeconfig::load(call, given.file) {
        let contexts = config.contexts(given);
        if contexts.iter().any(|name| !name.is_known()) {
            call.leave_unread("a kube context whose name is unknown");
        }
        let chosen = |named: Option<&str>, field| match named.filter(|name| !name.is_empty()) {
            Some(name) => vec![name.to_owned()],
            None => config.values("contexts", &contexts, field),
        };
        let clusters = chosen(given.cluster, "cluster");
        if given.servers.is_empty() {
            if clusters.iter().any(|name| !name.is_known()) {
                call.leave_unread("a cluster whose address is fetched");
            }
            for server in config.values("clusters", &clusters, "server") {
                call.contacts.url(&server);
            }
        }
        for proxy in config.values("clusters", &clusters, "proxy-url") {
            call.contacts.proxy(&proxy);
        }
        for (file, code) in config.fields("users", &chosen(given.user, "user"), "exec") {
            // A relative command is found beside the file.
            let code = match path::parent(file).filter(|_| code.starts_with('.')) {
                Some(folder) => format!("{}/{code}", shell_words::quote(folder)),
                None => code.to_owned(),
            };
            call.side_job(Code::Configured(code), &[]);
        }
    }
}

/// `kubectl config`.
pub fn configure(call: &mut Call) {
    let operands = call.operands();
    let file = call.value(opt!("kubectl --kubeconfig"));
    if operands.len() < 2 && !call.has(opt!("kubectl config --current")) {
        return;
    }
    for config in Kubeconfig::load(call, file) {
        let set = |call: &mut Call, group, name: &str, fields: &[(&str, Opt)]| {
            config.store(call, &[group, name], Some(""));
            for &(field, option) in fields {
                if let Some(value) = call.value(option) {
                    config.store(call, &[group, name, field], Some(value));
                }
            }
        };
        let of_context = [
            ("cluster", opt!("kubectl --cluster")),
            ("user", opt!("kubectl --user")),
        ];
        let of_cluster = [
            ("server", opt!("kubectl -s")),
            ("proxy-url", opt!("kubectl config --proxy-url")),
        ];
        match operands[..] {
            ["use-context" | "use", name] => config.switch(call, name),
            ["set-cluster", name] => set(call, "clusters", name, &of_cluster),
            ["set-context", name] => set(call, "contexts", name, &of_context),
            ["set-context"] => {
                for name in config.layers.get(&[CURRENT]) {
                    set(call, "contexts", &name, &of_context);
                }
            }
            ["set-credentials", name] => {
                set(call, "users", name, &[]);
                if let Some(command) = call.value(opt!("kubectl config --exec-command")) {
                    let variables = call.values(opt!("kubectl config --exec-env"));
                    let args = call.values(opt!("kubectl config --exec-arg"));
                    let code =
                        plugin_code(variables.map(Text::from), [command].into_iter().chain(args));
                    config.store(call, &["users", name, "exec"], Some(&code));
                }
            }
            ["set", property, value] => config.store(call, &key_of(property), Some(value)),
            ["unset", property] => config.store(call, &key_of(property), None),
            ["delete-cluster", name] => config.store(call, &["clusters", name], None),
            ["delete-context", name] => config.store(call, &["contexts", name], None),
            ["delete-user", name] => config.store(call, &["users", name], None),
            ["rename-context", old, new] => config.rename(call, old, new),
            _ => {}
        }
    }
}

/// `group.name.field`, whose name may have dots.
fn key_of(property: &str) -> Vec<&str> {
    let Some((group, later)) = property.split_once('.') else {
        return vec![property];
    };
    match later.rsplit_once('.') {
        Some((name, field)) => vec![group, name, field],
        None => vec![group, later],
    }
}

/// `kubectx NAME`. With `-` it goes back to a context that only its own file knows.
pub fn kubectx(call: &mut Call) {
    let name = match call.operands()[..] {
        _ if call.options().next().is_some() => return,
        ["-"] => call.around.unknown_output(),
        [name] => name.to_owned(),
        _ => return,
    };
    for config in Kubeconfig::load(call, None) {
        match name.split_once('=') {
            Some((new, old)) => config.rename(call, old, new),
            None => config.switch(call, &name),
        }
    }
}

/// A client adds the context `name` for a cluster whose address it fetches, and switches to it.
pub fn add_fetched(call: &mut Call, file: Option<&str>, name: &str) {
    let cluster = call.around.picked_name();
    for config in Kubeconfig::load(call, file) {
        if name.is_known() && config.owner(&["contexts", name]).is_none() {
            config.store(call, &["contexts", name, "cluster"], Some(&cluster));
        }
        config.store(call, &[CURRENT], Some(name));
    }
}
