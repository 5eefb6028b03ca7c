//! The branches of a remote that a push would change, as git works them out.

use std::collections::BTreeSet;

use super::branches::set_upstream;
use super::checkouts::Repository;
use super::config::Config;
use super::refs::{BRANCHES, Refs, TAGS, TRACKING};
use super::*;

/// One push, with one of the contents that the settings may have.
struct Push<'p> {
    config: &'p Config,
    refs: &'p Refs,
    remote: &'p str,
    /// The current branch.
    branch: Option<&'p str>,
    prunes: bool,
    /// Each remote branch that changes, after the local one that it comes from, if any.
    changes: BTreeSet<(Option<Text>, Text)>,
}

/// `git push` and `send-pack`.
pub fn push(call: &mut Call) {
    let operands = call.operands();
    let remote = operands
        .first()
        .copied()
        .or(call.value(opt!("git push --repo")));
    let dry_run = call.given(opt!("git push -n --no-dry-run")).last();
    if !dry_run.is_some_and(|it| it.is(opt!("git push -n"))) && !helpers::asks_for_help(call) {
        report(call, remote, operands.get(1..).unwrap_or_default());
    }
    remotes::fetch(call);
    call.work_on_contacts();
}

/// Reports a push of `refspecs` to `remote`, or to the one that the settings choose.
pub fn report(call: &mut Call, remote: Option<&str>, refspecs: &[&str]) {
    if !call.around.asks(Topic::Pushes) {
        return;
    }
    let found = Repository::find(call);
    let branches = match &found {
        Some(repository) => repository.branches(call.around),
        None => vec![Some(call.around.unknown_output())],
    };
    let repository = found.unwrap_or_else(|| Repository::assumed(call));
    let refs = Refs::of(call, &repository);
    for config in Config::each_possible(call) {
        for branch in branches.iter().map(Option::as_deref) {
            let mut push = Push {
                config: &config,
                refs: &refs,
                remote: remote.unwrap_or(config.default_remote(branch, true)),
                branch,
                prunes: call.has(opt!("git push --prune")),
                changes: BTreeSet::new(),
            };
            push.plan(call, refspecs);
            push.carry_out(call, &repository);
        }
    }
}

