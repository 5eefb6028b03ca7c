//! The tables in `tests/data/clients`. A line is a verdict and a command, or else it sets the
//! `policy`, or adds a `file` or an `env` variable, for the lines below. `⏎` is a line break.

use guard::machine::Memory;
use guard::{Guard, Request};

use crate::support::data;

const HOME: &str = "/home/me";
const PROJECT: &str = "/home/me/project";

fn verdict(policy: &str, machine: &Memory, command: &str) -> (String, String) {
    let guard = Guard::from_text(policy, "/etc/guard/policy.toml", machine);
    let Some(denial) = guard
        .judge(&Request::shell(command, PROJECT), machine)
        .denial
    else {
        return ("allow".to_owned(), String::new());
    };
    let verdict = match &*denial.rule {
        _ if denial.ask => "ask",
        reserved @ ("unresolved" | "unparsed" | "error") => reserved,
        _ => "deny",
    };
    (verdict.to_owned(), denial.message)
}

fn check(table: &str) {
    let table = std::fs::read_to_string(data(&format!("clients/{table}.txt"))).unwrap();
    let mut machine = Memory::new().with_variable("HOME", HOME);
    let (mut policy, mut wrong) = (String::new(), Vec::new());
    for line in table
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        let (kind, text) = line.split_once(' ').unwrap();
        let text = text.replace('⏎', "\n");
        match kind {
            "policy" => policy = format!("version = 1\n{text}"),
            "env" => {
                let (name, value) = text.split_once('=').unwrap();
                machine = machine.with_variable(name, value);
            }
            "file" => {
                let (name, content) = text.split_once(' ').unwrap();
                let path = match name.strip_prefix('~') {
                    Some(inside) => format!("{HOME}{inside}"),
                    None => format!("{PROJECT}/{name}"),
                };
                machine = machine.with_file(&path, content);
            }
            expected => {
                let (found, message) = verdict(&policy, &machine, &text);
                wrong.extend((found != expected).then(|| format!("{line}\n  {found} {message}")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn losing_data_is_denied_on_a_server_and_asked_about_elsewhere() {
    check("data-loss");
}

#[test]
fn infrastructure_stays_and_nothing_is_published() {
    check("infrastructure");
}

#[test]
fn each_client_has_its_context_and_server() {
    check("contexts");
}

#[test]
fn clients_may_use_a_secret_but_not_print_or_send_it() {
    check("secrets");
}
