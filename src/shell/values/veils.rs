//! The holes that stand for secrets. Each knows whose secrets it holds, and may know the text
//! behind it, which only [`super::filters`] looks at.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use super::Lazy;
use crate::formats::secret_names::is_secret_name;
use crate::limits::Limit;
use crate::model::effect::FilePath;
use crate::model::secret::Secret;
use crate::model::text::{self, FIRST_SECRET_SERIAL, HoleKind, Text, has_secret, is_secret};

/// A longer path from a source to a sink is no easier to follow.
const MOST_STEPS_SHOWN: usize = 8;

/// That a value holds a secret.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    source: usize,
    /// The program that may or may not have passed it on.
    pub doubt: Option<Rc<str>>,
    /// Whether a variable has held the value apart from its line.
    is_held: bool,
}

pub type Marks = BTreeSet<Mark>;

/// What lies behind a secret's hole.
#[derive(Clone)]
pub enum Behind {
    Unknown,
    Text(Rc<str>),
    /// The file at this path, which is read on demand.
    File(Rc<str>),
    /// Any number of `NAME=value` lines.
    Assignments,
    Lazy(Lazy),
}

impl Behind {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) | (Self::Assignments, Self::Assignments) => true,
            (Self::Text(ours), Self::Text(theirs)) | (Self::File(ours), Self::File(theirs)) => {
                ours == theirs
            }
            _ => false,
        }
    }
}

/// The secrets of one judgement. Looking a variable up makes a hole, so this changes in place.
#[derive(Default)]
pub struct Veils {
    holes: RefCell<Vec<(Marks, Behind)>>,
    /// Each with what has handled it so far.
    sources: RefCell<Vec<(Secret, Vec<Text>)>>,
    /// The texts that are secret only as a whole, as a dotenv file of harmless settings is.
    wholes: RefCell<Vec<(Text, Mark)>>,
    /// The steps that filters have taken, and that the budget has yet to be charged.
    work: Cell<usize>,
}

impl Veils {
    pub fn is_empty(&self) -> bool {
        self.holes.borrow().is_empty()
    }

    /// Whether a secret has had to share the last hole with others.
    pub fn is_full(&self) -> bool {
        self.holes.borrow().len() > Limit::Secrets.most()
    }

    pub(super) fn note_work(&self, steps: usize) {
        self.work.update(|work| work + steps);
    }

    pub fn take_work(&self) -> usize {
        self.work.take()
    }

    pub fn mark(&self, secret: Secret) -> Mark {
        let mut sources = self.sources.borrow_mut();
        let known = sources.iter().position(|(other, _)| *other == secret);
        let source = known.unwrap_or_else(|| {
            sources.push((secret, Vec::new()));
            sources.len() - 1
        });
        Mark {
            source,
            doubt: None,
            is_held: false,
        }
    }

    /// Where the secret comes from, and what has handled it.
    pub fn source(&self, mark: &Mark) -> (Secret, Vec<Text>) {
        self.sources.borrow()[mark.source].clone()
    }

    pub fn veil(&self, secret: Secret, behind: Behind) -> char {
        self.hole([self.mark(secret)].into(), behind)
    }

    /// Past the cap, one hole takes the marks of all the rest.
    pub fn hole(&self, marks: Marks, behind: Behind) -> char {
        let mut holes = self.holes.borrow_mut();
        let is_same = |other: &(Marks, Behind)| other.1.is_same(&behind) && other.0 == marks;
        let at = holes.iter().position(is_same).unwrap_or_else(|| {
            let last = Limit::Secrets.most();
            match holes.len().cmp(&last) {
                std::cmp::Ordering::Less => holes.push((marks, behind)),
                std::cmp::Ordering::Equal => holes.push((marks, Behind::Unknown)),
                std::cmp::Ordering::Greater => holes[last].0.extend(marks),
            }
            holes.len() - 1
        });
        text::hole(FIRST_SECRET_SERIAL + at, HoleKind::Any).unwrap_or(text::OVERFLOW)
    }

    /// Text for something unknown that holds `marks`. With none it is empty.
    pub fn holding(&self, marks: Marks) -> Text {
        Text::from_iter((!marks.is_empty()).then(|| self.hole(marks, Behind::Unknown)))
    }

    fn with<T>(&self, hole: char, view: impl FnOnce(&(Marks, Behind)) -> T) -> Option<T> {
        let at = text::serial(hole).checked_sub(FIRST_SECRET_SERIAL)?;
        self.holes.borrow().get(at).map(view)
    }

