//! The Atom feed of each topic, and the list of them all.

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::access::{base_url, text};
use super::app::{App, Shared};
use super::failure::Reply;
use crate::library::{FEED_ENTRIES, TopicRef, feed_file, xml_text};

#[derive(Deserialize, utoipa::IntoParams)]
pub(super) struct Length {
    #[param(default = json!(FEED_ENTRIES))]
    limit: Option<u32>,
}

/// A topic's feed from the server's root, with the key that a feed reader needs.
pub(super) fn feed_path(app: &App, topic: TopicRef) -> String {
    format!("/feeds/{}{}", feed_file(topic), app.access.feed_query())
}

/// The Atom feed of a topic
#[utoipa::path(
    get, path = "/feeds/{file}", operation_id = "feed",
    params(("file" = String, Path, description = "`ID.atom` or `uncategorised.atom`.", example = "1.atom"), Length),
    security((), ("token" = []), ("feedToken" = [])),
    responses((status = OK, description = "Its newest documents", body = String, content_type = "application/atom+xml")),
)]
pub(super) async fn atom(
    State(app): Shared,
    Path(file): Path<String>,
    Query(length): Query<Length>,
    headers: HeaderMap,
) -> Reply {
    let limit = app.rows("limit", length.limit, FEED_ENTRIES)?;
    app.in_library(move |app, library| {
        let topic = library.find_topic(file.strip_suffix(".atom").unwrap_or(&file))?;
        let feed = library.atom(topic, limit, Some(&(base_url(&headers) + &feed_path(app, topic))))?;
        let etag = format!("\"{:016x}\"", xxh3_64(feed.as_bytes()));
        Ok(if text(&headers, "if-none-match").is_some_and(|known| known.contains(&etag)) {
            (StatusCode::NOT_MODIFIED, [(header::ETAG, etag)]).into_response()
        } else {
            ([(header::ETAG, &*etag), (header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], feed)
                .into_response()
        })
    })
    .await
}

/// All the feeds, for a feed reader to import
#[utoipa::path(
    get, path = "/feeds.opml", operation_id = "feeds",
    security((), ("token" = []), ("feedToken" = [])),
    responses((status = OK, description = "A feed for each topic", body = String, content_type = "text/x-opml")),
)]
pub(super) async fn opml(State(app): Shared, headers: HeaderMap) -> Reply {
    app.in_library(move |app, library| {
        let mut list = String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<opml version=\"2.0\">\n");
        list += "<head><title>Latenta topics</title></head>\n<body>\n";
        for (topic, name) in library.overview()?.named() {
            let (name, url) = (xml_text(name), xml_text(&(base_url(&headers) + &feed_path(app, topic))));
            list += &format!("<outline type=\"rss\" text=\"{name}\" xmlUrl=\"{url}\"/>\n");
        }
        let saved = (header::CONTENT_DISPOSITION, "attachment; filename=\"topics.opml\"");
        Ok(([(header::CONTENT_TYPE, "text/x-opml; charset=utf-8"), saved], list + "</body>\n</opml>\n").into_response())
    })
    .await
}
