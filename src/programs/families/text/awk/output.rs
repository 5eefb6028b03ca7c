//! What a program of [`syntax`] prints. Numbers are kept as text.

use super::syntax::{self, Expression, Statement};
use super::*;
use crate::formats::regex::{Substitution, check_size, from_posix, sed_replacement};

#[derive(Default)]
struct Run {
    variables: BTreeMap<Text, Text>,
    /// The line, and then its fields.
    fields: Vec<Text>,
    output: Text,
    /// How often the bodies of loops have run.
    rounds: usize,
    skips_line: bool,
    has_exited: bool,
}

/// A line that stands between the files of the input.
pub const NEXT_FILE: &str = "\x1C\n";

/// What `source` prints of `input` given `variables`, unless it does more than is followed.
pub fn printed(source: &str, variables: &[(Text, Text)], input: &str) -> Option<Text> {
    let (program, mut run) = (syntax::parse(source)?, Run::default());
    let usual = [
        ("FS", " "),
        ("OFS", " "),
        ("ORS", "\n"),
        ("RS", "\n"),
        ("NR", "0"),
    ];
    run.variables
        .extend(usual.map(|(name, value)| (name.into(), value.into())));
    run.variables.extend(variables.iter().cloned());
    run.all(&program.first)?;
    (run.get("RS") == "\n").then_some(())?;
    let lines = input
        .split(NEXT_FILE)
        .flat_map(|file| (1..).zip(file.split_terminator('\n')));
    for (number, (in_file, line)) in (1..).zip(lines) {
        if run.has_exited {
            break;
        }
        let counts: [(&str, usize); 2] = [("NR", number), ("FNR", in_file)];
        (run.variables).extend(counts.map(|(name, count)| (name.into(), count.to_string())));
        run.set_line(line.to_owned())?;
        run.all(&program.each)?;
        run.skips_line = false;
    }
    run.skips_line = false;
    run.all(&program.last)?;
    Some(run.output)
}

fn number(text: &str) -> f64 {
    text.trim().parse().unwrap_or(0.0)
}

fn flag(holds: bool) -> Text {
    u8::from(holds).to_string()
}

fn regex(pattern: &str) -> Option<regex_lite::Regex> {
    compile(&from_posix(pattern, true)?, false).ok()
}

fn split(text: &str, separator: &str) -> Option<Vec<Text>> {
    Some(match separator {
        _ if text.is_empty() => Vec::new(),
        "" => return None,
        " " => text.split_whitespace().map(Text::from).collect(),
        one if one.len() == 1 => text.split(one).map(Text::from).collect(),
        pattern => regex(pattern)?.split(text).map(Text::from).collect(),
    })
}

impl Run {
    fn get(&self, name: &str) -> Text {
        match name {
            "NF" => self.fields.len().saturating_sub(1).to_string(),
            _ => self.variables.get(name).cloned().unwrap_or_default(),
        }
    }

    fn field(&self, at: usize) -> Text {
        self.fields.get(at).cloned().unwrap_or_default()
    }

    fn set_line(&mut self, line: Text) -> Option<()> {
        let fields = split(&line, &self.get("FS"))?;
        self.fields = [vec![line], fields].concat();
        Some(())
    }

    /// The name under which an element of an array is kept.
    fn element(&mut self, array: &str, index: &Expression) -> Option<Text> {
        Some(format!("{array}[{}", self.value(index)?))
    }

