//! Every cap that bears on a verdict, each declared once. The manual's table is made from this list.

use std::fmt;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// What becomes of the work that lies past a cap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Outcome {
    /// The request is denied, wherever the cap is met.
    Denies,
    /// `unparsed` in the command's own text, and `unresolved.script` in a script on disk.
    Stops,
    /// An unknown effect under the `[unresolved]` setting of the text that it stands in.
    Unresolved,
    /// An unknown effect under `unresolved.script`.
    Unread,
    /// The value becomes a hole, so that a rule which could match it makes the effect unresolved.
    Widens,
    /// `unresolved.search`, if some rule could match what was not looked at.
    CutsSearch,
    /// The policy is broken.
    Error,
}

macro_rules! caps {
    ($($(#[$doc:meta])* $name:ident = $value:expr, $outcome:ident, $wording:literal $(in $unit:ident)?;)*) => {
        /// A limit that a command went past. Those that are not documented here may change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $($(#[$doc])* $name,)*
        }

        impl Limit {
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The most that stays within the limit.
            #[doc(hidden)]
            pub const fn most(self) -> usize {
                match self {
                    $(Self::$name => $value,)*
                }
            }

            #[doc(hidden)]
            pub const fn outcome(self) -> Outcome {
                match self {
                    $(Self::$name => Outcome::$outcome,)*
                }
            }
        }

        impl fmt::Display for Limit {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (wording, unit) = match self {
                    $(Self::$name => ($wording, 1 $(.max($unit))?),)*
                };
                f.write_str(&wording.replace("{}", &(self.most() / unit).to_string()))
            }
        }
    };
}

