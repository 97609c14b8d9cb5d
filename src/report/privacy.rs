//! What a page may show of a document's id and link, since it is made to be sent.

/// Longer ids and links are no use to a reader, and would swell the page.
const MAX_ID_BYTES: usize = 120;
const MAX_LINK_BYTES: usize = 500;
/// A link's parameter is left out if its name holds one of these.
const SECRET_NAMES: [&str; 10] =
    ["pass", "pwd", "token", "secret", "key", "auth", "sig", "session", "credential", "jwt"];

/// An id without folders, passwords or e-mail addresses.
pub fn shown_id(id: &str) -> String {
    let id = if id.contains("://") { without_secrets(id) } else { without_folders(id).to_owned() };
    if has_mail_address(&id) {
        return "(id withheld)".into();
    }
    // The end is where long ids differ.
    match id.len().saturating_sub(MAX_ID_BYTES) {
        0 => id,
        excess => format!("…{}", &id[id.ceil_char_boundary(excess)..]),
    }
}

/// A link without passwords or e-mail addresses; none unless it is to the web, as any other could run a script.
pub fn shown_link(link: &str) -> Option<String> {
    let is_web = link.starts_with("https://") || link.starts_with("http://");
    is_web.then(|| without_secrets(link)).filter(|link| link.len() <= MAX_LINK_BYTES && !has_mail_address(link))
}

/// The last part of a path. "INC/2024/17" and the DOI "10.1000/j.x" are no paths.
fn without_folders(id: &str) -> &str {
    let Some((folders, name)) = id.trim_end_matches('/').rsplit_once(['/', '\\']) else { return id };
    let is_file = name.contains(['.', ':']) && folders.contains(char::is_alphabetic);
    if is_file || id.starts_with(['/', '.', '~']) || id.contains('\\') { name } else { id }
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
            has_mail_address(value) || SECRET_NAMES.iter().any(|secret| name.to_ascii_lowercase().contains(secret))
        };
        match part.strip_prefix('&') {
            _ if !part.starts_with('/') && part.split_once('=').is_some_and(is_secret) => {}
            Some(first) if !shown.contains(['?', '#']) && rest[..ends[0]].contains('?') => shown.extend(["?", first]),
            _ => shown.push_str(part),
        }
    }
    shown
}

/// Whether an "@" stands between a name and a domain. A path such as "/@name" has none.
fn has_mail_address(text: &str) -> bool {
    let text = text.replace("%40", "@");
    text.match_indices('@').any(|(at, _)| {
        text[..at].ends_with(|last: char| last.is_alphanumeric() || "_-+".contains(last))
            && text[at + 1..].starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_lose_folders_passwords_and_mail_addresses() {
        for (id, shown) in [
            ("/home/kim/hr/cases.csv:12", "cases.csv:12"),
            ("private/letters/a.txt", "a.txt"),
            ("C:\\Users\\kim\\note", "note"),
            ("INC/2024/17", "INC/2024/17"),
            ("10.1000/j.x", "10.1000/j.x"),
            ("Kim <kim@shop.example>", "(id withheld)"),
            ("ftp://kim:hunter2@shop.example/a", "ftp://shop.example/a"),
        ] {
            assert_eq!(shown_id(id), shown);
        }
    }

    #[test]
    fn links_lose_their_secrets_and_still_lead_to_the_document() {
        for (link, shown) in [
            ("https://kim:p@ss@a.test/t?id=7#top", Some("https://a.test/t?id=7#top")),
            ("https://a.test/t?Access_Token=x&id=7&pwd=y&to=kim%40a.test#api_key=z", Some("https://a.test/t?id=7")),
            ("https://a.test/@kim/a&b;jsessionid=9", Some("https://a.test/@kim/a&b")),
            ("https://a.test/users/kim@a.test", None),
            ("javascript:run()", None),
        ] {
            assert_eq!(shown_link(link).as_deref(), shown);
        }
    }
}
