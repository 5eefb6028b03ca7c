//! Verdicts over time, as two rows of bars.

use super::markup::{Content, Html, html};
use super::{breakdown, percent};
use crate::cli::report::findings::{date, grouped, timestamp};
use crate::cli::report::record::Outcome;
use crate::cli::report::tally::Counts;
use crate::cli::report::totals::{DAY, HOUR, Totals};

const MOST_BARS: u64 = 92;

/// Equal stretches of time, those without a call too.
struct Series {
    start: u64,
    step: u64,
    bars: Vec<Counts>,
}

impl Series {
    fn of(totals: &Totals) -> Option<Self> {
        let (unit, counts): (u64, Vec<(u64, Counts)>) = match totals.hours.is_empty() {
            true => (
                DAY,
                totals
                    .days
                    .iter()
                    .map(|(&at, day)| (at, day.counts))
                    .collect(),
            ),
            false => (
                HOUR,
                totals.hours.iter().map(|(&at, &hour)| (at, hour)).collect(),
            ),
        };
        let (start, end) = (counts.first()?.0, counts.last()?.0);
        let step = unit * ((end - start) / unit + 1).div_ceil(MOST_BARS);
        let mut bars = vec![Counts::default(); ((end - start) / step + 1) as usize];
        for (time, counts) in counts {
            bars.get_mut(((time - start) / step) as usize)?.add(&counts);
        }
        Some(Self { start, step, bars })
    }

    fn label(&self, bar: usize) -> String {
        let time = self.start + bar as u64 * self.step;
        match self.step {
            HOUR => timestamp(time).replace('T', " ").chars().take(16).collect(),
            _ => date(time),
        }
    }

    fn unit(&self) -> String {
        match self.step {
            HOUR => "hour".to_owned(),
            DAY => "day".to_owned(),
            step => format!("{} days", step / DAY),
        }
    }
}

/// The few calls that met a rule would vanish beside the allowed, so they have a scale of their own.
pub(super) fn render(totals: &Totals) -> Option<Html> {
    let series = Series::of(totals)?;
    let most = |of: fn(&Counts) -> u64| series.bars.iter().map(of).max().unwrap_or(0);
    let (most_met, most_calls) = (most(|it| it.calls - it.allowed), most(|it| it.calls));
    let bar = |(at, counts): (usize, &Counts)| {
        let outcomes = Outcome::NOTABLE.into_iter().filter(|&it| counts.of(it) > 0);
        let piece = |it: Outcome| {
            html!(
                r#"<i class="{}" style="height:{}"></i>"#,
                it.name(),
                percent(counts.of(it), most_met)
            )
        };
        html!(
            r#"<div title="{}: {}"><span>{}</span><span><i class="allowed" style="height:{}"></i></span></div>"#,
            series.label(at),
            breakdown(counts),
            Html::from_iter(outcomes.map(piece)),
            percent(counts.calls, most_calls),
        )
    };
    let mut marks = vec![0, (series.bars.len() - 1) / 2, series.bars.len() - 1];
    marks.dedup();
    // Only an odd number of bars has one in the middle.
    if marks.len() == 3 && series.bars.len() % 2 == 0 {
        marks.remove(1);
    }
    Some(html!(
        r#"<section id="time"><h2>Verdicts over time</h2>
<p class="hint">One bar per {}, in UTC. Above, the calls that met a rule; below, all calls.</p>
<div class="chart" role="img" aria-label="Verdicts over time; the table Days has the figures">
<div class="scale"><span>{}</span><span>{}</span></div><div class="bars">{}</div><div class="axis">{}</div></div></section>
"#,
        series.unit(),
        grouped(most_met),
        grouped(most_calls),
        Html::from_iter(series.bars.iter().enumerate().map(bar)),
        Html::from_iter(
            marks
                .into_iter()
                .map(|at| html!("<span>{}</span>", series.label(at)))
        ),
    ))
}
