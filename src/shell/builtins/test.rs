//! Conditions. Their outcome only counts out loops: both sides of a branch are judged regardless.

use crate::shell::Shell;
use crate::shell::simple::Argv;
use crate::shell::state::Status;
use crate::text::{Partial, Text};

pub(super) fn test(shell: &mut Shell, argv: &Argv) -> Status {
    for pair in argv.windows(2).filter(|pair| pair[0] == "-v") {
        shell.evaluate_subscript(&pair[1]);
    }
    let (name, operands) = argv.split_first()?;
    test_outcome(if name == "[" {
        operands.split_last()?.1
    } else {
        operands
    })
}

/// The outcome of a simple comparison of known text.
pub(in crate::shell) fn test_outcome(operands: &[Text]) -> Status {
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
    let last = argv
        .iter()
        .skip(1)
        .fold(None, |_, expression| shell.arithmetic(expression));
    last.map(|value| value != 0)
}
