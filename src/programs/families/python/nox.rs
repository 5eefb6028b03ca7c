//! The sessions of a noxfile. The file is Python, which is read with calls of the chosen sessions added.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// An added function that takes the arguments of `parametrize`, and gives its values.
const VALUES: &str = "_parametrized";

#[derive(Default)]
struct Session<'a> {
    function: &'a str,
    line: usize,
    decorators: Text,
    /// The sessions that it asks for with `notify`.
    notified: Vec<&'a str>,
}

/// The strings in the literal, list or call that `code` starts with.
fn strings(code: &str) -> Vec<&str> {
    let code = code.trim_start_matches([' ', '=', '+']);
    let end = match code.starts_with(['[', '(']) {
        true => code.find([']', ')']),
        false => code.find([',', ')', '\n']),
    };
    let lines = code[..end.unwrap_or(code.len())].lines();
    let lines = lines.map(|line| line.split('#').next().unwrap_or(line));
    lines
        .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
        .collect()
}

impl Session<'_> {
    /// What follows `keyword=` in its decorators.
    fn argument(&self, keyword: &str) -> &str {
        let mut places = self.decorators.match_indices(keyword);
        let value = places.find_map(|(at, _)| {
            let is_whole = self.decorators[..at].ends_with(['(', ',', ' ', '\n', '\t']);
            self.decorators[at + keyword.len()..]
                .trim_start()
                .strip_prefix('=')
                .filter(|_| is_whole)
        });
        value.unwrap_or_default().trim_start()
    }

    /// Code that runs it: with the values in one of `words`, or else with each of `parametrize`.
    fn calls(&self, words: &[Text], is_filtered: bool) -> Text {
        let forms = words.iter().filter(|word| is_named(word, self.name()));
        let given = Vec::from_iter(forms.map(|word| word.split_once('(')));
        let call = |rest: &str| format!("{}(nox.Session, {rest}", self.function);
        if let Some(given) = Option::<Vec<_>>::from_iter(given).filter(|it| !it.is_empty()) {
            let is_plain = |rest: &str| rest.contains('=') && rest.ends_with(')');
            let plain = given
                .iter()
                .map(|(_, rest)| if is_plain(rest) { rest } else { ")" });
            return plain.map(|rest| call(rest) + "\n").collect();
        }
        let (mut keywords, mut loops) = (Text::new(), Text::new());
        let decorators = self.decorators.split("\n@").filter(|_| !is_filtered);
        for (_, arguments) in decorators.filter_map(|it| it.split_once("parametrize(")) {
            let arguments = arguments.trim_start();
            let names = match arguments.split(['"', '\'']).nth(1) {
                Some(names) if !arguments.starts_with(['[', '(']) => names.to_owned(),
                _ => strings(arguments).join(","),
            };
            keywords.extend(names.split(',').map(|name| format!("{name}={name},")));
            loops += &format!(" for {names} in {VALUES}({arguments}");
        }
        format!("[{}{loops}]\n", call(&(keywords + ")")))
    }

    fn name(&self) -> &str {
        strings(self.argument("name"))
            .first()
            .copied()
            .unwrap_or(self.function)
    }
}

/// The sessions, and the code without their decorators, so that none counts unless it is called.
fn sessions(content: &str) -> (Vec<Session<'_>>, Text) {
    let (mut found, mut code) = (Vec::<Session>::new(), Text::new());
    let mut decorators = Text::new();
    for (at, line) in content.lines().enumerate() {
        let defined = line
            .strip_prefix("def ")
            .and_then(|rest| rest.split('(').next());
        let ends_decorators =
            defined.is_some() || line.starts_with("class ") || line.starts_with("async ");
        if line.starts_with('@') || !(decorators.is_empty() || ends_decorators) {
            decorators.extend([line, "\n"]);
            continue;
        }
        let decorators = std::mem::take(&mut decorators);
        let is_session = |line: &str| {
            line.starts_with('@')
                && line
                    .split('(')
                    .next()
                    .is_some_and(|name| name.contains("session"))
        };
        match defined.filter(|_| decorators.lines().any(is_session)) {
            Some(function) => found.push(Session {
                function: function.trim(),
                line: at + 1,
                decorators,
                ..Session::default()
            }),
            None => code += &decorators,
        }
        if let (Some(session), Some((_, arguments))) =
            (found.last_mut(), line.split_once(".notify("))
        {
            session.notified.extend(strings(arguments));
        }
        code.extend([line, "\n"]);
    }
    (found, code + &decorators)
}

