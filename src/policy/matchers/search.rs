//! What a rule's globs meet under a folder that goes as a whole.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::paths::{File, PathPattern, Reach, globs_of};
use super::{Hit, List, Met, Rules};
use crate::glob::path_glob::{Glob, split};
use crate::glob::walk::{Extent, Folders, Next, walk};
use crate::limits::Limit;
use crate::machine::Machine;
use crate::model::path;
use crate::model::text::{self, Partial, Text};
use crate::model::truth::Truth;
use crate::policy::{Entry, Key, files};

/// Paths under a folder, nearest first.
struct Tree {
    paths: Vec<String>,
    cut_by: Option<Limit>,
}

/// All that lies under a folder, which is searched once for all rules.
pub struct Whole {
    tree: Tree,
    /// For the place of a rule, those of the paths that could meet it.
    by_rule: BTreeMap<usize, Vec<usize>>,
}

impl Whole {
    fn under(root: &str, rules: &Rules) -> Self {
        let tree = paths_under(root, None, rules);
        let mut by_rule: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, path) in tree.paths.iter().enumerate() {
            for rule in rules.sieve().rules_for(&File::new(path, Reach::File)) {
                by_rule.entry(rule).or_default().push(at);
            }
        }
        Self { tree, by_rule }
    }

    fn paths_for(&self, rule: usize) -> impl Iterator<Item = &String> {
        let places = self.by_rule.get(&rule).into_iter().flatten();
        places.map(|&at| &self.tree.paths[at])
    }
}

/// What the list of the rule at `place` meets. `whole` is kept for the rules that come after.
pub fn meet_inside<'a>(
    place: usize,
    list: List<'a>,
    folder: &File,
    whole: &OnceCell<Whole>,
) -> Met<'a> {
    let (root, segments, rules) = (folder.absolute, &folder.segments, list.rules);
    if folder.reach == Reach::File || !root.is_known() || !rules.searches_folders.get() {
        return Ok(None);
    }
    let mut excused = (list.table.entries(Key::Except)).filter_map(|entry| globs_of(entry, rules));
    if excused.any(|globs| globs.iter().any(|glob| glob.covers_content(segments))) {
        return Ok(None);
    }
    let situation = list.effect.map(|effect| rules.applies(list.table, effect));
    if matches!(situation, Some(Ok((Truth::No, _)))) {
        return Ok(None);
    }
    let (mut lookups, mut needs_whole) = (Vec::new(), false);
    for entry in list.entries() {
        let globs = globs_of(entry, rules);
        needs_whole |= globs.is_none();
        for glob in globs.iter().flat_map(|globs| globs.iter()) {
            match (glob.reaches_into(segments), glob.is_anchored()) {
                (true, true) => lookups.push(paths_under(root, Some(glob), rules)),
                (true, false) => needs_whole = true,
                (false, _) => {}
            }
        }
    }
    let whole = needs_whole.then(|| whole.get_or_init(|| Whole::under(root, rules)));
    // What a search had no room for may still lie right in the folder.
    if whole.is_some_and(|whole| whole.tree.cut_by.is_some()) {
        let globs = list.entries().filter_map(|entry| globs_of(entry, rules));
        let globs = Vec::from_iter(globs.flat_map(|globs| globs.to_vec()));
        let here = globs.iter().filter_map(|glob| glob.anchored_at(root));
        lookups.extend(here.map(|glob| paths_under(root, Some(&glob), rules)));
    }
    let looked_up = lookups.iter().flat_map(|tree| &tree.paths);
    let mut let_through = None;
    for path in looked_up.chain(whole.iter().flat_map(|whole| whole.paths_for(place))) {
        if let Some(hit) = list.meet::<PathPattern>(&File::new(path, Reach::File), root)? {
            let inside = Some(path.clone());
            match hit.is_excused {
                true => let_through = Some(Hit { inside, ..hit }),
                false => return Ok(Some(Hit { inside, ..hit })),
            }
        }
    }
    let mut trees = lookups.iter().chain(whole.map(|whole| &whole.tree));
    let past = trees.find_map(|tree| tree.cut_by);
    let hit = past.and_then(|_| list.hit(Truth::Maybe, "", root));
    let is_excused = hit.is_some() && list.is_excused::<PathPattern>(folder)?;
    Ok(hit
        .map(|hit| Hit {
            past,
            is_excused,
            ..hit
        })
        .or(let_through))
}

