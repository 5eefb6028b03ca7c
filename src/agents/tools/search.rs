//! The hosts' search tools, each as the same search by `rg`.

use crate::agents::json::Json;
use crate::model::request::Call;

/// What a search tool does unless its input says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::agents) enum Searcher {
    /// Shows the lines that match. Given a file, it searches the folder that holds it.
    WholeFolder,
    /// Shows the lines that match, in any case.
    AnyCase,
    /// The same, and where few match, the lines around them.
    AddsContext,
    /// Shows the lines, unless `output_mode` asks for less.
    LinesByDefault,
    /// Shows only the names of files, unless `output_mode` asks for more.
    NamesByDefault,
    /// Never shows more than those.
    Names,
}

/// The most lines that Gemini adds on either side of a match.
const ADDED_CONTEXT: u64 = 50;

impl Searcher {
    /// A key that widens the search counts for every host. One that narrows it counts only for
    /// those that obey it, or adding it would hide a file from guard alone.
    pub(super) fn call(self, input: &Json<'_>) -> Result<Call, String> {
        let pattern = input.text("pattern")?.unwrap_or_default();
        // Those that skip hidden files with `rg` fall back on tools that do not.
        let mut options = vec![format!("--regexp={pattern}"), "--hidden".to_owned()];
        let has_keys_of_rg = matches!(self, Self::NamesByDefault | Self::LinesByDefault);
        let is_gemini = self == Self::AddsContext;
        let mode = match (self, input.text("output_mode")?) {
            (Self::NamesByDefault, None) | (Self::Names, _) => "files_with_matches",
            (_, Some(mode)) if has_keys_of_rg => mode,
            (Self::AddsContext, _) if input.is_true("names_only")? => "files_with_matches",
            _ => "content",
        };
        let ignores_case = match self {
            Self::AnyCase | Self::AddsContext | Self::Names => true,
            _ => input.is_true("-i")?,
        };
        let flags = [
            ("--files-with-matches", mode == "files_with_matches"),
            ("--count", mode == "count"),
            ("--ignore-case", ignores_case),
            ("--no-ignore", input.is_true("no_ignore")?),
            ("--multiline", input.is_true("multiline")?),
            ("--multiline-dotall", input.is_true("multiline")?),
        ];
        let given = flags.into_iter().filter(|(_, is_given)| *is_given);
        options.extend(given.map(|(flag, _)| flag.to_owned()));
        // Gemini's other search tool takes the pattern for a regular expression all the same.
        if is_gemini && input.is_true("fixed_strings")? {
            options.push(format!("--regexp={}", regex_lite::escape(pattern)));
        }

        let mut context = if is_gemini { ADDED_CONTEXT } else { 0 };
        for key in ["context", "before", "after", "-A", "-B", "-C"] {
            context = context.max(input.count(key)?);
        }
        options.extend((context > 0).then(|| format!("--context={context}")));

        let (filter_key, path_keys): (_, &[&str]) = match self {
            Self::AddsContext => ("include_pattern", &["dir_path"]),
            Self::WholeFolder | Self::Names => ("include", &["path"]),
            Self::AnyCase => ("glob", &["path"]),
            Self::NamesByDefault | Self::LinesByDefault => ("glob", &["path", "paths"]),
        };
        if let Some(filter) = input.text(filter_key)?.filter(|it| !it.is_empty()) {
            let mut globs = vec![filter];
            if has_keys_of_rg {
                globs.extend(parts_of(filter).filter(|part| *part != filter));
            }
            options.extend(globs.into_iter().map(|glob| format!("--glob={glob}")));
        }
        if has_keys_of_rg {
            let kind = input.text("type")?.filter(|kind| !kind.is_empty());
            options.extend(kind.map(|kind| format!("--type={kind}")));
        }
        options.push("--glob=!.git".to_owned());

        let mut paths = Vec::new();
        for key in path_keys {
            paths.extend(input.texts(key)?.into_iter().map(str::to_owned));
        }
        paths.retain(|path| !path.is_empty());
        if is_gemini {
            paths = super::with_cleaned(paths);
        }
        if self == Self::WholeFolder {
            paths.iter_mut().for_each(|path| path.push_str("/."));
        }
        Ok(Call::Search { options, paths })
    }
}

/// The globs in one text, which Claude parts at blanks, and at commas where there are no braces.
fn parts_of(filter: &str) -> impl Iterator<Item = &str> {
    let parts = filter.split_whitespace().flat_map(|word| {
        let has_braces = word.contains('{') && word.contains('}');
        word.split(move |c| c == ',' && !has_braces)
    });
    parts.filter(|part| !part.is_empty())
}

/// Gemini's `read_many_files`, which shows every file that its globs name.
pub(super) fn of_many_files(input: &Json<'_>) -> Result<Call, String> {
    let is_glob = |text: &str| text.contains(['*', '?', '[', '{', '(']);
    let included = input.texts("include")?;
    if !included.iter().any(|text| is_glob(text)) {
        let files = included.into_iter().map(|file| file.replace('\\', "/"));
        return Ok(Call::Read(files.collect()));
    }
    let mut options = vec!["--regexp=".to_owned(), "--hidden".to_owned()];
    let mut paths = Vec::new();
    for glob in included.into_iter().map(|glob| glob.replace('\\', "/")) {
        let glob = glob.trim_start_matches("./");
        let (path, filter) = if glob.starts_with('/') || glob.contains("..") {
            // `rg` anchors a glob in its own directory only.
            let plain = glob.split_inclusive('/').take_while(|part| !is_glob(part));
            let name = glob.rsplit('/').next().unwrap_or(glob);
            (plain.collect(), name.to_owned())
        } else {
            (".".to_owned(), format!("/{glob}"))
        };
        options.push(format!("--iglob={filter}"));
        paths.extend((!paths.contains(&path)).then_some(path));
    }
    let mut excluded = input.texts("exclude")?;
    if !input.has("useDefaultExcludes") || input.is_true("useDefaultExcludes")? {
        excluded.extend(["**/.env", "**/.git/**", "**/node_modules/**"]);
    }
    options.extend(excluded.into_iter().map(|glob| format!("--iglob=!/{glob}")));
    Ok(Call::Search { options, paths })
}
