//! gh and glab. A letter means different things to different verbs, so verbs have rows of their own.

use super::*;

/// A verb whose operands are data.
const fn plain(names: &'static str) -> Spec {
    text(names).network(Online).does(hosting::plain)
}

/// A verb whose operands may be URLs of what it works on.
const fn on_url(names: &'static str) -> Spec {
    plain(names).does(hosting::on_url)
}

/// A verb whose operand is a repository.
const fn on_repository(names: &'static str) -> Spec {
    plain(names).does(hosting::on_repository)
}

/// A noun. The words of a verb that it lacks are unexplained.
const fn group(names: &'static str, verbs: &'static [Spec]) -> Spec {
    online(names).does(hosting::plain).subcommands(verbs)
}

const fn checkout(names: &'static str) -> Spec {
    plain(names)
        .parameters("-b|--branch --worktree")
        .flags("-f|--force --detach --recurse-submodules")
        .does(hosting::checkout)
}

const fn offline(names: &'static str) -> Spec {
    text(names).network(Offline)
}

const fn lab(names: &'static str) -> Spec {
    plain(names).does(hosting::gitlab)
}

const API: Spec = SHARED
    .parameters("-F|--field -f|--raw-field -X|--method")
    .options(Sent, "--input")
    .values("-H|--header")
    .flags("-i|--include --paginate --silent");
const BODY: Spec = SHARED.values("-b|--body").options(Sent, "-F|--body-file");

/// A verb that sends the files among its operands, all or those after the first.
const fn upload(names: &'static str, after_name: bool) -> Spec {
    match after_name {
        true => plain(names).does(|call| uploads::files(call, 1)),
        false => plain(names).does(|call| uploads::files(call, 0)),
    }
}

const PULL_REQUESTS: &[Spec] = &[
    checkout("checkout|co"),
    on_url("checks close diff lock ready reopen unlock update-branch")
        .values(
            "-i|--interval -t|--template -c|--comment --color -e|--exclude \
             -r|--reason",
        )
        .flags("-f|--force -d|--delete-branch"),
    on_url("comment edit revert review")
        .sharing(BODY)
        .options(Sent, "--attach")
        .values(
            "--add-assignee --add-label --add-project \
             --add-reviewer -B|--base -m|--milestone --remove-assignee --remove-label \
             --remove-project --remove-reviewer -t|--title",
        )
        .flags("--editor|-e -d|--draft -a|--approve -c|--comment -r|--request-changes"),
    plain("create|new")
        .sharing(BODY)
        .values(
            "-a|--assignee -B|--base -H|--head -l|--label -m|--milestone \
             -p|--project -r|--reviewer -T|--template -t|--title",
        )
        .flags("-d|--draft --editor|-e -f|--fill"),
    plain("list|ls status")
        .values(
            "-a|--assignee -A|--author -B|--base -H|--head -l|--label -L|--limit -S|--search \
             -s|--state -t|--template",
        )
        .flags("-d|--draft -c|--conflict-status"),
    on_url("merge")
        .sharing(BODY)
        .values("-A|--author-email --match-head-commit -t|--subject")
        .flags("-d|--delete-branch -m|--merge -r|--rebase -s|--squash"),
    on_url("view")
        .values("-t|--template")
        .flags("-c|--comments"),
];

const ISSUES: &[Spec] = &[
    on_url("close comment delete edit lock pin reopen unlock unpin")
        .sharing(BODY)
        .options(Sent, "--attach")
        .values(
            "-c|--comment --duplicate-of -r|--reason \
             --add-assignee --add-blocked-by --add-blocking --add-label --add-project \
             --add-sub-issue -m|--milestone --parent --remove-assignee --remove-blocked-by \
             --remove-blocking --remove-label --remove-project --remove-sub-issue -t|--title \
             --type",
        )
        .flags("--editor|-e"),
    plain("create|new")
        .sharing(BODY)
        .values(
            "-a|--assignee -l|--label -m|--milestone -p|--project \
             -T|--template -t|--title",
        )
        .flags("--editor|-e"),
    on_url("develop")
        .values("-b|--base --branch-repo --worktree")
        .parameters("-n|--name")
        .flags("-c|--checkout -l|--list")
        .does(hosting::develop),
    plain("list|ls status").values(
        "-a|--assignee -A|--author -l|--label -L|--limit -m|--milestone -S|--search -s|--state \
         -t|--template",
    ),
    on_url("view")
        .values("-t|--template")
        .flags("-c|--comments"),
    plain("transfer").does(hosting::transfer),
];

