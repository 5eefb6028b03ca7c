//! JavaScript runners and installers.

mod package;
mod registry;
pub mod scripts;
mod settings;
mod several;
mod turbo;
mod workspaces;

use self::package::Project;
use super::manifests::*;
use super::notation::*;

/// The options that `settings` reads.
const SETTINGS: Spec = SHARED
    .parameters(
        "--registry|--reg|$npm_config_registry --proxy|$npm_config_proxy \
         --https-proxy|$npm_config_https_proxy --userconfig --node-options",
    )
    .options(
        NamedShell,
        "--script-shell|$npm_config_script_shell|$NPM_CONFIG_SCRIPT_SHELL",
    )
    .flags("--offline --prefer-offline --ignore-scripts --no-ignore-scripts");

const FETCH: Spec = online("")
    .values(
        "--tag --access --otp --auth-type --before --omit --include --audit-level --cpu --os \
         --libc --install-strategy --lockfile-version --save-prefix --network-timeout \
         --network-concurrency --pack-destination --mode",
    )
    .parameters("--scope")
    .flags(
        "-E|--save-exact -O|--save-optional -P|--save-prod --save-peer --dev --production|--prod \
         --legacy-peer-deps --package-lock-only --lockfile-only --immutable --provenance",
    )
    .sharing(HELP)
    .operands(&[Package]);

const INSTALL: Spec = FETCH.named("install|i|add ci").does(scripts::install);

const fn update(names: &'static str) -> Spec {
    FETCH.named(names).does(scripts::update)
}

const fn ask(names: &'static str) -> Spec {
    FETCH.named(names).does(registry::ask)
}

/// A verb that asks the registry, and whose operands are names and messages.
const fn administer(names: &'static str) -> Spec {
    ask(names).operands(&[Parameter])
}

const PUBLISH: Spec = FETCH.named("publish").does(scripts::own_life_cycle);

const fn own_life_cycle(names: &'static str) -> Spec {
    text(names)
        .values("-m|--message --preid --new-version --pack-destination -o|--out --filename")
        .operands(&[Package])
        .does(scripts::own_life_cycle)
}

const fn store(names: &'static str) -> Spec {
    text(names).flags("-H|--home").does(settings::store)
}

const CREATE: Spec = row("create")
    .flags("-y|--yes")
    .operands(&[StartOf(Words)])
    .does(registry::create);

const PKG: Spec = text("pkg").subcommands(&[text("set").does(scripts::set_fields)]);

/// Runs a package's program, which it may fetch first.
const fn fetch_and_run(names: &'static str) -> Spec {
    row(names)
        .options(Module, "-p|--package")
        .options(Source(Shell), "-c|--call|--shell-mode")
        .sharing(SETTINGS)
        .values("--cache --allow-build")
        .flags(
            "-y|--yes --no|--no-install -q|--quiet --silent --bun --prefer-online \
             --ignore-existing",
        )
        .operands(&[StartOf(PackageProgram)])
        .does(registry::fetch_and_run)
}

const EXEC: Spec = row("exec")
    .options(FlagBefore(Joined), "-c|--shell-mode")
    .operands(&[StartOf(CommandOrCode)]);

const RUN: Spec = row("run|run-script")
    .first_word(ScriptName)
    .operands(&[StartOf(Words)])
    .does(scripts::script_or_program);

/// A manager that takes any word but its own verbs for a script.
const fn manager(names: &'static str) -> Spec {
    row(names)
        .options(Directory, "-C|--dir|--cwd")
        .options(Module, "--package")
        .sharing(SETTINGS)
        .options(FlagBefore(Joined), "-c|--shell-mode")
        .parameters("--workspace|-F|--filter|--filter-prod --location")
        .values(
            "--workspace-concurrency --reporter --loglevel --resume-from --test-pattern \
             --changed-files-ignore-pattern --cache-folder --modules-folder --mutex --store-dir",
        )
        .flags(
            "-g|--global -s|--silent --workspaces|-r|--recursive -w|--workspace-root \
             --include-workspace-root --if-present --parallel --stream --sequential \
             --aggregate-output --frozen-lockfile --non-interactive --version|-v",
        )
        .sharing(HELP)
        .operands(&[StartOf(Words)])
}

