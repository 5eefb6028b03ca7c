//! From a command line to actions, however the options that a row lacks are read.

use super::contacts::Contacts;
use super::{Call, contents};
use crate::limits::Limit;
use crate::model::action::{Action, Code, Launch, Surroundings};
use crate::model::effect::Unknown;
use crate::model::situation::Whereabouts;
use crate::model::text::{Partial, Text};
use crate::programs::catalog::table::Row;
use crate::programs::catalog::traits::Trait;
use crate::programs::catalog::{Catalog, scan};
use crate::programs::families::databases::urls;
use crate::programs::families::python::entry_points;

/// What a program would do with `words`. With no row, all of them are unexplained.
pub fn actions(
    catalog: &Catalog,
    program: &str,
    words: &[Text],
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let Some(row) = catalog.find(program) else {
        let mut contacts = Contacts::default();
        let handed = unexplained(catalog, words, &mut contacts);
        let sent = contents::sent_to(contacts.receivers(), words, around);
        contacts.add_proxies(false, around);
        let inherited = Action::Inherit(Launch::default());
        let own = entry_points::actions(".", program, words, around);
        let server = urls::named_servers(words, around);
        let situated = (!server.is_empty()).then(|| {
            Action::Situated(Whereabouts {
                server,
                ..Whereabouts::default()
            })
        });
        let actions = situated.into_iter().chain(contacts.into_actions());
        let actions = actions.chain(sent).chain(own).chain(handed);
        return actions.chain([inherited]).collect();
    };
    let commands = words.split(|word| word == ";" && row.traits().has(Trait::Chained));
    commands
        .flat_map(|words| every_reading(catalog, program, row, words, around))
        .collect()
}

/// Hands `words` on to be inferred from. Those that are whole URLs are surely contacted.
pub fn unexplained(catalog: &Catalog, words: &[Text], contacts: &mut Contacts) -> Option<Action> {
    (catalog.possible_urls(words).into_iter()).for_each(|word| contacts.argument(word));
    let (taker, words) = (None, words.to_vec());
    (!words.is_empty()).then_some(Action::Unexplained { taker, words })
}

/// The actions of the likeliest reading of `words`, and the definite ones of each other reading.
fn every_reading(
    catalog: &Catalog,
    program: &str,
    row: Row,
    words: &[Text],
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let likeliest = scan::scan(row, words, &[]);
    let is_scratch = row
        .matching()
        .is_scratch
        .is_some_and(|stays| stays(&likeliest, around));
    let mut actions = Vec::from_iter(is_scratch.then_some(Action::Scratch));
    actions.extend(Call::perform(catalog, program, &likeliest, around));
    let mut pending: Vec<Vec<usize>> = likeliest.doubts.iter().map(|&at| vec![at]).collect();
    let mut readings = 1;
    while let Some(skipped) = pending.pop() {
        readings += 1;
        if readings > Limit::Readings.most() {
            let what = Unknown::Limit(Limit::Readings);
            let cause = Text::new();
            actions.push(Action::Unknown { what, cause });
            break;
        }
        let reading = scan::scan(row, words, &skipped);
        let later = (reading.doubts.iter()).filter(|&at| Some(at) > skipped.last());
        pending.extend(later.map(|&at| [&skipped[..], &[at]].concat()));
        for action in Call::perform(catalog, program, &reading, around) {
            if is_definite(&action) && !actions.contains(&action) {
                actions.push(action);
            }
        }
    }
    actions
}

/// Whether `action` is worth reporting from a mere guess, which must leave nothing unresolved.
fn is_definite(action: &Action) -> bool {
    match action {
        Action::Run { argv, .. } => argv.first().is_some_and(|name| !name.has_open_hole()),
        Action::Code { code, .. } => match code {
            Code::Inline { text, .. } | Code::File(text) => !text.has_open_hole(),
            Code::Configured(_) | Code::Stdin => true,
        },
        Action::Module(name) | Action::Host(name) | Action::Variable { name, .. } => {
            !name.is_wholly_unknown()
        }
        Action::Sql(_) => true,
        Action::Task(_, action) => is_definite(action),
        _ => false,
    }
}
