//! What jq, yq, envsubst and the programs that compare files let out.

use super::*;
use crate::glob::pattern::Pattern;

/// The filters whose result says something about their input, and holds none of its values.
const FACTS: &str = "keys keys_unsorted length type empty paths leaf_paths";

/// jq and yq, whose first operand is the filter unless a file or an option gives that.
pub fn query(call: &mut Call, filter: Option<&str>, files: &[&str], is_in_place: bool) {
    files.iter().for_each(|file| call.opens(file));
    let filter = filter.unwrap_or(".");
    if !call.follows_secrets() || gives_facts(filter) {
        return;
    }
    let mut shown = secret_words(call.scan.words);
    for option in call.given(opt!("jq --slurpfile --rawfile")) {
        shown += &call.secrets_of(option.more.get(..1).unwrap_or(&["/dev/null".into()]));
    }
    for name in environment_names(filter) {
        match name {
            "" => shown += &call.around.environment(),
            name => shown += &call.secrets_of_variable(name),
        }
    }
    if is_in_place {
        return files
            .iter()
            .for_each(|file| call.disclose_in(file, shown.clone()));
    }
    if !call.has(opt!("jq -n")) || filter.contains("input") {
        shown += &call.secrets_of(files);
    }
    call.shows_text(shown, Form::Changed);
}

/// Whether a stage of the filter leaves only a fact, and no later one brings a value back.
fn gives_facts(filter: &str) -> bool {
    let filter = filter
        .replace("to_entries[] | .key", "keys")
        .replace("to_entries[].key", "keys");
    let (mut depth, mut in_string) = (0, false);
    let mut stages = filter.split(|c| {
        in_string ^= c == '"';
        depth +=
            i32::from(!in_string && "([{".contains(c)) - i32::from(!in_string && ")]}".contains(c));
        c == '|' && depth == 0 && !in_string
    });
    let is_path = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "._-[]\"? ".contains(c))
    };
    let is_fact = |stage: &str| {
        let stage = stage.trim();
        let asked = stage
            .strip_prefix("has(")
            .and_then(|it| it.strip_suffix(')'));
        let compared = stage.split_once("==").or(stage.split_once("!="));
        let mapped = ["map(", "map_values("]
            .iter()
            .find_map(|it| stage.strip_prefix(it)?.strip_suffix(')'));
        let is_constant = |text: &str| {
            text.starts_with('"') && text.ends_with('"') && !text.contains(['\\', ',', '+'])
        };
        has_word(FACTS, mapped.unwrap_or(stage).trim_end_matches("[]"))
            || mapped.is_some_and(is_constant)
            || asked.is_some_and(is_path)
            || compared.is_some_and(|(left, right)| {
                left.starts_with('.') && is_path(left) && is_path(right)
            })
    };
    let is_source = |stage: &str| ["$", "env", "input"].iter().any(|it| stage.contains(it));
    !filter.contains("if ") && stages.any(is_fact) && !stages.any(is_source)
}

/// The variables that `env.X`, `$ENV.X` and `strenv(X)` name. An empty name is all of them.
fn environment_names(filter: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mentions = ["$ENV", "env", "strenv"]
        .into_iter()
        .flat_map(|word| filter.match_indices(word));
    let names = mentions.filter_map(|(at, word)| {
        let (before, after) = (&filter[..at], &filter[at + word.len()..]);
        let is_part = before.ends_with(|c| is_name(c) || "$.\"".contains(c))
            || after.starts_with(|c| is_name(c) || c == ':');
        let name = after.trim_start_matches(['.', '(', '[', '"']);
        let name = name
            .split(|c| !is_name(c))
            .next()
            .filter(|_| name.len() < after.len());
        (!is_part).then(|| name.unwrap_or_default())
    });
    names.collect()
}

pub fn jq(call: &mut Call) {
    for option in call.given(opt!("jq --slurpfile --rawfile")) {
        option.more.iter().for_each(|file| call.opens(file));
    }
    let operands = call.operands();
    let (filter, files) = match operands.split_first() {
        Some((&filter, files)) if !call.has(opt!("jq -f")) => (Some(filter), files),
        _ => (None, &operands[..]),
    };
    let files = if call.has(opt!("jq --args --jsonargs")) {
        &[]
    } else {
        files
    };
    query(call, filter, files, false);
}

