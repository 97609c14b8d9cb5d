//! Requesting one feed, through any redirects.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::fmt::strtime;
use jiff::tz::Offset;
use ureq::http::header::{self, HeaderName};
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::address::{has_credentials, link_without_secrets, web_url, without_secrets};
use super::feed_link::named_feed;
use super::now;
use super::proxy::proxy_for;
use crate::input::{Feed, InputError, parse_feed};

/// Enough for a move to https, to another host and to another path, with two to spare.
const REDIRECTS: u32 = 5;

/// The longest pause that Retry-After can ask for. A server's mistake must not silence its feed for years.
const LONGEST_WAIT: i64 = 7 * 24 * 3600;

/// How to fetch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FetchOptions {
    /// The time for one feed, from looking up its host to its last byte, redirects included.
    pub timeout: Duration,
    /// The size of one feed after decompression.
    pub max_bytes: usize,
    /// How many feeds are fetched at a time.
    pub connections: usize,
    /// Whether to request feeds that are paused because they keep failing. A pause that a server asked for still holds.
    pub retry: bool,
}

impl Default for FetchOptions {
    /// Podcasts that list every episode are the largest feeds, at 10 to 20 MiB.
    fn default() -> Self {
        Self { timeout: Duration::from_secs(30), max_bytes: 32 << 20, connections: 16, retry: false }
    }
}

/// What lets a server answer "not modified".
#[derive(Default)]
pub(super) struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub(super) struct Download {
    /// None if it has not changed.
    pub feed: Option<(Feed, Validators)>,
    /// Where to request it from now on, if permanent redirects or a page said so.
    pub moved_to: Option<Url>,
    /// Whether the address was that of a page, which named the feed.
    pub is_discovered: bool,
}

pub(super) struct DownloadError {
    pub cause: String,
    /// When its server said to come back.
    pub retry_at: Option<i64>,
    /// Whether its server said that it is gone for good.
    pub is_gone: bool,
}

impl From<String> for DownloadError {
    fn from(cause: String) -> Self {
        Self { cause, retry_at: None, is_gone: false }
    }
}

/// What a successful request brought.
enum Content {
    Feed(Feed, Validators),
    /// A web page, with the address of the feed that it names.
    Page(Option<String>),
}

pub(super) struct Downloader {
    agent: Agent,
    options: FetchOptions,
}

impl Downloader {
    /// ring builds in a fraction of the time of rustls's default provider.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, which feeds can do without")]
    pub fn new(options: FetchOptions) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("latenta/", env!("CARGO_PKG_VERSION")))
            .accept(
                "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8",
            )
            .http_status_as_error(false)
            // Redirects are followed here, since each may be permanent, lose the password or need another proxy.
            .max_redirects(0)
            // A connection that the server has closed meanwhile would fail a working feed.
            .max_idle_connections(0);
        Self { agent: config.build().into(), options }
    }

    /// With `may_discover`, a web page leads to the feed that it names.
    pub fn download(
        &self,
        subscribed: &Url,
        validators: &Validators,
        may_discover: bool,
    ) -> Result<Download, DownloadError> {
        let (start, mut url) = (Instant::now(), subscribed.clone());
        let (mut moved_to, mut is_permanent, mut is_discovered) = (None, true, false);
        for _ in 0..=REDIRECTS {
            let response = self.request(&url, validators, self.options.timeout.saturating_sub(start.elapsed()))?;
            let status = response.status();
            match status.as_u16() {
                200..=299 => match self.read(response, &url, subscribed)? {
                    Content::Feed(feed, validators) => {
                        return Ok(Download { feed: Some((feed, validators)), moved_to, is_discovered });
                    }
                    Content::Page(named @ Some(_)) if may_discover && !is_discovered => {
                        url = redirect(&url, named, subscribed)?;
                        (moved_to, is_permanent, is_discovered) = (Some(url.clone()), true, true);
                    }
                    Content::Page(_) => {
                        return Err("a web page, not a feed; subscribe to the address of the site's feed"
                            .to_owned()
                            .into());
                    }
                },
                304 => return Ok(Download { feed: None, moved_to, is_discovered }),
                301 | 302 | 303 | 307 | 308 => {
                    let next = redirect(&url, value(&response, header::LOCATION), subscribed)?;
                    // A move from https to http is followed, but the next fetch starts with https again.
                    is_permanent &=
                        matches!(status.as_u16(), 301 | 308) && (url.scheme(), next.scheme()) != ("https", "http");
                    moved_to = is_permanent.then(|| next.clone()).or(moved_to);
                    url = next;
                }
                // Behind a temporary redirect, it is not the subscribed address that is gone.
                _ if status == StatusCode::GONE && is_permanent => {
                    let cause = "the server says that the feed is gone (410), so it is not requested again; unsubscribe, \
                                 or subscribe again to try once more";
                    return Err(DownloadError { cause: cause.into(), retry_at: None, is_gone: true });
                }
                _ => {
                    let retry_at = value(&response, header::RETRY_AFTER).and_then(|value| retry_at(&value, now()));
                    return Err(DownloadError {
                        cause: format!("the server answered {status}"),
                        retry_at,
                        is_gone: false,
                    });
                }
            }
        }
        Err(format!("more than {REDIRECTS} redirects").into())
    }

    /// ureq sends the address's user name and password as basic authentication.
    fn request(&self, url: &Url, validators: &Validators, timeout: Duration) -> Result<Response<Body>, String> {
        let proxy = proxy_for(url, |name| std::env::var(name).ok())?;
        let route = proxy.as_ref().map(|proxy| format!(", through the proxy {}:{}", proxy.host(), proxy.port()));
        let mut request = self.agent.get(url.as_str()).config().proxy(proxy).timeout_global(Some(timeout)).build();
        if let Some(etag) = &validators.etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(date) = &validators.last_modified {
            request = request.header(header::IF_MODIFIED_SINCE, date);
        }
        request.call().map_err(|error| self.explain(error) + &route.unwrap_or_default())
    }

    fn read(&self, response: Response<Body>, url: &Url, subscribed: &Url) -> Result<Content, String> {
        let validators =
            Validators { etag: value(&response, header::ETAG), last_modified: value(&response, header::LAST_MODIFIED) };
        let (charset, mut bytes) = (response.body().charset().map(str::to_owned), Vec::new());
        let (is_page, limit) = (
            matches!(response.body().mime_type(), Some("text/html" | "application/xhtml+xml")),
            self.options.max_bytes,
        );
        let mut body = response.into_body().into_reader().take(limit as u64 + 1);
        if body.read_to_end(&mut bytes).map_err(|error| self.explain(error.into()))? > limit {
            return Err(format!("larger than the limit of {} MiB", limit as f64 / f64::from(1 << 20)));
        }
        // A relative link would inherit the secrets of its base.
        let base = without_secrets(url);
        let mut feed = match parse_feed(&bytes, charset.as_deref(), Some(&base)) {
            Ok(feed) => feed,
            Err(_) if is_page => return Ok(Content::Page(web_url(&base).and_then(|base| named_feed(&bytes, &base)))),
            // The readers' remedies are for files, so only the cause is given.
            Err(InputError::File(fault)) => {
                return Err(fault.cause.to_string().split("; ").next().unwrap_or_default().into());
            }
            Err(other) => return Err(other.to_string()),
        };
        // A publisher may also repeat the reader's token in each link.
        for link in feed.documents.iter_mut().flat_map(|entry| std::iter::once(&mut entry.id).chain(&mut entry.url)) {
            *link = link_without_secrets(link, Some(subscribed)).into_owned();
        }
        Ok(Content::Feed(feed, validators))
    }

    /// Never with the address, which may hold a secret.
    fn explain(&self, error: ureq::Error) -> String {
        match error {
            ureq::Error::Timeout(_) => format!("no complete answer within {:?}", self.options.timeout),
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => "its address can't be requested".into(),
            ureq::Error::Protocol(error) => format!("its answer is not valid HTTP ({error})"),
            ureq::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        }
    }
}

