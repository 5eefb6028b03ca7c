//! GNU make: a reader of Makefiles on the task model.
//!
//! A condition that cannot be decided counts both ways, so text has several possible [`forms`].

mod arguments;
mod conditions;
mod environment;
mod expansion;
mod files;
mod forms;
mod functions;
mod implicit;
mod recipes;
mod rules;
mod statements;
mod syntax;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::arguments::Arguments;
use self::forms::Forms;
use super::notation::*;
use crate::model::truth::Truth;

pub const ROWS: &[Spec] = &[gnu("make gmake gnumake")
    .first_word(Operand)
    .options(Directory, "-C|--directory")
    .options(Inert, "--help|-h -v|--version")
    .parameters(
        "-f|--file|--makefile -E|--eval -I|--include-dir -o|--old-file|--assume-old \
         -j|--jobs? -l|--load-average|--max-load?",
    )
    .values(
        "-W|--what-if|--new-file|--assume-new -O|--output-sync? --debug? --shuffle? \
         --jobserver-style",
    )
    .flags(
        "-n|--dry-run|--just-print|--recon -q|--question -t|--touch -e|--environment-overrides \
         -B|--always-make -r|--no-builtin-rules -R|--no-builtin-variables -s|--silent|--quiet \
         --no-silent -k|--keep-going -S|--no-keep-going|--stop -i|--ignore-errors -b -m -d \
         -L|--check-symlink-times -p|--print-data-base --trace -w|--print-directory \
         --no-print-directory --warn-undefined-variables",
    )
    .operands(&[Parameter])
    .does(make)
    .examples(&[
        "make -j4 A=1 all => set A",
        "make -C d -f x.mk => in d; other file x.mk",
        "make -f - => other stdin",
        "make -C d test =>",
        "make -j 4 -f - <<< 'a: b⏎\tx $@ $<⏎b:⏎\ty⏎c:⏎\tz' => shell y; shell x a b",
        "make -C d -E 'a: ; x' a => in d; set MAKEFLAGS; shell x",
        "make -v -E 'a: ; x' a =>",
    ])];

/// Reading or building this much text costs a step.
const BYTES_PER_STEP: usize = 32;

/// A line of a Makefile. The command's own text has no file, and make's own rules no line.
#[derive(Clone, Default)]
struct Place {
    file: Option<Rc<str>>,
    line: usize,
    /// Whether what is being expanded there may not be.
    is_doubtful: bool,
}

impl Place {
    fn at(file: Option<Rc<str>>, line: usize) -> Self {
        Self {
            file,
            line,
            is_doubtful: false,
        }
    }
}

/// One run of make.
#[derive(Default)]
struct Make {
    arguments: Arguments,
    variables: variables::Variables,
    rules: rules::Rules,
    files: files::Files,
    /// The conditionals that are open, outermost first.
    branches: Vec<conditions::Branch>,
    /// How many of them may go either way.
    doubts: usize,
    jobs: Vec<recipes::Job>,
    /// What `$(shell …)` has printed since a recipe last ran.
    outputs: BTreeMap<Text, Forms>,
    place: Place,
    /// The goal that the command names and that is being made.
    goal: Text,
    /// How deep references and includes are nested here.
    depth: usize,
    /// The steps that are left, and how many of them are kept for the lines after this one.
    steps: usize,
    reserve: usize,
    reported: Vec<Unknown>,
}

fn make(call: &mut Call) {
    let allowance = call.around.steps_left() / 4;
    let mut make = Make {
        arguments: Arguments::of(call),
        steps: allowance / 2,
        ..Make::default()
    };
    make.load(call);
    make.steps += allowance / 2;
    make.run(call);
    call.around.spend(allowance - make.steps);
    if make.files.runs_unread_code {
        call.launch.set = make.arguments.variables();
        call.actions.push(Action::Inherit(call.launch.clone()));
        call.launch.set.clear();
    }
}

impl Make {
    /// Turns to a line, which may use half of the steps that are left.
    fn go_to(&mut self, place: Place) {
        self.place = place;
        if self.depth == 0 {
            self.reserve = self.steps / 2;
        }
    }

    /// Pays for a step that handles `bytes`, and says whether work on this line may go on.
    fn pay(&mut self, call: &mut Call, bytes: usize) -> bool {
        let left = self.steps.checked_sub(1 + bytes / BYTES_PER_STEP);
        let left = left.filter(|left| *left >= self.reserve);
        self.steps = left.unwrap_or(self.reserve.min(self.steps));
        if left.is_none() {
            self.leave_unread(call, Unknown::Limit(Limit::Steps));
        }
        left.is_some()
    }

    /// Reports that something is not followed here. It may have set any variable that seems unset.
    fn leave_unread(&mut self, call: &mut Call, why: Unknown) {
        self.variables.are_incomplete = true;
        self.report(call, why);
    }

    fn report(&mut self, call: &mut Call, why: Unknown) {
        if !self.reported.contains(&why) {
            self.reported.push(why.clone());
            let action = self.placed(call, Action::Unread(why));
            call.actions.push(action);
        }
    }

    /// Prints `line`, as far as secrets go.
    fn show(&self, call: &mut Call, line: &str, to: Outlet) {
        if text::has_secret(line) {
            let (text, form) = (format!("{line}\n"), Form::Lines);
            let action = self.placed(call, Action::Disclose { text, form, to });
            call.actions.push(action);
        }
    }

    fn reject(&mut self, call: &mut Call, why: &str) {
        self.leave_unread(call, Unknown::Invalid(why.to_owned()));
    }

    /// `action` as something that the current line does.
    fn placed(&self, call: &Call, action: Action) -> Action {
        match &self.place.file {
            Some(file) => {
                let line = call.task_line(&self.goal, file, self.place.line);
                Action::Task(line, Box::new(action))
            }
            None => action,
        }
    }
}
