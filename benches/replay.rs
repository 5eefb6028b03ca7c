//! How many commands `guard replay` judges in a second, and its memory at ten times the input.

mod support;

use std::path::PathBuf;

use clap::Parser;
use serde_json::{Value, json};
use support::{Common, POLICY, Result, Scratch, argv, quantile};

#[derive(Parser)]
struct Options {
    /// JSON Lines with a `command` in each [default: a small built-in sample]
    commands: Option<PathBuf>,
    /// How many commands the smaller input holds [default: all, and at least 5,000]
    #[arg(long)]
    count: Option<usize>,
    /// How many times to replay each input
    #[arg(long, default_value_t = 3)]
    runs: usize,
    #[command(flatten)]
    common: Common,
}

fn main() -> Result<()> {
    if support::started_as_test() {
        return Ok(());
    }
    let options = Options::parse();
    let scratch = Scratch::new()?;
    let guard = scratch.install(&options.common.guard, "guard")?;
    let replay = argv(&[&guard, "replay", "--json", "--policy", POLICY, "-"]);
    let commands = support::commands(options.commands.as_deref())?;
    let count = options.count.unwrap_or(commands.len().max(5000));
    let lines: String = (commands.iter().cycle().take(count))
        .map(|command| format!("{}\n", json!({"command": command})))
        .collect();

    println!("input  commands  denied  commands/s  peak MB");
    for scale in [1, 10] {
        let input = scratch.write("input.jsonl", lines.repeat(scale))?;
        let output = scratch.command(&replay, &input)?.output()?;
        let report: Value = serde_json::from_slice(&output.stdout)?;
        let total = count * scale;
        if report["commands"] != total {
            return Err(format!("not all of {total} commands were judged: {report}").into());
        }
        let seconds = (0..options.runs).map(|_| Ok(scratch.time(&replay, &input)?.0));
        let rate = total as f64 / quantile(&seconds.collect::<Result<Vec<_>>>()?, 0.5);
        let memory = scratch.peak_memory(&replay, &input)?;
        let denied = report["denied"].to_string();
        println!("{scale:4}x {total:9} {denied:>7} {rate:11.0} {memory:8.1}");
    }
    Ok(())
}
