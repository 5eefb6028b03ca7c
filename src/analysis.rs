//! From a request to its effects.

use crate::effect::Effect;
use crate::machine::Machine;
use crate::request::Request;

/// What the policy lets the analysis take on trust.
pub(crate) trait Trust {
    /// Whether the script at this absolute path is run without being read.
    fn trusts_script(&self, path: &str) -> bool;
    /// Whether the output of this command may be evaluated, beyond the built-in start-up idioms.
    fn trusts_output(&self, argv: &[String]) -> bool;
}

/// Everything that the request would do. What cannot be followed is an effect too.
pub(crate) fn effects(request: &Request, machine: &dyn Machine, trust: &dyn Trust) -> Vec<Effect> {
    let _ = (request, machine, trust);
    Vec::new()
}
