//! One policy file as flat lists of spans.
//!
//! The form holds no pointers of its own, so a file is read with a handful of allocations and a
//! built-in pack is static data that needs no relocation. `build.rs` shares this module.

use std::borrow::Cow;
use std::ops::Range;

/// What a key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Number,
    String,
    /// A list of strings, for which one string may stand.
    List,
    /// What to do about an unknown: `deny`, `ask`, `log` or `allow`.
    Choice,
    /// `true` or `false`.
    Switch,
    /// A day, in quotes or not.
    Date,
    Table,
    Tables,
}

/// Declares each key once: its table, its name and what it holds.
macro_rules! keys {
    ($($table:ident $name:literal => $key:ident: $shape:ident,)*) => {
        /// A table or key of the format.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) enum Key {
            #[default]
            Root,
            $($key,)*
            /// Anything at or under a key that has already been refused.
            Refused,
        }

        impl Key {
            pub const ALL: &[Key] = &[$(Key::$key),*];

            /// The key called `name` in this table.
            pub fn child(self, name: &str) -> Option<Key> {
                match (self, name) {
                    $((Key::$table, $name) => Some(Key::$key),)*
                    _ => None,
                }
            }

            const fn declaration(self) -> (Key, &'static str, Shape) {
                match self {
                    $(Key::$key => (Key::$table, $name, Shape::$shape),)*
                    Key::Root | Key::Refused => (Key::Root, "", Shape::Table),
                }
            }
        }
    };
}

keys! {
    Root "version" => Version: Number,
    Root "include" => Include: List,
    Root "trusted_scripts" => TrustedScripts: List,
    Root "log" => Log: String,
    Root "mode" => Mode: String,
    Root "unresolved" => Unresolved: Table,
    Root "rule" => Rule: Tables,
    Root "exception" => Exception: Tables,
    Root "program" => Program: Tables,
    Root "tool" => Tool: Tables,
    Unresolved "command" => UnresolvedCommand: Choice,
    Unresolved "script" => UnresolvedScript: Choice,
    Unresolved "possible" => UnresolvedPossible: Choice,
    Unresolved "search" => UnresolvedSearch: Choice,
    Unresolved "redirect" => UnresolvedRedirect: Choice,
    Unresolved "trusted" => UnresolvedTrusted: List,
    Rule "id" => Id: String,
    Rule "action" => Action: String,
    Rule "reason" => Reason: String,
    Rule "instead" => Instead: String,
    Rule "modules" => Modules: List,
    Rule "scripts" => Scripts: List,
    Rule "variables" => Variables: List,
    Rule "hosts" => Hosts: List,
    Rule "hosts_file" => HostsFile: List,
    Rule "commands" => Commands: List,
    Rule "writes" => Writes: List,
    Rule "deletes" => Deletes: List,
    Rule "reads" => Reads: List,
    Rule "secrets" => Secrets: List,
    Rule "send_to" => SendTo: List,
    Rule "pushes" => Pushes: List,
    Rule "sql" => Sql: List,
    Rule "tools" => Tools: List,
    Rule "except" => Except: List,
    Rule "when" => When: Table,
    Rule "unless" => Unless: Table,
    Rule "tests" => Tests: Table,
    Tests "deny" => TestsDeny: List,
    Tests "ask" => TestsAsk: List,
    Tests "allow" => TestsAllow: List,
    Tests "directory" => TestsDirectory: String,
    Tests "branch" => TestsBranch: String,
    Tests "agent" => TestsAgent: String,
    Tests "user" => TestsUser: String,
    Tests "files" => TestsFiles: Table,
    Tests "env" => TestsEnv: Table,
    When "directory" => WhenDirectory: List,
    When "branch" => WhenBranch: List,
    When "context" => WhenContext: List,
    When "server" => WhenServer: List,
    When "exists" => WhenExists: Switch,
    When "linked_worktree" => WhenLinkedWorktree: Switch,
    When "agent" => WhenAgent: List,
    When "user" => WhenUser: List,
    Unless "directory" => UnlessDirectory: List,
    Unless "branch" => UnlessBranch: List,
    Unless "context" => UnlessContext: List,
    Unless "server" => UnlessServer: List,
    Unless "exists" => UnlessExists: Switch,
    Unless "linked_worktree" => UnlessLinkedWorktree: Switch,
    Unless "agent" => UnlessAgent: List,
    Unless "user" => UnlessUser: List,
    Exception "rules" => ExceptionRules: List,
    Exception "values" => ExceptionValues: List,
    Exception "when" => ExceptionWhen: Table,
    Exception "expires" => Expires: Date,
    Exception "reason" => ExceptionReason: String,
    ExceptionWhen "directory" => ExceptionWhenDirectory: List,
    ExceptionWhen "branch" => ExceptionWhenBranch: List,
    ExceptionWhen "context" => ExceptionWhenContext: List,
    ExceptionWhen "server" => ExceptionWhenServer: List,
    ExceptionWhen "exists" => ExceptionWhenExists: Switch,
    ExceptionWhen "linked_worktree" => ExceptionWhenLinkedWorktree: Switch,
    ExceptionWhen "agent" => ExceptionWhenAgent: List,
    ExceptionWhen "user" => ExceptionWhenUser: List,
    Program "names" => Names: List,
    Program "options" => Options: Table,
    Program "operands" => Operands: List,
    Tool "names" => ToolNames: List,
    Tool "arguments" => Arguments: Table,
    // The keys of these tables are the author's, and each is kept as an item before its value.
    Options "option" => OptionNames: String,
    Options "role" => OptionRole: String,
    Arguments "argument" => ArgumentName: String,
    Arguments "role" => ArgumentRole: String,
    TestsFiles "path" => FilePath: String,
    TestsFiles "content" => FileContent: String,
    TestsEnv "variable" => EnvName: String,
    TestsEnv "value" => EnvValue: String,
}

