//! The limits on one judgement. Past any of them the answer is a denial that names it.

use std::fmt;
use std::time::Duration;

/// The longest command, and the longest script that is read, in bytes.
pub const COMMAND_BYTES: usize = 1 << 20;
/// The longest hook payload, in bytes.
pub const PAYLOAD_BYTES: usize = 8 << 20;
/// The deepest nesting of compound commands, substitutions, calls and wrappers.
pub const DEPTH: usize = 64;
/// The time that one judgement may take.
pub const DEADLINE: Duration = Duration::from_secs(2);
/// The most commands in one text.
pub const COMMANDS: usize = 250_000;
/// The most commands and expansions that are followed.
pub const STEPS: usize = 1_500_000;
/// The most text that is built, parsed or read, in bytes.
pub const TEXT_BYTES: usize = 96 << 20;
/// The most words that braces may make of one word.
pub const WORDS: usize = 1 << 17;
/// The most files that are read.
pub const FILE_READS: usize = 1024;
/// The most values that are kept apart for one variable, word or command.
pub const VALUES: usize = 64;

/// A limit that a command went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`COMMAND_BYTES`]
    Size,
    /// [`DEPTH`]
    Depth,
    /// [`DEADLINE`]
    Time,
    /// [`COMMANDS`]
    Commands,
    /// [`STEPS`]
    Steps,
    /// [`TEXT_BYTES`]
    Text,
    /// [`WORDS`]
    Words,
    /// [`FILE_READS`]
    FileReads,
    /// More folders or projects than one program is followed into.
    Search,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(f, "the size limit of {} MiB", COMMAND_BYTES >> 20),
            Self::Depth => write!(f, "the limit of {DEPTH} levels of nesting"),
            Self::Time => write!(f, "the time limit of {} seconds", DEADLINE.as_secs()),
            Self::Commands => write!(f, "the limit of {COMMANDS} commands"),
            Self::Steps => write!(f, "the limit of {STEPS} steps"),
            Self::Text => write!(f, "the limit of {} MiB of expanded text", TEXT_BYTES >> 20),
            Self::Words => write!(f, "the limit of {WORDS} words from braces"),
            Self::FileReads => write!(f, "the limit of {FILE_READS} file reads"),
            Self::Search => write!(f, "the limit on the folders that are searched"),
        }
    }
}
