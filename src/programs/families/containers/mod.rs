//! Containers.

mod compose;
mod contexts;
mod docker;
pub mod files;

use super::notation::*;

/// What `run`, `create` and `exec` share, in docker and in compose.
const PROCESS: Spec = SHARED
    .options(Assignment, "-e|--env")
    .options(EnvironmentFile, "--env-file|--env-from-file")
    .options(Directory, "-w|--workdir")
    .parameters("--entrypoint -v|--volume")
    .values(
        "-u|--user --name -p|--publish --cap-add --cap-drop --detach-keys --index \
         --pull",
    )
    .flags(
        "-d|--detach -i|--interactive -t|--tty -T|--no-TTY --rm --privileged --build \
         --service-ports --remove-orphans --quiet-pull --use-aliases",
    );

const RUN: Spec = row("run create")
    .with(RunsAnyCode)
    .with(OptionsFirst)
    .with(Elsewhere)
    .sharing(PROCESS)
    .parameters("--health-cmd --mount")
    .reads("--label-file --authfile")
    .values(
        "-a|--attach -l|--label -h|--hostname -m|--memory -c|--cpu-shares --annotation --cgroupns \
         --cgroup-parent --cpus --cpuset-cpus --cpu-period --cpu-quota --device \
         --dns-search --dns-option --domainname --expose --gpus --group-add --health-interval \
         --health-retries --health-start-period --health-timeout --ip --ip6 --ipc \
         --link --log-driver --log-opt --mac-address --memory-swap --memory-reservation \
         --network|--net --network-alias --pid --pids-limit --platform --pod --restart --runtime \
         --secret --security-opt --shm-size --stop-signal --stop-timeout --storage-opt --sysctl \
         --tmpfs --ulimit --userns --uts --volumes-from --volume-driver --blkio-weight \
         --cpuset-mems --device-cgroup-rule --device-read-bps --device-write-bps \
         --health-start-interval --isolation --link-local-ip --memory-swappiness --oom-score-adj \
         --blkio-weight-device --cpu-count --cpu-percent --cpu-rt-period --cpu-rt-runtime \
         --device-read-iops --device-write-iops --io-maxbandwidth --io-maxiops --kernel-memory \
         --arch --os --cgroups --uidmap --gidmap --systemd --timeout --tz --umask",
    )
    .options(Host, "--dns")
    .options(Written, "--cidfile")
    .options(HostEntry, "--add-host")
    .options(Assignment, "--env-merge")
    .options(Unset, "--unsetenv")
    .flags(
        "-P|--publish-all -q|--quiet --init --read-only --sig-proxy --oom-kill-disable --replace \
         --disable-content-trust --use-api-socket",
    )
    .operands(&[Image, StartOf(Words)])
    .does(docker::run);

const EXEC: Spec = row("exec")
    .with(RunsAnyCode)
    .with(OptionsFirst)
    .with(Elsewhere)
    .sharing(PROCESS)
    .options(FlagBefore(Command), "-l|--latest")
    .operands(&[Value, StartOf(Command)]);

const TRANSFER: Spec = row("pull push search")
    .credentials("--creds")
    .reads("--authfile")
    .values("--platform --format --filter --limit")
    .sharing(HELP)
    .operands(&[RemoteImage]);

const INSPECT_REMOTE: Spec = TRANSFER.named("inspect");

const COPY: Spec = text("cp").values("--index").does(files::copy);

const LOGIN: Spec = row("login")
    .options(AsksCredential, "--password-stdin")
    .credentials("-p|--password")
    .values("-u|--username")
    .operands(&[Host])
    .does(|call| call.contacts.assume_receiver("docker.io"));

const LOAD: Spec = text("load").reads("-i|--input");

const BUILD: Spec = row("build")
    .options(Argument, "--build-context")
    .options(Assignment, "--build-arg")
    .options(HostEntry, "--add-host")
    .options(Written, "--iidfile --metadata-file")
    .flags("--push")
    .parameters("-t|--tag -o|--output --cache-from --cache-to --secret")
    .reads("-f|--file")
    .values(
        "--target --platform --label --ssh --progress --network --builder \
         --annotation --cgroup-parent --cpu-period --cpu-quota -c|--cpu-shares --cpuset-cpus \
         --cpuset-mems --isolation -m|--memory --memory-swap --security-opt --shm-size --ulimit",
    )
    .operands(&[Package])
    .does(docker::build);

