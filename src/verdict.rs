//! The answer to a request.

use std::ops::Range;

use crate::effect::Effect;

/// The outcome of judging one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Judgement {
    /// Why the request is denied, or `None` if it is allowed.
    pub denial: Option<Denial>,
    /// Everything that the request would do.
    pub effects: Vec<Effect>,
    /// Every meeting of an effect with a rule, including rules that only log.
    pub findings: Vec<Finding>,
}

/// An effect that met a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The effect's index in [`Judgement::effects`].
    pub effect: usize,
    /// The rule's id, or `unresolved` or `unparsed`.
    pub rule: String,
    /// Whether the rule denies, or only logs.
    pub denies: bool,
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
}

impl Denial {
    /// A denial under the reserved rule `error`.
    pub fn error(cause: &str, instead: &str) -> Self {
        let message = format!("guard: denied by error: {cause}\ninstead: {instead}");
        Self {
            rule: "error".to_owned(),
            message,
            span: None,
        }
    }
}
