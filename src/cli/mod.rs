//! The command line: arguments and all I/O.

mod audit;
mod authoring;
mod backstop;
mod draft;
mod gate;
mod hook;
mod import;
mod input;
mod judging;
mod manual;
mod replay;
mod report;
mod setup;
mod sh;
mod stream;
mod suggest;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::judge::Guard;
use crate::machine::System;
use crate::model::path;
use crate::verdict::{Denial, Judgement};
use judging::Detail;

/// Judges a coding agent's Bash command by what it would do
#[derive(Parser)]
#[command(name = "guard", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge one command: silence if it is allowed, two lines if it is denied
    Check(judging::Options),
    /// Show every effect of a command, how it was reached and the rule it met
    Explain(judging::Options),
    /// Judge the tool call that an agent host describes on stdin
    #[command(after_help = "Exit status: 0 or 2, never anything else")]
    Hook(hook::Options),
    /// Stand in for bash: judge what it would run, then become it
    #[command(after_help = "Exit status: 126 if the command is denied, and else that of bash")]
    Sh(sh::Options),
    #[command(flatten)]
    Authoring(authoring::Command),
    /// Judge past commands and show which verdicts a policy would change
    Replay(replay::Options),
    /// Sum up audit logs: what was denied, by which rule, and which hosts are in use
    Report(report::Options),
    /// Print a policy that allows only the hosts that past commands contacted
    Suggest(suggest::Options),
    /// Print Claude Code's deny and ask permissions as a policy
    Import(import::Options),
    #[command(flatten)]
    Setup(setup::Command),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man {
        /// Write guard.1 and a page for each command into this folder instead
        #[arg(long, value_name = "DIR")]
        output: Option<std::path::PathBuf>,
    },
}

/// How often a hook reads a policy that seems broken.
const LOADS: usize = 3;

/// `--policy`, as every command that reads a policy takes it.
#[derive(clap::Args, Debug, Default, PartialEq)]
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

    /// The policy in force, which is broken unless it has `digest`.
    fn load(&self, digest: Option<&str>) -> Guard {
        let guard = Guard::load(self.path().as_deref(), &System);
        match digest {
            Some(digest) => guard.expect_digest(digest, &System),
            None => guard,
        }
    }

    /// The policy for a hook, which is broken unless it has one of `digests`, if any are given.
    fn load_pinned(&self, digests: &[String]) -> Guard {
        let load = || match digests {
            [] => self.load(None),
            _ => self.load(None).expect_any_digest(digests, &System),
        };
        // If the policy's folder is switched meanwhile, parts of the old and the new one are read.
        let again = |guard: Guard, _| {
            if guard.error().is_some() {
                load()
            } else {
                guard
            }
        };
        (1..LOADS).fold(load(), again)
    }
}

/// `--cwd`, as every command that judges takes it.
#[derive(clap::Args, Debug)]
struct DirectoryOption {
    /// The directory to judge in, instead of the current one; it need not exist
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
}

impl DirectoryOption {
    fn path(&self) -> String {
        match &self.cwd {
            Some(directory) => path::normalise(&absolute(directory)),
            None => own_directory(),
        }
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
fn absolute(named: &str) -> String {
    path::join(&own_directory(), named)
}

/// The judgement on input that holds no request.
fn refusal(denial: Denial) -> Judgement {
    Judgement {
        denial: Some(denial),
        ..Judgement::default()
    }
}

/// The verdict, as JSON output spells it.
fn verdict_name(denial: Option<&Denial>) -> &'static str {
    if denial.is_some() { "deny" } else { "allow" }
}

/// The rules that matched but only log, sorted, each once.
fn logged_rules(judgement: &Judgement) -> Vec<&str> {
    let mut rules: Vec<&str> = (judgement.findings.iter())
        .filter(|finding| !finding.denies)
        .map(|finding| finding.rule.as_str())
        .collect();
    rules.sort_unstable();
    rules.dedup();
    rules
}

/// [`main`] for a process that skips Rust's start-up.
pub fn main_without_runtime() -> i32 {
    backstop::prepare_process();
    let status = main();
    let _ = std::io::Write::flush(&mut std::io::stdout());
    (0..=u8::MAX)
        .find(|&code| ExitCode::from(code) == status)
        .map_or(2, i32::from)
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let mut args = std::env::args_os().skip(1).peekable();
    if let Some(command) = args.next_if(|command| command == "hook" || command == "sh") {
        let asks_for_help = args.len() == 1
            && (args.peek()).is_some_and(|option| option == "--help" || option == "-h");
        match asks_for_help {
            true => {}
            false if command == "hook" => hook::main(args),
            false => sh::main(args),
        }
    }
    other_command(args)
}

/// Kept out of line, so that a hook maps none of its code.
#[inline(never)]
fn other_command(args: impl Iterator<Item = std::ffi::OsString>) -> ExitCode {
    match Cli::parse().command {
        Command::Check(options) => options.run(Detail::Verdict),
        Command::Explain(options) => options.run(Detail::Effects),
        Command::Hook(_) => hook::main(args),
        Command::Sh(_) => sh::main(args),
        Command::Authoring(command) => command.run(),
        Command::Replay(options) => options.run(),
        Command::Report(options) => options.run(),
        Command::Suggest(options) => options.run(),
        Command::Import(options) => options.run(),
        Command::Setup(command) => command.run(),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { output } => manual::man(output.as_deref()),
    }
}
