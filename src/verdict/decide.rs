//! The one place where yes, maybe and no become a verdict.

use std::cmp::Reverse;
use std::time::Instant;

use super::{Denial, ERROR, Finding, Judgement, UNPARSED, denial_for, line, wording};
use crate::limits::{DEADLINE, Limit, Outcome};
use crate::model::effect::{Effect, EffectKind, Scope, Unknown, UnknownSource};
use crate::model::path;
use crate::model::text::Partial;
use crate::model::truth::Truth;
use crate::policy::{Hit, Hits, Key, Problem, Response, Role, Rules, UNRESOLVED, is_catch_all};

/// Why an effect is denied or logged.
enum Ground<'a> {
    /// It surely meets this rule.
    Rule(Hit<'a>),
    /// It would meet this rule, but is only inferred.
    Possible(Hit<'a>),
    /// It consults a bad pattern or host list.
    Broken(Problem),
    Unparsed,
    /// It cannot be followed, or may meet this rule.
    Unresolved(Option<Hit<'a>>),
}

impl Ground<'_> {
    fn id(&self) -> &str {
        match self {
            Self::Rule(hit) | Self::Possible(hit) => hit.rule.id,
            Self::Broken(_) => ERROR,
            Self::Unparsed => UNPARSED,
            Self::Unresolved(_) => UNRESOLVED,
        }
    }

    fn hit(&self) -> Option<&Hit<'_>> {
        match self {
            Self::Rule(hit) | Self::Possible(hit) | Self::Unresolved(Some(hit)) => Some(hit),
            _ => None,
        }
    }

    /// The file of the rule, if it is a project's.
    fn project(&self) -> Option<&str> {
        let source = self.hit()?.rule.table.source;
        (source.role == Role::Project).then_some(&source.name)
    }

    /// Who speaks: the lowest. Any denial comes before all that ask. Then a definite match comes first, the policy before a project, and then
    /// the earliest effect. The rule's id settles a tie, so that the order of the rules does not.
    fn rank(&self, response: Response, effect: usize) -> impl Ord {
        let certainty = match self {
            Self::Rule(_) => 0,
            Self::Possible(_) => 1,
            Self::Broken(_) => 2,
            Self::Unparsed => 3,
            Self::Unresolved(_) => 4,
        };
        let among_rules = self.hit().map(|hit| {
            let is_doubt_of_a_pack = certainty > 1 && hit.rule.table.source.is_built_in();
            (is_doubt_of_a_pack, is_catch_all(hit.entry), hit.rule.id)
        });
        (
            Reverse(response),
            certainty,
            self.project().is_some(),
            effect,
            among_rules,
        )
    }

    fn denial(&self, response: Response, effect: &Effect) -> Denial {
        let (what, instead) = match self {
            Self::Rule(hit) | Self::Possible(hit) => wording::of_match(effect, hit),
            Self::Broken(problem) => return denial_for(problem),
            Self::Unparsed | Self::Unresolved(None) => wording::of_unknown(effect),
            Self::Unresolved(Some(hit)) => match hit.doubt {
                Some(condition) => wording::of_doubt(effect, hit, condition),
                None => wording::of_maybe(effect, hit),
            },
        };
        // A project's words must not pass for the policy's, whatever id its rule takes.
        let file = self.project().map(|file| line::subject(file) + ": ");
        let what = file.unwrap_or_default() + &what;
        Denial {
            source: self.hit().map(|hit| hit.rule.table.source.name.clone()),
            ..Denial::worded(response == Response::Ask, self.id(), &what, &instead)
        }
    }
}

/// Judges effects that took the time since `started` to find.
pub(crate) fn decide(mut effects: Vec<Effect>, rules: &Rules, started: Instant) -> Judgement {
    let mut findings: Vec<Finding> = Vec::new();
    let mut strongest: Option<(usize, Response, Ground)> = None;
    let mut excuses = Vec::new();
    let (mut is_late, mut given_up) = (false, Vec::new());
    for (index, effect) in effects.iter().enumerate() {
        let first_finding = findings.len();
        let mut hits = rules.hits(effect.unveiled.as_deref().unwrap_or(effect));
        if effect.unveiled.is_some() {
            hits.iter_mut().flatten().for_each(|hit| veil(hit, effect));
        }
        // What matching has given up is an effect too.
        let past = hits.iter().flatten().find_map(|hit| hit.past);
        given_up.extend(past.map(|limit| Effect {
            kind: EffectKind::Unknown(Unknown::Limit(limit)),
            ..effect.clone()
        }));
        for (response, ground) in grounds(effect, hits, rules) {
            if let Some(hit) = ground.hit().filter(|hit| hit.is_excused) {
                excuses.push((index, hit.rule.id.to_owned()));
                continue;
            }
            let finding = Finding {
                effect: index,
                rule: ground.id().to_owned(),
                denies: response >= Response::Ask,
                asks: response == Response::Ask,
            };
            let is_stronger = |(at, theirs, other): &(usize, Response, Ground)| {
                ground.rank(response, index) < other.rank(*theirs, *at)
            };
            if finding.denies && strongest.as_ref().is_none_or(is_stronger) {
                strongest = Some((index, response, ground));
            }
            if !findings[first_finding..].contains(&finding) {
                findings.push(finding);
            }
        }
        if matches!(&strongest, Some((_, Response::Deny, ground @ Ground::Rule(_))) if ground.project().is_none())
        {
            rules.searches_folders.set(false);
        }
        is_late = index % 32 == 31 && started.elapsed() > DEADLINE;
        if is_late {
            break;
        }
    }
    // What was left unjudged could hold a denial, which no person may overrule.
    let strongest = strongest.filter(|(_, response, _)| !is_late || *response == Response::Deny);
    let denial = strongest.map(|(index, response, ground)| Denial {
        span: Some(effects[index].span.clone()),
        ..ground.denial(response, &effects[index])
    });
    let denial = denial.or_else(|| {
        let (what, instead) = is_late.then(|| wording::of_limit(Limit::Time))?;
        Some(Denial::new(UNPARSED, &what, &instead))
    });
    excuses.sort_unstable();
    excuses.dedup();
    let mut excused = Vec::from_iter(excuses.iter().map(|(_, id)| id.clone()));
    excused.sort_unstable();
    excused.dedup();
    effects.append(&mut given_up);
    effects.iter_mut().for_each(|effect| effect.unveiled = None);
    Judgement {
        denial,
        effects,
        findings,
        excused,
        excuses,
    }
}

