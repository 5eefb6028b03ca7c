//! The one budget that covers every nested parse, expansion and file read.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use crate::limits::{self, Limit};

/// Reading the clock at every step would cost more than the step.
const STEPS_PER_CLOCK_READ: usize = 512;

/// The limits that are spent bit by bit, in the order of [`Amounts`].
const SPENT: [Limit; 3] = [Limit::Steps, Limit::Text, Limit::FileReads];
const STEPS: usize = 0;
const TEXT: usize = 1;
const READS: usize = 2;

type Amounts = [usize; 3];

const ALL: Amounts = [limits::STEPS, limits::TEXT_BYTES, limits::FILE_READS];
/// What a script may use even when those before it have used up the scripts' share.
const FOR_ANY_SCRIPT: Amounts = [10_000, 256 << 10, 4];
const TIME_FOR_SCRIPTS: Duration = Duration::from_millis(limits::DEADLINE.as_millis() as u64 / 2);

/// A script on disk that is being read, or a function of one. All its marks are on what scripts have used.
struct Script {
    ceiling: Amounts,
    /// Up to this many steps, its loops are followed one round at a time.
    ample_until: usize,
    /// Up to this many steps, it goes on even when the scripts have had their time.
    short_until: usize,
}

pub(crate) struct Budget {
    started: Instant,
    used: Amounts,
    used_by_scripts: Amounts,
    /// Outermost first.
    scripts: Vec<Script>,
    /// The processor time at which the outermost script was entered.
    entered: Duration,
    time_in_scripts: Duration,
    next_clock_read: usize,
    exceeded: Option<Limit>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            used: Amounts::default(),
            used_by_scripts: Amounts::default(),
            scripts: Vec::new(),
            entered: Duration::ZERO,
            time_in_scripts: Duration::ZERO,
            next_clock_read: STEPS_PER_CLOCK_READ,
            exceeded: None,
        }
    }

    /// A full budget for another pass over the same request, but for the time that has gone.
    pub fn for_another_pass(&self) -> Self {
        Self {
            started: self.started,
            ..Self::new()
        }
    }

    /// The limit that stops all further work in the current text, if one has been passed.
    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded
    }

    pub fn exceed(&mut self, limit: Limit) {
        self.exceeded.get_or_insert(limit);
    }

    /// Takes `count` steps, and says whether work may go on.
    pub fn steps(&mut self, count: usize) -> bool {
        self.spend(STEPS, count);
        if self.used[STEPS] >= self.next_clock_read {
            self.read_clock();
        }
        self.exceeded.is_none()
    }

    fn read_clock(&mut self) {
        self.next_clock_read = self.used[STEPS] + STEPS_PER_CLOCK_READ;
        let is_long = |script: &Script| self.used_by_scripts[STEPS] > script.short_until;
        if self.started.elapsed() > limits::DEADLINE {
            self.exceed(Limit::Time);
        } else if self.scripts.last().is_some_and(is_long) && self.scripts_had_their_time() {
            self.exceed(Limit::Steps);
        }
    }

    /// Giving up on a script lets it pass, so waiting for a busy machine must not count towards that.
    pub fn scripts_had_their_time(&self) -> bool {
        self.started.elapsed() > TIME_FOR_SCRIPTS
            && self.time_in_scripts + self.time_in_current_script() > TIME_FOR_SCRIPTS
    }

    fn time_in_current_script(&self) -> Duration {
        let since_entry = |_| processor_time().saturating_sub(self.entered);
        self.scripts.first().map(since_entry).unwrap_or_default()
    }

    /// Accounts for text that is built, and says whether work may go on.
    pub fn text(&mut self, bytes: usize) -> bool {
        self.spend(TEXT, bytes)
    }

    pub fn file_read(&mut self) -> bool {
        self.spend(READS, 1)
    }

    pub fn steps_left(&self) -> usize {
        self.left(STEPS)
    }

    pub fn text_left(&self) -> usize {
        self.left(TEXT)
    }

    pub fn time_left(&self) -> Duration {
        limits::DEADLINE.saturating_sub(self.started.elapsed())
    }

    fn left(&self, what: usize) -> usize {
        match self.scripts.last() {
            Some(script) => script.ceiling[what].saturating_sub(self.used_by_scripts[what]),
            None => ALL[what].saturating_sub(self.used[what]),
        }
    }

    #[inline]
    fn spend(&mut self, what: usize, amount: usize) -> bool {
        // What is refused is not used, so one huge request in a script leaves the rest its share.
        if amount > self.left(what) {
            self.exceed(SPENT[what]);
        } else if self.exceeded.is_none() {
            self.used[what] += amount;
            self.used_by_scripts[what] += if self.scripts.is_empty() { 0 } else { amount };
        }
        self.exceeded.is_none()
    }

    /// Whether there is still room to follow loops one round at a time.
    pub fn is_ample(&self) -> bool {
        match self.scripts.last() {
            Some(script) => self.used_by_scripts[STEPS] < script.ample_until,
            None => self.used[STEPS] - self.used_by_scripts[STEPS] < ALL[STEPS] / 4,
        }
    }

    /// Starts on a script's allowance, unless the budget is spent.
    ///
    /// Scripts share half of the budget, so that a long one cannot get the commands after it denied.
    /// Each leaves a part of what is left, so that it cannot hide its caller or the scripts after it.
    pub fn enter_script(&mut self) -> bool {
        if self.exceeded.is_some() {
            return false;
        }
        let (used, caller) = (self.used_by_scripts, self.scripts.last());
        let allowed: Amounts = std::array::from_fn(|what| match caller {
            Some(_) => (self.left(what) / 8 * 7).max(self.at_least(what, 5)),
            None => ((ALL[what] / 2).saturating_sub(used[what]) / 3 * 2).max(FOR_ANY_SCRIPT[what]),
        });
        let script = Script {
            ceiling: std::array::from_fn(|what| used[what] + allowed[what]),
            ample_until: caller.map_or(used[STEPS] + allowed[STEPS] / 6, |caller| {
                caller.ample_until
            }),
            short_until: used[STEPS] + FOR_ANY_SCRIPT[STEPS],
        };
        if caller.is_none() {
            self.entered = processor_time();
        }
        self.scripts.push(script);
        true
    }

    /// What a script within a script can count on, until scripts have used `eighths` of the budget.
    fn at_least(&self, what: usize, eighths: usize) -> usize {
        FOR_ANY_SCRIPT[what]
            .min((ALL[what] / 8 * eighths).saturating_sub(self.used_by_scripts[what]))
    }

    /// Goes back to the caller's text, and gives the limit that the script passed.
    pub fn leave_script(&mut self) -> Option<Limit> {
        if self.scripts.len() == 1 {
            self.time_in_scripts += self.time_in_current_script();
        }
        self.scripts.pop()?;
        let passed = self.exceeded.take_if(|limit| *limit != Limit::Time);
        for (what, limit) in SPENT.into_iter().enumerate() {
            let renewed = self.used_by_scripts[what] + self.at_least(what, 6);
            match self.scripts.last_mut() {
                Some(caller) if passed.is_some() => {
                    caller.ceiling[what] = caller.ceiling[what].max(renewed);
                    caller.short_until = if what == STEPS {
                        renewed
                    } else {
                        caller.short_until
                    };
                }
                None if self.used[what] > ALL[what] => self.exceed(limit),
                _ => {}
            }
        }
        passed
    }
}

