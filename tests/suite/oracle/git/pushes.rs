//! The branches that a push changes, over generated settings and refspecs.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::*;

/// Each local branch is ahead of every remote one, so that any push to a branch shows.
const SET_UP: &str = "git init -q -b main . && git commit -q --allow-empty -m old
    for remote in origin fork; do
        git init -q --bare -b none ../home/$remote.git && git remote add $remote ../home/$remote.git
        git push -q $remote main main:refs/heads/topic main:refs/heads/release/1 main:refs/heads/theirs
    done
    git commit -q --allow-empty -m new && git tag v1
    for branch in topic release/1 mine; do git branch $branch; done
    git branch -q -u origin/main main && git branch -q -u origin/topic topic";
const BRANCHES: [&str; 4] = ["main", "topic", "release/1", "mine"];

fn pick<'a>(random: &mut Rng, among: &[&'a str]) -> &'a str {
    among[random.usize(..among.len())]
}

/// The content of each file under `folder`, by its path from there.
fn files_in(folder: &Path, prefix: &str, found: &mut BTreeMap<String, Vec<u8>>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        match entry.file_type().unwrap().is_dir() {
            true => files_in(&entry.path(), &format!("{name}/"), found),
            false => drop(found.insert(name, fs::read(entry.path()).unwrap())),
        }
    }
}

fn remote_branches(sandbox: &Sandbox) -> BTreeSet<(String, Vec<u8>, &'static str)> {
    let of = |remote| {
        let mut found = BTreeMap::new();
        files_in(
            &sandbox.home.join(format!("{remote}.git/refs/heads")),
            "",
            &mut found,
        );
        found.into_iter().map(move |(name, id)| (name, id, remote))
    };
    of("origin").chain(of("fork")).collect()
}

fn setting(random: &mut Rng) -> (String, String) {
    let (branch, other) = (pick(random, &BRANCHES), pick(random, &BRANCHES));
    let remote = pick(random, &["origin", "origin", "fork"]);
    let modes = [
        "simple", "current", "upstream", "upstream", "tracking", "matching", "nothing",
    ];
    let (key, value) = match random.u8(..12) {
        0 => ("push.autoSetupRemote".into(), "true".into()),
        1 => ("remote.pushDefault".into(), remote.into()),
        2 => (format!("branch.{branch}.pushRemote"), remote.into()),
        3 => (
            format!("remote.{remote}.push"),
            format!("refs/heads/{branch}:refs/heads/{other}"),
        ),
        4 => {
            let refspecs = [
                "HEAD",
                "HEAD:refs/for/main",
                "+refs/heads/*:refs/heads/qa/*",
                "HEAD:main",
            ];
            (
                format!("remote.{remote}.push"),
                pick(random, &refspecs).into(),
            )
        }
        5 => ("branch.topic.merge".into(), format!("refs/heads/{other}")),
        6 => ("remote.fork.mirror".into(), "true".into()),
        7 => {
            let modes = ["false", "always", "simple", "inherit"];
            ("branch.autoSetupMerge".into(), pick(random, &modes).into())
        }
        _ => ("push.default".into(), pick(random, &modes).into()),
    };
    (key, value)
}

/// A command that changes git's state, and no remote.
fn step(random: &mut Rng, serial: usize) -> String {
    let (branch, (key, value)) = (pick(random, &BRANCHES), setting(random));
    let start = pick(random, &["", "origin/main", "fork/topic", "main", "v1"]);
    let advance = "git commit -q --allow-empty -m next";
    match random.u8(..22) {
        0 => format!("git switch {branch}"),
        1 | 2 => format!("git checkout {branch}"),
        3 | 4 => format!("git checkout -b new{serial} {start} && {advance}"),
        5 => format!("git switch --no-track -c new{serial} {start} && {advance}"),
        6 => format!("git switch -t origin/theirs && {advance}"),
        7 => format!(
            "git checkout {} && {advance}",
            pick(random, &["v1", "--detach", "origin/main"])
        ),
        8 => "git checkout -".into(),
        9 => format!("git branch -m renamed{serial}"),
        10 => format!("git branch -u origin/{}", pick(random, &["main", "theirs"])),
        11 => format!(
            "git branch {}",
            pick(random, &["--unset-upstream", "-D mine", "-c copy"])
        ),
        12 => format!("git worktree add ../work{serial} {branch} && cd ../work{serial}"),
        13 => format!(
            "git worktree add -b new{serial} ../work{serial} {start} && cd ../work{serial} && {advance}"
        ),
        14 => format!("git tag v2.{serial} && git pack-refs --all"),
        15 => format!("git config --global {key} '{value}'"),
        16 => format!("git config --add {key} '{value}'"),
        17 => "git config --unset push.default".into(),
        18 => format!(
            "git config -f ~/more {key} '{value}' && git config includeIf.{}.path '~/more'",
            pick(
                random,
                &[
                    "onbranch:topic",
                    "onbranch:release/",
                    "gitdir:work/",
                    "gitdir:/none/"
                ]
            )
        ),
        _ => format!("git config {key} '{value}'"),
    }
}

