//! Valid entries whose spelling misses what their author plainly meant.

use crate::model::text::has_word;
use crate::policy::matchers::commands;
use crate::policy::{Fault, Key};
use crate::programs::Catalog;

/// The names under which agent hosts write their own permission rules, as in `Bash(git push:*)`.
const TOOLS: &str = "Bash Shell shell ShellTool run_shell_command Read Edit Write write WebFetch";
/// What is doubtful about an entry, without `re:`, under `key`.
pub(super) fn doubt(key: Key, entry: &str, catalog: &Catalog) -> Option<Fault> {
    (permission_rule(entry))
        .or_else(|| match key {
            // Between quotes any text may be meant.
            Key::Commands if entry.contains(['"', '\'']) => None,
            Key::Commands => in_command(entry, catalog),
            Key::Scripts | Key::Writes | Key::Deletes | Key::Reads => in_glob(entry),
            Key::Secrets => in_glob(entry).or_else(|| lacks_dollar(entry, catalog)),
            Key::Variables if has_dot_star(entry.split('=').next().unwrap_or(entry)) => {
                Some(regex_syntax(entry))
            }
            Key::Modules if entry.contains(['^', '$', '|']) => Some(regex_syntax(entry)),
            _ => None,
        })
        .or_else(|| (key == Key::Commands).then(|| wrapped_flags(entry, catalog))?)
}

/// For an entry of `tools` that names one of the agent hosts' own.
pub(super) fn known_tool(entry: &str) -> Option<Fault> {
    (has_word(TOOLS, entry) || has_word("Grep Glob MultiEdit NotebookEdit", entry)).then(|| {
        Fault::new(
            format!("`{entry}` is judged by what it does, so `tools` never meets it"),
            "use `commands`, `reads`, `writes` or `hosts`",
        )
    })
}

/// For an entry of `secrets` that is read as a file, though a variable or a command is meant.
fn lacks_dollar(entry: &str, catalog: &Catalog) -> Option<Fault> {
    let is_of_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "_*".contains(c);
    let meant = match entry.split_once(' ') {
        Some((program, _)) if catalog.knows(program) => format!("$({entry})"),
        _ if entry.chars().all(is_of_name) && entry.contains(char::is_uppercase) => {
            format!("${entry}")
        }
        _ => return None,
    };
    let message = format!("`{entry}` is read as a file's name");
    Some(Fault::new(
        message,
        format!("write `{meant}`, or `**/{entry}` for a file"),
    ))
}

fn regex_syntax(entry: &str) -> Fault {
    Fault::new(
        format!("`{entry}` looks like a regular expression, but is not read as one"),
        "use only `*`, or begin it with `re:` and match the whole value",
    )
}

fn comma_list(entry: &str) -> Fault {
    let items = entry.split(',').map(str::trim);
    let items: Vec<&str> = items.filter(|item| !item.is_empty()).collect();
    Fault::new(
        format!("`{entry}` is one entry, commas included"),
        format!("write a list: {items:?}"),
    )
}

fn foreign_syntax(entry: &str, fix: String) -> Fault {
    Fault::new(format!("`{entry}` is another tool's syntax"), fix)
}

fn permission_rule(entry: &str) -> Option<Fault> {
    let (tool, inner) = entry.strip_suffix(')')?.split_once('(')?;
    let meant = inner.trim_end_matches(":*").trim_start_matches("domain:");
    has_word(TOOLS, tool).then(|| foreign_syntax(entry, format!("write `{meant}`")))
}

/// Names with dots, such as `spring.*`, are in lower case.
fn has_dot_star(variable: &str) -> bool {
    (variable.split_once(".*")).is_some_and(|(stem, _)| !stem.ends_with(char::is_lowercase))
}

fn is_anchored(entry: &str) -> bool {
    entry.starts_with('^') || entry.ends_with('$')
}

fn in_glob(entry: &str) -> Option<Fault> {
    let has_group = entry.contains('|') && entry.contains('(');
    if is_anchored(entry) || has_group || entry.contains(".+") || entry.contains(".*\\.") {
        return Some(regex_syntax(entry));
    }
    if let Some(excused) = entry.strip_prefix('!') {
        let fix = format!("put `{excused}` in `except`");
        return Some(foreign_syntax(entry, fix));
    }
    let mut depth = 0_usize;
    // `name,v` is a file of RCS.
    let is_list = entry.trim_end_matches(",v").chars().any(|c| {
        depth = match c {
            '{' | '[' => depth + 1,
            '}' | ']' => depth.saturating_sub(1),
            _ => depth,
        };
        c == ',' && depth == 0
    });
    is_list.then(|| comma_list(entry))
}

