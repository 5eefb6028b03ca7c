//! Child processes: what they inherit, and what a wrapper changes for them.

use std::rc::Rc;

use crate::model::action::Launch;
use crate::model::effect::VariableChange;
use crate::model::path;
use crate::model::text::{self, Text};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::exec::control::Flow;
use crate::shell::expand::World;
use crate::shell::state::{Names, Options};
use crate::shell::values::map::Map;
use crate::shell::values::value::{Value, Variable};

impl Shell<'_> {
    /// Runs `run` in the child that the wrapper `name` starts.
    pub fn launch(&mut self, name: &str, launch: &Launch, run: impl FnOnce(&mut Self)) {
        let child = |shell: &mut Self| {
            shell.in_subshell(|shell| {
                shell.with_plumbing(|shell| {
                    shell.apply(launch);
                    shell.situate_child(launch);
                    run(shell);
                    None
                })
            })
        };
        let program = self.facts.program.clone();
        match name {
            "" => self.nested(child),
            _ => self.through(name, child),
        };
        self.facts.program = program;
    }

    fn apply(&mut self, launch: &Launch) {
        let starts_empty = launch.clear_environment || launch.elsewhere;
        for name in &launch.unset {
            self.record_change(name, VariableChange::Unset);
        }
        for (name, value) in &launch.set {
            let unchanged = starts_empty && self.state.exported_texts(name) == [value.as_str()];
            if !unchanged {
                self.record_setting(name, std::slice::from_ref(value));
            }
        }
        let explained = launch
            .set
            .iter()
            .filter(|(name, _)| launch.explained.contains(name));
        self.running.explained.extend(explained.cloned());
        if launch.clear_environment {
            let is_kept = |name: &Text| {
                launch.pass.contains(name) || launch.set.iter().any(|(kept, _)| kept == name)
            };
            for name in self.exported_names().iter().filter(|name| !is_kept(name)) {
                self.record_change(name, VariableChange::Cleared);
            }
        }
        if starts_empty {
            let parent = self.state.clone();
            (self.state.variables, self.state.names) = (Map::default(), Names::default());
            self.state.environment = None;
            for (name, variable) in
                (launch.pass.iter()).filter_map(|name| Some((name, parent.variable(name)?)))
            {
                self.state.variables.insert(name, variable);
            }
        }
        let unset = (launch.unset.iter()).map(|name| (name, Variable::holding(Value::Unset)));
        let set = (launch.set.iter()).map(|(name, value)| (name, Variable::exported(value)));
        for (name, variable) in unset.chain(set) {
            self.state.variables.insert(name, Rc::new(variable));
        }
        if launch.elsewhere {
            self.state.elsewhere = true;
            self.state.container = launch.container.as_deref().map(Rc::from);
            self.state.directories = Rc::new([text::NAME.to_string()]);
            self.state.directory_before = None;
        }
        if let Some(directory) = &launch.directory {
            self.state.directories = Rc::new([path::absolute(self.state.directory(), directory)]);
        }
        if let Some(input) = &launch.stdin {
            self.feed(input);
        }
    }

    /// Keeps only what a newly started shell would inherit.
    pub fn become_new_shell(&mut self) {
        self.flow = Flow::default();
        self.state.options = Options::default();
        let mut imported = Vec::new();
        for name in self.state.variables.keys() {
            self.budget.steps(1);
            let old = self.state.variables.remove(&name);
            let Some(old) = old.filter(|_| &*name != "IFS") else {
                continue;
            };
            let (mut variable, exported) = (Variable::exported(""), old.attributes.exported);
            let passed = old.values.iter().filter(|_| exported != Truth::No);
            let scalars = passed.map(|value| match value {
                Value::Scalar(_) => value.clone(),
                _ => Value::Unset,
            });
            // The command has set this name, so where it is not passed it is empty, not unknown.
            variable.values =
                (scalars.chain((exported != Truth::Yes).then_some(Value::Unset))).collect();
            variable.attributes.exported = Truth::yes_if(exported != Truth::No);
            let function = name.strip_prefix("BASH_FUNC_");
            if let Some(function) = function.and_then(|name| name.strip_suffix("%%")) {
                let bodies = old.values.iter().filter_map(Value::first);
                imported.extend(bodies.map(|body| format!("{function} {body}")));
            }
            self.state.variables.insert(&name, Rc::new(variable));
        }
        let functions = std::mem::take(&mut self.state.names).functions;
        for name in functions.keys() {
            if let Some(all) = functions.get(&name)
                && all.iter().flatten().any(|function| function.exported)
            {
                self.state.names.functions.insert(&name, Rc::clone(all));
            }
        }
        for definition in imported {
            self.evaluate("BASH_FUNC", &definition);
        }
        if self.state.variables.get("BASH_ENV").is_some() {
            let files = self.state.exported_texts("BASH_ENV").into_iter();
            let files: Vec<Text> = files.flat_map(|file| self.expand_again(&file)).collect();
            self.each(files, |shell, file| shell.source(&file, &[]));
        }
    }
}
