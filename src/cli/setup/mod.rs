//! Commands for whoever builds the container.

mod doctor;
mod file;
mod install;
mod places;

use std::io::Write;
use std::process::ExitCode;

use super::PolicyOption;
use crate::agents::Agent;
use crate::agents::settings::Scope;
use places::Places;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Add guard's hook to an agent's settings, in the form that blocks on any failure
    Install(Install),
    /// Take out of an agent's settings what install put in
    Uninstall(Target),
    /// Report how guard is wired up and what could get around it, without starting anything
    #[command(
        after_help = "Exit status: 0 fine, 1 errors (or warnings, with --strict), 2 could not run"
    )]
    Doctor(Doctor),
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// The agent whose settings to change
    #[arg(value_enum)]
    agent: Agent,
    /// Whose settings to change
    #[arg(long, value_enum, default_value_t = Scope::User)]
    scope: Scope,
    #[command(flatten)]
    root: RootOption,
    /// Show what would be written, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub(super) struct Install {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    policy: PolicyOption,
    /// The guard binary for the hook to run, instead of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<String>,
    /// Make the hook deny everything unless the policy has this digest
    #[arg(long, value_name = "DIGEST")]
    expect_digest: Option<String>,
    /// Like --expect-digest, with the digest that the policy has now
    #[arg(long, conflicts_with = "expect_digest")]
    pin: bool,
}

#[derive(clap::Args)]
pub(super) struct Doctor {
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    root: RootOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(clap::Args)]
struct RootOption {
    /// The folder to take for /, the home folder and the project folder
    #[arg(long, value_name = "DIR")]
    root: Option<String>,
}

impl RootOption {
    fn places(&self) -> Places {
        Places::new(self.root.as_deref().map(super::absolute))
    }
}

impl Command {
    pub(super) fn run(self) -> ExitCode {
        let outcome = match self {
            Self::Install(options) => install::install(&options).map(|()| ExitCode::SUCCESS),
            Self::Uninstall(target) => install::uninstall(&target).map(|()| ExitCode::SUCCESS),
            Self::Doctor(options) => doctor::run(&options),
        };
        outcome.unwrap_or_else(|error| {
            eprintln!("guard: {error}");
            ExitCode::from(2)
        })
    }
}

/// Prints a line. A closed pipe must not stop an install half-way.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
