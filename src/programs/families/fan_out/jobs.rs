//! Programs that run a command for each of many inputs.

use super::*;

/// The possible contents of the `-a` file, or of standard input, which the child then lacks.
fn inputs(call: &mut Call) -> Vec<Text> {
    let file = call.value(opt!("xargs -a")).unwrap_or("-");
    if file == "-" {
        call.launch.stdin = Some(Text::new());
    }
    call.opens(file);
    let lazy = call.content(file);
    call.around.settle(&lazy)
}

fn delimiter(call: &Call) -> Option<char> {
    match call.value(opt!("xargs -d")) {
        _ if call.has(opt!("xargs -0")) => Some('\0'),
        Some("\\n") => Some('\n'),
        Some("\\t") => Some('\t'),
        Some("\\0") => Some('\0'),
        other => other?.chars().next(),
    }
}

pub fn xargs(call: &mut Call) {
    if let Some(name) = call.value(opt!("xargs --process-slot-var")) {
        call.assign(&format!("{name}={}", text::NUMBER));
    }
    let mut command = call.take_rest();
    if command.is_empty() {
        command.push("echo".to_owned());
    }
    let marker = call.value(opt!("xargs -I -i -J"));
    let marker = marker.or(call.has(opt!("xargs -i")).then_some("{}"));
    let marker = marker.filter(|marker| !marker.is_empty());
    let inputs = inputs(call);
    // Each possible input runs in turn, so their joined output is not what would be printed.
    call.noisy |= inputs.len() > 1 && command != ["echo"];

    for input in inputs {
        if call.has(opt!("xargs -t")) {
            call.disclose(
                secret_words(&command) + &input,
                Form::Changed,
                Outlet::Errors,
            );
        }
        let lines: Vec<Vec<Text>> = match delimiter(call) {
            Some(end) => (input.split_terminator(end).map(|item| vec![item.into()])).collect(),
            None => (input.lines().map(|line| items(line, marker.is_none())))
                .filter(|items| !items.is_empty())
                .collect(),
        };
        let Some(marker) = marker else {
            run_batches(call, &command, &lines);
            continue;
        };
        for item in lines.iter().flatten() {
            if !call.affords(&command, marker, item.len()) {
                return;
            }
            call.run(command.iter().map(|w| w.replace(marker, item)).collect());
        }
    }
}

fn run_batches(call: &mut Call, command: &[Text], lines: &[Vec<Text>]) {
    let size = |name| call.value(name)?.parse().ok().filter(|&n: &usize| n > 0);
    let by_lines = size(opt!("xargs -L -l")).or(call.has(opt!("xargs -l")).then_some(1));
    let batches: Vec<Vec<Text>> = match (size(opt!("xargs -n")), by_lines) {
        (Some(count), _) => lines.concat().chunks(count).map(<[_]>::to_vec).collect(),
        (None, count) => (lines.chunks(count.unwrap_or(usize::MAX)).map(<[_]>::concat)).collect(),
    };
    // An unknown item may be several or none, and then any items may come to share a batch.
    let is_regrouped = batches.len() > 1
        && size(opt!("xargs -n"))
            .or(by_lines)
            .is_some_and(|count| count > 1);
    let mut chars = lines.iter().flatten().flat_map(|item| item.chars());
    let unknown = chars.find(|c| c.to_string().has_open_hole());
    if let Some(hole) = unknown.filter(|_| is_regrouped) {
        call.run([command, &[hole.to_string()]].concat());
    }
    if batches.is_empty() && !call.has(opt!("xargs -r")) {
        call.run(command.to_vec());
    }
    for batch in batches {
        if !call.affords(command, "{}", 0) {
            return;
        }
        call.run([command, &batch].concat());
    }
}

/// The items on a line of xargs's input, with quotes and backslashes removed.
fn items(line: &str, blanks_separate: bool) -> Vec<Text> {
    let mut items = Vec::new();
    let mut item: Option<Text> = None;
    let mut quote = None;
    let mut chars = line.trim_start().chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => {
                quote = Some(c);
                item.get_or_insert_default();
            }
            (None, '\\') => item.get_or_insert_default().extend(chars.next()),
            (None, ' ' | '\t') if blanks_separate => items.extend(item.take()),
            _ => item.get_or_insert_default().push(c),
        }
    }
    items.extend(item);
    items
}

