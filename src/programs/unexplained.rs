//! Words that no row explains, and what they may make their program do.

use std::collections::BTreeSet;

use crate::limits::Limit;
use crate::model::action::{Action, Code, Language, Launch};
use crate::model::effect::{Unknown, VariableChange};
use crate::model::text::{Text, has_word};
use crate::model::{host, path};
use crate::programs::catalog::Catalog;
use crate::programs::catalog::role::{Rest, Role};
use crate::programs::catalog::scan;
use crate::programs::catalog::spec::Note;
use crate::programs::catalog::traits::Trait;

/// Options whose value is for people to read, whichever program has them.
const PROSE_OPTIONS: &str = "--title --message --body --description";
/// What shell text may start with besides a program.
const SHELL_WORDS: &str =
    "cd export source . eval exec set unset command declare for while until if";
/// Variables that list names without contacting them, besides those that `lists_names` knows by a part.
const NAME_LISTS: &str = "NO_PROXY GOPRIVATE GONOPROXY GONOSUMDB GOINSECURE";

/// Whether the hosts in the value of this variable are mere names.
pub fn lists_names(variable: &str) -> bool {
    let name = variable.to_ascii_uppercase();
    has_word(NAME_LISTS, &name)
        || name.ends_with("ALLOWED_HOSTS")
        || name.replace("ORIGINAL", "").contains("ORIGIN")
}

/// The words that are not prose by their option, with their positions.
fn without_prose(words: &[Text]) -> impl Iterator<Item = (usize, &str)> {
    let is_prose = |word: &str| word.starts_with("--") && has_word(PROSE_OPTIONS, word);
    let all = words.iter().map(Text::as_str).enumerate();
    all.filter(move |&(at, word)| {
        let option = word.split_once('=').map_or("", |(option, _)| option);
        let before = words[..at].last().map_or("", Text::as_str);
        !(is_prose(option) || is_prose(before) || (before == "-m" && is_sentence(word)))
    })
}

/// Whether `text` is several words, with no option or operator, of which the last is only letters.
fn is_sentence(text: &str) -> bool {
    let words: Vec<&str> = text
        .trim_end_matches(['.', '!', '?'])
        .split_whitespace()
        .collect();
    matches!(words[..], [_, _, .., last] if last.chars().all(char::is_alphabetic))
        && !words.iter().any(|word| word.starts_with('-'))
        && !text.contains(['|', '&', ';', '<', '>', '$', '`', '='])
}

impl Catalog {
    /// What unexplained `words` may make their program do.
    pub fn infer(&self, words: &[Text]) -> Vec<Action> {
        let (mut actions, mut guesses, mut is_past_files) = (Vec::new(), 0, false);
        for (at, word) in without_prose(words) {
            if is_past_files {
                // Neither a URL nor a long option's value is one of that program's files.
                let is_of_option = word.starts_with("--") || words[at - 1].starts_with("--");
                if is_of_option && words[at - 1] != "--" || word.contains("://") {
                    self.infer_from_text(word, &mut actions);
                }
            } else if at + 1 == words.len() || !self.names_program(word) {
                self.infer_from_text(word, &mut actions);
            } else {
                let is_sure = !self.may_be_mere_word(words, at);
                guesses += usize::from(!is_sure);
                if is_sure || guesses <= Limit::Guesses.most() {
                    let (argv, launch) = (words[at..].to_vec(), Launch::default());
                    actions.push(Action::Run { argv, launch });
                } else if guesses == Limit::Guesses.most() + 1 {
                    actions.push(Action::Unread(Unknown::Limit(Limit::Guesses)));
                }
                is_past_files = is_sure && self.has_plain_operands(word);
                if is_sure && !is_past_files {
                    break;
                }
            }
        }
        actions
    }