fn processor_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_uses_up_the_deadline_but_not_the_share_of_scripts() {
        let after_waiting = |time| {
            let mut budget = Budget {
                started: Instant::now() - time,
                ..Budget::new()
            };
            budget.enter_script();
            budget.steps(2 * FOR_ANY_SCRIPT[STEPS]);
            assert!(!budget.scripts_had_their_time());
            budget.exceeded()
        };
        assert_eq!(after_waiting(2 * limits::DEADLINE), Some(Limit::Time));
        assert_ne!(after_waiting(TIME_FOR_SCRIPTS), Some(Limit::Steps));
    }

    #[test]
    fn a_caller_goes_on_after_each_script_that_is_given_up() {
        let mut budget = Budget::new();
        budget.enter_script();
        for _ in 0..100 {
            assert!(budget.enter_script());
            while budget.text(1 << 10) {}
            assert_eq!(budget.leave_script(), Some(Limit::Text));
            assert!(budget.text(1 << 10));
        }
    }

    #[test]
    fn every_script_gets_a_part_until_the_whole_budget_is_spent() {
        let mut budget = Budget::new();
        let mut parts = Vec::new();
        while budget.enter_script() {
            parts.push((0..).take_while(|_| budget.text(1 << 10)).count() << 10);
            assert_eq!(budget.leave_script(), Some(Limit::Text));
        }
        assert_eq!(parts[0], limits::TEXT_BYTES / 3);
        assert_eq!(parts.last(), Some(&FOR_ANY_SCRIPT[TEXT]));
        assert_eq!(budget.exceeded(), Some(Limit::Text));
    }
}