const REPOSITORIES: &[Spec] = &[
    on_repository("archive create|new delete fork set-default unarchive")
        .values(
            "-d|--description -g|--gitignore -h|--homepage -l|--license -r|--remote -s|--source \
             -t|--team -p|--template --fork-name --org --remote-name",
        )
        .flags("-y|--yes -c|--clone -u|--unset -v|--view"),
    plain("deploy-key").subcommands(&[
        upload("add", false).values("-t|--title"),
        plain("delete list|ls").values("-t|--template"),
    ]),
    plain("autolink gitignore license list|ls read-dir rename")
        .values("-l|--language -L|--limit -t|--template")
        .flags("-y|--yes"),
    on_repository("edit").values(
        "-d|--description -h|--homepage --add-topic --remove-topic --default-branch \
         --squash-merge-commit-message --visibility",
    ),
    on_repository("view").values("-b|--branch -t|--template"),
    plain("clone")
        .values("-u|--upstream-remote-name")
        .does(hosting::clone),
    on_repository("sync")
        .values("-b|--branch")
        .parameters("--source|-s"),
    plain("read-file").options(Written, "-o|--output"),
];

const RELEASES: &[Spec] = &[
    upload("create|new edit upload", true)
        .options(Sent, "-F|--notes-file")
        .values("-n|--notes -t|--title")
        .flags("-d|--draft -p|--prerelease"),
    plain("delete delete-asset").flags("-y|--yes"),
    plain("list|ls verify verify-asset view").values("-L|--limit -O|--order -t|--template"),
    plain("download")
        .parameters("-O|--output -D|--dir -p|--pattern")
        .values("-A|--archive")
        .does(hosting::download),
];

const RUNS: &[Spec] = &[
    plain("cancel delete list|ls rerun watch")
        .values(
            "-b|--branch -c|--commit -e|--event -L|--limit -s|--status -t|--template -u|--user \
             -w|--workflow -j|--job -i|--interval",
        )
        .flags("-a|--all -d|--debug"),
    plain("view")
        .values("-a|--attempt -j|--job -t|--template")
        .flags("-v|--verbose"),
    plain("download")
        .parameters("-D|--dir")
        .values("-n|--name --pattern|-p")
        .does(hosting::download),
];

const SETTING: Spec = SHARED
    .options(Sent, "-f|--env-file")
    .values("-a|--app -e|--env -o|--org -r|--repos -v|--visibility -t|--template")
    .flags("-u|--user");

