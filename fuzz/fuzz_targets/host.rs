//! A host has one normal form, however it is reached.

#![no_main]

use guard::fuzzing::{hosts_of_url, normalise_host};
use guard::text::Partial;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut hosts = guard_fuzz::within_budget(|| hosts_of_url(text));
    hosts.extend(normalise_host(text));
    for host in hosts {
        assert!(!host.is_empty() && !host.ends_with('.'), "{host:?}");
        assert!(!host.contains(|c: char| c.is_ascii_uppercase()), "{host:?}");
        let is_ordinary = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == '-';
        if host.is_known() && host.chars().all(is_ordinary) {
            assert_eq!(normalise_host(&host).as_ref(), Some(&host));
            let respelt = format!("https://user@{}:8443/", host.to_ascii_uppercase());
            assert!(hosts_of_url(&respelt).contains(&host), "{respelt}");
        }
    }
});
