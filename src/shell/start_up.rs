//! Shell start-up: the files that a later shell will run, and the idioms that set one up.

use super::functions::Definition;
use super::holes::Origin;
use super::map::Map;
use super::record::TextKind;
use super::state::Status;
use super::{Shell, choices};
use crate::action::Language;
use crate::effect::{EffectKind, Scope, Unknown};
use crate::path;
use crate::text::{Partial, Text, is_hole};

const START_UP_NAMES: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile \
    .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .envrc";
const START_UP_IN_ETC: &str = "profile bashrc bash.bashrc zshrc zshenv zprofile environment";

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

pub(super) fn is_start_up_file(key: &str) -> bool {
    let name = path::base_name(key);
    let among = |names: &str| names.split(' ').any(|known| known == name);
    let folder = path::parent(key).unwrap_or("");
    (name.starts_with('.') && among(START_UP_NAMES))
        || (matches!(folder, "/etc" | "/etc/zsh") && among(START_UP_IN_ETC))
        || matches!(path::base_name(folder), "profile.d" | ".bashrc.d")
}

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

impl Shell<'_> {
    /// Whether this hole is output that may be evaluated unread.
    pub fn is_trusted(&self, hole: char) -> bool {
        matches!(self.holes.origin(hole), Some(Origin::Output(argv)) if is_idiom(argv) || self.trust.trusts_output(argv))
    }

    /// `code` without the holes that are safe to run: trusted output, numbers and picked names.
    pub fn untrusted_holes(&self, code: &str) -> Text {
        if code.is_known() {
            return Text::new();
        }
        let is_open = |hole: char| hole.encode_utf8(&mut [0; 4]).has_open_hole();
        code.chars()
            .filter(|&c| is_hole(c) && is_open(c) && !self.is_trusted(c))
            .collect()
    }

    /// Judges text that is written to a start-up file as the code that it will become.
    pub fn judge_if_start_up_file(&mut self, key: &str, added: &str) {
        if !is_start_up_file(key) {
            return;
        }
        // The file may be built up line by line, so one piece need not be valid, and all count together.
        let mut codes = vec![added.to_owned()];
        for whole in self.entry_texts(key) {
            let own =
                whole.strip_prefix(|c| matches!(self.holes.origin(c), Some(Origin::Disk { .. })));
            choices::add(&mut codes, own.unwrap_or(&whole).to_owned());
        }
        let first_effect = self.effects.list.len();
        for code in codes {
            self.aside(|shell| {
                shell.in_subshell(|shell| {
                    shell.through(path::base_name(key), |shell| shell.start_up_with(&code))
                })
            });
        }
        for effect in &mut self.effects.list[first_effect..] {
            if let EffectKind::Unknown(Unknown::Invalid(_)) = effect.kind {
                effect.scope = Scope::Script;
            }
        }
    }

    /// Later commands will use the aliases and functions unseen, so each counts as called here.
    fn start_up_with(&mut self, code: &str) -> Status {
        self.state.descriptors = Map::default();
        self.state.definitions = Map::default();
        self.run_lazy(Language::Shell, code, &[]);
        for name in self.state.definitions.keys() {
            let definitions = self.state.definitions.get(&name).map(|all| all.to_vec());
            self.each(definitions.unwrap_or_default(), |shell, definition| {
                let text = TextKind {
                    scope: Scope::Script,
                    ..shell.derived_text()
                };
                match definition {
                    Definition::Text(code) => {
                        shell.in_text(text, |shell| shell.evaluate("alias", &code))
                    }
                    Definition::Function { body, exported, .. } => shell.run_defined(
                        &Definition::Function {
                            body,
                            text,
                            exported,
                        },
                        &[name.to_string()].into(),
                    ),
                    Definition::None => None,
                }
            });
        }
        None
    }
}
