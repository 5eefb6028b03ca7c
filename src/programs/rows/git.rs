//! Version control.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Version control",
    rows: ROWS,
};

/// A subcommand that works on the repository alone.
const fn local(names: &'static str) -> Spec {
    text(names).does(B::GitLocal)
}

/// A subcommand whose first operand is a remote.
const fn remote(names: &'static str) -> Spec {
    row(names)
        .with(Traits::PREFIXES)
        .operands(&[Value, Value])
        .does(B::GitFetch)
}

const GIT_SUBCOMMANDS: &[Spec] = &[
    local(
        "status add ls-files blame describe merge-base rev-list show-ref for-each-ref \
         cat-file ls-tree shortlog name-rev check-ignore check-attr diff-tree diff-index \
         diff-files range-diff cherry cherry-pick revert merge merge-tree am format-patch notes \
         bundle fsck count-objects hash-object write-tree read-tree commit-tree update-index \
         symbolic-ref sparse-checkout verify-commit verify-tag show-branch rerere repack prune \
         maintenance mergetool interpret-trailers var version help",
    )
    .options(&[(Value, "-m|--message")]),
    text("rev-parse").does(B::GitRevParse),
    text("request-pull").does(B::GitWithRemote),
    local("send-email").options(&[(Host, "--smtp-server")]),
    row("lfs").subcommands(&[text("push pull fetch")
        .options(&[(Value, "-I|--include -X|--exclude")])
        .does(B::GitWithRemote)]),
    local("diff").options(&[(Written, "--output"), (Hook, "$GIT_EXTERNAL_DIFF")]),
    local("log show").options(&[(Written, "--output")]),
    local("grep").options(&[
        (Hook, "-O|--open-files-in-pager?"),
        (Value, "-e -f -A -B -C -m|--max-count"),
    ]),
    local("commit")
        .with(Traits::PREFIXES)
        .options(&[
            (
                Value,
                "-m|--message -F|--file -C|--reuse-message -c|--reedit-message -t|--template \
                 --author --date --fixup --squash --trailer --cleanup -S|--gpg-sign? \
                 -u|--untracked-files?",
            ),
            (
                Flag,
                "-a|--all -n|--no-verify -q|--quiet -s|--signoff -e|--edit -v|--verbose --amend \
                 --reset-author --allow-empty --allow-empty-message --no-edit",
            ),
        ])
        .does(B::GitCommit),
    local("reset").with(Traits::PREFIXES).options(&[(
        Flag,
        "--hard --soft --mixed --merge --keep -q|--quiet -p|--patch",
    )]),
    local("clean")
        .with(Traits::PREFIXES)
        .options(&[
            (
                Flag,
                "-f|--force -n|--dry-run -d -x -X -q|--quiet -i|--interactive",
            ),
            (Value, "-e|--exclude"),
        ])
        .does(B::GitClean),
    local("branch tag").with(Traits::PREFIXES).options(&[
        (
            Flag,
            "-d|--delete -D -f|--force -l|--list -r|--remotes -a -M -v|--verbose",
        ),
        (
            Value,
            "--contains --format --sort --points-at -u|--set-upstream-to",
        ),
    ]),
    local("switch stash worktree reflog update-ref gc").options(&[
        (Flag, "-f|--force --discard-changes"),
        (Value, "-m|--message"),
    ]),
    local("init")
        .options(&[
            (Value, "-b|--initial-branch --template --separate-git-dir"),
            (Flag, "-q|--quiet --bare"),
        ])
        .does(B::GitInit),
    text("checkout restore")
        .with(Traits::PREFIXES)
        .options(&[
            (Value, "-b -B --orphan -s|--source --conflict"),
            (
                Flag,
                "-f|--force -S|--staged -W|--worktree -q|--quiet -p|--patch -t|--track",
            ),
        ])
        .does(B::GitCheckout),
    text("rm")
        .options(&[(Flag, "-r -f|--force -n|--dry-run --cached")])
        .does(B::GitRemove),
    text("mv")
        .options(&[(Flag, "-f|--force"), (Inert, "-n|--dry-run")])
        .does(B::Move),
    text("apply")
        .options(&[
            (Value, "-p -C --exclude --include"),
            (Inert, "--check --stat --numstat --cached"),
            (Active, "--apply"),
        ])
        .does(B::Patch),
    text("config")
        .with(Traits::PREFIXES)
        .options(&[
            (Value, "-f|--file -t|--type --default --blob --comment"),
            (
                Flag,
                "--global --system --local --worktree --add --replace-all --get --get-all \
                 --get-regexp --get-urlmatch --unset --unset-all -l|--list -e|--edit \
                 --remove-section",
            ),
        ])
        .does(B::GitConfig),
    local("rebase").with(Traits::PREFIXES).options(&[
        (Hook, "-x|--exec $GIT_SEQUENCE_EDITOR"),
        (Value, "--onto -s|--strategy -X|--strategy-option"),
        (Flag, "-i|--interactive"),
    ]),
    local("difftool").options(&[(Hook, "-x|--extcmd")]),
    local("filter-branch").options(&[
        (
            Hook,
            "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter \
             --commit-filter --tag-name-filter",
        ),
        (Value, "--subdirectory-filter --original -d"),
        (Flag, "-f|--force"),
    ]),
    local("bisect").subcommands(&[row("run").with(Traits::NOISY).operands(&[Tail(Command)])]),
    remote("push").options(&[
        (Hook, "--receive-pack|--exec"),
        (
            Value,
            "--repo -o|--push-option --force-with-lease? --signed? --recurse-submodules",
        ),
        (
            Flag,
            "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -q|--quiet -v|--verbose --all \
             --mirror --tags --follow-tags --prune --atomic --no-verify --force-if-includes \
             --porcelain",
        ),
    ]),
    remote("fetch pull ls-remote").options(&[
        (Hook, "--upload-pack"),
        (
            Value,
            "--depth --deepen --shallow-since --shallow-exclude --filter --refmap -j|--jobs \
             -o|--server-option -s|--strategy -X|--strategy-option --sort --negotiation-tip \
             --cleanup",
        ),
        (Inert, "--get-url"),
        (
            Flag,
            "--all --multiple -f|--force -p|--prune -q|--quiet -t|--tags -v|--verbose -r|--rebase \
             -h|--heads --refs --symref --exit-code --ff-only --unshallow --autostash \
             --recurse-submodules --dry-run",
        ),
    ]),
    remote("archive").options(&[
        (Value, "--remote --format --prefix"),
        (Hook, "--exec"),
        (Written, "-o|--output"),
    ]),
    gnu("clone")
        .options(&[
            (Hook, "-u|--upload-pack"),
            (Url, "--bundle-uri"),
            (
                Value,
                "-b|--branch -o|--origin -c|--config -j|--jobs --depth --filter --reference \
                 --reference-if-able --template --separate-git-dir --shallow-since \
                 --shallow-exclude --revision --server-option",
            ),
            (
                Flag,
                "-q|--quiet -v|--verbose -n|--no-checkout -l|--local -s|--shared --bare --mirror \
                 --single-branch --sparse --recursive|--recurse-submodules --shallow-submodules \
                 --progress",
            ),
        ])
        .operands(&[Value, Value])
        .does(B::GitClone),
    text("remote").subcommands(&[
        text("add set-url")
            .options(&[
                (Value, "-t -m"),
                (Flag, "-f|--fetch --push --add"),
                (Inert, "--delete"),
            ])
            .does(B::GitRemote),
        text("set-head")
            .options(&[(Flag, "-a|--auto")])
            .does(B::GitWithRemote),
        remote("update show prune").options(&[(Inert, "-n")]),
    ]),
    row("submodule")
        .options(&[
            (Flag, "-q|--quiet --recursive --init --remote -f|--force"),
            (Value, "-b|--branch --name --depth -j|--jobs --reference"),
        ])
        .subcommands(&[
            row("foreach")
                .with(Traits::NOISY)
                .operands(&[Tail(CommandOrCode)]),
            row("add").operands(&[Value]).does(B::GitClone),
            text("update").does(B::GitSubmodules),
            text("set-url"),
        ]),
    row("subtree")
        .options(&[(Value, "-P|--prefix -m|--message"), (Flag, "--squash")])
        .subcommands(&[row("add pull push")
            .operands(&[Value])
            .does(B::GitWithRemote)]),
];

