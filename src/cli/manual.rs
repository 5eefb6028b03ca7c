//! Shell completions and man pages, made from the same definitions as `--help`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, terminal};

#[derive(clap::Args)]
pub(super) struct CompletionOptions {
    /// The shell that will load the script
    shell: clap_complete::Shell,
}

impl CompletionOptions {
    pub(super) fn run(&self) -> ExitCode {
        // `generate` panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "guard", &mut script);
        terminal::status(terminal::print(&script).map(|()| ExitCode::SUCCESS))
    }
}

#[derive(clap::Args)]
pub(super) struct ManOptions {
    /// Write guard.1 and a page for each command into this folder instead
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ManOptions {
    pub(super) fn run(&self) -> ExitCode {
        let mut page = Vec::new();
        let made = match &self.output {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
            None => clap_mangen::Man::new(Cli::command()).render(&mut page),
        };
        let printed = made
            .map_err(|error| format!("guard: cannot write the man pages: {error}"))
            .and_then(|()| terminal::print(&page));
        terminal::status(printed.map(|()| ExitCode::SUCCESS))
    }
}
