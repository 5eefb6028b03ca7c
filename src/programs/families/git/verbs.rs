//! git's subcommands. Those that take abbreviated options list every option that begins another.

use super::*;

/// A subcommand that works on the repository alone.
const fn local(names: &'static str) -> Spec {
    text(names).does(helpers::local)
}

/// The same, with options that may be abbreviated.
const fn everyday(names: &'static str) -> Spec {
    local(names).with(Prefixes)
}

/// A subcommand whose first operand is a remote.
const fn remote(names: &'static str) -> Spec {
    gnu(names)
        .operands(&[Parameter, Parameter])
        .does(remotes::fetch)
}

const TALK: Spec = SHARED.flags("-q|--quiet -v|--verbose --progress");
const PATHS: Spec = SHARED
    .values("--pathspec-from-file")
    .flags("--pathspec-file-nul");
const MERGES: Spec = SHARED.values("-X|--strategy-option -S|--gpg-sign? --cleanup");
const SEQUENCE: Spec = SHARED.flags("--continue --abort --skip --quit --rerere-autoupdate");
const SWITCHES: Spec = SHARED
    .values("--conflict --recurse-submodules?")
    .flags("-q|--quiet -m|--merge --progress");
const TRACKS: Spec = SHARED.parameters("-t|--track?").flags("--no-track");
const LISTS_REFS: Spec = SHARED
    .parameters("--contains --no-contains --merged --no-merged --points-at")
    .values("--sort --format --color? --column?")
    .flags("-l|--list -d|--delete -f|--force -i|--ignore-case --create-reflog --omit-empty");
const FETCHES: Spec = TALK
    .options(Hook, "--upload-pack")
    .values(
        "--depth --deepen --shallow-since --shallow-exclude --refmap -o|--server-option \
         --negotiation-tip --recurse-submodules?",
    )
    .flags(
        "--all -a|--append -f|--force -t|--tags -p|--prune -k|--keep -4|--ipv4 -6|--ipv6 \
         --dry-run --unshallow --update-shallow --set-upstream --show-forced-updates",
    );
const DIFFS: Spec = SHARED
    .options(Written, "--output")
    .parameters("-L -U|--unified? --stat?")
    .values(
        "-S -G -O -I|--ignore-matching-lines -M|--find-renames? --grep --author --committer \
         --since|--after --until|--before",
    )
    .flags(
        "-p|--patch|-u|--patch-with-stat --no-patch|-s --cc --numstat --shortstat --raw \
         --summary|--compact-summary --name-only --name-status --quiet -w|--ignore-all-space \
         -b|--ignore-space-change -a|--text",
    );
const MESSAGE: Spec = SHARED.parameters("-m|--message").reads("-F|--file");

