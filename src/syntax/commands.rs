//! Lists of commands: from source text to the skeleton, a line at a time.

use super::compound::Open;
use super::lexer::{Lexed, Lexer};
use super::simple::Simple;
use super::skeleton::{Prefixes, Separator, Skeleton, Token};
use super::structure::{self, Regrouper};
use super::{Command, CommandKind, Connector, List, Parsed, SyntaxError};

/// A long flat list goes to tree-sitter in pieces of this many tokens, to keep its tree small.
const TOKENS_PER_PIECE: usize = 512;

/// What may come next in a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// A command must, as after `&&` or `then`.
    Command,
    /// A command may, as after `;`.
    Anything,
    /// A command has just ended.
    Separator,
}

/// The state of reading one list.
pub(super) struct ListReader<'l, 'a> {
    pub lexer: &'l mut Lexer<'a>,
    pub skeleton: Skeleton,
    /// The compound commands that are not yet closed, with where each starts.
    pub open: Vec<(Open, usize)>,
    pub expect: Expect,
    regrouper: Regrouper,
    /// The number of statements on complete lines.
    complete: usize,
    had_here_document: bool,
    after_semicolon: bool,
}

impl Lexer<'_> {
    /// All of the text as a script.
    pub fn script(mut self) -> Parsed {
        let mut reader = ListReader::new(&mut self);
        let error = reader.read(None).err();
        let mut list = reader.regrouper.list;
        if error.is_some() {
            list.truncate(reader.complete);
        }
        Parsed { list, error }
    }

    /// The list of a command or process substitution, from just after its `(`.
    pub fn substitution(&mut self) -> Lexed<List> {
        let opening = self.at.saturating_sub(1);
        let outer_pending = std::mem::take(&mut self.pending);
        let outer_in_substitution = std::mem::replace(&mut self.in_substitution, true);
        let list = self.nested(|lexer| {
            let mut reader = ListReader::new(lexer);
            reader.read(Some(opening)).map(|()| reader.regrouper.list)
        });
        self.in_substitution = outer_in_substitution;
        let unread = std::mem::replace(&mut self.pending, outer_pending);
        if list.is_ok() && !unread.is_empty() {
            // Bash takes such a body from the next line, even from the middle of a quoted string.
            return Err(self.invalid("a here-document has no body inside its $( )", opening));
        }
        list
    }
}

impl<'l, 'a> ListReader<'l, 'a> {
    fn new(lexer: &'l mut Lexer<'a>) -> Self {
        Self {
            lexer,
            skeleton: Skeleton::default(),
            open: Vec::new(),
            expect: Expect::Anything,
            regrouper: Regrouper::default(),
            complete: 0,
            had_here_document: false,
            after_semicolon: false,
        }
    }

    /// Reads to the end of the text, or to the `)` that matches the one at `opening`.
    fn read(&mut self, opening: Option<usize>) -> Lexed<()> {
        loop {
            self.lexer.skip_blanks();
            match (self.lexer.peek(), opening) {
                (None, Some(opening)) => return Err(self.lexer.unclosed("a $( or <(", opening)),
                (None, None) => return self.finish(),
                (Some(b')'), Some(_)) if self.open.is_empty() => {
                    self.finish()?;
                    self.lexer.at += 1;
                    return Ok(());
                }
                (Some(b'\n'), _) => self.newline()?,
                _ if self.continue_compound()? => {}
                _ if self.expect == Expect::Separator => self.separator()?,
                _ => self.command()?,
            }
        }
    }

    fn finish(&mut self) -> Lexed<()> {
        if let Some(&(open, at)) = self.open.last() {
            return Err(self.lexer.unclosed(open.description(), at));
        }
        self.end_list()?;
        self.hand_over()
    }

    /// Ends a list before a closing word, which needs no separator after a compound command.
    pub fn end_list(&mut self) -> Lexed<()> {
        match self.expect {
            Expect::Command => Err(self.lexer.unexpected()),
            Expect::Anything => Ok(()),
            Expect::Separator => self.separate(Separator::Sequence),
        }
    }

    fn newline(&mut self) -> Lexed<()> {
        self.lexer.at += 1;
        self.had_here_document |= !self.lexer.pending.is_empty();
        self.after_semicolon = false;
        self.lexer.read_bodies()?;
        if self.expect == Expect::Separator {
            self.separate(Separator::Sequence)?;
        }
        if self.expect == Expect::Anything && self.open.is_empty() {
            self.hand_over()?;
            self.complete = self.regrouper.list.len();
        }
        Ok(())
    }

    fn separator(&mut self) -> Lexed<()> {
        let separator = if self.lexer.eat("&&") {
            Separator::Connector(Connector::And)
        } else if self.lexer.eat("||") {
            Separator::Connector(Connector::Or)
        } else if self.lexer.eat("|") {
            Separator::Pipe {
                both: self.lexer.eat("&"),
            }
        } else if self.lexer.eat("&") {
            Separator::Background
        } else if self.lexer.eat(";") {
            Separator::Sequence
        } else {
            return Err(self.lexer.unexpected());
        };
        self.after_semicolon = separator == Separator::Sequence;
        self.separate(separator)
    }

