//! Working lazy text out, which is when files are read and filters run.

use super::Files;
use crate::glob::walk::Extent;
use crate::limits::Limit;
use crate::model::effect::{FilePath, Unknown};
use crate::model::path;
use crate::model::text::{
    NAME, OVERFLOW, Partial, Text, UNKNOWN, has_secret, is_hole, with_secrets,
};
use crate::shell::values::veils::Behind;
use crate::shell::values::{Lazy, Origin, choices};

/// What the text is for, and what settling it came across.
#[derive(Default)]
pub struct Settling {
    /// Code leaves out a file that is missing, as running it would fail, and takes the start of a large one.
    pub(super) is_code: bool,
    skips_disk: bool,
    /// The files that code was made from.
    pub scripts: Vec<FilePath>,
    pub read_disk: bool,
    /// Whether a script is missing or cut, so that what the code prints is not all known.
    pub lacks_script: bool,
    /// Why a file's content may be other than it is given here.
    pub unread: Vec<Unknown>,
    depth: usize,
}

impl Settling {
    pub fn for_code() -> Self {
        Self {
            is_code: true,
            ..Self::default()
        }
    }

    /// Every file on disk counts as empty.
    pub fn without_disk() -> Self {
        Self {
            skips_disk: true,
            ..Self::default()
        }
    }
}

impl Files<'_, '_> {
    /// The possible values of lazy text.
    pub fn settle(&mut self, lazy: &str, settling: &mut Settling) -> Vec<Text> {
        if lazy.is_known() {
            return vec![lazy.to_owned()];
        }
        let mut values = vec![Text::new()];
        for piece in lazy.split_inclusive(is_hole) {
            let hole = piece.chars().next_back().filter(|&c| is_hole(c));
            let known = piece.strip_suffix(is_hole).unwrap_or(piece);
            values.iter_mut().for_each(|value| value.push_str(known));
            let fillings = hole.map_or_else(|| vec![Text::new()], |hole| self.fill(hole, settling));
            let size = known.len() + fillings.iter().map(String::len).sum::<usize>();
            if !self.budget.text(size * values.len()) || !self.budget.steps(1) {
                return vec![UNKNOWN.to_string()];
            }
            choices::append_each(&mut values, fillings, |value, filling| {
                value.push_str(&filling)
            });
        }
        values
    }

    fn fill(&mut self, hole: char, settling: &mut Settling) -> Vec<Text> {
        let Some(lazy) = self.values.lazy(hole) else {
            return vec![
                self.fill_from_disk(hole, settling)
                    .unwrap_or_else(|| hole.into()),
            ];
        };
        if settling.depth >= Limit::Filters.most() {
            let secrets = self.values.veils.holding(self.values.veils.marks_of(hole));
            return vec![with_secrets(OVERFLOW, [secrets])];
        }
        settling.depth += 1;
        let fillings = match lazy {
            Lazy::OneOf(texts) => {
                choices::collect(texts.iter().flat_map(|text| self.settle(text, settling)))
            }
            Lazy::Transformed {
                input,
                transform,
                argv,
            } => choices::collect(self.inputs(&input, settling).iter().map(|input| {
                if has_secret(input) {
                    let program = argv.first().map_or("", |it| path::base_name(it));
                    let output = self.values.veils.filtered(input, &*transform, program);
                    self.budget.steps(self.values.veils.take_work());
                    return output;
                }
                let output = input.is_known().then(|| transform(input)).flatten();
                output.unwrap_or_else(|| {
                    self.values
                        .made_from(Origin::Output(argv.clone()), input)
                        .into()
                })
            })),
            Lazy::Edited { input, edit } => {
                choices::collect(self.inputs(&input, settling).into_iter().map(|old| {
                    match old.is_known().then(|| edit(&old)) {
                        Some(Ok(new)) => return new,
                        Some(Err(why)) => settling.unread.push(why),
                        None => settling
                            .unread
                            .push(Unknown::Unreadable("an edit of unknown text".into())),
                    }
                    old
                }))
            }
        };
        settling.depth -= 1;
        fillings
    }

    fn inputs(&mut self, lazy: &str, settling: &mut Settling) -> Vec<Text> {
        let inputs = self.settle(lazy, settling);
        self.budget
            .steps(inputs.iter().map(|input| 32 + input.len() / 64).sum());
        inputs
    }

    fn fill_from_disk(&mut self, hole: char, settling: &mut Settling) -> Option<Text> {
        if let Some(Behind::File(path)) = self.values.veils.behind(hole) {
            let text = (!settling.skips_disk).then(|| self.veiled(hole, &path, settling));
            return Some(text.unwrap_or_default());
        }
        let (written, joined) = self.file_behind(&hole.to_string())?;
        if settling.skips_disk {
            return Some(Text::new());
        }
        let content = self.disk.read(&joined, self.budget);
        if settling.is_code {
            settling.scripts.push(self.path_at(&written, &joined, true));
            settling.lacks_script |= !matches!(content, Some((_, Extent::Complete)));
            if self.disk.kind(&joined).is_none() {
                return Some(Text::new());
            }
        }
        settling.read_disk = true;
        match content? {
            (whole, Extent::Complete) => Some(whole.to_string()),
            (start, Extent::Cut) if settling.is_code => {
                settling.unread.push(Unknown::Limit(Limit::Size));
                Some(start[..start.rfind('\n').map_or(0, |end| end + 1)].to_owned())
            }
            (_, Extent::Cut) => None,
        }
    }

    /// The file whose content `text` is, as written and joined. One that lies elsewhere has a
    /// path that nothing is read from, and none once its content has come here.
    pub fn file_behind(&self, text: &str) -> Option<(Text, Text)> {
        match self.values.sole_origin(text)? {
            Origin::Disk { written, path } => Some((written.clone(), path.clone())),
            Origin::Elsewhere(written) if self.state.elsewhere => Some((
                written.clone(),
                format!("{NAME}{}", path::absolute("/", written)),
            )),
            _ => None,
        }
    }
}
