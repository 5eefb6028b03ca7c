//! `guard hook` under a large policy, in a large tree, with a long host list and large task files.
//!
//! It exits with 1 if a figure is past its goal.

#[allow(
    dead_code,
    reason = "this measures no memory and brings its own policies"
)]
mod support;

use std::process::ExitCode;

use clap::Parser;
use support::{Common, Result, Scratch, argv, quantile};

/// A tenth of the deadline, and a quarter of it.
const TENTH: f64 = 200.0;
const QUARTER: f64 = 500.0;
const MOST_GROWTH: f64 = 12.0;

/// A task file's name, the command that reads it, its start, and one task with `#` for its number.
const TASK_FILES: [[&str; 4]; 3] = [
    [
        "Makefile",
        "make last",
        "last: t0\n\tcurl db.prod.example\n",
        "V# = value-#\nt#:\n\techo $(V#) > out/#.txt\n",
    ],
    [
        "justfile",
        "just last",
        "last: t0\n    curl db.prod.example\n",
        "v# := 'value-#'\nt#:\n    echo {{v#}} > out/#.txt\n",
    ],
    [
        "Taskfile.yml",
        "task last",
        "version: '3'\ntasks:\n  last:\n    deps: [t0]\n    cmds: [curl db.prod.example]\n",
        "  t#:\n    vars: {V: value-#}\n    cmds:\n      - echo {{.V}} > out/#.txt\n",
    ],
];

#[derive(Parser)]
struct Options {
    /// How many times to run each command
    #[arg(long, default_value_t = 9)]
    runs: usize,
    #[command(flatten)]
    common: Common,
}

struct Bench {
    scratch: Scratch,
    guard: String,
    runs: usize,
    is_past_a_goal: bool,
}

fn main() -> Result<ExitCode> {
    if support::started_as_test() {
        return Ok(ExitCode::SUCCESS);
    }
    let Options { runs, common } = Options::parse();
    let scratch = Scratch::new()?;
    let mut bench = Bench {
        guard: scratch.install(&common.guard, "guard")?,
        scratch,
        runs,
        is_past_a_goal: false,
    };
    bench.task_files()?;
    bench.host_list()?;
    bench.trees()?;
    Ok(ExitCode::from(u8::from(bench.is_past_a_goal)))
}

/// A third each of hosts, commands and `writes`, of which most are relative.
fn rules(count: usize) -> String {
    let rule = |n: usize| {
        let matcher = match (n % 3, n / 3 % 6) {
            (0, _) => format!("hosts = ['db{n}.example', '*.zone{n}.example']"),
            (1, 0) => format!("commands = 'rm --no-preserve-root disk{n}'"),
            (1, _) => format!("commands = 'tool{n} deploy --force'"),
            (_, 0) => format!("writes = '/srv/team{n}/**'"),
            (_, 1) => format!("writes = '**/*.key{n}'"),
            (_, 2) => format!("writes = 'secrets{n}/'"),
            (_, 3) => format!("writes = 'generated{n}/*.js'"),
            (_, 4) => format!("writes = 'lib/config{n}.{{json,yml}}'"),
            _ => format!("writes = '*token{n}*'"),
        };
        format!("[[rule]]\nid = 'r{n}'\n{matcher}\nreason = 'it is off limits'\n")
    };
    "version = 1\n".to_owned() + &(0..count).map(rule).collect::<String>()
}

impl Bench {
    /// The median time in ms of each command under its policy, in turns. A quick refusal for
    /// another reason would flatter the figure, so `rule` must be the one that denies, if any.
    fn medians(&self, rule: Option<&str>, trials: &[(&str, &str)]) -> Result<Vec<f64>> {
        let mut hooks = Vec::new();
        for (at, (policy, command)) in trials.iter().enumerate() {
            let policy = self.scratch.write(&format!("policy{at}.toml"), policy)?;
            let payload = self.scratch.payload(&format!("payload{at}"), command)?;
            let hook = argv(&[&self.guard, "hook", "--policy", &policy]);
            let said = self.scratch.command(&hook, &payload)?.output()?.stderr;
            let said = String::from_utf8_lossy(&said);
            let denier = said.strip_prefix("guard: denied by ");
            if denier.and_then(|rest| rest.split(':').next()) != rule {
                return Err(format!("`{command:.60}` has the wrong verdict: {said}").into());
            }
            hooks.push((hook, payload, Vec::new()));
        }
        for _ in 0..self.runs {
            for (hook, payload, times) in &mut hooks {
                times.push(self.scratch.time(hook, payload)?.0 * 1e3);
            }
        }
        Ok(hooks.iter().map(|hook| quantile(&hook.2, 0.5)).collect())
    }

