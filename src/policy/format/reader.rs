//! From TOML to a [`Document`].
//!
//! The hook reads the policy at every start, so this takes the parser's events directly and builds
//! no tree of tables. `build.rs` shares this module.

use std::borrow::Cow;

use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{EventReceiver, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, ParseError, Raw, Source};

use super::document::{Document, Item, Key, KeySet, Record, Shape, Span};

type TomlSpan = toml_parser::Span;

/// Tokens are parsed in batches of whole lines, so a long file touches no more memory than a short one.
const BATCH: usize = 96;
/// The format nests four deep. The parser skips whatever lies deeper than this.
const DEEPEST: usize = 8;

/// Something in the file that the format does not allow.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub span: Span,
    pub kind: FlawKind,
}

#[derive(Debug)]
pub(crate) enum FlawKind {
    Syntax(ParseError),
    UnknownKey {
        table: Key,
        name: String,
    },
    Repeated(Key),
    WrongShape(Key),
    /// An empty list, where leaving the key out would mean "any".
    Empty(Key),
}

/// Reads as much of `text` as makes sense, and lists the rest.
pub(crate) fn read(text: String) -> (Document, Vec<Flaw>) {
    let mut reader = Reader {
        text: &text,
        items: Vec::with_capacity(text.len() / 24),
        ..Reader::default()
    };
    let mut errors: Vec<ParseError> = Vec::new();
    feed(Source::new(&text), &mut reader, &mut errors);
    let syntax = errors.into_iter().map(|error| Flaw {
        span: (error.unexpected().or(error.context())).map_or(Span::default(), narrow),
        kind: FlawKind::Syntax(error),
    });
    let flaws = syntax.chain(reader.flaws).collect();
    let (decoded, items, records) = (reader.decoded, reader.items, reader.records);
    let mut keys = KeySet::default();
    items.iter().for_each(|item| keys.add(item.key));
    let document = Document {
        keys,
        file_length: text.len(),
        text: Cow::Owned(text + &decoded),
        items: items.into(),
        records: records.into(),
    };
    (document, flaws)
}

fn feed(source: Source, reader: &mut Reader, errors: &mut dyn ErrorSink) {
    let mut receiver = ValidateWhitespace::new(reader, source);
    let mut batch = Vec::with_capacity(2 * BATCH);
    let mut depth = 0_usize;
    for token in source.lex() {
        batch.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            TokenKind::Newline if depth == 0 && batch.len() >= BATCH => {
                parse_document(&batch, &mut receiver, errors);
                batch.clear();
            }
            _ => {}
        }
    }
    parse_document(&batch, &mut receiver, errors);
}

fn narrow(span: TomlSpan) -> Span {
    Span::new(span.start()..span.end())
}

/// An open `[` or `{`, and the key whose value it is.
#[derive(Clone, Copy)]
enum Open {
    Array(Key),
    Table(Key),
}

/// The keys that have been given, so that none is given twice.
#[derive(Default)]
struct Given {
    whole: KeySet,
    /// Tables that a dotted key or `[[rule]]` has begun.
    in_part: KeySet,
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    decoded: String,
    items: Vec<Item>,
    records: Vec<Record>,
    flaws: Vec<Flaw>,
    /// The table of the last header.
    table: Key,
    /// Where the header that is being read starts.
    header: Option<usize>,
    open: Vec<Open>,
    /// What the keys read so far name, and where the last of them stands.
    key: Key,
    key_span: Span,
    given_in_file: Given,
    given_in_record: Given,
}

impl<'a> Reader<'a> {
    fn raw(&self, span: TomlSpan, encoding: Option<Encoding>) -> Raw<'a> {
        let text = self.text.get(span.start()..span.end()).unwrap_or_default();
        Raw::new_unchecked(text, encoding, span)
    }

    fn given(&mut self) -> &mut Given {
        if self.key.is_in_record() {
            &mut self.given_in_record
        } else {
            &mut self.given_in_file
        }
    }

    /// Records a flaw, unless it lies under an earlier one, and ignores the rest of the key.
    fn refuse(&mut self, span: Span, kind: FlawKind) {
        if self.key != Key::Refused {
            self.note_value();
            self.flaws.push(Flaw { span, kind });
            self.key = Key::Refused;
        }
    }

    fn refuse_shape(&mut self, span: Span) {
        self.refuse(span, FlawKind::WrongShape(self.key));
    }

    fn note_value(&mut self) {
        if let Some(record) = self.records.last_mut().filter(|_| self.key.is_in_record()) {
            record.keys.add(self.key);
            record.items = Span::new(record.items.range().start..self.items.len());
        }
    }

    fn give_whole(&mut self) {
        let key = self.key;
        let given = self.given();
        let repeated = given.whole.has(key) || given.in_part.has(key);
        given.whole.add(key);
        if repeated {
            self.refuse(self.key_span, FlawKind::Repeated(key));
        }
    }

    fn give_part(&mut self) {
        let key = self.key;
        let given = self.given();
        given.in_part.add(key);
        if given.whole.has(key) {
            self.refuse(self.key_span, FlawKind::Repeated(key));
        }
    }

    fn begin_record(&mut self, key: Key, header: Span) {
        self.given_in_record = Given::default();
        self.records.push(Record {
            key,
            header,
            items: Span::new(self.items.len()..self.items.len()),
            keys: KeySet::default(),
        });
    }

    fn begin_header(&mut self, span: TomlSpan) {
        self.open.clear();
        self.header = Some(span.start());
        self.key = Key::Root;
    }

    fn end_header(&mut self, span: TomlSpan, shape: Shape) {
        let header = Span::new(self.header.take().unwrap_or(span.start())..span.end());
        let key = self.key;
        match shape {
            _ if key.shape() != shape => self.refuse_shape(header),
            Shape::Tables => self.give_part(),
            _ => self.give_whole(),
        }
        // Even under `[rule]` the keys are worth checking.
        if key.shape() == Shape::Tables {
            self.begin_record(key, header);
            self.key = key;
        }
        self.table = self.key;
    }

    fn in_array(&self) -> bool {
        matches!(self.open.last(), Some(Open::Array(_)))
    }

    fn end_value(&mut self) {
        self.key = match self.open.last() {
            Some(Open::Array(key) | Open::Table(key)) => *key,
            None => self.table,
        };
    }

    fn close(&mut self) {
        self.open.pop();
        self.end_value();
    }

    fn keep(&mut self, value: &str, written: Span) {
        let value = value.trim();
        let in_file = (value.as_ptr().addr()).checked_sub(self.text.as_ptr().addr());
        let start = match in_file.filter(|&start| start < self.text.len()) {
            Some(start) => start,
            None => {
                self.decoded.push_str(value);
                self.text.len() + self.decoded.len() - value.len()
            }
        };
        self.items.push(Item {
            key: self.key,
            clue: super::clues::NONE,
            value: Span::new(start..start + value.len()),
            written,
        });
        self.note_value();
    }
}

