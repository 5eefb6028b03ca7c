//! Wrappers that give a command secrets or tools, or trim its output. Each has other subcommands too.

use super::notation::*;

const fn running(names: &'static str) -> Spec {
    row(names).operands(&[StartOf(Command)])
}

/// A subcommand whose own operands end at `--`, where the command starts.
const fn after_dashes(names: &'static str) -> Spec {
    row(names)
        .options(StartOf(Command), "--")
        .operands(&[Value])
}

/// `devbox run`, whose first word is a script of `devbox.json`, or else shell code.
fn devbox_run(call: &mut Call) {
    let mut words = call.take_rest();
    if words.get(1).is_some_and(|word| word == "--") {
        words.remove(1);
    }
    match words.split_first() {
        Some((code, args)) if code.contains(' ') => {
            call.inline(Shell, &with_arguments(code, args), args);
        }
        _ => call.run(words),
    }
}

/// Loads `.env` unless it is told of another file, and prints the variables that it is asked for.
fn dotenv(call: &mut Call) {
    if !call.has_role(EnvironmentFile) {
        let given = std::mem::take(&mut call.launch.set);
        call.assign_from(".env");
        call.launch.set.extend(given);
    }
    if call.has(opt!("dotenv -p")) || has_word("get list", call.subcommand()) {
        let wanted = call
            .value(opt!("dotenv -p"))
            .or(call.operands().first().copied());
        for (name, value) in std::mem::take(&mut call.launch.set) {
            match wanted {
                None => call.shows_text(format!("{name}={value}\n"), Form::Lines),
                Some(wanted) if wanted == name => call.shows_text(value, Form::Lines),
                Some(_) => {}
            }
        }
    }
}

