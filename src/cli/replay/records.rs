//! The calls in one line of JSON: an audit record, a command, a hook payload or a transcript's event.

use serde_json::{Value, json};

use super::Past;
use crate::agents;
use crate::cli::audit::Record;
use crate::model::path;
use crate::model::request::{Call, Request};

/// The calls in `line`, if it can be read. An event that moves the session changes `directory`.
pub(super) fn calls(line: &str, directory: &mut String) -> Option<Vec<Past>> {
    let value: Value = serde_json::from_str(&agents::without_lone_surrogates(line)).ok()?;
    let has = |key| value.get(key).is_some();
    if has("version") && has("verdict") && has("call") {
        let record: Record = serde_json::from_value(value).ok()?;
        let (request, recorded) = record.into_request()?;
        let recorded = Some(recorded);
        return Some(vec![Past { request, recorded }]);
    }
    let requests = if has("command") || value.is_string() {
        let command = value.get("command").unwrap_or(&value);
        shell(command, &named_directory(&value, directory))?
    } else if let Some(kind) = value["type"].as_str() {
        event(kind, &value, directory)?
    } else {
        Vec::from_iter(agents::decode(line.as_bytes(), &|| directory.clone()).ok()?)
    };
    Some(requests.into_iter().map(Past::from).collect())
}

/// The directory that `object` names, as seen from the session's.
fn named_directory(object: &Value, session: &str) -> String {
    let keys = ["workdir", "working_directory", "cwd", "directory"];
    let named = keys.into_iter().find_map(|key| object[key].as_str());
    named.map_or(session.to_owned(), |named| path::absolute(session, named))
}

fn shell(command: &Value, directory: &str) -> Option<Vec<Request>> {
    let call = match command {
        Value::String(text) => Call::Shell(text.clone()),
        _ => Call::Argv(serde_json::from_value(command.clone()).ok()?),
    };
    Some(vec![Request::new(call, directory)])
}

/// A tool call, read as the hook would have read it.
fn tool(name: &Value, input: &Value, directory: &str) -> Option<Vec<Request>> {
    let payload = json!({"tool_name": name, "tool_input": input}).to_string();
    let request = agents::decode(payload.as_bytes(), &|| directory.to_owned()).ok()?;
    Some(Vec::from_iter(request))
}

/// An event in a transcript. Most are prose and results, which hold no call.
fn event(kind: &str, event: &Value, directory: &mut String) -> Option<Vec<Request>> {
    match kind {
        // Claude Code
        "assistant" => {
            *directory = named_directory(event, directory);
            let blocks = event["message"]["content"].as_array().into_iter().flatten();
            let calls: Option<Vec<_>> = blocks
                .filter(|block| block["type"] == "tool_use")
                .map(|block| tool(&block["name"], &block["input"], directory))
                .collect();
            Some(calls?.concat())
        }
        // Codex's session files, whose items once stood without the wrapper
        "session_meta" | "turn_context" => {
            *directory = named_directory(&event["payload"], directory);
            Some(Vec::new())
        }
        "response_item" => codex_item(&event["payload"], directory),
        // `codex exec --json`
        "item.completed" if event["item"]["type"] == "command_execution" => {
            shell(&event["item"]["command"], directory)
        }
        _ => codex_item(event, directory),
    }
}

fn codex_item(item: &Value, directory: &str) -> Option<Vec<Request>> {
    let run = |arguments: &Value| {
        let command = arguments.get("cmd").or(arguments.get("command"))?;
        shell(command, &named_directory(arguments, directory))
    };
    let arguments = || {
        let text = agents::without_lone_surrogates(item["arguments"].as_str()?);
        serde_json::from_str::<Value>(&text).ok()
    };
    match (item["type"].as_str()?, item["name"].as_str()) {
        ("local_shell_call", _) => run(&item["action"]),
        ("function_call", Some("exec_command" | "shell" | "shell_command" | "container.exec")) => {
            run(&arguments()?)
        }
        ("function_call", _) => tool(&item["name"], &arguments()?, directory),
        // In code mode the commands are computed by JavaScript.
        ("custom_tool_call", Some("exec")) => None,
        ("custom_tool_call", _) => tool(&item["name"], &json!({"input": item["input"]}), directory),
        _ => Some(Vec::new()),
    }
}
