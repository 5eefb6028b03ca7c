//! Expressions, and the patterns that are written like them.

use super::Reader;
use super::tokens::{Kind, Token, pattern_length, template_length};
use crate::inline::strings::unescape;
use crate::inline::tree::{Expr, Function, Operator};
use crate::model::action::Language;

fn literal(text: &str) -> Expr {
    match text.contains('\\') {
        true => Expr::text(&unescape(text, Language::JavaScript)),
        false => Expr::text(text),
    }
}

/// How tightly a binary operator binds.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "??" | "||" => 1,
        "&&" => 2,
        "|" | "^" | "&" => 3,
        "==" | "!=" | "===" | "!==" | "<" | ">" | "<=" | ">=" | "in" | "instanceof" => 4,
        "<<" | ">>" | ">>>" => 5,
        "+" | "-" => 6,
        "*" | "/" | "%" | "**" => 7,
        _ => return None,
    })
}

impl Reader<'_> {
    /// Expressions with commas between them.
    pub fn sequence(&mut self) -> Expr {
        let first = self.expression();
        if !self.is(",") {
            return first;
        }
        let mut parts = vec![first];
        while self.eat(",") {
            parts.push(self.expression());
        }
        Expr::Block(parts)
    }

    pub fn expression(&mut self) -> Expr {
        self.nested(|this| {
            let left = this.operation(0);
            match this.token.text {
                "?" if !matches!(this.peek().text, ":" | "," | ")" | "=") => this.choice(left),
                "=" => {
                    let is_element = this.previous.text == "]";
                    let target = if is_element { left.element() } else { left };
                    this.advance();
                    target.assign(this.expression(), false)
                }
                mark if this.token.kind == Kind::Mark && mark.ends_with('=') => {
                    this.advance();
                    let operator = Operator::spelt(mark.trim_end_matches('='));
                    left.augment(operator, this.expression())
                }
                _ => left,
            }
        })
    }

    fn choice(&mut self, test: Expr) -> Expr {
        self.advance();
        let yes = self.expression();
        self.expect(":");
        Expr::Choice([test, yes, self.expression()].into())
    }

    /// Operators that bind more tightly than `outer`, made flat so that a long chain is not a deep one.
    fn operation(&mut self, outer: u8) -> Expr {
        let first = self.unary();
        let mut applied = Vec::new();
        loop {
            self.skip_cast();
            let Some(level) = precedence(self.token.text).filter(|level| *level > outer) else {
                break;
            };
            let operator = Operator::spelt(self.advance().text);
            applied.push((operator, self.nested(|this| this.operation(level))));
        }
        match applied.is_empty() {
            true => first,
            false => Expr::Operation(self.wrapped(first).into(), applied),
        }
    }

    pub fn unary(&mut self) -> Expr {
        let operator = self.token.text;
        let finish: fn(Expr) -> Expr = match operator {
            "await" => |operand| operand,
            "new" if self.peek().text != "." => |made| match made {
                Expr::Name(_) => made.call(Vec::new()),
                called => called,
            },
            "delete" => |operand| Expr::Delete(operand.into()),
            "++" | "--" => |operand| operand.assign(Expr::Unknown, false),
            "-" => |operand| match operand {
                Expr::Number(number) => Expr::Number(number.saturating_neg()),
                other => Expr::Opaque(vec![other]),
            },
            "!" => Expr::negated,
            "~" | "+" | "typeof" | "void" => |operand| Expr::Opaque(vec![operand]),
            _ => return self.chain(),
        };
        self.advance();
        finish(self.nested(Self::unary))
    }

    /// A value with its members, calls and templates.
    fn chain(&mut self) -> Expr {
        let mut value = self.primary();
        loop {
            let (mark, is_beside) = (self.token.text, !self.token.starts_line);
            value = match mark {
                "." | "?." => {
                    self.advance();
                    if self.token.kind != Kind::Word {
                        continue;
                    }
                    Expr::Member(
                        self.wrapped(value).into(),
                        literal(self.advance().text).into(),
                    )
                }
                "[" => {
                    self.advance();
                    let member = Expr::Member(self.wrapped(value).into(), self.sequence().into());
                    self.expect("]");
                    member
                }
                "(" => {
                    self.advance();
                    self.wrapped(value).call(self.list(")", Self::item))
                }
                "`" => self.wrapped(value).call(vec![self.template()]),
                "++" | "--" if is_beside => {
                    self.advance();
                    return value.assign(Expr::Unknown, false);
                }
                "!" if is_beside && self.eat("!") => value,
                "<" if self.skip_type_arguments() => value,
                _ => return value,
            };
        }
    }

    pub fn primary(&mut self) -> Expr {
        let Token { kind, text, .. } = self.token;
        match (kind, text) {
            (Kind::Word, _) => self.word(),
            (Kind::String, quoted) => {
                self.advance();
                literal(&quoted[1..quoted.len() - 1])
            }
            (Kind::Number, _) => (self.advance().text.parse()).map_or(Expr::Unknown, Expr::Number),
            (_, "`") => self.template(),
            (_, "/" | "/=") => {
                let start = self.token.start();
                let length = pattern_length(&self.source[start..]).unwrap_or_else(|line| {
                    self.note_invalid();
                    line
                });
                self.resume_at(start + length);
                Expr::Unknown
            }
            _ if self.eat("(") => self.parenthesised(),
            _ if self.eat("[") => Expr::List(self.list("]", Self::item)),
            _ if self.eat("{") => Expr::Map(self.list("}", Self::property)),
            (_, "<") if self.skip_type_arguments() => self.nested(Self::primary),
            _ => {
                self.note_invalid();
                Expr::Unknown
            }
        }
    }

    fn word(&mut self) -> Expr {
        let word = self.advance().text;
        match word {
            _ if self.eat("=>") => self.arrow(vec![Expr::name(word)]),
            "true" => Expr::Number(1),
            "false" | "null" | "undefined" => Expr::Nothing,
            "this" => Expr::name("self"),
            "function" => self.named_function().1,
            "class" => self.class(),
            "async" if self.starts_function() => self.nested(Self::primary),
            "yield" if !self.is_closed() && !self.ends_statement() && !self.is(",") => {
                self.eat("*");
                Expr::Opaque(vec![self.expression()])
            }
            "import" if self.is(".") => Expr::Unknown,
            _ if word.contains('\\') => Expr::Name(unescape(word, Language::JavaScript)),
            _ => Expr::name(word),
        }
    }

    fn starts_function(&self) -> bool {
        matches!(self.token.text, "function" | "(" | "<")
            || self.token.is_word_beside() && self.peek().text == "=>"
    }

    fn resume_at(&mut self, end: usize) {
        self.previous = self.token;
        self.token = Token::after(self.source, end);
    }

    fn template(&mut self) -> Expr {
        let mut parts = Vec::new();
        loop {
            let rest = &self.source[self.token.end..];
            let Some(length) = template_length(rest) else {
                self.note_invalid();
                self.resume_at(self.source.len());
                break;
            };
            parts.push(literal(&rest[..length]));
            let is_last = rest[length..].starts_with('`');
            self.resume_at(self.token.end + length + if is_last { 1 } else { 2 });
            if is_last {
                break;
            }
            parts.push(self.sequence());
            if !self.is("}") {
                self.note_invalid();
                break;
            }
        }
        Expr::joined(parts)
    }

    /// An argument, an element or a parameter.
    pub fn item(&mut self) -> Expr {
        self.skip_modifiers();
        let is_spread = self.eat("...");
        let mut item = self.expression();
        if self.skip_annotation() && self.eat("=") {
            item = item.assign(self.expression(), false);
        }
        if is_spread {
            Expr::Spread(item.into())
        } else {
            item
        }
    }

    fn parenthesised(&mut self) -> Expr {
        let items = self.list(")", Self::item);
        match self.eat("=>") || self.skip_result_and_arrow() {
            true => self.arrow(items),
            false => Expr::sequence(items),
        }
    }

    fn arrow(&mut self, parameters: Vec<Expr>) -> Expr {
        let body = match self.is("{") {
            true => self.statement(),
            false => Expr::Return(self.expression().into()),
        };
        self.function(parameters, body, true)
    }

    /// What follows `function`.
    pub fn named_function(&mut self) -> (Expr, Expr) {
        self.eat("*");
        let is_named = self.token.kind == Kind::Word;
        let name = if is_named { self.advance().text } else { "" };
        (Expr::name(name), self.parameters_and_body(true))
    }

    fn parameters_and_body(&mut self, needs_mention: bool) -> Expr {
        self.skip_type_parameters();
        self.expect("(");
        let parameters = self.list(")", Self::item);
        self.skip_annotation();
        // An overload or an abstract method has no body.
        let body = if self.is("{") {
            self.statement()
        } else {
            Expr::Unknown
        };
        self.function(parameters, body, needs_mention)
    }

    fn function(&self, parameters: Vec<Expr>, body: Expr, needs_mention: bool) -> Expr {
        // What calls a function that is cut short has been cut off too.
        let is_cut = self.token.kind == Kind::End && self.problem.is_some();
        Expr::Function(Box::new(Function {
            parameters,
            body,
            needs_mention: needs_mention && !is_cut,
        }))
    }

    /// A member of an object, a pattern or a class. `None` for a value is a member without one.
    pub fn member(&mut self) -> (Expr, Option<Expr>) {
        while matches!(self.token.text, "get" | "set" | "async" | "static") && self.has_key_next() {
            self.advance();
        }
        self.eat("*");
        let kind = self.token.kind;
        let key = match kind {
            Kind::Word => literal(self.advance().text),
            _ if self.eat("[") => Expr::sequence(self.list("]", Self::item)),
            _ => self.primary(),
        };
        if self.is("?") && matches!(self.peek().text, "(" | "<") {
            self.advance();
        }
        let is_method = matches!(self.token.text, "(" | "<");
        (key, is_method.then(|| self.parameters_and_body(false)))
    }

    pub fn has_key_next(&self) -> bool {
        let next = self.peek();
        !matches!(next.kind, Kind::Mark | Kind::End) || matches!(next.text, "[" | "*")
    }

    fn property(&mut self) -> Expr {
        if self.eat("...") {
            return Expr::Spread(self.expression().into());
        }
        let (key, method) = self.member();
        let value = match (method, &key) {
            (Some(method), _) => method,
            _ if self.eat(":") => self.expression(),
            (_, Expr::Text(name)) if self.eat("=") => {
                Expr::name(name).assign(self.expression(), true)
            }
            (_, Expr::Text(name)) => Expr::name(name),
            _ => Expr::Unknown,
        };
        key.pair(value)
    }
}
