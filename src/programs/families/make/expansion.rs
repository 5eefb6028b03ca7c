//! References to variables, and the functions that need more than their arguments' text.

use super::forms::{agreed, combinations, distinct, is_filled, joined, size, unknown};
use super::variables::{Definition, Origin};
use super::*;

impl Make {
    pub fn expand(&mut self, call: &mut Call, mut text: &str) -> Forms {
        let mut parts = Vec::new();
        let mut plain = Text::new();
        while let Some((before, after)) = text.split_once('$') {
            plain.push_str(before);
            let (inner, brackets, length) = match after.chars().next() {
                Some('$') | None => {
                    plain.push('$');
                    text = after.get(1..).unwrap_or_default();
                    continue;
                }
                Some(open @ ('(' | '{')) => {
                    let Some(end) = syntax::closing(after) else {
                        self.reject(call, "a reference to a variable is not closed");
                        text = after;
                        break;
                    };
                    (
                        &after[1..end],
                        [open, if open == '(' { ')' } else { '}' }],
                        end + 1,
                    )
                }
                Some(name) => (&after[..name.len_utf8()], ['(', ')'], name.len_utf8()),
            };
            text = &after[length..];
            let forms = self.nested(call, inner.len(), |make, call| {
                match inner.contains("\\\n") {
                    true => make.reference(call, &syntax::collapsed(inner), brackets),
                    false => make.reference(call, inner, brackets),
                }
            });
            match &forms[..] {
                [only] => plain.push_str(only),
                _ => parts.extend([vec![std::mem::take(&mut plain)], forms]),
            }
        }
        plain.push_str(text);
        if parts.is_empty() {
            return vec![plain];
        }
        parts.push(vec![plain]);
        joined(&parts, "")
    }

    /// The forms that `work` gives one level down, if the limits allow for it and for them.
    fn nested(
        &mut self,
        call: &mut Call,
        bytes: usize,
        work: impl FnOnce(&mut Self, &mut Call) -> Forms,
    ) -> Forms {
        if self.depth >= Limit::Depth.most() {
            self.leave_unread(call, Unknown::Limit(Limit::Depth));
        } else if self.pay(call, bytes) {
            self.depth += 1;
            let forms = work(self, call);
            self.depth -= 1;
            self.place.is_doubtful |= !matches!(&forms[..], [only] if only.is_known());
            if !forms.is_empty()
                && self.pay(call, size(&forms) + (forms.len() - 1) * BYTES_PER_STEP)
            {
                return distinct(forms);
            }
        }
        unknown()
    }

    fn reference(&mut self, call: &mut Call, inner: &str, brackets: [char; 2]) -> Forms {
        let (name, rest) = syntax::first_word(inner);
        if let Some(most) = functions::most_arguments(name).filter(|_| name != inner) {
            return self.function(call, name, &syntax::arguments(rest, brackets, most));
        }
        let mut forms = Vec::new();
        for name in self.expand(call, inner) {
            let change = name
                .split_once(':')
                .and_then(|(name, change)| Some((name, change.split_once('=')?)));
            let Some((name, (from, to))) = change else {
                forms.extend(self.value(call, &name));
                continue;
            };
            let any = if from.contains('%') { "" } else { "%" };
            let (from, to) = (format!("{any}{from}"), format!("{any}{to}"));
            for value in self.value(call, name) {
                forms.push(self.text_function(call, "patsubst", &[&from, &to, &value]));
            }
        }
        forms
    }

    pub fn value(&mut self, call: &mut Call, name: &str) -> Forms {
        if let Some(forms) = self
            .variables
            .bound
            .iter()
            .rev()
            .find_map(|frame| frame.get(name))
        {
            return forms.clone();
        }
        if self.variables.open.iter().any(|open| open == name) {
            self.reject(call, "a variable refers to itself");
            return unknown();
        }
        self.variables.open.push(name.to_owned());
        let forms = self.body(call, name);
        self.variables.open.pop();
        forms
    }

    fn body(&mut self, call: &mut Call, name: &str) -> Forms {
        if !name.is_known() || !self.pay(call, self.variables.scope.len() * BYTES_PER_STEP) {
            return unknown();
        }
        let mut forms = Vec::new();
        let variable = self.lookup(call, name);
        self.place.is_doubtful |= variable.len() > 1;
        for one in variable {
            forms.extend(match one.origin {
                Origin::Undefined if self.variables.are_incomplete => unknown(),
                _ if !self.pay(call, one.text.len()) => unknown(),
                _ => self.expand_definition(call, &one),
            });
        }
        distinct(forms)
    }

    pub fn expand_definition(&mut self, call: &mut Call, definition: &Definition) -> Forms {
        let Definition { text, seams, .. } = definition;
        let mut ends = seams.iter().copied().chain([text.len()]);
        let mut start = ends.next().unwrap_or_default();
        let mut forms = self.expand(call, &text[..start]);
        for end in ends {
            let spaced = forms.iter().flat_map(|form| {
                let bare = form.chars().all(text::is_hole).then(|| form.clone());
                (!form.is_empty())
                    .then(|| format!("{form} "))
                    .into_iter()
                    .chain(bare)
            });
            let spaced = distinct(spaced.collect());
            forms = joined(&[spaced, self.expand(call, &text[start..end])], "");
            start = end;
        }
        forms
    }