pub const GH: Spec = row("gh")
    .first_word(Subcommand)
    .note(StartUp, "completion")
    .network(Offline)
    .options(Host, "--hostname|$GH_HOST")
    .parameters("-R|--repo")
    .values("-q|--jq --json")
    .flags("--web|-w --version")
    .does(|call| hosting::extension(call, "GH_HOST"))
    .subcommands(&[
        group("pr", PULL_REQUESTS),
        group("issue", ISSUES),
        group("repo", REPOSITORIES),
        group("release", RELEASES),
        group("run", RUNS),
        group(
            "workflow",
            &[
                plain("disable enable list|ls view")
                    .values("-L|--limit -t|--template -r|--ref")
                    .flags("-a|--all -y|--yaml"),
                plain("run")
                    .parameters("-F|--field")
                    .values("-f|--raw-field -r|--ref")
                    .flags("--json")
                    .does(uploads::workflow),
            ],
        ),
        group(
            "discussion",
            &[
                on_url("comment edit")
                    .sharing(BODY)
                    .values("--add-label -c|--category --remove-label -t|--title"),
                plain("create")
                    .sharing(BODY)
                    .values("-c|--category -l|--label -t|--title"),
                plain("list|ls").values(
                    "-A|--author -c|--category -l|--label -L|--limit -S|--search -s|--state \
                     -t|--template",
                ),
                on_url("view")
                    .values("--after -L|--limit --order -t|--template")
                    .flags("-c|--comments"),
            ],
        ),
        group(
            "gist",
            &[
                upload("create|new", false)
                    .values("-d|--desc -f|--filename")
                    .flags("-p|--public"),
                plain("list|ls").values("-L|--limit"),
                on_url("edit")
                    .options(Sent, "-a|--add")
                    .values("-d|--desc -f|--filename -r|--remove")
                    .operands(&[Parameter, Sent]),
                on_url("delete rename"),
                on_url("view").values("-f|--filename").flags("-r|--raw"),
                plain("clone").does(hosting::clone),
            ],
        ),
        group(
            "label",
            &[
                on_repository("clone").flags("-f|--force"),
                plain("create delete edit list|ls")
                    .values(
                        "-c|--color -d|--description -n|--name -L|--limit -S|--search \
                         -t|--template",
                    )
                    .flags("-f|--force"),
            ],
        ),
        plain("secret").sharing(SETTING).credentials("-b|--body"),
        plain("variable").sharing(SETTING).values("-b|--body"),
        upload("gpg-key ssh-key", true).values("-t|--title --type"),
        plain("agent-task")
            .options(Sent, "-F|--from-file")
            .values("-t|--template -L|--limit"),
        plain("search status project cache ruleset|rs org").values("-t|--template -L|--limit"),
        on_url("api")
            .sharing(API)
            .values("-p|--preview -t|--template --cache")
            .does(api::github),
        checkout("co"),
        on_url("browse")
            .values("-b|--branch -c|--commit?")
            .flags("-n|--no-browser --wiki|-w"),
        plain("attestation|at")
            .options(Url, "--tuf-url")
            .values("-o|--owner -b|--bundle -d|--digest-alg -i|--cert-identity-regex -t|--template")
            .does(hosting::attestation),
        group(
            "extension|extensions|ext skill|skills",
            &[
                on_repository("install preview")
                    .values("--pin --dir --agent --scope")
                    .flags("-f|--force"),
                plain("list|ls search browse upgrade update publish"),
                offline("create remove"),
            ],
        ),
        plain("codespace|cs")
            .values("-c|--codespace --repo-owner")
            .subcommands(&[plain("ssh")
                .with(Elsewhere)
                .values("--profile --server-port --debug-file")
                .operands(&[StartOf(Words)])
                .does(hosting::codespace)]),
        group(
            "auth",
            &[
                plain("login refresh")
                    .options(Host, "-h|--hostname")
                    .options(AsksCredential, "--with-token")
                    .values("-p|--git-protocol -s|--scopes -r|--remove-scopes")
                    .flags("-c|--clipboard"),
                plain("status")
                    .options(Host, "-h|--hostname")
                    .flags("-t|--show-token -a|--active")
                    .does(uploads::github_login),
                offline("token")
                    .values("-h|--hostname -u|--user")
                    .does(uploads::token),
                offline("git-credential").does(uploads::github_login),
                offline("logout switch setup-git").values("-h|--hostname -u|--user"),
            ],
        ),
        offline("config")
            .values("-h|--host")
            .does(uploads::github_login),
        offline("alias completion help version licenses"),
    ])
    .examples(&[
        "gh api --hostname g.example user => host g.example",
        "gh api https://g.example/x -f u=https://b.example -q .b.example => host g.example; maybe \
         nothing",
        "gh api search/code?q=b.example => maybe nothing",
        "gh pr view https://g.example/a/b/pull/1 => host g.example",
        "gh pr view -c https://g.example/a/b/pull/1 => host g.example",
        "gh pr close 1 -c https://g.example/ => maybe nothing",
        "gh pr view … -R a/b =>",
        "gh pr create -f --body https://g.example/ -t 'curl b.example' => maybe nothing",
        "gh pr checkout -f https://g.example/a/b/pull/1 => host g.example",
        "gh pr new-verb b.example => maybe host b.example",
        "gh issue edit 1 --add-label https://b.example https://g.example/2 => host g.example",
        "gh issue transfer 1 g.example/a/b => host g.example",
        "GH_EDITOR=x EDITOR=y gh issue create -e => shell configured x",
        "EDITOR=y gh pr diff -e f =>",
        "BROWSER=x gh pr view -w => shell configured x",
        "gh search issues b.example 'git push' => maybe nothing",
        "gh label create x -f -R g.example/a/b => host g.example",
        "gh repo clone g.example/a/b => host g.example; folder b",
        "gh repo clone a/b d -- --depth 1 => folder d",
        "gh repo create a/b -h https://b.example => maybe nothing",
        "gh repo sync -s g.example/a/b => host g.example",
        "gh release download v1 -O f => write f",
        "gh release download v1 -p f -D d => write d/f",
        "gh run download 1 -D d => write d/…",
        "gh attestation verify oci://r.example/a -o a => host r.example",
        "gh codespace ssh -c a -- -L 1:d.example:2 x y => host d.example; remote shell x y",
        "gh auth status -t -h g.example => host g.example",
        "GH_HOST=g.example gh auth token -h g.example => maybe nothing",
        "GH_HOST=g.example gh --version =>",
        "GH_HOST=g.example gh new-extension b.example => host g.example; maybe host b.example",
    ]);

