//! Word documents: the text of the body, as it reads with all changes accepted.

use std::io::BufReader;

use quick_xml::events::Event;

use super::archive;
use crate::input::Cause;
use crate::input::limits::{DOCUMENT_BYTES, MARKUP_DEPTH, check_depth, check_size};

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged("docx", error)
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Cause> {
    let mut archive = archive::open(bytes, "docx")?;
    // Word on the web numbers the main part.
    let part = if archive.index_for_name("word/document.xml").is_some() { "" } else { "2" };
    let body = archive.by_name(&format!("word/document{part}.xml")).map_err(damaged)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(body));
    let (mut text, mut buffer) = (String::new(), Vec::new());
    let (mut depth, mut in_text, mut hidden_at) = (0usize, false, None);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => {
                depth += 1;
                check_depth(depth, MARKUP_DEPTH)?;
                // These repeat text that is elsewhere: a text box for older readers, and a passage since moved.
                if matches!(tag.local_name().as_ref(), "Fallback" | "moveFrom") {
                    hidden_at = hidden_at.or(Some(depth));
                }
                in_text = hidden_at.is_none() && tag.local_name().as_ref() == "t";
            }
            Event::End(tag) => {
                hidden_at = hidden_at.filter(|&at| at < depth);
                (depth, in_text) = (depth.saturating_sub(1), false);
                text.extend((tag.local_name().as_ref() == "p").then_some('\n'));
            }
            Event::Empty(tag) => match tag.local_name().as_ref() {
                "br" | "cr" => text.push('\n'),
                "tab" => text.push(' '),
                "noBreakHyphen" => text.push('-'),
                _ => {}
            },
            Event::Text(words) if in_text => text.push_str(&words),
            Event::GeneralRef(name) if in_text => text += &html_escape::decode_html_entities(&format!("&{};", &*name)),
            Event::Eof => return Ok(text),
            _ => {}
        }
        check_size(text.len(), DOCUMENT_BYTES)?;
    }
}