impl Push<'_> {
    fn setting(&self, name: &str) -> Text {
        format!("remote.{}.{name}", self.remote)
    }

    fn mode(&self) -> &str {
        match self.config.value("push.default") {
            Some("tracking") => "upstream",
            mode => mode.unwrap_or("simple"),
        }
    }

    fn plan(&mut self, call: &mut Call, given: &[&str]) {
        let is_mirror = call.has(opt!("git push --mirror"))
            || self.config.switch(&self.setting("mirror")) == Some(true);
        let mut refspecs = Vec::new();
        let mut words = given.iter();
        while let Some(word) = words.next() {
            match *word {
                "tag" => drop(words.next()),
                _ if call.has(opt!("git push -d")) => refspecs.push(format!(":{word}")),
                _ => refspecs.push(self.mapped(call, word)),
            }
        }
        let configured = self.config.list(&self.setting("push"));
        if given.is_empty() && call.has(opt!("git push --all")) {
            refspecs.push(format!("{BRANCHES}*"));
        } else if given.is_empty() && (is_mirror || !call.has(opt!("git push --tags -d"))) {
            match configured[..] {
                [] if is_mirror => refspecs.push(format!("{BRANCHES}*")),
                [] => refspecs.extend(self.by_default()),
                _ => refspecs.extend(configured.into_iter().map(Text::from)),
            }
        }
        if given.is_empty() && is_mirror {
            self.prune(call, "refs/heads/*", "refs/heads/*");
        }
        for refspec in refspecs.iter().filter(|it| !it.starts_with('^')) {
            self.add(call, refspec.strip_prefix('+').unwrap_or(refspec));
        }
        for left_out in refspecs.iter().filter_map(|it| it.strip_prefix('^')) {
            let fits = |branch: &str| renamed(&[BRANCHES, branch].concat(), left_out, "").is_some();
            self.changes.retain(|(_, branch)| !fits(branch));
        }
    }

    /// The refspec for a bare `git push`. None if git refuses.
    fn by_default(&self) -> Option<Text> {
        let mode = self.mode();
        match mode {
            "nothing" => return None,
            "matching" => return Some(":".to_owned()),
            _ => {}
        }
        let branch = self.branch?;
        let is_own_remote = self.remote == self.config.default_remote(self.branch, false);
        let is_set_up = self.config.value(&self.setting("url")).is_some() && branch.is_known();
        let destination = match self.config.upstream(branch) {
            _ if mode == "current" || (mode != "upstream" && !is_own_remote) => branch.to_owned(),
            _ if !is_own_remote && self.remote.is_known() => return None,
            _ if self.config.list(&format!("branch.{branch}.merge")).len() > 1 => return None,
            Some((_, upstream)) if mode == "upstream" || upstream == branch => upstream,
            None if !is_set_up || self.config.switch("push.autosetupremote") == Some(true) => {
                branch.to_owned()
            }
            _ => return None,
        };
        Some(format!("{BRANCHES}{branch}:{BRANCHES}{destination}"))
    }

    /// A branch that is named alone goes where the settings send it.
    fn mapped(&self, call: &mut Call, word: &str) -> Text {
        let name = (!word.contains([':', '*']) && !matches!(word, "HEAD" | "@"))
            .then(|| self.local_branch(call, word))
            .flatten();
        let Some(name) = name.filter(|_| !word.starts_with(['+', '^'])) else {
            return word.to_owned();
        };
        let (full, configured) = (
            [BRANCHES, &name].concat(),
            self.config.list(&self.setting("push")),
        );
        let mut pairs =
            (configured.iter().rev()).filter_map(|it| it.trim_start_matches('+').split_once(':'));
        let destination = pairs
            .find_map(|(from, to)| renamed(&full, from, to))
            .or_else(|| {
                let (_, upstream) = self
                    .config
                    .upstream(&name)
                    .filter(|_| self.mode() == "upstream")?;
                Some([BRANCHES, &upstream].concat())
            });
        destination.map_or(word.to_owned(), |to| format!("{full}:{to}"))
    }

    /// The branch that `source` names. One that is not there yet may be by the time of the push.
    fn local_branch(&self, call: &mut Call, source: &str) -> Option<Text> {
        if let Some(name) = source
            .strip_prefix(BRANCHES)
            .or(source.strip_prefix("heads/"))
        {
            return Some(name.to_owned());
        }
        let is_other = |call: &mut Call| {
            source.is_empty()
                || source.contains(['~', '^'])
                || ["refs/", "tags/"]
                    .iter()
                    .any(|kind| source.starts_with(kind))
                || [TAGS, TRACKING]
                    .iter()
                    .any(|kind| self.refs.has(call, kind, source))
        };
        match source {
            "HEAD" | "@" => self.branch.map(Text::from),
            _ => (self.refs.has(call, BRANCHES, source) || !is_other(call))
                .then(|| source.to_owned()),
        }
    }

    /// The branches that the remote had when it was last asked.
    fn remote_branches(&self, call: &mut Call) -> Vec<Text> {
        let mut names = self
            .refs
            .under(call, &format!("{TRACKING}{}/", self.remote));
        names.retain(|name| name != "HEAD");
        names
    }

    fn add(&mut self, call: &mut Call, refspec: &str) {
        if refspec == ":" {
            return self.add_matching(call);
        }
        let (source, destination) = refspec.rsplit_once(':').unwrap_or((refspec, refspec));
        if source.contains('*') {
            return self.add_pattern(call, source, destination);
        }
        let local = self.local_branch(call, source);
        let qualified = destination
            .strip_prefix(BRANCHES)
            .or(destination.strip_prefix("heads/"));
        let branch = match qualified {
            _ if !refspec.contains(':') => local.clone(),
            Some(name) => Some(name.to_owned()),
            None if destination.starts_with("refs/") => None,
            // The remote's own refs decide, and else the kind of the source does.
            None => {
                let tracked = format!("{}/{destination}", self.remote);
                let is_branch = self.refs.has(call, BRANCHES, destination)
                    || self.refs.has(call, TRACKING, &tracked);
                let is_from_tag = source.starts_with(TAGS) || self.refs.has(call, TAGS, source);
                match is_branch {
                    false if self.refs.has(call, TAGS, destination) => None,
                    // It makes a tag, unless the remote has such a branch.
                    false if is_from_tag => Some(text::UNKNOWN.to_string()),
                    _ => Some(destination.to_owned()),
                }
            }
        };
        self.changes.extend(branch.map(|branch| (local, branch)));
    }

    /// All refs that could fit `pattern`, by their full names.
    fn candidates(&self, call: &mut Call, pattern: &str) -> Vec<Text> {
        let start = pattern.split('*').next().unwrap_or_default();
        let folder = start.rfind('/').map_or("refs/", |at| &start[..=at]);
        let names = self.refs.under(call, folder).into_iter();
        let current = self.branch.map(|name| [BRANCHES, name].concat());
        names
            .map(|name| [folder, &name].concat())
            .chain(current)
            .collect()
    }

    fn add_pattern(&mut self, call: &mut Call, source: &str, destination: &str) {
        for name in self.candidates(call, source) {
            let to = renamed(&name, source, destination).unwrap_or_default();
            let local = name.strip_prefix(BRANCHES).map(Text::from);
            (self.changes).extend(to.strip_prefix(BRANCHES).map(|to| (local, to.to_owned())));
        }
        if self.prunes {
            self.prune(call, source, destination);
        }
    }

    /// The remote's branches that fit `destination`, which are each updated or deleted.
    fn prune(&mut self, call: &mut Call, source: &str, destination: &str) {
        // The remote may have more branches by now.
        let unknown = text::UNKNOWN.to_string();
        for name in self.remote_branches(call).into_iter().chain([unknown]) {
            let fits = renamed(&[BRANCHES, &name].concat(), destination, source).is_some();
            let could_fit = !name.is_known() && destination.starts_with(BRANCHES);
            self.changes
                .extend((fits || could_fit).then_some((None, name)));
        }
    }

    /// The branches that both sides have.
    fn add_matching(&mut self, call: &mut Call) {
        let mut theirs = self.remote_branches(call);
        if theirs.is_empty() {
            // One that has not been fetched from is taken to have what the others do.
            let all = self.refs.under(call, TRACKING);
            theirs.extend(
                all.iter()
                    .filter_map(|it| Some(it.split_once('/')?.1.to_owned())),
            );
        }
        let is_known = !theirs.is_empty() && theirs.iter().all(|name| name.is_known());
        for name in self.candidates(call, BRANCHES) {
            let name = name.trim_start_matches(BRANCHES).to_owned();
            match is_known && !theirs.contains(&name) {
                true => self.changes.insert((None, text::UNKNOWN.to_string())),
                false => self.changes.insert((Some(name.clone()), name)),
            };
        }
        if self.prunes {
            self.add_pattern(call, "refs/heads/*", "refs/heads/*");
        }
    }

    fn carry_out(&self, call: &mut Call, repository: &Repository) {
        let urls = [self.setting("pushurl"), self.setting("url")];
        let url = urls.iter().find_map(|key| self.config.value(key));
        let place = path::join(
            repository.top.as_deref().unwrap_or("."),
            url.unwrap_or(self.remote),
        );
        let stays_in_scratch = call.around.is_scratch(&place);
        let branches = BTreeSet::from_iter(self.changes.iter().map(|(_, branch)| branch));
        // The remote `.` is this repository.
        for branch in branches.into_iter().filter(|_| self.remote != ".") {
            call.actions.push(Action::Push(branch.clone()));
            call.actions
                .extend(stays_in_scratch.then_some(Action::Scratch));
        }
        let sets_upstream = call.has(opt!("git push -u"));
        let sets_missing =
            self.config.switch("push.autosetupremote") == Some(true) && call.operands().len() < 2;
        for (local, branch) in &self.changes {
            if let Some(local) = local
                && (sets_upstream || (sets_missing && self.config.upstream(local).is_none()))
            {
                set_upstream(
                    call,
                    repository,
                    local,
                    &(self.remote.to_owned(), branch.clone()),
                );
            }
        }
    }
}

/// What the refspec `from:to`, whose sides may hold a `*`, makes of the ref `name`.
fn renamed(name: &str, from: &str, to: &str) -> Option<Text> {
    match from.split_once('*') {
        Some((start, end)) => {
            let middle = name.strip_prefix(start)?.strip_suffix(end)?;
            Some(to.replacen('*', middle, 1))
        }
        None => (name == from).then(|| to.to_owned()),
    }
}