const SAVE: Spec = text("save export").options(Written, "-o|--output");

const PRUNE: Spec = text("prune rm|remove rmi")
    .flags("-a|--all -f|--force -v|--volumes")
    .values("--filter");

const LIFE_CYCLE: Spec = text(
    "attach commit diff kill pause port rename restart start stats stop top unpause update wait",
);

const LISTING: Spec = text("ls|list inspect");

const IMPORT: Spec = row("import")
    .values("-c|--change -m|--message --platform")
    .operands(&[Package, Value]);

const SERVICE_UPDATE: Spec = row("update")
    .options(Image, "--image")
    .options(Assignment, "--env-add")
    .options(Unset, "--env-rm")
    .options(HostEntry, "--host-add")
    .values("--hostname --label-add --label-rm --container-label-add --host-rm --dns-rm")
    .operands(&[Value]);

pub const ROWS: &[Spec] = &[
    row("docker podman nerdctl")
        .first_word(Subcommand)
        .note(StartUp, "docker=completion")
        .matched(docker::MATCHING)
        .with(OwnOptions)
        .network(Direct)
        .with(FindsServer)
        .does(contexts::connect)
        .parameters("--host|-H|--url --context|-c --config --connection")
        .reads("--tlscacert --tlscert --tlskey --identity")
        .values(
            "-l|--log-level -n|--namespace \
             --root --runroot --runtime --storage-driver --storage-opt --cgroup-manager --tmpdir",
        )
        .flags("-D|--debug --tls --tlsverify -r|--remote")
        .subcommands(&[
            RUN,
            EXEC,
            TRANSFER,
            BUILD,
            compose::COMPOSE,
            PRUNE,
            COPY,
            SAVE,
            LIFE_CYCLE,
            LOGIN,
            LOAD,
            IMPORT,
            text("tag ps images logs inspect history events info version"),
            text("logout help completion").network(Offline),
            text("context")
                .network(Offline)
                .parameters("--docker --from")
                .values("--description --format")
                .does(contexts::change),
            row("plugin").subcommands(&[TRANSFER.named("install push").values("--alias").operands(&[RemoteImage, Value]), PRUNE, LISTING]),
            row("trust").subcommands(&[TRANSFER.named("inspect sign revoke")]),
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
            row("image builder").subcommands(&[TRANSFER, BUILD, PRUNE, SAVE, LISTING, IMPORT, LOAD, text("tag history")]),
            row("buildx").subcommands(&[
                BUILD,
                PRUNE,
                row("bake").flags("--push"),
                row("imagetools").subcommands(&[INSPECT_REMOTE, TRANSFER.named("create").options(RemoteImage, "-t|--tag")]),
            ]),
            row("manifest").network(Offline).subcommands(&[TRANSFER, PRUNE, INSPECT_REMOTE]),
            row("service").subcommands(&[RUN, SERVICE_UPDATE, PRUNE, LISTING, text("logs ps scale")]),
            row("system volume").subcommands(&[PRUNE, LISTING, row("create").values("--label").operands(&[Value])]),
            row("stack node").reads("-c|--compose-file").operands(&[Value]),
            row("secret config").operands(&[Value]).subcommands(&[text("create")
                .values("-d|--driver -l|--label --template-driver")
                .operands(&[Value, Read])]),
            row("network").subcommands(&[PRUNE, LISTING, text("create connect disconnect")]),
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
            "DOCKER_HOST=ssh://h.example docker -c default ps =>",
            "DOCKER_HOST=ssh://h.example docker run -c 2 --dns 192.0.2.1 i => host 192.0.2.1; host h.example",
            "DOCKER_HOST=ssh://h.example docker context ls =>",
            "docker run curlimages/curl a.example => remote run curl a.example",
            "docker run bitnami/kubectl get pods => remote run kubectl get pods",
            "docker run node tool x => remote run tool x",
            "docker build --cache-from type=registry,ref=r.example/a . => host r.example",
            "docker build -o type=registry -t r.example/a . => host r.example",
            "docker build -o d . => folder d; write d/…",
            "docker history r.example/a => maybe nothing",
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
    compose::STANDALONE,
    row("skopeo crane oras")
        .subcommands(&[
            row("copy cp inspect pull push ls list-tags digest manifest delete").operands(&[Image]),
            LOGIN,
            row("auth").subcommands(&[LOGIN]),
        ])
        .examples(&["skopeo inspect docker://r.example/a => host r.example"]),
];
