//! The AWS client: its profiles and endpoints.

use super::*;
use crate::formats::ini::{self, Style};
use crate::formats::sql::Dialect;
use crate::programs::call::layers::{Layers, Values};
use crate::programs::families::databases::scripts;

/// The commands whose service has another name in settings, both without separators.
const SERVICE_NAMES: &str = "ce=costexplorer cognitoidp=cognitoidentityprovider \
    cur=costandusagereportservice deploy=codedeploy discovery=applicationdiscoveryservice \
    dms=databasemigrationservice ds=directoryservice dsdata=directoryservicedata \
    elb=elasticloadbalancing elbv2=elasticloadbalancingv2 es=elasticsearchservice \
    events=eventbridge iotdata=iotdataplane iotjobsdata=iotjobsdataplane \
    lexmodels=lexmodelbuildingservice lexruntime=lexruntimeservice lexv2models=lexmodelsv2 \
    lexv2runtime=lexruntimev2 logs=cloudwatchlogs mgh=migrationhub \
    marketplaceentitlement=marketplaceentitlementservice meteringmarketplace=marketplacemetering \
    s3api=s3 sdb=simpledb serverlessrepo=serverlessapplicationrepository \
    smsvoice=pinpointsmsvoice stepfunctions=sfn";

const USUAL_PROFILE: &str = "default";

/// The keys of a profile that decide what is contacted or run.
const STEERING_KEYS: &str =
    "endpoint_url services ignore_configured_endpoint_urls credential_process";

/// A service's name is split into words differently from place to place.
fn letters(name: &str) -> Text {
    name.replace(['-', '_'], "").to_ascii_lowercase()
}

/// The possible names of the profile in force.
fn profiles(call: &mut Call) -> Vec<Text> {
    match call.value(opt!("aws --profile")) {
        Some(name) => vec![name.to_owned()],
        None => call.variable_or("AWS_PROFILE", |call| {
            call.variable_or("AWS_DEFAULT_PROFILE", |_| vec![USUAL_PROFILE.to_owned()])
        }),
    }
}

fn config_files(call: &mut Call) -> Vec<Text> {
    call.settings_path("AWS_CONFIG_FILE", ".aws/config")
}

fn parse(content: &str) -> Result<Values, Unknown> {
    let mut values = Values::default();
    for entry in ini::parse(content, Style::Python) {
        let (kind, name) = (entry.section.split_once(' ')).unwrap_or(("", entry.section));
        let (name, key) = (
            name.trim().trim_matches(['"', '\'']),
            entry.key.to_ascii_lowercase(),
        );
        match (kind, name) {
            ("profile", _) | ("", "default") if has_word(STEERING_KEYS, &key) => {
                values.set(&["profile", name], "");
                values.set(&["profile", name, &key], &entry.value);
            }
            ("services", _) => {
                let inner = ini::parse(&entry.value, Style::Plain);
                if let Some(url) = ini::value(&inner, "", "endpoint_url") {
                    values.set(&["services", name, &letters(&key)], url);
                }
            }
            _ => {}
        }
    }
    Ok(values)
}

fn is_true(values: &[Text]) -> bool {
    !values.is_empty()
        && values
            .iter()
            .all(|value| value.eq_ignore_ascii_case("true"))
}

/// aws-vault hands on a profile's credentials, and names it in a variable of its own.
pub fn name_profile(call: &mut Call) {
    context::name(call, Some(USUAL_PROFILE), |call| match profiles(call) {
        names if names == [USUAL_PROFILE] && !call.has(opt!("aws --profile")) => {
            call.variable_values("AWS_VAULT")
        }
        names => names,
    });
}

/// Stands for the service's own endpoint, whose region is not looked up.
pub fn service_host(call: &Call) -> Text {
    let service = call.scan.subcommands.first().copied();
    let service = service.or(call.operands().first().copied());
    format!(
        "{}.{}.amazonaws.com",
        service.unwrap_or_default(),
        text::NAME
    )
}

