//! The form in which programs are described.
//!
//! Names and options are lists with spaces between entries and `|` between the synonyms of one
//! entry, whose first is its main name: `"-o|--output -s|--silent"`. An option that ends in `?`
//! takes a value only if it is attached. A synonym such as `$PGHOST` is a variable that gives
//! the value when the option is absent.

use super::outline::Matching;
use super::role::Role;
use super::traits::{FirstWord, Network, Output, Trait, Traits};
use crate::programs::call::Call;

const MOST_LISTS: usize = 32;
pub const NOTES: usize = Note::PlainShell as usize + 1;

/// What roles cannot say: work that depends on several arguments, on input or on settings.
pub type Behaviour = fn(&mut Call);

/// A list of words about a program. A word such as `pdm=venv` holds for that one of the row's names.
#[derive(Clone, Copy)]
pub enum Note {
    /// The first arguments with which it prints code that is made to be evaluated.
    /// `-` stands for options alone, and a final `*` for any ending.
    StartUp,
    /// What it adds to the name of a file that it packs, as `gzip=.gz`.
    Suffix,
    /// The options that hold without being given, as `egrep=-E`.
    Implied,
    /// The names that `python -m` starts too.
    Importable,
    /// The names that are everyday subcommands of other programs too.
    Verb,
    /// The names that read code after `-c` just as `sh` does.
    PlainShell,
}

/// A program or a subcommand. It exists only while compiling: [`super::table`] packs it.
#[derive(Clone, Copy)]
pub struct Spec {
    pub names: &'static str,
    pub traits: Traits,
    lists: [(Role, &'static str); MOST_LISTS],
    list_count: usize,
    /// The role of each operand. The last one repeats.
    pub operands: &'static [Role],
    pub subcommands: &'static [Spec],
    pub notes: [&'static str; NOTES],
    pub behaviour: Option<Behaviour>,
    pub matching: Option<Matching>,
    /// `command => actions`, as `checks::examples` writes them.
    pub examples: &'static [&'static str],
}

/// A row of which nothing is known but its names.
pub const fn row(names: &'static str) -> Spec {
    Spec {
        names,
        traits: Traits::NONE,
        lists: [(Role::Flag, ""); MOST_LISTS],
        list_count: 0,
        operands: &[],
        subcommands: &[],
        notes: [""; NOTES],
        behaviour: None,
        matching: None,
        examples: &[],
    }
}

/// The start of a set of options that several rows have in common.
pub const SHARED: Spec = row("");

/// A row that reads its options with `getopt_long`.
pub const fn gnu(names: &'static str) -> Spec {
    row(names).with(Trait::Prefixes)
}

/// A row whose words are data unless the row says otherwise.
pub const fn text(names: &'static str) -> Spec {
    row(names).with(Trait::IgnoresUrls)
}

pub const fn single_dash(names: &'static str) -> Spec {
    row(names).with(Trait::SingleDash)
}

pub const fn online(names: &'static str) -> Spec {
    row(names).network(Network::Online)
}

pub const fn direct(names: &'static str) -> Spec {
    row(names).network(Network::Direct)
}

pub const fn noisy(names: &'static str) -> Spec {
    row(names).output(Output::Noisy)
}

/// A row for traits and notes alone, which changes no effect of its programs.
pub const fn unscanned(names: &'static str) -> Spec {
    row(names).with(Trait::Unscanned)
}

impl Spec {
    /// The options, by role.
    pub const fn lists(&self) -> &[(Role, &'static str)] {
        self.lists.split_at(self.list_count).0
    }

    pub const fn named(mut self, names: &'static str) -> Self {
        self.names = names;
        self
    }

    pub const fn with(mut self, one: Trait) -> Self {
        self.traits.add(one);
        self
    }

    pub const fn network(mut self, network: Network) -> Self {
        self.traits.network = Some(network);
        self
    }

    pub const fn output(mut self, output: Output) -> Self {
        self.traits.output = Some(output);
        self
    }

    pub const fn first_word(mut self, kind: FirstWord) -> Self {
        self.traits.first_word = Some(kind);
        self
    }

    pub const fn options(mut self, role: Role, list: &'static str) -> Self {
        self.lists[self.list_count] = (role, list);
        self.list_count += 1;
        self
    }

    pub const fn flags(self, list: &'static str) -> Self {
        self.options(Role::Flag, list)
    }

    pub const fn values(self, list: &'static str) -> Self {
        self.options(Role::Value, list)
    }

    pub const fn parameters(self, list: &'static str) -> Self {
        self.options(Role::Parameter, list)
    }

    pub const fn reads(self, list: &'static str) -> Self {
        self.options(Role::Read, list)
    }

    pub const fn credentials(self, list: &'static str) -> Self {
        self.options(Role::Credential, list)
    }

    /// Adds the options of `other`.
    pub const fn sharing(mut self, other: Self) -> Self {
        let mut lists = other.lists();
        while let [(role, list), later @ ..] = lists {
            self = self.options(*role, list);
            lists = later;
        }
        self
    }

    pub const fn operands(mut self, operands: &'static [Role]) -> Self {
        self.operands = operands;
        self
    }

    pub const fn subcommands(mut self, subcommands: &'static [Spec]) -> Self {
        self.subcommands = subcommands;
        self
    }

    pub const fn note(mut self, note: Note, words: &'static str) -> Self {
        self.notes[note as usize] = words;
        self
    }

    pub const fn does(mut self, behaviour: Behaviour) -> Self {
        self.behaviour = Some(behaviour);
        self
    }

    pub const fn matched(mut self, matching: Matching) -> Self {
        self.matching = Some(matching);
        self
    }

    pub const fn examples(mut self, examples: &'static [&'static str]) -> Self {
        self.examples = examples;
        self
    }
}
