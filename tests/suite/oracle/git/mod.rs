//! What guard works out from git's files, against real git. Every remote is a bare repository in a
//! temporary folder.

mod files;
mod pushes;

use std::fs;
use std::path::Path;

use super::*;
use crate::support::Sandbox;

const POLICY: &str =
    "version = 1\n[[rule]]\nid = 'any'\npushes = ['*']\naction = 'log'\nreason = 'a test'\n";

fn bash(sandbox: &Sandbox, script: &str) -> bool {
    let mut command = sandbox.command("bash");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "Test");
        command.env(format!("GIT_{role}_EMAIL"), "test@mail.example");
    }
    command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_ALLOW_PROTOCOL", "file")]);
    command
        .args(["-c", script])
        .output()
        .unwrap()
        .status
        .success()
}

fn has_git() -> bool {
    has_oracle(bash(&Sandbox::new(), "git --version"), "git")
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        match entry.file_type().unwrap().is_dir() {
            true if entry.file_name() == "hooks" => {}
            true => copy_tree(&entry.path(), &target),
            false => drop(fs::copy(entry.path(), target).unwrap()),
        }
    }
}

fn copy_of(original: &Sandbox) -> Sandbox {
    let sandbox = Sandbox::new();
    copy_tree(&original.directory, &sandbox.directory);
    copy_tree(&original.home, &sandbox.home);
    sandbox
}

fn effects(sandbox: &Sandbox, command: &str) -> Vec<serde_json::Value> {
    let policy = sandbox.write("../home/policy.toml", POLICY);
    let explained = sandbox.guard(&["explain", "--json", "--policy", &policy, command]);
    let explained: serde_json::Value = serde_json::from_str(&explained.stdout).unwrap();
    explained["effects"].as_array().unwrap().clone()
}