pub const ROWS: &[Spec] = &[
    row("npm")
        .first_word(Subcommand)
        .note(StartUp, "completion")
        .options(Directory, "-C|--prefix")
        .parameters("--workspace|-w --location|-L")
        .values("--loglevel --cache --omit --include")
        .sharing(SETTINGS)
        .flags(
            "-g|--global -s|--silent -f|--force -D|--save-dev --workspaces|-ws|--ws --if-present \
             --include-workspace-root --dry-run --json --foreground-scripts",
        )
        .subcommands(&[
            row("run|run-script|rum|urn")
                .first_word(ScriptName)
                .operands(&[Parameter])
                .does(scripts::run_script),
            row("test|t|tst start stop restart")
                .operands(&[Parameter])
                .does(scripts::named_script),
            fetch_and_run("exec|x"),
            INSTALL.named(
                "install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall \
                 ci|clean-install|ic|install-clean|isntall-clean",
            ),
            FETCH
                .named("install-test|it install-ci-test|cit|sit|clean-install-test")
                .does(scripts::install_and_test),
            update("update|u|up|upgrade|udpate audit outdated dedupe|ddp find-dupes"),
            PUBLISH,
            own_life_cycle("pack version|verison rebuild|rb"),
            ask("unpublish view|info|show|v diff ping login|adduser|add-user logout whoami doctor"),
            administer(
                "deprecate undeprecate search|find|s|se dist-tag|dist-tags owner|author access \
                 org|ogr team token profile star stars unstar docs|home bugs|issues repo",
            ),
            CREATE.named("init|create|innit"),
            row("explore").operands(&[Value, StartOf(Joined)]),
            store("config|c set"),
            text("cache").subcommands(&[ask("add")]),
            PKG,
            text(
                "get remove|rm|r|uninstall|un|unlink list|ls ll|la why|explain link|ln \
                 fund help help-search prefix root prune query sbom shrinkwrap",
            ),
        ])
        .examples(&[
            "npm --registry=https://r.example i … => host r.example",
            "npm install git+ssh://git@g.example:a/b.git => host g.example",
            "npm exec --yes -- @a/b@1 c => module @a/b",
            "npm config set registry https://r.example =>",
            "npm run missing -- … =>",
            "npm run a --registry https://r.example =>",
            "npm i --offline --registry https://r.example =>",
            "npm deprecate a https://a.example => maybe nothing",
            "npm create @a/b c => module @a/create-b",
            "npm explore a -- x y => shell x y",
            "npm_config_https_proxy=http://p.example npm ci => host p.example",
            "npm_config_https_proxy=http://p.example npm ls =>",
        ]),
    fetch_and_run("npx pnpx").examples(&[
        "npx -y tsx@4 x.ts => module tsx; run tsx x.ts",
        "npx -p @a/b@latest x => module @a/b; run x",
        "npx -c 'x y' => shell x y",
        "npx --script-shell z -c x => run z -c x",
    ]),
    fetch_and_run("bunx").with(RunsFiles).examples(&["bunx --bun @a/b => module @a/b"]),
    manager("yarn yarnpkg")
        .with(YarnSettings)
        .does(scripts::yarn)
        .matched(scripts::MATCHING)
        .subcommands(&[
            RUN.options(Preload(JavaScript), "--require").flags("-T|--top-level -B|--binaries-only --inspect --inspect-brk"),
            EXEC,
            fetch_and_run("dlx"),
            row("workspace")
                .operands(&[Parameter, StartOf(Words)])
                .does(scripts::workspace_script),
            row("workspaces").subcommands(&[
                row("run")
                    .operands(&[StartOf(Words)])
                    .does(scripts::every_workspace),
                row("foreach")
                    .parameters("--workspace|--include --exclude")
                    .values("--from -j|--jobs")
                    .flags("--include-workspace-root|-A|--all -i|--interlaced -p -R -t|--topological --topological-dev -v|--verbose -W|--worktree --since")
                    .options(Inert, "-n|--dry-run")
                    .operands(&[StartOf(Words)])
                    .does(scripts::every_workspace),
                update("focus"),
            ]),
            row("npm").subcommands(&[
                PUBLISH,
                update("audit"),
                ask("view|info login|adduser logout whoami tag"),
            ]),
            row("global").subcommands(&[ask("add upgrade"), text("bin dir list remove")]),
            INSTALL.named("install|i|add"),
            update("update|up|upgrade upgrade-interactive audit outdated dedupe"),
            PUBLISH,
            own_life_cycle("pack version rebuild"),
            ask("view|info login|adduser logout"),
            administer("owner tag team access"),
            CREATE,
            store("config"),
            text("remove list why link unlink init cache bin licenses unplug versions"),
        ])
        .examples(&[
            "yarn node x.js => run node x.js",
            "YARN_NPM_REGISTRY_SERVER=https://r.example yarn => host r.example",
            "YARN_NPM_REGISTRY_SERVER=https://r.example yarn -v =>",
        ]),
    manager("pnpm")
        .with(WorkspaceFile)
        .does(scripts::script_or_program)
        .subcommands(&[
            RUN,
            row("test|t|tst")
                .operands(&[Parameter])
                .does(scripts::named_script),
            EXEC,
            fetch_and_run("dlx"),
            INSTALL,
            FETCH.named("install-test|it").does(scripts::install_and_test),
            update("update|up|upgrade audit outdated dedupe fetch import"),
            PUBLISH,
            own_life_cycle("pack version rebuild|rb"),
            ask("unpublish view|info|show|v ping login|adduser logout whoami"),
            administer("deprecate search dist-tag owner access team token"),
            CREATE,
            store("config|c set"),
            PKG,
            text("get remove|rm|uninstall|un list|ls why link|ln unlink init cache store prune root licenses"),
        ])
        .examples(&[
            "pnpm dlx @a/b c => module @a/b",
            "pnpm -F web exec x y => run x y",
            "pnpm -c dlx 'x | y' => shell x | y",
        ]),
    row("bun")
        .with(RunsFiles)
        .options(Source(JavaScript), "-e|--eval -p|--print")
        .options(Preload(JavaScript), "-r|--preload|--require|--import")
        .options(Directory, "--cwd")
        .options(EnvironmentFile, "--env-file")
        .options(Url, "--fetch-preconnect")
        .parameters("--workspace|-F|--filter --registry")
        .values(
            "--config -d|--define -l|--loader --conditions --elide-lines --port --shell --title \
             --tsconfig-override --user-agent --install --cpu-prof-name --cpu-prof-dir --heap-prof-name \
             --heap-prof-dir --dns-result-order --unhandled-rejections --console-depth --main-fields \
             --extension-order --drop --feature --cache-dir --backend --linker",
        )
        .flags(
            "-b|--bun -g|--global --watch --hot --smol --silent --if-present --ignore-scripts \
             --workspaces --parallel --sequential",
        )
        .operands(&[StartOf(Words)])
        .does(scripts::script_or_program)
        .subcommands(&[
            RUN,
            EXEC,
            fetch_and_run("x"),
            text("test").with(RunsAnyCode).values("-t|--test-name-pattern --timeout"),
            INSTALL.named("install|i|add|a ci").flags("-d|-D -p"),
            update("update audit outdated"),
            PUBLISH,
            ask("view|info"),
            CREATE.named("create|c"),
            text("pm").subcommands(&[own_life_cycle("pack version"), ask("view whoami"), PKG]),
            text("build remove|rm|uninstall why link unlink init upgrade"),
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
        .parameters("-c|--config")
        .values(
            "--conditions --cert --location --seed --ext -L|--log-level --allow-net? \
             --deny-net? --allow-import? --min-dep-age --node-modules-linker --inspect-publish-uid",
        )
        .options(EnvironmentFile, "--env-file?")
        .options(Preload(JavaScript), "--preload --require")
        .options(Argument, "--import-map")
        .flags(
            "-A|--allow-all -R|--allow-read -W|--allow-write -N -E|--allow-env --allow-run \
             -S|--allow-sys -I -P --allow-ffi -q|--quiet -r|--reload -p|--print --watch --unstable \
             --check",
        )
        .operands(&[StartOf(Entry)])
        .subcommands(&[
            row("run serve").operands(&[StartOf(Entry)]),
            row("x").options(Module, "--package|-p").flags("-y|--yes").operands(&[StartOf(Entry)]),
            row("eval").operands(&[StartOf(Inline(JavaScript))]),
            row("task")
                .first_word(ScriptName)
                .parameters("--cwd")
                .values("-f|--filter -j|--jobs")
                .flags("--eval --members --if-present")
                .operands(&[StartOf(Words)])
                .does(several::deno_task),
            row("test bench repl")
                .with(RunsAnyCode)
                .values("--filter")
                .operands(&[Package]),
            row("check doc info compile cache publish").operands(&[Package]),
            row("install add").operands(&[Package]).does(scripts::update),
            text("lint fmt remove init upgrade"),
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
        .with(Assigns)
        .operands(&[StartOf(Command)])
        .examples(&["cross-env A=1 x => set A; run x"]),
    row("concurrently")
        .values(
            "-n|--names --name-separator -c|--prefix-colors -p|--prefix -l|--prefix-length \
             -s|--success -m|--max-processes -t|--timestamp-format --hide --default-input-target \
             --kill-signal|--ks --restart-tries --restart-after",
        )
        .flags(
            "-P|--passthrough-arguments -r|--raw -g|--group --timings --pad-prefix \
             -i|--handle-input -k|--kill-others --kill-others-on-fail",
        )
        .options(Hook, "--teardown")
        .operands(&[Parameter])
        .does(several::concurrently)
        .examples(&[
            "concurrently -n a,b 'x y' z => shell x y; shell z",
            "concurrently -P 'npm:a -- {1}' -- b => shell npm run a -- b",
        ]),
    text("npm-run-all npm-run-all2 run-s run-p")
        .values("--max-parallel --npm-path")
        .operands(&[Parameter])
        .does(several::run_all)
        .examples(&["run-s 'a:*' b => maybe nothing"]),
    row("turbo")
        .options(Directory, "--cwd")
        .options(Url, "--api --login")
        .options(Inert, "--dry-run|--dry --graph --help|-h --version")
        .parameters("-F|--filter|--scope")
        .values(
            "--cache --cache-dir --cache-workers --concurrency --env-mode --global-deps --heap \
             --log-order --log-prefix --output-logs --profile --anon-profile --root-turbo-json \
             --remote-cache-timeout --team --token --trace --ui --verbosity",
        )
        .flags(
            "--only --parallel --affected --continue --force --daemon --color --preflight \
             --remote-only --single-package --skip-infer --summarize",
        )
        .operands(&[Parameter])
        .does(turbo::run)
        .subcommands(&[
            row("run watch").operands(&[Parameter]).does(turbo::run),
            text("bin completion daemon generate telemetry scan ls link login logout info prune query unlink"),
        ])
        .examples(&["turbo run a --api https://a.example => host a.example"]),
    row("lerna")
        .parameters("--scope --ignore")
        .values("--concurrency --loglevel --npm-client --max-buffer --profile-location")
        .flags("--stream --parallel --profile --include-dependents --include-dependencies --reject-cycles")
        .subcommands(&[
            row("run").operands(&[Parameter]).does(several::lerna),
            row("exec").operands(&[StartOf(Joined)]),
        ])
        .examples(&["lerna exec --scope a -- x y => shell x y"]),
    row("nodemon")
        .options(Source(Shell), "-x|--exec")
        .options(Preload(JavaScript), "-r|--require")
        .values("-w|--watch -e|--ext -i|--ignore -d|--delay --config")
        .operands(&[StartOf(Entry)])
        .examples(&["nodemon -w src x.js => javascript file x.js"]),
    unscanned("fnm").note(StartUp, "env completions"),
];
