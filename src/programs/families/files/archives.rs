//! Programs that pack and unpack files.

use super::changes::fill_folder;
use super::*;
use crate::formats::ignore::steps;
use crate::glob::pattern::Pattern;
use crate::programs::families::ssh::connection as ssh;

/// `gzip` and its kin, which replace each file by one with another name.
pub fn compress(call: &mut Call) {
    let (files, tree) = (call.operands(), call.has(opt!("gzip -r")));
    let (unpacks, output) = (call.has(opt!("gzip -d")), call.value(opt!("gzip -o")));
    if call.has(opt!("gzip -l -t")) {
        return files.iter().for_each(|file| call.opens(file));
    } else if call.has(opt!("gzip -c")) || files.is_empty() || files == ["-"] {
        files.iter().for_each(|file| call.opens(file));
        let text = call.secrets_of(&files);
        return call.disclose_in(output.unwrap_or("-"), text);
    }
    let usual = call.scan.row.note(Suffix, call.program).next();
    let suffix = call.value(opt!("gzip -S")).or(usual).unwrap_or_default();
    let renamed = |file: &str| match unpacks {
        true => file
            .rsplit_once('.')
            .map(|(unpacked, _)| unpacked.to_owned()),
        false => Some([file, suffix].concat()),
    };
    for file in files {
        let taken = call.files_in(file, |_, _| tree);
        let is_folder = call.is_folder(file);
        if let Some(new) = renamed(file).filter(|_| !is_folder && output.is_none()) {
            let content = call.around.unknown_output();
            call.write(&new, FileChange::Replace(content));
        }
        for old in taken {
            let text = call.secrets_of(&[&old]);
            if let Some(new) = output.map(Text::from).or_else(|| renamed(&old)) {
                call.disclose_in(&new, text);
            }
        }
        if (!call.has(opt!("gzip -k")) || call.has(opt!("gzip --rm"))) && (tree || !is_folder) {
            call.write(file, FileChange::Remove { tree });
        }
    }
}

/// An archive's list of members is not read, so only those that the command names are known.
fn extract(call: &mut Call, archive: &str, folder: Option<&str>, members: &[&str]) {
    for member in members {
        call.touch(&path::join(folder.unwrap_or("."), member));
    }
    if let (Some(folder), []) = (folder, members) {
        fill_folder(call, folder, "", "");
    }
    let text = call.secrets_of(&[archive]);
    call.disclose(
        text,
        Form::Possible,
        Outlet::Store("the files that it unpacks"),
    );
}

/// The lines of a file that lists names or patterns.
pub fn listed_in(call: &mut Call, file: &str) -> Vec<Text> {
    let contents = if call.follows_files() {
        call.read(file)
    } else {
        Vec::new()
    };
    let lines = contents
        .iter()
        .flat_map(|it| it.trim_start_matches('\u{FEFF}').split(['\n', '\r', '\0']));
    lines
        .filter(|line| !line.is_empty())
        .map(Text::from)
        .collect()
}

