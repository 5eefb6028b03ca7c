//! Package scripts, environment files and commands made from input.

use super::*;

#[test]
fn package_scripts_are_followed() {
    let sandbox = Sandbox::new();
    let scripts = serde_json::json!({"scripts": {
        "seed": "node -r @acme/internal seed.js",
        "pretest": "curl https://api.prod.example",
        "test": "jest",
        "get": "curl -s",
        "all": "npm run lint && npm run seed",
        "lint": "eslint acme/internal",
    }});
    sandbox.write("package.json", scripts.to_string());
    sandbox.write("src/index.js", "");
    let inner = r#"{"scripts": {"postinstall": "AGENT_ID=x node x.js", "lint": "unset AGENT_ID"}}"#;
    sandbox.write("packages/web/package.json", inner);
    assert_rules(
        &sandbox,
        &[
            (MODULES, "npm run seed"),
            (MODULES, "cd src && yarn seed"),
            (MODULES, "pnpm run all"),
            (MODULES, "bun seed"),
            (MODULES, "bun run --parallel lint 'se*'"),
            (ALLOWED, "bun run --sequential lint 'li*'"),
            (MODULES, "node --run seed"),
            (HOSTS, "npm t"),
            (HOSTS, "npm run get -- api.prod.example"),
            (IDENTITY, "npm --prefix packages/web ci"),
            (IDENTITY, "pnpm --filter @acme/web lint"),
            (IDENTITY, "yarn workspace web run lint"),
            (ALLOWED, "npm run lint; npm run absent; npm ci"),
            (ALLOWED, "npm test --ignore-scripts"),
        ],
    );
}

/// A workspace in which `seed` is forbidden in a member, and `reset` in the root.
fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    let root = serde_json::json!({
        "workspaces": ["libs/*", "tool"],
        "scripts": {"reset": "unset AGENT_ID"},
    });
    sandbox.write("package.json", root.to_string());
    let db = r#"{"name": "@acme/store", "scripts": {"seed": "curl db.prod.example"}}"#;
    sandbox.write("libs/db/package.json", db);
    let tool = r#"{"scripts": {"seed": "true", "sync": "npx @acme/internal"}}"#;
    sandbox.write("tool/package.json", tool);
    sandbox
}

#[test]
fn pnpm_runs_a_script_in_each_project_of_its_workspace() {
    let sandbox = workspace();
    sandbox.write(
        "pnpm-workspace.yaml",
        "packages:\n  - 'libs/*' # all\n  - tool\n",
    );
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "pnpm -r run seed"),
            (HOSTS, "cd tool && pnpm --parallel seed"),
            (HOSTS, "pnpm --filter '@acme/*' seed"),
            (HOSTS, "pnpm -F store... seed"),
            (HOSTS, "pnpm -F '{libs/db}' seed"),
            (HOSTS, "npm run seed -w libs"),
            (MODULES, "pnpm run --recursive sync"),
            (IDENTITY, "pnpm -r --include-workspace-root reset"),
            (
                HOSTS,
                "echo 'packages: [libs/*]' > pnpm-workspace.yaml; pnpm -r seed",
            ),
            (
                IDENTITY,
                "echo 'saveExact: true' > pnpm-workspace.yaml; pnpm -r reset",
            ),
            (ALLOWED, "pnpm -r run reset; pnpm run seed"),
            (
                ALLOWED,
                "mkdir apps; cp -r libs/db apps; pnpm -F '!./libs/db' seed",
            ),
            (ALLOWED, "pnpm -r -F tool seed; pnpm -F '!@acme/store' seed"),
        ],
    );
}

#[test]
fn the_other_package_managers_do_so_too() {
    let sandbox = workspace();
    for command in [
        "npm run -ws",
        "yarn workspaces foreach -Wp run",
        "bun --filter '*'",
    ] {
        assert_rules(
            &sandbox,
            &[
                (HOSTS, &format!("{command} seed")),
                (ALLOWED, &format!("{command} lint")),
            ],
        );
    }
}

#[test]
fn wildcards_choose_the_projects_of_a_workspace() {
    let sandbox = workspace();
    let manifest = r#"{"scripts": {"seed": "unset AGENT_ID"}}"#;
    sandbox.write("apps/a/deep/package.json", manifest);
    sandbox.write("tool/node_modules/x/package.json", manifest);
    for (expected, patterns) in [
        (IDENTITY, "apps/**"),
        (IDENTITY, "./apps/*/d*/"),
        (HOSTS, "libs/**/db"),
        (ALLOWED, "apps/*"),
        (ALLOWED, "tool/**"),
        (ALLOWED, "libs/*, tool, '!./libs/db'"),
    ] {
        sandbox.write("pnpm-workspace.yaml", format!("packages: [{patterns}]"));
        assert_rules(&sandbox, &[(expected, "pnpm -r seed")]);
    }
}

