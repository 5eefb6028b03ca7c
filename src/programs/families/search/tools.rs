//! What the options of each search tool come to.

use super::lines::{LinePicker, Syntax};
use super::places::{Places, is_included};
use super::*;
use crate::formats::ignore::steps;
use crate::formats::regex::compile;

/// What a search prints.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Report {
    Lines,
    /// The names of the files that match.
    Names,
    /// Counts, or nothing.
    Facts,
}

struct Search<'a> {
    picker: LinePicker,
    paths: Vec<&'a str>,
    report: Report,
    /// Whether lines are labelled with their file, if the options say.
    labels: Option<bool>,
}

impl<'a> Search<'a> {
    /// Reads the options that all these tools share, under grep's names.
    fn new(call: &mut Call<'a>, syntax: Syntax) -> Self {
        let mut paths = call.operands();
        let mut patterns: Vec<Text> = call.values(opt!("grep -e")).map(Text::from).collect();
        if !call.has(opt!("grep -e -f")) && !paths.is_empty() {
            patterns.push(paths.remove(0).to_owned());
        }
        for file in call.values(opt!("grep -f")) {
            let contents = if call.follows_secrets() {
                call.read(file)
            } else {
                Vec::new()
            };
            patterns.extend(contents.is_empty().then(|| text::UNKNOWN.to_string()));
            patterns.extend(
                contents
                    .iter()
                    .map(|it| it.trim_end_matches('\n').to_owned()),
            );
        }
        let count = |options| {
            call.value(options)
                .map(|n| n.parse().unwrap_or(usize::MAX / 2))
        };
        let picker = LinePicker {
            patterns: patterns.join("\n"),
            syntax: if call.has(opt!("grep -F")) {
                Syntax::Fixed
            } else {
                syntax
            },
            any_case: call.has(opt!("grep -i")),
            is_inverted: call.has(opt!("grep -v")),
            whole_words: call.has(opt!("grep -w")),
            whole_lines: call.has(opt!("grep -x")),
            only_matches: call.has(opt!("grep -o")),
            before: count(opt!("grep -B -C -NUMBER")).unwrap_or(0),
            after: count(opt!("grep -A -C -NUMBER")).unwrap_or(0),
            most: count(opt!("grep -m")),
            numbers: call.has(opt!("grep -n")),
            ..LinePicker::default()
        };
        let report = match (call.has(opt!("grep -q -c -L")), call.has(opt!("grep -l"))) {
            (true, _) => Report::Facts,
            (_, true) => Report::Names,
            _ => Report::Lines,
        };
        let labels = call
            .given(opt!("grep -h -H"))
            .last()
            .map(|it| it.is(opt!("grep -H")));
        Self {
            picker,
            paths,
            report,
            labels,
        }
    }

    /// With no path, these tools search their input if they are given any, or else this folder.
    fn start_here(&mut self, call: &mut Call) {
        if self.paths.is_empty() && !call.around.is_fed() {
            self.paths.push(".");
        }
    }

    fn with_smart_case(&mut self) {
        let mut escapes = self.picker.patterns.split('\\').enumerate();
        let has_capital =
            |(at, part): (usize, &str)| part.chars().skip(at.min(1)).any(char::is_uppercase);
        self.picker.any_case |= !escapes.any(has_capital);
    }

    /// Searches each path, and in a folder the files that it `takes`, given the folder and the path below.
    fn run(self, call: &mut Call, mut takes: impl FnMut(&mut Call, &str, &str) -> bool) {
        if self.report == Report::Lines {
            if !self.picker.is_inverted {
                call.shows_text(self.picker.patterns.clone(), Form::Changed);
            }
            call.shows_text(
                self.picker.replacement.clone().unwrap_or_default(),
                Form::Changed,
            );
        }
        let is_implied = self.paths == ["."] && call.operands().last() != Some(&".");
        let mut names = Vec::new();
        for &path in if self.paths.is_empty() {
            &["-"]
        } else {
            &self.paths[..]
        } {
            for file in call.files_in(path, |call, below| takes(call, path, below)) {
                let is_named = file == path;
                match self.report {
                    // What is sought in a folder is not taken for a secret just because it is unknown.
                    _ if !is_named && !self.picker.patterns.is_known() => {}
                    Report::Lines => {
                        let has_label = self.labels.unwrap_or(!is_named || self.paths.len() > 1);
                        let name = file
                            .strip_prefix("./")
                            .filter(|_| is_implied)
                            .unwrap_or(&file);
                        let label = has_label.then(|| name.shown().into_owned());
                        let picker = LinePicker {
                            label,
                            ..self.picker.clone()
                        };
                        call.shows_filtered(&[&file], move |text| picker.pick(text));
                    }
                    Report::Names if !is_named && self.finds_any(call, &file) => names.push(file),
                    _ => {}
                }
            }
        }
        print_among_others(call, &names);
    }

