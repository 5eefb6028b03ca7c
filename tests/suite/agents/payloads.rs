//! A payload's call meets the policy, whichever tool makes it.

use std::fs;

use super::{POLICY, check_table};
use crate::support::{Sandbox, data, rule_of_denial};

const MORE_RULES: &str = r#"
[[rule]]
id = "hosts"
hosts = ["*.prod.example"]
reason = "it is production"

[[rule]]
id = "writes"
writes = ["/workspace/app/protected/**"]
reason = "it is protected"
"#;

fn denying_rule(payload: &str) -> Option<String> {
    let sandbox = Sandbox::new();
    let policy = sandbox.write("policy.toml", [POLICY, MORE_RULES].concat());
    let outcome = sandbox.guard_with_input(&["hook", "--policy", &policy], payload.as_bytes());
    assert_eq!(
        outcome.status == 0,
        outcome.stderr.is_empty(),
        "{outcome:?}"
    );
    (outcome.status != 0).then(|| rule_of_denial(&outcome.stderr).to_owned())
}

#[test]
fn every_sample_passes_and_its_forbidden_twin_does_not() {
    let twists = [
        ("touch marker", "AGENT_ID=x touch marker", "identity"),
        ("\"pwd\"", "\"echo > ../protected/x\"", "writes"),
        ("sleep 1", "unset AGENT_ID", "identity"),
        ("bash --norc", "AGENT_ID=x bash", "identity"),
        ("docs.example", "api.prod.example", "hosts"),
        ("File: x.txt", "File: protected/x.txt", "writes"),
        ("to: sub/moved.txt", "to: protected/moved.txt", "writes"),
        ("sub/old.txt", "protected/old.txt", "writes"),
        ("new.txt", "protected/new.txt", "writes"),
        ("n.ipynb", "protected/n.ipynb", "writes"),
    ];
    for entry in fs::read_dir(data("payloads")).unwrap() {
        let path = entry.unwrap().path();
        let sample = fs::read_to_string(&path).unwrap();
        assert_eq!(denying_rule(&sample), None, "{path:?}");
        let mut twins = 0;
        for (from, to, rule) in twists.iter().filter(|twist| sample.contains(twist.0)) {
            let found = denying_rule(&sample.replace(from, to));
            assert_eq!(found.as_deref(), Some(*rule), "{path:?} with {to}");
            twins += 1;
        }
        assert_eq!(
            twins == 0,
            path.ends_with("claude-other-tool.json"),
            "{path:?}"
        );
    }
}

#[test]
fn only_shell_text_is_read_as_shell() {
    for (tool, input, rule) in [
        ("Bash", r#"{"command":["echo","; AGENT_ID=x ls"]}"#, None),
        (
            "Bash",
            r#"{"command":["bash","-c","AGENT_ID=x ls"]}"#,
            Some("identity"),
        ),
        (
            "Write",
            r#"{"file_path":"/a","content":"AGENT_ID=x ls"}"#,
            None,
        ),
        (
            "apply_patch",
            r#"{"command":"*** Begin Patch\n*** Add File: a\n+$(AGENT_ID=x ls)\n*** End Patch"}"#,
            None,
        ),
        (
            "WebFetch",
            r#"{"url":"https://docs.example","prompt":"https://a.prod.example"}"#,
            None,
        ),
        (
            "Monitor",
            r#"{"ws":{"url":"wss://a.prod.example"}}"#,
            Some("hosts"),
        ),
        (
            "PowerShell",
            r#"{"command":"Get-Date"}"#,
            Some("unresolved"),
        ),
    ] {
        let payload = format!(r#"{{"tool_name":"{tool}","tool_input":{input}}}"#);
        assert_eq!(denying_rule(&payload).as_deref(), rule, "{payload}");
    }
}

#[test]
fn a_tool_that_removes_a_file_meets_deletes() {
    let sandbox = Sandbox::new();
    let rule = "[[rule]]\nid = 'keep'\ndeletes = ['**/kept']\nreason = 'r'";
    sandbox.write("policy.toml", [POLICY, rule].concat());
    sandbox.write("kept", "");
    let table = r#"
        apply_patch {"command":"*** Delete File: kept"} => keep
        apply_patch {"command":"*** Delete File: other"} =>
        apply_patch {"command":"*** Update File: kept"} =>
        apply_patch {"command":"*** Update File: kept\n*** Move to: other"} => keep
        apply_patch {"command":"*** Update File: other\n*** Move to: kept"} =>
        Delete {"file_path":"kept"} => keep
        Write {"file_path":"kept"} =>
    "#;
    check_table(&sandbox, table);
}
