//! One file or pack of a policy, with its tables and their entries.

use std::ops::Range;
use std::sync::OnceLock;

use super::cache::{Forms, Kept};
use super::files;
use super::format::clues::Clues;
use super::format::document::{Document, Item, Key, KeySet, Record, Shape, Span};
use super::problem::{Fault, Problem};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::model::path;

/// The part that a file plays, which decides what it must and may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) enum Role {
    Root,
    Included,
    Pack { revision: u32 },
    Project,
}

#[derive(Debug)]
pub(crate) struct Source {
    /// The file's absolute path, or `builtin:` and the pack's name.
    pub name: String,
    pub role: Role,
    pub(super) document: Document,
    pub(super) host_lists: Vec<HostList>,
    /// What each item has been compiled to.
    forms: OnceLock<Box<[Forms]>>,
}

/// The file that a `hosts_file` entry names.
#[derive(Debug)]
pub(super) struct HostList {
    pub path: String,
    pub named_at: Span,
    pub bytes: OnceLock<Result<Vec<u8>, Problem>>,
}

impl Source {
    pub(super) fn new(name: String, role: Role, document: Document) -> Self {
        let (host_lists, forms) = Default::default();
        Self {
            name,
            role,
            document,
            host_lists,
            forms,
        }
    }

    /// The file and the host lists that it names.
    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(self.host_lists.iter().map(|list| &list.path))
    }

    /// The same, each with its content.
    pub fn files<'a>(
        &'a self,
        machine: &'a dyn Machine,
    ) -> impl Iterator<Item = Result<(&'a str, &'a [u8]), Problem>> {
        let lists = self.host_lists.iter();
        let lists = lists.map(move |list| Ok((&*list.path, self.read_list(list, machine)?)));
        std::iter::once(Ok((&*self.name, self.document.file().as_bytes()))).chain(lists)
    }

    /// The list is read once, so that what a lock has checked is what is matched.
    pub(super) fn read_list<'a>(
        &self,
        list: &'a HostList,
        machine: &dyn Machine,
    ) -> Result<&'a [u8], Problem> {
        let bytes = list.bytes.get_or_init(|| {
            let bytes = files::read(machine, &list.path, Limit::HostListSize).map_err(|error| {
                let fault = files::unreadable(&format!("the host list {}", list.path), &error);
                self.problem(list.named_at, fault)
            })?;
            files::refuse_utf16(&list.path, &bytes).map(|()| bytes)
        });
        bytes.as_deref().map_err(Problem::clone)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.role, Role::Pack { .. })
    }

    pub fn folder(&self) -> &str {
        path::parent(&self.name).unwrap_or("/")
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries_in(0..self.document.items.len())
    }

    fn entries_in(&self, range: Range<usize>) -> impl Iterator<Item = Entry<'_>> {
        let source = self;
        range.map(move |index| Entry { source, index })
    }

    /// The entries under `key`, in whatever table.
    pub fn setting(&self, key: Key) -> impl Iterator<Item = Entry<'_>> {
        let count = match self.document.keys.has(key) {
            true => self.document.items.len(),
            false => 0,
        };
        let items = self.document.items.iter().take(count).enumerate();
        let (source, places) = (self, items.filter(move |(_, item)| item.key == key));
        places.map(move |(index, _)| Entry { source, index })
    }

    pub fn tables(&self, key: Key) -> impl Iterator<Item = Table<'_>> {
        let (source, records) = (self, self.document.records.iter());
        (records.filter(move |record| record.key == key))
            .map(move |record| Table { source, record })
    }

    pub(super) fn problem(&self, span: Span, fault: Fault) -> Problem {
        fault.at(&self.name, self.document.file(), span.range())
    }

    pub fn line_of(&self, span: Span) -> usize {
        let before = self.document.file().bytes().take(span.range().start);
        before.filter(|&byte| byte == b'\n').count() + 1
    }
}

/// One of a list of tables, such as a `[[rule]]`, as it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Table<'a> {
    pub source: &'a Source,
    record: &'a Record,
}

impl<'a> Table<'a> {
    pub fn has(self, key: Key) -> bool {
        self.record.keys.has(key)
    }

    pub(super) fn keys(self) -> KeySet {
        self.record.keys
    }

    /// The entries under all its keys, in the order of the file.
    pub fn all_entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.source.entries_in(self.record.items.range())
    }

    pub fn entries(self, key: Key) -> impl Iterator<Item = Entry<'a>> {
        let end = self.record.items.range().end;
        let entries = (self.source).entries_in(self.first(key).unwrap_or(end)..end);
        // A list's items lie side by side, and a rule's tests come after them.
        let is_list = key.shape() == Shape::List;
        let entries = entries.take_while(move |entry| !is_list || entry.key() == key);
        entries.filter(move |entry| entry.key() == key)
    }

    /// The entries of the list `key` that could match a value with these `clues`.
    pub(super) fn entries_for(self, key: Key, clues: &Clues) -> impl Iterator<Item = Entry<'a>> {
        let (source, mut index) = (self.source, self.first(key).unwrap_or(usize::MAX));
        let items = source.document.items.get(..self.record.items.range().end);
        std::iter::from_fn(move || {
            let mut rest = items?.get(index..)?.iter();
            index += 1 + rest.position(|item| clues.has(item.clue))?;
            let index = index - 1;
            // Any other key lies past the end of the list.
            Some(Entry { source, index }).filter(|entry| entry.key() == key)
        })
    }

    fn first(self, key: Key) -> Option<usize> {
        let range = self.has(key).then(|| self.record.items.range())?;
        let mut items = self.source.document.items.get(range.clone())?.iter();
        Some(range.start + items.position(|item| item.key == key)?)
    }

    pub fn values(self, key: Key) -> impl Iterator<Item = &'a str> {
        self.entries(key).map(Entry::text)
    }

    pub fn value(self, key: Key) -> Option<&'a str> {
        let (source, index) = (self.source, self.first(key)?);
        Some(Entry { source, index }.text())
    }

    /// Each key of a description's `options`, with its role.
    pub fn options(self) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
        self.pairs(Key::Options)
    }

    /// Each key of a `table` whose keys are the author's, with its value.
    pub fn pairs(self, table: Key) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
        let pairs = self.all_entries().zip(self.all_entries().skip(1));
        pairs.filter(move |(name, value)| table.pair() == Some((name.key(), value.key())))
    }

    pub(super) fn header(self) -> Span {
        self.record.header
    }

    pub fn line(self) -> usize {
        self.source.line_of(self.header())
    }
}

/// One value: a key's own, or an element of its list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub source: &'a Source,
    index: usize,
}

impl<'a> Entry<'a> {
    fn item(self) -> &'a Item {
        &self.source.document.items[self.index]
    }

    pub fn key(self) -> Key {
        self.item().key
    }

    pub fn text(self) -> &'a str {
        (self.source.document.text.get(self.item().value.range())).unwrap_or_default()
    }

    pub fn written(self) -> Span {
        self.item().written
    }

    /// The absolute path of the file that it names.
    pub(super) fn path(self, machine: &dyn Machine) -> String {
        files::locate(machine, self.source.folder(), self.text())
    }

    pub(super) fn problem(self, fault: Fault) -> Problem {
        self.source.problem(self.written(), fault)
    }

    /// The entry as a `T`, which is made when it is first needed.
    pub(super) fn compiled<T: Kept>(self, compile: impl Fn(&str) -> T) -> &'a T {
        let empty = || self.source.entries().map(|_| Forms::default()).collect();
        self.source.forms.get_or_init(empty)[self.index].get_or_make(|| compile(self.text()))
    }
}
