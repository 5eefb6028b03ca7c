//! Finding the tool, its input and its directory in any host's payload.

use std::borrow::Cow;

use super::hosts::{Agent, Host};
use super::json::{Json, without_lone_surrogates};
use super::tools::Tool;
use crate::model::path;
use crate::model::request::Request;
use crate::verdict::Denial;

/// What a host has sent to its hook.
pub(crate) struct Payload {
    /// `None` for a call that no rule could be about.
    pub request: Result<Option<Request>, Denial>,
    pub session: Option<String>,
    /// Whether the sender would hold the call until a person has agreed.
    pub may_ask: bool,
}

impl Payload {
    /// Reads what the hook of `agent` was sent.
    /// `own_directory` is asked only if the payload gives no absolute directory.
    pub(crate) fn read(
        bytes: &[u8],
        agent: Option<Agent>,
        own_directory: &dyn Fn() -> String,
    ) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let text = without_lone_surrogates(text.strip_prefix('\u{FEFF}').unwrap_or(&text));
        if text.trim_ascii().is_empty() {
            return Self::refused(unreadable("the payload is empty".to_owned()));
        }
        let payload = match parse(&text) {
            Ok(payload) => payload,
            Err(cause) => return Self::refused(unreadable(cause)),
        };
        let session = ["session_id", "sessionId", "sessionID", "conversation_id"]
            .into_iter()
            .find_map(|key| payload.text(key).ok()?);
        let asking = agent.and_then(|agent| agent.host().asking.as_ref());
        Self {
            request: request_in(&payload, agent, own_directory).map_err(unreadable),
            session: session.map(str::to_owned),
            may_ask: asking.is_some_and(|asking| (asking.is_obeyed)(&payload)),
        }
    }

    pub(crate) fn refused(denial: Denial) -> Self {
        Self {
            request: Err(denial),
            session: None,
            may_ask: false,
        }
    }
}

/// The request in any host's payload.
pub(crate) fn decode(
    payload: &[u8],
    own_directory: &dyn Fn() -> String,
) -> Result<Option<Request>, Denial> {
    Payload::read(payload, None, own_directory).request
}

fn unreadable(cause: String) -> Denial {
    Denial::error(
        &cause,
        "try the call again; if it fails the same way, ask the operator to run `guard doctor`",
    )
}

fn request_in(
    payload: &Json<'_>,
    agent: Option<Agent>,
    own_directory: &dyn Fn() -> String,
) -> Result<Option<Request>, String> {
    let (name, tool, input) = tool_call(payload, agent)?;
    // Copilot and Cursor may send the arguments as JSON inside a string.
    let inner_text = (input.as_text())
        .filter(|text| text.trim_ascii_start().starts_with('{'))
        .map(without_lone_surrogates);
    let inner = match inner_text.as_deref().map(parse) {
        // A tool may take free text that only starts like JSON.
        Some(Err(_)) if tool == Tool::Unknown => None,
        inner => inner.transpose()?,
    };
    let input = inner.as_ref().unwrap_or(input);

    let Some(call) = tool.call(&name, input)? else {
        return Ok(None);
    };
    let named = match tool {
        Tool::ShellIn(key) => input.text(key)?,
        _ => None,
    };
    let directory = match named {
        // Hosts resolve `..` as text, before the system follows any link.
        Some(named) if named.starts_with('/') => path::normalise(named),
        Some(named) => path::absolute(&session_directory(payload, own_directory)?, named),
        None => session_directory(payload, own_directory)?,
    };
    let mut request = Request::new(call, directory);
    request.agent = agent.map(|agent| agent.name().to_owned());
    Ok(Some(request))
}

fn parse(text: &str) -> Result<Json<'_>, String> {
    Json::parse(text).map_err(|error| format!("the payload is not valid JSON: {error}"))
}

