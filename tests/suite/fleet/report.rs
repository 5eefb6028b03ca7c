//! `guard report`. `tests/page` opens its page in a browser.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use flate2::write::GzEncoder;

use super::*;
use crate::support::data;

#[track_caller]
fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    let outcome = sandbox.guard(&[&["report", "--json"], args].concat());
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    parse(&outcome.stdout)
}

fn report_of(log: impl AsRef<[u8]>, options: &[&str]) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("log", log);
    report(&sandbox, &[options, &["log"]].concat())
}

fn counts(row: &Value) -> Value {
    ["calls", "denied", "asked", "excused", "logged"]
        .map(|key| row[key].clone())
        .into()
}

/// The counts of each row, by its name.
fn table(rows: &Value) -> Value {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| (row["name"].as_str().unwrap(), counts(row)))
        .collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn it_counts_what_the_hook_logged() {
    let sandbox = logging("mode = 'observe'");
    send(&sandbox, &["ssh db.prod.example"; 3]);
    send(
        &sandbox,
        &[
            "acmectl deploy",
            "psql -h replica.prod.example",
            "make",
            "curl a.example",
        ],
    );
    let found = report(&sandbox, &["--policy", "policy.toml", "log"]);
    assert_eq!(counts(&found), json!([7, 3, 1, 1, 1]));
    assert_eq!([&found["allowed"], &found["observed"]], [1, 4]);
    assert_eq!(
        table(&found["rules"]),
        json!({"production": [4, 3, 0, 1, 0], "deploy": [1, 0, 1, 0, 0], "trial": [1, 0, 0, 0, 1]})
    );
    assert_eq!(
        table(&found["hosts"]),
        json!({
            "db.prod.example": [3, 3, 0, 0, 0],
            "replica.prod.example": [1, 0, 0, 1, 0],
            "a.example": [1, 0, 0, 0, 0],
        })
    );
    assert_eq!(
        table(&found["exceptions"]),
        json!({"production": [1, 0, 0, 1, 0]})
    );
    assert_eq!(table(&found["sessions"]), json!({"s1": [3, 3, 0, 0, 0]}));
    assert_eq!(found["never_fired"], json!(["unused"]));
    let example = &found["rules"][0]["examples"][0];
    assert_eq!(example["command"], "ssh db.prod.example");
    assert_eq!([&example["count"], &example["line"]], [3, 1]);
    // The built-in policy is not the one that wrote this log.
    assert_eq!(report(&sandbox, &["log"])["never_fired"], Value::Null);
}

#[test]
fn a_rule_is_noisy_by_its_count_and_its_share() {
    let denied = |rule, times| record(json!({"verdict": "deny", "rule": rule})).repeat(times);
    let log = denied("a", 30) + &denied("b", 10) + &denied("c", 9);
    assert_eq!(report_of(&log, &[])["noisy"], json!(["a", "b"]));
    assert_eq!(
        report_of(log + &record(json!({})).repeat(2000), &[])["noisy"],
        json!(["a"])
    );
}

