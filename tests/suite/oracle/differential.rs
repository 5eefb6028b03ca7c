//! Generated commands, judged by guard and run by bash.
//!
//! For a long run, set `GUARD_DIFFERENTIAL` to `COUNT` or `COUNT:SEED` and pass `--nocapture`.

use std::collections::BTreeMap;
use std::io;

use guard::effect::EffectKind;
use guard::machine::{FileKind, Machine, Memory, System};
use guard::text::Partial;
use guard::{Guard, Judgement, Request};

use super::bash::{Bash, STUBS, Trace, WATCHED};
use super::generator::{Generated, generate};
use super::{covers, guard, is_unparsed, runs};

const QUICK_COUNT: usize = 600;
const BATCH: usize = 500;
/// More than almost any command uses.
const CHOICES: usize = 400;
/// How many failures of each kind are shrunk and shown.
const SHOWN: usize = 12;
/// How many times bash is started to shrink one of them.
const SHRINK_RUNS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// guard covered all that bash did, and the command has a branch or an unknown.
    Covered,
    /// guard reported just what bash did.
    Exact,
    /// guard refused a shape on which releases of bash disagree, or met a limit. That must stay rare.
    Declined,
    /// guard left unknown something that could be known. That is sound, but must stay rare.
    Vague,
    /// bash did something that no effect or unknown covers.
    Missed,
    /// guard reported something that bash did not do.
    Invented,
    /// guard could not parse what bash could.
    Refused,
}

struct Oracle {
    bash: Bash,
    guard: Guard,
    machine: Globbed,
}

/// Bash's variables, and the real folders, since a generated word may come to be `/*`.
struct Globbed(Memory);

impl Machine for Globbed {
    fn variable(&self, name: &str) -> Option<String> {
        self.0.variable(name)
    }

    fn variable_names(&self) -> Vec<String> {
        self.0.variable_names()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        self.0.kind(path).or_else(|| System.kind(path))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(path, limit)
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        System.list(path, limit)
    }

    fn link_target(&self, _: &str) -> Option<String> {
        None
    }
}

impl Oracle {
    fn new() -> Self {
        let bash = Bash::new();
        let (guard, mut machine) = guard();
        for (name, value) in &bash.environment {
            machine = machine.with_variable(name, value);
        }
        Self {
            bash,
            guard,
            machine: Globbed(machine),
        }
    }

    /// The outcome of each command, with what is wrong.
    fn compare(&self, batch: &[Generated]) -> Vec<(Outcome, String)> {
        let judge = |generated: &Generated| {
            let request = Request::shell(&generated.command, self.bash.directory());
            self.guard.judge(&request, &self.machine)
        };
        let judgements = Vec::from_iter(batch.iter().map(judge));
        let commands = Vec::from_iter(batch.iter().map(|one| &*one.command));
        (batch.iter().zip(self.bash.run(&commands)).zip(judgements))
            .map(|((generated, trace), judgement)| outcome(generated, &trace, &judgement))
            .collect()
    }

    /// A short command with the same outcome as that of `choices`, and what is wrong with it.
    fn shrink(&self, mut choices: Vec<u8>, wanted: Outcome) -> String {
        let mut runs = 0..SHRINK_RUNS;
        'smaller: loop {
            let current = generate(&choices);
            choices.truncate(current.used);
            let mut candidates = BTreeMap::new();
            for simpler in simplifications(&choices) {
                let command = generate(&simpler).command;
                if command.len() < current.command.len() {
                    candidates.insert((command.len(), command), simpler);
                }
            }
            for (group, _) in Vec::from_iter(candidates.into_values())
                .chunks(16)
                .zip(&mut runs)
            {
                let outcomes = self.compare(&Vec::from_iter(group.iter().map(|one| generate(one))));
                if let Some(at) = outcomes.iter().position(|(outcome, _)| *outcome == wanted) {
                    choices.clone_from(&group[at]);
                    continue 'smaller;
                }
            }
            let command = current.command.clone();
            return format!(
                "{wanted:?}: {command}\n    {}",
                self.compare(&[current])[0].1
            );
        }
    }
}

/// `choices` with a stretch left out or made zero, in every way.
fn simplifications(choices: &[u8]) -> Vec<Vec<u8>> {
    let mut simpler = Vec::new();
    for start in 0..choices.len() {
        simpler.push(choices[start..].to_vec());
        for length in [1, 2, 3, 4, 6, 10, choices.len()] {
            let (head, tail) = (
                &choices[..start],
                choices.get(start + length..).unwrap_or(&[]),
            );
            simpler.push([head, tail].concat());
            simpler.push([head, &vec![0; length], tail].concat());
        }
    }
    simpler
}

