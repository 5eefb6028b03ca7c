//! The generator's words: quoting and every kind of expansion.

use super::generator::Generator;

/// Deeper than this, words hold no other words.
const DEEPEST: usize = 6;

impl Generator<'_> {
    pub fn word_slot(&mut self, name: &str) -> Option<String> {
        let is_deep = self.depth > DEEPEST;
        Some(match name {
            "words" => Vec::from_iter((0..=self.below(3)).map(|_| self.word(true))).join(" "),
            "word" => self.word(false),
            "inner" | "body" if is_deep => self.any(PLAIN),
            "inner" => self.any(&[
                "<plain>",
                "<plain> <plain>",
                "",
                "\"p q\"",
                "'p q'",
                "$<x>",
                "\"$<x>\"",
                "<expansion>",
            ]),
            "body" => self.any(&[
                "<plain>",
                "<plain> <expansion>",
                " '$<x>' \"<plain>\" ",
                "\\$x \\\\ \\p <plain>",
            ]),
            // Replacing every match with a variable would square its length on each turn of a loop.
            "short" => self.any(&["<plain>", "\"p q\"", "'p q'", "", "$<n>", "\\&&"]),
            "expansion" => self.expansion(),
            "sum" if is_deep => self.any(&["<digit>", "<n>"]),
            "sum" => self.any(SUMS),
            "plain" => self.any(PLAIN),
            "value" => self.any(VALUES),
            "pattern" => self.any(PATTERNS),
            "digit" => self.below(4).to_string(),
            "key" => self.any(&["k", "l", "m"]),
            "separators" => self.any(&[":", "''", "': '", ",:", "$'\\n'", "p"]),
            "format" => self.any(&["%s", "'%s-%s\\n'", "'[%3s]'", "'%.1s '", "%b", "%q"]),
            "x" => match self.below(5) {
                0 | 1 => self.variable("x", "x=<value>"),
                2 | 3 => self.variable("y", "y=<value>"),
                _ => self.variable("u", "unset u"),
            },
            "n" => self.variable("n", "n=<digit>"),
            "arr" => self.variable("arr", "arr=(<value> <value> <value>)"),
            "map" => self.variable("map", "declare -A map=([k]=<value> [l]=<value>)"),
            "args" => self.variable("", "set -- <value> <value>"),
            "all" => self.all_variables(),
            _ => return None,
        })
    }

    fn variable(&mut self, name: &'static str, first: &str) -> String {
        if self.prelude.iter().all(|(known, _)| *known != name) {
            let assignment = self.fill(first);
            self.prelude.push((name, assignment));
        }
        name.to_owned()
    }

    /// Words that show every variable mentioned so far.
    fn all_variables(&self) -> String {
        let shown = self.prelude.iter().map(|(name, _)| match *name {
            "" => "\"$@\"".to_owned(),
            "arr" => "\"${arr[@]}\"".to_owned(),
            "map" => "\"${map[k]}\" \"${map[m]}\"".to_owned(),
            name => format!("\"${name}\""),
        });
        Vec::from_iter(shown).join(" ")
    }

    fn word(&mut self, may_have_braces: bool) -> String {
        let parts = 1 + self.below(4) / 3 + self.below(8) / 7;
        let part = |_| match self.below(if self.depth > DEEPEST { 3 } else { 12 }) {
            0 => self.any(PLAIN),
            1 => self.any(VALUES),
            2 => self.any(QUOTED),
            3 if may_have_braces => self.any(BRACES),
            3..=6 => self.expansion(),
            7..=10 => format!("\"{}\"", self.expansion()),
            _ => self.fill("\"<plain> <expansion>'<expansion>\""),
        };
        (0..parts).map(part).collect()
    }

    fn expansion(&mut self) -> String {
        match self.below(if self.depth > DEEPEST { 2 } else { 12 }) {
            0 | 1 => self.fill("${<x>}"),
            2..=6 => self.any(OPERATORS),
            7 | 8 => self.any(ARRAYS),
            9 => self.any(POSITIONAL),
            10 => self.fill("$((<sum>))"),
            _ => self.any(&["$(<producer>)", "`echo <plain> \"$<x>\"`"]),
        }
    }
}

