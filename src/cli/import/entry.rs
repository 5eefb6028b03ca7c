//! What an entry of Claude Code's permissions means, in a policy's words.

use crate::model::path;
use crate::model::text::has_word;

pub(super) const PROJECT: &str = "guard:project";
/// What a wildcard stands for in a test.
const SAMPLE: &str = "x";
/// `Bash(NAME:VALUE)` is about this parameter of the call, not about a command.
const BASH_PARAMETERS: &str =
    "run_in_background dangerouslyDisableSandbox timeout description command";
const OTHER_ARGUMENTS: &str = "no matcher looks at these arguments of the tool";

/// One way to write an entry as a rule.
pub(super) struct Matcher {
    pub key: &'static str,
    pub entries: Vec<String>,
    /// A command that it must stop, or for `tools` the name of one.
    pub test: String,
}

/// The ways to write `entry`, the best first. A path with one leading slash starts at `root`.
pub(super) fn matchers(entry: &str, root: &str) -> Result<Vec<Matcher>, &'static str> {
    let (tool, specifier) = match entry.trim().split_once('(') {
        Some((tool, rest)) => (
            tool,
            rest.strip_suffix(')').ok_or("its bracket is not closed")?,
        ),
        None => (entry.trim(), ""),
    };
    let specifier = Some(specifier.trim()).filter(|it| !matches!(*it, "" | "*" | "domain:*"));
    match (tool, specifier) {
        ("Bash", None) => Ok(vec![Matcher::new("commands", "*", "ls".to_owned())]),
        ("Bash", Some(command)) => commands(command),
        ("Read" | "Grep", Some(glob)) => paths("reads", glob, root),
        ("Edit" | "Write" | "MultiEdit" | "NotebookEdit", Some(glob)) => {
            paths("writes", glob, root)
        }
        ("WebFetch", Some(domain)) => hosts(domain),
        (_, Some(_)) => Err(OTHER_ARGUMENTS),
        (_, None) => tools(tool),
    }
}

impl Matcher {
    fn new(key: &'static str, entry: impl Into<String>, test: String) -> Self {
        let entries = vec![entry.into()];
        Self { key, entries, test }
    }
}

fn commands(specifier: &str) -> Result<Vec<Matcher>, &'static str> {
    let prefix = (specifier.strip_suffix(":*")).or_else(|| specifier.strip_suffix(" *"));
    let command = prefix.unwrap_or(specifier).trim_end();
    let words = shell_words::split(command).map_err(|_| "a quote is not closed")?;
    let is_syntax = |c| "|;<>`$".contains(c) && !command.contains(['"', '\'']);
    if command.contains(is_syntax) || command.contains("&&") {
        return Err(
            "it is about the shell's own syntax, and a rule matches what one program would do",
        );
    }
    let Some((program, arguments)) = words.split_first() else {
        return Err("it names no program");
    };
    if has_word(
        BASH_PARAMETERS,
        program.split(':').next().unwrap_or_default(),
    ) && command.contains(':')
    {
        return Err(OTHER_ARGUMENTS);
    }
    let test = match command.strip_prefix("* ") {
        Some(rest) => format!("tool {}", rest.replace('*', SAMPLE)),
        None => command.replace('*', SAMPLE),
    };
    // A regular expression sees the program's base name and its arguments, with spaces between.
    let line = [path::base_name(program)]
        .into_iter()
        .chain(arguments.iter().map(String::as_str));
    let literal = Vec::from_iter(line).join(" ");
    let pieces = Vec::from_iter(literal.split('*').map(escaped));
    let rest = if prefix.is_some() { "( .*)?" } else { "" };
    let as_text = Matcher::new(
        "commands",
        format!("re:(?s){}{rest}", pieces.join(".*")),
        test.clone(),
    );
    // As a pattern, `Bash(env)` would stop every use of env, and `*secret*` only a program.
    let is_only_alone = prefix.is_none() && arguments.is_empty() && !program.contains('*');
    if is_only_alone || program.starts_with('*') {
        return Ok(vec![as_text]);
    }
    let mut as_pattern = Matcher::new("commands", command, test);
    // What follows a wildcard may lie inside an argument, as in `psql * DROP`.
    if arguments.iter().any(|word| word == "*") {
        as_pattern.entries.extend(as_text.entries.clone());
    }
    Ok(vec![as_pattern, as_text])
}

