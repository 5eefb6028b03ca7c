//! The comparisons that no variable, option or choice of shell can change, such as the
//! `[ "dev" = prod ]` that a task runner makes of its template. Only these prune a branch.

use crate::model::text::{Partial, Text};
use crate::shell::state::Status;
use crate::syntax::{Argument, CaseArm, CommandKind, Part, Pipeline, Statement, bare_text};

fn text(word: &[Part]) -> Option<Text> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:".contains(c);
    let parts = word.iter().map(|part| match part {
        Part::Bare(text) if text.chars().all(is_plain) => Some(text.clone()),
        Part::Quoted(text) if text.is_known() => Some(text.clone()),
        Part::DoubleQuoted(inner) => text(inner),
        _ => None,
    });
    parts.collect()
}

/// Whether two texts are equal, unless that depends on `nocasematch`. An empty one may stand for a
/// variable or a file that guard could not see.
fn are_equal(left: &str, right: &str) -> Option<bool> {
    let is_sure = left == right || left.to_lowercase() != right.to_lowercase();
    (is_sure && !left.is_empty() && !right.is_empty()).then_some(left == right)
}

/// The `status` that `pipeline` gave, if it is such a comparison.
pub fn outcome(pipeline: &Pipeline, status: Status) -> Status {
    let ([command], Some(status)) = (&pipeline.commands[..], status) else {
        return None;
    };
    let (words, is_portable) = match &command.kind {
        CommandKind::Test(words) => (Vec::from_iter(words), false),
        CommandKind::Simple { arguments, .. } => {
            let words = arguments.iter().map(|argument| match argument {
                Argument::Word(word) => Some(word),
                Argument::Assignment(_) => None,
            });
            match Option::<Vec<_>>::from_iter(words)?.as_slice() {
                [name, words @ .., _] if bare_text(name) == Some("[") => (words.to_vec(), true),
                [name, words @ ..] if bare_text(name) == Some("test") => (words.to_vec(), true),
                _ => return None,
            }
        }
        _ => return None,
    };
    let [left, operator, right] = words[..] else {
        return None;
    };
    let (operator, equal) = (
        bare_text(operator)?,
        are_equal(&text(left)?, &text(right)?)?,
    );
    let holds = match operator {
        "=" | "==" => equal,
        "!=" => !equal,
        _ => return None,
    };
    // What dash does not know fails there, and so may a redirection anywhere.
    let is_sure = !holds || (is_portable && operator != "==" && command.redirects.is_empty());
    (is_sure && status == (holds != pipeline.negated)).then_some(status)
}

/// The same for the condition of an `if`.
pub fn outcome_of_list(list: &[Statement], status: Status) -> Status {
    match list {
        [only] if only.rest.is_empty() => outcome(&only.first, status),
        _ => None,
    }
}

/// Whether `arm` is taken once a `case` on `subject` comes to it, if that is certain.
pub fn takes(subject: &[Part], arm: &CaseArm) -> Option<bool> {
    let subject = text(subject)?;
    let matches = |pattern: &Vec<Part>| are_equal(&subject, &text(pattern)?);
    let answers = Vec::from_iter(arm.patterns.iter().map(matches));
    match answers.contains(&Some(true)) {
        true => Some(true),
        false => (!answers.contains(&None)).then_some(false),
    }
}
