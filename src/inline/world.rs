//! Calls that contact hosts or change files.

use super::eval::{ENVIRONMENT, Evaluator};
use super::lists;
use super::table::{CLIENT, FILE, File, Network, SOCKET};
use super::value::{Arguments, Value};
use crate::action::{Action, FileChange, Language};
use crate::machine::FileKind;
use crate::text::{Partial, Text, is_hole};
use crate::{host, path};

/// The options that name where a client connects.
const TARGETS: &str = "url uri hostname host address dsn connectionString endpoint_url hosts";
const BASES: &str = "base_url baseURL prefixUrl";
const PROXIES: &str = "proxies proxy";

impl Evaluator<'_> {
    pub fn network(&mut self, network: Network, arguments: &Arguments) -> Value {
        let first = arguments.at(0);
        let proxies = self.option(arguments, PROXIES);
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
            Network::Proxies => return Value::Unknown,
            Network::Socket => return Value::Object(SOCKET, "".into()),
            // As in `ftplib.FTP()`, which is told later where to connect.
            Network::Contact(_) if arguments.all().next().is_none() => {
                return Value::Object(SOCKET, "".into());
            }
            Network::Client => {
                let base = self
                    .option(arguments, BASES)
                    .or(Some(first).filter(|f| matches!(f, Value::Text(_))));
                let bases = base.map_or_else(|| vec![Text::new()], |base| self.texts(&base));
                return Value::one_of(
                    bases
                        .into_iter()
                        .map(|base| Value::Object(CLIENT, base.into())),
                );
            }
            Network::Load if !self.texts(&first).iter().any(|text| host::is_url(text)) => {
                return Value::Unknown;
            }
            Network::Load | Network::Retrieve => self.request(0, None, arguments),
            Network::Contact(position) => {
                self.request(position, self.option(arguments, BASES), arguments)
            }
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

    fn request(&mut self, position: usize, base: Option<Value>, arguments: &Arguments) {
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
                && self.option(arguments, PROXIES).is_none()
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

    /// Contacts a URL, a host, a `(host, port)` pair or each of a list of URLs.
    pub fn contact(&mut self, target: &Value) {
        for (position, target) in self.flatten(target.alternatives()).iter().enumerate() {
            let texts = match target {
                Value::Number(_) | Value::Nothing => continue,
                Value::Unknown | Value::Library(_) if position > 0 => continue,
                Value::Content(path) => {
                    let lazy = self.around.content(path.as_deref().unwrap_or("/dev/stdin"));
                    let contents = self.around.settle(&lazy);
                    contents
                        .iter()
                        .flat_map(|text| text.lines())
                        .map(str::to_owned)
                        .collect()
                }
                other => self.texts(other),
            };
            self.actions
                .extend(texts.iter().flat_map(|text| hosts(text)).map(Action::Host));
        }
    }

    pub fn located(&self, path: &str) -> Text {
        match &self.directory {
            Some(directory) => path::absolute(directory, path),
            None => path.to_owned(),
        }
    }

    pub fn paths(&mut self, value: &Value) -> Vec<Text> {
        self.afford(self.directory.as_ref().map_or(0, Text::len));
        self.texts(value)
            .iter()
            .map(|path| self.located(path))
            .collect()
    }

    /// What the file at `path` holds.
    pub fn content(&mut self, path: &Value) -> Value {
        if matches!(path, Value::Number(0) | Value::Content(None)) {
            return Value::Content(None);
        }
        Value::one_of(
            self.paths(path)
                .into_iter()
                .map(|path| Value::Content((path != "/dev/stdin").then(|| path.into()))),
        )
    }

    pub fn file(&mut self, file: File, name: &str, arguments: &Arguments) -> Value {
        let first = arguments
            .get(0, "file path src name filename")
            .unwrap_or_default();
        let second = arguments.get(1, "dst target data").unwrap_or_default();
        let recursive = self
            .option(arguments, "recursive")
            .is_some_and(|flag| flag.may_be_true());
        let change = match file {
            File::Open => {
                let mode = arguments.get(1, "mode flags").unwrap_or(Value::Nothing);
                return self.open(&first, &mode);
            }
            File::Create => {
                let mode = self
                    .option(arguments, "flags")
                    .unwrap_or_else(|| Value::text("w"));
                return self.open(&first, &mode);
            }
            File::Put => {
                let pieces = self.flatten(&[second]);
                let text = self.concatenate(&pieces, "");
                for file in first.alternatives() {
                    if let (Value::Object(FILE, path), 2..) = (file, arguments.positional.len()) {
                        self.put(path, &text);
                    }
                }
                return Value::Unknown;
            }
            File::Write if self.option(arguments, "flag") != Some(Value::text("a")) => {
                self.written(&second, FileChange::Replace)
            }
            File::Write | File::Append => self.written(&second, FileChange::Append),
            File::Touch => FileChange::Touch,
            File::Filter => {
                if arguments
                    .get(1, "inplace")
                    .is_some_and(|flag| flag.may_be_true())
                {
                    let files = arguments.get(0, "files").unwrap_or_default();
                    for file in self.flatten(&[files]) {
                        self.change_files(&file, &FileChange::Touch);
                    }
                }
                return Value::Unknown;
            }
            File::Remove | File::RemoveTree => FileChange::Remove {
                tree: recursive || file == File::RemoveTree,
            },
            File::MakeFolder => FileChange::MakeFolder,
            File::Link | File::LinkTo => {
                let (link, target) = if file == File::Link {
                    (second, first)
                } else {
                    (first, second)
                };
                for target in self.texts(&target) {
                    self.change_files(&link, &FileChange::Link { target });
                }
                return Value::Unknown;
            }
            File::Copy | File::CopyTree | File::Move => {
                let tree = recursive || file == File::CopyTree;
                let enters = lists("shutil.copy shutil.copy2 shutil.move", name);
                self.transfer(&first, &second, enters, |from| match file {
                    File::Move => FileChange::Move { from },
                    _ => FileChange::Copy { from, tree },
                });
                return Value::Unknown;
            }
        };
        self.change_files(&first, &change);
        Value::Unknown
    }

    /// With `enters`, a destination that is a folder receives the file under its own name.
    fn transfer(
        &mut self,
        from: &Value,
        to: &Value,
        enters: bool,
        change: impl Fn(Text) -> FileChange,
    ) {
        for from in self.paths(from) {
            for mut path in self.paths(to) {
                if enters && self.around.file_kind(&path) == Some(FileKind::Folder) {
                    path = format!("{path}/{}", path::base_name(&from));
                }
                let change = change(from.clone());
                self.actions.push(Action::Write { path, change });
            }
        }
    }

    fn open(&mut self, path: &Value, mode: &Value) -> Value {
        let has = |letters: &str| {
            mode.alternatives().iter().any(|mode| match mode {
                // `tarfile` names its compression after the mode.
                Value::Text(mode) => mode
                    .chars()
                    .take_while(|c| !":|".contains(*c))
                    .any(|c| letters.contains(c)),
                Value::Library(flag) => lists("os.O_WRONLY os.O_RDWR os.O_CREAT os.O_TRUNC", flag),
                _ => false,
            })
        };
        if !has("wax+") {
            return self.content(path);
        }
        self.change_files(path, &FileChange::Touch);
        let paths = self.paths(path);
        if has("wx") {
            self.emptied.extend(paths.clone());
        }
        Value::one_of(
            paths
                .into_iter()
                .map(|path| Value::Object(FILE, path.into())),
        )
    }

    /// Writes to an open file.
    pub fn put(&mut self, path: &str, content: &Value) {
        let is_first = self.emptied.remove(path);
        let change = self.written(
            content,
            if is_first {
                FileChange::Replace
            } else {
                FileChange::Append
            },
        );
        let path = path.to_owned();
        self.actions.push(Action::Write { path, change });
    }

    /// `change` for content that is known or downloaded, and otherwise just a touch.
    fn written(&mut self, content: &Value, change: fn(Text) -> FileChange) -> FileChange {
        match <[Text; 1]>::try_from(self.texts(content)) {
            Ok([text]) if !text.is_wholly_unknown() || Some(&text) == self.download.as_ref() => {
                change(text)
            }
            _ => FileChange::Touch,
        }
    }

    fn change_files(&mut self, files: &Value, change: &FileChange) {
        for path in self.paths(files) {
            let change = change.clone();
            self.actions.push(Action::Write { path, change });
        }
    }
}

/// The hosts in a URL, a bare name or a connection string such as `host=db dbname=app`.
fn hosts(target: &str) -> Vec<Text> {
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
