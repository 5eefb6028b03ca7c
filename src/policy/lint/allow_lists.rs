//! Two allow-lists for one matcher. A value must pass both, which their authors seldom expect.

use crate::policy::matchers::{self, MATCHERS, Rules, is_catch_all, regexp};
use crate::policy::{Entry, Fault, Key, Problem, Response, Rule};

impl Rules<'_> {
    /// A warning for each allow-list that has nothing in common with an earlier one.
    pub(super) fn lint_allow_lists(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for &matcher in MATCHERS {
            let lists = self.all.iter().copied();
            let lists = Vec::from_iter(lists.filter(|&rule| self.is_allow_list(rule, matcher)));
            for (at, &rule) in lists.iter().enumerate() {
                let clashes = |&&other: &&Rule| {
                    !self.could_share(matcher, rule, other)
                        && !self.could_share(matcher, other, rule)
                };
                let other = lists[..at].iter().find(clashes);
                problems.extend(other.and_then(|&other| describe(matcher, rule, other)));
            }
        }
        problems
    }

    /// Whether the rule always denies all but what it lists.
    fn is_allow_list(&self, rule: Rule, matcher: Key) -> bool {
        let mut exceptions = self.policy.tables(Key::Exception);
        // A `/0` range leaves every name open.
        let is_everything = |entry: &str| is_catch_all(entry) && !entry.ends_with("/0");
        rule.action == Response::Deny
            && rule.table.has(Key::Except)
            && rule.table.values(matcher).any(is_everything)
            && !rule.table.has_conditions()
            && !exceptions.any(|exception| exception.is_exception_to(rule.table))
    }

    /// Whether something that `one` allows could be on the list of `other`.
    fn could_share(&self, matcher: Key, one: Rule, other: Rule) -> bool {
        let theirs = self.list(other.table, Key::Except);
        let could_be_on = |entry: Entry| {
            entry.text().starts_with(regexp::PREFIX)
                || matchers::could_overlap(matcher, entry, theirs)
        };
        one.table.entries(Key::Except).any(could_be_on)
    }
}

fn describe(matcher: Key, rule: Rule, other: Rule) -> Option<Problem> {
    let (ours, theirs, matcher) = (rule.id, other.id, matcher.name());
    let fault = Fault::new(
        format!(
            "the allow-lists `{theirs}` and `{ours}` leave nothing allowed under `{matcher}`, as a value must be on both"
        ),
        format!("merge them, or add to `{theirs}` with an `[[exception]]`"),
    );
    Some(
        rule.table
            .entries(Key::Except)
            .next()?
            .problem(fault)
            .into_warning(),
    )
}
