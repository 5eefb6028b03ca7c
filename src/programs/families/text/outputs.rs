//! Programs whose output, or its shape, is known from their arguments.

use super::*;
use crate::model::search::Search;
use crate::model::truth::Truth;

fn print_lines(call: &mut Call, lines: impl IntoIterator<Item = Text>) {
    call.print(lines.into_iter().map(|line| line + "\n").collect());
}

pub fn number(call: &mut Call) {
    print_lines(call, [text::NUMBER.to_string()]);
}

/// `wc`, which prints a lone number for one count of standard input.
pub fn count(call: &mut Call) {
    if call.operands().is_empty() && call.options().count() == 1 {
        number(call);
    }
}

pub fn id(call: &mut Call) {
    if call.has(opt!("id -u -g")) && !call.has(opt!("id -n")) {
        number(call);
    }
}

/// `date +FORMAT`, where the format's fields are all numbers.
pub fn date(call: &mut Call) {
    let operands = call.operands();
    let Some(format) = operands.first().and_then(|word| word.strip_prefix('+')) else {
        return;
    };
    let format = format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S");
    let mut pieces = format.split('%');
    let mut shape = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let field = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        let Some(after) = field.strip_prefix(|c| "YymdHMSNsjuwVUWIC".contains(c)) else {
            return;
        };
        if !shape.ends_with(text::NUMBER) {
            shape.push(text::NUMBER);
        }
        shape.push_str(after);
    }
    print_lines(call, [shape]);
}

pub fn seq(call: &mut Call) {
    if !call.has_only(opt!("seq -s -w")) {
        return;
    }
    let bounds: Result<Vec<i32>, _> = call.operands().into_iter().map(str::parse).collect();
    let (first, step, last) = match bounds.as_deref() {
        Ok(&[last]) => (1, 1, last),
        Ok(&[first, last]) => (first, 1, last),
        Ok(&[first, step, last]) if step != 0 => (first, step, last),
        _ => return number(call),
    };
    let [first, step, last] = [first, step, last].map(i64::from);
    let count = ((last - first) * step.signum()).div_euclid(step.abs()) + 1;
    if count > Limit::Sequence.most() as i64 {
        return number(call);
    }
    let widest = call.operands().iter().map(|bound| bound.len()).max();
    let width = widest.filter(|_| call.has(opt!("seq -w"))).unwrap_or(0);
    if width > Limit::Width.most() {
        return print_lines(call, [text::OVERFLOW.to_string()]);
    }
    let numbers = (0..count).map(|n| format!("{:0width$}", first + n * step));
    let joined = numbers
        .collect::<Vec<_>>()
        .join(call.value(opt!("seq -s")).unwrap_or("\n"));
    print_lines(call, (count > 0).then_some(joined));
}

pub fn dirname(call: &mut Call) {
    let mut folders = Vec::new();
    for file in call.operands() {
        let trimmed = file.trim_end_matches('/');
        folders.push(match trimmed.rsplit_once('/') {
            None if trimmed.has_open_hole() => return,
            None if trimmed.ends_with(text::is_hole) => call.around.picked_name(),
            None if trimmed.is_empty() && !file.is_empty() => "/".to_owned(),
            None => ".".to_owned(),
            Some((folder, _)) => match folder.trim_end_matches('/') {
                "" => "/".to_owned(),
                folder => folder.to_owned(),
            },
        });
    }
    print_lines(call, folders);
}

pub fn basename(call: &mut Call) {
    let mut files = call.operands();
    let suffix = match call.value(opt!("basename -s")) {
        None if !call.has(opt!("basename -a")) && files.len() == 2 => files.pop(),
        suffix => suffix,
    };
    let mut names = Vec::new();
    for file in files {
        let name = path::base_name(file);
        let stem = suffix.and_then(|suffix| name.strip_suffix(suffix));
        names.push(match stem.filter(|stem| !stem.is_empty()).unwrap_or(name) {
            "" if !file.is_empty() => "/".to_owned(),
            // The hole may have held folders, so this is no longer the same value.
            name if name.has_open_hole() => {
                let known_end = name.rsplit(text::is_hole).next().unwrap_or_default();
                call.around.unknown_output() + known_end
            }
            name => name.to_owned(),
        });
    }
    print_lines(call, names);
}