    fn report(&mut self, name: &str, figure: f64, unit: &str, goal: f64) {
        let mark = if figure > goal { "  PAST THE GOAL" } else { "" };
        self.is_past_a_goal |= figure > goal;
        println!("{name:58} {figure:7.1} {unit:2} (at most {goal}){mark}");
    }

    fn allowed(&mut self, name: &str, policy: &str, command: &str, goal: f64) -> Result<()> {
        let time = self.medians(None, &[(policy, command)])?[0];
        self.report(name, time, "ms", goal);
        Ok(())
    }

    fn fill(&self, folder: &str, files: usize) -> Result<()> {
        for n in 0..files {
            let (package, part) = (n / 100, ["lib", "dist", "src/util", "test"][n % 4]);
            let file = format!("work/{folder}/package-{package}/{part}/module-{n}.js");
            self.scratch.write(&file, "")?;
        }
        Ok(())
    }

    fn trees(&mut self) -> Result<()> {
        self.fill("app", 16_000)?;
        let edit = "cd app && find . -type f -exec sed -i s/a/b/ {} +";
        self.allowed("sed on 16,000 files, 200 rules", &rules(200), edit, QUARTER)?;
        let removal = "find app -type f -exec rm -rf {} +";
        self.allowed(
            "rm -rf on each of 16,000 files, 2,000 rules",
            &rules(2000),
            removal,
            QUARTER,
        )?;
        self.fill("node_modules", 200_000)?;
        self.scratch.write("work/.env", "API_KEY=made-up\n")?;
        let pack = "version = 1\ninclude = ['builtin:secrets']";
        let name = "grep -r in 200,000 files, the secrets pack";
        self.allowed(name, pack, "grep -r x .", TENTH)?;
        let name = "rm -rf of 200,000 files, 2,000 rules";
        self.allowed(name, &rules(2000), "rm -rf node_modules", TENTH)
    }

    fn host_list(&mut self) -> Result<()> {
        let list = (0..1_000_000).map(|n| format!("host-{n}.blocked{}.example\n", n % 977));
        self.scratch.write("hosts.txt", list.collect::<String>())?;
        let listed = "[[rule]]\nid = 'listed'\nhosts_file = 'hosts.txt'\nreason = 'it is listed'";
        let urls: String = (0..100)
            .map(|n| format!(" https://h{n}.example/"))
            .collect();
        let name = "100 hosts, a list of a million, 2,000 rules";
        self.allowed(name, &(rules(2000) + listed), &format!("curl{urls}"), TENTH)
    }

    fn task_files(&mut self) -> Result<()> {
        let policy = "version = 1\n[[rule]]\nid = 'prod'\nhosts = '*.prod.example'\nreason = 'no'";
        for [file, command, start, task] in TASK_FILES {
            let mut commands = Vec::new();
            for count in [0, 200, 2000] {
                let tasks = (0..=count).map(|n| task.replace('#', &n.to_string()));
                let text = start.to_owned() + &tasks.collect::<String>();
                self.scratch.write(&format!("work/{count}/{file}"), text)?;
                commands.push(format!("cd {count} && {command}"));
            }
            let trials: Vec<_> = commands.iter().map(|it| (policy, it.as_str())).collect();
            let [least, small, large] = self.medians(Some("prod"), &trials)?[..] else {
                return Err("a trial is missing".into());
            };
            // The cost of starting would hide the growth.
            let name =
                format!("{file}, 200 to 2,000 tasks: {small:.1} to {large:.1} ms, less {least:.1}");
            self.report(&name, (large - least) / (small - least), "x", MOST_GROWTH);
        }
        Ok(())
    }
}
