//! What a page may show of a document's id and link, since it is made to be sent.

use crate::text::without_private_parts;

/// Longer ids and links are no use to a reader, and would swell the page.
const MAX_ID_BYTES: usize = 120;
const MAX_LINK_BYTES: usize = 500;

/// An id without folders, passwords or e-mail addresses.
pub fn shown_id(id: &str) -> String {
    let id = if id.contains("://") { id } else { without_folders(id) };
    let Some(id) = without_private_parts(id) else { return "(id withheld)".into() };
    // The end is where long ids differ.
    match id.len().saturating_sub(MAX_ID_BYTES) {
        0 => id,
        excess => format!("…{}", &id[id.ceil_char_boundary(excess)..]),
    }
}

/// A link without passwords or e-mail addresses; none unless it is to the web, as any other could run a script.
pub fn shown_link(link: &str) -> Option<String> {
    let is_web = link.starts_with("https://") || link.starts_with("http://");
    without_private_parts(link).filter(|link| is_web && link.len() <= MAX_LINK_BYTES)
}

/// The last part of a path. "INC/2024/17" and the DOI "10.1000/j.x" are no paths.
fn without_folders(id: &str) -> &str {
    let Some((folders, name)) = id.trim_end_matches('/').rsplit_once(['/', '\\']) else { return id };
    let is_file = name.contains(['.', ':']) && folders.contains(char::is_alphabetic);
    if is_file || id.starts_with(['/', '.', '~']) || id.contains('\\') { name } else { id }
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
