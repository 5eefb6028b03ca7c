//! HTML in which only this program's own literals are markup.

use std::fmt::{self, Display};

use crate::cli::terminal::escape;

/// Finished markup. [`html!`] is the way to make it.
#[derive(Default)]
pub(super) struct Html(pub String);

/// `format!` for markup: each value is text, unless it is already [`Html`].
/// Values are passed by position, since a name in the template would not be escaped.
macro_rules! html {
    ($template:literal $(, $value:expr)* $(,)?) => {
        // A template that comes out of `concat!` cannot capture a variable.
        Html(format!(concat!($template) $(, Content::markup(&$value))*))
    };
}
pub(super) use html;

/// What may stand in an element or a quoted attribute.
pub(super) trait Content {
    fn markup(&self) -> impl Display;
}

impl Content for Html {
    fn markup(&self) -> impl Display {
        &self.0
    }
}

impl Content for str {
    fn markup(&self) -> impl Display {
        Escaped(self)
    }
}

impl Content for String {
    fn markup(&self) -> impl Display {
        Escaped(self)
    }
}

impl<T: Content + ?Sized> Content for &T {
    fn markup(&self) -> impl Display {
        T::markup(self)
    }
}

impl<T: Content> Content for Option<T> {
    fn markup(&self) -> impl Display {
        fmt::from_fn(|f| self.iter().try_for_each(|content| content.markup().fmt(f)))
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            '\n' | '\t' => c.fmt(f),
            // What would hide or reorder text is spelt out.
            _ => f.write_str(&escape(c.encode_utf8(&mut [0; 4]))),
        })
    }
}
