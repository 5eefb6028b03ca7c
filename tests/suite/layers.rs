//! The walls between the parts of `src/`. Code under `#[cfg(test)]` may cross them.

use std::collections::BTreeSet;
use std::fs;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each top-level part, with those that it may import.
const PARTS: &[(&str, &str)] = &[
    ("limits", ""),
    ("model", "limits"),
    ("machine", "limits model"),
    ("glob", "limits model machine"),
    ("formats", "limits model glob"),
    ("syntax", "limits model"),
    ("programs", "limits model machine glob formats"),
    ("inline", "limits model formats"),
    (
        "shell",
        "limits model machine glob formats syntax programs inline",
    ),
    ("policy", "limits model machine glob formats programs"),
    ("verdict", "limits model machine formats policy"),
    ("analysis", "limits model machine programs shell"),
    (
        "judge",
        "limits model machine programs policy verdict analysis",
    ),
    ("agents", "limits model formats verdict"),
    (
        "cli",
        "limits model machine formats programs policy verdict judge agents",
    ),
    ("fuzzing", "model syntax verdict agents"),
];
/// The modules of `shell` that may name `Shell`, beside its root.
const EXECUTING: [&str; 4] = ["exec", "launch", "builtins", "situation"];
/// The parts that may use these modules of `std`.
const WITH_IO: [&str; 3] = ["limits", "machine", "cli"];
const IO: [&str; 4] = ["fs", "env", "process", "net"];

/// A path in the source, and the module in which it stands.
struct Mention {
    module: Vec<String>,
    path: Vec<String>,
}

impl Mention {
    /// The first name of the path from the crate's root, if it goes through the root.
    fn imported_part(&self) -> Option<&String> {
        let ups = self.path.iter().take_while(|name| *name == "super").count();
        match self.path[0].as_str() {
            "crate" => self.path.get(1),
            _ => self.path.get(ups).filter(|_| ups == self.module.len()),
        }
    }

    fn breach(&self) -> Option<String> {
        let part = self.module.first()?.as_str();
        let Some((_, allowed)) = PARTS.iter().find(|(name, _)| *name == part) else {
            return Some(format!("{part} is not in the list of parts"));
        };
        if let Some(other) = self.imported_part()
            && other != part
            && !allowed.split(' ').any(|name| name == other)
        {
            return Some(format!("{part} imports {other}"));
        }
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        if let ["std", io, rest @ ..] = &path[..]
            && IO.contains(io)
            && !WITH_IO.contains(&part)
            && !matches!(rest, ["IpAddr" | "Ipv4Addr" | "Ipv6Addr" | "consts", ..])
        {
            return Some(format!("{part} uses std::{io}"));
        }
        // After a type's name, `Shell` is a variant.
        let first_type = path
            .iter()
            .find(|name| name.starts_with(char::is_uppercase));
        let inner = self.module.get(1)?.as_str();
        (part == "shell" && first_type == Some(&"Shell") && !EXECUTING.contains(&inner))
            .then(|| format!("shell::{inner} names Shell"))
    }
}

fn source_of(module: &[String]) -> TokenStream {
    let stem = format!("{}/src/{}", env!("CARGO_MANIFEST_DIR"), module.join("/"));
    let text = [".rs", "/mod.rs", "lib.rs"]
        .iter()
        .find_map(|ending| fs::read_to_string(format!("{stem}{ending}")).ok());
    text.expect(&stem).parse().unwrap()
}

/// Collects the paths in `code` and in the modules that it declares. In `a::{b, c}`, `a` is the
/// `prefix` of the group.
fn collect(code: TokenStream, module: &[String], prefix: &[String], found: &mut Vec<Mention>) {
    let is = |token: &TokenTree, c| matches!(token, TokenTree::Punct(mark) if mark.as_char() == c);
    let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let mut tokens = code.into_iter().peekable();
    let mut path = prefix.to_vec();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) if group.to_string().replace(' ', "") == "[cfg(test)]" => {
                tokens.find(|end| is(end, ';') || is(end, ',') || is_block(end));
            }
            TokenTree::Group(group) => collect(group.stream(), module, &path, found),
            TokenTree::Ident(word) if word == "mod" => {
                let inner = [module, &[tokens.next().unwrap().to_string()]].concat();
                let body = match tokens.next() {
                    Some(TokenTree::Group(body)) => body.stream(),
                    _ => source_of(&inner),
                };
                collect(body, &inner, &[], found);
            }
            TokenTree::Ident(word) => {
                path.push(word.to_string());
                let mut colon = || tokens.next_if(|next| is(next, ':')).is_some();
                let goes_on = colon() && colon();
                if goes_on && !matches!(tokens.peek(), Some(TokenTree::Punct(_))) {
                    continue;
                }
                let module = module.to_vec();
                found.push(Mention { module, path });
            }
            _ => {}
        }
        path = prefix.to_vec();
    }
}

fn breaches(code: TokenStream) -> BTreeSet<String> {
    let mut found = Vec::new();
    collect(code, &[], &[], &mut found);
    found.iter().filter_map(Mention::breach).collect()
}

#[test]
fn no_part_reaches_past_its_walls() {
    assert_eq!(breaches(source_of(&[])), BTreeSet::new());
}

#[test]
fn a_part_may_import_only_earlier_ones() {
    for (index, (part, allowed)) in PARTS.iter().enumerate() {
        for other in allowed.split_whitespace() {
            let is_earlier = PARTS[..index].iter().any(|(name, _)| *name == other);
            assert!(is_earlier, "{part} may import {other}");
        }
    }
}

#[test]
fn a_breach_is_seen_however_it_is_written() {
    let breach = |code: &str| String::from_iter(breaches(code.parse().unwrap()));
    for code in [
        "mod shell { use crate::policy::Rule; }",
        "mod shell { use crate::{model::text, policy::*}; }",
        "mod shell { mod exec { fn f(_: super::super::policy::Rule) {} } }",
        "mod shell { #[cfg(test)] fn f() {} fn g() { crate::policy::load::<u8>() } }",
    ] {
        assert_eq!(breach(code), "shell imports policy", "{code}");
    }
    assert_eq!(
        breach("mod glob { use std::{fmt, fs}; }"),
        "glob uses std::fs"
    );
    assert_eq!(
        breach("mod shell { mod values { impl super::Shell<'_> {} } }"),
        "shell::values names Shell"
    );
    for code in [
        "mod shell { #[cfg(test)] mod tests { use crate::policy::Rule; } }",
        r#"mod shell { /* crate::policy */ const A: &str = "std::fs"; }"#,
        "mod shell { mod values { use super::policy; const A: Call = Call::Shell; } }",
        "mod model { use std::net::{IpAddr, Ipv4Addr}; }",
    ] {
        assert_eq!(breach(code), "", "{code}");
    }
}