pub const GLAB: Spec = row("glab")
    .first_word(Subcommand)
    .network(Offline)
    .options(Host, "--hostname|$GITLAB_HOST|$GL_HOST")
    .parameters("-R|--repo")
    .does(|call| hosting::extension(call, "GITLAB_HOST"))
    .subcommands(&[
        lab("mr issue incident")
            .values(
                "-a|--assignee -d|--description -l|--label -m|--message -t|--title --milestone \
                 --search",
            )
            .flags("-y|--yes")
            .subcommands(&[
                lab("merge|accept").flags("-d|--remove-source-branch -r|--rebase -s|--squash")
            ]),
        lab("repo").values("-d|--description -g|--group -b|--branch -s|--search"),
        lab("api")
            .sharing(API)
            .parameters("--form")
            .does(api::request),
        plain("release").subcommands(&[
            plain("download")
                .parameters("-D|--dir")
                .values("-n|--asset-name")
                .does(hosting::download),
            upload("create upload", true)
                .options(Sent, "-F|--notes-file")
                .values("-n|--name -N|--notes -r|--ref -m|--milestone -T|--tag-message"),
        ]),
        upload("snippet ssh-key gpg-key deploy-key", true)
            .values("-t|--title -d|--description -f|--filename -v|--visibility"),
        plain("securefile").subcommands(&[upload("create|upload", true)]),
        plain("variable").credentials("-v|--value"),
        plain("ci job label milestone schedule token user runner changelog iteration stack"),
        plain("auth").subcommands(&[
            plain("login")
                .options(Host, "-a|--api-host")
                .options(AsksCredential, "--stdin")
                .credentials("-t|--token -j|--job-token"),
            plain("status")
                .flags("-t|--show-token")
                .does(uploads::gitlab_login),
            offline("logout").values("--hostname"),
        ]),
        offline("config")
            .values("--host")
            .does(uploads::gitlab_login),
        offline("alias completion help version"),
    ])
    .examples(&[
        "glab mr view https://g.example/a/b/-/merge_requests/1 => host g.example",
        "glab mr note 1 -m https://b.example -R group/team/app => maybe nothing",
        "glab repo clone git@g.example:a/b.git d => host g.example; folder d",
        "GITLAB_HOST=g.example glab ci list => host g.example",
        "glab config set host g.example => maybe nothing",
    ]);
