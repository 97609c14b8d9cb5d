//! A long list of documents, a page at a time.

use crate::library::{Filter, Library, Record};
use crate::server::failure::Result;

/// Documents on a page.
pub(super) const PAGE: u32 = 30;

/// One page of a list.
pub(super) struct Listing {
    pub records: Vec<Record>,
    /// From 1.
    pub page: u32,
    pub pages: u32,
    /// The start of each page's address.
    pub address: String,
}

impl Listing {
    /// Page `page` of the `total` documents that pass `filter`; the last, if corrections have emptied that one.
    pub fn new(library: &Library, filter: Filter, total: u32, page: Option<u32>, address: String) -> Result<Self> {
        let pages = total.div_ceil(PAGE).max(1);
        let page = page.unwrap_or(1).clamp(1, pages);
        let records = library.list(&Filter { offset: (page - 1) * PAGE, limit: Some(PAGE), ..filter })?;
        Ok(Self { records, page, pages, address })
    }
}
