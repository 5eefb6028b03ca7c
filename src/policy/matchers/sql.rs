//! `sql` entries.

use super::{Hits, List, Pattern, Regexp, Rules};
use crate::glob::partial;
use crate::model::effect::Effect;
use crate::model::truth::Truth;
use crate::policy::{Fault, Key};

#[derive(Debug)]
pub struct SqlPattern(String);

impl Pattern for SqlPattern {
    type Value<'v> = str;

    fn compile(entry: &str) -> Result<Self, Fault> {
        Ok(Self(entry.to_owned()))
    }

    fn hits<'a>(_: Key, _: &'a Effect, _: &'a Rules) -> Hits<'a> {
        Vec::new()
    }

    fn compare(&self, _: Key, statement: &str, _: &Rules) -> Result<Truth, Fault> {
        Ok(partial::compare(&self.0, statement))
    }

    fn compare_regex(regex: &Regexp, statement: &str) -> Result<Truth, Fault> {
        regex.compare(statement)
    }

    fn could_excuse(&self, _: List) -> bool {
        true
    }
}
