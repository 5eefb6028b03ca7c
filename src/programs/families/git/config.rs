//! git's configuration: where it lies and what it says.

use super::branches::Upstream;
use super::checkouts::Repository;
use super::*;
use crate::formats::git_config::{normal_key, parse, stanza};
use crate::formats::ignore::Rules;
use crate::glob::partial;
use crate::programs::call::layers;

/// git gives up at an include this deep, so after one no others are read.
const INCLUDE_DEPTH: usize = 11;

/// The value by which a line that the command adds takes back the earlier ones of its file.
const REMOVED: char = text::UNLISTED;

/// The lines that remove `key`, at the end of a file.
pub fn removal(key: &str) -> Text {
    stanza(key, &REMOVED.to_string())
}

/// The lines that make `value` the only one of `key`.
pub fn assignment(key: &str, value: &str) -> Text {
    removal(key) + &stanza(key, value)
}

/// A path from a setting, in which `~/` is the home folder.
pub fn expanded(call: &mut Call, path: &str) -> Text {
    let in_home = path.strip_prefix("~/").and_then(|rest| call.in_home(rest));
    in_home.unwrap_or_else(|| path.to_owned())
}

pub fn user_folder(call: &mut Call) -> Option<Text> {
    (call.variable("XDG_CONFIG_HOME")).or_else(|| call.in_home(".config"))
}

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
    /// Which of a file's contents to take, if not all, and the most that any file has.
    choice: Option<usize>,
    most_contents: usize,
    /// The folder of the repository, which conditional includes ask about.
    git_folder: Option<Text>,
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
        Self::load_one(call, None)
    }

    /// The settings for each content that their files may have.
    pub fn each_possible(call: &mut Call) -> Vec<Self> {
        let mut all = vec![Self::load_one(call, Some(0))];
        all.extend((1..all[0].most_contents).map(|at| Self::load_one(call, Some(at))));
        all
    }

    fn load_one(call: &mut Call, choice: Option<usize>) -> Self {
        let repository = Repository::find(call);
        let branches = repository.as_ref().map(|it| it.branches(call.around));
        let mut config = Self {
            branch: branches.into_iter().flatten().flatten().next(),
            git_folder: repository.as_ref().map(|it| it.own.clone()),
            choice,
            ..Self::default()
        };
        let global = call.variable("GIT_CONFIG_GLOBAL");
        let skips_system = call.variable("GIT_CONFIG_NOSYSTEM");
        let skips_system = skips_system.is_some_and(|value| has_word("1 true yes on", &value));
        let folder = user_folder(call);
        let files = [
            (!skips_system).then(|| system_file(call)),
            (folder.filter(|_| global.is_none())).map(|folder| path::join(&folder, "git/config")),
            global.or_else(|| call.in_home(".gitconfig")),
            (repository.as_ref()).map(|found| path::join(&found.common, "config")),
        ];
        for file in files.iter().flatten() {
            config.add_file(call, file);
        }
        if let Some(repository) = repository
            && config.switch("extensions.worktreeconfig") == Some(true)
        {
            config.add_file(call, &path::join(&repository.own, "config.worktree"));
        }
        config.add_environment(call);
        config.add_given(call);
        config
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|setting| setting.key == key)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        Some(self.get(key)?.value.as_str()).filter(|value| !value.is_empty())
    }

    /// Whether `key` is switched on, if it is set to either.
    pub fn switch(&self, key: &str) -> Option<bool> {
        let value = self.get(key)?.value.to_ascii_lowercase();
        let is_on = has_word("true yes on 1", &value);
        (is_on || value.is_empty() || has_word("false no off 0", &value)).then_some(is_on)
    }

    pub fn remotes(&self) -> Vec<&str> {
        layers::distinct(self.each("remote", "url").map(|(name, _)| name).collect())
    }

    /// The remote that git takes if nothing names one.
    pub fn main_remote(&self) -> &str {
        match self.remotes()[..] {
            [only] => only,
            _ => "origin",
        }
    }

    pub fn default_remote(&self, branch: Option<&str>, pushes: bool) -> &str {
        let branch = branch.unwrap_or_default();
        let keys = [
            format!("branch.{branch}.pushremote"),
            "remote.pushdefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        let mut keys = keys.iter().skip(if pushes { 0 } else { 2 });
        (keys.find_map(|key| self.value(key))).unwrap_or_else(|| self.main_remote())
    }

    pub fn upstream(&self, branch: &str) -> Option<Upstream> {
        let remote = self.value(&format!("branch.{branch}.remote"))?;
        let merge = self.value(&format!("branch.{branch}.merge"))?;
        let name = merge.strip_prefix(refs::BRANCHES).unwrap_or(merge);
        Some((remote.to_owned(), name.to_owned()))
    }

    /// The name and value of each setting in `section`.
    fn section(&self, section: &str) -> impl Iterator<Item = (&str, &str)> {
        let start = normal_key(&format!("{section}."));
        self.settings.iter().filter_map(move |setting| {
            let name = setting.key.strip_prefix(&start)?;
            (!name.contains('.')).then_some((name, &*setting.value))
        })
    }

    /// The lines that remove all of `section`.
    pub fn without_section(&self, section: &str) -> Text {
        (self
            .section(section)
            .map(|(name, _)| removal(&format!("{section}.{name}"))))
        .collect()
    }

    /// The lines that copy all of `section` to `other`.
    pub fn section_as(&self, section: &str, other: &str) -> Text {
        (self
            .section(section)
            .map(|(name, value)| stanza(&format!("{other}.{name}"), value)))
        .collect()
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
                None => self.add(option.value.unwrap_or_default(), "true", true),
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
        let mut contents = call.read(file);
        self.most_contents = self.most_contents.max(contents.len());
        if let Some(choice) = self.choice.filter(|_| contents.len() > 1) {
            contents = vec![contents.swap_remove(choice % contents.len())];
        }
        self.is_in_doubt |= contents.len() > 1;
        for content in contents {
            let start = self.settings.len();
            for (key, value) in parse(&content) {
                let key = normal_key(&key);
                if value.starts_with(REMOVED) {
                    let own = self.settings.split_off(start);
                    call.around.spend(own.len() / 16);
                    self.settings
                        .extend(own.into_iter().filter(|it| it.key != key));
                    continue;
                }
                self.add(&key, &value, false);
                if self.include_depth < INCLUDE_DEPTH && self.includes(call, &key, file) {
                    self.include_depth += 1;
                    let named = expanded(call, &value);
                    self.add_file(call, &path::join(path::parent(file).unwrap_or("."), &named));
                    self.include_depth -= usize::from(self.include_depth < INCLUDE_DEPTH);
                }
            }
        }
    }

    /// Whether `key`, which stands in `file`, is an include whose condition holds.
    fn includes(&self, call: &mut Call, key: &str, file: &str) -> bool {
        let condition = key
            .strip_prefix("includeif.")
            .and_then(|it| it.strip_suffix(".path"));
        let Some((kind, pattern)) = condition.and_then(|it| it.split_once(':')) else {
            return key == "include.path";
        };
        let fits = |pattern: &str, path: &str| {
            let all = if pattern.ends_with('/') { "**" } else { "" };
            let line = Rules::parse(&format!("/{}{all}", pattern.trim_start_matches('/')));
            line.selects(path.trim_start_matches('/'), false) == Some(true)
        };
        match (kind, &self.git_folder, &self.branch) {
            ("gitdir" | "gitdir/i", Some(folder), _) => {
                let pattern = match pattern.strip_prefix("./") {
                    Some(beside) => path::join(path::parent(file).unwrap_or("."), beside),
                    None => path::join("**", &expanded(call, pattern)),
                };
                fits(&pattern, folder)
                    || (kind != "gitdir" && fits(&pattern.to_lowercase(), &folder.to_lowercase()))
            }
            ("onbranch", _, Some(branch)) => fits(pattern, branch),
            ("hasconfig", Some(folder), _) => {
                // The remotes stand in a file that is read later.
                let own = call.read(&path::join(folder, "config")).concat();
                let pattern = pattern.trim_start_matches("remote.*.url:");
                let is_url = |key: &str| key.starts_with("remote.") && key.ends_with(".url");
                (parse(&own).iter()).any(|(key, url)| is_url(key) && partial::covers(pattern, url))
            }
            _ => false,
        }
    }
}