/// A hyphen is special only in a class, and is easier to read as it is.
fn escaped(text: &str) -> String {
    Vec::from_iter(text.split('-').map(regex_lite::escape)).join("-")
}

/// The pattern is as in `.gitignore`, below a folder that its first characters choose.
fn paths(key: &'static str, pattern: &str, root: &str) -> Result<Vec<Matcher>, &'static str> {
    if pattern.starts_with('!') {
        return Err("it excuses paths from other entries; put it in their rules' `except`");
    }
    let relative = pattern.strip_prefix("./").unwrap_or(pattern);
    let name = relative.trim_end_matches("/**").trim_end_matches('/');
    let (folder, rest) = match pattern {
        _ if pattern.starts_with("//") => ("", &pattern[2..]),
        _ if pattern.starts_with('/') => (root, &pattern[1..]),
        _ if pattern.starts_with("~/") => ("~", &pattern[2..]),
        _ => (PROJECT, relative),
    };
    if rest.split('/').any(|segment| segment == "..") {
        return Err("it leads out of its folder with `..`; write it from `//` or `~/`");
    }
    let is_at_any_depth = !pattern.starts_with(['/', '~']) && !name.contains('/') && name != "**";
    let depth = if is_at_any_depth { "**/" } else { "" };
    let rest = match rest.is_empty() || rest.ends_with('/') {
        true => format!("{rest}**"),
        false => rest.to_owned(),
    };
    let mut entries = vec![format!("{folder}/{depth}{rest}")];
    // What matches a folder matches all that it holds.
    if !rest.ends_with("**") {
        entries.push(format!("{folder}/{depth}{rest}/**"));
    }
    let start = if folder == PROJECT { "." } else { folder };
    let file = format!("{start}/{}", shell_words::quote(&sample_path(&rest)));
    let test = if key == "reads" {
        format!("cat {file}")
    } else {
        format!("echo x > {file}")
    };
    Ok(vec![Matcher { key, entries, test }])
}

/// A path that `glob` matches.
fn sample_path(glob: &str) -> String {
    let glob = glob.replace("**/", "").replace("**", "*");
    let (mut path, mut chars) = (String::new(), glob.chars());
    while let Some(c) = chars.next() {
        let mut until = |end| String::from_iter(chars.by_ref().take_while(|&c| c != end));
        match c {
            '*' | '?' => path += SAMPLE,
            '[' => match until(']') {
                class if class.starts_with(['!', '^']) => path.push('%'),
                class => path.extend(class.chars().next()),
            },
            '{' => path.extend(
                until('}')
                    .split(',')
                    .next()
                    .map(|it| it.replace('*', SAMPLE)),
            ),
            '\\' => path.extend(chars.next()),
            _ => path.push(c),
        }
    }
    path
}

fn hosts(specifier: &str) -> Result<Vec<Matcher>, &'static str> {
    let domain = specifier
        .strip_prefix("domain:")
        .ok_or("it names no `domain:`")?;
    let domain = domain.trim().trim_end_matches('.').to_lowercase();
    let test = shell_words::join(["curl", &format!("https://{}/", domain.replace('*', SAMPLE))]);
    let (front, name) = match domain.strip_prefix("*.") {
        Some(name) => (r".+\.", name),
        None => ("", domain.as_str()),
    };
    // Anywhere else, a wildcard stays between two dots.
    let pieces = Vec::from_iter(name.split('*').map(escaped));
    let as_text = format!("re:{front}{}", pieces.join("[^.]*"));
    let plain = (!name.contains('*')).then(|| domain.clone());
    let ways = plain.into_iter().chain([as_text]);
    Ok(ways
        .map(|it| Matcher::new("hosts", it, test.clone()))
        .collect())
}

fn tools(tool: &str) -> Result<Vec<Matcher>, &'static str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.*".contains(c);
    let is_mcp = tool.starts_with("mcp__");
    if !tool.chars().all(is_name)
        || !(is_mcp || tool.starts_with(|c: char| c.is_uppercase() || c == '*'))
    {
        return Err("it names no tool; a command is written `Bash(COMMAND)`");
    }
    let is_server = is_mcp && tool.matches("__").count() == 1 && !tool.ends_with('*');
    let pattern = if is_server {
        format!("{tool}__*")
    } else {
        tool.to_owned()
    };
    let test = pattern.replace('*', SAMPLE);
    Ok(vec![Matcher::new("tools", pattern, test)])
}
