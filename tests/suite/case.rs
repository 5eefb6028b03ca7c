//! A line of a case file in `tests/data`.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    pub id: String,
    pub command: String,
    /// `allow`, `deny`, `ask`, or `stop` for either of the last two.
    pub expect: String,
    pub rule: Option<String>,
    pub policy: Option<String>,
    /// A value that the answer must not hold.
    pub never_says: Option<String>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    #[serde(default)]
    pub links: BTreeMap<String, String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}