caps! {
    /// [`COMMAND_BYTES`](super::COMMAND_BYTES)
    Size = MIB, Stops, "the size limit of {} MiB" in MIB;
    /// [`DEPTH`](super::DEPTH)
    Depth = 64, Stops, "the limit of {} levels of nesting";
    /// [`DEADLINE`](super::DEADLINE)
    Time = 2, Denies, "the time limit of {} seconds";
    /// [`COMMANDS`](super::COMMANDS)
    Commands = 250_000, Stops, "the limit of {} commands";
    /// [`STEPS`](super::STEPS)
    Steps = 1_500_000, Stops, "the limit of {} steps";
    /// [`TEXT_BYTES`](super::TEXT_BYTES)
    Text = 96 * MIB, Stops, "the limit of {} MiB of expanded text" in MIB;
    /// [`WORDS`](super::WORDS)
    Words = 1 << 17, Stops, "the limit of {} words from braces";
    /// [`FILE_READS`](super::FILE_READS)
    FileReads = 1024, Stops, "the limit of {} file reads";
    /// More names than one glob or one search of a folder looks at.
    Search = 1 << 14, CutsSearch, "the limit of {} names in one search";

    #[doc(hidden)] Searches = 1 << 16, CutsSearch, "the limit of {} names in all searches";

    #[doc(hidden)] Payload = 8 * MIB, Denies, "the limit of {} MiB on a hook's payload" in MIB;
    #[doc(hidden)] Memory = 1024 * MIB, Denies, "the limit of {} MiB of memory" in MIB;

    #[doc(hidden)] Rereading = 16 * MIB, Stops, "the limit of {} MiB of text that is parsed again" in MIB;
    #[doc(hidden)] Backtracking = MIB, Stops, "the limit of {} MiB of text that is first misread" in MIB;
    #[doc(hidden)] BraceText = 1 << 22, Stops, "the limit of {} characters in the words from braces";
    #[doc(hidden)] FanOut = 24 * MIB, Stops, "the limit of {} MiB of commands from one program" in MIB;
    #[doc(hidden)] PatternWork = 40_000_000, Stops, "the limit of {} comparisons for one pattern";

    #[doc(hidden)] Readings = 32, Unresolved, "the limit of {} ways to read unknown options";

    #[doc(hidden)] Restarts = 2, Unread, "the limit of {} starts of a script by itself";
    #[doc(hidden)] Projects = 512, Unread, "the limit of {} projects in a workspace";
    #[doc(hidden)] Guesses = 4, Unread, "the limit of {} unexplained words that may start a command";
    #[doc(hidden)] Widenings = 64, Unread, "the limit of {} rounds of a loop that cannot be counted";
    #[doc(hidden)] Tasks = 4096, Unread, "the limit of {} tasks in one run";
    #[doc(hidden)] TaskFiles = 256, Unread, "the limit of {} files for one run of just, Task, mise or compose";
    #[doc(hidden)] TaskText = 32 * MIB, Unread, "the limit of {} MiB of text for one run of just, Task, mise or compose" in MIB;
    #[doc(hidden)] TaskVariants = 32, Unread, "the limit of {} ways in which a task file's conditions fall";
    #[doc(hidden)] PythonTaskText = 4 * MIB, Unread, "the limit of {} MiB of text from Python's task files" in MIB;
    #[doc(hidden)] Aliases = 8 * MIB, Unread, "the limit of {} MiB from a YAML file's aliases" in MIB;
    #[doc(hidden)] Makefiles = 256, Unread, "the limit of {} Makefiles in one run";
    #[doc(hidden)] EditCommands = 64, Unread, "the limit of {} commands in one edit";
    #[doc(hidden)] EditSize = 2 * MIB, Unread, "the limit of {} MiB from one edit" in MIB;
    #[doc(hidden)] RegexSize = 256 * KIB, Unread, "the limit of {} KiB for an edit's pattern" in KIB;
    #[doc(hidden)] JumpHosts = 16, Unread, "the limit of {} jump hosts";
    #[doc(hidden)] FunctionSteps = 10_000, Unread, "the limit of {} steps for a function that is called again";
    #[doc(hidden)] CallDepth = 128, Unread, "the limit of {} levels of calls and expressions in Python or JavaScript";
    #[doc(hidden)] SelfCalls = 1, Unread, "the limit of {} call at a time of a Python or JavaScript function";

    #[doc(hidden)] Values = 64, Widens, "the limit of {} possible values";
    #[doc(hidden)] Combinations = 256, Widens, "the limit of {} forms of one command or expansion";
    #[doc(hidden)] FileVersions = 32, Widens, "the limit of {} possible contents of a file";
    #[doc(hidden)] MakeForms = 16, Widens, "the limit of {} forms of a Makefile's variable, line or rule";
    #[doc(hidden)] Directories = 8, Widens, "the limit of {} possible directories";
    #[doc(hidden)] Unknowns = (1 << 14) - 2048 - 4, Widens, "the limit of {} unknown values that are told apart";
    #[doc(hidden)] Filters = 128, Widens, "the limit of {} filters that text passes through";
    #[doc(hidden)] Rounds = 4096, Widens, "the limit of {} counted rounds of a loop";
    #[doc(hidden)] Recursion = 2, Widens, "the limit of {} exact calls of a function by itself";
    #[doc(hidden)] Range = 4096, Widens, "the limit of {} values in a range";
    #[doc(hidden)] Width = 4096, Widens, "the limit of {} characters of padding";
    #[doc(hidden)] Sequence = 1024, Widens, "the limit of {} numbers from seq";
    #[doc(hidden)] Replacement = 12 * MIB, Widens, "the limit of {} MiB from one replacement" in MIB;

    #[doc(hidden)] PolicySize = 16 * MIB, Error, "the limit of {} MiB on a policy file" in MIB;
    #[doc(hidden)] HostListSize = 64 * MIB, Error, "the limit of {} MiB on a host list" in MIB;
    #[doc(hidden)] PolicyFiles = 1024, Error, "the limit of {} files in a policy";
    #[doc(hidden)] IncludeDepth = 32, Error, "the limit of {} levels of includes";
    #[doc(hidden)] IncludeNames = 1 << 16, Error, "the limit of {} names that one include looks at";
    #[doc(hidden)] Alternatives = 256, Error, "the limit of {} alternatives in a glob";

    // A new cap goes last, so that the others keep their numbers.
    #[doc(hidden)] Secrets = 2040, Unread, "the limit of {} secret values that are told apart";
}
