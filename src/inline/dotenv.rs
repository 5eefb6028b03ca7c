//! The dotenv files that a program loads.

use super::eval::{ENVIRONMENT, Evaluator};
use super::table::Kind;
use super::value::{Arguments, Map, Value};
use crate::formats::dotenv;
use crate::model::text::{Partial, Text, has_secret};

impl Evaluator<'_> {
    /// The variables in the file that `arguments` name. With `loads`, they are set.
    pub fn read_dotenv(&mut self, arguments: &Arguments, loads: bool) -> Value {
        let given = arguments.get(0, "dotenv_path");
        let given = self.option(arguments, "path").or(given);
        let is_path = |path: &Value| matches!(path, Value::Text(_) | Value::Object(Kind::Path, _));
        let content = self.content(&given.filter(is_path).unwrap_or_else(|| Value::text(".env")));
        let texts = match self.secret_text(&content) {
            Some(texts) => self.texts(&texts),
            None => self.texts_or_contents(&content),
        };
        let overrides = self.option(arguments, "override");
        let overrides = overrides.is_some_and(|flag| flag.may_be_true());
        let mut parsed = Map::default();
        for (name, template) in texts.iter().flat_map(|text| dotenv::assignments(text)) {
            // A file that cannot be read is one hole, which may set anything.
            if !name.is_known() {
                return if has_secret(name) {
                    content
                } else {
                    Value::Foreign
                };
            }
            let value = Value::text(self.filled(&template));
            let is_set = self.entry(ENVIRONMENT, &Value::text(name)).is_some();
            if loads && (overrides || !is_set) {
                (self.maps[ENVIRONMENT].entries).insert(name.into(), value.clone());
            }
            parsed.entries.insert(name.into(), value);
        }
        self.new_map(parsed)
    }

    /// `template` with the program's variables filled in.
    pub fn filled(&mut self, template: &str) -> Text {
        self.afford(1 + template.len() / 8);
        dotenv::fill(template, &mut |name| {
            let value = self.entry(ENVIRONMENT, &Value::text(name))?;
            Some(match self.worked_out(&value).may_be_several() {
                true => self.stand_in(&value),
                false => self.text(&value),
            })
        })
    }
}
