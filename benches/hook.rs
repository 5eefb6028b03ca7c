//! The time of whole `guard hook` processes, in units of an empty static Rust program.
//!
//! For each command, every contestant runs once, in a new random order, so that all of them
//! meet the same noise.

mod support;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::{Parser, ValueEnum};
use support::{Common, POLICY, Result, Scratch, argv, quantile};

const PEERS: [&str; 2] = ["cc-toolgate", "longline"];
const ISOLATED: &str = "GUARD_BENCH_ISOLATED";
const WARM_UP_RUNS: usize = 20;
/// How often memory is measured for a contestant that always gets the same payload.
const FIXED_MEMORY_RUNS: usize = 100;

#[derive(Parser)]
struct Options {
    /// JSON Lines with a `command` in each [default: a small built-in sample]
    commands: Option<PathBuf>,
    /// How many commands to draw [default: all, and at least 500]
    #[arg(long)]
    count: Option<usize>,
    /// What to measure beside the empty static program [default: everything]
    #[arg(long, value_delimiter = ',')]
    variants: Vec<Variant>,
    /// Other guard binaries, to measure in the variants `policy` and `default`
    #[arg(long, value_name = "FILE")]
    baseline: Vec<PathBuf>,
    /// Judges each command in the folder here that its `source` names, and leaves out those with none
    #[arg(long, value_name = "FOLDER")]
    checkouts: Option<PathBuf>,
    /// Writes each program in pieces of this size, as an unpacker does [default: in one piece]
    #[arg(long, value_name = "BYTES")]
    pieces: Option<NonZeroUsize>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Variant {
    /// An empty program that is linked dynamically
    Dynamic,
    /// tests/data/policy.toml
    Policy,
    /// The built-in policy
    Default,
    /// `builtin:recommended`
    Recommended,
    /// tests/data/policy.toml with `--agent claude`
    Agent,
    /// A `hosts_file` of 100,000 names, for commands with and without a host
    HostsFile,
    /// 200 rules
    Rules,
    /// A locked policy
    Lock,
    /// An audit log
    Log,
    /// Other guards that are on PATH
    Peers,
}

struct Contestant {
    name: String,
    argv: Vec<String>,
    /// The payload that it gets instead of each command's.
    fixed_payload: Option<String>,
    seconds: Vec<f64>,
    denials: usize,
}

impl Contestant {
    fn new(name: &str, words: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            argv: argv(words),
            fixed_payload: None,
            seconds: Vec::new(),
            denials: 0,
        }
    }

    fn run(&mut self, scratch: &Scratch, payload: &str) -> Result<()> {
        let payload = self.fixed_payload.as_deref().unwrap_or(payload);
        let (seconds, status) = scratch.time(&self.argv, payload)?;
        self.seconds.push(seconds);
        self.denials += usize::from(status != Some(0));
        Ok(())
    }

    fn peak_memory(&self, scratch: &Scratch, commands: &[(String, PathBuf)]) -> Result<f64> {
        let mut peak = f64::NAN;
        let runs = self
            .fixed_payload
            .as_ref()
            .map_or(commands.len(), |_| FIXED_MEMORY_RUNS);
        for (command, directory) in commands.iter().take(runs) {
            let payload = scratch.payload_in(directory, "payload.json", command)?;
            let payload = self.fixed_payload.as_ref().unwrap_or(&payload);
            peak = peak.max(scratch.peak_memory(&self.argv, payload)?);
        }
        Ok(peak)
    }
}

fn main() -> Result<()> {
    if support::started_as_test() {
        return Ok(());
    }
    let mut options = Options::parse();
    if options.variants.is_empty() {
        options.variants = Variant::value_variants().to_vec();
    }
    let has_peers = PEERS.into_iter().any(|peer| on_path(peer).is_some());
    if has_peers && options.variants.contains(&Variant::Peers) && env::var_os(ISOLATED).is_none() {
        if offline()
            .arg("true")
            .status()
            .is_ok_and(|status| status.success())
        {
            let again = offline()
                .arg(env::current_exe()?)
                .args(env::args_os().skip(1))
                .status()?;
            std::process::exit(again.code().unwrap_or(1));
        }
        eprintln!("`unshare` cannot cut off the network here, so other guards are left out");
        options
            .variants
            .retain(|variant| *variant != Variant::Peers);
    }
    measure(&options)
}

fn offline() -> Command {
    let mut unshare = Command::new("unshare");
    unshare
        .args(["--map-root-user", "--net"])
        .env(ISOLATED, "1");
    unshare
}

fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

