//! `declare` and its kin, and `unset`.

use super::flags::Flags;
use crate::model::effect::VariableChange;
use crate::model::text::Text;
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::World;
use crate::shell::state::Status;
use crate::shell::state::variables::{may_be_name, split_subscript};
use crate::shell::values::choices;
use crate::shell::values::value::Value;
use crate::syntax;

/// One operand: `name`, `name=value` or `name+=value`.
struct Operand<'a> {
    target: &'a str,
    value: Option<&'a str>,
    append: bool,
}

impl<'a> Operand<'a> {
    fn read(word: &'a str) -> Self {
        let mut open = 0;
        let equals = word.find(|c| {
            open += i32::from(c == '[') - i32::from(c == ']');
            c == '=' && open == 0
        });
        let (target, value) =
            equals.map_or((word, None), |at| (&word[..at], Some(&word[at + 1..])));
        Self {
            target: target.strip_suffix('+').unwrap_or(target),
            value,
            append: target.ends_with('+'),
        }
    }
}

pub(super) fn declare(shell: &mut Shell, argv: &Argv) -> Status {
    let builtin = argv.first()?.as_str();
    let flags = Flags::read(argv, "+");
    let exports = builtin == "export" || flags.has('x');
    let protects = builtin == "readonly" || flags.has('r');
    if flags.has('f') && (exports || protects) {
        for name in flags.operands {
            if let Some(mut all) = shell
                .state
                .names
                .functions
                .get(name)
                .map(|all| all.to_vec())
            {
                for function in all.iter_mut().flatten() {
                    function.exported |= exports;
                    function.readonly |= protects;
                }
                shell.state.names.functions.insert(name, all.into());
            }
        }
        return None;
    }
    // `export -p NAME=value` still assigns.
    let prints = flags.has('p') && !matches!(builtin, "export" | "readonly");
    if prints || flags.has('f') || flags.has('F') || flags.operands.is_empty() {
        shell.print_unknown_output(argv);
        if shell.follows_secrets() && !flags.has('f') && !flags.has('F') {
            list(shell, builtin, &flags);
        }
        return None;
    }
    for word in flags.operands {
        let operand = Operand::read(word);
        // zsh takes a pattern after `-m`, and ties two variables together after `-T`.
        if flags.has('m') || flags.has('T') {
            shell.record_matching(operand.target, VariableChange::Set);
        }
        shell.reaching(split_subscript(operand.target).0, flags.has('g'), |shell| {
            declare_one(shell, builtin, &flags, &operand)
        });
    }
    None
}

/// Prints the variables that are named, or else those with the attributes that are asked for.
fn list(shell: &mut Shell, builtin: &str, flags: &Flags) {
    let state = &shell.state;
    let is_listed = |name: &Text| {
        let wants = |letter, own| flags.has(letter) || builtin == own;
        (!wants('x', "export") || !state.exported_texts(name).is_empty())
            && (!wants('r', "readonly") || state.attributes(name).readonly != Truth::No)
            && (!flags.has('a') && !flags.has('A') || state.is_array(name) != Truth::No)
            && (builtin != "local" || state.scope_of(name) > 0)
    };
    let names = match flags.operands {
        [] => Vec::from_iter(state.variable_names().into_iter().filter(is_listed)),
        named => named.to_vec(),
    };
    let is_bare = flags.all().is_empty() && matches!(builtin, "declare" | "typeset");
    shell.list_variables(if is_bare { "" } else { "declare -x " }, &names);
}

/// Whether the command `name` reads its operands as assignments.
pub(in crate::shell) fn is_declaration(name: &str) -> bool {
    matches!(
        name,
        "declare" | "typeset" | "local" | "export" | "readonly" | "alias"
    )
}

/// Has `assign` fill the array `name` that `argv` has declared. Gives whether Bash may refuse.
pub(in crate::shell) fn declare_array<'s>(
    shell: &mut Shell<'s>,
    argv: &[Text],
    name: &str,
    assign: impl FnOnce(&mut Shell<'s>),
) -> bool {
    let (flags, mut taken) = (Flags::read(argv, "+"), Truth::Yes);
    shell.reaching(name, flags.has('g'), |shell| {
        taken = fits(shell, &flags, name);
        // `-r` takes hold only once the array is filled.
        let protects = argv[0] == "readonly" || flags.has('r');
        let is_new = shell.state.lists_of(name).concat().is_empty();
        if protects && is_new {
            (shell.state).update(name, |variable| variable.attributes.readonly = Truth::No);
        }
        shell.branch(taken, assign);
        if protects {
            protect(shell, name);
        }
    });
    taken != Truth::Yes
}

/// Whether `name` can take what `flags` ask for. An array stays the kind that it is.
fn fits(shell: &Shell, flags: &Flags, name: &str) -> Truth {
    let refuses = |name: &Text| {
        let is_associative = shell.state.attributes(name).associative;
        let (own, other) = if is_associative {
            ('A', 'a')
        } else {
            ('a', 'A')
        };
        let changes_kind = flags.has(other) || flags.switch(own) == Some(false);
        shell.state.is_array(name).min(Truth::yes_if(changes_kind))
    };
    let all = shell
        .state
        .referents(name)
        .iter()
        .map(refuses)
        .reduce(Truth::either);
    all.unwrap_or_default().negated_if(true)
}

