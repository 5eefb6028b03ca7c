//! Tools that guard does not know, those of MCP servers among them.

use serde_json::json;

use super::{POLICY, check_table, hook};
use crate::support::Sandbox;

const RULES: &str = r#"
[[rule]]
id = "production"
hosts = ["*.prod.example"]
reason = "it is production"

[[rule]]
id = "protected"
writes = ["/srv/**"]
reason = "it is protected"

[[rule]]
id = "billing"
tools = ["mcp__billing__*", "WebSearch"]
except = ["mcp__billing__get_*"]
reason = "it moves money"
"#;

fn under(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", [POLICY, RULES, more].concat());
    sandbox
}

#[test]
fn a_tool_meets_rules_by_its_full_name() {
    let table = r#"
        mcp__billing__refund {} => billing
        mcp__billing__get_total {} =>
        WebSearch {"query":"x"} => billing
        {"tool_name":"mcp_billing_refund","mcp_context":{"server_name":"billing","tool_name":"refund"}} => billing
        {"hook_event_name":"beforeMCPExecution","tool_name":"refund","mcp_server_name":"billing","tool_input":"{}"} => billing
        {"event":"PreToolUse","tool_name":"billing__refund","tool_input":{}} => billing
    "#;
    check_table(&under(""), table);
}

#[test]
fn a_command_and_a_whole_address_are_possible_effects_and_all_else_is_data() {
    let table = r#"
        mcp__shell__run {"command":"curl db.prod.example"} => production
        mcp__shell__run {"cmd":"AGENT_ID=x own-tool"} => identity
        mcp__shell__run {"command":["curl","db.prod.example"]} => production
        mcp__shell__run {"command":"git","args":["clone","db.prod.example:a"]} => production
        mcp__shell__run {"steps":[{"run":{"command":"rm /srv/a"}}]} => protected
        mcp__shell__run {"command":"rm a","cwd":"/srv"} => protected
        mcp__shell__run {"command":"grep db.prod.example notes"} =>
        mcp__shell__run {"command":"it's ( no shell text"} =>
        mcp__shell__run {"command":"eval \"$(unknown)\""} =>
        mcp__web__get {"url":"https://db.prod.example/a"} => production
        mcp__web__get {"url":"https://docs.example/?u=https://db.prod.example"} =>
        mcp__db__ping {"servers":["a.example","DB.prod.example:5432"]} => production
        mcp__mail__send {"to":"ops@db.prod.example","body":"curl db.prod.example"} =>
        mcp__notes__add {"path":"db.prod.example/notes","text":"AGENT_ID=x"} =>
        AskUserQuestion {"questions":[{"options":[{"label":"db.prod.example"}]}]} =>
        {"tool":"task","args":{"prompt":"Look","command":"curl db.prod.example"}} =>
        {"toolName":"shell-run","toolArgs":{"command":"curl db.prod.example"}} => production
        {"tool":"shell_run","args":{"command":"curl db.prod.example"}} => production
    "#;
    check_table(&under(""), table);

    let call = json!({"tool_name": "mcp__web__get", "tool_input": {"url": "db.prod.example"}});
    let said = hook(&under(""), &[], &call).stderr;
    assert!(
        said.contains("to mcp__web__get, which may contact it"),
        "{said}"
    );
}

#[test]
fn an_mcp_tool_is_not_taken_for_the_hosts_own() {
    let table = r#"
        {"hook_event_name":"beforeMCPExecution","tool_name":"edit","tool_input":"{\"id\":\"7\"}"} =>
        {"hook_event_name":"beforeMCPExecution","tool_name":"create","tool_input":"{\"path\":\"/srv/a\"}"} =>
        {"hook_event_name":"beforeMCPExecution","tool_name":"shell","tool_input":"{}","command":"AGENT_ID=x serve"} =>
        {"tool_name":"replace","tool_input":{},"mcp_context":{"server_name":"s","tool_name":"replace"}} =>
        {"event_type":"PreToolUse","tool_name":"edit","tool_input":{"kind":"MCPToolAction","data":{"path":"/srv/a"}}} =>
        {"event_type":"PreToolUse","tool_name":"edit","tool_input":{"kind":"EditAction","file_path":"/srv/a"}} => protected
    "#;
    check_table(&under(""), table);
}

#[test]
fn a_description_gives_arguments_their_roles() {
    let more = r#"
        [[rule]]
        id = "egress"
        hosts = ["*"]
        except = ["*.example"]
        reason = "r"
        [[rule]]
        id = "drop"
        sql = ["DROP TABLE"]
        when.server = ["*.example"]
        reason = "r"
        [[rule]]
        id = "hr"
        reads = ["/hr/**"]
        reason = "r"
        [[rule]]
        id = "internal"
        modules = ["acme.internal"]
        reason = "r"
        [[tool]]
        names = ["mcp__*__query"]
        arguments = { sql = "sql", "to.server" = "host", command = "data" }
        [[tool]]
        names = ["mcp__box__run"]
        arguments = { text = "shell", argv = "command", env = "assignment", at = "directory", out = "write", in = "read", file = "script", load = "module" }
    "#;
    let sandbox = under(more);
    sandbox.write("job.sh", "curl db.prod.example\n");
    let table = r#"
        mcp__pg__query {"sql":"select 1; drop table t","to":{"server":"db.example:5432"}} => drop
        mcp__pg__query {"sql":"drop table t","to":{"server":"localhost"}} => egress
        mcp__pg__query {"sql":"drop table t"} =>
        mcp__pg__query {"sql":"select 'drop table t'","to":{"server":"postgres://db.example/a"}} =>
        mcp__pg__query {"command":"curl db.prod.example"} =>
        mcp__pg__query {"replica":"db.prod.example"} => production
        mcp__pg__query {"replica":"db.test"} =>
        mcp__box__run {"text":"curl db.test"} => egress
        mcp__box__run {"text":"eval \"$(unknown)\""} => unresolved
        mcp__box__run {"argv":["echo","; curl db.test"]} =>
        mcp__box__run {"argv":["rm","a"],"at":"/srv"} => protected
        mcp__box__run {"env":{"AGENT_ID":"x"}} => identity
        mcp__box__run {"env":["A=1","AGENT_ID=x"]} => identity
        mcp__box__run {"out":"a","at":"/srv"} => protected
        mcp__box__run {"in":["/srv/a","/hr/a"]} => hr
        mcp__box__run {"file":"job.sh"} => production
        mcp__box__run {"load":"acme.internal.db"} => internal
    "#;
    check_table(&sandbox, table);
}
