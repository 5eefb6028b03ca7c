//! `docker compose`: which services a command starts, and what their containers run.

mod config;
mod project;
mod start;

use super::*;
use crate::programs::families::task_runners::reader::*;

/// What several subcommands have.
const COMMON: Spec = SHARED
    .values("-t|--timeout --wait-timeout --pull")
    .flags("--dry-run --no-deps --wait --remove-orphans -q|--quiet -y|--yes");

const UP: Spec = row("up create start restart scale watch")
    .sharing(COMMON)
    .parameters("--scale")
    .values("--attach --no-attach --exit-code-from")
    .flags(
        "--abort-on-container-exit --abort-on-container-failure --always-recreate-deps \
         --attach-dependencies --build -d|--detach --force-recreate --menu --no-build --no-color \
         --no-log-prefix --no-recreate --no-start --quiet-build --quiet-pull \
         -V|--renew-anon-volumes --timestamps -w|--watch --no-up --prune",
    )
    .operands(&[Parameter])
    .does(start::up);

pub const COMPOSE: Spec = row("compose")
    .with(OwnOptions)
    .parameters("-f|--file --profile --env-file --project-directory")
    .values("-p|--project-name --progress --ansi --parallel")
    .flags("--dry-run --compatibility --all-resources")
    .subcommands(&[
        EXEC.does(start::exec),
        UP,
        row("run")
            .with(RunsAnyCode)
            .with(OptionsFirst)
            .with(Elsewhere)
            .sharing(PROCESS)
            .values("-l|--label")
            .flags("-P -q|--quiet --quiet-build --no-tty --no-deps --dry-run")
            .operands(&[Parameter, StartOf(Words)])
            .does(start::run),
        row("pull")
            .values("--policy")
            .flags("--dry-run --include-deps --ignore-buildable --ignore-pull-failures -q|--quiet")
            .operands(&[Parameter])
            .does(start::up),
        text("build")
            .options(Assignment, "--build-arg")
            .flags("--push"),
        text("down").flags("-v|--volumes"),
        text("rm").flags("-f|--force -s|--stop -v|--volumes"),
        text("logs").flags("-f|--follow"),
        text("config convert")
            .network(Offline)
            .options(Written, "-o|--output")
            .parameters("--hash")
            .values("--format")
            .flags(
                "--environment --images --lock-image-digests --models --networks --no-consistency \
                 --no-env-resolution --no-interpolate --no-normalize --no-path-resolution --profiles \
                 -q|--quiet --resolve-image-digests --services --variables --volumes",
            )
            .does(config::print),
        COPY,
        text("version").network(Offline),
        text("attach events images kill ls pause port ps stats stop top unpause volumes wait"),
        row("commit export publish push"),
    ]);

pub const STANDALONE: Spec = COMPOSE
    .named("docker-compose podman-compose")
    .with(FindsServer)
    .parameters("--host|-H --context|-c")
    .does(contexts::connect)
    .matched(docker::COMPOSE_MATCHING)
    .examples(&["docker-compose run --rm -e A=1 web x => set A; remote run x"]);