/// The paths under `root` that one of `entries` could match, and whether a search was cut short.
pub fn candidates<'a>(
    root: &str,
    entries: impl Iterator<Item = Entry<'a>>,
    rules: &Rules,
) -> (Vec<String>, bool) {
    let (segments, mut globs, mut takes_any) = (split(root), Vec::new(), false);
    for entry in entries {
        let own = globs_of(entry, rules);
        takes_any |= own.is_none();
        let own = own.iter().flat_map(|globs| globs.iter());
        globs.extend(own.filter(|glob| glob.leads_through(&segments)).cloned());
    }
    let mut trees = Vec::new();
    if takes_any || !globs.iter().all(Glob::is_anchored) {
        trees.push(paths_under(root, None, rules));
    }
    // What that search had no room for may still lie right in the folder.
    if trees.iter().all(|tree| tree.cut_by.is_some()) {
        for glob in &globs {
            let here = glob.anchored_at(root);
            let glob = here.as_ref().or(glob.is_anchored().then_some(glob));
            trees.extend(glob.map(|glob| paths_under(root, Some(glob), rules)));
        }
    }
    let is_cut = trees.iter().any(|tree| tree.cut_by.is_some());
    let could_match = |path: &String| {
        let path = split(path);
        takes_any || globs.iter().any(|glob| glob.covers(&path))
    };
    let paths = trees.into_iter().flat_map(|tree| tree.paths);
    (paths.filter(could_match).collect(), is_cut)
}

/// All that lies under `root`, or only what is on the way to `glob`. The second does not depend on
/// what other searches have left, and looks up a literal name without listing its folder.
fn paths_under(root: &str, glob: Option<&Glob>, rules: &Rules) -> Tree {
    let left = rules.names_left.get();
    let (limit, most) = match glob {
        None if left < Limit::Search.most() => (Limit::Searches, left),
        _ => (Limit::Search, Limit::Search.most()),
    };
    let (mut paths, mut allowance) = (Vec::new(), most);
    let (machine, is_barred) = (rules.machine, false);
    let mut disk = Disk {
        machine,
        glob,
        is_barred,
    };
    let visit = |_: &mut Disk, path: &str, depth| {
        paths.extend((depth > 0).then(|| path.to_owned()));
        match glob.is_none_or(|glob| glob.leads_through(&split(path))) {
            true => Next::Enter,
            false => Next::Pass,
        }
    };
    let extent = walk(&mut disk, [root.to_owned()], &mut allowance, visit);
    rules.names_left.set(left.saturating_sub(most - allowance));
    let cut_by = (extent == Extent::Cut || disk.is_barred).then_some(limit);
    Tree { paths, cut_by }
}

/// The folders as `rm -r` sees them: links are not followed.
struct Disk<'a> {
    machine: &'a dyn Machine,
    glob: Option<&'a Glob>,
    /// Whether a folder could not be listed.
    is_barred: bool,
}

impl Folders for Disk<'_> {
    fn names(&mut self, folder: &str, most: usize) -> Vec<Text> {
        let machine = self.machine;
        let exists =
            |path: &str| machine.kind(path).is_some() || machine.link_target(path).is_some();
        let names = match self.glob.and_then(|glob| glob.name_at(split(folder).len())) {
            Some(name) if exists(&path::join(folder, name)) => Ok(vec![name.to_owned()]),
            Some(_) => machine.list(folder, 0),
            None => machine.list(folder, most),
        };
        if names.as_ref().is_err_and(files::is_absence) || machine.link_target(folder).is_some() {
            return Vec::new();
        }
        self.is_barred |= names.is_err();
        let names = names.iter().flatten();
        names.map(|name| text::literal(name).into()).collect()
    }
}
