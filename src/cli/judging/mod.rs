//! `guard check` and `guard explain`.

pub(super) mod excerpt;
mod explanation;
mod json;
mod situation;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

pub(super) use self::explanation::render as explain;
use super::terminal::{self, Palette};
use super::{DirectoryOption, PolicyOption, backstop, input, refusal};
use crate::agents::{Agent, Reply};
use crate::limits;
use crate::machine::System;
use crate::model::request::Request;
use crate::model::text;
use crate::verdict::{self, Denial, Judgement};

const ALLOWED: u8 = 0;
const DENIED: u8 = 1;
const ERROR: u8 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 allowed, 1 denied or in need of approval, 2 an error or wrong usage"
)]
pub(super) struct Options {
    /// The whole command as one argument, or - to read it from stdin
    #[arg(allow_hyphen_values = true)]
    command: OsString,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    directory: DirectoryOption,
    #[command(flatten)]
    policy: PolicyOption,
    /// Judge as for this agent host, which a rule's `when.agent` may ask about
    #[arg(long, value_name = "NAME")]
    agent: Option<Agent>,
    /// Deny everything unless the policy has this digest, which `guard lock` prints; may be repeated
    #[arg(long, value_name = "SHA256")]
    expect_digest: Vec<String>,
}

/// How much of a judgement is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Verdict,
    Effects,
}

impl Options {
    pub(super) fn run(&self, detail: Detail) -> ExitCode {
        if let Some(option) = self.stray_option() {
            terminal::write_stderr(&format!(
                "error: unexpected argument '{}' found\n\n  \
                 tip: to judge it as a command, put '--' before it\n",
                terminal::escape(option)
            ));
            return ExitCode::from(ERROR);
        }
        backstop::arm();
        backstop::reply_as(|denial| Reply {
            stdout: self.render("", &refusal(denial.clone()), detail),
            stderr: String::new(),
            status: ERROR,
        });
        let (command, judgement) = match self.command() {
            Ok(command) => {
                let mut guard = self.policy.load(None);
                if !self.expect_digest.is_empty() {
                    guard = guard.expect_any_digest(&self.expect_digest, &System);
                }
                let mut request = Request::shell(&command, self.directory.path());
                request.agent = self.agent.map(|agent| agent.name().to_owned());
                (command, guard.judge(&request, &System))
            }
            Err(denial) => (String::new(), refusal(denial)),
        };
        // Explaining very many effects, or a pager, may take longer than judging is allowed to.
        backstop::lift_deadline();
        let output = self.render(&command, &judgement, detail);
        backstop::decided();
        ExitCode::from(print(&output, judgement.denial.as_ref()))
    }

    /// A command may start with a dash, but a misspelt option must not be judged and allowed.
    fn stray_option(&self) -> Option<&str> {
        let word = self.command.to_str()?;
        let is_option = word.len() > 1
            && word.starts_with('-')
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_=./".contains(c));
        (is_option && !std::env::args_os().any(|arg| arg == "--")).then_some(word)
    }

    fn command(&self) -> Result<String, Denial> {
        if self.command != "-" {
            return Ok(text::from_bytes(self.command.as_bytes()));
        }
        let is_typed = io::stdin().is_terminal();
        if is_typed {
            backstop::lift_deadline();
        }
        // Decoding can shorten text by a quarter. What is cut off here must still be too long.
        let bytes = input::read_stdin(2 * limits::COMMAND_BYTES)?;
        if is_typed {
            backstop::arm();
        }
        Ok(text::from_bytes(&bytes))
    }

    fn render(&self, command: &str, judgement: &Judgement, detail: Detail) -> String {
        match (detail, &judgement.denial) {
            _ if self.json => json::render(judgement, detail),
            (Detail::Effects, _) => explanation::render(command, judgement, Palette::of_stdout()),
            (Detail::Verdict, Some(denial)) => format!("{}\n", denial.message),
            (Detail::Verdict, None) => String::new(),
        }
    }
}

/// Prints `output` and gives the exit status. A denial that cannot be printed goes to stderr.
fn print(output: &str, denial: Option<&Denial>) -> u8 {
    let lost = match (terminal::write_stdout(output.as_bytes()), denial) {
        (Ok(()), None) => return ALLOWED,
        (Ok(()), Some(denial)) if denial.rule == verdict::ERROR => return ERROR,
        (Ok(()), Some(_)) => return DENIED,
        (Err(error), None) if error.kind() == io::ErrorKind::BrokenPipe => return ALLOWED,
        (Err(error), None) => &Denial::error(
            &format!("the verdict cannot be written: {error}"),
            "send guard's output somewhere else",
        ),
        (Err(_), Some(denial)) => denial,
    };
    terminal::write_stderr(&format!("{}\n", lost.message));
    ERROR
}