fn measure(options: &Options) -> Result<()> {
    let scratch = Scratch::new()?;
    let guard = scratch.install(&options.common.guard, "bin/guard")?;
    let mut field = vec![empty_program(&scratch, "static", "+crt-static")?];
    for &variant in &options.variants {
        field.extend(contestants(variant, &scratch, &guard)?);
        let is_compared = matches!(variant, Variant::Policy | Variant::Default);
        for binary in options.baseline.iter().filter(|_| is_compared) {
            let name = binary.file_name().unwrap_or_default().to_string_lossy();
            let baseline = scratch.install(binary, &format!("baselines/{name}/guard"))?;
            for mut contestant in contestants(variant, &scratch, &baseline)? {
                contestant.name = contestant.name.replace("guard", &name);
                field.push(contestant);
            }
        }
    }
    if let Some(size) = options.pieces {
        (field.iter()).try_for_each(|contestant| rewrite(&contestant.argv[0], size))?;
    }
    warm_up(&field, &scratch)?;

    let mut random = fastrand::Rng::with_seed(1);
    let mut commands = requests(options, &scratch)?;
    random.shuffle(&mut commands);
    let count = options.count.unwrap_or(commands.len().max(500));
    let mut order: Vec<usize> = (0..field.len()).collect();
    for (command, directory) in commands.iter().cycle().take(count) {
        let payload = scratch.payload_in(directory, "payload.json", command)?;
        random.shuffle(&mut order);
        for &index in &order {
            field[index].run(&scratch, &payload)?;
        }
    }
    commands.truncate(count);
    report(&field, &scratch, &commands)
}

/// The page cache keeps a file in pieces no larger than it was written in.
fn rewrite(program: &str, size: NonZeroUsize) -> Result<()> {
    let content = fs::read(program)?;
    let mut file = fs::File::create(program)?;
    Ok((content.chunks(size.get())).try_for_each(|piece| file.write_all(piece))?)
}

/// Each command, with the directory that it is judged in.
fn requests(options: &Options, scratch: &Scratch) -> Result<Vec<(String, PathBuf)>> {
    let commands = support::commands(options.commands.as_deref())?.into_iter();
    let (Some(checkouts), Some(file)) = (&options.checkouts, &options.commands) else {
        let empty = PathBuf::from(scratch.path("work"));
        return Ok(commands.map(|command| (command, empty.clone())).collect());
    };
    let mut requests = Vec::new();
    for (command, line) in commands.zip(fs::read_to_string(file)?.lines()) {
        let record: serde_json::Value = serde_json::from_str(line)?;
        let source = record["source"].as_str().ok_or("a line has no `source`")?;
        let checkout = checkouts.join(source).canonicalize();
        requests.extend(checkout.map(|directory| (command, directory)));
    }
    Ok(requests)
}

/// Also makes sure that nobody is quick only because it fails.
fn warm_up(field: &[Contestant], scratch: &Scratch) -> Result<()> {
    let payload = scratch.payload("payload.json", "ls")?;
    for contestant in field.iter().cycle().take(field.len() * WARM_UP_RUNS) {
        let payload = contestant.fixed_payload.as_ref().unwrap_or(&payload);
        let output = scratch.command(&contestant.argv, payload)?.output()?;
        if !output.status.success() || output.stderr.starts_with(b"guard:") {
            return Err(format!("{} fails: {output:?}", contestant.name).into());
        }
    }
    Ok(())
}

fn report(field: &[Contestant], scratch: &Scratch, commands: &[(String, PathBuf)]) -> Result<()> {
    let unit = quantile(&field[0].seconds, 0.5);
    let runs = field[0].seconds.len();
    println!("{runs} runs each; 1.00 is {:.0} µs\n", unit * 1e6);
    println!("{:36} median     p99   p99.9  peak MB  status not 0", "");
    for contestant in field {
        let [median, p99, p999] =
            [0.5, 0.99, 0.999].map(|share| quantile(&contestant.seconds, share) / unit);
        let memory = contestant.peak_memory(scratch, commands)?;
        let Contestant { name, denials, .. } = contestant;
        println!("{name:36} {median:6.2} {p99:7.2} {p999:7.2} {memory:8.1} {denials:13}");
    }
    Ok(())
}

