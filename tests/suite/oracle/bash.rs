//! Running many commands in one bash, among stub programs that log how they were called.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{env, fs};

use crate::support::{Sandbox, finish};

/// Programs that print nothing and succeed, except that `no` fails.
pub const STUBS: [&str; 4] = ["a", "b", "c", "no"];
/// Exported variables whose changes the stubs report.
pub const WATCHED: [&str; 2] = ["E1", "E2"];
const INITIAL: &str = "initial";
/// The only real programs on `PATH`.
const TOOLS: &str = "bash cat env mkdir nice nohup rm tee timeout touch xargs";

/// A stub is a function, which costs no process, and a file for when a wrapper starts it. Both log
/// a count, the argv and the watched variables. An empty count ends a command.
const DRIVER: &str = r#"
ulimit -t 60
exec 9>"$T/log" 8<"$T/commands"
log_() { printf '%s\0' "$#" "$@" "${E1+${E1@a}:$E1}" "${E2+${E2@a}:$E2}" >&9; }
a() { log_ a "$@"; }; b() { log_ b "$@"; }; c() { log_ c "$@"; }; no() { log_ no "$@"; return 1; }
while IFS= read -rd '' -u 8 command_; do
    (eval "$command_") >/dev/null
    [[ -d $T/made ]] && rm -r "$T/made"
    printf '\0' >&9
    printf '\0' >&2
done
"#;

/// One call of a stub.
#[derive(Debug)]
pub struct Call {
    pub argv: Vec<String>,
    /// The watched variables that it did not get with their first values.
    pub changed: Vec<&'static str>,
}

/// What bash did for one command.
#[derive(Debug)]
pub struct Trace {
    pub calls: Vec<Call>,
    pub errors: String,
}

pub struct Bash {
    sandbox: Sandbox,
    pub environment: Vec<(&'static str, String)>,
}

impl Bash {
    /// The working folder stays empty, so no glob matches. Commands write under `$T`, and
    /// `$T/made` is removed after each.
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let bin = sandbox.home.join("bin");
        fs::create_dir(&bin).unwrap();
        for tool in TOOLS.split(' ') {
            symlink(find(tool), bin.join(tool)).unwrap();
        }
        for stub in STUBS {
            let log = format!(r#"printf '%s\0' $(($# + 1)) {stub} "$@" "x:$E1" "x:$E2" >&9"#);
            let status = u8::from(stub == "no");
            fs::write(bin.join(stub), format!("#!/bin/sh\n{log}\nexit {status}\n")).unwrap();
            fs::set_permissions(bin.join(stub), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let home = sandbox.home.to_str().unwrap().to_owned();
        let mut environment = vec![
            ("PATH", format!("{home}/bin")),
            ("HOME", home.clone()),
            ("T", home),
        ];
        environment.extend(WATCHED.map(|name| (name, INITIAL.to_owned())));
        Self {
            sandbox,
            environment,
        }
    }

    pub fn directory(&self) -> &str {
        self.sandbox.directory.to_str().unwrap()
    }

    /// Whether this bash is at least 5.2, whose behaviour guard models.
    pub fn is_recent(&self) -> bool {
        let traces = self.run(&["((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502)) && a"]);
        super::has_oracle(traces[0].calls.len() == 1, "bash 5.2 or later")
    }

    pub fn run(&self, commands: &[&str]) -> Vec<Trace> {
        let home = &self.sandbox.home;
        fs::write(home.join("commands"), commands.join("\0") + "\0").unwrap();
        let mut bash = self
            .sandbox
            .command(home.join("bin/bash").to_str().unwrap());
        bash.env_clear()
            .envs(self.environment.clone())
            .args(["-c", DRIVER]);
        let errors = finish(bash, b"").stderr;

        let log = String::from_utf8_lossy(&fs::read(home.join("log")).unwrap()).into_owned();
        let mut fields = log.split('\0');
        let traces = errors.split_terminator('\0').map(|errors| Trace {
            calls: std::iter::from_fn(|| next_call(&mut fields)).collect(),
            errors: errors.to_owned(),
        });
        let traces: Vec<Trace> = traces.collect();
        assert_eq!(traces.len(), commands.len(), "{errors}");
        traces
    }
}

fn next_call<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Option<Call> {
    let count = fields
        .next()
        .filter(|count| !count.is_empty())?
        .parse()
        .unwrap();
    let argv = fields.by_ref().take(count).map(str::to_owned).collect();
    let unchanged = format!("x:{INITIAL}");
    let changed = WATCHED
        .into_iter()
        .filter(|_| fields.next() != Some(&unchanged))
        .collect();
    Some(Call { argv, changed })
}

pub fn find(tool: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    let mut places = env::split_paths(&path).map(|folder| folder.join(tool));
    places
        .find(|place| place.is_file())
        .unwrap_or_else(|| panic!("{tool} is not on PATH"))
}
