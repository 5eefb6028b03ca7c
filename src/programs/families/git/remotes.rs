//! The servers that git contacts.

use super::config::Config;
use super::helpers::local;
use super::*;
use crate::programs::families::ssh::connection as ssh;

/// Contacts a remote's URLs, or the repository at a URL or path.
pub fn contact(call: &mut Call, config: &Config, remote: &str, pushes: bool) {
    let push_urls = config.list(&format!("remote.{remote}.pushurl"));
    let mut urls = match pushes && !push_urls.is_empty() {
        true => push_urls,
        false => config.list(&format!("remote.{remote}.url")),
    };
    if urls.is_empty() {
        urls.push(remote);
    } else if !pushes && !config.is_in_doubt {
        // A fetch uses only the URL that was set first.
        urls.drain(..urls.len() - 1);
    }
    let keys = [&format!("remote.{remote}.proxy"), "http.proxy"];
    let mut proxy = keys.iter().find_map(|key| Some(&*config.get(key)?.value));
    for url in urls {
        let url = rewritten(config, url, pushes);
        let scheme = url.split_once("://").map(|(scheme, _)| scheme);
        if let Some(command) = url.strip_prefix("ext::") {
            call.hook(command, &[]);
        } else if scheme.is_some_and(|scheme| !scheme.contains("ssh")) {
            // A remote helper's name may come first: `helper::https://…`.
            let helper = scheme.and_then(|scheme| scheme.rfind("::"));
            call.contacts
                .url(url.split_at(helper.map_or(0, |at| at + 2)).1);
            match scheme {
                Some("git") => proxy_command(call, config),
                Some("file") => {}
                _ => helpers::ask_password(call, config),
            }
            for entry in config.list("http.curloptresolve") {
                call.contacts.resolve(entry);
            }
            let scoped = (config.each("http", "proxy")).filter(|(at, _)| url.starts_with(at));
            proxy = scoped.last().map(|(_, proxy)| proxy).or(proxy);
        } else if let Some(server) = scheme.map(|_| &*url).or(remote_host(&url)) {
            ssh::connect(call, server);
            let server = without_scheme(server);
            let server = server.split(['/', ':']).next().unwrap_or(server);
            ssh_command(call, config, &[server.to_owned(), "true".to_owned()]);
        } else if let Some(start) = url.split('/').next().filter(|s| s.has_open_hole()) {
            call.contacts.host(start);
        } else if !url.contains('/') {
            ssh_command(call, config, &[]);
        }
    }
    if let Some(proxy) = proxy {
        call.contacts.proxy(proxy);
    }
}

/// Runs the program that makes the connection for a `git://` URL.
fn proxy_command(call: &mut Call, config: &Config) {
    if let Some(program) = call.variable("GIT_PROXY_COMMAND") {
        return call.hook(&shell_words::quote(&program), &[]);
    }
    for setting in config
        .settings
        .iter()
        .filter(|one| one.key == "core.gitproxy")
    {
        let program = setting.value.split(" for ").next().unwrap_or_default();
        if !matches!(program, "" | "none") {
            call.side_job(setting.code(shell_words::quote(program).into()), &[]);
        }
    }
}

/// Runs the command that stands in for ssh.
fn ssh_command(call: &mut Call, config: &Config, args: &[Text]) {
    let commands = call.around.variable("GIT_SSH_COMMAND");
    if !commands.is_empty() {
        commands.iter().for_each(|command| call.hook(command, args));
    } else if let Some(setting) = config.get("core.sshcommand") {
        call.side_job(setting.code(with_arguments(&setting.value, args)), args);
    } else if let Some(program) = call.variable("GIT_SSH") {
        call.hook(&shell_words::quote(&program), args);
    }
}

/// `url` after the longest `insteadOf` that fits it.
fn rewritten(config: &Config, url: &str, pushes: bool) -> Text {
    let longest = |name| {
        let rules = config.each("url", name);
        let fitting = rules.filter_map(|(base, start)| Some((base, url.strip_prefix(start)?)));
        fitting.min_by_key(|(_, rest)| rest.len())
    };
    let rule = pushes.then(|| longest("pushinsteadof")).flatten();
    let (base, rest) = rule.or_else(|| longest("insteadof")).unwrap_or(("", url));
    [base, rest].concat()
}

