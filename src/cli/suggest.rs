//! `guard suggest`: an allow-list from the hosts that past commands contacted.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::process::ExitCode;

use super::audit::{Recorded, Stop};
use super::draft::{comment, list, quoted};
use super::replay::{self, Past};
use super::terminal::{self, clip, count};
use super::{DirectoryOption, PolicyOption};
use crate::judge::Guard;
use crate::machine::System;
use crate::model::host;
use crate::model::request::{Call, Request};

/// No list could be reviewed that is longer, and it bounds the memory.
const MOST_HOSTS: usize = 20_000;
const LONGEST_HOST: usize = 253;
const MOST_TESTS: usize = 3;
/// No name under `.invalid` exists, so only an entry that matches everything meets it.
const UNLISTED: &str = "unlisted.invalid";

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 a policy was printed, 2 could not run")]
pub(super) struct Options {
    /// Audit logs, or anything else that `guard replay` reads; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    directory: DirectoryOption,
}

#[derive(Default)]
struct Contacts {
    passed: u64,
    stopped: u64,
    /// The rule that stopped a call for this very host.
    forbidden_by: Option<String>,
}

struct Survey<'a> {
    guard: &'a Guard,
    /// The policy's own allow-list, if it has one.
    catch_all: Option<String>,
    calls: u64,
    hosts: BTreeMap<String, Contacts>,
    /// The contacts with hosts past [`MOST_HOSTS`].
    uncounted: u64,
}

impl Options {
    pub(super) fn run(&self) -> ExitCode {
        terminal::status(self.suggest().map(|()| ExitCode::SUCCESS))
    }

    fn suggest(&self) -> Result<(), String> {
        let guard = replay::working(self.policy.load(None))?;
        let mut survey = Survey {
            guard: &guard,
            catch_all: rule_against(&guard, UNLISTED),
            calls: 0,
            hosts: BTreeMap::new(),
            uncounted: 0,
        };
        let unreadable = replay::each_call(&self.files, &self.directory.path(), |past, _| {
            survey.count(past)
        })?;
        if survey.calls == 0 {
            return Err(replay::NOTHING_READ.to_owned());
        }
        let (allowed, left_out) = survey.sort();
        let mut notes = Vec::from_iter(unreadable.sentence());
        if survey.uncounted > 0 {
            let contacts = count(survey.uncounted, "contact");
            notes.push(format!(
                "there are more than {MOST_HOSTS} hosts; {contacts} with the rest are left out"
            ));
        }
        if allowed.is_empty() {
            notes
                .push("no call that passed contacts a host, so this policy allows none".to_owned());
        }
        terminal::print(policy(survey.calls, &allowed, &left_out, &notes).as_bytes())?;
        for note in notes {
            terminal::write_stderr(&format!("guard: {note}\n"));
        }
        Ok(())
    }
}

/// A host, and how many calls contacted it.
type Counted<'a> = (&'a str, u64);

