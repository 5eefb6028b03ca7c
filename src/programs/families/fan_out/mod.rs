//! Programs that run many commands.

mod jobs;
mod terminals;

use super::notation::*;

const TMUX_WINDOW: Spec = SHARED
    .options(Assignment, "-e")
    .options(Directory, "-c")
    .values("-s -t -n -x -y -F -l")
    .flags("-a -A -b -d -D -E -h -I -k -P -S -v -X -Z");

pub const ROWS: &[Spec] = &[
    gnu("xargs gxargs")
        .with(Wrapper)
        .operands(&[StartOf(Command)])
        .parameters(
            "-a|--arg-file -d|--delimiter -I -i|--replace? -J -L -l|--max-lines? -n|--max-args \
             --process-slot-var",
        )
        .values("-E -e|--eof? -P|--max-procs -R -s|--max-chars -S")
        .flags(
            "-0|--null -o|--open-tty -p|--interactive -r|--no-run-if-empty -t|--verbose -x|--exit",
        )
        .does(jobs::xargs)
        .examples(&[
            "xargs x <<< 'a \"b c\"' => run x a b c",
            "xargs -n1 -P2 x <<< 'a b' => run x a; run x b",
            "xargs -I% x %/y <<< 'a b' => run x a b/y",
            "xargs -d, <<< a,b => run echo a b",
            "xargs --process-slot-var=A x <<< a => set A; run x a",
            "xargs -r x <<< '' =>",
            "xargs x => run x …",
        ]),
    noisy("parallel")
        .options(Host, "-S|--sshlogin")
        .options(Hook, "--ssh --compress-program --decompress-program")
        .options(Written, "--joblog|--jl")
        .parameters("-a|--arg-file -d|--delimiter -I")
        .values(
            "-j|--jobs|-P|--max-procs -n|--max-args -N -L -C|--colsep --halt|--halt-on-error \
             --results|--res --retries --timeout --delay --env --tagstring --workdir|--wd \
             --block|--block-size -E -J|--profile -s|--max-chars --basefile|--bf --header --load \
             --memfree --nice --recstart --recend --return --rpl --sshloginfile|--slf --tmpdir \
             --transferfile|--tf --trc --trim",
        )
        .flags(
            "-0|--null -k|--keep-order -q|--quote -u|--ungroup -v -X -m --bar --eta --progress \
             --tag --lb|--line-buffer --pipe --will-cite -r|--no-run-if-empty -t|--verbose \
             -x|--exit --group --plus --resume --shuf --xargs",
        )
        .options(
            Inert,
            "--dry-run --version|-V --help|-h --citation --number-of-cores --number-of-cpus \
             --number-of-sockets --number-of-threads --max-line-length-allowed --minversion",
        )
        .operands(&[StartOf(Words)])
        .does(jobs::parallel)
        .examples(&[
            "parallel -j2 x {/.} ::: d/a.c 'b;' => shell x a; shell x 'b;'",
            "parallel x {2} {1} ::: a ::: b => shell x b a",
            "parallel ::: 'x y' => shell x y",
            "parallel --help =>",
            "parallel x => shell x \"${1}\"",
            "parallel --jl f --ssh y --tmpdir d x ::: a => write f; shell y; shell x a",
        ]),
    row("tmux")
        .with(Chained)
        .with(OwnOptions)
        .output(Noisy)
        .options(Source(Shell), "-c")
        .values("-f -L -S -T")
        .flags("-2 -C -u -v")
        .operands(&[Value])
        .subcommands(&[
            row("new-session|new")
                .sharing(TMUX_WINDOW)
                .values("-f")
                .operands(&[StartOf(CommandOrCode)]),
            row(
                "new-window|neww split-window|splitw respawn-pane|respawnp respawn-window|respawnw",
            )
            .sharing(TMUX_WINDOW)
            .flags("-f")
            .operands(&[StartOf(CommandOrCode)]),
            row("display-popup|popup")
                .options(Assignment, "-e")
                .options(Directory, "-d")
                .values("-b -c -h -s -S -t -T -w -x -y")
                .flags("-B -C -E")
                .operands(&[StartOf(CommandOrCode)]),
            text("detach-client|detach")
                .options(Hook, "-E")
                .values("-s -t"),
            row("run-shell|run pipe-pane|pipep if-shell|if")
                .values("-t -d -c")
                .flags("-b -I -o -O")
                .operands(&[Hook, Value]),
            text("send-keys|send")
                .values("-t -N -c")
                .flags("-l")
                .options(Inert, "-X")
                .with(OptionsFirst)
                .does(terminals::tmux_keys),
            text("set-environment|setenv")
                .flags("-u -r")
                .values("-t")
                .does(terminals::tmux_setenv),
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
    noisy("screen")
        .options(Written, "-Logfile")
        .parameters("-S -s")
        .values("-c -e -h -p -t -T")
        .options(Inert, "-ls|-list -wipe -v")
        .flags("-a -A -d -D -L -m -q -r -R -U -x -X")
        .operands(&[StartOf(Command)])
        .does(terminals::screen)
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
