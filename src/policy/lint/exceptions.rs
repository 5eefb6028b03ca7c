//! Exceptions that are wrong, or that do nothing.

use crate::policy::matchers::{self, Rules};
use crate::policy::{Entry, Fault, Key, Problem, Table};

impl Rules<'_> {
    pub(super) fn lint_exception(&self, exception: Table) -> Vec<Problem> {
        let rules = Vec::from_iter(
            self.tables()
                .filter(|&rule| exception.is_exception_to(rule)),
        );
        let values = exception.entries(Key::ExceptionValues);
        let values = values.filter(|value| !value.text().is_empty() && !rules.is_empty());
        let mut problems =
            Vec::from_iter(values.filter_map(|value| self.lint_value(value, &rules)));
        problems.extend(self.lint_conditions(exception));
        problems.extend(super::conditions::out_of_reach(exception, &rules));
        let expired = exception
            .entries(Key::Expires)
            .filter(|_| exception.has_expired(self.machine.now()));
        problems.extend(expired.map(|day| {
            let message = format!(
                "this exception has expired: its last day was {}",
                day.text()
            );
            (day.problem(Fault::new(message, "remove it, or give it a later day"))).into_warning()
        }));
        problems
    }

    /// A value must suit one of the rules that its exception names.
    fn lint_value(&self, value: Entry, rules: &[Table]) -> Option<Problem> {
        let checks = rules
            .iter()
            .map(|&rule| matchers::check_except(rule, value));
        if let Some(Err(fault)) = checks.reduce(Result::or) {
            return Some(value.problem(fault));
        }
        let fault = Fault::new(
            format!(
                "`{}` excuses nothing, as none of these rules matches it",
                value.text()
            ),
            "correct it, or name the rule that it is meant for",
        );
        let is_useful = rules.iter().any(|&rule| self.could_excuse(rule, value));
        (!is_useful).then(|| value.problem(fault).into_warning())
    }
}
