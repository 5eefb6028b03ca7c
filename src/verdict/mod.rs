//! The answer to a request.

mod decide;
mod disclosures;
mod line;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::Range;

pub(crate) use self::decide::decide;
pub(crate) use self::line::is_unprintable;
use crate::model::effect::Effect;
pub(crate) use crate::policy::{ERROR, UNPARSED};
use crate::policy::{Fault, Problem};

/// The outcome of judging one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Judgement {
    /// Why the request is denied or must wait for a person, or `None` if it is allowed.
    pub denial: Option<Denial>,
    /// Everything that the request would do.
    pub effects: Vec<Effect>,
    /// Every meeting of an effect with a rule, including rules that only log.
    pub findings: Vec<Finding>,
    /// The ids of the rules that an exception has excused, sorted and each once.
    pub excused: Vec<String>,
    /// The same, each after the index of the effect that it was excused for.
    pub(crate) excuses: Vec<(usize, String)>,
}

/// An effect that met a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The effect's index in [`Judgement::effects`].
    pub effect: usize,
    /// The rule's id, or `unresolved`, `unparsed` or `error`.
    pub rule: String,
    /// Whether the rule denies, or only logs.
    pub denies: bool,
    /// Whether a person may overrule that denial.
    pub asks: bool,
}

/// A denial: two clean lines of at most 300 characters each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denial {
    /// The rule's id, or `unresolved`, `unparsed` or `error`.
    pub rule: String,
    /// Both lines, with no line break at the end.
    pub message: String,
    /// The bytes of the command that caused it.
    pub span: Option<Range<usize>>,
    /// Whether a person may overrule it.
    pub ask: bool,
    /// The file or pack of the rule that speaks.
    pub source: Option<String>,
}

impl Denial {
    /// A denial under the reserved rule `error`. Any text will do: it is escaped and cut to fit.
    pub fn error(cause: &str, instead: &str) -> Self {
        Self::new(ERROR, cause, instead)
    }

    /// The two lines.
    pub(crate) fn lines(&self) -> (&str, &str) {
        self.message.split_once('\n').unwrap_or((&self.message, ""))
    }

    /// What line one says after it has named the rule.
    pub(crate) fn cause(&self) -> Option<&str> {
        let (_, cause) = self.lines().0.split_once(&format!("{}: ", self.rule))?;
        Some(cause)
    }

    pub(crate) fn new(rule: &str, what: &str, instead: &str) -> Self {
        Self::worded(false, rule, what, instead)
    }

    fn worded(ask: bool, rule: &str, what: &str, instead: &str) -> Self {
        let verdict = if ask {
            "needs approval under"
        } else {
            "denied by"
        };
        let first = line::fit(&format!("guard: {verdict} {rule}: {what}"));
        let second = line::fit(&format!("instead: {instead}"));
        Self {
            rule: rule.to_owned(),
            message: format!("{first}\n{second}"),
            span: None,
            ask,
            source: None,
        }
    }
}

/// The file is not the agent's to mend, so line two says whom to ask.
pub(crate) fn denial_for(problem: &Problem) -> Denial {
    let Fault { message, fix } = &problem.fault;
    let line = problem.line().map(|line| format!(":{line}"));
    Denial::error(
        &format!("{}{}: {message}", problem.file, line.unwrap_or_default()),
        &format!("ask the policy's owner to {fix}"),
    )
}