    /// The unexplained words that are contacted if they are whole URLs: all but those which a
    /// wrapped program takes for data.
    pub fn possible_urls<'w>(&self, words: &'w [Text]) -> Vec<&'w str> {
        let is_address = |word: &str| word.contains("://") || !word.is_ascii();
        let mut urls: Vec<(usize, &str)> = without_prose(words)
            .filter(|(_, word)| is_address(word))
            .collect();
        let is_command = |&(at, word): &(usize, &str)| {
            self.names_program(word) && !self.may_be_mere_word(words, at)
        };
        let mut start = urls
            .first()
            .and_then(|_| without_prose(words).find(is_command))
            .map(|(at, _)| at);
        for _ in 0..Limit::Depth.most() {
            let Some((at, row)) =
                start.and_then(|at| Some((at, self.find(path::base_name(words.get(at)?))?)))
            else {
                break;
            };
            if self.has_plain_operands(&words[at]) {
                break;
            }
            let scan = scan::scan(row, &words[at + 1..], &[]);
            let is_text = scan.traits.has(Trait::IgnoresUrls);
            let data = scan.items.iter().filter(|item| {
                (item.role.is_plain() && item.role != Role::Parameter)
                    || (item.role == Role::Parameter && (is_text || item.name.is_some()))
            });
            let data: BTreeSet<&str> = data.filter_map(|item| item.value).collect();
            urls.retain(|&(position, word)| {
                let attached = word.split_once('=').map_or(word, |(_, value)| value);
                position < at || !(data.contains(word) || data.contains(attached))
            });
            start = match &scan.rest {
                Some((
                    Rest::Command
                    | Rest::CommandOrShell
                    | Rest::CommandOrCode
                    | Rest::CommandOrPython,
                    rest,
                )) => words.len().checked_sub(rest.len()),
                _ => None,
            };
        }
        urls.into_iter().map(|(_, word)| word).collect()
    }

    /// Whether `word` is the name of a program with a row, or its path in a folder of programs.
    fn names_program(&self, word: &str) -> bool {
        let folder = word.rsplit_once('/').map(|(folder, _)| folder);
        folder.is_none_or(|folder| folder.ends_with("bin") && !folder.contains([' ', ':']))
            && self.knows(path::base_name(word))
    }

    /// Whether a program's name may as well be a subcommand or an option's value, as in
    /// `tool install URL` or `tool --tls true`. Its row then does not explain away the words after it.
    fn may_be_mere_word(&self, words: &[Text], at: usize) -> bool {
        match words[..at].last().map_or("", String::as_str) {
            "--" => false,
            before if before.starts_with('-') && !before.contains('=') => true,
            _ => self.is_noted(Note::Verb, &words[at]),
        }
    }

    fn infer_from_text(&self, text: &str, actions: &mut Vec<Action>) {
        let text = text.trim();
        let Some((head, _)) = text.split_once(char::is_whitespace) else {
            return infer_from_word(text, actions);
        };
        // A command may also be the value in `--option=…` or `NAME=…`.
        let value = head.rfind('=').map(|at| &text[at + 1..]);
        if let Some(command) = [Some(text), value]
            .into_iter()
            .flatten()
            .find(|text| self.starts_command(text))
        {
            return actions.push(Action::Code {
                language: Language::Shell,
                code: Code::Inline {
                    text: command.into(),
                    name: None,
                },
                args: Vec::new(),
                launch: Launch::default(),
            });
        }
        match value
            .filter(|value| value.starts_with(['{', '[']) && head.starts_with('-'))
            .unwrap_or(text)
        {
            json if json.starts_with(['{', '[']) && json.contains('"') => {
                self.infer_from_json(json, actions)
            }
            text => settings(text)
                .iter()
                .for_each(|word| infer_from_word(word, actions)),
        }
    }

    fn infer_from_json(&self, json: &str, actions: &mut Vec<Action>) {
        let strings: Vec<&str> = json.split('"').skip(1).step_by(2).collect();
        for (at, string) in strings.iter().enumerate() {
            if at == 0 || !has_word(PROSE_OPTIONS, &format!("--{}", strings[at - 1])) {
                self.infer_from_text(string, actions);
            }
        }
    }

    fn starts_command(&self, text: &str) -> bool {
        let is_assignment =
            |word: &&str| word.split_once('=').is_some_and(|(name, _)| is_name(name));
        let mut words = text.split_whitespace().skip_while(is_assignment);
        let first = words.next().map(|word| word.trim_start_matches('('));
        first.is_some_and(|first| self.names_program(first) || has_word(SHELL_WORDS, first))
            && words
                .next()
                .map_or(text.contains('='), |second| !second.starts_with('='))
    }
}

/// The parts of text with blanks, if it is a list, `key=value` pairs or options, and not prose.
fn settings(text: &str) -> Vec<Text> {
    // Blanks beside a separator part nothing.
    let mut tight = Text::new();
    for word in text.split_whitespace() {
        let is_joined = tight.is_empty()
            || tight.ends_with(['=', ',', ';'])
            || word.starts_with(['=', ',', ';']);
        tight.extend([if is_joined { "" } else { " " }, word]);
    }
    let are_pairs = |separator| {
        tight
            .split_terminator(separator)
            .all(|part| part.contains('='))
    };
    let is_settings = !tight.contains(' ')
        || tight
            .split(' ')
            .all(|part| part.contains('=') || part.starts_with('-'))
        || (tight.contains(';') && are_pairs(';'));
    tight
        .split(' ')
        .filter(|_| is_settings)
        .map(Text::from)
        .collect()
}

fn infer_from_word(word: &str, actions: &mut Vec<Action>) {
    let mut hosts_end = word.len();
    let mut start = 0;
    for (at, mark) in word.match_indices(['=', ',', ';']) {
        let name = &word[std::mem::replace(&mut start, at + 1)..at];
        if mark == "=" && is_name(name) {
            let (name, change) = (name.to_owned(), VariableChange::Set);
            hosts_end = if lists_names(&name) && name == name.to_ascii_uppercase() {
                hosts_end.min(at)
            } else {
                hosts_end
            };
            let value = word[at + 1..].split([',', ';']).next().map(Text::from);
            actions.push(Action::Variable {
                name,
                change,
                value,
            });
        }
    }
    actions.extend(
        host::mentioned_in(&word[..hosts_end])
            .into_iter()
            .map(Action::Host),
    );
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}
