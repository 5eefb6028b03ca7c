//! `guard suggest`.

use super::*;

/// The entries of the suggested list with their comments, and the hosts that were left out.
#[track_caller]
fn suggested(sandbox: &Sandbox, file: &str) -> [Vec<String>; 2] {
    let outcome = guard(sandbox, &["suggest", file]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
    adopt(sandbox, &outcome.stdout);
    ["  \"", "#   "].map(|start| {
        let lines = outcome
            .stdout
            .lines()
            .filter(|line| line.starts_with(start));
        lines
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
            .collect()
    })
}

const WEEK: [&str; 7] = [
    "curl https://a.example/",
    "git clone https://B.example/x && curl b.example/y",
    "ssh b.example",
    "curl c.example db.prod.example",
    "curl 'http://[::1]:8080/' 192.0.2.7",
    "acmectl maybe.example",
    "echo https://said.example",
];

#[test]
fn a_log_and_a_history_give_the_hosts_that_passed() {
    for settings in ["", "mode = 'observe'"] {
        let sandbox = logging(settings);
        send(&sandbox, &WEEK);
        sandbox.write("history", WEEK.join("\r"));
        for file in ["log", "history"] {
            let [allowed, left_out] = suggested(&sandbox, file);
            assert_eq!(
                allowed,
                [
                    r#""b.example", # 2 calls"#,
                    r#""192.0.2.7", # 1 call"#,
                    r#""::1", # 1 call"#,
                    r#""a.example", # 1 call"#,
                ]
            );
            assert_eq!(
                left_out,
                [
                    "# c.example (1 call): only in calls that were denied",
                    "# db.prod.example (1 call): denied by production",
                ]
            );
        }
        assert_eq!(verdict(&sandbox, "wget a.example"), "allow");
        assert_eq!(verdict(&sandbox, "wget sub.a.example"), "deny");
    }
}

#[test]
fn a_record_without_hosts_is_judged_for_them() {
    let sandbox = logging("");
    let old = |command, rule: Option<&str>| {
        record(json!({"command": command, "hosts": null, "rule": rule}))
    };
    sandbox.write(
        "log",
        old("curl a.example", None) + &old("curl b.example", Some("gone")),
    );
    assert_eq!(suggested(&sandbox, "log")[0], [r#""a.example", # 1 call"#]);
}

#[test]
fn an_observed_allow_list_denies_no_host() {
    let sandbox = logging("mode = 'observe'\ninclude = ['made.toml']");
    sandbox.write(
        "made.toml",
        "version = 1\n[[rule]]\nid = 'egress'\nhosts = ['*']\nreason = 'r'",
    );
    send(&sandbox, &["curl a.example", "curl db.prod.example"]);
    assert_eq!(suggested(&sandbox, "log")[0], [r#""a.example", # 1 call"#]);
}

#[test]
fn nothing_in_a_log_widens_the_list() {
    let sandbox = logging("");
    let hosts = [
        "*",
        "*.example",
        "re:.*",
        "0.0.0.0/0",
        "$TOKEN",
        "a\"]\n[[exception]]",
        "",
        "\u{1b}[2J",
    ];
    sandbox.write("log", record(json!({"hosts": hosts})));
    let [allowed, left_out] = suggested(&sandbox, "log");
    assert_eq!((allowed.len(), left_out.len()), (0, hosts.len()));
    assert_eq!(verdict(&sandbox, "curl a.example"), "deny");
}

#[test]
fn no_policy_comes_of_no_calls() {
    let sandbox = logging("");
    for content in ["", "{\"torn"] {
        sandbox.write("log", content);
        let outcome = guard(&sandbox, &["suggest", "log"]);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
    }
}
