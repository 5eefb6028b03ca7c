//! This machine's files in a container: copies, mounts and what a build is given.

use super::*;
use crate::model::action::{Form, Outlet};
use crate::model::trust::Topic;

/// Programs that touch only the files that they are given, and so do the same outside a container.
const FILE_TOOLS: &str = "cat head tail grep base64 od xxd strings rm shred";

/// `docker cp`.
pub fn copy(call: &mut Call) {
    let secrets = copy_either_way(call);
    call.disclose(secrets, Form::Changed, Outlet::Store("a container"));
}

/// A copy to or from another machine.
pub fn copy_remote(call: &mut Call) {
    let secrets = copy_either_way(call);
    call.sends(secrets);
}

/// Writes what is fetched from `place:path`, and gives the secrets that go there.
fn copy_either_way(call: &mut Call) -> Text {
    let (operands, mut secrets) = (call.operands(), Text::new());
    let Some((&target, sources)) = operands.split_last() else {
        return secrets;
    };
    for source in sources {
        match source.split_once(':') {
            Some((_, inner)) if remote_host(target).is_none() => {
                let file = match call.is_folder(target) {
                    true => path::join(target, path::base_name(inner)),
                    false => target.to_owned(),
                };
                call.touch(&file);
            }
            None if target.contains(':') => secrets += &call.secrets_in(source, |_, _| true),
            _ => {}
        }
    }
    secrets
}

fn any_field<'a>(list: &'a str, keys: &str) -> Option<&'a str> {
    keys.split(' ').find_map(|key| docker::field(list, key))
}

/// A build uses its secrets and its context. Of the context, only the Dockerfile is surely opened.
pub fn open_for_build(call: &mut Call) {
    for secret in call.values(opt!("docker build --secret")) {
        call.opens(any_field(secret, "src source").unwrap_or_default());
    }
    if let Some(context) = call.operands().first()
        && !context.contains(':')
        && !call.has(opt!("docker build -f"))
    {
        call.opens(&path::join(context, "Dockerfile"));
    }
}

/// Each path of this machine that the container gets, and its place there.
fn mounts<'a>(call: &Call<'a>) -> Vec<(&'a str, &'a str)> {
    let short = call.values(opt!("docker run -v")).filter_map(|mount| {
        let mut fields = mount.split(':');
        fields.next().zip(fields.next())
    });
    let long = call.values(opt!("docker run --mount")).filter_map(|mount| {
        any_field(mount, "src source").zip(any_field(mount, "dst destination target"))
    });
    // Any other source is a volume's name.
    let is_path = |(source, _): &(&str, &str)| source.starts_with(['/', '.']);
    short.chain(long).filter(is_path).collect()
}

/// Infers what the container's `command` does to the files that are mounted.
pub fn reach_mounts(call: &mut Call, command: &[Text]) {
    let mounts = mounts(call);
    if call.around.asks(Topic::Reads) {
        for (source, _) in &mounts {
            call.unexplained(&prefixed(&["-v", source], &[]));
        }
    }
    let Some((tool, words)) = command.split_first() else {
        return;
    };
    if !has_word(FILE_TOOLS, path::base_name(tool)) || !call.affords(words, "", mounts.len()) {
        return;
    }
    let directory = call.launch.directory.clone().unwrap_or_default();
    let (mut outside, mut is_reached) = (vec![tool.clone()], false);
    for word in words {
        if word.starts_with('-') || !word.contains(['/', '.']) {
            outside.push(word.clone());
            continue;
        }
        let inside = path::absolute(&path::join("/", &directory), word);
        let places = mounts.iter().filter_map(|(source, target)| {
            let below = inside.strip_prefix(target.trim_end_matches('/'))?;
            (below.is_empty() || below.starts_with('/')).then_some((source, below))
        });
        let place = places.min_by_key(|(_, below)| below.len());
        is_reached |= place.is_some();
        outside.push(place.map_or(text::UNKNOWN.into(), |(source, below)| {
            [*source, below].concat()
        }));
    }
    if is_reached {
        call.unexplained(&outside);
    }
}
