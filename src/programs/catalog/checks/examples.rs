//! Runs each row's examples, which read `[NAME=value…] command [<<< input] => actions`.
//!
//! `…` is an unknown and `⏎` a line break. Without `<<<`, standard input is unknown.

use super::programs;
use crate::model::action::{Action, Code, FileChange, Language, Launch, Surroundings, Transform};
use crate::model::effect::{Unknown, VariableChange};
use crate::model::path;
use crate::model::path::FileKind;
use crate::model::text::{self, Partial, Text};
use crate::programs::Catalog;
use crate::programs::catalog::traits::Trait;

/// A machine with no files.
struct Bare {
    variables: Vec<(String, String)>,
    stdin: Text,
}

impl Surroundings for Bare {
    fn variable(&mut self, name: &str) -> Vec<Text> {
        let matching = self.variables.iter().filter(|(given, _)| given == name);
        matching.map(|(_, value)| value.clone()).collect()
    }

    fn variable_names(&mut self) -> Vec<Text> {
        self.variables
            .iter()
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn absolute(&mut self, path: &str) -> Text {
        path::absolute("/work", path)
    }

    fn file_kind(&mut self, _: &str) -> Option<FileKind> {
        None
    }

    fn content(&mut self, _: &str) -> Text {
        self.unknown_output()
    }

    fn stdin(&mut self) -> Text {
        self.stdin.clone()
    }

    fn defer(&mut self, input: Text, transform: Transform) -> Text {
        let output = input.is_known().then(|| transform(&input)).flatten();
        output.unwrap_or_else(|| self.unknown_output())
    }

    fn settle(&mut self, lazy: &str) -> Vec<Text> {
        vec![lazy.to_owned()]
    }

    fn unknown_output(&mut self) -> Text {
        text::UNKNOWN.to_string()
    }

    fn download(&mut self) -> Text {
        self.unknown_output()
    }

    fn picked_name(&mut self) -> Text {
        text::NAME.to_string()
    }
}

fn words_of(command: &str) -> Vec<Text> {
    let command = command.replace('…', &text::UNKNOWN.to_string());
    shell_words::split(&command.replace('⏎', "\n")).unwrap()
}

fn actions_of(mut words: Vec<Text>) -> Vec<Action> {
    let mut stdin = text::UNKNOWN.to_string();
    if let [.., operator, input] = &words[..]
        && operator == "<<<"
    {
        stdin.clone_from(input);
        words.truncate(words.len() - 2);
    }
    let assignments = words.iter().map_while(|word| word.split_once('='));
    let variables: Vec<_> = assignments.map(|(n, v)| (n.into(), v.into())).collect();
    Catalog::default().actions(&words[variables.len()..], &mut Bare { variables, stdin })
}

fn launched(launch: &Launch, what: &str) -> String {
    let mut parts = Vec::new();
    parts.extend(launch.directory.iter().map(|folder| format!("in {folder}")));
    parts.extend(launch.clear_environment.then(|| "clear".to_owned()));
    parts.extend(launch.unset.iter().map(|name| format!("unset {name}")));
    parts.extend(launch.set.iter().map(|(name, _)| format!("set {name}")));
    parts.push([if launch.elsewhere { "remote " } else { "" }, what].concat());
    parts.join("; ")
}

fn described(action: &Action) -> Option<String> {
    Some(match action {
        Action::Run { argv, launch } => launched(launch, &format!("run {}", argv.join(" "))),
        Action::Code {
            language,
            code,
            launch,
            ..
        } => {
            let language = match language {
                Language::ForeignShell(name) => (*name).to_owned(),
                other => format!("{other:?}").to_lowercase(),
            };
            let code = match code {
                Code::Inline { text, .. } => text.clone(),
                Code::Configured(text) => format!("configured {}", text.trim_end()),
                Code::File(file) => format!("file {file}"),
                Code::Stdin => "stdin".to_owned(),
            };
            launched(launch, &format!("{language} {code}"))
        }
        Action::Module(name) => format!("module {name}"),
        Action::Host(host) => format!("host {host}"),
        Action::Variable {
            name,
            change: VariableChange::Set,
            ..
        } => format!("set {name}"),
        Action::Variable { name, .. } => format!("unset {name}"),
        Action::Write { path, change } => match change {
            FileChange::Copy { .. } => format!("copy {path}"),
            FileChange::Move { .. } => format!("move {path}"),
            FileChange::Link { .. } => format!("link {path}"),
            FileChange::Remove { .. } => format!("remove {path}"),
            FileChange::MakeFolder => format!("folder {path}"),
            _ => format!("write {path}"),
        },
        Action::Print(text) => match text.trim_end_matches('\n') {
            text if text.is_empty() || text.is_wholly_unknown() => return None,
            text => format!("print {text}"),
        },
        Action::Unknown {
            what: Unknown::Redirect,
            ..
        } => "redirect".to_owned(),
        Action::Unexplained { .. } | Action::Inherit(_) => return None,
        Action::Task(_, action) => format!("task {}", described(action)?),
        Action::Push(branch) => format!("push {branch}"),
        Action::Sql(statement) => format!("sql {statement}"),
        Action::Disclose { .. }
        | Action::Remember { .. }
        | Action::Read { .. }
        | Action::Tool(_)
        | Action::Situated(_) => {
            return None;
        }
        Action::Equivalent(argv) => format!("as {}", argv.join(" ")),
        Action::Scratch => "scratch".to_owned(),
        Action::Unknown { .. } | Action::Unread(_) => "unknown".to_owned(),
    })
}

fn outcome(command: &str) -> String {
    let mut parts = Vec::new();
    for action in actions_of(words_of(command)) {
        parts.extend(described(&action));
        if let Action::Unexplained { words, .. } = action {
            let possible = Catalog::default().infer(&words);
            let possible = possible.iter().filter_map(described);
            let new = possible
                .filter(|part| !parts.contains(part))
                .collect::<Vec<_>>();
            parts.extend(new.iter().map(|part| format!("maybe {part}")));
        }
    }
    parts.join("; ").shown().replace('\n', "⏎")
}

/// Possible effects are shown only to an example that speaks of them, be it as "maybe nothing".
fn outcome_like(command: &str, expected: &str) -> String {
    let found = outcome(command);
    let mut parts: Vec<&str> = found.split("; ").filter(|part| !part.is_empty()).collect();
    parts.retain(|part| expected.contains("maybe ") || !part.starts_with("maybe "));
    parts.extend(
        expected
            .ends_with("maybe nothing")
            .then_some("maybe nothing"),
    );
    parts.join("; ")
}

fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let examples = programs().flat_map(|spec| spec.examples);
    examples.map(|example| example.split_once(" =>").unwrap())
}