/// GNU parallel, which joins its command into shell code and quotes each input.
pub fn parallel(call: &mut Call) {
    let words = call.take_rest();
    let is_separator = |word: &Text| word.starts_with(":::");
    let mut groups = words.split(is_separator);
    let command = groups.next().unwrap_or_default();
    let mut sources: Vec<Vec<Text>> = Vec::new();
    for (separator, group) in words.iter().filter(|w| is_separator(w)).zip(groups) {
        if separator.starts_with("::::") {
            for file in group {
                call.opens(file);
                let lazy = call.content(file);
                let contents = call.around.settle(&lazy);
                sources.push(records(call, &contents));
            }
        } else {
            sources.push(group.to_vec());
        }
    }
    let template = match call.has(opt!("parallel -q")) {
        true => shell_words::join(command),
        false => command.join(" "),
    };
    if call.has(opt!("parallel --pipe")) {
        return call.inline(Shell, &template, &[]);
    }
    if sources.is_empty() || call.has(opt!("parallel -a")) {
        let contents = inputs(call);
        sources.insert(0, records(call, &contents));
    }
    let marker = call.value(opt!("parallel -I")).filter(|m| !m.is_empty());
    let template = template.replace(marker.unwrap_or("{}"), "{}");

    for job in combinations(&sources) {
        let filling = job.iter().map(String::len).sum();
        if !call.affords(std::slice::from_ref(&template), "{", filling)
            || !call.affords(&job, "{", 0)
        {
            return;
        }
        let (code, args) = match command {
            [] => (job.join(" "), Vec::new()),
            _ => fill(&template, &job),
        };
        call.inline(Shell, &code, &args);
    }
}

fn records(call: &Call, contents: &[Text]) -> Vec<Text> {
    let end = delimiter(call).unwrap_or('\n');
    let records = contents.iter().flat_map(|text| text.split_terminator(end));
    records.map(Text::from).collect()
}

/// Each way to take one input from every source.
fn combinations(sources: &[Vec<Text>]) -> impl Iterator<Item = Vec<Text>> {
    let count = sources.iter().map(Vec::len).fold(1, usize::saturating_mul);
    (0..count).map(move |mut number| {
        let inputs = sources.iter().rev().filter_map(|source| {
            let input = source.get(number % source.len());
            number /= source.len();
            input.cloned()
        });
        let mut job: Vec<Text> = inputs.collect();
        job.reverse();
        job
    })
}

/// `template` with its `{}` forms filled in. Unknown inputs become arguments, as they are quoted.
fn fill(template: &str, job: &[Text]) -> (Text, Vec<Text>) {
    let mut args = Vec::new();
    let mut quoted = |inputs: &[Text], form: &str| {
        let words = inputs.iter().map(|input| match path_part(input, form) {
            part if part.is_known() => shell_words::quote(part).into_owned(),
            part => {
                args.push(part.to_owned());
                format!("\"${{{}}}\"", args.len())
            }
        });
        words.collect::<Vec<_>>().join(" ")
    };
    let mut pieces = template.split('{');
    let mut code = pieces.next().unwrap_or_default().to_owned();
    let mut is_filled = false;
    for piece in pieces {
        let (inner, after) = piece.split_once('}').unwrap_or(("none", ""));
        let form = inner.trim_start_matches(|c: char| c.is_ascii_digit());
        if matches!(inner, "#" | "%") {
            code.extend([&text::NUMBER.to_string(), after]);
        } else if matches!(form, "" | "." | "/" | "//" | "/.") && !code.ends_with('$') {
            let position = inner.trim_end_matches(['.', '/']).parse::<usize>().ok();
            let chosen = position.and_then(|n| job.get(n.checked_sub(1)?..n));
            code.extend([&quoted(chosen.unwrap_or(job), form), after]);
            is_filled = true;
        } else {
            code.extend(["{", piece]);
        }
    }
    if !is_filled {
        code.extend([" ", &quoted(job, "")]);
    }
    (code, args)
}

/// What `{.}`, `{/}`, `{//}` or `{/.}` leaves of `input`.
fn path_part<'a>(input: &'a str, form: &str) -> &'a str {
    let stem = |name: &'a str| match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => name,
    };
    match form {
        _ if input.is_wholly_unknown() => input,
        "." => stem(input),
        "/" => path::base_name(input),
        "//" => path::parent(input).unwrap_or("."),
        "/." => stem(path::base_name(input)),
        _ => input,
    }
}
