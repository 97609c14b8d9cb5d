//! Takes an XML feed apart, and mends what feed readers forgive: bare ampersands, markup that isn't escaped, and old or
//! wrong names for a type of text.

use quick_xml::Reader;
use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesStart, Event};

use super::parts::{Part, Parts};
use crate::input::Cause;
use crate::input::limits::{FEED_ENTRIES, MARKUP_DEPTH, check_count, check_depth};

/// The start tags around the entries are parsed again with each. Real ones hold a few dozen namespaces.
const ENVELOPE_BYTES: usize = 1 << 14;

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged("feed", error)
}

pub fn split(text: &str) -> Result<Parts, Cause> {
    // The reader would skip a byte-order mark without counting it.
    let text = modernise(text.replace('\u{feff}', ""));
    let (mut reader, mut offset) = (lenient_reader(&text), 0);
    let mut parts = Parts { head: String::new(), entries: Vec::new(), envelope: Default::default() };
    // The open elements, and the entry among them with its depth.
    let (mut open, mut entry) = (Vec::<BytesStart>::new(), None::<(Part, usize)>);
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = offset + reader.buffer_position() as usize;
        let event = reader.read_event().map_err(damaged)?;
        let source = &text[start..offset + reader.buffer_position() as usize];
        if let Event::Start(tag) = &event
            && entry.is_none()
            && is_entry(tag, &open)
        {
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[std::mem::replace(&mut counted, start)..start]).count()
                as u64;
            check_count(parts.entries.len() + 1, FEED_ENTRIES, "entries")?;
            if parts.entries.is_empty() {
                parts.envelope = envelope(&open)?;
            }
            entry = Some((Part { line: Some(line), ..Part::default() }, open.len()));
        }
        if let (Event::Start(tag), Some((part, _))) = (&event, &mut entry) {
            let is_denied = || attribute(tag, "isPermaLink").is_some_and(|value| value == "false");
            part.id_may_be_link |= tag.name().as_ref() == "guid" && !is_denied();
            part.has_captions |= tag.name().as_ref().ends_with(":description");
        }
        let out = entry.as_mut().map_or(&mut parts.head, |(part, _)| &mut part.source);
        match event {
            Event::Start(tag) if holds_text(&tag) => {
                let start = offset + reader.buffer_position() as usize;
                let (content, length) =
                    content(&text[start..], &tag).ok_or_else(|| damaged("an element is never closed"))?;
                write_text(&tag, content, out);
                (reader, offset) = (lenient_reader(&text[start + length..]), start + length);
            }
            Event::Start(tag) => {
                *out += &escape_ampersands(source);
                open.push(tag);
                check_depth(open.len(), MARKUP_DEPTH)?;
            }
            // An end tag closes whatever was left open inside its element; one without a start is dropped.
            Event::End(tag) => {
                let depth = open.iter().rposition(|start| start.name() == tag.name()).unwrap_or(open.len());
                out.extend(open.drain(depth..).rev().map(|start| end_tag(&start)));
                parts.entries.extend(entry.take_if(|(_, depth)| *depth >= open.len()).map(|(part, _)| part));
            }
            Event::Empty(tag) if holds_text(&tag) => {}
            Event::Empty(_) | Event::Text(_) | Event::GeneralRef(_) if !open.is_empty() => {
                *out += &escape_ampersands(source)
            }
            Event::CData(_) => *out += source,
            Event::Eof if open.is_empty() => return Ok(parts),
            Event::Eof => return Err(damaged("it is cut short")),
            // Left in, the declaration would make the parser decode the text again.
            _ => {}
        }
    }
}

fn lenient_reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.allow_unmatched_ends, config.check_end_names) = (true, true, false);
    reader
}

/// Respells Atom 0.3 and early RSS, whose entries the parser would pass over, as their successors.
fn modernise(xml: String) -> String {
    const DIALECTS: [&[(&str, &str)]; 3] = [
        &[("http://purl.org/atom/ns#", "http://www.w3.org/2005/Atom"), ("issued>", "published>")],
        &[("http://my.netscape.com/rdf/simple/0.9/", "http://purl.org/rss/1.0/")],
        &[("xmlns=\"http://backend.userland.com/rss2\"", "")],
    ];
    let changes = Vec::from_iter(DIALECTS.into_iter().filter(|changes| xml.contains(changes[0].0)).flatten());
    changes.into_iter().fold(xml, |xml, (old, new)| xml.replace(old, new))
}