#[rustfmt::skip]
const PLAIN: &[&str] = &["p", "q", "pq", "p.q", "p/q/r", "-q", "P", "1", "p:q", "p=q", "p,q"];

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "p", "'p q'", "''", "' p  q '", "p:q::r:", "p/q/r.s.t", "ppqqp", "Pq", "'*'", "'p?'", "$'p\\nq'",
    "$'p\\tq'", "'p\\q'", "\"p'q\"", "'\"p q\"'", "'$y'", "'{p,q}'", "'p&q'", "'p : q'",
];

#[rustfmt::skip]
const QUOTED: &[&str] = &[
    "\"\"", "\\ ", "\\p", "\\\\", "\\'", "\\\"", "\\$", "\"\\p\\$\\\"\\\\\"", "$'\\x70\\161\\''",
    "$'\\u0070\\\\'", "$\"p q\"", "'#'", "p#", "\"p\\\nq\"", "'p\nq'", "\"~\"", "p*", "[p]", "{}",
    "{p}", "\\;", "'|'",
];

#[rustfmt::skip]
const BRACES: &[&str] = &[
    "{p,q}", "{p,}", "{p,{q,r}s}", "{1..3}", "{3..1}", "{01..05..2}", "{p..r}", "{'p q',\"$<x>\"}",
    "{p\\,q,r}", "\"{p,q}\"", "{p..}", "{-1..1}", "~/p",
];

#[rustfmt::skip]
const PATTERNS: &[&str] = &[
    "p", "*", "p*", "*q", "?", "*/", ".*", "[pq]", "[!p]", "[a-q]*", "[[:upper:]]", "\\*", "'p q'",
    "\" \"", "*:", "$<x>", "\"$<x>\"",
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "${<x>:-<inner>}", "${<x>-<inner>}", "${<x>:+<inner>}", "${<x>+<inner>}", "${<x>:=<inner>}",
    "${<x>=<inner>}", "${#<x>}", "${<x>#<pattern>}", "${<x>##<pattern>}", "${<x>%<pattern>}",
    "${<x>%%<pattern>}", "${<x>/<pattern>/<inner>}", "${<x>//<pattern>/<short>}",
    "${<x>/#<pattern>/<plain>}", "${<x>/%<pattern>/<plain>}", "${<x>//<pattern>}",
    "${<x>/<pattern>/[&]}", "${<x>:<digit>}", "${<x>:<digit>:<digit>}", "${<x>: -<digit>}",
    "${<x>:0:-1}", "${<x>:<n>:1}", "${<x>^}", "${<x>^^}", "${<x>,}", "${<x>,,}", "${<x>^^[p]}",
    "${<x>@Q}", "${<x>@U}", "${<x>@u}", "${<x>@L}", "${<x>@E}", "$(r=<x>; echo \"${!r}\")",
];

#[rustfmt::skip]
const ARRAYS: &[&str] = &[
    "${<arr>[@]}", "${<arr>[*]}", "${<arr>}", "${<arr>[<digit>]}", "${<arr>[-1]}", "${<arr>[<n> % 3]}",
    "${#<arr>[@]}", "${#<arr>[1]}", "${!<arr>[@]}", "${<arr>[@]:<digit>}", "${<arr>[@]:1:<digit>}",
    "${<arr>[*]: -2}", "${<arr>[@]#<pattern>}", "${<arr>[@]/<pattern>/<plain>}", "${<arr>[*]%<pattern>}",
    "${<arr>[@]^}", "${<arr>[@]:-<inner>}", "${<arr>[@]+<inner>}", "${<map>[<key>]}", "${#<map>[@]}",
    "${<map>[<key>]:-<inner>}",
];

#[rustfmt::skip]
const POSITIONAL: &[&str] = &[
    "<args>$@", "<args>$*", "<args>${1}", "<args>${2}", "<args>$#", "<args>${@:2}", "<args>${*:1:2}",
    "<args>${3:-<inner>}", "<args>${@#<pattern>}", "<args>${1+\"$@\"}", "$@", "${1}",
];

#[rustfmt::skip]
const SUMS: &[&str] = &[
    "<digit>", "<n>", "$<n>", "<sum> + <sum>", "<sum> - <sum>", "<sum> * <sum>", "(<sum>) / 2",
    "(<sum>) % 3", "-(<sum>)", "!(<sum>)", "~<digit>", "2 ** <digit>", "(<sum>) << <digit>",
    "<sum> & <sum> | <digit> ^ 1", "<sum> <= <sum>", "<sum> == <sum>", "<sum> && <sum>",
    "<sum> ? <sum> : <sum>", "0x1f", "010", "2#101", "(<n>++)", "(<n> += 2)", "${#<x>}",
];
