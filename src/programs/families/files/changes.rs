//! Programs that create, change, move and remove files.

use super::*;
use crate::formats::regex::Substitution;
use crate::programs::families::interpreters::perl;
use crate::programs::families::text::queries;

/// Where each source ends up, by the convention of `cp`, as pairs of source and target.
pub fn placements<'a>(call: &mut Call<'a>, operands: &[&'a str]) -> Vec<(&'a str, Text)> {
    let (target, sources) = match (call.value(opt!("cp -t")), operands.split_last()) {
        (Some(folder), _) => (folder, operands),
        (None, Some((target, sources))) => (*target, sources),
        (None, None) => return Vec::new(),
    };
    let is_folder = call.value(opt!("cp -t")).is_some()
        || sources.len() > 1
        || target.ends_with('/')
        || matches!(path::base_name(target), "." | "..")
        || (!call.has(opt!("cp --no-target-directory")) && call.is_folder(&call.located(target)));
    let place = |&source: &&'a str| {
        if !is_folder {
            return (source, target.to_owned());
        }
        let mut name = match call.has(opt!("cp --parents")) {
            true => source.to_owned(),
            false => path::base_name(source).to_owned(),
        };
        // A glob that could not be expanded brings some names, whereas `folder/*` means all.
        if name.contains('*') {
            name = name.replace('*', &call.around.picked_name());
        }
        (source, format!("{}/{name}", target.trim_end_matches('/')))
    };
    sources.iter().map(place).collect()
}

/// The change that copying `source` makes.
pub fn copied(call: &Call, source: &str) -> FileChange {
    FileChange::Copy {
        from: source.to_owned(),
        tree: call.has(opt!("cp -r -a")),
    }
}

pub fn copy(call: &mut Call) {
    for (source, path) in placements(call, &call.operands()) {
        let target = source.to_owned();
        match call.has(opt!("cp --symbolic-link")) {
            true => call.write(&path, FileChange::Link { target }),
            false => call.write(&path, copied(call, source)),
        }
    }
}

pub fn install(call: &mut Call) {
    if call.has(opt!("install -d")) {
        make_folder(call);
    } else {
        copy(call);
    }
}

pub fn rename(call: &mut Call) {
    for (source, target) in placements(call, &call.operands()) {
        let from = call.located(source);
        call.write(&target, FileChange::Move { from });
    }
}

pub fn link(call: &mut Call) {
    let mut operands = call.operands();
    if operands.len() == 1 && !call.has(opt!("ln -t")) {
        operands.push(".");
    }
    for (source, link) in placements(call, &operands) {
        // No later command could tell that this name leads to a secret.
        if !call.has(opt!("ln -s")) && crate::model::text::has_secret(&call.secrets_of(&[source])) {
            let (from, tree) = (source.to_owned(), false);
            call.write(&link, FileChange::Copy { from, tree });
            continue;
        }
        // A hard link shares its source's content, as a link to the absolute path does.
        let is_as_written = call.has(opt!("ln -s")) && !call.has(opt!("ln -r"));
        let target = if is_as_written {
            source.to_owned()
        } else {
            call.around.absolute(source)
        };
        call.write(&link, FileChange::Link { target });
    }
}

pub fn remove(call: &mut Call) {
    let tree = call.has(opt!("rm -r"));
    call.write_all(&call.operands(), &FileChange::Remove { tree });
}

/// `shred`, which overwrites its files and may then remove them.
pub fn shred(call: &mut Call) {
    if call.has(opt!("shred -u --remove")) {
        call.write_all(&call.operands(), &FileChange::Remove { tree: false });
    }
}

/// What removes files and folders alike.
pub fn discard(call: &mut Call) {
    call.write_all(&call.operands(), &FileChange::Remove { tree: true });
}

/// util-linux's `rename FROM TO FILE…`, or Perl's, which takes a substitution instead.
pub fn rename_all(call: &mut Call) {
    let operands = call.operands();
    let is_perl = |code: &str| {
        code.len() > 3
            && code.starts_with(['s', 'y'])
            && code[1..].starts_with(['/', '|', '#', '{', '!', ':', ','])
    };
    let (change, files) = match &operands[..] {
        [code, ..] if is_perl(code) => operands.split_at(1),
        [_, _, ..] => operands.split_at(2),
        _ => return,
    };
    for file in files {
        let renamed = match change {
            [from, to] => Some(file.replacen(from, to, 1)),
            code => perl::substituted(&code.concat(), file),
        };
        let target = renamed.unwrap_or_else(|| call.around.picked_name());
        if target != *file {
            let from = call.located(file);
            call.write(&target, FileChange::Move { from });
        }
    }
}

pub fn make_folder(call: &mut Call) {
    call.write_all(&call.operands(), &FileChange::MakeFolder);
}

/// `chmod` and its kin, whose first operand is the mode unless an option gives it, as `-x` does.
pub fn change_mode(call: &mut Call) {
    let mode_is_operand =
        call.has_only(opt!("chmod -R -v -c -f -h -H -L -P --from --preserve-root"));
    let operands = call.operands();
    let files = operands.get(usize::from(mode_is_operand)..);
    call.write_all(files.unwrap_or_default(), &FileChange::Mode);
}

pub fn truncate(call: &mut Call) {
    let change = match call.value(opt!("truncate -s")) {
        Some("0") => FileChange::Replace(Text::new()),
        _ => FileChange::Touch,
    };
    call.write_all(&call.operands(), &change);
}

