//! What a command would do. Rules match these, never the command's spelling.

use std::ops::Range;
use std::sync::Arc;

use super::secret::Disclosure;
use super::situation::Situation;
use super::text::Text;
use crate::limits::Limit;

/// One thing that a command would do, and how guard got there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What would happen.
    pub kind: EffectKind,
    /// The bytes of the judged command that lead to it.
    pub span: Range<usize>,
    /// The wrappers, functions and scripts that it came through, outermost first.
    pub via: Arc<[String]>,
    /// The innermost of those that is a task, as in "`make migrate` (Makefile:12)".
    pub task: Option<Arc<str>>,
    /// Whose text it stands in.
    pub scope: Scope,
    /// Where the first unknown part of its subject comes from.
    pub source: Option<UnknownSource>,
    /// The variable whose value, which the command does not spell out, its host or module is made of.
    /// A denial names this in its place.
    pub variable: Option<String>,
    /// Why it may happen, if it is only inferred from a word that guard cannot explain.
    pub possible: Option<Inference>,
    /// Whether its host is a name in a container's own network, which a `*` entry does not meet.
    pub is_internal: bool,
    /// Whether it is git at work in a temporary repository, which the command makes and sends nowhere,
    /// or the removal of a file that the command has made.
    pub is_scratch: bool,
    /// Whether it is a write that removes the file, or moves it away.
    pub is_removal: bool,
    /// What a variable is set to, if a rule asks. It may be a secret, so nothing shows it.
    pub(crate) value: Option<Text>,
    /// Where it happens, if a rule asks.
    pub(crate) situation: Option<Arc<Situation>>,
    /// The effect as rules see it, if secrets' values have been taken out of this one.
    pub(crate) unveiled: Option<Box<Effect>>,
}

/// Who is handed an unexplained word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inference {
    /// The program, or the library call.
    pub taker: String,
    /// The variable whose value the word is, if it is not an argument.
    pub variable: Option<String>,
}

/// The kinds of effect. Any [`Text`] here may hold holes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectKind {
    /// A program or builtin runs. Calls of shell functions are followed instead.
    Run {
        /// The program and its arguments. One with a hole may stand for several, or for none.
        argv: Vec<Text>,
    },
    /// A module or package is run or imported.
    Module {
        /// Its name, without any version: `acme.internal.db`, `@acme/internal/db`.
        name: Text,
    },
    /// A file is run or sourced.
    Script {
        /// The file.
        path: FilePath,
    },
    /// A variable changes.
    Variable {
        /// Its name.
        name: Text,
        /// How it changes.
        change: VariableChange,
    },
    /// A host is contacted.
    Host {
        /// Its name or address, normalised as far as it is known.
        host: Text,
    },
    /// A file is created, changed, moved or removed.
    Write {
        /// The file.
        path: FilePath,
        /// Whether a folder there would be removed, moved or replaced with all that it holds.
        whole_tree: bool,
    },
    /// Files whose names are not known may come into a folder. Nothing is removed.
    Fill {
        /// The folder, which need not exist yet.
        path: FilePath,
    },
    /// A file is opened for its content.
    Read {
        /// The file.
        path: FilePath,
        /// Whether the files in a folder there would be opened too.
        whole_tree: bool,
    },
    /// A secret is printed, sent or left somewhere.
    Disclosure(Box<Disclosure>),
    /// A push changes or deletes a remote's branch.
    Push {
        /// Its name on the remote, without `refs/heads/`.
        branch: Text,
    },
    /// A database client gets a statement.
    Sql {
        /// The statement.
        statement: Text,
    },
    /// A tool that guard does not know is called.
    Tool {
        /// Its name, which for an MCP tool is `mcp__SERVER__TOOL` where the host allows.
        name: Text,
    },
    /// Something happens that guard cannot follow.
    Unknown(Unknown),
}

/// A file that a command names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FilePath {
    /// The path as the program receives it.
    pub written: Text,
    /// The path joined to the directory, with `.` and `..` removed. It starts with `/` or a hole.
    pub absolute: Text,
    /// The path with links resolved, if that is another one.
    pub resolved: Option<Text>,
}

/// How a variable changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableChange {
    /// It gets a value.
    Set,
    /// It is unset.
    Unset,
    /// It is no longer passed to programs.
    Unexport,
    /// It is dropped with the rest of the environment, as by `env -i`.
    Cleared,
}

/// What guard cannot follow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unknown {
    /// The code to run is not known.
    Code,
    /// An unknown value is spliced into code that is otherwise known.
    Splice,
    /// The program to run is not known.
    Program,
    /// The code is in a language or uses a form that guard does not read, named here.
    Unreadable(String),
    /// A client is told to follow HTTP redirects.
    Redirect,
    /// The code is not valid, for this reason.
    Invalid(String),
    /// Following the code would pass this limit.
    Limit(Limit),
}

/// Whose text an effect stands in, which decides the `[unresolved]` setting that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The command's own shell text, including any that it writes and then runs.
    Command,
    /// A script on disk, or Python or JavaScript.
    Script,
}

/// Where an unknown value comes from, so that a denial can say what to find out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownSource {
    /// The output of a command, cut to its leading plain words so that it holds no secret.
    Output(String),
    /// A download by this program.
    Download(String),
    /// A variable that is set neither in the environment nor in the command.
    Variable(String),
    /// A file that cannot be read.
    File(String),
    /// Standard input.
    Input,
    /// There are too many possible values.
    TooManyValues,
    /// A search of the disk that was cut short.
    Search,
}

#[cfg(test)]
impl From<EffectKind> for Effect {
    fn from(kind: EffectKind) -> Self {
        Self {
            kind,
            span: 0..1,
            via: [].into(),
            scope: Scope::Command,
            task: None,
            source: None,
            variable: None,
            possible: None,
            is_internal: false,
            is_scratch: false,
            is_removal: false,
            value: None,
            situation: None,
            unveiled: None,
        }
    }
}
