//! The operands by which git's subcommands choose files.

use super::*;
use crate::glob::pattern::Pattern;

struct Pathspec {
    /// The absolute path that it names, or that all of its matches lie under.
    base: Text,
    /// For what follows the base. Here `*` crosses `/`.
    pattern: Option<Pattern>,
    excludes: bool,
}

pub struct Pathspecs(Vec<Pathspec>);

impl Pathspecs {
    /// With no `words` that include anything, all of the folder `otherwise` is chosen.
    pub fn read(call: &mut Call, words: &[&str], top: &str, otherwise: &str) -> Self {
        let mut all = Vec::from_iter(words.iter().map(|word| Pathspec::read(call, word, top)));
        if all.iter().all(|one| one.excludes) {
            all.push(Pathspec::read(call, otherwise, top));
        }
        Self(all)
    }

    /// The absolute paths at or under which the chosen files lie, and whether each is chosen whole.
    pub fn bases(&self) -> impl Iterator<Item = (&str, bool)> {
        let included = self.0.iter().filter(|one| !one.excludes);
        included.map(|one| (one.base.as_str(), one.pattern.is_none()))
    }

    pub fn choose(&self, absolute: &str) -> bool {
        let fitting = || self.0.iter().filter(|one| one.fits(absolute));
        fitting().next().is_some() && fitting().all(|one| !one.excludes)
    }

    pub fn have_exclusions(&self) -> bool {
        self.0.iter().any(|one| one.excludes)
    }
}

/// Those of `words` that take in a whole folder or reach all through one, each as `FOLDER/`.
pub fn folders_among(call: &mut Call, words: &[&str]) -> Vec<Text> {
    let is_exclusion = |word: &str| {
        [":!", ":^", ":(exclude"]
            .iter()
            .any(|it| word.starts_with(it))
    };
    if !words.is_empty() && words.iter().all(|word| is_exclusion(word)) {
        return vec!["./".to_owned()];
    }
    let included = words.iter().filter(|word| !is_exclusion(word));
    let folders = included.filter_map(|&word| {
        let folder = match word.split_once('*') {
            Some((start, end)) if start.is_empty() || end.is_empty() || end.starts_with('*') => {
                (start.is_empty() || start.ends_with('/')).then_some(start)?
            }
            _ if word.ends_with('/') || matches!(path::base_name(word), "." | ".." | ":") => word,
            _ => call.is_folder(&call.located(word)).then_some(word)?,
        };
        Some(path::join(if folder.is_empty() { "." } else { folder }, ""))
    });
    folders.collect()
}

impl Pathspec {
    fn read(call: &mut Call, word: &str, top: &str) -> Self {
        let long = word.strip_prefix(":(").and_then(|it| it.split_once(')'));
        let (magic, written) = match (long, word.strip_prefix(':')) {
            (Some(long), _) => long,
            (_, Some(short)) => {
                short.split_at(short.len() - short.trim_start_matches(['/', '!', '^', ':']).len())
            }
            _ => ("", word),
        };
        let is_from_top = magic.contains("top") || (long.is_none() && magic.contains('/'));
        let wild = (written.find(['*', '?', '['])).filter(|_| !magic.contains("literal"));
        let plain = wild.map_or(written.len(), |at| {
            written[..at].rfind('/').map_or(0, |slash| slash + 1)
        });
        let (base, rest) = written.split_at(plain);
        Self {
            base: match is_from_top {
                true => path::absolute(top, base),
                false => call.around.absolute(&call.located(base)),
            },
            pattern: wild.map(|_| Pattern::plain(&rest.replace("**/", "*"))),
            excludes: magic.contains("exclude") || magic.contains(['!', '^']),
        }
    }

    fn fits(&self, absolute: &str) -> bool {
        let rest = absolute.strip_prefix(&path::join(&self.base, ""));
        match &self.pattern {
            Some(pattern) => rest.is_some_and(|rest| pattern.matches(rest)),
            None => rest.is_some() || absolute == self.base,
        }
    }
}
