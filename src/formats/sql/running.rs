//! Which statements run: those in blocks, conditions and `WITH` too, but not a routine's body.

use super::tokens::{Token, is_in_word, tokens};
use super::{Dialect, Step, commands};
use crate::limits::Limit;
use crate::model::text::{NAME, OVERFLOW, Partial, Text};

/// The words that start a statement wherever one may start.
const VERBS: &str =
    "SELECT INSERT UPDATE DELETE MERGE DROP TRUNCATE ALTER CREATE GRANT REVOKE EXEC EXECUTE CALL";
/// The first words of what has other statements after it, with no `;` between.
const LEADERS: &str = "WITH PREPARE BEGIN DECLARE IF ELSE ELSIF ELSEIF WHILE FOR FOREACH LOOP REPEAT CASE WHEN EXCEPTION";
const ROUTINES: &str = "TRIGGER PROCEDURE PROC FUNCTION EVENT";
/// What may stand between `EXECUTE` and text that it runs.
const EVALUATORS: &str = "IMMEDIATE FORMAT CONCAT sp_executesql sp_MSforeachtable sp_MSforeachdb";

/// `depth` counts the strings that the script stands in.
pub fn add_script(steps: &mut Vec<Step>, script: &str, dialect: Dialect, depth: usize) {
    if depth > Limit::Depth.most() {
        return steps.push(Step::Statement(OVERFLOW.into()));
    }
    let mut reader = Reader {
        steps,
        dialect,
        depth,
    };
    let mut batch = Vec::new();
    for token in tokens(script, dialect) {
        match token {
            Token::Send => reader.batch(&std::mem::take(&mut batch)),
            Token::Command("\\gexec") => {
                // What the last query selects is run.
                let query = batch.rsplit(|token| *token == Token::Mark(';'));
                let query = { query }.find(|tokens| !tokens.is_empty());
                let selected = query.unwrap_or_default().split(|token| token.is("FROM"));
                reader.evaluate({ selected }.next().unwrap_or_default());
                reader.batch(&std::mem::take(&mut batch));
            }
            Token::Command(command) => {
                if ["\\g", "\\watch", "\\r"]
                    .iter()
                    .any(|it| command.starts_with(it))
                {
                    reader.batch(&std::mem::take(&mut batch));
                }
                reader.steps.extend(commands::step(command));
            }
            token => batch.push(token),
        }
    }
    reader.batch(&batch);
}

struct Reader<'s> {
    steps: &'s mut Vec<Step>,
    dialect: Dialect,
    depth: usize,
}

impl Reader<'_> {
    /// Statements that are sent together.
    fn batch(&mut self, mut tokens: &[Token]) {
        // Once a body lacks its end, every `;` counts, which is stricter and keeps the work linear.
        let mut bodies_end = true;
        while !tokens.is_empty() {
            let is_routine = defines_routine(tokens);
            let mut length = None;
            if is_routine && self.dialect == Dialect::SqlServer {
                length = Some(tokens.len());
            } else if is_routine && bodies_end {
                length = routine_length(tokens);
                bodies_end = length.is_some();
            }
            let length = length.or_else(|| tokens.iter().position(|it| *it == Token::Mark(';')));
            let (statement, later) = tokens.split_at(length.unwrap_or(tokens.len()));
            match is_routine {
                true => self.add(statement),
                false => self.sequence(statement),
            }
            tokens = later.get(1..).unwrap_or_default();
        }
    }

    /// What stands between two `;`.
    fn sequence(&mut self, tokens: &[Token]) {
        let Some(&first) = tokens.first() else { return };
        let explains = first.is("EXPLAIN");
        if explains && !tokens.iter().take(16).any(|it| it.is("ANALYZE ANALYSE")) {
            return self.add(tokens);
        }
        let leads = explains
            || first.is(LEADERS)
            || first.word().is_wholly_unknown()
            || first == Token::Mark('<')
            || self.dialect == Dialect::SqlServer;
        // The statements that are open, each with the parentheses that are open in it.
        let (mut outer, mut open, mut parentheses) = (Vec::new(), Vec::new(), 0_usize);
        let mut lists_rights = false;
        for (at, &token) in tokens.iter().enumerate() {
            if token.is("INSERT UPDATE DELETE MERGE")
                && open.last() == Some(&Token::Mark('('))
                && tokens.get(at + 1) != Some(&Token::Mark('('))
            {
                outer.push((std::mem::take(&mut open), std::mem::take(&mut parentheses)));
            } else if token == Token::Mark(')')
                && parentheses == 0
                && let Some(around) = outer.pop()
            {
                self.add(&open);
                (open, parentheses) = around;
            } else if leads
                && parentheses == 0
                && !lists_rights
                && starts_statement(&open, token, tokens.get(at + 1).copied())
            {
                self.add(&std::mem::take(&mut open));
            }
            match token {
                Token::Mark('(') => parentheses += 1,
                Token::Mark(')') => parentheses = parentheses.saturating_sub(1),
                _ if token.is("TO FROM") => lists_rights = false,
                _ => lists_rights |= token.is("GRANT REVOKE DENY"),
            }
            open.push(token);
        }
        outer.iter().for_each(|(open, _)| self.add(open));
        self.add(&open);
    }

    /// One statement, and what it runs from strings.
    fn add(&mut self, tokens: &[Token]) {
        let statement = written(tokens);
        if statement.is_empty() || statement.is_wholly_unknown() {
            return;
        }
        self.steps.push(Step::Statement(statement));
        let files = (0..tokens.len()).filter_map(|at| input_file(tokens.get(at..)?, self.dialect));
        self.steps
            .extend(files.map(|file| Step::Input(file.to_owned())));
        match tokens {
            [verb, later @ ..] if verb.is("DO") && self.dialect != Dialect::MySql => {
                self.evaluate(later);
            }
            [verb, _, from, later @ ..] if verb.is("PREPARE") && from.is("FROM") => {
                self.evaluate(later);
            }
            [verb, later @ ..] if verb.is("EXEC EXECUTE") => {
                let before = later
                    .iter()
                    .take_while(|it| !matches!(it, Token::String(_)));
                let mut words = before.filter(|it| matches!(it, Token::Word(_))).peekable();
                if words.peek().is_none() || words.any(|word| word.is(EVALUATORS)) {
                    self.evaluate(later.split(|it| it.is("USING")).next().unwrap_or(later));
                }
            }
            _ => {}
        }
    }

    /// Runs the text that an expression puts together from strings and names.
    fn evaluate(&mut self, expression: &[Token]) {
        let mut script = Text::new();
        for token in expression {
            match token {
                Token::String(text) => script.push_str(&undoubled(text)),
                Token::Word(_) | Token::Mark(',') if !script.is_empty() => {
                    script.extend([' ', NAME, ' ']);
                }
                _ => {}
            }
        }
        add_script(self.steps, &script, self.dialect, self.depth + 1);
    }
}

