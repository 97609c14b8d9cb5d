//! E-mail, alone or in a mailbox: the subject and the body, without attachments.

use encoding_rs::Encoding;
use jiff::Timestamp;
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{MessageParser, PartType};

use super::lines::Cut;
use crate::Document;
use crate::input::source::{Batch, Source, place};
use crate::input::window::Window;
use crate::input::{Cause, Fault, columns, decode, markup};

/// One message, with its Message-ID, if it has one, as its id.
pub(super) fn message(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Document, Cause> {
    if Encoding::for_bom(bytes).is_none() {
        // Each part declares its own encoding; the parser replaces the bytes of one that doesn't.
        let document = parse(bytes)?;
        if !document.text.contains('\u{fffd}') {
            return Ok(document);
        }
    }
    parse(decode::text(bytes, &[encoding])?.as_bytes())
}

fn parse(bytes: &[u8]) -> Result<Document, Cause> {
    let message = MessageParser::default().parse(bytes.trim_ascii_start());
    let message = message.ok_or_else(|| Cause::Malformed("not an e-mail message: it has no headers".into()))?;
    let mut body = String::new();
    for part in message.text_bodies() {
        match &part.body {
            PartType::Text(text) => body += text,
            PartType::Html(html) => body += &markup::html_text(html)?,
            _ => {}
        }
        body.push('\n');
    }
    Ok(Document {
        id: message.message_id().unwrap_or_default().to_owned(),
        date: message.date().and_then(|date| Timestamp::from_second(date.to_timestamp()).ok()),
        ..columns::titled(message.subject().unwrap_or_default(), &body)
    })
}

pub(super) struct Mailbox {
    pub window: Window,
    pub encoding: Option<&'static Encoding>,
}

impl Mailbox {
    fn read(&self, bytes: &[u8], line: u64) -> Result<Document, Cause> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let stray = || Cause::Malformed("not a mailbox: each message must start with a \"From \" line".into());
        let unquoted = MessageIterator::new(bytes).next().ok_or_else(stray)??;
        let mut document = message(unquoted.contents(), self.encoding)?;
        if document.id.is_empty() {
            document.id = place(&self.window.name, line);
        }
        Ok(document)
    }
}

impl Source for Mailbox {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let Some(cut) = Cut::wait(&mut self.window, |window| Ok(messages(window)))? else { return Ok(None) };
        let read = |_: &mut (), index: usize| {
            let (line, range) = cut.records[index].clone();
            self.read(&self.window.rest()[range], line).map_err(|cause| cause.at(&self.window.name, line))
        };
        let records = Batch::parse(cut.records.len(), || (), read);
        self.window.consume(cut.length);
        Ok(Some(records))
    }
}

fn messages(window: &Window) -> Cut {
    let (rest, mut line, mut cut) = (window.rest(), window.line, Cut::default());
    for end in memchr::memmem::find_iter(rest, b"\nFrom ").map(|at| at + 1).chain(window.ended.then_some(rest.len())) {
        if !rest[cut.length..end].trim_ascii().is_empty() {
            cut.records.push((line, cut.length..end));
        }
        line += window.count_lines(&rest[cut.length..end]);
        cut.length = end;
        if cut.is_full() {
            break;
        }
    }
    cut
}
