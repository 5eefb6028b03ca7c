//! What gh and glab contact, start and save.

use super::helpers::start_first;
use super::*;
use crate::programs::catalog::scan::scan;
use crate::programs::families::http::downloads::{placed, save};

/// Contacts the server of a URL, `host:path` or `HOST/OWNER/NAME`.
fn contact(call: &mut Call, repository: &str) {
    if repository.contains("://") {
        call.contacts.url(repository);
    } else if let Some(server) = remote_host(repository) {
        call.contacts.host(server);
    } else if let [host, _, _, ..] = repository.split('/').collect::<Vec<_>>()[..] {
        // GitLab's groups nest, so there the first name is a host only if it looks like one.
        if !host.starts_with('.')
            && (!is_gitlab(call) || host.contains('.') || host.has_open_hole())
        {
            call.contacts.host(host);
        }
    }
}

fn is_gitlab(call: &Call) -> bool {
    (call.scan.rows()).any(|row| row.option("$GITLAB_HOST").is_some())
}

/// What every verb that goes online does.
pub fn plain(call: &mut Call) {
    call.contacts.assume_receiver(match call.subcommand() {
        _ if is_gitlab(call) => "gitlab.com",
        "api" => "api.github.com",
        _ => "github.com",
    });
    let named = call.value(opt!("gh -R")).map(Text::from);
    if let Some(repository) = named.or_else(|| call.variable("GH_REPO")) {
        contact(call, &repository);
    }
    if call.has(opt!("gh pr create --editor")) {
        start_first(call, "GH_EDITOR GIT_EDITOR VISUAL EDITOR");
    }
    start_first(call, "GH_PAGER");
    let browses = call.subcommand() == "browse" && !call.has(opt!("gh browse -n"));
    if browses || call.has(opt!("gh --web")) {
        start_first(call, "GH_BROWSER BROWSER");
    }
}

/// An alias or an extension, which may ask the server that `variable` names.
pub fn extension(call: &mut Call, variable: &str) {
    if !call.operands().is_empty() {
        plain(call);
        for server in call.around.variable(variable) {
            call.contacts.hosts(&server);
        }
        call.contacts.add_proxies(true, call.around);
    }
}

pub fn on_url(call: &mut Call) {
    plain(call);
    for operand in call.operands() {
        call.contacts.argument(operand);
    }
}

pub fn on_repository(call: &mut Call) {
    let source = call.value(opt!("gh repo sync --source"));
    match call.operands().first() {
        Some(repository) => contact(call, repository),
        None => plain(call),
    }
    if let Some(source) = source {
        contact(call, source);
    }
}

pub fn transfer(call: &mut Call) {
    on_url(call);
    if let Some(repository) = call.operands().get(1) {
        contact(call, repository);
    }
}

pub fn clone(call: &mut Call) {
    let mut operands = call.operands();
    operands.truncate(call.scan.before_dashes.unwrap_or(usize::MAX));
    clone_into(call, &operands);
}

fn clone_into(call: &mut Call, operands: &[&str]) {
    let Some(source) = operands.first() else {
        return;
    };
    contact(call, source);
    if let Some(folder) = operands.get(1).copied().or(remotes::clone_name(source)) {
        call.write(folder, FileChange::MakeFolder);
        repositories::cloned(call, source, folder);
    }
}

/// `gh pr checkout`, whose operand is a number, a URL or a branch.
pub fn checkout(call: &mut Call) {
    on_url(call);
    check_out(call, call.operands().first().copied());
}

fn check_out(call: &mut Call, request: Option<&str>) {
    let is_number = |word: &str| word.trim_start_matches(['#', '!']).parse::<u64>().is_ok();
    let branch = request.filter(|word| !is_number(word) && !word.contains(':'));
    let name = call.value(opt!("gh pr checkout -b")).or(branch);
    if !call.has(opt!("gh pr checkout --worktree")) {
        heads::check_out_for_review(call, name, call.has(opt!("gh pr checkout --detach")));
    }
}

pub fn develop(call: &mut Call) {
    on_url(call);
    if call.has(opt!("gh issue develop -c")) {
        heads::check_out_for_review(call, call.value(opt!("gh issue develop -n")), false);
    }
}

/// glab's nouns, whose first operand is the verb.
pub fn gitlab(call: &mut Call) {
    match (call.subcommand(), &call.operands()[..]) {
        ("repo", ["clone", operands @ ..]) => clone_into(call, operands),
        ("mr", ["checkout", request @ ..]) => {
            on_url(call);
            check_out(call, request.first().copied());
        }
        ("repo", [_, repository, ..]) => contact(call, repository),
        _ => on_url(call),
    }
}

/// Assets and artifacts, whose names are known only if a pattern spells them.
pub fn download(call: &mut Call) {
    plain(call);
    if let Some(file) = call.value(opt!("gh release download -O")) {
        return save(call, None, file);
    }
    let folder = call.value(opt!("gh release download -D"));
    let mut patterns: Vec<&str> = call.values(opt!("gh release download -p")).collect();
    if patterns.is_empty() && folder.is_some() {
        patterns.push("*");
    }
    for pattern in patterns {
        let name = pattern.replace(['*', '?'], &call.around.picked_name());
        save(call, None, &placed(folder, &name));
    }
}

pub fn attestation(call: &mut Call) {
    plain(call);
    for image in call
        .operands()
        .iter()
        .filter_map(|word| word.strip_prefix("oci://"))
    {
        call.contacts.image(image);
    }
}

/// `gh codespace ssh`, whose words are those that ssh takes after the destination.
pub fn codespace(call: &mut Call) {
    let words = prefixed(&["codespace"], &call.take_rest());
    let Some(ssh) = call.catalog.find("ssh") else {
        return;
    };
    let read = scan(ssh, &words, &[]);
    for item in &read.items {
        call.apply(item.role, item.value.unwrap_or_default());
    }
    if let Some((_, command)) = &read.rest {
        rest::start(call, Joined, command);
    }
}
