//! What guard is asked to judge.

/// One call that an agent proposes, and where it would happen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The call itself.
    pub call: Call,
    /// The absolute directory that it would run in. It need not exist.
    pub directory: String,
    /// The agent host that proposes it, as `--agent` names it.
    pub agent: Option<String>,
    /// Whether anything may come on its standard input. An agent host's shell tool gives nothing.
    pub has_input: bool,
}

/// The kinds of call that guard judges.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call {
    /// Text for a shell.
    Shell(String),
    /// A program and its arguments, started without a shell.
    Argv(Vec<String>),
    /// A web-fetch tool, with the URLs that it would open.
    Fetch(Vec<String>),
    /// A write, edit or patch tool, with the files that it would change.
    Write(Vec<String>),
    /// Such a tool, if it does more than change them.
    Edit {
        /// All the files that it would change.
        files: Vec<String>,
        /// Those that would be gone.
        removed: Vec<String>,
        /// Those of which it would show lines.
        shown: Vec<String>,
    },
    /// A read tool, with the files that it would show.
    Read(Vec<String>),
    /// A search tool, as the same search by `rg OPTIONS -- PATHS`.
    Search {
        /// The options of `rg`, with the pattern as `--regexp`.
        options: Vec<String>,
        /// The files and folders to search. With none, the directory is. `PATH/.` is the folder
        /// `PATH`, or else the one that holds it.
        paths: Vec<String>,
    },
    /// A tool that guard does not know, such as an MCP server's.
    Tool {
        /// Its name, which for an MCP tool is `mcp__SERVER__TOOL`.
        name: String,
        /// Its strings, each under the keys that lead to it, joined by dots. Those of a list
        /// stay together.
        arguments: Vec<(String, Vec<String>)>,
    },
    /// Text for a shell whose language guard cannot read.
    ForeignShell {
        /// The language, such as `PowerShell`.
        language: String,
        /// The text.
        code: String,
    },
}

impl Call {
    /// A write, or an edit if it does more.
    #[cfg(feature = "cli")]
    pub(crate) fn editing(files: Vec<String>, removed: Vec<String>, shown: Vec<String>) -> Self {
        if removed.is_empty() && shown.is_empty() {
            return Self::Write(files);
        }
        Self::Edit {
            files,
            removed,
            shown,
        }
    }
}

impl Request {
    /// A request for any kind of call.
    pub fn new(call: Call, directory: impl Into<String>) -> Self {
        let directory = directory.into();
        Self {
            call,
            directory,
            agent: None,
            has_input: false,
        }
    }

    /// The same request, from this agent host.
    #[must_use]
    pub fn by_agent(mut self, agent: impl Into<String>) -> Self {
        self.agent = Some(agent.into());
        self
    }

    /// A request for shell text.
    pub fn shell(command: impl Into<String>, directory: impl Into<String>) -> Self {
        Self::new(Call::Shell(command.into()), directory)
    }
}
