//! One request for one feed.

use std::io::Read;
use std::time::Duration;

use ureq::http::header::{self, HeaderName};
use ureq::{Agent, ResponseExt};

use super::now;
use crate::input::{Feed, InputError, parse_date, parse_feed};

/// Enough for a move to https, to another host and to another path, with two to spare.
const REDIRECTS: u32 = 5;

/// A server's mistake must not silence its feed for years.
const LONGEST_WAIT: i64 = 7 * 24 * 3600;

/// The bounds on fetching.
#[derive(Clone, Copy, Debug)]
pub struct FetchOptions {
    /// The time for one feed, from looking up its host to its last byte, redirects included.
    pub timeout: Duration,
    /// The size of one feed after decompression.
    pub max_bytes: usize,
    /// How many feeds are fetched at a time.
    pub connections: usize,
}

impl Default for FetchOptions {
    /// Podcasts that list every episode are the largest feeds, at 10 to 20 MiB.
    fn default() -> Self {
        Self { timeout: Duration::from_secs(30), max_bytes: 32 << 20, connections: 16 }
    }
}

/// What lets a server answer "not modified".
#[derive(Default)]
pub(super) struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub(super) enum Download {
    Changed(Feed, Validators),
    Unchanged,
    Failed { error: String, retry_at: Option<i64> },
}

impl FetchOptions {
    pub(super) fn agent(&self) -> Agent {
        let accept =
            "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8";
        let config = crate::http::client().http_status_as_error(false).accept(accept).max_redirects(REDIRECTS);
        // A connection that the server has closed meanwhile would fail a sound feed.
        config.timeout_global(Some(self.timeout)).max_idle_connections(0).build().into()
    }

    pub(super) fn download(&self, agent: &Agent, url: &str, validators: &Validators) -> Download {
        self.request(agent, url, validators).unwrap_or_else(|error| {
            failed(match error {
                ureq::Error::Timeout(_) => format!("no complete answer within {:?}", self.timeout),
                ureq::Error::TooManyRedirects => format!("more than {REDIRECTS} redirects"),
                ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                    "it leads to an address that is not http or https".into()
                }
                ureq::Error::Protocol(error) => format!("its answer is not sound HTTP ({error})"),
                ureq::Error::Io(error) => error.to_string(),
                other => other.to_string(),
            })
        })
    }

    fn request(&self, agent: &Agent, url: &str, validators: &Validators) -> Result<Download, ureq::Error> {
        let mut request = agent.get(url);
        if let Some(etag) = &validators.etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(date) = &validators.last_modified {
            request = request.header(header::IF_MODIFIED_SINCE, date);
        }
        let response = request.call()?;
        let value = |name: HeaderName| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        match response.status().as_u16() {
            304 => return Ok(Download::Unchanged),
            200..300 => {}
            _ => {
                let retry_at = value(header::RETRY_AFTER).and_then(|value| retry_at(&value, now()));
                return Ok(Download::Failed { error: format!("the server answered {}", response.status()), retry_at });
            }
        }
        let validators = Validators { etag: value(header::ETAG), last_modified: value(header::LAST_MODIFIED) };
        // Relative links must not inherit the subscription's password.
        let base = super::subscriptions::shown(&response.get_uri().to_string());
        let (charset, mut bytes) = (response.body().charset().map(str::to_owned), Vec::new());
        let is_page = response.body().mime_type() == Some("text/html");
        if response.into_body().into_reader().take(self.max_bytes as u64 + 1).read_to_end(&mut bytes)? > self.max_bytes
        {
            return Ok(failed(format!("larger than the limit of {} MiB", self.max_bytes as f64 / f64::from(1 << 20))));
        }
        Ok(match parse_feed(&bytes, charset.as_deref(), Some(&base)) {
            Ok(feed) => Download::Changed(feed, validators),
            Err(_) if is_page => failed("a web page, not a feed; subscribe to the address of the site's feed".into()),
            // The readers' remedies are for files, so only the cause is given.
            Err(InputError::File(fault)) => {
                failed(fault.cause.to_string().split("; ").next().unwrap_or_default().into())
            }
            Err(other) => failed(other.to_string()),
        })
    }
}

fn failed(error: String) -> Download {
    Download::Failed { error, retry_at: None }
}

/// Retry-After holds either seconds or a date (RFC 9110, section 10.2.3).
fn retry_at(value: &str, now: i64) -> Option<i64> {
    let wait = value.trim().parse().ok().or_else(|| Some(parse_date(value)?.as_second() - now))?;
    (wait > 0).then(|| now + wait.min(LONGEST_WAIT))
}

#[test]
fn retry_after_is_seconds_or_a_date_and_is_bounded() {
    let now = 1_709_251_200;
    let values = ["120", "Fri, 01 Mar 2024 01:00:00 GMT", "99999999999", "Thu, 01 Feb 2024 00:00:00 GMT", "soon"];
    assert_eq!(
        values.map(|value| Some(retry_at(value, now)? - now)),
        [Some(120), Some(3600), Some(604_800), None, None]
    );
}