pub fn tar(call: &mut Call) {
    let actions = call.values(opt!("tar --checkpoint-action"));
    (actions.filter_map(|action| action.strip_prefix("exec=")))
        .for_each(|code| call.hook(code, &[]));
    let archive = call.value(opt!("tar -f")).unwrap_or("-");
    let packed = call
        .has(opt!("tar -c -r -u -A"))
        .then(|| packed_by_tar(call));
    match remote_host(archive).filter(|_| !call.has(opt!("tar --force-local"))) {
        Some(host) if host.contains(['.', '@']) => {
            ssh::connect(call, host);
            call.sends(packed.unwrap_or_default());
        }
        _ if call.has(opt!("tar -c -r -u -A --delete")) => {
            call.touch(archive);
            call.disclose_in(archive, packed.unwrap_or_default());
        }
        _ if call.has(opt!("tar -O")) => call.shows(archive),
        _ => call.opens(archive),
    }
    if let Some(snapshot) = call.value(opt!("tar -g"))
        && call.has(opt!("tar -c"))
    {
        call.touch(snapshot);
    }
    if call.has(opt!("tar -x")) && !call.has(opt!("tar -O")) {
        let count = call.value(opt!("tar --strip-components"));
        let stripped = count.and_then(|n| n.parse().ok()).unwrap_or(0_usize);
        // A member with no name left is a folder whose content lands in the target.
        let members = call.operands().into_iter().map(|member| {
            let rest = member.splitn(stripped.saturating_add(1), '/').nth(stripped);
            rest.filter(|rest| !rest.is_empty())
        });
        let members: Option<Vec<_>> = members.collect();
        extract(
            call,
            archive,
            call.value(opt!("tar -C")),
            &members.unwrap_or_default(),
        );
    } else if call.has(opt!("tar --remove-files")) {
        for (folder, member) in members_of_tar(call) {
            call.write(&within(&folder, &member), FileChange::Remove { tree: true });
        }
    }
}

/// `member` in `folder`, of which either may be missing.
pub fn within(folder: &str, member: &str) -> Text {
    match folder.is_empty() || member.is_empty() {
        true => [folder, member].concat(),
        false => path::join(folder, member),
    }
}

/// Each name that tar packs, after the folder that the `-C` options before it lead to.
fn members_of_tar(call: &mut Call) -> Vec<(Text, Text)> {
    let (mut folder, mut members) = (Text::new(), Vec::new());
    for item in &call.scan.items {
        let value = item.value.unwrap_or_default();
        if item.is(opt!("tar -C")) {
            folder = within(&folder, value);
        } else if item.is(opt!("tar -T")) {
            members.extend(
                listed_in(call, value)
                    .into_iter()
                    .map(|it| (folder.clone(), it)),
            );
        } else if item.name.is_none() || item.is(opt!("tar --add-file")) {
            members.push((folder.clone(), value.to_owned()));
        }
    }
    members
}

fn packed_by_tar(call: &mut Call) -> Text {
    if !call.follows_files() {
        return Text::new();
    }
    let mut patterns: Vec<Text> = call.values(opt!("tar --exclude")).map(Text::from).collect();
    for file in call.values(opt!("tar -X")) {
        patterns.extend(listed_in(call, file));
    }
    patterns.extend(
        call.has(opt!("tar --exclude-vcs"))
            .then(|| ".git".to_owned()),
    );
    let patterns: Vec<Pattern> = patterns.iter().map(|it| Pattern::plain(it)).collect();
    // A pattern may fit any run of whole names in a path, and its `*` crosses slashes.
    let is_excluded = |member: &str| {
        let starts = member.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        let mut runs = starts.flat_map(|start| steps(&member[start..]));
        runs.any(|(run, _)| patterns.iter().any(|it| it.matches(run)))
    };
    let (mut packed, recurses) = (Text::new(), !call.has(opt!("tar --no-recursion")));
    let obeys_git = call.has(opt!("tar --exclude-vcs-ignores"));
    let own: &[&str] = if obeys_git { &[".gitignore"] } else { &[] };
    let mut ignores = Ignores {
        own,
        skips_parents: true,
        ..Ignores::default()
    };
    for (folder, member) in members_of_tar(call).iter().filter(|it| !is_excluded(&it.1)) {
        let root = within(folder, member);
        let absolute = call.around.absolute(&root);
        packed += &call.secrets_in(&root, |call, below| {
            recurses
                && !is_excluded(&format!("{}/{below}", member.trim_end_matches('/')))
                && !(obeys_git && ignores.hides(call, &absolute, below))
        });
    }
    packed
}

pub fn unzip(call: &mut Call) {
    let operands = call.operands();
    let Some((&archive, members)) = operands.split_first() else {
        return;
    };
    if call.has(opt!("unzip -p -c")) {
        call.shows_input(&[archive]);
    } else if !call.has(opt!("unzip -l -t -Z")) {
        extract(call, archive, call.value(opt!("unzip -d")), members);
    }
}

