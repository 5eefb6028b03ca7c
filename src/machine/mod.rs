//! The environment and files that a judgement may look at.

mod memory;
mod system;

use std::io;
use std::time::SystemTime;

pub use memory::Memory;
pub use system::System;

pub use crate::model::path::FileKind;

/// Read-only access to a machine. All paths are absolute.
pub trait Machine {
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;
    /// The names of all environment variables.
    fn variable_names(&self) -> Vec<String>;
    /// What is at `path`, if anything.
    fn kind(&self, path: &str) -> Option<FileKind>;
    /// Up to `limit` bytes from the start of a regular file. Anything else is an error.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;
    /// Hands over what [`Self::read`] would give, in pieces, which need not all be in memory at once.
    fn read_in_pieces(
        &self,
        path: &str,
        limit: usize,
        take: &mut dyn FnMut(&[u8]),
    ) -> io::Result<()> {
        self.read(path, limit).map(|content| take(&content))
    }
    /// Up to `limit` names in a folder, in no order.
    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>>;
    /// The target of `path`, if it is a symbolic link.
    fn link_target(&self, path: &str) -> Option<String>;
    /// Whether a quick look shows that nothing is at `path`, not even a link.
    fn is_plainly_absent(&self, _path: &str) -> bool {
        false
    }
    /// The path of the program that judges, if it runs on this machine.
    fn own_program(&self) -> io::Result<Option<String>> {
        Ok(self.link_target("/proc/self/exe"))
    }
    /// The name of the user that the judging program runs as.
    fn user(&self) -> Option<String> {
        None
    }
    /// The time, by which exceptions expire.
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }
}

/// Linux gives up after as many links.
pub(crate) const MOST_LINKS: usize = 40;

/// `path` with every link on `machine` resolved. The file need not exist.
pub(crate) fn resolve(machine: &dyn Machine, path: &str) -> String {
    resolve_with(path, |step| machine.link_target(step))
}

/// `path` with every link that `link_target` knows resolved, as the kernel would walk it.
pub(crate) fn resolve_with(
    path: &str,
    mut link_target: impl FnMut(&str) -> Option<String>,
) -> String {
    let mut resolved = String::new();
    let mut rest = path.to_owned();
    let mut next = 0;
    let mut links = 0;
    while let Some(segment) = rest.get(next..).and_then(|tail| tail.split('/').next()) {
        next += segment.len() + 1;
        let folder_end = resolved.len();
        match segment {
            "" | "." => continue,
            ".." => {
                resolved.truncate(resolved.rfind('/').unwrap_or(0));
                continue;
            }
            _ => resolved.extend(["/", segment]),
        }
        if links < MOST_LINKS
            && let Some(target) = link_target(&resolved)
        {
            links += 1;
            resolved.truncate(if target.starts_with('/') {
                0
            } else {
                folder_end
            });
            rest = format!("{target}/{}", rest.get(next..).unwrap_or(""));
            next = 0;
        }
    }
    if resolved.is_empty() {
        "/".to_owned()
    } else {
        resolved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_dot_applies_after_the_link() {
        let machine = Memory::new().with_link("/app/ops", "acme/internal");
        assert_eq!(resolve(&machine, "/app/ops/../x"), "/app/acme/x");
    }

    #[test]
    fn a_link_loop_ends() {
        let machine = Memory::new().with_link("/a", "/b").with_link("/b", "/a");
        assert_eq!(machine.kind("/a"), None);
    }
}
