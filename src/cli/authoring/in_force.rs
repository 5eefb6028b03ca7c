//! The rules that `validate`, `test` and `rules` work on.

use super::init::DEFAULT_FILE;
use super::review::Review;
use super::shown;
use crate::cli::{DirectoryOption, PolicyOption, absolute, terminal};
use crate::judge::Guard;
use crate::machine::{FileKind, Machine, System, resolve};
use crate::policy::{Policy, Project};

/// The policy, and the directory whose project files add to it.
#[derive(clap::Args)]
pub(super) struct InForce {
    #[command(flatten)]
    directory: DirectoryOption,
    #[command(flatten)]
    policy: PolicyOption,
}

impl InForce {
    pub(super) fn directory(&self) -> String {
        self.directory.path()
    }

    pub(super) fn load(&self) -> (Guard, Project) {
        let guard = self.policy.load(None);
        if self.policy.path().is_none() {
            point_out_unused_file(guard.policy());
        }
        (guard, Project::at(&self.directory.path(), &System))
    }

    /// For a command that cannot run under an invalid policy. This also reads the host lists.
    pub(super) fn load_valid(&self) -> Result<(Guard, Project), String> {
        let (guard, project) = self.load();
        Review::of(guard.policy(), &project, &self.directory()).require_valid()?;
        Ok((guard, project))
    }
}

/// The search order leaves out the current directory, where `init` writes. An author who forgets
/// `--policy` would take another policy's good report for their own.
fn point_out_unused_file(policy: &Policy) {
    let nearby = resolve(&System, &absolute(DEFAULT_FILE));
    let is_used = || policy.files().any(|file| resolve(&System, file) == nearby);
    if System
        .kind(&nearby)
        .is_some_and(|kind| kind != FileKind::Folder)
        && !is_used()
    {
        terminal::write_stderr(&format!(
            "note: using {}; for the file in this folder, add --policy {DEFAULT_FILE}\n",
            shown(policy.name())
        ));
    }
}
