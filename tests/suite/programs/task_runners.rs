//! just, Task, mise and compose: what counts, what is trusted, and files that are bad.

use super::*;

const PROD: &str = "curl api.prod.example";

fn policy_with(sandbox: &Sandbox, settings: &str) -> String {
    let rule = "[[rule]]\nid = 'forbidden-hosts'\nhosts = ['*.prod.example']\nreason = 'x'";
    sandbox.write("policy.toml", format!("version = 1\n{settings}\n{rule}"))
}

#[test]
fn only_a_tasks_own_variables_are_unexplained() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "justfile",
        "export U := 'db.prod.example'\nwide:\n  tool\nown $V=U:\n  tool\nread:\n  curl $U\n",
    );
    sandbox.write("Taskfile.yml", "env: {U: db.prod.example}\ntasks:\n  wide: tool\n  own: {env: {V: db.prod.example}, cmd: tool}\n  read: curl $U\n");
    sandbox.write("mise.toml", "env.U = 'db.prod.example'\n[tasks]\nwide = 'tool'\nown = {env.V = 'db.prod.example', run = 'tool'}\nread = 'curl $U'\n");
    for runner in ["just", "task", "mise run"] {
        let [wide, own, read] = ["wide", "own", "read"].map(|task| format!("{runner} {task}"));
        assert_rules(&sandbox, &[(ALLOWED, &wide), (HOSTS, &own), (HOSTS, &read)]);
    }
}

#[test]
fn an_unknown_condition_counts_both_ways_and_passing_on_changes_nothing() {
    let sandbox = Sandbox::new();
    let host = "if `pick` == 'a' { 'a.test' } else { 'api.prod.example' }";
    sandbox.write(
        "justfile",
        format!("\u{FEFF}export AGENT_ID := env('AGENT_ID')\nh := {host}\ngo:\n  curl {{{{h}}}}\n"),
    );
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "just go"),
            (ALLOWED, "just h=a.test go"),
            (IDENTITY, "just AGENT_ID=x h=a.test go"),
        ],
    );
}

#[test]
fn a_trusted_file_is_not_read_but_its_arguments_are() {
    let sandbox = Sandbox::new();
    sandbox.write("justfile", format!("go:\n  {PROD}\n"));
    sandbox.write("Taskfile.yml", format!("tasks: {{go: {PROD}}}"));
    sandbox.write("mise.toml", format!("tasks.go = '{PROD}'"));
    let policy = policy_with(&sandbox, "trusted_scripts = ['/**/work/*']");
    for runner in ["just", "task", "mise run"] {
        let (plain, given) = (
            format!("{runner} go"),
            format!("{runner} go H=db.prod.example"),
        );
        assert_rules_under(&sandbox, &policy, &[(ALLOWED, &plain), (HOSTS, &given)]);
    }
}

#[test]
fn a_services_settings_count_only_when_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("live.env", "URL=postgres://db.prod.example/shop\n");
    let services = "services:\n  app: {build: ., env_file: live.env}\n  web: {image: r.prod.example/w}\n  \
        same: {image: i, environment: [AGENT_ID]}\n  curl: {image: curlimages/curl, command: -s api.prod.example}\n";
    sandbox.write("compose.yaml", services);
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "docker compose up app"),
            (HOSTS, "docker compose restart app"),
            (HOSTS, "docker compose run app pytest"),
            (ALLOWED, "docker compose run -e URL=x app pytest"),
            (ALLOWED, "docker compose create app"),
            (ALLOWED, "docker compose up --dry-run app"),
            (HOSTS, "docker compose pull web"),
            (ALLOWED, "docker compose down"),
            (ALLOWED, "docker compose up same"),
            (IDENTITY, "docker compose run -e AGENT_ID=x same"),
            (ALLOWED, "docker compose run -e AGENT_ID=agent-7 same true"),
            (HOSTS, "docker compose up curl"),
            (HOSTS, "docker compose -f - up <compose.yaml"),
        ],
    );
}