/// The name and kind of the tool that is called, and its input.
fn tool_call<'p, 'a>(
    payload: &'p Json<'a>,
    agent: Option<Agent>,
) -> Result<(Cow<'p, str>, Tool, &'p Json<'a>), String> {
    let names = (
        payload.text("tool_name")?,
        payload.text("toolName")?,
        payload.text("tool")?,
    );
    let (name, input_key) = match names {
        (Some(name), None, None) => (name, "tool_input"),
        (None, Some(name), None) => (name, "toolArgs"),
        (None, None, Some(name)) => (name, "args"),
        // Some of Cursor's events name no tool.
        (None, None, None) => {
            let tool = match payload.text("hook_event_name")? {
                Some("beforeShellExecution") => Tool::Shell,
                Some("beforeReadFile" | "beforeTabFileRead") => Tool::Read,
                _ => return Err("the payload is no known agent's tool call".to_owned()),
            };
            return Ok(("".into(), tool, payload));
        }
        _ => return Err("the payload names more than one tool".to_owned()),
    };
    let input = payload.get(input_key)?.unwrap_or(&Json::Null);
    if let Some((name, input)) = mcp_call(payload, name, input)? {
        return Ok((name, Tool::Unknown, input));
    }
    let sender = Host::all().find(|host| host.sends.is_some_and(|sends| sends(payload)));
    let own = match sender {
        Some(host) => host.tool(name),
        None => (agent.map(Agent::host).into_iter())
            .chain(Host::all())
            .filter(|host| host.sends.is_none())
            .find_map(|host| host.tool(name)),
    };
    // Goose joins an extension and its tool as the others do, but without their prefix.
    let is_joined = own.is_none() && name.contains("__") && !name.starts_with(MCP);
    let name = match is_joined {
        true => [MCP, name].concat().into(),
        false => name.into(),
    };
    Ok((name, own.unwrap_or(Tool::Unknown), input))
}

const MCP: &str = "mcp__";

