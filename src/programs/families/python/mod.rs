//! Python runners and installers.

mod context;
pub mod entry_points;
mod hatch;
pub mod indexes;
pub mod launch;
mod nox;
mod pdm;
mod poe;
mod tox;

use self::context::{Context, Reach, Room, size_of_words};
use super::manifests::*;
use super::notation::*;

const PYPROJECT: &str = "pyproject.toml";

const INSTALLING: Spec = SHARED
    .options(
        Requirements,
        "-r|--requirement -c|--constraint $PIP_REQUIREMENT $PIP_CONSTRAINT",
    )
    .options(Written, "--report")
    .values(
        "-t|--target -d|--dest --prefix --root --src --platform --python-version --implementation \
         --abi --only-binary --no-binary --trusted-host --upgrade-strategy -C|--config-settings \
         --progress-bar --root-user-action",
    );

/// The options that `indexes::pip` reads.
const PIP_INDEXES: Spec = SHARED
    .parameters(
        "-i|--index-url|--pypi-url|$PIP_INDEX_URL --extra-index-url|$PIP_EXTRA_INDEX_URL \
         -f|--find-links|$PIP_FIND_LINKS",
    )
    .flags("--no-index --pre --user");

const PIP_INSTALL: Spec = online("install download wheel index lock")
    .sharing(PIP_INDEXES)
    .sharing(INSTALLING)
    .options(Package, "-e|--editable")
    .flags("-U|--upgrade -I|--ignore-installed --force-reinstall --break-system-packages --dry-run")
    .operands(&[Package])
    .does(indexes::pip);

/// The installing verbs of the tools that are built on pip, or that take its options.
const INSTALL: Spec = online("install add download wheel index lock sync update upgrade inject")
    .options(
        Package,
        "-i|--index-url|$PIP_INDEX_URL --extra-index-url $PIP_EXTRA_INDEX_URL \
         -f|--find-links|$PIP_FIND_LINKS -e|--editable --index --pip-args",
    )
    .options(Proxy, "--proxy|$PIP_PROXY")
    .sharing(INSTALLING)
    .values("-G|--group --with --without --only -E|--extras --source --categories")
    .operands(&[Package]);

const UV_INDEXES: Spec = SHARED
    .parameters(
        "-i|--index-url|--default-index|$UV_INDEX_URL|$UV_DEFAULT_INDEX --index|$UV_INDEX \
         --extra-index-url|$UV_EXTRA_INDEX_URL -f|--find-links|$UV_FIND_LINKS",
    )
    .options(Package, "-w|--with --with-editable")
    .options(
        Requirements,
        "-r|--requirement|--requirements -c|--constraint|--constraints --with-requirements \
         -b|--build-constraints --overrides $UV_CONSTRAINT $UV_OVERRIDE $UV_BUILD_CONSTRAINT",
    )
    .options(EnvironmentFile, "--env-file")
    .values(
        "--extra --no-extra --group --only-group --no-group --package --index-strategy \
         --resolution --prerelease --exclude-newer --exclude-newer-package --link-mode \
         -P|--upgrade-package --reinstall-package --refresh-package -C|--config-setting \
         --config-settings-package --python-platform --python-version --keyring-provider \
         --fork-strategy --torch-backend --no-binary-package --no-build-package \
         --no-build-isolation-package",
    )
    .flags(
        "--all-extras --all-groups --all-packages --dev --only-dev --exact --frozen --locked \
         --isolated --active -U|--upgrade --reinstall --refresh --compile-bytecode --system \
         --no-index --no-env-file",
    );

const UV: Spec = SHARED
    .options(Directory, "--directory")
    .parameters("--project --config-file")
    .values("-p|--python --cache-dir --color --python-preference --allow-insecure-host")
    .flags(
        "-q|--quiet -v|--verbose -n|--no-cache --offline --no-config --native-tls \
         --managed-python --preview",
    );

