//! The dotenv files that a program loads.

use super::eval::{ENVIRONMENT, Evaluator};
use super::table::Kind;
use super::value::{Arguments, Map, Value};
use crate::formats::dotenv;
use crate::model::text::{Partial, Text, has_secret};

pub(super) const DOTENV: &str = ".env";

impl Evaluator<'_> {
    /// The variables in the file that `arguments` name. With `loads`, they are set.
    pub fn read_dotenv(&mut self, arguments: &Arguments, loads: bool) -> Value {
        let given = arguments.get(0, "dotenv_path");
        let given = self.option(arguments, "path").or(given);
        let given = given.filter(|given| !matches!(given, Value::Map(_) | Value::Nothing));
        let is_path = |path: &Value| matches!(path, Value::Text(_) | Value::Object(Kind::Path, _));
        // An unknown path may well be the usual one, so its secrets count.
        let is_guess =
            (given.as_ref()).is_some_and(|given| !given.alternatives().iter().all(is_path));
        let content = self.content(&given.filter(|_| !is_guess).unwrap_or(Value::text(DOTENV)));
        let texts = match self.secret_text(&content) {
            Some(texts) => self.texts(&texts),
            None if is_guess => return Value::Foreign,
            None => Vec::from_iter(
                (content.alternatives().iter()).flat_map(|file| self.texts_or_contents(file)),
            ),
        };
        let mut parsed = Map::default();
        for (name, template) in texts.iter().flat_map(|text| dotenv::assignments(text)) {
            // A file that cannot be read is one hole, which may set anything.
            if has_secret(name) {
                return content;
            } else if !name.is_known() {
                parsed.is_open = true;
                continue;
            }
            // A value may use the file's earlier names.
            let value = Value::text(self.filled(&template, &parsed));
            let other = parsed.entries.remove(name);
            (parsed.entries).insert(name.into(), Value::one_of(other.into_iter().chain([value])));
        }
        if loads {
            let overrides = self.option(arguments, "override");
            self.load(
                &parsed,
                overrides.is_some_and(|flag| flag.may_be_true()),
                is_guess,
            );
        }
        match parsed.is_open && parsed.entries.is_empty() {
            true => Value::Foreign,
            false => self.new_map(parsed),
        }
    }

    fn load(&mut self, parsed: &Map, overrides: bool, only_secrets: bool) {
        for (name, value) in &parsed.entries {
            let old = self.entry(ENVIRONMENT, &Value::Text(name.clone()));
            let old = old.filter(|_| !overrides);
            // The program may have set the name on only some of its paths.
            if self.secrets_in([value]).is_some() || (old.is_none() && !only_secrets) {
                let either = Value::one_of(old.into_iter().chain([value.clone()]));
                self.maps[ENVIRONMENT].entries.insert(name.clone(), either);
            }
        }
    }

    /// `template` with the program's variables filled in, or else those of `others`.
    pub fn filled(&mut self, template: &str, others: &Map) -> Text {
        self.afford(1 + template.len() / 8);
        dotenv::fill(template, &mut |name| {
            let value = self.entry(ENVIRONMENT, &Value::text(name));
            let value = value.or_else(|| others.entries.get(name).cloned())?;
            Some(match self.worked_out(&value).may_be_several() {
                true => self.stand_in(&value),
                false => self.text(&value),
            })
        })
    }
}
