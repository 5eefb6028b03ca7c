//! What became of a call, as a log or a new judgement tells it.

use super::{Spelling, call_text, contacts, redacted_call};
use crate::model::request::Request;
use crate::programs::Catalog;
use crate::verdict::{Denial, Judgement};

pub(in crate::cli) struct Recorded {
    pub stop: Option<Stop>,
    /// Whether the hook was only observing.
    pub observed: bool,
    /// `None` in the records of a release that did not list them.
    pub hosts: Option<Vec<String>>,
    pub user: Option<String>,
}

/// A denial, which may be a question.
#[derive(Clone)]
pub(in crate::cli) struct Stop {
    pub rule: String,
    pub asks: bool,
    /// The host that the rule objects to, if it objects to one.
    pub host: Option<String>,
}

impl Recorded {
    pub(in crate::cli) fn of(request: &Request, judgement: &Judgement, catalog: &Catalog) -> Self {
        let mut hosts = contacts(&judgement.effects);
        if !hosts.is_empty() {
            let redacted = redacted_call(&request.call, &judgement.effects, catalog);
            Spelling::new(&call_text(&request.call), &redacted).hide(&mut hosts);
        }
        Self {
            stop: judgement.denial.as_ref().map(Stop::of),
            observed: false,
            hosts: Some(hosts),
            user: None,
        }
    }
}

impl Stop {
    pub(in crate::cli) fn of(denial: &Denial) -> Self {
        Self::new(denial.rule.clone(), denial.ask, denial.cause())
    }

    pub(super) fn new(rule: String, asks: bool, cause: Option<&str>) -> Self {
        let host = cause.and_then(host_in_cause).map(str::to_owned);
        Self { rule, asks, host }
    }
}

/// The host in `contacts HOST (the rule's reason)`.
pub(in crate::cli) fn host_in_cause(cause: &str) -> Option<&str> {
    let host = cause.strip_prefix("contacts ")?.split(' ').next()?;
    (host != "a" && !host.contains('…')).then(|| host.trim_end_matches(','))
}
