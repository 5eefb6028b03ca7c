//! A `log` that is not a file. The hook treats it as one that cannot be written, and still judges.

use std::iter::successors;

use crate::machine::{FileKind, MOST_LINKS, Machine};
use crate::model::path;
use crate::policy::{Entry, Fault, Problem};

pub(super) fn not_a_file(entry: Entry, machine: &dyn Machine) -> Option<Problem> {
    let log = entry.path(machine);
    let follow = |link: &String| {
        Some(path::absolute(
            path::parent(link)?,
            &machine.link_target(link)?,
        ))
    };
    let mut names = successors(Some(log.clone()), follow).take(MOST_LINKS);
    let (message, fix) = if entry.text().contains("://") {
        (
            "`log` is a URL, and guard opens no connection",
            "name a file, and have a log shipper send it on",
        )
    } else if entry.text() == "-" || names.any(|name| is_a_stream(&name)) {
        (
            "`log` is the hook's own output, which the agent host takes for its reply",
            "name a file",
        )
    } else if machine.kind(&log) == Some(FileKind::Folder) {
        ("`log` is a folder", "name a file in it")
    } else {
        return None;
    };
    Some(entry.problem(Fault::new(message, fix)))
}

fn is_a_stream(file: &str) -> bool {
    matches!(
        Vec::from_iter(file.split('/').skip(1))[..],
        ["dev", "stdin" | "stdout" | "stderr" | "tty"] | ["dev", "fd", _] | ["proc", .., "fd", _]
    )
}
