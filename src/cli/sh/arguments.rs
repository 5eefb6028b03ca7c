//! Bash's own command line: where its commands come from.

use crate::model::request::Call;
use crate::model::text::has_word;

pub(super) const INTERACTIVE: &str = "cannot judge an interactive shell";
/// Bash takes these before all other options, with one dash or two.
const LONG_FLAGS: &str = "debug debugger dump-po-strings dump-strings login noediting noprofile \
                          norc posix pretty-print restricted verbose";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source<'a> {
    /// Bash prints its help, its version or a complaint.
    Nothing,
    Text(&'a str),
    Script(&'a str),
    Input,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Arguments<'a> {
    pub source: Source<'a>,
    /// The options of `set` and `shopt`, each in words of its own.
    settings: Vec<String>,
    /// `$0`, for text, and the positional parameters.
    name: Option<&'a str>,
    parameters: &'a [String],
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(mut words: &'a [String]) -> Result<Self, String> {
        let mut arguments = Self {
            source: Source::Nothing,
            settings: Vec::new(),
            name: None,
            parameters: &[],
        };
        while let Some(option) = words.first().and_then(|word| word.strip_prefix('-')) {
            let taken = match option.strip_prefix('-').unwrap_or(option) {
                "" => break,
                "help" | "version" => return Ok(arguments),
                "init-file" | "rcfile" => 2,
                name if has_word(LONG_FLAGS, name) => 1,
                _ => break,
            };
            words = words.get(taken..).unwrap_or_default();
        }

        let (mut has_text, mut reads_input) = (false, false);
        while let [word, rest @ ..] = words
            && let Some((sign @ ("-" | "+"), letters)) = word.split_at_checked(1)
        {
            words = rest;
            if word == "-" || word == "--" {
                break;
            }
            for letter in letters.chars() {
                match letter {
                    'c' => has_text = true,
                    's' => reads_input = true,
                    'i' => return Err(INTERACTIVE.to_owned()),
                    // Neither changes what a command may do: every path through it is followed.
                    'l' | 'e' => {}
                    'o' | 'O' => {
                        if let Some(name) = words.split_off_first() {
                            let setting = [format!("{sign}{letter}"), name.clone()];
                            arguments.settings.extend(setting);
                        }
                    }
                    'a'..='z' | 'A'..='Z' => arguments.settings.push(format!("{sign}{letter}")),
                    _ => return Err(format!("does not take {word} in this place")),
                }
            }
        }

        let mut next = || words.split_off_first().map(String::as_str);
        arguments.source = match (has_text, reads_input) {
            (true, _) => next().map_or(Source::Nothing, Source::Text),
            (false, true) => Source::Input,
            (false, false) => match next() {
                None | Some("/dev/stdin") => Source::Input,
                Some(script) => Source::Script(script),
            },
        };
        arguments.name = has_text.then(next).flatten();
        arguments.parameters = words;
        Ok(arguments)
    }

    /// Plain text is judged and logged just as the hook would.
    pub(super) fn running_text(&self, text: &str) -> Call {
        if self.settings.is_empty() && self.name.is_none() && self.parameters.is_empty() {
            return Call::Shell(text.to_owned());
        }
        self.argv(&["-c", "--", text, self.name.unwrap_or("bash")])
    }

    pub(super) fn running_script(&self, file: &str) -> Call {
        self.argv(&["--", file])
    }

    fn argv(&self, source: &[&str]) -> Call {
        let mut argv = vec!["bash".to_owned()];
        argv.extend_from_slice(&self.settings);
        argv.extend(source.iter().map(|word| word.to_string()));
        argv.extend_from_slice(self.parameters);
        Call::Argv(argv)
    }
}
