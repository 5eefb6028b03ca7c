//! The output of `check --json` and `explain --json`.

use std::ops::Range;

use serde_json::{Value, json};

use super::explanation::{Met, findings_by_effect, kind_name, summary};
use super::{Detail, situation};
use crate::cli::{logged_rules, verdict_name};
use crate::model::effect::{Effect, EffectKind, Scope, Unknown, VariableChange};
use crate::model::secret::Sink;
use crate::model::text::Partial;
use crate::verdict::{Finding, Judgement};

pub(super) fn render(judgement: &Judgement, detail: Detail) -> String {
    let denial = judgement.denial.as_ref();
    let mut object = json!({
        "verdict": verdict_name(denial),
        "rule": denial.map(|denial| &denial.rule),
        "message": denial.map(|denial| &denial.message),
        "span": denial.and_then(|denial| denial.span.as_ref()).map(span),
        "logged": logged_rules(judgement),
    });
    if denial.is_some_and(|denial| denial.ask) {
        object["ask"] = true.into();
    }
    if !judgement.excused.is_empty() {
        object["excused"] = json!(judgement.excused);
    }
    if detail == Detail::Effects {
        object["effects"] = (judgement.effects.iter())
            .zip(findings_by_effect(judgement))
            .map(|(each, met)| effect(each, &met))
            .collect();
    }
    format!("{object}\n")
}

fn span(bytes: &Range<usize>) -> Value {
    json!([bytes.start, bytes.end])
}

fn known(text: &str) -> Option<&str> {
    text.is_known().then_some(text)
}

fn effect(effect: &Effect, met: &Met) -> Value {
    let kind = kind_name(&effect.kind);
    let mut object = match &effect.kind {
        EffectKind::Run { argv } => {
            let argv: Vec<_> = argv.iter().map(|argument| known(argument)).collect();
            json!({"kind": kind, "argv": argv})
        }
        EffectKind::Disclosure(disclosure) => json!({
            "kind": kind,
            "steps": Vec::from_iter(disclosure.path().iter().map(|step| step.shown())),
            "sink": sink_name(&disclosure.sink),
        }),
        EffectKind::Push { branch } => json!({"kind": kind, "branch": known(branch)}),
        EffectKind::Sql { statement } => json!({"kind": kind, "statement": known(statement)}),
        EffectKind::Module { name } | EffectKind::Tool { name } => {
            json!({"kind": kind, "name": known(name)})
        }
        EffectKind::Script { path }
        | EffectKind::Write { path, .. }
        | EffectKind::Read { path, .. }
        | EffectKind::Fill { path } => json!({
            "kind": kind,
            "path": known(&path.absolute),
            "resolved": known(path.resolved.as_ref().unwrap_or(&path.absolute)),
        }),
        EffectKind::Variable { name, change } => {
            json!({"kind": kind, "name": known(name), "change": change_name(*change)})
        }
        EffectKind::Host { host } => json!({"kind": kind, "host": known(host)}),
        EffectKind::Unknown(what) => json!({"kind": kind, "what": unknown_name(what)}),
    };
    object["summary"] = summary(&effect.kind).into();
    object["possible"] = effect.possible.is_some().into();
    object["span"] = span(&effect.span);
    object["via"] = effect.via.iter().map(|step| step.shown()).collect();
    object["scope"] = match effect.scope {
        Scope::Command => "command".into(),
        Scope::Script => "script".into(),
    };
    if effect.is_removal {
        object["removal"] = true.into();
    }
    if let Some(facts) = situation::json(effect) {
        object["situation"] = facts;
    }
    if !met.excused.is_empty() {
        object["excused"] = json!(met.excused);
    }
    object["rules"] = (met.findings.iter())
        .map(|met| json!({"id": met.rule, "action": action_name(met)}))
        .collect();
    object
}

fn action_name(finding: &Finding) -> &'static str {
    match (finding.denies, finding.asks) {
        (true, true) => "ask",
        (true, false) => "deny",
        (false, _) => "log",
    }
}

fn sink_name(sink: &Sink) -> &'static str {
    match sink {
        Sink::Printed => "output",
        Sink::Traced => "trace",
        Sink::Host(_) => "host",
        Sink::File(_) => "file",
        Sink::Store(_) => "store",
    }
}

fn change_name(change: VariableChange) -> &'static str {
    match change {
        VariableChange::Set => "set",
        VariableChange::Unset => "unset",
        VariableChange::Unexport => "unexport",
        VariableChange::Cleared => "clear",
    }
}

fn unknown_name(what: &Unknown) -> &'static str {
    match what {
        Unknown::Code => "code",
        Unknown::Splice => "splice",
        Unknown::Program => "program",
        Unknown::Unreadable(_) => "unreadable",
        Unknown::Redirect => "redirect",
        Unknown::Invalid(_) => "invalid",
        Unknown::Limit(_) => "limit",
    }
}
