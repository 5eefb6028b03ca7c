//! find, whose paths are holes. Only when one is written to does a [`Search`] say what it stands for.

mod search;

use super::notation::*;

pub const ROWS: &[Spec] = &[text("find gfind")
    .with(SingleDash)
    .options(Terminated, "-exec -execdir -ok -okdir")
    .options(Written, "-fprint -fprint0 -fls")
    .options(Pair, "-fprintf")
    .parameters(
        "-name -iname -path|-wholename -ipath -type -maxdepth -mindepth -regextype -printf -D",
    )
    .values(
        "-iwholename -ilname -used -context -files0-from -regex -iregex -lname -xtype -size -perm -user -group -uid -gid -newer -newermt -anewer \
         -cnewer -mtime -atime -ctime -mmin -amin -cmin -links -inum -samefile -fstype",
    )
    .flags(
        "-o|-or -not -delete -depth -xdev -print -print0 -ls -a -and -true -false -empty -prune \
         -quit -mount -noleaf -daystart -follow -ignore_readdir_race -H -L -P -E -s -x",
    )
    .does(find)
    .examples(&[
        "find d -name '*.py' -exec x {} + -exec y ';' => run x d/….py; run y",
        "find d -name f -delete => remove d/…/f",
        "find d -name f -execdir x ';' => in d/…; run x",
        "find d -delete => remove d",
        "find d -type l -delete => remove d/…",
        "find -L d -newerat t -delete => remove d/…",
        "find . -name -exec -print =>",
        "find . -fprintf f %p -exec x ';' => write f; run x",
    ])];

fn find(call: &mut Call) {
    let commands: Vec<(Vec<Text>, bool)> = (call.options())
        .filter(|option| option.role == Role::Terminated)
        .map(|it| {
            (
                prefixed(it.value.as_slice(), it.more),
                it.is(opt!("find -execdir -okdir")),
            )
        })
        .collect();
    call.values(opt!("find -fprintf"))
        .for_each(|file| call.touch(file));
    let (starts, expression) = starts_and_expression(call.scan);
    let name = demanded_name(expression);
    let deletes_all = call.has_only(opt!("find -delete -depth -xdev -mindepth -type -print"))
        && call.values(opt!("find -type")).all(|kind| kind == "f")
        && expression.iter().all(|item| item.name.is_some());
    let acts = !commands.is_empty() || call.has(opt!("find -delete"));
    for &start in starts.iter().filter(|_| acts) {
        let search = search::search(call.scan, &[start], false);
        let below = call.around.found(search);
        let at_top = name.map(|name| format!("{}/{name}", start.trim_end_matches('/')));
        let at_top = at_top.filter(|path| call.around.file_kind(path).is_some());
        for found in at_top.iter().chain([&below]) {
            for (command, is_beside) in &commands {
                if !call.affords(command, "{}", found.len()) {
                    return;
                }
                // A result is known only by its path from here, so a command that takes it stays here.
                let moves = *is_beside && !command.iter().any(|word| word.contains("{}"));
                call.launch.directory = path::parent(found).filter(|_| moves).map(Text::from);
                call.run(command.iter().map(|w| w.replace("{}", found)).collect());
                call.launch.directory = None;
            }
        }
        if call.has(opt!("find -delete")) {
            let path = if deletes_all { start } else { &below };
            call.write(path, FileChange::Remove { tree: deletes_all });
        }
    }
    if commands.is_empty() {
        let printed = call.around.found(search::search(call.scan, &starts, true));
        call.print(printed);
    } else {
        call.noisy = true;
    }
}

fn word<'a>(item: &'a Item) -> &'a str {
    item.name.as_deref().or(item.value).unwrap_or_default()
}

fn starts_and_expression<'s, 'a>(scan: &'s Scan<'a>) -> (Vec<&'a str>, &'s [Item<'a>]) {
    let is_leading = |item: &&Item| match &item.name {
        Some(name) => item.is(opt!("find -H -L -P -D -E -s -x")) || name.starts_with("-O"),
        None => !matches!(word(item), "(" | "!"),
    };
    let (leading, expression) =
        (scan.items).split_at(scan.items.iter().take_while(is_leading).count());
    let operands = leading.iter().filter(|item| item.name.is_none());
    let mut starts: Vec<&str> = operands.filter_map(|item| item.value).collect();
    if starts.is_empty() {
        starts.push(".");
    }
    (starts, expression)
}

/// The pattern of a `-name` that every path must meet.
fn demanded_name<'a>(expression: &[Item<'a>]) -> Option<&'a str> {
    let branches =
        |item: &Item| item.is(opt!("find -o -not -prune")) || matches!(word(item), "!" | ",");
    let last = |option| expression.iter().rfind(|item| item.is(option))?.value;
    let of_path = || {
        let name = last(opt!("find -path"))?.rsplit_once('/')?.1;
        // A wildcard of `-path` takes in slashes too.
        Some(name).filter(|name| !name.is_empty() && !name.contains(['*', '?', '[', ']', '\\']))
    };
    let name = last(opt!("find -name")).or_else(of_path);
    name.filter(|_| !expression.iter().any(branches))
}

/// What every path ends with whose name meets the pattern `name`.
fn ending(name: &str) -> Text {
    match name.rsplit_once(['*', '?', ']', '\\']) {
        Some((_, end)) => end.to_owned(),
        None => format!("/{name}"),
    }
}
