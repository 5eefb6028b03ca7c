//! `modules` entries.

use super::{Hits, List, Pattern, Regexp, Rules};
use crate::glob::partial;
use crate::limits::Limit;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::{NAME, Partial, is_hole};
use crate::model::truth::Truth;
use crate::policy::{Fault, Key};

/// The patterns for a module itself and for its submodules.
#[derive(Debug)]
pub struct ModulePattern([String; 2]);

/// A module's name with `.` between its segments, whatever its language puts there.
fn dotted(name: &str) -> String {
    name.replace("::", ".").replace('/', ".")
}

fn parents(name: &str) -> impl Iterator<Item = &str> {
    (name.match_indices(['.', '/', ':'])).filter_map(|(end, _)| name.get(..end))
}

fn is_too_deep(name: &str) -> bool {
    parents(name).nth(Limit::Depth.most()).is_some()
}

impl Pattern for ModulePattern {
    type Value<'v> = str;

    fn compile(entry: &str) -> Result<Self, Fault> {
        let is_odd = |c: char| c.is_whitespace() || ",?[]{}\\\"'".contains(c);
        let name = dotted(entry.trim_end_matches('/'));
        if entry.contains(is_odd) || name.split('.').any(str::is_empty) {
            return Err(Fault::new(
                format!("`{entry}` is not a module's name"),
                "write one name, such as `acme.internal` or `@acme/*`, or begin with `re:`",
            ));
        }
        Ok(Self([name.clone(), name + ".**"]))
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        let EffectKind::Module { name } = &effect.kind else {
            return Vec::new();
        };
        let mut hits = rules.each(key, effect, |list| list.meet::<Self>(name, name));
        for hit in hits.iter_mut().flatten() {
            hit.past = (hit.answer == Truth::Maybe && is_too_deep(name)).then_some(Limit::Depth);
        }
        hits
    }

    fn compare(&self, _: Key, name: &str, _: &Rules) -> Result<Truth, Fault> {
        let could_be = |name: &str| {
            (self.0.iter()).any(|pattern| partial::could_match(pattern, name, Some('.')))
        };
        let name = dotted(name);
        if !could_be(&name) {
            return Ok(Truth::No);
        }
        // Only a `*` takes in a picked name.
        let covers = name.is_known() || could_be(&name.replace(is_hole, &NAME.to_string()));
        Ok(Truth::yes_if(covers).max(Truth::Maybe))
    }

    /// A regular expression covers submodules too, so it meets the name and each of its parents.
    fn compare_regex(regex: &Regexp, name: &str) -> Result<Truth, Fault> {
        let mut names = parents(name).take(Limit::Depth.most()).chain([name]);
        let unseen = Truth::maybe_if(is_too_deep(name));
        names.try_fold(unseen, |best, name| Ok(best.max(regex.compare(name)?)))
    }

    fn could_excuse(&self, list: List) -> bool {
        self.0.iter().any(|name| list.could_meet::<Self>(name))
    }
}