fn contestants(variant: Variant, scratch: &Scratch, guard: &str) -> Result<Vec<Contestant>> {
    let hook = |name, policy: &str| Contestant::new(name, &[guard, "hook", "--policy", policy]);
    let shared = fs::read_to_string(POLICY)?;
    let plain = scratch.write("plain/policy.toml", &shared)?;
    Ok(vec![match variant {
        Variant::Dynamic => empty_program(scratch, "dynamic", "-crt-static")?,
        Variant::Policy => hook("guard, policy.toml", &plain),
        Variant::Default if Path::new("/etc/guard/policy.toml").exists() => {
            return Err("/etc/guard/policy.toml hides the default policy".into());
        }
        Variant::Default => Contestant::new("guard, default policy", &[guard, "hook"]),
        Variant::Recommended => {
            let policy = "version = 1\ninclude = ['builtin:recommended']\n";
            hook(
                "guard, recommended",
                &scratch.write("packs/policy.toml", policy)?,
            )
        }
        Variant::Agent => {
            let words = [guard, "hook", "--agent", "claude", "--policy", &plain];
            Contestant::new("guard, --agent claude", &words)
        }
        Variant::Rules => hook(
            "guard, 200 rules",
            &scratch.write("many/policy.toml", many_rules())?,
        ),
        Variant::Lock => {
            let policy = scratch.write("locked/policy.toml", &shared)?;
            scratch.time(&argv(&[guard, "lock", "--policy", &policy]), "/dev/null")?;
            if fs::read_dir(scratch.path("locked"))?.count() < 2 {
                return Err("`guard lock` wrote no lock".into());
            }
            hook("guard, lock", &policy)
        }
        Variant::Log => {
            let logging = format!("log = {:?}\n{shared}", scratch.path("audit.jsonl"));
            hook(
                "guard, log",
                &scratch.write("logging/policy.toml", logging)?,
            )
        }
        Variant::HostsFile => return with_hosts_file(scratch, guard, &shared, &plain),
        Variant::Peers => return peers(scratch),
    }])
}

/// Two fixed commands, each with and without the list.
fn with_hosts_file(
    scratch: &Scratch,
    guard: &str,
    shared: &str,
    plain: &str,
) -> Result<Vec<Contestant>> {
    let names: String = (0..100_000)
        .map(|n| format!("host{n}.zone{}.example\n", n % 97))
        .collect();
    scratch.write("listed/hosts.txt", names)?;
    let rule = "[[rule]]\nid = 'listed'\nhosts_file = 'hosts.txt'\nreason = 'it is on the list'";
    let listed = scratch.write("listed/policy.toml", format!("{shared}\n{rule}\n"))?;
    let mut field = Vec::new();
    for (kind, command) in [
        ("no host", "ls -la src"),
        ("a host", "curl -s https://docs.example/"),
    ] {
        for (list, policy) in [("no list", plain), ("100,000 names", &listed)] {
            let name = format!("guard, {kind}, {list}");
            field.push(Contestant {
                fixed_payload: Some(scratch.payload(kind, command)?),
                ..Contestant::new(&name, &[guard, "hook", "--policy", policy])
            });
        }
    }
    Ok(field)
}

fn many_rules() -> String {
    let rule = |n: usize| {
        let matcher = match n % 6 {
            0 => format!("modules = ['team{n}.internal']"),
            1 => format!("scripts = ['**/team{n}/private/**']"),
            2 => format!("variables = ['TEAM{n}_*']"),
            3 => format!("hosts = ['*.team{n}.example']"),
            4 => format!("commands = ['tool{n} delete --force']"),
            _ => format!("writes = ['/srv/team{n}/**']"),
        };
        format!("\n[[rule]]\nid = 'rule-{n}'\n{matcher}\nreason = 'it belongs to team {n}'\n")
    };
    format!("version = 1\n{}", (0..200).map(rule).collect::<String>())
}

fn peers(scratch: &Scratch) -> Result<Vec<Contestant>> {
    let found = PEERS
        .into_iter()
        .filter_map(|name| Some((name, on_path(name)?)));
    found
        .map(|(name, path)| {
            Ok(Contestant::new(
                name,
                &[&scratch.install(&path, &format!("bin/{name}"))?],
            ))
        })
        .collect()
}

fn empty_program(scratch: &Scratch, linking: &str, feature: &str) -> Result<Contestant> {
    let built = scratch.path("built");
    let status = Command::new("rustc")
        .args([&scratch.write("empty.rs", "fn main() {}")?, "-o", &built])
        .args(["-O", "-Clto=fat", "-Cpanic=abort", "-Cstrip=symbols"])
        .arg(format!("-Ctarget-feature={feature}"))
        .status()?;
    if !status.success() {
        return Err("rustc cannot build the empty program".into());
    }
    let program = scratch.install(Path::new(&built), &format!("bin/{linking}"))?;
    Ok(Contestant::new(
        &format!("empty program, {linking}"),
        &[&program],
    ))
}
