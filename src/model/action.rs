//! What a program, or a piece of Python or JavaScript, asks of the world.
//!
//! `programs` and `inline` describe; the shell model carries the actions out in order, follows
//! the code that they start and records the effects.

use std::rc::Rc;

use super::effect::{Unknown, VariableChange};
use super::search::{LineTest, Search};
use super::situation::Whereabouts;
use super::text::{Text, UNKNOWN};
use super::trust::Topic;
use crate::limits::Limit;
use crate::model::path::FileKind;

/// One thing that a program does. Paths are as written, relative to its directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// Starts another program, whose output is this one's.
    Run { argv: Vec<Text>, launch: Launch },
    /// Runs code, with `args` as its arguments after its own name.
    Code {
        language: Language,
        code: Code,
        args: Vec<Text>,
        launch: Launch,
    },
    /// Runs or imports a module.
    Module(Text),
    /// Contacts a host, already normalised by [`crate::model::host`].
    Host(Text),
    /// Changes a variable outside any [`Launch`], as `os.environ` or `tmux setenv` does.
    Variable {
        name: Text,
        change: VariableChange,
        /// What it is set to, if that is known at all.
        value: Option<Text>,
    },
    /// Changes a file.
    Write { path: Text, change: FileChange },
    /// Does just what this other command would, which `commands` patterns meet as well.
    Equivalent(Vec<Text>),
    /// Keeps its own state in a file. Later commands see that, but no write is reported.
    Remember { path: Text, change: FileChange },
    /// Opens a file for its content, or with `tree` all that a folder holds.
    Read { path: Text, tree: bool },
    /// Lets out whatever secrets `text` holds, which may be lazy. It does nothing else, so the
    /// program's output and files are still what its other actions make them.
    Disclose { text: Text, form: Form, to: Outlet },
    /// Changes or deletes this branch of a remote.
    Push(Text),
    /// Hands a statement to a database.
    Sql(Text),
    /// Is a call of this tool, which guard does not know.
    Tool(Text),
    /// Works there. It comes before the actions that it is true of.
    Situated(Whereabouts),
    /// Writes to standard output. With no `Print`, `Run` or `Code`, the output is unknown.
    Print(Text),
    /// Does something that cannot be followed. The holes in `cause` say why.
    Unknown { what: Unknown, cause: Text },
    /// Takes these words, whose meaning is not known. `taker` is a library call, or else the program.
    Unexplained {
        taker: Option<Text>,
        words: Vec<Text>,
    },
    /// Can run any code, which gets the variables of this launch.
    Inherit(Launch),
    /// Does something because a task file says so.
    Task(TaskLine, Box<Action>),
    /// Depends on a script or settings on disk that are left unread, in whole or in part.
    Unread(Unknown),
    /// Works on nothing but a repository that the command has made to try something out.
    /// It comes before all other actions.
    Scratch,
}

/// What a program makes of the text that it lets out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// It keeps the lines as they are, so a later filter can still pick among them.
    Lines,
    /// It encodes, packs, cuts or rearranges the text.
    Changed,
    /// It is not known whether any of the text comes out.
    Possible,
}

/// Where a program lets text out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outlet {
    Output,
    Errors,
    /// Into this file, after the action that writes it.
    File(Text),
    /// To these hosts, already normalised. None stands for one that is not known.
    Hosts(Vec<Text>),
    /// Into a place that no rule can name, such as "git's index" or "the clipboard".
    Store(&'static str),
}

