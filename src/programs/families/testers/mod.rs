//! Test runners. What chooses the tests is data. Any other option may be the project's own, as
//! `--base-url` is, and stays unexplained.

use super::notation::*;

const fn tester(names: &'static str) -> Spec {
    row(names)
        .with(RunsAnyCode)
        .with(RunAsScript)
        .operands(&[Value])
}

/// `pytest -p NAME` loads a plug-in, and `-p no:NAME` keeps one out.
fn plug_ins(call: &mut Call) {
    let names = call.values(opt!("pytest -p"));
    (names.filter(|name| !name.starts_with("no:") && !name.is_wholly_unknown()))
        .for_each(|name| call.module(name));
}

pub const ROWS: &[Spec] = &[
    tester("pytest py.test")
        .note(Importable, "pytest")
        .parameters("-p")
        .options(Written, "--junit-xml|--junitxml --log-file")
        .values(
            "-k -m --deselect --ignore --ignore-glob -c|--config-file --rootdir --confcutdir \
             --basetemp -W|--pythonwarnings -r --tb --maxfail --durations --capture --color \
             --import-mode --doctest-glob --log-level --log-cli-level --log-disable --junit-prefix \
             -n|--numprocesses --dist --cov? --cov-report --cov-config --cov-fail-under",
        )
        .flags(
            "-x|--exitfirst -s -v|--verbose -q|--quiet -l|--showlocals --lf|--last-failed \
             --ff|--failed-first --nf|--new-first --sw|--stepwise --collect-only|--co --pyargs \
             --pdb --trace --runxfail --cache-clear --strict-markers --strict-config --full-trace \
             --disable-warnings --doctest-modules --noconftest --fixtures --setup-show \
             --setup-only --setup-plan --cov-append --cov-branch",
        )
        .does(plug_ins)
        .examples(&[
            "pytest -xvk a.example 't.py::t[b.example:1]' => maybe nothing",
            "pytest --server a.example t.py => maybe host a.example",
            "pytest --base-url https://a.example => host a.example",
            "pytest -p a.b -p no:c --junitxml=f => write f; module a.b",
        ]),
    tester("python:unittest python:doctest")
        .values("-k -s|--start-directory -p|--pattern -t|--top-level-directory -o|--option")
        .flags("-v|--verbose -q|--quiet -f|--failfast -c|--catch -b|--buffer --locals")
        .examples(&[
            "python -m unittest -vk a.example b.example => module unittest; maybe nothing",
        ]),
    tester("behave")
        .note(Verb, "behave")
        .note(Importable, "behave")
        .values("-n|--name -t|--tags -i|--include -e|--exclude -f|--format")
        .examples(&["behave -n a.example -D b=c.example => maybe set b; maybe host c.example"]),
    tester("robot")
        .note(Verb, "robot")
        .note(Importable, "robot")
        .values("-t|--test -s|--suite -i|--include -e|--exclude -N|--name")
        .examples(&["robot -t a.example d => maybe nothing"]),
    tester("jest")
        .options(Written, "--outputFile")
        .values(
            "-t|--testNamePattern --testPathPattern|--testPathPatterns --testPathIgnorePatterns \
             --testMatch --testRegex --selectProjects --ignoreProjects --projects --rootDir \
             --roots --collectCoverageFrom --changedSince --shard -w|--maxWorkers --testTimeout",
        )
        .flags(
            "-i|--runInBand -u|--updateSnapshot -o|--onlyChanged -f|--onlyFailures -b|--bail --ci \
             --coverage --verbose --silent --json --watch --watchAll --passWithNoTests --forceExit \
             --detectOpenHandles --findRelatedTests --runTestsByPath --listTests",
        )
        .examples(&[
            "jest --ci a.example -t 'curl b.example' => maybe nothing",
            "jest --globals '{\"h\": \"a.example\"}' => maybe host a.example",
        ]),
    tester("vitest")
        .values(
            "-t|--testNamePattern --exclude --project --dir -r|--root -c|--config --reporter \
             --shard --mode --environment --pool --testTimeout --bail --retry",
        )
        .flags("--run -w|--watch -u|--update --coverage --globals --passWithNoTests --typecheck")
        .examples(&["vitest run a.example -t A=1 => maybe nothing"]),
    tester("mocha _mocha")
        .options(Preload(JavaScript), "-r|--require")
        .values(
            "-g|--grep -f|--fgrep --ignore|--exclude --file --spec --extension --config \
             -R|--reporter -t|--timeout -s|--slow -u|--ui -j|--jobs --retries",
        )
        .flags("-i|--invert -b|--bail -w|--watch -p|--parallel --recursive --exit")
        .examples(&["mocha -r a -g b.example --exit c.example => module a; maybe nothing"]),
    tester("ava")
        .note(Verb, "ava")
        .values("-m|--match -c|--concurrency -T|--timeout")
        .flags("-s|--serial -t|--tap -v|--verbose -w|--watch -u|--update-snapshots --fail-fast")
        .examples(&["ava -m a.example => maybe nothing"]),
    tester("jasmine")
        .values("--filter --config --seed")
        .examples(&["jasmine --filter=a.example => maybe nothing"]),
    tester("cucumber cucumber-js")
        .values("-n|--name -t|--tags -p|--profile -f|--format")
        .examples(&["cucumber -n a.example => maybe nothing"]),
    row("playwright")
        .with(RunsAnyCode)
        .note(Importable, "playwright")
        .subcommands(&[
            tester("test")
                .values(
                    "-g|--grep -G|--grep-invert --project -c|--config --reporter --output --shard \
                     -j|--workers --retries --repeat-each --timeout --trace --max-failures",
                )
                .flags("-x --headed --ui --list --last-failed --quiet --fully-parallel"),
            online("install install-deps")
                .options(Url, "$PLAYWRIGHT_DOWNLOAD_HOST")
                .flags("--with-deps --force")
                .operands(&[Value]),
        ])
        .examples(&[
            "playwright test --headed a.example -g b.example => maybe nothing",
            "playwright screenshot https://a.example f => host a.example",
        ]),
    tester("cypress")
        .values("-s|--spec -b|--browser -C|--config-file -P|--project -t|--tag --group")
        .examples(&[
            "cypress run -s a.example --config b=c.example => maybe set b; maybe host c.example",
        ]),
    tester("rspec")
        .options(Preload(Other), "-r|--require")
        .options(Written, "-o|--out")
        .values(
            "-e|--example -E|--example-matches -t|--tag -P|--pattern --exclude-pattern -I \
             -O|--options -f|--format --order --seed --default-path",
        )
        .flags("-b|--backtrace -c|--color --fail-fast --only-failures -n|--next-failure --dry-run")
        .examples(&["rspec -e 'curl a.example' --fail-fast b.example => maybe nothing"]),
    tester("phpunit pest paratest")
        .note(Verb, "pest")
        .options(Written, "--log-junit --coverage-clover")
        .values(
            "--filter --exclude-filter --group --exclude-group --testsuite --covers --uses \
             -c|--configuration --bootstrap",
        )
        .flags("--testdox --stop-on-failure --stop-on-error --debug -v|--verbose")
        .examples(&["phpunit --filter a.example => maybe nothing"]),
    tester("ctest")
        .with(SingleDash)
        .options(Written, "-O|--output-log --output-junit")
        .values(
            "-R|--tests-regex -E|--exclude-regex -L|--label-regex -LE|--label-exclude --test-dir \
             -C|--build-config --preset --timeout",
        )
        .flags("-V|--verbose -VV -Q|--quiet --output-on-failure --rerun-failed")
        .examples(&["ctest -R a.example -LE b.example => maybe nothing"]),
    tester("bats")
        .values("-f|--filter --negative-filter --filter-tags --filter-status -F|--formatter -j|--jobs -o|--output")
        .flags("-t|--tap -r|--recursive -c|--count -T|--timing -p|--pretty -x|--trace")
        .examples(&["bats -f 'ssh a.example' -r t => maybe nothing"]),
    tester("prove")
        .note(Verb, "prove")
        .options(Hook, "-e|--exec")
        .values("-I -j|--jobs --ext")
        .flags("-v|--verbose -l|--lib -b|--blib -r|--recurse -q|--quiet")
        .examples(&["prove -lr a.example => maybe nothing"]),
    tester("ginkgo")
        .with(SingleDash)
        .values("-focus -skip -focus-file -skip-file -label-filter -skip-package")
        .flags("-r -p -v -race")
        .examples(&["ginkgo -r --focus a.example => maybe nothing"]),
    tester("pre-commit")
        .values("-c|--config --hook-stage --from-ref --to-ref")
        .flags("-a|--all-files --files -v|--verbose --show-diff-on-failure")
        .examples(&["pre-commit run x --files a.example => maybe nothing"]),
    noisy("nyc c8")
        .values("-r|--reporter -x|--exclude -n|--include -e|--extension --report-dir")
        .flags("-a|--all --check-coverage")
        .subcommands(&[text("report check-coverage merge instrument")])
        .operands(&[StartOf(Command)])
        .examples(&["nyc -r lcov x y => run x y", "nyc report =>"]),
    row("gotestsum")
        .options(Written, "--junitfile --jsonfile")
        .options(Hook, "--post-run-command")
        .values("-f|--format --packages")
        .flags("--raw-command --watch")
        .operands(&[StartOf(Words)])
        .does(|call| {
            let words = call.take_rest();
            match call.has(opt!("gotestsum --raw-command")) {
                true => call.run(words),
                false => call.run(prefixed(&["go", "test"], &words)),
            }
            call.noisy = true;
        })
        .examples(&["gotestsum -f dots -- -run a ./... => run go test -run a ./..."]),
];
