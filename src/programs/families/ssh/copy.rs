//! scp and rsync.

use super::connection::{alias_of, connect, connect_by_options, remote_place};
use super::filters::Filters;
use super::*;
use crate::programs::families::files::changes as files;
use crate::programs::families::http::downloads::placed;

pub fn scp(call: &mut Call) {
    // scp is no use without a server, so one of its unknown operands holds it.
    let may_be_remote = |word: &str| word.split('/').next().unwrap_or(word).has_open_hole();
    for server in servers(call, may_be_remote) {
        connect_by_options(call, server);
    }
    let recurses = call.has(opt!("scp -r"));
    for source in uploaded(call) {
        let text = call.secrets_in(source, |_, _| recurses);
        call.sends(text);
    }
    write_local_copies(call, false);
}

pub fn rsync(call: &mut Call) {
    for server in servers(call, |word| {
        word.has_open_hole() && word.is_wholly_unknown()
    }) {
        connect(call, server);
        let shell = call.value(opt!("rsync -e")).map(Text::from);
        if let Some(shell) = shell.or_else(|| call.variable("RSYNC_RSH")) {
            call.hook(&shell, &[alias_of(server).to_owned(), "true".to_owned()]);
        }
    }
    rsync_helpers(call, &call.operands());
    if !call.has(opt!("rsync --dry-run --list-only")) {
        let sources = uploaded(call);
        if !sources.is_empty() && call.follows_files() {
            let mut filters = Filters::of(call);
            for source in sources {
                let text = filters.secrets_in(call, source);
                call.sends(text);
            }
        }
        write_local_copies(call, true);
        write_beside(call);
        if call.has(opt!("rsync --remove-source-files")) {
            let mut sources = call.operands();
            sources.pop();
            sources.retain(|source| remote_place(source).is_none());
            let tree = call.has(opt!("rsync -r -a"));
            call.write_all(&sources, &FileChange::Remove { tree });
        }
    }
}

/// The local sources, if the destination is on a server or may be.
fn uploaded<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let mut sources = call.operands();
    let is_remote = |target: &str| {
        let is_open = target.split('/').next().unwrap_or(target).has_open_hole();
        remote_place(target).is_some() || (is_open && !call.contacts.so_far().is_empty())
    };
    let goes_out = sources.pop().is_some_and(is_remote);
    sources.retain(|source| goes_out && remote_place(source).is_none());
    sources
}

/// The folders for backups and unfinished files, which lie in the destination unless they are absolute.
fn write_beside(call: &mut Call) {
    let operands = call.operands();
    let Some(target) = operands.last().filter(|last| remote_place(last).is_none()) else {
        return;
    };
    for folder in call.values(opt!("rsync --backup-dir --partial-dir -T")) {
        let file = placed(
            Some(&path::join(target, folder)),
            &call.around.picked_name(),
        );
        call.touch(&file);
    }
}

/// The servers among the operands, or else the operands that may hold one.
fn servers<'a>(call: &Call<'a>, may_be_remote: fn(&str) -> bool) -> Vec<&'a str> {
    let operands = call.operands();
    let mut servers: Vec<&str> = operands.iter().filter_map(|w| remote_place(w)).collect();
    if servers.is_empty() {
        servers.extend(operands.iter().filter(|word| may_be_remote(word)));
    }
    servers
}

/// The program at the far end, and the proxy on the way to a daemon.
fn rsync_helpers(call: &mut Call, operands: &[&str]) {
    if let Some(program) = call.value(opt!("rsync --rsync-path")) {
        call.launch.elsewhere = true;
        call.inline(Shell, program, &[]);
        call.launch.elsewhere = false;
    }
    if let Some(server) = call
        .value(opt!("rsync --files-from"))
        .and_then(remote_place)
    {
        connect(call, server);
    }
    let is_daemon = |word: &&&str| word.starts_with("rsync://") || word.contains("::");
    let Some(daemon) = operands
        .iter()
        .find(is_daemon)
        .and_then(|word| remote_place(word))
    else {
        return;
    };
    if let Some(proxy) = call.variable("RSYNC_PROXY") {
        call.contacts.host(&proxy);
    }
    if let Some(command) = call.variable("RSYNC_CONNECT_PROG") {
        call.hook(&command.replace("%H", alias_of(daemon)), &[]);
    }
}

fn write_local_copies<'a>(call: &mut Call<'a>, slash_means_content: bool) {
    let operands = call.operands();
    let target = operands.last();
    if target.is_none_or(|last| remote_place(last).is_some()) {
        return;
    }
    let remote_path = |word: &'a str| match remote_place(word) {
        Some(server) => word.get(server.len() + 1..).unwrap_or(word),
        None => word,
    };
    let paths: Vec<&str> = operands.iter().copied().map(remote_path).collect();
    for (word, (source, target)) in operands.iter().zip(files::placements(call, &paths)) {
        // rsync copies the content of `folder/`, not the folder.
        let is_content = slash_means_content && source.ends_with('/');
        let folder = paths.last().copied().filter(|_| is_content);
        let target = folder.unwrap_or(&target);
        if call.has(opt!(
            "rsync --delete --del --delete-before --delete-delay --delete-after --delete-excluded"
        )) {
            Filters::of(call).delete_in(call, target);
        }
        if remote_place(word).is_some() {
            let content = call.around.download();
            call.write(target, FileChange::Replace(content));
        } else if slash_means_content && call.follows_files() {
            Filters::of(call).copy(call, source, target);
        } else {
            call.write(target, files::copied(call, source));
        }
    }
}
