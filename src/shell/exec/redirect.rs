//! Redirections: what each opens, and which descriptors it leads there.

use std::rc::Rc;

use crate::model::effect::EffectKind;
use crate::model::host;
use crate::model::secret::Sink;
use crate::model::text::{NUMBER, Partial, Text};
use crate::shell::Shell;
use crate::shell::expand::{self, World};
use crate::shell::state::Status;
use crate::syntax::{Descriptor, Redirect, RedirectOperator, bare_text};

impl Shell<'_> {
    pub fn redirect_all(&mut self, redirects: &[Redirect]) {
        for redirect in redirects {
            self.redirect(redirect);
        }
    }

    /// Sets up the redirections of a command that runs in a process of its own. What their
    /// expansions assign is lost with it.
    pub fn redirect_child(&mut self, redirects: &[Redirect]) {
        let variables = self.state.variables.clone();
        self.redirect_all(redirects);
        self.state.variables = variables;
    }

    /// Does what `< file` does as the only command of a substitution.
    pub fn print_input(&mut self, redirect: &Redirect) -> Status {
        self.with_plumbing(|shell| {
            shell.redirect(redirect);
            let content = shell.stdin();
            shell.print(&content);
            None
        })
    }

    fn redirect(&mut self, redirect: &Redirect) {
        let (keys, with_errors) = match &redirect.operator {
            RedirectOperator::HereDocument(body) => {
                let texts = expand::here_document(self, body.get().map_or(&[], Vec::as_slice));
                (self.input_of(texts), false)
            }
            RedirectOperator::HereString => {
                let texts = expand::tilde_text(self, &redirect.target).into_iter();
                (
                    self.input_of(texts.map(|text| text + "\n").collect()),
                    false,
                )
            }
            _ => self.open_target(redirect),
        };
        match &redirect.descriptor {
            Descriptor::Default if redirect.operator.is_input() => {
                self.replace_descriptor("0", keys.clone())
            }
            Descriptor::Default => self.replace_descriptor("1", keys.clone()),
            Descriptor::Number(number) => {
                self.replace_descriptor(&number.to_string(), keys.clone())
            }
            Descriptor::Variable(_) if bare_text(&redirect.target) == Some("-") => {}
            Descriptor::Variable(name) => {
                // Any such descriptor may be meant by the number that the variable gets.
                let number = NUMBER.to_string();
                let mut all = [&self.files().keys_of(&number)[..], &keys].concat();
                self.budget.steps(all.len());
                all.sort_unstable();
                all.dedup();
                self.state.descriptors.insert(&number, all.into());
                self.assign_text(name, vec![number]);
            }
        }
        if with_errors {
            self.replace_descriptor("2", keys);
        }
    }

    /// The streams that the target may be, and whether standard error goes there too.
    fn open_target(&mut self, redirect: &Redirect) -> (Rc<[Text]>, bool) {
        let operator = &redirect.operator;
        let mut with_errors = matches!(operator, RedirectOperator::Write { both: true, .. });
        let mut keys = Vec::new();
        let targets = expand::fields(self, &redirect.target).concat();
        self.each(targets, |shell, target| {
            if operator.duplicates() {
                let number = target.strip_suffix('-').unwrap_or(&target);
                if operator.is_input()
                    || number.is_wholly_unknown()
                    || number.bytes().all(|byte| byte.is_ascii_digit())
                {
                    keys.extend_from_slice(&shell.files().keys_behind(number));
                    return None;
                }
                // `>&file` is `&>file`.
                with_errors = true;
            }
            shell.in_each_directory(|shell| {
                keys.extend_from_slice(&shell.open(&target, operator));
                None
            })
        });
        keys.sort_unstable();
        keys.dedup();
        (keys.into(), with_errors)
    }

    fn open(&mut self, target: &str, operator: &RedirectOperator) -> Rc<[Text]> {
        if let Some(address) = target
            .strip_prefix("/dev/tcp/")
            .or_else(|| target.strip_prefix("/dev/udp/"))
        {
            let host = address.split('/').next().and_then(host::normalise);
            if let Some(host) = &host {
                self.record(EffectKind::Host { host: host.clone() }, host);
            }
            let download = self.download(&Rc::from(["/dev/tcp".to_owned()]));
            let keys = self.input_of(vec![download]);
            let outlets = keys.iter().cloned().zip(host.map(Sink::Host));
            self.disk.outlets.extend(outlets);
            return keys;
        }
        if let Some(keys) = self.files().device(target) {
            return keys;
        }
        if let RedirectOperator::Read | RedirectOperator::ReadWrite = operator {
            self.record_read(target, false);
        }
        if let RedirectOperator::Read = operator {
            let content = self.files().content(target);
            return self.input_of(vec![content]);
        }
        let keeps_content = matches!(
            operator,
            RedirectOperator::Write { append: true, .. } | RedirectOperator::ReadWrite
        );
        let key =
            self.changing(|shell, changes| shell.files().open(target, keeps_content, changes));
        if crate::shell::launch::start_up::is_start_up_file(&key) {
            return Rc::new([self.pipe_to_start_up_file(key)]);
        }
        Rc::new([key])
    }
}