pub const ROWS: &[Spec] = &[
    row("op")
        .values("--account --config --session --format --encoding")
        .flags("--cache --debug --no-color --iso-timestamps")
        .subcommands(&[
            running("run")
                .options(EnvironmentFile, "--env-file")
                .flags("--no-masking"),
            row("plugin").subcommands(&[running("run")]),
            text("read inject").options(Written, "-o|--out-file"),
            text("item document vault"),
        ])
        .examples(&[
            "op --account a run --no-masking -- x -y => run x -y",
            "op item create --url https://a.example => maybe nothing",
            "op inject -i a -o b => write b",
        ]),
    row("doppler")
        .options(Url, "--api-host|$DOPPLER_API_HOST")
        .values("-t|--token -p|--project -c|--config --scope --config-dir --timeout --attempts")
        .flags("--json --debug --silent")
        .subcommands(&[
            running("run")
                .options(Source(Shell), "--command")
                .values(
                    "--fallback --passphrase --mount --mount-format --mount-template --format \
                     --mount-max-reads --name-transformer --only-secrets --dynamic-ttl \
                     --preserve-env?",
                )
                .flags("--watch --forward-signals --fallback-only --fallback-readonly --offline"),
            text("secrets"),
        ])
        .examples(&[
            "doppler run -p a -c b -- x y => run x y",
            "doppler run --command 'x; y' => shell x; y",
            "doppler secrets set A=https://a.example => maybe nothing",
        ]),
    row("infisical")
        .options(Url, "--domain|$INFISICAL_API_URL")
        .values("-e|--env --path --projectId --token -t|--tags --project-config-dir")
        .flags("--silent --recursive --expand --include-imports --secret-overriding")
        .subcommands(&[
            running("run")
                .options(Source(Shell), "-c|--command")
                .flags("--watch"),
            text("secrets"),
        ])
        .examples(&["infisical run --env dev --path=/a -- x y => run x y"]),
    row("aws-vault")
        .values("--backend --prompt --keychain")
        .flags("--debug")
        .subcommands(&[row("exec")
            .values("-d|--duration --region -t|--mfa-token")
            .flags(
                "-n|--no-session -j|--json -s|--server --ec2-server --ecs-server --lazy --stdout",
            )
            .operands(&[Parameter, StartOf(CommandOrShell)])
            .does(|call| {
                let profile = call.operands().concat();
                call.launch.set.push(("AWS_VAULT".to_owned(), profile));
                call.launch.explained.push("AWS_VAULT".to_owned());
            })])
        .examples(&["aws-vault exec p -d 1h -- x -d y => set AWS_VAULT; run x -d y"]),
    row("chamber")
        .subcommands(&[after_dashes("exec"), text("read write list")])
        .examples(&["chamber exec a b -- x y => run x y"]),
    row("envchain")
        .options(Inert, "-s|--set -l|--list --unset")
        .operands(&[Value, StartOf(Command)])
        .examples(&["envchain a x y => run x y", "envchain --set a B =>"]),
    row("sops")
        .options(Written, "--output")
        .subcommands(&[row("exec-env exec-file")
            .values("--user --input-type --output-type --filename")
            .flags("--background --pristine --same-process --no-fifo")
            .operands(&[Value, StartOf(Joined)])])
        .examples(&["sops exec-env f 'x y' => shell x y"]),
    row("railway")
        .subcommands(&[running("run|local").values("-s|--service -e|--environment")])
        .examples(&["railway run -s a x y => run x y"]),
    row("berglas")
        .subcommands(&[running("exec")])
        .examples(&["berglas exec -- x y => run x y"]),
    row("dotenv dotenvx")
        .options(EnvironmentFile, "-e|-f|--file|--env-file")
        .options(Assignment, "-v|--env")
        .parameters("-p")
        .operands(&[StartOf(Command)])
        .does(dotenv)
        .subcommands(&[
            row("run").operands(&[StartOf(Command)]).does(dotenv),
            text("get list").does(dotenv),
            text("set unset"),
        ])
        .examples(&["dotenv -v A=1 -- x => set A; run x"]),
    row("env-cmd")
        .options(EnvironmentFile, "-f|--file")
        .values("-e|--environments -r|--rc-file")
        .flags("-x|--expand-envs --fallback --no-override --silent --verbose")
        .operands(&[StartOf(Command)])
        .examples(&["env-cmd -e a x y => run x y"]),
    row("devbox")
        .note(StartUp, "shellenv")
        .values("-c|--config --environment")
        .flags("-q|--quiet")
        .subcommands(&[
            row("run")
                .options(Assignment, "-e|--env")
                .options(EnvironmentFile, "--env-file")
                .flags("--pure -l|--list")
                .operands(&[StartOf(Words)])
                .does(devbox_run),
            text("add rm search info"),
        ])
        .examples(&[
            "devbox run -e A=1 -- x y => set A; run x y",
            "devbox run 'x | y' => shell x | y",
            "devbox add curl a.example => maybe nothing",
        ]),
    row("flox")
        .subcommands(&[after_dashes("activate"), text("install|i uninstall search")])
        .examples(&["flox activate -- x y => run x y"]),
    row("volta")
        .subcommands(&[
            running("run")
                .options(Assignment, "--env")
                .values("--node --npm --pnpm --yarn")
                .flags("--bundled-npm"),
            online("install fetch pin").operands(&[Package]),
            text("uninstall list which"),
        ])
        .examples(&[
            "volta run --node 20 x y => run x y",
            "volta install node yarn => maybe nothing",
        ]),
    row("rtk")
        .output(Noisy)
        .flags("-v|--verbose -u|--ultra-compact --skip-env")
        .subcommands(&[
            running("proxy"),
            row("err test summary").operands(&[StartOf(Joined)]),
            text("read smart json deps env log gain discover learn config init lint format"),
        ])
        .operands(&[StartOf(Command)])
        .examples(&[
            "rtk -u git push -f => run git push -f",
            "rtk proxy x y => run x y",
            "rtk test x y => shell x y",
            "rtk read a.example => maybe nothing",
        ]),
];
