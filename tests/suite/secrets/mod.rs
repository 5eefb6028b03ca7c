//! Secrets and reads in the shell model, their matchers, and what guard says about them.

mod flows;
mod silence;

use guard::machine::Memory;
use guard::{Guard, Judgement, Request};

use crate::support::rule_of_denial;

/// Every made-up secret here holds this.
const VALUE: &str = "madeup7value";

fn machine() -> Memory {
    let dotenv = format!(
        "# settings\nAPI_KEY={VALUE}\nPORT=8123\nDATABASE_URL=postgres://app:{VALUE}@db.example/app\n"
    );
    Memory::new()
        .with_variable("HOME", "/home")
        .with_variable("PATH", "/bin")
        .with_variable("GH_TOKEN", VALUE)
        .with_file("/work/.env", dotenv)
        .with_file("/work/.env.example", "API_KEY=\nPORT=\n")
        .with_file("/work/src/app.py", "print('hello')\n")
        .with_file("/work/show.sh", "echo \"$GH_TOKEN\"\n")
        .with_link("/work/settings", ".env")
        .with_file("/home/.ssh/id_rsa", format!("made-up key\n{VALUE}\n"))
        .with_file("/home/hr/pay.csv", "name,pay\n")
        .with_file("/home/hr/README.md", "Ask first.\n")
}

fn judge(policy: &str, command: &str) -> Judgement {
    let machine = machine();
    let guard = Guard::from_text(format!("version = 1\n{policy}"), "/policy.toml", &machine);
    assert_eq!(guard.error(), None);
    guard.judge(&Request::shell(command, "/work"), &machine)
}

/// Checks rows of `command => words of the denial`, with no words for a command that passes. No
/// judgement may hold a secret.
#[track_caller]
fn check(policy: &str, rows: &str) {
    let mut wrong = Vec::new();
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (command, words) = row.rsplit_once(" =>").expect(row);
        let judgement = judge(policy, &command.replace('⏎', "\n"));
        let message = judgement.denial.as_ref().map_or("", |it| &it.message);
        let is_right = match words.trim() {
            "" => message.is_empty(),
            words => message.contains(words) && !rule_of_denial(message).is_empty(),
        };
        if !is_right || format!("{judgement:?}").contains(VALUE) {
            wrong.push(format!(
                "{row}\n    {}",
                if is_right { "shows the value" } else { message }
            ));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
