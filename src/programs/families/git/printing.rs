//! The subcommands that print files. The file in the work tree stands in for each of its versions.

use std::rc::Rc;

use super::checkouts::Repository;
use super::choice::{Among, Choice};
use super::helpers::local;
use super::*;
use crate::programs::families::search::lines::{LinePicker, Syntax};

fn print(call: &mut Call, text: Text, form: Form) {
    let to = match call.value(opt!("git diff --output")) {
        Some(file) => Outlet::File(call.located(file)),
        None => Outlet::Output,
    };
    call.disclose(text, form, to);
}

/// Any line may be one that is added or removed.
fn print_as_patch(call: &mut Call, file: &str) {
    let text = call.secrets_of(&[file]);
    if text::has_secret(&text) {
        let marked = |text: &str| {
            let lines = text.lines().flat_map(|line| ["-", line, "\n+", line, "\n"]);
            Some(lines.collect())
        };
        let patch = call.around.defer(text, Rc::new(marked));
        print(call, patch, Form::Lines);
    }
}

/// Prints the object `word`, if it is spelt as a file's is: `REVISION:PATH` or `:STAGE:PATH`.
fn print_object(call: &mut Call, word: &str) {
    // A date in braces may hold colons.
    let after_revision = word.rsplit_once("}:").or(word.split_once(':'));
    let Some((revision, mut name)) = after_revision else {
        return;
    };
    if revision.is_empty() {
        let stages = ["0:", "1:", "2:", "3:"];
        name = (stages.iter().find_map(|it| name.strip_prefix(it))).unwrap_or(name);
    }
    let here = call.around.absolute(&call.located("."));
    let top = Repository::find(call).and_then(|repository| repository.top);
    let is_from_here = name.starts_with("./") || name.starts_with("../");
    let file = match top.filter(|top| !is_from_here && *top != here) {
        Some(top) => path::join(&top, name),
        None => name.to_owned(),
    };
    // `:/TEXT` is a commit, and a folder is only listed.
    if !name.is_empty() && !name.starts_with('/') && !call.is_folder(&call.located(&file)) {
        call.opens(&file);
        let text = call.secrets_of(&[file]);
        print(call, text, Form::Lines);
    }
}

/// `operands`, which are the call's last, as revisions and pathspecs.
fn revisions_and_paths<'a>(call: &mut Call, operands: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    if let Some(count) = call.scan.before_dashes {
        let earlier = call.operands().len() - operands.len();
        let (revisions, paths) =
            operands.split_at(count.saturating_sub(earlier).min(operands.len()));
        return (revisions.to_vec(), paths.to_vec());
    }
    operands.iter().partition(|word| {
        let is_path = word.contains('*')
            || call.around.file_kind(&call.located(word)).is_some()
            || (!word.contains(':') && text::has_secret(&call.secrets_of(&[word])));
        !is_path
    })
}

/// `git diff`, `log`, `show` and their kin.
pub fn changes(call: &mut Call) {
    local(call);
    if !call.follows_files() {
        return;
    }
    let (revisions, mut paths) = revisions_and_paths(call, &call.operands());
    let subcommand = call.subcommand();
    if subcommand == "show" {
        revisions.iter().for_each(|word| print_object(call, word));
    }
    let ranges = call.values(opt!("git log -L"));
    paths.extend(ranges.filter_map(|range| Some(range.rsplit_once(':')?.1)));
    let is_summary = call.has(opt!(
        "git diff --stat --numstat --shortstat --raw --summary"
    ));
    let is_patch = call.has(opt!("git log -p -U -L --cc"))
        || (matches!(subcommand, "diff" | "show") && !is_summary);
    if !is_patch
        || call.has(opt!(
            "git diff --name-only --name-status --quiet --no-patch"
        ))
    {
        return;
    }
    let is_of_work_tree = subcommand.starts_with("diff")
        && !call.has(opt!("git diff --cached"))
        && revisions.len() < 2
        && !revisions.iter().any(|word| word.contains(".."));
    let among = match is_of_work_tree {
        _ if call.has(opt!("git diff --no-index")) => Among::All,
        true => Among::Changed,
        false => Among::None,
    };
    if among == Among::All {
        paths = call.operands();
    }
    for file in Choice::of(&paths, ":/", among).open(call) {
        print_as_patch(call, &file);
    }
}

pub fn cat_file(call: &mut Call) {
    local(call);
    if call.follows_files() && !call.has(opt!("git cat-file -e -t -s")) {
        (call.operands().iter()).for_each(|word| print_object(call, word));
    }
}

