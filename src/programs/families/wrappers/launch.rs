//! Small corrections to how shells and wrappers start their child.

use super::*;

/// The words at the end are for something that guard does not know.
pub fn hand_on_rest(call: &mut Call) {
    let words = call.take_rest();
    call.unexplained(&words);
}

/// setarch's first word names an architecture, and may be left out if an option follows.
pub fn setarch(call: &mut Call) {
    if call
        .scan
        .words
        .first()
        .is_some_and(|word| !word.starts_with('-'))
    {
        let words = call.take_rest();
        // `linux64` takes the same options, and no architecture.
        call.run(prefixed(&["linux64"], words.get(1..).unwrap_or_default()));
    }
}

/// runcon's first word is a whole context, unless options give its parts.
pub fn runcon(call: &mut Call) {
    let words = call.take_rest();
    let skipped = usize::from(call.options().next().is_none());
    call.run(words.into_iter().skip(skipped).collect());
}

/// `sudo -e` edits its operands, and `-A` asks a program for the password.
pub fn sudo(call: &mut Call) {
    if call.has(opt!("sudo -A"))
        && let Some(program) = call.variable("SUDO_ASKPASS")
    {
        call.hook(&program, &[]);
    }
    if call.has(opt!("sudo -e")) {
        for file in call.take_rest() {
            call.touch(&file);
        }
    }
}

/// su hands `-c` and its other words to the user's shell, or to whatever program `-s` names.
pub fn su(call: &mut Call) {
    if call.has(opt!("su -u")) {
        return;
    }
    let mut words = call.take_rest();
    if words.first().is_some_and(|word| word == "--") {
        words.remove(0);
    }
    match (call.value(opt!("su -s")), call.value(opt!("su -c"))) {
        (Some(shell), Some(code)) => call.run(prefixed(&[shell, "-c", code], &words)),
        (Some(shell), None) => call.run(prefixed(&[shell], &words)),
        (None, Some(code)) => rest::start(call, Inline(Shell), &prefixed(&[code], &words)),
        (None, None) if words.is_empty() => rest::start(call, Stdin(Shell), &[]),
        (None, None) => call.run(prefixed(&["sh"], &words)),
    }
}

/// To strace, `-E NAME` without a value removes the variable, and `-o` may name a pipe.
pub fn trace(call: &mut Call) {
    call.launch.unset.append(&mut call.launch.pass);
    for output in call.values(opt!("strace -o")) {
        match output.strip_prefix(['|', '!']) {
            Some(command) => call.hook(command, &[]),
            None => call.touch(output),
        }
    }
}

/// With no command, `env` prints what one would have been given.
pub fn list_environment(call: &mut Call) {
    let has_command = call
        .rest
        .as_ref()
        .is_some_and(|(_, words)| !words.is_empty());
    if has_command || !call.follows_secrets() {
        return;
    }
    let inherited = match call.launch.clear_environment {
        true => Text::new(),
        false => call.around.environment(),
    };
    let (set, unset) = (&call.launch.set, &call.launch.unset);
    let is_kept = |line: &&str| {
        let name = line.split('=').next().unwrap_or(line);
        !(unset.iter().chain(set.iter().map(|(name, _)| name))).any(|other| other == name)
    };
    let mut lines: Text = inherited.split_inclusive('\n').filter(is_kept).collect();
    lines.extend(set.iter().map(|(name, value)| format!("{name}={value}\n")));
    call.shows_text(lines, Form::Lines);
}
