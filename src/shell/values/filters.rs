//! What a filter lets through of a secret.
//!
//! The filter runs twice: on the real text, and on a decoy in which every character of each secret
//! is another. A line that comes out the same both times tells nothing of a secret. So a filter
//! that keeps names, masks values or picks other lines needs no description of its own.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::veils::{Behind, Marks, Veils, doubted};
use crate::limits::Limit;
use crate::model::text::{Partial, Text, UNKNOWN, has_secret, is_hole, is_secret};

/// What stands in for a value that is not known.
const SAMPLE: &str = "qzj7xkv9wq";

/// How many places a line is tried in, if its own is not known.
const PLACES_TRIED: usize = 64;

/// Gives `None` where it is not modelled.
pub type Filter<'f> = &'f dyn Fn(&str) -> Option<Text>;

/// A secret's hole, with the text that each run has in its place.
struct Filling {
    hole: char,
    real: Rc<str>,
    decoy: Text,
    is_sample: bool,
}

fn decoy_of(real: &str) -> Text {
    let other = |c: char| match c {
        '\n' => c,
        'z' => 'a',
        'Z' => 'A',
        '9' => '0',
        _ if c.is_ascii_alphanumeric() => char::from(c as u8 + 1),
        _ => 'x',
    };
    real.chars().map(other).collect()
}

/// Whether the first hole of `line` is in the value of `NAME=value`.
fn is_assignment(line: &str) -> bool {
    let start = line.split(is_hole).next().unwrap_or_default();
    start.find('=').is_some_and(|at| at > 0)
}

impl Veils {
    /// What `program` makes of the settled `input` with `filter`, as far as secrets go.
    pub fn filtered(&self, input: &str, filter: Filter, program: &str) -> Text {
        let (mut tried, mut rest) = (Text::new(), Text::new());
        let is_seen = |c| !is_hole(c) || matches!(self.behind(c), Some(Behind::Text(_)));
        for line in input.split_inclusive(['\n', '\0']) {
            match line.chars().all(is_seen) || is_assignment(line) {
                true => tried += line,
                false => rest += line,
            }
        }
        let output = self
            .output_of(&tried, &rest, filter)
            .unwrap_or_else(|| self.holding(doubted(self.marks_in(input), program)));
        self.pass(&self.marks_in(&output), program);
        output
    }

    fn output_of(&self, tried: &str, rest: &str, filter: Filter) -> Option<Text> {
        let mut output = self.probed(rest, filter)? + &self.compared(tried, filter, true)?;
        if rest.is_empty() || !has_secret(tried) {
            return Some(output);
        }
        // The rest may be any number of lines, so a secret line may be in any place.
        let lines = tried
            .split_inclusive(['\n', '\0'])
            .filter(|line| has_secret(line));
        let lines = BTreeSet::from_iter(lines.map(|line| match line.ends_with(['\n', '\0']) {
            true => line.to_owned(),
            false => format!("{line}\n"),
        }));
        let times = PLACES_TRIED.div_ceil(lines.len());
        let anywhere = self.compared(&Text::from_iter(lines).repeat(times), filter, false)?;
        let known = BTreeSet::from_iter(output.split_inclusive('\n'));
        let more = anywhere.split_inclusive('\n');
        let more = BTreeSet::from_iter(more.filter(|it| has_secret(it) && !known.contains(it)));
        output += &Text::from_iter(more);
        Some(output)
    }

    /// The output for lines of which too little is known to try the filter on them.
    fn probed(&self, lines: &str, filter: Filter) -> Option<Text> {
        if !has_secret(lines) {
            return Some(Text::from_iter(
                (!lines.is_empty()).then(|| format!("{UNKNOWN}\n")),
            ));
        }
        let [real, decoy] = [SAMPLE, &decoy_of(SAMPLE)].map(|value| format!("Q={value}\n"));
        let (output, marks) = (filter(&real)?, self.marks_in(lines));
        let is_assignments = |c| matches!(self.behind(c), Some(Behind::Assignments));
        if !lines.chars().all(|c| !is_secret(c) || is_assignments(c)) {
            // A mask gives the same line for each, whatever that holds.
            let masks = |sample: &str| {
                let [real, decoy] =
                    [sample, &decoy_of(sample)].map(|it| format!("{it}\n").repeat(3));
                let output = filter(&real).filter(|output| output.lines().count() == 3);
                output.is_some_and(|output| Some(output) == filter(&decoy))
            };
            let is_masked = [SAMPLE, "QZ_J-7.x/k+v="].into_iter().all(masks);
            let line = match is_masked {
                true => UNKNOWN.to_string(),
                false => self.holding(marks),
            };
            return Some(line + "\n");
        }
        let hole = match output {
            _ if output.contains('Q') && filter(&decoy)? == output => UNKNOWN,
            _ if output.is_empty() || output == real => self.hole(marks, Behind::Assignments),
            _ => self.hole(marks, Behind::Unknown),
        };
        Some(format!("{hole}\n"))
    }

