//! The effects so far, each with the place that it was reached from.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::values::Values;
use crate::model::effect::{Effect, EffectKind, Inference, Scope, Unknown};
use crate::model::situation::Situation;
use crate::model::text::{Partial, Text, is_overflow};
use crate::syntax::Span;

/// Most commands have fewer effects than this, and comparing so few is cheaper than hashing.
const SEARCHED_IN_TURN: usize = 24;

/// Where in the judged command the shell is.
#[derive(Clone)]
pub(super) struct Place {
    pub span: Span,
    pub via: Arc<[String]>,
    /// The innermost line of a task file among those ways.
    pub task: Option<Arc<str>>,
    pub text: TextKind,
}

/// Whose text is being run.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextKind {
    pub scope: Scope,
    /// Whether positions in it are positions in the judged command.
    pub is_original: bool,
    pub is_on_disk: bool,
}

impl TextKind {
    pub const ORIGINAL: Self = Self {
        scope: Scope::Command,
        is_original: true,
        is_on_disk: false,
    };
    pub const ON_DISK: Self = Self {
        scope: Scope::Script,
        is_original: false,
        is_on_disk: true,
    };
}

/// One way in which the effect at `at` happens.
#[derive(PartialEq, Eq, Hash)]
struct Occasion {
    at: usize,
    situation: Option<Arc<Situation>>,
    value: Option<Text>,
}

/// The place of an occasion, whose situation can be corrected.
#[derive(Clone, Copy)]
pub struct Slot(usize);

pub struct Recorder {
    effects: Vec<Effect>,
    /// Kept apart, so that an effect that recurs in a loop is still stored once.
    occasions: Vec<Occasion>,
    by_hash: BTreeMap<u64, usize>,
    place: Place,
    limits_met: usize,
    /// What all effects rest on for now, if they are only possible.
    inference: Option<Inference>,
    /// The latest run, unless it has happened before outside a scratch repository.
    taggable: Option<usize>,
}

