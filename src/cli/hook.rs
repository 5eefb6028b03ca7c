//! `guard hook`, which runs before every command of an agent and so never starts clap.

use std::ffi::OsString;

use clap::ValueEnum;

use super::gate::{Gate, Given};
use super::{backstop, input, own_directory};
use crate::agents::{self, Agent, Payload};
use crate::limits;
use crate::verdict::{Denial, UNPARSED};

/// clap describes these options in the help, the manual and completions. [`Self::parse`] reads them.
#[derive(clap::Args, Debug, Default, PartialEq)]
pub(super) struct Options {
    /// Deny in this agent host's own reply, instead of on stderr with status 2
    #[arg(long, value_name = "NAME")]
    agent: Option<Agent>,
    #[command(flatten)]
    gate: Gate,
}

impl Options {
    /// The options and the first mistake. Reading goes on past one, to learn whom to tell.
    fn parse(mut args: impl Iterator<Item = OsString>) -> (Self, Option<String>) {
        let mut options = Self::default();
        let mut mistake = None;
        let mut agents = 0;
        while let Some(arg) = args.next() {
            agents += usize::from(arg.as_encoded_bytes().starts_with(b"--agent"));
            let taken = options.take(Given::new(&arg.to_string_lossy(), &mut args));
            mistake = mistake.or(taken.err());
        }
        // With two named, only the plain denial is sure to be obeyed.
        options.agent.take_if(|_| agents > 1);
        (options, mistake)
    }

    fn take(&mut self, mut option: Given<'_>) -> Result<(), String> {
        if option.name != "--agent" {
            return self.gate.take(option);
        }
        let name = option.value()?;
        let agent =
            Agent::from_str(&name, false).map_err(|_| format!("knows no agent called {name}"))?;
        option.set(&mut self.agent, agent)
    }
}

/// Runs the hook with the arguments that follow `guard hook`.
pub(super) fn main(args: impl Iterator<Item = OsString>) -> ! {
    backstop::arm_hook();
    let (options, mistake) = Options::parse(args);
    let Some(mistake) = mistake else {
        run(&options)
    };
    let denial = Denial::error(
        &format!("`guard hook` {mistake}"),
        "ask the user to correct the hook's command line; `guard hook --help` lists the options",
    );
    answer(options.agent, Some(&denial), false, "")
}

fn run(options: &Options) -> ! {
    let agent = options.agent;
    if agent.is_some() {
        backstop::reply_as(|denial| agents::reply(agent, Some(denial)));
    }
    let payload = read_payload(agent).unwrap_or_else(Payload::refused);
    let Some(request) = payload.request.transpose() else {
        answer(agent, None, false, "")
    };
    let outcome = (options.gate).decide(&request, agent, payload.session.as_deref());
    let denial = outcome.denial.as_ref();
    answer(agent, denial, payload.may_ask, &outcome.warning)
}

fn read_payload(agent: Option<Agent>) -> Result<Payload, Denial> {
    let payload = input::read_stdin(limits::PAYLOAD_BYTES + 1)?;
    if payload.len() > limits::PAYLOAD_BYTES {
        let mebibytes = limits::PAYLOAD_BYTES >> 20;
        let cause = format!("the payload goes past the size limit of {mebibytes} MiB");
        let instead = "split the call into smaller ones";
        return Err(Denial::new(UNPARSED, &cause, instead));
    }
    Ok(Payload::read(&payload, agent, &own_directory))
}

fn answer(agent: Option<Agent>, denial: Option<&Denial>, may_ask: bool, warning: &str) -> ! {
    backstop::decided();
    let reply = (agent.zip(denial).filter(|_| may_ask))
        .and_then(|(agent, denial)| agents::asking_reply(agent, denial))
        .unwrap_or_else(|| agents::reply(agent, denial));
    backstop::deliver(&reply, denial, warning)
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn every_option_in_the_help_is_read_as_clap_would() {
        let command = Options::augment_args(clap::Command::new("hook")).no_binary_name(true);
        for option in command.get_arguments() {
            let flag = format!("--{}", option.get_long().unwrap());
            let attached = format!("{flag}=codex");
            for args in [vec![flag.as_str(), "codex"], vec![attached.as_str()]] {
                let matches = command.clone().try_get_matches_from(&args).unwrap();
                assert_eq!(
                    Options::parse(args.iter().map(OsString::from)),
                    (Options::from_arg_matches(&matches).unwrap(), None)
                );
            }
        }
    }
}
