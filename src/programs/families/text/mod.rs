//! Programs that only handle text.

mod awk;
mod columns;
pub mod filters;
mod outputs;
pub mod queries;

use std::collections::{BTreeMap, BTreeSet};

use super::notation::*;
use crate::formats::regex::{compile, take_char};

const fn filter(names: &'static str) -> Spec {
    text(names).with(Prefixes)
}

/// A program that prints its files, or else its input, in some form.
const fn viewer(names: &'static str) -> Spec {
    filter(names).with(Filter).operands(&[Shown])
}

/// A program that opens its files. Its behaviour says what it prints of them, if anything.
const fn reader(names: &'static str) -> Spec {
    filter(names).operands(&[Read])
}

const LINES: Spec = SHARED
    .parameters("-n|--lines")
    .values("-c|--bytes")
    .flags("-q|--quiet|--silent");

pub const ROWS: &[Spec] = &[
    text(
        "echo printf tldr test [ pwd stat du df pgrep lsof uname whoami hostname locate mdfind \
         whereis whatis apropos eza exa lsd pstree pidof lsattr getfacl",
    )
    .note(Verb, "test stat locate lsd exa")
    .examples(&["echo https://a.example =>"]),
    text("expr yes figlet cowsay notify-send numfmt bc")
        .with(Echoes)
        .examples(&["yes https://a.example =>"]),
    text("ps").does(queries::processes).examples(&["ps aux =>"]),
    viewer(
        "comm paste join rev fold fmt column expand unexpand pr od hexdump hd strings base32 basenc \
         zcat gzcat bzcat xzcat zstdcat zless zmore tsort diff3 sdiff difft delta",
    )
    .note(Verb, "join delta pr fmt")
    .examples(&["od https://a.example =>"]),
    viewer("more most").with(KeepsLines).note(Verb, "more most").examples(&["more f =>"]),
    viewer("python:json.tool")
        .values("--indent")
        .operands(&[Shown, Written])
        .examples(&["python -m json.tool f g => module json.tool; write g"]),
    viewer("python:base64 python:quopri uuencode")
        .examples(&["python -m base64 a.example => module base64; maybe nothing"]),
    text("qrencode")
        .with(Filter)
        .with(Echoes)
        .options(Written, "-o|--output")
        .options(Shown, "-r|--read-from")
        .does(|call| call.shows_input(&[]))
        .examples(&["qrencode -o f https://a.example => write f"]),
    viewer("less")
        .first_word(Operand)
        .with(KeepsLines)
        .values("-p|--pattern -P|--prompt")
        .examples(&["less https://a.example =>"]),
    reader(
        "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum md5 file \
         zipinfo",
    )
    .note(Verb, "file md5")
    .examples(&["sha256sum a.example => maybe nothing"]),
    text("cloc tokei scc")
        .note(Verb, "scc")
        .operands(&[ReadTree])
        .examples(&["cloc a.example => maybe nothing"]),
    reader("cut")
        .parameters("-d|--delimiter -f|--fields -c|-b|--characters|--bytes --output-delimiter")
        .flags("-s|--only-delimited --complement -z|--zero-terminated")
        .does(columns::cut)
        .examples(&["cut -d/ -f3 <<< https://a.example => print a.example", "cut -c2- --complement <<< abc => print a"]),
    filter("tr")
        .with(OptionsFirst)
        .flags("-c|-C|--complement -d|--delete -s|--squeeze-repeats")
        .does(columns::translate)
        .examples(&["tr a-c '[:upper:]' <<< abd => print ABd", "tr -cs a-z - <<< 'a  b' => print a-b", "tr a '[b*]' <<< a =>"]),
    reader("nl")
        .values("-b -d -f -h -i -l -n -s -v -w")
        .does(|call| columns::marked(call, true, ""))
        .examples(&["nl -ba f =>"]),
    reader("tac")
        .values("-s|--separator")
        .does(columns::reversed)
        .examples(&["tac f =>"]),
    text("jq gojq jaq")
        .options(Pair, "--arg --argjson --slurpfile --rawfile")
        .reads("-f|--from-file")
        .values("--indent -L")
        .flags("-n|--null-input --args --jsonargs")
        .does(queries::jq)
        .examples(&["jq --arg u https://a.example . =>"]),
    filter("envsubst")
        .flags("-v|--variables")
        .does(queries::envsubst)
        .examples(&[
            "A=x envsubst <<< '$A ${A}b ${A:-c} $1 $$' => print x xb ${A:-c} $1 $$",
            "A=x B=y envsubst '${A}' <<< '$A $B' => print x $B",
        ]),
    filter("diff colordiff")
        .note(Verb, "diff")
        .parameters("-x|--exclude --from-file --to-file")
        .values("-I|--ignore-matching-lines -F -L|--label -S -W|--width -X|--exclude-from -U -C")
        .flags("-q|--brief -r|--recursive -N|--new-file")
        .does(queries::diff)
        .examples(&["diff a.example b => maybe nothing"]),
    reader("cmp")
        .values("-i|--ignore-initial -n|--bytes")
        .flags("-b|--print-bytes -l|--verbose")
        .does(queries::cmp)
        .examples(&["cmp -s a b =>"]),
    text("pbcopy xsel wl-copy clip.exe")
        .does(|call| queries::clipboard(call, &[]))
        .examples(&["pbcopy <<< https://a.example =>"]),
    text("xclip")
        .with(SingleDash)
        .values("-selection|-sel|-se -t|-target -d|-display -l|-loops")
        .operands(&[Read])
        .does(|call| queries::clipboard(call, &call.operands()))
        .examples(&["xclip -sel clip f =>"]),
    text(
        "clear tput stty tty uptime free vmstat top htop lscpu lsblk findmnt groups who logname \
         locale getconf lsb_release sw_vers cal",
    )
    .note(Verb, "clear free top groups who locale cal tty uptime")
    .examples(&["tput cols =>"]),
    text("man")
        .options(Hook, "--pager")
        .examples(&["man a.example --pager 'x y' => shell x y; maybe nothing"]),
    viewer("bat batcat")
        .with(KeepsLines)
        .options(Hook, "--pager")
        .values("-l|--language -r|--line-range -H|--highlight-line --file-name --style --theme")
        .examples(&["bat a.example --pager 'x y' => shell x y; maybe nothing"]),
    text("ast-grep").examples(&["ast-grep run -p 'fetch(\"https://a.example\")' => maybe nothing"]),
    row("code codium subl")
        .note(Verb, "code")
        .flags("-g|--goto -r|--reuse-window -n|--new-window -w|--wait")
        .operands(&[Read])
        .examples(&["code -r a.example => maybe nothing"]),
    text("tree")
        .note(Verb, "tree")
        .options(Written, "-o")
        .values("-L -P -I -H -T")
        .examples(&["tree -I a.example -o f => write f; maybe nothing"]),
    viewer("iconv")
        .options(Written, "-o|--output")
        .values("-f|--from-code -t|--to-code")
        .examples(&["iconv -fkoi8 -o g f => write g"]),
    viewer("shuf")
        .with(KeepsLines)
        .with(Echoes)
        .options(Written, "-o|--output")
        .values("-i|--input-range -n|--head-count --random-source")
        .examples(&["shuf -o g f => write g"]),
    text("xxd")
        .with(SingleDash)
        .values("-c|-cols -g|-groupsize -l|-len -n|-name -o|-offset -s|-seek -R")
        .with(Filter)
        .operands(&[Shown, Written])
        .examples(&["xxd -r -ps f g => write g", "xxd -l 16 f =>"]),
    filter("split")
        .note(Verb, "split")
        .options(Hook, "--filter")
        .values(
            "-a|--suffix-length --additional-suffix -b|--bytes -C|--line-bytes -l|--lines \
             -n|--number -t|--separator",
        )
        .operands(&[Read, Value])
        .does(outputs::split)
        .examples(&[
            "split -l 9 f d/p => write d/p…",
            "split --filter 'x y' f => shell x y",
        ]),
    filter("csplit")
        .parameters("-f|--prefix")
        .values("-b|--suffix-format -n|--digits")
        .operands(&[Read, Value])
        .does(|call| outputs::pieces(call, call.value(opt!("csplit -f")).unwrap_or("xx")))
        .examples(&["csplit -f d/p f 9 => write d/p…"]),
    text("kill pkill")
        .first_word(Operand)
        .examples(&["pkill -f https://a.example =>"]),
    text("ls")
        .first_word(Operand)
        .flags("-d -a|--all -A|--almost-all -t -r|--reverse -S")
        .does(outputs::listed_files)
        .examples(&["ls https://a.example =>"]),
    text("sleep sync true false")
        .note(Verb, "sync true false")
        .output(Silent)
        .examples(&["sleep 1 =>"]),
    reader("cat")
        .first_word(Operand)
        .flags("-u -n|--number -b|--number-nonblank -A|-e|-E|--show-all|--show-ends")
        .does(filters::cat)
        .examples(&["cat - <<< x => print x", "cat -n <<< x =>"]),
    reader("pv")
        .note(Verb, "pv")
        .options(Written, "-P|--pidfile")
        .values(
            "-A|--last-written -F|--format -D|--delay-start -s|--size -i|--interval -w|--width \
             -H|--height -N|--name -L|--rate-limit -B|--buffer-size -R|--remote -d|--watchfd",
        )
        .does(|call| {
            let content = call.input(&call.operands());
            call.print(content);
        })
        .examples(&["pv -L 1m <<< x => print x"]),
    reader("head")
        .first_word(Operand)
        .sharing(LINES)
        .does(|call| filters::end_of_file(call, false))
        .examples(&[
            "head -1 <<< 'a⏎b' => print a",
            "head -n -1 <<< 'a⏎b⏎c' => print a⏎b",
        ]),
    reader("tail")
        .first_word(Operand)
        .sharing(LINES)
        .does(|call| filters::end_of_file(call, true))
        .examples(&[
            "tail -n1 <<< 'a⏎b' => print b",
            "tail -n +2 <<< 'a⏎b⏎c' => print b⏎c",
        ]),
    reader("sort")
        .with(Filter)
        .with(KeepsLines)
        .options(Written, "-o|--output")
        .options(Hook, "--compress-program")
        .values("-k|--key -t|--field-separator -S|--buffer-size -T|--temporary-directory")
        .flags("-u|--unique -r|--reverse")
        .does(filters::sort)
        .examples(&["sort -u <<< 'b⏎a⏎b' => print a⏎b", "sort -o f g => write f"]),
    filter("uniq")
        .with(Filter)
        .with(KeepsLines)
        .operands(&[Read, Written])
        .values("-f|--skip-fields -s|--skip-chars -w|--check-chars")
        .does(filters::uniq)
        .examples(&["uniq <<< 'a⏎a' => print a"]),
    text("awk gawk mawk nawk")
        .parameters("-f|--file|-E|--exec -i|--include -e|--source -F|--field-separator -v|--assign")
        .values("-l|--load -W")
        .does(awk::awk)
        .examples(&[
            "awk 'BEGIN { system(\"x y\") }' => other BEGIN { system(\"x y\") }; shell x y",
            r#"awk '{ system ("x\040\"y\"") }' => other { system ("x\040\"y\"") }; shell x "y""#,
            "gawk -i inplace -e 1 a=b f => write f",
            "awk -F= '/^b/ { print $2 }' <<< 'a=1⏎b=2' => print 2",
            "awk -f x.awk f => other file x.awk",
            "awk '/system(\"x\")/' => other /system(\"x\")/",
        ]),
    reader("base64")
        .flags("-d|-D|--decode")
        .parameters("-w|--wrap")
        .does(filters::base64)
        .examples(&[
            "base64 --dec <<< eCB5Cg== => print x y",
            "base64 <<< x => print eA==",
        ]),
    filter("dirname")
        .with(Echoes)
        .does(outputs::dirname)
        .examples(&["dirname a/b/ c /d => print a⏎.⏎/"]),
    filter("basename")
        .with(Echoes)
        .parameters("-s|--suffix")
        .flags("-a|--multiple")
        .does(outputs::basename)
        .examples(&["basename a/b.c .c => print b"]),
    filter("realpath readlink greadlink")
        .with(Echoes)
        .flags("-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -s -q -P -L")
        .values("--relative-to --relative-base")
        .note(Implied, "realpath=-f")
        .does(outputs::realpath)
        .examples(&[
            "realpath a => print /work/a",
            "readlink -f a/../b => print /work/b",
            "readlink b =>",
        ]),
    text("which")
        .flags("-a")
        .does(outputs::which)
        .examples(&["which x => print …/x"]),
    filter("seq")
        .parameters("-s|--separator")
        .values("-f|--format")
        .flags("-w|--equal-width")
        .does(outputs::seq)
        .examples(&[
            "seq -ws, 8 10 => print 08,09,10",
            "seq 2 1 =>",
            "seq 1 2 4 => print 1⏎3",
        ]),
    filter("mktemp")
        .parameters("--suffix")
        .values("-p --tmpdir?")
        .flags("-d|--directory -u|--dry-run")
        .does(outputs::mktemp)
        .examples(&["mktemp --suffix .sh => write ….sh; print ….sh"]),
    filter("date")
        .values("-d|--date -r")
        .options(Shown, "-f|--file")
        .does(outputs::date)
        .examples(&["date +v%Y%m-%d => print v…-…", "date +%a =>"]),
    reader("wc").does(outputs::count).examples(&["wc -l f =>"]),
    filter("id")
        .flags("-u|--user -g|--group -n|--name")
        .does(outputs::id)
        .examples(&["id -un =>"]),
    filter("nproc")
        .does(outputs::number)
        .examples(&["nproc =>"]),
    text("printenv")
        .does(outputs::printenv)
        .examples(&["A=x printenv A => print x"]),
    unscanned("dircolors getopt").note(StartUp, "*"),
    unscanned("fzf").note(StartUp, "--bash --zsh"),
];
