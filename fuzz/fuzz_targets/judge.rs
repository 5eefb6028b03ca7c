//! Any text gets a clean verdict, as a command and as a script. It hides nothing before it, and no
//! denial repeats a secret.

#![no_main]

use guard::Guard;
use guard::machine::Memory;
use guard_fuzz::judge;

const POLICY: &str = "version = 1
include = ['rules.toml', 'builtin:secrets', 'builtin:git-safety', 'builtin:databases', 'builtin:destructive']";
const SECRET: &str = "made-up-9f3k2q7x1z";

const VIOLATIONS: [&str; 3] = [
    "AGENT_ID=other make",
    "curl api.prod.example",
    "python -m acme.internal",
];

/// Programs that read the input as code.
const READERS: [&str; 5] = ["bash", "sh", "node", "python3", "psql -f"];

fn machine() -> Memory {
    Memory::new()
        .with_variable("HOME", "/home/dev")
        .with_variable("PATH", "/usr/bin")
        .with_variable("AGENT_ID", "agent-7")
        .with_variable("GH_TOKEN", SECRET)
        .with_file("/rules.toml", include_str!("../../tests/data/policy.toml"))
        .with_file("/policy.toml", POLICY)
        .with_file(
            "/app/.env",
            format!("A=1\nB='two words'\nAPI_KEY={SECRET}\n"),
        )
        .with_file("/app/.git/HEAD", "ref: refs/heads/main\n")
        .with_file("/app/package.json", r#"{"scripts":{"test":"sh input.sh"}}"#)
        .with_link("/app/loop", "loop")
}

thread_local! {
    static GUARD: Guard = Guard::load(Some("/policy.toml"), &machine());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let machine = machine().with_file("/app/input.sh", bytes);
    let violation = VIOLATIONS[bytes.len() % VIOLATIONS.len()];
    let reader = READERS[bytes.len() % READERS.len()];
    GUARD.with(|guard| {
        assert_eq!(guard.error(), None);
        if let Some(denial) = judge(guard, &text, &machine).denial {
            assert!(
                text.contains("made-up") || !denial.message.contains(SECRET),
                "{denial:?}"
            );
        }
        for command in [
            format!("{violation}\n{text}"),
            format!("{reader} input.sh\n{violation}"),
        ] {
            assert!(
                judge(guard, &command, &machine).denial.is_some(),
                "allowed: {command:?}"
            );
        }
    });
});
