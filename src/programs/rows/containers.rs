//! Containers.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Containers",
    rows: ROWS,
};

/// What `run`, `create` and `exec` share, in docker and in compose.
const PROCESS: Options = &[
    (Assignment, "-e|--env"),
    (EnvironmentFile, "--env-file|--env-from-file"),
    (Directory, "-w|--workdir"),
    (
        Value,
        "-u|--user --name --entrypoint -v|--volume -p|--publish --cap-add --cap-drop --detach-keys \
         --index --pull",
    ),
    (
        Flag,
        "-d|--detach -i|--interactive -t|--tty -T|--no-TTY --rm --privileged --build \
         --service-ports --remove-orphans --quiet-pull --use-aliases",
    ),
];

const RUN: Spec = row("run create")
    .with(Traits::ORDERED.and(Traits::ELSEWHERE))
    .shared(PROCESS)
    .options(&[
        (
            Value,
            "-a|--attach -l|--label -h|--hostname -m|--memory -c|--cpu-shares --annotation \
             --cgroupns --cgroup-parent --cidfile --cpus --cpuset-cpus --cpu-period --cpu-quota \
             --device --dns-search --dns-option --domainname --expose --gpus --group-add \
             --health-cmd --health-interval --health-retries --health-start-period \
             --health-timeout --ip --ip6 --ipc --label-file --link --log-driver --log-opt \
             --mac-address --memory-swap --memory-reservation --mount --network|--net \
             --network-alias --pid --pids-limit --platform --pod --restart --runtime --secret \
             --security-opt --shm-size --stop-signal --stop-timeout --storage-opt --sysctl --tmpfs \
             --ulimit --userns --uts --volumes-from --volume-driver --blkio-weight --cpuset-mems \
             --device-cgroup-rule --device-read-bps --device-write-bps --health-start-interval \
             --isolation --link-local-ip --memory-swappiness --oom-score-adj --arch --os \
             --authfile --cgroups --uidmap --gidmap --systemd --timeout --tz --umask",
        ),
        (Host, "--dns"),
        (HostEntry, "--add-host"),
        (Assignment, "--env-merge"),
        (Unset, "--unsetenv"),
        (
            Flag,
            "-P|--publish-all -q|--quiet --init --read-only --sig-proxy --oom-kill-disable \
             --replace",
        ),
    ])
    .operands(&[Image, Tail(Data)])
    .does(B::ContainerRun);

const EXEC: Spec = row("exec")
    .with(Traits::ORDERED.and(Traits::ELSEWHERE))
    .shared(PROCESS)
    .options(&[(Becomes(Command), "-l|--latest")])
    .operands(&[Value, Tail(Command)]);

const TRANSFER: Spec = row("pull push search")
    .options(&[
        (
            Value,
            "--platform --creds --authfile --format --filter --limit",
        ),
        HELP,
    ])
    .operands(&[RemoteImage]);

const INSPECT_REMOTE: Spec = Spec {
    names: "inspect",
    ..TRANSFER
};

const COPY: Spec = text("cp").does(B::ContainerCopy);

const BUILD: Spec = row("build")
    .options(&[
        (Image, "--cache-from"),
        (Assignment, "--build-arg"),
        (HostEntry, "--add-host"),
        (Written, "--iidfile"),
        (Flag, "--push"),
        (
            Value,
            "-t|--tag -f|--file --target --platform --label --secret --ssh --progress --network \
             -o|--output --builder --cache-to",
        ),
    ])
    .operands(&[Package])
    .does(B::ContainerBuild);

const COMPOSE: Spec = row("compose")
    .with(Traits::OWN_OPTIONS)
    .options(&[
        (Argument, "-f|--file"),
        (
            Value,
            "-p|--project-name --profile --env-file --project-directory --progress --ansi \
             --parallel",
        ),
        (Flag, "--dry-run --compatibility --all-resources"),
    ])
    .subcommands(&[
        EXEC,
        Spec {
            names: "run",
            ..EXEC
        }
        .options(&[(Value, "-l|--label"), (Flag, "-P")])
        .operands(&[Value, Tail(Data)])
        .does(B::ContainerRun),
        row("build").options(&[(Assignment, "--build-arg"), (Flag, "--push")]),
        row("down").options(&[(Flag, "-v|--volumes")]),
        row("rm").options(&[(Flag, "-f|--force -s|--stop -v|--volumes")]),
        row("logs").options(&[(Flag, "-f|--follow")]),
        row(
            "attach commit config cp create events export images kill ls pause port ps publish \
             pull push restart scale start stats stop top unpause up version wait watch",
        ),
    ]);