#[test]
fn since_takes_a_day_a_time_or_an_age() {
    let now = humantime::format_rfc3339(std::time::SystemTime::now()).to_string();
    let times = [
        "2020-03-01T23:59:59.999Z",
        "2020-03-02T00:00:00.000Z",
        "2020-03-02T12:00:00Z",
        &now,
    ];
    let log = times.map(|time| record(json!({"time": time}))).concat();
    for (since, calls) in [
        ("2020-03-02", 3),
        ("2020-03-02T12:00:00Z", 2),
        ("7d", 1),
        ("9000-01-01", 0),
    ] {
        let found = report_of(&log, &["--since", since]);
        assert_eq!(
            [&found["calls"], &found["before_since"]],
            [calls, 4 - calls],
            "{since}"
        );
    }
    assert_eq!(table(&report_of(&log, &[])["days"])["2020-03-02"][0], 2);
    for unclear in ["02/03/2020", "7", "2020-03-02T12:00:00+02:00"] {
        let outcome = Sandbox::new().guard(&["report", "--since", unclear, "-"]);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("write a day"),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let denial = record(json!({"verdict": "deny", "rule": "r", "command": "é"}));
    let log = record(json!({})) + &denial;
    let clean = report_of(&log, &[]);
    assert_eq!(counts(&clean), json!([2, 1, 0, 0, 0]));
    for saved in [
        format!("\u{FEFF}{log}").into_bytes(),
        log.replace('\n', "\r\n").into_bytes(),
        log.replace('\n', "\r").into_bytes(),
        log.trim_end().into(),
        format!("{log}\n \n").into_bytes(),
        gzip(&log),
        [gzip(&record(json!({}))), gzip(&denial)].concat(),
    ] {
        assert_eq!(report_of(saved, &[]), clean);
    }
    let sandbox = Sandbox::new();
    sandbox.write("log", &log);
    let both = sandbox.guard_with_input(&["report", "--json", "log", "-"], &gzip(&log));
    assert_eq!(parse(&both.stdout)["calls"], 4);
}

#[test]
fn lines_that_cannot_be_read_are_counted() {
    let mut log = (record(json!({})) + "{\"version\":1,\"time\":\"20\n[1]\n").into_bytes();
    log.extend(b"\xff\n");
    for wrong in [
        json!({"version": 2}),
        json!({"verdict": "maybe"}),
        json!({"time": "noon"}),
    ] {
        log.extend(record(wrong).bytes());
    }
    log.extend(record(json!({"added_later": {}})).bytes());
    let found = report_of(log, &[]);
    assert_eq!([&found["calls"], &found["unreadable_lines"]], [2, 6]);
    assert_eq!(found["first_unreadable"], "log:2");
}

#[test]
fn what_is_no_log_is_refused_with_its_cause() {
    let (sandbox, log) = (Sandbox::new(), record(json!({})));
    let utf_16 = format!("\u{FEFF}{log}");
    for (content, options, cause) in [
        (b"ls\n".to_vec(), &[][..], "one JSON object a line"),
        (
            log.replace('Z', "+05:30").into_bytes(),
            &[],
            "`time` is not in UTC",
        ),
        (
            utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            &[],
            "UTF-16",
        ),
        (gzip(&log)[..40].to_vec(), &[], "cannot read log"),
        (
            log.clone().into_bytes(),
            &["missing"],
            "cannot read missing",
        ),
        (
            log.clone().into_bytes(),
            &["--html", "./log"],
            "looks like a log",
        ),
    ] {
        sandbox.write("log", content);
        let outcome = sandbox.guard(&[&["report", "log"], options].concat());
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
    }
    let unread = sandbox.guard_with_input(&["report", "--html", "log", "-"], log.as_bytes());
    assert_eq!(unread.status, 2);
    assert_eq!(read(&sandbox, "log"), log);
}

#[test]
fn the_logs_of_the_first_release_count() {
    let log = fs::read_to_string(data("released/audit.jsonl")).unwrap();
    let found = report_of(&log, &[]);
    assert_eq!(found["calls"], log.lines().count());
    assert_eq!(found["denied"], log.matches(r#""verdict":"deny""#).count());
    assert_eq!(table(&found["rules"])["deploys"], json!([1, 0, 0, 0, 1]));
    let cause = "contacts db.prod.example (it is off limits)";
    let old = record(json!({"verdict": "deny", "rule": "r", "cause": cause, "hosts": null}));
    assert_eq!(
        table(&report_of(old, &[])["hosts"]),
        json!({"db.prod.example": [1, 1, 0, 0, 0]})
    );
}

#[test]
fn a_full_table_keeps_its_weightiest_rows_and_says_what_it_left_out() {
    let mut log = record(json!({"verdict": "deny", "rule": "r", "hosts": ["denied.example"]}));
    log.extend(
        (0..12_000).map(|n| record(json!({"hosts": [format!("h{n}.example"), "busy.example"]}))),
    );
    let found = report_of(log, &[]);
    let (rows, hosts) = (found["hosts"].as_array().unwrap(), table(&found["hosts"]));
    assert!(rows.len() <= 5000);
    assert_eq!(
        [&hosts["busy.example"][0], &hosts["denied.example"][0]],
        [12_000, 1]
    );
    let left_out = 12_002 - rows.len();
    let note = format!(
        "leaves out {},{:03} calls",
        left_out / 1000,
        left_out % 1000
    );
    assert!(
        found["notes"][0].as_str().unwrap().ends_with(&note),
        "{}",
        found["notes"]
    );
}

#[test]
fn logged_text_stays_text_and_is_redacted_again() {
    let (sandbox, text) = (Sandbox::new(), "<x a='\"'>&lt;\u{1b}[2J\u{9b}\u{202e}");
    let command = format!("API_TOKEN=sample-value echo {text}");
    let fields = json!({
        "verdict": "deny", "command": command, "rule": text, "agent": text, "session": text,
        "user": text, "cause": text, "source": text, "hosts": [text], "excused": [text],
    });
    sandbox.write("log", record(fields).repeat(10));
    let summary = sandbox.guard(&["report", "--html", "page", "log"]).stdout;
    let json = sandbox.guard(&["report", "--json", "log"]).stdout;
    let page = read(&sandbox, "page");
    assert_eq!(parse(&json)["rules"][0]["name"], text);
    for output in [&summary, &json, &page] {
        assert!(
            !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{output}"
        );
        assert!(!output.contains("sample-value"));
    }
    assert!(
        !page.contains("<x") && page.contains(r"&lt;x a=&#39;&quot;&#39;&gt;&amp;lt;\u{1b}[2J")
    );
    let mode = fs::metadata(sandbox.directory.join("page"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
}
