//! Becoming another program, which must find the process as guard did.

use std::ffi::{CString, OsString, c_int};
use std::fs::File;
use std::io;
use std::mem::zeroed;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::SeqCst;

use super::{CLOSED_STREAMS, FAULTS, IGNORED_SIGPIPE};

/// Makes `file` the standard input.
pub(in crate::cli) fn replace_input(file: &File) -> io::Result<()> {
    // SAFETY: both descriptors are open, and nothing owns the one that is replaced.
    match unsafe { libc::dup2(file.as_raw_fd(), libc::STDIN_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// All that [`super::arm`] changes and a new program would inherit.
pub(in crate::cli) struct Inherited {
    actions: Vec<(c_int, libc::sigaction)>,
    mask: libc::sigset_t,
    memory: libc::rlimit,
    timer: libc::itimerval,
}

impl Inherited {
    pub(super) fn note() -> Self {
        // SAFETY: each call only fills a plain C struct, for which all zeroes is a valid value.
        unsafe {
            let action_of = |signal| {
                let mut action = zeroed();
                libc::sigaction(signal, null(), &mut action);
                (signal, action)
            };
            let signals = FAULTS.into_iter().chain([libc::SIGXFSZ]);
            let mut inherited = Self {
                actions: signals.map(action_of).collect(),
                mask: zeroed(),
                memory: zeroed(),
                timer: zeroed(),
            };
            libc::sigprocmask(libc::SIG_BLOCK, null(), &mut inherited.mask);
            libc::getrlimit(libc::RLIMIT_AS, &mut inherited.memory);
            libc::getitimer(libc::ITIMER_REAL, &mut inherited.timer);
            inherited
        }
    }

    /// Puts everything back and runs `program` in this process. It returns only if that fails.
    pub(in crate::cli) fn hand_to(self, program: &str, argv: Vec<OsString>) -> io::Error {
        let argv: Result<Vec<_>, _> = (argv.into_iter())
            .map(|word| CString::new(word.into_vec()))
            .collect();
        let (Ok(program), Ok(argv)) = (CString::new(program), argv) else {
            return io::ErrorKind::InvalidInput.into();
        };
        let pointers = Vec::from_iter(argv.iter().map(|word| word.as_ptr()).chain([null()]));
        // SAFETY: the structs are those that the system gave, and `pointers` ends in null and holds
        // C strings that outlive the call. Nothing owns the streams that start-up opened.
        unsafe {
            libc::setitimer(libc::ITIMER_REAL, &self.timer, null_mut());
            libc::setrlimit(libc::RLIMIT_AS, &self.memory);
            libc::sigprocmask(libc::SIG_SETMASK, &self.mask, null_mut());
            for (signal, action) in &self.actions {
                libc::sigaction(*signal, action, null_mut());
            }
            if !IGNORED_SIGPIPE.load(SeqCst) {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            }
            for (stream, was_closed) in (0..).zip(&CLOSED_STREAMS) {
                if was_closed.load(SeqCst) {
                    libc::close(stream);
                }
            }
            libc::execv(program.as_ptr(), pointers.as_ptr());
        }
        io::Error::last_os_error()
    }
}
