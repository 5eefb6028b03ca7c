//! `guard doctor`: reads settings, policies and permissions, and starts nothing.

mod access;
mod report;
mod survey;
mod switches;

use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;

use super::{Doctor, Places, Target, say};
use crate::agents::Agent;
use crate::agents::settings::{Invocation, Scope, is_guard};
use crate::machine::System;
use report::{Finding, HookSummary, Level, PolicySummary, Report};
use survey::{Survey, Wiring};

pub(super) fn run(options: &Doctor) -> Result<ExitCode, String> {
    let places = options.root.places();
    if !Path::new(&places.project()).is_dir() {
        return Err(format!("{} is not a folder", places.project()));
    }
    let mut report = Report::default();
    for &agent in Agent::value_variants() {
        examine_agent(&Survey::take(&places, agent), &mut report);
    }
    let named = options.policy.path();
    if named.is_some() || report.hooks.is_empty() {
        examine_policy(&places, named.as_deref(), None, &mut report);
    }
    if report.hooks.is_empty() {
        let (message, fix) = ("no agent calls guard", "run `guard install AGENT`");
        report.add(Finding::new(Level::Error, "not-installed", message, fix));
    }

    if options.json {
        say(&serde_json::to_string(&report).map_err(|error| error.to_string())?);
    } else {
        say(&report.to_string());
    }
    let has = |level| report.count(level) > 0;
    let failed = has(Level::Error) || (options.strict && has(Level::Warning));
    Ok(ExitCode::from(u8::from(failed)))
}

/// What still stands between a hook that was just installed and its holding.
pub(super) fn advice_after_install(
    places: &Places,
    target: &Target,
    call: &Invocation,
) -> Vec<String> {
    let mut report = Report::default();
    let survey = Survey::take(places, target.agent);
    for wiring in (survey.wirings.iter()).filter(|wiring| wiring.scope == target.scope) {
        examine_wiring(&survey, wiring, &mut report);
    }
    examine_policy(
        places,
        call.policy.as_deref(),
        call.digest.as_deref(),
        &mut report,
    );
    let mut findings = report.findings;
    // Permissions matter for the agent's user, who is seldom the one who installs.
    findings.retain(|finding| !finding.id.contains("writable"));
    findings.extend(switches::limit_of(target.agent));
    for finding in &mut findings {
        finding.level = finding.level.max(Level::Warning);
    }
    findings.iter().map(Finding::to_string).collect()
}

fn examine_agent(survey: &Survey<'_>, report: &mut Report) {
    let agent = survey.agent;
    for wiring in &survey.wirings {
        examine_wiring(survey, wiring, report);
    }
    let mut findings = survey.unreadable.clone();
    if !survey.wirings.is_empty() {
        findings.extend(switches::ways_around(survey));
    } else if let Some(program) = client_on_path(survey) {
        let message = format!("{program} is installed and does not call guard");
        let fix = format!("run `guard install {}`", agent.name());
        findings.push(Finding::new(Level::Warning, "not-installed", message, fix));
    }
    for finding in findings {
        report.add(finding.about(agent));
    }
}

fn client_on_path(survey: &Survey<'_>) -> Option<String> {
    let name = match survey.agent {
        Agent::Cursor => "cursor-agent",
        agent => agent.name(),
    };
    find_on(&survey.places.variable("PATH")?, name)
}

fn find_on(path: &str, name: &str) -> Option<String> {
    (path.split(':').map(|folder| format!("{folder}/{name}"))).find(|file| access::can_run(file))
}

