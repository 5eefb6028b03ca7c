//! Conditions, asking, exceptions and the matchers that go with them, through the library.

use std::time::{Duration, SystemTime};

use guard::machine::Memory;
use guard::{Guard, Judgement, Request};

const PROJECT: &str = "/home/me/project";

/// A policy on a machine, with a repository on `main` at [`PROJECT`].
struct Trial {
    policy: String,
    machine: Memory,
    request: Request,
}

fn rule(id: &str, keys: &str) -> String {
    format!("[[rule]]\nid = '{id}'\nreason = 'r'\n{keys}\n")
}

fn exception(keys: &str) -> String {
    format!("[[exception]]\nreason = 'r'\n{keys}\n")
}

fn under(parts: &[String]) -> Trial {
    let trial = Trial {
        policy: format!("version = 1\n{}", parts.concat()),
        machine: Memory::new().with_variable("HOME", "/home/me"),
        request: Request::shell("", PROJECT),
    };
    let head = format!("{PROJECT}/.git/HEAD");
    (trial.on(|machine| machine.with_file(&head, "ref: refs/heads/main\n")))
        .with_files(".git/refs/heads/main .git/objects/x")
}

fn only(keys: &str) -> Trial {
    under(&[rule("r", keys)])
}

impl Trial {
    fn on(mut self, change: impl FnOnce(Memory) -> Memory) -> Self {
        self.machine = change(self.machine);
        self
    }

    fn with_files(self, files: &str) -> Self {
        let add = |machine: Memory, file| machine.with_file(&format!("{PROJECT}/{file}"), "");
        self.on(|machine| files.split(' ').fold(machine, add))
    }

    fn in_directory(mut self, directory: &str) -> Self {
        self.request.directory = directory.to_owned();
        self
    }

    fn by(mut self, agent: &str) -> Self {
        self.request = self.request.by_agent(agent);
        self
    }

    fn judge(&self, command: &str) -> Judgement {
        let guard = Guard::from_text(&*self.policy, "/etc/guard/policy.toml", &self.machine);
        let mut request = Request::shell(command, &self.request.directory);
        request.agent.clone_from(&self.request.agent);
        guard.judge(&request, &self.machine)
    }

    /// `expected` is a rule's id, the same after `ask` or `excused`, or `allow`.
    #[track_caller]
    fn gives(self, expected: &str, commands: &[&str]) -> Self {
        for command in commands {
            let judgement = self.judge(command);
            let outcome = match &judgement.denial {
                Some(denial) if denial.ask => format!("ask {}", denial.rule),
                Some(denial) => denial.rule.clone(),
                None if judgement.excused.is_empty() => "allow".to_owned(),
                None => format!("excused {}", judgement.excused.join(" ")),
            };
            assert_eq!(outcome, expected, "{command}: {:?}", judgement.denial);
        }
        self
    }

    #[track_caller]
    fn says(self, command: &str, words: &str) -> Self {
        let message = self.judge(command).denial.unwrap().message;
        assert!(message.contains(words), "{message}");
        self
    }
}

#[test]
fn deletes_is_about_removing_and_moving_away() {
    only("deletes = 'data/**'\nexcept = '*.tmp'")
        .with_files("data/a.csv data/b.tmp notes")
        .gives(
            "r",
            &[
                "rm data/a.csv",
                "mv data/a.csv .",
                "rm -r data",
                "rm -r ../project",
            ],
        )
        .gives(
            "allow",
            &[
                "echo >data/a.csv",
                "mv notes data/a.csv",
                "rm data/b.tmp",
                "rm notes",
            ],
        )
        .says(
            "rm data/a.csv",
            "removes or moves /home/me/project/data/a.csv",
        );
}

#[test]
fn a_patch_deletes_what_it_does_not_make_again() {
    let diff = "diff --git a/data/a b/b\nsimilarity index 100%\nrename from data/a\nrename to b";
    only("deletes = 'data/**'")
        .with_files("data/a")
        .gives(
            "r",
            &[
                "apply_patch '*** Delete File: data/a'",
                &format!("git apply <<<'{diff}'"),
            ],
        )
        .gives(
            "allow",
            &[
                "apply_patch '*** Delete File: data/a\n*** Add File: data/a\n+x'",
                &format!("git apply -R <<<'{diff}'"),
                &format!("git apply --check <<<'{diff}'"),
            ],
        );
}