pub fn ls_files(call: &mut Call) {
    local(call);
    let only_names = call.has_only(opt!("git ls-files -c -m -o -i -z --exclude-standard"));
    if !only_names || !call.follows_files() {
        return;
    }
    let skips_ignored =
        call.has(opt!("git ls-files --exclude-standard")) && !call.has(opt!("git ls-files -i"));
    let among = match call.has(opt!("git ls-files -o")) {
        true if skips_ignored => Among::Unignored,
        true => Among::All,
        false if call.has(opt!("git ls-files -m")) => Among::Changed,
        false => Among::Tracked,
    };
    let names = Choice::of(&call.operands(), ".", among).files(call);
    call.print_among_others(&names, call.has(opt!("git ls-files -z")));
}

pub fn blame(call: &mut Call) {
    local(call);
    if call.follows_files() {
        let (_, paths) = revisions_and_paths(call, &call.operands());
        paths.iter().for_each(|file| call.shows(file));
    }
}

pub fn grep(call: &mut Call) {
    local(call);
    if !call.follows_files() {
        return;
    }
    let mut operands = call.operands();
    let mut patterns = Vec::from_iter(call.values(opt!("git grep -e")).map(Text::from));
    for file in call.values(opt!("git grep -f")) {
        patterns.push(
            call.read(&call.located(file))
                .concat()
                .trim_end()
                .to_owned(),
        );
    }
    if patterns.is_empty() && !operands.is_empty() {
        patterns.push(operands.remove(0).to_owned());
    }
    let (_, paths) = revisions_and_paths(call, &operands);
    let among = match call.has(opt!("git grep --no-index")) {
        true if !call.has(opt!("git grep --exclude-standard")) => Among::All,
        false if !call.has(opt!("git grep --untracked")) => Among::Tracked,
        _ if call.has(opt!("git grep --no-exclude-standard")) => Among::All,
        _ => Among::Unignored,
    };
    let picker = picker(call, patterns.join("\n"));
    for file in Choice::of(&paths, ".", among).open(call) {
        // What is sought in a folder is not taken for a secret just because it is unknown.
        let is_sure = picker.patterns.is_known() || paths.contains(&&*file);
        if is_sure && !call.has(opt!("git grep -l -L --count -q")) {
            let label = (!call.has(opt!("git grep -h"))).then(|| file.shown().into_owned());
            let picker = LinePicker {
                label,
                ..picker.clone()
            };
            call.shows_filtered(&[&file], move |text| picker.pick(text));
        }
    }
}

fn picker(call: &Call, patterns: Text) -> LinePicker {
    // These can bring in any line.
    let is_any = call.has(opt!("git grep --not -W"));
    let around = |options| match call.value(options) {
        _ if is_any => usize::MAX / 2,
        count => count.map_or(0, |count| count.parse().unwrap_or(usize::MAX / 2)),
    };
    let syntaxes = [
        (opt!("git grep -F"), Syntax::Fixed),
        (opt!("git grep -P"), Syntax::Perl),
        (opt!("git grep -E"), Syntax::Extended),
    ];
    let syntax = syntaxes.into_iter().find(|(option, _)| call.has(*option));
    LinePicker {
        patterns,
        syntax: syntax.map_or(Syntax::Basic, |(_, syntax)| syntax),
        any_case: call.has(opt!("git grep -i")),
        is_inverted: call.has(opt!("git grep -v --not")),
        whole_words: call.has(opt!("git grep -w")),
        only_matches: call.has(opt!("git grep -o")),
        numbers: call.has(opt!("git grep -n")),
        before: around(opt!("git grep -B --context -NUMBER")),
        after: around(opt!("git grep -A --context -NUMBER")),
        ..LinePicker::default()
    }
}

pub fn archive(call: &mut Call) {
    remotes::fetch(call);
    if !call.follows_files() || call.has(opt!("git archive --remote -l")) {
        return;
    }
    let operands = call.operands();
    let mut files =
        Choice::of(operands.get(1..).unwrap_or_default(), ".", Among::Tracked).open(call);
    files.extend(call.values(opt!("git archive --add-file")).map(Text::from));
    for file in files {
        let text = call.secrets_of(&[file]);
        call.disclose_in(call.value(opt!("git archive -o")).unwrap_or("-"), text);
    }
}

/// `git credential-store get`, which prints a line of its file.
pub fn stored_credential(call: &mut Call) {
    local(call);
    let named = call.value(opt!("git credential-store --file"));
    if call.operands() == ["get"]
        && let Some(file) = (named.map(Text::from)).or_else(|| call.in_home(".git-credentials"))
    {
        call.shows(&file);
    }
}
