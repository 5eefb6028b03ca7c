//! The programs that git starts because a setting or a variable names them.

use super::config::Config;
use super::*;
use crate::glob::partial;

/// Settings whose value is a command. A `*` stands for any subsection, or for none.
const COMMAND_KEYS: &str = "core.editor core.pager core.fsmonitor core.askpass \
    core.alternaterefscommand sequence.editor interactive.difffilter diff.external diff.*.command \
    diff.*.textconv filter.*.clean filter.*.smudge filter.*.process merge.*.driver difftool.*.cmd \
    difftool.*.path mergetool.*.cmd mergetool.*.path browser.*.cmd browser.*.path man.*.cmd \
    man.*.path guitool.*.cmd gpg.*.program gpg.ssh.defaultkeycommand gc.recentobjectshook \
    imap.tunnel sendemail.*.cccmd sendemail.*.tocmd sendemail.*.headercmd sendemail.*.sendmailcmd \
    remote.*.uploadpack remote.*.receivepack tar.*.command trailer.*.cmd trailer.*.command \
    uploadpack.packobjectshook pager.*";
/// Variables that name a file to log to, if their value is an absolute path.
const TRACES: &str = "GIT_TRACE GIT_TRACE_FSMONITOR GIT_TRACE_PACK_ACCESS GIT_TRACE_PACKET \
    GIT_TRACE_PACKFILE GIT_TRACE_PERFORMANCE GIT_TRACE_REFS GIT_TRACE_SETUP GIT_TRACE_SHALLOW \
    GIT_TRACE_CURL GIT_TRACE2 GIT_TRACE2_EVENT GIT_TRACE2_PERF";
/// The values with which husky, Lefthook, pre-commit and their like run no hooks, or not all.
const HOOK_SWITCHES: &str = "HUSKY=0 HUSKY_SKIP_HOOKS=1 HUSKY_SKIP_HOOKS=true LEFTHOOK=0 \
    LEFTHOOK=false LEFTHOOK_EXCLUDE SKIP SKIP_SIMPLE_GIT_HOOKS=1 OVERCOMMIT_DISABLE=1";
const PAGED: &str = "log show diff whatchanged range-diff shortlog blame grep reflog branch tag";

/// What any subcommand may start or write besides its own work.
pub fn local(call: &mut Call) {
    let given = Config::given(call);
    note_skipped_hooks(call, &given);
    for Setting { key, value, .. } in given.settings {
        if let Some(command) = command_in(&key, &value) {
            call.hook(command, &[]);
        }
    }
    for name in TRACES.split(' ') {
        if let Some(file) = call.variable(name).filter(|file| path::is_rooted(file)) {
            call.touch(&file);
        }
    }
    call.whereabouts.repository = call.value(opt!("git --git-dir")).map(Text::from);
    page(call);
    edit(call);
    if call.has(opt!("git log --ext-diff")) {
        start_first(call, "GIT_EXTERNAL_DIFF");
    }
}

pub fn asks_for_help(call: &Call) -> bool {
    let flags = call.options().filter(|option| option.value.is_none());
    flags
        .filter_map(|option| option.name.as_deref())
        .any(|name| matches!(name, "--help" | "-h"))
}

/// This call with one more option. It keeps all others, so that a rule's exceptions still meet it.
pub fn with_option(call: &Call, option: &str) -> Vec<Text> {
    let mut argv = prefixed(&["git"], call.scan.words);
    let at = argv.iter().position(|word| word == call.subcommand());
    argv.insert(at.map_or(argv.len(), |at| at + 1), option.to_owned());
    argv
}

/// Lets `commands` patterns meet this call as `argv` too, which does the same.
pub fn counts_as(call: &mut Call, argv: Vec<Text>) {
    call.actions.push(Action::Equivalent(argv));
    if scratch::stays_in_scratch(call.scan, call.around) {
        call.actions.push(Action::Scratch);
    }
}

