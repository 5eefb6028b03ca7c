//! Any payload is a request, a tool that is not judged, or a denial that every host obeys.

#![no_main]

use guard::Request;
use guard::fuzzing::{decode_payload, replies};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match guard_fuzz::within_budget(|| decode_payload(bytes)) {
        Ok(request) => assert!(request.is_none_or(|request| request.directory.starts_with('/'))),
        Err(denial) => {
            guard_fuzz::assert_two_clean_lines(&denial);
            for (stdout, stderr, status) in replies(&denial) {
                let is_json = serde_json::from_str::<Value>(&stdout).is_ok();
                assert!((status == 0 && is_json) || (status == 2 && !stderr.is_empty()));
            }
        }
    }

    // Whatever a command holds, it arrives whole.
    let command = String::from_utf8_lossy(bytes);
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}}).to_string();
    assert_eq!(
        decode_payload(payload.as_bytes()),
        Ok(Some(Request::shell(command, "/app")))
    );
});