/// After zip's `-x` or `-i`, the words up to the next option are patterns.
pub fn zip(call: &mut Call) {
    let [mut names, mut excluded, mut included] = [const { Vec::new() }; 3];
    let mut option = None::<&Item>;
    for item in &call.scan.items {
        option = if item.name.is_some() {
            Some(item)
        } else {
            option
        };
        match option {
            Some(option) if option.is(opt!("zip -x")) => excluded.extend(item.value),
            Some(option) if option.is(opt!("zip -i")) => included.extend(item.value),
            _ => names.extend(item.value.filter(|_| item.name.is_none())),
        }
    }
    if call.has(opt!("zip -d")) {
        return;
    }
    let (&archive, members) = names.split_first().unwrap_or((&"-", &["-"]));
    let mut members: Vec<Text> = members.iter().copied().map(Text::from).collect();
    if call.has(opt!("zip -@")) {
        members.extend(listed_in(call, "-"));
    }
    let [excluded, included] = [excluded, included].map(|all| {
        Vec::from_iter(
            all.into_iter()
                .map(|it| Pattern::plain(it.trim_start_matches("./"))),
        )
    });
    let is_taken = |name: &str| {
        let fits = |pattern: &Pattern| {
            pattern.matches(name.trim_start_matches("./").trim_start_matches('/'))
        };
        !excluded.iter().any(fits) && (included.is_empty() || included.iter().any(fits))
    };
    let (tree, archive) = (
        call.has(opt!("zip -r")),
        call.value(opt!("zip -O")).unwrap_or(archive),
    );
    for member in members {
        if !is_taken(&member) && !call.is_folder(&member) {
            continue;
        }
        let text = call.secrets_in(&member, |_, below| {
            tree && is_taken(&format!("{}/{below}", member.trim_end_matches('/')))
        });
        call.disclose_in(archive, text);
        if call.has(opt!("zip -m")) {
            call.write(&member, FileChange::Remove { tree });
        }
    }
}

/// 7-Zip: a command, the archive, and what goes into it or comes out.
pub fn seven_zip(call: &mut Call) {
    let operands = call.operands();
    let [command, archive, members @ ..] = &operands[..] else {
        return;
    };
    let is_piped = call.has(opt!("7z -so"));
    match *command {
        "a" | "u" => {
            let patterns = call
                .values(opt!("7z -x"))
                .filter_map(|it| it.split_once('!'));
            let patterns: Vec<Pattern> = patterns.map(|(_, it)| Pattern::plain(it)).collect();
            let is_taken = |below: &str| {
                !below
                    .split('/')
                    .chain([below])
                    .any(|name| patterns.iter().any(|it| it.matches(name)))
            };
            let archive = if is_piped { "-" } else { archive };
            call.touch(archive);
            let usual = [if call.has(opt!("7z -si")) { "-" } else { "." }];
            for member in if members.is_empty() {
                &usual[..]
            } else {
                members
            } {
                let text = call.secrets_in(member, |_, below| is_taken(below));
                call.disclose_in(archive, text);
                if call.has(opt!("7z -sdel")) {
                    call.write(member, FileChange::Remove { tree: true });
                }
            }
        }
        "x" | "e" if is_piped => call.shows(archive),
        "x" | "e" => {
            call.opens(archive);
            extract(call, archive, call.value(opt!("7z -o")), members);
        }
        "d" | "rn" => call.touch(archive),
        _ => call.opens(archive),
    }
}

/// Python's modules for archives, as programs.
pub fn python(call: &mut Call) {
    if let Some(archive) = call.value(opt!("python:zipfile -c")) {
        for member in call.operands() {
            let text = call.secrets_in(member, |_, _| true);
            call.disclose_in(archive, text);
        }
    } else if let Some(archive) = call.value(opt!("python:zipfile -e")) {
        extract(call, archive, call.operands().first().copied(), &[]);
    }
}