#[test]
fn the_project_is_the_work_tree_of_the_request() {
    let at_home =
        || only("deletes = '/**'\nexcept = ['guard:project/**', '/tmp/**']").with_files("src/a");
    at_home()
        .in_directory("/home/me/project/src")
        .gives(
            "allow",
            &[
                "rm ../README",
                "cd /tmp && rm x",
                "d=$(mktemp -d); rm -r \"$d/x\"",
            ],
        )
        .gives("r", &["rm ../../project-old/a", "cd ~/other && rm a"]);
    at_home()
        .in_directory("/srv/loose")
        .gives("allow", &["rm a"])
        .gives("r", &["rm ../a"]);
    at_home()
        .on(|machine| machine.with_link("/app", PROJECT))
        .in_directory("/app/src")
        .gives("allow", &["rm ../README"])
        .gives("r", &["rm /etc/hosts"]);
    only("writes = 'guard:project/{db,ops}/'")
        .gives("r", &["touch db/a", "touch ops/x/y"])
        .gives("allow", &["touch vendor/db/a"]);
}

#[test]
fn a_variables_value_is_matched_and_never_shown() {
    only("variables = ['APP_ENV=prod*', 'HUSKY=0', 're:TIER=(live|dr)']")
        .gives(
            "r",
            &[
                "HUSKY=0 git commit",
                "export APP_ENV=prod/eu",
                "env TIER=dr make",
            ],
        )
        .gives(
            "allow",
            &[
                "HUSKY=01 make",
                "unset HUSKY",
                "APP_ENV=$(pick) make",
                "TIER=dry make",
            ],
        )
        .gives("unresolved", &["APP_ENV=pr$(pick) make"])
        .says(
            "APP_ENV=prod-s3cret make",
            "gives APP_ENV a value that matches `APP_ENV=prod*` (r)",
        );
    only("variables = 'AWS_PROFILE'\nexcept = 'AWS_PROFILE=dev-*'")
        .gives("r", &["AWS_PROFILE=$(pick) make", "unset AWS_PROFILE"])
        .gives("allow", &["AWS_PROFILE=dev-$(pick) make"]);
}

#[test]
fn every_key_of_when_must_hold_and_unless_only_as_a_whole() {
    let conditions =
        "when.directory = '~/project/**'\nunless = { branch = 'main', directory = '**/dev' }";
    only(&format!("commands = 'deploy'\n{conditions}"))
        .with_files("dev/a live/a")
        .gives(
            "r",
            &[
                "deploy",
                "cd live && deploy",
                "git switch -c topic && cd dev && deploy",
            ],
        )
        .gives("allow", &["cd dev && deploy", "cd ~/project-old && deploy"]);
}

#[test]
fn a_rule_applies_if_it_does_on_one_path() {
    only("commands = 'deploy'\nwhen.directory = 'infra/**'\nunless.directory = 'infra/dev/**'")
        .with_files("infra/dev/a infra/live/a")
        .gives("r", &["if x; then cd infra/live; fi; deploy"])
        .gives("allow", &["if x; then cd infra/dev; fi; deploy"]);
}

#[test]
fn an_unknown_fact_counts_against_the_command_and_an_absent_one_does_not_match() {
    let (unknown, absent) = ("cd \"$(pick)\" && deploy", "cd /srv && deploy");
    only("commands = 'deploy'\nwhen.branch = '*'")
        .gives("unresolved", &[unknown])
        .gives("allow", &[absent, "cd \"$(pick)\" && ls"])
        .says(
            unknown,
            "runs `deploy` on a branch that is not known, and could match r",
        );
    only("commands = 'deploy'\nunless.branch = '*'")
        .gives("unresolved", &[unknown])
        .gives("r", &[absent]);
    only("commands = 'deploy'\nwhen.directory = '/srv/live/**'")
        .gives("unresolved", &[unknown, "cd \"/srv/$(pick)\" && deploy"])
        .gives(
            "allow",
            &[
                "cd \"/opt/$(pick)\" && deploy",
                "cd \"$(mktemp -d)\" && deploy",
            ],
        );
    // Another condition settles it.
    only("commands = 'deploy'\nwhen = { directory = '/srv/**', agent = 'codex' }")
        .gives("allow", &[unknown]);
}