    fn finds_any(&self, call: &mut Call, file: &str) -> bool {
        let content = call.secrets_of(&[file]);
        let finds = |text: &Text| {
            self.picker
                .pick(text)
                .is_some_and(|lines| !lines.is_empty())
        };
        text::has_secret(&content) && call.around.settle(&content).iter().any(finds)
    }
}

fn print_among_others(call: &mut Call, names: &[Text]) {
    let is_for_xargs = (call.options()).any(|it| matches!(it.name.as_deref(), Some("-0" | "-Z")));
    call.print_among_others(names, is_for_xargs);
}

pub fn grep(call: &mut Call) {
    let syntax = match (call.has(opt!("grep -P")), call.has(opt!("grep -E"))) {
        (true, _) => Syntax::Perl,
        (_, true) => Syntax::Extended,
        _ => Syntax::Basic,
    };
    let mut search = Search::new(call, syntax);
    search.picker.is_one_record = call.has(opt!("grep -z"));
    if print_exactly(call, &search) || !call.follows_files() {
        return;
    }
    let recurses = call.has(opt!("grep -r")) || call.value(opt!("grep -d")) == Some("recurse");
    if search.paths.is_empty() && recurses {
        search.paths.push(".");
    }
    let mut filters = Vec::new();
    for item in call.given(opt!("grep --include --exclude --exclude-from")) {
        let value = item.value.unwrap_or_default();
        match item.is(opt!("grep --exclude-from")) {
            true => filters.extend(
                call.read(value)
                    .concat()
                    .lines()
                    .map(|it| (it.into(), false)),
            ),
            false => filters.push((value.into(), item.is(opt!("grep --include")))),
        }
    }
    let skipped = call.values(opt!("grep --exclude-dir"));
    let skipped: Vec<_> = skipped
        .map(|it| (it.trim_end_matches('/').into(), false))
        .collect();
    let had_paths = !search.paths.is_empty();
    search.paths.retain(|&path| match call.is_folder(path) {
        true => recurses,
        false => !path.is_known() || is_included(&filters, path::base_name(path)),
    });
    if had_paths && search.paths.is_empty() {
        return;
    }
    search.run(call, |_, _, below| {
        steps(below).all(|(step, is_folder)| {
            is_included(
                if is_folder { &skipped } else { &filters },
                path::base_name(step),
            )
        })
    });
}

/// Prints what a plain grep does, for every rule to see. Says whether that leaves nothing to follow.
fn print_exactly(call: &mut Call, search: &Search) -> bool {
    let Search { picker, paths, .. } = search;
    let is_one_file = paths.iter().all(|file| file.is_known()) && paths.len() <= 1;
    let only_counts = call.has_only(opt!("grep -c -e -E -F -G -P -v -i -x -w -s -a"));
    let has_labels = paths.len() > 1 && search.labels.is_none();
    if call.has(opt!("grep -q")) {
        call.print(Text::new());
    } else if call.has(opt!("grep -c")) && only_counts && is_one_file {
        call.print(format!("{}\n", text::NUMBER));
    } else if call.has_only(opt!("grep -e -E -F -G -P -v -i -x -w -o -m -s -h -a"))
        && !has_labels
        && picker.is_exact()
        && !call.has(opt!("zgrep --decompress"))
    {
        if paths.is_empty() && call.print_kept_results(|| picker.line_test()) {
            return true;
        }
        paths.iter().for_each(|file| call.opens(file));
        let picker = picker.clone();
        call.print_transformed(paths, move |text| picker.pick(text));
        return true;
    }
    false
}

pub fn ripgrep(call: &mut Call) {
    if !call.follows_files() {
        return;
    }
    let mut places = ripgrep_places(call);
    if call.has(opt!("rg --files")) {
        let (folders, mut names) = (call.operands(), Vec::new());
        for &folder in if folders.is_empty() {
            &["."]
        } else {
            &folders[..]
        } {
            let files = call.covered_in(folder).into_iter();
            let taken = files.filter(|(_, below)| places.takes(call, folder, below));
            names.extend(taken.map(|(file, _)| file));
        }
        return print_among_others(call, &names);
    }
    let mut search = Search::new(call, Syntax::Perl);
    if call.has(opt!("rg --files-without-match")) {
        search.report = Report::Facts;
    }
    search.labels = search
        .labels
        .or(call.has(opt!("rg --no-filename")).then_some(false));
    search.picker.spans_lines = call.has(opt!("rg -U"));
    search.picker.is_one_record = call.has(opt!("rg --null-data"));
    search.picker.replacement = call.value(opt!("rg --replace")).map(Text::from);
    if call.has(opt!("rg --multiline-dotall")) && search.picker.syntax == Syntax::Perl {
        search.picker.patterns.insert_str(0, "(?s)");
    }
    if call.has(opt!("rg -S")) {
        search.with_smart_case();
    }
    if call.has(opt!("rg --passthru")) {
        search.picker.patterns += "\n^";
    }
    search.start_here(call);
    search.run(call, |call, folder, below| {
        places.takes(call, folder, below)
    });
}