fn examine_wiring(survey: &Survey<'_>, wiring: &Wiring, report: &mut Report) {
    let (agent, places, call, path) = (survey.agent, survey.places, &wiring.call, &wiring.path);
    let (name, scope) = (agent.name(), wiring.scope.name());
    let reinstall = wiring.reinstall(agent, wiring.scope);

    let mut findings = switches::obstacles(survey, wiring);
    report.hooks.push(HookSummary {
        agent: name,
        scope,
        file: path.clone(),
        binary: call.binary.clone(),
        policy: call.policy.clone(),
        enabled: findings.is_empty(),
        fails_closed: wiring.open_failures.is_empty(),
    });
    if wiring.scope != Scope::System && has_running_system_hook(survey) {
        for obstacle in &mut findings {
            obstacle.level = Level::Note;
            obstacle.fix = format!(
                "the system's hook does run; `guard uninstall {name} --scope {scope}` removes this one"
            );
        }
    }
    for failure in &wiring.open_failures {
        let message = format!("the hook in {path} fails open: {failure}");
        findings.push(Finding::new(
            Level::Error,
            "fails-open",
            message,
            &reinstall,
        ));
    }
    if !wiring.unjudged_tools.is_empty() {
        let tools = wiring.unjudged_tools.join(", ");
        let message = format!("the hook in {path} is not run for {tools}");
        findings.push(Finding::new(
            Level::Error,
            "unjudged-tools",
            message,
            &reinstall,
        ));
    }
    if wiring.scope == Scope::System {
        findings.extend(unnamed_policy(survey, wiring));
    }
    findings.extend(writable("writable-settings", "the settings", path));
    for finding in findings {
        report.add(finding.about(agent));
    }
    for program in std::iter::once(&call.binary).chain(&call.timeout_program) {
        examine_program(places, program, report);
    }
    examine_policy(
        places,
        call.policy.as_deref(),
        call.digest.as_deref(),
        report,
    );
}

fn has_running_system_hook(survey: &Survey<'_>) -> bool {
    survey.wirings.iter().any(|wiring| {
        wiring.scope == Scope::System && switches::obstacles(survey, wiring).is_empty()
    })
}

fn unnamed_policy(survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let call = &wiring.call;
    let is_open = call.policy.is_none()
        && call.digest.is_none()
        && survey.places.default_policy(Scope::System).is_none();
    let message = "the hook names no policy, so one in a user's config folder would be used";
    let fix = "create /etc/guard/policy.toml, or install with --policy";
    is_open.then(|| Finding::new(Level::Warning, "policy-not-named", message, fix))
}

fn examine_program(places: &Places, program: &str, report: &mut Report) {
    let found = if program.contains('/') {
        Some(places.locate(program)).filter(|file| access::can_run(file))
    } else {
        let message =
            format!("a hook finds `{program}` through PATH, where another could come first");
        let fix = "run `guard install` again, which writes the full path";
        report.add(Finding::new(
            Level::Warning,
            "relative-binary",
            message,
            fix,
        ));
        find_on(&std::env::var("PATH").unwrap_or_default(), program)
    };
    let finding = match found {
        Some(file) if is_guard(program) => writable("writable-binary", "the binary", &file),
        Some(_) => None,
        None => {
            let message = format!("a hook runs {program}, which is missing or not executable");
            let fix = "put the program there, or run `guard install` again";
            Some(Finding::new(Level::Error, "missing-binary", message, fix))
        }
    };
    finding.into_iter().for_each(|finding| report.add(finding));
}

fn examine_policy(places: &Places, named: Option<&str>, pin: Option<&str>, report: &mut Report) {
    let guard = places.load_policy(named, pin);
    let log = guard.log_path().map(|log| places.locate_log(log));
    let summary = PolicySummary {
        path: (guard.policy_path().or(named)).map(str::to_owned),
        valid: guard.error().is_none(),
        digest: guard.digest(&System).map(str::to_owned),
        locked: guard.is_locked(),
        pinned: pin.is_some(),
        log_writable: log.as_deref().map(access::can_append),
        log,
    };
    if let Some(denial) = guard.error() {
        let line = denial.message.lines().next().unwrap_or_default();
        let cause = line.trim_start_matches("guard: denied by error: ");
        let message = format!("every call is denied: {cause}");
        let fix = "`guard validate` shows each fault; after an intended change, run `guard lock` \
                   or `guard install --pin` again";
        report.add(Finding::new(Level::Error, "broken-policy", message, fix));
    }
    let mut files = guard.policy().files();
    if let Some(finding) = files.find_map(|file| writable("writable-policy", "the policy", file)) {
        report.add(finding);
    }
    if let (Some(log), Some(false)) = (&summary.log, summary.log_writable) {
        let message = format!("this user cannot write the audit log {log}");
        let fix = "create its folder, and give that or the log to the agent's user";
        report.add(Finding::new(Level::Error, "log-not-writable", message, fix));
    }
    if !report.policies.contains(&summary) {
        report.policies.push(summary);
    }
}

fn writable(id: &'static str, what: &str, path: &str) -> Option<Finding> {
    let way = access::way_to_change(path)?;
    let message = if way == path {
        format!("this user can change {what} {path}")
    } else {
        format!("this user can replace {what} {path} through {way}")
    };
    let fix = "keep it in a place that only root can write, and run the agent as another user";
    Some(Finding::new(Level::Warning, id, message, fix))
}
