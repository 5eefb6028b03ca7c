//! A table whose rows open to show their examples.

use super::markup::{Content, Html, html};
use super::{breakdown, percent};
use crate::cli::report::findings::{Example, Row, TOP_ROWS, grouped};
use crate::cli::report::record::Outcome;

/// The rows that show before "more" is opened.
const FIRST_ROWS: usize = 8;

pub(super) struct Table<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub hint: &'a str,
    pub rows: Vec<&'a Row<'a>>,
    /// The names to mark as noisy.
    pub noisy: &'a [&'a str],
}

impl Table<'_> {
    pub(super) fn render(&self) -> Html {
        let most = self.rows.iter().map(|row| row.counts.calls).max();
        let mut rows =
            (self.rows.iter().take(TOP_ROWS)).map(|row| self.row(row, most.unwrap_or(0)));
        let first = Html::from_iter(rows.by_ref().take(FIRST_ROWS));
        let unlisted = (self.rows.len() > TOP_ROWS).then(|| {
            let more = grouped((self.rows.len() - TOP_ROWS) as u64);
            html!(
                r#"<p class="hint"><code>guard report --json</code> lists {} more.</p>"#,
                more
            )
        });
        let more = (rows.len() > 0).then(|| {
            html!(
                r#"<details class="more"><summary>{} more</summary>{}{}</details>"#,
                rows.len().to_string(),
                Html::from_iter(rows),
                unlisted,
            )
        });
        html!(
            "<section id=\"{}\"><h2>{} <small>{}</small></h2><p class=\"hint\">{}</p>\n{}{}</section>\n",
            self.id,
            self.title,
            grouped(self.rows.len() as u64),
            self.hint,
            first,
            more.or(self
                .rows
                .is_empty()
                .then(|| html!(r#"<p class="none">None</p>"#))),
        )
    }

    fn row(&self, row: &Row, most: u64) -> Html {
        let counts = &row.counts;
        let outcomes = Outcome::NOTABLE.into_iter().chain([Outcome::Allowed]);
        let pieces = outcomes.filter(|&it| counts.of(it) > 0).map(|it| {
            html!(
                r#"<i class="{}" style="width:{}"></i>"#,
                it.name(),
                percent(counts.of(it), most)
            )
        });
        let strictest = Outcome::NOTABLE.into_iter().find(|&it| counts.of(it) > 0);
        let strictest = strictest.map(|it| {
            html!(
                r#"<span class="{}">{} {}</span>"#,
                it.name(),
                grouped(counts.of(it)),
                it.name()
            )
        });
        let is_noisy = self.noisy.contains(&row.name.as_str());
        html!(
            r#"<details class="row"><summary><span class="name"><bdi>{}</bdi>{}</span><span class="worst">{}</span><span class="bar">{}</span><b>{}</b></summary>
<div class="behind"><p class="hint">{}.<br>First {}, last {}.</p>{}</div></details>
"#,
            row.name,
            is_noisy.then(|| html!(" <mark>noisy</mark>")),
            strictest,
            Html::from_iter(pieces),
            grouped(counts.calls),
            breakdown(counts),
            minute(&row.first),
            minute(&row.last),
            Html::from_iter(row.examples.iter().map(example)),
        )
    }
}

fn example(example: &Example) -> Html {
    let who = [
        example.agent,
        example.user,
        example.machine,
        example.directory,
    ];
    let who = who
        .into_iter()
        .flatten()
        .map(|it| html!(" · <bdi>{}</bdi>", it));
    html!(
        r#"<figure class="{}"><pre>{}</pre><figcaption><p><b>{}{}</b>{}{}{}</p><p class="hint">{}{}{} · <bdi>{}:{}</bdi>{}</p></figcaption></figure>"#,
        example.outcome.name(),
        example.command,
        example.observed.then_some("would be "),
        example.outcome.name(),
        (example.count > 1).then(|| format!(" {} times", grouped(example.count))),
        example.rule.map(|rule| html!(" by <bdi>{}</bdi>", rule)),
        (example.cause.as_ref()).map(|cause| html!(": <bdi>{}</bdi>", cause)),
        (example.count > 1).then_some("First "),
        minute(&example.time),
        Html::from_iter(who),
        example.file,
        example.line.to_string(),
        example
            .source
            .map(|source| html!(" · rule in <bdi>{}</bdi>", source)),
    )
}

fn minute(timestamp: &str) -> String {
    timestamp.replace('T', " ").chars().take(16).collect()
}
