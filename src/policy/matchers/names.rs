//! `pushes` and `tools` entries, and the conditions on a name.

use super::{Hits, List, Pattern, Regexp, Rules, typography};
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::Partial;
use crate::model::truth::Truth;
use crate::policy::{Fault, Key};

/// A name in which `*` stands for any text, slashes included.
#[derive(Debug)]
pub struct NamePattern(String);

impl Pattern for NamePattern {
    type Value<'v> = str;

    fn compile(entry: &str) -> Result<Self, Fault> {
        let is_foreign = |c: char| c.is_whitespace() || "?[]{}\\^~|,".contains(c);
        let flaw = typography::flaw(entry).or_else(|| {
            let foreign = entry.chars().find(|&c| is_foreign(c));
            foreign.map(|c| format!("holds {c:?}, which is no wildcard here"))
        });
        match flaw {
            Some(flaw) => Err(Fault::new(
                format!("`{entry}` {flaw}"),
                "write one name in each string, with `*` for any text, or begin with `re:`",
            )),
            None => Ok(Self(entry.trim_start_matches("refs/heads/").to_owned())),
        }
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        match (key, &effect.kind) {
            (Key::Pushes, EffectKind::Push { branch: name })
            | (Key::Tools, EffectKind::Tool { name })
                if !name.is_wholly_unknown() =>
            {
                rules.each(key, effect, |list| list.meet::<Self>(name, name))
            }
            _ => Vec::new(),
        }
    }

    fn compare(&self, _: Key, name: &str, _: &Rules) -> Result<Truth, Fault> {
        Ok(partial::compare(&self.0, name))
    }

    fn compare_regex(regex: &Regexp, name: &str) -> Result<Truth, Fault> {
        regex.compare(name)
    }

    fn could_excuse(&self, list: List) -> bool {
        list.could_meet::<Self>(&self.0)
    }
}
