//! E-mail: the subject and the body, without attachments.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use jiff::Timestamp;
use mail_parser::decoders::{base64, quoted_printable};
use mail_parser::{HeaderName, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use crate::Document;
use crate::input::limits::{MESSAGE_LINES, check_count};
use crate::input::{Cause, decode, markup, tidy};

/// The parser puts this for bytes that it can't decode.
const REPLACEMENT: char = '\u{fffd}';

/// One message, with its Message-ID, if it has one, as its id. `encoding` is for text that declares none.
pub(super) fn message(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Document, Cause> {
    let bytes = match Encoding::for_bom(bytes) {
        Some((marked, length)) if marked == UTF_8 => Cow::from(&bytes[length..]),
        Some(_) => decode::text(bytes, &[])?.into_owned().into_bytes().into(),
        None => bytes.into(),
    };
    // The parser keeps a hundred bytes or more for each header and part.
    check_count(memchr::memchr_iter(b'\n', &bytes).count(), MESSAGE_LINES, "lines")?;
    let message = MessageParser::default().parse(bytes.trim_ascii_start());
    let message = message.ok_or_else(|| Cause::Malformed("not an e-mail message: it has no headers".into()))?;
    let mut body = text(&message, message.text_bodies(), encoding)?;
    // Some senders leave the plain version empty.
    if tidy::is_blank(&body) {
        body = text(&message, message.html_bodies(), encoding)?;
    }
    Ok(Document {
        id: message.message_id().unwrap_or_default().to_owned(),
        date: message.date().and_then(|date| Timestamp::from_second(date.to_timestamp()).ok()),
        ..tidy::titled(&subject(&message, encoding)?, &body)
    })
}

/// A subject in raw bytes breaks the rules, but is common, and is then in the encoding of the body.
fn subject(message: &Message, encoding: Option<&'static Encoding>) -> Result<String, Cause> {
    let subject = message.subject().unwrap_or_default();
    let header = message.headers().iter().rfind(|header| header.name == HeaderName::Subject);
    let raw =
        header.and_then(|header| message.raw_message().get(header.offset_start as usize..header.offset_end as usize));
    let Some(raw) = raw.filter(|raw| str::from_utf8(raw).is_err()) else { return Ok(subject.to_owned()) };
    let header = format!("Subject:{}\n", decode::text(raw, &[message.parts.iter().find_map(charset), encoding])?);
    let again = MessageParser::default().parse(&header);
    Ok(again.as_ref().and_then(Message::subject).unwrap_or_default().to_owned())
}

fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

fn charset(part: &MessagePart) -> Option<&'static Encoding> {
    Encoding::for_label(parameter(part, "charset")?.as_bytes())
}

fn text<'a>(
    message: &Message,
    parts: impl Iterator<Item = &'a MessagePart<'a>>,
    encoding: Option<&'static Encoding>,
) -> Result<String, Cause> {
    let mut body = String::new();
    for part in parts {
        let (PartType::Text(text) | PartType::Html(text)) = &part.body else { continue };
        let text = match text.contains(REPLACEMENT).then(|| decode_again(message, part, encoding)) {
            Some(Ok(text)) => Cow::from(text),
            // No option could mend a bad byte in a part that names its own encoding.
            Some(Err(cause)) if charset(part).is_none() => return Err(cause),
            _ => text.as_ref().into(),
        };
        let says = |name, value: &str| parameter(part, name).is_some_and(|given| given.eq_ignore_ascii_case(value));
        match part.body {
            PartType::Html(_) => body += &markup::html_text(&text)?,
            _ if says("format", "flowed") => body += &unflow(&text, says("delsp", "yes")),
            _ => body += &text,
        }
        body.push('\n');
    }
    Ok(body)
}

/// Decodes a part that the parser took for UTF-8, by what else is known of its encoding.
fn decode_again(message: &Message, part: &MessagePart, encoding: Option<&'static Encoding>) -> Result<String, Cause> {
    let raw = message.raw_message().get(part.offset_body as usize..part.offset_end as usize).unwrap_or_default();
    let bytes = match part.encoding {
        mail_parser::Encoding::None => Some(raw.to_vec()),
        mail_parser::Encoding::QuotedPrintable => quoted_printable::quoted_printable_decode(raw),
        mail_parser::Encoding::Base64 => base64::base64_decode(raw),
    };
    let bytes = bytes.ok_or(Cause::Undecodable(UTF_8.name()))?;
    let in_page = matches!(part.body, PartType::Html(_)).then(|| markup::declared_encoding(&bytes)).flatten();
    Ok(decode::text(&bytes, &[charset(part), in_page, encoding])?.into_owned())
}

/// Joins the lines that a mail program broke (RFC 3676). Each ends in a space, which was added if `deletes_space`.
fn unflow(text: &str, deletes_space: bool) -> String {
    let (mut joined, mut open_depth) = (String::new(), None);
    for line in text.lines() {
        let content = line.trim_start_matches('>');
        let depth = line.len() - content.len();
        let content = content.strip_prefix(' ').unwrap_or(content);
        if open_depth != Some(depth) {
            joined.extend(open_depth.map(|_| '\n'));
            joined += &line[..line.len() - content.len()];
        }
        open_depth = (content.ends_with(' ') && content != "-- ").then_some(depth);
        joined += &content[..content.len() - usize::from(open_depth.is_some() && deletes_space)];
        joined.extend(open_depth.is_none().then_some('\n'));
    }
    joined
}
