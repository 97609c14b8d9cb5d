//! Finding the feed that a web page names, by its `<link rel="alternate">`.

use url::Url;

use crate::input::parse_html;

const FEED_TYPES: [&str; 4] =
    ["application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"];

/// The links are in a page's head, which is shorter than this even with its scripts and styles.
const HEAD_BYTES: usize = 1 << 20;

/// The address of the first feed that the page at `url` names. Later ones are usually for its comments.
pub(super) fn named_feed(page: &[u8], url: &Url) -> Option<String> {
    let page = parse_html(&String::from_utf8_lossy(&page[..page.len().min(HEAD_BYTES)])).ok()?;
    let has = |link: &dom_query::Selection, name, wanted: &[&str]| {
        let value = link.attr(name).unwrap_or_default().to_ascii_lowercase();
        value.split([' ', '\t', '\n', ';']).any(|part| wanted.contains(&part))
    };
    let links = page.select("link[href]");
    let link = links.iter().find(|link| has(link, "rel", &["alternate", "feed"]) && has(link, "type", &FEED_TYPES))?;
    let base = page.select("base[href]").attr("href").and_then(|base| url.join(&base).ok());
    Some(base.as_ref().unwrap_or(url).join(&link.attr("href")?).ok()?.into())
}