    fn separate(&mut self, separator: Separator) -> Lexed<()> {
        self.skeleton.push(";", Token::Separator(separator));
        self.expect = match separator {
            Separator::Sequence | Separator::Background => Expect::Anything,
            Separator::Pipe { .. } | Separator::Connector(_) => Expect::Command,
        };
        if self.open.is_empty() && self.skeleton.tokens.len() >= TOKENS_PER_PIECE {
            self.hand_over()?;
        }
        Ok(())
    }

    /// Has tree-sitter parse the skeleton so far.
    fn hand_over(&mut self) -> Lexed<()> {
        structure::read(&mut self.skeleton, &mut self.regrouper).ok_or_else(|| {
            self.lexer
                .invalid("its structure cannot be read", self.lexer.at)
        })
    }

    fn command(&mut self) -> Lexed<()> {
        self.lexer.count_command()?;
        if std::mem::take(&mut self.after_semicolon)
            && self.had_here_document
            && self.lexer.in_substitution
        {
            return Err(self.dropped_semicolon());
        }
        let start = self.lexer.at;
        let mut prefixes = Prefixes::default();
        loop {
            self.read_prefixes(&mut prefixes)?;
            let Some(unused) = self.open_compound(prefixes)? else {
                return Ok(());
            };
            prefixes = unused;
            let misplaced = self
                .lexer
                .peek_keyword()
                .is_some_and(|keyword| keyword != "time");
            if misplaced || prefixes.function.is_some() {
                return Err(self.lexer.unexpected());
            }
            // `time` and `!` may stand alone.
            if self.lexer.at > start && matches!(self.lexer.peek(), None | Some(b';' | b'\n')) {
                let kind = CommandKind::Group(Vec::new());
                let span = self.lexer.span(start..self.lexer.at);
                self.push_command(
                    prefixes,
                    Command {
                        kind,
                        redirects: Vec::new(),
                        span,
                    },
                );
                return Ok(());
            }
            match self.lexer.simple_command()? {
                Simple::Command(command) => {
                    self.push_command(prefixes, command);
                    return Ok(());
                }
                Simple::FunctionName(name) => {
                    prefixes.function = Some(name);
                    self.lexer.skip_lines()?;
                }
            }
        }
    }

    /// Bash 5.2 drops such a `;` and joins the two commands, while other releases keep it.
    fn dropped_semicolon(&self) -> SyntaxError {
        let reason = "releases of Bash disagree on a `;` after a here-document inside $( )";
        self.lexer.invalid(reason, self.lexer.at)
    }

    pub fn push_command(&mut self, prefixes: Prefixes, command: Command) {
        self.skeleton.push("x", Token::Command(prefixes, command));
        self.expect = Expect::Separator;
    }

    fn read_prefixes(&mut self, prefixes: &mut Prefixes) -> Lexed<()> {
        let lexer = &mut *self.lexer;
        while prefixes.function.is_none() {
            match lexer.peek_keyword() {
                Some("!") => prefixes.negated ^= lexer.eat("!"),
                Some("time") => {
                    if lexer.attempt(Lexer::time_keyword).is_none() {
                        break;
                    }
                }
                Some("coproc") => {
                    lexer.eat("coproc");
                    let name = lexer.attempt(Lexer::coprocess_name);
                    prefixes.coprocess = Some(name.unwrap_or_else(|| "COPROC".to_owned()));
                }
                Some("function") => {
                    lexer.eat("function");
                    lexer.skip_blanks();
                    let start = lexer.at;
                    lexer.word()?;
                    prefixes.function = Some(lexer.joined_text(start..lexer.at));
                    lexer.empty_parentheses();
                    lexer.skip_lines()?;
                }
                _ => break,
            }
            lexer.skip_blanks();
        }
        Ok(())
    }
}

impl Lexer<'_> {
    /// Takes `time` with its options. With other options it can only be meant as the program.
    fn time_keyword(&mut self) -> Option<()> {
        for word in ["time", "-p", "--"] {
            self.eat_word(word);
            self.skip_blanks();
        }
        (self.peek() != Some(b'-')).then_some(())
    }

    /// The word after `coproc` is a name only if a compound command follows it.
    fn coprocess_name(&mut self) -> Option<String> {
        self.skip_blanks();
        if self.peek_keyword().is_some() {
            return None;
        }
        let name = self.take_while(super::is_name_byte);
        self.skip_blanks();
        let compound = self.sees("(") || self.peek_keyword().is_some_and(|word| word != "time");
        (compound && !name.is_empty()).then_some(name)
    }
}
