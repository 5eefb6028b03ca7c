//! The reserved words that open, continue and close compound commands.
//!
//! Nesting is checked here and not left to tree-sitter, whose error recovery is quadratic.

use super::commands::{Expect, ListReader};
use super::lexer::{Lexed, Lexer};
use super::skeleton::{Header, Prefixes, Token};
use super::word::Context;
use super::{Command, CommandKind, LoopHeader, Word};

/// The part of a compound command that is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Open {
    Group,
    Subshell,
    Condition,
    Then,
    Else,
    LoopCondition,
    LoopBody,
    /// `for x in y; { … }`
    LoopBodyInBraces,
    CaseArm,
}

impl Open {
    pub fn description(self) -> &'static str {
        match self {
            Self::Group | Self::LoopBodyInBraces => "a {",
            Self::Subshell => "a (",
            Self::Condition | Self::Then | Self::Else => "an `if`",
            Self::LoopCondition | Self::LoopBody => "a loop",
            Self::CaseArm => "a `case`",
        }
    }
}

impl ListReader<'_, '_> {
    /// Starts a compound command if one comes next, and otherwise gives the prefixes back.
    pub fn open_compound(&mut self, prefixes: Prefixes) -> Lexed<Option<Prefixes>> {
        let start = self.lexer.at;
        if let Some(kind) = self.lexer.expression_command()? {
            let span = self.lexer.span(start..self.lexer.at);
            let redirects = self.lexer.redirects()?;
            self.push_command(
                prefixes,
                Command {
                    kind,
                    redirects,
                    span,
                },
            );
            return Ok(None);
        }
        let lexer = &mut *self.lexer;
        let keyword = match lexer.peek_keyword() {
            Some(keyword @ ("{" | "if" | "while" | "until" | "for" | "select" | "case")) => keyword,
            None if lexer.sees("(") => "(",
            _ => return Ok(Some(prefixes)),
        };
        lexer.check_depth(1)?;
        lexer.eat(keyword);
        let (text, open, header) = match keyword {
            "(" => ("( ", Open::Subshell, Header::None),
            "{" => ("{ ", Open::Group, Header::None),
            "if" => ("if ", Open::Condition, Header::None),
            "while" | "until" => (
                "while ",
                Open::LoopCondition,
                Header::While {
                    until: keyword == "until",
                },
            ),
            "case" => (
                "case x in ",
                Open::CaseArm,
                Header::Case(lexer.case_subject()?),
            ),
            _ => {
                let header = lexer.for_header(keyword == "select")?;
                (
                    "for x in x;do ",
                    lexer.loop_body_opening()?,
                    Header::Loop(header),
                )
            }
        };
        lexer.depth += 1;
        let position = lexer.span(start..start).start;
        self.skeleton
            .push(text, Token::Open(prefixes, header, position));
        self.open.push((open, start));
        self.expect = Expect::Command;
        if open == Open::CaseArm {
            self.next_arm()?;
        }
        Ok(None)
    }

    /// Reads a word or operator that continues or closes the innermost compound command.
    pub fn continue_compound(&mut self) -> Lexed<bool> {
        let Some(&(open, start)) = self.open.last() else {
            return Ok(false);
        };
        if open == Open::CaseArm {
            return self.end_arm();
        }
        let word = match self.lexer.peek_keyword() {
            Some(keyword) => keyword,
            None if self.lexer.sees(")") => ")",
            None => return Ok(false),
        };
        let (text, next) = match (open, word) {
            (Open::Condition, "then") => ("then ", Some(Open::Then)),
            (Open::Then, "elif") => ("elif ", Some(Open::Condition)),
            (Open::Then, "else") => ("else ", Some(Open::Else)),
            (Open::LoopCondition, "do") => ("do ", Some(Open::LoopBody)),
            (Open::Then | Open::Else, "fi") => ("fi", None),
            (Open::LoopBody, "done") | (Open::LoopBodyInBraces, "}") => ("done", None),
            (Open::Group, "}") | (Open::Subshell, ")") => (word, None),
            _ => return Ok(false),
        };
        self.end_list()?;
        self.lexer.eat(word);
        match next {
            Some(next) => {
                self.skeleton.text.push_str(text);
                self.open.pop();
                self.open.push((next, start));
                self.expect = Expect::Command;
            }
            None => self.close(text)?,
        }
        Ok(true)
    }

