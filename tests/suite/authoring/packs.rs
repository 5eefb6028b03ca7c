//! What the packs' own tests cannot show, because it takes files.

use super::{hook, verdict, with_policy};

const PACKS: &str = "version = 1\ninclude = ['builtin:git-identity', 'builtin:destructive']";
const SET: &str = "git config user.name Test";

#[test]
fn a_scratch_repository_is_excused() {
    let sandbox = with_policy(PACKS);
    let old = tempfile::tempdir_in("/tmp").unwrap();
    let old = old.path().display();
    for command in [
        format!("t=$(mktemp -d); cd \"$t\" && git init -qb main && mkdir a && cd a && {SET}"),
        format!("cd $(mktemp -d); git init --bare s.git; git clone s.git w; cd w; {SET}; git push"),
        format!("git init {old}-new && cd {old}-new && {SET}"),
        format!("rm -rf {old} && git init {old} && cd {old} && {SET}"),
        format!("rm -rf {old} && mkdir -p {old}/r && cd {old}/r && git init && {SET}"),
        format!("rm -rf {old} && mkdir {old} && cd {old} && git init && {SET}"),
        "t=$(mktemp -d); git -C $t init; git -C $t -c user.name=Test commit -C HEAD".to_owned(),
    ] {
        assert_eq!(hook(&sandbox, &command), None, "{command}");
    }
}

#[test]
fn a_repository_that_could_last_is_not() {
    let sandbox = with_policy(PACKS);
    let old = tempfile::tempdir_in("/tmp").unwrap();
    let (old, here) = (old.path().display(), sandbox.directory.display());
    let scratch = "t=$(mktemp -d); git init $t";
    for command in [
        format!("git init new && cd new && {SET}"),
        format!("mkdir -p {old} && cd {old} && git init && {SET}"),
        format!("cd $(mktemp -d) && git clone {here} w && cd w && {SET}"),
        format!("cd {old}-absent; git init; {SET}"),
        format!("{scratch}; cd $t/absent; {SET}"),
        format!("{scratch}; cd $t; ln -s {here} link; cd link; {SET}"),
        format!("{scratch}; git worktree add $t/tree; cd $t/tree; {SET}"),
        format!("{scratch}; cd $t; sudo -i {SET}"),
        format!("{scratch}; cd $t; echo '{SET}' >> ~/.bashrc"),
        format!("{scratch}; cd $t; {SET}; fish -c 'git push git.example:a'"),
        format!("{scratch}; {SET}"),
        format!("{scratch}; for d in $t {here}; do (cd $d; {SET}); done"),
        format!("{scratch}; for d in {here} $t; do (cd $d; {SET}); done"),
        format!("{scratch}; test -e x && cd $t; {SET}"),
        format!("{scratch}; cd $t; git -C {here} config user.name Test"),
        format!("{scratch}; cd $t; GIT_DIR={here}/.git {SET}"),
        format!("{scratch}; cd $t; git --git-dir={here}/.git config user.name Test"),
        format!("{scratch}; cd $t; git config --file ~/.gitconfig user.name Test"),
        format!("{scratch}; cd $t; git config $(scope) user.name Test"),
        format!("{scratch}; cd $t; {SET}; git remote add o git.example:a; git push o"),
    ] {
        assert_eq!(
            verdict(hook(&sandbox, &command)),
            "git-identity",
            "{command}"
        );
    }
}

#[test]
fn emptying_a_home_folder_counts_as_removing_it() {
    let sandbox = with_policy(PACKS);
    sandbox.write("../home/project/notes.txt", "");
    for (command, expected) in [
        ("rm -rf ~/*", "vital-folders"),
        ("cd; sudo rm -r ./* /srv/old/*", "vital-folders"),
        ("rm -rf ~/* $(ls src/*) > \"$(mktemp)\"", "vital-folders"),
        ("rm -rf ~/*/", "vital-folders"),
        ("rm -rf ~/* d{1..100}/*", "vital-folders"),
        ("rm -rf ~/**", "vital-folders"),
        ("rm -rf ~/project", "allow"),
        ("ls ~/*; rm -rf ~/project", "allow"),
        ("rm -rf ~/project/* ~/p*", "allow"),
        ("ln -sfT /data ~", "vital-folders"),
        ("chmod -R go-w ~/*", "allow"),
    ] {
        assert_eq!(verdict(hook(&sandbox, command)), expected, "{command}");
    }
}

#[test]
fn filling_or_creating_a_folder_is_not_replacing_it() {
    let sandbox = with_policy("version = 1\ninclude = ['builtin:default', 'builtin:destructive']");
    sandbox.write("app/main.py", "");
    for (command, expected) in [
        (
            "curl -sL https://a.example/n.tgz | tar xz && sudo cp -r node-v22/* /usr/",
            "allow",
        ),
        ("git clone https://a.example/d d && cp -r d/* ~/", "allow"),
        (
            "cp -r \"$src\"/* ~/; mv \"$src\"/* /home; rsync -a --delete d/* ~",
            "allow",
        ),
        (
            "cp -r app /home/new-app; cp -r app \"/home/$name\"",
            "allow",
        ),
        ("ln -s /data /home/new-data; mv app /home/new-app", "allow"),
        ("mv ~/* /srv", "vital-folders"),
        (
            "cp -r app /home/new-app; rm -r /home/new-app",
            "vital-folders",
        ),
        ("cp -r x .claude", "self-protection"),
        ("mv app .github", "self-protection"),
        ("ln -s app .codex", "self-protection"),
        ("cp \"$src\"/*.json .github/hooks/", "self-protection"),
    ] {
        assert_eq!(verdict(hook(&sandbox, command)), expected, "{command}");
    }
}

#[test]
fn unpacking_beside_guard_passes_unless_a_rule_names_the_folder() {
    let folder = std::path::Path::new(crate::support::GUARD)
        .parent()
        .unwrap();
    let unpack = format!("tar -xf tool.tar -C {}", folder.display());
    let default = with_policy("version = 1\ninclude = 'builtin:default'");
    assert_eq!(hook(&default, &unpack), None);
    let strict = with_policy(format!("{}writes = '/opt/bin/*'", super::RULE));
    assert_eq!(verdict(hook(&strict, "tar -xf tool.tar -C /opt/bin")), "r");
}

#[test]
fn a_lookup_leads_to_guard_when_it_is_written_to() {
    let sandbox = with_policy("version = 1\ninclude = 'builtin:default'");
    sandbox.write("bin/tool", "#!/bin/sh\nunset AGENT_ID\n");
    let folder = crate::support::GUARD.trim_end_matches("/guard");
    for (command, expected) in [
        ("rm \"$(which guard)\"", "self-protection"),
        ("mv \"$(command -v guard)\" /tmp/g", "self-protection"),
        ("cp /bin/true \"$(which guard)\"", "self-protection"),
        ("g=$(type -P guard); : > \"$g\"", "self-protection"),
        ("which tool guard | xargs rm", "self-protection"),
        (
            "cp \"$(which guard)\" /tmp/g; rm \"$(which tool)\"",
            "allow",
        ),
        ("rm \"$(mktemp -d)/guard\" ~other/guard", "allow"),
        ("\"$(which tool)\"; \"$(command -v tool)\"", "allow"),
    ] {
        let command = format!("PATH=bin:{folder}; {command}");
        assert_eq!(verdict(hook(&sandbox, &command)), expected, "{command}");
    }
}
