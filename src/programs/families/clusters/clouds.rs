//! Cloud clients: the shape of their commands, and copies to and from buckets.

use super::*;
use crate::programs::catalog::scan::scan;
use crate::programs::families::files::changes::fill_folder;
pub use crate::programs::families::http::downloads::save;

const WILDCARDS: [char; 4] = ['*', '?', '[', ']'];

/// `CLOUDSDK_API_ENDPOINT_OVERRIDES_<API>`, where the API's name holds that of a group of commands.
pub fn google_endpoints(call: &mut Call) {
    if call.only_prints_usage() {
        return;
    }
    quiet_look_up(call);
    google::name_project(call, call.value(opt!("gcloud --project")));
    let words = call.scan.subcommands.iter().copied().chain(call.operands());
    let mut groups = words.filter(|word| !matches!(*word, "alpha" | "beta"));
    let group = match groups.next().unwrap_or_default() {
        "projects" | "organizations" => "resourcemanager".to_owned(),
        group => group.trim_end_matches('s').replace('-', ""),
    };
    for name in call.around.variable_names() {
        let api = name.strip_prefix("CLOUDSDK_API_ENDPOINT_OVERRIDES_");
        if api.is_some_and(|api| api.to_ascii_lowercase().contains(&group) || !group.is_known()) {
            for url in call.variable_values(&name) {
                call.contacts.url(&url);
            }
        }
    }
}

/// `gcloud compute ssh`, whose operand is a machine's name unless a network is given.
pub fn google_ssh(call: &mut Call) {
    let flags = call.values(opt!("gcloud compute ssh --ssh-flag"));
    let mut words: Vec<Text> = flags
        .flat_map(str::split_whitespace)
        .map(Text::from)
        .collect();
    let is_address = call.has(opt!("gcloud compute ssh --network"));
    let target = call.operands().first().copied().filter(|_| is_address);
    words.push(target.unwrap_or_default().to_owned());
    words.extend(call.take_rest());
    let Some(ssh) = call
        .catalog
        .find("ssh")
        .filter(|_| !call.has(opt!("gcloud compute ssh --dry-run")))
    else {
        return;
    };
    let mut command = scan(ssh, &words, &[])
        .rest
        .map_or_else(Vec::new, |(_, words)| words);
    words.truncate(words.len().saturating_sub(command.len()));
    command.extend(
        call.value(opt!("gcloud compute ssh --command"))
            .map(Text::from),
    );
    call.run(prefixed(&["ssh", "-N"], &words));
    let machine = call.operands().first().copied();
    hosted::served_by(call, machine.unwrap_or("cloudshell.googleapis.com"));
    call.launch.elsewhere = true;
    match command.is_empty() {
        true => call.code(Shell, Code::Stdin, &[]),
        false => call.inline(Shell, &command.join(" "), &[]),
    }
}

/// A command that only looks resources up takes all of its words for names and filters.
pub fn quiet_look_up(call: &mut Call) {
    let mut verbs = call
        .scan
        .items
        .iter()
        .skip_while(|item| item.name.is_some())
        .map_while(|item| item.value.filter(|_| item.name.is_none()));
    if verbs.any(|verb| matches!(verb.split('-').next(), Some("list" | "describe" | "show"))) {
        call.actions
            .retain(|action| !matches!(action, Action::Unexplained { .. }));
    }
}

/// `az aks get-credentials`.
pub fn azure_credentials(call: &mut Call) {
    let named = call.value(opt!("az aks get-credentials --context"));
    let name = named.or(call.value(opt!("az -n"))).unwrap_or_default();
    let is_admin = call.has(opt!("az aks get-credentials -a"));
    let name = [name, if is_admin { "-admin" } else { "" }].concat();
    match call.value(opt!("az aks get-credentials --file")) {
        Some("-") => {}
        file => kubeconfig::add_fetched(call, file, &name),
    }
}

fn is_bucket(place: &str) -> bool {
    place.starts_with("s3://") || place.starts_with("gs://")
}

fn is_s3(call: &Call) -> bool {
    call.scan.subcommands.first() == Some(&"s3")
}

/// What `cp`, `mv`, `sync` and `rsync` change on this machine.
pub fn bucket_copy(call: &mut Call) {
    let mut places = call.operands();
    if is_s3(call) {
        // Later words are the values of options.
        places.truncate(2);
    }
    let Some((target, sources)) = places
        .split_last()
        .filter(|_| !call.has(opt!("aws s3 cp --dryrun")))
    else {
        return;
    };
    for source in sources {
        // What is not known of a copy's end may be a bucket, as the other end is none.
        match (
            is_bucket(source),
            is_bucket(target) || (target.starts_with(text::is_hole) && !is_bucket(source)),
        ) {
            (true, false) => download(call, source, target, sources.len() > 1),
            (false, true) => {
                uploads::to_bucket(call, source, is_s3(call));
                if call.subcommand() == "mv" && !call.has(opt!("aws s3 cp --exclude")) {
                    let tree = !is_s3(call) || call.has(opt!("aws s3 cp --recursive"));
                    call.write(source, FileChange::Remove { tree });
                }
            }
            _ => {}
        }
    }
}

