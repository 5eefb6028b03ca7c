//! Programs that only handle text.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Programs that only handle text",
    rows: ROWS,
};

const fn filter(names: &'static str) -> Spec {
    text(names).with(Traits::PREFIXES)
}

const LINES: Options = &[
    (Value, "-n|--lines -c|--bytes"),
    (Flag, "-q|--quiet|--silent"),
];

const ROWS: &[Spec] = &[
    text(
        "echo printf test [ pwd ls tr cut jq nl diff cmp comm paste join rev tac fold fmt column \
         expand od xxd hexdump strings file stat du df tree less more bat expr bc yes envsubst \
         iconv shuf split md5sum sha1sum sha256sum sha512sum shasum cksum zcat zgrep ag ack ps \
         pgrep pkill kill lsof uname whoami hostname man logger pbcopy xclip figlet shellcheck",
    )
    .examples(&[
        "jq --arg u https://a.example . =>",
        "echo https://a.example =>",
    ]),
    text("sleep sync true false")
        .with(Traits::SILENT)
        .examples(&["sleep 1 =>"]),
    text("rg")
        .options(&[(Hook, "--pre"), (Value, "-e|--regexp -g|--glob")])
        .examples(&["rg -e --pre https://a.example =>"]),
    filter("cat")
        .does(B::Cat)
        .examples(&["cat - <<< x => print x", "cat -n <<< x =>"]),
    filter("head").options(LINES).does(B::Head).examples(&[
        "head -1 <<< 'a⏎b' => print a",
        "head -n -1 <<< 'a⏎b⏎c' => print a⏎b",
    ]),
    filter("tail").options(LINES).does(B::Tail).examples(&[
        "tail -n1 <<< 'a⏎b' => print b",
        "tail -n +2 <<< 'a⏎b⏎c' => print b⏎c",
    ]),
    filter("grep egrep fgrep")
        .options(&[
            (
                Value,
                "-e|--regexp -f|--file -m|--max-count -A -B -C --include --exclude --exclude-dir",
            ),
            (
                Flag,
                "-c|--count -v|--invert-match -E|--extended-regexp -F|--fixed-strings \
                 -i|--ignore-case -x|--line-regexp -q|--quiet|--silent",
            ),
        ])
        .does(B::Grep)
        .examples(&[
            "grep -v '^#' <<< '#a⏎b' => print b",
            "grep -Ev '^[[:space:]]*(#|$)' <<< ' #a⏎⏎b' => print b",
            "grep 'a|b\\|c' <<< 'a⏎a|b⏎c' => print a|b⏎c",
            "grep -c https://a.example <<< a =>",
        ]),
    filter("sort")
        .options(&[
            (Written, "-o|--output"),
            (Value, "-k|--key -t|--field-separator -S -T"),
            (Flag, "-u|--unique -r|--reverse"),
        ])
        .does(B::Sort)
        .examples(&["sort -u <<< 'b⏎a⏎b' => print a⏎b", "sort -o f g => write f"]),
    filter("uniq")
        .options(&[(Value, "-f -s -w")])
        .does(B::Uniq)
        .examples(&["uniq <<< 'a⏎a' => print a"]),
    text("awk gawk mawk nawk")
        .options(&[(Value, "-F -v -f|--file -i|--include")])
        .does(B::Awk)
        .examples(&[
            "awk 'BEGIN { system(\"x y\") }' => shell x y",
            "awk -f x.awk f => other file x.awk",
            "awk '/system(\"x\")/' =>",
        ]),
    filter("base64")
        .options(&[(Flag, "-d|-D|--decode"), (Value, "-w|--wrap")])
        .does(B::Base64)
        .examples(&[
            "base64 --dec <<< eCB5Cg== => print x y",
            "base64 <<< x => print eA==",
        ]),
    filter("dirname")
        .does(B::Dirname)
        .examples(&["dirname a/b/ c /d => print a⏎.⏎/"]),
    filter("basename")
        .options(&[(Value, "-s|--suffix"), (Flag, "-a|--multiple")])
        .does(B::Basename)
        .examples(&["basename a/b.c .c => print b"]),
    filter("realpath readlink greadlink")
        .options(&[
            (
                Flag,
                "-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing",
            ),
            (Value, "--relative-to --relative-base"),
        ])
        .does(B::Realpath)
        .examples(&["readlink -f a/../b => print /work/b", "readlink b =>"]),
    text("which")
        .does(B::Which)
        .examples(&["which x => print …/x"]),
    filter("seq")
        .options(&[
            (Value, "-s|--separator -f|--format"),
            (Flag, "-w|--equal-width"),
        ])
        .does(B::Seq)
        .examples(&[
            "seq -ws, 8 10 => print 08,09,10",
            "seq 2 1 =>",
            "seq 1 2 4 => print 1⏎3",
        ]),
    filter("mktemp")
        .options(&[
            (Value, "-p --tmpdir? --suffix"),
            (Flag, "-d|--directory -u|--dry-run"),
        ])
        .does(B::Mktemp)
        .examples(&["mktemp --suffix .sh => write ….sh; print ….sh"]),
    filter("date")
        .options(&[(Value, "-d|--date -r -f")])
        .does(B::Date)
        .examples(&["date +v%Y%m-%d => print v…-…", "date +%a =>"]),
    filter("wc").does(B::Count).examples(&["wc -l f =>"]),
    filter("id")
        .options(&[(Flag, "-u|--user -g|--group -n|--name")])
        .does(B::Id)
        .examples(&["id -un =>"]),
    filter("nproc").does(B::Number).examples(&["nproc =>"]),
    text("printenv")
        .does(B::Printenv)
        .examples(&["A=x printenv A => print x"]),
];
