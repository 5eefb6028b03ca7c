//! Connections through ssh, its own and those of other programs.

use super::config::Settings;
use super::*;
use crate::formats::ssh_config::{MATCH_COMMAND, Target};
use crate::model::host;
use crate::model::trust::Topic;
use crate::programs::families::http::downloads::{placed, save};

/// The host in `[ssh://][user@]host[:port][/path]`.
pub fn alias_of(destination: &str) -> &str {
    let server = server_of(destination);
    match colon_fields(server)[..] {
        [host, _port] => host,
        _ => server,
    }
}

/// Contacts `destination` as ssh would for another program, such as git.
pub fn connect(call: &mut Call, destination: &str) {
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
    let authority = without_scheme(destination)
        .split('/')
        .next()
        .unwrap_or_default();
    let given = settings.sure("user").map(|user| user.value.clone());
    let user = given
        .as_deref()
        .or(authority.rsplit_once('@').map(|(user, _)| user));
    let target = Target {
        alias,
        user: user.filter(|user| user.is_known()),
    };
    for file in files.iter().flatten() {
        settings.add_file(call, file, target, true);
    }
    let name = settings.sure("hostname").map_or("%h", |name| &name.value);
    let host = &name.replace("%h", alias);
    call.contacts.host(host);
    for other in settings
        .possible("hostname")
        .iter()
        .filter(|other| other.value != name)
    {
        call.contacts.host(&other.value.replace("%h", alias));
    }
    if *jumps == 0 {
        ask_password(call);
        if call.around.asks(Topic::Server) {
            call.whereabouts.server.push(host::normalise(host));
        }
    }
    let proxies = settings.possible("proxyjump");
    for jump in proxies.iter().flat_map(|list| list.value.split(',')) {
        *jumps += 1;
        // Jump hosts may name each other.
        if *jumps == Limit::JumpHosts.most() + 1 {
            call.give_up(Limit::JumpHosts);
        }
        if *jumps <= Limit::JumpHosts.most() && alias_of(jump) != alias {
            connect_with(call, jump, Settings::default(), file, jumps);
        } else {
            call.contacts.host(alias_of(jump));
        }
    }
    let keys = ["proxycommand", "localcommand", "knownhostscommand"];
    let conditions = settings
        .all()
        .filter(|setting| setting.key == MATCH_COMMAND);
    for command in conditions.chain(keys.iter().flat_map(|key| settings.possible(key))) {
        let text = command.value.replace("%h", host).replace("%n", alias);
        let mut text = text.replace("%p", "22");
        if !command.is_given {
            // The inner ssh would read the same file, and could match the same block for ever.
            text = text.replacen("ssh ", "ssh -o ProxyCommand=none ", 1);
        }
        call.side_job(command.code(text), &[]);
    }
    settings
}

/// Runs the program that ssh asks for a password, which it does only with a display or when told to.
fn ask_password(call: &mut Call) {
    let Some(program) = call.variable("SSH_ASKPASS") else {
        return;
    };
    let is_asked = match call.variable("SSH_ASKPASS_REQUIRE").as_deref() {
        Some("never") => false,
        Some("force") => true,
        _ => call.variable("DISPLAY").is_some(),
    };
    if is_asked && !call.around.is_inherited("SSH_ASKPASS") {
        call.side_job(Code::Configured(shell_words::quote(&program).into()), &[]);
    }
}

pub fn connect_by_options(call: &mut Call, destination: &str) -> Settings {
    let file = call.value(opt!("ssh -F"));
    connect_with(
        call,
        destination,
        Settings::from_options(call),
        file,
        &mut 0,
    )
}

pub fn ssh(call: &mut Call) {
    let mut command = call.take_rest();
    let destination = call.operands().first().copied().unwrap_or_default();
    let settings = connect_by_options(call, destination);
    for Setting { key, value, .. } in settings.all() {
        match key.as_str() {
            "localforward" | "remoteforward" => call.apply(Role::Forward, &value.replace(' ', ":")),
            "setenv" => (shell_words::split(value).iter().flatten()).for_each(|v| call.assign(v)),
            "sendenv" => call.launch.pass.extend(value.split(' ').map(Text::from)),
            "remotecommand" if command.is_empty() => command.push(value.clone()),
            _ => {}
        }
    }
    if call.has(opt!("ssh -n -f")) {
        call.launch.stdin = Some(Text::new());
    }
    if destination.is_empty() || call.has(opt!("ssh -N -W -s -O")) {
        return;
    }
    if command.is_empty() {
        call.code(Shell, Code::Stdin, &[]);
    } else {
        rest::start(call, Joined, &command);
    }
}

pub fn mosh(call: &mut Call) {
    let Some(destination) = call.operands().first().copied() else {
        return;
    };
    connect(call, destination);
    if let Some(shell) = call.value(opt!("mosh --ssh")) {
        call.hook(shell, &[destination.to_owned(), "true".to_owned()]);
    }
    if let Some(server) = call.value(opt!("mosh --server")) {
        call.inline(Shell, server, &[]);
    }
}

pub fn sftp(call: &mut Call) {
    mount(call);
    if let [source, target] = call.operands()[..] {
        fetch(
            call,
            source.rsplit(':').next().unwrap_or(source),
            Some(target),
        );
    }
    let batches = call.read(call.value(opt!("sftp -b")).unwrap_or("-"));
    for line in batches.iter().flat_map(|batch| batch.lines()) {
        let line = line.trim_start().trim_start_matches(['-', '@']);
        if let Some(command) = line.strip_prefix('!') {
            call.hook(command, &[]);
            continue;
        }
        let words = shell_words::split(line).unwrap_or_default();
        let words = words.iter().filter(|word| !word.starts_with('-'));
        match words.map(Text::as_str).collect::<Vec<_>>()[..] {
            ["get" | "reget" | "mget", source] => fetch(call, source, None),
            ["get" | "reget" | "mget", source, target] => fetch(call, source, Some(target)),
            ["put" | "reput" | "mput", source, ..] => call.sends_file(source),
            ["lcd", folder] => call.launch.directory = Some(call.located(folder)),
            _ => {}
        }
    }
}

/// Saves the remote file `source` as `target`, or in it if that is a folder.
fn fetch(call: &mut Call, source: &str, target: Option<&str>) {
    match target {
        Some(file) if !file.ends_with('/') && !call.is_folder(&call.located(file)) => {
            save(call, None, file)
        }
        folder => {
            let name = path::base_name(source).replace('*', &call.around.picked_name());
            save(call, None, &placed(folder, &name));
        }
    }
}

/// sshfs takes several settings in one `-o`, its own among those of ssh.
pub fn sshfs(call: &mut Call) {
    let Some(server) = call.operands().first().copied().and_then(remote_place) else {
        return mount(call);
    };
    let mut settings = Settings::default();
    let lists = call.values(opt!("sshfs -o"));
    for (key, value) in lists.flat_map(|list| list.split(',')).filter_map(setting) {
        match key {
            "ssh_command" => call.hook(value, &[server.to_owned(), "true".to_owned()]),
            _ => settings.give(key, value),
        }
    }
    connect_with(call, server, settings, call.value(opt!("sshfs -F")), &mut 0);
}

/// Connects to the server in the first operand.
pub fn mount(call: &mut Call) {
    if let Some(destination) = call.operands().first() {
        connect_by_options(call, remote_place(destination).unwrap_or(destination));
    }
}

/// The server in `host:path` or a URL.
pub fn remote_place(word: &str) -> Option<&str> {
    match word.split_once("://") {
        Some((scheme, _)) if !scheme.contains('/') => Some(word),
        _ => remote_host(word),
    }
}
