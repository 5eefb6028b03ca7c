//! From a request to its effects.

use crate::action::{Action, FileChange, Launch};
use crate::effect::{Effect, Unknown};
use crate::machine::Machine;
use crate::request::{Call, Request};
use crate::shell::{self, Start};
use crate::text::{self, Text};
use crate::{host, path};

/// What the policy lets the analysis take on trust.
pub(crate) trait Trust {
    /// Whether the script at this absolute path is run without being read.
    fn trusts_script(&self, path: &str) -> bool;
    /// Whether the output of this command may be evaluated, beyond the built-in start-up idioms.
    fn trusts_output(&self, argv: &[String]) -> bool;
}

/// Everything that the request would do. What cannot be followed is an effect too.
pub(crate) fn effects(request: &Request, machine: &dyn Machine, trust: &dyn Trust) -> Vec<Effect> {
    let directory = path::absolute("/", &text::literal(&request.directory));
    let literals = |words: &[String]| -> Vec<Text> {
        words
            .iter()
            .map(|word| text::literal(word).into_owned())
            .collect()
    };
    let actions = match &request.call {
        Call::Shell(command) => {
            return shell::effects(
                Start::Script(&text::literal(command)),
                command.len(),
                directory,
                machine,
                trust,
            );
        }
        Call::Argv(argv) => vec![Action::Run {
            argv: literals(argv),
            launch: Launch::default(),
        }],
        Call::Fetch(urls) => literals(urls)
            .iter()
            .flat_map(|url| host::of_url(url))
            .map(Action::Host)
            .collect(),
        Call::Write(paths) => literals(paths)
            .into_iter()
            .map(|path| Action::Write {
                path,
                change: FileChange::Touch,
            })
            .collect(),
        Call::ForeignShell { code, .. } if code.trim().is_empty() => Vec::new(),
        Call::ForeignShell { language, .. } => {
            vec![Action::Unknown {
                what: Unknown::Unreadable(language.clone()),
                cause: Text::new(),
            }]
        }
    };
    shell::effects(Start::Actions(actions), 0, directory, machine, trust)
}
