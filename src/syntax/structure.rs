//! tree-sitter's parse of a skeleton, read back into the owned tree.
//!
//! Every step gives `None` if the parse and the tokens disagree, so no command can get lost.

use std::cell::RefCell;
use std::rc::Rc;

use tree_sitter::{Parser, Tree, TreeCursor};

use super::skeleton::{Header, Prefixes, Separator, Skeleton, Token};
use super::{
    CaseArm, Command, CommandKind, Connector, Descriptor, List, LoopHeader, Part, Pipeline,
    Redirect, RedirectOperator, Statement,
};

/// Most lines have one of a few short skeletons, such as `x;`, so their trees are kept.
const KEPT_TREES: usize = 32;
const LONGEST_KEPT: usize = 24;

struct Structures {
    parser: Parser,
    kept: Vec<(String, Rc<Tree>)>,
}

thread_local! {
    static STRUCTURES: RefCell<Option<Structures>> = const { RefCell::new(None) };
}

impl Structures {
    fn new() -> Option<Self> {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .ok()?;
        Some(Self {
            parser,
            kept: Vec::new(),
        })
    }

    fn tree(&mut self, text: &str) -> Option<Rc<Tree>> {
        if let Some((_, tree)) = self.kept.iter().find(|(kept, _)| kept == text) {
            return Some(Rc::clone(tree));
        }
        let tree = Rc::new(self.parser.parse(text, None)?);
        if self.kept.len() < KEPT_TREES && text.len() <= LONGEST_KEPT {
            self.kept.push((text.to_owned(), Rc::clone(&tree)));
        }
        Some(tree)
    }
}

/// Parses the skeleton, moves its commands to `into` and leaves it empty.
pub(super) fn read(skeleton: &mut Skeleton, into: &mut Regrouper) -> Option<()> {
    if skeleton.tokens.is_empty() {
        return Some(());
    }
    let tree = STRUCTURES.with_borrow_mut(|slot| {
        if slot.is_none() {
            *slot = Structures::new();
        }
        slot.as_mut()?.tree(&skeleton.text)
    })?;
    skeleton.text.clear();
    let mut reader = Reader {
        cursor: tree.walk(),
        skeleton,
        at_end: false,
    };
    if tree.root_node().has_error() {
        return None;
    }
    reader.inside(|reader| reader.commands(into))?;
    skeleton.tokens.is_empty().then_some(())
}

/// Builds statements from a flat run of commands by their real operators.
#[derive(Default)]
pub(super) struct Regrouper {
    pub list: List,
    pipeline: Pipeline,
    connector: Option<Connector>,
}

impl Regrouper {
    fn push(&mut self, negated: bool, mut command: Command, separator: Separator) {
        if separator == (Separator::Pipe { both: true }) {
            command.redirects.push(Redirect {
                descriptor: Descriptor::Number(2),
                operator: RedirectOperator::DuplicateOutput,
                target: vec![Part::Bare("1".to_owned())],
            });
        }
        self.pipeline.negated ^= negated;
        if self.pipeline.commands.is_empty() {
            self.pipeline.commands.reserve_exact(1);
        }
        self.pipeline.commands.push(command);
        if matches!(separator, Separator::Pipe { .. }) {
            return;
        }
        let pipeline = std::mem::take(&mut self.pipeline);
        let background = separator == Separator::Background;
        match (self.connector.take(), self.list.last_mut()) {
            (Some(connector), Some(statement)) => {
                statement.rest.push((connector, pipeline));
                statement.background = background;
            }
            _ => self.list.push(Statement {
                first: pipeline,
                rest: Vec::new(),
                background,
            }),
        }
        if let Separator::Connector(connector) = separator {
            self.connector = Some(connector);
        }
    }
}

struct Reader<'t, 's> {
    cursor: TreeCursor<'t>,
    skeleton: &'s mut Skeleton,
    /// Whether the cursor has gone past the last of its siblings.
    at_end: bool,
}

impl Reader<'_, '_> {
    fn kind(&self) -> &str {
        if self.at_end {
            ""
        } else {
            self.cursor.node().kind()
        }
    }

    fn advance(&mut self) {
        self.at_end = !self.cursor.goto_next_sibling();
    }

    fn skip(&mut self, kinds: &[&str]) -> Option<()> {
        kinds
            .iter()
            .try_for_each(|&kind| (self.kind() == kind).then(|| self.advance()))
    }

