//! What is written to files and pipes, and where descriptors lead.
//!
//! A stream's key is that of a file, `|N` for a pipe, [`SCREEN`], or empty for `/dev/null`.

use std::rc::Rc;

use super::{Entry, Files};
use crate::model::path;
use crate::model::text::{OVERFLOW, Partial, Text, is_hole};
use crate::shell::values::{Lazy, Origin, choices};

/// Written text is folded into one hole at this size, so that appending stays cheap.
const FOLD_BYTES: usize = 2048;

/// The output that the agent sees. It is a stream only while secrets are followed.
pub const SCREEN: &str = "screen";
/// A stream that the command has not opened. It may be of any kind, and hold anything.
pub const INHERITED: &str = "|";

impl Files<'_, '_> {
    pub fn new_pipe(&mut self, content: &str) -> Text {
        self.disk.pipes_made += 1;
        let key = format!("|{}", self.disk.pipes_made);
        self.state
            .files
            .insert(&key, Rc::new([Entry::holding(content)]));
        key
    }

    /// Closes a pipe and gives lazy text for what was written to it.
    pub fn drain(&mut self, key: &str) -> Text {
        let texts = self.texts(key);
        self.state.files.remove(key);
        self.values.one_of(texts)
    }

    /// The streams that `descriptor` may lead to. None if it is inherited.
    pub fn keys_of(&self, descriptor: &str) -> Rc<[Text]> {
        self.state
            .descriptors
            .get(descriptor)
            .cloned()
            .unwrap_or_default()
    }

    /// The same for a descriptor that is named in order to use it. Anything may come through one
    /// that the command has not opened.
    pub fn keys_behind(&mut self, descriptor: &str) -> Rc<[Text]> {
        let keys = self.keys_of(descriptor);
        if !keys.is_empty() || matches!(descriptor, "" | "0" | "1" | "2") {
            return keys;
        }
        self.unknown_stream()
    }

    pub fn unknown_stream(&mut self) -> Rc<[Text]> {
        let (key, input) = (
            Text::from(INHERITED),
            Text::from(self.values.of(Origin::Typed)),
        );
        self.state
            .files
            .insert(&key, Rc::new([Entry::holding(&input)]));
        Rc::new([key])
    }

    pub fn stream_content(&mut self, keys: &[Text]) -> Text {
        if keys.is_empty() {
            return self.values.of(Origin::Input).into();
        }
        let texts = keys.iter().flat_map(|key| self.texts(key)).collect();
        self.values.one_of(texts)
    }

    /// The streams behind a path such as `/dev/stdin`, if it is one.
    pub fn device(&mut self, written: &str) -> Option<Rc<[Text]>> {
        let directory = self.state.directory();
        let leads_there = |path: &str| {
            (path.as_bytes().split(|&byte| byte == b'/'))
                .any(|name| matches!(name, b"dev" | b"proc"))
        };
        if !leads_there(written) && !leads_there(directory) {
            return None;
        }
        let absolute = path::absolute(directory, written);
        Some(self.keys_behind(match absolute.as_str() {
            "/dev/tty" if self.state.lookout.is_some() => return Some(Rc::new([SCREEN.into()])),
            "/dev/null" | "/dev/tty" => return Some(Rc::new([Text::new()])),
            "/dev/stdin" => "0",
            "/dev/stdout" => "1",
            "/dev/stderr" => "2",
            other => match other.strip_prefix("/proc/") {
                Some(process) => process.split_once("/fd/")?.1,
                None => other.strip_prefix("/dev/fd/")?,
            },
        }))
    }

    pub(super) fn put(&mut self, key: &str, entry: Entry) {
        // Two paths with holes can look alike and yet be different files.
        let earlier = self.state.files.get(key).filter(|_| !key.is_known());
        let others = earlier.into_iter().flat_map(|all| all.iter());
        let others: Vec<Entry> = others.filter(|&old| *old != entry).cloned().collect();
        (self.state.files).insert(key, Entry::capped([vec![entry], others].concat()).into());
    }

    /// Adds `text` to the stream that is one of `keys`.
    pub fn append(&mut self, keys: &[Text], text: &str) {
        for key in keys
            .iter()
            .filter(|key| !text.is_empty() && !key.is_empty())
        {
            self.note_secrets(key, text);
            if key == SCREEN {
                continue;
            }
            let before = self.texts(key);
            let mut after: Vec<Entry> = Vec::new();
            for old in &before {
                let mut whole = [old, text].concat();
                if !self.budget.text(text.len() + old.len() / 16) {
                    whole = OVERFLOW.to_string();
                }
                let folded = whole.len() - whole.trim_start_matches(is_hole).len();
                if whole.len() - folded > FOLD_BYTES {
                    let tail = whole.split_off(folded);
                    whole.push(self.values.defer(Lazy::OneOf([tail].into())));
                }
                after.push(Entry::holding(&whole));
            }
            if keys.len() > 1 {
                after.extend(before.iter().map(|old| Entry::holding(old)));
            }
            self.state.files.insert(key, Entry::capped(after).into());
        }
    }

    /// The possible lazy texts of the stream with this key.
    pub fn texts(&mut self, key: &str) -> Vec<Text> {
        let made = self.state.files.get(key).cloned();
        let entries = made.as_deref().unwrap_or(&[Entry::Untouched]);
        choices::collect(entries.iter().map(|entry| match entry {
            Entry::Untouched if path::is_rooted(key) => self.untouched_content(key, key.to_owned()),
            _ => entry.text().unwrap_or("").to_owned(),
        }))
    }
}