fn outcome(generated: &Generated, trace: &Trace, judgement: &Judgement) -> (Outcome, String) {
    if is_unparsed(judgement) && trace.errors.is_empty() {
        let denial = format!("{:?}", judgement.denial);
        let declined = ["releases of Bash disagree", "goes past"]
            .iter()
            .any(|cause| denial.contains(cause));
        return (
            if declined {
                Outcome::Declined
            } else {
                Outcome::Refused
            },
            denial,
        );
    }
    // A guess must not cover for a miss.
    let definite = || (judgement.effects.iter()).filter(|effect| effect.possible.is_none());
    let kinds = || definite().map(|effect| &effect.kind);
    let has_unknown = kinds().any(|kind| matches!(kind, EffectKind::Unknown(_)));
    let changed = Vec::from_iter(kinds().filter_map(|kind| match kind {
        EffectKind::Variable { name, .. } => Some(name.as_str()),
        _ => None,
    }));
    let is_stub = |program: &String| STUBS.contains(&program.as_str()) || !program.is_known();
    // A stub logs its name without the folder.
    let named = |argv: &[String]| {
        let name = argv.first()?.rsplit('/').next()?.to_owned();
        is_stub(&name).then(|| [&[name], &argv[1..]].concat())
    };
    let reported = Vec::from_iter(runs(judgement).filter_map(named));
    let wrong = |outcome, what: String| {
        let real = Vec::from_iter(trace.calls.iter().map(|call| &call.argv));
        let reported = Vec::from_iter(
            reported
                .iter()
                .map(|argv| Vec::from_iter(argv.iter().map(|word| word.shown()))),
        );
        (
            outcome,
            format!(
                "{what}\n    bash:  {real:?} {}\n    guard: {reported:?}",
                trace.errors.trim()
            ),
        )
    };

    for call in trace.calls.iter().filter(|_| !has_unknown) {
        if !reported.iter().any(|argv| covers(argv, &call.argv)) {
            return wrong(Outcome::Missed, format!("{:?}", call.argv));
        }
        let is_reported = |name| {
            changed
                .iter()
                .any(|other| *other == name || !other.is_known())
        };
        if let Some(name) = call.changed.iter().find(|name| !is_reported(**name)) {
            return wrong(Outcome::Missed, format!("the change of {name}"));
        }
    }
    // An error ends a command early, which is a branch.
    if !generated.is_exact || !trace.errors.is_empty() {
        return (Outcome::Covered, String::new());
    }
    if has_unknown || reported.iter().any(|argv| !argv.concat().is_known()) {
        return wrong(Outcome::Vague, "an unknown".to_owned());
    }
    if let Some(argv) = reported
        .iter()
        .find(|argv| trace.calls.iter().all(|call| call.argv != **argv))
    {
        return wrong(Outcome::Invented, format!("{argv:?}"));
    }
    let was_seen = |name| trace.calls.iter().any(|call| call.changed.contains(name));
    match WATCHED
        .iter()
        .find(|name| changed.contains(name) && !was_seen(*name))
    {
        Some(name) => wrong(Outcome::Invented, format!("a change of {name}")),
        None => (Outcome::Exact, String::new()),
    }
}

/// What the environment's `variable` asks for.
pub fn count_and_seed(variable: &str, quick_count: usize) -> (usize, u64) {
    let Ok(setting) = std::env::var(variable) else {
        return (quick_count, 0);
    };
    let (count, seed) = setting.split_once(':').unwrap_or((&setting, "0"));
    let parsed = count.parse().ok().zip(seed.parse().ok());
    parsed.unwrap_or_else(|| panic!("{variable} is COUNT or COUNT:SEED"))
}

#[test]
fn guard_and_bash_agree_on_generated_commands() {
    let oracle = Oracle::new();
    if !oracle.bash.is_recent() {
        return;
    }
    let (count, seed) = count_and_seed("GUARD_DIFFERENTIAL", QUICK_COUNT);
    let mut random = fastrand::Rng::with_seed(seed);
    let mut tally: BTreeMap<Outcome, usize> = BTreeMap::new();
    let mut examples = Vec::new();
    for done in (0..count).step_by(BATCH) {
        let draw = |_| Vec::from_iter((0..CHOICES).map(|_| random.u8(..)));
        let choices = Vec::from_iter((0..BATCH.min(count - done)).map(draw));
        let outcomes = oracle.compare(&Vec::from_iter(choices.iter().map(|one| generate(one))));
        for (choices, (outcome, what)) in choices.into_iter().zip(outcomes) {
            if outcome > Outcome::Vague {
                println!("{outcome:?}: {}\n    {what}", generate(&choices).command);
            }
            let seen = tally.entry(outcome).or_default();
            *seen += 1;
            if outcome >= Outcome::Vague && *seen <= SHOWN {
                examples.push((outcome, choices));
            }
        }
    }
    println!("{count} commands from seed {seed}: {tally:?}");
    let total = |outcome| tally.get(&outcome).copied().unwrap_or(0);
    // Calling everything unknown would otherwise pass.
    let is_precise =
        total(Outcome::Exact) > 9 * total(Outcome::Vague) + 500 * total(Outcome::Declined);
    examples.retain(|(outcome, _)| *outcome > Outcome::Vague || !is_precise);
    let mut failures = Vec::from_iter(
        examples
            .into_iter()
            .map(|(outcome, choices)| oracle.shrink(choices, outcome)),
    );
    failures.sort();
    failures.dedup();
    assert!(
        failures.is_empty() && is_precise,
        "{tally:?}\n{}",
        failures.join("\n")
    );
}
