//! Whether one hook runs, fails closed, and is out of this user's reach.

use super::access::{self, find_on, writable};
use super::policy::examine_policy;
use super::report::Level::{Error, Note, Warning};
use super::report::{Finding, HookSummary, Report};
use super::survey::{Survey, Wiring};
use super::switches;
use crate::agents::settings::{Scope, is_guard};
use crate::cli::setup::Places;
use crate::judge::Guard;
use crate::policy::Key;

pub(super) fn examine_wiring(survey: &Survey<'_>, wiring: &Wiring, report: &mut Report) {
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
            obstacle.level = Note;
            obstacle.fix = format!(
                "the system's hook does run; `guard uninstall {name} --scope {scope}` removes this one"
            );
        }
    }
    for failure in &wiring.open_failures {
        let message = format!("the hook in {path} fails open: {failure}");
        findings.push(Error.finding("fails-open", message, &reinstall));
    }
    let tools = unjudged_tools(
        wiring,
        &places.load_policy(call.policy.as_deref(), &call.digests),
    );
    if !tools.is_empty() {
        let message = format!("the hook in {path} is not run for {}", tools.join(", "));
        findings.push(Error.finding("unjudged-tools", message, &reinstall));
    }
    if wiring.scope == Scope::System {
        findings.extend(unnamed_policy(survey, wiring));
    }
    findings.extend(writable("writable-settings", "the settings", path));
    report.add_all(findings.into_iter().map(|finding| finding.about(agent)));
    for program in std::iter::once(&call.binary).chain(&call.timeout_program) {
        examine_program(places, program, report);
    }
    examine_policy(places, call, report);
}

/// The tools that the policy is about, and that the hook never sees.
fn unjudged_tools(wiring: &Wiring, guard: &Guard) -> Vec<&'static str> {
    let (policy, unjudged) = (guard.policy(), &wiring.unjudged);
    let has_matcher = |key| policy.tables(Key::Rule).any(|rule| rule.has(key));
    let mut tools = unjudged.tools.clone();
    if has_matcher(Key::Reads) || has_matcher(Key::Secrets) {
        tools.extend(&unjudged.readers);
    }
    if unjudged.has_mcp && (has_matcher(Key::Tools) || policy.tables(Key::Tool).next().is_some()) {
        tools.push("MCP tools");
    }
    tools
}

fn has_running_system_hook(survey: &Survey<'_>) -> bool {
    survey.wirings.iter().any(|wiring| {
        wiring.scope == Scope::System && switches::obstacles(survey, wiring).is_empty()
    })
}

fn unnamed_policy(survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let call = &wiring.call;
    let is_open = call.policy.is_none()
        && call.digests.is_empty()
        && survey.places.default_policy(Scope::System).is_none();
    let message = "the hook names no policy, so one in a user's config folder would be used";
    let fix = "create /etc/guard/policy.toml, or install with --policy";
    is_open.then(|| Warning.finding("policy-not-named", message, fix))
}

fn examine_program(places: &Places, program: &str, report: &mut Report) {
    let found = if program.contains('/') {
        Some(places.locate(program)).filter(|file| access::can_run(file))
    } else {
        let message =
            format!("a hook finds `{program}` through PATH, where another could come first");
        let fix = "run `guard install` again, which writes the full path";
        report.add(Warning.finding("relative-binary", message, fix));
        find_on(&std::env::var("PATH").unwrap_or_default(), program)
    };
    match found {
        Some(file) if is_guard(program) => {
            report.add_all(writable("writable-binary", "the binary", &file));
        }
        Some(_) => {}
        None => {
            let message = format!("a hook runs {program}, which is missing or not executable");
            let fix = "put the program there, or run `guard install` again";
            report.add(Error.finding("missing-binary", message, fix));
        }
    }
}
