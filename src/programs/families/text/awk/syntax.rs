//! The part of awk that picks and prints fields. It has no functions or redirections, and its only
//! loop is `for (key in array)`.

use regex_lite::Regex;

use super::*;
use crate::formats::regex::{from_posix, take_while};

pub enum Expression {
    Text(Text),
    Number(f64),
    Pattern(Regex),
    Variable(Text),
    Element(Text, Box<Expression>),
    Field(Box<Expression>),
    /// An operator or a built-in function, and its arguments. A blank joins texts.
    Apply(Text, Vec<Expression>),
}

pub enum Statement {
    Do(Expression),
    Block(Vec<Statement>),
    /// The variable, the array and the body.
    ForEach(Text, Text, Box<Statement>),
    If(Expression, Box<Statement>, Box<Statement>),
}

#[derive(Default)]
pub struct Program {
    pub first: Vec<Statement>,
    pub each: Vec<Statement>,
    pub last: Vec<Statement>,
}

/// Binary operators, from the loosest to the tightest. A longer one comes before its start.
const LEVELS: [&str; 6] = ["||", "&&", "== != <= >= !~ ~ < > in", "", "+ -", "* / %"];

struct Parser<'a> {
    rest: &'a str,
    /// How many more nodes the tree may have, which also bounds its depth.
    room: usize,
    /// Whether `>` would redirect the output.
    is_printing: bool,
}

pub fn parse(source: &str) -> Option<Program> {
    let mut parser = Parser {
        rest: source,
        room: 4 * Limit::EditCommands.most(),
        is_printing: false,
    };
    let mut program = Program::default();
    while parser.skip_ends() {
        if parser.eat("BEGIN") {
            program.first.push(parser.statement()?);
        } else if parser.eat("END") {
            program.last.push(parser.statement()?);
        } else if parser.sees("{") {
            program.each.push(parser.statement()?);
        } else {
            let condition = parser.expression()?;
            let action = match parser.sees("{") {
                true => parser.statement()?,
                false => Statement::Do(apply("print", [])),
            };
            let nothing = Statement::Block(Vec::new());
            program
                .each
                .push(Statement::If(condition, action.into(), nothing.into()));
        }
    }
    Some(program)
}

