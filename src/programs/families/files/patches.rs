//! Programs that apply patches.

use super::*;
use crate::formats::patch::{added_content, diffed_files, patched_files, removed_files};

const REMOVAL: FileChange = FileChange::Remove { tree: false };

pub fn apply_patch(call: &mut Call) {
    let patches = match call.operands().first() {
        Some(&patch) => vec![patch.to_owned()],
        None => call.read("-"),
    };
    for patch in patches {
        let removed = removed_files(&patch);
        for file in patched_files(&patch) {
            let change = match removed.contains(&*file) {
                true => REMOVAL,
                false => {
                    added_content(&patch, &file).map_or(FileChange::Touch, FileChange::Replace)
                }
            };
            call.write(&file, change);
        }
    }
}

pub fn patch(call: &mut Call) {
    let output = call.value(opt!("patch -o"));
    if let Some(file) = output.or(call.operands().first().copied()) {
        return call.touch(file);
    }

    apply_diffs(call, call.value(opt!("patch -i")).as_slice(), None);
}

/// Applies the unified diffs in `sources`, or else on standard input.
pub fn apply_diffs(call: &mut Call, sources: &[&str], usual_strip: Option<usize>) {
    let strip = call.value(opt!("patch -p")).and_then(|n| n.parse().ok());
    let is_reversed = call.has(opt!("patch -R"));
    for source in if sources.is_empty() { &["-"] } else { sources } {
        let source = match *source {
            "-" => "-".to_owned(),
            file => call.located(file),
        };
        for diff in call.read(&source) {
            for it in diffed_files(&diff, strip.or(usual_strip)) {
                let is_gone = if is_reversed {
                    it.is_added
                } else {
                    it.is_removed
                };
                call.write(it.file, if is_gone { REMOVAL } else { FileChange::Touch });
            }
        }
    }
}
