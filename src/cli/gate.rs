//! What the hook and `guard sh` share: their options, and the way from a request to a logged outcome.

use std::ffi::OsString;

use super::audit::{Log, Record};
use super::terminal::escape;
use super::{PolicyOption, backstop, refusal};
use crate::agents::Agent;
use crate::machine::System;
use crate::model::request::Request;
use crate::verdict::{Denial, ERROR};

/// clap describes these options in the help, the manual and completions. [`Self::take`] reads them.
#[derive(clap::Args, Debug, Default, PartialEq)]
pub(super) struct Gate {
    #[command(flatten)]
    policy: PolicyOption,
    /// Deny everything unless the policy has this digest, which `guard lock` prints; if repeated, any one
    #[arg(long, value_name = "SHA256")]
    expect_digest: Vec<String>,
}

/// An option on the command line, and what follows it.
pub(super) struct Given<'a> {
    pub name: &'a str,
    attached: Option<&'a str>,
    rest: &'a mut dyn Iterator<Item = OsString>,
}

impl<'a> Given<'a> {
    pub(super) fn new(arg: &'a str, rest: &'a mut dyn Iterator<Item = OsString>) -> Self {
        let split = arg.split_once('=');
        Self {
            name: split.map_or(arg, |(name, _)| name),
            attached: split.map(|(_, value)| value),
            rest,
        }
    }

    pub(super) fn value(&mut self) -> Result<String, String> {
        (self.attached.map(str::to_owned))
            .or_else(|| Some(self.rest.next()?.to_string_lossy().into_owned()))
            .filter(|value| !value.is_empty() && !value.starts_with("--"))
            .ok_or_else(|| format!("needs a value after {}", self.name))
    }

    /// Fills the place of an option that may not be repeated.
    pub(super) fn set<T>(&self, place: &mut Option<T>, value: T) -> Result<(), String> {
        match place.replace(value) {
            Some(_) => Err(format!("takes {} only once", self.name)),
            None => Ok(()),
        }
    }
}

/// What becomes of a call.
pub(super) struct Outcome {
    pub denial: Option<Denial>,
    /// A line for stderr, or nothing.
    pub warning: String,
}

impl Gate {
    pub(super) fn take(&mut self, mut option: Given<'_>) -> Result<(), String> {
        match option.name {
            "--policy" => (option.value()).and_then(|it| option.set(&mut self.policy.policy, it)),
            "--expect-digest" => option.value().map(|it| self.expect_digest.push(it)),
            name => Err(format!("does not take {name}")),
        }
    }

    /// Judges and logs a request, or the input that held none.
    pub(super) fn decide(
        &self,
        request: &Result<Request, Denial>,
        agent: Option<Agent>,
        session: Option<&str>,
    ) -> Outcome {
        let guard = self.policy.load_pinned(&self.expect_digest);
        let judge = || match (request, guard.error()) {
            (Ok(request), _) => guard.judge(request, &System),
            // A policy that does not have its digest must not get to observe.
            (Err(_), Some(error)) if guard.is_observing() => refusal(error.clone()),
            (Err(denial), _) => refusal(denial.clone()),
        };
        let mut warning = String::new();
        let judgement = match guard.log_path() {
            None => judge(),
            Some(path) => {
                let (log, catalog) = (Log::at(path), &guard.policy().catalog);
                let mut record = Record::new(agent, session, guard.digest(&System));
                record.set_observing(guard.is_observing());
                let crash = "guard crashed, was stopped, or ran out of time or memory";
                let crash = refusal(Denial::error(crash, ""));
                // Redacting the request takes time too, so a record without it stands ready first.
                let log = log.map(|log| backstop::log_as(log, record.line(&crash, catalog)));
                if let Ok(request) = request {
                    record.set_request(request, catalog);
                    backstop::log_instead(record.line(&crash, catalog));
                }
                let judgement = judge();
                let line = record.line(&judgement, catalog);
                backstop::decided();
                if let Err(error) = log.and_then(|log| log.append(&line)) {
                    let path = escape(path);
                    warning = format!("guard: cannot write the audit log {path}: {error}\n");
                }
                judgement
            }
        };
        let denial = (judgement.denial).filter(|it| it.rule == ERROR || !guard.is_observing());
        // The process is about to end, which frees them faster.
        std::mem::forget((guard, judgement.effects));
        Outcome { denial, warning }
    }
}
