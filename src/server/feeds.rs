//! The Atom feed of each topic, and the list of them all.

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::access::{base_url, text};
use super::app::{App, Shared};
use super::failure::Reply;
use crate::library::{AtomOptions, FEED_ENTRIES, TopicRef, feed_file, xml_text};

#[derive(Deserialize, utoipa::IntoParams)]
pub(super) struct Length {
    #[param(default = json!(FEED_ENTRIES))]
    limit: Option<u32>,
}

#[derive(Deserialize, utoipa::IntoParams)]
pub(super) struct Folding {
    /// Make one entry of each story, with its other reports listed.
    #[serde(default)]
    stories: bool,
}

/// Leads a request for `uri` to `path`, with the same query. Not for good, since another model may use the id again.
pub(super) fn moved(path: &str, uri: &Uri) -> Response {
    Redirect::temporary(&uri.query().map_or_else(|| path.into(), |query| format!("{path}?{query}"))).into_response()
}

/// A topic's feed from the server's root, with the key that a feed reader needs.
pub(super) fn feed_path(app: &App, topic: TopicRef, stories: bool) -> String {
    let query = Vec::from_iter(app.access.feed_key().into_iter().chain(stories.then(|| "stories=true".into())));
    format!("/feeds/{}{}{}", feed_file(topic), if query.is_empty() { "" } else { "?" }, query.join("&"))
}

/// The Atom feed of a topic
#[utoipa::path(
    get, path = "/feeds/{file}", operation_id = "feed",
    params(("file" = String, Path, description = "`ID.atom` or `uncategorised.atom`.", example = "1.atom"), Length, Folding),
    security((), ("token" = []), ("feedToken" = [])),
    responses((status = OK, description = "Its newest documents", body = String, content_type = "application/atom+xml")),
)]
pub(super) async fn atom(
    State(app): Shared,
    Path(file): Path<String>,
    Query(length): Query<Length>,
    Query(Folding { stories }): Query<Folding>,
    uri: Uri,
    headers: HeaderMap,
) -> Reply {
    let limit = Some(app.rows("limit", length.limit, FEED_ENTRIES)?);
    let name = file.strip_suffix(".atom").unwrap_or(&file).to_owned();
    if let Some(survivor) = app.survivor_of(&name) {
        return Ok(moved(&format!("/feeds/{}", feed_file(TopicRef::Id(survivor))), &uri));
    }
    app.reading(move |app, library| {
        let (topic, server) = (library.find_topic(&name)?, base_url(&headers));
        let address = format!("{server}{}", feed_path(app, topic, stories));
        let feed =
            library.atom_with(topic, AtomOptions { limit, stories, address: Some(&address), server: Some(&server) })?;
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
    params(Folding),
    security((), ("token" = []), ("feedToken" = [])),
    responses((status = OK, description = "A feed for each topic", body = String, content_type = "text/x-opml")),
)]
pub(super) async fn opml(State(app): Shared, Query(Folding { stories }): Query<Folding>, headers: HeaderMap) -> Reply {
    app.in_library(move |app, library| {
        let mut list = String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<opml version=\"2.0\">\n");
        list += "<head><title>Latenta topics</title></head>\n<body>\n";
        for (topic, name) in library.overview()?.named() {
            let (name, url) = (xml_text(name), xml_text(&(base_url(&headers) + &feed_path(app, topic, stories))));
            list += &format!("<outline type=\"rss\" text=\"{name}\" xmlUrl=\"{url}\"/>\n");
        }
        let saved = (header::CONTENT_DISPOSITION, "attachment; filename=\"topics.opml\"");
        Ok(([(header::CONTENT_TYPE, "text/x-opml; charset=utf-8"), saved], list + "</body>\n</opml>\n").into_response())
    })
    .await
}
