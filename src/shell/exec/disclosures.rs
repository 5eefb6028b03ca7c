//! Where secrets go: to the output, to hosts, and into files that are left behind.

use crate::model::action::{FileChange, Form, Outlet};
use crate::model::effect::{EffectKind, Inference};
use crate::model::secret::{Disclosure, Sink};
use crate::model::text::{Partial, Text, UNKNOWN, has_secret, is_hole, is_secret};
use crate::model::{host, path};
use crate::shell::Shell;
use crate::shell::files::SCREEN;
use crate::shell::recorder::Place;
use crate::shell::state::secrets::Lookout;
use crate::shell::values::veils::{Behind, Marks, doubted};

/// A file that has been given a secret, and where that happened.
pub struct Filing {
    key: Text,
    place: Place,
}

impl<'s> Shell<'s> {
    /// Has a hole stand for each secret from now on.
    pub fn follow_secrets(&mut self, lookout: &'s Lookout<'s>) {
        self.state.lookout = Some(lookout);
        self.values.veils = lookout.veils.clone();
        self.connect("1", SCREEN);
        self.connect("2", SCREEN);
    }

    pub fn follows_secrets(&self) -> bool {
        self.state.lookout.is_some()
    }

    pub fn may_hold_secret(&self, words: &[Text]) -> bool {
        self.follows_secrets() && words.iter().any(|word| self.values.veils.may_be_in(word))
    }

    fn record_disclosures(&mut self, marks: &Marks, sink: &Sink) {
        for mark in marks {
            let (secret, mut through) = self.values.veils.source(mark);
            through.retain(|step| step != sink.name());
            let subject = match (sink, secret.file()) {
                (Sink::Host(host), _) => host.clone(),
                (_, file) => file.map(|file| file.absolute.clone()).unwrap_or_default(),
            };
            let outer = mark.doubt.as_deref().map(|taker| {
                self.recorder.suppose(Inference {
                    taker: taker.shown().into_owned(),
                    variable: None,
                })
            });
            let disclosure = Disclosure {
                secret,
                through,
                sink: sink.clone(),
            };
            self.record(EffectKind::Disclosure(disclosure.into()), &subject);
            outer.into_iter().for_each(|it| self.recorder.resume(it));
        }
    }

    /// Reports the secrets that have been written since the last call. `screen` is how.
    pub fn report_written_secrets(&mut self, screen: &Sink) {
        for (key, text) in std::mem::take(&mut self.disk.secrets_written) {
            let marks = self.files().secrets_in(&text);
            if key == SCREEN {
                self.record_disclosures(&marks, screen);
            } else if let Some(sink) = self.disk.outlets.get(&key).cloned() {
                self.record_disclosures(&marks, &sink);
            } else if !marks.is_empty() && path::is_rooted(&key) {
                self.values.veils.pass(&marks, &key);
                if !self.running.filings.iter().any(|filing| filing.key == key) {
                    let place = self.recorder.place().clone();
                    self.running.filings.push(Filing { key, place });
                }
            }
        }
        self.report_cut_search();
    }

    /// Reports what is left in the files that have been given a secret, after the first `earlier`.
    pub fn report_filings(&mut self, earlier: usize) {
        let earlier = earlier.min(self.running.filings.len());
        for Filing { key, place } in self.running.filings.split_off(earlier) {
            let marks = self.files().secrets_left(&key);
            let sink = Sink::File(self.files().path_at(&key, &key, false));
            let outer = self.recorder.go_to(place);
            self.record_disclosures(&marks, &sink);
            self.recorder.go_to(outer);
        }
    }

    /// Drops those of them that hold no secret any more. In `a >tmp && b && rm tmp`, only a failure
    /// would leave the file.
    pub fn forget_cleared_filings(&mut self, earlier: usize) {
        let earlier = earlier.min(self.running.filings.len());
        for filing in self.running.filings.split_off(earlier) {
            if !self.files().secrets_left(&filing.key).is_empty() {
                self.running.filings.push(filing);
            }
        }
    }