const SAVE: Spec = text("save export").options(&[(Written, "-o|--output")]);

const PRUNE: Spec = text("prune rm|remove rmi").options(&[
    (Flag, "-a|--all -f|--force -v|--volumes"),
    (Value, "--filter"),
]);

const LIFE_CYCLE: Spec = row(
    "attach commit diff kill pause port rename restart start stats stop top unpause update wait",
);

const LISTING: Spec = row("ls|list inspect");

const ROWS: &[Spec] = &[
    row("docker podman nerdctl")
        .with(Traits::OWN_OPTIONS.and(Traits::DIRECT))
        .options(&[
            (Host, "-H|--host|--url|$DOCKER_HOST|$CONTAINER_HOST"),
            (
                Value,
                "-c|--context --config -l|--log-level --tlscacert --tlscert --tlskey \
                 -n|--namespace --connection --identity --root --runroot --runtime \
                 --storage-driver --storage-opt --cgroup-manager --tmpdir",
            ),
            (Flag, "-D|--debug --tls --tlsverify -r|--remote"),
        ])
        .subcommands(&[
            RUN,
            EXEC,
            TRANSFER,
            BUILD,
            COMPOSE,
            PRUNE,
            COPY,
            SAVE,
            LIFE_CYCLE,
            row("login")
                .options(&[(Value, "-u|--username -p|--password")])
                .operands(&[Host]),
            text("tag ps images logs inspect logout"),
            row("container").subcommands(&[
                RUN,
                EXEC,
                PRUNE,
                SAVE,
                COPY,
                LIFE_CYCLE,
                LISTING,
                text("logs"),
            ]),
            row("image builder").subcommands(&[TRANSFER, BUILD, PRUNE, SAVE, LISTING, text("tag")]),
            row("buildx").subcommands(&[
                BUILD,
                PRUNE,
                row("bake").options(&[(Flag, "--push")]),
                row("imagetools").subcommands(&[INSPECT_REMOTE]),
            ]),
            row("manifest").subcommands(&[TRANSFER, PRUNE, INSPECT_REMOTE]),
            row("service").subcommands(&[RUN]),
            row("system volume network").subcommands(&[PRUNE, LISTING]),
        ])
        .examples(&[
            "docker run --rm -ite A=1 -e B --name … img x -e C=1 => set A; remote run x -e C=1",
            "docker run -e A=1 r.example/img => host r.example; set A",
            "docker run --entrypoint sh img -c x => remote run sh -c x",
            "docker run … -e A=1 img x => set A; remote run x",
            "docker container exec -u root … x => remote run x",
            "docker compose -f f exec -T db x => remote run x",
            "docker -H tcp://h.example:2375 ps => host h.example",
            "DOCKER_HOST=ssh://me@h.example docker ps => host h.example",
            "docker pull r.example:5000/a/b:1 => host r.example",
            "docker pull library/a.example =>",
            "docker build -t r.example/a . =>",
            "docker manifest inspect r.example/a => host r.example",
            "docker buildx imagetools inspect r.example/a => host r.example",
            "docker image inspect r.example/a =>",
            "docker service create -e A=1 img => set A",
            "docker cp c:/x f => write f",
            "docker cp f c:/x =>",
            "docker tag a r.example/a =>",
            "docker run --health-cmd 'x y' img => remote shell x y",
            "docker build --add-host a:192.0.2.1 --iidfile f . => host 192.0.2.1; write f",
            "docker compose build --build-arg A=1 => set A",
            "docker compose run -l a=b web x => remote run x",
            "docker image save -o f img => write f",
            "podman exec -l x y => remote run x y",
            "podman run --tz … --unsetenv A --env-merge B=1 img => set B; unset A",
        ]),
    Spec {
        names: "docker-compose podman-compose",
        ..COMPOSE
    }
    .examples(&["docker-compose run --rm -e A=1 web x => set A; remote run x"]),
    row("skopeo crane oras")
        .subcommands(&[
            row("copy cp inspect pull push ls list-tags digest manifest delete").operands(&[Image]),
        ])
        .examples(&["skopeo inspect docker://r.example/a => host r.example"]),
];