    fn all(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|it| self.statement(it))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            _ if self.skips_line => Some(()),
            Statement::Do(expression) => self.value(expression).map(drop),
            Statement::Block(statements) => self.all(statements),
            Statement::ForEach(key, array, body) => {
                let start = format!("{array}[");
                let keys = self
                    .variables
                    .keys()
                    .filter_map(|it| it.strip_prefix(&start));
                for value in Vec::from_iter(keys.map(Text::from)) {
                    self.rounds += 1;
                    (self.rounds <= Limit::Range.most()).then_some(())?;
                    self.variables.insert(key.clone(), value);
                    self.statement(body)?;
                }
                Some(())
            }
            Statement::If(condition, then, otherwise) => {
                let holds = self.holds(condition)?;
                self.statement(if holds { then } else { otherwise })
            }
        }
    }

    fn holds(&mut self, condition: &Expression) -> Option<bool> {
        self.value(condition)
            .map(|value| !matches!(&*value, "" | "0"))
    }

    fn pattern(&mut self, expression: &Expression) -> Option<regex_lite::Regex> {
        match expression {
            Expression::Pattern(pattern) => Some(pattern.clone()),
            other => regex(&self.value(other)?),
        }
    }

    fn assign(&mut self, place: &Expression, value: Text) -> Option<Text> {
        match place {
            Expression::Variable(name) if name != "NF" => {
                drop(self.variables.insert(name.clone(), value.clone()))
            }
            Expression::Element(array, index) => {
                let name = self.element(array, index)?;
                self.variables.insert(name, value.clone());
            }
            Expression::Field(at) => match number(&self.value(at)?) as usize {
                0 => self.set_line(value.clone())?,
                at => {
                    (at <= Limit::Width.most()).then_some(())?;
                    self.fields
                        .resize(self.fields.len().max(at + 1), Text::new());
                    self.fields[at].clone_from(&value);
                    let joiner = self.get("OFS");
                    check_size(joiner.len() * self.fields.len()).ok()?;
                    self.fields[0] = self.fields[1..].join(&joiner);
                }
            },
            _ => return None,
        }
        Some(value)
    }

    fn value(&mut self, expression: &Expression) -> Option<Text> {
        let value = match expression {
            Expression::Text(text) => text.clone(),
            Expression::Number(number) => number.to_string(),
            Expression::Pattern(pattern) => flag(pattern.is_match(&self.field(0))),
            Expression::Variable(name) => self.get(name),
            Expression::Element(array, index) => {
                // To mention an element makes it.
                let name = self.element(array, index)?;
                self.variables.entry(name).or_default().clone()
            }
            Expression::Field(at) => {
                let at = number(&self.value(at)?);
                self.field(at as usize)
            }
            Expression::Apply(name, arguments) => self.apply(name, arguments)?,
        };
        check_size(value.len() + self.output.len()).ok()?;
        Some(value)
    }

    /// The operations that do not simply take the values of their arguments.
    fn apply(&mut self, name: &str, arguments: &[Expression]) -> Option<Text> {
        Some(match (name, arguments) {
            ("!", [condition]) => flag(!self.holds(condition)?),
            ("&&", [left, right]) => flag(self.holds(left)? && self.holds(right)?),
            ("||", [left, right]) => flag(self.holds(left)? || self.holds(right)?),
            ("?", [condition, then, otherwise]) => {
                let holds = self.holds(condition)?;
                self.value(if holds { then } else { otherwise })?
            }
            ("~" | "!~", [text, pattern]) => {
                flag(self.pattern(pattern)?.is_match(&self.value(text)?) == (name == "~"))
            }
            ("=", [place, value]) => {
                let value = self.value(value)?;
                self.assign(place, value)?
            }
            ("+=", [place, _]) => {
                let sum = self.apply("+", arguments)?;
                self.assign(place, sum)?
            }
            ("in", [index, Expression::Variable(array)]) => {
                let name = self.element(array, index)?;
                flag(self.variables.contains_key(&name))
            }
            ("match", [text, pattern]) => {
                let text = self.value(text)?;
                let found = self.pattern(pattern)?.find(&text);
                let start = found.map_or(0, |it| it.start() + 1).to_string();
                let length = found.map_or_else(|| "-1".to_owned(), |it| it.len().to_string());
                (self.variables)
                    .extend([("RSTART".into(), start.clone()), ("RLENGTH".into(), length)]);
                start
            }
            ("split", [text, Expression::Variable(array), separator @ ..]) => {
                let separator = match separator.first() {
                    Some(Expression::Pattern(pattern)) => pattern.as_str().to_owned(),
                    Some(other) => self.value(other)?,
                    None => self.get("FS"),
                };
                let (parts, start) = (split(&self.value(text)?, &separator)?, format!("{array}["));
                self.variables.retain(|name, _| !name.starts_with(&start));
                let count = parts.len().to_string();
                (self.variables).extend((1..).map(|at| format!("{start}{at}")).zip(parts));
                count
            }
            ("sub" | "gsub", [pattern, with, place @ ..]) => {
                let line = Expression::Field(Expression::Number(0.0).into());
                let (place, flags) = (place.first().unwrap_or(&line), &name[..name.len() - 3]);
                let (pattern, with) =
                    (self.pattern(pattern)?, sed_replacement(&self.value(with)?)?);
                let old = self.value(place)?;
                if pattern.is_match(&old) {
                    let substitution = Substitution::new(pattern.as_str(), with, flags).ok()?;
                    self.assign(place, substitution.apply(&old).ok()?)?;
                }
                flag(pattern.is_match(&old))
            }
            _ => {
                let values: Option<Vec<Text>> = arguments.iter().map(|it| self.value(it)).collect();
                self.call(name, &values?)?
            }
        })
    }

    fn call(&mut self, name: &str, values: &[Text]) -> Option<Text> {
        match (name, values) {
            ("print", []) => self.output += &(self.field(0) + &self.get("ORS")),
            ("print", _) => self.output += &(values.join(&self.get("OFS")) + &self.get("ORS")),
            ("printf", [format, values @ ..]) => self.output += &formatted(format, values),
            ("next" | "exit", _) => (self.skips_line, self.has_exited) = (true, name == "exit"),
            ("length", []) => return Some(self.field(0).len().to_string()),
            _ => return computed(name, values),
        }
        Some(Text::new())
    }
}

