//! `re:` entries. Compiling one is costly, so a literal test comes first.

use std::sync::OnceLock;

use regex_lite::Regex;

use crate::glob::partial;
use crate::model::text::{Partial, is_hole};
use crate::model::truth::Truth;
use crate::policy::Fault;

pub const PREFIX: &str = "re:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Matters,
    /// The text is in lower case, and the expression need not be.
    Ignored,
}

#[derive(Debug)]
pub struct Regexp {
    pub(super) source: String,
    case: Case,
    pub(super) sketches: Option<Vec<String>>,
    compiled: OnceLock<Result<Regex, Fault>>,
}

impl Regexp {
    pub fn new(source: &str, case: Case) -> Self {
        let mut sketches = sketches(source);
        if case == Case::Ignored {
            (sketches.iter_mut().flatten()).for_each(|sketch| sketch.make_ascii_lowercase());
        }
        let (source, compiled) = (source.to_owned(), OnceLock::new());
        Self {
            source,
            case,
            sketches,
            compiled,
        }
    }

    /// How it meets the whole of `text`.
    pub fn compare(&self, text: &str) -> Result<Truth, Fault> {
        let differs = |sketch: &String| partial::compare(sketch, text) == Truth::No;
        if (self.sketches.as_ref()).is_some_and(|sketches| sketches.iter().all(differs)) {
            return Ok(Truth::No);
        }
        let regex = self.compiled()?;
        if text.is_known() {
            return Ok(Truth::yes_if(regex.is_match(text)));
        }
        // Only a wildcard takes in a hole itself, and only one that repeats also takes in nothing.
        let covers = [text, &text.replace(is_hole, "")].map(|text| regex.is_match(text));
        Ok(Truth::yes_if(covers == [true; 2]).max(Truth::Maybe))
    }

    pub fn compiled(&self) -> Result<&Regex, Fault> {
        let compiled = self.compiled.get_or_init(|| {
            // On its own first, so that `a)|(b` cannot undo the anchors.
            if self.sketches.is_none() {
                Regex::new(&self.source).map_err(fault)?;
            }
            let flags = if self.case == Case::Ignored {
                "is"
            } else {
                "s"
            };
            Regex::new(&format!("(?{flags})^(?:{})$", self.source)).map_err(fault)
        });
        compiled.as_ref().map_err(Fault::clone)
    }
}

fn fault(error: regex_lite::Error) -> Fault {
    let cause = error.to_string();
    let fix = if cause.contains("Unicode") {
        "write it with ASCII classes, or list the letters"
    } else {
        "correct it; put `\\` before a character that stands for itself"
    };
    Fault::new(format!("bad regular expression: {cause}"), fix)
}

/// For each alternative, a `*` pattern that matches at least what it does. `None` if the expression
/// is too odd to tell, as one with unbalanced brackets is.
fn sketches(source: &str) -> Option<Vec<String>> {
    let mut done = Vec::new();
    let mut sketch = String::new();
    let mut rest = source.chars();
    while let Some(c) = rest.next() {
        match c {
            '|' => done.push(std::mem::take(&mut sketch)),
            '^' | '$' => {}
            '.' => sketch.push('*'),
            '\\' => sketch.push(escaped(rest.next()?)?),
            '(' | '[' => {
                skip_brackets(c, &mut rest)?;
                sketch.push('*');
            }
            '*' | '+' | '?' | '{' => {
                if c == '{' {
                    rest.find(|&c| c == '}')?;
                }
                sketch.pop()?;
                sketch.push('*');
            }
            ')' => return None,
            _ => sketch.push(c),
        }
    }
    done.push(sketch);
    Some(done)
}

fn escaped(c: char) -> Option<char> {
    match c {
        'd' | 'D' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' => Some('*'),
        _ => (c == ' ' || c.is_ascii_punctuation()).then_some(c),
    }
}

/// Skips to the end of the group or class that `first` opens.
fn skip_brackets(first: char, rest: &mut std::str::Chars) -> Option<()> {
    let (mut groups, mut classes) = (0_usize, 0_usize);
    let mut c = first;
    loop {
        let ahead = rest.as_str();
        match c {
            '\\' => drop(rest.next()?),
            '[' if ahead.starts_with(']') || ahead.starts_with("^]") => return None,
            '[' => classes += 1,
            ']' => classes = classes.saturating_sub(1),
            _ if classes > 0 => {}
            // A flag changes what the text after it means.
            '(' if ahead.starts_with('?') && !ahead.starts_with("?:") => return None,
            '(' => groups += 1,
            ')' => groups = groups.checked_sub(1)?,
            _ => {}
        }
        if groups + classes == 0 {
            return Some(());
        }
        c = rest.next()?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_literal_test_never_hides_a_match() {
        let pieces = [
            "a", "b", r"\.", ".", "*", "+", "?", "{0,2}", "|", "(", ")", "(?i)", "(?:", "[", "]",
            "^", "$", r"\w", r"\x61", r"\b", r"\*", "A",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        let mut matches = 0;
        for _ in 0..4000 {
            let source: String = (0..random.usize(1..6))
                .filter_map(|_| random.choice(pieces))
                .collect();
            let lazy = Regexp::new(&source, Case::Matters);
            let Ok(regex) = lazy.compiled() else {
                continue;
            };
            for text in ["", "a", "b", "ab", "aa", "a.", "a.b", "ba", "*", "aab", "]"] {
                let expected = regex.is_match(text);
                let answer = lazy.compare(text);
                assert_eq!(answer, Ok(Truth::yes_if(expected)), "{source} on {text}");
                matches += usize::from(expected);
            }
        }
        assert!(matches > 500, "{matches}");
    }

    #[test]
    fn a_group_or_class_becomes_one_wildcard() {
        for source in [
            "a(b|(c)d)e",
            r"a(b\)|c)e",
            "a([)]|c)e",
            "a[(|]e",
            r"a[\]|]e",
            "a[[:digit:]|]e",
            "a(?:b)e",
        ] {
            assert_eq!(sketches(source), Some(vec!["a*e".to_owned()]), "{source}");
        }
        for source in ["a[]|]e", "a[^]|]e", "a(?i)e", "a)e", "a(e"] {
            assert_eq!(sketches(source), None, "{source}");
        }
    }

    #[test]
    fn an_expression_cannot_break_out_of_its_anchors() {
        assert!(Regexp::new("a)|(b", Case::Matters).compiled().is_err());
    }
}
