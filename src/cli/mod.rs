//! The command line: arguments and all I/O.

mod authoring;
mod judging;
mod setup;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Judges a coding agent's Bash command by what it would do
#[derive(Parser)]
#[command(name = "guard", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Judging(judging::Command),
    #[command(flatten)]
    Authoring(authoring::Command),
    #[command(flatten)]
    Setup(setup::Command),
}

/// `--policy`, as every command that reads a policy takes it.
#[derive(clap::Args, Debug, Default)]
struct PolicyOption {
    /// The policy to use instead of the system's, the user's or the built-in one
    #[arg(long, value_name = "FILE")]
    policy: Option<String>,
}

impl PolicyOption {
    /// The named policy's absolute path.
    fn path(&self) -> Option<String> {
        self.policy.as_deref().map(absolute)
    }
}

/// This process's directory. One that cannot be named has no files.
fn own_directory() -> String {
    std::env::current_dir().map_or_else(
        |_| "/nonexistent".to_owned(),
        |directory| directory.to_string_lossy().into_owned(),
    )
}

/// A path from the command line, as seen from this process's directory.
fn absolute(path: &str) -> String {
    if path.starts_with('/') {
        path.to_owned()
    } else {
        crate::path::join(&own_directory(), path)
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    match Cli::parse().command {
        Command::Judging(command) => command.run(),
        Command::Authoring(command) => command.run(),
        Command::Setup(command) => command.run(),
    }
}
