//! `guard import`.

use super::*;

fn import(sandbox: &Sandbox, settings: impl AsRef<[u8]>) -> Outcome {
    sandbox.write("settings.json", settings);
    sandbox.guard(&["import", "settings.json"])
}

/// Each entry alone must stop the first commands and pass the second.
#[track_caller]
fn carried_over(entries: &[(&str, &[&str], &[&str])]) {
    let sandbox = Sandbox::new();
    for (entry, stopped, passed) in entries {
        let outcome = import(
            &sandbox,
            json!({"permissions": {"deny": [entry]}}).to_string(),
        );
        assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{entry}");
        adopt(&sandbox, &outcome.stdout);
        for (commands, expected) in [(stopped, "deny"), (passed, "allow")] {
            for command in *commands {
                assert_eq!(
                    verdict(&sandbox, command),
                    expected,
                    "{command}\n{}",
                    outcome.stdout
                );
            }
        }
    }
}

#[test]
fn commands_keep_their_meaning() {
    carried_over(&[
        (
            "Bash(git push:*)",
            &["git push", "sh -c 'git -C x push o'"],
            &["git pull", "echo git push"],
        ),
        ("Bash(rm -rf *)", &["rm -rf x", "rm -fr x"], &["rm x"]),
        ("Bash(sudo:*)", &["sudo ls"], &["ls"]),
        ("Bash(sudo rm -rf:*)", &["sudo rm -rf x"], &["sudo ls"]),
        ("Bash(env)", &["env"], &["env A=1 make"]),
        ("Bash(*secret*)", &["cat my-secrets"], &["cat notes"]),
        ("Bash(mkfs*)", &["mkfs.ext4 x"], &["mkdir x"]),
        (
            "Bash(npm run deploy:*)",
            &["npm run deploy"],
            &["npm run build"],
        ),
        (
            "Bash(git push * main)",
            &["git push origin main"],
            &["git push origin dev"],
        ),
        ("Bash(./deploy.sh:*)", &["./deploy.sh now"], &["./build.sh"]),
        ("Bash(echo \"a'b\\\\\")", &["echo \"a'b\\\\\""], &["echo a"]),
        (
            "Bash(psql * DROP *)",
            &["psql -c 'x; DROP y'"],
            &["psql -c 'x; DROPS'"],
        ),
        ("Bash", &["ls"], &[]),
    ]);
}

#[test]
fn written_paths_and_hosts_keep_their_meaning() {
    carried_over(&[
        (
            "Edit(/src/**)",
            &["touch src/a/b"],
            &["touch lib/src/a", "cat src/a"],
        ),
        ("Edit(*.lock)", &["touch a/b.lock"], &["touch a/lock"]),
        ("Edit(//etc/**)", &["touch /etc/x"], &["touch etc/x"]),
        ("Write(~/.zshrc)", &["echo >> ~/.zshrc"], &["touch .zshrc"]),
        ("Edit(my files/)", &["touch 'my files/a'"], &["touch my"]),
        (
            "WebFetch(domain:Paste.example)",
            &["wget paste.example"],
            &["wget a.example"],
        ),
        (
            "WebFetch(domain:*.corp.example)",
            &["ssh a.b.corp.example"],
            &["ssh corp.example.test"],
        ),
    ]);
}

#[test]
fn read_paths_keep_their_meaning() {
    carried_over(&[
        (
            "Read(./.env)",
            &["cat .env", "head -1 ./.env"],
            &["cat .envrc", "ls .env"],
        ),
        (
            "Read(./secrets/**)",
            &["cat secrets/a/b"],
            &["cat secrets.md"],
        ),
        ("Read(~/.ssh/**)", &["cat ~/.ssh/id"], &["cat .ssh/id"]),
        ("Read(**/*.pem)", &["cat a/k.pem"], &["cat a/k.txt"]),
    ]);
}

#[test]
fn tools_keep_their_meaning() {
    let sandbox = Sandbox::new();
    let deny = ["mcp__db", "mcp__forge__delete_*", "WebSearch"];
    let outcome = import(&sandbox, json!({"permissions": {"deny": deny}}).to_string());
    assert_eq!(outcome.status, 0, "{outcome:?}");
    adopt(&sandbox, &outcome.stdout);
    sandbox.write("policy.toml", outcome.stdout);
    let tools = [
        "mcp__db__query",
        "mcp__forge__delete_repo",
        "WebSearch",
        "mcp__dbx__q",
        "mcp__forge__list",
    ];
    let statuses =
        tools.map(|tool| hook(&sandbox, &json!({"tool_name": tool, "tool_input": {}})).status);
    assert_eq!(statuses, [2, 2, 2, 0, 0]);
}

#[test]
fn an_entry_that_asks_asks_unless_another_denies() {
    let sandbox = Sandbox::new();
    let permissions = json!({
        "allow": ["Bash(ls:*)"],
        "ask": ["Bash(git push:*)", "Bash(git push *)"],
        "deny": ["Bash(git push --force:*)", "Bash(curl:*)", "WebFetch(domain:a.example)"],
    });
    adopt(
        &sandbox,
        &import(&sandbox, json!({"permissions": permissions}).to_string()).stdout,
    );
    let verdicts = ["ls", "git push", "git push -f"].map(|command| verdict(&sandbox, command));
    assert_eq!(verdicts, ["allow", "ask", "deny"]);

    // A denial outranks every test of these.
    let permissions = json!({
        "ask": ["Bash(curl:*)", "WebFetch(domain:b.example)"],
        "deny": ["Bash(curl:*)"],
    });
    adopt(
        &sandbox,
        &import(&sandbox, json!({"permissions": permissions}).to_string()).stdout,
    );
    assert_eq!(verdict(&sandbox, "wget b.example"), "ask");
}

#[test]
fn each_entry_that_is_lost_is_named() {
    let sandbox = Sandbox::new();
    let lost = [
        "Bash(curl * | sh)",
        "Agent(Explore)",
        "Bash(ls",
        "rm -rf",
        "Edit",
        "Bash(run_in_background:true)",
    ];
    let deny = json!([&lost[..], &["Bash(kubectl:*)", "x\n[[rule]]\u{1b}"]].concat());
    let outcome = import(
        &sandbox,
        json!({"permissions": {"deny": deny, "ask": [7]}}).to_string(),
    );
    assert_eq!(
        (outcome.status, outcome.stderr.lines().count()),
        (1, lost.len() + 2),
        "{outcome:?}"
    );
    for entry in lost {
        assert!(
            outcome
                .stderr
                .contains(&format!("{entry} in permissions.deny: ")),
            "{entry}"
        );
    }
    adopt(&sandbox, &outcome.stdout);
    assert_eq!(verdict(&sandbox, "kubectl get pods"), "deny");
}

#[test]
fn settings_read_alike_however_they_were_saved_or_name_the_cause() {
    let sandbox = Sandbox::new();
    let clean = "{\n\"permissions\": {\n\"deny\": [\"Bash(ls:*)\"]\n}\n}\n";
    let expected = import(&sandbox, clean);
    for saved in [
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(']', ",] // a note"),
    ] {
        assert_eq!(import(&sandbox, saved), expected);
    }
    for (saved, cause) in [
        (clean.replace("deny", "Deny"), "write `deny`"),
        (clean.replace(['[', ']'], ""), "is not a list"),
        (clean[..30].to_owned(), "it is not JSON"),
        (format!("[{clean}]"), "is not a JSON object"),
        (clean.replace(']', "], \"deny\": []"), "`deny` twice"),
    ] {
        let outcome = import(&sandbox, saved);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
    }
}
