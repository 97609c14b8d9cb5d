//! What a model or a report may hold of a document's id or link, since both are made to be passed on.

use super::addresses::{in_host, in_mailbox};

/// A link's parameter is left out if its name holds one of these.
const SECRET_NAMES: [&str; 10] =
    ["pass", "pwd", "token", "secret", "key", "auth", "sig", "session", "credential", "jwt"];

/// An id or a link without its passwords and tokens; none if it has an e-mail address.
pub(crate) fn without_private_parts(id: &str) -> Option<String> {
    let id = if id.contains("://") { without_secrets(id) } else { id.to_owned() };
    (!has_email_address(&id)).then_some(id)
}

/// A link without its user and password (RFC 3986, 3.2.1), or the parameters that look private.
fn without_secrets(link: &str) -> String {
    let (scheme, rest) = link.split_once("://").unwrap_or_default();
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let mut shown = format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or_default());
    // The path, then each parameter of the query or the fragment with the mark before it.
    let starts = [0].into_iter().chain(rest.match_indices(['?', '&', ';', '#']).map(|(at, _)| at)).chain([rest.len()]);
    for ends in Vec::from_iter(starts).windows(2) {
        let part = &rest[ends[0]..ends[1]];
        let is_secret = |(name, value): (&str, &str)| {
            has_email_address(value) || SECRET_NAMES.iter().any(|secret| name.to_ascii_lowercase().contains(secret))
        };
        match part.strip_prefix('&') {
            _ if !part.starts_with('/') && part.split_once('=').is_some_and(is_secret) => {}
            Some(first) if !shown.contains(['?', '#']) && rest[..ends[0]].contains('?') => shown.extend(["?", first]),
            _ => shown.push_str(part),
        }
    }
    shown
}

/// Whether `text` holds an e-mail address: a name, `@` and a host with a dot.
fn has_email_address(text: &str) -> bool {
    let text = text.replace("%40", "@");
    text.match_indices('@').any(|(at, _)| {
        let after = &text[at + 1..];
        let host = after[..after.len() - after.trim_start_matches(in_host).len()].trim_end_matches('.');
        let has_domain = |(name, domain): (&str, &str)| !name.is_empty() && domain.starts_with(char::is_alphabetic);
        text[..at].ends_with(in_mailbox) && host.rsplit_once('.').is_some_and(has_domain)
    })
}

#[test]
fn an_email_address_has_a_name_and_a_domain() {
    assert!(["Ana <ana.lind+x@post.example.org>.", "ana%40example.org"].into_iter().all(has_email_address));
    assert!(!["@ana", "5@3.50", "meet@noon", "a @ b.org", ""].into_iter().any(has_email_address));
}
