//! The packs as a whole, and the page that lists their rules.

use std::collections::BTreeMap;
use std::fs;

use super::*;

/// The rules in force under `builtin:PACK`, with those of the packs that it includes.
fn rules_under(pack: &str) -> Vec<Value> {
    let sandbox = with_policy(format!("version = 1\ninclude = 'builtin:{pack}'"));
    let listed = json_of(&guard(&sandbox, &["rules", "--json"]));
    listed["rules"].as_array().unwrap().clone()
}

/// Each pack's own rules in each of its revisions, the oldest first.
fn packs() -> BTreeMap<String, Vec<Vec<Value>>> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap();
    let folders = entries.map(Result::unwrap).filter(|it| it.path().is_dir());
    let revisions = |folder: fs::DirEntry| {
        let name = folder.file_name().into_string().unwrap();
        let own = |revision| {
            let mut rules = rules_under(&format!("{name}@{revision}"));
            rules.retain(|rule| rule["source"] == format!("builtin:{name}"));
            rules
        };
        let all = (1..=fs::read_dir(folder.path()).unwrap().count())
            .map(own)
            .collect();
        (name, all)
    };
    folders.map(revisions).collect()
}

#[test]
fn the_page_lists_each_rule_and_no_revision_loses_one() {
    let page = include_str!("../../../docs/packs.md");
    for (name, revisions) in packs() {
        let newest = revisions.last().unwrap();
        let has = |rules: &[Value], rule: &Value| rules.iter().any(|it| it["id"] == rule["id"]);
        assert!(
            revisions.iter().flatten().all(|rule| has(newest, rule)),
            "{name}"
        );
        let wanted = newest.iter().map(|rule| {
            let since = 1 + revisions.iter().position(|rules| has(rules, rule)).unwrap();
            let [id, action] = ["id", "action"].map(|key| rule[key].as_str().unwrap());
            format!("`{id}` | {since} | {action}")
        });
        let section = page
            .split("\n## ")
            .find(|it| it.starts_with(&format!("`{name}`")));
        let rows = section
            .unwrap_or_default()
            .lines()
            .filter(|it| it.starts_with("| `"));
        let listed = rows.map(|row| row[2..].rsplit_once(" | ").unwrap().0);
        assert_eq!(Vec::from_iter(listed), Vec::from_iter(wanted), "{name}");
    }
}

#[test]
fn recommended_holds_the_newest_revision_of_every_pack() {
    let by_id = |rule: &Value| rule["id"].to_string();
    let newest = packs().into_values().flat_map(|mut all| all.pop().unwrap());
    let (mut wanted, mut found) = (Vec::from_iter(newest), rules_under("recommended"));
    wanted.sort_by_key(by_id);
    found.sort_by_key(by_id);
    assert_eq!(found, wanted);
}

#[test]
fn what_is_denied_on_a_server_is_asked_about_elsewhere() {
    for pair in rules_under("databases").chunks(2) {
        assert_eq!([&pair[0]["action"], &pair[1]["action"]], ["deny", "ask"]);
        for key in ["sql", "commands", "except"] {
            assert_eq!(pair[0][key], pair[1][key], "{}", pair[0]["id"]);
        }
    }
}
