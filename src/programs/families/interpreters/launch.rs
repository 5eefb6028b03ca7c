//! Small corrections to what shells and interpreters start.

use super::*;
use crate::programs::families::javascript::scripts;

/// `-n` runs nothing, unless it is undone or the shell is interactive. With `-s`, the operands
/// are arguments of the code on standard input.
pub fn shell(call: &mut Call) {
    call.launch.traces =
        call.has(opt!("sh -x")) || call.values(opt!("sh -o")).any(|name| name == "xtrace");
    let only_reads =
        call.has(opt!("sh -n")) || call.values(opt!("sh -o")).any(|name| name == "noexec");
    if only_reads && !call.has(opt!("sh +n +o -i")) {
        call.rest = None;
    } else if call.has(opt!("sh -s"))
        && let Some((rest @ Script(_), _)) = &mut call.rest
    {
        *rest = Stdin(Shell);
    }
}

/// `node --run NAME`, and the reporters that are not built in.
pub fn node(call: &mut Call) {
    for reporter in call.values(opt!("node --test-reporter")) {
        if !has_word("spec tap dot junit lcov", reporter) {
            rest::preload(call, JavaScript, reporter);
        }
    }
    if let Some(name) = call.value(opt!("node --run")) {
        let args = call.take_rest();
        scripts::node_run(call, name, &args);
    }
}

/// Under the options for `looping` over files, the words after inline code are no arguments of it.
pub fn leave_files_out(call: &mut Call, looping: Opt) {
    if call.has(looping) && call.has_role(Source(Other)) {
        call.rest = None;
    }
}

pub fn ruby(call: &mut Call) {
    let files = files::after_code(call, call.has(opt!("ruby -e")));
    leave_files_out(call, opt!("ruby -i -p -n"));
    if call.has(opt!("ruby -i")) {
        call.edit(&files, |_| Err(unmodelled()));
    } else if call.has(opt!("ruby -e -n -p")) {
        files.iter().for_each(|file| call.opens(file));
        call.shows_filtered(&files, |_| None);
    }
}
