//! `git clean`, which removes the files that are not tracked.

use super::checkouts::Repository;
use super::config::Config;
use super::index::Index;
use super::pathspecs::Pathspecs;
use super::*;
use crate::formats::ignore::Rules;
use crate::glob::walk::Extent;

struct Sweep {
    top: Text,
    index: Index,
    ignores: Ignores,
    /// The patterns of `-e`, which outrank the files'.
    given: Rules,
    chosen: Pathspecs,
    /// Whether folders with nothing tracked in them are entered.
    takes_folders: bool,
    takes_repositories: bool,
    /// `-X`: the ignored files go, and the others stay.
    takes_ignored: bool,
    /// Whether an untracked folder goes whole, whatever it holds.
    spares_nothing: bool,
    names_left: usize,
    extent: Extent,
}

pub fn clean(call: &mut Call) {
    helpers::local(call);
    let forces = call.given(opt!("git clean -f")).count();
    let is_forced = forces > 0 || Config::load(call).switch("clean.requireforce") == Some(false);
    if !is_forced || call.has(opt!("git clean -n -i")) || helpers::asks_for_help(call) {
        return;
    }
    note_folders(call);
    let Some(repository) = Repository::find(call) else {
        return;
    };
    let (Some(top), Some(index)) = (repository.top.clone(), Index::of(call, &repository)) else {
        return call.leave_unread("git's index");
    };
    let (words, patterns) = (
        call.operands(),
        Vec::from_iter(call.values(opt!("git clean -e"))),
    );
    let chosen = Pathspecs::read(call, &words, &top, ".");
    let is_thorough = call.has(opt!("git clean -x"));
    let ignores = match is_thorough {
        true => Ignores::default(),
        false => Ignores::of_git(),
    };
    let bases = Vec::from_iter(chosen.bases().map(|(base, _)| base.to_owned()));
    let mut sweep = Sweep {
        top,
        index,
        ignores,
        given: Rules::parse(&patterns.join("\n")),
        takes_folders: call.has(opt!("git clean -d")) || !words.is_empty(),
        takes_repositories: forces > 1,
        takes_ignored: call.has(opt!("git clean -X")),
        spares_nothing: is_thorough && patterns.is_empty() && !chosen.have_exclusions(),
        chosen,
        names_left: Limit::Search.most(),
        extent: Extent::Complete,
    };
    let here = call.around.absolute(&call.located("."));
    for base in bases.iter().filter(|base| base.is_known()) {
        let is_ignored = sweep.ignores.covers(call, base);
        let doomed = match *base == here || *base == sweep.top {
            true => sweep.folder(call, base, is_ignored).0,
            false => sweep.entry(call, base, is_ignored).0,
        };
        for path in doomed {
            let tree = call.is_folder(&path);
            call.write(&path, FileChange::Remove { tree });
        }
    }
    if sweep.extent == Extent::Cut {
        call.give_up(Limit::Search);
    }
}

/// A clean of more than named files also counts as `git clean --force FOLDER/`.
fn note_folders(call: &mut Call) {
    let words = call.operands();
    let mut folders = pathspecs::folders_among(call, &words);
    let is_file = |word: &&str| call.around.file_kind(&call.located(word)) == Some(FileKind::File);
    let names_files = !words.is_empty() && words.iter().all(is_file);
    if folders.is_empty() && (words.is_empty() || call.has(opt!("git clean -d"))) && !names_files {
        folders.push("./".to_owned());
    }
    if !folders.is_empty() {
        let argv = [helpers::with_option(call, "--force"), folders].concat();
        helpers::counts_as(call, argv);
    }
}

/// The paths that go, and whether that is everything that was looked at.
type Doomed = (Vec<Text>, bool);

impl Sweep {
    fn entry(&mut self, call: &mut Call, path: &str, is_in_ignored: bool) -> Doomed {
        let (stays, goes) = ((Vec::new(), false), (vec![path.to_owned()], true));
        let inside = path.strip_prefix(&path::join(&self.top, ""));
        let (Some(inside), Some(kind)) = (inside, call.around.file_kind(path)) else {
            return stays;
        };
        let is_folder = kind == FileKind::Folder;
        let is_tracked = self.index.tracks(path);
        if path::base_name(path) == ".git" || (is_tracked && !is_folder) {
            return stays;
        }
        let is_ignored = is_in_ignored
            || (self.given.selects(inside, is_folder))
                .or_else(|| self.ignores.verdict(call, &self.top, inside, is_folder))
                == Some(true);
        // git takes each ignored folder that it comes to, whatever the pathspecs say.
        let is_chosen = (is_ignored && is_folder) || self.chosen.choose(path);
        let is_taken = is_ignored == self.takes_ignored && is_chosen;
        if !is_folder {
            return if is_taken { goes } else { stays };
        }
        let is_repository = call.holds(path, ".git");
        let is_spared = is_ignored && !self.takes_ignored;
        let is_left_closed =
            !is_tracked && !self.takes_folders && (is_ignored || !self.takes_ignored);
        if is_repository {
            let is_doomed = self.takes_repositories && self.takes_folders && !is_tracked;
            return if is_doomed && is_taken { goes } else { stays };
        } else if is_spared || is_left_closed {
            return stays;
        } else if !is_tracked && is_taken && (self.spares_nothing || is_ignored) {
            return goes;
        }
        match self.folder(call, path, is_ignored) {
            (doomed, true)
                if !is_tracked && self.takes_folders && (is_taken || !doomed.is_empty()) =>
            {
                goes
            }
            // To git, a folder with nothing but ignored files is an ignored folder.
            (_, true) if !is_tracked && !self.takes_folders => stays,
            (doomed, _) => (doomed, false),
        }
    }

    fn folder(&mut self, call: &mut Call, folder: &str, is_ignored: bool) -> Doomed {
        let names = call.around.names_in(folder, self.names_left + 1);
        let (mut doomed, mut is_all) = (Vec::new(), true);
        for name in names {
            // The search must end well before the steps do, or a large tree alone would be denied.
            let is_too_deep = folder.matches('/').count() > Limit::Depth.most();
            let is_spent = call.around.steps_left() < Limit::Steps.most() / 2;
            if self.names_left == 0 || is_too_deep || is_spent {
                self.extent = Extent::Cut;
                return (doomed, false);
            }
            self.names_left -= 1;
            let (more, is_whole) = self.entry(call, &path::join(folder, &name), is_ignored);
            doomed.extend(more);
            is_all &= is_whole;
        }
        (doomed, is_all)
    }
}
