//! Commands that judge.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self) -> ExitCode {
        match self {}
    }
}
