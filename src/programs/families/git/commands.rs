//! git's aliases, and the settings and files that it changes.

use super::checkouts::Repository;
use super::config::Config;
use super::helpers::local;
use super::*;
use crate::formats::git_config::stanza;
use crate::programs::families::files::{changes, patches};
use crate::programs::families::http::downloads::placed;

/// A subcommand that the table lacks is an alias, or a program with no table.
pub fn alias(call: &mut Call) {
    let words = call.take_rest();
    let Some((name, args)) = words.split_first() else {
        return;
    };
    let config = Config::load(call);
    let Some(alias) = config.get(&format!("alias.{}", name.to_ascii_lowercase())) else {
        return call.unexplained(args);
    };
    if let Some(text) = alias.value.strip_prefix('!') {
        return call.code(Shell, alias.code(with_arguments(text, args)), args);
    }
    let expansion = shell_words::split(&alias.value).unwrap_or_default();
    // git refuses an alias that names itself.
    if expansion.first() != Some(name) {
        let settings = call
            .values(opt!("git -c"))
            .flat_map(|setting| ["-c", setting]);
        let front: Vec<&str> = ["git"].into_iter().chain(settings).collect();
        call.run(prefixed(&front, &[&expansion, args].concat()));
    }
}

/// `git rev-parse --show-toplevel` prints a folder on this machine.
pub fn rev_parse(call: &mut Call) {
    local(call);
    if call.has(opt!("git rev-parse --show-toplevel"))
        && call.has_only(opt!("git rev-parse -C --show-toplevel"))
        && call.operands().is_empty()
    {
        let top = call.nearest_folder(|call, folder| call.holds(folder, ".git"));
        let top = top.unwrap_or_else(|| format!("/{}", call.around.picked_name()));
        call.print(top + "\n");
    }
}

/// Records a change of configuration, so that later commands see it.
fn append_settings(call: &mut Call, settings: Text) {
    let named = call.value(opt!("git config -f"));
    let file = if named.is_some() && call.subcommand() == "config" {
        named.map(Text::from)
    } else if call.has(opt!("git config --global")) {
        (call.variable("GIT_CONFIG_GLOBAL")).or_else(|| call.in_home(".gitconfig"))
    } else if call.has(opt!("git config --system")) {
        Some(config::system_file(call))
    } else {
        let folder = Repository::find(call).map(|repository| repository.common);
        Some(path::join(folder.as_deref().unwrap_or(".git"), "config"))
    };
    if let Some(file) = file {
        call.write(&file, FileChange::Append(settings));
    }
}

/// `git remote add` and `set-url`, which contact nothing unless told to fetch.
pub fn remote(call: &mut Call) {
    let [name, url, ..] = call.operands()[..] else {
        return;
    };
    if call.has(opt!("git remote add -f")) {
        let config = Config::load(call);
        remotes::contact(call, &config, url, false);
    }
    let is_push = call.has(opt!("git remote add --push"));
    let key = format!("remote.{name}.{}url", if is_push { "push" } else { "" });
    set(call, &key, url);
}

/// `git remote remove`, and `rename`, which keeps the URLs under the new name.
pub fn drop_remote(call: &mut Call) {
    let operands = call.operands();
    let Some(old) = operands.first() else { return };
    let (config, mut settings) = (Config::load(call), Text::new());
    for name in ["url", "pushurl"] {
        let key = format!("remote.{old}.{name}");
        settings += &stanza(&key, "");
        if let Some(new) = operands.get(1) {
            let urls = config.list(&key).into_iter().rev();
            settings.extend(urls.map(|url| stanza(&format!("remote.{new}.{name}"), url)));
        }
    }
    append_settings(call, settings);
}

/// Gives `key` a value, which replaces the earlier ones unless it is to be added.
fn set(call: &mut Call, key: &str, value: &str) {
    let reset = (!call.has(opt!("git config --add"))).then(|| stanza(key, ""));
    append_settings(call, reset.unwrap_or_default() + &stanza(key, value));
}

