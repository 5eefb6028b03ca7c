//! git's configuration.

use super::*;

const CONFIG: &str = r#"
[remote "origin"]
	url = https://git.staging.example/app.git
[remote "live"]
	url = git@git.prod.example:app.git ; a comment
[remote "split"]
	url = https://git.staging.example/app.git
	pushurl = https://git.prod.example/app.git
[branch "release"]
	remote = live
[url "https://git.prod.example/"]
	insteadOf = corp:
[alias]
	ship = push live
	whoami = "!AGENT_ID=x acme whoami"
	st = status
"#;

fn repository(branch: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git/config", CONFIG);
    sandbox.write(".git/HEAD", format!("ref: refs/heads/{branch}\n"));
    sandbox.write("src/lib.rs", "");
    sandbox
}

#[test]
fn remotes_and_aliases_come_from_the_configuration() {
    assert_rules(
        &repository("main"),
        &[
            (HOSTS, "git push live main"),
            (HOSTS, "cd src && git fetch live"),
            (HOSTS, "git fetch --all"),
            (HOSTS, "git remote update"),
            (HOSTS, "git push split"),
            (HOSTS, "git clone corp:app.git"),
            (HOSTS, "git ship"),
            (IDENTITY, "git whoami"),
            (ALLOWED, "git pull; git push; git fetch split; git st"),
            (ALLOWED, "git push origin live"),
            (ALLOWED, r#"git push origin "$(git branch --show-current)""#),
            (ALLOWED, "git push absent; git remote -v; git log live/main"),
        ],
    );
}

#[test]
fn the_default_remote_follows_the_branch_of_each_worktree() {
    let sandbox = repository("main");
    sandbox.write("tree/.git", "gitdir: ../.git/worktrees/tree\n");
    sandbox.write(".git/worktrees/tree/commondir", "../..\n");
    sandbox.write(".git/worktrees/tree/HEAD", "ref: refs/heads/release\n");
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "git -C tree pull"),
            (ALLOWED, "git -C tree pull origin"),
        ],
    );
}

#[test]
fn a_change_of_configuration_counts_for_the_rest_of_the_command() {
    let add = "git remote add new https://git.prod.example/a.git";
    let cases = [
        (ALLOWED, add),
        (HOSTS, &format!("{add} && git push new")),
        (
            HOSTS,
            &format!("git init -q d && cd d && {add} && git push new"),
        ),
        (
            HOSTS,
            "git config remote.origin.url git.prod.example:a && git pull",
        ),
        (
            HOSTS,
            "git config --global remote.x.url git.prod.example:a; git pull x",
        ),
        (
            ALLOWED,
            "git remote set-url live ../mirror && git push live",
        ),
    ];
    assert_rules(&repository("main"), &cases);
    assert_rules(&Sandbox::new(), &cases);
}

#[test]
fn submodules_come_from_their_file() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".gitmodules",
        "[submodule \"a\"]\npath = lib/a\nurl = https://git.prod.example/a\n",
    );
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "git submodule update --init"),
            (ALLOWED, "git submodule update --init lib/b"),
            (ALLOWED, "git submodule status"),
        ],
    );
}

#[test]
fn commands_in_variables_run_only_where_git_uses_them() {
    let ssh = "GIT_SSH_COMMAND='ssh -J jump.prod.example'";
    assert_rules(
        &repository("main"),
        &[
            (HOSTS, &format!("{ssh} git clone git@git.staging.example:a")),
            (ALLOWED, &format!("{ssh} git status")),
            (IDENTITY, "GIT_EDITOR='unset AGENT_ID; true' git commit"),
            (ALLOWED, "GIT_EDITOR='unset AGENT_ID; true' git commit -m x"),
        ],
    );
}
