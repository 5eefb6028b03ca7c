//! git's aliases, and the settings and files that it changes.

use super::checkouts::Repository;
use super::config::{Config, assignment, removal};
use super::helpers::local;
use super::*;
use crate::formats::git_config::stanza;
use crate::programs::families::files::patches;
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
    if (call.given(opt!("git remote add --mirror"))).any(|it| it.value != Some("fetch")) {
        set(call, &format!("remote.{name}.mirror"), "true");
    }
}

/// `git remote remove`, and `rename`, which keeps the settings under the new name.
pub fn drop_remote(call: &mut Call) {
    let operands = call.operands();
    let Some(old) = operands.first() else { return };
    let (config, section) = (Config::load(call), format!("remote.{old}"));
    let mut settings = config.without_section(&section);
    if let Some(new) = operands.get(1) {
        settings += &config.section_as(&section, &format!("remote.{new}"));
        let followers = config.each("branch", "remote").filter(|(_, it)| it == old);
        settings.extend(followers.map(|(it, _)| assignment(&format!("branch.{it}.remote"), new)));
    }
    append_settings(call, settings);
}

/// Gives `key` a value, which replaces the earlier ones unless it is to be added.
fn set(call: &mut Call, key: &str, value: &str) {
    let setting = match call.has(opt!("git config --add")) {
        true => stanza(key, value),
        false => assignment(key, value),
    };
    append_settings(call, setting);
}

/// Removes a section, or with a `new` name renames it.
fn move_section(call: &mut Call, old: &str, new: Option<&&str>) {
    let config = Config::load(call);
    let copy = new.map(|new| config.section_as(old, new));
    append_settings(
        call,
        config.without_section(old) + &copy.unwrap_or_default(),
    );
}

pub fn config(call: &mut Call) {
    local(call);
    let reads = opt!(
        "git config --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l"
    );
    let unsets = call.has(opt!("git config --unset --unset-all"));
    match call.operands()[..] {
        _ if call.has(reads) => print_settings(call),
        ["get" | "list", ..] => print_settings(call),
        ["unset", key, ..] => append_settings(call, removal(key)),
        [key, ..] if unsets => append_settings(call, removal(key)),
        ["remove-section" | "rename-section", old, ref new @ ..] => {
            move_section(call, old, new.first())
        }
        [old, ref new @ ..] if call.has(opt!("git config --remove-section --rename-section")) => {
            move_section(call, old, new.first())
        }
        ["set", key, value, ..] | [key, value, ..] => set(call, key, value),
        ["edit"] => append_settings(call, Text::new()),
        _ if call.has(opt!("git config -e")) => append_settings(call, Text::new()),
        _ => print_settings(call),
    }
}

fn print_settings(call: &mut Call) {
    (call.value(opt!("git config -f")).into_iter()).for_each(|file| call.shows(file));
}

pub fn remove(call: &mut Call) {
    local(call);
    if call.has(opt!("git rm --cached -n")) {
        return;
    }
    let change = FileChange::Remove {
        tree: call.has(opt!("git rm -r")),
    };
    for word in call.operands() {
        let folder = call.located(word);
        if !call.holds(&folder, ".git/HEAD") {
            call.write(word, change.clone());
            continue;
        }
        // The repository itself stays.
        let names = call.around.names_in(&folder, Limit::Search.most());
        if names.len() >= Limit::Search.most() {
            call.give_up(Limit::Search);
        }
        for name in names.iter().filter(|name| *name != ".git") {
            call.write(&path::join(word, name), change.clone());
        }
    }
}

pub fn apply(call: &mut Call) {
    patches::apply_diffs(call, &call.operands(), Some(1));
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