fn apply<const N: usize>(name: &str, arguments: [Expression; N]) -> Expression {
    Expression::Apply(name.to_owned(), arguments.into())
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Parser<'_> {
    fn sees(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let after = self.rest.strip_prefix(token);
        after.is_some_and(|after| !(token.ends_with(is_name) && after.starts_with(is_name)))
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        self.rest = &self.rest[if found { token.len() } else { 0 }..];
        found
    }

    /// Passes what ends statements, and says whether any text is left.
    fn skip_ends(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', ';']);
        !self.rest.is_empty()
    }

    fn spend(&mut self) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        Some(())
    }

    fn statement(&mut self) -> Option<Statement> {
        self.spend()?;
        self.skip_ends();
        if self.eat("{") {
            let mut block = Vec::new();
            while self.skip_ends().then_some(!self.eat("}"))? {
                block.push(self.statement()?);
            }
            return Some(Statement::Block(block));
        }
        if self.eat("for") {
            self.eat("(").then_some(())?;
            let Expression::Apply(name, parts) = self.expression()? else {
                return None;
            };
            let ("in", [Expression::Variable(key), Expression::Variable(array)]) =
                (&*name, &parts[..])
            else {
                return None;
            };
            self.eat(")").then_some(())?;
            return Some(Statement::ForEach(
                key.clone(),
                array.clone(),
                self.statement()?.into(),
            ));
        }
        if self.eat("if") {
            let (condition, then) = (self.primary()?, self.statement()?);
            let otherwise = match self.skip_ends() && self.eat("else") {
                true => self.statement()?,
                false => Statement::Block(Vec::new()),
            };
            return Some(Statement::If(condition, then.into(), otherwise.into()));
        }
        let Some(word) = ["print", "printf", "next", "exit"]
            .into_iter()
            .find(|it| self.eat(it))
        else {
            return self.expression().map(Statement::Do);
        };
        self.is_printing = true;
        let mut arguments = self.list()?;
        self.is_printing = false;
        if let [Expression::Apply(name, inner)] = &mut arguments[..]
            && name == "("
        {
            arguments = std::mem::take(inner);
        }
        self.is_at_end()
            .then(|| Statement::Do(Expression::Apply(word.into(), arguments)))
    }

    fn is_at_end(&mut self) -> bool {
        ["}", ")", ";", "\n"].iter().any(|end| self.sees(end)) || self.rest.is_empty()
    }

    fn list(&mut self) -> Option<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.is_at_end() && (items.is_empty() || self.eat(",")) {
            items.push(self.expression()?);
        }
        Some(items)
    }

    fn expression(&mut self) -> Option<Expression> {
        let left = self.binary(0)?;
        if self.eat("?") {
            let then = self.expression()?;
            self.eat(":").then_some(())?;
            return Some(apply("?", [left, then, self.expression()?]));
        }
        match ["=", "+="].into_iter().find(|it| self.eat(it)) {
            Some(operator) => Some(apply(operator, [left, self.expression()?])),
            None => Some(left),
        }
    }

    fn binary(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = LEVELS.get(level) else {
            let value = self.primary()?;
            return Some(match self.eat("++") {
                true => {
                    let raised = apply("+=", [value, Expression::Number(1.0)]);
                    apply("-", [raised, Expression::Number(1.0)])
                }
                false => value,
            });
        };
        let mut left = self.binary(level + 1)?;
        loop {
            let is_test = self.sees("in");
            let is_other = self.sees("+=") || self.is_printing && self.sees(">");
            let operator = match *operators {
                "" => (!is_test && self.rest.starts_with(|c| is_name(c) || "\"$(".contains(c)))
                    .then_some(" "),
                _ => operators.split(' ').find(|it| !is_other && self.eat(it)),
            };
            let Some(operator) = operator else {
                return Some(left);
            };
            left = apply(operator, [left, self.binary(level + 1)?]);
        }
    }

    fn primary(&mut self) -> Option<Expression> {
        self.spend()?;
        if self.eat("$") {
            return Some(Expression::Field(self.primary()?.into()));
        } else if self.eat("!") {
            return Some(apply("!", [self.binary(LEVELS.len())?]));
        } else if self.eat("\"") {
            let value;
            (value, self.rest) = string(self.rest);
            return Some(Expression::Text(value));
        } else if self.eat("/") {
            let mut ends = self.rest.match_indices('/').map(|(at, _)| at);
            let end = ends.find(|&at| !self.rest[..at].ends_with('\\'))?;
            let pattern = from_posix(&self.rest[..end].replace("\\t", "\t"), true)?;
            self.rest = &self.rest[end + 1..];
            return compile(&pattern, false).ok().map(Expression::Pattern);
        }
        let word = take_while(&mut self.rest, is_name);
        if let Some(rest) = self.rest.strip_prefix('(') {
            // Each pair of brackets takes a frame of the stack for every level of operators.
            self.room = self.room.checked_sub(LEVELS.len())?;
            let was_printing = std::mem::take(&mut self.is_printing);
            self.rest = rest;
            let arguments = self.list()?;
            self.is_printing = was_printing;
            let name = if word.is_empty() { "(" } else { word };
            return self
                .eat(")")
                .then(|| Expression::Apply(name.into(), arguments));
        }
        if self.eat("[") {
            let index = self.expression()?;
            return self
                .eat("]")
                .then(|| Expression::Element(word.into(), index.into()));
        }
        match word {
            "length" => Some(apply(word, [])),
            _ if word.is_empty() || has_word("for while do in getline function delete", word) => {
                None
            }
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                word.parse().ok().map(Expression::Number)
            }
            _ => Some(Expression::Variable(word.into())),
        }
    }
}