impl Survey<'_> {
    fn count(&mut self, mut past: Past) {
        self.calls += 1;
        // A log knows the files and variables of its time, so only what it lacks is worked out.
        let call = match past.recorded.take_if(|recorded| recorded.hosts.is_some()) {
            Some(recorded) => recorded,
            None => {
                let now = Recorded::of(
                    &past.request,
                    &past.judge(self.guard),
                    &self.guard.policy().catalog,
                );
                let hosts = now.hosts.clone();
                past.recorded.map_or(now, |then| Recorded { hosts, ..then })
            }
        };
        // An allow-list on trial stops nothing, and has no objection to any host in particular.
        let is_on_trial =
            |stop: &Stop| call.observed && Some(&stop.rule) == self.catch_all.as_ref();
        let stop = call.stop.as_ref().filter(|stop| !is_on_trial(stop));
        for host in call.hosts.iter().flatten() {
            let name = &host[..host.floor_char_boundary(LONGEST_HOST + 4)];
            if self.hosts.len() == MOST_HOSTS && !self.hosts.contains_key(name) {
                self.uncounted += 1;
                continue;
            }
            let contacts = self.hosts.entry(name.to_owned()).or_default();
            contacts.passed += u64::from(stop.is_none());
            contacts.stopped += u64::from(stop.is_some());
            if let Some(stop) = stop.filter(|stop| stop.host.as_ref() == Some(host)) {
                contacts.forbidden_by = Some(clip(&stop.rule, LONGEST_HOST));
            }
        }
    }

    /// The hosts to allow, and the others with the reason. The most used come first.
    fn sort(&self) -> (Vec<Counted<'_>>, Vec<(Counted<'_>, String)>) {
        let (mut allowed, mut left_out) = (Vec::new(), Vec::new());
        for (host, contacts) in &self.hosts {
            match self.objection(host, contacts) {
                None => allowed.push((host.as_str(), contacts.passed)),
                Some(why) => {
                    left_out.push(((host.as_str(), contacts.passed + contacts.stopped), why))
                }
            }
        }
        allowed.sort_by_key(|&(_, calls)| Reverse(calls));
        left_out.sort_by_key(|&((_, calls), _)| Reverse(calls));
        (allowed, left_out)
    }

    fn objection(&self, host: &str, contacts: &Contacts) -> Option<String> {
        if host.starts_with('$') {
            return Some("the log does not hold this variable's value".to_owned());
        }
        if !is_one_host(host) {
            return Some("not a host's name".to_owned());
        }
        let is_by_name = |rule: &String| Some(rule) != self.catch_all.as_ref();
        let today = || rule_against(self.guard, host).filter(is_by_name);
        match contacts.forbidden_by.clone().or_else(today) {
            Some(rule) => Some(format!("denied by {rule}")),
            None => (contacts.passed == 0).then(|| "only in calls that were denied".to_owned()),
        }
    }
}

/// An agent chooses what the log holds, and `*` or `re:.*` in the list would allow everything.
fn is_one_host(host: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && (label.bytes()).all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
    };
    (host.parse::<IpAddr>().is_ok() || host.split('.').all(is_label))
        && host.len() <= LONGEST_HOST
        && host::normalise(host).as_deref() == Some(host)
}

fn url(host: &str) -> String {
    match host.contains(':') {
        true => format!("https://[{host}]/"),
        false => format!("https://{host}/"),
    }
}

fn rule_against(guard: &Guard, host: &str) -> Option<String> {
    let fetch = Request::new(Call::Fetch(vec![url(host)]), "/");
    Some(guard.judge(&fetch, &System).denial?.rule)
}

fn policy(
    calls: u64,
    allowed: &[Counted],
    left_out: &[(Counted, String)],
    notes: &[String],
) -> String {
    let mut text = comment(&format!(
        "Written by `guard suggest` from {}.",
        count(calls, "call")
    ));
    text += "# These hosts were used, which does not make them safe: read the list, then include this file in your policy.\n";
    text.extend(notes.iter().map(|note| comment(&format!("Note: {note}."))));
    text += "version = 1\n\n[[rule]]\nid = \"allowed-hosts\"\nhosts = [\"*\"]\n";
    if !allowed.is_empty() {
        let entries = allowed.iter().map(|(host, _)| host.len() + "\"\",".len());
        let width = entries.max().unwrap_or(0).min(40);
        text += "except = [\n";
        for (host, calls) in allowed {
            text += &format!(
                "  {:width$}  # {}\n",
                quoted(host) + ",",
                count(calls, "call")
            );
        }
        text += "]\n";
    }
    text += "reason = \"this host is not on the allow-list\"\n";
    text += "instead = \"use a host that is on it, or ask the policy's owner to add this one\"\n";
    let test = |host: &str| shell_words::join(["curl", &url(host)]);
    let is_listed = |name: &String| allowed.iter().any(|(host, _)| host == name);
    let mut unlisted =
        std::iter::successors(Some(UNLISTED.to_owned()), |it| Some(format!("x.{it}")));
    let denied = unlisted.find(|name| !is_listed(name));
    text += &list("tests.deny", &Vec::from_iter(denied.as_deref().map(test)));
    let tests = allowed.iter().take(MOST_TESTS).map(|(host, _)| test(host));
    text += &list("tests.allow", &Vec::from_iter(tests));
    if !left_out.is_empty() {
        text += "\n# Left out:\n";
    }
    for ((host, calls), why) in left_out {
        text += &comment(&format!("  {host} ({}): {why}", count(calls, "call")));
    }
    text
}