const UV_TOOL: Spec = row("run")
    .options(Module, "--from")
    .sharing(UV_INDEXES)
    .operands(&[StartOf(PackageProgram)])
    .does(indexes::uv);

const UPLOAD: Spec = online("upload publish")
    .options(
        Url,
        "--repository-url|--publish-url|$TWINE_REPOSITORY_URL|$UV_PUBLISH_URL --check-url",
    )
    .options(Package, "-r|--repository|--repo")
    .values("-u|--username --dist-dir")
    .reads("--cert --client-cert")
    .credentials("-p|--password -t|--token")
    .sharing(HELP)
    .operands(&[Value]);

const fn uv_install(names: &'static str) -> Spec {
    online(names)
        .sharing(UV_INDEXES)
        .options(Package, "-e|--editable")
        .options(Written, "-o|--output-file")
        .values("--target --prefix --format --prune --no-emit-package --only-binary --optional")
        .operands(&[Package])
        .does(indexes::uv)
}

/// One of Python's own modules that runs a script, or a module after `-m`.
const fn runner(names: &'static str) -> Spec {
    noisy(names)
        .with(RunsAnyCode)
        .operands(&[StartOf(Script(Python))])
}

const COVERAGE_RUN: Spec = runner("run")
    .options(FlagBefore(PythonModule), "-m|--module")
    .values("--source --include --omit --rcfile --data-file --context --concurrency --debug")
    .flags("-a|--append --branch -p|--parallel-mode -L|--pylib --timid");

const RUN: Spec = row("run").operands(&[StartOf(CommandOrPython)]);

const fn project(names: &'static str) -> Spec {
    row(names)
        .options(Directory, "-C|--directory")
        .parameters("--project|-P|-p -e|--env|--environment")
        .values("--python --venv")
        .flags("-q|--quiet -v|--verbose -n|--no-interaction")
}

/// The verbs that only store, print or remove.
const LOCAL: Spec = text("config init new show list info check remove uninstall version cache");

const TOX: Spec = row("run|r run-parallel|p legacy|le exec|e devenv|d")
    .operands(&[Parameter])
    .does(tox::run);

