//! `[[exception]]`: what a policy lets through one of its rules, and until when.

use std::time::{Duration, SystemTime};

use super::{List, Pattern, Rules, SCRATCH};
use crate::model::effect::Effect;
use crate::model::truth::Truth;
use crate::policy::{Key, Problem, Role, Table};

/// The moment at which a day such as `2027-01-31` ends, in UTC.
pub(in crate::policy) fn end_of(day: &str) -> Option<SystemTime> {
    let start = humantime::parse_rfc3339(&format!("{day}T00:00:00Z")).ok();
    let start = start.filter(|_| day.len() == "2027-01-31".len())?;
    start.checked_add(Duration::from_hours(24))
}

impl Table<'_> {
    /// Whether this exception's last day is over.
    pub fn has_expired(self, now: SystemTime) -> bool {
        (self.value(Key::Expires)).is_some_and(|day| end_of(day).is_none_or(|end| end <= now))
    }

    /// Whether this exception names the rule. A project may take any id, so its rules are not meant.
    pub fn is_exception_to(self, rule: Table) -> bool {
        let id = rule.value(Key::Id);
        rule.source.role != Role::Project
            && self.values(Key::ExceptionRules).any(|it| Some(it) == id)
    }
}

impl<'a> Rules<'a> {
    /// The exceptions to a rule that are in force where the effect happens.
    fn exceptions(&self, rule: Table, effect: &Effect) -> Result<Vec<Table<'a>>, Problem> {
        let mut in_force = Vec::new();
        if !self.keys.has(Key::ExceptionRules) {
            return Ok(in_force);
        }
        for exception in self.policy.tables(Key::Exception) {
            if exception.is_exception_to(rule)
                && !exception.has_expired(self.machine.now())
                && self.surely_holds(exception, effect)?
            {
                in_force.push(exception);
            }
        }
        Ok(in_force)
    }

    /// Whether an exception lets the effect through the rule, whatever its values.
    pub(super) fn is_wholly_excused(&self, rule: Table, effect: &Effect) -> Result<bool, Problem> {
        Ok(self.exceptions(rule, effect)?.iter().any(|exception| {
            let mut values = exception.values(Key::ExceptionValues);
            !exception.has(Key::ExceptionValues)
                || (effect.is_scratch && values.any(|tag| tag == SCRATCH))
        }))
    }
}

impl List<'_> {
    /// Whether the `values` of an exception surely take in this one.
    pub(super) fn is_excused<P: Pattern>(self, value: &P::Value<'_>) -> Result<bool, Problem> {
        let Some(effect) = self.effect else {
            return Ok(false);
        };
        let exceptions = self.rules.exceptions(self.table, effect)?.into_iter();
        let entries = exceptions.flat_map(|exception| exception.entries(Key::ExceptionValues));
        Ok(self.best_excuse::<P>(entries, value)? == Truth::Yes)
    }
}
