//! Wrappers.

pub mod launch;

use super::notation::*;

/// A program that takes options and then a command.
const fn wrapper(names: &'static str) -> Spec {
    gnu(names).with(Wrapper).operands(&[StartOf(Command)])
}

/// A program that takes options, one operand and then a command.
const fn after_one(names: &'static str) -> Spec {
    gnu(names).operands(&[Value, StartOf(Command)])
}

const SETARCH: Spec = gnu("setarch")
    .options(Inert, "--list -h|--help -V|--version")
    .flags(
        "-B|--32bit -F|--fdpic-funcptrs -I|--short-inode -L|--addr-compat-layout \
         -R|--addr-no-randomize -S|--whole-seconds -T|--sticky-timeouts -X|--read-implies-exec \
         -Z|--mmap-page-zero --3gb --4gb --uname-2.6 -v|--verbose",
    )
    .operands(&[StartOf(CommandOrShell)]);

pub const ROWS: &[Spec] = &[
    wrapper("env")
        .note(Verb, "env")
        .with(Assigns)
        .options(ClearEnvironment, "-i|-|--ignore-environment")
        .options(Unset, "-u|--unset")
        .options(Directory, "-C|--chdir")
        .options(StartOf(Split), "-S|--split-string")
        .values("-a|--argv0 -P --block-signal? --default-signal? --ignore-signal?")
        .flags("-0|--null -v|--debug")
        .does(launch::list_environment)
        .examples(&[
            "env -iu A B=1 x -u C => clear; unset A; set B; run x -u C",
            "env --uns=A --chdir d x => in d; unset A; run x",
            "env -S 'A=1 x y' z => run env A=1 x y z",
            "env =>",
        ]),
    wrapper("sudo")
        .options(AsksCredential, "-S|--stdin")
        .with(Assigns)
        .options(FlagBefore(CommandOrShell), "-s|--shell -i|--login")
        .options(Directory, "-D|--chdir")
        .options(
            Inert,
            "-l|--list -v|--validate -V|--version -K|--remove-timestamp",
        )
        .options(StartOf(Words), "-e|--edit")
        .values(
            "-u|--user -g|--group -h|--host -p|--prompt -C|--close-from -r|--role -t|--type \
             -T|--command-timeout -U|--other-user -R|--chroot --preserve-env?",
        )
        .flags(
            "-A|--askpass -b|--background -B|--bell -E -H|--set-home -k|--reset-timestamp \
             -n|--non-interactive -N|--no-update -P|--preserve-groups",
        )
        .does(launch::sudo)
        .examples(&[
            "sudo -Eu app A=1 x => set A; run x",
            "sudo -i => shell stdin",
            "sudo --new-option value x y => run value x y; run x y",
            "sudo --new-option … x => run x",
            "sudo -e f => write f",
            "sudo -l x =>",
            "SUDO_ASKPASS=y sudo -A x => shell y; run x",
        ]),
    wrapper("doas pkexec run0")
        .options(FlagBefore(CommandOrShell), "-s")
        .options(Assignment, "--setenv")
        .options(Inert, "-C -L")
        .values("-u|--user -a")
        .flags("-n")
        .examples(&["doas -u app x => run x", "doas -C f x =>"]),
    gnu("su runuser")
        .options(ValueBefore(Command), "-u|--user")
        .options(Inert, "-h|--help -V|--version")
        .parameters("-c|--command|--session-command -s|--shell")
        .values("-g|--group -G|--supp-group -w|--whitelist-environment")
        .flags("-l|-|--login -m|-p|--preserve-environment -f|--fast -P|--pty")
        .operands(&[Parameter, StartOf(Words)])
        .does(launch::su)
        .examples(&[
            "su - app -c 'x y' => shell x y",
            "su app -- -c x => run sh -c x",
            "su app => shell stdin",
            "su -s /bin/x app -c y z => run /bin/x -c y z",
            "runuser --shell=/bin/x app -- -y => run /bin/x -y",
            "runuser -u app -- x y => run x y",
        ]),
    row("sg")
        .flags("- -c")
        .operands(&[Value, StartOf(Joined)])
        .examples(&["sg docker -c 'x y' => shell x y"]),
    after_one("gosu su-exec setuidgid faketime")
        .flags("-f -m")
        .examples(&["gosu app x => run x"]),
    wrapper(
        "nohup noglob nocorrect unbuffer chronic fakeroot eatmydata catchsegv busybox toybox \
         torsocks",
    )
    .examples(&["nohup x -y => run x -y", "busybox wget u => run wget u"]),
    after_one("repeat").examples(&["repeat 3 x => run x"]),
    after_one("timeout gtimeout")
        .with(Wrapper)
        .values("-k|--kill-after -s|--signal")
        .flags("-f|--foreground -p|--preserve-status -v|--verbose")
        .examples(&[
            "timeout -k 1 --sig=INT 5 x => run x",
            "timeout … x y => run x y",
        ]),
    wrapper("nice")
        .values("-n|--adjustment")
        .examples(&["nice -10 x y => run x y", "nice -n -5 x => run x"]),
    wrapper("ionice")
        .values("-c|--class -n|--classdata")
        .options(Inert, "-p|--pid -P|--pgid -u|--uid")
        .flags("-t|--ignore")
        .examples(&["ionice -c3 x => run x", "ionice -p 1 2 =>"]),
    after_one("chrt taskset")
        .options(Inert, "-p|--pid -m|--max")
        .values("-T|--sched-runtime -P|--sched-period -D|--sched-deadline")
        .flags(
            "-a|--all-tasks -b|--batch -c|--cpu-list -d|--deadline -f|--fifo -i|--idle -o|--other \
             -r|--rr -R|--reset-on-fork -v|--verbose",
        )
        .examples(&[
            "taskset -c 0-3 x => run x",
            "chrt --reset-on-fork 1 x y => run x y",
        ]),
    wrapper("stdbuf")
        .values("-i|--input -o|--output -e|--error")
        .examples(&["stdbuf -oL -e 0 x => run x"]),
    wrapper("setsid")
        .flags("-c|--ctty -f|--fork -w|--wait")
        .examples(&["setsid -f x y => run x y"]),
    after_one("flock")
        .options(Source(Shell), "-c|--command")
        .values("-w|--timeout|--wait -E|--conflict-exit-code")
        .flags(
            "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nonblock|--nb -o|--close -F|--no-fork \
             --verbose",
        )
        .examples(&[
            "flock -w 5 f x -c y => run x -c y",
            "flock f -c 'x y' => shell x y",
            "flock -n 9 =>",
        ]),
    wrapper("time gtime")
        .note(Verb, "time")
        .options(Written, "-o|--output")
        .values("-f|--format")
        .flags("-a|--append -l -p|--portability -q|--quiet -v|--verbose")
        .examples(&["/usr/bin/time -vf %e x => run x"]),
    gnu("watch")
        .note(Verb, "watch")
        .output(Noisy)
        .options(FlagBefore(Command), "-x|--exec")
        .values("-n|--interval -q|--equexit -d|--differences?")
        .flags("-b|--beep -c|--color -C -e|--errexit -g|--chgexit -p|--precise -r -t|--no-title -w")
        .operands(&[StartOf(Joined)])
        .examples(&[
            "watch -d -n1 'x | y' z => shell x | y z",
            "watch -x x 'y; z' => run x y; z",
        ]),
    wrapper("strace ltrace")
        .options(Assignment, "-E|--env")
        .parameters("-o|--output")
        .values(
            "-a|--columns -b|--detach-on -e -I|--interruptible -l -O -p|--attach -P|--trace-path \
             -s|--string-limit -S|--summary-sort-by -u|--user -U|--summary-columns -X --trace \
             --signal --status",
        )
        .flags("-A -c -C -d -D -f|--follow-forks -F -i -k -n -q -r -t -T -v -w -x -y -z -Z")
        .does(launch::trace)
        .examples(&[
            "strace -o '|y z' x => shell y z; run x",
            "strace -o f x => write f; run x",
            "strace -fe trace=file -E A=1 -E B x => unset B; set A; run x",
        ]),
    gnu("script")
        .note(Verb, "script")
        .options(Source(Shell), "-c|--command")
        .options(
            Written,
            "-O|--log-out -I|--log-in -B|--log-io -T|--log-timing",
        )
        .values("-E|--echo -m|--logging-format -o|--output-limit -t|--timing?")
        .flags("-a|--append -e|--return -f|--flush -F -q|--quiet")
        .operands(&[Written, StartOf(CommandOrShell)])
        .examples(&[
            "script -qec 'x y' log => write log; shell x y",
            "script -q log x y => write log; run x y",
        ]),
    gnu("chroot")
        .values("--userspec --groups")
        .flags("--skip-chdir")
        .operands(&[Value, StartOf(CommandOrShell)])
        .examples(&["chroot --userspec a:b /mnt x => run x"]),
    gnu("nsenter")
        .options(Directory, "-w|--wd?")
        .values(
            "-t|--target -S|--setuid -G|--setgid -W|--wdns -m|--mount? -u|--uts? -i|--ipc? \
             -n|--net? -p|--pid? -C|--cgroup? -U|--user? -T|--time? -r|--root?",
        )
        .flags("-a|--all -e|--env -F|--no-fork -Z --preserve-credentials")
        .operands(&[StartOf(CommandOrShell)])
        .examples(&[
            "nsenter -t 1 -m -n x y => run x y",
            "nsenter --wd=d x => in d; run x",
        ]),
    gnu("unshare")
        .options(Directory, "-w|--wd")
        .values(
            "-R|--root -S|--setuid -G|--setgid --map-user --map-group --map-users --map-groups \
             --propagation --setgroups --monotonic --boottime",
        )
        .flags(
            "-m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -U|--user -C|--cgroup -T|--time \
             -f|--fork -r|--map-root-user -c|--map-current-user --map-auto --mount-proc \
             --kill-child --keep-caps",
        )
        .operands(&[StartOf(CommandOrShell)])
        .examples(&["unshare -rn x y => run x y"]),
    wrapper("setpriv")
        .options(ClearEnvironment, "--reset-env")
        .values(
            "--reuid --regid --ruid --rgid --euid --egid --groups --inh-caps --ambient-caps \
             --bounding-set --securebits --pdeathsig --apparmor-profile --selinux-label",
        )
        .flags("--clear-groups --init-groups --keep-groups --nnp")
        .examples(&["setpriv --reuid 1 --reset-env x => clear; run x"]),
    wrapper("bwrap")
        .options(AssignedPair, "--setenv")
        .options(Unset, "--unsetenv")
        .options(ClearEnvironment, "--clearenv")
        .options(Directory, "--chdir")
        .options(
            Pair,
            "--bind --bind-try --ro-bind --ro-bind-try --dev-bind --dev-bind-try --symlink --file \
             --chmod",
        )
        .values(
            "--proc --dev --tmpfs --dir --uid --gid --hostname --cap-add --cap-drop --remount-ro \
             --perms",
        )
        .flags(
            "--unshare-all --unshare-net --unshare-pid --unshare-user --unshare-ipc --unshare-uts \
             --share-net --die-with-parent --new-session",
        )
        .examples(&["bwrap --ro-bind / / --setenv A 1 x => set A; run x"]),
    wrapper("systemd-run")
        .output(Noisy)
        .options(Assignment, "-E|--setenv")
        .options(Directory, "--working-directory")
        .options(Host, "-H|--host")
        .values(
            "-u|--unit -p|--property -M|--machine --description --slice --uid --gid --nice \
             --on-active --on-calendar --on-boot --on-startup --on-unit-active --on-unit-inactive \
             --service-type --path-property --socket-property --timer-property",
        )
        .flags(
            "--user --system --scope --wait -t|--pty -P|--pipe -q|--quiet -G|--collect \
             -d|--same-dir",
        )
        .examples(&["systemd-run --user -E A=1 x => set A; run x"]),
    wrapper("xvfb-run")
        .options(Written, "-e|--error-file")
        .values("-s|--server-args -n|--server-num -f|--auth-file -p -w|--wait")
        .flags("-a|--auto-servernum -d -l")
        .examples(&["xvfb-run -as '-screen 0' x y => run x y"]),
    wrapper("sshpass")
        .credentials("-p")
        .reads("-f")
        .values("-d -P")
        .flags("-e -v")
        .examples(&["sshpass -p secret ssh h => run ssh h"]),
    wrapper("prlimit")
        .options(Inert, "-p|--pid")
        .values(
            "-o|--output -c|--core? -d|--data? -e|--nice? -f|--fsize? -i|--sigpending? \
             -l|--memlock? -m|--rss? -n|--nofile? -q|--msgqueue? -r|--rtprio? -s|--stack? \
             -t|--cpu? -u|--nproc? -v|--as? -x|--locks? -y|--rttime?",
        )
        .examples(&[
            "prlimit -n64 -t x y => run x y",
            "prlimit --pid … --nofile =>",
        ]),
    wrapper(
        "valgrind firejail numactl caffeinate tini dumb-init rlwrap proxychains dbus-run-session \
         ssh-agent ccache sccache",
    )
    .values("-f -t")
    .flags("-g -i -q -s")
    .note(StartUp, "ssh-agent=-")
    .examples(&[
        "valgrind --leak-check=full x y => run x y",
        "ssh-agent -s =>",
    ]),
    SETARCH.does(launch::setarch).examples(&[
        "setarch x86_64 -R x y => run linux64 -R x y",
        "setarch -R x y => run x y",
    ]),
    SETARCH
        .named("linux32 linux64")
        .examples(&["linux64 -R x y => run x y"]),
    gnu("runcon")
        .parameters("-t|--type -u|--user -r|--role -l|--range")
        .flags("-c|--compute")
        .operands(&[StartOf(Words)])
        .does(launch::runcon)
        .examples(&["runcon -t a x y => run x y", "runcon a:b:c x y => run x y"]),
    wrapper("choom uclampset")
        .options(Inert, "-p|--pid")
        .values("-n|--adjust -m -M")
        .examples(&["choom -n 1 -- x y => run x y"]),
    wrapper("systemd-inhibit systemd-cat")
        .values("--what --who --why --mode -t|--identifier -p|--priority --stderr-priority")
        .examples(&["systemd-inhibit --why a.example x y => run x y"]),
    wrapper("heaptrack")
        .output(Noisy)
        .options(Inert, "-p|--pid -a|--analyze")
        .options(Written, "-o|--output")
        .flags("-r|--raw -d|--debug --use-inject")
        .examples(&["heaptrack -o f x y => write f; run x y"]),
    wrapper("pg_virtualenv")
        .output(Noisy)
        .values("-v -c -i -o -p")
        .flags("-a -s -t")
        .examples(&["pg_virtualenv -v 16 x y => run x y"]),
    row("mispipe")
        .operands(&[Hook])
        .examples(&["mispipe 'x y' z => shell x y; shell z"]),
    wrapper("ifne nocache")
        .flags("-n")
        .examples(&["ifne -n x y => run x y"]),
    wrapper("cpulimit")
        .options(Inert, "-p|--pid -e|--exe")
        .values("-l|--limit")
        .flags("-b|--background -k|--kill -m|--monitor-forks")
        .examples(&["cpulimit -l 50 -- x y => run x y"]),
    noisy("watchexec")
        .options(Assignment, "-E|--env")
        .options(Directory, "--workdir")
        .options(FlagBefore(Command), "-n")
        .values("-e|--exts -w|--watch -i|--ignore -f|--filter -d|--debounce --stop-signal")
        .flags("-r|--restart -p|--postpone -q|--quiet")
        .operands(&[StartOf(Joined)])
        .examples(&["watchexec -re js x y => shell x y"]),
    noisy("perf")
        .subcommands(&[wrapper("stat record trace")
            .options(Written, "-o|--output")
            .values("-e|--event -F -p -r -C -x --call-graph")
            .flags("-a -d -g")])
        .examples(&["perf stat -e cycles x => run x"]),
    single_dash("gdb")
        .output(Noisy)
        .options(StartOf(Command), "-args")
        .values("-ex -x -p")
        .examples(&["gdb -ex run --args x y => run x y"]),
    row("hyperfine")
        .options(Hook, "-p|--prepare -s|--setup -c|--cleanup --conclude")
        .options(NamedShell, "-S|--shell")
        .options(Pair, "-L|--parameter-list")
        .options(Written, "--export-json --export-csv --export-markdown")
        .values(
            "-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u --style \
             --input --output",
        )
        .operands(&[Hook])
        .examples(&[
            "hyperfine -w 3 'x y' z => shell x y; shell z",
            "hyperfine x -S 'python3 -I' => run python3 -I -c x",
            "hyperfine --shell=none x => shell x",
        ]),
    noisy("entr")
        .options(FlagBefore(Joined), "-s")
        .flags("-a -c -d -n -p -r -z")
        .operands(&[StartOf(Command)])
        .examples(&["entr -rs 'x y' => shell x y"]),
    noisy("at batch")
        .options(SourceFile(Shell), "-f")
        .options(Inert, "-l -r -d -c")
        .operands(&[StartOf(Stdin(Shell))])
        .examples(&["at now => shell stdin"]),
    text("ip")
        .subcommands(&[row("netns").subcommands(&[after_one("exec")])])
        .examples(&["ip netns exec n x => run x"]),
    unscanned("command exec").with(Wrapper),
    unscanned("gpg-agent lesspipe lesspipe.sh path_helper").note(StartUp, "-"),
    unscanned("keychain").note(StartUp, "--eval"),
];
