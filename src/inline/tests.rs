use super::*;
use crate::limits::DEADLINE;
use crate::model::action::{Code, FileChange, Launch, Transform};
use crate::model::path::FileKind;
use crate::model::text::{Partial, UNKNOWN};

const PYTHON: &str = include_str!("../../tests/data/inline/python.txt");
const JAVASCRIPT: &str = include_str!("../../tests/data/inline/javascript.txt");

/// A program in `/app`, where `bin` is a folder and `ID` and `HOME` are set.
struct Fixed;

impl Surroundings for Fixed {
    fn variable(&mut self, name: &str) -> Vec<Text> {
        match name {
            "ID" => vec!["7".into()],
            "HOME" => vec!["/home/me".into()],
            _ => Vec::new(),
        }
    }
    fn variable_names(&mut self) -> Vec<Text> {
        vec!["ID".into()]
    }
    fn absolute(&mut self, path: &str) -> Text {
        crate::model::path::absolute("/app", path)
    }
    fn file_kind(&mut self, path: &str) -> Option<FileKind> {
        (self.absolute(path) == "/app/bin").then_some(FileKind::Folder)
    }
    fn content(&mut self, _: &str) -> Text {
        UNKNOWN.into()
    }
    fn stdin(&mut self) -> Text {
        UNKNOWN.into()
    }
    fn defer(&mut self, _: Text, _: Transform) -> Text {
        UNKNOWN.into()
    }
    fn settle(&mut self, lazy: &str) -> Vec<Text> {
        vec![lazy.into()]
    }
    fn unknown_output(&mut self) -> Text {
        UNKNOWN.into()
    }
    fn download(&mut self) -> Text {
        "<download>".into()
    }
    fn knows_program(&mut self, name: &str) -> bool {
        matches!(name, "curl" | "git")
    }
    fn picked_name(&mut self) -> Text {
        crate::model::text::NAME.into()
    }
}

fn describe_launch(launch: &Launch) -> Text {
    let mut words = Vec::from_iter(launch.clear_environment.then(|| " -i".to_owned()));
    words.extend(launch.unset.iter().map(|name| format!(" -{name}")));
    words.extend(
        launch
            .set
            .iter()
            .map(|(name, value)| format!(" +{name}={value}")),
    );
    words.extend(
        launch
            .directory
            .iter()
            .map(|folder| format!(" in {folder}")),
    );
    words.extend(launch.stdin.iter().map(|input| format!(" <{input}")));
    words.concat()
}

fn describe(action: &Action) -> Option<Text> {
    Some(match action {
        Action::Run { argv, launch } => {
            format!("run {}{}", argv.join(","), describe_launch(launch))
        }
        Action::Code {
            language,
            code,
            launch,
            ..
        } => match code {
            Code::Inline { text, .. } => format!("{language:?} {text}{}", describe_launch(launch)),
            Code::File(path) => format!("{language:?} file {path}"),
            other => format!("{language:?} {other:?}"),
        },
        Action::Module(name) => format!("module {name}"),
        Action::Host(host) => format!("host {host}"),
        Action::Variable { name, change, .. } => format!("{change:?} {name}"),
        Action::Write { path, change } => match change {
            FileChange::Replace(text) => format!("{path} = {text}"),
            FileChange::Append(text) => format!("{path} += {text}"),
            FileChange::Copy { from, .. } => format!("{path} copies {from}"),
            FileChange::Move { from } => format!("{path} takes {from}"),
            FileChange::Link { target } => format!("{path} links {target}"),
            other => format!("{path} {other:?}"),
        },
        Action::Unexplained { taker, words } => {
            format!("{} gets {}", taker.as_deref()?, words.join(","))
        }
        Action::Inherit(_) | Action::Task(..) => "inherit".to_owned(),
        Action::Push(branch) => format!("push {branch}"),
        Action::Sql(statement) => format!("sql {statement}"),
        Action::Disclose { .. }
        | Action::Remember { .. }
        | Action::Read { .. }
        | Action::Tool(_)
        | Action::Situated(_) => {
            return None;
        }
        Action::Scratch => "scratch".to_owned(),
        Action::Unknown { what, .. } | Action::Unread(what) => format!("{what:?}"),
        Action::Print(_) | Action::Equivalent(_) => return None,
    })
}

