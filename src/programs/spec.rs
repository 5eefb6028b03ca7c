//! The form in which programs are described.
//!
//! Names and options are lists with spaces between entries and `|` between the synonyms of one
//! entry, whose first is its main name: `"-o|--output -s|--silent"`. An option that ends in `?`
//! takes a value only if it is attached. A synonym such as `$PGHOST` is a variable that gives
//! the value when the option is absent.

use super::behaviour::Behaviour;
use super::role::Role;

/// Options, by role.
pub(super) type Options = &'static [(Role, &'static str)];

/// How a program reads its words and what it does besides. Subcommands inherit these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Traits(u16);

impl Traits {
    pub(super) const NONE: Self = Self(0);
    /// Options end at the first operand.
    pub(super) const ORDERED: Self = Self(1);
    /// Options are whole words after one dash or two, and are never bundled.
    pub(super) const SINGLE_DASH: Self = Self(1 << 1);
    /// A long option may be cut to any prefix that is unique.
    pub(super) const PREFIXES: Self = Self(1 << 2);
    /// Options may start with `+`, and a value is always the next word.
    pub(super) const SHELL_STYLE: Self = Self(1 << 3);
    /// The options before the subcommand are not accepted after it.
    pub(super) const OWN_OPTIONS: Self = Self(1 << 4);
    /// `NAME=value` words may come before the command.
    pub(super) const ASSIGNS: Self = Self(1 << 5);
    /// `;` separates whole commands.
    pub(super) const CHAINED: Self = Self(1 << 6);
    /// The first word is a bundle of options even without a dash, as in `tar xf`.
    pub(super) const BARE_BUNDLE: Self = Self(1 << 7);
    /// Words that the table does not explain are data, URLs too.
    pub(super) const TEXT: Self = Self(1 << 8);
    /// Prints nothing unless it is told to be verbose.
    pub(super) const SILENT: Self = Self(1 << 9);
    /// The child runs on another machine or in a container.
    pub(super) const ELSEWHERE: Self = Self(1 << 10);
    /// Uses the proxy variables even if no URL is given.
    pub(super) const ONLINE: Self = Self(1 << 11);
    /// Ignores the proxy variables.
    pub(super) const DIRECT: Self = Self(1 << 12);
    /// Prints text of its own, beside or instead of its child's.
    pub(super) const NOISY: Self = Self(1 << 13);
    /// Contacts nothing, whatever the variables say.
    pub(super) const OFFLINE: Self = Self(1 << 14);
    /// The first operand names a script of the project, and so counts as a subcommand.
    pub(super) const NAMED: Self = Self(1 << 15);

    pub(super) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A program or a subcommand. It exists only while compiling: [`super::table`] packs it.
#[derive(Clone, Copy)]
pub(super) struct Spec {
    pub names: &'static str,
    pub traits: Traits,
    pub options: Options,
    /// Options that several rows have in common.
    pub shared: Options,
    /// The role of each operand. The last one repeats.
    pub operands: &'static [Role],
    pub subcommands: &'static [Spec],
    pub behaviour: Behaviour,
    /// `command => actions`, as `checks::examples` writes them.
    #[cfg(test)]
    pub examples: &'static [&'static str],
}

/// A row of which nothing is known but its names.
pub(super) const fn row(names: &'static str) -> Spec {
    Spec {
        names,
        traits: Traits::NONE,
        options: &[],
        shared: &[],
        operands: &[],
        subcommands: &[],
        behaviour: Behaviour::None,
        #[cfg(test)]
        examples: &[],
    }
}

/// A row that reads its options with `getopt_long`.
pub(super) const fn gnu(names: &'static str) -> Spec {
    row(names).with(Traits::PREFIXES)
}

/// A row whose words are data unless the row says otherwise.
pub(super) const fn text(names: &'static str) -> Spec {
    row(names).with(Traits::TEXT)
}

impl Spec {
    pub(super) const fn with(mut self, traits: Traits) -> Self {
        self.traits = self.traits.and(traits);
        self
    }

    pub(super) const fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    pub(super) const fn shared(mut self, shared: Options) -> Self {
        self.shared = shared;
        self
    }

    pub(super) const fn operands(mut self, operands: &'static [Role]) -> Self {
        self.operands = operands;
        self
    }

    pub(super) const fn subcommands(mut self, subcommands: &'static [Spec]) -> Self {
        self.subcommands = subcommands;
        self
    }

    pub(super) const fn does(mut self, behaviour: Behaviour) -> Self {
        self.behaviour = behaviour;
        self
    }

    #[cfg(test)]
    pub(super) const fn examples(mut self, examples: &'static [&'static str]) -> Self {
        self.examples = examples;
        self
    }

    #[cfg(not(test))]
    pub(super) const fn examples(self, _: &'static [&'static str]) -> Self {
        self
    }
}

/// Rows that the manual lists under one heading.
pub(super) struct Family {
    #[cfg_attr(not(test), expect(dead_code, reason = "only the manual shows it"))]
    pub title: &'static str,
    pub rows: &'static [Spec],
}
