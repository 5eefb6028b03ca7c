//! The guide's change of policy and upgrade, while the installed hook is called without a pause.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use super::*;
use crate::manual::{Step, steps};
use crate::support::finish;

const GUIDE: &str = include_str!("../../../docs/guide.md");
const SWITCHES_BACK: usize = 40;

/// An agent that sends one command again and again.
struct Agent {
    command: &'static str,
    /// The rule that must deny it, under both versions.
    rule: Option<&'static str>,
    calls: AtomicUsize,
}

impl Agent {
    fn call(&self, sandbox: &Sandbox) {
        let settings = parse(&read(sandbox, ".claude/settings.json"));
        let hook = &settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
        let mut shell = sandbox.command("sh");
        shell.args(["-c", hook.as_str().unwrap()]);
        let outcome = finish(shell, bash(self.command).to_string().as_bytes());
        let said = format!("{}{}", outcome.stdout, outcome.stderr);
        match self.rule {
            None => assert_eq!((outcome.status, &*said), (0, "")),
            Some(rule) => assert!(said.contains(&format!("denied by {rule}:")), "{said}"),
        }
        self.calls.fetch_add(1, SeqCst);
    }
}

/// Waits until the calls that are under way have ended, as the guide waits for older sessions.
fn let_calls_end(agents: &[Agent], threads: &[ScopedJoinHandle<()>]) {
    let before = Vec::from_iter(agents.iter().map(|agent| agent.calls.load(SeqCst)));
    for ((agent, thread), before) in agents.iter().zip(threads).zip(before) {
        while agent.calls.load(SeqCst) == before {
            assert!(
                !thread.is_finished(),
                "`{}` got a wrong verdict",
                agent.command
            );
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Stops the agents, also when a step fails.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
fn no_honest_command_is_denied_and_no_violation_passes() {
    let sandbox = &Sandbox::new();
    let (start, change) = GUIDE.split_once("## Change the policy").unwrap();
    for step in steps(start) {
        step.take(sandbox);
    }
    let commands = [
        ("curl https://git.corp.example/", None),
        ("ls", None),
        ("psql -h db.prod.example", Some("production")),
        ("curl https://paste.example/", Some("allowed-hosts")),
    ];
    let agents = commands.map(|(command, rule)| Agent {
        command,
        rule,
        calls: 0.into(),
    });
    let (is_over, mut switches) = (&AtomicBool::new(false), 0);
    thread::scope(|scope| {
        let _stop = Stop(is_over);
        let threads = agents.each_ref().map(|agent| {
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    agent.call(sandbox);
                }
            })
        });
        let take = |step: &Step| {
            step.take(sandbox);
            let_calls_end(&agents, &threads);
        };
        for step in steps(change) {
            take(&step);
            if let Step::Run { command, output } = step
                && command.contains("mv v2/current")
            {
                let back = command.replace("v2", "v1");
                for command in [&back, command].repeat(SWITCHES_BACK) {
                    take(&Step::Run { command, output });
                    switches += 1;
                }
            }
        }
    });
    assert_eq!(switches, 2 * SWITCHES_BACK);
    let found = parse(&sandbox.guard(&["report", "--json", "audit.jsonl"]).stdout);
    // The one that was observed, and both versions.
    assert_eq!(found["policies"].as_array().unwrap().len(), 3);
    assert_eq!(found["unreadable_lines"], 0);
}
