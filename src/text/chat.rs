//! The stamps that start the lines of an exported chat, such as `1/3/24, 2:01 PM - Ana Lind:`.

use std::ops::Range;

/// A date, a time and their punctuation fit on either side of the time's first colon.
const MAX_STAMP_BYTES: usize = 32;
/// A longer text before a colon is the start of a sentence. A telephone number has up to five groups.
const MAX_SENDER_WORDS: usize = 5;
/// Far more than those words need; the limit keeps the search for the colon short.
const MAX_SENDER_BYTES: usize = 80;
/// WhatsApp puts this invisible mark before what it wrote itself, such as "image omitted".
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// The stamp whose time has its first colon at `at`, with the sender and any placeholder for an attachment. See
/// `addresses` for `floor`.
pub(super) fn stamp(text: &str, floor: usize, at: usize) -> Option<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    if !text[..at].ends_with(is_digit) || !text[at + 1..].starts_with(is_digit) {
        return None;
    }
    let from = text.ceil_char_boundary(at.saturating_sub(MAX_STAMP_BYTES)).max(floor);
    let start = from + text[from..at].trim_end_matches(|c| is_digit(c) || "[/.-, \u{200e}".contains(c)).len();
    if start > 0 && !text[..start].ends_with('\n') {
        return None;
    }
    let rest = text[at..].trim_start_matches(|c| is_digit(c) || ": \u{a0}\u{202f}".contains(c));
    let half_day = ["AM", "PM", "am", "pm", "a.m.", "p.m.", "a. m.", "p. m."];
    let rest = half_day.iter().find_map(|half| rest.strip_prefix(half)).unwrap_or(rest).trim_start_matches(' ');
    // A bare time before a dash starts a line of an agenda.
    let has_date = text[start..at].contains(['/', '.', '-']);
    let message = rest.strip_prefix(']').or_else(|| rest.strip_prefix("- ").filter(|_| has_date))?;
    let message = without_sender(message.trim_start_matches(' '));
    Some(start..text.len() - without_placeholder(message).len())
}

/// Removes `Name: `, or IRC's `<name> `.
fn without_sender(message: &str) -> &str {
    let head = &message[..message.floor_char_boundary(MAX_SENDER_BYTES)];
    let sender = head.split_once(if head.starts_with('<') { "> " } else { ": " }).map(|(sender, _)| sender);
    let is_name = |sender: &&str| !sender.contains('\n') && sender.split(' ').count() <= MAX_SENDER_WORDS;
    sender.filter(is_name).map_or(message, |sender| &message[sender.len() + ": ".len()..])
}

/// Removes a first line that the program wrote, in whatever language, such as `<Medien ausgeschlossen>`.
fn without_placeholder(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    let is_placeholder = line.starts_with(LEFT_TO_RIGHT_MARK)
        || line.strip_prefix('<').is_some_and(|inner| inner.find('>').is_some_and(|end| end + 1 == inner.len()))
        || line.ends_with(" (file attached)");
    if is_placeholder { &message[line.len()..] } else { message }
}