/// Prints its input with the variables in it filled in, or only those that its operand names.
pub fn envsubst(call: &mut Call) {
    if call.has(opt!("envsubst -v")) {
        return;
    }
    let wanted = call.operands().first().map(|format| {
        let mut names = BTreeSet::new();
        substituted(format, |name| {
            names.insert(name.to_owned());
            None
        });
        names
    });
    let (input, mut values) = (call.around.stdin(), BTreeMap::new());
    let mut outputs = Vec::new();
    for template in call.around.settle(&input) {
        let mut room = crate::limits::COMMAND_BYTES;
        outputs.push(substituted(&template, |name| {
            (wanted.as_ref().is_none_or(|wanted| wanted.contains(name))).then_some(())?;
            let value = values.entry(name.to_owned()).or_insert_with(|| {
                let values = call.around.variable(name);
                one_text(call, values)
            });
            room = room.saturating_sub(value.len());
            Some(match room {
                0 => text::with_secrets(text::OVERFLOW, [value]),
                _ => value.clone(),
            })
        }));
        call.around.spend(template.len() / 64);
    }
    let output = one_text(call, outputs);
    call.print(output);
}

/// The only one of `texts`, or else a hole that is made from any that there are.
fn one_text(call: &mut Call, mut texts: Vec<Text>) -> Text {
    match texts.len() {
        1 => texts.remove(0),
        _ => call.around.made_from(&texts.join("\n"), Form::Changed),
    }
}

/// `template` with each `$NAME` and `${NAME}` that has a `value` replaced. envsubst knows no other form.
fn substituted(template: &str, mut value: impl FnMut(&str) -> Option<Text>) -> Text {
    let mut pieces = template.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let braced = piece.strip_prefix('{');
        let inner = braced.unwrap_or(piece);
        let end = inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, after) = inner.split_at(end.unwrap_or(inner.len()));
        let after = braced.map_or(Some(after), |_| after.strip_prefix('}'));
        let after = after.filter(|_| name.starts_with(|c: char| !c.is_ascii_digit()));
        match after.and_then(|after| Some((value(name)?, after))) {
            Some((value, after)) => filled.extend([&value, after]),
            None => filled.extend(["$", piece]),
        }
    }
    filled
}

/// diff, which also compares the files of the same name in two folders.
pub fn diff(call: &mut Call) {
    let mut paths = call.operands();
    paths.extend(call.values(opt!("diff --from-file --to-file")));
    let skipped: Vec<Pattern> = call.values(opt!("diff -x")).map(Pattern::plain).collect();
    let (recurses, takes_lone) = (call.has(opt!("diff -r")), call.has(opt!("diff -N")));
    for &folder in &paths {
        let text = call.secrets_in(folder, |call, below| {
            let mut others = paths.iter().filter(|other| **other != folder);
            let is_paired =
                others.any(|other| call.holds(other, below) || path::base_name(other) == below);
            (recurses || !below.contains('/'))
                && (is_paired || takes_lone)
                && !below
                    .split('/')
                    .any(|name| skipped.iter().any(|it| it.matches(name)))
        });
        if !call.has(opt!("diff -q")) {
            call.shows_text(text, Form::Changed);
        }
    }
}

/// cmp prints the bytes that differ only when told to.
pub fn cmp(call: &mut Call) {
    if call.has(opt!("cmp -b -l")) {
        call.shows_input(&call.operands());
    }
}

pub fn clipboard(call: &mut Call, files: &[&str]) {
    let text = call.secrets_of(files) + &secret_words(call.scan.words);
    call.disclose(text, Form::Changed, Outlet::Store("the clipboard"));
}

/// ps prints each environment if `e` is among its letters that have no dash.
pub fn processes(call: &mut Call) {
    let is_asked = |word: &Text| word.contains('e') && word.chars().all(|c| "aefuwx".contains(c));
    if call.scan.words.first().is_some_and(is_asked) && call.follows_secrets() {
        let environment = call.around.environment();
        call.shows_text(environment, Form::Changed);
    }
}