    /// Reads all the children of the current node, and moves on to its next sibling.
    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.cursor.goto_first_child().then_some(())?;
        let result = read(self).filter(|_| self.at_end)?;
        self.cursor.goto_parent();
        self.advance();
        Some(result)
    }

    fn token(&mut self) -> Option<Token> {
        Some(self.skeleton.tokens.pop_front()?.1)
    }

    /// The token that the current node starts with.
    fn token_here(&mut self) -> Option<Token> {
        let (at, token) = self.skeleton.tokens.pop_front()?;
        (at == self.cursor.node().start_byte()).then_some(token)
    }

    fn list(&mut self) -> Option<List> {
        let mut regrouper = Regrouper::default();
        self.commands(&mut regrouper)?;
        Some(regrouper.list)
    }

    fn commands(&mut self, into: &mut Regrouper) -> Option<()> {
        while matches!(
            self.kind(),
            "command"
                | "compound_statement"
                | "subshell"
                | "if_statement"
                | "while_statement"
                | "for_statement"
                | "case_statement"
        ) {
            let (prefixes, command) = self.command()?;
            let Token::Separator(separator) = self.token_here()? else {
                return None;
            };
            self.skip(&[";"])?;
            into.push(prefixes.negated, wrap(command, prefixes), separator);
        }
        Some(())
    }

    fn command(&mut self) -> Option<(Prefixes, Command)> {
        match self.token_here()? {
            Token::Command(prefixes, command) => {
                self.skip(&["command"])?;
                Some((prefixes, command))
            }
            Token::Open(prefixes, header, start) => {
                let kind = self.inside(|reader| reader.compound(header))?;
                let Token::Close(redirects, end) = self.token()? else {
                    return None;
                };
                Some((
                    prefixes,
                    Command {
                        kind,
                        redirects,
                        span: start..end,
                    },
                ))
            }
            _ => None,
        }
    }

    fn compound(&mut self, header: Header) -> Option<CommandKind> {
        match (header, self.kind()) {
            (Header::None, "{") => self.between("{", "}").map(CommandKind::Group),
            (Header::None, "(") => self.between("(", ")").map(CommandKind::Subshell),
            (Header::None, _) => self.conditional(),
            (Header::While { until }, _) => {
                self.skip(&["while"])?;
                let condition = self.list()?;
                self.loop_body(LoopHeader::While { until, condition })
            }
            (Header::Loop(header), _) => {
                self.skip(&["for", "variable_name", "in", "word", ";"])?;
                self.loop_body(header)
            }
            (Header::Case(subject), _) => {
                self.skip(&["case", "word", "in"])?;
                let mut arms = Vec::new();
                while self.kind() == "case_item" {
                    arms.push(self.inside(Self::case_arm)?);
                }
                self.skip(&["esac"])?;
                Some(CommandKind::Case { subject, arms })
            }
        }
    }

    fn between(&mut self, opening: &str, closing: &str) -> Option<List> {
        let list = self.after(opening)?;
        self.skip(&[closing])?;
        Some(list)
    }

    fn after(&mut self, keyword: &str) -> Option<List> {
        self.skip(&[keyword])?;
        self.list()
    }

    fn conditional(&mut self) -> Option<CommandKind> {
        let mut branches = vec![(self.after("if")?, self.after("then")?)];
        while self.kind() == "elif_clause" {
            branches
                .push(self.inside(|reader| Some((reader.after("elif")?, reader.after("then")?)))?);
        }
        let otherwise = match self.kind() {
            "else_clause" => self.inside(|reader| reader.after("else"))?,
            _ => Vec::new(),
        };
        self.skip(&["fi"])?;
        Some(CommandKind::If {
            branches,
            otherwise,
        })
    }

    fn loop_body(&mut self, header: LoopHeader) -> Option<CommandKind> {
        let body = self.inside(|reader| reader.between("do", "done"))?;
        Some(CommandKind::Loop {
            header: Box::new(header),
            body,
        })
    }

    fn case_arm(&mut self) -> Option<CaseArm> {
        let Token::Patterns(patterns) = self.token_here()? else {
            return None;
        };
        self.advance();
        let body = self.between(")", ";;")?;
        let Token::ArmEnd { continues } = self.token()? else {
            return None;
        };
        Some(CaseArm {
            patterns,
            body,
            continues,
        })
    }
}

/// Makes `command` the body of the function or coprocess that its prefixes define.
fn wrap(mut command: Command, prefixes: Prefixes) -> Command {
    let span = command.span.clone();
    let around = |kind| Command {
        kind,
        redirects: Vec::new(),
        span: span.clone(),
    };
    if let Some(name) = prefixes.function {
        command = around(CommandKind::Function {
            name,
            body: Rc::new(command),
        });
    }
    if let Some(name) = prefixes.coprocess {
        command = around(CommandKind::Coprocess {
            name,
            body: Box::new(command),
        });
    }
    command
}