/// The actions of `source` with the help of the scan, and without.
fn scanned_and_parsed(
    language: Language,
    source: &str,
    argv: &[Text],
) -> (Vec<Action>, Vec<Action>) {
    let scanned = actions(language, source, argv, DEADLINE, &mut Fixed);
    (
        scanned,
        evaluate(language, &[source], argv, DEADLINE, &mut Fixed),
    )
}

fn outline(language: Language, source: &str, with_modules: bool) -> Text {
    let source = source.replace('…', &UNKNOWN.to_string());
    let argv = ["-c".into(), "a.example".into()];
    let (found, parsed) = scanned_and_parsed(language, &source, &argv);
    assert_eq!(found, parsed, "the scan and the parse differ on {source}");
    let shown = found
        .iter()
        .filter(|action| with_modules || !matches!(action, Action::Module(_)));
    let mut described = Vec::from_iter(shown.filter_map(describe));
    // One for each value that a variable may get.
    described.dedup_by(|one, other| one == other && one.starts_with("Set "));
    described.join("; ").shown().into_owned()
}

/// Each case is source, `=>` and its actions. `⏎` is a line break. Modules are shown if expected.
fn check(language: Language, cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.lines().filter(|line| !line.is_empty()) {
        let (source, expected) = case.rsplit_once(" =>").unwrap();
        let found = outline(
            language,
            &source.replace('⏎', "\n"),
            expected.contains("module "),
        );
        if found != expected.trim() {
            wrong.push(format!("{case}\n    but got: {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn python_cases() {
    check(Language::Python, PYTHON);
}

#[test]
fn javascript_cases() {
    check(Language::JavaScript, JAVASCRIPT);
}

#[test]
fn ordinary_data_handling_is_not_parsed() {
    let source = r#"
import json, os, sys
from pathlib import Path
with open(sys.argv[1], "r", encoding="utf-8") as f:  # subprocess.run
    rows = [json.loads(line) for line in f]
text = Path(os.path.join("a", "b")).read_text().replace("os.system", "")
print(f"{rows[0].get('name', '}'):>10} {{eval}}", '''exec(''')
"#;
    let modules = ["json", "os", "sys", "pathlib", "pathlib.Path"].map(Text::from);
    assert_eq!(
        scan::relevant(source, &mut Fixed),
        Relevant::Imports(modules.into())
    );
}

#[test]
fn strings_that_cannot_reach_a_library_or_tell_nothing_are_not_parsed() {
    for source in [
        "import re, pathlib\ns = re.sub('a.example', 'curl b.example', open('f').read())",
        "import lib\nr = lib.go('fast', 'out/a.json', open('a.json'))\nprint('done: a.example', r['a.b'])",
        "import lib\nfor p in (lib.root() / 'a.json').glob('*.b'): lib.go(p, 'c.d' in p, p == 'e.f', '\\n')",
    ] {
        let relevant = scan::relevant(source, &mut Fixed);
        assert!(matches!(relevant, Relevant::Imports(_)), "{source}");
    }
}

#[test]
fn only_what_is_connected_to_an_effect_is_parsed() {
    let python = "c = 'a'  # one\n\nprint(1)\nfor x in y:\n  print(x)\nd = c\nprint(os.system(d))";
    let part = "c = 'a'\nd = c\nprint(os.system(d))";
    assert_eq!(
        scan::relevant(python, &mut Fixed),
        Relevant::Part(part.into())
    );
}

#[test]
fn the_scan_never_skips_an_effect() {
    let pieces = [
        "'",
        "\"",
        "'''",
        "f'{",
        "f\"{",
        "}'",
        "}\"",
        "r'",
        "\\",
        "#",
        "\n",
        "\r",
        ";",
        "(",
        ")",
        "+",
        "{",
        "}",
        " ",
        "x",
        "exec(x)",
        "exec(x)",
        "open(x,'w')",
        "import a",
        "import a\na.b(",
        "'c.d'",
        "print(",
        "\\\n",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    for _ in 0..8000 {
        let source: Text = (0..random.usize(1..8))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let (found, parsed) = scanned_and_parsed(Language::Python, &source, &[]);
        if !parsed
            .iter()
            .any(|action| matches!(action, Action::Unknown { .. }))
        {
            let is_found =
                |action: &Action| matches!(action, Action::Module(_)) || found.contains(action);
            assert!(parsed.iter().all(is_found), "{source:?}: {parsed:?}");
            compared += 1;
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn mixing_the_cases_loses_nothing_to_the_scan() {
    let mut random = fastrand::Rng::with_seed(2);
    for (language, cases) in [
        (Language::Python, PYTHON),
        (Language::JavaScript, JAVASCRIPT),
    ] {
        let cases = cases.replace('⏎', "\r").replace('…', &UNKNOWN.to_string());
        let sources = cases
            .split('\n')
            .filter_map(|case| Some(case.rsplit_once(" =>")?.0));
        let statements = Vec::from_iter(sources.flat_map(|source| source.split("; ")));
        for _ in 0..500 {
            let mixed =
                (0..random.usize(1..8)).map(|_| statements[random.usize(..statements.len())]);
            let mut source = Vec::from_iter(mixed).join("\n");
            if random.bool() {
                source.remove(source.floor_char_boundary(random.usize(..source.len())));
            }
            let (found, parsed) = scanned_and_parsed(language, &source, &[]);
            let is_invalid = |action: &Action| matches!(action, Action::Unknown { .. });
            assert!(
                parsed.iter().any(is_invalid) || parsed.iter().all(|action| found.contains(action)),
                "{source:?}: {found:?}, not {parsed:?}"
            );
        }
    }
}

#[test]
fn runaway_source_ends_at_a_limit_and_hides_nothing() {
    let doubling = |line: &str| line.repeat(200);
    for (padding, limit) in [
        (
            format!("x = {}1{}\n", "[".repeat(5000), "]".repeat(5000)),
            "Depth",
        ),
        (format!("x = a{}\n", ".b()".repeat(5000)), "Depth"),
        (format!("s = 'ab'\n{}", doubling("s = s + s\n")), "Steps"),
        (format!("s = ['a']\n{}", doubling("s = s + s\n")), "Steps"),
        (
            format!("s = 'aa'\n{}", doubling("s = s.replace('a', s)\n")),
            "Steps",
        ),
        (
            format!(
                "s = '{}'.split()\n[0 for a in s for b in s for c in s]\n",
                doubling("a ")
            ),
            "Steps",
        ),
    ] {
        let source = format!("{padding}os.system('last')");
        let found = evaluate(Language::Python, &[&source], &[], DEADLINE, &mut Fixed);
        let found = Vec::from_iter(found.iter().filter_map(describe));
        assert_eq!(
            found,
            ["Shell last".to_owned(), format!("Limit({limit})")],
            "{:.60}",
            padding
        );
    }
}

#[test]
fn an_exponential_call_graph_is_within_the_limits() {
    let found = |[first, second]: [&str; 2]| {
        let define = |n| format!("def f{n}(x): f{0}({first}); f{0}({second})\n", n - 1);
        let source = (1..25).map(define).collect::<Text>() + "f24('a'); os.system('last')";
        outline(Language::Python, &source, false)
    };
    assert_eq!(
        found(["x + 'a'", "x + 'b'"]),
        "Shell last; Limit(FunctionSteps)"
    );
    assert_eq!(found(["x", "x"]), "Shell last");
}

#[test]
fn long_chains_are_not_deep() {
    let sum = format!("os.system(''{})", " + ''".repeat(2000) + " + 'x'");
    assert_eq!(outline(Language::Python, &sum, false), "Shell x");
    let choices = "if (a) b(); else ".repeat(2000) + "eval('x')";
    assert_eq!(
        outline(Language::JavaScript, &choices, false),
        "JavaScript x"
    );
}

#[test]
fn a_session_takes_proxies_and_fileinput_edits_in_place() {
    check(
        Language::Python,
        "
import requests; s=requests.Session(); s.proxies={'https':'http://p.example'}; s.get('https://a.example') => host p.example; host a.example
import requests; s=requests.Session(); s.proxies.update({'https':'http://p.example'}) => host p.example
import requests; s=requests.Session(); p=s.proxies; p['https']='http://p.example' => host p.example
import requests; s=requests.Session(); s.proxies.update(no_proxy='p.example', http=None) =>
import requests; s=requests.Session(); s.headers.update({'Referer':'http://p.example'}) =>
import fileinput; fileinput.input('f', inplace=True) => f Touch
import fileinput; fileinput.input(files=['f', 'g'], inplace=1) => f Touch; g Touch
import fileinput; fileinput.input('f') =>
",
    );
}
