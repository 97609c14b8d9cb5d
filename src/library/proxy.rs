//! Choosing a request's proxy from the environment, as curl does.
//!
//! ureq's own choice differs: it prefers `ALL_PROXY`, uses one proxy for both schemes, reads `NO_PROXY` otherwise, and
//! connects directly if a variable is malformed.

use std::net::IpAddr;

use ureq::{Proxy, ProxyProtocol};
use url::Url;

/// curl's port for any proxy but an https one.
const DEFAULT_PORT: u16 = 1080;

/// The proxy for `url`, if any, by the environment that `variable` reads.
pub(super) fn proxy_for(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, String> {
    let first = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|value| !value.trim().is_empty())?)))
    };
    if first(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| is_exempt(url.host_str().unwrap_or_default(), &list)) {
        return Ok(None);
    }
    // `HTTP_PROXY` is never read, because under CGI a request's own header can set it.
    let own: &[_] = if url.scheme() == "https" { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let Some((name, value)) = first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"])) else { return Ok(None) };
    // The value may hold a password, so it is not quoted.
    let refusal =
        || format!("{name} is not the address of a proxy; write it as http://HOST:PORT or socks5h://HOST:PORT");
    parse(value.trim()).map(Some).ok_or_else(refusal)
}

fn parse(value: &str) -> Option<Proxy> {
    let proxy = Proxy::new(value).ok()?;
    if proxy.uri().port().is_some() || proxy.protocol() == ProxyProtocol::Https {
        return Some(proxy);
    }
    Proxy::new(&format!("{}://{}:{DEFAULT_PORT}", proxy.uri().scheme()?, proxy.uri().authority()?)).ok()
}

/// Whether a `NO_PROXY` list holds `host`: as `*` alone, itself, a domain above it, or a network that it is in.
fn is_exempt(host: &str, list: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    let matches = |entry: &str| match host.parse() {
        Ok(address) => is_in_network(address, entry).unwrap_or(false),
        Err(_) => {
            let domain = entry.trim_matches('.').to_ascii_lowercase();
            host.strip_suffix(&domain).is_some_and(|start| start.is_empty() || start.ends_with('.'))
        }
    };
    list.trim() == "*" || list.split([',', ' ', '\t']).any(matches)
}

/// `network` is an address, or one with the length of its prefix, as in `192.168.0.0/16`.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (base, prefix) = network.split_once('/').map_or((network, None), |(base, prefix)| (base, Some(prefix)));
    let (shared, width) = match (address, base.parse().ok()?) {
        (IpAddr::V4(address), IpAddr::V4(base)) => ((address.to_bits() ^ base.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(address), IpAddr::V6(base)) => ((address.to_bits() ^ base.to_bits()).leading_zeros(), 128),
        _ => return None,
    };
    Some(shared >= prefix.map_or(Ok(width), str::parse).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, environment: &str) -> Result<Option<String>, String> {
        let variable = |name: &str| {
            environment.split(';').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
        };
        Ok(proxy_for(&url.parse().unwrap(), variable)?.map(|proxy| format!("{}:{}", proxy.host(), proxy.port())))
    }

    #[test]
    fn each_scheme_has_its_own_variable_before_the_general_one() {
        for (environment, http, https) in [
            ("ALL_PROXY=socks5://all", Some("all:1080"), Some("all:1080")),
            ("ALL_PROXY=all:1;http_proxy=plain:2", Some("plain:2"), Some("all:1")),
            ("HTTPS_PROXY=http://upper:1;https_proxy=https://lower", None, Some("lower:443")),
            ("https_proxy=;HTTPS_PROXY=http://ann:pw@upper/;HTTP_PROXY=ignored:1", None, Some("upper:1080")),
        ] {
            let found = ["http://a.example/", "https://a.example/"].map(|url| chosen(url, environment).unwrap());
            assert_eq!(found.each_ref().map(Option::as_deref), [http, https], "{environment}");
        }
        assert!(!chosen("http://a.example/", "ALL_PROXY=gopher://ann:sesame@b").unwrap_err().contains("sesame"));
    }

    #[test]
    fn no_proxy_matches_whole_labels_and_networks() {
        for (host, list, expected) in [
            ("news.a.example", "b.example, A.example", true),
            ("a.example.", ".a.example", true),
            ("data.example", "a.example", false),
            ("a.example", "*", true),
            ("a.example", "*.example,,*", false),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.3.0/24,2.7,192.0.2.70", false),
            ("[::1]", "127.0.0.1,::1", true),
        ] {
            assert_eq!(is_exempt(host, list), expected, "{host} in {list}");
        }
    }
}
