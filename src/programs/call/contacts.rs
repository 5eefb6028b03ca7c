//! The forms in which programs are told of a host.

use std::collections::BTreeSet;

use crate::model::action::{Action, Surroundings};
use crate::model::host;
use crate::model::text::{HoleKind, Partial, Text, hole_kind, is_hole};

/// The hosts that a program contacts.
#[derive(Default)]
pub struct Contacts {
    hosts: Vec<Text>,
    /// The places among those of the registries of images, which are told nothing but a name.
    registries: Vec<usize>,
    usual_receiver: Option<Text>,
    /// The scheme and host of each URL, which decide the proxy.
    requests: Vec<(Text, Text)>,
    /// Whether the command line names a server, so that none comes from a variable.
    pub names_server: bool,
    /// Whether the command line settles the proxy, so that none comes from a variable.
    pub names_proxy: bool,
    /// The hosts that need no proxy, if the command line lists them in place of `no_proxy`.
    pub unproxied: Option<Text>,
    /// Whether `all_proxy` serves every protocol, and not only the web's.
    pub proxies_any_scheme: bool,
}

impl Contacts {
    pub fn into_actions(mut self) -> impl Iterator<Item = Action> {
        self.hosts.dedup();
        self.hosts.into_iter().map(Action::Host)
    }

    pub fn so_far(&self) -> &[Text] {
        &self.hosts
    }

    /// Names the server that the program uses if it is told of none. That is reported as no contact.
    pub fn assume_receiver(&mut self, host: &str) {
        self.usual_receiver = Some(host.to_owned());
    }

    /// The hosts that get what the program is given.
    pub fn receivers(&self) -> Vec<Text> {
        let hosts = self.hosts.iter().enumerate();
        let hosts = hosts.filter(|(at, _)| self.registries.binary_search(at).is_err());
        match BTreeSet::from_iter(hosts.map(|(_, host)| host.clone())) {
            named if named.is_empty() => Vec::from_iter(self.usual_receiver.clone()),
            named => Vec::from_iter(named),
        }
    }

    /// `[user@]host[:port]`.
    pub fn host(&mut self, authority: &str) {
        if !authority.is_empty() {
            self.hosts.extend(host::normalise(authority));
        }
    }

    pub fn url(&mut self, url: &str) {
        self.url_if(url, |_| true);
    }

    fn url_if(&mut self, url: &str, keep: impl Fn(&str) -> bool) {
        let scheme = url.split_once("://").map(|(scheme, _)| scheme);
        let scheme = scheme.unwrap_or("http").to_ascii_lowercase();
        if matches!(&*scheme, "file" | "unix" | "npipe" | "fd") || url.is_empty() {
            return;
        }
        for host in host::of_url(url).into_iter().filter(|host| keep(host)) {
            self.requests.push((scheme.clone(), host.clone()));
            self.hosts.push(host);
        }
    }

    /// A word that counts only if it is `URL` or `--flag=URL`, with the end of its host known.
    /// A word of too many values counts if one of them could be that, so padding hides nothing.
    pub fn argument(&mut self, word: &str) {
        let attached = word.strip_prefix('-').and_then(|word| word.split_once('='));
        let url = attached.map_or(word, |(_, value)| value);
        if url.contains("://") && host::is_url(url) {
            self.url_if(url, |host| {
                !host.ends_with(is_hole) || !host.has_open_hole() || host.contains(is_overflow)
            });
        } else if let Some((start, _)) = url.split_once(is_overflow)
            && ["http://", "https://"]
                .iter()
                .any(|scheme| scheme.starts_with(start))
        {
            let hole = url.matches(is_overflow).next();
            self.hosts.extend(hole.map(Text::from));
        }
    }

    /// Hosts, URLs or sockets, with commas between.
    pub fn hosts(&mut self, list: &str) {
        self.names_server = true;
        if list.contains("://") && !list.contains(',') {
            return self.url(list);
        }
        for one in list.split(',').map(str::trim) {
            if one.contains("://") {
                self.url(one);
            } else if !is_local(one) {
                // MongoDB puts a replica set's name first: `set/host:port`.
                let (first, later) = one.split_once('/').unwrap_or((one, ""));
                let is_set = !first.contains(['.', ':']) && later.contains(['.', ':']);
                self.host(if is_set { later } else { first });
            }
        }
    }

    pub fn proxy(&mut self, proxy: &str) {
        self.names_proxy = true;
        if !proxy.is_empty() {
            self.hosts.extend(host::of_url(proxy));
        }
    }

    /// curl's `host:port:address[,address]`.
    pub fn resolve(&mut self, entry: &str) {
        match entry.splitn(3, ':').nth(2) {
            Some(addresses) => addresses.split(',').for_each(|one| self.host(one)),
            None if entry.has_open_hole() => self.host(entry.rsplit(':').next().unwrap_or(entry)),
            None => {}
        }
    }

    /// The field of `value` that `pick` chooses, given how many there are between colons.
    pub fn field(&mut self, value: &str, pick: impl Fn(usize) -> Option<usize>) {
        let fields = colon_fields(value);
        match pick(fields.len()).and_then(|at| fields.get(at)) {
            Some(field) if !field.contains('/') => self.host(field),
            None if value.is_wholly_unknown() => self.host(value),
            _ => {}
        }
    }

