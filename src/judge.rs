//! The one entry point.

use crate::machine::Machine;
use crate::request::Request;
use crate::verdict::{Denial, Judgement};

/// A policy, ready to judge. If the policy is broken, every request is denied.
#[derive(Debug)]
pub struct Guard {}

impl Guard {
    /// Loads the policy at the absolute path `policy`, or else the first in the search order.
    pub fn load(policy: Option<&str>, machine: &dyn Machine) -> Self {
        let _ = (policy, machine);
        Self {}
    }

    /// Makes the policy an error unless it has this digest.
    #[must_use]
    pub fn expect_digest(self, digest: &str, machine: &dyn Machine) -> Self {
        let _ = (digest, machine);
        self
    }

    /// The denial that every request gets, if the policy is broken.
    pub fn error(&self) -> Option<&Denial> {
        None
    }

    /// The SHA-256 digest of the policy and all that it includes, worked out on first use.
    pub fn digest(&self, machine: &dyn Machine) -> Option<&str> {
        let _ = machine;
        None
    }

    /// The policy's file, unless it is the built-in one.
    pub fn policy_path(&self) -> Option<&str> {
        None
    }

    /// The absolute path of the audit log, if the policy names one.
    pub fn log_path(&self) -> Option<&str> {
        None
    }

    /// Whether a lock file pins the policy.
    pub fn is_locked(&self) -> bool {
        false
    }

    /// Judges one request.
    pub fn judge(&self, request: &Request, machine: &dyn Machine) -> Judgement {
        let _ = (request, machine);
        Judgement::default()
    }
}
