//! Mailboxes: messages that each follow a "From " line.

use encoding_rs::Encoding;

use super::lines::Cut;
use super::mail;
use crate::Document;
use crate::input::format::is_mailbox;
use crate::input::limits::DOCUMENT_BYTES;
use crate::input::source::{Batch, Source, place};
use crate::input::window::Window;
use crate::input::{Cause, Fault};

pub(super) struct Mailbox {
    pub window: Window,
    pub encoding: Option<&'static Encoding>,
}

impl Mailbox {
    fn read(&self, bytes: &[u8], line: u64) -> Result<Document, Cause> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        if !bytes.starts_with(b"From ") {
            return Err(Cause::Malformed("not a mailbox: each message must start with a \"From \" line".into()));
        }
        // Writers put a ">" before any line of a message that could be taken for the start of the next.
        let mut unquoted = Vec::with_capacity(bytes.len());
        for line in lines(bytes).skip(1) {
            let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
            unquoted.extend_from_slice(&line[usize::from(quotes > 0 && line[quotes..].starts_with(b"From "))..]);
        }
        let mut document = mail::message(&unquoted, self.encoding)?;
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

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn messages(window: &Window) -> Cut {
    let (mut line, mut cut) = (window.line, Cut::default());
    while !cut.is_full()
        && let rest @ [_, ..] = &window.rest()[cut.length..]
        && let Some(length) = message_length(rest, window.ended)
    {
        if !rest[..length].trim_ascii().is_empty() {
            cut.records.push((line, cut.length..cut.length + length));
        }
        line += window.count_lines(&rest[..length]);
        cut.length += length;
    }
    cut
}

/// The length of the first message, if all of it has arrived.
fn message_length(bytes: &[u8], ended: bool) -> Option<usize> {
    let mut starts = memchr::memmem::find_iter(bytes, b"\nFrom ").map(|at| at + 1);
    let next = starts.find(|&start| is_mailbox(&bytes[start..])).or(ended.then_some(bytes.len()))?;
    // Other writers quote no line, and give the length of the body instead. It is believed only if a message ends there.
    let stated = stated_length(&bytes[..next]).filter(|&length| length > next);
    let Some(after) = stated.map(|length| bytes.get(length..)) else { return Some(next) };
    match after.map(<[u8]>::trim_ascii_start) {
        Some(following) if is_mailbox(following) || (ended && following.is_empty()) => {
            Some(bytes.len() - following.len())
        }
        Some(following) if lines(following).nth(2).is_some() => Some(next),
        _ => (ended || stated > Some(DOCUMENT_BYTES / 2)).then_some(next),
    }
}

/// Where a message ends according to its Content-Length header.
fn stated_length(message: &[u8]) -> Option<usize> {
    let (mut head, mut body) = (0, None);
    for line in lines(message) {
        head += line.len();
        if line.trim_ascii().is_empty() {
            break;
        }
        if let Some((name, value)) = line.split_at_checked("content-length:".len())
            && name.eq_ignore_ascii_case(b"content-length:")
        {
            body = str::from_utf8(value).ok()?.trim().parse::<usize>().ok();
        }
    }
    body?.checked_add(head)
}
