//! The variables that make starts with, and how it starts a command.

use super::arguments::escaped_word;
use super::forms::{combinations, distinct};
use super::syntax::escaped;
use super::variables::{Definition, Origin, Variable, global};
use super::*;
use crate::model::action::Launch;

/// Values that no variable can have: it is left as inherited, or it is unset.
const KEPT: &str = "\0";
const UNSET: &str = "\0\0";

/// make's own variables, which the environment replaces.
const DEFAULTS: &str = "\
MAKE=make
MAKE_COMMAND=make
.SHELLFLAGS=-c
AR=ar
ARFLAGS=rv
AS=as
CC=cc
CXX=g++
CPP=$(CC) -E
FC=f77
LD=ld
LEX=lex
YACC=yacc
MAKEINFO=makeinfo
TEX=tex
RM=rm -f
OUTPUT_OPTION=-o $@
COMPILE.c=$(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c
COMPILE.cc=$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c
COMPILE.cpp=$(COMPILE.cc)
LINK.o=$(CC) $(LDFLAGS) $(TARGET_ARCH)
LINK.c=$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)
LINK.cc=$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)
LINK.cpp=$(LINK.cc)";

/// One way in which a command may be started.
pub struct Start {
    /// The shell and its options.
    shell: Vec<Text>,
    launch: Launch,
}

impl Start {
    pub fn actions(&self, code: &str) -> impl Iterator<Item = Action> {
        let is_usual = self.shell == ["/bin/sh", "-c"];
        // A shell that cannot be known is most likely one that reads the same.
        let is_read = is_usual || self.shell.iter().any(|word| word.has_open_hole());
        let read = is_read.then(|| tasks::shell(code.to_owned(), Vec::new(), self.launch.clone()));
        read.into_iter().chain((!is_usual).then(|| Action::Run {
            argv: [&self.shell[..], &[code.to_owned()]].concat(),
            launch: self.launch.clone(),
        }))
    }

    pub fn size(&self) -> usize {
        let sizes = self
            .launch
            .set
            .iter()
            .map(|(name, value)| name.len() + value.len());
        sizes.map(|size| size + BYTES_PER_STEP).sum::<usize>() + forms::size(&self.shell)
    }
}

impl Make {
    /// What the variable `name` is before any Makefile is read.
    pub fn initial(&self, call: &mut Call, name: &str) -> Variable {
        let arguments = &self.arguments;
        let own = |text: &str| vec![Definition::of(escaped(text), Origin::Default)];
        let default = match name.as_bytes() {
            b"SHELL" => return own("/bin/sh"),
            b"CURDIR" => return own(&call.around.absolute(&call.located("."))),
            b"MAKEFLAGS" => return own(&arguments.letters),
            b"MAKEFILE_LIST" => return own(""),
            b"MAKECMDGOALS" if !arguments.goals.is_empty() => {
                return own(&arguments.goals.join(" "));
            }
            b"MAKEOVERRIDES" => {
                return own(&Vec::from_iter(
                    arguments.assignments.iter().map(|text| escaped_word(text)),
                )
                .join(" "));
            }
            b"MAKELEVEL" => return own(&text::NUMBER.to_string()),
            b"MAKE_VERSION" | b"MAKE_HOST" | b".FEATURES" | b".VARIABLES" => {
                return own(&text::UNKNOWN.to_string());
            }
            [
                b'@' | b'*' | b'<' | b'^' | b'+' | b'?',
                part @ (b'D' | b'F'),
            ] => Some(match part {
                b'D' => format!("$(patsubst %/,%,$(dir ${}))", &name[..1]),
                _ => format!("$(notdir ${})", &name[..1]),
            }),
            // Few of a file's own names are among them.
            _ if !DEFAULTS.contains(name) => None,
            _ => {
                let count = if arguments.has_any("R") {
                    3
                } else {
                    usize::MAX
                };
                let mut lines = DEFAULTS.lines().take(count);
                lines
                    .find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
                    .map(Text::from)
            }
        };
        let default = default.map_or_else(Definition::default, |text| {
            Definition::of(text, Origin::Default)
        });
        let origin = if arguments.has_any("e") {
            Origin::EnvironmentFirst
        } else {
            Origin::Environment
        };
        let values = call.around.variable(name);
        // Of several values, an empty one may stand for none.
        let may_lack = values.is_empty() || (values.len() > 1 && values.iter().any(Text::is_empty));
        let inherited = values.into_iter().map(|text| {
            let mut inherited = Definition::of(text, origin);
            inherited.exports = Some(true);
            inherited
        });
        variables::distinct(inherited.chain(may_lack.then_some(default)).collect())
    }

    /// Runs the code of `$(shell …)` or `!=` now, and gives what it prints.
    pub fn shell_output(&mut self, call: &mut Call, codes: &[Text]) -> Forms {
        // It may read what the recipes so far have written.
        for earlier in std::mem::take(&mut call.actions) {
            self.outputs.clear();
            call.around.output_of(earlier);
        }
        let mut outputs = Vec::new();
        for code in codes {
            if !self.outputs.contains_key(code) {
                let mut printed = Vec::new();
                for start in self.starts(call, false) {
                    for action in start.actions(code) {
                        printed.extend(
                            match self.pay(call, recipes::COMMAND + code.len() + start.size()) {
                                true => call.around.output_of(self.placed(call, action)),
                                false => forms::unknown(),
                            },
                        );
                    }
                }
                let as_words = |text: &Text| {
                    Vec::from_iter(text.trim_end_matches(['\r', '\n']).lines()).join(" ")
                };
                self.outputs.insert(
                    code.clone(),
                    distinct(printed.iter().map(as_words).collect()),
                );
            }
            outputs.extend(self.outputs.get(code).cloned().unwrap_or_default());
        }
        distinct(outputs)
    }

