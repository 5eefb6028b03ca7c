//! The one budget that covers every nested parse, expansion and file read.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use crate::limits::{self, Limit};

/// Reading the clock at every step would cost more than the step.
const STEPS_PER_CLOCK_READ: usize = 512;

#[derive(Clone, Copy, Default)]
struct Amounts {
    steps: usize,
    text: usize,
    reads: usize,
}

const ALL: Amounts = Amounts {
    steps: limits::STEPS,
    text: limits::TEXT_BYTES,
    reads: limits::FILE_READS,
};

/// What scripts on disk may use between them. The rest is kept for the command's own text, so
/// that a long script cannot get the commands after it denied.
const FOR_SCRIPTS: Amounts = Amounts {
    steps: ALL.steps / 5,
    text: ALL.text / 2,
    reads: ALL.reads / 2,
};

const TIME_FOR_SCRIPTS: Duration = Duration::from_millis(limits::DEADLINE.as_millis() as u64 / 2);

pub(super) struct Budget {
    started: Instant,
    used: Amounts,
    used_by_scripts: Amounts,
    in_script: bool,
    /// The processor time at which the first script was entered.
    first_script: Option<Duration>,
    next_clock_read: usize,
    exceeded: Option<Limit>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            used: Amounts::default(),
            used_by_scripts: Amounts::default(),
            in_script: false,
            first_script: None,
            next_clock_read: STEPS_PER_CLOCK_READ,
            exceeded: None,
        }
    }

    /// The limit that stops all further work, if one has been passed.
    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded
    }

    pub fn exceed(&mut self, limit: Limit) {
        self.exceeded.get_or_insert(limit);
    }

    /// Takes `count` steps, and says whether work may go on.
    pub fn steps(&mut self, count: usize) -> bool {
        self.spend(count, Limit::Steps, |amounts| &mut amounts.steps);
        if self.used.steps >= self.next_clock_read {
            self.next_clock_read = self.used.steps + STEPS_PER_CLOCK_READ;
            let elapsed = self.started.elapsed();
            if elapsed > limits::DEADLINE {
                self.exceed(Limit::Time);
            } else if self.in_script
                && elapsed > TIME_FOR_SCRIPTS
                && self.has_worked_for(TIME_FOR_SCRIPTS)
            {
                self.exceed(Limit::Steps);
            }
        }
        self.exceeded.is_none()
    }

    /// Giving up on a script lets it pass, so waiting for a busy machine must not count towards that.
    fn has_worked_for(&self, time: Duration) -> bool {
        self.first_script
            .is_some_and(|start| processor_time().saturating_sub(start) > time)
    }

    /// Accounts for text that is built, and says whether work may go on.
    pub fn text(&mut self, bytes: usize) -> bool {
        self.spend(bytes, Limit::Text, |amounts| &mut amounts.text)
    }

    pub fn file_read(&mut self) -> bool {
        self.spend(1, Limit::FileReads, |amounts| &mut amounts.reads)
    }

    fn spend(&mut self, amount: usize, limit: Limit, of: fn(&mut Amounts) -> &mut usize) -> bool {
        let (used, mut allowed) = if self.in_script {
            (of(&mut self.used_by_scripts), FOR_SCRIPTS)
        } else {
            (of(&mut self.used), ALL)
        };
        let allowed = *of(&mut allowed);
        // What is refused is not used, so one huge request in a script leaves the rest its share.
        let amount = amount.min(allowed + 1);
        *used += amount;
        let over = *used > allowed;
        if self.in_script && self.exceeded.is_none() && !over {
            *of(&mut self.used) += amount;
        }
        if over {
            self.exceed(limit);
        }
        self.exceeded.is_none()
    }

    pub fn time_left(&self) -> Duration {
        let allowed = if self.in_script {
            TIME_FOR_SCRIPTS
        } else {
            limits::DEADLINE
        };
        allowed.saturating_sub(self.started.elapsed())
    }

    /// Whether there is still room to follow loops one round at a time.
    pub fn is_ample(&self) -> bool {
        if self.in_script {
            self.used_by_scripts.steps < FOR_SCRIPTS.steps / 4
        } else {
            self.used.steps < ALL.steps / 4
        }
    }

    /// Starts on the scripts' share. Gives `false` if a script is being read already.
    pub fn enter_script(&mut self) -> bool {
        self.first_script.get_or_insert_with(processor_time);
        self.exceeded.is_none() && !std::mem::replace(&mut self.in_script, true)
    }

    /// Goes back to the command's own text, and gives the limit that the script passed.
    pub fn leave_script(&mut self) -> Option<Limit> {
        self.in_script = false;
        self.exceeded.take_if(|limit| *limit != Limit::Time)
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
            budget.steps(STEPS_PER_CLOCK_READ);
            budget.exceeded()
        };
        assert_eq!(after_waiting(2 * limits::DEADLINE), Some(Limit::Time));
        assert_ne!(after_waiting(TIME_FOR_SCRIPTS), Some(Limit::Steps));
    }
}
