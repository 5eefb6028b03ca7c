//! Programs whose output is a function of their input. It is worked out only if something needs it.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

use super::*;
use crate::model::truth::Truth;

fn terminated<'a>(lines: impl IntoIterator<Item = &'a str>) -> Text {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// Hands on the paths that a search prints, if they are the input. `is_kept` holds for each.
fn hands_on_results(call: &mut Call, is_kept: Truth) -> bool {
    call.operands().is_empty()
        && !call.has_role(Written)
        && call.print_kept_results(|| Some(Box::new(move |_| is_kept)))
}

pub fn cat(call: &mut Call) {
    if call.has_only(opt!("cat -u")) {
        let content = call.input(&call.operands());
        return call.print(content);
    }
    let end = if call.has(opt!("cat -A")) { "$" } else { "" };
    columns::marked(call, call.has(opt!("cat -n -b")), end);
}

pub fn base64(call: &mut Call) {
    if call.has(opt!("base64 -d")) {
        return call.print_transformed(&call.operands(), |encoded| {
            let digits = encoded.replace(['\n', '\r', '='], "");
            Some(text::from_bytes(&STANDARD_NO_PAD.decode(digits).ok()?))
        });
    }
    let width = call.value(opt!("base64 -w")).unwrap_or("76");
    if let Ok(width) = width.parse::<usize>() {
        call.print_transformed(&call.operands(), move |plain| {
            let encoded = STANDARD.encode(plain);
            if width == 0 {
                return Some(encoded);
            }
            let lines = encoded.as_bytes().chunks(width);
            Some(terminated(lines.filter_map(|l| str::from_utf8(l).ok())))
        });
    } else {
        call.shows_input(&call.operands());
    }
}

/// `head`, or with `is_tail` `tail`, if only a number of lines is asked of it.
pub fn end_of_file(call: &mut Call, is_tail: bool) {
    let written = call.value(opt!("head -n -NUMBER")).unwrap_or("10");
    let is_from_end = written.starts_with('-') || (is_tail && !written.starts_with('+'));
    let count = written.trim_start_matches(['+', '-']).parse::<usize>();
    let files = call.operands();
    let (Ok(count), true) = (count, call.has_only(opt!("head -n -q -NUMBER"))) else {
        return call.shows_input(&files);
    };
    if hands_on_results(call, Truth::Maybe) {
        return;
    }
    let keep = move |text: &str| {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let (head, tail) = lines.split_at(match is_from_end {
            true => lines.len().saturating_sub(count),
            false => count.saturating_sub(is_tail.into()).min(lines.len()),
        });
        Some(if is_tail { tail } else { head }.concat())
    };
    match files.len() {
        0 | 1 => call.print_transformed(&files, keep),
        _ => files
            .iter()
            .for_each(|file| call.shows_filtered(&[file], keep)),
    }
}

/// Sorts as the C locale does.
pub fn sort(call: &mut Call) {
    if hands_on_results(call, Truth::Yes) {
        return;
    }
    let (unique, reverse) = (call.has(opt!("sort -u")), call.has(opt!("sort -r")));
    if call.has_only(opt!("sort -u -r")) {
        call.print_transformed(&call.operands(), move |text| {
            let mut lines: Vec<&str> = text.split_terminator('\n').collect();
            lines.sort_unstable();
            if unique {
                lines.dedup();
            }
            if reverse {
                lines.reverse();
            }
            Some(terminated(lines))
        });
    } else {
        call.shows_input(&call.operands());
    }
}

pub fn uniq(call: &mut Call) {
    let operands = call.operands();
    if operands.len() > 1 || call.options().next().is_some() {
        call.shows_input(operands.first().copied().as_slice());
    } else if !hands_on_results(call, Truth::Yes) {
        call.print_transformed(&operands, |text| {
            let mut lines: Vec<&str> = text.split_terminator('\n').collect();
            lines.dedup();
            Some(terminated(lines))
        });
    }
}
