//! Files and small languages that programs read, from text to data. Nothing here sees the disk.

pub mod dotenv;
pub mod git_config;
pub mod git_index;
pub mod ignore;
pub mod ini;
pub mod json;
pub mod json_tree;
pub mod lines;
pub mod patch;
pub mod regex;
pub mod secret_names;
pub mod sql;
pub mod ssh_config;
pub mod toml;
pub mod tree;
pub mod yaml;
