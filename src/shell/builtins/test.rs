//! Conditions. Their outcome counts out loops, and prunes a branch only as `exec::literal` says.

use crate::model::text::{Partial, Text, secrets_of};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::{self, World, arithmetic, subscripts};
use crate::shell::state::Status;

use crate::shell::values::value::Value;
use crate::syntax::{Word, bare_text};

pub(super) fn test(shell: &mut Shell, argv: &Argv) -> Status {
    for pair in argv.windows(2).filter(|pair| pair[0] == "-v") {
        subscripts::of_target(shell, &pair[1]);
    }
    argv.iter().for_each(|word| shell.values.mark_checked(word));
    test_outcome(argv.get(1..argv.len() - usize::from(argv.first()? == "["))?)
}

/// The outcome of a simple comparison of known text.
fn test_outcome(operands: &[Text]) -> Status {
    let words: Vec<&str> = operands
        .iter()
        .map(|word| word.is_known().then_some(word.as_str()))
        .collect::<Option<_>>()?;
    Some(match words[..] {
        ["-n", text] | [text] => !text.is_empty(),
        ["-z", text] => text.is_empty(),
        [left, "=" | "==", right] => left == right,
        [left, "!=", right] => left != right,
        [left, operator, right] => {
            let order = left.parse::<i64>().ok()?.cmp(&right.parse().ok()?);
            match operator {
                "-eq" => order.is_eq(),
                "-ne" => order.is_ne(),
                "-lt" => order.is_lt(),
                "-le" => order.is_le(),
                "-gt" => order.is_gt(),
                "-ge" => order.is_ge(),
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// `let`.
pub(super) fn evaluate(shell: &mut Shell, argv: &Argv) -> Status {
    let expressions = argv.iter().skip(1);
    Some(
        expressions.fold(None, |_, expression| {
            arithmetic::evaluate(shell, expression)
        })? != 0,
    )
}

impl Shell<'_> {
    /// `[[ ]]`, which evaluates the operands of its numeric comparisons as arithmetic.
    pub(in crate::shell) fn run_test(&mut self, words: &[Word]) -> Status {
        let is_among = |at: Option<usize>, operators: &[&str]| {
            at.and_then(|at| bare_text(words.get(at)?))
                .is_some_and(|text| operators.contains(&text))
        };
        let numeric = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
        let mut operands = Vec::new();
        let mut taken = Truth::Yes;
        for (at, word) in words.iter().enumerate() {
            if is_among(Some(at), &["&&", "||"]) {
                taken = Truth::Maybe;
            }
            let evaluate = |shell: &mut Self| {
                if is_among(at.checked_sub(1), &numeric) || is_among(Some(at + 1), &numeric) {
                    return vec![arithmetic::text_of(arithmetic::of_word(shell, word))];
                }
                let texts = expand::tilde_text(shell, word);
                texts.iter().for_each(|it| shell.values.mark_checked(it));
                shell.trace(&texts);
                if is_among(at.checked_sub(1), &["-v"]) {
                    for target in &texts {
                        subscripts::of_target(shell, target);
                    }
                }
                texts
            };
            operands.push(self.branch(taken, evaluate));
            if is_among(Some(at), &["=~"]) {
                let subject = operands.iter().nth_back(1).into_iter().flatten();
                let group = expand::unknown_value(self, "BASH_REMATCH") + &secrets_of(subject);
                self.values.mark_split(&group);
                self.state
                    .set_quietly("BASH_REMATCH", vec![Value::list(&[group])]);
            }
        }
        let single = |texts: Vec<Text>| match <[Text; 1]>::try_from(texts) {
            Ok([text]) if !text.contains(['*', '?', '[', '(']) => Some(text),
            _ => None,
        };
        let operands: Option<Vec<Text>> = operands.into_iter().map(single).collect();
        test_outcome(&operands?)
    }
}
