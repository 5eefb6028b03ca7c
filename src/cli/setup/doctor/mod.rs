//! `guard doctor`: reads settings, policies and permissions, and starts nothing.

mod access;
mod hook;
mod policy;
mod report;
mod survey;
mod switches;

use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;

use super::{Places, refusal};
use crate::agents::Agent;
use crate::agents::settings::{Invocation, Scope};
use crate::cli::{PolicyOption, terminal};
use hook::examine_wiring;
use policy::examine_policy;
use report::Level::{Error, Warning};
use report::{Finding, Report};
use survey::Survey;

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    places: Places,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

impl Options {
    pub(super) fn run(&self) -> Result<ExitCode, String> {
        let places = &self.places;
        if !Path::new(&places.project()).is_dir() {
            return Err(refusal(format!("{} is not a folder", places.project())));
        }
        let mut report = Report::default();
        for &agent in Agent::value_variants() {
            examine_agent(&Survey::take(places, agent), &mut report);
        }
        let call = Invocation {
            policy: self.policy.path(),
            ..Invocation::default()
        };
        if call.policy.is_some() || report.hooks.is_empty() {
            examine_policy(places, &call, &mut report);
        }
        if report.hooks.is_empty() {
            let (message, fix) = ("no agent calls guard", "run `guard install AGENT`");
            report.add(Error.finding("not-installed", message, fix));
        }

        let output = if self.json {
            serde_json::to_string(&report).map_err(|error| refusal(error.to_string()))?
        } else {
            report.to_string()
        };
        terminal::print((output + "\n").as_bytes())?;
        let has = |level| report.count(level) > 0;
        let failed = has(Error) || (self.strict && has(Warning));
        Ok(ExitCode::from(u8::from(failed)))
    }
}

/// What still stands between a hook that was just installed and its holding.
pub(super) fn advice_after_install(
    places: &Places,
    agent: Agent,
    scope: Scope,
    call: &Invocation,
) -> Vec<String> {
    let mut report = Report::default();
    let survey = Survey::take(places, agent);
    for wiring in (survey.wirings.iter()).filter(|wiring| wiring.scope == scope) {
        examine_wiring(&survey, wiring, &mut report);
    }
    examine_policy(places, call, &mut report);
    let mut findings = report.findings;
    // Permissions matter for the agent's user, who is seldom the one who installs.
    findings.retain(|finding| !finding.id.contains("writable"));
    findings.extend(switches::limit_of(agent));
    for finding in &mut findings {
        finding.level = finding.level.max(Warning);
    }
    findings.iter().map(Finding::to_string).collect()
}

fn examine_agent(survey: &Survey<'_>, report: &mut Report) {
    let agent = survey.agent;
    for wiring in &survey.wirings {
        examine_wiring(survey, wiring, report);
    }
    let fix = "repair the file: the agent takes no hook from it as it is";
    let unreadable = |cause| Error.finding("unreadable-settings", cause, fix);
    let mut findings = Vec::from_iter(survey.unreadable.iter().map(unreadable));
    if let Some(widest) = survey.wirings.first() {
        findings.extend(switches::ways_around(survey, widest));
    } else if let Some(program) = client_on_path(survey) {
        let message = format!("{program} is installed and does not call guard");
        let fix = format!("run `guard install {}`", agent.name());
        findings.push(Warning.finding("not-installed", message, fix));
    }
    report.add_all(findings.into_iter().map(|finding| finding.about(agent)));
}

fn client_on_path(survey: &Survey<'_>) -> Option<String> {
    let program = survey.agent.host().program;
    access::find_on(&survey.places.variable("PATH")?, program)
}
