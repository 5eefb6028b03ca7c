//! Terraform and OpenTofu: workspaces, and plans that are saved.

use super::*;

const USUAL_WORKSPACE: &str = "default";

pub const TERRAFORM: Spec = row("terraform tofu terragrunt")
    .first_word(Subcommand)
    .with(SingleDash)
    .with(FindsServer)
    .does(name_workspace)
    .options(Directory, "-chdir -working-dir|-terragrunt-working-dir")
    .options(Url, "$TF_HTTP_ADDRESS")
    .options(Argument, "-backend-config -from-module -net-mirror")
    .options(Written, "-out -state-out -generate-config-out")
    .reads("-var-file")
    .values("-var -target -state -replace -parallelism -lock-timeout -backup")
    .flags("-destroy -auto-approve -force -help|-h -or-create -lock -input -no-color")
    .subcommands(&[
        row("plan").operands(&[Value]).does(save_plan),
        row("apply").operands(&[Value]).does(apply_plan),
        row("destroy import taint untaint output show").operands(&[Value]),
        row("state").subcommands(&[row("list mv pull push rm show").operands(&[Value])]),
        row("workspace").subcommands(&[
            row("new select delete").operands(&[Value]).does(choose_workspace),
            row("list show").operands(&[Value]),
        ]),
        row("login").operands(&[Host]),
        text("fmt validate version logout").network(Offline),
    ])
    .examples(&[
        "terraform plan -var url=https://a.example => maybe nothing",
        "terraform -chdir=d plan -out=f => write d/f",
        "terraform init -backend-config=address=https://a.example => maybe set address; maybe host a.example",
        "terraform import x.y a.example => maybe nothing",
    ]);

fn workspace_files(call: &mut Call) -> Vec<Text> {
    let folders = call.variable_or("TF_DATA_DIR", |_| vec![".terraform".to_owned()]);
    let files = folders
        .iter()
        .map(|folder| path::join(folder, "environment"));
    files.map(|file| call.located(&file)).collect()
}

fn name_workspace(call: &mut Call) {
    context::name(call, Some(USUAL_WORKSPACE), |call| {
        call.variable_or("TF_WORKSPACE", |call| {
            let files = workspace_files(call).into_iter();
            let names = files.flat_map(|file| context::stored_in(call, &file, USUAL_WORKSPACE));
            names.collect()
        })
    });
}

/// These commands act on the workspace that they name.
fn choose_workspace(call: &mut Call) {
    let Some(&name) = call.operands().first() else {
        return;
    };
    context::name(call, None, |_| vec![name.to_owned()]);
    if call.subcommand() != "delete" && !call.has(opt!("terraform -help")) {
        for file in workspace_files(call) {
            context::remember(call, &file, name);
        }
    }
}

/// What stands for the content of a plan to destroy. No file on disk can hold its hole.
fn destroy_plan() -> Text {
    format!("{}a plan to destroy", text::NAME)
}

fn save_plan(call: &mut Call) {
    let destroys = (call.given(opt!("terraform -destroy"))).any(|flag| flag.value != Some("false"));
    if let Some(file) = call.value(opt!("terraform -out")) {
        let content = if destroys {
            destroy_plan()
        } else {
            text::UNKNOWN.into()
        };
        context::remember(call, &call.located(file), &content);
    }
}

/// To apply a plan that the command has saved with `-destroy` is to apply with that option.
fn apply_plan(call: &mut Call) {
    if let Some(file) = call.operands().first().map(|file| call.located(file))
        && call.read(&file).contains(&destroy_plan())
    {
        call.run(prefixed(&[call.program, "apply", "-destroy"], &[]));
        call.noisy = true;
    }
}
