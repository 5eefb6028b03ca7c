//! Small corrections to how shells and wrappers start their child.

use crate::action::FileChange;
use crate::programs::call::Call;
use crate::programs::role::{Dialect, Rest};

/// With `-s`, a shell's operands are arguments of the code on standard input.
pub(super) fn shell(call: &mut Call) {
    if call.has("-s")
        && let Some((rest @ Rest::Script(_), _)) = &mut call.rest
    {
        *rest = Rest::Stdin(Dialect::Shell);
    }
}

/// `sudo -e` edits its operands.
pub(super) fn sudo(call: &mut Call) {
    if call.has("-e") {
        for file in call.take_rest() {
            call.write(&file, FileChange::Touch);
        }
    }
}

/// To strace, `-E NAME` without a value removes the variable.
pub(super) fn trace(call: &mut Call) {
    call.launch.unset.append(&mut call.launch.pass);
}

/// make exports the `NAME=value` among its operands to every recipe.
pub(super) fn make(call: &mut Call) {
    for operand in call.operands() {
        if let Some((name, value)) = operand.split_once('=') {
            let name = name.trim_end_matches([':', '+', '?']);
            call.launch.set.push((name.to_owned(), value.to_owned()));
        }
    }
}