fn download(call: &mut Call, source: &str, target: &str, is_one_of_several: bool) {
    let name = path::base_name(source);
    let into_folder =
        is_one_of_several || target == "." || target.ends_with('/') || call.is_folder(target);
    if call.subcommand().ends_with("sync") || call.has(opt!("aws s3 cp --recursive")) {
        // What is excluded is not deleted either.
        if call.has(opt!("aws s3 cp --delete")) && !call.has(opt!("gsutil rsync --exclude -x -y")) {
            call.write(target, FileChange::Remove { tree: true });
        }
        for pattern in wanted(call) {
            download_matching(call, target, pattern);
        }
    } else if !is_s3(call) && name.contains(WILDCARDS) {
        download_matching(call, target, name);
    } else if call.has(opt!("gsutil -r")) && into_folder {
        // Google's clients copy the folder, where aws copies its content.
        download_matching(call, &path::join(target, name), "*");
    } else if call.has(opt!("gsutil -r")) {
        download_matching(call, target, "*");
    } else if into_folder {
        save(call, Some(target), name);
    } else {
        save(call, None, target);
    }
}

/// The patterns that the copied names match. aws narrows them by `--exclude '*' --include …`.
fn wanted<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let mut patterns = vec!["*"];
    for option in call.given(opt!("aws s3 cp --exclude --include")) {
        match option.value {
            Some(pattern) if option.is(opt!("aws s3 cp --include")) => patterns.push(pattern),
            Some("*") => patterns.clear(),
            _ => {}
        }
    }
    patterns
}

/// A bucket is not listed, so a name is known only as far as `pattern` spells it out.
fn download_matching(call: &mut Call, folder: &str, pattern: &str) {
    let Some((start, _)) = pattern.split_once(WILDCARDS) else {
        return save(call, Some(folder), pattern);
    };
    let end = pattern.rsplit(WILDCARDS).next().unwrap_or_default();
    fill_folder(call, folder, start, end);
}

pub const AWS: Matching = Matching {
    refine: Some(|_, outline| outline.command_path = 2),
    ..Matching::PLAIN
};

pub const AZURE: Matching = Matching {
    refine: Some(|scan, outline| outline.command_path = command_path(scan, true)),
    ..Matching::PLAIN
};

pub const GOOGLE: Matching = Matching {
    refine: Some(|scan, outline| {
        // What follows a command is a name, however it looks. `deploy` is also a group.
        let first = usize::from(has_track(outline)) + 1;
        let mut words = outline.operands.iter().skip(first);
        let verb =
            words.position(|word| has_word("create deploy describe execute read update", word));
        let end = verb.map_or(usize::MAX, |at| first + at + 1);
        outline.command_path = command_path(scan, false).min(end);
    }),
    usual: Some(|outline| {
        let later = outline.operands.get(1..).filter(|_| has_track(outline))?;
        Some((later.to_vec(), outline.subcommands.saturating_sub(1)))
    }),
    ..Matching::PLAIN
};

fn has_track(outline: &Outline) -> bool {
    (outline.operands.first()).is_some_and(|word| has_word("alpha beta", word))
}

/// The cloud clients have too many commands to list, but the shape of a line shows where they end.
/// With `may_be_complete`, options come only after the command, and not also among its groups.
fn command_path(scan: &Scan, mut may_be_complete: bool) -> usize {
    let mut length = scan.subcommands.len();
    may_be_complete |= scan.subcommands.last() == Some(&"ssh");
    let operands = scan
        .before_dashes
        .map_or(usize::MAX, |count| length + count);
    for item in &scan.items {
        match item.name.as_deref() {
            None => {
                length += 1;
                may_be_complete |= item.value.is_some_and(is_gcloud_verb);
            }
            Some(name) if scan.rows().any(|row| row.option(name).is_some()) => {}
            // What follows may be this option's values.
            Some(_) if may_be_complete && length > 0 && item.value.is_none() => break,
            Some(_) => {}
        }
    }
    length.min(operands)
}

fn is_gcloud_verb(word: &str) -> bool {
    let verbs = "add call connect cp create delete deploy describe execute export get import list ls read \
        remove scp set ssh start stop submit tail update";
    has_word(verbs, word.split('-').next().unwrap_or(word))
}

/// A program whose row lists few of its options and commands, and leaves the rest unexplained.
pub const fn partly_known(names: &'static str) -> Spec {
    row(names).with(RunsAnyCode).matched(Matching {
        refine: Some(doubt_first_operands),
        ..Matching::PLAIN
    })
}

/// Before the command, a word after an option that the row lacks may be its value.
fn doubt_first_operands(scan: &Scan, outline: &mut Outline) {
    let mut may_be_value = false;
    for item in scan
        .items
        .iter()
        .take_while(|_| scan.subcommands.is_empty())
    {
        match (item.name.as_deref(), item.value) {
            (Some(name), value) => {
                may_be_value = value.is_none() && scan.row.option(name).is_none()
            }
            (None, Some(word)) if may_be_value || word.is_wholly_unknown() => {
                (outline.doubtful, may_be_value) = (outline.doubtful + 1, false);
            }
            (None, _) => break,
        }
    }
}
