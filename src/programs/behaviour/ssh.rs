//! ssh, the programs that connect through it, and its configuration.

use super::{files, setting};
use crate::action::{Code, FileChange};
use crate::path;
use crate::programs::call::Call;
use crate::programs::formats::{colon_fields, remote_host};
use crate::programs::rest;
use crate::programs::role::{Dialect, Rest, Role};
use crate::text::{Partial, Text};

/// The most `Include` files, and the most jump hosts, that one connection is followed through.
const MOST_STEPS: usize = 16;

struct Setting {
    key: String,
    value: Text,
    /// Whether the command line gives it, and not a file.
    is_given: bool,
}

/// The settings for one destination. The first value of a key counts.
#[derive(Default)]
struct Settings {
    list: Vec<Setting>,
    includes: usize,
}

impl Settings {
    fn get(&self, key: &str) -> Option<&Setting> {
        let first = self.list.iter().find(|setting| setting.key == key);
        first.filter(|setting| !setting.value.eq_ignore_ascii_case("none"))
    }

    fn add(&mut self, key: &str, value: &str, is_given: bool) {
        let (key, value) = (key.to_ascii_lowercase(), value.to_owned());
        self.list.push(Setting {
            key,
            value,
            is_given,
        });
    }

    /// The options of ssh, scp and sftp.
    fn from_options(call: &Call) -> Self {
        let mut settings = Self::default();
        for jump in call.values("-J") {
            settings.add("proxyjump", jump, true);
        }
        for (key, value) in call.values("-o").filter_map(setting) {
            settings.add(key, value, true);
        }
        settings
    }

    fn add_file(&mut self, call: &mut Call, file: &str, alias: &str) {
        for content in call.read(file) {
            let mut applies = true;
            for (key, value) in content.lines().filter_map(setting) {
                match &*key.to_ascii_lowercase() {
                    "host" => applies = is_listed(value, alias),
                    "match" => applies = meets(value, alias),
                    "include" if applies => self.include(call, value, alias),
                    _ if applies => self.add(key, value, false),
                    _ => {}
                }
            }
        }
    }

    fn include(&mut self, call: &mut Call, files: &str, alias: &str) {
        for file in files.split_ascii_whitespace() {
            let from_home = file.strip_prefix("~/").map(Text::from);
            let file = call.in_home(&from_home.unwrap_or_else(|| path::join(".ssh", file)));
            self.includes += 1;
            if let Some(file) = file.filter(|_| self.includes <= MOST_STEPS) {
                self.add_file(call, &file, alias);
            }
        }
    }
}

/// Whether a list of patterns, some negated with `!`, covers `alias`.
fn is_listed(patterns: &str, alias: &str) -> bool {
    let mut listed = false;
    for pattern in patterns.split([' ', '\t', ',']) {
        match pattern.strip_prefix('!') {
            Some(negated) if wildcard_matches(negated, alias) => return false,
            Some(_) => {}
            None => listed |= wildcard_matches(pattern.trim_matches('"'), alias),
        }
    }
    listed
}

/// Whether a `Match` line holds, as far as its conditions are about the host.
fn meets(conditions: &str, alias: &str) -> bool {
    match conditions.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["all"] => true,
        ["host" | "originalhost" | "Host", patterns, ..] => is_listed(patterns, alias),
        _ => false,
    }
}

fn wildcard_matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.as_bytes(), name.as_bytes());
    let (mut in_pattern, mut in_name, mut retry) = (0, 0, None);
    while let Some(byte) = name.get(in_name) {
        match (pattern.get(in_pattern), retry) {
            (Some(b'*'), _) => {
                in_pattern += 1;
                retry = Some((in_pattern, in_name + 1));
            }
            (Some(wanted), _) if *wanted == b'?' || wanted.eq_ignore_ascii_case(byte) => {
                (in_pattern, in_name) = (in_pattern + 1, in_name + 1);
            }
            (_, Some((after_star, next))) => {
                (in_pattern, in_name) = (after_star, next);
                retry = Some((after_star, next + 1));
            }
            (_, None) => return false,
        }
    }
    pattern.iter().skip(in_pattern).all(|byte| *byte == b'*')
}

/// The host in `[ssh://][user@]host[:port][/path]`.
fn alias_of(destination: &str) -> &str {
    let location = destination
        .split_once("://")
        .map_or(destination, |(_, rest)| rest);
    let authority = location.split('/').next().unwrap_or(location);
    let server = authority.rsplit('@').next().unwrap_or(authority);
    match colon_fields(server)[..] {
        [host, _port] => host,
        _ => server,
    }
}

/// Contacts `destination` as ssh would for another program, such as git.
pub(super) fn connect(call: &mut Call, destination: &str) {
    connect_with(call, destination, Settings::default(), None, &mut 0);
}

