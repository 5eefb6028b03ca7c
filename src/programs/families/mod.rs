//! The programs. A family's `mod.rs` holds its rows, and the files beside it their behaviours.
//!
//! A row lists every option that takes a value, where it can, and the common flags. An option
//! that it lacks is read both ways. Each row's examples are tests.

mod checkers;
mod clients;
mod clusters;
mod containers;
pub(super) mod databases;
mod environments;
mod fan_out;
mod files;
mod find;
pub(super) mod git;
mod http;
mod interpreters;
mod javascript;
mod keys;
mod make;
mod manifests;
mod migrations;
pub(super) mod python;
mod search;
mod ssh;
mod system;
mod task_runners;
mod testers;
mod text;
mod toolchains;
mod wrappers;

use super::catalog::spec::Spec;

/// What rows and behaviours are written in.
mod notation {
    pub use crate::formats::lines::setting;
    pub use crate::formats::regex::unmodelled;
    pub use crate::limits::Limit;
    pub(crate) use crate::model::action::{Action, Code, FileChange, Form, Outlet};
    pub use crate::model::effect::{Unknown, VariableChange};
    pub use crate::model::path::{self, FileKind};
    pub(crate) use crate::model::text::{self, Partial, Text, has_word};
    pub use crate::programs::call::contacts::{
        colon_fields, remote_host, server_of, without_scheme,
    };
    pub use crate::programs::call::contents::secret_words;
    pub use crate::programs::call::ignored::Ignores;
    pub use crate::programs::call::rest::{self, prefixed};
    pub use crate::programs::call::settings::Setting;
    pub use crate::programs::call::tasks::{self, Runner, Step};
    pub use crate::programs::call::{Call, with_arguments};
    pub(crate) use crate::programs::catalog::opt::{Opt, opt};
    pub use crate::programs::catalog::outline::{Matching, Outline};
    pub use crate::programs::catalog::role::{Dialect::*, Rest::*, Role, Role::*};
    pub use crate::programs::catalog::scan::{Item, Scan};
    pub use crate::programs::catalog::spec::{Note::*, *};
    pub use crate::programs::catalog::traits::{FirstWord::*, Network::*, Output::*, Trait::*};

    /// Only for programs to which `-h` means nothing else.
    pub const HELP: Spec = SHARED.flags("--help|-h");
}

/// The rows, under their headings in the manual.
pub const FAMILIES: &[(&str, &[Spec])] = &[
    ("Shells and interpreters", interpreters::ROWS),
    ("Wrappers", wrappers::ROWS),
    ("Wrappers for secrets and tools", environments::ROWS),
    ("Programs that run many commands", fan_out::ROWS),
    ("find", find::ROWS),
    ("Containers", containers::ROWS),
    ("Python runners and installers", python::ROWS),
    ("JavaScript runners and installers", javascript::ROWS),
    ("make", make::ROWS),
    ("Task runners", task_runners::ROWS),
    ("Other toolchains", toolchains::ROWS),
    ("Test runners", testers::ROWS),
    ("Linters and compilers", checkers::ROWS),
    ("System packages, services and look-ups", system::ROWS),
    ("Version control", git::ROWS),
    ("HTTP clients", http::ROWS),
    ("ssh and remote copies", ssh::ROWS),
    ("Network clients", clients::ROWS),
    ("Postgres, MySQL, Redis and MongoDB", databases::ROWS),
    ("Other databases", databases::shells::ROWS),
    ("Hosted databases", databases::hosted::ROWS),
    ("Migration tools and frameworks", migrations::ROWS),
    ("Clusters and clouds", clusters::ROWS),
    ("Keys and encryption", keys::ROWS),
    ("Search tools", search::ROWS),
    ("Programs that write files", files::ROWS),
    ("Programs that only handle text", text::ROWS),
];