/// The full name and the arguments, if more than its name says that a tool is an MCP server's.
fn mcp_call<'p, 'a>(
    payload: &'p Json<'a>,
    name: &'p str,
    input: &'p Json<'a>,
) -> Result<Option<(Cow<'p, str>, &'p Json<'a>)>, String> {
    let (server, tool) = if let Some(context) = payload.get("mcp_context")? {
        let tool = context.text("tool_name")?;
        (context.text("server_name")?, tool.unwrap_or(name))
    } else if let Some(server) = payload.get("mcp_server")? {
        (server.text("name")?, name)
    } else if payload.is("hook_event_name", "beforeMCPExecution") {
        (payload.text("mcp_server_name")?, name)
    } else if payload.has("event_type") && input.is("kind", "MCPToolAction") {
        let arguments = input.get("data")?.unwrap_or(&Json::Null);
        return Ok(Some((name.into(), arguments)));
    } else {
        return Ok(None);
    };
    let is_whole = payload.has("mcp_server") && name.starts_with(MCP);
    let name = match server.filter(|_| !is_whole) {
        Some(server) => format!("{MCP}{server}__{tool}").into(),
        None => name.into(),
    };
    Ok(Some((name, input)))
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
    let [cwd, directory, working] =
        ["cwd", "directory", "working_dir"].map(|key| payload.text(key));
    let candidates = [cwd?, directory?, working?, first_root];
    let named = candidates.into_iter().flatten().find(|at| !at.is_empty());
    Ok(match named {
        Some(directory) if directory.starts_with('/') => directory.to_owned(),
        Some(directory) => path::absolute(&own_directory(), directory),
        None => own_directory(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::request::Call;

    fn decoded(payload: impl AsRef<[u8]>) -> Result<Option<Request>, Denial> {
        decode(payload.as_ref(), &|| "/own".to_owned())
    }

    /// The rows of a table, each a payload and what is expected of it. `TOOL INPUT` stands for a
    /// call in `/app`.
    fn rows(table: &str) -> impl Iterator<Item = (String, &str)> {
        table.trim().lines().map(|row| {
            let (payload, expected) = row.trim().split_once(" => ").unwrap();
            match payload.split_once(' ') {
                Some((tool, input)) if !tool.starts_with('{') => {
                    (with_input(tool, input), expected)
                }
                _ => (payload.to_owned(), expected),
            }
        })
    }

    fn with_input(tool: &str, input: &str) -> String {
        format!(r#"{{"tool_name":"{tool}","tool_input":{input},"cwd":"/app"}}"#)
    }

    #[test]
    fn the_directory_is_the_one_that_the_host_would_use() {
        let table = r#"
            {"tool_name":"Bash","tool_input":{"command":"ls"}} => /own
            {"tool_name":"Bash","tool_input":{"command":"ls"},"cwd":"a"} => /own/a
            {"toolName":"bash","toolArgs":{"command":"ls","workdir":"/x"},"cwd":"/a"} => /a
            {"toolName":"bash","toolArgs":"{\"command\":\"ls\"}","cwd":"/a"} => /a
            {"tool":"bash","args":{"command":"ls","workdir":"../b"},"directory":"/a"} => /b
            {"hook_event_name":"beforeShellExecution","command":"ls","cwd":"","workspace_roots":["/a"]} => /a
            {"event":"PreToolUse","tool_name":"shell","tool_input":{"command":"ls","workdir":"/x"},"working_dir":"/a"} => /a
            {"event_type":"PreToolUse","tool_name":"terminal","tool_input":{"command":"ls"},"working_dir":"/a"} => /a
            run_shell_command {"command":"ls","dir_path":"/l/../b"} => /b
            Shell {"command":"ls","working_directory":"b"} => /app/b
        "#;
        for (payload, directory) in rows(table) {
            let request = Request::shell("ls", directory);
            assert_eq!(decoded(&payload), Ok(Some(request)), "{payload}");
        }
    }

    #[test]
    fn bad_encodings_read_as_the_replacement_character() {
        for payload in [
            &br#"{"tool_name":"Bash","tool_input":{"command":"a\ud800"}}"#[..],
            br#"{"toolName":"bash","toolArgs":"{\"command\":\"a\\udc00\"}"}"#,
            b"\xEF\xBB\xBF{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"a\xFF\"}}",
        ] {
            assert_eq!(
                decoded(payload),
                Ok(Some(Request::shell("a\u{FFFD}", "/own")))
            );
        }
    }

    #[test]
    fn each_tool_gives_its_kind_of_call() {
        // OpenCode needs no space after a patch's colon.
        let table = r#"
            Bash {"command":["ls","a b"]} => Argv(["ls", "a b"])
            web_fetch {"prompt":"see (HTTP://a.example), b.example\ufeffhttps://c.example/?u=http://d"} => Fetch(["HTTP://a.example", "https://c.example/?u=http://d"])
            web_fetch {"prompt":"https://a.example\u0085@b.example"} => Fetch(["https://a.example\u{85}@b.example"])
            write_file {"file_path":"@/a%2Fb"} => Write(["@/a%2Fb", "@/a/b", "a/b"])
            apply_patch {"patchText":"*** Delete File:a: b"} => Edit { files: ["a: b"], removed: ["a: b"], shown: [] }
            replace {"file_path":"a","old_string":"b"} => Edit { files: ["a"], removed: [], shown: ["a"] }
            replace {"file_path":"a","old_string":""} => Write(["a"])
            Write {"file_path":"a%2Fb"} => Write(["a%2Fb"])
            Edit {"command":"view","path":"a","file_path":"b"} => Write(["b", "a"])
        "#;
        for (payload, call) in rows(table) {
            let request = decoded(payload).unwrap().unwrap();
            assert_eq!(format!("{:?}", request.call), call);
            assert_eq!(request.directory, "/app");
        }
    }

    #[test]
    fn a_read_or_search_tool_gives_what_it_would_show() {
        let table = r#"
            Read {"file_path":"a","pages":"1"} => Read(["a"])
            Read {"target_file":"a"} => Read(["a"])
            read_file {"file_path":"@a"} => Read(["@a", "a"])
            str_replace_editor {"command":"view","path":"a"} => Read(["a"])
            {"hook_event_name":"beforeReadFile","file_path":"a","content":"b"} => Read(["a"])
            {"event_type":"PreToolUse","tool_name":"file_editor","tool_input":{"command":"view","path":"a","old_str":null,"kind":"k"}} => Read(["a"])
            read_many_files {"include":["a","b"]} => Read(["a", "b"])
            Grep {"pattern":"-x"} => --regexp=-x --hidden --files-with-matches --glob=!.git --
            Grep {"pattern":"x","output_mode":"content","-i":"true","-A":2,"-B":"3","path":"p"} => --regexp=x --hidden --ignore-case --context=3 --glob=!.git -- p
            grep {"pattern":"x","output_mode":"count","glob":"a,b","type":"js","paths":["p","q"]} => --regexp=x --hidden --count --glob=a,b --glob=a --glob=b --type=js --glob=!.git -- p q
            grep_search {"pattern":"x","dir_path":"p","glob":"a","output_mode":"count"} => --regexp=x --hidden --ignore-case --context=50 --glob=!.git -- p
            {"tool":"grep","args":{"pattern":"x","include":"a,b","type":"js","output_mode":"count"}} => --regexp=x --hidden --glob=a,b --glob=!.git --
            read_many_files {"include":["*.md","/a/b/*.c"],"useDefaultExcludes":false} => --regexp= --hidden --iglob=/*.md --iglob=*.c -- . /a/b/
        "#;
        for (payload, expected) in rows(table) {
            let shown = match decoded(&payload).unwrap().unwrap().call {
                Call::Search { options, paths } => {
                    [options, vec!["--".into()], paths].concat().join(" ")
                }
                call => format!("{call:?}"),
            };
            assert_eq!(shown, expected, "{payload}");
        }
        assert_eq!(decoded(with_input("Glob", r#"{"pattern":"*"}"#)), Ok(None));
    }

    #[test]
    fn any_other_tool_gives_its_name_and_strings() {
        let table = r#"
            mcp__db__run {"command":"a","command":"b","n":1} => mcp__db__run [("command", ["a"]), ("command", ["b"])]
            mcp__db__run {"a":{"b":[{"c":{"d":["x","y"]}},[["z"]]]}} => mcp__db__run [("a.b.c.d", ["x", "y"]), ("a.b", ["z"])]
            WebSearch {"query":"a.example"} => WebSearch []
            {"tool":"create","args":{}} => create []
            {"tool_name":"note","tool_input":"{ so"} => note [("", ["{ so"])]
            {"tool_name":"mcp_my_db_edit","mcp_context":{"server_name":"my_db","tool_name":"edit"}} => mcp__my_db__edit []
            {"tool_name":"mcp__plugin_p_db__edit","mcp_server":{"name":"plugin:p:db"}} => mcp__plugin_p_db__edit []
            {"hook_event_name":"beforeMCPExecution","tool_name":"shell","mcp_server_name":"s","command":"npx s","tool_input":"{\"a\":\"b\"}"} => mcp__s__shell [("a", ["b"])]
            {"hook_event_name":"beforeMCPExecution","tool_name":"edit"} => edit []
            {"event_type":"PreToolUse","tool_name":"edit","tool_input":{"data":{"a":"b"},"kind":"MCPToolAction"}} => edit [("a", ["b"])]
            {"event":"PreToolUse","tool_name":"db__shell"} => mcp__db__shell []
        "#;
        for (payload, expected) in rows(table) {
            let Call::Tool { name, arguments } = decoded(&payload).unwrap().unwrap().call else {
                panic!("{payload}")
            };
            assert_eq!(format!("{name} {arguments:?}"), expected);
        }
        let deep = ["[".repeat(100), "]".repeat(100)].concat();
        let denial = decoded(with_input("mcp__db__run", &deep)).unwrap_err();
        assert!(denial.message.contains("nested too deeply"));
    }

    #[test]
    fn the_hooks_own_host_decides_what_a_shared_name_means() {
        let input = r#"{"command":"ls","dir_path":"g","directory":"q"}"#;
        let payload = with_input("run_shell_command", input);
        for (agent, directory) in [(Agent::Gemini, "/app/g"), (Agent::Qwen, "/app/q")] {
            let read = Payload::read(payload.as_bytes(), Some(agent), &String::new);
            let expected = Request::shell("ls", directory).by_agent(agent.name());
            assert_eq!(read.request, Ok(Some(expected)));
        }
    }

    #[test]
    fn what_cannot_be_read_is_an_error_that_names_the_cause() {
        let table = r#"
            {"tool_name":"Read" => not valid JSON
            {"tool_name":"Read"} {} => not valid JSON
            [] => no known agent's
            {} => no known agent's
            {"tool_name":1} => `tool_name` is not a string
            {"tool_name":"Bash"} => no `command`
            {"tool_name":"Read","tool_n\u0061me":"Bash"} => `tool_name` twice
            {"tool_name":"Read","toolName":"bash"} => more than one tool
            {"toolName":"bash","toolArgs":"ls"} => no `command`
            {"toolName":"edit","toolArgs":"{\"path\":"} => not valid JSON
            Bash {"command":"a","command":"b"} => `command` twice
            Bash {"command":null} => no `command`
            Bash {"command":["ls",1]} => neither a string nor
            Monitor {"command":"a","ws":{"url":"b"}} => both
            WebFetch {} => no `url`
            Write {} => names no file
        "#;
        for (payload, cause) in rows(table).chain([(" \n".to_owned(), "is empty")]) {
            let Denial { rule, message, .. } = decoded(&payload).unwrap_err();
            assert_eq!(rule, "error");
            assert!(message.contains(cause), "{payload}: {message}");
        }
    }
}
