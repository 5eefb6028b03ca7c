//! Skipping what TypeScript erases. Nothing is skipped where JavaScript would have a meaning.

use super::Reader;
use super::tokens::Kind;

/// How many tokens are read to tell a type from a comparison or a choice.
const LOOKAHEAD: usize = 64;

impl Reader<'_> {
    /// Skips `?: Type` after a name, and says whether there was a type.
    pub fn skip_annotation(&mut self) -> bool {
        let _ = self.eat("?") || self.eat("!");
        let has_type = self.eat(":");
        if has_type {
            self.skip_type(usize::MAX);
        }
        has_type
    }

    pub fn skip_cast(&mut self) {
        while matches!(self.token.text, "as" | "satisfies") && !self.token.starts_line {
            self.advance();
            self.skip_type(usize::MAX);
        }
    }

    pub fn skip_modifiers(&mut self) {
        while matches!(
            self.token.text,
            "public"
                | "private"
                | "protected"
                | "readonly"
                | "override"
                | "abstract"
                | "declare"
                | "static"
        ) && self.peek().is_word_beside()
            && !matches!(self.peek().text, "in" | "instanceof")
        {
            self.advance();
        }
    }

    /// Skips `: Type =>` after an arrow function's parameters, if that is what follows.
    pub fn skip_result_and_arrow(&mut self) -> bool {
        self.is(":")
            && self.tentatively(|this| {
                this.advance();
                this.skip_type(LOOKAHEAD);
                this.eat("=>")
            })
    }

    /// Skips the `<Type>` of a call, if that is what follows.
    pub fn skip_type_arguments(&mut self) -> bool {
        self.tentatively(|this| {
            let mut open = 0_usize;
            for _ in 0..LOOKAHEAD {
                let token = this.advance();
                match token.text {
                    "<" => open += 1,
                    ">" | ">>" | ">>>" if open <= token.text.len() => {
                        return open == token.text.len() && matches!(this.token.text, "(" | "`");
                    }
                    ">" | ">>" | ">>>" => open -= token.text.len(),
                    "," | "." | "|" | "&" | "[" | "]" | "{" | "}" | ":" | ";" | "?" => {}
                    _ if matches!(token.kind, Kind::Mark | Kind::End) => break,
                    _ => {}
                }
            }
            false
        })
    }

    pub fn skip_type_parameters(&mut self) {
        if self.is("<") {
            self.skip_brackets(usize::MAX);
        }
    }

    /// Skips what stands between a class's parent and its body.
    pub fn skip_interfaces(&mut self) {
        self.skip_type_parameters();
        while self.eat("implements") || self.eat("extends") || self.eat(",") {
            self.skip_type(usize::MAX);
        }
    }

    /// Goes to the last word of `namespace Name`, if that is what follows.
    pub fn starts_namespace(&mut self) -> bool {
        matches!(self.token.text, "namespace" | "module")
            && self.peek().is_word_beside()
            && self.tentatively(|this| {
                this.advance();
                this.peek().text == "{"
            })
    }

    /// Skips a `type`, an `interface` or an `enum`, or the word `declare`.
    pub fn skip_type_declaration(&mut self) -> bool {
        let keyword = self.token.text;
        let is_declaration = matches!(keyword, "type" | "interface" | "enum" | "declare" | "const")
            && self.peek().is_word_beside()
            && !matches!(self.peek().text, "in" | "instanceof");
        if is_declaration {
            self.advance();
        }
        if is_declaration && !matches!(keyword, "declare" | "const") {
            self.advance();
            self.skip_interfaces();
            self.eat("=");
            self.skip_type(usize::MAX);
        }
        is_declaration
    }

    fn tentatively(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = (self.previous, self.token);
        let is_kept = read(self);
        if !is_kept {
            (self.previous, self.token) = before;
        }
        is_kept
    }

    /// Skips operands and what joins them: at most `most`, each of at most as many tokens.
    fn skip_type(&mut self, most: usize) {
        let mut conditions = 0_usize;
        for _ in 0..most {
            while matches!(
                self.token.text,
                "|" | "&"
                    | "-"
                    | "import"
                    | "typeof"
                    | "keyof"
                    | "readonly"
                    | "new"
                    | "infer"
                    | "unique"
            ) {
                self.advance();
            }
            self.skip_type_parameters();
            let may_be_parameters = self.is("(");
            self.skip_brackets(most);
            while matches!(self.token.text, "[" | "<") && !self.token.starts_line {
                self.skip_brackets(most);
            }
            match self.token.text {
                "." | "|" | "&" => {}
                "=>" if may_be_parameters => {}
                "is" if !self.token.starts_line => {}
                "extends" => conditions += 1,
                "?" if conditions > 0 => {}
                ":" if conditions > 0 => conditions -= 1,
                _ => return,
            }
            self.advance();
        }
    }

    /// Skips one token or template, or brackets of any kind with at most `most` tokens between them.
    fn skip_brackets(&mut self, most: usize) {
        let (mut open, mut in_template) = (0_usize, false);
        for _ in 0..most {
            if self.token.kind == Kind::End || open == 0 && !in_template && self.is_closed() {
                return;
            }
            match self.advance().text {
                "`" => in_template = !in_template,
                "(" | "[" | "{" | "<" => open += 1,
                closing @ (")" | "]" | "}" | ">" | ">>" | ">>>") => {
                    open = open.saturating_sub(closing.len());
                }
                _ => {}
            }
            if open == 0 && !in_template {
                return;
            }
        }
    }
}