    /// The ways in which a recipe, or else `$(shell …)`, may be started here.
    pub fn starts(&mut self, call: &mut Call, is_recipe: bool) -> Vec<Start> {
        let is_open = |name: &str| self.variables.open.iter().any(|open| open == name);
        let shell = match is_open("SHELL") {
            true => vec!["/bin/sh -c".to_owned()],
            false => self.expand(call, "$(SHELL) $(.SHELLFLAGS)"),
        };
        let mut names = self.variables.exported.clone();
        if self.variables.exports_all {
            names.extend(self.variables.all.keys().map(|(_, name)| name.clone()));
        }
        let is_name = |name: &Text| name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
        names.retain(|name| {
            is_name(name) && !has_word("MAKEFLAGS MAKEFILE_LIST MAKEOVERRIDES", name)
        });
        let mut names = Vec::from_iter(names);
        let (mut parts, mut explained) = (Vec::new(), vec!["MAKEFLAGS".to_owned()]);
        for name in &names {
            let variable = self.lookup(call, name);
            if variable
                .iter()
                .all(|one| !one.is_specific && one.origin != Origin::CommandLine)
            {
                explained.push(name.clone());
            }
            parts.push(self.exported_values(call, name, variable, is_recipe));
        }
        if is_recipe {
            names.push("MAKEFLAGS".to_owned());
            parts.push(self.flags_to_hand_down(call));
        }
        parts.push(shell);
        let mut picks = combinations(&parts);
        // Only since release 4.4 does `$(shell …)` get the exported variables.
        if let Some(first) = picks.first().filter(|_| !is_recipe) {
            let mut bare = vec![KEPT; names.len()];
            bare.extend(first.last());
            picks.extend((!picks.contains(&bare)).then_some(bare));
        }
        let starts = picks.iter().map(|values| {
            let mut launch = Launch {
                explained: explained.clone(),
                ..call.launch.clone()
            };
            for (name, value) in names.iter().zip(values) {
                match *value {
                    KEPT => {}
                    UNSET => launch.unset.push(name.clone()),
                    _ => launch.set.push((name.clone(), (*value).to_owned())),
                }
            }
            let shell = values
                .last()
                .into_iter()
                .flat_map(|shell| shell.split_ascii_whitespace());
            Start {
                shell: shell.map(Text::from).collect(),
                launch,
            }
        });
        starts.collect()
    }

    fn exported_values(
        &mut self,
        call: &mut Call,
        name: &str,
        variable: Variable,
        is_recipe: bool,
    ) -> Forms {
        let (inherited, mut values) = (call.around.variable(name), Vec::new());
        for one in variable {
            let is_exported = one.exports.unwrap_or(
                one.origin == Origin::CommandLine
                    || (self.variables.exports_all
                        && one.origin >= Origin::File
                        && name != "SHELL"),
            );
            match one.origin {
                _ if !self.pay(call, one.text.len() + BYTES_PER_STEP) => {
                    values.push(KEPT.to_owned())
                }
                _ if !is_exported && (inherited.is_empty() || name == "SHELL") => {
                    values.push(KEPT.to_owned())
                }
                _ if !is_exported => values.push(UNSET.to_owned()),
                Origin::Environment | Origin::EnvironmentFirst => values.push(KEPT.to_owned()),
                // Expanding it could start this very command.
                _ if !is_recipe && one.text.contains('$') => values.push(KEPT.to_owned()),
                _ => values.extend(self.expand_definition(call, &one)),
            }
        }
        for value in values
            .iter_mut()
            .filter(|value| inherited == [value.as_str()])
        {
            *value = KEPT.to_owned();
        }
        distinct(values)
    }

    /// What a sub-make finds in `MAKEFLAGS`.
    fn flags_to_hand_down(&mut self, call: &mut Call) -> Forms {
        let mut flags = self.stored(call, &global("MAKEFLAGS"));
        flags.retain(|one| one.exports != Some(false));
        if flags.is_empty() {
            return vec![UNSET.to_owned()];
        }
        let options = Vec::from_iter(self.arguments.handed_down(true)).join(" ");
        let text = format!("$(MAKEFLAGS) {} $(MAKEOVERRIDES)", escaped(&options));
        let mut forms = self.expand(call, &text);
        // Under `-e`, release 4.3 hands down neither assignments nor `--eval`.
        let has_either =
            !(self.arguments.assignments.is_empty() && self.arguments.statements.is_empty());
        if has_either && self.arguments.has_any("e") {
            let options = Vec::from_iter(self.arguments.handed_down(false)).join(" ");
            forms.extend(self.expand(call, &format!("$(MAKEFLAGS) {}", escaped(&options))));
        }
        distinct(forms)
            .into_iter()
            .map(|form| match form.trim_ascii() {
                words if forms::is_filled(words) == Truth::No => KEPT.to_owned(),
                _ => form,
            })
            .collect()
    }
}