/// The file on the client's machine that `tokens` start by reading.
fn input_file<'a>(tokens: &[Token<'a>], dialect: Dialect) -> Option<&'a str> {
    let (before, file) = match *tokens {
        [before, Token::String(file), ..] | [before, Token::Mark('('), Token::String(file), ..] => {
            (before, file)
        }
        _ => return None,
    };
    let reads = match dialect {
        Dialect::DuckDb => {
            before.is("FROM JOIN parquet_scan")
                || before.word().to_ascii_lowercase().starts_with("read_")
        }
        Dialect::Sqlite => before.is("readfile"),
        _ => before.is("INFILE"),
    };
    (reads && !file.contains("://")).then_some(file)
}

/// A string with a lone quote is between dollars, where a doubled quote stays one.
fn undoubled(text: &str) -> Text {
    match text.split("''").any(|piece| piece.contains('\'')) {
        true => text.to_owned(),
        false => text.replace("''", "'"),
    }
}

/// Whether `token` starts another statement, and no clause of the one that is `open`.
fn starts_statement(open: &[Token], token: Token, next: Option<Token>) -> bool {
    let (Some(&head), Some(&previous)) = (open.first(), open.last()) else {
        return false;
    };
    let next = next.unwrap_or(Token::Send);
    let is_clause = previous.is("ON FOR OF KEY")
        || matches!(previous, Token::Mark('.' | ',' | '@' | '#'))
        || (previous.is("DO") && next.is("SET"))
        || (next == Token::Mark('(') && !token.is("EXEC EXECUTE"))
        || head.is("MERGE")
        || (head.is("INSERT CREATE") && token.is("SELECT"))
        || (head.is("ALTER") && token.is("DROP ALTER") && !next.is("TABLE DATABASE SCHEMA VIEW"));
    token.is(VERBS) && !is_clause
}

fn defines_routine(tokens: &[Token]) -> bool {
    let ends_kind =
        |it: &&Token| it.is("TABLE VIEW INDEX SCHEMA DATABASE") || **it == Token::Mark(';');
    let mut kind = tokens.iter().take(12).take_while(|it| !ends_kind(it));
    kind.next().is_some_and(|verb| verb.is("CREATE ALTER")) && kind.any(|word| word.is(ROUTINES))
}

/// Up to the `;` that lies in no `BEGIN … END`. `None` if a block is not closed.
fn routine_length(tokens: &[Token]) -> Option<usize> {
    let (mut blocks, mut previous) = (0_usize, Token::Send);
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().unwrap_or(Token::Send);
        match token {
            Token::Mark(';') if blocks == 0 => return Some(at),
            _ if previous == Token::Mark('.') || previous.is("END") => {}
            _ if token.is("BEGIN CASE") => blocks += 1,
            _ if token.is("END") && !next.is("IF LOOP WHILE REPEAT FOR") => {
                blocks = blocks.saturating_sub(1);
            }
            _ => {}
        }
        previous = token;
    }
    (blocks == 0).then_some(tokens.len())
}

fn written(tokens: &[Token]) -> Text {
    let mut text = Text::new();
    for &token in tokens.iter().filter(|&&token| token != Token::Mark(';')) {
        let is_joined = text.is_empty() || text.ends_with('.') || token == Token::Mark('.');
        text.extend((!is_joined).then_some(' '));
        match token {
            Token::Word(word) => text.push_str(word),
            Token::Name(name)
                if name
                    .chars()
                    .all(|c| is_in_word(c) || matches!(c, '.' | '-')) =>
            {
                text.extend(["\"", name, "\""]);
            }
            Token::Name(_) => text.push_str("\"\""),
            Token::String(_) => text.push_str("''"),
            // Read again, it would open a quote in some dialect.
            Token::Mark('`') | Token::Send | Token::Command(_) => {}
            Token::Mark(mark) => text.push(mark),
        }
    }
    text
}
