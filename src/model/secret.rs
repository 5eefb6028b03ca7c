//! Where a secret comes from, and where it would go. Nothing here holds its value.

use super::effect::FilePath;
use super::text::Text;

/// A secret that would get out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Disclosure {
    /// Where it comes from.
    pub secret: Secret,
    /// The variables, programs and files that have handled it by then, in order.
    pub through: Vec<Text>,
    /// Where it goes.
    pub sink: Sink,
}

/// Where a secret comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Secret {
    /// The inherited value of this variable.
    Variable(Text),
    /// This file, or lines of it.
    File(FilePath),
    /// One value from a file of `NAME=value` lines.
    Loaded {
        /// The file.
        file: FilePath,
        /// The name that the value has there.
        name: Text,
    },
    /// What this command prints.
    Output(Vec<Text>),
}

/// Where a secret goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sink {
    /// To the output that the agent sees.
    Printed,
    /// There too, because the shell prints each command that it runs.
    Traced,
    /// To this host.
    Host(Text),
    /// Into this file, where it is left.
    File(FilePath),
    /// Into a place that is no file, such as git's index.
    Store(&'static str),
}

impl Secret {
    /// The file that it comes from, if any.
    pub fn file(&self) -> Option<&FilePath> {
        match self {
            Self::File(file) | Self::Loaded { file, .. } => Some(file),
            Self::Variable(_) | Self::Output(_) => None,
        }
    }

    /// A short name for it. A command's arguments may be credentials, so only its program is named.
    pub(crate) fn name(&self) -> Text {
        match self {
            Self::Variable(name) => format!("${name}"),
            Self::File(file) => file.written.clone(),
            Self::Loaded { file, name } => format!("{name} from {}", file.written),
            Self::Output(argv) => {
                format!("the output of {}", argv.first().map_or("", Text::as_str))
            }
        }
    }
}

impl Sink {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Printed => "the output",
            Self::Traced => "the shell's trace",
            Self::Host(host) => host,
            Self::File(file) => &file.absolute,
            Self::Store(place) => place,
        }
    }
}

impl Disclosure {
    /// Each step from the source to the sink.
    pub(crate) fn path(&self) -> Vec<Text> {
        let steps = self.through.iter().cloned();
        let sink = self.sink.name().to_owned();
        [self.secret.name()]
            .into_iter()
            .chain(steps)
            .chain([sink])
            .collect()
    }
}
