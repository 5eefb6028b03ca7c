//! Arithmetic. `None` is a number that cannot be known.

use std::cell::Cell;

use super::{World, subscripts};
use crate::model::text::{NUMBER, Partial, Text};
use crate::model::truth::Truth;
use crate::shell::state::variables::{is_name_char, split_subscript};
use crate::shell::values::value::Index;
use crate::syntax::Word;

type Number = Option<i64>;

/// The binary operator that `text` starts with, and its precedence.
fn operator_at(text: &str) -> Option<(&[u8], u8)> {
    let (length, precedence) = match text.as_bytes() {
        [b'*', b'*', ..] => (2, 11),
        [b'*' | b'/' | b'%', ..] => (1, 10),
        [b'+' | b'-', ..] => (1, 9),
        [b'<', b'<', ..] | [b'>', b'>', ..] => (2, 8),
        [b'<' | b'>', b'=', ..] => (2, 7),
        [b'<' | b'>', ..] => (1, 7),
        [b'=' | b'!', b'=', ..] => (2, 6),
        [b'&', b'&', ..] => (2, 2),
        [b'|', b'|', ..] => (2, 1),
        [b'&', ..] => (1, 5),
        [b'^', ..] => (1, 4),
        [b'|', ..] => (1, 3),
        _ => return None,
    };
    Some((&text.as_bytes()[..length], precedence))
}

pub fn evaluate(world: &mut impl World, expression: &str) -> Number {
    if let Some(number) = constant(expression) {
        return Some(number);
    }
    // What is no number is repeated in the error.
    let secrets = world.values().veils.surely_in(expression);
    world.complain(&secrets);
    world.deeper(|world| {
        if expression.trim().is_empty() {
            return Some(0);
        }
        let (rest, failed) = (expression, &Cell::new(false));
        let mut evaluator = Evaluator {
            world,
            rest,
            failed,
        };
        let mut value = evaluator.sequence();
        // Bash stops at an error, but with a hole there may be none: look for later assignments.
        while !evaluator.rest.trim().is_empty() && evaluator.world.budget().steps(1) {
            value = evaluator.fail_if(expression.is_known());
            let before = evaluator.rest.len();
            evaluator.sequence();
            if evaluator.rest.len() == before {
                evaluator.take(|_| true, 1);
            }
        }
        value
    })?
}

/// The value of `word` as arithmetic, if every way to expand it agrees.
pub fn of_word(world: &mut impl World, word: &Word) -> Number {
    let expressions = super::text(world, word);
    agreed(world, expressions)
}

fn agreed(world: &mut impl World, expressions: Vec<Text>) -> Number {
    let mut values = Vec::new();
    world.for_each(expressions, |world, one| values.push(evaluate(world, &one)));
    values.dedup();
    values.pop().filter(|_| values.is_empty())?
}

pub fn text_of(number: Number) -> Text {
    number.map_or_else(|| NUMBER.to_string(), |number| number.to_string())
}

fn constant(token: &str) -> Number {
    let (base, digits) = match token.split_once('#') {
        Some((base, digits)) => (
            base.parse().ok().filter(|base| (2..=64).contains(base))?,
            digits,
        ),
        None => match token
            .strip_prefix("0x")
            .or_else(|| token.strip_prefix("0X"))
        {
            Some(digits) => (16, digits),
            None if token.starts_with('0') => (8, token),
            None => (10, Some(token).filter(|token| !token.is_empty())?),
        },
    };
    digits.bytes().try_fold(0_i64, |value, byte| {
        let digit = i64::from(match byte {
            b'0'..=b'9' => byte - b'0',
            b'a'..=b'z' => byte - b'a' + 10,
            b'A'..=b'Z' => byte - b'A' + if base > 36 { 36 } else { 10 },
            b'@' => 62,
            b'_' => 63,
            _ => return None,
        });
        (digit < base).then(|| value.wrapping_mul(base).wrapping_add(digit))
    })
}

