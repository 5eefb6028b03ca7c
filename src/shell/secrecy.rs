//! Keeping secrets' values out of the effects.
//!
//! A command that touches a secret is followed twice. With a hole for each secret, it shows where
//! secrets go. With the real values, it shows all else, such as the host in a database's URL. Only
//! text that both runs have is shown, so no value appears, in whatever way it was changed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind, Unknown, UnknownSource};
use crate::model::text::{Partial, Text, UNKNOWN, has_secret, is_hole};

/// A word is hidden as a whole if none of so many with a secret in them has its shape.
const SHAPES_TRIED: usize = 64;

/// The effects of the `real` run, as they may be shown, and what only the `veiled` one found.
pub fn combined(veiled: Vec<Effect>, real: Vec<Effect>, secrets: &[Rc<str>]) -> Vec<Effect> {
    let mut public = Public::default();
    veiled.iter().for_each(|effect| public.learn(effect));
    let is_kept = |effect: &Effect| match effect.kind {
        EffectKind::Disclosure(_) => true,
        EffectKind::Unknown(Unknown::Limit(_)) => !real.iter().any(|it| it.kind == effect.kind),
        _ => false,
    };
    let mut kept: Vec<Effect> = veiled.into_iter().filter(is_kept).collect();
    let mut effects = Vec::from_iter(real.into_iter().map(|it| public.shown(it, secrets)));
    // Each comes after the other effects of its command.
    kept.reverse();
    for effect in kept {
        let is_own = |other: &Effect| {
            other.span == effect.span && !matches!(other.kind, EffectKind::Disclosure(_))
        };
        let at = effects.iter().rposition(is_own);
        effects.insert(at.map_or(effects.len(), |at| at + 1), effect);
    }
    effects
}

/// Calls `visit` with each text of the effect that can come from the command's values.
fn each_text(effect: &mut Effect, visit: &mut dyn FnMut(&mut Text)) {
    match &mut effect.kind {
        EffectKind::Run { argv } => argv.iter_mut().for_each(&mut *visit),
        EffectKind::Module { name: text }
        | EffectKind::Variable { name: text, .. }
        | EffectKind::Host { host: text }
        | EffectKind::Push { branch: text }
        | EffectKind::Sql { statement: text }
        | EffectKind::Tool { name: text }
        | EffectKind::Unknown(Unknown::Unreadable(text) | Unknown::Invalid(text)) => visit(text),
        EffectKind::Script { path }
        | EffectKind::Write { path, .. }
        | EffectKind::Fill { path }
        | EffectKind::Read { path, .. } => {
            let names = [&mut path.written, &mut path.absolute];
            names
                .into_iter()
                .chain(&mut path.resolved)
                .for_each(&mut *visit);
        }
        EffectKind::Unknown(_) | EffectKind::Disclosure(_) => {}
    }
    if let Some(
        UnknownSource::Output(text)
        | UnknownSource::Download(text)
        | UnknownSource::Variable(text)
        | UnknownSource::File(text),
    ) = &mut effect.source
    {
        visit(text);
    }
    if let Some(inference) = &mut effect.possible {
        visit(&mut inference.taker);
    }
    if let Some(situation) = effect.situation.as_mut().map(Arc::make_mut) {
        let facts = [
            &mut situation.directory,
            &mut situation.branch,
            &mut situation.context,
            &mut situation.server,
        ];
        facts.into_iter().flatten().flatten().for_each(&mut *visit);
    }
    let mut via = effect.via.to_vec();
    via.iter_mut().for_each(&mut *visit);
    effect.via = via.into();
    if let Some(task) = &mut effect.task {
        let mut text = task.to_string();
        visit(&mut text);
        *task = text.into();
    }
}

/// The text that a run without the secrets' values has come to.
#[derive(Default)]
struct Public {
    texts: BTreeSet<Text>,
    /// Those with a secret in them, by where their command starts.
    shapes: BTreeMap<usize, Vec<Text>>,
}

impl Public {
    fn learn(&mut self, effect: &Effect) {
        let shapes = self.shapes.entry(effect.span.start).or_default();
        each_text(&mut effect.clone(), &mut |text| {
            let is_new = self.texts.insert(text.shown().into_owned());
            if has_secret(text) && (is_new || !shapes.contains(text)) && shapes.len() < SHAPES_TRIED
            {
                shapes.push(text.clone());
            }
        });
        // A denial names an unknown value by the start of its command, or by its variable.
        if let EffectKind::Run { argv } = &effect.kind {
            for end in 1..=argv.len().min(5) {
                let start = argv[..end].join(" ").shown().into_owned();
                self.texts.extend([format!("{start} …"), start]);
            }
        }
    }

    /// `effect` with a hole for all that may come from a secret. Rules still see all of it.
    fn shown(&self, effect: Effect, secrets: &[Rc<str>]) -> Effect {
        let shapes = self
            .shapes
            .get(&effect.span.start)
            .map_or(&[][..], Vec::as_slice);
        let host = match &effect.kind {
            EffectKind::Host { host } => Some(host),
            _ => None,
        };
        let mut shown = effect.clone();
        each_text(&mut shown, &mut |text| {
            if self.texts.contains(&*text.shown()) {
                return;
            }
            let fits = |shape: &&Text| partial::covers(&shape.replace(is_hole, "*"), text);
            let shape = shapes.iter().filter(fits).max_by_key(|shape| shape.len());
            let is_plain = effect.possible.is_none() && shape.is_none();
            if host != Some(text) || !is_mere_address(text, is_plain, secrets) {
                *text = shape.map_or(UNKNOWN.to_string(), |it| {
                    it.replace(is_hole, &UNKNOWN.to_string())
                });
            }
        });
        if shown != effect {
            shown.unveiled = Some(effect.into());
        }
        shown
    }
}

/// Whether `host` is only where a secret URL or a client's secret settings lead. A host that
/// `is_plain` is made from no word with a secret in it.
fn is_mere_address(host: &str, is_plain: bool, secrets: &[Rc<str>]) -> bool {
    let holders = secrets.iter().map(|value| value.to_lowercase());
    let holders: Vec<Text> = holders.filter(|value| value.contains(host)).collect();
    let is_of_url = |value: &Text| {
        value.split("://").skip(1).any(|rest| {
            let authority = rest
                .split(['/', '?', ' ', '\n', '"', '\''])
                .next()
                .unwrap_or(rest);
            let server = authority.rsplit('@').next().unwrap_or(authority);
            server.split(':').next() == Some(host)
        })
    };
    holders.iter().any(is_of_url) || (is_plain && holders.is_empty())
}
