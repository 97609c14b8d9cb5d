//! Web addresses, and keeping the secrets in them from being shown or copied.

use std::borrow::Cow;

use url::{Position, Url};

const HIDDEN: &str = "***";

/// Parts of the names that services give to a secret in a query.
const SECRET_NAMES: [&str; 8] = ["token", "key", "secret", "auth", "pass", "sig", "session", "access"];

/// `text` as an address, if it is an http or https one. No other is fetched or made a link.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// `text` as a feed's address, in its one spelling.
pub fn feed_url(text: &str) -> Option<Url> {
    let mut url = web_url(text).filter(|_| !has_broken_password(text))?;
    url.set_fragment(None);
    Some(url)
}

/// Whether a `/`, `?` or `#` in a password has ended the host early, as in `https://ann:12/34@host/`. That parses, as
/// the host `ann` with the port 12. An `@` after `/` or in a query's value is an ordinary one.
fn has_broken_password(text: &str) -> bool {
    let rest = text.split_once("://").map_or(text, |(_, rest)| rest);
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let is_ordinary = |before: &str| before.ends_with('/') || before.contains('?') && before.contains('=');
    authority.contains(':') && rest.rsplit_once('@').is_some_and(|(before, _)| !is_ordinary(before))
}

pub(super) fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// Whether an address may hold a secret. Any value in a query may be one.
pub(super) fn has_secrets(url: &Url) -> bool {
    has_credentials(url) || url.query().is_some()
}

/// An address without its user name, password and fragment.
pub(super) fn without_credentials(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery])
}

/// An address without its query either.
pub(super) fn without_secrets(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}

/// What may be printed of anything that was given as a feed's address.
pub fn shown(text: &str) -> String {
    let Some(url) = feed_url(text).filter(|url| !is_token_cut(url)) else { return shown_unparsed(text) };
    // Base64 ends in `=`, so what comes before one is a name only if a value follows.
    let hide = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if !value.trim_matches('=').is_empty() => format!("{name}={HIDDEN}"),
        _ => HIDDEN.into(),
    };
    let query = url.query().map(|query| format!("?{}", Vec::from_iter(query.split('&').map(hide)).join("&")));
    without_secrets(&url) + &query.unwrap_or_default()
}

/// Whether the host may be the start of a token that has a `/` in it, as in `https://to/ken@host/`.
fn is_token_cut(url: &Url) -> bool {
    url.domain().is_some_and(|host| !host.contains('.')) && url.path().split('/').any(|part| part.rfind('@') > Some(0))
}

/// Hides all that comes before the last `@`, and all after a `?` or `#`.
fn shown_unparsed(text: &str) -> String {
    let is_scheme = |(scheme, _): &(&str, &str)| scheme.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let (scheme, rest) =
        text.split_at(text.split_once("://").filter(is_scheme).map_or(0, |(scheme, _)| scheme.len() + 3));
    let (start, end) = (rest.rfind('@').unwrap_or(0), rest.find('?').unwrap_or(rest.len()));
    let hidden = |is_hidden| if is_hidden { HIDDEN } else { "" };
    let middle = rest.get(start..end).unwrap_or_default();
    format!("{scheme}{}{middle}{}", hidden(start > 0), hidden(start <= end && end < rest.len()))
}

/// A document's link or id without a user name and password, and without the secrets of the `feed` that brought it.
pub(super) fn link_without_secrets<'l>(link: &'l str, feed: Option<&Url>) -> Cow<'l, str> {
    if !link.contains("://") || !link.contains('@') && feed.and_then(Url::query).is_none() {
        return link.into();
    }
    let Some(mut url) = Url::parse(link).ok().filter(|_| !has_broken_password(link)) else {
        return if link.contains('@') { shown_unparsed(link).into() } else { link.into() };
    };
    let original = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    if let Some((own, feed)) = original.query().zip(feed) {
        let feeds = Vec::from_iter(feed.query().unwrap_or_default().split('&'));
        // A link may need the feed's other parameters, such as the language.
        let is_secret = |pair: &str| {
            let name = pair.split('=').next().unwrap_or_default().to_ascii_lowercase();
            feeds.contains(&pair)
                && (original.path() == feed.path() && feed.query() == Some(own)
                    || SECRET_NAMES.iter().any(|secret| name.contains(secret)))
        };
        let kept = Vec::from_iter(own.split('&').filter(|pair| !is_secret(pair))).join("&");
        url.set_query(Some(&*kept).filter(|kept| !kept.is_empty() || own.is_empty()));
    }
    if url == original { link.into() } else { String::from(url).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_shown_however_the_address_is_written() {
        for (given, expected) in [
            ("https://ann:sesame@a.example/feed", "https://a.example/feed"),
            ("https://sesame@a.example/feed#sesame", "https://a.example/feed"),
            ("https://a.example/feed?t=sesame&sesame&sesame==", "https://a.example/feed?t=***&***&***"),
            ("https://a.example:81/feed?to=ann@b.example&t=sesame", "https://a.example:81/feed?to=***&t=***"),
            ("https://a.example:81/@ann.rss", "https://a.example:81/@ann.rss"),
            ("https://ann:ses#ame@a.example/feed", "https://***@a.example/feed"),
            ("https://ann:ses/ame@a.example/feed?t=sesame", "https://***@a.example/feed***"),
            ("https://ann:12/ame@a.example/feed", "https://***@a.example/feed"),
            ("https://ann:#sesame@a.example/feed", "https://***@a.example/feed"),
            ("https://ann:s@s/ame@a.example/feed", "https://***@a.example/feed"),
            ("https://ann:ses?ame@a.example/feed", "https://***"),
            ("https://ses/ame@a.example/feed", "https://***@a.example/feed"),
            ("htps://ann:sesame@a.example/feed", "htps://***@a.example/feed"),
            ("feed://a.example/feed?to=ann@b.example&t=sesame", "feed://***"),
            ("ann:sesame@a.example/feed", "***@a.example/feed"),
            ("a.example/feed?t=sesame", "a.example/feed***"),
            ("feeds.opml", "feeds.opml"),
        ] {
            assert_eq!(shown(given), expected, "{given}");
        }
    }

    #[test]
    fn a_link_loses_its_credentials_and_the_feeds_secrets_and_nothing_else() {
        let feed = web_url("https://a.example/feed?lang=en&api_key=sesame");
        for (link, expected) in [
            ("https://ann:sesame@b.example/1", "https://b.example/1"),
            ("ftp://ann:ses#ame@b.example/1", "ftp://***@b.example/1"),
            ("https://a.example/1?lang=en&api_key=sesame#top", "https://a.example/1?lang=en#top"),
            ("https://a.example/feed?lang=en&api_key=sesame#1", "https://a.example/feed#1"),
            ("HTTPS://A.example/@ann?key=other", "HTTPS://A.example/@ann?key=other"),
            ("ann@b.example", "ann@b.example"),
        ] {
            assert_eq!(link_without_secrets(link, feed.as_ref()), expected);
        }
    }
}
