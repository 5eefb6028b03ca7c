//! An imported rule, which is tried out before it is printed.

use std::collections::BTreeSet;

use serde_json::json;

use super::entry::{self, Matcher};
use crate::agents;
use crate::cli::draft::{comment, list, quoted};
use crate::judge::Guard;
use crate::machine::Memory;
use crate::model::request::Request;
use crate::policy::Rules;
use crate::verdict::Denial;

const LONGEST_ID: usize = 40;
const TEST_DIRECTORY: &str = "/work";

/// The list that an entry stands in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Deny,
    Ask,
}

impl Action {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
        }
    }
}

pub(super) struct Rule<'a> {
    entry: &'a str,
    action: Action,
    matcher: Matcher,
    /// It asks, but another rule denies its test.
    is_outranked: bool,
}

impl<'a> Rule<'a> {
    /// The first way to write `entry` that is valid, draws no warning and passes its test.
    pub(super) fn from_entry(entry: &'a str, action: Action, root: &str) -> Result<Self, String> {
        let mut first_flaw = None;
        for matcher in entry::matchers(entry, root)? {
            let rule = Self {
                entry,
                action,
                matcher,
                is_outranked: false,
            };
            match rule.flaw() {
                None => return Ok(rule),
                flaw => first_flaw = first_flaw.or(flaw),
            }
        }
        Err(first_flaw.unwrap_or_default())
    }

    fn flaw(&self) -> Option<String> {
        let guard = load(&self.text(&mut BTreeSet::new()));
        let lint = Rules::new(guard.policy(), &[], &machine()).lint(TEST_DIRECTORY);
        if let Some(problem) = guard.policy().problems.iter().chain(&lint).next() {
            return Some(problem.fault.message.clone());
        }
        let is_missed = (self.denial_of_test(&guard)).is_none_or(|it| it.rule != self.id());
        is_missed.then(|| match self.is_about_tools() {
            true => "guard judges this tool by what each call does; name the paths or hosts".into(),
            false => format!("its rule would not stop `{}`", self.matcher.test),
        })
    }

    fn denial_of_test(&self, guard: &Guard) -> Option<Denial> {
        let request = match self.is_about_tools() {
            true => tool_call(&self.matcher.test)?,
            false => Request::shell(&self.matcher.test, TEST_DIRECTORY),
        };
        guard.judge(&request, &machine()).denial
    }

    fn is_about_tools(&self) -> bool {
        self.matcher.key == "tools"
    }

    /// `Bash(git push:*)` gives `deny-bash-git-push`.
    fn id(&self) -> String {
        let words = self.entry.split(|c: char| !c.is_ascii_alphanumeric());
        let words = [self.action.name()]
            .into_iter()
            .chain(words.filter(|word| !word.is_empty()));
        let mut id = Vec::from_iter(words).join("-").to_ascii_lowercase();
        id.truncate(LONGEST_ID);
        id.trim_end_matches('-').to_owned()
    }

    /// The rule in TOML, under an id that is not yet `taken`.
    fn text(&self, taken: &mut BTreeSet<String>) -> String {
        let mut id = self.id();
        for number in 2.. {
            if taken.insert(id.clone()) {
                break;
            }
            id = format!("{}-{number}", self.id());
        }
        let (entry, action) = (self.entry.trim(), self.action.name());
        let mut text = comment(&format!("permissions.{action}: {entry}"));
        text += &format!("[[rule]]\nid = {}\n", quoted(&id));
        if self.action == Action::Ask {
            text += "action = \"ask\"\n";
        }
        text += &list(self.matcher.key, &self.matcher.entries);
        let verb = if self.action == Action::Ask {
            "ask about"
        } else {
            "deny"
        };
        text += &format!(
            "reason = {}\n",
            quoted(&format!("the team's permissions {verb} {entry}"))
        );
        let kind = if self.is_about_tools() { "tool:" } else { "" };
        let test = [format!("{kind}{}", self.matcher.test)];
        if self.is_outranked {
            text += &comment("Another rule denies this test, and a denial outranks a question.");
            return text + &list("tests.deny", &test);
        }
        text + &list(&format!("tests.{action}"), &test)
    }
}

/// The rules in TOML, with tests that pass when they stand together.
pub(super) fn text_of(mut rules: Vec<Rule>) -> String {
    let text = |rules: &[Rule]| {
        let mut ids = BTreeSet::new();
        String::from_iter(
            rules
                .iter()
                .map(|rule| format!("\n{}", rule.text(&mut ids))),
        )
    };
    let together = load(&text(&rules));
    for rule in rules.iter_mut().filter(|rule| rule.action == Action::Ask) {
        rule.is_outranked = rule.denial_of_test(&together).is_some_and(|it| !it.ask);
    }
    text(&rules)
}

fn machine() -> Memory {
    Memory::new().with_variable("HOME", "/home/agent")
}

fn load(rules: &str) -> Guard {
    Guard::from_text(
        format!("version = 1\n{rules}"),
        "/etc/guard/policy.toml",
        &machine(),
    )
}

/// A call to this tool, as the hook would read it.
fn tool_call(name: &str) -> Option<Request> {
    let payload = json!({"tool_name": name, "tool_input": {}}).to_string();
    agents::decode(payload.as_bytes(), &|| TEST_DIRECTORY.to_owned()).ok()?
}
