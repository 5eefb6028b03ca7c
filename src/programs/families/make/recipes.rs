//! From goals to the commands of their recipes.

use std::collections::BTreeSet;

use super::forms::{are_equal, joined, stem, words};
use super::rules::plain_name;
use super::*;

/// What a command is charged, as so much text, so that a long recipe leaves the budget whole.
pub const COMMAND: usize = 32 * BYTES_PER_STEP;

/// A rule as it applies to one target.
#[derive(Clone)]
pub struct Job {
    pub rule: usize,
    stem: Text,
    /// The prerequisites, rule by rule.
    pub needs: Vec<Forms>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Goal {
    name: Text,
    /// The targets and patterns whose variables it inherits.
    scope: Rc<[Text]>,
    /// Whether it is made for a Makefile's sake, which no option prevents.
    is_for_makefile: bool,
    /// One of its jobs, whose prerequisites are done.
    job: Option<usize>,
}

impl Make {
    pub fn run(&mut self, call: &mut Call) {
        if self.rules.all.is_empty() {
            return;
        }
        let start = self.place.clone();
        let mut names = self.arguments.goals.clone();
        if names.iter().all(|name| name.is_wholly_unknown()) {
            names.extend(words(&self.value(call, ".DEFAULT_GOAL")).map(Text::from));
        }
        let makefiles = self.files.named.iter().map(|name| (name.clone(), true));
        let goals = Vec::from_iter(makefiles.chain(names.into_iter().map(|name| (name, false))));
        for (name, is_for_makefile) in goals {
            self.go_to(start.clone());
            if !is_for_makefile && !self.arguments.goals.is_empty() {
                self.goal.clone_from(&name);
            }
            let (name, jobs) = (plain_name(&name).to_owned(), self.jobs.len());
            let goal = Goal {
                name: name.clone(),
                scope: [].into(),
                is_for_makefile,
                job: None,
            };
            call.run_tasks(self, vec![goal]);
            if is_for_makefile && self.jobs.len() > jobs && !self.exists(call, &name) {
                self.leave_unread(call, Unknown::Code);
            }
        }
    }

    /// Applies a rule to `name`. A pattern rule has been matched, with a folder and a stem.
    pub fn job(
        &mut self,
        call: &mut Call,
        name: &str,
        rule: usize,
        matched: Option<(&str, &str)>,
    ) -> Job {
        let own = &self.rules.all[rule];
        let matched = matched.or_else(|| Some(("", stem(own.pattern.as_ref()?, name)?)));
        let bare = name.rsplit_once('.').map_or("", |(bare, _)| bare);
        let stem = matched.map_or(bare.to_owned(), |(folder, stem)| [folder, stem].concat());
        let mut needs = own.needs.clone();
        let stems = needs
            .iter()
            .map(|form| form.matches('%').count())
            .sum::<usize>();
        if !self.pay(call, forms::size(&needs) + stems * stem.len()) {
            needs = forms::unknown();
        }
        if self.is_special(".SECONDEXPANSION") != Truth::No {
            self.bind_automatic(name, &stem, &[]);
            needs = forms::distinct(
                needs
                    .iter()
                    .flat_map(|form| self.expand(call, form))
                    .collect(),
            );
            self.variables.bound.pop();
        }
        for form in &mut needs {
            let mut names = Vec::new();
            for word in form.replace('|', " | ").split_ascii_whitespace() {
                let word = match matched.filter(|_| word.contains('%')) {
                    Some((folder, stem)) => [folder, &word.replacen('%', stem, 1)].concat(),
                    None => plain_name(word).to_owned(),
                };
                let is_glob = word.contains(['*', '?', '[']);
                let found = if is_glob {
                    self.matching_files(call, &word)
                } else {
                    Vec::new()
                };
                names.extend(if found.is_empty() { vec![word] } else { found });
            }
            *form = names.join(" ");
        }
        Job {
            rule,
            stem,
            needs: vec![needs],
        }
    }

