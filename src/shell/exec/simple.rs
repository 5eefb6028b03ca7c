//! Simple commands: expansion, assignments, and finding what the first word names.

use std::rc::Rc;

use super::assignment::Elements;
use crate::limits::Limit;
use crate::model::text::Text;
use crate::model::truth::Truth;
use crate::shell::expand::{self, World};
use crate::shell::state::Status;
use crate::shell::values::choices;
use crate::shell::values::map::Map;
use crate::shell::values::value::Value;
use crate::shell::{Shell, builtins};
use crate::syntax::{self, Argument, Assigned, Assignment, Part, Redirect, bare_text};

pub type Argv = Rc<[Text]>;

/// `name=( … )` as an operand of `declare`, which assigns it once the name has its attributes.
type ArrayOperand<'a> = (&'a Assignment, Vec<Elements>);

/// Whether a declaration would take `word` for `name=value` or `name[subscript]=value`.
fn looks_assigned(word: &[Part]) -> bool {
    let assigns = |part: &Part| matches!(part, Part::Bare(text) if text.contains('='));
    let has_name = |text: &str| {
        text.split(['=', '+', '['])
            .next()
            .is_some_and(syntax::is_name)
    };
    matches!(word, [Part::Bare(text), ..] if has_name(text)) && word.iter().any(assigns)
}

