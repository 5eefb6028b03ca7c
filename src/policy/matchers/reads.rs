//! `reads` entries, which are the globs of `writes`.

use super::paths::{self, Reach};
use super::{Hits, Rules};
use crate::model::effect::{Effect, EffectKind};
use crate::policy::Key;

pub(super) fn hits<'a>(effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
    let EffectKind::Read { path, whole_tree } = &effect.kind else {
        return Vec::new();
    };
    paths::hits_at(Key::Reads, effect, path, Reach::of(*whole_tree), rules)
}
