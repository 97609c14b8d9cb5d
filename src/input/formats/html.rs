//! Web pages: the article, without what surrounds it.

use dom_smoothie::{Config, Readability, TextMode};
use encoding_rs::Encoding;

use crate::Document;
use crate::input::{Cause, date, decode, markup, tidy};

pub(super) fn read(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Document, Cause> {
    let page = markup::parse_html(&decode::text(bytes, &[markup::declared_encoding(bytes), encoding])?)?;
    // Readability puts these back when an article is short.
    page.select("nav, aside, footer, body > header:has(nav), [role=navigation]").remove();
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let article = Readability::with_document(page, None, Some(config)).and_then(|mut reader| reader.parse());
    let article = article.map_err(|_| Cause::NoText)?;
    let date = article.published_time.as_deref().and_then(date::parse);
    Ok(Document { date, url: article.url, ..tidy::titled(&article.title, &article.text_content) })
}
