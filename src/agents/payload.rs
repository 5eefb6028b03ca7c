//! Finding the tool, its input and its directory in any host's payload.

use super::json::{Json, without_lone_surrogates};
use super::tools::Tool;
use crate::path;
use crate::request::Request;
use crate::verdict::Denial;

/// The request in a hook payload, or `None` for a tool that guard does not judge.
/// `own_directory` is asked only if the payload gives no absolute directory.
pub(crate) fn decode(
    payload: &[u8],
    own_directory: &dyn Fn() -> String,
) -> Result<Option<Request>, Denial> {
    let text = String::from_utf8_lossy(payload);
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
    read(&without_lone_surrogates(text), own_directory).map_err(|cause| {
        Denial::error(
            &cause,
            "try the call again; if it fails the same way, ask the operator to run `guard doctor`",
        )
    })
}

fn read(text: &str, own_directory: &dyn Fn() -> String) -> Result<Option<Request>, String> {
    if text.trim_ascii().is_empty() {
        return Err("the payload is empty".to_owned());
    }
    let payload =
        Json::parse(text).map_err(|error| format!("the payload is not valid JSON: {error}"))?;
    let Some((tool, input)) = tool_call(&payload)? else {
        return Ok(None);
    };
    // Copilot may send its arguments as JSON inside a string.
    let inner_text = input.as_text().map(without_lone_surrogates);
    let inner = inner_text.as_ref().and_then(|text| Json::parse(text).ok());
    let input = inner.as_ref().unwrap_or(input);

    let Some(call) = tool.call(input)? else {
        return Ok(None);
    };
    let directory = match tool.directory(input)? {
        Some(named) if named.starts_with('/') => named.to_owned(),
        Some(named) => path::absolute(&session_directory(&payload, own_directory)?, named),
        None => session_directory(&payload, own_directory)?,
    };
    Ok(Some(Request::new(call, directory)))
}

/// The tool that is called and its input, unless guard does not judge that tool.
fn tool_call<'p, 'a>(payload: &'p Json<'a>) -> Result<Option<(Tool, &'p Json<'a>)>, String> {
    let names = (
        payload.text("tool_name")?,
        payload.text("toolName")?,
        payload.text("tool")?,
    );
    let (tool, input_key) = match names {
        (Some(name), None, None) => (Tool::named(name), "tool_input"),
        (None, Some(name), None) => (Tool::named(name), "toolArgs"),
        (None, None, Some(name)) => (Tool::named_by_opencode(name), "args"),
        (None, None, None) if is_cursor_shell_event(payload)? => {
            return Ok(Some((Tool::SHELL, payload)));
        }
        (None, None, None) => return Err("the payload is no known agent's tool call".to_owned()),
        _ => return Err("the payload names more than one tool".to_owned()),
    };
    let Some(tool) = tool else { return Ok(None) };
    Ok(Some((tool, payload.get(input_key)?.unwrap_or(&Json::Null))))
}

fn is_cursor_shell_event(payload: &Json<'_>) -> Result<bool, String> {
    Ok(payload.text("hook_event_name")? == Some("beforeShellExecution"))
}

/// Where the agent stands, before the call's own directory argument.
fn session_directory(
    payload: &Json<'_>,
    own_directory: &dyn Fn() -> String,
) -> Result<String, String> {
    let first_root = match payload.get("workspace_roots")? {
        Some(Json::List(roots)) => roots.first().and_then(Json::as_text),
        _ => None,
    };
    let named = [payload.text("cwd")?, payload.text("directory")?, first_root]
        .into_iter()
        .flatten()
        .find(|directory| !directory.is_empty());
    Ok(match named {
        Some(directory) if directory.starts_with('/') => directory.to_owned(),
        Some(directory) => path::absolute(&own_directory(), directory),
        None => own_directory(),
    })
}