    /// A database's URL, which may list several hosts, or libpq's `host=… port=…`.
    pub fn connection(&mut self, value: &str) {
        let mut settings = value;
        if value.contains("://") {
            let (location, query) = value.split_once('?').unwrap_or((value, ""));
            let servers = server_of(location);
            if !servers.is_empty() && !servers.to_ascii_lowercase().starts_with("%2f") {
                self.hosts(servers);
            }
            settings = query;
        } else if value.is_wholly_unknown() && !self.names_server {
            self.hosts(value);
        }
        let settings = settings.replace('=', " = ");
        let words: Vec<&str> = (settings.split([' ', '\t', '\n', '&']))
            .filter(|word| !word.is_empty())
            .collect();
        for setting in words.windows(3) {
            if let ["host" | "hostaddr", "=", servers] = setting {
                self.hosts(servers.trim_matches('\''));
            }
        }
    }

    /// `[registry/]name[:tag]`. A first segment is a registry only if it looks like a host.
    pub fn image(&mut self, image: &str) {
        let image = image.strip_prefix("docker://").unwrap_or(image);
        let registry = match image.split_once('/') {
            Some((first, _)) if first.contains(['.', ':']) || first == "localhost" => first,
            Some((first, _)) if first.has_open_hole() => first,
            None if image.is_wholly_unknown() => image,
            _ => return,
        };
        if !registry.starts_with('.') {
            let first = self.hosts.len();
            self.host(registry);
            self.registries.extend(first..self.hosts.len());
        }
    }

    /// A package, which counts if it holds a URL: `name @ git+https://…`, `git@host:path`.
    pub fn package(&mut self, spec: &str) {
        if let Some((before, after)) = spec.split_once("://") {
            let scheme = before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next();
            let after = after.split([' ', ';']).next().unwrap_or(after);
            // npm accepts `git+ssh://git@host:owner/name`, where no port follows the colon.
            match scheme.unwrap_or(before) {
                "ssh" => self.field(server_of(after), |_| Some(0)),
                scheme => self.url(&format!("{scheme}://{after}")),
            }
        } else if spec.starts_with("git@") || spec.starts_with("git+git@") {
            self.host(remote_host(spec).unwrap_or_default());
        }
    }

    /// A Go import path, whose first segment is a host if it has a dot.
    pub fn import_path(&mut self, path: &str) {
        if let Some((first, _)) = path.split_once('/')
            && first.contains('.')
            && !first.starts_with('.')
        {
            self.host(first);
        }
    }

    /// Adds the proxies that the environment names. An `online` program needs no URL to use one.
    pub fn add_proxies(&mut self, online: bool, around: &mut dyn Surroundings) {
        if self.names_proxy || (self.requests.is_empty() && !online) {
            return;
        }
        let mut both_cases = |name: &str| {
            let mut values = around.variable(name);
            values.extend(around.variable(&name.to_ascii_uppercase()));
            values.retain(|value| !value.is_empty());
            values
        };
        let exempt = match &self.unproxied {
            Some(list) => vec![list.clone()],
            None => both_cases("no_proxy"),
        };
        let is_exempt =
            |host: &str| !exempt.is_empty() && exempt.iter().all(|l| host::bypasses_proxy(l, host));
        if self.requests.is_empty() {
            // The program's default server, whose name and scheme do not matter.
            self.requests.push((Text::new(), Text::new()));
        }
        let proxied = self.requests.iter().filter(|(_, host)| !is_exempt(host));
        let general = self.proxies_any_scheme.then_some(&"all_proxy");
        let variables =
            proxied.flat_map(|(scheme, _)| proxy_variables(scheme).iter().chain(general));
        let mut names: Vec<&str> = variables.copied().collect();
        names.sort_unstable();
        names.dedup();
        for proxy in names.into_iter().flat_map(both_cases) {
            self.hosts.extend(host::of_url(&proxy));
        }
    }
}

fn is_overflow(c: char) -> bool {
    hole_kind(c) == Some(HoleKind::Overflow)
}

/// Whether an entry of a host list is a socket, or one of Go's words for having no proxy.
fn is_local(entry: &str) -> bool {
    entry.starts_with(['/', '@', '.'])
        || entry.starts_with("unix:")
        || matches!(entry, "direct" | "off")
}

fn proxy_variables(scheme: &str) -> &'static [&'static str] {
    match scheme {
        "http" | "ws" => &["http_proxy", "all_proxy"],
        "https" | "wss" => &["https_proxy", "all_proxy"],
        "ftp" | "ftps" => &["ftp_proxy", "all_proxy"],
        "" => &["http_proxy", "https_proxy", "all_proxy"],
        _ => &[],
    }
}

/// `value` split at the colons that are outside brackets.
pub fn colon_fields(value: &str) -> Vec<&str> {
    let mut in_brackets = false;
    let separates = |c| {
        in_brackets = (in_brackets || c == '[') && c != ']';
        c == ':' && !in_brackets
    };
    value.split(separates).collect()
}

/// The `[user@]host` of scp's `host:path`. A slash before the colon makes the word a local path.
pub fn remote_host(word: &str) -> Option<&str> {
    match colon_fields(word)[..] {
        [host, _, ..] if !host.is_empty() && !host.contains('/') => Some(host),
        _ => None,
    }
}

pub fn without_scheme(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest)
}

/// The `host[:port]` in `[scheme://][user@]host[:port][/path]`.
pub fn server_of(url: &str) -> &str {
    let authority = without_scheme(url).split('/').next().unwrap_or(url);
    authority.rsplit('@').next().unwrap_or(authority)
}
