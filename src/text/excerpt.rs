//! The start of a text, to show in a list.

use super::prose::{Kind, for_each_span};
use super::{entities, markup};

/// About two lines of a page.
const CHARS: usize = 200;
/// How far to look for the author's own words below a quote.
const REACH_BYTES: usize = 8000;

/// The start of what a text's author wrote, on one line, without addresses, handles or chat stamps.
///
/// A piece of HTML is shown as its words. In any other text, tags and entities stay as they were typed.
///
/// ```
/// let reply = "Re: Lunch\nOn Monday, <a@example.org> wrote:\n> Shall we?\nYes, see https://example.org/menu  first";
/// assert_eq!(latenta::excerpt(reply), "Re: Lunch Yes, see first");
/// ```
pub fn excerpt(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(REACH_BYTES)];
    let [mut own, mut quotes] = [String::new(), String::new()];
    let mut previous_end = 0;
    for_each_span(text, markup::is_html(text), |span, kind, quoted| {
        // The line that introduces a quote goes with it.
        if quoted && own.trim_end().ends_with(':') {
            own.truncate(own.trim_end().rfind('\n').unwrap_or(0));
        }
        let gap = if span.start > previous_end { " " } else { "" };
        close_bracket(&mut own, &text[previous_end.min(span.start)..span.start]);
        previous_end = span.end;
        let part = if kind == Kind::Plain { text[span].into() } else { entities::decode(&text[span]) };
        if quoted {
            let gap = if part.starts_with('>') { " " } else { gap };
            return quotes.extend([gap, part.trim_start_matches(['>', ' ', '|'])]);
        }
        // Brackets go with the address that stood between them.
        let closed =
            [('<', '>'), ('(', ')')].into_iter().find(|&(open, close)| own.ends_with(open) && part.starts_with(close));
        let is_emptied = !gap.is_empty() && closed.is_some();
        own.truncate(own.len() - usize::from(is_emptied));
        own.extend([gap, &part[usize::from(is_emptied)..]]);
    });
    close_bracket(&mut own, &text[previous_end..]);
    let prose = if own.contains(char::is_alphanumeric) { own } else { quotes };
    let words = prose.split_whitespace().filter(|word| !word.chars().all(|c| c == '|'));
    let mut line = Vec::from_iter(words.take(CHARS)).join(" ");
    if let Some((end, _)) = line.char_indices().nth(CHARS) {
        line.truncate(line[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end));
        line.push('…');
    }
    line
}

/// Removes the bracket that `shown` ends with, if its partner went with the address that was `skipped` after it.
fn close_bracket(shown: &mut String, skipped: &str) {
    if shown.ends_with('(') && skipped.contains(')') {
        shown.pop();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lone_bracket_stays_but_not_one_round_an_address_or_before_a_quote() {
        assert_eq!(super::excerpt("Ask <a@example.org> if 2 < x and y > 3"), "Ask if 2 < x and y > 3");
        assert_eq!(super::excerpt("See the menu (https://example.org/menu)"), "See the menu");
        assert_eq!(super::excerpt("> > Shall we?\n> Yes"), "Shall we? Yes");
    }
}
