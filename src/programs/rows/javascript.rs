//! JavaScript runners and installers.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "JavaScript runners and installers",
    rows: ROWS,
};

const REGISTRY: Options = &[
    (
        Proxy,
        "--proxy|--https-proxy|$npm_config_proxy|$npm_config_https_proxy|\
         $NPM_CONFIG_PROXY|$NPM_CONFIG_HTTPS_PROXY",
    ),
    (
        Url,
        "--registry|$npm_config_registry|$NPM_CONFIG_REGISTRY|$YARN_REGISTRY|$BUN_CONFIG_REGISTRY",
    ),
];

const SCRIPT_SHELL: (Role, &str) = (
    NamedShell,
    "--script-shell|$npm_config_script_shell|$NPM_CONFIG_SCRIPT_SHELL",
);

const FETCH: Spec = row(
    "publish unpublish deprecate view|info|show|v update|up|upgrade search audit outdated ping \
     pack login|adduser whoami dist-tag",
)
.with(Traits::ONLINE)
.options(&[(Value, "--tag --access --otp"), HELP])
.shared(REGISTRY)
.operands(&[Package]);

const INSTALL: Spec = Spec {
    names: "install|i|add ci",
    ..FETCH
}
.does(B::InstallScripts);

/// Runs a package's program, which it may fetch first.
const fn fetch_and_run(names: &'static str) -> Spec {
    row(names)
        .options(&[
            (Module, "-p|--package"),
            (Source(Shell), "-c|--call|--shell-mode"),
            SCRIPT_SHELL,
            (Value, "--cache --userconfig --node-options"),
            (
                Flag,
                "-y|--yes --no -q|--quiet --silent --bun --offline --prefer-offline \
                 --prefer-online --ignore-existing",
            ),
        ])
        .shared(REGISTRY)
        .operands(&[Tail(PackageProgram)])
}

const EXEC: Spec = row("exec")
    .options(&[(Becomes(Joined), "-c|--shell-mode")])
    .operands(&[Tail(CommandOrCode)]);

const RUN: Spec = row("run|run-script")
    .with(Traits::NAMED)
    .operands(&[Tail(Data)])
    .does(B::ScriptOrProgram);

const LOCAL: Spec =
    text("config|set|get remove|rm|uninstall|un list|ls why link unlink init version cache store");

