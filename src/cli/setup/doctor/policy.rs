//! Whether a hook's policy loads, is out of this user's reach, and can keep its log.

use super::access::{self, writable};
use super::report::{Level, PolicySummary, Report};
use crate::agents::settings::Invocation;
use crate::cli::audit::Log;
use crate::cli::setup::Places;
use crate::machine::System;

pub(super) fn examine_policy(places: &Places, call: &Invocation, report: &mut Report) {
    let named = call.policy.as_deref();
    let guard = places.load_policy(named, &call.digests);
    let log = guard.log_path().map(|log| places.locate_log(log));
    let summary = PolicySummary {
        path: (guard.policy_path().or(named)).map(str::to_owned),
        valid: guard.error().is_none(),
        digest: guard.digest(&System).map(str::to_owned),
        locked: guard.is_locked(),
        pinned: !call.digests.is_empty(),
        log_writable: (log.as_deref()).map(|log| Log::at(log).is_ok() && access::can_append(log)),
        log,
    };
    if let Some(denial) = guard.error() {
        let cause = denial.cause().unwrap_or_default();
        let message = format!("every call is denied: {cause}");
        let fix = "`guard validate` shows each fault; after an intended change, run `guard lock` \
                   or `guard install --pin` again";
        report.add(Level::Error.finding("broken-policy", message, fix));
    }
    if guard.is_observing() && guard.error().is_none() {
        let logged = match summary.log {
            Some(_) => "only logs what it would deny",
            None => "denies nothing, and it names no log",
        };
        let message = format!(
            "{} has `mode = \"observe\"`, so the hook {logged}",
            guard.policy().name()
        );
        let fix = "remove that line once `guard report` shows only what is to be denied";
        report.add(Level::Warning.finding("observing", message, fix));
    }
    for note in guard.policy().revision_notes() {
        let fix =
            "include the newer revision, then run `guard lock` or `guard install --pin` again";
        report.add(Level::Note.finding("newer-revision", note, fix));
    }
    let is_writable = |file: &String| writable("writable-policy", "the policy", file);
    report.add_all(guard.policy().files().find_map(is_writable));
    if let (Some(log), Some(false)) = (&summary.log, summary.log_writable) {
        let (message, fix) = match Log::at(log) {
            Ok(_) => (
                format!("this user cannot write the audit log {log}"),
                "create its folder, and give that or the log to the agent's user",
            ),
            Err(cause) => (
                format!("the hook will not write the audit log {log}: {cause}"),
                "put a plain file in its place, or name another in the policy",
            ),
        };
        report.add(Level::Error.finding("log-not-writable", message, fix));
    }
    if !report.policies.contains(&summary) {
        report.policies.push(summary);
    }
}