/// Whether `wanted` is the session `name`, or one of its forms such as `tests-3.12(django='5')`.
fn is_named(wanted: &str, name: &str) -> bool {
    let (wanted, name) = (wanted.replace('_', "-"), name.replace('_', "-"));
    let is_form = |rest: &str| {
        let python = rest
            .strip_prefix('-')
            .map(|rest| rest.trim_start_matches("pypy").trim_start_matches("python"));
        rest.is_empty()
            || rest.starts_with('(')
            || python.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    wanted.strip_prefix(&name).is_some_and(is_form) || wanted.is_wholly_unknown()
}

/// Whether `session` may satisfy the expression of `-k`.
fn has_keywords(session: &Session, expression: &str) -> bool {
    let tags = strings(session.argument("tags"));
    let holds = |term: &str| {
        let word = term.trim().trim_start_matches("not ");
        (session.name().contains(word) || tags.contains(&word)) == (word == term.trim())
    };
    expression.contains(|c: char| c == '(' || c.is_ascii_digit())
        || expression
            .split(" or ")
            .any(|terms| terms.split(" and ").all(holds))
}

/// The sessions that would run, with those that they need or ask for.
fn chosen<'s>(call: &mut Call, all: &'s [Session], content: &str) -> Vec<&'s Session<'s>> {
    let option = |name| {
        let lines = content.match_indices(name).filter(|(at, _)| {
            content[..*at]
                .rsplit('\n')
                .next()
                .is_some_and(|start| !start.contains('#'))
        });
        let lists = lines
            .take(Limit::Values.most())
            .flat_map(|(at, name)| strings(&content[at + name.len()..]));
        lists.map(Text::from).collect::<Vec<Text>>()
    };
    let (operands, _) = split_operands(call);
    let given = |call: &Call, options: Opt| {
        let mut words: Vec<Text> = call.values(options).map(Text::from).collect();
        if !words.is_empty() {
            words.extend(operands.iter().copied().map(Text::from));
        }
        words
    };
    let (mut names, mut tags) = (given(call, opt!("nox -s")), given(call, opt!("nox -t")));
    if let Some(list) = call.variable("NOXSESSION").filter(|_| names.is_empty()) {
        names.extend(list.split(',').map(Text::from));
    }
    let keywords = call.value(opt!("nox -k"));
    if names.is_empty() && tags.is_empty() && keywords.is_none() {
        (names, tags) = (option("options.sessions"), option("options.tags"));
    }
    let is_plain = names.is_empty() && tags.is_empty() && keywords.is_none();
    let lists = content
        .matches("options.sessions")
        .chain(content.matches("options.tags"));
    if names.len() > Limit::Tasks.most() || lists.count() > Limit::Values.most() {
        call.give_up(Limit::Tasks);
        names.truncate(Limit::Tasks.most());
    }
    let mut pending: Vec<&Session> = (all.iter().rev())
        .filter(|one| !(is_plain && one.argument("default").starts_with("False")))
        .filter(|one| names.is_empty() || names.iter().any(|wanted| is_named(wanted, one.name())))
        .filter(|one| {
            tags.is_empty()
                || strings(one.argument("tags"))
                    .iter()
                    .any(|tag| tags.iter().any(|wanted| wanted == tag))
        })
        .filter(|one| keywords.is_none_or(|expression| has_keywords(one, expression)))
        .collect();
    let by_name: BTreeMap<&str, &Session> = all.iter().map(|one| (one.name(), one)).collect();
    let (mut begun, mut chosen) = (BTreeSet::new(), Vec::new());
    while let Some(session) = pending.pop() {
        if begun.insert(session.line) {
            let needed = strings(session.argument("requires"))
                .into_iter()
                .chain(session.notified.iter().copied());
            pending.extend(needed.filter_map(|name| {
                let plain = name.split('(').next().unwrap_or(name);
                by_name
                    .get(plain)
                    .or_else(|| by_name.get(plain.rsplit_once('-')?.0))
            }));
            chosen.push(session);
        }
    }
    chosen
}

pub fn run(call: &mut Call) {
    let file = call
        .around
        .absolute(call.value(opt!("nox -f")).unwrap_or("noxfile.py"));
    let (_, args) = split_operands(call);
    let contents = call.read(&file);
    if contents.is_empty() {
        rest::runs_any_code(call);
    }
    for content in contents {
        let (all, mut code) = sessions(content.trim_start_matches('\u{FEFF}'));
        if all.len() > Limit::Tasks.most() {
            call.give_up(Limit::Tasks);
        }
        let mut chosen = chosen(call, &all[..all.len().min(Limit::Tasks.most())], &content);
        chosen.retain(|_| !call.has(opt!("nox -l")));
        code += &format!("\nimport nox\ndef {VALUES}(names, values, **_): return values\n");
        let (words, is_filtered) = (call.scan.words, call.has(opt!("nox -k")));
        code.extend(chosen.iter().map(|it| it.calls(words, is_filtered)));
        let line = match chosen[..] {
            [only] => call.task_line(&format!("-s {}", only.name()), &file, only.line),
            _ => call.task_line("", &file, 0),
        };
        as_task(call, &line, |call| {
            call.launch.directory = Some(folder_of(&file));
            call.inline(Python, &code, &args);
        });
    }
}
