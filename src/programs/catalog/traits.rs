//! How a program reads its words, and what it does whatever they are. Subcommands inherit these.

/// Something that is true of a program or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// The row lists no options, and the command line is read as if there were no row.
    Unscanned,
    /// Options end at the first operand.
    OptionsFirst,
    /// Options are whole words after one dash or two, and are never bundled.
    SingleDash,
    /// A long option may be cut to any prefix that is unique.
    Prefixes,
    /// Options may start with `+`, and a value is always the next word.
    ShellStyle,
    /// The options before the subcommand are not accepted after it.
    OwnOptions,
    /// `NAME=value` words may come before the command.
    Assigns,
    /// `;` separates whole commands.
    Chained,
    /// The first word is a bundle of options even without a dash, as in `tar xf`.
    BareBundle,
    /// Words that the row does not explain are data, URLs too.
    IgnoresUrls,
    /// It runs code that guard does not follow in full, which may use any variable that it inherits.
    RunsAnyCode,
    /// Its behaviour finds its server, and so runs for each subcommand too that is not offline.
    FindsServer,
    /// The hosts that it contacts are the server that it works on, as a database's is.
    WorksOnServer,
    /// It is also started as an interpreter's script, as in `python manage.py`.
    RunAsScript,
    /// The child runs on another machine or in a container.
    Elsewhere,
    /// The child follows the options, and at most a duration.
    Wrapper,
    /// Operands may be HTTP headers, and `-u` is always a login.
    HttpClient,
    /// It shows its input if it is given no file, and its result goes to the file that it writes.
    Filter,
    /// What it shows is whole lines of its input, as they are.
    KeepsLines,
    /// It prints its own words, in whatever form.
    Echoes,
    /// Its standard input does not go to the hosts that it contacts.
    IgnoresInput,
    /// Its standard input is a credential, as that of `passwd` is.
    CredentialOnInput,
    /// Its workspace is declared in `pnpm-workspace.yaml`, and `--parallel` runs in all of it.
    WorkspaceFile,
    /// It has Yarn's files of settings.
    YarnSettings,
    /// A script's name may be a file instead.
    RunsFiles,
}

/// When the proxy variables count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// Even if no URL is given. Other programs use them for the URLs that they are given.
    Online,
    /// Never.
    Direct,
    /// Never, nor does any variable that names a server.
    Offline,
}

/// What a program prints, if not what its child or its behaviour does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Nothing, unless it is told to be verbose.
    Silent,
    /// Text of its own, beside or instead of its child's.
    Noisy,
}

/// What the first operand is, where that is sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstWord {
    /// A fixed subcommand, and never a file or a task.
    Subcommand,
    /// The name of one of the project's scripts, which counts as a subcommand.
    ScriptName,
    /// One like the others, however it looks.
    Operand,
}

#[derive(Clone, Copy)]
pub struct Traits {
    set: u64,
    pub network: Option<Network>,
    pub output: Option<Output>,
    pub first_word: Option<FirstWord>,
}

impl Traits {
    pub const NONE: Self = Self {
        set: 0,
        network: None,
        output: None,
        first_word: None,
    };

    pub const fn add(&mut self, one: Trait) {
        self.set |= 1 << one as u8;
    }

    pub const fn has(self, one: Trait) -> bool {
        self.set & 1 << one as u8 != 0
    }

    /// The traits of a subcommand that has `inner` of its own.
    pub fn with(self, inner: Self) -> Self {
        Self {
            set: self.set | inner.set,
            network: inner.network.or(self.network),
            output: inner.output.or(self.output),
            first_word: inner.first_word.or(self.first_word),
        }
    }
}