impl EventReceiver for Reader<'_> {
    fn std_table_open(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) {
        self.begin_header(span);
    }

    fn std_table_close(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) {
        self.end_header(span, Shape::Table);
    }

    fn array_table_open(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) {
        self.begin_header(span);
    }

    fn array_table_close(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) {
        self.end_header(span, Shape::Tables);
    }

    fn inline_table_open(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) -> bool {
        match (self.key.shape(), self.in_array()) {
            (Shape::Tables, true) => self.begin_record(self.key, narrow(span)),
            (Shape::Table, false) => {}
            _ => self.refuse_shape(narrow(span)),
        }
        self.open.push(Open::Table(self.key));
        self.open.len() <= DEEPEST
    }

    fn inline_table_close(&mut self, _: TomlSpan, _: &mut dyn ErrorSink) {
        self.close();
    }

    fn array_open(&mut self, span: TomlSpan, _: &mut dyn ErrorSink) -> bool {
        let is_list = matches!(
            self.key.shape(),
            Shape::List | Shape::Switch | Shape::Tables
        );
        if self.in_array() || !is_list {
            self.refuse_shape(narrow(span));
        }
        self.open.push(Open::Array(self.key));
        self.open.len() <= DEEPEST
    }

    fn array_close(&mut self, _: TomlSpan, _: &mut dyn ErrorSink) {
        let key = self.key;
        let narrows = key.is_condition() || key == Key::ExceptionValues;
        if narrows && !(self.records.last()).is_some_and(|record| record.keys.has(key)) {
            self.refuse(self.key_span, FlawKind::Empty(key));
        }
        self.close();
    }

    fn simple_key(&mut self, span: TomlSpan, kind: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut name = Cow::Borrowed("");
        self.raw(span, kind).decode_key(&mut name, errors);
        self.key_span = narrow(span);
        if let Some((key, value)) = self.key.pair() {
            self.key = key;
            self.keep(&name, self.key_span);
            self.key = value;
            return;
        }
        match self.key.child(&name) {
            Some(key) => self.key = key,
            None => {
                let (table, name) = (self.key, name.into_owned());
                self.refuse(self.key_span, FlawKind::UnknownKey { table, name });
            }
        }
    }

    fn key_sep(&mut self, _: TomlSpan, _: &mut dyn ErrorSink) {
        let is_last = self.records.last().is_some_and(|last| last.key == self.key);
        let last_is_open = is_last && self.given_in_file.in_part.has(self.key);
        match (self.key.shape(), self.header) {
            (Shape::Table, None) => self.give_part(),
            (Shape::Table, Some(_)) => {}
            (Shape::Tables, Some(_)) if last_is_open => {}
            _ => self.refuse_shape(self.key_span),
        }
    }

    fn key_val_sep(&mut self, _: TomlSpan, _: &mut dyn ErrorSink) {
        if self.key.table().pair().is_none() {
            self.give_whole();
        }
    }

    fn scalar(&mut self, span: TomlSpan, kind: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut value = Cow::Borrowed("");
        let found = self.raw(span, kind).decode_scalar(&mut value, errors);
        match (self.key.shape(), found) {
            (Shape::String | Shape::List | Shape::Choice, ScalarKind::String)
            | (Shape::Switch, ScalarKind::String | ScalarKind::Boolean(_))
            | (Shape::Date, ScalarKind::String | ScalarKind::DateTime)
            | (Shape::Number, ScalarKind::Integer(_)) => self.keep(&value, narrow(span)),
            _ => self.refuse_shape(narrow(span)),
        }
        self.end_value();
    }

    fn newline(&mut self, _: TomlSpan, _: &mut dyn ErrorSink) {
        // After a syntax error, the next line starts afresh.
        if self.header.take().is_some() {
            self.table = Key::Refused;
        }
        if self.open.is_empty() {
            self.key = self.table;
        }
    }
}
