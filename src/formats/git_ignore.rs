//! git's ignore files, whose patterns pathspecs and other tools share.

use crate::glob::pattern::{Pattern, PatternChar};

/// The lines of one file.
#[derive(Default)]
pub struct IgnoreFile(Vec<Line>);

struct Line {
    /// `None` stands for `**`.
    segments: Vec<Option<Pattern>>,
    is_negated: bool,
    wants_folder: bool,
}

impl IgnoreFile {
    pub fn parse(content: &str) -> Self {
        let lines = content.trim_start_matches('\u{FEFF}').lines();
        Self(lines.filter_map(Line::parse).collect())
    }

    pub fn line_count(&self) -> usize {
        self.0.len()
    }

    /// Whether the last line that fits `path`, which is relative to the file's folder, ignores it.
    pub fn says(&self, path: &str, is_folder: bool) -> Option<bool> {
        let names: Vec<&str> = path.split('/').collect();
        let fits = |line: &&Line| (is_folder || !line.wants_folder) && line.fits(&names);
        self.0.iter().rfind(fits).map(|line| !line.is_negated)
    }
}

impl Line {
    fn parse(line: &str) -> Option<Self> {
        let trimmed = line.trim_end_matches(' ');
        let keeps_space = trimmed.ends_with('\\') && trimmed.len() < line.len();
        let line = &line[..trimmed.len() + usize::from(keeps_space)];
        let pattern = line.strip_prefix('!').unwrap_or(line);
        let path = pattern.strip_suffix('/').unwrap_or(pattern);
        if path.is_empty() || line.starts_with('#') {
            return None;
        }
        let mut segments = Vec::from_iter((!path.contains('/')).then_some(None));
        let names = path.strip_prefix('/').unwrap_or(path).split('/');
        segments.extend(names.map(|name| (name != "**").then(|| wildcards(name))));
        // At the end, `**` is everything inside and not the folder itself.
        if matches!(segments.last(), Some(None)) {
            segments.push(Some(wildcards("*")));
        }
        Some(Self {
            segments,
            is_negated: pattern.len() < line.len(),
            wants_folder: path.len() < pattern.len(),
        })
    }

    fn fits(&self, names: &[&str]) -> bool {
        if let [None, Some(only)] = &self.segments[..] {
            return names.last().is_some_and(|name| only.matches(name));
        }
        // Whether the segments so far can stand for the first so many names.
        let mut reached = vec![false; names.len() + 1];
        reached[0] = true;
        for segment in &self.segments {
            match segment {
                None => (1..reached.len()).for_each(|at| reached[at] |= reached[at - 1]),
                Some(pattern) => {
                    for (at, name) in names.iter().enumerate().rev() {
                        reached[at + 1] = reached[at] && pattern.matches(name);
                    }
                    reached[0] = false;
                }
            }
        }
        reached[names.len()]
    }
}

/// A pattern with `*`, `?`, classes and backslashes, but without the shell's groups.
pub fn wildcards(text: &str) -> Pattern {
    let (mut chars, mut source) = (text.chars(), Vec::<PatternChar>::new());
    while let Some(c) = chars.next() {
        match c {
            '\\' => source.extend(chars.next().map(|escaped| (escaped, true))),
            _ => source.push((c, matches!(c, '(' | ')' | '|'))),
        }
    }
    Pattern::new(&source)
}
