//! Any text gets a clean verdict, as a command and as a script, and hides nothing before it.

#![no_main]

use guard::Guard;
use guard::machine::Memory;
use guard_fuzz::judge;

const VIOLATIONS: [&str; 3] = [
    "AGENT_ID=other make",
    "curl api.prod.example",
    "python -m acme.internal",
];

fn machine() -> Memory {
    Memory::new()
        .with_variable("HOME", "/home/dev")
        .with_variable("PATH", "/usr/bin")
        .with_variable("AGENT_ID", "agent-7")
        .with_file("/policy.toml", include_str!("../../tests/data/policy.toml"))
        .with_file("/app/.env", "A=1\nB='two words'\n")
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
    GUARD.with(|guard| {
        assert_eq!(guard.error(), None);
        let _ = judge(guard, &text, &machine);
        for command in [
            format!("{violation}\n{text}"),
            format!("bash input.sh\n{violation}"),
        ] {
            assert!(
                judge(guard, &command, &machine).denial.is_some(),
                "allowed: {command:?}"
            );
        }
    });
});
