//! fd, whose results are holes with a [`Search`] behind them, as those of find are.

use super::*;
use crate::formats::ignore::Rules;
use crate::formats::regex::compile;
use crate::glob::pattern::Pattern;
use crate::model::search::{Choice, Search};
use crate::model::truth::Truth;

const FORMS: [&str; 5] = ["{}", "{.}", "{/}", "{//}", "{/.}"];

/// Lists what it finds, or runs a command for each.
pub fn fd(call: &mut Call) {
    let (mut command, operands) = (call.take_rest(), call.operands());
    let starts = operands
        .get(1..)
        .filter(|it| !it.is_empty())
        .unwrap_or(&["."]);
    if command.is_empty() {
        let printed = found(call, starts, true);
        return call.print(printed);
    }
    command.truncate(command.iter().take_while(|word| *word != ";").count());
    if !(command.iter()).any(|word| FORMS.iter().any(|form| word.contains(form))) {
        command.push("{}".to_owned());
    }
    for start in starts {
        let file = found(call, &[start], false);
        if !call.affords(&command, "{", file.len()) {
            break;
        }
        // The other forms are parts of the path, and so name other files.
        let part = path::join(start, &call.around.unknown_output());
        let filled = |word: &Text| {
            let whole = word.replace("{}", &file);
            FORMS
                .iter()
                .fold(whole, |word, form| word.replace(form, &part))
        };
        call.run(command.iter().map(filled).collect());
    }
    call.noisy = true;
}

fn found(call: &mut Call, starts: &[&str], is_printed: bool) -> Text {
    let endings = call
        .values(opt!("fd -e"))
        .map(|it| format!(".{}", it.trim_start_matches('.')));
    let endings: Vec<Text> = endings.collect();
    let search = Search {
        starts: starts.iter().map(|&start| start.into()).collect(),
        ending: endings.first().filter(|_| endings.len() == 1).cloned(),
        is_printed,
        prints_names: false,
        cost: 2,
        choose: choice(call, endings),
    };
    call.around.found(search)
}

/// What is left out, by `--exclude` and the ignore files of the working directory.
fn left_out(call: &mut Call) -> Rules {
    let mut lines = Vec::new();
    if !call.has(opt!("fd -u --no-ignore")) {
        let is_in_repository = call
            .nearest_folder(|call, it| call.holds(it, ".git"))
            .is_some();
        if is_in_repository && !call.has(opt!("fd --no-ignore-vcs")) {
            lines.extend(call.read(".gitignore"));
        }
        lines.extend([".ignore", ".fdignore"].iter().flat_map(|it| call.read(it)));
    }
    lines.extend(call.values(opt!("fd --exclude")).map(Text::from));
    Rules::parse(&lines.join("\n"))
}

fn choice(call: &mut Call, endings: Vec<Text>) -> Option<Choice> {
    call.scan
        .words
        .iter()
        .all(|word| word.is_known())
        .then_some(())?;
    let pattern = call.operands().first().copied().unwrap_or_default();
    let any_case = call.has(opt!("fd -i"))
        || !(call.has(opt!("fd -s")) || pattern.contains(char::is_uppercase));
    let glob =
        (call.has(opt!("fd --glob")) && !pattern.is_empty()).then(|| Pattern::plain(pattern));
    let name = match pattern {
        _ if glob.is_some() => compile("", false),
        _ if call.has(opt!("fd -F")) => compile(&regex_lite::escape(pattern), any_case),
        _ => compile(pattern, any_case),
    };
    let name = name.ok()?;
    let kinds: Vec<char> = call
        .values(opt!("fd --type"))
        .filter_map(|it| it.replace("symlink", "l").chars().next())
        .collect();
    let deepest = call
        .value(opt!("fd -d"))
        .map_or(Some(usize::MAX), |it| it.parse().ok())?;
    let (left_out, skips_hidden) = (left_out(call), !call.has(opt!("fd -u --hidden")));
    // Any other option may be a test that is not modelled.
    let is_exact = kinds.iter().all(|kind| "fdl".contains(*kind)) && call.has_only(opt!(
        "fd -x -X -e --type -d --exclude --hidden --no-ignore --no-ignore-vcs -u --glob -0 -F -i -s"
    ));
    Some(Box::new(move |file| {
        let (own, is_folder) = (path::base_name(file.path), file.kind == 'd');
        let is_passed = skips_hidden && own.starts_with('.')
            || left_out.selects(&path::normalise(file.path), is_folder) == Some(true);
        if file.depth == 0 || is_passed {
            return (Truth::No, file.depth == 0);
        }
        let fits = name.is_match(own)
            && glob.as_ref().is_none_or(|glob| glob.matches(own))
            && (endings.is_empty() || endings.iter().any(|it| own.ends_with(it)));
        let chosen = match is_exact {
            true => Truth::yes_if(fits && (kinds.is_empty() || kinds.contains(&file.kind))),
            false => Truth::yes_if(fits).min(Truth::Maybe),
        };
        (chosen, is_folder && file.depth < deepest)
    }))
}