/// `tee`, and without `echoes` `sponge`.
pub fn tee(call: &mut Call, echoes: bool) {
    let input = call.around.stdin();
    let change = match call.has(opt!("tee -a")) {
        true => FileChange::Append(input.clone()),
        false => FileChange::Replace(input.clone()),
    };
    call.write_all(&call.operands(), &change);
    if echoes || call.operands().is_empty() {
        call.print(input);
    }
}

pub fn dd(call: &mut Call) {
    let operands = call.operands();
    let given = |key| (operands.iter().rev()).find_map(|word| word.strip_prefix(key));
    let is_whole = ["count=", "skip=", "seek=", "conv="].map(given) == [None; 4];
    let source = given("if=").unwrap_or("-");
    call.opens(source);
    let content = match is_whole {
        true => call.content(source),
        false => call.around.unknown_output(),
    };
    match given("of=") {
        Some(file) => call.write(file, FileChange::Replace(content)),
        None => call.print(content),
    }
    if !is_whole {
        let part = call.secrets_of(&[source]);
        call.disclose_in(given("of=").unwrap_or("-"), part);
    }
}

/// The files of an editor whose first operand is its code, unless an option gives that.
pub fn after_code<'a>(call: &Call<'a>, is_code_given: bool) -> Vec<&'a str> {
    let rest = call.scan.rest.iter().flat_map(|(_, words)| words);
    let words = call.operands().into_iter().chain(rest.map(String::as_str));
    words.skip(usize::from(!is_code_given)).collect()
}

pub fn yq(call: &mut Call) {
    let (operands, is_in_place) = (call.operands(), call.has(opt!("yq -i")));
    // A lone operand is the file if there is one of that name.
    let is_file = matches!(operands[..], [only] if !is_in_place && call.follows_files() && (rest::is_file(call, only) || only.contains('/') || !only.starts_with('.') && only.contains('.')));
    let skipped = usize::from(!call.has(opt!("yq --from-file --expression")) && !is_file);
    if is_in_place {
        edit_operands(call, skipped);
    }
    let (filter, files) = operands.split_at(skipped.min(operands.len()));
    let filter = filter
        .first()
        .copied()
        .or(call.value(opt!("yq --expression")));
    queries::query(call, filter, files, is_in_place);
}

/// `sd FIND REPLACEMENT [FILE…]`.
pub fn replace(call: &mut Call) {
    let [find, replacement, ref files @ ..] = call.operands()[..] else {
        return;
    };
    if files.is_empty() || call.has(opt!("sd -p")) {
        files.iter().for_each(|file| call.opens(file));
        call.shows_text(replacement.to_owned(), Form::Changed);
        let (find, with) = (format!("(?m){find}"), replacement.to_owned());
        let is_plain = call.has_only(opt!("sd -p")) && find.is_known() && with.is_known();
        return call.shows_filtered(files, move |text| {
            let substitution = Substitution::new(&find, with.clone(), "g").ok();
            substitution.filter(|_| is_plain)?.apply(text).ok()
        });
    }
    edit_operands(call, 2);
    files
        .iter()
        .for_each(|file| call.disclose_in(file, replacement.to_owned()));
}

/// An editor draws its files on the output, even if that is no terminal. In a batch, only
/// commands such as `,p` print.
pub fn editor(call: &mut Call) {
    let mut files = call.operands();
    let is_batch = call.has(opt!("vi -e -E --headless --batch"));
    if !call.has(opt!("vi -R")) {
        edit_operands(call, 0);
    }
    if !call.follows_files() {
        return;
    }
    let mut commands: Vec<Text> = call.values(opt!("vi -c --cmd")).map(Text::from).collect();
    commands.extend(
        files
            .iter()
            .filter_map(|word| word.strip_prefix('+'))
            .map(Text::from),
    );
    commands.extend(call.read("-"));
    files.retain(|word| !word.starts_with('+'));
    let prints = |command: &str| {
        let name = command.rsplit(['/', '?']).next().unwrap_or(command);
        let name = name.trim_start_matches(|c: char| c.is_ascii_digit() || ":%,;.$ ".contains(c));
        has_word("p print n nu number l list # z", name.trim_end())
    };
    let is_shown = !is_batch
        || commands
            .iter()
            .flat_map(|it| it.split(['\n', '|']))
            .any(prints);
    for file in files {
        match is_shown {
            true => call.shows(file),
            false => call.opens(file),
        }
        call.disclose_in(file, secret_words(&commands));
    }
}

/// Edits the operands after the first `skipped`, in a way that is not followed.
pub fn edit_operands(call: &mut Call, skipped: usize) {
    let operands = call.operands();
    let files = operands.get(skipped..).unwrap_or_default();
    call.edit(files, |_| Err(unmodelled()));
}

/// Writes files into `folder`, of whose names only the `start` and `end` are known.
pub fn fill_folder(call: &mut Call, folder: &str, start: &str, end: &str) {
    call.write(folder, FileChange::MakeFolder);
    // Naming the working directory says no more than naming none.
    if !path::normalise(folder).is_empty() {
        let (folder, unknown) = (folder.trim_end_matches('/'), call.around.unknown_output());
        call.touch(&format!("{folder}/{start}{unknown}{end}"));
    }
}

/// dos2unix converts its files in place, with `-n` each into the next, or else its input.
pub fn convert(call: &mut Call) {
    let files = call.operands();
    if files.is_empty() {
        call.shows_filtered(&[], |text| Some(text.replace('\r', "")));
    }
    for pair in files.chunks(1 + usize::from(call.has(opt!("dos2unix -n")))) {
        let (old, new) = (pair[0], pair[pair.len() - 1]);
        call.opens(old);
        call.touch(new);
        if old != new {
            let text = call.secrets_of(&[old]);
            call.disclose_in(new, text);
        }
    }
}
