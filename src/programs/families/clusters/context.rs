//! The context that a client would act on, for a rule's conditions.

use super::*;
use crate::model::trust::Topic;

/// Says that the context is one that `find` gives, or else the client's `usual` one.
pub fn name(call: &mut Call, usual: Option<&str>, find: impl FnOnce(&mut Call) -> Vec<Text>) {
    if !call.around.asks(Topic::Context) {
        return;
    }
    let before = call.actions.len();
    let mut names: Vec<Option<Text>> = find(call).into_iter().map(Some).collect();
    let mut found = call.actions.iter().skip(before);
    let is_unread = found.any(|action| matches!(action, Action::Unread(_)));
    // With no home, as on another machine, the client's settings are not seen.
    let sees_settings = call
        .variable("HOME")
        .is_some_and(|home| !home.has_open_hole());
    if names.is_empty() {
        names.push(match is_unread || !sees_settings {
            true => Some(text::UNKNOWN.into()),
            false => usual.map(Text::from),
        });
    }
    call.whereabouts.context = names;
}

/// The possible contents of a file that holds only a name. An empty one stands for `usual`.
pub fn stored_in(call: &mut Call, file: &str, usual: &str) -> Vec<Text> {
    let contents = call.read(file);
    if contents.is_empty() && call.around.absolute(file).has_open_hole() {
        return vec![text::UNKNOWN.into()];
    }
    let names = (contents.iter()).map(|content| content.trim_start_matches('\u{FEFF}').trim());
    names
        .map(|name| if name.is_empty() { usual } else { name }.to_owned())
        .collect()
}

/// Keeps `content` in a file of the client's own, for later commands.
pub fn remember(call: &mut Call, file: &str, content: &str) {
    let (path, change) = (file.to_owned(), FileChange::Replace(content.to_owned()));
    call.actions.push(Action::Remember { path, change });
}
