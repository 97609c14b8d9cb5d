//! How words are shown to people.

use super::analyzer::{normalized, without_korean_ending};

/// A spelling in one Unicode form, without the dots of an abbreviation or a Korean particle.
pub(crate) fn display_form(spelling: &str) -> String {
    without_korean_ending(&normalized(spelling)).replace('.', "")
}

/// Of the spellings of one term, with their counts, the commonest form of the word in its usual capitals.
pub(crate) fn usual_spelling<'a>(spellings: impl Iterator<Item = (&'a str, usize)> + Clone) -> &'a str {
    // A form that is rare in every case can't win, and leaving those out bounds the work.
    let most = spellings.clone().map(|(_, count)| count).max().unwrap_or(0);
    let common: Vec<_> = spellings.filter(|(_, count)| count * 8 >= most).take(32).collect();
    let lower = |text: &'a str| text.chars().flat_map(char::to_lowercase);
    let is_same = |a: &'a str, b: &'a str| {
        if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { lower(a).eq(lower(b)) }
    };
    let score = |&&(text, count): &&(&'a str, usize)| {
        let of_form: usize = common.iter().filter(|(other, _)| is_same(other, text)).map(|(_, count)| count).sum();
        // Headlines and the starts of sentences lend capitals to words that have none of their own.
        (of_form, count * if text.starts_with(char::is_uppercase) { 1 } else { 3 })
    };
    match common[..] {
        [(only, _)] => only,
        _ => common.iter().rev().max_by_key(score).map_or("", |(text, _)| text),
    }
}