impl Recorder {
    pub fn at(place: Place) -> Self {
        Self {
            effects: Vec::new(),
            occasions: Vec::new(),
            by_hash: BTreeMap::new(),
            place,
            limits_met: 0,
            inference: None,
            taggable: None,
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Goes to `place`, and gives the one before.
    pub fn go_to(&mut self, place: Place) -> Place {
        std::mem::replace(&mut self.place, place)
    }

    /// Goes to `span` of the current text, and gives the span before.
    pub fn move_to(&mut self, span: &Span) -> Span {
        match self.place.text.is_original {
            true => std::mem::replace(&mut self.place.span, span.clone()),
            false => self.place.span.clone(),
        }
    }

    /// Goes into another text, and gives the one before.
    pub fn enter(&mut self, text: TextKind) -> TextKind {
        std::mem::replace(&mut self.place.text, text)
    }

    /// Goes on by way of `via`, and gives the way before.
    pub fn reroute(&mut self, via: Arc<[String]>) -> Arc<[String]> {
        std::mem::replace(&mut self.place.via, via)
    }

    /// Makes the effects from now on possible ones, unless they are already. Gives the state before.
    pub fn suppose(&mut self, inference: Inference) -> Option<Inference> {
        let outer = self.inference.clone();
        self.inference.get_or_insert(inference);
        outer
    }

    pub fn resume(&mut self, inference: Option<Inference>) {
        self.inference = inference;
    }

    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// How often a limit has been recorded, repeats included.
    pub fn limits_met(&self) -> usize {
        self.limits_met
    }

    /// The effect `kind` at the current place. The holes in `subject` give its source.
    pub fn effect(&self, kind: EffectKind, subject: &str, values: &Values) -> Effect {
        let Place {
            span,
            via,
            task,
            text,
        } = &self.place;
        let is_known = subject.is_known();
        // In the command's own Python or JavaScript an unknown name may pass, but not a padded one.
        let is_name = matches!(
            kind,
            EffectKind::Host { .. } | EffectKind::Module { .. } | EffectKind::Variable { .. }
        );
        let is_padded = is_name && !text.is_on_disk && subject.contains(is_overflow);
        Effect {
            kind,
            span: span.clone(),
            via: Arc::clone(via),
            scope: if is_padded {
                Scope::Command
            } else {
                text.scope
            },
            source: (!is_known).then(|| values.source(subject)).flatten(),
            task: task.clone(),
            variable: None,
            possible: None,
            is_internal: false,
            is_scratch: false,
            is_removal: false,
            value: None,
            situation: None,
            unveiled: None,
        }
    }

    /// Adds an effect, once for each place, and gives its position.
    pub fn add(&mut self, mut effect: Effect) -> Option<usize> {
        let (situation, value) = (effect.situation.take(), effect.value.take());
        let at = self.add_unplaced(effect)?;
        if situation.is_some() || value.is_some() {
            self.situate(at, situation, value);
        }
        Some(at)
    }

    /// Notes that the effect at `at` happens in this situation, and sets this value.
    pub fn situate(
        &mut self,
        at: usize,
        situation: Option<Arc<Situation>>,
        value: Option<Text>,
    ) -> Slot {
        (self.occasions).push(Occasion {
            at,
            situation,
            value,
        });
        Slot(self.occasions.len() - 1)
    }

    pub fn correct(&mut self, slot: Slot, situation: Arc<Situation>) {
        if let Some(occasion) = self.occasions.get_mut(slot.0) {
            occasion.situation = Some(situation);
        }
    }

    /// Adds an effect that is yet to be situated.
    pub fn add_unplaced(&mut self, mut effect: Effect) -> Option<usize> {
        match (&self.inference, &effect.kind) {
            (None, _) => {}
            // A guess is never unresolved, but giving it up is no secret either.
            (_, EffectKind::Unknown(Unknown::Limit(_))) => effect.scope = Scope::Script,
            (_, EffectKind::Unknown(_)) => return None,
            (inference, _) => effect.possible.clone_from(inference),
        }
        self.limits_met += usize::from(matches!(
            effect.kind,
            EffectKind::Unknown(Unknown::Limit(_))
        ));
        // A push is scratch work only if the run that makes it is.
        let is_in_scratch = self.taggable.is_some_and(|at| self.effects[at].is_scratch);
        let is_push = matches!(effect.kind, EffectKind::Push { .. });
        let is_run = matches!(effect.kind, EffectKind::Run { .. }) || (is_push && is_in_scratch);
        let position = self.position(&effect);
        if let Some(old) = position.and_then(|at| self.effects.get_mut(at)) {
            old.is_removal |= effect.is_removal;
            effect.is_removal = old.is_removal;
        }
        let taggable = match position {
            Some(at) if is_stronger(&effect, &self.effects[at]) => {
                self.effects[at] = effect;
                Some(at)
            }
            Some(at) if effect.is_scratch => Some(at),
            Some(at) => std::mem::take(&mut self.effects[at].is_scratch).then_some(at),
            None => {
                self.effects.push(effect);
                Some(self.effects.len() - 1)
            }
        };
        if is_run || is_push {
            self.taggable = taggable.filter(|_| is_run);
        }
        position.or(taggable)
    }

    pub fn forbid_tag(&mut self) {
        self.taggable = None;
    }

    pub fn may_tag(&self) -> bool {
        self.taggable.is_some()
    }

    /// Marks the latest run or push as work in a scratch repository.
    pub fn tag_as_scratch(&mut self) {
        if let Some(at) = self.taggable {
            self.effects[at].is_scratch = true;
        }
    }

    /// Where `effect` is in the list. If it is not, it must be the next that is added.
    fn position(&mut self, effect: &Effect) -> Option<usize> {
        let key = (&effect.span, effect.scope, &effect.kind);
        let is_same = |other: &Effect| (&other.span, other.scope, &other.kind) == key;
        let early = self.effects.iter().take(SEARCHED_IN_TURN).position(is_same);
        if early.is_some() || self.effects.len() < SEARCHED_IN_TURN {
            return early;
        }
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let at = *(self.by_hash.entry(hasher.finish())).or_insert(self.effects.len());
        self.effects.get(at).is_some_and(is_same).then_some(at)
    }

    /// All effects, once for each occasion. No repository is scratch in a command that could send it somewhere.
    pub fn finish(mut self) -> Vec<Effect> {
        let could_share = |effect: &Effect| {
            effect.possible.is_none()
                && matches!(
                    effect.kind,
                    EffectKind::Host { .. } | EffectKind::Unknown(_)
                )
        };
        if self.effects.iter().any(could_share) {
            (self.effects.iter_mut()).for_each(|effect| effect.is_scratch &= effect.is_removal);
        }
        let mut repeats = Vec::new();
        let mut seen = HashSet::new();
        for occasion in &self.occasions {
            let Some(effect) = self.effects.get_mut(occasion.at) else {
                continue;
            };
            let (situation, value) = (occasion.situation.clone(), occasion.value.clone());
            if effect.situation.is_none() && effect.value.is_none() {
                (effect.situation, effect.value) = (situation, value);
            } else if (&effect.situation, &effect.value) != (&situation, &value)
                && seen.insert(occasion)
            {
                let repeat = Effect {
                    situation,
                    value,
                    ..effect.clone()
                };
                repeats.push((occasion.at, repeat));
            }
        }
        if repeats.is_empty() {
            return self.effects;
        }
        let mut all = Vec::from_iter(self.effects.into_iter().enumerate().chain(repeats));
        all.sort_by_key(|(at, _)| *at);
        all.into_iter().map(|(_, effect)| effect).collect()
    }
}

/// Whether `new` can meet entries that the same effect from before cannot.
fn is_stronger(new: &Effect, old: &Effect) -> bool {
    (new.possible.is_some(), new.is_internal) < (old.possible.is_some(), old.is_internal)
}
