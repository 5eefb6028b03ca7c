//! Credentials that are known by their values.

use std::collections::BTreeSet;

use super::{MASK, is_constant};
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::Partial;
use crate::programs::Catalog;

/// A shorter value would be found in innocent words too.
const SHORTEST_TRACED: usize = 4;
const MOST_TRACED: usize = 64;

/// The values that reach a credential's place by any way, as through a variable, and those that the
/// policy's secret variables have here. The longest comes first.
pub(in crate::cli) struct Traced(Vec<String>);

impl Traced {
    pub(in crate::cli) fn of(effects: &[Effect], catalog: &Catalog) -> Self {
        let is_secret = catalog.secret_variables();
        let inherited = std::env::vars_os().filter(|(name, _)| is_secret(&name.to_string_lossy()));
        let mut secrets: Vec<String> = inherited.flat_map(|(_, it)| it.into_string()).collect();
        for effect in effects {
            if let EffectKind::Run { argv } = &effect.kind {
                let mut places = catalog.credentials_of(argv).places;
                places.sort_by_key(|(at, _)| *at);
                let is_open = |at: &usize| places.binary_search_by_key(at, |(at, _)| *at).is_err();
                let open: BTreeSet<&str> = (0..argv.len())
                    .filter(|at| !places.is_empty() && is_open(at))
                    .map(|at| &*argv[at])
                    .collect();
                // A password that is also the name of the program or the user is no secret elsewhere.
                let values = places.iter().map(|(at, secret)| &argv[*at][secret.clone()]);
                secrets.extend(values.filter(|it| !open.contains(it)).map(String::from));
            }
        }
        secrets.retain(|it| it.len() >= SHORTEST_TRACED && it.is_known());
        secrets.retain(|it| !MASK.contains(it) && !is_constant(it));
        secrets.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
        secrets.dedup();
        secrets.truncate(MOST_TRACED);
        Self(secrets)
    }

    pub(in crate::cli) fn hide(&self, text: &str) -> String {
        (self.0.iter()).fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }
}