impl Key {
    /// The table that it stands in.
    pub fn table(self) -> Key {
        self.declaration().0
    }

    pub fn name(self) -> &'static str {
        self.declaration().1
    }

    pub fn shape(self) -> Shape {
        self.declaration().2
    }

    pub fn children(self) -> impl Iterator<Item = Key> {
        (Key::ALL.iter().copied()).filter(move |key| key.table() == self)
    }

    /// For a table whose keys are the author's: what a key is kept as, and what its value is.
    pub fn pair(self) -> Option<(Key, Key)> {
        match self {
            Key::Options => Some((Key::OptionNames, Key::OptionRole)),
            Key::Arguments => Some((Key::ArgumentName, Key::ArgumentRole)),
            Key::TestsFiles => Some((Key::FilePath, Key::FileContent)),
            Key::TestsEnv => Some((Key::EnvName, Key::EnvValue)),
            _ => None,
        }
    }

    pub fn is_condition(self) -> bool {
        matches!(self.table(), Key::When | Key::Unless | Key::ExceptionWhen)
    }

    /// Whether it belongs to one of a list of tables, such as a `[[rule]]`.
    pub fn is_in_record(self) -> bool {
        let table = self.table();
        table != Key::Root && (table.shape() == Shape::Tables || table.is_in_record())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeySet(pub u128);

const _: () = assert!((Key::Refused as u32) < u128::BITS);

impl KeySet {
    pub fn has(self, key: Key) -> bool {
        self.0 & (1 << key as u8) != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn add(&mut self, key: Key) {
        self.0 |= 1 << key as u8;
    }
}

/// A start and an end. The size limit on a policy file keeps both within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span(pub u32, pub u32);

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self(narrow(range.start), narrow(range.end))
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// One value: a key's own, or an element of its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub key: Key,
    /// In a pack, what lets it be passed over.
    pub clue: u8,
    /// The decoded value in [`Document::text`], without spaces around it.
    pub value: Span,
    /// The value as the file spells it.
    pub written: Span,
}

/// One of a list of tables, such as a `[[rule]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub key: Key,
    pub header: Span,
    /// The part of [`Document::items`] that holds its values.
    pub items: Span,
    /// The keys that it gives a value, be it a refused one.
    pub keys: KeySet,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Document {
    /// The file, followed by those strings whose escapes had to be decoded.
    pub text: Cow<'static, str>,
    pub file_length: usize,
    /// The keys of all its items.
    pub keys: KeySet,
    pub items: Cow<'static, [Item]>,
    pub records: Cow<'static, [Record]>,
}

impl Document {
    /// The file, byte for byte.
    pub fn file(&self) -> &str {
        self.text.get(..self.file_length).unwrap_or_default()
    }
}