fn connect_with(
    call: &mut Call,
    destination: &str,
    mut settings: Settings,
    file: Option<&str>,
    jumps: &mut usize,
) -> Settings {
    let alias = alias_of(destination);
    let files = match file {
        Some(file) => [Some(file.to_owned()), None],
        None => [
            call.in_home(".ssh/config"),
            Some("/etc/ssh/ssh_config".to_owned()),
        ],
    };
    for file in files.iter().flatten() {
        settings.add_file(call, file, alias);
    }
    let renamed = settings
        .get("hostname")
        .map(|name| name.value.replace("%h", alias));
    let host = renamed.as_deref().unwrap_or(alias);
    call.contacts.host(host);
    for jump in settings
        .get("proxyjump")
        .iter()
        .flat_map(|j| j.value.split(','))
    {
        *jumps += 1;
        if *jumps <= MOST_STEPS && alias_of(jump) != alias {
            connect_with(call, jump, Settings::default(), file, jumps);
        } else {
            call.contacts.host(alias_of(jump));
        }
    }
    for key in ["proxycommand", "localcommand", "knownhostscommand"] {
        if let Some(command) = settings.get(key) {
            let text = command
                .value
                .replace("%h", host)
                .replace("%n", alias)
                .replace("%p", "22");
            if command.is_given {
                call.hook(&text, &[]);
            } else {
                // The inner ssh would read the same file, and could match the same block for ever.
                let text = text.replacen("ssh ", "ssh -o ProxyCommand=none ", 1);
                call.side_job(Code::Configured(text), &[]);
            }
        }
    }
    settings
}

fn connect_by_options(call: &mut Call, destination: &str) -> Settings {
    let settings = Settings::from_options(call);
    connect_with(call, destination, settings, call.value("-F"), &mut 0)
}

pub(super) fn ssh(call: &mut Call) {
    let mut command = call.take_rest();
    let destination = call.operands().first().copied().unwrap_or_default();
    let settings = connect_by_options(call, destination);
    for Setting { key, value, .. } in &settings.list {
        match key.as_str() {
            "localforward" | "remoteforward" => call.apply(Role::Forward, &value.replace(' ', ":")),
            "setenv" => (shell_words::split(value).iter().flatten()).for_each(|v| call.assign(v)),
            "sendenv" => call.launch.pass.extend(value.split(' ').map(Text::from)),
            "remotecommand" if command.is_empty() => command.push(value.clone()),
            _ => {}
        }
    }
    if call.has_any("-n -f") {
        call.launch.stdin = Some(Text::new());
    }
    if destination.is_empty() || call.has_any("-N -W -s -O") {
        return;
    }
    if command.is_empty() {
        call.code(Dialect::Shell, Code::Stdin, &[]);
    } else {
        rest::start(call, Rest::Joined, &command);
    }
}

pub(super) fn sftp(call: &mut Call) {
    if let Some(destination) = call.operands().first() {
        connect_by_options(call, remote_place(destination).unwrap_or(destination));
    }
}

/// The server in `host:path` or a URL.
fn remote_place(word: &str) -> Option<&str> {
    match word.split_once("://") {
        Some((scheme, _)) if !scheme.contains('/') => Some(word),
        _ => remote_host(word),
    }
}

/// scp and rsync.
pub(super) fn copy(call: &mut Call) {
    let operands = call.operands();
    let mut servers: Vec<&str> = operands.iter().filter_map(|w| remote_place(w)).collect();
    let is_rsync = call.program.ends_with("rsync");
    if servers.is_empty() {
        // scp is no use without a server, so one of its unknown operands holds it.
        let may_be_remote = |word: &&&str| {
            let start = word.split('/').next().unwrap_or(word);
            start.has_open_hole() && (!is_rsync || word.is_wholly_unknown())
        };
        servers.extend(operands.iter().filter(may_be_remote));
    }
    for server in servers {
        if !is_rsync {
            connect_by_options(call, server);
            continue;
        }
        connect(call, server);
        let shell = call.value("-e").map(Text::from);
        if let Some(shell) = shell.or_else(|| call.variable("RSYNC_RSH")) {
            call.hook(&shell, &[alias_of(server).to_owned(), "true".to_owned()]);
        }
    }
    if is_rsync {
        rsync_helpers(call, &operands);
    }
    let only_lists = call.has_any("--dry-run --list-only");
    if operands.last().is_some_and(|w| remote_place(w).is_none()) && !only_lists {
        write_local_copies(call, &operands, is_rsync);
    }
}

/// The program at the far end, and the proxy on the way to a daemon.
fn rsync_helpers(call: &mut Call, operands: &[&str]) {
    if let Some(program) = call.value("--rsync-path") {
        call.launch.elsewhere = true;
        call.inline(Dialect::Shell, program, &[]);
        call.launch.elsewhere = false;
    }
    let is_daemon = |word: &&str| word.starts_with("rsync://") || word.contains("::");
    if operands.iter().any(is_daemon)
        && let Some(proxy) = call.variable("RSYNC_PROXY")
    {
        call.contacts.host(&proxy);
    }
}

fn write_local_copies<'a>(call: &mut Call<'a>, operands: &[&'a str], is_rsync: bool) {
    let remote_path = |word: &'a str| match remote_place(word) {
        Some(server) => word.get(server.len() + 1..).unwrap_or(word),
        None => word,
    };
    let paths: Vec<&str> = operands.iter().copied().map(remote_path).collect();
    let tree = call.has_any("-r -a");
    for (word, (source, target)) in operands.iter().zip(files::placements(call, &paths)) {
        // rsync copies the content of `folder/`, not the folder.
        let is_content = is_rsync && source.ends_with('/');
        let target = paths
            .last()
            .filter(|_| is_content)
            .map_or(&*target, |last| last);
        let change = match remote_place(word) {
            Some(_) => FileChange::Replace(call.around.download()),
            None => files::copied(call, source),
        };
        if call.has("--delete") {
            call.write(target, FileChange::Remove { tree: true });
        }
        call.write(target, change);
        if call.has("--remove-source-files") && remote_place(word).is_none() {
            call.write(source, FileChange::Remove { tree });
        }
    }
}
