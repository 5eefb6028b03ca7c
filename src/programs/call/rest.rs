//! The words that end a command line: a command, a script, a module or code, with arguments.

use super::Call;
use crate::model::action::{Action, Code};
use crate::model::path::{self, FileKind};
use crate::model::text::{Partial, Text};
use crate::programs::catalog::role::{Dialect, Rest, Role};
use crate::programs::catalog::traits::Trait;

/// Starts whatever the command line ends with.
pub fn perform(call: &mut Call) {
    let rest = call.rest.take();
    if run_sources(call, rest.as_ref().map_or(&[], |(_, words)| words)) {
        return;
    }
    let Some((rest, mut words)) = rest else {
        return;
    };
    if words.first().is_some_and(|word| word == "--") {
        words.remove(0);
    }
    start(call, rest, &words);
}

/// Runs the code given by options such as `-e`, if there is any.
fn run_sources(call: &mut Call, args: &[Text]) -> bool {
    let sources = call.scan.items.iter().filter_map(|item| match item.role {
        Role::Source(dialect) => Some((dialect, item.value?)),
        _ => None,
    });
    let (dialects, lines): (Vec<_>, Vec<_>) = sources.unzip();
    if let Some(&dialect) = dialects.first() {
        call.inline(dialect, &lines.join("\n"), args);
        if dialect == Dialect::Other && call.scan.row.behaviour().is_none() {
            call.shows_filtered(&[], |_| None);
        }
    }
    !lines.is_empty()
}

/// Starts `words`, read as `rest`.
pub fn start(call: &mut Call, rest: Rest, words: &[Text]) {
    let Some((first, args)) = words.split_first() else {
        return match rest {
            Rest::Script(dialect) | Rest::Stdin(dialect) => call.code(dialect, Code::Stdin, &[]),
            Rest::CommandOrShell => call.code(Dialect::Shell, Code::Stdin, &[]),
            _ => {}
        };
    };
    match rest {
        Rest::Words => {}
        Rest::CommandOrCode if args.is_empty() => call.inline(Dialect::Shell, first, &[]),
        Rest::CommandOrPython if is_python_entry(first) => {
            entry(call, Dialect::Python, first, args)
        }
        Rest::Command | Rest::CommandOrShell | Rest::CommandOrCode | Rest::CommandOrPython => {
            call.run(words.to_vec());
        }
        Rest::Split => split_string(call, first, args),
        Rest::Joined => call.inline(Dialect::Shell, &words.join(" "), &[]),
        Rest::Inline(Dialect::Shell) => {
            let (text, name) = (first.clone(), args.first().cloned());
            let args = args.get(1..).unwrap_or_default();
            call.code(Dialect::Shell, Code::Inline { text, name }, args);
        }
        Rest::Inline(dialect) => call.inline(dialect, first, args),
        Rest::Script(dialect) => script(call, dialect, first, args),
        Rest::Stdin(dialect) => call.code(dialect, Code::Stdin, words),
        Rest::Entry => entry(call, Dialect::JavaScript, first, args),
        // A runner starts the module as Python would. Going through the shell model bounds the depth.
        Rest::PythonModule => call.run(prefixed(&["python", "-m"], words)),
        Rest::PackageProgram => package_program(call, first, args),
        Rest::GoPackage => go_package(call, words),
        Rest::JavaClass if first.ends_with(".java") => script(call, Dialect::Other, first, args),
        Rest::JavaClass => {
            call.module(&first.replace('/', "."));
            // A slash parts either the packages of a class, or a module from its class.
            if first.contains('/') {
                call.module(path::base_name(first));
            }
            call.unexplained(args);
        }
    }
}

/// `front` and then `words`.
pub fn prefixed(front: &[&str], words: &[Text]) -> Vec<Text> {
    let front = front.iter().copied().map(Text::from);
    front.chain(words.iter().cloned()).collect()
}

fn script(call: &mut Call, dialect: Dialect, file: &str, args: &[Text]) {
    if file == "-" {
        return call.code(dialect, Code::Stdin, args);
    }
    let main = match dialect {
        Dialect::Python if !file.ends_with(".py") => Some("__main__.py"),
        Dialect::JavaScript if !file.ends_with("js") => Some("index.js"),
        _ => None,
    };
    let completed = (dialect == Dialect::JavaScript)
        .then(|| with_extension(call, file))
        .flatten();
    let file = completed.as_deref().unwrap_or(file);
    let file = match main {
        Some(main) if call.is_folder(&call.located(file)) => path::join(file, main),
        _ => file.to_owned(),
    };
    let name = path::base_name(&file).to_owned();
    let row = call.catalog.find(&name);
    let has_row = row.is_some_and(|row| row.traits().has(Trait::RunAsScript));
    call.code(dialect, Code::File(file), args);
    if has_row {
        call.run(prefixed(&[&name], args));
    } else if dialect != Dialect::Shell {
        // A shell script's arguments are followed into it.
        call.unexplained(args);
    }
}

pub fn is_file(call: &mut Call, file: &str) -> bool {
    call.around.file_kind(&call.located(file)) == Some(FileKind::File)
}

