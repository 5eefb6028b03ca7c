//! `guard replay`: what a policy would change about past commands.

mod history;
mod past;
mod records;
mod source;
mod summary;

use std::process::ExitCode;

use super::audit::Stop;
use super::terminal::{self, Palette};
use super::{DirectoryOption, PolicyOption, absolute};
use crate::judge::Guard;
use crate::machine::System;
pub(super) use past::Past;
pub(super) use source::each_call;
use summary::Summary;

pub(super) const NOTHING_READ: &str =
    "guard: no command could be read; `guard replay --help` lists the formats";

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 no verdict changes, 1 some would, 2 could not run")]
pub(super) struct Options {
    /// Audit logs, JSON Lines, plain lists, shell history, or Claude Code or Codex transcripts; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    policy: PolicyOption,
    /// The policy to compare with, instead of the verdicts in an audit log
    #[arg(long, value_name = "FILE")]
    against: Option<String>,
    #[command(flatten)]
    directory: DirectoryOption,
    /// How many examples to show for each rule
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Options {
    pub(super) fn run(&self) -> ExitCode {
        terminal::status(self.replay().and_then(|summary| self.report(&summary)))
    }

    fn replay(&self) -> Result<Summary, String> {
        let new = working(self.policy.load(None))?;
        let old = (self.against.as_deref())
            .map(|path| working(Guard::load(Some(&absolute(path)), &System)))
            .transpose()?;
        let mut summary = Summary::new(self.examples);
        summary.unreadable = each_call(&self.files, &self.directory.path(), |past, place| {
            let before = match &old {
                Some(old) => past.judge(old).denial.as_ref().map(Stop::of),
                None => past.recorded.as_ref().and_then(|it| it.stop.clone()),
            };
            let (now, catalog) = (past.judge(&new), &new.policy().catalog);
            summary.count(&past.request, place, before.as_ref(), &now, catalog);
        })?;
        Ok(summary)
    }

    fn report(&self, summary: &Summary) -> Result<ExitCode, String> {
        let output = match self.json {
            true => summary.to_json(),
            false => summary.to_text(Palette::of_stdout()).into_bytes(),
        };
        terminal::print(&output)?;
        if summary.commands == 0 && summary.unreadable.unreadable_lines > 0 {
            return Err(NOTHING_READ.to_owned());
        }
        Ok(ExitCode::from(u8::from(summary.changed > 0)))
    }
}

/// A broken policy would deny everything, which says nothing about its rules.
pub(super) fn working(guard: Guard) -> Result<Guard, String> {
    match guard.error() {
        Some(denial) => Err(denial.message.clone()),
        None => Ok(guard),
    }
}
