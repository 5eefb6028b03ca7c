//! What an option or an operand means to its program.

use super::described::Meaning;
use crate::model::action::Language;

/// The meaning of an option or an operand. Roles hold no pointers: see [`super::table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An option without a value.
    Flag,
    /// A flag after which the program runs nothing, such as `bash -n`.
    Inert,
    /// A flag that undoes [`Role::Inert`].
    Active,
    /// A flag after which modules that options name are still loaded, but the script is not run.
    LoadsOnly,
    /// A flag that empties the child's environment.
    ClearEnvironment,
    /// A flag that follows HTTP redirects.
    Redirect,
    /// A flag after which standard input is a credential, such as `sudo -S`.
    AsksCredential,
    /// A flag that makes the next operand the start of this [`Rest`].
    FlagBefore(Rest),

    /// A value that guard ignores.
    Value,
    /// A value that the row's behaviour reads.
    Parameter,
    /// A password or a token. It is used, and is kept out of the log.
    Credential,
    /// Two words that guard ignores.
    Pair,
    /// Words up to `;` or `{} +`.
    Terminated,
    /// A value that is read as an unexplained word, though the option is known.
    Argument,
    /// An option or operand that the row lacks.
    Unexplained,
    /// A value that is ignored, and makes the next operand the start of this [`Rest`].
    ValueBefore(Rest),
    /// This value and every word after it.
    StartOf(Rest),

    /// The directory that the program or its child works in.
    Directory,
    /// `NAME=value` for the child, or `NAME` to hand a variable on.
    Assignment,
    /// A name and a value for the child, as two words.
    AssignedPair,
    /// A variable that the child does not get.
    Unset,
    /// A file of assignments for the child.
    EnvironmentFile,

    /// A URL, whose scheme may be missing.
    Url,
    /// `host[:port]`, a URL or a socket's path, or several with commas between.
    Host,
    /// A proxy that replaces those of the environment.
    Proxy,
    /// `host:port:address[,address]`.
    Resolve,
    /// `host:port:other-host:other-port`.
    ConnectTo,
    /// `[bind:]port:host:port`.
    Forward,
    /// A database's name, URL or `host=…` settings.
    Connection,
    /// A URL of a database, among operands that are otherwise its name.
    DatabaseUrl,
    /// `name:address`, a line for a container's hosts file.
    HostEntry,
    /// An image that is fetched only if it is absent, so an unknown one passes.
    Image,
    /// An image that is surely sent or fetched.
    RemoteImage,
    /// A package to install, which may be given by URL.
    Package,
    /// A file or URL that lists packages and indexes.
    Requirements,
    /// A Go import path, which starts with its host.
    ImportPath,

    /// A module or package that is run or loaded.
    Module,
    /// A module, or a file if it is spelt as a path, that is loaded first.
    Preload(Dialect),
    /// A server's `module:attribute`.
    Application,
    /// Perl's `Module=imports`.
    PerlModule,
    /// The code that the program runs, in place of a script.
    Source(Dialect),
    /// A file of code that is run besides.
    SourceFile(Dialect),
    /// Shell code that is run besides.
    Hook,
    /// The program that is given the shell code after `-c`, in place of `sh`.
    NamedShell,
    /// More options, in one string.
    Options,

    /// Statements for a database.
    Statements,
    /// A file of those.
    StatementFile,

    /// A file that is written.
    Written,
    /// A file that is opened and used: a key, settings, a list.
    Read,
    /// The same, but it may be a folder, of which all is opened.
    ReadTree,
    /// A file whose content is printed, in whatever form.
    Shown,
    /// A file or folder whose content goes to the hosts that the program contacts.
    Sent,

    /// A role that only a policy gives.
    Described(Meaning),
}

impl Role {
    /// Whether the value starts, contacts and changes nothing by its role alone.
    pub fn is_plain(self) -> bool {
        use Role::{Credential, Parameter, Statements, Value};
        matches!(self, Value | Parameter | Credential | Statements) || self.is_opened()
    }

    /// Whether the value is a file whose content the program takes.
    pub fn is_opened(self) -> bool {
        use Role::{Read, ReadTree, Sent, Shown, StatementFile};
        matches!(self, Read | ReadTree | Shown | Sent | StatementFile)
    }

    /// Whether an option with this role is followed by a value.
    pub fn takes_value(self) -> bool {
        !matches!(
            self,
            Self::Flag
                | Self::Inert
                | Self::Active
                | Self::LoadsOnly
                | Self::ClearEnvironment
                | Self::Redirect
                | Self::AsksCredential
                | Self::FlagBefore(_)
        )
    }
}

/// The meaning of the words that end a command line, in which the program seeks no options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// Words that only the row's behaviour understands.
    Words,
    /// A program and its arguments.
    Command,
    /// The same, but with no words a shell reads standard input.
    CommandOrShell,
    /// The same, but a lone word is shell code.
    CommandOrCode,
    /// A command, or a Python file or URL, as `uv run` takes.
    CommandOrPython,
    /// A string to split into more arguments, as `env -S` takes.
    Split,
    /// Words that are joined into shell code.
    Joined,
    /// Code and its arguments, which for a shell start with `$0`.
    Inline(Dialect),
    /// A script and its arguments. With none, or `-`, the code is on standard input.
    Script(Dialect),
    /// The arguments of code on standard input.
    Stdin(Dialect),
    /// A JavaScript file, URL or `npm:` package and its arguments.
    Entry,
    /// A Python module and its arguments.
    PythonModule,
    /// A package whose program is run, and its arguments.
    PackageProgram,
    /// Go files or a package, and arguments.
    GoPackage,
    /// A Java class, module or source file, and arguments.
    JavaClass,
}

/// [`Language`] without its pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Shell,
    Python,
    JavaScript,
    Other,
    Fish,
    Csh,
    PowerShell,
    Nushell,
}

impl From<Dialect> for Language {
    fn from(dialect: Dialect) -> Self {
        match dialect {
            Dialect::Shell => Self::Shell,
            Dialect::Python => Self::Python,
            Dialect::JavaScript => Self::JavaScript,
            Dialect::Other => Self::Other,
            Dialect::Fish => Self::ForeignShell("fish"),
            Dialect::Csh => Self::ForeignShell("csh"),
            Dialect::PowerShell => Self::ForeignShell("PowerShell"),
            Dialect::Nushell => Self::ForeignShell("Nushell"),
        }
    }
}