/// The JavaScript file that `name` stands for, if it is no file itself.
fn with_extension(call: &mut Call, name: &str) -> Option<Text> {
    if name.ends_with(".js") || name.has_open_hole() || is_file(call, name) {
        return None;
    }
    let files = ["js", "cjs", "mjs"].map(|extension| format!("{name}.{extension}"));
    files.into_iter().find(|file| is_file(call, file))
}

fn is_web_address(word: &str) -> bool {
    word.starts_with("https://") || word.starts_with("http://")
}

fn is_python_entry(word: &str) -> bool {
    word == "-" || word.ends_with(".py") || word.ends_with(".pyw") || is_web_address(word)
}

/// Says that this call runs code that is not followed in full, though not every call of its row does.
pub fn runs_any_code(call: &mut Call) {
    if !call.scan.traits.has(Trait::RunsAnyCode) {
        call.actions.push(Action::Inherit(call.launch.clone()));
    }
}

/// A script that the runner may also fetch.
fn entry(call: &mut Call, dialect: Dialect, entry: &str, args: &[Text]) {
    runs_any_code(call);
    if is_web_address(entry) {
        call.contacts.url(entry);
        let code = call.around.download();
        call.inline(dialect, &code, args);
    } else if entry.starts_with("npm:") || entry.starts_with("jsr:") {
        load_package(call, entry);
        call.unexplained(args);
    } else {
        script(call, dialect, entry, args);
    }
}

/// `env -S`, which expands `${NAME}` and then reads the words as its own arguments.
fn split_string(call: &mut Call, string: &str, args: &[Text]) {
    let mut pieces = string.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once('}').unwrap_or((piece, ""));
        let value = match &call.around.variable(name)[..] {
            [only] => only.clone(),
            _ => call.around.unknown_output(),
        };
        expanded.extend([&value, after]);
    }
    let expanded = expanded.replace("\\_", " ");
    let mut argv = prefixed(&["env"], &shell_words::split(&expanded).unwrap_or_default());
    argv.extend_from_slice(args);
    call.run(argv);
}

fn is_path(word: &str) -> bool {
    word.starts_with(['.', '/', '~'])
}

/// The name in `@scope/name@1/file`, `alias@npm:name` or `name[extra]==1`, without the version.
fn package_name(spec: &str) -> Text {
    let spec = spec.rsplit_once("npm:").map_or(spec, |(_, name)| name);
    let spec = spec.strip_prefix("jsr:").unwrap_or(spec);
    let ends_name = |&(at, c): &(usize, char)| at > 0 && "@[=<>~! ".contains(c);
    let end = spec.char_indices().find(ends_name);
    let (name, version) = spec.split_at(end.map_or(spec.len(), |(at, _)| at));
    let inner = version.find('/').and_then(|at| version.get(at..));
    [name, inner.unwrap_or_default()].concat()
}

/// Reports a package that is run, and gives its name unless it is given by place.
pub fn load_package(call: &mut Call, spec: &str) -> Option<Text> {
    call.contacts.package(spec);
    if is_path(spec) || spec.contains("://") {
        return None;
    }
    let name = package_name(spec);
    call.module(&name);
    Some(name)
}

pub fn preload(call: &mut Call, dialect: Dialect, spec: &str) {
    let file = spec.strip_prefix("file://").unwrap_or(spec);
    if let Some((_, code)) = spec
        .strip_prefix("data:")
        .and_then(|url| url.split_once(','))
    {
        call.inline(dialect, code, &[]);
    } else if is_path(file) || path::is_rooted(file) {
        call.code(dialect, Code::File(file.to_owned()), &[]);
    } else {
        load_package(call, spec);
    }
}

fn package_program(call: &mut Call, spec: &str, args: &[Text]) {
    if spec.ends_with(".py") {
        return entry(call, Dialect::Python, spec, args);
    }
    // With `--package`, the word is a program's name and no package.
    if call.has_role(Role::Module) || is_path(spec) {
        return call.run(prefixed(&[spec], args));
    }
    let name = load_package(call, spec).unwrap_or_default();
    // A scoped package's program is commonly named after it, or after its scope.
    let program = match name.strip_prefix('@').and_then(|name| name.split_once('/')) {
        Some((scope, "cli" | "test")) => Some(scope).filter(|name| call.catalog.knows(name)),
        Some((_, own)) => Some(own).filter(|name| call.catalog.knows(name)),
        None => Some(name.as_str()).filter(|name| !name.is_empty() && !name.is_wholly_unknown()),
    };
    match program {
        Some(program) => call.run(prefixed(&[program], args)),
        _ => {
            call.unexplained(args);
            runs_any_code(call);
        }
    }
}

fn go_package(call: &mut Call, words: &[Text]) {
    let files = words.iter().take_while(|word| word.ends_with(".go"));
    let mut files: Vec<Text> = files.cloned().collect();
    call.unexplained(words);
    match words.first() {
        Some(_) if !files.is_empty() => {}
        Some(folder) if is_path(folder) || path::is_rooted(folder) => {
            files.push(path::join(folder, "main.go"));
        }
        Some(package) => {
            if package.contains('@') {
                call.contacts.import_path(package);
            }
            call.module(&package_name(package));
        }
        None => {}
    }
    for file in files {
        call.code(Dialect::Other, Code::File(file), &[]);
    }
    call.noisy = true;
}
