//! Telling cheaply that source does nothing but import.
//!
//! Parsing a kilobyte costs more than the rest of a judgement. Every effect other than a Python
//! import starts at a name in the table, so source that spells no such name needs no parse.
//! Whatever is in doubt is parsed.

use std::collections::BTreeSet;

use super::table::{self, Constant, File, Role};
use crate::action::Language;
use crate::text::Text;

/// How many tokens of a call are read before it counts as doubtful.
const LOOKAHEAD: usize = 96;

/// The modules that `source` imports, if it surely has no other effect.
pub(super) fn only_imports(language: Language, source: &str) -> Option<Vec<Text>> {
    if language != Language::Python {
        let words = source.split(|c: char| c.is_ascii() && !in_word(c as u8));
        let names = Names {
            words: words.filter(|word| !word.is_empty()).collect(),
            computes_members: true,
            ..Names::default()
        };
        return (!names.reach_an_effect(language)).then(Vec::new);
    }
    let mut tokens = Vec::with_capacity(source.len() / 4);
    tokenise(source, &mut tokens)?;
    if Names::of_python(&tokens).reach_an_effect(language) {
        return None;
    }
    imports(&tokens)
}

#[derive(Default)]
struct Names<'s> {
    words: BTreeSet<&'s str>,
    /// Whether a member can be reached without being spelt.
    computes_members: bool,
    /// Whether every `open` plainly reads.
    only_reads: bool,
    /// Whether every `replace` has the two arguments of a string's, not the one of a path's.
    only_replaces_text: bool,
    /// The members of `os` that are used, unless the module goes by another name too. Many of
    /// them, such as `open` and `remove`, are common words.
    os_members: Option<BTreeSet<&'s str>>,
}

impl<'s> Names<'s> {
    fn of_python(tokens: &[&'s str]) -> Self {
        let mut names = Self {
            only_reads: true,
            only_replaces_text: true,
            os_members: Some(BTreeSet::new()),
            ..Self::default()
        };
        let mut in_import = false;
        for (at, &token) in tokens.iter().enumerate() {
            let arguments = || arguments(&tokens[at + 1..]);
            match token {
                "getattr" | "__dict__" => names.computes_members = true,
                "import" => in_import = true,
                "os" => match (&tokens[at + 1..], &mut names.os_members) {
                    ([".", member, ..], Some(members)) => drop(members.insert(member)),
                    (after, _) if in_import && after.first() != Some(&"as") => {}
                    _ => names.os_members = None,
                },
                _ if token.starts_with(['\n', '\r', ';']) => in_import = false,
                "replace" => names.only_replaces_text &= arguments().is_some_and(|a| a.len() > 1),
                "open" => {
                    let is_method = tokens[..at].last() == Some(&".");
                    names.only_reads &= arguments().is_some_and(|a| reads(&a, is_method));
                }
                _ => {}
            }
            if token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                names.words.insert(token);
            }
        }
        names
    }

    fn reach_an_effect(&self, language: Language) -> bool {
        let mut reached = false;
        table::rows(language, &mut |role, owners, members| {
            let has_effect = match role {
                Role::Constant(constant) => {
                    matches!(constant, Constant::Environment | Constant::Globals)
                }
                Role::Pure(_) => false,
                Role::File(File::Open) if members == "open" => !self.only_reads,
                _ => true,
            };
            reached =
                reached || has_effect && owners.split(' ').any(|owner| self.reach(owner, members));
        });
        reached
    }

    fn reach(&self, owner: &str, members: &str) -> bool {
        let words = self.os_members.as_ref().filter(|_| owner == "os");
        let words = words.unwrap_or(&self.words);
        let mut spelt = members.split(' ').filter(|member| words.contains(member));
        match owner {
            "" => spelt.next().is_some(),
            table::PATH => {
                self.computes_members || spelt.any(|m| m != "replace" || !self.only_replaces_text)
            }
            // No word is in angle brackets: other objects count through the calls that make them.
            _ => {
                self.words
                    .contains(owner.split('.').next().unwrap_or(owner))
                    && (self.computes_members || spelt.next().is_some())
            }
        }
    }
}

