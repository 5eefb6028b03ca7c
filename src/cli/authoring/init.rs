//! `guard init`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Outcome, finish};
use crate::cli::terminal::escape;

pub(super) const DEFAULT_FILE: &str = "policy.toml";
const STARTER: &str = include_str!("starter.toml");

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// The file to write [default: policy.toml]
    file: Option<String>,
    /// The same as FILE
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    policy: Option<String>,
}

impl Options {
    pub(super) fn run(&self) -> Outcome {
        let named = self.file.as_deref().or(self.policy.as_deref());
        let file = named.unwrap_or(DEFAULT_FILE);
        let (name, word) = (escape(file), shell_words::quote(file));
        let path = Path::new(file);
        if path.ends_with(".guard.toml") {
            return Err(
                "guard: a .guard.toml holds only rules, and `init` writes a whole policy"
                    .to_owned(),
            );
        }
        let cannot_write = |error| format!("guard: cannot write {name}: {error}");
        (path.parent().map_or(Ok(()), fs::create_dir_all)).map_err(cannot_write)?;
        create(path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                format!("guard: {name} already exists and was left as it is; name another file")
            }
            _ => cannot_write(error),
        })?;
        let option = format!("--policy {}", escape(&word));
        let report = format!(
            "wrote {name}\nnext:\n  guard test {option}\n  guard check {option} 'curl api.prod.example'\n"
        );
        finish(&report, true)
    }
}

fn create(path: &Path) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(STARTER.as_bytes());
    // Half a policy would keep a second try from working.
    written.inspect_err(|_| drop(fs::remove_file(path)))
}
