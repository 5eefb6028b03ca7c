//! Which files in a folder a search opens.

use super::*;
use crate::formats::ignore::{Rules, steps};
use crate::glob::braces::alternatives;
use crate::glob::pattern::Pattern;

/// The types of file that may hold settings or keys. A type that is not here is source code.
const TYPES: &str = "json=*.json yaml=*.yaml,*.yml toml=*.toml xml=*.xml txt=*.txt csv=*.csv \
    log=*.log config=*.cfg,*.conf,*.config,*.ini ini=*.ini md=*.md markdown=*.md sql=*.sql,*.psql \
    sh=*.sh,*.bash,*.zsh,*.env,.env,.*shrc,.*profile,.zshenv shell=*.sh,*.bash,*.zsh \
    java=*.java,*.properties tf=*.tf,*.tfvars python=*.py rust=*.rs ruby=*.rb js=*.js,*.jsx,*.mjs \
    ts=*.ts,*.tsx all=*.*";

/// A search tool's choice among the files of a folder.
#[derive(Default)]
pub struct Places {
    /// They outrank all else. If any lacks a `!`, a file must fit one.
    pub globs: Rules,
    /// Whether `globs` are in lower case, for names in any.
    pub any_case: bool,
    /// Patterns for the names of files, by the same rule. They come after the ignore files.
    pub types: Rules,
    pub ignores: Ignores,
    pub skips_hidden: bool,
    pub deepest: Option<usize>,
    /// What the path of a file must hold.
    pub paths: Option<regex_lite::Regex>,
}

impl Places {
    pub fn add_glob(&mut self, glob: &str) {
        // What is not known leaves nothing out.
        let glob = if glob.is_known() || glob.starts_with('!') {
            glob
        } else {
            "*"
        };
        let globs = alternatives(glob).unwrap_or_else(|| vec!["*".to_owned()]);
        globs.iter().for_each(|glob| self.globs.add(glob));
    }

    pub fn add_type(&mut self, name: &str, is_wanted: bool) {
        let listed = TYPES
            .split(' ')
            .find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        let globs = listed.map_or_else(|| format!("*.{name}"), Text::from);
        for glob in globs.split(',') {
            self.types
                .add(&[if is_wanted { "" } else { "!" }, glob].concat());
        }
    }

    /// Whether a search of `folder` comes to the file `below` it.
    pub fn takes(&mut self, call: &mut Call, folder: &str, below: &str) -> bool {
        let root = call.around.absolute(folder);
        let here = call.around.absolute(".") + "/";
        let is_near = self
            .deepest
            .is_none_or(|most| below.matches('/').count() < most);
        let is_named = self
            .paths
            .as_ref()
            .is_none_or(|it| it.is_match(&path::join(folder, below)));
        is_near
            && is_named
            && steps(below).all(|(step, is_folder)| {
                let whole = path::join(&root, step);
                let relative = whole
                    .strip_prefix(&here)
                    .unwrap_or(whole.trim_start_matches('/'));
                let lower_case = self.any_case.then(|| relative.to_lowercase());
                let by = |rules: &Rules, path| {
                    (rules.selects(path, is_folder))
                        .or((rules.selects_any() && !is_folder).then_some(false))
                };
                if let Some(is_taken) = by(&self.globs, lower_case.as_deref().unwrap_or(relative)) {
                    return is_taken;
                }
                let is_ignored = self.ignores.verdict(call, &root, step, is_folder);
                let is_hidden = self.skips_hidden && path::base_name(step).starts_with('.');
                let by_type = by(&self.types, step).filter(|_| !is_folder);
                is_ignored != Some(true) && by_type.unwrap_or(!is_hidden || is_ignored.is_some())
            })
    }
}

/// grep's `--include` and `--exclude`. The last that fits counts, or else the opposite of the first.
pub fn is_included(filters: &[(Text, bool)], name: &str) -> bool {
    let fits = |(glob, includes): &&(Text, bool)| match glob.is_known() {
        true => Pattern::plain(glob).matches(name),
        false => *includes,
    };
    let otherwise = filters.first().is_none_or(|(_, includes)| !includes);
    filters
        .iter()
        .rfind(fits)
        .map_or(otherwise, |(_, includes)| *includes)
}