    /// The rules that make `name`. Each job with a recipe has all the prerequisites that go with it.
    fn jobs_for(&mut self, call: &mut Call, name: &str) -> Vec<Job> {
        let rules = self.rules.by_target.get(name).cloned().unwrap_or_default();
        let explicit = Vec::from_iter(rules.iter().map(|&rule| self.job(call, name, rule, None)));
        let (mut jobs, mut is_settled) = (Vec::new(), false);
        for job in explicit.iter().rev() {
            let rule = &self.rules.all[job.rule];
            if !rule.recipe.is_empty() && (!is_settled || rule.has_two_colons) {
                is_settled |= !rule.is_doubtful;
                jobs.push(job.clone());
            }
        }
        jobs.reverse();
        if !is_settled && !self.rules.phony.contains(name) {
            let (mut implicit, is_sure) = self.pattern_jobs(call, name, &mut Vec::new());
            if !is_sure && rules.iter().all(|&rule| self.rules.all[rule].is_doubtful) {
                let fallback = self
                    .rules
                    .by_target
                    .get(".DEFAULT")
                    .cloned()
                    .unwrap_or_default();
                implicit.extend(
                    fallback
                        .into_iter()
                        .map(|rule| self.job(call, name, rule, None)),
                );
            }
            // A rule for any name, with nothing to be older than, leaves a file that exists alone.
            let is_idle = |job: &Job| {
                job.needs.concat().concat().is_empty()
                    && (job.stem == name
                        || self
                            .rules
                            .by_target
                            .get(".DEFAULT")
                            .is_some_and(|all| all.contains(&job.rule)))
            };
            let (idle, busy): (Vec<_>, Vec<_>) = implicit.into_iter().partition(is_idle);
            jobs.extend(busy);
            if !idle.is_empty()
                && (self.arguments.has_any("B")
                    || !rules.is_empty()
                    || self.search(call, name).is_none())
            {
                jobs.extend(idle);
            }
        }
        let is_own =
            |job: &Job, rule: usize| job.rule == rule || self.rules.all[job.rule].has_two_colons;
        let mut bytes = 0;
        for job in jobs.iter_mut().take(Limit::MakeForms.most()) {
            for other in explicit.iter().filter(|other| !is_own(other, job.rule)) {
                let mut needs = other.needs.concat();
                needs.extend(self.rules.all[other.rule].is_doubtful.then(Text::new));
                bytes += forms::size(&needs);
                job.needs.push(needs);
            }
        }
        // Past the limit, a job lacks what other rules need. Of any two rules, one is another.
        let mut rest = jobs.iter().skip(Limit::MakeForms.most());
        if rest.any(|job| explicit.iter().take(2).any(|one| !is_own(one, job.rule))) {
            self.report(call, Unknown::Limit(Limit::MakeForms));
        }
        self.pay(call, bytes);
        let has_jobs = !jobs.is_empty();
        let bare = explicit.into_iter().filter(|job| {
            let rule = &self.rules.all[job.rule];
            rule.recipe.is_empty() && (!has_jobs || rule.has_two_colons)
        });
        jobs.extend(bare);
        jobs
    }

    /// The other targets that `name` may be, since it or they are not wholly known.
    fn namesakes(&mut self, call: &mut Call, name: &str) -> Vec<Text> {
        if name.chars().all(text::is_hole) {
            self.report(call, Unknown::Code);
            self.files.runs_unread_code |= self.arguments.goals.iter().any(|goal| goal == name);
            return Vec::new();
        }
        let count = if name.is_known() {
            self.rules.vague_targets.len()
        } else {
            self.rules.by_target.len()
        };
        if count == 0
            || self.rules.by_target.contains_key(name)
            || self.exists(call, name)
            || !self.pay(call, count * name.len())
        {
            return Vec::new();
        }
        let may_be = |other: &&Text| are_equal(name, other) != Truth::No;
        match name.is_known() {
            true => self
                .rules
                .vague_targets
                .iter()
                .filter(may_be)
                .cloned()
                .collect(),
            false => self
                .rules
                .by_target
                .keys()
                .filter(may_be)
                .cloned()
                .collect(),
        }
    }

    fn scope_of(&mut self, call: &mut Call, goal: &Goal) -> Rc<[Text]> {
        self.pay(
            call,
            (self.rules.owning_patterns.len() + goal.scope.len()) * BYTES_PER_STEP / 4,
        );
        let patterns = self.rules.owning_patterns.iter();
        let mut own =
            Vec::from_iter(patterns.filter(|pattern| stem(pattern, &goal.name).is_some()));
        own.sort_by_key(|pattern| pattern.len());
        own.extend(self.rules.owners.get(&goal.name));
        own.retain(|owner| owner.contains('%') || !goal.scope.contains(owner));
        match own[..] {
            [] => Rc::clone(&goal.scope),
            _ => goal
                .scope
                .iter()
                .filter(|outer| !own.contains(outer))
                .chain(own.iter().copied())
                .cloned()
                .collect(),
        }
    }

