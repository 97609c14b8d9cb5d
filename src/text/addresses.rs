//! E-mail addresses, web addresses and handles.
//!
//! Each function is given the position `at` of one mark in `text`, and returns the whole address that holds it,
//! reaching back no further than `floor`.

use std::ops::Range;

/// These endings make a host's name an address even without a path. Others are as likely to end a file's name.
const COMMON_DOMAINS: [&str; 4] = ["com", "org", "edu", "gov"];
/// These do so before a country's code, as in `co.uk`, and `net` after two other parts, unlike "asp.net".
const SECOND_LEVEL_DOMAINS: [&str; 7] = ["com", "org", "edu", "gov", "net", "co", "ac"];

/// An e-mail address, a login such as `name:password@host/path`, or a handle.
pub(super) fn with_at_sign(text: &str, floor: usize, at: usize) -> Option<Range<usize>> {
    let after = &text[at + 1..];
    if !after.starts_with(|c| is_spaced_letter(c) || c == '_') {
        return None;
    }
    let end = at + 1 + after[..after.len() - after.trim_start_matches(in_host).len()].trim_end_matches('.').len();
    let before = text[floor..at].trim_end_matches(in_mailbox);
    let is_handle = !text[floor + before.len()..at].contains(char::is_alphanumeric);
    if is_handle {
        return Some(at..end);
    }
    let has_path = starts_path(&text[end..]);
    let login = before.strip_suffix(':').filter(|name| has_path || name.ends_with("mailto"));
    let start = floor + login.map_or(before, |name| name.trim_end_matches(in_mailbox)).len();
    Some(start..if has_path { url_end(text, end) } else { end })
}

/// A URL with a scheme, or an address on `localhost`.
pub(super) fn with_colon(text: &str, floor: usize, at: usize) -> Option<Range<usize>> {
    let start = floor + text[floor..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let is_address = text[at..].starts_with("://") || (&text[start..at] == "localhost" && starts_path(&text[at..]));
    is_address.then(|| start..url_end(text, at))
}

/// A web address without a scheme, if `at` is the first dot of its host.
pub(super) fn with_dot(text: &str, floor: usize, at: usize) -> Option<Range<usize>> {
    let in_label = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let before = text[floor..at].trim_end_matches(in_label);
    let start = floor + before.len();
    if start == at || before.strip_suffix('.').is_some_and(|earlier| earlier.ends_with(in_label)) {
        return None;
    }
    let labels = text[start..].split_inclusive(|c| !in_label(c));
    let mut end = start;
    for label in labels.take_while(|label| label.starts_with(in_label)) {
        end += label.trim_end_matches(|c| !in_label(c)).len() + usize::from(end > start);
        if !label.ends_with('.') {
            break;
        }
    }
    let (host, rest) = (&text[start..end], &text[end..]);
    let (name, domain) = host.rsplit_once('.')?;
    let is_one_of = |label: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(label));
    let is_common = is_one_of(domain, &COMMON_DOMAINS)
        || name.rsplit_once('.').is_some_and(|(_, second)| {
            domain == "net" || (domain.len() == 2 && is_one_of(second, &SECOND_LEVEL_DOMAINS))
        });
    let is_www = is_one_of(&text[start..at], &["www"]);
    if rest.starts_with('@') {
        None
    } else if starts_path(rest) {
        // "Node.js/Express" and "U.S/China" are alternatives, not paths.
        let is_domain = domain.len() > 1 && domain != "js" && domain.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_numeric = host.parse::<std::net::Ipv4Addr>().is_ok();
        (is_www || is_common || is_domain || is_numeric).then(|| start..url_end(text, end))
    } else {
        // With a capital, as in "Amazon.com", it is the name of a company.
        (is_www || (is_common && !host.starts_with(char::is_uppercase))).then_some(start..end)
    }
}

/// Whether `rest`, which follows a host, starts with a path, a port, a query or a fragment.
fn starts_path(rest: &str) -> bool {
    match rest.as_bytes() {
        [b'/', ..] => true,
        [b':', next, ..] => next.is_ascii_digit(),
        [b'?' | b'#', next, ..] => next.is_ascii_lowercase(),
        _ => false,
    }
}

fn url_end(text: &str, from: usize) -> usize {
    let in_url = |c: char| is_spaced_letter(c) || (c.is_ascii_graphic() && !"<>\"".contains(c));
    text.len() - text[from..].trim_start_matches(in_url).len()
}

/// Thai and the later scripts of Unicode are left out: they may run on from an address without a space.
fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{e00}'
}

pub(super) fn in_host(c: char) -> bool {
    is_spaced_letter(c) || "._-".contains(c)
}

pub(super) fn in_mailbox(c: char) -> bool {
    in_host(c) || "%+!".contains(c)
}