/// Contacts the endpoint that replaces the service's own, if there is one.
pub fn connect(call: &mut Call) {
    clouds::quiet_look_up(call);
    name_profile(call);
    let operands = call.operands();
    let is_local =
        operands.last() == Some(&"help") || call.has(opt!("aws --generate-cli-skeleton"));
    let first = call.scan.subcommands.first().or(operands.first());
    let Some(command) = first.filter(|_| !is_local).map(|word| letters(word)) else {
        return;
    };
    uploads::aws(call);
    let mut renamed = SERVICE_NAMES
        .split(' ')
        .filter_map(|pair| pair.split_once('='));
    let service = renamed
        .find(|(name, _)| *name == command)
        .map_or(&*command, |(_, id)| id);
    let given = call.value(opt!("aws --endpoint-url"));
    given.inspect(|url| call.contacts.url(url));
    let files = config_files(call);
    let mut configs: Vec<Layers> = (files.chunks(1))
        .map(|file| call.read_layers(file, parse))
        .collect();
    configs.resize_with(configs.len().max(1), Layers::default);
    for named in profiles(call) {
        for config in &configs {
            // A name that is not known may be any profile's.
            let listed = config.contents().flat_map(|file| file.names_in("profile"));
            for profile in listed.filter(|_| named.has_open_hole()).chain([&*named]) {
                for process in config.get(&["profile", profile, "credential_process"]) {
                    call.side_job(Code::Configured(process), &[]);
                }
                if given.is_none() {
                    for url in endpoints(call, config, profile, service) {
                        call.contacts.url(&url);
                    }
                }
            }
        }
    }
}

fn endpoints(call: &mut Call, config: &Layers, profile: &str, service: &str) -> Vec<Text> {
    let setting = |key| config.get(&["profile", profile, key]);
    let ignores = call.variable_or("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", |_| {
        setting("ignore_configured_endpoint_urls")
    });
    if is_true(&ignores) {
        return Vec::new();
    }
    let general = |call: &mut Call| {
        call.variable_or("AWS_ENDPOINT_URL", |_| {
            let sections = setting("services").into_iter();
            let own = sections.flat_map(|name| config.get(&["services", &name, service]));
            let own: Vec<Text> = own.collect();
            if own.is_empty() {
                setting("endpoint_url")
            } else {
                own
            }
        })
    };
    let mut names = call.around.variable_names();
    names.retain(|name| {
        let suffix = name.strip_prefix("AWS_ENDPOINT_URL_");
        suffix.is_some_and(|suffix| letters(suffix) == service || service.has_open_hole())
    });
    match &names[..] {
        [own] if service.is_known() => call.variable_or(own, general),
        _ => {
            let mut urls = general(call);
            urls.extend(names.iter().flat_map(|name| call.variable_values(name)));
            urls
        }
    }
}

/// `aws configure set [profile.NAME.|default.]KEY VALUE`.
pub fn configure(call: &mut Call) {
    let ["set", key, value] = call.operands()[..] else {
        return;
    };
    let (owner, key) = key.rsplit_once('.').unwrap_or(("", key));
    let names = match owner.strip_prefix("profile.") {
        _ if !has_word(STEERING_KEYS, key) => return,
        Some(name) => vec![name.to_owned()],
        None if owner == "default" => vec![owner.to_owned()],
        None if owner.is_empty() => profiles(call),
        None => return,
    };
    for file in config_files(call) {
        for name in &names {
            call.store(&file, &["profile", name], Some(""));
            call.store(&file, &["profile", name, key], Some(value));
        }
    }
}

/// The commands that save the reply's body in the file that their operand names.
pub fn save_reply(call: &mut Call) {
    if let Some(file) = call.operands().last() {
        clouds::save(call, None, file);
    }
}

/// `aws ssm send-command`, whose `commands=["…"]` has its JSON after the name.
pub fn send_command(call: &mut Call) {
    for parameters in call.values(opt!("aws ssm send-command --parameters")) {
        let json = parameters.strip_prefix("commands=");
        call.unexplained(&[json.unwrap_or(parameters).to_owned()]);
    }
}

/// Without an alias, the context has the cluster's resource name.
pub fn update_kubeconfig(call: &mut Call) {
    let name = match call.value(opt!("aws eks update-kubeconfig --alias")) {
        Some(alias) => alias.to_owned(),
        None => {
            let cluster = call.value(opt!("aws eks update-kubeconfig --name"));
            let place = call.around.picked_name();
            format!(
                "arn:aws:eks:{place}:cluster/{}",
                cluster.unwrap_or_default()
            )
        }
    };
    if !call.has(opt!("aws eks update-kubeconfig --dry-run")) {
        let file = call.value(opt!("aws eks update-kubeconfig --kubeconfig"));
        kubeconfig::add_fetched(call, file, &name);
    }
}

/// The services that take SQL.
pub fn query(call: &mut Call) {
    hosted::served_by(call, &service_host(call));
    scripts::run_given(call, Dialect::Any);
    // A batch has a word for each statement.
    for statement in call.operands() {
        scripts::run_text(call, Dialect::Any, statement);
    }
}