fn apply(operator: &[u8], left: i64, right: i64) -> Number {
    Some(match operator {
        b"**" => left.wrapping_pow(u32::try_from(right).ok()?),
        b"*" => left.wrapping_mul(right),
        b"/" | b"%" if right == 0 => return None,
        b"/" => left.wrapping_div(right),
        b"%" => left.wrapping_rem(right),
        b"+" => left.wrapping_add(right),
        b"-" => left.wrapping_sub(right),
        b"<<" => left.wrapping_shl(right as u32),
        b">>" => left.wrapping_shr(right as u32),
        b"&" => left & right,
        b"^" => left ^ right,
        b"|" => left | right,
        b"<" => i64::from(left < right),
        b">" => i64::from(left > right),
        b"<=" => i64::from(left <= right),
        b">=" => i64::from(left >= right),
        b"==" => i64::from(left == right),
        _ => i64::from(left != right),
    })
}

struct Evaluator<'e, W> {
    world: &'e mut W,
    rest: &'e str,
    /// Whether Bash has met an error, after which it assigns nothing.
    failed: &'e Cell<bool>,
}

impl<'e, W: World> Evaluator<'e, W> {
    fn fail_if(&mut self, fails: bool) -> Number {
        if fails && self.world.state().live && !self.failed.replace(true) {
            self.world.may_fail();
        }
        None
    }

