//! Other toolchains.

mod builds;

use super::notation::*;
use super::wrappers::launch::hand_on_rest;

const GO_BUILD: Spec = SHARED
    .options(Directory, "-C")
    .options(Hook, "-exec -toolexec -vettool")
    .options(Options, "$GOFLAGS")
    .options(Written, "-o")
    .values(
        "-p -tags -ldflags -gcflags -asmflags -mod -modfile -overlay -buildmode -compiler \
         -coverpkg -covermode -pgo",
    )
    .flags("-a -n -race -msan -asan -trimpath -u -v -x -cover -json -work");

const fn go_fetching(names: &'static str) -> Spec {
    online(names)
        .parameters("$GOPROXY")
        .does(builds::go_proxies)
}

/// cargo's choice of what to build, and its test harness's choice of what to run.
const CARGO_TARGETS: Spec = SHARED
    .values("--bin --example --test --bench --exclude --profile -j|--jobs --message-format")
    .flags(
        "--lib --bins --examples --tests --benches --all-targets --doc --workspace --all \
         --all-features -r|--release",
    );

/// A subcommand that runs the project's code.
const fn running(names: &'static str) -> Spec {
    row(names).with(RunsAnyCode)
}

/// A subcommand that downloads packages, whose names are data.
const fn fetching(names: &'static str) -> Spec {
    online(names).operands(&[Package])
}

const RUSTUP_FETCHING: Spec =
    fetching("install add update check").options(Url, "$RUSTUP_DIST_SERVER $RUSTUP_UPDATE_ROOT");

