//! The short summary for a terminal.

use unicode_width::UnicodeWidthStr;

use super::findings::{Report, Row, grouped};
use super::record::Outcome;
use crate::cli::terminal::{DENIED, FAINT, LOGGED, Palette, clip, count};

const MOST_ROWS: usize = 5;
const MOST_DAYS: usize = 7;
const MOST_NAMES: usize = 8;
const NAME_WIDTH: usize = 40;

pub(super) fn summary(report: &Report, palette: Palette) -> String {
    let mut text = count(grouped(report.counts.calls), "call");
    if let Some(period) = report.period() {
        let counts = Outcome::NOTABLE.map(|it| (grouped(report.counts.of(it)), it.name()));
        let [denied, rest @ ..] = counts.map(|(count, name)| format!("{count} {name}"));
        text += &format!(
            " {period}: {}, {}",
            palette.paint(DENIED, &denied),
            rest.join(", ")
        );
    }
    text.push('\n');
    text.extend(
        report
            .observation()
            .map(|sentence| palette.paint(LOGGED, &sentence) + "\n"),
    );

    let tables = [
        ("rule", &report.rules, 0..MOST_ROWS),
        ("host", &report.hosts, 0..MOST_ROWS),
        ("agent", &report.agents, 0..MOST_ROWS),
        (
            "day",
            &report.days,
            report.days.len().saturating_sub(MOST_DAYS)..report.days.len(),
        ),
    ];
    let tables = tables.map(|(title, rows, range)| {
        (
            title,
            &rows[range.start..range.end.min(rows.len())],
            rows.len(),
        )
    });
    let names = tables
        .iter()
        .flat_map(|(_, shown, _)| shown.iter().map(|row| name(row).width()));
    let width = names.fold("agent".len(), usize::max);
    for (title, shown, rows) in tables.into_iter().filter(|(.., rows)| *rows > 0) {
        let header = line(
            title,
            width,
            "calls",
            Outcome::NOTABLE.map(|it| it.name().to_owned()),
        );
        text += &format!("\n{}\n", palette.paint(FAINT, &header));
        for row in shown {
            let cells = Outcome::NOTABLE.map(|outcome| grouped(row.counts.of(outcome)));
            text += &(line(&name(row), width, &grouped(row.counts.calls), cells) + "\n");
        }
        if rows > shown.len() {
            text += &(palette.paint(FAINT, &format!("and {} more", rows - shown.len())) + "\n");
        }
    }

    let tries = |row: &Row| format!("{} ({} denied)", name(row), grouped(row.counts.calls));
    let clipped = |names: &[&str]| Vec::from_iter(names.iter().map(|it| clip(it, NAME_WIDTH)));
    let mut ending = list("noisy rules", clipped(&report.noisy));
    ending += &list(
        "sessions that kept trying",
        report.sessions.iter().map(tries).collect(),
    );
    ending += &match &report.never_fired {
        Some(rules) => list("rules that never fired", clipped(rules)),
        None => {
            "name the logs' policy with --policy to see the rules that never fired\n".to_owned()
        }
    };
    ending.extend(report.notes.iter().flat_map(|note| [note, "\n"]));
    if ending.is_empty() {
        text
    } else {
        text + "\n" + &ending
    }
}

fn name(row: &Row) -> String {
    clip(&row.name, NAME_WIDTH)
}

fn line(name: &str, width: usize, calls: &str, cells: [String; 4]) -> String {
    let padding = " ".repeat(width.saturating_sub(name.width()));
    let cells = cells.map(|cell| format!(" {cell:>9}")).concat();
    format!("{name}{padding} {calls:>10}{cells}")
}

fn list(title: &str, mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMES {
        let more = names.drain(MOST_NAMES..).count();
        names.push(format!("and {more} more"));
    }
    match names.is_empty() {
        true => String::new(),
        false => format!("{title}: {}\n", names.join(", ")),
    }
}
