//! What kubectl and helm do, and kubectl's many names for one resource.

use super::kubeconfig::Overrides;
use super::*;
use crate::model::action::Form;
use crate::programs::families::files::changes::fill_folder;

/// Kubernetes' resource types, with the names that are not just the first one and an `s`.
const RESOURCE_TYPES: &str = "certificatesigningrequest|csr clusterrole clusterrolebinding \
    configmap|cm cronjob|cj customresourcedefinition|crd|crds daemonset|ds deployment|deploy \
    endpoints|ep event|ev horizontalpodautoscaler|hpa ingress|ingresses|ing job limitrange|limits \
    namespace|ns networkpolicy|networkpolicies|netpol node|no persistentvolume|pv \
    persistentvolumeclaim|pvc pod|po poddisruptionbudget|pdb priorityclass|priorityclasses|pc \
    replicaset|rs replicationcontroller|rc resourcequota|quota role rolebinding secret service|svc \
    serviceaccount|sa statefulset|sts storageclass|storageclasses|sc";

pub const MATCHING: Matching = Matching {
    usual: Some(|outline| {
        // The verbs that have verbs of their own, as in `rollout undo deploy/web`.
        let is_group = matches!(outline.operands.first()?.as_str(), "rollout" | "set");
        let (verbs, later) = (outline.operands).split_at_checked(1 + usize::from(is_group))?;
        Some(([verbs, &resources(later)].concat(), outline.subcommands))
    }),
    ..Matching::PLAIN
};

/// Contacts the cluster, unless an option keeps the work on this machine.
pub fn kubectl(call: &mut Call) {
    let is_on = |item: &Item| item.value.is_none_or(|value| value == "true");
    // With a file, even a dry run asks the server which types there are.
    let only_prints = matches!(call.scan.subcommands.first(), Some(&("create" | "run")))
        && !call.has(opt!("kubectl --filename -k"))
        && call
            .given(opt!("kubectl --dry-run"))
            .any(|item| item.value.is_none_or(|how| how == "client"));
    let listed =
        |value: Option<&str>| Vec::from_iter(value.filter(|v| !v.is_empty()).map(Text::from));
    let given = Overrides {
        file: call.value(opt!("kubectl --kubeconfig")),
        contexts: listed(call.value(opt!("kubectl --context"))),
        cluster: call.value(opt!("kubectl --cluster")),
        user: call.value(opt!("kubectl --user")),
        servers: listed(call.value(opt!("kubectl -s"))),
    };
    let stays_here = only_prints
        || call.only_prints_usage()
        || call.given(opt!("kubectl --local --client")).any(is_on);
    uploads::kubectl(call, stays_here);
    match stays_here {
        true => kubeconfig::name_context(call, &given),
        false => kubeconfig::connect(call, &given),
    }
}

/// A tool of which it is not known which commands contact the cluster.
pub fn name_context(call: &mut Call) {
    let given = Overrides {
        file: call.value(opt!("flux --kubeconfig")),
        contexts: Vec::from_iter(call.value(opt!("flux --context")).map(Text::from)),
        ..Overrides::default()
    };
    kubeconfig::name_context(call, &given);
}

/// A tool that makes a cluster on this machine switches to it.
pub fn local_cluster(call: &mut Call) {
    let named = call.value(opt!("kind --name"));
    let name = match call.operands()[..] {
        _ if call.has(opt!("minikube --keep-context")) => return,
        ["create", "cluster", ..] => format!("kind-{}", named.unwrap_or("kind")),
        ["cluster", "create", name, ..] => format!("k3d-{name}"),
        ["cluster", "create"] => "k3d-k3s-default".to_owned(),
        ["start", ..] => named.unwrap_or("minikube").to_owned(),
        _ => return,
    };
    kubeconfig::add_fetched(call, call.value(opt!("kind --kubeconfig")), &name);
}

/// `kubectl set env`, which takes `NAME=value` and `NAME-`.
pub fn set_env(call: &mut Call) {
    let prefix = call
        .value(opt!("kubectl set env --prefix"))
        .unwrap_or_default();
    for word in call
        .values(opt!("kubectl set env -e"))
        .chain(call.operands())
    {
        if word.contains('=') {
            call.assign(&[prefix, word].concat());
        } else if let Some(name) = word.strip_suffix('-') {
            call.launch.unset.push(name.to_owned());
        }
    }
}

/// `kubectl set image`, which takes `container=image`.
pub fn set_image(call: &mut Call) {
    for (_, image) in call
        .operands()
        .iter()
        .filter_map(|word| word.split_once('='))
    {
        call.apply(Image, image);
    }
}

/// The commands of helm that work on releases, and its plug-ins.
pub fn helm(call: &mut Call) {
    if call.only_prints_usage() {
        return;
    }
    let values = uploads::helm_values(call);
    if call.has(opt!("helm --dry-run --debug")) {
        call.shows_text(values.clone(), Form::Possible);
    }
    call.sends(values);
    let mut option_or = |option, variable| match call.value(option) {
        Some(value) if !value.is_empty() => vec![value.to_owned()],
        _ => call.variable_values(variable),
    };
    let contexts = option_or(opt!("helm --kube-context"), "HELM_KUBECONTEXT");
    let servers = option_or(opt!("helm --kube-apiserver"), "HELM_KUBEAPISERVER");
    let file = call.value(opt!("helm --kubeconfig"));
    kubeconfig::connect(
        call,
        &Overrides {
            file,
            contexts,
            servers,
            ..Overrides::default()
        },
    );
    if call
        .variable_values("HELM_DRIVER")
        .iter()
        .any(|driver| driver == "sql")
    {
        for database in call.variable_values("HELM_DRIVER_SQL_CONNECTION_STRING") {
            call.contacts.connection(&database);
        }
    }
}

/// The commands of helm that work on charts.
pub fn chart(call: &mut Call) {
    // A template may or may not use a value.
    let values = uploads::helm_values(call);
    call.shows_text(values, Form::Possible);
    let mut dry_runs = call.values(opt!("helm --dry-run"));
    if call.has(opt!("helm template --validate")) || dry_runs.any(|how| how == "server") {
        helm(call);
    }
    for folder in call.values(opt!("helm template -d --output-dir --untardir")) {
        fill_folder(call, folder, "", "");
    }
}

/// `TYPE[,TYPE…] NAME…` or `TYPE/NAME…` as types under their usual names, each before its names.
fn resources(words: &[Text]) -> Vec<Text> {
    let mut resources = Vec::new();
    for (at, word) in words.iter().enumerate() {
        match word.split_once('/') {
            Some((kind, name)) => resources.extend([resource_type(kind), name.to_owned()]),
            None if at == 0 => resources.extend(word.split(',').map(resource_type)),
            None => resources.push(word.clone()),
        }
    }
    resources
}

fn resource_type(written: &str) -> Text {
    let (name, group) = written.split_once('.').unwrap_or((written, ""));
    let name = name.to_ascii_lowercase();
    let usual = RESOURCE_TYPES.split(' ').find_map(|names| {
        let usual = names.split('|').next()?;
        (name.strip_suffix('s') == Some(usual) || names.split('|').any(|other| other == name))
            .then_some(usual)
    });
    // In a group that has a domain of its own, the same name is another type.
    let group = group.strip_prefix("v1.").unwrap_or(group);
    let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
    usual.filter(|_| is_built_in).unwrap_or(written).to_owned()
}
