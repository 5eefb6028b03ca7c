//! The output of `explain` for people.

use super::{excerpt, situation};
use crate::cli::terminal::{ALLOWED, DENIED, FAINT, LOGGED, Palette, clip};
use crate::model::effect::{
    Effect, EffectKind, FilePath, Inference, Unknown, UnknownSource, VariableChange,
};
use crate::model::text::Partial;
use crate::verdict::{Finding, Judgement};

/// The width of the column that names an effect's kind.
const KIND_WIDTH: usize = 10;
const LONGEST_LINE: usize = 300;

pub(in crate::cli) fn render(command: &str, judgement: &Judgement, palette: Palette) -> String {
    let denial = judgement.denial.as_ref();
    let effects = (judgement.effects.iter())
        .zip(findings_by_effect(judgement))
        .map(|(effect, met)| describe(effect, &met, palette))
        .collect();
    let verdict = match denial.map(|denial| denial.lines()) {
        Some((cause, instead)) => format!("{}\n{instead}\n", palette.paint(DENIED, cause)),
        None => format!("{}\n", palette.paint(ALLOWED, "guard: allowed")),
    };
    let span = denial.and_then(|denial| denial.span.clone());
    let mut sections = vec![excerpt::render(command, span, palette), effects, verdict];
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// The rules that one effect met.
#[derive(Clone, Default)]
pub(super) struct Met<'a> {
    pub findings: Vec<&'a Finding>,
    /// The ids of those that an exception lets it through.
    pub excused: Vec<&'a str>,
}

/// The rules that each effect met, in the order of the effects.
pub(super) fn findings_by_effect(judgement: &Judgement) -> Vec<Met<'_>> {
    let mut by_effect = vec![Met::default(); judgement.effects.len()];
    for finding in &judgement.findings {
        if let Some(met) = by_effect.get_mut(finding.effect) {
            met.findings.push(finding);
        }
    }
    for (effect, rule) in &judgement.excuses {
        if let Some(met) = by_effect.get_mut(*effect) {
            met.excused.push(rule);
        }
    }
    by_effect
}

fn describe(effect: &Effect, met: &Met, palette: Palette) -> String {
    let shown = |text: &str| clip(&text.shown(), LONGEST_LINE);
    let mut notes = Vec::new();
    if let Some(Inference {
        taker, variable, ..
    }) = &effect.possible
    {
        let word = variable
            .as_ref()
            .map_or("a word".to_owned(), |name| format!("a value in ${name}"));
        notes.push((
            FAINT,
            format!("possible: {taker} gets {word} that guard cannot explain"),
        ));
    }
    if !effect.via.is_empty() {
        notes.push((FAINT, format!("via {}", effect.via.join(" > "))));
    }
    if let Some(source) = &effect.source {
        notes.push((FAINT, format!("depends on {}", origin(source))));
    }
    notes.extend(situation::text(effect).map(|facts| (FAINT, format!("where {facts}"))));
    notes.extend(
        met.excused
            .iter()
            .map(|rule| (LOGGED, format!("excused from {rule}"))),
    );
    notes.extend(met.findings.iter().map(|finding| match finding.denies {
        true if finding.asks => (DENIED, format!("needs approval under {}", finding.rule)),
        true => (DENIED, format!("denied by {}", finding.rule)),
        false => (LOGGED, format!("logged by {}", finding.rule)),
    }));

    let (kind, subject) = (kind_name(&effect.kind), shown(&summary(&effect.kind)));
    let mut lines = format!("{kind:KIND_WIDTH$}{subject}\n");
    for (style, note) in notes {
        lines += &format!(
            "{:KIND_WIDTH$}  {}\n",
            "",
            palette.paint(style, &shown(&note))
        );
    }
    lines
}

pub(super) fn kind_name(kind: &EffectKind) -> &'static str {
    match kind {
        EffectKind::Run { .. } => "run",
        EffectKind::Module { .. } => "module",
        EffectKind::Script { .. } => "script",
        EffectKind::Variable { .. } => "variable",
        EffectKind::Host { .. } => "host",
        EffectKind::Write { .. } | EffectKind::Fill { .. } => "write",
        EffectKind::Read { .. } => "read",
        EffectKind::Disclosure(_) => "secret",
        EffectKind::Push { .. } => "push",
        EffectKind::Sql { .. } => "sql",
        EffectKind::Tool { .. } => "tool",
        EffectKind::Unknown(_) => "unknown",
    }
}

/// What an effect is about, with `…` for each unknown part.
pub(super) fn summary(kind: &EffectKind) -> String {
    let text = match kind {
        EffectKind::Run { argv } => shell_words::join(argv),
        EffectKind::Module { name } | EffectKind::Tool { name } => name.clone(),
        EffectKind::Disclosure(disclosure) => disclosure.path().join(" -> "),
        EffectKind::Push { branch } => branch.clone(),
        EffectKind::Sql { statement } => statement.clone(),
        EffectKind::Host { host } => host.clone(),
        EffectKind::Script { path } => file(path),
        EffectKind::Write { path, whole_tree } | EffectKind::Read { path, whole_tree } => {
            match whole_tree {
                true => format!("{}, with all that it holds", file(path)),
                false => file(path),
            }
        }
        EffectKind::Fill { path } => format!("any files in {}", file(path)),
        EffectKind::Variable { name, change } => match change {
            VariableChange::Set => format!("sets {name}"),
            VariableChange::Unset => format!("unsets {name}"),
            VariableChange::Unexport => format!("stops exporting {name}"),
            VariableChange::Cleared => format!("clears {name}"),
        },
        EffectKind::Unknown(what) => match what {
            Unknown::Code => "the code to run".to_owned(),
            Unknown::Splice => "a value that is spliced into code".to_owned(),
            Unknown::Program => "the program to run".to_owned(),
            Unknown::Redirect => "where HTTP redirects lead".to_owned(),
            Unknown::Unreadable(form) => format!("code that guard does not read: {form}"),
            Unknown::Invalid(reason) => format!("invalid code: {reason}"),
            Unknown::Limit(limit) => format!("what lies past {limit}"),
        },
    };
    text.shown().into_owned()
}

fn file(path: &FilePath) -> String {
    match &path.resolved {
        Some(resolved) => format!("{} -> {resolved}", path.absolute),
        None => path.absolute.clone(),
    }
}

fn origin(source: &UnknownSource) -> String {
    match source {
        UnknownSource::Output(command) => format!("the output of `{command}`"),
        UnknownSource::Download(program) => format!("what {program} downloads"),
        UnknownSource::Variable(name) => format!("the variable {name}"),
        UnknownSource::File(path) => format!("the file {path}"),
        UnknownSource::Input => "standard input".to_owned(),
        UnknownSource::TooManyValues => "a value with too many possibilities".to_owned(),
        UnknownSource::Search => "a search that was cut short".to_owned(),
    }
}
