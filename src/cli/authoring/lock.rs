//! `guard lock`.

use std::fs::{self, File};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::validate::Review;
use super::{Outcome, count, finish, json_line, shown};
use crate::cli::PolicyOption;
use crate::cli::terminal::Palette;
use crate::machine::System;
use crate::policy::{Policy, Project};

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyOption,
}

impl Options {
    pub(super) fn run(&self) -> Outcome {
        let policy = Policy::load_ignoring_lock(self.policy.path().as_deref(), &System);
        let lock = (policy.lock_path())
            .ok_or("guard: there is no policy file to lock; name one with --policy")?;
        let review = Review::of(&policy, &Project::default());
        if review.is_missing {
            review.require_valid()?;
        }
        if !review.is_valid() {
            let text = review.text(Palette::of_stdout()) + "nothing was locked\n";
            return finish(
                &if self.json {
                    json_line(&review.json())
                } else {
                    text
                },
                false,
            );
        }
        let manifest = (policy.manifest(&System)).map_err(|problem| problem.denial().message)?;
        replace(&lock, &manifest.lock_text(), policy.name())
            .map_err(|error| format!("guard: cannot write {}: {error}", shown(&lock)))?;

        let digest = &manifest.digest;
        let report = if self.json {
            let pins = manifest.pins.iter();
            let pins: Value = pins
                .map(|pin| json!({"name": pin.name, "sha256": pin.sha256}))
                .collect();
            json_line(
                &json!({"policy": policy.name(), "lock": lock, "digest": digest, "parts": pins}),
            )
        } else {
            format!(
                "wrote {}, which pins {}\nto pin the lock too, give the hook --expect-digest {digest}\n",
                shown(&lock),
                count(manifest.pins.len(), "part"),
            )
        };
        finish(&report, true)
    }
}

/// Puts `text` in place in one step, so that no running hook reads half a lock.
fn replace(path: &str, text: &str, policy: &str) -> io::Result<()> {
    let draft = format!("{path}.{}", std::process::id());
    let mut file = File::create_new(&draft)?;
    // Whoever may read the policy must be able to read its lock, whatever the umask.
    let policy = fs::metadata(policy);
    (policy.and_then(|policy| file.set_permissions(policy.permissions())))
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}
