//! A program's search for files. It is carried out only if one of its results is used.

use std::rc::Rc;

use super::path;
use super::text::{Partial, Text};
use super::truth::Truth;

/// A file that a search comes across.
pub(crate) struct Candidate<'a> {
    /// As the program would print it.
    pub path: &'a str,
    pub depth: usize,
    /// `f`, `d` or `l` for a file, folder or link.
    pub kind: char,
    /// Looks whether it is a file with content.
    pub has_content: &'a dyn Fn() -> bool,
}

/// Whether a file is chosen, and whether the search surely goes on into it.
pub(crate) type Choice = Box<dyn Fn(&Candidate) -> (Truth, bool)>;

/// Whether a filter lets a line through.
pub(crate) type LineTest = Box<dyn Fn(&str) -> Truth>;

pub(crate) struct Search {
    /// The folders that it starts from, as written.
    pub starts: Vec<Text>,
    /// What every path ends with, if a name is asked for: `.pem`, or `/key`.
    pub ending: Option<Text>,
    /// Whether the paths are printed, and so may come from any start.
    pub is_printed: bool,
    /// Whether it prints only the last name of each path.
    pub prints_names: bool,
    /// The steps that choosing one file takes.
    pub cost: usize,
    /// None if the command line leaves open what is chosen.
    pub choose: Option<Choice>,
}

impl Search {
    /// The form of the paths below `start`, with `hole` for what differs between them.
    pub fn below(&self, start: &str, hole: char) -> Text {
        let ending = self.ending.as_deref().unwrap_or_default();
        format!("{}/{hole}{ending}", start.trim_end_matches('/'))
    }

    /// The search whose results are those that a filter `keeps`.
    pub fn narrowed(self: Rc<Self>, keeps: LineTest) -> Self {
        Self {
            starts: self.starts.clone(),
            ending: self.ending.clone(),
            is_printed: self.is_printed,
            prints_names: self.prints_names,
            cost: self.cost + 1,
            choose: Some(Box::new(move |file: &Candidate| {
                let chosen = self.choose.as_ref().map(|choose| choose(file));
                match chosen.unwrap_or((Truth::No, false)) {
                    (Truth::No, enters) => (Truth::No, enters),
                    (choice, enters) if file.path.is_known() && self.prints_names => {
                        (choice.min(keeps(path::base_name(file.path))), enters)
                    }
                    (choice, enters) if file.path.is_known() => {
                        (choice.min(keeps(file.path)), enters)
                    }
                    (_, enters) => (Truth::Maybe, enters),
                }
            })),
        }
    }

    /// Whether it surely chooses `path`, which stands for any name in a start of this `kind`.
    pub fn takes_all(&self, path: &str, kind: char) -> bool {
        let any = Candidate {
            path,
            depth: 1,
            kind,
            has_content: &|| false,
        };
        (self.choose.as_ref()).is_some_and(|choose| choose(&any).0 == Truth::Yes)
    }

    /// The text that stands for any one result.
    pub fn result(&self, hole: char) -> Text {
        match self.starts.first() {
            Some(start) if !self.is_printed => self.below(start, hole),
            _ => hole.to_string(),
        }
    }
}
