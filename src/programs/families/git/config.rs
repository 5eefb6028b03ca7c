//! git's configuration: where it lies and what it says.

use super::checkouts::Repository;
use super::*;
use crate::formats::git_config::{normal_key, parse};

/// git gives up at an include this deep, so after one no others are read.
const INCLUDE_DEPTH: usize = 11;

pub fn system_file(call: &mut Call) -> Text {
    (call.variable("GIT_CONFIG_SYSTEM")).unwrap_or_else(|| "/etc/gitconfig".to_owned())
}

/// Settings under their normal keys, from the weakest to the strongest.
#[derive(Default)]
pub struct Config {
    pub settings: Vec<Setting>,
    pub branch: Option<Text>,
    /// Whether a file may have one of several contents, whose settings are all here.
    pub is_in_doubt: bool,
    include_depth: usize,
}

impl Config {
    /// The settings that the command line gives with `-c` or through variables.
    pub fn given(call: &mut Call) -> Self {
        let mut config = Self::default();
        config.add_environment(call);
        config.add_given(call);
        config
    }

    pub fn load(call: &mut Call) -> Self {
        let mut config = Self::default();
        let repository = Repository::find(call);
        let global = call.variable("GIT_CONFIG_GLOBAL");
        let skips_system = call.variable("GIT_CONFIG_NOSYSTEM");
        let skips_system = skips_system.is_some_and(|value| has_word("1 true yes on", &value));
        let folder = (call.variable("XDG_CONFIG_HOME")).or_else(|| call.in_home(".config"));
        let files = [
            (!skips_system).then(|| system_file(call)),
            (folder.filter(|_| global.is_none())).map(|folder| path::join(&folder, "git/config")),
            global.or_else(|| call.in_home(".gitconfig")),
            (repository.as_ref()).map(|found| path::join(&found.common, "config")),
        ];
        for file in files.iter().flatten() {
            config.add_file(call, file);
        }
        if let Some(repository) = repository {
            let head = call.read(&path::join(&repository.own, "HEAD")).concat();
            config.branch = head.trim().strip_prefix("ref: refs/heads/").map(Text::from);
        }
        config.add_environment(call);
        config.add_given(call);
        config
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|setting| setting.key == key)
    }

    /// The values of a list, which an empty value resets.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let all = (self.settings.iter().rev()).filter(|setting| setting.key == key);
        let values = all.map(|setting| setting.value.as_str());
        values.take_while(|value| !value.is_empty()).collect()
    }

    /// The subsection and value of each `section.*.name`.
    pub fn each(&self, section: &str, name: &str) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().filter_map(move |setting| {
            let inner = setting.key.strip_prefix(section)?.strip_suffix(name)?;
            Some((inner.strip_prefix('.')?.strip_suffix('.')?, &*setting.value))
        })
    }

    fn add(&mut self, key: &str, value: &str, is_given: bool) {
        (self.settings).push(Setting::new(normal_key(key), value, is_given));
    }

    fn give(&mut self, call: &mut Call, key: &str, value: &str) {
        self.add(key, value, true);
        if key.eq_ignore_ascii_case("include.path") {
            self.add_file(call, value);
        }
    }

    fn add_given(&mut self, call: &mut Call) {
        let is_clone = call.subcommand() == "clone";
        let options = call.given(opt!("git -c --config-env"));
        for option in options.filter(|option| option.depth == 0 || is_clone) {
            match option.value.and_then(|given| given.split_once('=')) {
                Some((key, value)) if option.is(opt!("git -c")) => self.give(call, key, value),
                Some((key, variable)) => {
                    for value in call.around.variable(variable) {
                        self.give(call, key, &value);
                    }
                }
                None => {}
            }
        }
    }

    fn add_environment(&mut self, call: &mut Call) {
        let count = call.variable("GIT_CONFIG_COUNT").unwrap_or_default();
        for n in 0..count.parse().unwrap_or(0_usize) {
            // git gives up at a missing key.
            let Some(key) = call.variable(&format!("GIT_CONFIG_KEY_{n}")) else {
                break;
            };
            if let Some(value) = call.variable(&format!("GIT_CONFIG_VALUE_{n}")) {
                self.give(call, &key, &value);
            }
        }
        // This is how git hands `-c` on to its children.
        for list in call.around.variable("GIT_CONFIG_PARAMETERS") {
            let words = shell_words::split(&list).unwrap_or_default();
            for (key, value) in words.iter().filter_map(|word| word.split_once('=')) {
                self.give(call, key, value);
            }
        }
    }

    pub fn add_file(&mut self, call: &mut Call, file: &str) {
        let contents = call.read(file);
        self.is_in_doubt |= contents.len() > 1;
        for content in contents {
            for (key, value) in parse(&content) {
                self.add(&key, &value, false);
                if key.eq_ignore_ascii_case("include.path") && self.include_depth < INCLUDE_DEPTH {
                    self.include_depth += 1;
                    let in_home = value.strip_prefix("~/").and_then(|rest| call.in_home(rest));
                    let beside = path::join(path::parent(file).unwrap_or("."), &value);
                    self.add_file(call, &in_home.unwrap_or(beside));
                    self.include_depth -= usize::from(self.include_depth < INCLUDE_DEPTH);
                }
            }
        }
    }
}
