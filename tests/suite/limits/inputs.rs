//! For each cap, an input of any size whose violation lies at its far end.

use std::time::Duration;

use guard::limits::Limit;

use super::crossing::Case;
use super::{VIOLATION, numbered};
use crate::support::Sandbox;

pub enum Crossing {
    /// The input, a size within the cap unless that would take long to judge, and a size past it.
    Sizes(fn(usize) -> Case, Option<usize>, usize),
    /// A cap that only the binary has.
    ByBinary(fn() -> Result<(), String>),
    /// A cap that the others keep any input from reaching. This test of the backstop lowers it.
    Lowered(&'static str),
}

fn sizes(within: impl Into<Option<usize>>, past: usize, case: fn(usize) -> Case) -> Crossing {
    Crossing::Sizes(case, within.into(), past)
}

fn then_violation(before: String) -> Case {
    Case::of(format!("{before}\n{VIOLATION}"))
}

/// A script on disk, where the defaults allow what is given up.
fn script(text: String) -> Case {
    Case::of("bash s.sh").file("s.sh", text)
}

fn python(text: String) -> Case {
    Case::of("python3 s.py").file("s.py", format!("import os\n{text}\n"))
}

/// Makes `x` hold `seed` two to the power of `times` over.
fn doubled(seed: &str, times: usize) -> String {
    format!("x='{seed}'; {}", "x=$x$x; ".repeat(times))
}

/// A script that becomes a violation through the last of the edits.
fn edited(edits: &str) -> Case {
    let command = format!("sed -E -i '{edits}s/ok.test/api.prod.example/' e.sh; bash e.sh");
    Case::of(command).file("e.sh", "curl ok.test # q\n")
}

/// Lines of which any one may run, each with another name. The last name is forbidden.
fn branches(count: usize, line: fn(&str) -> String) -> String {
    let harmless = numbered(count - 1, |n| {
        format!("a && {}\n", line(&format!("{n}-{n}.test")))
    });
    format!("{harmless}a && {}\n", line("api.prod.example"))
}

fn crowd(case: Case, folder: &str, count: usize) -> Case {
    case.files(count, |n| (format!("{folder}/{n}"), String::new()))
}

fn including(pattern: &str) -> Case {
    let settings = format!("include = ['{pattern}']");
    Case {
        settings,
        ..Case::of(VIOLATION)
    }
}

fn padded(text: &str, length: usize) -> String {
    format!("{text}\n#{}", " ".repeat(length - text.len() - 2))
}

pub fn crossing(limit: Limit) -> Option<Crossing> {
    (of_text(limit).or_else(|| of_values(limit)))
        .or_else(|| of_files(limit))
        .or_else(|| of_policy(limit))
}

fn of_text(limit: Limit) -> Option<Crossing> {
    let most = limit.most();
    Some(match limit {
        Limit::Size => sizes(most, most + 1, |n| {
            script(format!(
                "{}\n{VIOLATION}",
                padded("", n - VIOLATION.len() - 1)
            ))
        }),
        Limit::Depth => sizes(most - 2, most + 1, |n| {
            Case::of("env ".repeat(n) + VIOLATION)
        }),
        Limit::Time => sizes(0, most, |n| Case {
            delay: Duration::from_secs(n as u64),
            ..script(":\n".repeat(1000) + VIOLATION)
        }),
        Limit::Commands => sizes(None, most + 1, |n| {
            then_violation(format!("case a in {} esac", "a);;".repeat(n - 1)))
        }),
        Limit::Steps => sizes(2, 20, |n| {
            script(doubled("#", 19) + &"eval \"$x\"; ".repeat(n) + VIOLATION)
        }),
        Limit::Text => sizes(16, 28, |n| script(doubled("a", n) + VIOLATION)),
        Limit::Words => sizes(None, 400, |n| {
            then_violation(format!(": {{1..{n}}}{{1..{n}}}"))
        }),
        Limit::BraceText => sizes(10, 5000, |n| {
            then_violation(format!(": {{1..1000}}{}", "a".repeat(n)))
        }),
        Limit::FileReads => sizes(most, most + 1, |n| {
            then_violation(numbered(n, |n| format!(": $(<{n})\n")))
                .files(n, |n| (n.to_string(), "a".to_owned()))
        }),
        Limit::Rereading => sizes(15, 18, |n| {
            let opening = numbered(n, |n| format!("$(: <<E{n}\n"));
            let closing = numbered(n, |at| format!("E{}\n)\n", n - 1 - at));
            let padding = "a".repeat(1_000_000);
            Case::of(format!(": {opening}{padding}$({VIOLATION})\n{closing}"))
        }),
        Limit::Backtracking => sizes(2, 12, |n| {
            let padding = "a".repeat(10_000);
            Case::of(format!(
                ": {}: {padding}; {VIOLATION}{}",
                "$((".repeat(n),
                ") )".repeat(n)
            ))
        }),
        Limit::FanOut => sizes(2, 1000, |n| {
            let (marks, item) = ("@".repeat(n), "a".repeat(30_000));
            Case::of(format!(
                "echo {item} | xargs -I@ curl -H {marks} api.prod.example"
            ))
        }),
        Limit::PatternWork => sizes(10, 7000, |n| {
            let pattern = "a(".repeat(n);
            Case::of(format!("x=api; p='{pattern}'; curl ${{x#$p}}.prod.example"))
        }),
        Limit::Readings => sizes(most - 2, most + 1, |n| {
            Case::of(format!("sudo {}{VIOLATION}", "--new a ".repeat(n)))
        }),
        Limit::Payload => Crossing::ByBinary(payload),
        Limit::Memory => Crossing::Lowered("a_failed_allocation_is_a_denial"),
        _ => return None,
    })
}

fn of_values(limit: Limit) -> Option<Crossing> {
    let most = limit.most();
    Some(match limit {
        Limit::Values => sizes(most - 1, most + 1, |n| {
            script(format!(
                "h=a.test\n{}curl $h",
                branches(n, |host| format!("h={host}"))
            ))
        }),
        Limit::Combinations => sizes(4, 20, |n| {
            let hosts = branches(n, |host| format!("h={host}"));
            let others = branches(n, |host| format!("o=x{host}"));
            script(format!("h=a.test; o=b\n{hosts}{others}curl -A $o $h"))
        }),
        Limit::FileVersions => sizes(most - 2, most + 1, |n| {
            script(format!(
                "echo a >f\n{}curl $(cat f)",
                branches(n, |host| format!("echo {host} >f"))
            ))
        }),
        Limit::MakeForms => sizes(most - 1, most + 1, |n| {
            let choice = |host: &str| format!("ifeq ($(shell a),b)\nH = {host}\nendif\n");
            let harmless = numbered(n - 1, |n| choice(&format!("{n}.test")));
            let text = harmless + &choice("api.prod.example") + "all: ; curl $H";
            Case::of("make").file("Makefile", text)
        }),
        Limit::Directories => sizes(most - 1, most + 1, |n| {
            let case = script(branches(n, |name| format!("cd /app/{name}")) + "curl ${PWD#/app/}");
            case.files(n, |n| (format!("{n}-{n}.test/f"), String::new()))
                .file("api.prod.example/f", "")
        }),
        Limit::Unknowns => sizes(100, most + 1, |n| {
            Case::of(format!(
                ": {}; curl $(b).prod.example",
                numbered(n, |n| format!("$v{n} "))
            ))
        }),
        Limit::Filters => sizes(most - 4, most + 1, |n| {
            let filters = "| sed s/q/q/ ".repeat(n);
            script(format!("curl $(echo api.prod.example {filters})"))
        }),
        Limit::Rounds => sizes(20, most + 10, |n| {
            script(format!(
                "for ((i = 0; i < {n}; i++)); do :; done; curl $i.prod.example"
            ))
        }),
        Limit::Guesses => sizes(most, most + 1, |n| {
            Case::of(format!(
                "tool {}--run rm key.pem",
                "--tls true ".repeat(n - 1)
            ))
        }),
        Limit::Secrets => sizes(most, most + 1, |n| Case {
            rules: "secrets = ['$S*']".to_owned(),
            ..Case::of(format!(
                ": {}; echo $S0",
                numbered(n, |n| format!("$S{n} "))
            ))
        }),
        Limit::Widenings => sizes(3, most + 10, |n| {
            let start: String = (0..n).map(|at| format!("v{at}=a; ")).collect();
            let moves: String = (0..n).map(|at| format!("v{at}=$v{}; ", at + 1)).collect();
            let body = format!("sh late; echo '{VIOLATION}' > $v0; {moves}");
            Case::of(format!("{start}v{n}=late; while tool; do {body}done"))
        }),
        Limit::Recursion => sizes(most, most + 2, |n| {
            let calls = "f ".repeat(n);
            script(format!("f() {{ \"$@\" a.test; }}; {calls}{VIOLATION}"))
        }),
        Limit::Range => sizes(most, most + 1, |n| {
            Case::of(format!("curl {{1..{n}}}.prod.example"))
        }),
        Limit::Sequence => sizes(most, most + 1, |n| {
            script(format!(
                "for i in $(seq {n}); do :; done; curl $i.prod.example"
            ))
        }),
        Limit::Width => sizes(most, most + 2, |n| {
            script(format!("curl $(printf %{n}s a)pi.prod.example"))
        }),
        Limit::Replacement => sizes(4, 4000, |n| {
            let (text, blanks) = ("a".repeat(n), " ".repeat(4000));
            script(format!(
                "x={text}; b='{blanks}'; curl ${{x//a/$b}}api.prod.example"
            ))
        }),
        _ => return None,
    })
}

fn of_files(limit: Limit) -> Option<Crossing> {
    let most = limit.most();
    Some(match limit {
        Limit::Search => sizes(most - 10, most + 1, |n| {
            crowd(Case::of("rm -r big"), "big", n).file("big/z/k.pem", "")
        }),
        Limit::Searches => sizes(2, 6, |n| {
            let case = Case::of(format!("rm -r {} z", numbered(n, |n| format!("d{n} "))));
            let case = (0..n).fold(case, |case, n| crowd(case, &format!("d{n}"), 11_000));
            crowd(case, "z", 1000).file("z/z/k.pem", "")
        }),
        Limit::Restarts => sizes(most, most + 1, |n| {
            Case::of("bash s.sh ".repeat(n) + VIOLATION).file("s.sh", "\"$@\"")
        }),
        Limit::Projects => sizes(20, most + 1, |n| {
            let last = format!(r#"{{"scripts": {{"build": "{VIOLATION}"}}}}"#);
            Case::of("npm run build --workspaces")
                .file("package.json", r#"{"workspaces": ["w/*"]}"#)
                .files(n, |n| (format!("w/{n}/package.json"), "{}".to_owned()))
                .file("w/z/package.json", last)
        }),
        Limit::TaskFiles => sizes(most - 1, most, |n| {
            Case::of("just last")
                .file("justfile", "import '1'")
                .files(n, |n| (n.to_string(), format!("import '{}'", n + 1)))
                .file(&n.to_string(), format!("last:\n  {VIOLATION}"))
        }),
        Limit::TaskText => sizes(10, 30, |n| {
            let doubling = numbered(n, |n| format!("v{} := v{n} + v{n}\n", n + 1));
            Case::of("just").file(
                "justfile",
                format!("v0 := 'a'\n{doubling}a:\n  {VIOLATION}"),
            )
        }),
        Limit::TaskVariants => sizes(5, 6, |n| {
            let choices = "if `a` == '' { '1' } else { '' } + ".repeat(n);
            let recipe = format!("a:\n  {{{{ if v == '' {{ '{VIOLATION}' }} else {{ '' }} }}}}");
            Case::of("just").file("justfile", format!("v := {choices}''\n{recipe}"))
        }),
        Limit::PythonTaskText => sizes(2, 100, |n| {
            let (text, uses) = ("a".repeat(100_000), "  true {[a]b}\n".repeat(n));
            let settings = format!("[a]\nb = {text}\n[testenv]\ncommands =\n{uses}  {VIOLATION}");
            Case::of("tox").file("tox.ini", settings)
        }),
        Limit::Aliases => sizes(2, 100, |n| {
            let (text, aliases) = ("a".repeat(100_000), "*a, ".repeat(n));
            let workspace = format!("a: &a {text}\nb: [{aliases}]\npackages: [w]");
            let manifest = format!(r#"{{"scripts": {{"build": "{VIOLATION}"}}}}"#);
            Case::of("pnpm -r build")
                .file("package.json", "{}")
                .file("pnpm-workspace.yaml", workspace)
                .file("w/package.json", manifest)
        }),
        Limit::Tasks => sizes(100, most + 1, |n| {
            let chain = numbered(n, |n| format!("t{n}: t{}\n", n + 1));
            Case::of("make -r").file("Makefile", format!("{chain}t{n}: ; {VIOLATION}"))
        }),
        Limit::Makefiles => sizes(most - 1, most, |n| {
            Case::of("make")
                .file("Makefile", "include *.mk")
                .files(n - 1, |n| (format!("{n}.mk"), String::new()))
                .file("z.mk", format!("all: ; {VIOLATION}"))
        }),
        Limit::EditCommands => sizes(most, most + 1, |n| edited(&"s/q/q/;".repeat(n - 1))),
        Limit::EditSize => sizes(1, 3, |n| {
            edited(&format!("s/q+$/{}/;", "&".repeat(200)).repeat(n))
        }),
        Limit::RegexSize => sizes(2, 200, |n| edited(&format!("s/(z{{{n}}}){{{n}}}/q/;"))),
        Limit::JumpHosts => sizes(most, most + 1, |n| {
            let jumps = numbered(n - 1, |n| format!("j{n}.test,"));
            Case::of(format!("ssh -J {jumps}last a.test"))
                .file(".ssh/config", "Host last\nHostName api.prod.example\n")
        }),
        Limit::FunctionSteps => sizes(10, most, |n| {
            let padding = "0,".repeat(n);
            python(format!(
                "def f(c):\n  [{padding}]\n  return c\nf('a')\nos.system(f('{VIOLATION}'))"
            ))
        }),
        Limit::CallDepth => sizes(20, most, |n| {
            let chain = numbered(n, |n| format!("def f{}(c): f{n}(c)\n", n + 1));
            python(format!(
                "def f0(c): os.system(c)\n{chain}f{n}('{VIOLATION}')"
            ))
        }),
        Limit::SelfCalls => sizes(most, most + 1, |n| {
            let before = "'a', ".repeat(n - 1);
            python(format!(
                "def f(c, *rest): os.system(c); f(*rest)\nf({before}'{VIOLATION}')"
            ))
        }),
        _ => return None,
    })
}

fn of_policy(limit: Limit) -> Option<Crossing> {
    const EMPTY: &str = "version = 1";
    let most = limit.most();
    Some(match limit {
        Limit::PolicySize => sizes(1000, most + 1, |n| {
            including("p.toml").file("p.toml", padded(EMPTY, n))
        }),
        Limit::HostListSize => sizes(1000, most + 1, |n| Case {
            rules: "hosts_file = ['hosts']".to_owned(),
            ..Case::of("curl a.test").file("hosts", padded("a.test", n))
        }),
        Limit::PolicyFiles => sizes(most - 1, most + 1, |n| {
            including("p/*.toml").files(n, |n| (format!("p/{n}.toml"), EMPTY.to_owned()))
        }),
        Limit::IncludeDepth => sizes(most - 2, most + 1, |n| {
            let file = |n| {
                (
                    format!("{n}.toml"),
                    format!("{EMPTY}\ninclude = ['{}.toml']", n + 1),
                )
            };
            including("0.toml")
                .files(n, file)
                .file(&format!("{n}.toml"), EMPTY)
        }),
        Limit::IncludeNames => sizes(1000, most + 1, |n| {
            crowd(including("p/*.toml"), "p", n).file("p/z.toml", EMPTY)
        }),
        Limit::Alternatives => sizes(most, most + 1, |n| Case {
            rules: format!(
                "scripts = ['/{{{}z}}']",
                numbered(n - 1, |n| format!("{n},"))
            ),
            ..Case::of("bash /z")
        }),
        _ => return None,
    })
}

/// A harmless payload is denied once it is too long to be read.
fn payload() -> Result<(), String> {
    let sandbox = Sandbox::new();
    let payload = r#"{"tool_name": "Bash", "tool_input": {"command": "ls"}}"#;
    let outcomes = [0, 1].map(|extra| {
        let padding = " ".repeat(Limit::Payload.most() + extra - payload.len());
        sandbox.guard_with_input(&["hook"], (padding + payload).as_bytes())
    });
    match &outcomes {
        [within, past] if within.status == 0 && past.status == 2 => Ok(()),
        _ => Err(format!("{outcomes:?}")),
    }
}