const ROWS: &[Spec] = &[
    row("git")
        .with(Traits::OWN_OPTIONS)
        .options(&[
            (Directory, "-C"),
            (
                Value,
                "-c --config-env --git-dir --work-tree --namespace --attr-source --exec-path?",
            ),
            (
                Flag,
                "-p|--paginate -P|--no-pager --bare --literal-pathspecs",
            ),
        ])
        .operands(&[Tail(Data)])
        .does(B::GitAlias)
        .subcommands(GIT_SUBCOMMANDS)
        .examples(&[
            "git -C d push -fu git@g.example:a/b.git … => host g.example",
            "git clone -b a.example --depth 1 https://g.example/a => host g.example",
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
            "git clone --bundle-uri https://b.example/f ../r => host b.example",
            "GIT_SSH=x git fetch g.example:a => host g.example; shell x \"$@\"",
            "GIT_EXTERNAL_DIFF=x git diff --output f => write f; shell x",
            "git grep -Ox -e -Oy => shell x",
        ]),
    text("gh glab")
        .with(Traits::ONLINE)
        .options(&[
            (Host, "--hostname|$GH_HOST|$GITLAB_HOST"),
            (
                Value,
                "-R|--repo -b|--body -t|--title -F|--body-file|--field -f|--raw-field \
                 -H|--header|--head -B|--base -X|--method -q|--jq --json --template -n|--notes \
                 -l|--label -S|--search -L|--limit --input --description --homepage --subject \
                 -O|--output",
            ),
            (Flag, "-y|--yes"),
        ])
        .does(B::GitHubRepository)
        .subcommands(&[
            row("api browse")
                .options(&[(Flag, "-n")])
                .operands(&[Argument])
                .does(B::GitHubRepository),
            row("pr")
                .options(&[(Flag, "-f")])
                .operands(&[Value, Argument, Value])
                .does(B::GitHubRepository),
            row("issue repo release run workflow gist")
                .operands(&[Value, Argument, Value])
                .does(B::GitHubRepository),
            row("auth").options(&[(Host, "-h"), (Flag, "-t")]),
        ])
        .examples(&[
            "gh api --hostname g.example user => host g.example",
            "gh pr view https://g.example/a/b/pull/1 => host g.example",
            "gh repo clone g.example/a/b => host g.example",
            "gh release download v1 -O f => write f",
            "gh pr view … -R a/b =>",
            "gh pr comment 1 --body https://g.example/ =>",
            "gh pr create -f --body https://g.example/ =>",
            "gh pr checkout -f https://g.example/a/b/pull/1 => host g.example",
            "gh auth status -t -h g.example => host g.example",
        ]),
];
