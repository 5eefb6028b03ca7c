//! Other toolchains.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Other toolchains",
    rows: ROWS,
};

const GO_BUILD: Options = &[
    (Directory, "-C"),
    (Hook, "-exec -toolexec"),
    (
        Value,
        "-o -p -tags -ldflags -gcflags -mod -modfile -overlay -buildmode -compiler",
    ),
    (Flag, "-a -n -race -trimpath -u -v -x -cover"),
];

const ROWS: &[Spec] = &[
    row("go")
        .with(Traits::SINGLE_DASH)
        .options(GO_BUILD)
        .subcommands(&[
            row("run").operands(&[Tail(GoPackage)]),
            row("get install")
                .with(Traits::ONLINE)
                .options(&[(Host, "$GOPROXY")])
                .operands(&[ImportPath]),
            row("mod").subcommands(&[row("download tidy")
                .with(Traits::ONLINE)
                .options(&[(Host, "$GOPROXY")])]),
            text("env"),
        ])
        .examples(&[
            "go run -tags a ./cmd/x y => other file ./cmd/x/main.go",
            "go run a.go b.go => other file a.go; other file b.go",
            "go run g.example/a@v1 => host g.example; module g.example/a",
            "GOPROXY=https://p.example,direct go mod download => host p.example",
            "go test ./cmd/x =>",
            "go run -exec 'x y' a.go => shell x y; other file a.go",
        ]),
    row("cargo")
        .options(&[
            (Directory, "-C"),
            (
                Value,
                "-Z --color --config --manifest-path -p|--package --registry --token --target \
                 -F|--features",
            ),
            (
                Flag,
                "-q|--quiet -v|--verbose --locked --offline --frozen -n|--dry-run",
            ),
            HELP,
        ])
        .does(B::CargoSettings)
        .subcommands(&[
            row("install add publish yank search fetch update login owner info")
                .with(Traits::ONLINE)
                .options(&[(Package, "--git --index"), (Proxy, "$CARGO_HTTP_PROXY")])
                .does(B::CargoRegistry),
        ])
        .examples(&[
            "cargo +nightly install --git https://g.example/a => host g.example",
            "cargo publish --index sparse+https://i.example/ => host i.example",
            "CARGO_REGISTRIES_MY_REG_INDEX=https://i.example cargo add --registry my-reg x => host \
             i.example",
            "cargo --config 'http.proxy=\"p.example:1\"' build => host p.example",
            "cargo fetch --config 'registries.a.index=\"https://i.example\"' => host i.example",
            "cargo test -p a =>",
        ]),
    row("rustup")
        .subcommands(&[row("run")
            .options(&[(Flag, "--install")])
            .operands(&[Value, Tail(Command)])])
        .examples(&["rustup run nightly x => run x"]),
    row("mise rtx")
        .options(&[
            (Directory, "-C|--cd"),
            (Value, "-E|--env -j|--jobs"),
            (Flag, "-q|--quiet -v|--verbose -y|--yes --raw"),
        ])
        .subcommands(&[row("exec|x")
            .options(&[(Tail(Command), "--"), (Source(Shell), "-c|--command")])
            .operands(&[Value])])
        .examples(&[
            "mise x node@22 python@3 -- x -c y => run x -c y",
            "mise exec -c 'x y' => shell x y",
            "mise run lint =>",
        ]),
    row("bundle asdf pyenv rbenv nodenv opam stack")
        .subcommands(&[row("exec").operands(&[Tail(Command)])])
        .examples(&["bundle exec x => run x"]),
    row("direnv")
        .subcommands(&[row("exec").operands(&[Value, Tail(Command)])])
        .examples(&["direnv exec . x => run x"]),
    row("nix nix-shell")
        .options(&[
            (Tail(CommandOrCode), "-c|--command"),
            (Source(Shell), "--run"),
        ])
        .examples(&[
            "nix develop -c x y => run x y",
            "nix-shell -p a --run 'x y' => shell x y",
        ]),
    row("make gmake")
        .options(&[
            (
                Value,
                "-C|--directory -f|--file|--makefile -I -o -W -j|--jobs? -l?",
            ),
            (Flag, "-n|--dry-run -s|--silent -k -B"),
        ])
        .does(B::Make)
        .examples(&[
            "make -j4 A=1 all => set A",
            "make -C d -f x.mk => in d; other file x.mk",
            "make -f - => other stdin",
            "make -C d test =>",
        ]),
    row("mvn mvnw")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Argument, "-D|--define"),
            (
                Value,
                "-P|--activate-profiles -pl|--projects -rf|--resume-from -f|--file -s|--settings \
                 -gs|--global-settings -t|--toolchains -T|--threads -l|--log-file -b|--builder",
            ),
            (
                Flag,
                "-am|--also-make -amd|--also-make-dependents -B|--batch-mode -o|--offline \
                 -q|--quiet -U|--update-snapshots -ntp|--no-transfer-progress -fae|--fail-at-end \
                 -ff|--fail-fast -fn|--fail-never -nsu|--no-snapshot-updates",
            ),
        ])
        .examples(&["mvn test -P deploy -Durl=https://a.example => host a.example"]),
    row("gradle gradlew")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Argument, "-D|--system-prop -P|--project-prop --args"),
            (
                Value,
                "-x|--exclude-task -p|--project-dir -g|--gradle-user-home -I|--init-script --task \
                 --tests --console --group",
            ),
            (Flag, "--dry-run|-m -q|--quiet -i|--info"),
        ])
        .examples(&["gradle build -x publish -Purl=https://a.example => host a.example"]),
    text("guard")
        .options(&[
            (
                Value,
                "--policy --against --cwd --agent --root --expect-digest",
            ),
            (Inert, "--help|-h"),
        ])
        .subcommands(&[
            row("init").does(B::GuardInit),
            row("man").options(&[(Value, "--output")]).does(B::GuardMan),
        ])
        .examples(&[
            "guard init => write policy.toml",
            "guard init --policy f => write f",
            "guard init f -h =>",
            "guard man --output d => folder d; write d/guard….1",
            "guard man =>",
            "guard check https://a.example =>",
        ]),
];
