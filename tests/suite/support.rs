//! Running the real binary in a fresh folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

/// The binary under test.
pub const GUARD: &str = env!("CARGO_BIN_EXE_guard");

/// The path of a file in `tests/data`.
pub fn data(name: &str) -> String {
    format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// How a process ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `command` with `stdin`. Death by a signal is status -1.
pub fn finish(mut command: Command, stdin: &[u8]) -> Outcome {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The process may rightly end without reading everything.
        scope.spawn(move || drop(pipe.write_all(stdin)));
        child.wait_with_output().unwrap()
    });
    Outcome {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// A temporary working folder with a `HOME` of its own beside it.
pub struct Sandbox {
    _root: TempDir,
    pub directory: PathBuf,
    pub home: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        let real = root.path().canonicalize().unwrap();
        let (directory, home) = (real.join("work"), real.join("home"));
        fs::create_dir(&directory).unwrap();
        fs::create_dir(&home).unwrap();
        Self {
            _root: root,
            directory,
            home,
        }
    }

    /// Writes a file, and the folders above it, and gives its absolute path.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> String {
        let path = self.directory.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// `program` in the working folder, with only `PATH`, `HOME` and `AGENT_ID` set.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.directory)
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("HOME", &self.home)
            .env("AGENT_ID", "agent-7");
        command
    }

    pub fn guard(&self, args: &[&str]) -> Outcome {
        self.guard_with_input(args, b"")
    }

    pub fn guard_with_input(&self, args: &[&str], stdin: &[u8]) -> Outcome {
        let mut command = self.command(GUARD);
        command.args(args);
        finish(command, stdin)
    }
}

/// Checks the shape of a denial and gives its rule.
#[track_caller]
pub fn rule_of_denial(message: &str) -> &str {
    let lines: Vec<&str> = message
        .strip_suffix('\n')
        .unwrap_or(message)
        .split('\n')
        .collect();
    assert_eq!(lines.len(), 2, "not two lines: {message:?}");
    for line in &lines {
        assert!(line.chars().count() <= 300, "too long: {line}");
        assert!(!line.contains(char::is_control), "not clean: {line:?}");
    }
    assert!(lines[1].starts_with("instead: "), "{message:?}");
    let named = lines[0]
        .strip_prefix("guard: denied by ")
        .and_then(|rest| rest.split_once(": "));
    named
        .unwrap_or_else(|| panic!("names no rule: {message:?}"))
        .0
}