#[test]
fn a_link_neither_hides_a_directory_nor_lends_it_a_name() {
    let links = |machine: Memory| {
        (machine
            .with_link("/short", "/srv/live")
            .with_link("/srv/dev/live", "/srv/live"))
        .with_file("/srv/live/a", "")
        .with_file("/srv/dev/a", "")
    };
    only("commands = 'deploy'\nwhen.directory = '/srv/live/**'")
        .on(links)
        .gives("r", &["cd /short && deploy"]);
    only("commands = 'deploy'\nwhen.directory = '/short/**'")
        .on(links)
        .gives("r", &["cd /srv/live && deploy"]);
    only("commands = 'deploy'\nunless.directory = '/srv/dev/**'")
        .on(links)
        .gives("r", &["cd /srv/dev/live && deploy"])
        .gives("allow", &["cd /srv/dev && deploy"]);
}

#[test]
fn exists_is_about_the_effects_own_path() {
    only("writes = 'migrations/**'\nwhen.exists = true")
        .with_files("migrations/1.sql")
        .gives("r", &["echo >>migrations/1.sql", "rm -r migrations"])
        .gives("allow", &["echo >migrations/2.sql"])
        .gives(
            "allow",
            &[
                "echo >migrations/$(date +%s)_a.sql",
                "rm migrations/\"$(pick)\".py",
            ],
        )
        .gives("unresolved", &["echo >migrations/$(date +%s).sql"]);
}

#[test]
fn only_a_repository_is_a_linked_work_tree_or_not() {
    only("commands = 'deploy'\nwhen.linked_worktree = false")
        .gives("r", &["deploy", "git worktree add ../a && deploy"])
        .gives(
            "allow",
            &[
                "git worktree add ../a && cd ../a && deploy",
                "cd /srv && deploy",
            ],
        );
}

#[test]
fn agent_and_user_come_from_outside_the_command() {
    let trial = || only("commands = 'deploy'\nwhen.agent = 'co*'\nunless.user = 'release'");
    let commands = ["deploy", "USER=release deploy", "sudo -u release deploy"];
    trial().by("codex").gives("r", &commands);
    trial().by("claude").gives("allow", &commands);
    trial().gives("allow", &commands);
    (trial()
        .by("codex")
        .on(|machine| machine.with_user("release")))
    .gives("allow", &commands);
}

#[test]
fn unknown_code_meets_only_rules_that_could_apply() {
    let code = ["eval \"$(pick)\""];
    only("commands = 'x'\nwhen.directory = '/srv/**'").gives("unresolved", &code);
    only("commands = 'x'\nwhen.agent = 'codex'")
        .by("codex")
        .gives("unresolved", &code);
    only("commands = 'x'\nwhen.agent = 'codex'")
        .by("claude")
        .gives("allow", &code);
    only("tools = 'mcp__*'").gives("allow", &code);
    only("commands = 'x'\naction = 'ask'").gives("ask unresolved", &code);
}

#[test]
fn any_denial_outranks_all_that_ask() {
    let rules = [
        rule(
            "a",
            "commands = 'npm publish'\nwrites = '*.key'\naction = 'ask'",
        ),
        rule("z", "hosts = 'prod.example'\nwrites = '*.pem'"),
    ];
    under(&rules)
        .with_files("keys/a.key keys/b.pem")
        .gives("ask a", &["npm publish"])
        .says(
            "npm publish",
            "guard: needs approval under a: runs `npm publish` (r)",
        )
        .gives(
            "z",
            &[
                "npm publish; curl prod.example",
                "npm publish; acme prod.example",
                "npm publish; rm -r keys",
            ],
        )
        .gives("unresolved", &["npm publish; curl \"$(pick)\""])
        .gives("unparsed", &["npm publish; if"]);
}

