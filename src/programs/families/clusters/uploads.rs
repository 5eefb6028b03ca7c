//! The files that the clients of clusters and clouds send away.

use super::*;
use crate::formats::regex;
use crate::glob::pattern::Pattern;
use crate::model::action::Form;

/// The values of all options and operands.
fn given<'a>(call: &Call<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    call.scan.items.iter().filter_map(|item| item.value)
}

/// The file in `[key=]path`.
fn file_of(value: &str) -> &str {
    value.split_once('=').map_or(value, |(_, file)| file)
}

/// Any value of aws may come from a file.
pub fn aws(call: &mut Call) {
    call.contacts.assume_receiver(&aws::service_host(call));
    for value in given(call) {
        let value = value.rsplit_once("@=").map_or(value, |(_, value)| value);
        if let Some(file) = value
            .strip_prefix("file://")
            .or(value.strip_prefix("fileb://"))
        {
            let in_home = file.strip_prefix("~/").and_then(|file| call.in_home(file));
            call.sends_file(in_home.as_deref().unwrap_or(file));
        }
    }
}

/// Sends the file of each `@file` and `key=@file`.
pub fn marked_files(call: &mut Call) {
    for file in given(call).filter_map(|value| file_of(value).strip_prefix('@')) {
        call.sends_file(file);
    }
}

pub fn azure(call: &mut Call) {
    clouds::quiet_look_up(call);
    marked_files(call);
}

/// In other commands of these groups, the options name what is fetched.
pub fn azure_store(call: &mut Call) {
    azure(call);
    let uploads = |word: &&str| has_word("upload upload-batch sync set import", word);
    if call.operands().iter().any(uploads) {
        for file in call.values(opt!("az storage -f -s")) {
            call.sends_file(file);
        }
    }
}

/// Sends a file to a bucket, or what the filters let through of a folder.
pub fn to_bucket(call: &mut Call, source: &str, is_s3: bool) {
    if !call.follows_files() {
        return;
    }
    let filters = Vec::from_iter(call.given(opt!("aws s3 cp --exclude --include")));
    let expressions = Vec::from_iter(call.values(opt!("gsutil rsync --exclude -x -y")));
    let secrets = call.secrets_in(source, |_, below| {
        if is_s3 {
            let fits =
                |filter: &&&Item| Pattern::plain(filter.value.unwrap_or_default()).matches(below);
            return (filters.iter().rfind(fits))
                .is_none_or(|last| last.is(opt!("aws s3 cp --include")));
        }
        let mut expressions = expressions.iter().flat_map(|list| list.split(','));
        !expressions.any(|one| {
            regex::compile(&format!("^(?:{one})"), false).is_ok_and(|it| it.is_match(below))
        })
    });
    if !is_s3 {
        call.contacts.assume_receiver("storage.googleapis.com");
    }
    call.sends(secrets);
}

/// What kubectl puts into objects goes to the cluster, or else into its output.
pub fn kubectl(call: &mut Call, stays_here: bool) {
    let manifests = call.values(opt!("kubectl --filename --patch-file"));
    let sources = call.values(opt!(
        "kubectl create --from-file --from-env-file --cert --key"
    ));
    let mut secrets =
        Text::from_iter(call.values(opt!("kubectl create --from-literal --docker-password")));
    for file in manifests
        .chain(sources.map(file_of))
        .filter(|file| !file.contains("://"))
    {
        // Of a folder of manifests, only these are read.
        let takes_all = call.has(opt!("kubectl create --from-file"));
        let is_manifest = |name: &str| {
            [".json", ".yaml", ".yml"]
                .iter()
                .any(|it| name.ends_with(it))
        };
        secrets += &call.secrets_in(file, |_, below| match takes_all {
            true => !below.contains('/'),
            false => is_manifest(below),
        });
    }
    let is_dry = (call.given(opt!("kubectl --dry-run"))).any(|item| item.value != Some("none"));
    if is_dry
        && call
            .value(opt!("kubectl -o"))
            .is_some_and(|format| format != "name")
    {
        call.shows_text(secrets.clone(), Form::Changed);
    }
    if !stays_here {
        call.sends(secrets);
    }
}

/// The secrets among a chart's values.
pub fn helm_values(call: &mut Call) -> Text {
    let lists = call.values(opt!("helm -f --set-file"));
    let files = lists.flat_map(|list| list.split(',')).map(file_of);
    let mut secrets =
        Text::from_iter(call.values(opt!("helm --set --set-string --set-json --set-literal")));
    for file in files.filter(|file| !file.contains("://")) {
        secrets += &call.secrets_in(file, |_, _| false);
    }
    secrets
}