/// A subcommand whose hooks the command has switched off counts as given `--no-verify`.
fn note_skipped_hooks(call: &mut Call, given: &Config) {
    let subcommand = call.subcommand();
    if !has_word("commit push merge", subcommand) || call.has(opt!("git push --no-verify")) {
        return;
    }
    let is_switched_off = HOOK_SWITCHES.split(' ').any(|switch| {
        let (name, off) = switch.split_once('=').unwrap_or((switch, "*"));
        let is_off = |value: &Text| !value.is_empty() && partial::covers(off, value);
        call.around.variable(name).iter().any(is_off) && !call.around.is_inherited(name)
    });
    let is_empty = |folder: &Setting| {
        let folder = &folder.value;
        folder.is_empty() || call.around.names_in(&call.located(folder), 1).is_empty()
    };
    if is_switched_off || given.get("core.hookspath").is_some_and(is_empty) {
        counts_as(call, with_option(call, "--no-verify"));
    }
}

/// The command in a setting, if it holds one.
fn command_in<'v>(key: &str, value: &'v str) -> Option<&'v str> {
    let fits = |pattern: &str| match pattern.split_once(".*") {
        Some((section, name)) => (key.strip_prefix(section))
            .is_some_and(|later| later.starts_with('.') && later.ends_with(name)),
        None => pattern == key,
    };
    if fits("credential.*.helper") || fits("submodule.*.update") {
        value
            .strip_prefix('!')
            .or(path::is_rooted(value).then_some(value))
    } else {
        COMMAND_KEYS.split(' ').any(fits).then_some(value)
    }
}

/// Runs the command in the first of `variables` that is set, unless it is the user's own choice.
pub fn start_first(call: &mut Call, variables: &str) {
    let mut names = variables.split(' ');
    let first = names.find_map(|name| Some((name, call.variable(name)?)));
    if let Some((_, command)) = first.filter(|(name, _)| !call.around.is_inherited(name)) {
        call.side_job(Code::Configured(command), &[]);
    }
}

/// `PAGER` is everyone's, and no pager starts without a terminal, so it counts only when asked for.
fn page(call: &mut Call) {
    if call.has(opt!("git --paginate")) {
        start_first(call, "GIT_PAGER PAGER");
    } else if has_word(PAGED, call.subcommand()) && !call.has(opt!("git --no-pager")) {
        start_first(call, "GIT_PAGER");
    }
}

fn opens_editor(call: &Call) -> bool {
    let has_message = call.has(opt!(
        "git commit -m -F --reuse-message --fixup --no-edit --dry-run"
    ));
    let is_asked = call.has(opt!("git commit -e"));
    match call.subcommand() {
        "commit" | "revert" => is_asked || !has_message,
        "tag" => is_asked || (call.has(opt!("git tag -a -s -u")) && !has_message),
        "notes" => {
            is_asked
                || (!has_message && matches!(call.operands()[..], ["add" | "append" | "edit", ..]))
        }
        "config" => is_asked || call.operands() == ["edit"],
        "rebase" => call.has(opt!("git rebase -i --continue --edit-todo")),
        "merge" | "cherry-pick" => is_asked || call.has(opt!("git merge --continue")),
        "branch" => call.has(opt!("git branch --edit-description")),
        "add" | "pull" | "replace" => is_asked,
        _ => false,
    }
}

fn edit(call: &mut Call) {
    if !opens_editor(call) {
        return;
    }
    let config = Config::load(call);
    let is_rebase = call.subcommand() == "rebase";
    let mut start = |variable: &str, key: &str| {
        let editors = call.around.variable(variable);
        editors.iter().for_each(|editor| call.hook(editor, &[]));
        !editors.is_empty() || start_configured(call, &config, key)
    };
    if is_rebase {
        start("GIT_SEQUENCE_EDITOR", "sequence.editor");
    }
    if !start("GIT_EDITOR", "core.editor") {
        start_first(call, "VISUAL EDITOR");
    }
}

/// Runs the command that `key` holds, and says whether it is set. [`local`] runs those that are given.
fn start_configured(call: &mut Call, config: &Config, key: &str) -> bool {
    let setting = config.get(key);
    if let Some(setting) = setting.filter(|setting| !setting.is_given) {
        call.side_job(setting.code(setting.value.clone()), &[]);
    }
    setting.is_some()
}

/// Runs the program that is asked if a server wants a password.
pub fn ask_password(call: &mut Call, config: &Config) {
    if call.variable("GIT_ASKPASS").is_some() {
        start_first(call, "GIT_ASKPASS");
    } else if !start_configured(call, config, "core.askpass") {
        start_first(call, "SSH_ASKPASS");
    }
}
