//! A call from the past, and judging it again.

use std::io;

use crate::cli::audit::Recorded;
use crate::judge::Guard;
use crate::machine::{FileKind, Machine, System};
use crate::model::request::Request;
use crate::verdict::Judgement;

pub(in crate::cli) struct Past {
    pub request: Request,
    /// What an audit log says about it.
    pub recorded: Option<Recorded>,
}

impl From<Request> for Past {
    fn from(request: Request) -> Self {
        let recorded = None;
        Self { request, recorded }
    }
}

impl Past {
    pub(in crate::cli) fn judge(&self, guard: &Guard) -> Judgement {
        match self.recorded.as_ref().and_then(|it| it.user.as_deref()) {
            Some(user) => guard.judge(&self.request, &AsUser(user)),
            None => guard.judge(&self.request, &System),
        }
    }
}

/// This machine with the log's user, whom a rule's `when.user` is about.
struct AsUser<'a>(&'a str);

impl Machine for AsUser<'_> {
    fn user(&self) -> Option<String> {
        Some(self.0.to_owned())
    }

    fn variable(&self, name: &str) -> Option<String> {
        System.variable(name)
    }

    fn variable_names(&self) -> Vec<String> {
        System.variable_names()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        System.kind(path)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        System.read(path, limit)
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        System.list(path, limit)
    }

    fn link_target(&self, path: &str) -> Option<String> {
        System.link_target(path)
    }

    fn own_program(&self) -> io::Result<Option<String>> {
        System.own_program()
    }
}
