//! Who may ask: the Host and Origin checks, and the token in its three forms.

use std::net::{IpAddr, SocketAddr};

use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode, header};
use ring::{digest, hmac};

use super::ServerError;
use super::failure::{Failure, Result};

/// Too long to guess at any rate that a network allows.
const TOKEN_LENGTH: usize = 16;

pub(super) struct Access(Option<Keys>);

/// The session and feed keys derive from the token, so they end when it changes, and neither reveals it.
struct Keys {
    token: String,
    /// The whole cookie. Its name varies too, because servers on one host share their cookies.
    session: String,
    /// Reads feeds and nothing else, since a feed's address is handed to other programs and services.
    feeds: String,
}

impl Access {
    pub fn new(address: SocketAddr, token: Option<&str>) -> Result<Self, ServerError> {
        let Some(token) = token else {
            return if is_loopback(address.ip()) { Ok(Self(None)) } else { Err(ServerError::NoToken(address)) };
        };
        if token.len() < TOKEN_LENGTH || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ServerError::WeakToken(TOKEN_LENGTH));
        }
        let derive = |purpose: &str| -> String {
            let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, token.as_bytes()), purpose.as_bytes());
            tag.as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
        };
        let session = format!("latenta-{:.6}={}", derive("cookie"), derive("session"));
        Ok(Self(Some(Keys { token: token.into(), session, feeds: derive("feeds") })))
    }

    pub fn check(&self, request: &Parts) -> Result<()> {
        let host = text(&request.headers, "host").and_then(|host| host.parse::<Authority>().ok());
        let host = host.ok_or_else(|| Failure::bad_request("the request has no valid Host header"))?;
        // A page can point its own name at 127.0.0.1. Where there is a token, that gains it nothing.
        if self.0.is_none() && !is_local(host.host()) {
            let message = "without a token, only localhost is served; use that name, or start the server with a token";
            return Err(Failure::new(StatusCode::FORBIDDEN, message));
        }
        if is_from_another_site(request, &host) {
            return Err(Failure::new(StatusCode::FORBIDDEN, "requests from other sites' pages are refused"));
        }
        match &self.0 {
            Some(keys) if !is_open(request) && !keys.admit(request) => Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`, or to a feed as `?token=`",
            )),
            _ => Ok(()),
        }
    }

    /// The cookie for a browser that has shown `token`, if that is right.
    pub fn cookie(&self, token: &str, headers: &HeaderMap) -> Option<String> {
        let keys = self.0.as_ref().filter(|keys| matches(token.trim(), &keys.token))?;
        let secure = if scheme(headers) == "https" { "; Secure" } else { "" };
        Some(format!("{}; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax{secure}", keys.session))
    }

    /// What makes a browser forget its cookie.
    pub fn expired_cookie(&self) -> Option<String> {
        Some(format!("{}=; Path=/; Max-Age=0; HttpOnly; SameSite=Lax", self.0.as_ref()?.session.split_once('=')?.0))
    }

    pub fn has_token(&self) -> bool {
        self.0.is_some()
    }

    /// The parameter that a feed's address must have.
    pub fn feed_key(&self) -> Option<String> {
        self.0.as_ref().map(|keys| format!("token={}", keys.feeds))
    }
}

impl Keys {
    fn admit(&self, request: &Parts) -> bool {
        let bearer = text(&request.headers, "authorization").and_then(|value| value.split_once(' '));
        let cookies =
            request.headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        let query = request.uri.query().filter(|_| request.uri.path().starts_with("/feeds")).unwrap_or_default();
        bearer.is_some_and(|(kind, token)| kind.eq_ignore_ascii_case("bearer") && matches(token.trim(), &self.token))
            || cookies.map(<[u8]>::trim_ascii).any(|cookie| matches(cookie, &self.session))
            || url::form_urlencoded::parse(query.as_bytes())
                .any(|(name, key)| name == "token" && (matches(&*key, &self.feeds) || matches(&*key, &self.token)))
    }
}

/// These need no token: they tell nothing about the documents, and are used before signing in.
pub(super) fn is_open(request: &Parts) -> bool {
    ["/health", "/style.css", "/sign-in", "/sign-out"].contains(&request.uri.path())
}

/// Compares hashes, so that the time taken says nothing about the secret.
fn matches(given: impl AsRef<[u8]>, secret: &str) -> bool {
    let hash = |bytes| digest::digest(&digest::SHA256, bytes);
    hash(given.as_ref()).as_ref() == hash(secret.as_bytes()).as_ref()
}

/// Another site may link to a page, and do nothing else.
fn is_from_another_site(request: &Parts, host: &Authority) -> bool {
    let headers = &request.headers;
    let is_link = request.method == Method::GET && text(headers, "sec-fetch-dest") == Some("document");
    let origin = headers.get(header::ORIGIN).map(|origin| origin.to_str().ok()?.split_once("://"));
    origin.is_some_and(|origin| origin.is_none_or(|(_, authority)| host != authority))
        || (matches!(text(headers, "sec-fetch-site"), Some("cross-site" | "same-site")) && !is_link)
}

fn is_local(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || host.trim_matches(['[', ']']).parse().is_ok_and(is_loopback)
}

fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

/// The server's address as the client knows it, with no slash at the end.
pub(super) fn base_url(headers: &HeaderMap) -> String {
    format!("{}://{}", scheme(headers), text(headers, "host").unwrap_or_default())
}

/// The server speaks plain HTTP; a proxy in front of it may say that it adds TLS.
fn scheme(headers: &HeaderMap) -> &'static str {
    if text(headers, "x-forwarded-proto") == Some("https") { "https" } else { "http" }
}

pub(super) fn text<'h>(headers: &'h HeaderMap, name: &'static str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}
