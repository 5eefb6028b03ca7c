//! The command line that a host runs, in each form that settings hold it.

use std::borrow::Cow;

use crate::agents::Agent;
use crate::model::path::base_name;

/// How long guard may take before it is stopped. It gives up by itself well before that.
pub(crate) const SECONDS: u64 = 5;
/// Turns any failure into the one that every host blocks on: status 2 with text on stderr.
const OR_BLOCK: &str = " || { echo 'guard: hook failed' >&2; exit 2; }";

/// A call of `guard hook`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Invocation {
    pub binary: String,
    pub agent: Option<String>,
    pub policy: Option<String>,
    pub digests: Vec<String>,
    /// The `timeout` program of the fail-closed wrapper, if the call is wrapped.
    pub timeout_program: Option<String>,
    /// Words that are not guard's options, such as `|| true`.
    pub other_words: Vec<String>,
}

/// Whether `program` is named like a guard binary: `guard`, `guard-0.2`, `guard.new`.
pub(crate) fn is_guard(program: &str) -> bool {
    base_name(program).split(['-', '.']).next() == Some("guard")
}

impl Invocation {
    pub(crate) fn is_for(&self, agent: Agent) -> bool {
        self.agent.as_deref() == Some(agent.name())
    }

    /// The options that `install` and `hook` share.
    pub(crate) fn policy_options(&self) -> impl Iterator<Item = &str> {
        option("--policy", &self.policy).chain(option("--expect-digest", &self.digests))
    }

    pub(in crate::agents) fn arguments(&self) -> Vec<&str> {
        let options = option("--agent", &self.agent).chain(self.policy_options());
        std::iter::once("hook").chain(options).collect()
    }

    pub(super) fn argv(&self) -> Vec<&str> {
        [vec![self.binary.as_str()], self.arguments()].concat()
    }

    pub(crate) fn shell_text(&self) -> String {
        let words: Vec<_> = self.argv().into_iter().map(quoted).collect();
        words.join(" ")
    }

    /// Shell text for a host that runs the tool when its hook crashes or times out.
    pub(crate) fn wrapped(&self) -> String {
        let timeout = quoted(self.timeout_program.as_deref().unwrap_or("timeout"));
        let call = self.shell_text();
        format!("{timeout} -s KILL {SECONDS} {call}{OR_BLOCK}")
    }

    /// The call of `guard hook` that `text` starts with.
    pub(super) fn from_shell_text(text: &str) -> Option<Self> {
        let unwrapped = text.strip_suffix(OR_BLOCK);
        let words = shell_words::split(unwrapped.unwrap_or(text)).ok()?;
        let (first, rest) = words.split_first()?;
        if base_name(first) != "timeout" {
            return Self::from_argv(&words);
        }
        let (options, argv) = rest.split_at(rest.iter().position(|word| is_guard(word))?);
        let in_time = matches!(options, [flag, signal, seconds]
            if flag == "-s" && signal == "KILL" && matches!(seconds.parse(), Ok(1..=SECONDS)));
        Some(Self {
            timeout_program: (in_time && unwrapped.is_some()).then(|| first.clone()),
            ..Self::from_argv(argv)?
        })
    }

    pub(super) fn from_argv(argv: &[String]) -> Option<Self> {
        let mut words = argv.iter().map(String::as_str);
        let binary = words.next().filter(|word| is_guard(word))?.to_owned();
        words.next().filter(|word| *word == "hook")?;
        let mut call = Self {
            binary,
            ..Self::default()
        };
        while let Some(word) = words.next() {
            let (option, attached) = word
                .split_once('=')
                .map_or((word, None), |(option, value)| (option, Some(value)));
            let mut value = || attached.or_else(|| words.next()).map(str::to_owned);
            match option {
                "--agent" => call.agent = value(),
                "--policy" => call.policy = value(),
                "--expect-digest" => call.digests.extend(value()),
                _ => call.other_words.push(word.to_owned()),
            }
        }
        Some(call)
    }
}

fn option<'a>(
    name: &'a str,
    values: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = &'a str> {
    values.into_iter().flat_map(move |value| [name, value])
}

/// One shell word. Hosts expand `$NAME` in their settings before the shell sees its quotes,
/// so the quotes also close after each `$`.
fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-:+@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return Cow::Borrowed(word);
    }
    format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''")).into()
}
