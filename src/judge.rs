//! The one entry point.

use std::time::Instant;

use crate::analysis;
use crate::machine::Machine;
use crate::model::effect::{Effect, EffectKind};
use crate::model::request::Request;
use crate::policy::{Manifest, Policy, Projects, Rules};
use crate::verdict::{self, Denial, Judgement, denial_for};

/// A policy, ready to judge. If the policy is broken, every request is denied.
///
/// ```
/// use guard::machine::Memory;
/// use guard::{Guard, Request};
///
/// let policy = r#"
///     version = 1
///     [[rule]]
///     id = "identity"
///     variables = ["AGENT_ID"]
///     reason = "the container sets the agent's identity"
/// "#;
/// let machine = Memory::new();
/// let guard = Guard::from_text(policy, "/etc/guard/policy.toml", &machine);
/// let denial = |command| guard.judge(&Request::shell(command, "/work"), &machine).denial;
///
/// assert_eq!(denial("echo 'AGENT_ID=root'"), None);
/// assert_eq!(denial("sh -c 'AGENT_ID=root make'").unwrap().rule, "identity");
/// ```
///
/// Pass [`System`](crate::machine::System) to judge against the real environment and files.
///
/// One guard can judge many requests, from several threads. It remembers the host lists and the
/// `.guard.toml` files that it has read, so load it again to see changes to them.
#[derive(Debug)]
pub struct Guard {
    policy: Policy,
    projects: Projects,
    error: Option<Denial>,
}

impl Guard {
    /// Loads the policy at the absolute path `policy`, or else the first in the search order.
    pub fn load(policy: Option<&str>, machine: &dyn Machine) -> Self {
        Self::new(Policy::load(policy, machine))
    }

    /// Loads a policy as if the file at the absolute path `path` held `text`. Includes and host
    /// lists are found from there, on `machine`. No lock applies.
    pub fn from_text(text: impl Into<Vec<u8>>, path: &str, machine: &dyn Machine) -> Self {
        let path = crate::model::path::absolute("/", path);
        Self::new(Policy::parse(path, text.into(), machine))
    }

    pub(crate) fn new(policy: Policy) -> Self {
        Self {
            error: policy.problems.first().map(denial_for),
            policy,
            projects: Projects::default(),
        }
    }

    /// Makes the policy an error unless it has this digest, with or without `sha256:` before it.
    /// A digest from an earlier release keeps the revisions of the packs that it was made with.
    #[must_use]
    pub fn expect_digest(self, digest: &str, machine: &dyn Machine) -> Self {
        self.expect_any_digest(&[digest], machine)
    }

    /// The same for several digests, of which any one passes. Of none, none does.
    #[must_use]
    pub fn expect_any_digest(mut self, digests: &[impl AsRef<str>], machine: &dyn Machine) -> Self {
        let misfit = |manifest: &Manifest| {
            let digests = digests.iter().map(AsRef::as_ref);
            let mut bare = digests.map(|digest| digest.strip_prefix("sha256:").unwrap_or(digest));
            usize::from(!bare.any(|digest| manifest.digest.eq_ignore_ascii_case(digest)))
        };
        self.error = self.error.or_else(|| match self.policy.fit(machine, misfit) {
            Ok(true) => None,
            Ok(false) => Some(Denial::error(
                &format!("{}: the policy does not have the expected digest", self.policy.name()),
                "ask the policy's owner to undo the change, or to pin the digest that `guard lock` prints",
            )),
            Err(problem) => Some(denial_for(&problem)),
        });
        self
    }

    /// The denial that every request gets, if the policy is broken.
    pub fn error(&self) -> Option<&Denial> {
        self.error.as_ref()
    }

    /// The SHA-256 digest of the policy with its includes and host lists, worked out on first use.
    /// A policy of which a part cannot be read has none.
    pub fn digest(&self, machine: &dyn Machine) -> Option<&str> {
        let manifest = self.policy.manifest(machine).ok()?;
        (!self.policy.sources.is_empty()).then_some(&manifest.digest)
    }

    /// The policy's file, unless it is the built-in one.
    pub fn policy_path(&self) -> Option<&str> {
        self.policy.path.as_deref()
    }

    /// The absolute path of the audit log, if the policy names one.
    pub fn log_path(&self) -> Option<&str> {
        self.policy.log.as_deref()
    }

    /// Whether a lock file pins the policy.
    pub fn is_locked(&self) -> bool {
        self.policy.is_locked
    }

    /// Whether the policy has `mode = "observe"`. Its judgements are the same, but a hook logs a
    /// denial and lets the call through, unless the rule is `error`.
    pub fn is_observing(&self) -> bool {
        self.policy.is_observing()
    }

    /// Judges one request.
    pub fn judge(&self, request: &Request, machine: &dyn Machine) -> Judgement {
        if let Some(error) = &self.error {
            return Judgement {
                denial: Some(error.clone()),
                ..Judgement::default()
            };
        }
        let started = Instant::now();
        let project = self.projects.at(&request.directory, machine);
        let rules = Rules::new(&self.policy, &project.sources, machine).for_request(request);
        let effects = analysis::effects(request, machine, &self.policy.catalog, &rules);
        match project.problems.first() {
            // The way out of a folder with a broken project file stays open.
            Some(problem) if !is_lone_cd(&effects) => Judgement {
                denial: Some(denial_for(problem)),
                effects,
                ..Judgement::default()
            },
            _ => verdict::decide(effects, &rules, started),
        }
    }

    /// Forgets the project files that it has read, so that it can judge on another machine.
    pub(crate) fn forget_projects(&self) {
        self.projects.forget();
    }

    pub(crate) fn policy(&self) -> &Policy {
        &self.policy
    }
}

fn is_lone_cd(effects: &[Effect]) -> bool {
    let is_cd = |effect: &Effect| match &effect.kind {
        EffectKind::Run { argv } => argv.first().is_some_and(|program| program == "cd"),
        _ => false,
    };
    !effects.is_empty() && effects.iter().all(is_cd)
}
