//! A command with line numbers and its offending part underlined.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::cli::terminal::{DENIED, FAINT, Palette, clip, escape};

const MOST_LINES: usize = 12;
/// How many lines of a longer command are shown before the underline starts.
const LEADING_LINES: usize = 3;
/// How many characters are shown of each part of a line: before, over and after the underline.
const LONGEST_PART: usize = 120;

pub(super) fn render(command: &str, span: Option<Range<usize>>, palette: Palette) -> String {
    let span = span.unwrap_or_default();
    let line_count = command.lines().count();
    let span_line = command
        .bytes()
        .take(span.start)
        .filter(|&byte| byte == b'\n')
        .count();
    let first =
        (span_line.saturating_sub(LEADING_LINES)).min(line_count.saturating_sub(MOST_LINES));
    let shown = first..line_count.min(first + MOST_LINES);
    let width = shown.end.to_string().len();
    let row = |number: &str, text: &str| {
        let gutter = palette.paint(FAINT, &format!("{number:>width$} |"));
        format!("{}\n", format!("{gutter} {text}").trim_end())
    };

    let mut rows = String::new();
    if shown.start > 0 {
        rows += &row("", "[...]");
    }
    let mut offset = 0;
    for (index, line) in command.split('\n').enumerate().take(shown.end) {
        if shown.contains(&index) {
            let marked = span.start.saturating_sub(offset)..span.end.saturating_sub(offset);
            let [before, over, after] = parts(line, marked);
            let text = format!("{before}{over}{after}");
            rows += &row(&(index + 1).to_string(), &text);
            if !over.is_empty() {
                let underline = palette.paint(DENIED, &"^".repeat(over.width().max(1)));
                rows += &row("", &(" ".repeat(before.width()) + &underline));
            }
        }
        offset += line.len() + 1;
    }
    if shown.end < line_count {
        rows += &row("", "[...]");
    }
    rows
}

/// The printable text before, over and after the bytes `marked`, which may run past the line.
fn parts(line: &str, marked: Range<usize>) -> [String; 3] {
    let start = line.floor_char_boundary(marked.start);
    let end = line.ceil_char_boundary(marked.end);
    if start >= end {
        return [clip(line, 2 * LONGEST_PART), String::new(), String::new()];
    }
    let before = &line[..start];
    let before = match before.char_indices().nth_back(LONGEST_PART) {
        Some((cut, _)) => format!("[...] {}", escape(&before[cut..])),
        None => escape(before).into_owned(),
    };
    let (over, after) = (&line[start..end], &line[end..]);
    [before, clip(over, LONGEST_PART), clip(after, LONGEST_PART)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underlining(command: &str, part: &str) -> String {
        let start = command.find(part).unwrap();
        render(command, Some(start..start + part.len()), Palette::PLAIN)
    }

    #[test]
    fn the_underline_allows_for_escapes_and_wide_characters() {
        assert_eq!(
            underlining("\t日本 bad x", "bad"),
            "1 | \\t日本 bad x\n  |        ^^^\n"
        );
    }

    #[test]
    fn a_span_may_cross_lines() {
        assert_eq!(
            underlining("a b\nc d", "b\nc"),
            "1 | a b\n  |   ^\n2 | c d\n  | ^\n"
        );
    }

    #[test]
    fn a_long_command_is_cut_around_the_span() {
        let padding = "x\n".repeat(50);
        let command = format!("{padding}{} bad\n{padding}", "y".repeat(5000));
        let shown = underlining(&command, "bad");
        assert_eq!(shown.lines().count(), MOST_LINES + 3);
        assert!(
            shown.contains("51 | [...] yyy") && shown.len() < 600,
            "{shown}"
        );
    }

    #[test]
    fn a_span_inside_a_character_or_past_the_end_is_widened_or_cut() {
        assert_eq!(render("é", Some(1..9), Palette::PLAIN), "1 | é\n  | ^\n");
    }
}
