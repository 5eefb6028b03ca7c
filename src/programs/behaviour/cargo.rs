//! The registries and proxies that cargo is told of.

use crate::programs::call::Call;

/// cargo finds a named registry's index in a variable.
pub(super) fn registry(call: &mut Call) {
    settings(call);
    if let Some(name) = call.value("--registry") {
        let name = name.to_ascii_uppercase().replace('-', "_");
        for index in call
            .around
            .variable(&format!("CARGO_REGISTRIES_{name}_INDEX"))
        {
            call.contacts.package(&index);
        }
    }
}

/// cargo's `--config KEY=VALUE`, which may name a proxy or an index.
pub(super) fn settings(call: &mut Call) {
    for (key, value) in call.values("--config").filter_map(super::setting) {
        let value = value.trim_matches('\'');
        match key {
            "http.proxy" => call.contacts.proxy(value),
            _ => call.contacts.package(value),
        }
    }
}
