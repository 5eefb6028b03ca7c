//! The properties that several targets check.

use std::time::Instant;

use guard::machine::Memory;
use guard::{Denial, Guard, Judgement, Request, limits};

/// Runs `work`, which must end by itself. An instrumented build gets twice the deadline.
pub fn within_budget<T>(work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    assert!(start.elapsed() < 2 * limits::DEADLINE, "past the budget");
    result
}

/// Judges `command` in `/app`, and checks what holds for every judgement.
pub fn judge(guard: &Guard, command: &str, machine: &Memory) -> Judgement {
    let judgement = within_budget(|| guard.judge(&Request::shell(command, "/app"), machine));
    if let Some(denial) = &judgement.denial {
        assert_two_clean_lines(denial);
    }
    for finding in &judgement.findings {
        assert!(finding.effect < judgement.effects.len());
        assert!(!finding.denies || judgement.denial.is_some());
    }
    judgement
}

pub fn assert_two_clean_lines(denial: &Denial) {
    let (cause, instead) = denial.message.split_once('\n').expect("two lines");
    let start = match denial.ask {
        true => "guard: needs approval under ",
        false => "guard: denied by ",
    };
    assert!(cause.starts_with(start), "{denial:?}");
    assert!(instead.starts_with("instead: "), "{denial:?}");
    for line in [cause, instead] {
        let is_unclean = |c: char| {
            c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || guard::text::is_hole(c)
        };
        assert!(line.chars().count() <= 300, "{denial:?}");
        assert!(!line.contains(is_unclean), "{denial:?}");
    }
}
