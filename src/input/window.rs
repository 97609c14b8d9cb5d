//! A sliding view of a stream, which the streaming formats cut records from.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};

use super::limits::{BATCH_BYTES, DOCUMENT_BYTES, check_size};
use super::stream::{Bytes, HEAD_BYTES, Stream, read_once};
use super::{Cause, Fault, decode};

pub(super) struct Window {
    pub name: String,
    /// The line that [`Self::rest`] starts on.
    pub line: u64,
    /// The byte that ends a line: a carriage return in files from old Macs.
    pub newline: u8,
    /// Whether [`Self::rest`] is all that is left.
    pub ended: bool,
    encoding: &'static Encoding,
    bytes: Bytes,
    is_pipe: bool,
    buffer: Vec<u8>,
    start: usize,
}

impl Window {
    /// A view of the stream's text as UTF-8.
    pub fn text(name: &str, stream: Stream, encoding: Option<&'static Encoding>) -> Result<Self, Fault> {
        let is_pipe = stream.is_pipe;
        let (bytes, encoding) = decode::stream(stream, encoding).map_err(|cause| cause.at(name, None))?;
        let mut window = Self::new(name, bytes, encoding, is_pipe);
        window.fill()?;
        if window.buffer.contains(&b'\r') && !window.buffer.contains(&b'\n') {
            window.newline = b'\r';
        }
        Ok(window)
    }

    /// A view of the stream's bytes as they are.
    pub fn raw(name: &str, stream: Stream) -> Self {
        let is_pipe = stream.is_pipe;
        Self::new(name, stream.into_bytes(), UTF_8, is_pipe)
    }

    fn new(name: &str, bytes: Bytes, encoding: &'static Encoding, is_pipe: bool) -> Self {
        let (name, buffer) = (name.to_owned(), Vec::new());
        Self { name, line: 1, newline: b'\n', ended: false, encoding, bytes, is_pipe, buffer, start: 0 }
    }

    /// The bytes that have arrived and are not yet consumed.
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    pub fn count_lines(&self, bytes: &[u8]) -> u64 {
        memchr::memchr_iter(self.newline, bytes).count() as u64
    }

    pub fn consume(&mut self, count: usize) {
        self.line += self.count_lines(&self.rest()[..count]);
        self.start += count;
    }

    /// Reads on, because [`Self::rest`] holds no whole record. From a pipe, one more line is enough.
    pub fn fill(&mut self) -> Result<(), Fault> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.read().map_err(|cause| cause.at(&self.name, self.line))
    }

    fn read(&mut self) -> Result<(), Cause> {
        const PIPE_BYTES: usize = 1 << 16;
        let held = self.buffer.len();
        check_size(held, DOCUMENT_BYTES)?;
        // Doubling keeps the rescanning of a long record linear.
        let wanted = held.max(BATCH_BYTES).min(DOCUMENT_BYTES + 1 - held);
        if !self.is_pipe {
            self.buffer.reserve(wanted);
            self.ended = self.bytes.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
            return Ok(());
        }
        while self.buffer.len() < held + wanted {
            let count = read_once(&mut self.bytes, &mut self.buffer, PIPE_BYTES)?;
            self.ended = count == 0;
            // A full read shows that the writer is ahead. It is worth reading on within a long record, and at the start,
            // where the columns are chosen.
            let is_flowing = if held == 0 && self.line == 1 {
                count >= HEAD_BYTES
            } else {
                held > BATCH_BYTES && count == PIPE_BYTES
            };
            if self.ended || (!is_flowing && self.buffer[self.buffer.len() - count..].contains(&self.newline)) {
                break;
            }
        }
        Ok(())
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<&'a str, Cause> {
        // The vectorised check is several times quicker than the standard one on text that isn't English.
        UTF_8
            .decode_without_bom_handling_and_without_replacement(bytes)
            .and_then(|text| match text {
                Cow::Borrowed(text) => Some(text),
                Cow::Owned(_) => None,
            })
            .ok_or_else(|| Cause::Undecodable(self.encoding.name()))
    }
}