#[test]
fn every_row_has_examples_and_they_hold() {
    for spec in programs().filter(|spec| !spec.traits.has(Trait::Unscanned)) {
        assert!(!spec.examples.is_empty(), "{} has no example", spec.names);
    }
    let failures: Vec<String> = examples()
        .map(|(command, expected)| (command, expected.trim(), outcome_like(command, expected)))
        .filter(|(_, expected, found)| expected != found)
        .map(|(command, expected, found)| {
            format!("{command}\n  wanted {expected}\n  found  {found}")
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_words_of_a_program_with_no_row_are_unexplained() {
    for example in [
        "https://a.example/x => host a.example",
        "--api=wss://a.example => host a.example",
        "https://….a.example => host ….a.example",
        "… https://…/x =>",
        "myapp://home => maybe host home",
        "'see https://a.example' b.example => maybe host b.example",
        "--title https://a.example --body=b.example =>",
        "-e A=1,B=c.example => maybe set A; maybe set B; maybe host c.example",
        "-e NO_PROXY=a.example => maybe set NO_PROXY",
        "'host = a.example port=1' => maybe set host; maybe host a.example; maybe set port",
        "'Data Source=a.example; Id=1' => maybe set Source; maybe set Id; maybe host a.example",
        "'a.example:1, b.example:2' => maybe host a.example; maybe host b.example",
        "'put x=a.example in there' =>",
        r#"'{"to": "a.example", "message": "b.example"}' => maybe host a.example"#,
        "a.example grep https://b.example c => maybe host a.example; maybe run grep https://b.example c",
        "-- env curl https://a.example => host a.example; maybe run env curl https://a.example",
        "install https://a.example => host a.example; maybe run install https://a.example",
        "sync a.example => maybe run sync a.example; maybe host a.example",
        "--with curl =>",
        "--tls true https://a.example => host a.example; maybe run true https://a.example",
        "--sort date -h a.example => maybe run date -h a.example; maybe host a.example",
        "ls a.example --server b.example => maybe run ls a.example --server b.example; maybe host b.example",
        "cat https://a.example => host a.example; maybe run cat https://a.example",
        "origin=a,to=a.example => maybe set origin; maybe set to; maybe host a.example",
        "'-k a.example' =>",
        "-m 'ping a.example fails' =>",
        "-m 'ping a.example' => maybe shell ping a.example",
        "-c 'ssh a.example uptime' => maybe shell ssh a.example uptime",
        "--do='cd a && b' 'A=1 rm c' => maybe shell cd a && b; maybe shell A=1 rm c",
    ] {
        let (words, expected) = example.split_once(" =>").unwrap();
        assert_eq!(
            outcome(&format!("tool {words}")),
            expected.trim(),
            "{words}"
        );
    }
}

#[test]
fn padding_with_unknown_options_hides_nothing() {
    let padding = "--new value ".repeat(100);
    assert!(outcome(&format!("sudo {padding} x")).ends_with("unknown"));
}

#[test]
fn fanning_out_stops_at_the_text_limit() {
    let (markers, long) = ("{}".repeat(10_000), "a".repeat(10_000));
    for command in [
        format!("xargs -i x {markers} <<< {long}"),
        format!("find {long} -exec x {markers}"),
        format!("parallel x {markers} ::: {long}"),
    ] {
        assert_eq!(outcome(&command), "unknown");
    }
}

#[test]
fn jumbled_examples_do_not_panic() {
    let odd = words_of("'' - -- = é -é --é= : :// [ { '{}' ';' + @ … -… 99999999999999999999 -0");
    let mut random = fastrand::Rng::with_seed(1);
    for (command, _) in examples() {
        for _ in 0..20 {
            let mut words = words_of(command);
            let at = random.usize(1..=words.len());
            let other = random.choice(&odd).unwrap();
            match words.get_mut(at) {
                Some(word) if random.bool() => word.push_str(other),
                Some(_) if random.bool() => words.truncate(at),
                _ => words.insert(at, other.clone()),
            }
            let read = Catalog::default().outline(&words);
            assert!(read.operands.len() <= words.len());
            actions_of(words);
        }
    }
}