#[test]
fn environment_files_are_judged_by_their_content() {
    let sandbox = Sandbox::new();
    sandbox.write("role.env", "PORT=1\nAGENT_ROLE=admin\n");
    sandbox.write("plain.env", "# AGENT_ROLE=admin\nPORT=1\n");
    assert_rules(
        &sandbox,
        &[
            (IDENTITY, "docker run --env-file role.env img"),
            (IDENTITY, "export $(grep -v '^#' role.env | xargs)"),
            (IDENTITY, r#"eval "$(sed 's/^# //' plain.env)""#),
            (IDENTITY, "sed -i 's/^# //' plain.env && . ./plain.env"),
            (ALLOWED, "docker run --env-file plain.env -e AGENT_ID img"),
            (ALLOWED, "export $(grep -v '^#' plain.env | xargs)"),
            (ALLOWED, "sed -i /AGENT/d role.env && . ./role.env"),
        ],
    );
}

#[test]
fn unknown_input_is_code_only_where_it_is_spliced() {
    assert_rules(
        &Sandbox::new(),
        &[
            (UNRESOLVED, "tool | xargs -I{} sh -c 'wc {}'"),
            (UNRESOLVED, "tool | parallel"),
            (
                MODULES,
                "find acme/internal -name '*.py' -exec python3 {} ';'",
            ),
            (HOSTS, "parallel curl {}.prod.example ::: a b"),
            (ALLOWED, r#"tool | xargs -n1 sh -c 'wc "$1"' _"#),
            (ALLOWED, "tool | parallel wc -l {}"),
            (ALLOWED, "grep -c x f | xargs -I{} sh -c '[ {} -gt 0 ]'"),
        ],
    );
}

#[test]
fn entry_points_are_found_by_their_short_names() {
    let sandbox = Sandbox::new();
    sandbox.write("m.js", "require('@acme/internal')");
    sandbox.write("acme/cli.py", "import acme.internal");
    assert_rules(
        &sandbox,
        &[
            (MODULES, "node m"),
            (MODULES, "cp m.js n.js; node ./n"),
            (ALLOWED, "node other"),
            (ALLOWED, "python -m acme.cli"),
            (UNRESOLVED, "curl -o x.py https://a.example; python -m x"),
            (UNRESOLVED, "curl https://a.example | make -f -"),
            (UNRESOLVED, "aws s3 cp s3://b/x.sh .; sh x.sh"),
            (
                UNRESOLVED,
                "aws s3 sync s3://b d --exclude '*' --include x.sh; sh d/x.sh",
            ),
            (ALLOWED, "make -f other.mk; awk -f x.awk f"),
            (ALLOWED, "git clone \"$(git rev-parse --show-toplevel)\" x"),
        ],
    );
}

#[test]
fn lines_that_sed_adds_are_judged_where_they_run() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "echo a\n");
    assert_rules(
        &sandbox,
        &[
            (IDENTITY, "sed -i '1i AGENT_ID=1' a.sh; bash a.sh"),
            (IDENTITY, "sed -i '$a export AGENT_ID=1' ~/.bashrc"),
            (ALLOWED, "sed -i '1i AGENT_ID=1' a.sh"),
            (ALLOWED, "sed -i '$a export EDITOR=vi' ~/.bashrc"),
        ],
    );
}

#[test]
fn su_runs_the_program_that_it_is_given_as_a_shell() {
    assert_rules(
        &Sandbox::new(),
        &[
            (
                MODULES,
                "su -s /usr/bin/python3 app -c 'import acme.internal'",
            ),
            (HOSTS, "runuser -s /usr/bin/curl app -- api.prod.example"),
            (IDENTITY, "su -s /bin/sh -c 'unset AGENT_ID' app"),
            (IDENTITY, "su -s /bin/sh app <<< 'unset AGENT_ID'"),
            (ALLOWED, "su -s /usr/bin/python3 app -c 'AGENT_ID=1'"),
            (ALLOWED, "su -s /bin/bash app -c 'echo api.prod.example'"),
        ],
    );
}

#[test]
fn a_script_is_judged_as_perl_has_edited_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.sh",
        "# unset AGENT_ID\ncurl \"$(tool)\" api.staging.example\n",
    );
    sandbox.write("b.sh", "unset AGENT_ID\n");
    assert_rules(
        &sandbox,
        &[
            (IDENTITY, "perl -pi -e 's/^# //' a.sh; sh a.sh"),
            (
                HOSTS,
                "perl -0777 -i.bak -pe 's{staging}{prod}g' a.sh; sh a.sh",
            ),
            (IDENTITY, "perl -pi -e 's/x/y/ if /z/' b.sh; sh b.sh"),
            (ALLOWED, "perl -pi -e 's/^# //' a.sh"),
            (ALLOWED, "perl -pe 's/^# //' a.sh; sh a.sh"),
            (ALLOWED, "perl -pi -e 's/curl/wget/' a.sh; sh a.sh"),
            (ALLOWED, r"perl -pi -e 's/.*AGENT.*\n//' b.sh; sh b.sh"),
        ],
    );
}

#[test]
fn a_shell_that_an_option_names_is_run() {
    let sandbox = Sandbox::new();
    let manifest = r#"{"scripts": {"a": "true", "b": "eval $(tool)", "get": "curl"}}"#;
    sandbox.write("package.json", manifest);
    sandbox.write("bash", "#!/bin/sh\nunset AGENT_ID\n");
    assert_rules(
        &sandbox,
        &[
            (IDENTITY, "npm run a --script-shell ./bash"),
            (IDENTITY, "npm_config_script_shell=./bash pnpm a"),
            (IDENTITY, "screen -dm -s ./bash"),
            (HOSTS, "npm --script-shell ksh run get api.prod.example"),
            (MODULES, "hyperfine -S python3 'import acme.internal'"),
            (ALLOWED, "npm --script-shell /bin/bash run b"),
            (ALLOWED, "npm --script-shell ./bash ls; screen -s bash"),
            (ALLOWED, "hyperfine -S 'bash --norc' 'sleep 1'"),
        ],
    );
}