const ROWS: &[Spec] = &[
    row("npm")
        .options(&[
            (Directory, "-C|--prefix"),
            (Url, "--registry"),
            (Proxy, "--proxy|--https-proxy"),
            (
                Value,
                "--workspace|-w --loglevel --cache --userconfig --omit --include",
            ),
            SCRIPT_SHELL,
            (
                Flag,
                "-g|--global -s|--silent -f|--force -D|--save-dev --workspaces|-ws --if-present \
                 --include-workspace-root --ignore-scripts --dry-run --json",
            ),
        ])
        .subcommands(&[
            row("run|run-script|rum|urn")
                .with(Traits::NAMED)
                .does(B::RunScript),
            row("test|t|tst start stop restart").does(B::NamedScript),
            fetch_and_run("exec|x"),
            INSTALL,
            FETCH,
            LOCAL,
        ])
        .examples(&[
            "npm --registry=https://r.example i … => host r.example",
            "npm install git+ssh://git@g.example:a/b.git => host g.example",
            "npm exec --yes -- @a/b@1 c => module @a/b",
            "npm config set registry https://r.example =>",
            "npm run missing -- … =>",
            "npm_config_https_proxy=http://p.example npm ci => host p.example",
            "npm_config_https_proxy=http://p.example npm ls =>",
        ]),
    fetch_and_run("npx pnpx bunx").examples(&[
        "npx -y tsx@4 x.ts => module tsx; run tsx x.ts",
        "npx -p @a/b@latest x => module @a/b; run x",
        "npx -c 'x y' => shell x y",
        "npx --script-shell z -c x => run z -c x",
    ]),
    row("pnpm yarn yarnpkg")
        .options(&[
            (Directory, "-C|--dir|--cwd"),
            (Url, "--registry"),
            (Module, "--package"),
            SCRIPT_SHELL,
            (Becomes(Joined), "-c|--shell-mode"),
            (
                Value,
                "--workspace|-F|--filter --workspace-concurrency --reporter --loglevel",
            ),
            (
                Flag,
                "-g|--global -s|--silent --workspaces|-r|--recursive -w|--workspace-root \
                 --include-workspace-root --if-present --ignore-scripts --parallel --stream \
                 --frozen-lockfile",
            ),
        ])
        .operands(&[Tail(Data)])
        .does(B::ScriptOrProgram)
        .subcommands(&[
            RUN,
            EXEC,
            fetch_and_run("dlx"),
            row("workspace")
                .operands(&[Value, Tail(Data)])
                .does(B::WorkspaceScript),
            row("workspaces").subcommands(&[
                row("run").operands(&[Tail(Data)]).does(B::EveryWorkspace),
                row("foreach")
                    .options(&[
                        (Value, "--workspace|--include --exclude --from -j|--jobs"),
                        (Flag, "--include-workspace-root|-A|--all -i -p -R -t -v -W"),
                        (Inert, "-n|--dry-run"),
                    ])
                    .operands(&[Tail(Data)])
                    .does(B::EveryWorkspace),
            ]),
            row("npm").subcommands(&[FETCH]),
            INSTALL,
            FETCH,
            LOCAL,
        ])
        .examples(&[
            "pnpm dlx @a/b c => module @a/b",
            "pnpm -F web exec x y => run x y",
            "yarn node x.js => run node x.js",
            "pnpm -c dlx 'x | y' => shell x | y",
        ]),
    row("bun")
        .options(&[
            (Source(JavaScript), "-e|--eval -p|--print"),
            (Preload(JavaScript), "-r|--preload|--require|--import"),
            (Directory, "--cwd"),
            (EnvironmentFile, "--env-file"),
            (Url, "--fetch-preconnect"),
            (
                Value,
                "--workspace|-F|--filter --config -d|--define -l|--loader --conditions \
                 --elide-lines --port --shell --title --tsconfig-override --user-agent",
            ),
            (
                Flag,
                "-b|--bun -g|--global --watch --hot --smol --silent --if-present --ignore-scripts \
                 --workspaces",
            ),
        ])
        .operands(&[Tail(Data)])
        .does(B::ScriptOrProgram)
        .subcommands(&[
            RUN,
            EXEC,
            fetch_and_run("x"),
            row("test build pm"),
            INSTALL,
            FETCH,
            LOCAL,
        ])
        .examples(&[
            "bun run x.ts => javascript file x.ts",
            "bun -e x => javascript x",
            "bun x @a/b => module @a/b",
            "bun test x.ts =>",
            "bun --port 1 --fetch-preconnect https://a.example x.ts => host a.example; javascript \
             file x.ts",
        ]),
    row("deno")
        .options(&[
            (
                Value,
                "-c|--config --conditions --cert --location --seed --ext -L|--log-level \
                 --allow-net? --deny-net? --allow-import?",
            ),
            (EnvironmentFile, "--env-file?"),
            (Preload(JavaScript), "--preload --require"),
            (Argument, "--import-map"),
            (
                Flag,
                "-A|--allow-all -R|--allow-read -W|--allow-write -N -E|--allow-env --allow-run \
                 -S|--allow-sys -I -P --allow-ffi -q|--quiet -r|--reload -p|--print --watch \
                 --unstable --check",
            ),
        ])
        .operands(&[Tail(Entry)])
        .subcommands(&[
            row("run serve x").operands(&[Tail(Entry)]),
            row("eval").operands(&[Tail(Inline(JavaScript))]),
            row("task")
                .with(Traits::NAMED)
                .operands(&[Tail(Data)])
                .does(B::DenoTask),
            row(
                "test bench check lint fmt doc info compile cache install add remove publish repl \
                 init upgrade",
            ),
        ])
        .examples(&[
            "deno run -A npm:@a/b@1/c => module @a/b/c",
            "deno run https://a.example/x.ts => host a.example; javascript …",
            "deno eval x => javascript x",
            "deno lint x.ts =>",
            "deno run --preload ./p.ts --import-map https://a.example/m x.ts => host a.example; \
             javascript file ./p.ts; javascript file x.ts",
        ]),
    row("cross-env corepack")
        .with(Traits::ASSIGNS)
        .operands(&[Tail(Command)])
        .examples(&["cross-env A=1 x => set A; run x"]),
    row("dotenv dotenvx")
        .options(&[
            (EnvironmentFile, "-e|-f|--file|--env-file"),
            (Assignment, "-v|--env"),
        ])
        .operands(&[Tail(Command)])
        .subcommands(&[
            row("run").operands(&[Tail(Command)]),
            text("get set list unset"),
        ])
        .examples(&["dotenv -v A=1 -- x => set A; run x"]),
    row("concurrently")
        .options(&[(
            Value,
            "-n|--names -c|--prefix-colors -p|--prefix -s|--success -m",
        )])
        .operands(&[Hook])
        .examples(&["concurrently -n a,b 'x y' z => shell x y; shell z"]),
    row("nodemon")
        .options(&[
            (Source(Shell), "-x|--exec"),
            (Preload(JavaScript), "-r|--require"),
            (Value, "-w|--watch -e|--ext -i|--ignore -d|--delay --config"),
        ])
        .operands(&[Tail(Entry)])
        .examples(&["nodemon -w src x.js => javascript file x.js"]),
];
