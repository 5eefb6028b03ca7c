//! guard against what real bash does.

mod bash;
mod differential;
mod generator;
mod git;
mod kubectl;
mod lists;
mod make;
mod rare;
mod runners;
mod script_runners;
mod secrets;
mod traps;
mod witness;
mod words;
mod zsh;

use guard::effect::EffectKind;
use guard::machine::Memory;
use guard::text::Partial;
use guard::{Guard, Judgement};

use crate::support::data;

/// The guard for `tests/data/policy.toml`, and a machine on which it finds that file.
fn guard() -> (Guard, Memory) {
    // Under its real path, a glob would see the folders of wherever the checkout lies.
    let path = "/etc/guard/policy.toml";
    let machine = Memory::new().with_file(path, std::fs::read(data("policy.toml")).unwrap());
    let guard = Guard::load(Some(path), &machine);
    assert_eq!(guard.error(), None);
    (guard, machine)
}

/// Whether a test can go on. Under `CI`, an oracle that is missing is a failure.
#[track_caller]
pub fn has_oracle(is_there: bool, wanted: &str) -> bool {
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "CI needs {wanted}");
        eprintln!("skipped: it needs {wanted}");
    }
    is_there
}

fn runs(judgement: &Judgement) -> impl Iterator<Item = &[String]> {
    judgement
        .effects
        .iter()
        .filter_map(|effect| match &effect.kind {
            EffectKind::Run { argv } if effect.possible.is_none() => Some(&argv[..]),
            _ => None,
        })
}

fn is_unparsed(judgement: &Judgement) -> bool {
    (judgement.denial.as_ref()).is_some_and(|denial| denial.rule == "unparsed")
}

/// Whether `reported` stands for `real`. An argument with a hole stands for any number.
fn covers(reported: &[String], real: &[String]) -> bool {
    // Whether the arguments so far can stand for the first so many real ones.
    let mut reaches = vec![false; real.len() + 1];
    reaches[0] = true;
    for argument in reported {
        let before = reaches.clone();
        for count in 0..=real.len() {
            reaches[count] = if argument.is_known() {
                count > 0 && before[count - 1] && real[count - 1] == *argument
            } else {
                before[..=count].contains(&true)
            };
        }
    }
    reaches[real.len()]
}

#[test]
fn only_a_hole_covers_other_arguments() {
    let argv = |text: &str| {
        let text = text.replace('?', &guard::text::UNKNOWN.to_string());
        Vec::from_iter(text.split(' ').map(str::to_owned))
    };
    for (reported, real, expected) in [
        ("a b", "a b", true),
        ("a b", "a b c", false),
        ("a b c", "a b", false),
        ("a ? d", "a b c d", true),
        ("a ? d", "a d", true),
        ("a ? d", "a b c", false),
    ] {
        assert_eq!(
            covers(&argv(reported), &argv(real)),
            expected,
            "{reported} for {real}"
        );
    }
}