    fn apply(&mut self, operator: &[u8], left: Number, right: Number) -> Number {
        self.fail_if(matches!(operator, b"/" | b"%") && right == Some(0));
        apply(operator, left?, right?)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool, most: usize) -> &'e str {
        let chars = self.rest.chars().take(most).take_while(|&c| wanted(c));
        let (taken, rest) = self.rest.split_at(chars.map(char::len_utf8).sum());
        self.rest = rest;
        taken
    }

    /// Reads a part one level deeper. `taken` says whether Bash evaluates it, if that is known.
    fn inner(
        &mut self,
        taken: Option<bool>,
        read: impl FnOnce(&mut Evaluator<W>) -> Number,
    ) -> Number {
        let (rest, failed) = (self.rest, self.failed);
        let run = |world: &mut W| {
            let mut evaluator = Evaluator {
                world,
                rest,
                failed,
            };
            (read(&mut evaluator), evaluator.rest.len())
        };
        let taken = Truth::Maybe.switched(taken);
        let outcome = self.world.branch(taken, |world| world.deeper(run));
        let (value, unread) = outcome.unwrap_or_default();
        self.rest = &rest[rest.len() - unread..];
        value
    }

    fn sequence(&mut self) -> Number {
        let mut value = self.assignment();
        while self.eat(",") {
            value = self.assignment();
        }
        value
    }

    fn assignment(&mut self) -> Number {
        let start = self.rest;
        if let Some(target) = self.target() {
            self.rest = self.rest.trim_start();
            let operator = self.take(|c| "*/%+-<>&^|".contains(c), 2);
            let assigns = operator.len() < 2 && !matches!(operator, "<" | ">")
                || matches!(operator, "<<" | ">>");
            if assigns && self.rest.starts_with('=') && !self.rest.starts_with("==") {
                self.eat("=");
                let target = self.located(target);
                let old = (!operator.is_empty()).then(|| self.read(&target));
                let right = self.inner(Some(true), |inner| inner.assignment());
                let value = old.map_or(right, |old| self.apply(operator.as_bytes(), old, right));
                return self.write(&target, value);
            }
        }
        self.rest = start;
        let condition = self.binary(1);
        if !self.eat("?") {
            return condition;
        }
        let holds = condition.map(|value| value != 0);
        let first = self.inner(holds, |inner| inner.sequence());
        self.eat(":");
        let second = self.inner(holds.map(|holds| !holds), |inner| inner.assignment());
        if holds? { first } else { second }
    }

    fn binary(&mut self, lowest: u8) -> Number {
        let mut left = self.unary();
        loop {
            self.rest = self.rest.trim_start();
            let found = operator_at(self.rest).filter(|found| found.1 >= lowest);
            let Some((operator, precedence)) = found else {
                return left;
            };
            self.rest = &self.rest[operator.len()..];
            left = match operator {
                b"&&" | b"||" => {
                    let taken = left.map(|left| (left != 0) == (operator == b"&&"));
                    let right = self.inner(taken, |inner| inner.binary(precedence + 1));
                    taken
                        .and_then(|taken| if taken { right } else { left })
                        .map(|value| i64::from(value != 0))
                }
                _ => {
                    let right = match operator {
                        b"**" => self.inner(Some(true), |inner| inner.binary(precedence)),
                        _ => self.binary(precedence + 1),
                    };
                    self.apply(operator, left, right)
                }
            };
        }
    }

    fn unary(&mut self) -> Number {
        self.world.budget().steps(1);
        let start = self.rest;
        if let Some(change) = self.increment()
            && let Some(target) = self.target()
        {
            let target = self.located(target);
            let value = self.read(&target).map(|old| old.wrapping_add(change));
            return self.write(&target, value);
        }
        self.rest = start.trim_start();
        match self.take(|c| "!~-+(".contains(c), 1) {
            "" => self.operand(),
            "(" => {
                let value = self.inner(Some(true), |inner| inner.sequence());
                self.eat(")").then_some(value)?
            }
            operator => self
                .inner(Some(true), |inner| inner.unary())
                .map(|value| match operator {
                    "!" => i64::from(value == 0),
                    "~" => !value,
                    "-" => value.wrapping_neg(),
                    _ => value,
                }),
        }
    }

    fn increment(&mut self) -> Option<i64> {
        (self.eat("++").then_some(1)).or_else(|| self.eat("--").then_some(-1))
    }

    fn operand(&mut self) -> Number {
        let Some(target) = self.target() else {
            let token = self.take(|c| is_name_char(c) || "#@".contains(c), usize::MAX);
            return constant(token)
                .or_else(|| self.fail_if(token.is_known() && self.rest.is_known()));
        };
        let target = self.located(target);
        let value = self.read(&target);
        if let Some(change) = self.increment() {
            self.write(&target, value.map(|old| old.wrapping_add(change)));
        }
        value
    }

    /// A variable with its subscript, if one comes next.
    fn target(&mut self) -> Option<&'e str> {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        if !start.starts_with(|c| is_name_char(c) && !c.is_ascii_digit()) {
            return None;
        }
        self.take(is_name_char, usize::MAX);
        if self.rest.starts_with('[') {
            let mut open = 0;
            let end = self.rest.find(|c| {
                open += i32::from(c == '[') - i32::from(c == ']');
                open == 0
            });
            self.rest = end.map_or("", |end| &self.rest[end + 1..]);
        }
        Some(&start[..start.len() - self.rest.len()])
    }

    /// `target` with its subscript evaluated, which must happen only once.
    fn located(&mut self, target: &str) -> Text {
        match subscripts::of_target(self.world, target) {
            Some(indices) => subscripts::element_target(split_subscript(target).0, &indices),
            None => target.to_owned(),
        }
    }

    fn read(&mut self, target: &str) -> Number {
        let (world, mut expressions) = (&mut *self.world, Vec::new());
        for target in world.state().referents(target) {
            let (name, subscript) = split_subscript(&target);
            let variable = world.state().variable(name).filter(|_| name.is_known())?;
            let index = subscript.map_or(Index::Number(0), |at| subscripts::index(world, name, at));
            for value in &variable.values {
                let elements = subscripts::elements_at(world, value, &index);
                expressions.extend(elements.into_iter().map(Option::unwrap_or_default));
            }
        }
        agreed(world, expressions)
    }

    fn write(&mut self, target: &str, value: Number) -> Number {
        let taken = Truth::maybe_if(self.failed.get()).negated_if(true);
        (self.world).branch(taken, |world| {
            world.assign_text(target, vec![text_of(value)])
        });
        value
    }
}