    pub fn behind(&self, hole: char) -> Option<Behind> {
        self.with(hole, |(_, behind)| behind.clone())
    }

    /// Whether `hole` stands for a known secret without this character.
    pub fn lacks(&self, hole: char, c: char) -> bool {
        matches!(self.behind(hole), Some(Behind::Text(text)) if !text.contains(c))
    }

    /// The holes in `text` that stand for no mere setting from a file which cannot be read. Such a one
    /// may well be a number, a folder or a program, and so cause no error.
    pub fn surely_in(&self, text: &str) -> Text {
        let is_setting = |mark: &Mark| matches!(self.source(mark).0, Secret::Loaded { name, .. } if !is_secret_name(&name));
        let mut holes = text::secrets_of([text]);
        holes.retain(|hole| {
            matches!(self.behind(hole), Some(Behind::Text(_)))
                || !self.marks_of(hole).iter().all(is_setting)
        });
        holes
    }

    pub fn marks_of(&self, hole: char) -> Marks {
        self.with(hole, |(marks, _)| marks.clone())
            .unwrap_or_default()
    }

    /// The marks of all holes in `text`, of which what lazy text works out to may hold fewer. A loaded
    /// value that still stands in its line counts as its file.
    pub fn marks_in(&self, text: &str) -> Marks {
        let wholes = self.wholes.borrow();
        let wholes = wholes.iter().filter(|(whole, _)| text.contains(whole));
        let mut all: Marks = wholes.map(|(_, mark)| mark.clone()).collect();
        for (at, hole) in text.char_indices().filter(|&(_, c)| is_secret(c)) {
            for mut mark in self.marks_of(hole) {
                if let Some(file) = self.file_of_line(&mark, &text[..at]) {
                    mark.source = self.mark(Secret::File(file)).source;
                }
                all.insert(mark);
            }
        }
        all
    }

    /// The file of a loaded value, if `before` it stands its name as it does there.
    fn file_of_line(&self, mark: &Mark, before: &str) -> Option<FilePath> {
        let before = before
            .trim_end_matches(['"', '\'', ' '])
            .strip_suffix('=')?;
        match &self.sources.borrow()[mark.source].0 {
            Secret::Loaded { file, name } if !mark.is_held && before.trim_end().ends_with(name) => {
                Some(file.clone())
            }
            _ => None,
        }
    }

    /// `text` as the variable `name` holds it. A value that is loaded stays so, wherever it is put.
    pub fn held(&self, name: &str, text: &str) -> Text {
        self.pass(&self.marks_in(text), &format!("${name}"));
        let hold = |(at, c): (usize, char)| {
            let Some(behind) = self.behind(c) else {
                return c;
            };
            let hold = |mark: Mark| Mark {
                is_held: self.file_of_line(&mark, &text[..at]).is_none(),
                ..mark
            };
            self.hole(self.marks_of(c).into_iter().map(hold).collect(), behind)
        };
        text.char_indices().map(hold).collect()
    }

    pub fn add_whole(&self, text: &str, mark: Mark) {
        let (whole, mut wholes) = ((text.to_owned(), mark), self.wholes.borrow_mut());
        if !wholes.contains(&whole) {
            wholes.push(whole);
        }
    }

    /// Whether `text`, which may be lazy, may hold a secret.
    pub fn may_be_in(&self, text: &str) -> bool {
        has_secret(text) || (self.wholes.borrow().iter()).any(|(whole, _)| text.contains(whole))
    }

    /// Notes that the variable, program or file `step` handles these secrets.
    pub fn pass(&self, marks: &Marks, step: &str) {
        let mut sources = self.sources.borrow_mut();
        for mark in marks {
            let (secret, steps) = &mut sources[mark.source];
            let is_new = secret.name() != step && !steps.iter().any(|other| other == step);
            if is_new && !step.is_empty() && steps.len() < MOST_STEPS_SHOWN {
                steps.push(step.to_owned());
            }
        }
    }

    /// The known text behind each hole.
    pub fn values(&self) -> Vec<Rc<str>> {
        let holes = self.holes.borrow();
        let values = holes.iter().filter_map(|(_, behind)| match behind {
            Behind::Text(value) => Some(Rc::clone(value)),
            _ => None,
        });
        values.collect()
    }
}

/// `marks` as what `program` may or may not pass on.
pub fn doubted(marks: Marks, program: &str) -> Marks {
    let doubt = |mark: Mark| Mark {
        doubt: mark.doubt.or_else(|| Some(program.into())),
        ..mark
    };
    marks.into_iter().map(doubt).collect()
}