pub fn config(call: &mut Call) {
    local(call);
    let reads = opt!(
        "git config --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l"
    );
    let unsets = call.has(opt!("git config --unset --unset-all"));
    match call.operands()[..] {
        _ if call.has(reads) => {}
        ["get" | "list", ..] => {}
        ["unset", key, ..] => append_settings(call, stanza(key, "")),
        [key, ..] if unsets => append_settings(call, stanza(key, "")),
        ["set", key, value, ..] | [key, value, ..] => set(call, key, value),
        ["edit"] => append_settings(call, Text::new()),
        _ if call.has(opt!("git config -e --remove-section")) => append_settings(call, Text::new()),
        _ => {}
    }
}

/// `git checkout` and `git restore`, for the files that they are given.
pub fn checkout(call: &mut Call) {
    local(call);
    let operands = call.operands();
    let first_file = match call.scan.before_dashes {
        _ if call.has(opt!("git checkout -b -B --orphan")) => return,
        _ if call.has(opt!("git restore -S")) && !call.has(opt!("git restore -W")) => return,
        _ if call.subcommand() == "restore" => 0,
        Some(count) => count,
        None => usize::from(operands.first().is_some_and(|word| {
            operands.len() > 1 || call.around.file_kind(&call.located(word)).is_none()
        })),
    };
    for file in operands.iter().skip(first_file) {
        call.touch(file);
    }
}

pub fn remove(call: &mut Call) {
    if !call.has(opt!("git rm --cached -n")) {
        changes::remove(call);
    }
}

/// A new repository hides the remotes of any that encloses it.
pub fn init(call: &mut Call) {
    let folder = call.operands().first().copied();
    if let Some(folder) = folder {
        call.write(folder, FileChange::MakeFolder);
    }
    if let Some(apart) = call.value(opt!("git init --separate-git-dir")) {
        call.write(apart, FileChange::MakeFolder);
    }
    if call.has_only(opt!("git init -C -c -q -b")) {
        let repository = path::join(folder.unwrap_or("."), ".git");
        call.write(&repository, FileChange::MakeFolder);
    }
}

pub fn apply(call: &mut Call) {
    patches::apply_diffs(call, &call.operands(), Some(1));
}

pub fn worktree(call: &mut Call) {
    local(call);
    match (call.subcommand(), &call.operands()[..]) {
        ("add", [folder, ..]) => {
            let owner = Repository::find(call).map(|repository| repository.common);
            let pointer = format!(
                "gitdir: {}\n",
                owner.unwrap_or_else(|| call.around.absolute(".git"))
            );
            call.write(folder, FileChange::MakeFolder);
            call.write(&path::join(folder, ".git"), FileChange::Replace(pointer));
        }
        ("move", [old, new]) => {
            call.touch(old);
            call.write(new, FileChange::MakeFolder);
        }
        // What it holds is git's own copy, so only the folder counts.
        ("remove", [folder]) => call.touch(folder),
        _ => {}
    }
}

/// Subcommands that write files under names of their own choice.
pub fn report(call: &mut Call) {
    local(call);
    if !call.has(opt!("git format-patch --stdout --output")) {
        let ending = match call.subcommand() {
            "format-patch" => ".patch",
            "bugreport" => ".txt",
            _ => ".zip",
        };
        let name = call.around.picked_name() + ending;
        let folder = call.value(opt!("git format-patch -o"));
        call.touch(&placed(folder, &name));
    }
}

/// `git checkout-index`, whose prefix comes before each file's name.
pub fn export(call: &mut Call) {
    local(call);
    let prefix = call.value(opt!("git checkout-index --prefix"));
    for file in call.operands() {
        call.touch(&[prefix.unwrap_or_default(), file].concat());
    }
    if let Some(prefix) = prefix.filter(|_| call.has(opt!("git checkout-index -a"))) {
        let name = call.around.picked_name();
        call.touch(&[prefix, &name].concat());
    }
}