/// `realpath` and `readlink -f`. Links stay unresolved here: whoever opens the path resolves them.
pub fn realpath(call: &mut Call) {
    if call.has(opt!("realpath -f -e -m")) && call.has_only(opt!("realpath -f -e -m -s -q -P -L")) {
        let files = call.operands().into_iter();
        let paths: Vec<Text> = files.map(|file| call.around.absolute(file)).collect();
        print_lines(call, paths);
    }
}

/// `ls` of files that exist prints them as they were given.
pub fn listed_files(call: &mut Call) {
    let (mut files, takes_folders) = (call.operands(), call.has(opt!("ls -d")));
    if matches!(files[..], [] | ["."]) && call.has_only(opt!("ls -a -A -t -r -S -NUMBER")) {
        return list_directory(call);
    }
    if files.is_empty() || !call.has_only(opt!("ls -d -NUMBER")) {
        return;
    }
    let mut kinds = files
        .iter()
        .map(|file| call.around.file_kind(file).filter(|_| file.is_known()));
    if kinds.all(|kind| kind == Some(FileKind::File) || (takes_folders && kind.is_some())) {
        files.sort_unstable();
        print_lines(call, files.into_iter().map(Text::from));
    }
}

fn list_directory(call: &mut Call) {
    let takes_hidden = call.has(opt!("ls -a -A"));
    let names = call.around.found(Search {
        starts: vec![".".to_owned()],
        ending: None,
        is_printed: true,
        prints_names: true,
        cost: 1,
        choose: Some(Box::new(move |file| {
            let is_shown = takes_hidden || !path::base_name(file.path).starts_with('.');
            (Truth::yes_if(file.depth == 1 && is_shown), file.depth == 0)
        })),
    });
    call.print(names);
}

pub fn which(call: &mut Call) {
    let (names, is_any) = (call.operands().into_iter(), call.has(opt!("which -a")));
    let found = names.map(|name| match name.contains('/') {
        true => name.to_owned(),
        false => format!("{}/{name}", call.around.folder_on_path(name, is_any)),
    });
    let found: Vec<Text> = found.collect();
    print_lines(call, found);
}

pub fn mktemp(call: &mut Call) {
    let name = call.around.picked_name() + call.value(opt!("mktemp --suffix")).unwrap_or_default();
    if !call.has(opt!("mktemp -u")) {
        let change = match call.has(opt!("mktemp -d")) {
            true => FileChange::MakeFolder,
            false => FileChange::Replace(Text::new()),
        };
        call.write(&name, change);
    }
    print_lines(call, [name]);
}

pub fn printenv(call: &mut Call) {
    let names = call.operands();
    if let [name] = names[..]
        && let [value] = &call.around.variable(name)[..]
    {
        return print_lines(call, [value.clone()]);
    }
    if names.is_empty() {
        call.shows_environment();
    }
    for name in names {
        let value = call.secrets_of_variable(name);
        call.shows_text(value, Form::Lines);
    }
}

/// Cuts the first operand into files whose names start with `prefix`.
pub fn pieces(call: &mut Call, prefix: &str) {
    let name = prefix.to_owned() + &call.around.picked_name();
    call.touch(&name);
    let text = call.secrets_of(call.operands().first().copied().as_slice());
    call.disclose_in(&name, text);
}

pub fn split(call: &mut Call) {
    if !call.has(opt!("split --filter")) {
        pieces(call, call.operands().get(1).unwrap_or(&"x"));
    }
}