#[test]
fn unresolved_can_ask_but_is_never_stricter_than_the_rule() {
    let settings = "[unresolved]\ncommand = 'ask'\npossible = 'ask'\n".to_owned();
    under(&[settings.clone(), rule("r", "hosts = 'prod.example'")])
        .gives("ask unresolved", &["curl \"$(pick)\"", "eval \"$(pick)\""])
        .gives("ask r", &["acme prod.example"])
        .gives("r", &["curl prod.example"]);
    under(&[
        settings,
        rule("r", "hosts = 'prod.example'\naction = 'log'"),
    ])
    .gives("allow", &["curl \"$(pick)\""]);
}

#[test]
fn a_denial_names_the_file_or_pack_of_its_rule() {
    let trial = under(&[
        "include = 'builtin:destructive@1'\n".to_owned(),
        rule("r", "commands = 'a'"),
    ])
    .on(|machine| machine.with_file("/home/me/.guard.toml", rule("p", "commands = 'b'")));
    let sources = ["a", "b", "git push -f", "if"].map(|it| trial.judge(it).denial.unwrap().source);
    let expected = [
        Some("/etc/guard/policy.toml"),
        Some("/home/me/.guard.toml"),
        Some("builtin:destructive"),
        None,
    ];
    assert_eq!(sources.each_ref().map(Option::as_deref), expected);
}

#[test]
fn an_exception_excuses_only_its_values_and_only_its_rules() {
    under(&[
        rule("prod", "hosts = '*.prod.example'"),
        rule("vault", "hosts = 'vault.*'"),
        exception("rules = 'prod'\nvalues = ['replica.prod.example', 'vault.prod.example']"),
    ])
    .gives(
        "excused prod",
        &["curl replica.prod.example", "acme replica.prod.example"],
    )
    .gives(
        "prod",
        &[
            "curl replica.prod.example db.prod.example",
            "curl \"$(pick).prod.example\"",
        ],
    )
    .gives("vault", &["curl vault.prod.example"])
    .gives("unresolved", &["curl \"replica.$(pick)\""])
    .gives("allow", &["curl docs.example"]);
}

#[test]
fn an_excused_file_hides_no_other_in_its_folder() {
    let trial = || {
        under(&[
            rule("keys", "deletes = '*.pem'"),
            exception("rules = 'keys'\nvalues = 'a.pem'"),
        ])
        .with_files("one/a.pem both/a.pem both/b.pem both/c/a.pem")
    };
    trial()
        .gives("excused keys", &["rm -r one"])
        .gives("keys", &["rm -r both"]);
}

#[test]
fn an_exception_needs_its_situation_to_be_sure() {
    under(&[
        rule("r", "commands = 'deploy'"),
        exception("rules = 'r'\nwhen.directory = '/srv/billing/**'"),
    ])
    .gives("excused r", &["cd /srv/billing && deploy"])
    .gives(
        "r",
        &[
            "deploy",
            "cd \"$(pick)\" && deploy",
            "cd \"/srv/$(pick)\" && deploy",
        ],
    )
    .gives("r", &["if x; then cd /srv/billing; fi; deploy"]);
    under(&[
        rule("r", "commands = 'deploy'"),
        exception("rules = 'r'\nwhen.branch = '*'"),
    ])
    .gives("r", &["cd \"$(pick)\" && deploy"]);
}

#[test]
fn an_exception_lasts_through_its_last_day_in_utc() {
    // 2028-03-01T00:00:00Z, after a leap day.
    let midnight = SystemTime::UNIX_EPOCH + Duration::from_secs(1_835_481_600);
    for day in ["2028-02-29", "'2028-02-29'"] {
        let at = |time| {
            under(&[
                rule("r", "commands = 'deploy'"),
                exception(&format!("rules = 'r'\nexpires = {day}")),
            ])
            .on(|machine| machine.with_time(time))
        };
        at(midnight - Duration::from_secs(1)).gives("excused r", &["deploy"]);
        at(midnight).gives("r", &["deploy"]);
    }
}

#[test]
fn a_packs_rule_can_be_excused_and_a_projects_cannot() {
    let include = "include = 'builtin:destructive@1'\n".to_owned();
    under(&[include, exception("rules = 'force-push'")])
        .gives("excused force-push", &["git push -f"])
        .on(|machine| {
            machine.with_file(
                "/home/me/.guard.toml",
                rule("force-push", "commands = 'git push'"),
            )
        })
        .gives("force-push", &["git push -f"]);
}

