//! Programs that search files and folders.
//!
//! Where they share a meaning, the main name of an option is grep's, whatever the program calls it.

mod fd;
pub mod lines;
mod patterns;
mod places;
mod tools;

use super::notation::*;
use crate::formats::regex::check_size;

const MATCHING: Spec = SHARED.flags(
    "-c|--count|--count-matches -v|--invert-match -i|--ignore-case -w|--word-regexp \
     -o|--only-matching -l|--files-with-matches",
);

const CONTEXT: Spec = SHARED
    .parameters("-e|--regexp -m|--max-count -A|--after-context -B|--before-context -C|--context")
    .reads("-f|--file")
    .flags(
        "-F|--fixed-strings -x|--line-regexp -n|--line-number -H|--with-filename -a|--text \
         -q|--quiet|--silent",
    );

const GREP: Spec = text("grep egrep fgrep rgrep ggrep")
    .with(Prefixes)
    .sharing(MATCHING)
    .sharing(CONTEXT)
    .parameters("--include --exclude --exclude-dir -d|--directories")
    .reads("--exclude-from")
    .values("-D|--devices --label --binary-files --group-separator --color|--colour?")
    .flags(
        "-E|--extended-regexp -G|--basic-regexp -P|--perl-regexp -s|--no-messages -h|--no-filename \
         -r|-R|--recursive|--dereference-recursive -L|--files-without-match -z|--null-data \
         -Z|--null",
    )
    .does(tools::grep);

pub const ROWS: &[Spec] = &[
    GREP.note(Implied, "egrep=-E fgrep=-F rgrep=-r").examples(&[
        "egrep 'a|b' <<< 'a⏎c' => print a",
        "fgrep . <<< 'a⏎.' => print .",
        "grep -v '^#' <<< '#a⏎b' => print b",
        "grep -Ev '^[[:space:]]*(#|$)' <<< ' #a⏎⏎b' => print b",
        "grep 'a|b\\|c' <<< 'a⏎a|b⏎c' => print a|b⏎c",
        "grep -m1 -oP 'a=\\K.*' <<< 'a=1⏎a=2' => print 1",
        "grep -E 'a\\d' <<< a1 =>",
        "grep -c https://a.example <<< a =>",
    ]),
    GREP.named("zgrep zegrep zfgrep bzgrep xzgrep zstdgrep zipgrep ugrep pcregrep pcre2grep")
        .flags("--decompress")
        .note(
            Implied,
            "--decompress zegrep=-E zfgrep=-F zipgrep=-E ugrep=-E pcregrep=-P pcre2grep=-P",
        )
        .examples(&["zgrep https://a.example <<< https://a.example =>"]),
    text("rg")
        .sharing(MATCHING)
        .sharing(CONTEXT)
        .options(Hook, "--pre --hostname-bin")
        .parameters(
            "-g|--glob --iglob -t|--type -T|--type-not --type-add --replace|-r \
             -d|--max-depth|--maxdepth",
        )
        .reads("--ignore-file")
        .values(
            "--color --colors --context-separator --dfa-size-limit -E|--encoding --engine \
             --field-context-separator --field-match-separator -M|--max-columns --max-filesize \
             --path-separator --pre-glob --regex-size-limit --sort --sortr -j|--threads --type-clear",
        )
        .flags(
            "--hidden|-. -u|--unrestricted --no-ignore --no-ignore-dot --no-ignore-vcs \
             --no-ignore-parent --no-require-git --glob-case-insensitive --files -U|--multiline \
             --multiline-dotall --null-data -S|--smart-case --passthru|--passthrough -0|--null \
             --follow|-L --no-filename|-I --files-without-match --help|-h",
        )
        .does(tools::ripgrep)
        .examples(&["rg -e --pre https://a.example =>"]),
    text("ag")
        .sharing(MATCHING)
        .parameters(
            "-m|--max-count -A|--after? -B|--before? -C|--context? --ignore|--ignore-dir \
             --filename-pattern|-g --file-search-regex|-G",
        )
        .values("--depth -p|--path-to-ignore -W|--width")
        .options(Hook, "--pager")
        .flags(
            "-F|-Q|--literal|--fixed-strings -L|--files-without-matches --hidden -u|--unrestricted \
             --all-types|-a -U|--skip-vcs-ignores --case-sensitive|-s --follow|-f \
             --passthru|--passthrough -0|--null|--print0",
        )
        .does(tools::silver_searcher)
        .examples(&["ag https://a.example =>"]),
    text("ack")
        .sharing(MATCHING)
        .parameters(
            "-e|--match -m|--max-count -A|--after-context -B|--before-context -C|--context? \
             -t|--type --ignore-dir|--ignore-directory",
        )
        .values("-T --ignore-file --output --type-add --type-set --type-del")
        .reads("--files-from --ackrc")
        .options(Hook, "--pager")
        .flags(
            "-F|-Q|--literal -L|--files-without-matches -S|--smart-case --files|-f|-g --passthru \
             -h|--no-filename -H|--with-filename",
        )
        .does(tools::ack)
        .examples(&["ack https://a.example =>"]),
    text("fd fdfind")
        .options(StartOf(Command), "-x|--exec -X|--exec-batch")
        .parameters("-e|--extension --type|-t -d|--max-depth --exclude|-E")
        .values(
            "-S|--size -j|--threads --and --min-depth --exact-depth --changed-within \
             --changed-before -o|--owner --batch-size --ignore-file -c|--color --max-results",
        )
        .flags(
            "--hidden|-H --no-ignore|-I --no-ignore-vcs --no-ignore-parent -u|--unrestricted \
             --glob|-g -0|--print0 -F|--fixed-strings -i|--ignore-case -s|--case-sensitive",
        )
        .does(fd::fd)
        .examples(&["fd -e py . d -x x => run x d/….py"]),
];
