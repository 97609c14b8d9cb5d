//! Markdown: the words, without front matter or the targets of links.

use crate::Document;
use crate::input::tidy::{tidy, titled};

pub(super) fn read(source: &str) -> Document {
    let source = tidy(source.into());
    let front = source.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    // Two rules with prose between them are not front matter, which starts with "key:".
    let is_keyed = |front: &str| front.split_once(':').is_some_and(|(key, _)| !key.contains(char::is_whitespace));
    let (front, body) = front.filter(|(front, _)| is_keyed(front)).unwrap_or(("", &source));
    let (title, body) = match body.trim_start().strip_prefix("# ") {
        Some(rest) => rest.split_once('\n').unwrap_or((rest, "")),
        None => (front.lines().find_map(|line| line.strip_prefix("title:")).unwrap_or_default(), body),
    };
    titled(&unlink(title.trim().trim_matches('"')), &unlink(body))
}

fn unlink(text: &str) -> String {
    let mut pieces = text.split("](");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.push(']');
        plain.push_str(piece.split_once(')').filter(|(target, _)| !target.contains('\n')).map_or(piece, |cut| cut.1));
    }
    plain
}