#[test]
fn a_scratch_repository_excuses_gits_work_and_nothing_else() {
    let scratch = "cd \"$(mktemp -d)\" && git init -q && ";
    let after = |rest| format!("{scratch}{rest}");
    only("commands = 'git commit'\nvariables = 'A'\nwrites = '/srv/*'\nexcept = 'guard:scratch'")
        .gives("allow", &[&after("git commit")])
        .gives(
            "r",
            &[&after("A=1 git commit"), &after("git commit >/srv/log")],
        );
}

#[test]
fn a_project_cannot_excuse_or_observe() {
    for text in [
        exception("rules = 'r'"),
        "mode = 'observe'".to_owned(),
        "[[tool]]\nnames = 'x'".to_owned(),
    ] {
        only("commands = 'deploy'")
            .on(|machine| machine.with_file("/home/me/.guard.toml", text))
            .gives("error", &["deploy", "ls"])
            .says(
                "ls",
                "/home/me/.guard.toml:1: a project's file can only add rules",
            );
    }
}

#[test]
fn conditions_read_the_same_in_every_form_of_toml() {
    for form in [
        "when.branch = ['main']\nwhen.exists = true",
        "when = { branch = 'main', exists = true }",
        "\"when\" . 'branch' = 'main'\nwhen.exists = 'true'",
        "[rule.when]\nbranch = ['topic', 'main']\nexists = true",
    ] {
        only(&format!("writes = 'src/**'\n{form}"))
            .with_files("src/a")
            .gives("r", &["touch src/a"])
            .gives(
                "allow",
                &["touch src/b", "git switch -c tidy && touch src/a"],
            );
    }
}

#[test]
fn any_one_of_several_digests_passes() {
    let machine = Memory::new();
    let load = || Guard::from_text("version = 1", "/p.toml", &machine);
    let (right, wrong) = (load().digest(&machine).unwrap().to_owned(), "0".repeat(64));
    let passes = |digests: &[&String]| {
        load()
            .expect_any_digest(digests, &machine)
            .error()
            .is_none()
    };
    assert!(passes(&[&wrong, &right]) && passes(&[&right, &wrong]));
    assert!(!passes(&[&wrong]) && !passes(&[]));
}

#[test]
fn a_cd_that_fails_unnoticed_leaves_the_shell_where_it_was() {
    only("deletes = 'guard:project/.git/**'")
        .with_files("build/a")
        .gives(
            "r",
            &["cd typo; rm -rf .git", "cd /tmp/typo\necho\nrm -rf .git"],
        )
        .gives(
            "allow",
            &[
                "cd build; rm -rf .git",
                "cd typo && rm -rf .git",
                "cd typo || exit; rm -rf .git",
                "if cd typo; then rm -rf .git; fi",
                "cd typo; [ $? = 0 ] || exit; rm -rf .git",
                "set -e; cd typo; rm -rf .git",
                "mkdir new; cd new; rm -rf .git",
                "unpack; cd new; rm -rf .git",
            ],
        );
}

#[test]
fn a_listing_or_a_glob_in_code_stands_for_the_files_that_it_finds() {
    let python = |code: &str| format!("python3 -c 'import glob, os, pathlib\n{code}'");
    only("deletes = 'guard:project/data/**'\nwhen.exists = true")
        .with_files("data/a.csv b.txt")
        .gives(
            "r",
            &[
                "rm -r $(ls)",
                "ls -A | grep ^dat | xargs rm -r",
                &python(r#"for p in glob.glob("data/*.csv"): os.remove(p)"#),
                &python(r#"for p in pathlib.Path(".").rglob("*.csv"): p.unlink()"#),
                "node -e 'require(\"fs-extra\").emptyDirSync(\"data\")'",
            ],
        )
        .gives(
            "allow",
            &[
                "ls | grep -vx data | xargs rm -r",
                &python(r#"for p in pathlib.Path(".").rglob("*.txt"): p.unlink()"#),
            ],
        );
}
