//! The hosts' tools, and the call that each one's input describes.

mod search;
mod write;

use percent_encoding::percent_decode_str;

use super::json::Json;
use crate::model::request::Call;
pub(super) use search::Searcher;
pub(super) use write::Writer;

/// A kind of tool that guard judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    /// Runs `command`.
    Shell,
    /// Runs it in the directory under this key. Only the key that the host obeys may move it.
    ShellIn(&'static str),
    /// Claude's `Monitor`: runs `command`, or opens the WebSocket `ws`.
    Monitor,
    PowerShell,
    Fetch,
    /// Gemini's fetch tool, which finds its URLs in a `prompt`.
    PromptedFetch,
    /// Changes the file that it names, or those in a patch.
    Write(Writer),
    /// Copilot's editor also views files, and is `Edit` to a Claude-style hook.
    Editor,
    /// OpenHands' editor, whose `command` says whether it views, creates or edits.
    CommandedEditor,
    /// Gemini's write tools, which clean up a path before they use it.
    CleaningWrite(Writer),
    /// Shows the file that it names.
    Read,
    CleaningRead,
    ReadMany,
    Search(Searcher),
    /// Shows only the names of files.
    List,
    /// Takes nothing but data, such as a web search or a question to the user. Only its name is judged.
    Inert,
    /// A tool that guard does not know.
    Unknown,
}

impl Tool {
    /// What `input` asks the tool `name` to do, or `None` if no rule could be about that.
    pub(super) fn call(self, name: &str, input: &Json<'_>) -> Result<Option<Call>, String> {
        Ok(Some(match self {
            Self::Shell | Self::ShellIn(_) => shell_call(input)?,
            Self::Monitor => match (input.get("command")?, input.get("ws")?) {
                (_, None) => shell_call(input)?,
                (None, Some(Json::Text(url))) => Call::Fetch(vec![url.to_string()]),
                (None, Some(socket)) => fetch_call(socket, None)?,
                (Some(_), Some(_)) => return Err("the call has both `command` and `ws`".to_owned()),
            },
            Self::PowerShell => Call::ForeignShell {
                language: "PowerShell".to_owned(),
                code: input.text("command")?.ok_or(NO_COMMAND)?.to_owned(),
            },
            Self::Fetch => fetch_call(input, None)?,
            Self::PromptedFetch => fetch_call(input, input.text("prompt")?)?,
            Self::Editor if only_views(input) => Call::Read(read_files(input)?),
            Self::Editor => Writer::Plain.call(input, false)?,
            Self::CommandedEditor => match input.text("command")? {
                Some("view") => Call::Read(read_files(input)?),
                Some("create") => Writer::Plain.call(input, false)?,
                _ => Writer::Showing.call(input, false)?,
            },
            Self::Write(writer) => writer.call(input, false)?,
            Self::CleaningWrite(writer) => writer.call(input, true)?,
            Self::Read => Call::Read(read_files(input)?),
            Self::CleaningRead => Call::Read(with_cleaned(read_files(input)?)),
            Self::ReadMany => search::of_many_files(input)?,
            Self::Search(searcher) => searcher.call(input)?,
            Self::List => return Ok(None),
            Self::Inert => other_call(name, &Json::Null)?,
            Self::Unknown => other_call(name, input)?,
        }))
    }
}

const NO_COMMAND: &str = "the shell call has no `command`";

fn shell_call(input: &Json<'_>) -> Result<Call, String> {
    const MISSHAPEN: &str = "the shell call's `command` is neither a string nor a list of strings";
    let text = |value: &Json<'_>| value.as_text().map(str::to_owned).ok_or(MISSHAPEN);
    Ok(match input.get("command")?.ok_or(NO_COMMAND)? {
        Json::List(words) => Call::Argv(words.iter().map(text).collect::<Result<_, _>>()?),
        command => Call::Shell(text(command)?),
    })
}

fn fetch_call(input: &Json<'_>, prompt: Option<&str>) -> Result<Call, String> {
    let url = input.text("url")?;
    if url.is_none() && prompt.is_none() {
        return Err("the fetch call has no `url`".to_owned());
    }
    let urls = url.into_iter().chain(prompt.into_iter().flat_map(urls_in));
    Ok(Call::Fetch(urls.map(str::to_owned).collect()))
}

/// The URLs in prose. Like Gemini, this splits at JavaScript's white space and looks for `://`.
fn urls_in(prompt: &str) -> impl Iterator<Item = &str> {
    prompt
        .split(|c: char| c == '\u{FEFF}' || (c.is_whitespace() && c != '\u{85}'))
        .filter(|word| word.contains("://"))
        .filter_map(|word| {
            let lower = word.to_ascii_lowercase();
            let start = ["http:", "https:"].map(|scheme| lower.find(scheme));
            word.get(start.into_iter().flatten().min()?..)
        })
        .map(|url| url.trim_end_matches(['.', ',', ';', '!', ')', '>', '"', '\'', '`']))
}

/// Hosts differ in the key, so all count.
fn named_files(input: &Json<'_>) -> Result<Vec<String>, String> {
    let mut files = Vec::new();
    for key in ["file_path", "filePath", "path", "notebook_path"] {
        files.extend(input.text(key)?.map(str::to_owned));
    }
    Ok(files)
}

/// Not every host documents its key. Without a known one, any string may be the file.
fn read_files(input: &Json<'_>) -> Result<Vec<String>, String> {
    let files = named_files(input)?;
    if !files.is_empty() {
        return Ok(files);
    }
    let strings = input.strings()?.into_iter();
    Ok(strings.flat_map(|(_, values)| values).collect())
}

fn other_call(name: &str, input: &Json<'_>) -> Result<Call, String> {
    Ok(Call::Tool {
        name: name.to_owned(),
        arguments: input.strings()?,
    })
}

/// Any other key counts as a write: a tool that has no `command` would ignore `"view"`.
fn only_views(input: &Json<'_>) -> bool {
    let is_for_viewing = |(key, _): &(Json<'_>, Json<'_>)| {
        matches!(key.as_text(), Some("command" | "path" | "view_range"))
    };
    input.is("command", "view")
        && matches!(input, Json::Object(members) if members.iter().all(is_for_viewing))
}

/// Adds what Gemini may make of each path: no NUL, no leading `@`, percent escapes decoded.
fn with_cleaned(mut files: Vec<String>) -> Vec<String> {
    for file in files.clone() {
        let whole = file.replace('\0', "");
        let unmarked = whole
            .strip_prefix('@')
            .map_or(whole.as_str(), |rest| rest.trim_start_matches(['/', '\\']));
        for form in [whole.as_str(), unmarked] {
            let decoded = percent_decode_str(form).decode_utf8_lossy().into_owned();
            if !files.contains(&decoded) {
                files.push(decoded);
            }
        }
    }
    files
}
