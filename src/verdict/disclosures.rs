//! What a denial says of a secret that would get out. Its advice is always a form that passes.

use super::line::subject;
use crate::model::effect::Inference;
use crate::model::path;
use crate::model::secret::{Disclosure, Secret, Sink};
use crate::model::text::Partial;

/// What happens to the secret that is called `what`.
pub(super) fn deed(disclosure: &Disclosure, what: &str, inference: Option<&Inference>) -> String {
    let (verb, place) = match &disclosure.sink {
        Sink::Printed => ("print", String::new()),
        Sink::Traced => ("print", " in the shell's trace".to_owned()),
        Sink::Host(host) if host.is_wholly_unknown() => {
            ("send", " to a host that is not known".to_owned())
        }
        Sink::Host(host) => ("send", format!(" to {}", subject(host))),
        Sink::File(file) if file.absolute.is_wholly_unknown() => {
            ("leave", " in a temporary or unknown file".to_owned())
        }
        Sink::File(file) => ("leave", format!(" in {}", subject(&file.absolute))),
        Sink::Store(place) => ("put", format!(" into {place}")),
    };
    match inference.map(|inference| subject(&inference.taker)) {
        Some(taker) => format!("hands {what} to {taker}, which may {verb} it{place}"),
        None => format!("{verb}s {what}{place}"),
    }
}

pub(super) fn advice(Disclosure { secret, sink, .. }: &Disclosure) -> String {
    let file = secret.file().map(|file| subject(&file.written));
    let file = file.unwrap_or_default();
    match (sink, secret) {
        (Sink::Traced, _) => {
            "turn tracing off (`set +x`) around the commands that use it".to_owned()
        }
        (Sink::Host(host), _) if !host.is_known() => {
            "write the host out, so that it can be checked against the rule's send_to".to_owned()
        }
        (Sink::Host(_), _) => {
            "leave the secret out, or ask the user to send it or to add the host to send_to"
                .to_owned()
        }
        (Sink::File(_), Secret::File(_)) => {
            "leave that file out, or remove the copy in the same command".to_owned()
        }
        (Sink::File(_), _) => {
            "hand it to the program as a variable, or remove the file in the same command"
                .to_owned()
        }
        (Sink::Store(_), _) => "name only the other files, or leave the secret out".to_owned(),
        (Sink::Printed, Secret::Variable(name) | Secret::Loaded { name, .. }) => {
            let name = subject(name);
            format!(
                "hand it to the program that needs it; `echo ${{{name}:+set}}` shows whether it is set"
            )
        }
        (Sink::Printed, Secret::Output(_)) => {
            "hand it on unseen, as in `TOKEN=$(…) program`, or test it with `>/dev/null`".to_owned()
        }
        (Sink::Printed, Secret::File(_)) if path::base_name(&file).contains(".env") => format!(
            "load it for the program that needs it, or list its names with `cut -d= -f1 {file}`"
        ),
        (Sink::Printed, Secret::File(_)) => format!(
            "let the program that needs it open it; `wc -c {file}` and `grep -c` tell about it"
        ),
    }
}
