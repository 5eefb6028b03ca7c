//! Commands for rule authors.

mod cases;
mod in_force;
mod init;
mod lock;
mod review;
mod rules;
mod test;
mod validate;

use std::process::ExitCode;

use serde_json::Value;

use super::terminal;
use crate::policy::Problem;
use crate::verdict::denial_for;
use in_force::InForce;

const SCHEMA: &str = include_str!("../../../rules/policy.schema.json");
const EXIT_STATUS: &str = "Exit status: 0 fine, 1 findings, 2 could not run";

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a short policy to start from; never overwrites
    Init(init::Options),
    /// Report every problem in the policy, each with its place and a fix
    #[command(after_help = EXIT_STATUS)]
    Validate(validate::Options),
    /// Run the tests in the policy's rules, and any case files
    #[command(after_help = EXIT_STATUS)]
    Test(test::Options),
    /// List the rules in force and where each comes from
    Rules(rules::Options),
    /// Print the JSON Schema of policy files, for editors
    Schema,
    /// Record the SHA-256 of the policy and all that it includes, so that any change denies everything
    #[command(after_help = EXIT_STATUS)]
    Lock(lock::Options),
}

/// A command's exit status, or why it could not run.
type Outcome = Result<ExitCode, String>;

impl Command {
    pub(super) fn run(self) -> ExitCode {
        terminal::status(match self {
            Self::Init(options) => options.run(),
            Self::Validate(options) => options.run(),
            Self::Test(options) => options.run(),
            Self::Rules(options) => options.run(),
            Self::Schema => finish(SCHEMA, true),
            Self::Lock(options) => options.run(),
        })
    }
}

/// Prints a report, which is fine or holds findings.
fn finish(report: &str, is_fine: bool) -> Outcome {
    terminal::print(report.as_bytes())?;
    Ok(ExitCode::from(u8::from(!is_fine)))
}

fn broken(problem: Problem) -> String {
    denial_for(&problem).message
}

fn json_line(value: &Value) -> String {
    format!("{value}\n")
}

/// A file's path for a person: from this directory, if it lies under it.
fn shown(file: &str) -> String {
    let directory = super::own_directory();
    let inside = (file.strip_prefix(&directory)).and_then(|rest| rest.strip_prefix('/'));
    terminal::escape(inside.unwrap_or(file)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Key;

    #[test]
    fn the_schema_has_exactly_the_keys_of_the_format() {
        let schema: Value = serde_json::from_str(SCHEMA).unwrap();
        for (table, pointer) in [
            (Key::Root, ""),
            (Key::Unresolved, "/properties/unresolved"),
            (Key::Rule, "/definitions/rule"),
            (Key::Tests, "/definitions/rule/properties/tests"),
            (Key::When, "/definitions/conditions"),
            (Key::Unless, "/definitions/conditions"),
            (Key::ExceptionWhen, "/definitions/conditions"),
            (Key::Exception, "/definitions/exception"),
            (Key::Program, "/definitions/program"),
            (Key::Tool, "/definitions/tool"),
        ] {
            let described = schema.pointer(pointer).unwrap();
            let properties = described["properties"].as_object().unwrap();
            let names: Vec<&str> = table.children().map(Key::name).collect();
            assert_eq!(properties.keys().collect::<Vec<_>>(), names);
            assert_eq!(described["additionalProperties"], false);
        }
        let roles = "/definitions/program/properties/options/additionalProperties/enum";
        let names: Value = crate::programs::Meaning::names().collect();
        assert_eq!(schema.pointer(roles), Some(&names));
        let roles = "/definitions/tool/properties/arguments/additionalProperties/enum";
        let names: Value = crate::policy::argument_roles().collect();
        assert_eq!(schema.pointer(roles), Some(&names));
    }
}
