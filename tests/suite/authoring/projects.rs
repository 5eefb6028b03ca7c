//! A project's `.guard.toml`.

use super::*;

fn project(file: &str) -> Sandbox {
    let sandbox = with_policy(format!("{RULE}hosts = 'a.example'"));
    sandbox.write("app/.guard.toml", file);
    sandbox
}

#[test]
fn it_adds_rules_at_and_below_its_folder_and_loosens_none() {
    let sandbox = project(&format!("{RULE}hosts = '*.example'\nexcept = 'a.example'"));
    let verdicts = |host| {
        ["app", "app/src", "."]
            .map(|at| verdict(hook_in(&sandbox, at, &[], &format!("curl {host}"))))
    };
    assert_eq!(verdicts("b.example"), ["r", "r", "allow"]);
    assert_eq!(verdicts("a.example"), ["r", "r", "r"]);
}

#[test]
fn while_it_is_invalid_only_a_lone_cd_passes() {
    for file in [
        "[[rule]",
        "include = 'builtin:default'",
        "trusted_scripts = '*'",
        "log = 'x'",
    ] {
        let sandbox = project(file);
        let hook = |command| hook_in(&sandbox, "app/src", &[], command);
        assert_eq!([hook("cd .."), hook("cd")], [None, None]);
        for command in [
            "ls",
            "cd .. && ls",
            "cd \"$(pwd)\"",
            "X=1 cd ..",
            "cd .. > x",
        ] {
            let denial = hook(command).unwrap_or_else(|| panic!("{command} passed"));
            assert!(
                denial.contains("error: /work/app/.guard.toml:1: "),
                "{denial}"
            );
        }
    }
}

#[test]
fn its_tests_and_rules_are_included_in_its_folder() {
    let sandbox = project(&format!(
        "{RULE}hosts_file = 'list'\ntests.deny = 'curl b.example'"
    ));
    sandbox.write("app/list", "b.example\n");
    let outcome = guard(&sandbox, &["test", "--json", "--cwd", "app"]);
    assert_eq!(
        (outcome.status, &json_of(&outcome)["passed"]),
        (0, &json!(1))
    );
    let rules = json_of(&guard(&sandbox, &["rules", "--json", "--cwd", "app"]));
    assert_eq!(
        rules["rules"][1]["source"],
        json!(sandbox.directory.join("app/.guard.toml"))
    );
}
