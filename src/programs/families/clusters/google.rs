//! The project of Google's clients, and `gcloud config`.

use super::*;
use crate::formats::ini::{self, Style};
use crate::formats::sql::Dialect;
use crate::programs::call::layers::Values;
use crate::programs::families::databases::scripts;

const PROJECT: [&str; 2] = ["core", "project"];
const USUAL_CONFIGURATION: &str = "default";

fn folders(call: &mut Call) -> Vec<Text> {
    call.settings_path("CLOUDSDK_CONFIG", ".config/gcloud")
}

/// The file of each configuration that may be in force.
fn configurations(call: &mut Call) -> Vec<Text> {
    let mut files = Vec::new();
    for folder in folders(call) {
        let mut names = match call.value(opt!("gcloud --configuration")) {
            Some(name) => vec![name.to_owned()],
            None => call.variable_or("CLOUDSDK_ACTIVE_CONFIG_NAME", |call| {
                let file = path::join(&folder, "active_config");
                context::stored_in(call, &file, USUAL_CONFIGURATION)
            }),
        };
        names.resize(names.len().max(1), USUAL_CONFIGURATION.to_owned());
        let file = |name| path::join(&folder, &format!("configurations/config_{name}"));
        files.extend(names.iter().map(file));
    }
    files
}

fn parse(content: &str) -> Result<Values, Unknown> {
    let (entries, mut values) = (ini::parse(content, Style::Python), Values::default());
    let project = ini::value(&entries, PROJECT[0], PROJECT[1]);
    values.set(&PROJECT, project.unwrap_or_default());
    Ok(values)
}

/// The possible projects: the one that is `given`, or else those of the settings.
pub fn projects(call: &mut Call, given: Option<&str>) -> Vec<Text> {
    if let Some(project) = given {
        return vec![project.to_owned()];
    }
    call.variable_or("CLOUDSDK_CORE_PROJECT", |call| {
        let files = configurations(call).into_iter();
        (files.flat_map(|file| call.read_layers(&[file], parse).get(&PROJECT))).collect()
    })
}

pub fn name_project(call: &mut Call, given: Option<&str>) {
    context::name(call, None, |call| projects(call, given));
}

/// `gcloud config`.
pub fn configure(call: &mut Call) {
    let project = match call.operands()[..] {
        ["set", "project" | "core/project", project] => Some(project),
        ["unset", "project" | "core/project"] => None,
        ["configurations", "activate" | "create", name]
            if !call.has(opt!("gcloud config --no-activate")) =>
        {
            for folder in folders(call) {
                context::remember(call, &path::join(&folder, "active_config"), name);
            }
            return;
        }
        _ => return,
    };
    for file in configurations(call) {
        call.store(&file, &PROJECT, project);
    }
}

/// `gcloud container clusters get-credentials`.
pub fn get_credentials(call: &mut Call) {
    let project = match &projects(call, call.value(opt!("gcloud --project")))[..] {
        [only] => only.clone(),
        _ => call.around.picked_name(),
    };
    let place = call
        .value(opt!("gcloud --zone --region --location"))
        .map(Text::from);
    let place = place.unwrap_or_else(|| call.around.picked_name());
    let cluster = call.operands().first().copied().unwrap_or_default();
    kubeconfig::add_fetched(call, None, &format!("gke_{project}_{place}_{cluster}"));
}

/// The groups that take SQL. `connect` starts the database's own client.
pub fn query(call: &mut Call) {
    let api = match call.subcommand() {
        "sql" => "sqladmin",
        other => other,
    };
    hosted::served_by(call, &format!("{api}.googleapis.com"));
    match call.operands().first() {
        Some(&"connect") => scripts::run(call, Dialect::Any),
        _ => scripts::run_given(call, Dialect::Any),
    }
}
