//! The report as one page. It has no script, and its policy lets it load nothing.

mod chart;
mod markup;
mod table;

use super::findings::{NOISY_CALLS, Report, Row, TRIES, grouped, share};
use super::record::Outcome;
use super::tally::Counts;
use super::totals::Totals;
use crate::cli::terminal::count;
use markup::{Content, Html, html};
use table::Table;

pub(super) fn render(report: &Report, totals: &Totals) -> String {
    let title = format!(
        "{} {}",
        count(grouped(report.counts.calls), "call"),
        report.period().unwrap_or_default()
    );
    let notes = report.observation().into_iter().chain(report.notes.clone());
    let page = html!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>guard report: {}</title>
<style>{}</style></head>
<body><header><p>guard report</p><h1>{}</h1></header>
<main><div class="tiles">{}</div>
<ul class="notes">{}</ul>
{}<div class="tables">{}</div></main>
<footer>Open a row to see examples. They are redacted as the log is, by appearance, so look before you share this page. Times are in UTC.</footer>
</body></html>
"#,
        title,
        Html(include_str!("page.css").to_owned()),
        title,
        tiles(&report.counts),
        Html::from_iter(notes.map(|note| html!("<li>{}</li>", note))),
        chart::render(totals),
        tables(report),
    );
    page.0
}

fn tiles(counts: &Counts) -> Html {
    let tile = |(outcome, table): (Outcome, &str)| {
        html!(
            r##"<a class="{}" href="#{}"><span>{}</span><b>{}</b><small>{} of calls</small></a>"##,
            outcome.name(),
            table,
            outcome.name(),
            grouped(counts.of(outcome)),
            share(counts.of(outcome), counts.calls),
        )
    };
    let tiles = [
        (Outcome::Denied, "rules"),
        (Outcome::Asked, "rules"),
        (Outcome::Excused, "exceptions"),
        (Outcome::Logged, "rules"),
        (Outcome::Allowed, "agents"),
    ];
    tiles.into_iter().map(tile).collect()
}

fn tables(report: &Report) -> Html {
    let table = |id, title, hint: &str, rows: Vec<&Row>| {
        let noisy = if id == "rules" {
            &report.noisy[..]
        } else {
            &[]
        };
        Table {
            id,
            title,
            hint,
            rows,
            noisy,
        }
        .render()
    };
    let optional = |id, title, hint, rows: &[Row]| match rows {
        [] => Html::default(),
        _ => table(id, title, hint, rows.iter().collect()),
    };
    let noisy =
        format!("A noisy rule fired at least {NOISY_CALLS} times, on 1% of the calls or more.");
    let tries = format!(
        "Denied {TRIES} times or more. The agent may be stuck, or looking for a way round."
    );
    Html::from_iter([
        table("rules", "Rules", &noisy, report.rules.iter().collect()),
        table(
            "hosts",
            "Hosts",
            "The calls that would surely contact each, by their verdict.",
            report.hosts.iter().collect(),
        ),
        table(
            "sessions",
            "Sessions that kept trying",
            &tries,
            report.sessions.iter().collect(),
        ),
        table(
            "days",
            "Days",
            "The latest first.",
            report.days.iter().rev().collect(),
        ),
        table(
            "exceptions",
            "Exceptions in use",
            "The rules that an exception excused.",
            report.exceptions.iter().collect(),
        ),
        never_fired(report.never_fired.as_deref()),
        table(
            "agents",
            "Agents",
            "As the hook's --agent names them.",
            report.agents.iter().collect(),
        ),
        optional("users", "Users", "Whom the hook ran as.", &report.users),
        optional(
            "machines",
            "Machines",
            "Where the hook ran.",
            &report.machines,
        ),
        optional(
            "policies",
            "Policies",
            "By digest, the most recently used first.",
            &report.policies,
        ),
        optional(
            "limits",
            "Limits passed",
            "Where guard gave up on a part of a call.",
            &report.gave_up,
        ),
    ])
}

fn never_fired(rules: Option<&[&str]>) -> Html {
    let list = match rules {
        None => html!(
            r#"<p class="none">Name the logs' policy with <code>--policy</code> to see them.</p>"#
        ),
        Some([]) => html!(r#"<p class="none">None</p>"#),
        Some(rules) => {
            let items = rules
                .iter()
                .map(|rule| html!("<li><bdi>{}</bdi></li>", rule));
            html!(r#"<ul class="names">{}</ul>"#, Html::from_iter(items))
        }
    };
    html!(
        r#"<section id="unused"><h2>Rules that never fired <small>{}</small></h2><p class="hint">No record names them. Either nobody tried, or they miss their target.</p>{}</section>"#,
        rules.map(|rules| rules.len().to_string()),
        list,
    )
}

/// `12 calls: 2 denied, 10 allowed`.
fn breakdown(counts: &Counts) -> String {
    let outcomes = Outcome::NOTABLE.into_iter().chain([Outcome::Allowed]);
    let present = outcomes.filter(|&it| counts.of(it) > 0);
    let parts =
        Vec::from_iter(present.map(|it| format!("{} {}", grouped(counts.of(it)), it.name())));
    let calls = count(grouped(counts.calls), "call");
    match parts.is_empty() {
        true => calls,
        false => format!("{calls}: {}", parts.join(", ")),
    }
}

/// A length in CSS.
fn percent(part: u64, whole: u64) -> String {
    format!("{:.2}%", 100.0 * part as f64 / whole.max(1) as f64)
}