fn computed(name: &str, values: &[Text]) -> Option<Text> {
    Some(match (name, values) {
        ("(", [value]) => value.clone(),
        (" ", _) => values.concat(),
        ("length", [text]) => text.len().to_string(),
        ("toupper", [text]) => text.to_uppercase(),
        ("tolower", [text]) => text.to_lowercase(),
        ("sprintf", [format, values @ ..]) => formatted(format, values),
        ("index", [text, part]) => text.find(part).map_or(0, |at| at + 1).to_string(),
        ("substr", [text, start, length @ ..]) => {
            let later = text
                .chars()
                .skip((number(start) as usize).saturating_sub(1));
            later
                .take(length.first().map_or(usize::MAX, |it| number(it) as usize))
                .collect()
        }
        ("+", [left, right]) => (number(left) + number(right)).to_string(),
        ("-", [left, right]) => (number(left) - number(right)).to_string(),
        ("*", [left, right]) => (number(left) * number(right)).to_string(),
        ("/", [left, right]) => (number(left) / number(right)).to_string(),
        ("%", [left, right]) => (number(left) % number(right)).to_string(),
        ("==" | "!=" | "<" | "<=" | ">" | ">=", [left, right]) => {
            let order = match (left.parse::<f64>(), right.parse::<f64>()) {
                (Ok(left), Ok(right)) => left.total_cmp(&right),
                _ => left.cmp(right),
            };
            flag(match order {
                Ordering::Equal => name.ends_with('=') && name != "!=",
                Ordering::Less => name.starts_with(['<', '!']),
                Ordering::Greater => name.starts_with(['>', '!']),
            })
        }
        _ => return None,
    })
}

/// `format` with each value whole in its place. Widths are left out.
fn formatted(format: &str, values: &[Text]) -> Text {
    let mut values = values.iter();
    let parts = format.split("%%").map(|part| {
        let mut pieces = part.split('%');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            filled.extend(values.next().map(Text::as_str));
            filled += piece
                .split_once(|c: char| c.is_ascii_alphabetic())
                .map_or("", |it| it.1);
        }
        filled
    });
    parts.collect::<Vec<_>>().join("%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_print_what_awk_prints() {
        let fields = [("FS".to_owned(), "=".to_owned())];
        for (source, expected) in [
            (
                "!seen[NF]++ { split($0, a, \" \"); print a[2] }",
                "c\ny\n\n",
            ),
            (
                "NF > 1 { a[$1] } END { for (k in a) if (!(k in b)) print k }",
                "A\nB\n",
            ),
            ("{print $1}", "# c\nA\n\nB\n"),
            (
                "!/^#/ && NF { print $1 \"=\" ($2 == \"\" ? \"empty\" : \"set\") }",
                "A=set\nB=empty\n",
            ),
            (
                "$1 == \"A\" { print $2, length($2); exit } END { print NR }",
                "x y 3\n2\n",
            ),
            (
                "BEGIN { OFS = \"=\" } NF > 1 { $2 = \"*\" } 1",
                "# c\nA=*\n\nB=*\n",
            ),
            (
                "/=/ { sub(/=.*/, \"\"); printf \"%s;\", tolower($0) }",
                "a;b;",
            ),
            (
                "{ if (NR < 2) next; else if ($0 ~ \"A\") n++ } END { print(n + 1) }",
                "2\n",
            ),
            (
                "NR == 2 { print substr($0, 1, index($0, \"=\") - 1) }",
                "A\n",
            ),
        ] {
            let output = printed(source, &fields, "# c\nA=x y\n\nB=\n");
            assert_eq!(output.as_deref(), Some(expected), "{source}");
        }
    }

    #[test]
    fn what_is_not_followed_has_no_output() {
        let deep = "(".repeat(100_000);
        for source in [
            "{ print > \"f\" }",
            "{ print | \"x\" }",
            "{ while (1) x }",
            "{ for (;;) x }",
            "{ f($1) }",
            "{",
            &deep,
        ] {
            assert_eq!(printed(source, &[], "a\n"), None, "{source}");
        }
    }
}