    /// A hole for what `program` makes of the secrets in lazy text, or nothing if it has none.
    pub fn secrets_after(&mut self, program: &str, lazy: &str, form: Form) -> Text {
        let marks = self.files().secrets_in(lazy);
        self.values.veils.pass(&marks, program);
        self.values.veils.holding(match form {
            Form::Possible => doubted(marks, program),
            Form::Lines | Form::Changed => marks,
        })
    }

    /// Lets out the secrets in lazy text, as `program` does.
    pub fn disclose(&mut self, program: &str, lazy: &str, form: Form, to: &Outlet) {
        if !self.values.veils.may_be_in(lazy) {
            return;
        }
        // Inline code has no name of its own.
        let via = self.recorder.place().via.clone();
        let program = via
            .last()
            .filter(|_| program.is_empty())
            .map_or(program, |it| it);
        let text = match (form, to) {
            (Form::Lines, _) | (Form::Changed, Outlet::Hosts(_)) => lazy.to_owned(),
            _ => self.secrets_after(program, lazy, form),
        };
        if text.is_empty() {
            return;
        }
        let end = if form == Form::Lines { "" } else { "\n" };
        // Text before them that is unknown must not run into these lines.
        let lines = format!("\n{text}{end}");
        match to {
            Outlet::Output if self.output_ends_unknown() => self.print(&lines),
            Outlet::Output => self.print(&lines[1..]),
            Outlet::Errors => self.print_error(&lines, &Sink::Printed),
            Outlet::File(file) => self.change_file(file, &FileChange::Append(lines)),
            Outlet::Hosts(hosts) if hosts.is_empty() => {
                self.send(program, &text, &UNKNOWN.to_string())
            }
            Outlet::Hosts(hosts) => hosts
                .iter()
                .for_each(|host| self.send(program, &text, host)),
            Outlet::Store(place) => {
                let marks = self.files().secrets_in(&text);
                self.record_disclosures(&marks, &Sink::Store(place));
            }
        }
    }

    fn output_ends_unknown(&mut self) -> bool {
        let mut files = self.files();
        let keys = files.keys_of("1");
        let mut texts = keys.iter().flat_map(|key| files.texts(key));
        texts.any(|text| text.ends_with(|c| is_hole(c) && !is_secret(c)))
    }

    /// A URL with a password is meant for the host that it names.
    fn send(&mut self, program: &str, lazy: &str, to: &str) {
        let veils = self.values.veils.clone();
        let url_hosts = |hole| match veils.behind(hole) {
            Some(Behind::Text(value)) if value.contains("://") => host::of_url(&value),
            _ => Vec::new(),
        };
        let address = to.parse::<char>().ok().filter(|_| has_secret(to));
        let mut hosts = address.map(url_hosts).unwrap_or_default();
        let is_meant = |c| {
            let is_address =
                address == Some(c) && !matches!(veils.behind(c), Some(Behind::Text(_)));
            is_address
                || url_hosts(c)
                    .iter()
                    .any(|own| own == to || hosts.contains(own))
        };
        let marks = self.files().secrets_in(&lazy.replace(is_meant, ""));
        veils.pass(&marks, program);
        hosts.extend(hosts.is_empty().then(|| to.to_owned()));
        for host in hosts {
            self.record_disclosures(&marks, &Sink::Host(host));
        }
    }

    /// Writes secrets to standard error, whose other text is not modelled.
    pub fn print_error(&mut self, text: &str, how: &Sink) {
        if self.values.veils.may_be_in(text) {
            let keys = self.files().keys_of("2");
            self.files().append(&keys, text);
            self.report_written_secrets(how);
        }
    }

    /// Prints `words` as the shell does under `set -x`.
    pub fn trace(&mut self, words: &[Text]) {
        if self.state.options.traces && self.may_hold_secret(words) {
            self.print_error(&format!("+ {}\n", words.join(" ")), &Sink::Traced);
        }
    }

    /// Prints the variables `names` with their values, as far as secrets go.
    pub fn list_variables(&mut self, before: &str, names: &[Text]) {
        let line = |name: &str, value: &str| format!("{before}{name}={value}\n");
        let listing = self.state.listing(names, line);
        self.disclose("", &listing, Form::Lines, &Outlet::Output);
    }
}
