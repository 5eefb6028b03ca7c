//! Programs that run many commands.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Programs that run many commands",
    rows: ROWS,
};

const TMUX_WINDOW: Options = &[
    (Assignment, "-e"),
    (Directory, "-c"),
    (Value, "-s -t -n -x -y -F -l"),
    (Flag, "-a -A -b -d -D -E -h -I -k -P -S -v -X -Z"),
];

const ROWS: &[Spec] = &[
    gnu("xargs gxargs")
        .operands(&[Tail(Command)])
        .options(&[
            (
                Value,
                "-a|--arg-file -d|--delimiter -E -e|--eof? -I -i|--replace? -J -L -l|--max-lines? \
                 -n|--max-args -P|--max-procs -R -s|--max-chars -S --process-slot-var",
            ),
            (
                Flag,
                "-0|--null -o|--open-tty -p|--interactive -r|--no-run-if-empty -t|--verbose \
                 -x|--exit",
            ),
        ])
        .does(B::Xargs)
        .examples(&[
            "xargs x <<< 'a \"b c\"' => run x a b c",
            "xargs -n1 -P2 x <<< 'a b' => run x a; run x b",
            "xargs -I% x %/y <<< 'a b' => run x a b/y",
            "xargs -d, <<< a,b => run echo a b",
            "xargs --process-slot-var=A x <<< a => set A; run x a",
            "xargs -r x <<< '' =>",
            "xargs x => run x …",
        ]),
    row("parallel")
        .with(Traits::NOISY)
        .options(&[
            (Host, "-S|--sshlogin"),
            (Hook, "--ssh --compress-program --decompress-program"),
            (Written, "--joblog|--jl"),
            (
                Value,
                "-a|--arg-file -d|--delimiter -I -j|--jobs|-P|--max-procs -n|--max-args -N -L \
                 -C|--colsep --halt|--halt-on-error --results|--res --retries --timeout --delay \
                 --env --tagstring --workdir|--wd --block|--block-size -E -J|--profile \
                 -s|--max-chars --basefile|--bf --header --load --memfree --nice --recstart \
                 --recend --return --rpl --sshloginfile|--slf --tmpdir --transferfile|--tf --trc \
                 --trim",
            ),
            (
                Flag,
                "-0|--null -k|--keep-order -q|--quote -u|--ungroup -v -X -m --bar --eta --progress \
                 --tag --lb|--line-buffer --pipe --will-cite -r|--no-run-if-empty -t|--verbose \
                 -x|--exit --group --plus --resume --shuf --xargs",
            ),
            (Inert, "--dry-run --version"),
        ])
        .operands(&[Tail(Data)])
        .does(B::Parallel)
        .examples(&[
            "parallel -j2 x {/.} ::: d/a.c 'b;' => shell x a; shell x 'b;'",
            "parallel x {2} {1} ::: a ::: b => shell x b a",
            "parallel ::: 'x y' => shell x y",
            "parallel x => shell x \"${1}\"",
            "parallel --jl f --ssh y --tmpdir d x ::: a => write f; shell y; shell x a",
        ]),
    text("find gfind")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Terminated, "-exec -execdir -ok -okdir"),
            (Written, "-fprint -fprint0 -fls"),
            (Pair, "-fprintf"),
            (
                Value,
                "-name -iname -path|-wholename -ipath -regex -iregex -regextype -lname -type \
                 -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -newer -newermt \
                 -anewer -cnewer -mtime -atime -ctime -mmin -amin -cmin -links -inum -samefile \
                 -fstype -printf -D",
            ),
            (Flag, "-o|-or -not -delete"),
        ])
        .does(B::Find)
        .examples(&[
            "find d -name '*.py' -exec x {} + -exec y ';' => run x d/….py; run y",
            "find d -name f -delete => remove d/…/f",
            "find d -delete => remove d",
            "find d -type l -delete => remove d/…",
            "find -L d -newerat t -delete => remove d/…",
            "find . -name -exec -print =>",
        ]),
    text("fd fdfind")
        .options(&[
            (Tail(Command), "-x|--exec -X|--exec-batch"),
            (
                Value,
                "-e|--extension -t|--type -d|--max-depth -E|--exclude -S|--size -j|--threads",
            ),
        ])
        .does(B::Fd)
        .examples(&["fd -e py . d -x x => run x d/…"]),
    row("tmux")
        .with(Traits::CHAINED.and(Traits::OWN_OPTIONS).and(Traits::NOISY))
        .options(&[
            (Source(Shell), "-c"),
            (Value, "-f -L -S -T"),
            (Flag, "-2 -C -u -v"),
        ])
        .operands(&[Value])
        .subcommands(&[
            row("new-session|new")
                .shared(TMUX_WINDOW)
                .options(&[(Value, "-f")])
                .operands(&[Tail(CommandOrCode)]),
            row(
                "new-window|neww split-window|splitw respawn-pane|respawnp respawn-window|respawnw",
            )
            .shared(TMUX_WINDOW)
            .options(&[(Flag, "-f")])
            .operands(&[Tail(CommandOrCode)]),
            row("display-popup|popup")
                .options(&[
                    (Assignment, "-e"),
                    (Directory, "-d"),
                    (Value, "-b -c -h -s -S -t -T -w -x -y"),
                    (Flag, "-B -C -E"),
                ])
                .operands(&[Tail(CommandOrCode)]),
            text("detach-client|detach").options(&[(Hook, "-E"), (Value, "-s -t")]),
            row("run-shell|run pipe-pane|pipep if-shell|if")
                .options(&[(Value, "-t -d -c"), (Flag, "-b -I -o -O")])
                .operands(&[Hook, Value]),
            text("send-keys|send")
                .options(&[(Value, "-t -N -c"), (Inert, "-X")])
                .with(Traits::ORDERED)
                .does(B::TmuxKeys),
            text("set-environment|setenv")
                .options(&[(Value, "-t")])
                .does(B::TmuxSetenv),
        ])
        .examples(&[
            "tmux -L s new -ds n -e A=1 'x y' ';' neww x y => set A; shell x y; run x y",
            "tmux send-keys -t n 'x y' Enter => shell configured x y",
            "tmux setenv -gu A => unset A",
            "tmux capture-pane -p =>",
            "tmux new -f read-only 'x y' => shell x y",
            "tmux popup -E -d d -h 9 'x y' => in d; shell x y",
            "tmux detach -E 'x y' => shell x y",
        ]),
    row("screen")
        .with(Traits::NOISY)
        .options(&[
            (Written, "-Logfile"),
            (Value, "-S -c -e -h -p -s -t -T"),
            (Inert, "-ls|-list -wipe -v"),
            (Flag, "-a -A -d -D -L -m -q -r -R -U -x -X"),
        ])
        .operands(&[Tail(Command)])
        .does(B::Screen)
        .examples(&[
            "screen -dmS n x y => run x y",
            "screen -S n -X stuff 'x y\\n' => shell configured x y",
            "screen -L -Logfile f x => write f; run x",
            "screen -r … =>",
            "screen -dm -s -x => run x",
            "screen -s x y => run y",
            "screen -x n -X stuff y => run screen -X stuff y",
        ]),
];
