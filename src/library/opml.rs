//! The subscriptions that a feed reader exports.

use std::io::Read;
use std::path::Path;

use quick_xml::events::Event;

use super::{LibraryError, Result};
use crate::input::limits::DOCUMENT_BYTES;

/// The address of every feed in an OPML file, at any depth of folders, as it is written there.
pub fn read_opml(path: impl AsRef<Path>) -> Result<Vec<String>> {
    addresses(path.as_ref())
        .map_err(|cause| LibraryError::Opml { path: path.as_ref().into(), cause: cause.to_string() })
}

fn addresses(path: &Path) -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes)? > DOCUMENT_BYTES {
        return Err(format!("it is larger than {} MiB", DOCUMENT_BYTES >> 20).into());
    }
    // Only the addresses are read, so titles in another encoding do no harm.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let (mut reader, mut urls) = (quick_xml::Reader::from_str(&text), Vec::new());
    loop {
        match reader.read_event()? {
            Event::Start(element) | Event::Empty(element) => {
                for attribute in element.attributes().flatten() {
                    if attribute.key.as_ref().eq_ignore_ascii_case("xmlUrl") {
                        urls.push(html_escape::decode_html_entities(attribute.value.trim()).into_owned());
                    }
                }
            }
            Event::End(element) if element.name().as_ref() == "opml" && !urls.is_empty() => return Ok(urls),
            Event::Eof if urls.is_empty() => return Err("it lists no feed".into()),
            Event::Eof => return Err("it is cut short".into()),
            _ => {}
        }
    }
}
