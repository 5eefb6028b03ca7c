//! A library's glob as a search, which is carried out only if one of its results is used.

use super::pattern::Pattern;
use crate::model::search::{Candidate, Search};
use crate::model::text::{Partial, Text};
use crate::model::truth::Truth;

const WILDCARDS: [char; 3] = ['*', '?', '['];

struct Segment {
    pattern: Pattern,
    takes_hidden: bool,
}

impl Segment {
    fn matches(&self, name: &str) -> bool {
        (self.takes_hidden || !name.starts_with('.')) && self.pattern.matches(name)
    }
}

/// The search for `glob`, unless that takes any name: a program mostly picks among those itself.
/// Without `takes_hidden`, no wildcard matches the dot that starts a name.
pub fn search(glob: &str, takes_hidden: bool) -> Option<Search> {
    let last = glob.rsplit('/').next().filter(|_| glob.is_known())?;
    last.contains(|c| !"*?.".contains(c)).then_some(())?;
    let (start, below) = match glob[..glob.find(WILDCARDS)?].rfind('/') {
        Some(end) => (&glob[..end.max(1)], &glob[end + 1..]),
        None => (".", glob),
    };
    let segments = |text: &str| {
        Vec::from_iter(text.split_terminator('/').map(|segment| Segment {
            pattern: Pattern::plain(segment),
            takes_hidden: takes_hidden || segment.starts_with('.'),
        }))
    };
    let (head, tail) = match below.split_once("**/") {
        Some((head, tail)) => (segments(head), Some(segments(tail))),
        None => (segments(below), None),
    };
    let choose = move |file: &Candidate| {
        let mut names = Vec::from_iter(file.path.rsplit('/').take(file.depth));
        names.reverse();
        let fits = |segments: &[Segment], names: &[&str]| {
            (segments.iter().zip(names)).all(|(segment, name)| segment.matches(name))
        };
        let is_on_way = fits(&head, &names);
        let (is_chosen, leads_on) = match &tail {
            None => (names.len() == head.len(), names.len() < head.len()),
            Some(tail) => (
                names.len() >= head.len() + tail.len()
                    && fits(tail, &names[names.len() - tail.len()..]),
                takes_hidden
                    || names.len() <= head.len()
                    || names.last().is_none_or(|name| !name.starts_with('.')),
            ),
        };
        let enters = is_on_way && leads_on && (file.kind == 'd' || file.depth == 0);
        (Truth::yes_if(is_on_way && is_chosen), enters)
    };
    let ending = last.rsplit(['*', '?', ']']).next();
    Some(Search {
        starts: vec![start.to_owned()],
        ending: ending.filter(|it| !it.is_empty()).map(Text::from),
        is_printed: false,
        prints_names: false,
        cost: 2 + glob.len() / 16,
        choose: Some(Box::new(choose)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chooses(glob: &str, takes_hidden: bool, path: &str) -> bool {
        let search = search(glob, takes_hidden).unwrap();
        let below = path.strip_prefix(&search.starts[0]).unwrap();
        let file = Candidate {
            path,
            depth: below.matches('/').count(),
            kind: 'f',
            has_content: &|| true,
        };
        search.choose.unwrap()(&file).0 == Truth::Yes
    }

    #[test]
    fn names_are_matched_at_their_depth() {
        assert!(chooses("a/*.csv", false, "a/b.csv"));
        assert!(!chooses("a/*.csv", false, "a/b/c.csv"));
        assert!(chooses("a/**/*.csv", false, "a/c.csv"));
        assert!(chooses("*/x/**/c*", false, "./a/x/b/c.csv"));
        assert!(!chooses("*/x/**/c*", false, "./a/y/b/c.csv"));
    }

    #[test]
    fn a_hidden_name_needs_its_dot_unless_the_library_takes_any() {
        assert!(chooses(".env*", false, "./.env"));
        assert!(!chooses("*env", false, "./.env"));
        assert!(chooses("*env", true, "./.env"));
    }

    #[test]
    fn a_glob_of_all_names_is_no_search() {
        assert!(search("a/**/*", true).is_none() && search("*.*", true).is_none());
    }
}