#[test]
fn a_bad_file_is_unresolved_and_hides_nothing() {
    let level = |n: usize| format!("k{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1);
    let bomb = format!("k0: &a0 x\n{}", (1..40).map(level).collect::<String>());
    let doubling = |n: usize| format!("  V{n}: '{{{{.V{0}}}}}{{{{.V{0}}}}}'\n", n - 1);
    let doubling: String = (1..60).map(doubling).collect();
    let huge = "#".repeat(2 << 20);
    let deep = |before: &str, after: &str| format!("{before}{}{after}", "(".repeat(50_000));
    let files = [
        ("just", "justfile", "import 'justfile'".to_owned()),
        ("just", "justfile", "mod a 'justfile'".to_owned()),
        ("just", "justfile", "a := 'open".to_owned()),
        ("just", "justfile", deep("a := ", "")),
        (
            "just",
            "justfile",
            "a x='1': (a x + '1') (a x + '2')".to_owned(),
        ),
        ("just", "justfile", huge.clone()),
        ("task", "Taskfile.yml", "includes: {a: .}".to_owned()),
        ("task", "Taskfile.yml", bomb.clone()),
        (
            "task",
            "Taskfile.yml",
            format!("vars:\n  V0: a\n{doubling}tasks: {{default: a}}"),
        ),
        ("task", "Taskfile.yml", deep("tasks: {default: '{{", "}}'}")),
        ("mise run a", "mise.toml", "[tasks".to_owned()),
        ("mise run a", "mise.toml", huge),
        (
            "mise run a",
            "mise.toml",
            format!(
                "tasks.a = '{{{{{}{}}}}}'",
                "f(a=".repeat(9000),
                ")".repeat(9000)
            ),
        ),
        ("docker compose up", "compose.yaml", bomb),
        (
            "docker compose up",
            "compose.yaml",
            "services: {a: {extends: a}}".to_owned(),
        ),
        (
            "docker compose up",
            "compose.yaml",
            "include: [compose.yaml]".to_owned(),
        ),
        (
            "docker compose up",
            "compose.yaml",
            "services: [".to_owned(),
        ),
    ];
    for (command, file, content) in files {
        let sandbox = Sandbox::new();
        sandbox.write(file, content);
        assert_rules(
            &sandbox,
            &[(ALLOWED, command), (HOSTS, &format!("{command}; {PROD}"))],
        );
        let strict = policy_with(&sandbox, "unresolved.script = 'deny'");
        assert_rules_under(&sandbox, &strict, &[(UNRESOLVED, command)]);
    }
}

#[test]
fn a_comparison_of_literal_text_picks_its_branch() {
    let sandbox = Sandbox::new();
    let recipes = format!(
        "E ?= dev\n\
         if:\n\tif [ \"$(E)\" = prod ]; then {PROD}; fi\n\
         else:\n\tif test $(E) != prod; then ls; else {PROD}; fi\n\
         and:\n\t[ $(E) = prod ] && {PROD} || ls\n\
         case:\n\tcase $(E) in test|dev) H=a.test;; *) H=api.prod.example;; esac; curl $$H\n"
    );
    sandbox.write("Makefile", recipes);
    for goal in ["if", "else", "and", "case"] {
        let [dev, prod, unknown] = ["", "E=prod", "E=$(pick)"].map(|e| format!("make {goal} {e}"));
        assert_rules(
            &sandbox,
            &[(ALLOWED, &dev), (HOSTS, &prod), (HOSTS, &unknown)],
        );
    }
    for undecided in [
        "[ a = b ] && ls ||",
        "[ a == a ] ||",
        "[ -n '' ] &&",
        "[ '' = a ] &&",
        "[ a = a ] <missing ||",
        "shopt -s nocasematch; [[ a = A ]] &&",
        "test() { :; }; test a = b &&",
        "e=a; [ $e = b ] &&",
    ] {
        assert_rules(&sandbox, &[(HOSTS, &format!("{undecided} {PROD}"))]);
    }
    let fall_through = format!("case a in a) ;& b) {PROD};; esac");
    assert_rules(&sandbox, &[(HOSTS, &fall_through)]);
}

#[test]
fn a_nox_session_runs_with_its_parameters() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "noxfile.py",
        "import nox\n@nox.session\n@nox.parametrize(\n  'env, port',\n  [('dev', 1), ('prod', 2)],\n)\n\
         def smoke(session, env, port):\n  session.run('curl', f'api.{env}.example')\n",
    );
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "nox -s smoke"),
            (HOSTS, "nox -s \"smoke(env='prod', port=2)\""),
            (ALLOWED, "nox -s \"smoke(env='dev', port=1)\""),
        ],
    );
}