    fn function(&mut self, call: &mut Call, name: &str, arguments: &[&str]) -> Forms {
        match (name, arguments) {
            ("if", [condition, branches @ ..]) => {
                let condition = self.expand(call, condition.trim_ascii());
                let holds = agreed(condition.iter().map(|form| is_true(form)));
                let taken = [Truth::No, Truth::Yes].into_iter().enumerate();
                let taken = taken.filter(|(_, never)| holds != *never);
                taken
                    .flat_map(|(at, _)| self.expand(call, branches.get(at).unwrap_or(&"")))
                    .collect()
            }
            ("or" | "and", [early @ .., last]) => {
                let mut forms = Vec::new();
                for argument in early {
                    let values = self.expand(call, argument.trim_ascii());
                    let ends = |form: &Text| is_true(form).negated_if(name == "and");
                    let is_last = values.iter().all(|form| ends(form) == Truth::Yes);
                    forms.extend(values.into_iter().filter(|form| ends(form) != Truth::No));
                    forms = distinct(forms);
                    if is_last {
                        return forms;
                    }
                }
                [forms, self.expand(call, last.trim_ascii())].concat()
            }
            ("eval", [text]) => {
                self.evaluate(call, text);
                vec![Text::new()]
            }
            ("foreach", [name, list, text]) => {
                let name = self.expand(call, name).concat();
                let lists = self.expand(call, list);
                lists
                    .iter()
                    .flat_map(|list| self.for_each(call, name.trim_ascii(), list, text))
                    .collect()
            }
            _ => {
                let values = Vec::from_iter(arguments.iter().map(|text| self.expand(call, text)));
                self.eager_function(call, name, values)
            }
        }
    }

    fn eager_function(&mut self, call: &mut Call, name: &str, values: Vec<Forms>) -> Forms {
        match name {
            "call" => self.call_variable(call, values),
            "shell" => self.shell_output(call, &values.concat()),
            "info" | "warning" | "error" => {
                let to = match name {
                    "info" => Outlet::Output,
                    _ => Outlet::Errors,
                };
                self.show(call, &values.concat().join(" "), to);
                // make may stop here for want of a variable, which then is never used empty.
                self.variables.are_incomplete |= name == "error" && self.doubts == 0;
                vec![Text::new()]
            }
            "eval" | "file" | "guile" => {
                self.leave_unread(
                    call,
                    Unknown::Unreadable(format!("make's `{name}` function")),
                );
                unknown()
            }
            _ => (combinations(&values).iter())
                .map(|one| self.text_function(call, name, one))
                .collect(),
        }
    }

    fn for_each(&mut self, call: &mut Call, name: &str, list: &str, text: &str) -> Forms {
        let mut parts = Vec::new();
        for word in list.split_ascii_whitespace() {
            self.variables
                .bound
                .push([(name.to_owned(), vec![word.to_owned()])].into());
            let mut forms = self.nested(call, text.len(), |make, call| make.expand(call, text));
            self.variables.bound.pop();
            // An unknown list may have no words, or more.
            if word.chars().all(text::is_hole) {
                forms.push(word.to_owned());
            }
            parts.push(forms);
        }
        joined(&parts, " ")
    }

    fn call_variable(&mut self, call: &mut Call, values: Vec<Forms>) -> Forms {
        let names = values.first().cloned().unwrap_or_default();
        if let [name] = &names[..]
            && functions::most_arguments(name.trim_ascii()).is_some()
        {
            return self.nested(call, 0, |make, call| {
                make.eager_function(call, name.trim_ascii(), values[1..].to_vec())
            });
        }
        let mut frame = BTreeMap::from_iter((0..).map(|at: usize| at.to_string()).zip(values));
        // The arguments of an outer call are hidden.
        let outer = self
            .variables
            .bound
            .iter()
            .rev()
            .find(|outer| outer.contains_key("0"));
        for name in outer.into_iter().flat_map(BTreeMap::keys) {
            frame
                .entry(name.clone())
                .or_insert_with(|| vec![Text::new()]);
        }
        self.pay(call, frame.len() * BYTES_PER_STEP);
        self.variables.bound.push(frame);
        // A function may call itself, and so may meet its own variables again.
        let open = std::mem::take(&mut self.variables.open);
        let forms = names
            .iter()
            .flat_map(|name| self.body(call, name.trim_ascii()))
            .collect();
        self.variables.open = open;
        self.variables.bound.pop();
        forms
    }
}

/// Blanks that come of an expansion are true.
fn is_true(text: &str) -> Truth {
    if text.is_known() {
        Truth::yes_if(!text.is_empty())
    } else {
        is_filled(text)
    }
}
