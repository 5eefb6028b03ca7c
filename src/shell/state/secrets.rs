//! The variables that are secret because of where they come from.

use std::cell::RefCell;
use std::rc::Rc;

use super::State;
use crate::formats::secret_names::is_secret_name;
use crate::model::effect::FilePath;
use crate::model::secret::Secret;
use crate::model::text::{Text, has_secret};
use crate::model::trust::Trust;
use crate::shell::values::veils::{Behind, Veils};
use crate::syntax;

/// What a run that follows secrets has at hand on every path.
pub struct Lookout<'s> {
    pub trust: &'s dyn Trust,
    pub veils: Rc<Veils>,
    /// The latest secret file that has been sourced though it cannot be read.
    pub unread: RefCell<Option<FilePath>>,
}

impl<'s> Lookout<'s> {
    pub fn new(trust: &'s dyn Trust) -> Self {
        Self {
            trust,
            veils: Rc::default(),
            unread: RefCell::default(),
        }
    }

    /// The hole for a variable that the command has not set, if it is secret. It is so whether or
    /// not guard can see a `value`.
    pub fn inherited(&self, name: &str, value: Option<&str>) -> Option<char> {
        if value == Some("") || !syntax::is_name(name) {
            return None;
        }
        if self.trust.is_secret_variable(name) {
            let behind = value.map_or(Behind::Unknown, |value| Behind::Text(value.into()));
            return Some(self.veils.veil(Secret::Variable(name.to_owned()), behind));
        }
        let is_loaded = self.unread.borrow().is_some() && is_secret_name(name);
        is_loaded.then(|| self.loaded(name))?
    }

    /// The hole for a variable that a secret file which cannot be read may have set.
    pub fn loaded(&self, name: &str) -> Option<char> {
        let is_setting = syntax::is_name(name) && name != "_" && name == name.to_uppercase();
        let file = self.unread.borrow().clone().filter(|_| is_setting)?;
        let name = name.to_owned();
        Some(
            self.veils
                .veil(Secret::Loaded { file, name }, Behind::Unknown),
        )
    }
}

impl State<'_> {
    /// What `line` makes of each value of `names`, or nothing if none of those holds a secret.
    pub fn listing(&self, names: &[Text], line: impl Fn(&str, &str) -> Text) -> Text {
        let mut listing = Text::new();
        for name in names.iter().filter(|_| self.lookout.is_some()) {
            for items in self.lists_of(name).iter().filter(|items| !items.is_empty()) {
                listing += &line(name, &items.join(" "));
            }
        }
        if has_secret(&listing) {
            listing
        } else {
            Text::new()
        }
    }

    /// The same for the exported variables, as `NAME=value` with `ending` after each.
    pub fn environment_listing(&self, ending: char) -> Text {
        let mut names = self
            .lookout
            .map_or_else(Vec::new, |_| self.variable_names());
        names.retain(|name| !self.exported_texts(name).is_empty());
        self.listing(&names, |name, value| format!("{name}={value}{ending}"))
    }
}