    fn bind_automatic(&mut self, name: &str, stem: &str, needs: &[Forms]) {
        let side = |at: usize| {
            let of_rule = |forms: &Forms| {
                Vec::from_iter(
                    forms
                        .iter()
                        .map(|form| form.split('|').nth(at).unwrap_or_default().to_owned()),
                )
            };
            joined(&Vec::from_iter(needs.iter().map(of_rule)), " ")
        };
        let listed = |forms: &Forms, most: usize, repeats: bool| {
            forms::distinct(Vec::from_iter(forms.iter().map(|form| {
                let mut seen = BTreeSet::new();
                let names = form
                    .split_ascii_whitespace()
                    .filter(|name| repeats || seen.insert(*name));
                Vec::from_iter(names.take(most)).join(" ")
            })))
        };
        let normal = side(0);
        let values = [
            ("@", vec![name.to_owned()]),
            ("*", vec![stem.to_owned()]),
            ("<", listed(&normal, 1, true)),
            ("^", listed(&normal, usize::MAX, false)),
            ("?", listed(&normal, usize::MAX, false)),
            ("+", listed(&normal, usize::MAX, true)),
            ("|", listed(&side(1), usize::MAX, false)),
        ];
        self.variables
            .bound
            .push(values.map(|(name, forms)| (name.to_owned(), forms)).into());
    }

    /// The prerequisites as a recipe names them, once `vpath` has found them.
    fn found(&mut self, call: &mut Call, mut needs: Vec<Forms>) -> Vec<Forms> {
        for form in needs
            .iter_mut()
            .flatten()
            .filter(|_| !self.files.search_paths.is_empty())
            .collect::<Vec<_>>()
        {
            let names = form.split(' ').filter(|name| !name.is_empty());
            *form = Vec::from_iter(
                names.map(|name| self.search(call, name).unwrap_or(name.to_owned())),
            )
            .join(" ");
        }
        needs
    }

    /// make prints a line of `target`'s recipe, as it has expanded it, unless it is told not to.
    fn echo(&mut self, call: &mut Call, target: &str, forms: &Forms) {
        let is_dry = self.arguments.has_any("n");
        if !forms.iter().any(|form| text::has_secret(form))
            || self.arguments.has_any("qt")
            || (!is_dry && self.is_silent(call, target))
        {
            return;
        }
        let is_shown = |line: &str| is_dry || !prefix_of(line).contains('@');
        for form in forms.iter().filter(|form| is_shown(form)) {
            for (_, line) in syntax::lines(form).filter(|(_, line)| is_shown(line)) {
                self.show(call, &line, Outlet::Output);
            }
        }
    }

    fn is_silent(&mut self, call: &mut Call, target: &str) -> bool {
        let silences = |flag: &str| {
            let letters = flag.strip_prefix('-').unwrap_or(flag);
            matches!(flag, "--silent" | "--quiet")
                || (letters.contains('s') && letters.chars().all(|c| "beiknrRsSBw".contains(c)))
        };
        let flags = self.value(call, "MAKEFLAGS");
        let special = self.rules.by_target.get(".SILENT").into_iter().flatten();
        let mut special = special.map(|&rule| &self.rules.all[rule]);
        self.arguments.has_any("s")
            || (flags.iter()).all(|form| form.split(' ').any(silences))
            || special.any(|rule| {
                let mut names = words(&rule.needs).peekable();
                !rule.is_doubtful && (names.peek().is_none() || names.any(|name| name == target))
            })
    }

