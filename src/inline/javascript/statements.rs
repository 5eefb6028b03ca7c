//! Statements, classes and imports.

use super::Reader;
use super::tokens::Kind;
use crate::inline::tree::Expr;

impl Reader<'_> {
    /// The statements up to a closing bracket, with imports and functions first.
    pub fn statements(&mut self) -> Expr {
        let (mut hoisted, mut others) = (Vec::new(), Vec::new());
        self.until_closed(|this| {
            if this.is("export") && !matches!(this.peek().text, "{" | "*" | "type" | "=") {
                this.advance();
                if this.eat("default") && this.is("{") {
                    return others.push(this.expression());
                }
            }
            let is_hoisted = match this.token.text {
                "function" => true,
                "async" => this.peek().text == "function",
                _ => this.starts_import(),
            };
            if is_hoisted {
                &mut hoisted
            } else {
                &mut others
            }
            .push(this.statement());
        });
        others.splice(..0, hoisted);
        Expr::Block(others)
    }

    pub fn statement(&mut self) -> Expr {
        self.nested(|this| this.compound().unwrap_or_else(|| this.simple()))
    }

    /// A statement that needs no semicolon.
    fn compound(&mut self) -> Option<Expr> {
        if self.is("async") && self.peek().text == "function"
            || self.is("abstract") && self.peek().text == "class"
        {
            self.advance();
        }
        let keyword = self.token.text;
        let read: fn(&mut Self) -> Expr = match keyword {
            ";" => |_| Expr::Unknown,
            "{" => |this| {
                let body = this.statements();
                this.expect("}");
                body
            },
            "function" => |this| {
                let (name, function) = this.named_function();
                name.assign(function, true)
            },
            "class" => Self::class,
            "@" => |this| {
                let decorator = this.unary();
                let _ = this.eat("export") && this.eat("default");
                Expr::Block(vec![decorator, this.statement()])
            },
            "if" => Self::if_chain,
            "for" => Self::for_loop,
            "while" | "with" => |this| Expr::Branches(vec![this.condition(), this.statement()]),
            "do" => |this| {
                let body = this.statement();
                this.expect("while");
                Expr::Block(vec![body, this.condition()])
            },
            "try" => Self::attempt,
            "switch" => Self::switch,
            _ if self.starts_namespace() => Self::statement,
            "const" | "return" => return None,
            _ if self.token.kind == Kind::Word && self.peek().text == ":" => {
                self.advance();
                Self::statement
            }
            _ => return None,
        };
        self.advance();
        Some(read(self))
    }

    fn simple(&mut self) -> Expr {
        let keyword = self.token.text;
        let statement = match keyword {
            _ if self.starts_declaration() => Expr::Opaque(self.declarations()),
            "return" | "throw" | "break" | "continue" => {
                self.advance();
                let value = if self.ends_statement() {
                    Expr::Unknown
                } else {
                    self.sequence()
                };
                match keyword {
                    "return" => Expr::Return(value.into()),
                    "throw" => Expr::Raise(vec![value]),
                    _ => Expr::Unknown,
                }
            }
            _ if self.is("export") || self.starts_import() => self.import(),
            _ if self.skip_type_declaration() => return Expr::Unknown,
            _ => self.sequence(),
        };
        if !self.ends_statement() {
            self.note_invalid();
        }
        self.eat(";");
        statement
    }

    pub fn ends_statement(&self) -> bool {
        self.token.starts_line || matches!(self.token.text, ";" | "}" | "")
    }

    fn starts_declaration(&self) -> bool {
        match self.token.text {
            "const" => self.peek().text != "enum",
            "var" => true,
            "let" => self.peek().kind == Kind::Word || matches!(self.peek().text, "[" | "{"),
            "using" => self.peek().is_word_beside(),
            _ => false,
        }
    }

    fn declarations(&mut self) -> Vec<Expr> {
        let mut declarations = Vec::with_capacity(1);
        while declarations.is_empty() || self.is(",") {
            self.advance();
            let target = self.nested(Self::primary);
            self.skip_annotation();
            let value = if self.eat("=") {
                self.expression()
            } else {
                Expr::Unknown
            };
            declarations.push(target.assign(value, true));
        }
        declarations
    }

    fn condition(&mut self) -> Expr {
        self.expect("(");
        Expr::sequence(self.list(")", Self::item))
    }

    /// `if` with every `else if` after it, made flat so that a long chain is not a deep one.
    fn if_chain(&mut self) -> Expr {
        let mut branches = vec![self.condition(), self.statement()];
        while self.eat("else") {
            let goes_on = self.eat("if");
            branches.extend(goes_on.then(|| self.condition()));
            branches.push(self.statement());
            if !goes_on {
                break;
            }
        }
        Expr::Branches(branches)
    }

    fn for_loop(&mut self) -> Expr {
        self.eat("await");
        self.expect("(");
        let first = match self.token.text {
            ";" => Expr::Unknown,
            _ if self.starts_declaration() => Expr::sequence(self.declarations()),
            _ if self.peek().text == "in" => self.primary(),
            _ => self.sequence(),
        };
        let relation = self.token.text;
        let mut parts = Vec::new();
        while parts.len() < 2 && !self.is_closed() {
            self.advance();
            let is_absent = self.is(";") || self.is_closed();
            parts.push(if is_absent {
                Expr::Unknown
            } else {
                self.sequence()
            });
        }
        self.expect(")");
        let (mut items, body) = (Expr::sequence(parts), self.statement());
        if relation == "in" {
            items = Expr::name("Object").member("keys").call(vec![items]);
        }
        Expr::Branches(match first {
            // The counter changes before the body is read, so that it stands for every turn.
            first if relation == ";" => vec![first, items, body],
            Expr::Assign { target, .. } => vec![Expr::For([*target, items, body].into())],
            target => vec![Expr::For([target, items, body].into())],
        })
    }

    fn attempt(&mut self) -> Expr {
        let mut parts = vec![self.statement()];
        if self.eat("catch") {
            let caught = self
                .is("(")
                .then(|| self.condition().assign(Expr::Unknown, true));
            parts.push(Expr::Block(
                caught.into_iter().chain([self.statement()]).collect(),
            ));
        }
        parts.extend(self.eat("finally").then(|| self.statement()));
        Expr::Branches(parts)
    }

    fn switch(&mut self) -> Expr {
        let mut cases = vec![vec![self.condition()]];
        self.expect("{");
        self.until_closed(|this| {
            if matches!(this.token.text, "case" | "default") {
                let has_test = this.advance().text == "case";
                cases.push(Vec::from_iter(has_test.then(|| this.sequence())));
                this.expect(":");
            } else if let Some(case) = cases.last_mut() {
                case.push(this.statement());
            }
        });
        self.expect("}");
        Expr::Branches(cases.into_iter().map(Expr::Block).collect())
    }

    /// What follows `class`.
    pub fn class(&mut self) -> Expr {
        let is_named = self.token.kind == Kind::Word && !self.is("extends");
        let name = if is_named { self.advance().text } else { "" };
        self.skip_type_parameters();
        let mut members = Vec::from_iter(self.eat("extends").then(|| self.nested(Self::unary)));
        self.skip_interfaces();
        self.expect("{");
        self.until_closed(|this| members.push(this.nested(Self::class_member)));
        self.expect("}");
        Expr::class(name, members)
    }

    fn class_member(&mut self) -> Expr {
        self.skip_modifiers();
        if self.eat("@") {
            return self.unary();
        }
        if self.is(";") || self.is("static") && self.peek().text == "{" {
            self.eat("static");
            return self.statement();
        }
        let (key, method) = self.member();
        let value = method.unwrap_or_else(|| {
            self.skip_annotation();
            if self.eat("=") {
                self.expression()
            } else {
                Expr::Unknown
            }
        });
        Expr::Member(Expr::name("self").into(), key.into()).assign(value, false)
    }

    fn starts_import(&self) -> bool {
        self.is("import") && !matches!(self.peek().text, "(" | ".")
    }

    /// An import or a list of exports, as the assignment from `require` that it amounts to.
    fn import(&mut self) -> Expr {
        let is_export = self.advance().text == "export";
        if is_export && self.is("type") && self.skip_type_declaration() {
            return Expr::Unknown;
        }
        // TypeScript erases an import of types.
        let is_erased =
            self.is("type") && !matches!(self.peek().text, "," | "from" | "=") && self.eat("type");
        let mut targets = Vec::new();
        while targets.len() < 2 && self.token.kind != Kind::String {
            if self.eat("*") && !self.eat("as") || self.is("=") {
                break;
            }
            targets.push(match self.eat("{") {
                true => Expr::Map(self.list("}", Self::imported_name)),
                false => Expr::name(self.advance().text),
            });
            if !self.eat(",") {
                break;
            }
        }
        let module = if self.eat("=") {
            self.expression()
        } else if self.eat("from") || self.token.kind == Kind::String && !is_export {
            Expr::name("import").call(vec![self.primary()])
        } else {
            return Expr::Opaque(targets);
        };
        if matches!(self.token.text, "with" | "assert") && self.peek().text == "{" {
            self.advance();
            self.skip_group();
        }
        match (is_erased, is_export) {
            (true, _) => Expr::Unknown,
            (_, true) => module,
            _ => (targets.into_iter()).fold(module, |value, target| target.assign(value, true)),
        }
    }

    fn imported_name(&mut self) -> Expr {
        if self.is("type") && !matches!(self.peek().text, "," | "}" | "as") {
            self.advance();
        }
        let name = self.advance().text;
        let alias = if self.eat("as") {
            self.advance().text
        } else {
            name
        };
        Expr::text(name).pair(Expr::name(alias))
    }
}