    fn close(&mut self, text: &str) -> Lexed<()> {
        self.open.pop();
        self.lexer.depth -= 1;
        let end = self.lexer.span(self.lexer.at..self.lexer.at).end;
        self.skeleton
            .push(text, Token::Close(self.lexer.redirects()?, end));
        self.expect = Expect::Separator;
        Ok(())
    }

    fn end_arm(&mut self) -> Lexed<bool> {
        let lexer = &mut *self.lexer;
        if !(lexer.sees(";;") || lexer.sees(";&") || lexer.peek_keyword() == Some("esac")) {
            return Ok(false);
        }
        self.end_list()?;
        let continues = self.lexer.eat(";;&") || self.lexer.eat(";&");
        if !continues {
            self.lexer.eat(";;");
        }
        self.skeleton.push(" ;; ", Token::ArmEnd { continues });
        self.next_arm()?;
        Ok(true)
    }

    /// Reads the patterns of the next arm of a `case`, or its end.
    fn next_arm(&mut self) -> Lexed<()> {
        self.lexer.skip_lines()?;
        if self.lexer.eat_word("esac") {
            return self.close("esac");
        }
        self.lexer.count_command()?;
        self.lexer.eat("(");
        let mut patterns = Vec::new();
        loop {
            patterns.push(super::word::without_qualifier(self.lexer.word()?));
            self.lexer.skip_blanks();
            if self.lexer.eat(")") {
                break;
            }
            if !self.lexer.eat("|") {
                return Err(self.lexer.unexpected());
            }
        }
        self.skeleton.push("x) ", Token::Patterns(patterns));
        self.expect = Expect::Anything;
        Ok(())
    }
}

impl Lexer<'_> {
    /// `(( ))` or `[[ ]]`, if one comes next.
    fn expression_command(&mut self) -> Lexed<Option<CommandKind>> {
        let start = self.at;
        if self.eat_word("[[") {
            return Ok(Some(CommandKind::Test(self.test_words(start)?)));
        }
        if self.eat("((")
            && let Some(sum) = self.arithmetic()?
        {
            return Ok(Some(CommandKind::Arithmetic(sum)));
        }
        self.at = start;
        Ok(None)
    }

    fn case_subject(&mut self) -> Lexed<Word> {
        let subject = self.word()?;
        self.skip_lines()?;
        if self.eat_word("in") {
            Ok(subject)
        } else {
            Err(self.unexpected())
        }
    }

    fn for_header(&mut self, select: bool) -> Lexed<LoopHeader> {
        self.skip_blanks();
        if !select && self.eat("((") {
            let start = self.counting_clause(";")?;
            let condition = self.counting_clause(";")?;
            return Ok(LoopHeader::Counting {
                start,
                condition,
                step: self.counting_clause("))")?,
            });
        }
        let name_start = self.at;
        self.word()?;
        let name = self.joined_text(name_start..self.at);
        self.skip_lines()?;
        let mut words = None;
        if self.eat_word("in") {
            let words = words.insert(Vec::new());
            self.skip_blanks();
            while self.at_word() {
                words.push(self.word()?);
                self.skip_blanks();
            }
        }
        Ok(LoopHeader::Each {
            name,
            words,
            select,
        })
    }

    fn counting_clause(&mut self, ending: &str) -> Lexed<Word> {
        let clause = self.nested(|lexer| lexer.parts(Context::Arithmetic { until: b';' }))?;
        if self.eat(ending) {
            Ok(clause)
        } else {
            Err(self.unexpected())
        }
    }

    fn loop_body_opening(&mut self) -> Lexed<Open> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.eat_word("do") {
            Ok(Open::LoopBody)
        } else if self.eat_word("{") {
            Ok(Open::LoopBodyInBraces)
        } else {
            Err(self.unexpected())
        }
    }
}