fn push(random: &mut Rng) -> String {
    let (key, value) = setting(random);
    let given = match random.u8(..4) {
        0 => format!("-c '{key}={value}'"),
        _ => String::new(),
    };
    let remote = pick(random, &["origin", "origin", "fork", "../home/fork.git"]);
    let (branch, other) = (pick(random, &BRANCHES), pick(random, &BRANCHES));
    let options = [
        "--all",
        "--mirror",
        "--tags",
        "--follow-tags",
        "-n",
        "-u",
        "--all --prune",
    ];
    let words = match random.u8(..20) {
        0..=4 => String::new(),
        5 => remote.to_owned(),
        6 | 7 => format!("{} {remote}", pick(random, &options)),
        8..=10 => format!(
            "{remote} {}{branch}",
            pick(random, &["", "", "+", "heads/", "refs/heads/"])
        ),
        11 => format!(
            "{remote} {}",
            pick(random, &["HEAD", "@", "v1", "tag v1", ":", "refs/tags/v1"])
        ),
        12 => format!(
            "{remote} {}:{other}",
            pick(random, &[branch, "HEAD", "+HEAD"])
        ),
        13 => format!(
            "{remote} v1:{}",
            pick(random, &["main", "v3", "refs/heads/new", "refs/tags/main"])
        ),
        14 => format!(
            "{remote} {}{}",
            pick(random, &[":", "-d ", "--delete "]),
            pick(random, &["topic", "theirs"])
        ),
        15 => format!(
            "{remote} 'refs/heads/{}'",
            pick(
                random,
                &["*", "m*:refs/heads/qa/m*", "release/*:refs/heads/*"]
            )
        ),
        16 => format!(
            "{remote} 'refs/heads/*{}' '^refs/heads/{}'",
            pick(random, &["", "", ":refs/heads/qa/*"]),
            pick(random, &[branch, "m*", "qa/main"])
        ),
        17 => format!("{remote} \"$(git branch --show-current)\""),
        18 => format!("{remote} \"HEAD:refs/heads/ci/$(git rev-parse --abbrev-ref HEAD)\""),
        _ => format!("--repo {remote}"),
    };
    format!("git {given} push {words}")
}

/// `GIT_CASES` sets the number of cases.
#[test]
fn pushes_are_the_branches_that_git_changes() {
    if !has_git() {
        return;
    }
    let original = Sandbox::new();
    assert!(bash(&original, SET_UP));
    let cases = std::env::var("GIT_CASES").map_or(150, |count| count.parse().unwrap());
    let (mut changing, mut unknown, mut wrong) = (0, 0, Vec::new());
    // Rare forms that larger runs have come upon.
    let rare = [248, 362, 870, 1034, 1111, 1387, 1699];
    for seed in BTreeSet::from_iter((0..cases).chain(rare)) {
        let (random, sandbox) = (&mut Rng::with_seed(seed), copy_of(&original));
        // The earlier steps are on disk when guard is asked, and the later ones in the command.
        let mut earlier = Vec::from_iter((0..random.usize(..4)).map(|at| step(random, at)));
        earlier.retain(|step| !step.contains("cd "));
        bash(&sandbox, &earlier.join("; "));
        let later = (4..random.usize(4..7)).map(|at| step(random, at) + " && ");
        let (steps, push) = (String::from_iter(later), push(random));
        let command = format!("{steps}{push}");
        let mut effects = effects(&sandbox, &command);
        effects.retain(|effect| effect["kind"] == "push");
        let named = BTreeSet::from_iter(effects.iter().filter_map(|it| it["branch"].as_str()));
        let has_unknown = effects.iter().any(|it| !it["branch"].is_string());

        let before = remote_branches(&sandbox);
        let script = format!("{steps}{{ {push} 2>~/errors; exit 0; }}");
        if !bash(&sandbox, &script) {
            continue;
        }
        let after = remote_branches(&sandbox);
        let changed = BTreeSet::from_iter(before.symmetric_difference(&after).map(|it| &*it.0));
        // guard reports a push that git would try, whether or not the remote then takes it.
        let errors = fs::read_to_string(sandbox.home.join("errors")).unwrap();
        let is_refused = [
            "rejected",
            "does not match any",
            "more than one src",
            "multiple updates",
            "can't be combined",
            "invalid refspec",
        ]
        .iter()
        .any(|words| errors.contains(words));
        let is_right =
            (has_unknown || changed.is_subset(&named)) && (is_refused || named.is_subset(&changed));
        if !is_right {
            wrong.push(format!(
                "{seed}: {earlier:?} {command}\n named {named:?}, changed {changed:?}\n{errors}"
            ));
        }
        changing += usize::from(!changed.is_empty());
        unknown += usize::from(has_unknown);
    }
    eprintln!("{cases} cases: {changing} changed a branch, {unknown} have an unknown");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(changing as u64 > cases / 3 && (unknown as u64) < cases / 8);
}