impl Shell<'_> {
    pub fn run_simple(
        &mut self,
        assignments: &[Assignment],
        arguments: &[Argument],
        redirects: &[Redirect],
    ) -> Status {
        if !self.budget.steps(4 + arguments.len()) {
            return None;
        }
        let name = match arguments.first() {
            Some(Argument::Word(word)) => bare_text(word),
            _ => None,
        };
        let alias = name.filter(|name| !self.aliases_of(name).is_empty());
        let declares = match alias {
            Some(_) => Truth::Maybe,
            None => Truth::yes_if(name.is_some_and(builtins::is_declaration)),
        };
        let mut arrays = Vec::new();
        let argvs = combinations(self.expand_arguments(arguments, declares, &mut arrays));
        let status = self.each(argvs, |shell, argv| {
            if argv.is_empty() {
                for assignment in assignments {
                    shell.run_assignment(assignment, |_| {});
                }
                shell.redirect_all(redirects);
                return None;
            }
            let argv = Argv::from(argv);
            shell.trace(&argv);
            if shell.state.options.keywords {
                for (name, value) in argv.iter().filter_map(|word| word.split_once('=')) {
                    shell.record_setting(name, &[value.to_owned()]);
                }
            }
            // Redirections see the variables as they were, and assignments the old streams.
            let streams = shell.state.descriptors.clone();
            if !redirects.is_empty() && shell.is_external(&argv[0]) {
                shell.redirect_child(redirects);
            } else {
                shell.redirect_all(redirects);
            }
            let before = (!arrays.is_empty()).then(|| shell.state.clone());
            let status = shell.with_assignments(assignments, streams, |shell| match alias {
                Some(alias) => shell.run_perhaps_aliased(alias, &argv),
                None => shell.dispatch(&argv),
            });
            for (Assignment { name, append, .. }, lists) in &arrays {
                let assign = |shell: &mut Self| shell.assign_array(name, lists, *append);
                if builtins::declare_array(shell, &argv, name, assign) {
                    // Bash meets the error before the command has done anything.
                    before.iter().for_each(|before| shell.merge(before.clone()));
                    shell.may_fail();
                }
            }
            if let Some(last) = argv.last().filter(|_| shell.running.uses_last_argument) {
                shell.state.set_quietly("_", vec![Value::scalar(last)]);
            }
            status
        });
        self.run_traps_after_command(name == Some("kill"));
        status
    }

    /// Bash fills an array operand as it expands the words, so those after it may see the new value.
    fn expand_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        declares: Truth,
        arrays: &mut Vec<ArrayOperand<'a>>,
    ) -> Vec<Vec<Vec<Text>>> {
        let (mut words, mut earlier) = (Vec::with_capacity(arguments.len()), Vec::new());
        for argument in arguments {
            if let Some(&(Assignment { name, append, .. }, ref lists)) = arrays.get(earlier.len()) {
                earlier.push((name, self.state.variables.get(name).cloned()));
                self.perhaps(|shell| shell.assign_array(name, lists, *append));
            }
            words.push(self.expand_argument(argument, declares, arrays));
        }
        for (name, variable) in earlier.into_iter().rev() {
            match variable {
                Some(variable) => self.state.variables.insert(name, variable),
                None => drop(self.state.variables.remove(name)),
            }
        }
        words
    }

    /// What a command that `declares` takes for an assignment is not split, unless it has braces.
    fn expand_argument<'a>(
        &mut self,
        argument: &'a Argument,
        declares: Truth,
        arrays: &mut Vec<ArrayOperand<'a>>,
    ) -> Vec<Vec<Text>> {
        let (prefix, word) = match argument {
            Argument::Word(word) if declares != Truth::No && looks_assigned(word) => {
                (Text::new(), word)
            }
            Argument::Word(word) => return expand::fields(self, word),
            Argument::Assignment(assignment) => match &assignment.value {
                Assigned::Scalar(word) if assignment.append => {
                    (assignment.name.clone() + "+=", word)
                }
                Assigned::Scalar(word) => (assignment.name.clone() + "=", word),
                Assigned::Array(elements) => {
                    arrays.push((assignment, self.expand_elements(elements)));
                    return vec![vec![assignment.name.clone()]];
                }
            },
        };
        let ways = match declares {
            _ if expand::has_braces(word) => vec![true],
            Truth::Maybe => vec![true, false],
            _ => vec![false],
        };
        let mut lists = Vec::new();
        self.for_each(ways, |shell, splits| {
            if splits {
                return choices::extend(&mut lists, expand::fields_after(shell, &prefix, word));
            }
            let texts = expand::assigned(shell, word).into_iter();
            choices::extend(&mut lists, texts.map(|text| vec![prefix.clone() + &text]));
        });
        lists
    }

    /// Runs `run` with `assignments` exported, for its duration only.
    fn with_assignments(
        &mut self,
        assignments: &[Assignment],
        mut streams: Map<Rc<[Text]>>,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        if assignments.is_empty() {
            return run(self);
        }
        self.in_scope(|shell| {
            std::mem::swap(&mut shell.state.descriptors, &mut streams);
            for assignment in assignments {
                // Bash refuses an element here.
                shell.branch(Truth::yes_if(assignment.subscript.is_none()), |shell| {
                    shell.run_assignment(assignment, |shell| shell.lend(assignment))
                });
            }
            shell.state.descriptors = streams;
            run(shell)
        })
    }

    /// Makes the variable that `assignment` names an exported one of the innermost scope.
    fn lend(&mut self, assignment: &Assignment) {
        for name in self.state.referents(&assignment.name) {
            let is_readonly = self.state.attributes(&name).readonly != Truth::No;
            let inherited = self
                .state
                .variable(&name)
                .filter(|_| assignment.append || is_readonly);
            self.make_local(&name, self.running.scopes.len());
            self.state.update(&name, |variable| {
                inherited.inspect(|old| variable.values.clone_from(&old.values));
                variable.attributes.exported = Truth::Yes;
                variable.attributes.readonly = Truth::maybe_if(is_readonly);
            });
        }
    }

    fn is_external(&self, name: &str) -> bool {
        self.state.names.functions.get(name).is_none() && builtins::find(name).is_none()
    }

    /// Runs the function, builtin or program that `argv` names.
    pub fn dispatch(&mut self, argv: &Argv) -> Status {
        let Some(functions) = self.state.names.functions.get(argv.first()?) else {
            return self.run_unless_function(argv);
        };
        self.each(functions.to_vec(), |shell, function| match function {
            Some(function) => shell.call(&function, argv),
            None => shell.run_unless_function(argv),
        })
    }

    pub fn run_unless_function(&mut self, argv: &Argv) -> Status {
        let builtin = builtins::find(argv.first()?);
        let run = |shell: &mut Self, is_disabled: bool| {
            let Some(builtin) = builtin.filter(|_| !is_disabled) else {
                shell.run_hashed_or_program(argv);
                return None;
            };
            shell.record_run(argv);
            let may_refuse = builtins::may_refuse(argv, shell.flow.function_scope > 0);
            let taken = Truth::maybe_if(may_refuse).negated_if(true);
            shell.branch(taken, |shell| builtin(shell, argv))
        };
        match self.state.names.disabled.get(&argv[0]) {
            Some(disabled) => self.each(disabled.to_vec(), run),
            None => run(self, false),
        }
    }
}

/// Every way to pick one field list for each word. Past the cap, the most varied words are summed up.
fn combinations(mut words: Vec<Vec<Vec<Text>>>) -> Vec<Vec<Text>> {
    let mut varied: Vec<&mut Vec<Vec<Text>>> =
        words.iter_mut().filter(|lists| lists.len() > 1).collect();
    varied.sort_by_key(|lists| lists.len());
    let mut count = 1;
    for lists in varied {
        if count * lists.len() > Limit::Combinations.most() {
            choices::collapse(lists);
        }
        count *= lists.len();
    }
    let mut argvs = vec![Vec::with_capacity(words.len())];
    for mut lists in words {
        if let ([argv], [only]) = (argvs.as_mut_slice(), lists.as_mut_slice()) {
            argv.append(only);
        } else if let [only] = lists.as_slice() {
            (argvs.iter_mut()).for_each(|argv| argv.extend_from_slice(only));
        } else {
            let longer = |argv: Vec<Text>| lists.iter().map(move |list| [&argv[..], list].concat());
            argvs = argvs.into_iter().flat_map(longer).collect();
        }
    }
    argvs
}