pub const ROWS: &[Spec] = &[
    gnu("pip")
        .first_word(Subcommand)
        .note(Importable, "pip")
        .note(StartUp, "completion")
        .parameters("--proxy|$PIP_PROXY")
        .options(Written, "--log")
        .values(
            "--python --timeout --retries --cache-dir --cert --client-cert --trusted-host \
             --exists-action --keyring-provider --use-feature --use-deprecated",
        )
        .flags("-q|--quiet -v|--verbose --isolated --disable-pip-version-check")
        .subcommands(&[
            PIP_INSTALL,
            text("list")
                .sharing(PIP_INDEXES)
                .flags("-o|--outdated -u|--uptodate")
                .does(indexes::pip_list),
            text("config")
                .flags("--global --user --site")
                .does(indexes::pip_config),
            text("show uninstall freeze check cache hash inspect debug help"),
        ])
        .examples(&[
            "PIP_FIND_LINKS='https://a.example https://b.example' pip install x => host \
             a.example; host b.example",
            "pip3 install -i https://i.example/simple x … => host i.example",
            "pip install 'x @ git+ssh://git@g.example/x.git' => host g.example",
            "PIP_INDEX_URL=https://i.example pip install x => host i.example",
            "PIP_INDEX_URL=https://i.example pip install -i https://j.example x => host j.example",
            "PIP_INDEX_URL=https://i.example pip install --no-index x =>",
            "PIP_INDEX_URL=https://i.example pip list -o => host i.example",
            "PIP_INDEX_URL=https://i.example pip list =>",
            "HTTPS_PROXY=p.example:3128 pip install x => host p.example",
            "HTTPS_PROXY=p.example:3128 pip freeze =>",
            "pip config set global.index-url https://i.example =>",
            "pip install --log f --report g x => write f; write g",
            "PIP_CONSTRAINT=https://a.example/c pip install x => host a.example",
        ]),
    online("pip-compile pip-sync")
        .sharing(PIP_INDEXES)
        .options(Written, "-o|--output-file")
        .values("-P|--upgrade-package --extra --resolver")
        .operands(&[Requirements])
        .does(indexes::pip)
        .examples(&["pip-compile -i https://i.example -o f a.in => host i.example; write f"]),
    row("uv")
        .first_word(Subcommand)
        .note(Importable, "uv")
        .note(StartUp, "generate-shell-completion")
        .sharing(UV)
        .subcommands(&[
            RUN.options(FlagBefore(PythonModule), "-m|--module")
                .options(FlagBefore(Script(Python)), "-s|--script|--gui-script")
                .sharing(UV_INDEXES)
                .flags("--no-sync --no-project")
                .does(launch::uv_run),
            row("tool").subcommands(&[
                UV_TOOL,
                uv_install("install upgrade"),
                text("list uninstall dir"),
            ]),
            row("pip").subcommands(&[
                uv_install("install"),
                uv_install("sync compile").operands(&[Requirements]),
                text("list")
                    .sharing(UV_INDEXES)
                    .flags("--outdated")
                    .does(indexes::uv_if_asked),
                text("show uninstall freeze check tree"),
            ]),
            uv_install("add remove sync lock export tree build"),
            row("venv")
                .sharing(UV_INDEXES)
                .values("--prompt")
                .flags("--seed --clear --allow-existing --system-site-packages --relocatable")
                .operands(&[Written])
                .does(indexes::uv_if_asked),
            UPLOAD,
            text("init version cache help"),
        ])
        .examples(&[
            "uv run --with rich --no-sync x -m y => run x -m y",
            "uv --directory d run -m a.b => in d; run python -m a.b",
            "uv run x.py => python file x.py",
            "uv run https://a.example/x.py => host a.example; python …",
            "uv add --index n=https://i.example x => host i.example",
            "uv add --offline --index https://i.example x =>",
            "uv tool run x@1 y => module x; run x y",
            "uv run --no-build-package p x => run x",
            "UV_OVERRIDE=https://a.example/o uv pip install x => host a.example",
        ]),
    UV_TOOL
        .named("uvx")
        .sharing(UV)
        .examples(&["uvx --from 'a.b[c]==1' x => module a.b; run x"]),
    row("pipx")
        .note(Importable, "pipx")
        .subcommands(&[
            row("run")
                .options(Module, "--spec")
                .values("--python --python-args --backend")
                .options(Package, "-i|--index-url|$PIP_INDEX_URL --pip-args --with")
                .operands(&[StartOf(PackageProgram)]),
            INSTALL.does(indexes::pip),
        ])
        .examples(&[
            "pipx run x==1 y => module x; run x y",
            "pipx run --pip-args '-i https://i.example' x => host i.example; module x; run x",
        ]),
    project("poetry")
        .note(Importable, "poetry")
        .note(StartUp, "env")
        .subcommands(&[
            RUN,
            row("poe")
                .operands(&[StartOf(Words)])
                .does(launch::poetry_poe),
            INSTALL.does(indexes::poetry),
            UPLOAD,
            text("source")
                .values("--priority")
                .does(indexes::poetry_source),
            LOCAL,
        ])
        .examples(&[
            "poetry -C d run x => in d; run x",
            "poetry poe x => run poe x",
        ]),
    project("pdm")
        .note(Importable, "pdm")
        .note(StartUp, "venv")
        .operands(&[StartOf(Words)])
        .does(pdm::shortcut)
        .subcommands(&[
            RUN.options(Assignment, "--env")
                .options(EnvironmentFile, "--env-file")
                .options(Directory, "--working-dir")
                .options(Inert, "-l|--list")
                .parameters("-k|--skip")
                .flags("-s|--site-packages --recreate")
                .does(pdm::run),
            INSTALL
                .named("install add lock sync update build")
                .options(Package, "$PDM_PYPI_URL")
                .parameters("-k|--skip")
                .does(pdm::install),
            UPLOAD
                .credentials("-P")
                .parameters("-k|--skip")
                .does(pdm::install),
            LOCAL,
        ])
        .examples(&[
            "pdm run x.py => python file x.py",
            "pdm run --env A=1 --working-dir d x => in d; set A; run x",
        ]),
    project("pipenv")
        .note(Importable, "pipenv")
        .options(Package, "--pypi-mirror")
        .subcommands(&[
            RUN.does(pdm::pipenv_run),
            INSTALL.does(indexes::pipenv),
            text("uninstall graph scripts requirements verify clean"),
        ])
        .examples(&["pipenv run x y => run x y"]),
    project("rye pixi")
        .note(StartUp, "pixi=shell-hook")
        .subcommands(&[RUN, INSTALL, UPLOAD, LOCAL])
        .examples(&["pixi run -e a x => run x"]),
    project("hatch")
        .note(Importable, "hatch")
        .subcommands(&[
            RUN.does(hatch::run),
            row("env").subcommands(&[RUN
                .values("-i|--include -x|--exclude -f|--filter")
                .does(hatch::run)]),
            text("test")
                .values("-py|--python -i|--include -x|--exclude --retries --retry-delay -k -m")
                .flags("-c|--cover -p|--parallel -r|--randomize -a|--all")
                .options(Inert, "-s|--show")
                .does(hatch::test),
            UPLOAD.credentials("-a|--auth"),
            text("config new version status fmt"),
        ])
        .examples(&[
            "hatch -e test run x => run x",
            "hatch run test:x y => run x y",
            "hatch env run -i py=3 x => run x",
            "hatch test a => run pytest a",
        ]),
    row("poe poethepoet")
        .note(Importable, "poethepoet")
        .options(Directory, "-C|--directory|--root")
        .options(Inert, "-d|--dry-run -h|--help --version")
        .values("-e|--executor")
        .flags("-v|--verbose -q|--quiet --ansi")
        .operands(&[StartOf(Words)])
        .does(poe::run)
        .examples(&["poe -d x https://a.example =>"]),
    row("tox")
        .note(Importable, "tox")
        .parameters("-e -m -f -c|--conf")
        .options(Argument, "-x|--override")
        .options(
            Inert,
            "-l|--listenvs -a|--listenvs-all --showconfig --help|-h --version",
        )
        .values(
            "--workdir --root --runner --result-json --hashseed --installpkg --skip-env --colored \
             --discover --exit-and-dump-after",
        )
        .flags(
            "-n|--notest -r|--recreate -v|--verbose -q|--quiet -p|--parallel -o|--parallel-live \
             -s|--skip-missing-interpreters --develop --skip-pkg-install",
        )
        .operands(&[Parameter])
        .does(tox::run)
        .subcommands(&[TOX, text("list|l config|c depends|de quickstart|q schema")])
        .examples(&["tox exec -e a -- x y => run x y"]),
    row("nox")
        .note(Importable, "nox")
        .parameters("-s|-e|--sessions|--session -t|--tags -k|--keywords -f|--noxfile")
        .options(Inert, "--version")
        .values(
            "-p|--pythons|--python --extra-pythons|--extra-python \
             -P|--force-pythons|--force-python -db|--default-venv-backend \
             -fb|--force-venv-backend --reuse-venv --envdir --report",
        )
        .flags(
            "-l|--list|--list-sessions|--help|-h --json -r|--reuse-existing-virtualenvs -R -N \
             -x|--stop-on-first-error -v|--verbose --install-only --non-interactive \
             --error-on-missing-interpreters --error-on-external-run",
        )
        .operands(&[Parameter])
        .does(nox::run)
        .examples(&["nox -s a -- b =>"]),
    row("conda mamba micromamba")
        .note(Importable, "conda")
        .note(StartUp, "conda=shell.* mamba=shell* micromamba=shell")
        .subcommands(&[
            row("run")
                .options(Directory, "--cwd")
                .options(Assignment, "-e|--env")
                .values("-n|--name -p|--prefix -r|--root-prefix -a|--attach")
                .flags("-s|--live-stream|--no-capture-output -v|--verbose")
                .operands(&[StartOf(Command)]),
            online("install create update|upgrade search")
                .options(Package, "-c|--channel $CONDA_CHANNELS --channel-alias")
                .values("-n|--name -p|--prefix -r|--root-prefix")
                .flags("-y|--yes -q|--quiet")
                .operands(&[Package]),
            text("config list info remove uninstall clean activate deactivate"),
        ])
        .examples(&[
            "conda run -n e --no-capture-output x y => run x y",
            "micromamba run -a stdout x => run x",
            "conda install -c https://c.example/a curl x => host c.example; maybe nothing",
        ]),
    row("twine flit")
        .note(Importable, "twine")
        .subcommands(&[UPLOAD, text("check build")])
        .examples(&["twine upload --repository-url https://i.example d => host i.example"]),
    text("uvicorn gunicorn hypercorn daphne")
        .with(RunsAnyCode)
        .note(Importable, "uvicorn gunicorn hypercorn daphne")
        .options(Assignment, "-e|--env")
        .options(EnvironmentFile, "--env-file")
        .values(
            "--host -p|--port -b|--bind -w|--workers -k|--worker-class -c|--config -t|--timeout \
             --threads --app-dir --chdir --reload-dir --log-level --log-config",
        )
        .operands(&[Application, Value])
        .examples(&["uvicorn --port … --reload a.b:app => module a.b"]),
    row("flask celery")
        .with(RunsAnyCode)
        .note(Importable, "flask celery")
        .options(Application, "-A|--app")
        .examples(&["celery -A a.b worker => module a.b"]),
    row("coverage")
        .note(Importable, "coverage")
        .subcommands(&[
            COVERAGE_RUN,
            text("report html xml json lcov annotate combine erase debug"),
        ])
        .examples(&[
            "coverage run --source a -m b c => run python -m b c",
            "coverage report x.py =>",
        ]),
    runner("python:cProfile python:profile")
        .options(FlagBefore(PythonModule), "-m")
        .values("-o|--outfile -s|--sort")
        .examples(&["python -m cProfile -o f -m a => module cProfile; run python -m a"]),
    runner("python:pdb python:ipdb python:pudb")
        .options(FlagBefore(PythonModule), "-m")
        .values("-c|--command")
        .examples(&["python -m pdb -c c x.py => module pdb; python file x.py"]),
    runner("python:trace")
        .options(FlagBefore(PythonModule), "--module")
        .values("-f|--file -C|--coverdir --ignore-module --ignore-dir")
        .flags(
            "-c|--count -t|--trace -l|--listfuncs -T|--trackcalls -m|--missing -s|--summary \
             -g|--timing",
        )
        .examples(&["python -m trace -tm x.py => module trace; python file x.py"]),
    runner("python:debugpy python:pyinstrument pyinstrument")
        .matched(launch::MATCHING)
        .options(StartOf(PythonModule), "-m")
        .options(StartOf(Inline(Python)), "-c")
        .values("--listen -o -r")
        .options(Host, "--connect")
        .flags("--wait-for-client")
        .examples(&["python -m debugpy --listen 5678 -m a => module debugpy; run python -m a"]),
    row("python:runpy")
        .operands(&[StartOf(PythonModule)])
        .examples(&["python -m runpy a => module runpy; run python -m a"]),
    text("python:timeit")
        .parameters("-s|--setup")
        .values("-n|--number -r|--repeat -u|--unit")
        .does(launch::timeit)
        .examples(&[
            "python -m timeit -n 1 -s 'import a' 'a.f()' => module timeit; python import a⏎a.f()",
        ]),
    unscanned("register-python-argcomplete").note(StartUp, "*"),
];