    /// Runs a recipe. make expands all of its lines before it runs the first.
    fn run_recipe(&mut self, call: &mut Call, goal: &Goal, job: Job) {
        let needs = self.found(call, job.needs);
        self.bind_automatic(&goal.name, &job.stem, &needs);
        let is_dry = self.arguments.has_any("nqt") && !goal.is_for_makefile;
        let (mut lines, mut is_script_forced, mut may_be_first) = (Vec::new(), false, true);
        for (place, text) in self.rules.all[job.rule].recipe.clone() {
            self.go_to(place.clone());
            let is_forced = !is_dry || text.contains("$(MAKE)") || text.contains("${MAKE}");
            let has_plus = prefix_of(&text).contains('+');
            // Under `.ONESHELL`, only the first line's `+` counts.
            is_script_forced |= is_forced || (has_plus && may_be_first);
            may_be_first &= place.is_doubtful;
            if self.pay(call, text.len()) {
                let forms = self.expand(call, &text);
                self.echo(call, &goal.name, &forms);
                lines.push((place, is_forced || has_plus, forms));
            }
        }
        let one_shell = self.is_special(".ONESHELL");
        let mut scripts = Vec::new();
        if let Some((first, ..)) = lines.first().filter(|_| one_shell != Truth::No) {
            let whole = joined(
                &Vec::from_iter(lines.iter().map(|(.., forms)| forms.clone())),
                "\n",
            );
            let texts = whole
                .iter()
                .filter(|form| is_script_forced || prefix_of(form).contains('+'));
            scripts.extend(texts.map(|form| {
                (
                    first.clone(),
                    Vec::from_iter(commands(form, true)).join("\n"),
                )
            }));
        }
        for (place, is_forced, forms) in lines.iter().filter(|_| one_shell != Truth::Yes) {
            let texts = forms.iter().flat_map(|form| commands(form, *is_forced));
            scripts.extend(texts.map(|text| (place.clone(), text)));
        }
        let starts = if scripts.is_empty() {
            Vec::new()
        } else {
            self.starts(call, true)
        };
        self.variables.bound.pop();
        for (place, text) in scripts {
            self.go_to(place);
            for start in &starts {
                if self.pay(call, COMMAND + text.len() + start.size()) {
                    let actions = Vec::from_iter(
                        start.actions(&text).map(|action| self.placed(call, action)),
                    );
                    call.actions.extend(actions);
                }
            }
        }
        if is_dry
            && self.arguments.has_any("t")
            && !self.arguments.has_any("nq")
            && !self.rules.phony.contains(&goal.name)
        {
            call.touch(&goal.name);
        }
    }
}

impl Runner for Make {
    type Goal = Goal;

    fn steps(&mut self, call: &mut Call, goal: &Goal) -> Vec<Step<Goal>> {
        self.go_to(self.place.clone());
        if let Some(job) = goal.job {
            self.variables.scope = goal.scope.to_vec();
            self.run_recipe(call, goal, self.jobs[job].clone());
            return Vec::new();
        }
        // A target is made once, with the variables of the first that needs it, if that is known.
        let is_again = !self.rules.visited.insert(goal.name.clone());
        let is_old = call.values(opt!("make -o")).any(|name| name == goal.name);
        if is_old || (is_again && !self.rules.are_doubtful) || !self.pay(call, goal.name.len()) {
            return Vec::new();
        }
        let scope = self.scope_of(call, goal);
        self.variables.scope = scope.to_vec();
        let next = |name: &str, job| {
            let (name, scope) = (name.to_owned(), Rc::clone(&scope));
            Step::Needs(Goal {
                name,
                scope,
                job,
                ..*goal
            })
        };
        let namesakes = self.namesakes(call, &goal.name);
        let mut steps = Vec::from_iter(namesakes.iter().map(|name| next(name, None)));
        for job in self.jobs_for(call, &goal.name) {
            let needs = job.needs.iter().flat_map(|forms| words(forms));
            steps.extend(
                needs
                    .filter(|name| *name != "|")
                    .map(|name| next(name, None)),
            );
            if !self.rules.all[job.rule].recipe.is_empty() {
                steps.push(next(&goal.name, Some(self.jobs.len())));
                self.jobs.push(job);
            }
        }
        steps
    }
}

/// The marks before a command, which are make's.
fn prefix_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '@', '-', '+']).len()]
}

/// The commands in an expanded line: all of them, or those marked with `+`.
fn commands(text: &str, is_forced: bool) -> impl Iterator<Item = Text> {
    syntax::lines(text).filter_map(move |(_, line)| {
        let (prefix, command) = line.split_at(prefix_of(&line).len());
        ((is_forced || prefix.contains('+')) && !command.is_empty()).then(|| command.to_owned())
    })
}
