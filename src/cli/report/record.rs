//! A line of the log, read without copying it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::time::UNIX_EPOCH;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::cli::audit::{VERSION, host_in_cause};
use crate::cli::stream::LONGEST_LINE;

/// More than the hook has room to write in one list.
const LONGEST_LIST: usize = 4096;

/// What became of a call, from the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Allowed,
    Logged,
    Excused,
    Asked,
    Denied,
}

impl Outcome {
    /// All but `Allowed`, the strictest first.
    pub(super) const NOTABLE: [Self; 4] = [Self::Denied, Self::Asked, Self::Excused, Self::Logged];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Logged => "logged",
            Self::Excused => "excused",
            Self::Asked => "asked",
            Self::Denied => "denied",
        }
    }
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct Record<'a> {
    version: u32,
    time: Time,
    verdict: Verdict,
    pub agent: Option<Text<'a>>,
    pub user: Option<Text<'a>>,
    pub machine: Option<Text<'a>>,
    pub session: Option<Text<'a>>,
    pub directory: Option<Text<'a>>,
    call: Option<Text<'a>>,
    tool: Option<Text<'a>>,
    command: Option<Text<'a>>,
    pub rule: Option<Text<'a>>,
    pub source: Option<Text<'a>>,
    pub cause: Option<Text<'a>>,
    pub digest: Option<Text<'a>>,
    pub hosts: Option<List<'a>>,
    #[serde(default)]
    targets: List<'a>,
    #[serde(default)]
    arguments: List<'a>,
    #[serde(default)]
    pub logged: List<'a>,
    #[serde(default)]
    pub excused: List<'a>,
    #[serde(default)]
    pub gave_up: List<'a>,
    #[serde(default)]
    ask: bool,
    #[serde(default)]
    observed: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Allow,
    Deny,
}

impl<'a> Record<'a> {
    /// The record in `line`, or why there is none.
    pub(super) fn read(line: &'a [u8]) -> Result<Self, String> {
        if line.len() > LONGEST_LINE {
            return Err("it is too long".to_owned());
        }
        let line = str::from_utf8(line).map_err(|_| "it is not UTF-8")?;
        if !line.trim_ascii_start().starts_with('{') {
            return Err("a log has one JSON object a line".to_owned());
        }
        match serde_json::from_str::<Self>(line) {
            Ok(record) if record.version == VERSION => Ok(record),
            Ok(record) => Err(format!("version {} needs another guard", record.version)),
            Err(error) => Err(error
                .to_string()
                .replace(" at line 1 column ", " at column ")),
        }
    }

    /// Seconds since 1970.
    pub(super) fn time(&self) -> u64 {
        self.time.0
    }

    pub(super) fn outcome(&self) -> Outcome {
        match self.verdict {
            Verdict::Deny if self.ask => Outcome::Asked,
            Verdict::Deny => Outcome::Denied,
            Verdict::Allow if !self.excused.is_empty() => Outcome::Excused,
            Verdict::Allow if !self.logged.is_empty() => Outcome::Logged,
            Verdict::Allow => Outcome::Allowed,
        }
    }

    /// Whether the hook would have stopped the call, had it not been observing.
    pub(super) fn is_let_through(&self) -> bool {
        self.observed && self.verdict == Verdict::Deny
    }

    /// The hosts of the call. A record that lists none may still name one in its cause.
    pub(super) fn contacts(&self) -> impl Iterator<Item = &str> {
        let cause = self.cause.as_deref().filter(|_| self.hosts.is_none());
        (self.hosts.iter().flat_map(List::each)).chain(cause.and_then(host_in_cause))
    }

    /// The call as one piece of text.
    pub(super) fn text(&self) -> Cow<'_, str> {
        let Some(call) = self.call.as_deref() else {
            return "(a payload that could not be read)".into();
        };
        match self.command.as_deref() {
            Some(command) if call != "search" => command.into(),
            command => {
                let words = self.tool.as_deref().into_iter().chain(command);
                let words = words
                    .chain(self.targets.each())
                    .chain(self.arguments.each());
                format!("({call}) {}", Vec::from_iter(words).join(" ")).into()
            }
        }
    }
}

/// serde borrows a `Cow` only where it is a field by itself.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize)]
#[serde(try_from = "&str")]
struct Time(u64);

impl TryFrom<&str> for Time {
    type Error = &'static str;

    fn try_from(text: &str) -> Result<Self, Self::Error> {
        let time = humantime::parse_rfc3339(text);
        let time = time.map_err(|_| "`time` is not in UTC and in the form 2026-03-02T09:15:04Z")?;
        let since_1970 = time.duration_since(UNIX_EPOCH);
        Ok(Self(since_1970.unwrap_or_default().as_secs()))
    }
}

/// A list of strings, which a line cannot make take up more memory than the line itself.
#[derive(Default)]
pub(super) struct List<'a>(Vec<Text<'a>>);

impl List<'_> {
    pub(super) fn each(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Deref::deref)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of strings")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(text) = items.next_element()? {
            self.0.push(text);
            if self.0.len() == LONGEST_LIST {
                while items.next_element::<IgnoredAny>()?.is_some() {}
                break;
            }
        }
        Ok(self)
    }
}