fn is_entry(tag: &BytesStart, open: &[BytesStart]) -> bool {
    let is_in = |parents: &[&str]| open.last().is_some_and(|parent| parents.contains(&parent.local_name().as_ref()));
    match tag.local_name().as_ref() {
        "item" => is_in(&["channel", "RDF"]),
        "entry" => is_in(&["feed"]),
        _ => false,
    }
}

fn envelope(open: &[BytesStart]) -> Result<[String; 2], Cause> {
    let before = String::from_iter(open.iter().map(|tag| format!("<{}>", escape_ampersands(tag))));
    check_count(before.len(), ENVELOPE_BYTES, "bytes in its opening tags")?;
    Ok([before, open.iter().rev().map(end_tag).collect()])
}

fn end_tag(start: &BytesStart) -> String {
    format!("</{}>", start.name().as_ref())
}

fn holds_text(tag: &BytesStart) -> bool {
    match tag.local_name().as_ref() {
        "title" | "subtitle" | "description" | "summary" | "encoded" | "rights" | "text" => true,
        // Media RSS has an element of this name too, which points to a file.
        "content" => attribute(tag, "url").is_none() && !tag.name().as_ref().starts_with("media:"),
        _ => false,
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|attribute| attribute.key.as_ref().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value.trim().to_lowercase())
}

/// The content of the element that `tag` opened just before `rest`, and its length with the end tag. It is found by
/// its end alone, since it may be HTML or plain text that is not well-formed XML.
fn content<'a>(rest: &'a str, tag: &BytesStart) -> Option<(&'a str, usize)> {
    let (name, mut at) = (tag.name(), 0);
    loop {
        at += rest[at..].find('<')?;
        let end = rest[at..].strip_prefix("</").and_then(|end| end.strip_prefix(name.as_ref()));
        if let Some(after) = end.and_then(|end| end.trim_start().strip_prefix('>')) {
            return Some((&rest[..at], rest.len() - after.len()));
        }
        // One that is never closed ends with its entry, and doesn't take in the next.
        if ["</item>", "</entry>"].iter().any(|end| rest[at..].starts_with(end)) {
            return Some((&rest[..at], at));
        }
        at += if rest[at..].starts_with("<![CDATA[") { rest[at..].find("]]>")? } else { 1 };
    }
}

/// Writes an element of text with its content escaped, and with a type that the parser knows. One that is empty, or
/// that holds a picture or other data, is left out.
fn write_text(tag: &BytesStart, content: &str, out: &mut String) {
    let (mut text, mut markup, mut has_children) = (String::new(), String::new(), false);
    // The pieces alternate between XML and the character data that it holds as it is.
    let mut rest = content;
    while !rest.is_empty() {
        let (xml, after) = rest.split_once("<![CDATA[").unwrap_or((rest, ""));
        let (data, after) = after.split_once("]]>").unwrap_or((after, ""));
        has_children |= xml.split('<').skip(1).any(|tag| tag.starts_with(|c: char| c.is_alphabetic() || c == '!'));
        text.extend([html_escape::decode_html_entities(xml), data.into()]);
        markup.extend([xml, data]);
        rest = after;
    }
    let kind = attribute(tag, "type").unwrap_or_default();
    let is_markup = has_children || kind.contains("html");
    let is_data = kind.contains('/') && !kind.starts_with("text/") && !kind.contains("ml");
    if !is_data && !text.trim().is_empty() {
        let (name, text) = (tag.name(), partial_escape(if has_children { &markup } else { &text }));
        let (name, kind) = (name.as_ref(), if is_markup { " type=\"html\"" } else { "" });
        let namespaces = tag.attributes().flatten().filter(|attribute| attribute.key.as_ref().starts_with("xmlns"));
        let namespaces = namespaces.map(|attribute| format!(" {}=\"{}\"", attribute.key.as_ref(), attribute.value));
        *out += &format!("<{name}{}{kind}>{text}</{name}>", String::from_iter(namespaces));
    }
}

/// Escapes each "&" that starts no reference of XML's own.
fn escape_ampersands(xml: &str) -> String {
    let is_reference = |after: &str| {
        let is_named = ["amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|name| after.starts_with(name));
        is_named
            || after.strip_prefix('#').is_some_and(|code| {
                code.trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == 'x').starts_with(';')
            })
    };
    let mut pieces = xml.split('&');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |escaped, after| escaped + if is_reference(after) { "&" } else { "&amp;" } + after)
}