fn declare_one(shell: &mut Shell, builtin: &str, flags: &Flags, operand: &Operand) {
    let name = split_subscript(operand.target).0;
    let keeps_scope = matches!(builtin, "export" | "readonly");
    let is_bad = |referred: &str| referred == name || !may_be_name(split_subscript(referred).0);
    // An unknown word may be a whole assignment, and Bash refuses a reference to no other name.
    if !syntax::is_name(name) || flags.has('n') && !keeps_scope && operand.value.is_some_and(is_bad)
    {
        return shell.record_change(name, VariableChange::Set);
    }
    if keeps_scope {
        // An assignment before the command outlasts it, as in `name=value export name`.
        let depth = shell.running.scopes.len();
        if depth > shell.flow.function_scope && shell.state.scope_of(name) == depth {
            shell.state.keep(name);
        }
    } else if !flags.has('g') && shell.flow.function_scope > 0 {
        if operand.value.is_none() {
            shell.record_change(name, VariableChange::Unset);
        }
        let inherits = flags.has('I') || shell.state.options.inherit_locals;
        let outer = shell.state.variable(name).filter(|_| inherits);
        shell.make_local(name, shell.flow.function_scope);
        // Through a reference that is local already, it is the other variable that becomes local.
        for target in shell
            .state
            .referents(name)
            .iter()
            .filter(|_| flags.switch('n').is_none())
        {
            shell.make_local(split_subscript(target).0, shell.flow.function_scope);
        }
        if let Some(outer) = outer {
            shell.state.update(name, |local| {
                local.attributes.associative = outer.attributes.associative;
                choices::extend(&mut local.values, outer.values.clone());
            });
        }
    }
    if let Some(reference) = flags.switch('n').filter(|_| !keeps_scope) {
        if operand.value.is_some() {
            shell.record_change(name, VariableChange::Set);
        }
        let is_readonly = Truth::yes_if(shell.state.attributes(name).readonly == Truth::Yes);
        let taken = shell.state.is_array(name).max(is_readonly).negated_if(true);
        return shell.branch(taken, |shell| {
            shell.state.update(name, |variable| {
                variable.attributes.reference = reference;
                if let Some(referred) = operand.value {
                    variable.values = vec![Value::scalar(referred)];
                }
            })
        });
    }
    shell.branch(fits(shell, flags, name), |shell| {
        give(shell, builtin, flags, operand)
    });
}

/// Gives an operand its attributes and its value.
fn give(shell: &mut Shell, builtin: &str, flags: &Flags, operand: &Operand) {
    let name = split_subscript(operand.target).0;
    let exported = if builtin == "export" {
        Some(!flags.has('n'))
    } else {
        flags.switch('x')
    };
    for target in shell.state.referents(name) {
        let name = split_subscript(&target).0;
        if exported == Some(false) {
            shell.record_change(name, VariableChange::Unexport);
        }
        set_attributes(shell, name, flags, exported);
    }
    if let Some(value) = operand.value {
        // For an array, text in parentheses is read again as a list.
        let may_be_list = value.starts_with('(')
            && value.ends_with(')')
            && (flags.has('a') || flags.has('A') || !matches!(builtin, "export" | "readonly"));
        let is_list = (shell.state.is_array(name)).min(Truth::yes_if(may_be_list));
        if is_list != Truth::No {
            let code = format!("{name}{}={value}", if operand.append { "+" } else { "" });
            shell.branch(is_list, |shell| shell.evaluate(builtin, &code));
        }
        shell.branch(is_list.negated_if(true), |shell| {
            shell.assign(operand.target, &[value.to_owned()], operand.append)
        });
    }
    if builtin == "readonly" || flags.has('r') {
        protect(shell, name);
    }
}

fn protect(shell: &mut Shell, name: &str) {
    for target in shell.state.referents(name) {
        let name = split_subscript(&target).0;
        (shell.state).update(name, |variable| variable.attributes.readonly = Truth::Yes);
    }
}

fn set_attributes(shell: &mut Shell, name: &str, flags: &Flags, exported: Option<bool>) {
    shell.state.update(name, |variable| {
        let attributes = &mut variable.attributes;
        attributes.exported = attributes.exported.switched(exported);
        attributes.associative |= flags.has('A');
        attributes.integer = attributes.integer.switched(flags.switch('i'));
        let case = |own, other| flags.switch(own).or(flags.has(other).then_some(false));
        attributes.lower_case = attributes.lower_case.switched(case('l', 'u'));
        attributes.upper_case = attributes.upper_case.switched(case('u', 'l'));
        if flags.has('a') || flags.has('A') {
            let as_array = |value: Value| Value::Array(value.into_array());
            variable.values = choices::collect(variable.values.drain(..).map(as_array));
        }
    });
}

pub(super) fn unset(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "");
    for target in flags.operands {
        // With no variable of that name, a plain `unset` removes the function.
        if flags.has('f') || (!flags.has('v') && shell.state.texts_of(target).is_empty()) {
            shell.replace_function(target, None);
        }
        if flags.has('m') {
            // zsh takes a pattern.
            shell.record_matching(target, VariableChange::Unset);
        } else if flags.has('n') {
            shell.unset(target);
        } else if !flags.has('f') {
            shell.for_each(shell.state.referents(target), |shell, one| {
                shell.unset(&one)
            });
        }
    }
    None
}
