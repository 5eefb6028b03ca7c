//! Finding the Makefiles, and the files that they name.

use super::syntax::{Assignment, Operator, escaped};
use super::variables::Origin;
use super::*;

/// What a look at the disk costs, as so much text.
const LOOK: usize = 4 * BYTES_PER_STEP;

#[derive(Default)]
pub struct Files {
    /// The Makefiles that were asked for. make first brings each up to date.
    pub named: Vec<Text>,
    /// Those that are being read.
    open: Vec<Text>,
    count: usize,
    /// The patterns of `vpath`, each with a folder.
    pub search_paths: Vec<(Text, Text)>,
    /// Whether a Makefile is absent, unreadable or trusted, so that any code may run.
    pub runs_unread_code: bool,
}

impl Make {
    /// Reads all that make reads before it turns to its goals.
    pub fn load(&mut self, call: &mut Call) {
        self.goal = self.arguments.goals.join(" ");
        let mut files = Vec::from_iter(call.values(opt!("make -f")));
        if files.is_empty() {
            let usual = ["GNUmakefile", "makefile", "Makefile"];
            files.extend(
                usual
                    .into_iter()
                    .find(|name| call.file_here(&[name]).is_some()),
            );
        }
        self.files.runs_unread_code = files.is_empty();
        if files.is_empty() && call.located(".").has_open_hole() {
            self.report(call, Unknown::Code);
        }
        for (name, value) in self.arguments.variables() {
            let (change, value) = (VariableChange::Set, Some(value));
            call.actions.push(Action::Variable {
                name,
                change,
                value,
            });
        }
        for text in self.arguments.assignments.clone() {
            self.go_to(Place::default());
            if let Some(assignment) = Assignment::parse(&text) {
                self.assign(call, "", assignment, Origin::CommandLine);
            }
        }
        for text in self.arguments.statements.clone() {
            self.read_text(call, None, &text);
        }
        for name in forms::words(&call.around.variable("MAKEFILES")) {
            self.include(call, name, true);
        }
        if !files.is_empty() {
            self.set_default_goal(call, None);
        }
        for file in &files {
            let located = call.located(file);
            if call.around.is_trusted(&located) {
                let line = call.task_line(&self.goal, &located, 0);
                call.act_from(line, Action::Print(Text::new()));
                self.files.runs_unread_code = true;
            } else if !self.read_file(call, file) {
                call.unread_script(file);
                self.files.runs_unread_code = true;
            }
        }
        if !self.files.runs_unread_code {
            let file = files.first().filter(|file| **file != "-");
            let file = file.map(|file| call.located(file).into());
            self.add_implicit_rules(call, Place::at(file, 0));
        }
    }

    pub fn include(&mut self, call: &mut Call, name: &str, is_optional: bool) {
        if name.has_open_hole() {
            return self.leave_unread(call, Unknown::Code);
        }
        let mut found = self.matching_files(call, name);
        if found.is_empty() {
            let folders = self.arguments.include_folders.clone();
            let mut elsewhere = folders.iter().map(|folder| path::join(folder, name));
            found.extend(elsewhere.find(|file| self.exists(call, file)));
        }
        if found.is_empty() {
            self.files.named.push(name.to_owned());
        }
        let mut is_read = is_optional || !found.is_empty();
        for file in found {
            if !self.read_file(call, &file) {
                call.unread_script(&file);
                is_read = false;
            }
        }
        if !is_read {
            self.leave_unread(call, Unknown::Code);
        }
    }

    /// Reads a Makefile, unless nothing is known of its text.
    fn read_file(&mut self, call: &mut Call, name: &str) -> bool {
        let file = if name == "-" {
            name.to_owned()
        } else {
            call.located(name)
        };
        self.files.count += 1;
        let starts = self.files.open.iter().filter(|open| **open == file).count();
        let passed = [
            (Limit::Makefiles, self.files.count),
            (Limit::Restarts, starts + 1),
            (Limit::Depth, self.files.open.len() + 1),
        ];
        if let Some((limit, _)) = passed
            .into_iter()
            .find(|(limit, count)| *count > limit.most())
        {
            self.leave_unread(call, Unknown::Limit(limit));
            return true;
        }
        if !self.pay(call, LOOK) {
            return true;
        }
        let versions = call.read(&file);
        let is_known = |text: &&Text| !text.trim_ascii().is_wholly_unknown();
        let known = Vec::from_iter(versions.iter().filter(is_known));
        self.files
            .named
            .extend((name != "-").then(|| name.to_owned()));
        let (operator, value) = (Operator::Append, &escaped(name));
        let listing = Assignment {
            name: "MAKEFILE_LIST",
            operator,
            value,
            ..Assignment::default()
        };
        self.assign(call, "", listing, Origin::File);
        self.files.open.push(file.clone());
        for (at, text) in known.iter().enumerate() {
            self.begin_branch(if at + 1 == versions.len() {
                Truth::Yes
            } else {
                Truth::Maybe
            });
            self.read_text(call, (name != "-").then(|| file.as_str().into()), text);
            self.switch_branch(call);
        }
        known.iter().for_each(|_| _ = self.end_branch(call));
        self.files.open.pop();
        !known.is_empty() && known.len() == versions.len()
    }

    pub fn exists(&mut self, call: &mut Call, name: &str) -> bool {
        self.pay(call, LOOK) && call.around.file_kind(&call.located(name)).is_some()
    }

    /// The files that a word names, with or without wildcards.
    pub fn matching_files(&mut self, call: &mut Call, word: &str) -> Vec<Text> {
        let home = word.strip_prefix("~/").and_then(|rest| call.in_home(rest));
        let word = home.as_deref().unwrap_or(word);
        let mut names = vec![word.to_owned()];
        if word.contains(['*', '?', '[']) && self.pay(call, 64 * LOOK) {
            let root = call.around.absolute(&call.located("."));
            // To make, two stars are one.
            names = call.expand(&root, &word.replace("**", "*"));
        }
        names.retain(|name| self.exists(call, name));
        names
    }

    /// Where the file `name` is: here, or in a folder of `vpath` or `VPATH`.
    pub fn search(&mut self, call: &mut Call, name: &str) -> Option<Text> {
        self.pay(call, self.files.search_paths.len() * name.len())
            .then_some(())?;
        let paths = self.files.search_paths.iter();
        let folders = paths.filter(|(pattern, _)| forms::stem(pattern, name).is_some());
        let elsewhere = Vec::from_iter(folders.map(|(_, folder)| path::join(folder, name)));
        let mut places = [name.to_owned()].into_iter().chain(elsewhere);
        places.find(|place| self.exists(call, place))
    }

    pub fn add_search_paths(&mut self, pattern: &str, folders: &str) {
        let folders = folders
            .split([':', ' ', '\t'])
            .filter(|folder| !folder.is_empty());
        let paths = folders.map(|folder| (pattern.to_owned(), folder.to_owned()));
        self.files.search_paths.extend(paths);
    }
}
