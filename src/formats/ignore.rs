//! Patterns in the form of `.gitignore`, which search tools and rsync share.

use crate::glob::pattern::Pattern;

struct Rule {
    /// One for each name. `None` is `**`.
    segments: Vec<Option<Pattern>>,
    is_negated: bool,
    is_for_folders: bool,
}

/// Patterns, of which the last that fits a path counts.
#[derive(Default)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn parse(content: &str) -> Self {
        let mut rules = Self::default();
        let lines = content
            .trim_start_matches('\u{FEFF}')
            .lines()
            .map(str::trim_end);
        (lines.filter(|line| !line.starts_with('#'))).for_each(|line| rules.add(line));
        rules
    }

    pub fn add(&mut self, line: &str) {
        let pattern = line.strip_prefix('!').unwrap_or(line);
        let path = pattern.trim_end_matches('/');
        let names = path.split('/').filter(|name| !name.is_empty());
        let mut segments: Vec<_> = names
            .map(|name| (name != "**").then(|| Pattern::plain(name)))
            .collect();
        match segments.last() {
            None => return,
            // `folder/**` is what lies in the folder, and not the folder.
            Some(None) => segments.push(Some(Pattern::plain("*"))),
            Some(Some(_)) => {}
        }
        if !path.contains('/') {
            segments.insert(0, None);
        }
        self.0.push(Rule {
            segments,
            is_negated: pattern.len() < line.len(),
            is_for_folders: path.len() < pattern.len(),
        });
    }

    /// Whether any pattern lacks a `!`.
    pub fn selects_any(&self) -> bool {
        self.0.iter().any(|rule| !rule.is_negated)
    }

    /// Whether the pattern that counts for a relative `path` lacks a `!`, if one fits.
    pub fn selects(&self, path: &str, is_folder: bool) -> Option<bool> {
        let names: Vec<&str> = path.split('/').collect();
        let fits = |rule: &&Rule| (is_folder || !rule.is_for_folders) && rule.fits(&names);
        self.0.iter().rfind(fits).map(|rule| !rule.is_negated)
    }
}

impl Rule {
    fn fits(&self, names: &[&str]) -> bool {
        // How many names the segments so far can have taken, in order.
        let mut taken = vec![0];
        for segment in &self.segments {
            taken = match (segment, taken.first()) {
                (_, None) => return false,
                (None, Some(&fewest)) => (fewest..=names.len()).collect(),
                (Some(pattern), _) => (taken.into_iter())
                    .filter(|&at| names.get(at).is_some_and(|name| pattern.matches(name)))
                    .map(|at| at + 1)
                    .collect(),
            };
        }
        taken.last() == Some(&names.len())
    }
}

/// Each folder on the way down a relative `path` and then the path, with whether it is a folder.
pub fn steps(path: &str) -> impl Iterator<Item = (&str, bool)> {
    let folders = path.match_indices('/').map(|(at, _)| (&path[..at], true));
    folders.chain([(path, false)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_pattern_that_fits_counts() {
        let rules =
            Rules::parse("\u{FEFF}.env*\r\n!.env.example \n# x\n/top\nout/\na/**/z\nall/**\n");
        for (path, is_folder, expected) in [
            ("d/.env", false, Some(true)),
            (".env.example", false, Some(false)),
            ("# x", false, None),
            ("top", false, Some(true)),
            ("d/top", false, None),
            ("d/out", true, Some(true)),
            ("out", false, None),
            ("a/z", false, Some(true)),
            ("a/b/c/z", false, Some(true)),
            ("all", true, None),
            ("all/b/c", false, Some(true)),
        ] {
            assert_eq!(rules.selects(path, is_folder), expected, "{path}");
        }
    }
}