pub const ROWS: &[Spec] = &[
    row("go")
        .first_word(Subcommand)
        .with(SingleDash)
        .sharing(GO_BUILD)
        .subcommands(&[
            running("run").operands(&[StartOf(GoPackage)]),
            running("test")
                .options(StartOf(Words), "-args")
                .options(Written, "-coverprofile -cpuprofile -memprofile -trace")
                .values(
                    "-run -skip -bench -fuzz -list -count -timeout -parallel -cpu -benchtime \
                     -fuzztime -shuffle -vet",
                )
                .flags("-c -short -failfast -benchmem -fullpath")
                .operands(&[Value])
                .does(hand_on_rest),
            running("generate").values("-run -skip").operands(&[Value]),
            running("tool").subcommands(&[text("cover nm objdump compile")]),
            go_fetching("get install").operands(&[ImportPath]),
            row("mod").subcommands(&[
                go_fetching("download tidy vendor").operands(&[Value]),
                text("edit init graph why verify"),
            ]),
            text("build vet fmt fix list doc clean env version work help"),
        ])
        .examples(&[
            "go run -tags a ./cmd/x y => other file ./cmd/x/main.go",
            "go run a.go b.go => other file a.go; other file b.go",
            "go run g.example/a@v1 => host g.example; module g.example/a",
            "GOPROXY=https://p.example,direct go mod download => host p.example",
            "GOPROXY='https://p.example|q.example' go mod tidy => host p.example; host q.example",
            "go test -run a.example -short b.example/x => maybe nothing",
            "go test ./x -args a.example => maybe host a.example",
            "go test ./x -server a.example => maybe host a.example",
            "go build -o f a.example/x => write f; maybe nothing",
            "GOFLAGS=-toolexec=x go build => shell x",
            "go mod edit -replace a=b.example/a@v1 => maybe nothing",
            "go run -exec 'x y' a.go => shell x y; other file a.go",
        ]),
    row("cargo")
        .first_word(Subcommand)
        .options(Directory, "-C")
        .parameters("--config --registry")
        .options(Written, "--target-dir")
        .options(Hook, "$RUSTC_WRAPPER $RUSTC_WORKSPACE_WRAPPER")
        .values("-Z --color --manifest-path -p|--package --token --target -F|--features")
        .flags("-q|--quiet -v|--verbose --locked --offline --frozen -n|--dry-run")
        .sharing(HELP)
        .does(builds::cargo_plug_in)
        .subcommands(&[
            online("install add publish yank search fetch update login owner info")
                .options(Package, "--git --index")
                .options(Proxy, "$CARGO_HTTP_PROXY")
                .parameters("--root")
                .operands(&[Value])
                .does(builds::registry),
            running("run|r")
                .sharing(CARGO_TARGETS)
                .does(builds::runners),
            running("test|t bench")
                .sharing(CARGO_TARGETS)
                .values("--skip --test-threads")
                .flags("--exact --nocapture --ignored --include-ignored")
                .operands(&[Value])
                .does(builds::runners),
            running("nextest")
                .sharing(CARGO_TARGETS)
                .values("-E|--filterset|--filter-expr -P --partition --retries --run-ignored")
                .operands(&[Value])
                .does(builds::runners),
            text(
                "build|b check|c clippy fmt fix doc|d rustc rustdoc clean tree metadata new init \
                 remove|rm uninstall package version help",
            )
            .does(builds::settings),
            row("sqlx").operands(&[StartOf(Words)]).does(|call| {
                let words = call.take_rest();
                call.run(prefixed(&["sqlx"], &words));
            }),
        ])
        .examples(&[
            "cargo +nightly install --git https://g.example/a => host g.example",
            "cargo publish --index sparse+https://i.example/ => host i.example",
            "CARGO_REGISTRIES_MY_REG_INDEX=https://i.example cargo add --registry my-reg x => host \
             i.example",
            "cargo --config 'http.proxy=\"p.example:1\"' build => host p.example",
            "cargo fetch --config 'registries.a.index=\"https://i.example\"' => host i.example",
            "cargo test -p a --lib b.example -- --skip c.example => maybe nothing",
            "cargo nextest run -E 'test(a.example)' => maybe nothing",
            "cargo run --bin a -- b.example => maybe host b.example",
            "CARGO_TARGET_A_RUNNER='x y' cargo run => shell x y",
            "cargo install --root d a => folder d/bin; write d/bin/…",
            "cargo sqlx migrate run => run sqlx migrate run",
        ]),
    row("rustup")
        .note(StartUp, "completions")
        .subcommands(&[
            row("run")
                .flags("--install")
                .operands(&[Value, StartOf(Command)]),
            RUSTUP_FETCHING,
            row("toolchain target component self").subcommands(&[RUSTUP_FETCHING]),
        ])
        .examples(&[
            "rustup run nightly x => run x",
            "RUSTUP_DIST_SERVER=https://a.example rustup target add b => host a.example",
            "RUSTUP_DIST_SERVER=https://a.example rustup target list =>",
        ]),
    row("asdf pyenv rbenv nodenv opam stack")
        .note(
            StartUp,
            "pyenv=init pyenv=virtualenv-init rbenv=init nodenv=init opam=env",
        )
        .subcommands(&[
            row("exec").operands(&[StartOf(Command)]),
            running("run test"),
            fetching("install"),
        ])
        .examples(&["asdf exec x => run x"]),
    row("bundle bundler")
        .note(Verb, "bundle")
        .subcommands(&[
            row("exec|e").operands(&[StartOf(Command)]),
            running("console"),
            fetching("install update add outdated lock").options(Package, "-s|--source --git"),
            text("config show info list remove check"),
        ])
        .examples(&[
            "bundle exec x => run x",
            "bundle add a --git https://a.example/a => host a.example",
            "bundle config set mirror.all https://a.example =>",
        ]),
    row("gem")
        .first_word(Subcommand)
        .note(Verb, "gem")
        .options(Package, "-s|--source --host")
        .options(Proxy, "-p|--http-proxy")
        .values("-v|--version -k|--key --otp")
        .subcommands(&[
            fetching("install|i update fetch search push yank owner"),
            running("exec"),
            text("list uninstall which contents build"),
        ])
        .examples(&[
            "gem install -s https://a.example curl b.example => host a.example; maybe nothing",
        ]),
    row("composer")
        .does(builds::any_code)
        .subcommands(&[
            fetching("install|i update|u require|r").with(RunsAnyCode),
            text("config show why why-not validate"),
        ])
        .examples(&["composer config repositories.a vcs https://a.example => maybe nothing"]),
    row("dotnet")
        .first_word(Subcommand)
        .values("-c|--configuration -f|--framework -r|--runtime --project --verbosity")
        .flags("--no-build --no-restore")
        .does(builds::any_code)
        .subcommands(&[
            running("test")
                .options(Assignment, "-e|--environment")
                .values("--filter -l|--logger -s|--settings")
                .operands(&[Value]),
            online("restore add").options(Package, "-s|--source"),
            row("build publish pack")
                .options(Package, "--source")
                .options(Written, "-o|--output")
                .operands(&[Value]),
            text("format clean new sln"),
        ])
        .examples(&[
            "dotnet test --filter Name~a.example b.example => maybe nothing",
            "dotnet restore -s https://a.example/i => host a.example",
        ]),
    row("mix")
        .note(Verb, "mix")
        .does(|call| {
            call.whereabouts.server = super::databases::urls::named_servers(&[], call.around);
            builds::any_code(call);
        })
        .subcommands(&[
            running("test")
                .values("--only --include --exclude")
                .operands(&[Value]),
            text("compile format credo dialyzer"),
        ])
        .examples(&["mix test --only a.example => maybe nothing"]),
    row("swift")
        .note(Verb, "swift")
        .does(builds::any_code)
        .subcommands(&[
            running("test").values("--filter --skip"),
            text("build format"),
        ])
        .examples(&["swift test --filter a.example => maybe nothing"]),
    row("direnv")
        .note(StartUp, "hook")
        .subcommands(&[row("exec").operands(&[Value, StartOf(Command)])])
        .examples(&["direnv exec . x => run x"]),
    row("nix nix-shell")
        .options(StartOf(CommandOrCode), "-c|--command")
        .options(Source(Shell), "--run")
        .examples(&[
            "nix develop -c x y => run x y",
            "nix-shell -p a --run 'x y' => shell x y",
        ]),
    running("mvn mvnw")
        .operands(&[Value])
        .first_word(Operand)
        .with(SingleDash)
        .options(Argument, "-D|--define")
        .values(
            "-P|--activate-profiles -pl|--projects -rf|--resume-from -f|--file -s|--settings \
             -gs|--global-settings -t|--toolchains -T|--threads -l|--log-file -b|--builder \
             -Dtest -Dit.test",
        )
        .flags(
            "-am|--also-make -amd|--also-make-dependents -B|--batch-mode -o|--offline -q|--quiet \
             -U|--update-snapshots -ntp|--no-transfer-progress -fae|--fail-at-end -ff|--fail-fast \
             -fn|--fail-never -nsu|--no-snapshot-updates",
        )
        .examples(&["mvn test -P deploy -Durl=https://a.example => host a.example"]),
    running("gradle gradlew")
        .operands(&[Value])
        .first_word(Operand)
        .matched(builds::GRADLE)
        .with(SingleDash)
        .options(Argument, "-D|--system-prop -P|--project-prop --args")
        .values(
            "-x|--exclude-task -p|--project-dir -g|--gradle-user-home -I|--init-script --task \
             --tests --console --group",
        )
        .flags("--dry-run|-m -q|--quiet -i|--info")
        .examples(&["gradle build -x publish -Purl=https://a.example => host a.example"]),
    text("guard")
        .note(StartUp, "completions")
        .parameters("--policy")
        .values("--against --cwd --agent --root --expect-digest")
        .options(Inert, "--help|-h")
        .subcommands(&[
            row("init").does(builds::guard_init),
            row("man").parameters("--output").does(builds::guard_man),
        ])
        .examples(&[
            "guard init => write policy.toml",
            "guard init --policy f => write f",
            "guard init f -h =>",
            "guard man --output d => folder d; write d/guard….1",
            "guard man =>",
            "guard check https://a.example =>",
        ]),
    unscanned("ant ninja").first_word(Operand),
    unscanned("goenv jenv plenv starship zoxide atuin").note(StartUp, "init"),
    unscanned("luarocks").note(StartUp, "path"),
    unscanned("nuget").subcommands(&[row("push").credentials("-k")]),
];
