//! The bounds past which input is refused.

use super::Cause;

/// Bytes in one row, line, message, page, text file or feed. The largest e-mail that providers carry is about 50 MB.
pub const DOCUMENT_BYTES: usize = 64 << 20;

/// Bytes, after decompression, in a file that can't be streamed: PDF, docx, xlsx, and Parquet from a pipe.
pub const FILE_BYTES: usize = 512 << 20;

/// Levels of JSON arrays and objects in a row: the most that serde_json reads.
pub const JSON_DEPTH: usize = 127;

/// Levels of XML or HTML elements. Browsers stop nesting here too.
pub const MARKUP_DEPTH: usize = 512;

/// Elements and runs of text in a page: a novel has some tens of thousands.
pub const MARKUP_NODES: usize = 500_000;

/// Attributes of one HTML tag, which the parser compares each with each.
pub const ATTRIBUTES: usize = 5_000;

/// Tags in a feed, escaped ones included: a tag every 30 bytes of the largest.
pub const FEED_TAGS: usize = 2_000_000;

/// Lines in a message: twice as many as attachments of the largest size take.
pub const MESSAGE_LINES: usize = 2_000_000;

/// Values in one JSON row: room for hundreds of sentence vectors. Each takes about 100 bytes when kept.
pub const JSON_VALUES: usize = 1_000_000;

/// Entries in a feed. The longest, which list every episode of a podcast, have some thousands.
pub const FEED_ENTRIES: usize = 100_000;

/// Cells in a row: the most that a spreadsheet has.
pub const COLUMNS: usize = 16_384;

/// Enough text to keep every thread busy, and little enough to stay in cache.
pub(crate) const BATCH_BYTES: usize = 1 << 20;

/// Bounds a batch of very short rows, whose documents outweigh their text.
pub(crate) const BATCH_ROWS: usize = 4096;

pub(super) fn check_size(bytes: usize, limit: usize) -> Result<(), Cause> {
    if bytes > limit { Err(Cause::TooLarge { limit }) } else { Ok(()) }
}

pub(super) fn check_count(count: usize, limit: usize, parts: &'static str) -> Result<(), Cause> {
    if count > limit { Err(Cause::TooMany { parts, limit }) } else { Ok(()) }
}

pub(super) fn check_depth(depth: usize, limit: usize) -> Result<(), Cause> {
    if depth > limit { Err(Cause::TooDeep { limit }) } else { Ok(()) }
}