/// Has the hit name only what the effect shows, from which secrets' values have been taken out.
fn veil(hit: &mut Hit, effect: &Effect) {
    let shown = match &effect.kind {
        // Such a subject is the rule's own pattern.
        _ if hit.subject == hit.entry && !hit.entry.is_empty() && hit.matcher == Key::Commands => {
            return;
        }
        EffectKind::Run { argv } => argv.first().map_or("", |it| path::base_name(it)),
        EffectKind::Module { name: text }
        | EffectKind::Variable { name: text, .. }
        | EffectKind::Host { host: text }
        | EffectKind::Push { branch: text }
        | EffectKind::Sql { statement: text }
        | EffectKind::Tool { name: text } => text,
        EffectKind::Script { path }
        | EffectKind::Write { path, .. }
        | EffectKind::Fill { path }
        | EffectKind::Read { path, .. } => &path.absolute,
        EffectKind::Disclosure(_) | EffectKind::Unknown(_) => return,
    };
    if !shown.is_known() {
        (hit.subject, hit.inside) = (shown.to_owned(), None);
    }
}

/// Each ground on which the effect is denied or logged.
fn grounds<'a>(effect: &Effect, hits: Hits<'a>, rules: &Rules) -> Vec<(Response, Ground<'a>)> {
    let setting = |what: &Unknown| Some(rules.policy.unresolved(setting_for(what, effect.scope)?));
    let of_hit = |hit: Result<Hit<'a>, Problem>| match hit {
        Ok(hit) if effect.is_internal && is_catch_all(hit.entry) => {
            (Response::Allow, Ground::Rule(hit))
        }
        // An inference meets only an entry that names the thing, and is never unresolved.
        Ok(hit) if effect.possible.is_some() => {
            let setting = match hit.answer == Truth::Yes && !is_catch_all(hit.entry) {
                true => rules.policy.unresolved(Key::UnresolvedPossible),
                false => Response::Allow,
            };
            (hit.rule.action.min(setting), Ground::Possible(hit))
        }
        Ok(hit) if hit.answer == Truth::Yes => (hit.rule.action, Ground::Rule(hit)),
        Ok(hit) => {
            let is_searched = effect.source == Some(UnknownSource::Search) && hit.doubt.is_none();
            let limit = hit.past.or(is_searched.then_some(Limit::Search));
            let setting = setting(&limit.map_or(Unknown::Code, Unknown::Limit));
            let response = hit.rule.action.min(setting.unwrap_or(Response::Deny));
            (response, Ground::Unresolved(Some(hit)))
        }
        Err(problem) => (Response::Deny, Ground::Broken(problem)),
    };
    let mut grounds: Vec<_> = hits.into_iter().map(of_hit).collect();
    if let EffectKind::Unknown(what) = &effect.kind {
        // What is unknown is never treated more strictly than the rules that it could meet.
        let could_meet = rules.all.iter().filter(|rule| {
            let could_reach = |key| match what {
                Unknown::Redirect => matches!(key, Key::Hosts | Key::HostsFile),
                _ => key != Key::Tools,
            };
            rule.table.matchers().any(could_reach) && rules.could_apply(rule.table, effect)
        });
        let strictest = could_meet.fold(Response::Allow, |most, rule| most.max(rule.action));
        grounds.push(match setting(what) {
            Some(response) => (response.min(strictest), Ground::Unresolved(None)),
            None => (Response::Deny, Ground::Unparsed),
        });
    }
    grounds.retain(|(response, _)| *response != Response::Allow);
    grounds
}

/// The `[unresolved]` setting that decides about `what`, unless it is always denied.
fn setting_for(what: &Unknown, scope: Scope) -> Option<Key> {
    let outcome = match what {
        Unknown::Redirect => return Some(Key::UnresolvedRedirect),
        Unknown::Limit(limit) => limit.outcome(),
        Unknown::Invalid(_) => Outcome::Stops,
        _ => Outcome::Unresolved,
    };
    match (outcome, scope) {
        (Outcome::Denies | Outcome::Error, _) | (Outcome::Stops, Scope::Command) => None,
        (Outcome::CutsSearch, _) => Some(Key::UnresolvedSearch),
        (Outcome::Unread, _) | (_, Scope::Script) => Some(Key::UnresolvedScript),
        (Outcome::Unresolved | Outcome::Widens, Scope::Command) => Some(Key::UnresolvedCommand),
    }
}
