//! Appending to the log's file.

use std::ffi::CString;
use std::io::{self, IoSlice};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::fs::{self, FileType, FlockOperation, Mode, OFlags, Stat};
use rustix::io::Errno;

use crate::machine::{self, System};
use crate::model::path;

/// Anyone who can open the log can hold its lock, so the wait for it is short.
const LOCK_TRIES: u32 = 100;
const LOCK_PAUSE: Duration = Duration::from_millis(1);
/// A pipe that nobody reads must not hold up the verdict.
const OPEN: OFlags = (OFlags::NOFOLLOW.union(OFlags::CLOEXEC))
    .union(OFlags::NONBLOCK)
    .union(OFlags::NOCTTY);

/// A place that records may be written to.
#[derive(Debug)]
pub(in crate::cli) struct Log(CString);

impl Log {
    /// The log at the absolute `path`, which need not exist yet.
    pub(in crate::cli) fn at(path: &str) -> io::Result<Self> {
        let mut file = path.to_owned();
        let mut found = fs::lstat(path).ok();
        if found.as_ref().map(kind) == Some(FileType::Symlink) {
            let folder = machine::resolve(&System, path::parent(path).unwrap_or("/"));
            file = machine::resolve(&System, path);
            if !std::path::Path::new(&file).starts_with(folder) {
                return Err(io::Error::other("it is a link out of its folder"));
            }
            found = fs::lstat(&file).ok();
        }
        match found.as_ref().and_then(objection) {
            Some(objection) => Err(io::Error::other(objection)),
            None => Ok(Self(CString::new(file)?)),
        }
    }

    /// Appends `line` in a single write, which the kernel keeps apart from those of other hooks.
    /// It allocates nothing, so a signal handler may call it.
    pub(in crate::cli) fn append(&self, line: &[u8]) -> io::Result<()> {
        let flags = OPEN | OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE;
        let log = fs::open(&*self.0, flags, Mode::RUSR | Mode::WUSR)?;
        // Without the lock, a line that another hook is still writing would look torn.
        for _ in 0..LOCK_TRIES {
            if fs::flock(&log, FlockOperation::NonBlockingLockExclusive) != Err(Errno::WOULDBLOCK) {
                break;
            }
            std::thread::sleep(LOCK_PAUSE);
        }
        let is_torn = self.last_byte(&log).is_some_and(|last| last != b'\n');
        let ending: &[u8] = if is_torn { b"\n" } else { b"" };
        let written = rustix::io::writev(&log, &[IoSlice::new(ending), IoSlice::new(line)])?;
        if written < ending.len() + line.len() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    /// `None` for an empty log, a pipe, or a log that this user may only write to.
    fn last_byte(&self, log: &OwnedFd) -> Option<u8> {
        let file = (fs::fstat(log).ok()).filter(|file| kind(file) == FileType::RegularFile)?;
        let last = u64::try_from(file.st_size).ok()?.checked_sub(1)?;
        let reader = fs::open(&*self.0, OPEN | OFlags::RDONLY, Mode::empty()).ok()?;
        let mut byte = [0];
        (rustix::io::pread(reader, &mut byte, last) == Ok(1)).then_some(byte[0])
    }
}

fn kind(file: &Stat) -> FileType {
    FileType::from_raw_mode(file.st_mode)
}

/// Why no record may go to `file`.
fn objection(file: &Stat) -> Option<&'static str> {
    let is = |other: Result<Stat, Errno>| {
        other.is_ok_and(|other| (other.st_dev, other.st_ino) == (file.st_dev, file.st_ino))
    };
    match kind(file) {
        FileType::RegularFile | FileType::Fifo => {
            is(fs::fstat(io::stdout())).then_some("it is the hook's own output")
        }
        _ => (!is(fs::stat("/dev/null"))).then_some("it is not a file"),
    }
}
