//! Terminal multiplexers.

use super::*;

/// Keys most likely reach a shell, but may reach anything: known text need not be valid code.
fn type_keys(call: &mut Call, keys: Text) {
    if keys.has_open_hole() {
        call.inline(Shell, &keys, &[]);
    } else {
        call.code(Shell, Code::Configured(keys), &[]);
    }
}

fn change_variable(call: &mut Call, name: &str, value: Option<&str>, is_unset: bool) {
    let (name, value) = (name.to_owned(), value.filter(|_| !is_unset).map(Text::from));
    let change = if is_unset {
        VariableChange::Unset
    } else {
        VariableChange::Set
    };
    call.actions.push(Action::Variable {
        name,
        change,
        value,
    });
}

pub fn tmux_keys(call: &mut Call) {
    let keys = call.operands().into_iter().map(|key| match key {
        _ if call.has(opt!("tmux send-keys -l")) => key,
        "Enter" | "ENTER" | "enter" | "KPEnter" | "C-m" | "C-j" | "C-c" | "C-u" => "\n",
        "Space" => " ",
        _ => key,
    });
    let keys = keys.collect();
    type_keys(call, keys);
}

pub fn tmux_setenv(call: &mut Call) {
    if let Some(name) = call.operands().first() {
        let value = call.operands().get(1).copied();
        change_variable(call, name, value, call.has(opt!("tmux setenv -u -r")));
    }
}

/// With `-X`, screen's words are one of its own commands.
pub fn screen(call: &mut Call) {
    if call.has(opt!("screen -r -R -x")) && !call.has(opt!("screen -S -m -X")) {
        // The first word names a session, and more options may follow it.
        let words = call.take_rest();
        if let [_, later @ ..] = &words[..]
            && !later.is_empty()
        {
            call.run(rest::prefixed(&["screen"], later));
        }
    }
    if !call.has(opt!("screen -X")) {
        let is_bare = call.rest.iter().all(|(_, words)| words.is_empty());
        if let Some(shell) = call.value(opt!("screen -s")).filter(|_| is_bare) {
            // A dash asks for a login shell.
            call.run(vec![shell.trim_start_matches('-').to_owned()]);
        }
        return;
    }
    let words = call.take_rest();
    let [command, first, ..] = &words[..] else {
        return;
    };
    match command.as_str() {
        "stuff" => {
            let returns = ["\\n", "\\r", "\\015", "^M", "\r"];
            let keys = (returns.iter()).fold(first.clone(), |keys, key| keys.replace(key, "\n"));
            type_keys(call, keys);
        }
        "exec" => rest::start(call, Command, &words[1..]),
        "screen" => call.run(words),
        "setenv" | "unsetenv" => change_variable(
            call,
            first,
            words.get(2).map(Text::as_str),
            command == "unsetenv",
        ),
        _ => {}
    }
}
