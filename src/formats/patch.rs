//! The files that a patch changes.

use std::collections::BTreeSet;

use crate::model::text::Text;

/// What a diff has in place of a file that does not exist.
const NO_FILE: &str = "/dev/null";

/// Each verb of a patch in Codex's `apply_patch` format, with its file.
fn steps(patch: &str) -> impl Iterator<Item = (&str, &str)> {
    patch.lines().filter_map(|line| {
        let (verb, file) = line.trim().strip_prefix("*** ")?.split_once(':')?;
        let names_a_file = matches!(verb, "Add File" | "Update File" | "Delete File" | "Move to");
        names_a_file.then(|| (verb, file.trim()))
    })
}

/// The files that such a patch adds, changes, moves or deletes.
pub fn patched_files(patch: &str) -> Vec<String> {
    steps(patch).map(|(_, file)| file.to_owned()).collect()
}

/// Those of them that it deletes or moves away, and does not make again.
pub fn removed_files(patch: &str) -> BTreeSet<&str> {
    let (mut removed, mut previous) = (BTreeSet::new(), None);
    for (verb, file) in steps(patch) {
        removed.extend(previous.replace(file).filter(|_| verb == "Move to"));
        match verb {
            "Delete File" => removed.insert(file),
            _ => removed.remove(file),
        };
    }
    removed
}

/// The lines that a patch gives a file that it adds.
pub fn added_content(patch: &str, file: &str) -> Option<Text> {
    let (_, body) = patch.split_once(&format!("*** Add File: {file}\n"))?;
    let lines = body.split_inclusive('\n');
    Some(lines.map_while(|line| line.strip_prefix('+')).collect())
}

/// A file that a diff changes.
pub struct Diffed<'a> {
    pub file: &'a str,
    /// Whether it is gone once the diff is applied.
    pub is_removed: bool,
    /// Whether it is gone once the diff is applied in reverse.
    pub is_added: bool,
}

/// The files in a diff's headers, less `strip` leading folders, or all of them. git gives an empty
/// or binary file, and one that is only renamed or copied, no `---` line.
pub fn diffed_files(diff: &str, strip: Option<usize>) -> Vec<Diffed<'_>> {
    let mut files: Vec<Diffed> = Vec::new();
    let (mut in_git_header, mut first_of_part) = (None, 0);
    for (line, next) in diff.lines().zip(diff.lines().skip(1).chain([""])) {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // Unless the file is renamed, its two names are equally long.
            (in_git_header, first_of_part) = (names.get(..names.len() / 2), files.len());
        } else if line.starts_with("@@") {
            (in_git_header, first_of_part) = (None, files.len());
        }
        let mut add = |name, strip, is_removed, is_added| {
            let Some(file) = stripped(name, strip) else {
                return;
            };
            if !files[first_of_part..]
                .iter()
                .rev()
                .take(2)
                .any(|it| it.file == file)
            {
                files.push(Diffed {
                    file,
                    is_removed,
                    is_added,
                });
            }
        };
        // These names lack the `a/` and `b/` of the others.
        let bare = strip.map(|count| count.saturating_sub(1));
        let mut words = line.splitn(3, ' ');
        match (in_git_header, [words.next(), words.next()], words.next()) {
            (Some(name), [Some("deleted"), Some("file")], _) => add(name, strip, true, false),
            (Some(name), [Some("new"), Some("file")], _) => add(name, strip, false, true),
            (Some(name), [Some("GIT"), Some("binary")], _) => add(name, strip, false, false),
            (Some(_), [Some("rename"), Some("from")], Some(name)) => add(name, bare, true, false),
            (Some(_), [Some("rename" | "copy"), Some("to")], Some(name)) => {
                add(name, bare, false, true)
            }
            _ => {
                if let (Some(old), Some(new)) =
                    (line.strip_prefix("--- "), next.strip_prefix("+++ "))
                {
                    let [old, new] = [old, new].map(|it| it.split('\t').next().unwrap_or(it));
                    add(old, strip, new == NO_FILE, false);
                    add(new, strip, false, old == NO_FILE);
                }
            }
        }
    }
    files
}

fn stripped(name: &str, strip: Option<usize>) -> Option<&str> {
    match strip {
        _ if name == NO_FILE => None,
        Some(count) => name.splitn(count.saturating_add(1), '/').last(),
        None => name.rsplit('/').next(),
    }
}