fn in_command(entry: &str, catalog: &Catalog) -> Option<Fault> {
    let words: Vec<&str> = entry.split_whitespace().collect();
    let (program, arguments) = words.split_first()?;
    let subcommand = (arguments.first().copied())
        .filter(|word| catalog.has_subcommands(program) && !word.starts_with('-'))
        .unwrap_or_default();
    // Elsewhere `.*` is a fair glob, as in `mkfs.*`, `git config user.*` and `rm .*`.
    let has_dot_star = subcommand.contains(".*")
        || program.split_once(".*").is_some_and(|(stem, rest)| {
            stem.is_empty() || !rest.is_empty() || catalog.has_subcommands(stem)
        })
        || (arguments.iter()).any(|word| word.contains(".*-") && !word.contains(['=', '/']))
        || (arguments.iter()).any(|word| is_flag(word) && word.ends_with(".*"))
        || (arguments.array_windows()).any(|[word, next]| *word == ".*" && is_flag(next))
        || (arguments.last() == Some(&".*") && !matches!(subcommand, "" | "add" | "rm"));
    let has_class = ["\\s", "\\S", "\\b", "\\d", "\\w", ".+"].map(|mark| entry.contains(mark));
    if is_anchored(entry) || has_dot_star || has_class.contains(&true) {
        return Some(regex_syntax(entry));
    }
    if let Some(meant) = entry.strip_suffix(":*")
        && (arguments.last()).is_none_or(|last| *last == subcommand || is_flag(last))
    {
        return Some(foreign_syntax(entry, format!("write `{meant}`")));
    }
    let is_list = entry.contains(", ") || program.contains(',') || subcommand.contains(',');
    is_list.then(|| comma_list(entry))
}

/// Whether `word` is an option with no value attached, whatever wildcard ends it.
fn is_flag(word: &str) -> bool {
    let name = word.trim_end_matches(['*', '.', ':']);
    // `-D` begins a Java property.
    let is_bundle = name.starts_with('-') && name.len() <= 4 && !name.starts_with("-D");
    (is_bundle || name.starts_with("--")) && !name.contains('=')
}

fn wrapped_flags(entry: &str, catalog: &Catalog) -> Option<Fault> {
    let words = commands::words(entry).ok()?;
    let wrapper = words.first().filter(|name| catalog.is_wrapper(name))?;
    let is_preamble = |word: &String| {
        word == "*" || word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit())
    };
    let operands = catalog.outline(&words).operands.into_iter();
    let child: Vec<String> = operands.skip_while(is_preamble).collect();
    let is_option = |word: &String| word.starts_with('-');
    (child.iter().position(is_option)? > 0).then(|| {
        Fault::new(
            format!("after `{wrapper}`, flags match only as they are spelt here"),
            format!(
                "write `{}`, which matches under `{wrapper}` too",
                child.join(" ")
            ),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A key, a part of the warning or its fix, and the entries that get it, with `;` between.
    const EXAMPLES: &[(Key, &str, &str)] = &[
        (Key::Variables, "`re:`", "AWS_.*;.*_TOKEN;AWS.*"),
        (Key::Variables, "", "AWS_*;spring.*"),
        (Key::Modules, "`re:`", "^acme;(a|b).internal"),
        (Key::Modules, "", "acme.*;*._internal"),
        (
            Key::Writes,
            "`re:`",
            r"^/etc/;.*\.pem;\.env$;id_(rsa|dsa);/etc/.+",
        ),
        (Key::Writes, r#"[".env", ".x"]"#, ".env, .x;.env,.x"),
        (Key::Writes, "write `.env`", "Edit(.env)"),
        (Key::Writes, "`a` in `except`", "!a"),
        (
            Key::Writes,
            "",
            "{a,b}/*;a[,]b;*,v;~/.*;.*.swp;Copy(1);$RECYCLE.BIN/**",
        ),
        (
            Key::Commands,
            "`re:`",
            "git push.*;^git push;git push$;git.*push;terraform.*",
        ),
        (
            Key::Commands,
            "`re:`",
            r"git\s+push;git push .*;rm .* -f;git push .*--force;rm -rf.*",
        ),
        (
            Key::Commands,
            "write `git push`",
            "Bash(git push:*);git push:*;Shell(git push)",
        ),
        (
            Key::Commands,
            r#"["git push", "halt"]"#,
            "git push, halt;git push,halt",
        ),
        (
            Key::Commands,
            "write `rm -rf`",
            "sudo rm -rf;sudo -u a rm -rf;timeout * rm -rf;env A=1 rm -rf",
        ),
        (
            Key::Commands,
            "",
            "sudo;sudo -i;sudo su;sudo apt install;env -i;docker run --privileged",
        ),
        (
            Key::Commands,
            "",
            "mkfs.*;python3.*;rm -rf .*;git add .*;git config user.*;git -c user.*",
        ),
        (
            Key::Commands,
            "",
            "npm run deploy:*;rake db:*;kubectl delete pods,jobs;psql -c 'a, b'",
        ),
        (
            Key::Commands,
            "",
            "cat .env.*;java -Ddb.*;git push origin v1.*",
        ),
    ];

    #[test]
    fn only_a_plain_miss_is_doubted() {
        for (key, expected, entries) in EXAMPLES {
            for entry in entries.split(';') {
                let fix = doubt(*key, entry, &Catalog::default())
                    .map(|fault| fault.fix)
                    .unwrap_or_default();
                let is_right = fix.contains(expected) && fix.is_empty() == expected.is_empty();
                assert!(is_right, "{entry}: {fix}");
            }
        }
    }

    #[test]
    fn the_packs_are_beyond_doubt() {
        let machine = crate::machine::Memory::new();
        let text = "version = 1\ninclude = ['builtin:default', 'builtin:git-identity',
            'builtin:destructive', 'builtin:infrastructure', 'builtin:publishing']";
        let policy = crate::policy::Policy::parse("/p.toml".to_owned(), text.into(), &machine);
        let entries = crate::policy::matchers::MATCHERS
            .iter()
            .flat_map(|&key| policy.setting(key));
        for entry in entries.filter(|entry| !entry.text().starts_with("re:")) {
            assert_eq!(doubt(entry.key(), entry.text(), &policy.catalog), None);
        }
        assert_eq!(policy.problems, []);
    }
}
