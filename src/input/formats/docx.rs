//! Word documents: the text of the body, as it reads with all changes accepted.

use std::io::BufReader;

use quick_xml::events::{BytesStart, Event};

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
    let (mut open, mut hidden_at) = (Vec::<String>::new(), None);
    // Some writers give an empty element an end tag of its own.
    reader.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        let in_text = hidden_at.is_none() && open.last().is_some_and(|name| name == "t");
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => {
                open.push(tag.local_name().as_ref().to_owned());
                check_depth(open.len(), MARKUP_DEPTH)?;
                match tag.local_name().as_ref() {
                    _ if hidden_at.is_some() => {}
                    // These repeat text that is elsewhere: a text box for older readers, a passage since moved, and the
                    // reading that is printed above Japanese or Chinese characters.
                    "Fallback" | "moveFrom" | "rt" => hidden_at = Some(open.len()),
                    // Among a run's properties, this hides the run.
                    "vanish" if is_on(&tag) && open.len() > 2 && open[open.len() - 3] == "r" => {
                        hidden_at = Some(open.len() - 2)
                    }
                    "br" | "cr" => text.push('\n'),
                    "tab" | "ptab" => text.push(' '),
                    "noBreakHyphen" => text.push('-'),
                    _ => {}
                }
            }
            Event::End(_) => {
                hidden_at = hidden_at.filter(|&at| at < open.len());
                text.extend(open.pop().is_some_and(|name| name == "p").then_some('\n'));
            }
            Event::Text(words) if in_text => text.push_str(&words),
            Event::GeneralRef(name) if in_text => text += &html_escape::decode_html_entities(&format!("&{};", &*name)),
            Event::Eof => return Ok(text),
            _ => {}
        }
        check_size(text.len(), DOCUMENT_BYTES)?;
    }
}

/// Whether a property is set. Its value may switch off what a style has set.
fn is_on(property: &BytesStart) -> bool {
    let mut values = property.attributes().flatten().filter(|attribute| attribute.key.local_name().as_ref() == "val");
    !values.any(|attribute| matches!(attribute.value.as_ref(), "0" | "false" | "off"))
}
