//! How many records `guard report` reads in a second, and its memory, also on logs made to exhaust it.

mod support;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::{Duration, UNIX_EPOCH};

use clap::Parser;
use serde_json::{Value, json};
use support::{Common, POLICY, Result, Scratch, argv, quantile};

/// The records in a file. A larger input names the file several times.
const FILE_RECORDS: usize = 200_000;

#[derive(Parser)]
struct Options {
    /// How many records the ordinary input holds, in steps of 200,000
    #[arg(long, default_value_t = 10_000_000)]
    records: usize,
    /// How many times to read each input
    #[arg(long, default_value_t = 3)]
    runs: usize,
    #[command(flatten)]
    common: Common,
}

/// A month of 500 machines, where one call in 25 is denied and one in 10 contacts a host.
fn ordinary(number: usize, commands: &[String]) -> Value {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let time = UNIX_EPOCH + Duration::from_secs(1_772_400_000 + 13 * number as u64);
    let rule = (random.usize(..25) == 0).then(|| format!("rule-{}", random.usize(..40)));
    let host = (random.usize(..10) == 0).then(|| format!("h{}.example", random.usize(..2000)));
    json!({
        "version": 1,
        "time": humantime::format_rfc3339_millis(time).to_string(),
        "agent": random.choice(["claude", "codex", "cursor"]),
        "directory": "/home/agent/project",
        "call": "shell",
        "command": random.choice(commands),
        "verdict": if rule.is_some() { "deny" } else { "allow" },
        "cause": rule.as_ref().map(|_| "contacts db.prod.example (production is off limits)"),
        "source": rule.as_ref().map(|_| "/etc/guard/policy.toml"),
        "rule": rule,
        "logged": [],
        "digest": "f1f255d1".repeat(8),
        "user": format!("user-{}", random.usize(..300)),
        "machine": format!("machine-{}", random.usize(..500)),
        "session": format!("00000000-0000-4000-8000-{:012}", number / 50),
        "hosts": Vec::from_iter(host),
    })
}

/// Every name is new and every text is long, so that each table and example is as large as can be.
fn all_different(number: usize, _: &[String]) -> Value {
    let long = |name: usize| format!("{name:x<260}");
    let time = UNIX_EPOCH + Duration::from_secs(9000 * number as u64);
    // Each table's rows last for a few records, and so fill up with examples of their own.
    let name = |table: usize| long((number + table) / 5);
    json!({
        "version": 1, "time": humantime::format_rfc3339(time).to_string(), "verdict": "deny",
        "call": "shell", "command": long(number).repeat(2), "directory": name(0), "cause": name(0),
        "source": name(0), "rule": name(0), "agent": name(1), "user": name(2), "machine": name(3),
        "session": name(4), "digest": name(0), "hosts": [name(1)], "excused": [name(2)],
        "gave_up": [name(3)],
    })
}

fn main() -> Result<()> {
    if support::started_as_test() {
        return Ok(());
    }
    let options = Options::parse();
    let scratch = Scratch::new()?;
    let guard = scratch.install(&options.common.guard, "guard")?;
    let commands = support::commands(None)?;
    let write = |name, record: fn(usize, &[String]) -> Value| -> Result<String> {
        let mut log = BufWriter::new(File::create(scratch.path(name))?);
        for number in 0..FILE_RECORDS {
            writeln!(log, "{}", record(number, &commands))?;
        }
        log.flush()?;
        Ok(scratch.path(name))
    };
    let plain = write("plain.jsonl", ordinary)?;
    let compressed = scratch.path("plain.jsonl.gz");
    let mut gzip = flate2::write::GzEncoder::new(File::create(&compressed)?, Default::default());
    std::io::copy(&mut File::open(&plain)?, &mut gzip)?;
    gzip.finish()?;
    let copies = options.records.div_ceil(FILE_RECORDS);

    println!("input           records  records/s  peak MB");
    for (name, log, copies) in [
        ("plain", plain, copies),
        ("gzip", compressed, copies),
        ("all different", write("different.jsonl", all_different)?, 1),
    ] {
        let page = scratch.path("report.html");
        let mut report = argv(&[
            &guard, "report", "--json", "--html", &page, "--policy", POLICY,
        ]);
        report.extend(std::iter::repeat_n(log, copies));
        let total = copies * FILE_RECORDS;
        let output = scratch.command(&report, "/dev/null")?.output()?;
        if serde_json::from_slice::<Value>(&output.stdout)?["calls"] != total {
            return Err(format!("not all of {total} records were counted").into());
        }
        let seconds = (0..options.runs).map(|_| Ok(scratch.time(&report, "/dev/null")?.0));
        let rate = total as f64 / quantile(&seconds.collect::<Result<Vec<_>>>()?, 0.5);
        let memory = scratch.peak_memory(&report, "/dev/null")?;
        println!("{name:13} {total:9} {rate:10.0} {memory:8.1}");
    }
    Ok(())
}
