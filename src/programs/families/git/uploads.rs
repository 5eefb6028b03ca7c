//! The files and tokens that gh and glab send and print, as far as roles cannot say.

use super::helpers::asks_for_help;
use super::*;

/// Sends the operands after the first `skipped`, which may end in a label after `#`.
pub fn files(call: &mut Call, skipped: usize) {
    hosting::plain(call);
    for operand in call.operands().into_iter().skip(skipped) {
        call.sends_file(operand.split('#').next().unwrap_or(operand));
    }
}

/// Sends the file of each `-F key=@file`.
pub fn fields(call: &mut Call) {
    let values = call.values(opt!("glab api -F --form"));
    for (_, value) in values.filter_map(|field| field.split_once('=')) {
        (value.strip_prefix('@').into_iter()).for_each(|file| call.sends_file(file));
    }
}

pub fn workflow(call: &mut Call) {
    hosting::plain(call);
    fields(call);
}

/// `gh auth token`, which prefers a variable to the token that it has stored.
pub fn token(call: &mut Call) {
    shows_variables(call, "GH_TOKEN GITHUB_TOKEN");
}

/// What prints the token among other things has the secrets of the command that prints only that.
fn shows_token(call: &mut Call, command: &[&str], settings: &str) {
    if call.follows_secrets() && !asks_for_help(call) {
        call.noisy = true;
        call.run(prefixed(command, &[]));
        let file = call.in_home(settings);
        if let Some(file) = file.filter(|file| call.around.file_kind(file).is_some()) {
            call.shows_input(&[&file]);
        }
    }
}

fn shows_variables(call: &mut Call, names: &str) {
    if !call.follows_secrets() || asks_for_help(call) {
        return;
    }
    let set = call.around.variable_names();
    for name in set.iter().filter(|name| has_word(names, name)) {
        let value = call.secrets_of_variable(name);
        call.shows_text(value, Form::Changed);
    }
}

/// gh's `auth status`, `auth git-credential` and `config`.
pub fn github_login(call: &mut Call) {
    let is_status = call.subcommand() == "status";
    if is_status {
        hosting::plain(call);
    }
    let prints = match call.operands()[..] {
        ["get", "oauth_token"] | ["get"] => true,
        _ => is_status && call.has(opt!("gh auth status -t")),
    };
    if prints {
        shows_token(call, &["gh", "auth", "token"], ".config/gh/hosts.yml");
    }
}

/// glab's `auth status` and `config`.
pub fn gitlab_login(call: &mut Call) {
    if call.subcommand() == "status" {
        hosting::plain(call);
        if call.has(opt!("glab auth status -t")) {
            let command = ["glab", "config", "get", "token"];
            shows_token(call, &command, ".config/glab-cli/config.yml");
        }
    } else if call.operands() == ["get", "token"] {
        shows_variables(call, "GITLAB_TOKEN GITLAB_ACCESS_TOKEN");
    }
}