    fn fillings(&self, input: &str) -> Vec<Filling> {
        let holes: BTreeSet<char> = input.chars().filter(|&c| is_secret(c)).collect();
        let filling = |(number, hole): (usize, char)| {
            let (real, is_sample) = match self.behind(hole) {
                Some(Behind::Text(real)) => (real, false),
                _ => (format!("{SAMPLE}{number}q").into(), true),
            };
            Filling {
                hole,
                decoy: decoy_of(&real),
                real,
                is_sample,
            }
        };
        let mut all: Vec<Filling> = holes.into_iter().enumerate().map(filling).collect();
        // A value that is part of another must not take its place.
        all.sort_by_key(|filling| std::cmp::Reverse(filling.real.len()));
        all
    }

    /// The output, with a hole for each part in which the two runs differ. Such a hole has its text
    /// behind it only if the input `is_real`.
    fn compared(&self, input: &str, filter: Filter, is_real: bool) -> Option<Text> {
        if input.is_empty() {
            return Some(Text::new());
        }
        let fillings = self.fillings(input);
        let run = |side: fn(&Filling) -> &str| {
            let mut filled = Text::new();
            for c in input.chars() {
                match is_hole(c).then(|| fillings.iter().find(|it| it.hole == c)) {
                    None => filled.push(c),
                    Some(filling) => filled += filling.map_or("?", side),
                }
                (filled.len() <= Limit::EditSize.most()).then_some(())?;
            }
            self.note_work(32 + filled.len() / 64);
            filter(&filled)
        };
        let (real, decoy) = (run(|it| &it.real)?, run(|it| &it.decoy)?);
        let [real, decoy] = [&real, &decoy].map(|it| Vec::from_iter(it.split_inclusive('\n')));
        let anywhere = BTreeSet::from_iter(decoy.iter().copied());
        let given = BTreeSet::from_iter(input.lines());
        let veiled = |line: &str, side: fn(&Filling) -> &str| {
            let replace = |line: Text, it: &Filling| line.replace(side(it), &it.hole.to_string());
            self.note_work(fillings.len() * (1 + line.len() / 64));
            let filled = fillings.iter().filter(|it| !it.real.is_empty());
            filled.fold(line.to_owned(), replace)
        };
        let is_exact = is_real && !fillings.iter().any(|it| it.is_sample);
        let all = self.marks_in(input);
        let hole_for = |lines: &str| self.changed(lines, &all, &fillings, is_exact);
        let (mut output, mut changed) = (Text::new(), Text::new());
        for (at, line) in real.iter().enumerate() {
            let twin = decoy.get(at).filter(|_| decoy.len() == real.len());
            let kept = match twin.map_or_else(|| anywhere.contains(line), |twin| twin == line) {
                true => Some((*line).to_owned()),
                false => Some(veiled(line, |it| &it.real)).filter(|line| {
                    let is_as_given = given.contains(line.trim_end_matches('\n'));
                    let has_twin =
                        || twin.is_some_and(|twin| veiled(twin, |it| &it.decoy) == *line);
                    !line.is_known() && (is_as_given || has_twin())
                }),
            };
            match kept {
                Some(kept) => {
                    output += &hole_for(&std::mem::take(&mut changed));
                    output += &kept;
                }
                None => changed += line,
            }
        }
        Some(output + &hole_for(&changed))
    }

    /// A hole for `lines`, which a filter has made of `all` the secrets in its input.
    fn changed(&self, lines: &str, all: &Marks, fillings: &[Filling], is_exact: bool) -> Text {
        if lines.is_empty() {
            return Text::new();
        }
        let text = lines.strip_suffix('\n').unwrap_or(lines);
        let part = text.trim_matches(['"', '\'']);
        let wholes = fillings.iter().filter(|it| it.real.contains(part));
        let mut marks: Marks = wholes.flat_map(|it| self.marks_of(it.hole)).collect();
        if marks.is_empty() {
            marks.clone_from(all);
        }
        let behind = match text.is_known() && is_exact {
            true => Behind::Text(text.into()),
            false => Behind::Unknown,
        };
        format!("{}{}", self.hole(marks, behind), &lines[text.len()..])
    }
}