fn value(response: &Response<Body>, name: HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned())
}

/// Where a `location` leads. The subscription's credentials go only to its own origin, or that origin's move to https.
fn redirect(from: &Url, location: Option<String>, subscribed: &Url) -> Result<Url, String> {
    let next = location.and_then(|location| web_url(from.join(&location).ok()?.as_str()));
    let mut next = next.ok_or("it redirects to a location that is not an http or https address")?;
    next.set_fragment(None);
    let is_upgrade =
        next.scheme() == "https" && next.host() == subscribed.host() && next.port().or(subscribed.port()).is_none();
    if !has_credentials(&next) && (next.origin() == subscribed.origin() || is_upgrade) {
        let _ = (next.set_username(subscribed.username()), next.set_password(subscribed.password()));
    }
    Ok(next)
}

/// Retry-After holds seconds, or a date in one of three forms (RFC 9110, sections 10.2.3 and 5.6.7).
fn retry_at(value: &str, now: i64) -> Option<i64> {
    let value = value.trim();
    let wait = if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) {
        value.parse().unwrap_or(i64::MAX)
    } else {
        let (_weekday, date) = value.split_once(' ')?;
        let forms = ["%d %b %Y %H:%M:%S GMT", "%d-%b-%y %H:%M:%S GMT", "%b %e %H:%M:%S %Y"];
        let parse = |form: &&str| Offset::UTC.to_timestamp(strtime::parse(form, date).ok()?.to_datetime().ok()?).ok();
        // Some servers give an offset in place of GMT, as in mail.
        let time = forms.iter().find_map(parse).or_else(|| Some(jiff::fmt::rfc2822::parse(date).ok()?.timestamp()))?;
        time.as_second() - now
    };
    (wait > 0).then(|| now + wait.min(LONGEST_WAIT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_any_http_date_and_is_bounded() {
        let now = 1_709_251_200;
        for (value, wait) in [
            ("120", Some(120)),
            ("Fri, 01 Mar 2024 01:00:00 GMT", Some(3600)),
            ("Friday, 01-Mar-24 01:00:00 GMT", Some(3600)),
            ("Fri Mar  1 01:00:00 2024", Some(3600)),
            ("Fri, 01 Mar 2024 02:00:00 +0100", Some(3600)),
            ("999999999999999999999999", Some(604_800)),
            ("Thu, 01 Feb 2024 00:00:00 GMT", None),
            ("soon", None),
        ] {
            assert_eq!(retry_at(value, now).map(|time| time - now), wait, "{value}");
        }
    }

    #[test]
    fn credentials_follow_a_redirect_only_to_their_own_origin() {
        let subscribed: Url = "http://ann:pw@a.example/feed".parse().unwrap();
        for (location, has_password) in [
            ("/new", true),
            ("http://a.example:80/new", true),
            ("https://a.example/feed", true),
            ("http://a.example:81/feed", false),
            ("//b.example/feed", false),
        ] {
            let next = redirect(&subscribed, Some(location.into()), &subscribed).unwrap();
            assert_eq!(next.password().is_some(), has_password, "{location}");
        }
        let secure: Url = "https://ann:pw@a.example/feed".parse().unwrap();
        assert_eq!(redirect(&secure, Some("http://a.example/".into()), &secure).unwrap().password(), None);
    }
}
