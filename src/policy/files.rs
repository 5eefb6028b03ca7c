//! Where the files of a policy lie, and reading them.

use std::io::{self, ErrorKind};

use super::problem::{Fault, Problem};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::model::path;

pub(crate) const SYSTEM_POLICY: &str = "/etc/guard/policy.toml";

/// The path of the user's policy, which need not exist.
pub(super) fn user_policy(machine: &dyn Machine) -> Option<String> {
    let named = machine.variable("XDG_CONFIG_HOME");
    let folder = named.filter(|folder| folder.starts_with('/'));
    let folder = folder.or_else(|| Some(home(machine)? + "/.config"))?;
    Some(path::absolute(&folder, "guard/policy.toml"))
}

/// The path of the lock for the policy file `name`.
pub(super) fn lock_beside(name: &str) -> String {
    [name, ".lock"].concat()
}

/// The whole of a file that stays within `limit`.
pub(super) fn read(machine: &dyn Machine, path: &str, limit: Limit) -> io::Result<Vec<u8>> {
    let bytes = machine.read(path, limit.most() + 1)?;
    if bytes.len() > limit.most() {
        return Err(io::Error::other(format!("it is larger than {limit}")));
    }
    Ok(bytes)
}

/// Reads a file unless it is surely absent. A dangling link is a file that was meant to be there,
/// and a folder that cannot be searched may hold one.
pub(super) fn read_if_present(machine: &dyn Machine, path: &str) -> Option<io::Result<Vec<u8>>> {
    if machine.is_plainly_absent(path) {
        return None;
    }
    match read(machine, path, Limit::PolicySize) {
        Err(error) if is_absence(&error) && machine.link_target(path).is_none() => None,
        outcome => Some(outcome),
    }
}

pub(super) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Why `what` could not be read.
pub(super) fn unreadable(what: &str, error: &io::Error) -> Fault {
    if is_absence(error) {
        let fix = "create the file or correct its path";
        Fault::new(format!("{what} does not exist"), fix)
    } else {
        let fix =
            "make it a regular file that guard's user can read, in folders that it can search";
        Fault::new(format!("{what} cannot be read: {error}"), fix)
    }
}

/// Refuses UTF-16, which some Windows tools write, with or without a byte order mark.
pub(super) fn refuse_utf16(file: &str, bytes: &[u8]) -> Result<(), Problem> {
    match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, _, ..] | [_, 0, ..] => {
            Err(Fault::new("the file is saved as UTF-16", "save it as UTF-8").in_file(file))
        }
        _ => Ok(()),
    }
}

pub(super) fn decode(file: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    refuse_utf16(file, &bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let start = error.utf8_error().valid_up_to();
        let text = String::from_utf8_lossy(error.as_bytes());
        Fault::new("the file is not valid UTF-8", "save it as UTF-8").at(file, &text, start..start)
    })
}

pub(super) fn home(machine: &dyn Machine) -> Option<String> {
    machine
        .variable("HOME")
        .filter(|home| home.starts_with('/'))
}

/// The absolute path that a file in `folder` means by `written`.
pub(super) fn locate(machine: &dyn Machine, folder: &str, written: &str) -> String {
    let under_home = written.strip_prefix("~/");
    match under_home.and_then(|rest| Some((home(machine)?, rest))) {
        Some((home, rest)) => path::absolute(&home, rest),
        None => path::absolute(folder, written),
    }
}

/// `file` as seen from `folder`, if it lies under it.
pub(crate) fn under<'a>(folder: &str, file: &'a str) -> Option<&'a str> {
    (file.strip_prefix(folder.trim_end_matches('/'))?).strip_prefix('/')
}