/// Subcommands whose first operand, if any, is a remote.
pub fn fetch(call: &mut Call) {
    local(call);
    let config = Config::load(call);
    let subcommand = call.subcommand();
    let pushes = matches!(subcommand, "push" | "send-pack");
    let mut remotes = call.operands();
    if subcommand == "archive" {
        remotes = call.values(opt!("git archive --remote")).collect();
    } else if (call.has(opt!("git fetch --all")) && !pushes)
        || (subcommand == "update" && remotes.is_empty())
    {
        remotes = config.each("remote", "url").map(|(name, _)| name).collect();
    } else if remotes.is_empty() && subcommand != "show" {
        let named = call.value(opt!("git push --repo"));
        remotes.push(named.unwrap_or(config.default_remote(config.branch.as_deref(), pushes)));
    } else if !call.has(opt!("git fetch -m")) && call.scan.subcommands.len() == 1 {
        remotes.truncate(1);
    }
    for remote in remotes {
        match config.get(&format!("remotes.{remote}")) {
            Some(group) => (group.value.split(' ')).for_each(|r| contact(call, &config, r, false)),
            None => contact(call, &config, remote, pushes),
        }
    }
}

/// Subcommands that have a remote among other operands.
pub fn among_operands(call: &mut Call) {
    local(call);
    let mut config = Config::load(call);
    let pushes = call.subcommand() == "push";
    if call.scan.subcommands.first() == Some(&"lfs") {
        if config.get("lfs.url").is_none() {
            config.add_file(call, &call.located(".lfsconfig"));
        }
        let own = config.get("lfs.pushurl").filter(|_| pushes);
        if let Some(server) = own.or(config.get("lfs.url")) {
            return call.contacts.url(&server.value);
        }
    }
    let remote = match (&call.scan.subcommands[..], &call.operands()[..]) {
        (["request-pull"], &[_, remote, ..])
        | (["subtree", _], &[remote, _, ..])
        | (["lfs", _], &[remote, ..]) => remote,
        (["remote", _], &[remote, ..]) if call.has(opt!("git remote set-head -a")) => remote,
        (["lfs", _], []) => config.default_remote(config.branch.as_deref(), pushes),
        _ => return,
    };
    if let (["subtree", "push"], [_, branch]) = (&call.scan.subcommands[..], &call.operands()[..]) {
        let branch = branch
            .rsplit(':')
            .next()
            .unwrap_or(branch)
            .trim_start_matches('+');
        push::report(
            call,
            Some(remote),
            &[&format!(":{}{branch}", refs::BRANCHES)],
        );
    }
    contact(call, &config, remote, pushes);
}

/// The folder that a clone of `source` makes unless it is told another.
pub fn clone_name(source: &str) -> Option<&str> {
    let source = source.trim_end_matches('/').trim_end_matches(".git");
    let name = source.trim_end_matches('/').rsplit(['/', ':']).next()?;
    (name.is_known() && !matches!(name, "" | "." | "..")).then_some(name)
}

pub fn clone(call: &mut Call) {
    local(call);
    let config = Config::load(call);
    let operands = call.operands();
    if let Some(url) = operands.first() {
        contact(call, &config, url, false);
    }
    if let Some(apart) = call.value(opt!("git clone --separate-git-dir")) {
        call.write(apart, FileChange::MakeFolder);
    }
    if let [source] = operands[..]
        && let Some(name) = clone_name(source)
    {
        let is_bare = call.has(opt!("git clone --bare --mirror"));
        let folder = [name, if is_bare { ".git" } else { "" }].concat();
        call.write(&folder, FileChange::MakeFolder);
        repositories::cloned(call, source, &folder);
    }
    if let [source, folder, ..] = operands[..] {
        call.write(folder, FileChange::MakeFolder);
        repositories::cloned(call, source, folder);
        // Only a clone of scratch work is scratch work.
        let source = call.located(source);
        if call.around.is_scratch(&source) || call.around.is_scratch(&path::join(&source, ".git")) {
            call.write(&path::join(folder, ".git"), FileChange::MakeFolder);
        }
    }
}

/// `git submodule update`, which fetches what `.gitmodules` lists.
pub fn submodules(call: &mut Call) {
    local(call);
    let mut config = Config::load(call);
    config.add_file(call, &call.located(".gitmodules"));
    let chosen = call.operands();
    for (name, url) in config.each("submodule", "url") {
        let folder = config.get(&format!("submodule.{name}.path"));
        let folder = folder.map_or(name, |setting| &setting.value);
        let is_chosen = |path: &&str| folder.starts_with(&path::normalise(path));
        if chosen.is_empty() || chosen.iter().any(is_chosen) {
            contact(call, &config, url, false);
        }
    }
}

/// `git send-email` and `imap-send`, whose servers are in the settings.
pub fn mail(call: &mut Call) {
    local(call);
    let config = Config::load(call);
    let key = match call.subcommand() {
        "imap-send" => "imap.host",
        _ => "sendemail.smtpserver",
    };
    if let Some(server) = config.get(key).filter(|_| !call.contacts.names_server) {
        call.contacts.hosts(&server.value);
    }
}
