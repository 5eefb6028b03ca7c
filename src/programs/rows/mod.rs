//! The programs, as data. [`super::spec`] gives the notation.
//!
//! A row lists every option that takes a value, where it can, and the common flags. An option
//! that it lacks is read both ways. Each row's examples are tests.

mod clients;
mod clusters;
mod containers;
mod fan_out;
mod git;
mod http;
mod interpreters;
mod javascript;
mod python;
mod text;
mod toolchains;
mod wrappers;
mod writers;

use super::spec::Family;

/// What every file of rows uses.
mod notation {
    pub(super) use crate::programs::behaviour::Behaviour as B;
    pub(super) use crate::programs::role::{Dialect::*, Rest::*, Role, Role::*};
    pub(super) use crate::programs::spec::{Family, Options, Spec, Traits, gnu, row, text};

    /// Only for programs to which `-h` means nothing else.
    pub(super) const HELP: (Role, &str) = (Flag, "--help|-h");
}

pub(super) const FAMILIES: &[Family] = &[
    interpreters::FAMILY,
    wrappers::FAMILY,
    fan_out::FAMILY,
    containers::FAMILY,
    python::FAMILY,
    javascript::FAMILY,
    toolchains::FAMILY,
    git::FAMILY,
    http::FAMILY,
    clients::FAMILY,
    clusters::FAMILY,
    writers::FAMILY,
    text::FAMILY,
];
