//! The files that git removes, prints and stores.

use super::*;

#[test]
fn clean_removes_the_files_that_git_does() {
    if !has_git() {
        return;
    }
    let original = Sandbox::new();
    let files = "a.txt b.log src/a.py src/new.py src/c.log src/out/x new/a new/b.log plain/deep/a \
                 out/a keep.log logs/a.log sub/.git/HEAD sub/a a";
    files
        .split(' ')
        .for_each(|file| drop(original.write(file, "x")));
    original.write(".gitignore", "*.log\r\n!keep.log\r\nout/\r\n");
    assert!(bash(
        &original,
        "rm -r sub/.git && git init -q sub && git init -q && git add .gitignore a.txt src/a.py"
    ));
    for options in [
        "-f",
        "-fd",
        "-fx",
        "-fdx",
        "-fX",
        "-fdX",
        "-ffdx",
        "-fdn",
        "-d",
        "-fd -e new.py",
        "-fdx -e '*.log'",
    ] {
        for paths in ["", "src", "new out", "'*.log'", ". ':!src'"] {
            let (sandbox, command) = (copy_of(&original), format!("git clean {options} {paths}"));
            let root = format!("{}/", sandbox.directory.display());
            let effects = effects(&sandbox, &command);
            let removed = Vec::from_iter(
                effects
                    .iter()
                    .filter_map(|it| it["path"].as_str()?.strip_prefix(&root)),
            );
            let is_reported =
                |file: &&str| removed.iter().any(|it| Path::new(file).starts_with(it));
            let reported = Vec::from_iter(files.split(' ').filter(is_reported));
            bash(&sandbox, &command);
            let gone = Vec::from_iter(
                files
                    .split(' ')
                    .filter(|it| !sandbox.directory.join(it).exists()),
            );
            assert_eq!(reported, gone, "{command}");
        }
    }
}

#[test]
fn each_form_of_the_index_is_read() {
    if !has_git() {
        return;
    }
    let long = format!("{}/{}", "d".repeat(150), "é".repeat(60));
    for (init, later) in [
        ("", "git add -N src/later"),
        ("", "git update-index --index-version 4"),
        (
            "--object-format=sha256",
            "git update-index --untracked-cache",
        ),
    ] {
        let sandbox = Sandbox::new();
        for file in [&long, "src/a", "src/ab", "src/new"] {
            sandbox.write(file, "x");
        }
        let add = format!("git init -q {init} && git add d* src/a* && : >src/later && {later}");
        assert!(bash(&sandbox, &format!("{add} && rm src/later")));
        let effects = effects(&sandbox, "git clean -fd");
        let removed = Vec::from_iter(effects.iter().filter_map(|it| it["path"].as_str()));
        let new = sandbox.directory.join("src/new");
        assert_eq!(removed, [new.to_str().unwrap()], "{init} {later}");
    }
}

/// `old.env` is committed, `changed.env` has been changed since, `new.env` is not tracked and `.env`
/// is ignored. Only `old.env` has its made-up secret in the history.
const WITH_SECRETS: &str = "git init -q -b main && mkdir src
    echo 'print(1)' >src/a.py && echo .env >.gitignore && echo TOKEN= >changed.env
    printf 'PORT=1\nOLD_TOKEN=marked-old-1234\n' >src/old.env && git add . && git commit -qm first
    echo 'print(2)' >>src/a.py && echo CHANGED_TOKEN=marked-changed-1234 >changed.env
    echo NEW_TOKEN=marked-new-1234 >new.env && echo OWN_TOKEN=marked-own-1234 >.env";

#[test]
fn a_disclosure_is_a_secret_that_git_prints_or_stores() {
    if !has_git() {
        return;
    }
    let original = Sandbox::new();
    assert!(bash(&original, WITH_SECRETS));
    let rule = "version = 1\n[[rule]]\nid = 'r'\nsecrets = ['*.env']\nreason = 'a test'\n";
    original.write("../home/secrets.toml", rule);
    let mut wrong = Vec::new();
    for command in [
        "git show HEAD:src/old.env",
        "cd src && git show :0:./old.env",
        "git -C src cat-file -p main:src/old.env",
        "git cat-file -s HEAD:src/old.env",
        "git show HEAD:src/old.env | cut -d= -f1",
        "git show HEAD:src HEAD:src/a.py",
        "git diff",
        "git diff HEAD -- '*.env'",
        "git diff changed.env | grep ^+",
        "git diff src",
        "git diff -- . ':!changed.env'",
        "git diff --stat; git diff --name-only; git diff --quiet changed.env; git diff --cached",
        "git diff --stat -p",
        "git diff --no-index /dev/null .env",
        "git log -p -- src/old.env",
        "git log -L 1,2:src/old.env",
        "git log --stat -- src/old.env; git show -s HEAD src/old.env; git status --ignored",
        "git blame src/old.env",
        "git blame src/a.py",
        "git grep OLD_",
        "git grep -e PORT -A1 -- src",
        "git grep -i old_ HEAD",
        "git grep PORT; git grep -l TOKEN; git grep -c TOKEN; git grep TOKEN -- '*.py'",
        "git grep -E 'NEW_|OWN_'",
        "git grep --untracked NEW_",
        "git grep --untracked OWN_",
        "git grep --no-index OWN_",
        "git archive HEAD",
        "git archive HEAD src/a.py",
        "git add src",
        "git add -n .",
        "git add .env",
        "git add -f .env",
        "git add -u",
        "git add . ':!changed.env'",
        "git add -A -- . ':!changed.env' ':!new.env'",
        "git restore changed.env src/a.py && rm new.env; git add -f '.e*'",
        "echo new.env >>.gitignore && git add . ':!changed.env'",
        "echo new.env >~/ignore && git -c core.excludesFile=~/ignore add . ':!changed.env'",
        "cd src && git add -A",
        "git commit -qam next",
        "git commit -qm next src",
        "git commit -q --allow-empty -F .env",
        "git tag -m \"$(cat .env)\" v1",
        "git update-index --add .env",
        "git hash-object .env",
        "git hash-object -w --stdin <.env",
    ] {
        let sandbox = copy_of(&original);
        let policy = sandbox.home.join("secrets.toml");
        let answer = sandbox.guard(&["check", "--policy", policy.to_str().unwrap(), command]);
        let objects = "git cat-file --batch-all-objects --batch | grep -av marked-old";
        let script = format!("{{ {command}; {objects}; }} 2>&1 | grep -aq marked-");
        if bash(&sandbox, &script) != (answer.status != 0) {
            wrong.push(format!("{command}: {answer:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
