//! Leads from a site's address to its feed, when it is subscribed to.

use url::Url;

use super::address::feed_url;
use super::download::{Downloader, FetchOptions, Validators};

/// The feed that the site at `address` names, if the address looks like a page's and the feed can be read. Any other
/// address is not requested; if it is a page all the same, the first [fetch](super::Library::fetch) finds its feed.
pub fn discover_feed(address: &str, options: &FetchOptions) -> Option<String> {
    let is_page =
        |url: &Url| url.query().is_none() && ["/", ".html", ".htm"].iter().any(|end| url.path().ends_with(end));
    let url = feed_url(address).filter(is_page)?;
    let download = Downloader::new(*options).download(&url, &Validators::default(), true).ok()?;
    download.moved_to.filter(|_| download.is_discovered).map(String::from)
}
