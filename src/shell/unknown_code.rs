//! Holes in code: which are safe to run unread, and how the others are reported.

use super::Shell;
use super::holes::{Origin, is_open};
use crate::action::Language;
use crate::effect::{Scope, Unknown};
use crate::limits::Limit;
use crate::path;
use crate::text::{Partial, Text, is_hole};

/// Tools whose output is made to be evaluated, each with the subcommands that print it.
/// `-` stands for options alone, and a final `*` for any ending.
const IDIOMS: &str = "ssh-agent:- gpg-agent:- keychain:--eval dircolors:* lesspipe:- lesspipe.sh:- \
    pyenv:init,virtualenv-init rbenv:init nodenv:init goenv:init jenv:init plenv:init \
    conda:shell.* mamba:shell* micromamba:shell brew:shellenv fnm:env,completions \
    mise:activate,env,completion rtx:activate,env direnv:hook starship:init zoxide:init atuin:init \
    fzf:--bash,--zsh opam:env luarocks:path minikube:docker-env poetry:env pdm:venv pixi:shell-hook \
    kubectl:completion helm:completion gh:completion docker:completion npm:completion pip:completion \
    rustup:completions uv:generate-shell-completion register-python-argcomplete:* guard:completions \
    getopt:* path_helper:-";

fn is_idiom(argv: &[Text]) -> bool {
    let Some((program, arguments)) = argv.split_first() else {
        return false;
    };
    let name = path::base_name(program);
    let first = arguments.first().map_or("", String::as_str);
    let subcommands = IDIOMS
        .split(' ')
        .find_map(|row| row.strip_prefix(name)?.strip_prefix(':'));
    subcommands
        .into_iter()
        .flat_map(|list| list.split(','))
        .any(|wanted| match wanted.strip_suffix('*') {
            Some(start) => first.starts_with(start),
            // Other words would be a command for the tool to run.
            None if wanted == "-" => arguments.iter().all(|word| {
                word.starts_with(|c: char| c == '-' || c == '/' || c.is_ascii_digit())
                    && !word.contains("bin/")
            }),
            None => first == wanted,
        })
}

pub(super) fn is_all_holes(code: &str) -> bool {
    code.chars().all(|c| is_hole(c) || c.is_whitespace())
}

impl Shell<'_> {
    /// Whether this hole is output that may be evaluated unread.
    fn is_trusted(&self, hole: char) -> bool {
        match self.holes.origin(hole) {
            Some(Origin::Output(argv)) => is_idiom(argv) || self.trust.trusts_output(argv),
            _ => false,
        }
    }

    /// `code` without the holes that are safe to run: trusted output, numbers and picked names.
    pub fn untrusted_holes(&self, code: &str) -> Text {
        if code.is_known() {
            return Text::new();
        }
        code.chars()
            .filter(|&c| is_open(c) && !self.is_trusted(c))
            .collect()
    }

    pub fn report_unknown_code(&mut self, code: &str) {
        self.report_holes(Language::Shell, code, &self.untrusted_holes(code));
    }

    /// Downloaded code is the command's own doing in any language, unless a script on disk does it.
    pub fn report_download(&mut self, code: &str) -> bool {
        let downloaded = self.holes.holds_download(code);
        if downloaded {
            let scope = if self.place.text.is_on_disk {
                Scope::Script
            } else {
                Scope::Command
            };
            self.record_in(scope, Unknown::Code, code);
        }
        downloaded
    }

    /// A limit in the command's own Python or JavaScript denies. In a script on disk it is the
    /// scripts' share that has run out, whereas the time limit denies everywhere.
    pub fn record_limit(&mut self, limit: Limit) {
        match (self.place.text.is_on_disk, limit) {
            (true, Limit::Time) if self.budget.scripts_had_their_time() => {
                self.record_unread(Limit::Steps)
            }
            (true, _) => self.record_unread(limit),
            (false, _) => self.record_in(Scope::Command, Unknown::Limit(limit), ""),
        }
    }

    /// Reports that some code on disk is left unread.
    pub fn record_unread(&mut self, limit: Limit) {
        self.record_in(Scope::Script, Unknown::Limit(limit), "");
    }

    fn record_in(&mut self, scope: Scope, what: Unknown, cause: &str) {
        let outer = std::mem::replace(&mut self.place.text.scope, scope);
        self.record_unknown(what, cause);
        self.place.text.scope = outer;
    }

    /// Reports that `holes`, which are among those of `code`, keep it from being known.
    pub fn report_holes(&mut self, language: Language, code: &str, holes: &str) {
        if holes.is_empty() {
            return;
        }
        let whole = code
            .lines()
            .any(|line| line.trim().is_wholly_unknown() && line.has_open_hole());
        let nothing_known = is_all_holes(code);
        if whole && self.report_download(holes) {
            return;
        }
        let what = if whole {
            Unknown::Code
        } else {
            Unknown::Splice
        };
        let is_own =
            matches!(language, Language::Shell | Language::ForeignShell(_)) || nothing_known;
        self.record_in(
            if is_own {
                self.place.text.scope
            } else {
                Scope::Script
            },
            what,
            holes,
        );
    }
}