pub const SUBCOMMANDS: &[Spec] = &[
    local(
        "describe merge-base rev-list show-ref for-each-ref ls-tree \
         shortlog name-rev check-ignore check-attr check-mailmap check-ref-format cherry \
         merge-tree fsck count-objects write-tree commit-tree commit-graph \
         sparse-checkout verify-commit verify-tag verify-pack show-branch show-index \
         rerere maintenance interpret-trailers var version help column stripspace patch-id mktag \
         mktree pack-refs pack-objects unpack-objects index-pack multi-pack-index prune-packed \
         update-server-info fmt-merge-msg get-tar-commit-id hook credential credential-cache",
    )
    .values("-m|--message"),
    local("blame annotate")
        .values("-L -S --ignore-rev --ignore-revs-file --date")
        .options(Shown, "--contents")
        .does(printing::blame),
    local("cat-file")
        .flags("-e -t -s -p")
        .does(printing::cat_file),
    local("hash-object")
        .values("-t --path")
        .flags("-w --stdin")
        .operands(&[Read])
        .does(storing::hash_object),
    local("update-index")
        .flags("--add")
        .does(storing::update_index),
    local("credential-store")
        .parameters("--file")
        .does(printing::stored_credential),
    everyday("status")
        .values("-u|--untracked-files? -M|--find-renames? --porcelain? --ignored? --column?")
        .flags("-s|--short -b|--branch -v|--verbose -z|--null"),
    everyday("add|stage")
        .sharing(PATHS)
        .values("--chmod")
        .flags(
            "-n|--dry-run -v|--verbose -i|--interactive -p|--patch -e|--edit -f|--force \
             -u|--update -N|--intent-to-add -A|--all|--no-ignore-removal \
             --ignore-removal|--no-all --renormalize --refresh --ignore-errors --ignore-missing \
             --sparse",
        )
        .does(storing::add),
    everyday("commit")
        .sharing(PATHS)
        .sharing(MESSAGE)
        .parameters("--reuse-message|-C --fixup")
        .values(
            "--reedit-message|-c -t|--template --author --date --squash --trailer --cleanup \
             -S|--gpg-sign? -u|--untracked-files?",
        )
        .flags(
            "-a|--all -n|--no-verify -q|--quiet -s|--signoff -e|--edit -v|--verbose -i|--include \
             -o|--only -p|--patch -z|--null --amend --reset-author --allow-empty \
             --allow-empty-message --no-edit --dry-run --interactive --status --short --branch \
             --porcelain --long",
        )
        .does(storing::commit),
    everyday("checkout")
        .sharing(SWITCHES)
        .sharing(PATHS)
        .parameters("-b -B --orphan")
        .sharing(TRACKS)
        .flags("-f|--force -d|--detach -p|--patch --ours|-2 --theirs|-3 -l --guess --overlay")
        .does(heads::checkout),
    everyday("restore")
        .sharing(SWITCHES)
        .sharing(PATHS)
        .values("-s|--source")
        .flags(
            "-S|--staged -W|--worktree -p|--patch --ours|-2 --theirs|-3 --overlay \
             --ignore-unmerged",
        )
        .does(restore::restore),
    everyday("switch")
        .sharing(SWITCHES)
        .sharing(TRACKS)
        .parameters("--create|-c --force-create|-C --orphan")
        .flags("-f|--force|--discard-changes -d|--detach --guess")
        .does(heads::switch),
    everyday("branch")
        .sharing(LISTS_REFS)
        .sharing(TRACKS)
        .parameters("-u|--set-upstream-to")
        .values("--abbrev?")
        .flags(
            "-D -M -C -m|--move --copy|-c -r|--remotes -a|--all -v|--verbose -q|--quiet \
             --unset-upstream --show-current --edit-description",
        )
        .does(branches::branch),
    everyday("tag")
        .sharing(LISTS_REFS)
        .sharing(MESSAGE)
        .parameters("-u|--local-user")
        .values("-n? --cleanup --trailer")
        .flags("-a|--annotate -s|--sign -e|--edit -v|--verify")
        .does(branches::tag),
    everyday("stash")
        .sharing(PATHS)
        .options(Written, "--output")
        .values("-m|--message")
        .flags(
            "-k|--keep-index -S|--staged -p|--patch -q|--quiet -u|--include-untracked -a|--all \
             --index",
        )
        .does(heads::stash),
    everyday("merge")
        .sharing(TALK)
        .sharing(MERGES)
        .sharing(SEQUENCE)
        .sharing(MESSAGE)
        .values("-s|--strategy --into-name --log?")
        .flags(
            "-e|--edit -n|--no-stat --stat --squash --commit --ff --ff-only --no-ff --no-edit \
             --no-commit --no-verify --verify --verify-signatures --autostash --signoff \
             --allow-unrelated-histories",
        )
        .does(storing::with_message),
    everyday("rebase")
        .sharing(MERGES)
        .sharing(SEQUENCE)
        .options(Hook, "-x|--exec")
        .values("--onto -s|--strategy -C --whitespace --empty -r|--rebase-merges?")
        .flags(
            "-i|--interactive -q|--quiet -v|--verbose -n|--no-stat -f|--force-rebase|--no-ff \
             -m|--merge --edit-todo --root --keep-base --no-verify --signoff --autosquash \
             --autostash --update-refs --fork-point --apply --committer-date-is-author-date \
             --reset-author-date|--ignore-date",
        )
        .does(heads::rebase),
    everyday("cherry-pick revert")
        .sharing(MERGES)
        .sharing(SEQUENCE)
        .values("-m|--mainline --strategy --empty")
        .flags(
            "-n|--no-commit -e|--edit -s|--signoff -x --ff --no-edit --reference --allow-empty \
             --allow-empty-message",
        ),
    everyday("am")
        .values("-S|--gpg-sign? -C -p --whitespace --directory --exclude --include --empty")
        .flags(
            "-i|--interactive -n|--no-verify --3way|-3 -q|--quiet -s|--signoff -u|--utf8 \
             -k|--keep -m|--message-id --scissors|-c --continue|-r|--resolved --skip --abort \
             --quit",
        ),
    everyday("reset")
        .sharing(PATHS)
        .flags("--hard --soft --mixed --merge --keep -q|--quiet -p|--patch -N|--intent-to-add"),
    everyday("clean")
        .flags("-f|--force -n|--dry-run -d -x -X -q|--quiet -i|--interactive")
        .parameters("-e|--exclude")
        .does(clean::clean),
    everyday("rm")
        .sharing(PATHS)
        .flags("-r -f|--force -n|--dry-run -q|--quiet --cached --ignore-unmatch --sparse")
        .does(commands::remove),
    everyday("mv")
        .flags("-f|--force -v|--verbose -k --sparse")
        .options(Inert, "-n|--dry-run")
        .does(crate::programs::families::files::changes::rename),
    everyday("worktree")
        .parameters("-b -B")
        .values("--reason --expire")
        .flags(
            "-f|--force -d|--detach -q|--quiet -n|--dry-run -v|--verbose --checkout --lock \
             -t|--track --no-track --orphan --guess-remote --porcelain",
        )
        .subcommands(&[text("add move remove").does(repositories::worktree)]),
    everyday("init|init-db")
        .parameters("-b|--initial-branch --separate-git-dir")
        .values("--template --object-format --ref-format --shared?")
        .flags("-q|--quiet --bare")
        .does(repositories::init),
    everyday("notes")
        .sharing(MESSAGE)
        .parameters("--reuse-message|-C")
        .values("--reedit-message|-c --ref -s|--strategy")
        .flags("-f|--force -n|--dry-run -v|--verbose -q|--quiet -e|--edit")
        .does(storing::with_message),
    everyday("gc prune reflog")
        .values("--prune? --expire --expire-unreachable")
        .flags("-q|--quiet -n|--dry-run -v|--verbose --force --all --auto --aggressive"),
    everyday("repack").flags("-q|--quiet -l|--local -k|--keep-unreachable -a -A -d -f -F"),
    everyday("symbolic-ref")
        .values("-m")
        .flags("-d|--delete -q|--quiet --short --recurse")
        .does(heads::symbolic_ref),
    everyday("update-ref replace")
        .values("-m")
        .flags("-d|--delete -f|--force -q|--quiet -l|--list -e|--edit -g|--graft"),
    everyday("ls-files")
        .values("-x|--exclude -X|--exclude-from --format")
        .flags(
            "--cached|-c -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage \
             -k|--killed -u|--unmerged -z --exclude-standard",
        )
        .does(printing::ls_files),
    text("rev-parse")
        .flags("--show-toplevel --abbrev-ref --symbolic-full-name --verify -q|--quiet")
        .does(heads::rev_parse),
    local("diff")
        .sharing(DIFFS)
        .options(Hook, "$GIT_EXTERNAL_DIFF")
        .flags("--cached|--staged --no-index")
        .does(printing::changes),
    local("log show whatchanged diff-tree diff-index diff-files range-diff")
        .sharing(DIFFS)
        .values("-n|--max-count")
        .flags("-g|--walk-reflogs -i|--regexp-ignore-case --ext-diff")
        .does(printing::changes),
    local("grep")
        .options(Hook, "-O|--open-files-in-pager?")
        .parameters("-e -A|--after-context -B|--before-context --context|-C")
        .reads("-f")
        .values("-m|--max-count --max-depth --threads")
        .flags(
            "-i|--ignore-case -v|--invert-match -w|--word-regexp -n|--line-number \
             -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp -o|--only-matching -h \
             -l|--files-with-matches|--name-only -L|--files-without-match --count|-c -q|--quiet \
             -W|--function-context --not --no-index --untracked --exclude-standard \
             --no-exclude-standard",
        )
        .does(printing::grep),
    local("difftool mergetool")
        .options(Hook, "-x|--extcmd")
        .values("-t|--tool")
        .flags("-y|--no-prompt -g|--gui -d|--dir-diff"),
    local("format-patch")
        .options(Written, "--output")
        .parameters("-o|--output-directory")
        .values(
            "-v|--reroll-count --subject-prefix --add-header --to --cc --in-reply-to --base \
             --signature",
        )
        .flags("--stdout -n|--numbered -N|--no-numbered -s|--signoff -k|--keep-subject -q|--quiet")
        .does(commands::report),
    local("bugreport diagnose")
        .parameters("-o|--output-directory")
        .values("-s|--suffix")
        .does(commands::report),
    local("bundle").subcommands(&[local("create")
        .sharing(TALK)
        .values("--version")
        .operands(&[Written, Value])]),
    local("fast-export fast-import").options(Written, "--export-marks"),
    local("read-tree").options(Written, "--index-output"),
    local("checkout-index")
        .parameters("--prefix")
        .flags("-a|--all -f|--force -q|--quiet -u|--index")
        .does(commands::export),
    local("merge-file")
        .values("-L --marker-size --diff-algorithm")
        .options(Inert, "-p|--stdout --object-id")
        .operands(&[Written, Value]),
    text("apply")
        .parameters("-p")
        .values("-C --exclude --include --whitespace")
        .flags("--3way|-3 -R|--reverse -N|--intent-to-add -v|--verbose -q|--quiet")
        .options(Inert, "--check --stat --numstat --summary --cached")
        .options(Active, "--apply")
        .does(commands::apply),
    everyday("config")
        .parameters("-f|--file")
        .values("-t|--type --default --blob --comment --value --url")
        .flags(
            "--global --system --local --worktree --add|--append --replace-all --get --get-all \
             --get-regexp --get-urlmatch --get-color --get-colorbool --unset --unset-all \
             -l|--list -e|--edit -z|--null --remove-section --rename-section --all --regexp",
        )
        .does(commands::config),
    local("filter-branch")
        .options(
            Hook,
            "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter \
             --commit-filter --tag-name-filter",
        )
        .values("--subdirectory-filter --original -d")
        .flags("-f|--force"),
    local("bisect").subcommands(&[noisy("run").operands(&[StartOf(Command)])]),
    remote("push send-pack")
        .sharing(TALK)
        .options(Hook, "--receive-pack|--exec")
        .parameters("--repo")
        .values("-o|--push-option --force-with-lease? --signed? --recurse-submodules --remote")
        .flags(
            "-f|--force -u|--set-upstream -d|--delete -n|--dry-run --all|--branches --mirror \
             --tags --follow-tags --prune --atomic --no-verify --verify --force-if-includes \
             --porcelain --thin -4|--ipv4 -6|--ipv6 --no-dry-run",
        )
        .does(push::push),
    remote("fetch")
        .sharing(FETCHES)
        .values("-j|--jobs --filter")
        .flags(
            "-m|--multiple -n|--no-tags -P|--prune-tags -u|--update-head-ok --atomic --prefetch \
             --refetch --porcelain --write-fetch-head --negotiate-only \
             --auto-maintenance|--auto-gc --write-commit-graph --stdin",
        ),
    remote("pull")
        .sharing(FETCHES)
        .sharing(MERGES)
        .values("-s|--strategy -r|--rebase? -j|--jobs? --log? --signoff?")
        .flags(
            "-n|--no-stat -e|--edit --stat --squash --commit --ff --ff-only --verify \
             --verify-signatures --autostash --allow-unrelated-histories",
        ),
    remote("ls-remote fetch-pack")
        .options(Hook, "--upload-pack|--exec")
        .options(Inert, "--get-url")
        .values("--sort -o|--server-option --depth")
        .flags(
            "-q|--quiet -t|--tags -h|--heads|-b|--branches -k|--keep -v --refs --symref \
             --exit-code --all --thin --stdin --include-tag",
        ),
    remote("archive")
        .parameters("--remote")
        .reads("--add-file")
        .values("--format --prefix --add-virtual-file --mtime")
        .flags("-v|--verbose -l|--list --worktree-attributes")
        .options(Hook, "--exec")
        .options(Written, "-o|--output")
        .does(printing::archive),
    gnu("clone")
        .sharing(TALK)
        .options(Hook, "-u|--upload-pack")
        .options(Url, "--bundle-uri")
        .parameters("-c|--config --separate-git-dir -b|--branch -o|--origin")
        .values(
            "-j|--jobs --depth --filter --reference --reference-if-able \
             --template --shallow-since --shallow-exclude --revision --server-option --ref-format \
             --recursive|--recurse-submodules?",
        )
        .flags(
            "-n|--no-checkout -l|--local -s|--shared --bare --mirror --single-branch --sparse \
             --shallow-submodules --remote-submodules --also-filter-submodules --dissociate \
             --reject-shallow -4|--ipv4 -6|--ipv6",
        )
        .operands(&[Parameter, Parameter])
        .does(remotes::clone),
    text("remote").flags("-v|--verbose").subcommands(&[
        text("add set-url")
            .values("-t|--track -m|--master")
            .parameters("--mirror?")
            .flags("-f|--fetch --push --add")
            .options(Inert, "--delete")
            .does(commands::remote),
        text("remove|rm rename").does(commands::drop_remote),
        text("set-head")
            .flags("-a|--auto -d|--delete")
            .does(remotes::among_operands),
        remote("update").flags("-p|--prune"),
        remote("show").options(Inert, "-n"),
        remote("prune").flags("-n|--dry-run"),
    ]),
    row("submodule")
        .flags(
            "-q|--quiet --recursive --init --remote -f|--force -N|--no-fetch --checkout --merge \
             --rebase --cached --all --progress",
        )
        .values("-b|--branch --name --depth -j|--jobs --reference --filter")
        .subcommands(&[
            noisy("foreach").operands(&[StartOf(CommandOrCode)]),
            row("add").operands(&[Parameter]).does(remotes::clone),
            text("update").does(remotes::submodules),
            text("set-url set-branch status init deinit sync summary absorbgitdirs"),
        ]),
    row("subtree")
        .values("-P|--prefix -m|--message -b|--branch --annotate --onto")
        .flags("--squash --rejoin -q|--quiet -d|--debug")
        .subcommands(&[
            row("add pull push")
                .operands(&[Parameter])
                .does(remotes::among_operands),
            text("split merge"),
        ]),
    row("lfs").subcommands(&[
        text("push pull fetch")
            .values("-I|--include -X|--exclude")
            .does(remotes::among_operands),
        text(
            "track untrack install uninstall ls-files status env version checkout lock unlock \
             locks prune migrate",
        ),
    ]),
    text("request-pull").does(remotes::among_operands),
    local("send-email")
        .options(Host, "--smtp-server")
        .options(Hook, "--sendmail-cmd --to-cmd --cc-cmd --header-cmd")
        .credentials("--smtp-pass?")
        .operands(&[Sent])
        .does(remotes::mail),
    local("imap-send").does(remotes::mail),
];