fn ripgrep_places(call: &Call) -> Places {
    let freedom = call.given(opt!("rg -u")).count();
    let obeys = freedom == 0 && !call.has(opt!("rg --no-ignore"));
    let mut places = Places {
        any_case: call.has(opt!("rg --iglob --glob-case-insensitive")),
        ignores: Ignores {
            own: match obeys && !call.has(opt!("rg --no-ignore-dot")) {
                true => &[".rgignore", ".ignore"],
                false => &[],
            },
            obeys_git: obeys && !call.has(opt!("rg --no-ignore-vcs")),
            needs_no_repository: call.has(opt!("rg --no-require-git")),
            skips_parents: call.has(opt!("rg --no-ignore-parent")),
            ..Ignores::default()
        },
        skips_hidden: freedom < 2 && !call.has(opt!("rg --hidden")),
        deepest: call.value(opt!("rg -d")).and_then(|n| n.parse().ok()),
        ..Places::default()
    };
    for glob in call.values(opt!("rg -g --iglob")) {
        match places.any_case {
            true => places.add_glob(&glob.to_lowercase()),
            false => places.add_glob(glob),
        }
    }
    for item in call.given(opt!("rg -t -T")) {
        let name = item.value.unwrap_or_default();
        let added = call
            .values(opt!("rg --type-add"))
            .filter_map(|it| it.strip_prefix(name)?.strip_prefix(':'));
        let sign = if item.is(opt!("rg -t")) { "" } else { "!" };
        added.for_each(|glob| places.types.add(&[sign, glob].concat()));
        places.add_type(name, sign.is_empty());
    }
    places
}

pub fn silver_searcher(call: &mut Call) {
    if !call.follows_files() || call.has(opt!("ag --filename-pattern")) {
        return;
    }
    let obeys = !call.has(opt!("ag -u --all-types"));
    let mut places = Places {
        ignores: Ignores {
            own: if obeys { &[".ignore"] } else { &[] },
            obeys_git: obeys && !call.has(opt!("ag -U")),
            needs_no_repository: true,
            ..Ignores::default()
        },
        skips_hidden: !call.has(opt!("ag -u --hidden")),
        paths: call
            .value(opt!("ag --file-search-regex"))
            .and_then(|it| compile(it, false).ok()),
        ..Places::default()
    };
    (call.values(opt!("ag --ignore"))).for_each(|glob| places.add_glob(&format!("!{glob}")));
    let mut search = Search::new(call, Syntax::Perl);
    if !call.has(opt!("ag --case-sensitive")) {
        search.with_smart_case();
    }
    search_by_types(call, search, places);
}

/// ack looks into hidden and ignored files, but not into the folders of tools.
pub fn ack(call: &mut Call) {
    if !call.follows_files() || call.has(opt!("ack --files")) {
        return;
    }
    let mut places = Places::default();
    for folder in call
        .values(opt!("ack --ignore-dir"))
        .chain([".git", "node_modules"])
    {
        places.add_glob(&format!("!{folder}/"));
    }
    (call.values(opt!("ack -t"))).for_each(|name| places.add_type(name, true));
    let mut search = Search::new(call, Syntax::Perl);
    if call.has(opt!("ack -S")) {
        search.with_smart_case();
    }
    search_by_types(call, search, places);
}

/// ag and ack take the name of a type as an option, and give two lines around a match unless told.
fn search_by_types(call: &mut Call, mut search: Search, mut places: Places) {
    let names = call
        .options()
        .filter_map(|item| item.name.as_deref()?.strip_prefix("--"));
    let types = "python js ts json yaml toml xml ini shell sql markdown java rust go ruby php html css cc cpp";
    names
        .filter(|name| has_word(types, name))
        .for_each(|name| places.add_type(name, true));
    for item in call
        .given(opt!("grep -A -B -C"))
        .filter(|item| item.value.is_none())
    {
        let given = search
            .paths
            .first()
            .and(search.picker.patterns.parse().ok());
        if given.is_some() {
            search.picker.patterns = search.paths.remove(0).to_owned();
        }
        let count = given.unwrap_or(2);
        search.picker.before += if item.is(opt!("grep -A")) { 0 } else { count };
        search.picker.after += if item.is(opt!("grep -B")) { 0 } else { count };
    }
    if call.has(opt!("ack --passthru")) {
        search.picker.patterns += "\n^";
    }
    search.start_here(call);
    search.run(call, |call, folder, below| {
        places.takes(call, folder, below)
    });
}
