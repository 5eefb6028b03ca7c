//! Version control.

mod api;
mod branches;
pub mod checkouts;
mod choice;
mod clean;
mod commands;
mod config;
mod forges;
mod heads;
mod helpers;
mod hosting;
mod index;
mod matching;
mod others;
mod pathspecs;
mod printing;
mod push;
mod refs;
mod remotes;
mod repositories;
mod restore;
mod scratch;
mod storing;
mod uploads;
mod verbs;

use super::notation::*;
use crate::model::trust::Topic;

pub const ROWS: &[Spec] = &[
    row("git")
        .first_word(Subcommand)
        .matched(matching::MATCHING)
        .with(OwnOptions)
        .options(Directory, "-C")
        .parameters("-c --config-env --git-dir --work-tree")
        .values("--namespace --attr-source --exec-path?")
        .flags(
            "--paginate|-p --no-pager|-P --bare --literal-pathspecs --glob-pathspecs \
             --noglob-pathspecs --icase-pathspecs",
        )
        .operands(&[StartOf(Words)])
        .does(commands::alias)
        .subcommands(verbs::SUBCOMMANDS)
        .examples(&[
            "git -C d push -fu git@g.example:a/b.git … => host g.example",
            "git clone -b a.example --depth 1 https://g.example/a.git => host g.example; folder a",
            "git clone … => host …",
            "git clone ../… =>",
            "git push origin a:b =>",
            "git fetch --new-option x https://g.example/a => host g.example",
            "git -c url.https://g.example/.insteadOf=x: fetch x:a => host g.example",
            "git -c http.proxy=p.example fetch https://g.example/a => host g.example; host \
             p.example",
            "git -c 'alias.x=!y z' x => shell y z",
            "git -c alias.p=push p -f => run git -c alias.p=push push -f",
            "git -c core.pager=x log => shell x",
            "git rebase -ix 'x y' main => shell x y",
            "git bisect run x y => run x y",
            "git submodule foreach --recursive 'x y' => shell x y",
            "git remote add o https://g.example/a => write .git/config",
            "git commit -m https://g.example/ =>",
            "git checkout main -- f => write f",
            "git checkout main =>",
            "git subtree push -P d g.example:a main => host g.example",
            "git lfs push g.example:a main => host g.example",
            "git request-pull v1 g.example:a => host g.example",
            "git -c remote.o.url=g.example:a remote set-head o -a => host g.example",
            "git -c remote.o.url=g.example:a remote set-head o main =>",
            "git send-email --smtp-server=m.example f => host m.example",
            "git rev-parse --show-toplevel => print /…",
            "git rm --cached f =>",
            "git push --receive-pack 'x y' ../r => shell x y",
            "git archive --remote ../r --exec 'x y' main => shell x y",
            "git fetch --negotiation-tip a:b origin =>",
            "git clone --bundle-uri https://b.example/f ../r => host b.example; folder r",
            "GIT_SSH=x git fetch g.example:a => host g.example; shell x \"$@\"",
            "GIT_EXTERNAL_DIFF=x git diff --output f => write f; shell x",
            "git grep -Ox -e -Oy => shell x",
            "git log --grep b.example -S 'curl b.example' --format=a=b b.example => maybe nothing",
            "git submodule deinit b.example => maybe nothing",
            "git credential-store --file b.example get => maybe nothing",
            "git new-verb b.example => maybe host b.example",
            "git pull -S g.example:a => host g.example",
            "git send-pack g.example:a main => host g.example",
            "git -c remote.o.url=a.example: -c remote.o.url=b.example: fetch o => host a.example",
            "git -c remote.o.url=a.example: -c remote.o.url=b.example: push o => host b.example; \
             host a.example",
            "git -c remote.o.url=a.example: remote prune -n o => host a.example",
            "git -c lfs.url=https://l.example lfs pull => host l.example",
            "git -c sendemail.smtpServer=m.example send-email --to a@b.example f => host m.example",
            "git -c gpg.ssh.program=x -c diff.a.command=y -c a.path=z diff => shell x; shell y",
            "git -c credential.helper=store -c 'credential.a.helper=/x y' status => shell /x y",
            "git -c 'core.gitProxy=x for a' fetch git://g.example/a => host g.example; shell x",
            "GIT_ASKPASS=x git fetch https://g.example/a => host g.example; shell configured x",
            r#"GIT_CONFIG_PARAMETERS="'core.pager'='x y'" git log => shell x y"#,
            "GIT_PAGER=x git log => shell configured x",
            "GIT_PAGER=x git --no-pager log =>",
            "EDITOR=x git -C d commit => in d; shell configured x",
            "EDITOR=x git commit -m y =>",
            "EDITOR=x GIT_EDITOR=y git tag -a v1 => shell y",
            "EDITOR=x git tag v1 =>",
            "GIT_SEQUENCE_EDITOR=x git rebase -i main => shell x",
            "GIT_TRACE=1 GIT_TRACE_CURL=/f git status => write /f",
            "git worktree add -b x d main => folder d; write d/.git",
            "git bundle create -q f main => write f",
            "git format-patch -o d -3 => write d/….patch",
            "git format-patch --stdout -3 =>",
            "git checkout-index -a --prefix=d/ => write d/…",
        ]),
    row("scalar")
        .options(Directory, "-C")
        .parameters("-c")
        .subcommands(&[row("clone")
            .parameters("-b|--branch")
            .flags("--full-clone --single-branch")
            .operands(&[Parameter, Parameter])
            .does(remotes::clone)])
        .examples(&["scalar clone -b x git@g.example:a d => host g.example; folder d"]),
    forges::GH,
    forges::GLAB,
    others::SUBVERSION,
    others::MERCURIAL,
];
