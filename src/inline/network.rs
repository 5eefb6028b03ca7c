//! Calls that contact hosts.

use super::eval::{ENVIRONMENT, Evaluator};
use super::table::{CLIENT, Kind, Network, SOCKET};
use super::value::{Arguments, Value};
use crate::model::action::{Action, FileChange, Language};
use crate::model::host;
use crate::model::text::{Text, has_word, is_hole};

/// The options that name where a client connects.
const TARGETS: &str =
    "url uri hostname host address addr dsn conninfo connectionString endpoint_url hosts";
const BASES: &str = "base_url baseURL prefixUrl";
const PROXY_OPTIONS: &str = "proxies proxy proxy_url";
/// The options that say who connects, and to what on the server.
const LOGINS: &str = "user username password auth database dbname db";

impl Evaluator<'_> {
    pub fn network(&mut self, network: Network, name: &str, arguments: &Arguments) -> Value {
        let first = self.actions.len();
        let result = self.connect(network, name, arguments);
        match network {
            Network::Client => self.attach(self.option(arguments, BASES).as_ref(), arguments),
            Network::Socket | Network::Proxies | Network::Embedded | Network::Statement => {}
            _ => self.send(
                first,
                arguments,
                matches!(network, Network::ClientContact(_)),
            ),
        }
        result
    }

    fn connect(&mut self, network: Network, name: &str, arguments: &Arguments) -> Value {
        let mut others = arguments.keywords.clone();
        let lists = [TARGETS, BASES, PROXY_OPTIONS, LOGINS];
        (others.entries).retain(|key, _| !lists.iter().any(|list| has_word(list, key)));
        if !matches!(network, Network::Load | Network::Embedded) {
            self.hand_over_keywords(
                name.trim_start_matches(CLIENT)
                    .trim_start_matches(SOCKET)
                    .trim_start_matches('.'),
                others,
            );
        }
        let first = arguments.at(0);
        let proxies = self.option(arguments, PROXY_OPTIONS);
        if let Some(proxies) = proxies.or((network == Network::Proxies).then(|| first.clone())) {
            let named = match proxies {
                Value::Map(map) => match self.entry(map, &Value::text("host")) {
                    Some(host) => host,
                    None => self.method(&proxies, "values", &Arguments::default()),
                },
                url => url,
            };
            self.contact(&named);
        }
        match network {
            Network::Proxies => return Value::Object(Kind::Client, "".into()),
            Network::Socket => return Value::Object(Kind::Socket, "".into()),
            Network::Embedded => return self.open_database(arguments),
            Network::Statement => {
                self.run_statements(vec![None], &arguments.at(1));
                return Value::Unknown;
            }
            Network::Store | Network::Server | Network::Postgres => {
                self.connect_to_server(network, arguments)
            }
            // As in `ftplib.FTP()`, which is told later where to connect.
            Network::Contact(_) if arguments.all().next().is_none() => {
                return Value::Object(Kind::Socket, "".into());
            }
            Network::Client => {
                let base = self
                    .option(arguments, BASES)
                    .or(Some(first).filter(|f| matches!(f, Value::Text(_))));
                let bases = base.map_or_else(|| vec![Text::new()], |base| self.texts(&base));
                let client = |base: Text| Value::Object(Kind::Client, base.into());
                return Value::one_of(bases.into_iter().map(client));
            }
            Network::Load if !self.texts(&first).iter().any(|text| host::is_url(text)) => {
                let content = self.content(&first);
                return self
                    .secret_part(&content, &Value::Unknown)
                    .unwrap_or_default();
            }
            Network::Load | Network::Retrieve => self.request(0, None, arguments),
            Network::Contact(position) => {
                self.request(position, self.option(arguments, BASES), arguments)
            }
            // The message may be followed by an offset and a length.
            Network::Send if arguments.positional.len() > 5 => self.request(5, None, arguments),
            Network::Send => self.request(3, None, arguments),
            Network::ClientContact(position) => {
                let base = match first {
                    Value::Object(_, base) if !base.is_empty() => Some(Value::Text(base)),
                    _ => None,
                };
                self.request(position, base, arguments);
                // `httplib2` takes the URL before the method.
                if position == 2
                    && matches!(arguments.at(1), Value::Text(url) if host::is_url(&url))
                {
                    self.contact(&arguments.at(1));
                }
            }
        }
        if let (Network::Retrieve, Some(file)) = (network, arguments.get(1, "filename")) {
            let change = self.written(&Value::Download, FileChange::Replace);
            self.change_files(&file, &change);
        }
        Value::Download
    }

    pub fn request(&mut self, position: usize, base: Option<Value>, arguments: &Arguments) {
        let given = arguments.positional.get(position).cloned();
        let given = given.filter(|given| !matches!(given, Value::Map(_) | Value::Function(_)));
        // After a URL, an object may be the body of the request.
        let has_url = given.is_some() && arguments.keywords.entries.is_empty();
        let named = self.option(arguments, TARGETS).filter(|_| !has_url);
        for target in given.iter().chain(&named).flat_map(Value::alternatives) {
            let is_relative = !matches!(target, Value::Text(url) if url.contains("://"));
            let target = base.as_ref().filter(|_| is_relative).unwrap_or(target);
            self.contact(target);
            if let (Language::Python, Value::Text(url)) = (self.language, target)
                && self.option(arguments, PROXY_OPTIONS).is_none()
            {
                self.contact_proxy_for(url);
            }
        }
    }

    /// Python's HTTP clients, unlike Node's, take their proxy from the environment.
    fn contact_proxy_for(&mut self, url: &str) {
        let Some((scheme @ ("http" | "https"), _)) = url.split_once("://") else {
            return;
        };
        let mut setting = |kind: &str| {
            let name = format!("{kind}_proxy");
            let upper_case = Value::text(name.to_ascii_uppercase());
            (self.entry(ENVIRONMENT, &Value::text(name)))
                .or_else(|| self.entry(ENVIRONMENT, &upper_case))
        };
        let Some(proxy) = setting(scheme).or_else(|| setting("all")) else {
            return;
        };
        let is_exempt = matches!(setting("no"), Some(Value::Text(list))
            if host::of_url(url).iter().all(|host| host::bypasses_proxy(&list, host)));
        if !is_exempt {
            self.contact(&proxy);
        }
    }

    /// The hosts that the actions from `first` on contact.
    pub fn hosts_since(&self, first: usize) -> Vec<Text> {
        let contacts = self.actions.iter().skip(first);
        Vec::from_iter(contacts.filter_map(|action| match action {
            Action::Host(host) => Some(host.clone()),
            _ => None,
        }))
    }

    /// Contacts a URL, a host, a `(host, port)` pair or each of a list of URLs.
    pub fn contact(&mut self, target: &Value) {
        for (position, target) in self.flatten(target.alternatives()).iter().enumerate() {
            let texts = match target {
                Value::Number(_) | Value::Nothing => continue,
                Value::Unknown | Value::Foreign | Value::Library(_) if position > 0 => continue,
                Value::Content(_) => {
                    let contents = self.texts_or_contents(target);
                    let lines = contents.iter().flat_map(|text| text.lines());
                    lines.map(str::to_owned).collect()
                }
                other => self.texts(other),
            };
            self.actions
                .extend(texts.iter().flat_map(|text| hosts(text)).map(Action::Host));
        }
    }
}

/// The hosts in a URL, a bare name or a connection string such as `host=db dbname=app`.
pub(super) fn hosts(target: &str) -> Vec<Text> {
    if target.chars().all(|c| c.is_ascii_digit()) && target.len() <= "65535".len() {
        return Vec::new();
    }
    let first_word = target.split(['/', ' ']).next().unwrap_or(target);
    if !first_word.contains('=') || first_word.starts_with(is_hole) {
        return host::of_url(target);
    }
    let settings = target
        .split_whitespace()
        .filter_map(|setting| setting.split_once('='));
    let named = settings.filter(|(key, _)| matches!(*key, "host" | "hostaddr"));
    named
        .flat_map(|(_, list)| list.split(',').filter_map(host::normalise))
        .collect()
}
