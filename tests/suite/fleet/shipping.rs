//! The manual's settings for rsyslog and logrotate, run against a receiver on loopback.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::*;
use crate::oracle::has_oracle;

const PAGE: &str = include_str!("../../../docs/log.md");
/// Only so that a failure ends.
const PATIENCE: Duration = Duration::from_secs(120);

/// The page's block for `file`, with each of its places changed to one of this test.
fn settings(file: &str, places: &[(&str, &str)]) -> String {
    let block = PAGE
        .split("```")
        .find(|block| block.starts_with(&format!("\n# {file}\n")));
    places
        .iter()
        .fold(block.unwrap().to_owned(), |text, (theirs, ours)| {
            assert!(text.contains(theirs), "{file} has no {theirs}");
            text.replace(theirs, ours)
        })
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn every_record_arrives_whole_across_rotations() {
    let [rsyslogd, logrotate] = ["/usr/sbin/rsyslogd", "/usr/sbin/logrotate"];
    let is_there = [rsyslogd, logrotate]
        .iter()
        .all(|it| Path::new(it).exists());
    if !has_oracle(is_there, "rsyslog and logrotate") {
        return;
    }
    let sandbox = logging("");
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let target = format!(
        r#"target="127.0.0.1" port="{}""#,
        receiver.local_addr().unwrap().port()
    );
    let (log, spool) = (sandbox.write("log", ""), sandbox.home.to_str().unwrap());
    let log = ("/var/log/guard/audit.jsonl", log.as_str());
    let id = |option| {
        String::from_utf8(sandbox.command("id").arg(option).output().unwrap().stdout).unwrap()
    };
    let owner = format!("su {} {}", id("-un").trim(), id("-gn").trim());
    let places = [
        log,
        ("/var/spool/rsyslog", spool),
        (r#"target="logs.corp.example" port="5140""#, &target),
    ];
    let shipping = sandbox.write("ship.conf", settings("/etc/rsyslog.d/guard.conf", &places));
    sandbox.write(
        "rotate.conf",
        settings("/etc/logrotate.d/guard", &[log, ("su agent agent", &owner)]),
    );

    let (sender, received) = mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = BufReader::new(receiver.accept().unwrap().0).lines();
        lines.try_for_each(|line| sender.send(line.ok()?).ok())
    });
    let mut shipper = sandbox.command(rsyslogd);
    shipper.args(["-n", "-i", "NONE", "-f", &shipping]);
    let _shipper = Running(shipper.stdout(Stdio::null()).spawn().unwrap());

    for round in 0..3 {
        let long = format!("echo {round} 'é \"\t{}'", "x".repeat(120_000));
        send(&sandbox, &[&format!("ssh db{round}.prod.example"), &long]);
        for line in read(&sandbox, "log").lines() {
            assert!(
                received.recv_timeout(PATIENCE).unwrap() == line,
                "round {round}"
            );
        }
        let mut rotation = sandbox.command(logrotate);
        rotation.args(["--force", "--state", "state", "rotate.conf"]);
        assert!(rotation.status().unwrap().success());
    }
    let found = sandbox.guard(&["report", "--json", "log", "log.1", "log.2.gz", "log.3.gz"]);
    let found = parse(&found.stdout);
    assert_eq!(
        [
            &found["calls"],
            &found["denied"],
            &found["unreadable_lines"]
        ],
        [6, 3, 0]
    );
}
