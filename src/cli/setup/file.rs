//! Replacing a file in one step, unless someone else got there first.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;
use std::time::Duration;

use crate::machine::{Machine, System, resolve};

const LARGEST: usize = 16 << 20;
/// Anyone who can list a folder can hold its lock, so the wait for it ends.
const LOCK_TRIES: u32 = 3000;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// The text of a regular file, or `None` if there is no such file.
pub(super) fn read(path: &str) -> Result<Option<String>, String> {
    match System.read(path, LARGEST + 1) {
        Ok(bytes) if bytes.len() > LARGEST => Err(format!("{path} is too large")),
        Ok(bytes) => {
            (String::from_utf8(bytes).map(Some)).map_err(|_| format!("{path} is not UTF-8"))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {path}: {error}")),
    }
}

/// A file as it was read and as it is to be. `None` is no file.
pub(super) struct Change {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    /// The removal of the file at `path`, until `after` is set.
    pub(super) fn of(path: String) -> Result<Self, String> {
        let (before, after) = (read(&path)?, None);
        Ok(Self {
            path,
            before,
            after,
        })
    }

    /// Makes the change. What is created `for_everyone` is readable whatever the umask.
    pub(super) fn apply(&self, for_everyone: bool) -> Result<(), String> {
        self.write(for_everyone)
            .map_err(|error| format!("cannot change {}: {error}", self.path))
    }

    fn write(&self, for_everyone: bool) -> io::Result<()> {
        // A link, as into a repository of dotfiles, stays a link.
        let target = resolve(&System, &self.path);
        let Some(text) = &self.after else {
            self.check_unchanged()?;
            return fs::remove_file(target);
        };
        let folder = Path::new(&target).parent().unwrap_or(Path::new("/"));
        create_folders(folder, for_everyone)?;
        let mut new = tempfile::Builder::new()
            .prefix(".guard-")
            .permissions(Permissions::from_mode(0o644))
            .tempfile_in(folder)?;
        if let Ok(old) = fs::metadata(&target) {
            fchown(new.as_file(), Some(old.uid()), Some(old.gid()))?;
            new.as_file().set_permissions(old.permissions())?;
        } else if for_everyone {
            (new.as_file()).set_permissions(Permissions::from_mode(0o644))?;
        }
        new.write_all(text.as_bytes())?;
        new.as_file().sync_all()?;
        self.check_unchanged()?;
        new.persist(target)?;
        Ok(())
    }

    fn check_unchanged(&self) -> io::Result<()> {
        let is_unchanged = read(&self.path).map_err(io::Error::other)? == self.before;
        let refusal = || io::Error::other("it changed meanwhile; run the command again");
        is_unchanged.then_some(()).ok_or_else(refusal)
    }
}

/// Waits until no other guard is changing the settings in `folder`, and keeps them all out until
/// the result is dropped. The folder itself is locked, so no file is left behind.
pub(super) fn lock(folder: &str, for_everyone: bool) -> Result<File, String> {
    let locked = || {
        create_folders(Path::new(folder), for_everyone)?;
        let handle = File::open(folder)?;
        for _ in 0..LOCK_TRIES {
            // Some network file systems lock no folder. A change is still checked as it is made.
            if !matches!(handle.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(handle);
            }
            std::thread::sleep(LOCK_PAUSE);
        }
        Err(io::Error::other("another process holds its lock"))
    };
    locked().map_err(|error| format!("cannot change {folder}: {error}"))
}

fn create_folders(folder: &Path, for_everyone: bool) -> io::Result<()> {
    let missing: Vec<&Path> = folder.ancestors().take_while(|at| !at.exists()).collect();
    fs::create_dir_all(folder)?;
    for created in missing.into_iter().filter(|_| for_everyone) {
        fs::set_permissions(created, Permissions::from_mode(0o755))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = format!("{}/settings.json", folder.path().display());
        fs::write(&path, "theirs").unwrap();
        for (before, after) in [
            (Some("old"), Some("ours")),
            (None, Some("ours")),
            (Some("old"), None),
        ] {
            let change = Change {
                path: path.clone(),
                before: before.map(str::to_owned),
                after: after.map(str::to_owned),
            };
            assert!(change.apply(false).unwrap_err().contains("meanwhile"));
            assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