/// The tokens of each argument, if `tokens` start with a short argument list.
fn arguments<'t, 's>(tokens: &'t [&'s str]) -> Option<Vec<&'t [&'s str]>> {
    let tokens = tokens.strip_prefix(&["("])?;
    let mut arguments = Vec::new();
    let (mut depth, mut start) = (0_usize, 0);
    for (at, &token) in tokens.iter().enumerate().take(LOOKAHEAD) {
        match token {
            "," | ")" if depth == 0 => {
                arguments.extend(Some(&tokens[start..at]).filter(|argument| !argument.is_empty()));
                start = at + 1;
                if token == ")" {
                    return Some(arguments);
                }
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// Whether these arguments of `open` hold no mode but one for reading.
fn reads(arguments: &[&[&str]], is_method: bool) -> bool {
    (arguments.iter().enumerate()).all(|(position, argument)| match argument {
        [mode] | ["mode", "=", mode]
            if matches!(mode.trim_matches(['"', '\'']), "r" | "rb" | "rt") =>
        {
            mode.starts_with(['"', '\'']) || position == 0 && !is_method && argument.len() == 1
        }
        [keyword, "=", next, ..] if *next != "=" => !matches!(*keyword, "mode" | "flags"),
        _ => position == 0 && !is_method && argument.first() != Some(&"*"),
    })
}

/// The modules named by import statements, unless one may be in a function that is never called.
fn imports(tokens: &[&str]) -> Option<Vec<Text>> {
    let mut modules = Vec::new();
    let mut after_def = false;
    for line in tokens.split(|token| *token == "\n") {
        for statement in line.split(|token| token.starts_with(['\n', '\r', ';', ':'])) {
            let Some(keyword) = statement.iter().position(|token| *token == "import") else {
                after_def |= statement.contains(&"def");
                continue;
            };
            if after_def && statement.as_ptr() != line.as_ptr() {
                return None;
            }
            let package = match &statement[..keyword] {
                [] => Text::new(),
                ["from", ".", ..] => continue,
                ["from", package @ ..] => {
                    modules.push(package.concat());
                    package.concat() + "."
                }
                _ => return None,
            };
            for item in statement[keyword + 1..].split(|token| matches!(*token, "," | "(" | ")")) {
                let name = item.split(|token| *token == "as").next()?.concat();
                if package.len() + name.len() > 1024 {
                    return None;
                }
                if !matches!(name.as_str(), "" | "*") {
                    modules.push(package.clone() + &name);
                }
            }
        }
    }
    Some(modules)
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits Python into words, strings, single marks and line breaks with their indentation.
/// The code in an f-string comes before the string. `None` if the source is not plainly valid.
fn tokenise<'s>(source: &'s str, tokens: &mut Vec<&'s str>) -> Option<()> {
    let bytes = source.as_bytes();
    let run = |from: usize, within: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|b| within(**b)).count()
    };
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' | b'\t' | b'\x0C' => continue,
            b'\n' | b'\r' if depth > 0 => continue,
            b'\n' | b'\r' => at = run(at, |b| matches!(b, b' ' | b'\t')),
            b'#' => {
                at = run(at, |b| !matches!(b, b'\n' | b'\r'));
                continue;
            }
            b'\\' => {
                at += (bytes.get(at) == Some(&b'\n')).then_some(1)?;
                continue;
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'"' | b'\'' => at = string_end(source, start, false, tokens)?,
            // A number may touch a keyword, as in `1if`, but that hides no name.
            _ if in_word(byte) => {
                at = run(at, in_word);
                if matches!(bytes.get(at), Some(b'"' | b'\'')) {
                    let prefix = &bytes[start..at];
                    if !prefix.iter().all(|b| b"rRbBuUfFtT".contains(b)) {
                        return None;
                    }
                    let formats = prefix.iter().any(|b| b"fFtT".contains(b));
                    at = string_end(source, at, formats, tokens)?;
                }
            }
            _ => {}
        }
        tokens.push(source.get(start..at)?);
    }
    (depth == 0).then_some(())
}

/// The end of the string whose opening quote is at `start`.
fn string_end<'s>(
    source: &'s str,
    start: usize,
    formats: bool,
    tokens: &mut Vec<&'s str>,
) -> Option<usize> {
    let bytes = source.as_bytes();
    let quote = bytes[start];
    let is_triple = bytes[start..].starts_with(&[quote; 3]);
    let closing = &[quote; 3][..if is_triple { 3 } else { 1 }];
    let mut at = start + closing.len();
    loop {
        let special = if formats { b'{' } else { quote };
        at += memchr::memchr3(quote, b'\\', special, bytes.get(at..)?)?;
        match bytes[at..] {
            [b'\\', b'{', ..] => at += 1,
            [b'\\', ..] | [b'{', b'{', ..] => at += 2,
            [b'{', ..] => {
                let field = source.get(at..at + field_length(&bytes[at..], closing)?)?;
                tokenise(field, tokens)?;
                at += field.len();
            }
            _ if bytes[at..].starts_with(closing) => return Some(at + closing.len()),
            _ => at += 1,
        }
    }
}

/// The length of an f-string's field with its braces, if it is one that all versions read alike.
fn field_length(bytes: &[u8], closing: &[u8]) -> Option<usize> {
    let (mut depth, mut inside) = (0_usize, None);
    for (at, &byte) in bytes.iter().enumerate() {
        match (byte, inside) {
            _ if bytes[at..].starts_with(closing) => return None,
            (b'\\', _) | (b'#', None) => return None,
            (b'"' | b'\'', None) if bytes[at..].starts_with(&[byte; 3]) => return None,
            (b'"' | b'\'', None) => inside = Some(byte),
            (_, Some(quote)) if byte == quote => inside = None,
            (b'{', None) => depth += 1,
            (b'}', None) if depth == 1 => return Some(at + 1),
            (b'}', None) => depth -= 1,
            _ => {}
        }
    }
    None
}
