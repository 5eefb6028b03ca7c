//! The hosts' read and search tools meet `reads` and `secrets`, and no other rule.

use super::check_table;
use crate::support::Sandbox;

fn project(rules: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", format!("version = 1\n{rules}"));
    sandbox.write(".env", "PORT=80\nAPI_TOKEN=made-up-value\n");
    sandbox.write("hr/pay.csv", "name,amount\n");
    sandbox.write("src/main.py", "API_TOKEN = None\n");
    sandbox.write(sandbox.home.join(".key"), "made-up-key\n");
    sandbox
}

const RULES: &str = r#"
[[rule]]
id = "hr"
reads = ["**/hr/**"]
reason = "personnel files"

[[rule]]
id = "secret"
secrets = ["**/.env", "~/.key"]
reason = "it is secret"
"#;

#[test]
fn every_hosts_read_tool_is_judged() {
    let table = r#"
        Read {"file_path":"src/main.py"} =>
        Read {"file_path":"hr/pay.csv"} => hr
        Read {"file_path":".env","limit":1} => secret
        Read {"file_path":" ~/.key"} => secret
        Read {"file_path":"-"} =>
        view_image {"path":"hr/pay.csv"} => hr
        read_file {"file_path":"@.env"} => secret
        read_many_files {"include":["src/main.py",".env"]} => secret
        read_many_files {"include":["**/*.csv"]} => hr
        read_many_files {"include":["src/**"]} =>
        read_many_files {"include":[".*"]} =>
        read_many_files {"include":[".*"],"useDefaultExcludes":false} => secret
        {"toolName":"view","toolArgs":{"path":".env"}} => secret
        {"toolName":"view","toolArgs":{"path":"."}} =>
        {"toolName":"str_replace_editor","toolArgs":{"command":"view","path":".env"}} => secret
        {"tool":"read","args":{"filePath":".env"}} => secret
        {"hook_event_name":"beforeReadFile","file_path":".env","content":"x"} => secret
        {"event_type":"PreToolUse","tool_name":"file_editor","tool_input":{"command":"view","path":".env"}} => secret
        {"event":"PreToolUse","tool_name":"read_image","tool_input":{"source":"hr/pay.csv"}} => hr
        Glob {"pattern":"**/*","path":"hr"} =>
        Write {"file_path":".env","content":"A=1"} =>
    "#;
    check_table(&project(RULES), table);
}

#[test]
fn a_search_is_denied_only_for_what_it_would_open_or_show() {
    let table = r#"
        Grep {"pattern":"TOKEN","glob":"!hr","output_mode":"content"} => secret
        Grep {"pattern":"token","glob":"!hr","output_mode":"content","-i":true} => secret
        Grep {"pattern":"token","glob":"!hr","output_mode":"content"} =>
        Grep {"pattern":"TOKEN","glob":"!hr"} =>
        Grep {"pattern":"TOKEN","path":".env","output_mode":"count"} =>
        Grep {"pattern":"TOKEN","path":"src","output_mode":"content"} =>
        Grep {"pattern":"TOKEN","glob":"*.py","output_mode":"content"} =>
        Grep {"pattern":"TOKEN","type":"py","path":"src","output_mode":"content"} =>
        Grep {"pattern":"TOKEN","glob":"*.py,.env","output_mode":"content"} => secret
        Grep {"pattern":"^PORT","path":".env","output_mode":"content"} =>
        Grep {"pattern":"^PORT","path":".env","output_mode":"content","-A":1} => secret
        Grep {"pattern":".","path":"~/.key","output_mode":"content"} => secret
        Grep {"pattern":"x"} => hr
        grep_search {"pattern":"^port","include_pattern":".env"} => secret
        grep_search {"pattern":"token","include_pattern":".env","names_only":true} =>
        grep_search {"pattern":"token","dir_path":"src"} =>
        {"toolName":"grep","toolArgs":{"pattern":"x","paths":["src","hr"]}} => hr
        {"tool":"grep","args":{"pattern":"TOKEN","include":".env"}} => secret
        {"tool":"grep","args":{"pattern":"TOKEN","include":"*.py"}} =>
        {"tool":"grep","args":{"pattern":"TOKEN","path":"src"}} =>
        {"tool":"grep","args":{"pattern":"TOKEN","path":"src/main.py"}} =>
        {"tool":"grep","args":{"pattern":"TOKEN","path":"policy.toml","include":"!hr"}} => secret
        {"tool":"grep","args":{"pattern":"TOKEN","path":"missing","include":"!hr"}} => secret
    "#;
    check_table(&project(RULES), table);
}

#[test]
fn an_edit_tool_reads_if_it_answers_with_the_lines_around_its_change() {
    let table = r#"
        Edit {"file_path":".env","old_string":"80"} =>
        replace {"file_path":".env","old_string":"80"} => secret
        replace {"file_path":"hr/pay.csv","old_string":"name"} => hr
        replace {"file_path":"src/.env","old_string":""} =>
        write_file {"file_path":".env"} =>
        {"event_type":"PreToolUse","tool_name":"file_editor","tool_input":{"command":"insert","path":".env"}} => secret
        {"event_type":"PreToolUse","tool_name":"file_editor","tool_input":{"command":"create","path":".env"}} =>
    "#;
    check_table(&project(RULES), table);
}

#[test]
fn a_tool_runs_no_command_and_its_pattern_is_data() {
    let rules = r#"
        [[rule]]
        id = "commands"
        commands = ["cat", "rg"]
        reason = "r"
        [[rule]]
        id = "hosts"
        hosts = ["*", "db.example"]
        reason = "r"
    "#;
    let table = r#"
        Bash {"command":"cat .env"} => commands
        Read {"file_path":".env"} =>
        Grep {"pattern":"https://db.example/","type":"https://db.example/"} =>
        Grep {"pattern":"x","path":"--pre=curl db.example"} =>
    "#;
    check_table(&project(rules), table);
}
