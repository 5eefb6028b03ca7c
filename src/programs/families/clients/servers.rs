//! Clients whose operands name a server in a way of their own.

use super::*;

pub fn netcat(call: &mut Call) {
    if !call.has(opt!("nc -l -U"))
        && let Some(host) = call.operands().first()
    {
        call.contacts.host(host);
        let reply = call.around.download();
        call.print(reply);
    } else if call.has(opt!("nc -l")) && !call.has(opt!("nc -U")) {
        // Whoever connects gets the input. An address to listen on says where they are.
        if let [address, _port] = call.operands()[..] {
            call.contacts.assume_receiver(address);
        } else {
            call.sends_file("-");
        }
    }
}

/// `TYPE:parameter:parameter,option,option`.
pub fn socat(call: &mut Call) {
    let mut files = Vec::new();
    for address in call.operands().iter().flat_map(|both| both.split("!!")) {
        let (address, options) = address.split_once(',').unwrap_or((address, ""));
        let Some((kind, parameters)) = address.split_once(':') else {
            if address.is_wholly_unknown() {
                call.contacts.host(address);
            }
            continue;
        };
        let kind = kind.to_ascii_uppercase();
        let (family, mode) = kind.split_once('-').unwrap_or((&kind, "CONNECT"));
        let hosts = match family.trim_end_matches(['4', '5', '6']) {
            "EXEC" | "SYSTEM" | "SHELL" => {
                call.hook(parameters.trim_matches(['"', '\'']), &[]);
                0
            }
            "CREATE" | "CREAT" | "OPEN" | "GOPEN" | "FILE" => {
                let writes =
                    |option| matches!(option, "creat" | "create" | "append" | "trunc" | "wronly");
                if family.starts_with("CREAT") || options.split(',').any(writes) {
                    call.touch(parameters);
                } else if call.operands().len() > 1 {
                    files.push(parameters);
                }
                0
            }
            _ if mode.ends_with("SERVER") => 0,
            _ if mode.ends_with("LISTEN") || mode.starts_with("RECV") || mode == "L" => 0,
            "TCP" | "UDP" | "SCTP" | "DCCP" | "UDPLITE" | "IP" | "OPENSSL" | "SSL" | "DTLS" => 1,
            "PROXY" | "SOCKS" | "SOCKS4A" => 2,
            _ => 0,
        };
        // A proxy's port may stand between it and the target.
        let is_port = |at, field: &str| at > 0 && field.parse::<u16>().is_ok();
        let fields = colon_fields(parameters).into_iter().enumerate();
        let names = fields.filter(|&(at, field)| !is_port(at, field));
        for (_, host) in names.take(hosts) {
            call.contacts.host(host);
        }
    }
    for file in files {
        match call.contacts.so_far() {
            [] => call.shows(file),
            _ => call.sends_file(file),
        }
    }
}

/// The files that an FTP client puts on its server by `commands`, or else by those on its input.
pub fn transfers(call: &mut Call, commands: &[&str]) {
    if !call.follows_files() {
        return;
    }
    let scripts = match commands {
        [] => call.read("-"),
        _ => vec![commands.join("\n")],
    };
    for command in scripts.iter().flat_map(|script| script.split([';', '\n'])) {
        let words = shell_words::split(command).unwrap_or_default();
        let mut names = words.iter().skip(1).filter(|word| !word.starts_with('-'));
        match words.first().map_or("", Text::as_str) {
            "mput" => names.for_each(|file| call.sends_file(file)),
            "mirror" if !words.iter().any(|word| has_word("-R --reverse", word)) => {}
            "put" | "send" | "append" | "mirror" => {
                call.sends_file(names.next().map_or(".", Text::as_str))
            }
            _ => {}
        }
    }
}

/// Looking a name up does not contact it, but `@server` is contacted.
pub fn dig(call: &mut Call) {
    let words = call.operands().into_iter();
    let servers = words.filter_map(|word| word.strip_prefix('@'));
    servers.for_each(|server| call.contacts.host(server));
}

/// The hosts at the start of each line of the files after `-f`.
pub fn listed(call: &mut Call) {
    for file in call.values(opt!("ssh-keyscan -f")) {
        for content in call.read(file) {
            let lines = content.trim_start_matches('\u{FEFF}').lines();
            let firsts = lines.filter_map(|line| line.split_whitespace().next());
            firsts
                .filter(|word| !word.starts_with('#'))
                .for_each(|hosts| call.contacts.hosts(hosts));
        }
    }
}