impl Action {
    pub fn whereabouts(&self) -> Option<&Whereabouts> {
        match self {
            Self::Situated(whereabouts) => Some(whereabouts),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Shell,
    Python,
    /// TypeScript too.
    JavaScript,
    /// A language that is not read, such as Ruby: known code passes, downloaded code does not.
    Other,
    /// A shell that is not read, such as PowerShell: code in the command is unresolved.
    ForeignShell(&'static str),
}

/// A place in a task file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TaskLine {
    /// The runner and the task, as in `make migrate`.
    pub command: Text,
    pub file: Text,
    /// From 1, or 0 if it is not known.
    pub line: usize,
}

/// The name of inline code whose value is printed, as by `node -p`.
pub(crate) const PRINTS_RESULT: &str = "-p";

/// Where code comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    /// An argument. `name` is a shell's `$0`.
    Inline { text: Text, name: Option<Text> },
    /// Text that the program found in a file on disk, such as a script in `package.json`.
    Configured(Text),
    /// A script file.
    File(Text),
    /// Standard input.
    Stdin,
}

/// How a child process differs from its parent. The shell model reports the changed variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Launch {
    pub directory: Option<Text>,
    /// Starts from an empty environment, as `env -i` does.
    pub clear_environment: bool,
    pub unset: Vec<Text>,
    pub set: Vec<(Text, Text)>,
    /// The names in `set` whose values count only where a row reads them, as a task file's own do.
    pub explained: Vec<Text>,
    /// Variables handed on unchanged to a child that runs `elsewhere`.
    pub pass: Vec<Text>,
    /// Runs on another machine or in a container, without this one's files and variables.
    pub elsewhere: bool,
    /// Runs in a container, beside the compose services of these names.
    pub container: Option<Vec<Text>>,
    /// What the child reads, if not its parent's standard input.
    pub stdin: Option<Text>,
    /// It is a shell that prints each command before it runs it, as under `bash -x`.
    pub traces: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileChange {
    /// The file now holds this text.
    Replace(Text),
    Append(Text),
    /// The file, or with `tree` the folder, becomes a copy of `from`.
    Copy {
        from: Text,
        tree: bool,
    },
    /// `from` is moved here. That reports a write to both paths.
    Move {
        from: Text,
    },
    /// The path becomes a link to `target`, which is relative to the link's folder.
    Link {
        target: Text,
    },
    Remove {
        tree: bool,
    },
    MakeFolder,
    /// The file's times change, or its content in a way that is not modelled.
    Touch,
    /// Its mode, owner or attributes change.
    Mode,
}

/// Turns known input into a program's output, or gives `None` if that cannot be known.
pub(crate) type Transform = Rc<dyn Fn(&str) -> Option<Text>>;

/// Turns a file's known content into what an edit leaves, or says why that cannot be followed.
pub(crate) type Edit = Rc<dyn Fn(&str) -> Result<Text, Unknown>>;

/// What a program can see. Content is lazy: a file is read only when [`Self::settle`] needs it.
pub(crate) trait Surroundings {
    /// The possible values of an exported variable. Empty if it is not set.
    fn variable(&mut self, name: &str) -> Vec<Text>;
    /// Whether a variable has only the value that guard itself inherited.
    fn is_inherited(&mut self, _name: &str) -> bool {
        false
    }
    /// The names of all exported variables.
    fn variable_names(&mut self) -> Vec<Text>;
    /// `path` joined to the program's directory and normalised.
    fn absolute(&mut self, path: &str) -> Text;
    /// What is at `path`, counting what the command has written so far.
    fn file_kind(&mut self, path: &str) -> Option<FileKind>;
    /// Up to `most` names in a folder, counting what the command has written.
    fn names_in(&mut self, _folder: &str, _most: usize) -> Vec<Text> {
        Vec::new()
    }
    /// Whether the command has made the folder at `path`, within a new temporary folder.
    fn is_scratch(&mut self, _path: &str) -> bool {
        false
    }
    /// Lazy text for the content of a file; `/dev/stdin` and `/dev/fd/N` work too.
    fn content(&mut self, path: &str) -> Text;
    /// Whether settled `content` lacks a file because that is too large to be read.
    fn is_too_large(&mut self, _content: &str) -> bool {
        false
    }
    /// Whether the file at `path` may hold `text`. This counts as no read, so thousands can be sifted.
    fn may_hold(&mut self, _path: &str, _text: &str) -> bool {
        true
    }
    /// A binary file, unless the command has changed it or it is too large.
    fn bytes(&mut self, _path: &str) -> Option<Vec<u8>> {
        None
    }
    /// The files under `folder` that a `reads` or `secrets` rule is about, as paths that start with
    /// it. The program opens those for which `opens` holds; it gets the path below `folder`. They
    /// are reported as read. Without such rules nothing is searched.
    fn visit(&mut self, _folder: &str, _opens: &dyn Fn(&str) -> bool) -> Vec<Text> {
        Vec::new()
    }
    /// A `NAME=value` line for each exported variable if one of them is a secret, or else nothing.
    fn environment(&mut self) -> Text {
        Text::new()
    }
    /// A new hole for something unknown that is made from `text`, and so holds its secrets.
    fn made_from(&mut self, _text: &str, _form: Form) -> Text {
        self.unknown_output()
    }
    /// Lazy text for standard input.
    fn stdin(&mut self) -> Text;
    /// Whether standard input is a pipe or a file.
    fn is_fed(&mut self) -> bool {
        true
    }
    /// Lazy text for `transform` applied to `input`, which may itself be lazy.
    fn defer(&mut self, input: Text, transform: Transform) -> Text;
    /// Lazy text for `content` after `edit`. If that cannot be followed, the text stays the old one,
    /// and any use of it is reported as unread.
    fn defer_edit(&mut self, content: Text, edit: Edit) -> Text {
        self.defer(content, Rc::new(move |old| edit(old).ok()))
    }
    /// The possible values of lazy text, at least one. What cannot be known is left as holes.
    fn settle(&mut self, lazy: &str) -> Vec<Text>;
    /// Carries out `actions` at once.
    fn carry_out(&mut self, _actions: Vec<Action>) {}
    /// Carries out `action` at once, and gives the possible values of what it prints.
    fn output_of(&mut self, _action: Action) -> Vec<Text> {
        vec![self.unknown_output()]
    }
    /// Whether any rule is about this.
    fn asks(&mut self, _topic: Topic) -> bool {
        false
    }
    /// Whether a program of this name has a row.
    fn knows_program(&mut self, _name: &str) -> bool {
        true
    }
    /// Whether the policy has the script or task file at `path` run unread.
    fn is_trusted(&mut self, _path: &str) -> bool {
        false
    }
    /// The steps that the current text may still take.
    fn steps_left(&mut self) -> usize {
        Limit::Steps.most()
    }
    fn spend(&mut self, _steps: usize) {}
    /// A new hole for something that this program prints or works out.
    fn unknown_output(&mut self) -> Text;
    /// A new hole for what this program downloads.
    fn download(&mut self) -> Text;
    /// A new hole for a name that the system picks.
    fn picked_name(&mut self) -> Text;
    /// Text for any one result of this program's `search`.
    fn found(&mut self, search: Search) -> Text {
        search.result(self.unknown_output().chars().next().unwrap_or(UNKNOWN))
    }
    /// Text for any one match of a library's `glob`, if that asks for certain names.
    fn matched(&mut self, _glob: &str, _takes_hidden: bool) -> Option<Text> {
        None
    }
    /// If standard input is the paths that a search prints: text for any one that passes the `test`.
    fn kept_results(&mut self, _test: &dyn Fn() -> Option<LineTest>) -> Option<Text> {
        None
    }
    /// The files that a search surely gives, if `text` is its result or holds a result's content.
    /// Then whether the search was cut short.
    fn found_files(&mut self, _text: &str) -> (Vec<Text>, bool) {
        (Vec::new(), false)
    }
    /// A hole for the first folder on `PATH` that holds the program `name`, or for any that does.
    fn folder_on_path(&mut self, _name: &str, _is_any: bool) -> Text {
        self.picked_name()
    }
}
