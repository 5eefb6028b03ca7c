//! Which rules' `writes`, `deletes` and `reads` a path could meet, without trying every rule.
//!
//! Each pattern is filed under three bytes that all its matches hold, so a path finds the few
//! patterns worth trying by its own bytes. This pays only for many paths, as under a folder.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::paths::{File, PathPattern, Reach};
use super::{Compiled, Rules};
use crate::glob::partial;
use crate::glob::path_glob::Glob;
use crate::model::path;
use crate::policy::{Entry, Key};

const GRAM: usize = 3;
const BUCKETS_PER_PATTERN: usize = 8;

enum Test {
    Glob(Arc<[Glob]>, usize),
    /// A `*` pattern that matches at least what a regular expression does.
    Sketch(String),
}

pub struct Sieve {
    /// Each with its rule's place in [`Rules::all`].
    tests: Vec<(usize, Test)>,
    buckets: Vec<Vec<usize>>,
    /// The tests that have too little literal text to be filed.
    unfiled: Vec<usize>,
    /// The tests that could name a removed folder, by its name. Under `*` are those for any name.
    by_folder: BTreeMap<String, Vec<usize>>,
}

impl Sieve {
    pub fn new(rules: &Rules) -> Self {
        let mut tests = Vec::new();
        for (at, rule) in rules.all.iter().enumerate() {
            let keys = [Key::Writes, Key::Deletes, Key::Reads];
            let entries = keys.into_iter().flat_map(|key| rule.table.entries(key));
            tests.extend(
                entries
                    .flat_map(|it| tests_of(it, rules))
                    .map(|test| (at, test)),
            );
        }
        let size = (tests.len() * BUCKETS_PER_PATTERN)
            .max(512)
            .next_power_of_two();
        let (mut buckets, mut unfiled) = (vec![Vec::new(); size], Vec::new());
        let mut by_folder: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (at, (_, test)) in tests.iter().enumerate() {
            if let Test::Glob(globs, place) = test {
                for name in globs[*place].folder_names() {
                    by_folder.entry(name.to_owned()).or_default().push(at);
                }
            }
            let sketch = match test {
                Test::Glob(globs, at) => &globs[*at].sketch(),
                Test::Sketch(sketch) => sketch,
            };
            // The end of a pattern is likelier to be rare than its folders are.
            let grams = sketch
                .rsplit('*')
                .flat_map(|piece| buckets_of(piece, size).rev());
            match grams.min_by_key(|&bucket| buckets[bucket].len()) {
                Some(bucket) => buckets[bucket].push(at),
                None => unfiled.push(at),
            }
        }
        Self {
            tests,
            buckets,
            unfiled,
            by_folder,
        }
    }

    /// The places of the rules that a wholly known `file` could meet by its own name, in order.
    pub fn rules_for(&self, file: &File) -> Vec<usize> {
        let written = (file.written != file.absolute).then(|| path::normalise(file.written));
        let names = || [file.absolute].into_iter().chain(written.as_deref());
        let mut rules = Vec::new();
        let mut try_all = |tests: &[usize]| {
            for &at in tests {
                let (rule, test) = &self.tests[at];
                let is_met = match test {
                    Test::Glob(globs, at) => globs[*at].covers(&file.segments),
                    Test::Sketch(sketch) => names().any(|name| partial::covers(sketch, name)),
                };
                if is_met {
                    rules.push(*rule);
                }
            }
        };
        try_all(&self.unfiled);
        for name in names() {
            for bucket in buckets_of(&[name, "/"].concat(), self.buckets.len()) {
                try_all(&self.buckets[bucket]);
            }
        }
        if file.reach != Reach::File {
            let names = file.segments.last().into_iter().chain(&["*"]);
            let tests = names.filter_map(|&name| self.by_folder.get(name)).flatten();
            rules.extend(tests.map(|&at| self.tests[at].0));
        }
        rules.sort_unstable();
        rules.dedup();
        rules
    }
}

/// A bad entry meets every path, so that it is still reported.
fn tests_of(entry: Entry, rules: &Rules) -> Vec<Test> {
    let tests = match Compiled::<PathPattern>::of(entry) {
        Ok(Compiled::Plain(pattern)) => pattern.globs(rules).ok().map(|globs| {
            let places = 0..globs.len();
            places.map(|at| Test::Glob(globs.clone(), at)).collect()
        }),
        Ok(Compiled::Regex(regex)) => (regex.sketches.as_ref())
            .map(|sketches| sketches.iter().cloned().map(Test::Sketch).collect()),
        Err(_) => None,
    };
    tests.unwrap_or_else(|| vec![Test::Sketch("*".to_owned())])
}

/// The bucket of each run of bytes in `text`, among a power of two.
fn buckets_of(text: &str, size: usize) -> impl DoubleEndedIterator<Item = usize> {
    let grams = text.as_bytes().array_windows::<GRAM>();
    grams.map(move |&[a, b, c]| {
        let gram = (a as u64) << 16 | (b as u64) << 8 | c as u64;
        (gram.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & (size - 1)
    })
}
