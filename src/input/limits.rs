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

/// Cells in a row: the most that a spreadsheet has.
pub const COLUMNS: usize = 16_384;

/// Enough text to keep every thread busy, and little enough to stay in cache.
pub(crate) const BATCH_BYTES: usize = 1 << 20;

/// Bounds a batch of very short rows, whose documents outweigh their text.
pub(crate) const BATCH_ROWS: usize = 4096;

pub(super) fn check_size(bytes: usize, limit: usize) -> Result<(), Cause> {
    if bytes > limit { Err(Cause::TooLarge { limit }) } else { Ok(()) }
}

pub(super) fn check_depth(depth: usize, limit: usize) -> Result<(), Cause> {
    if depth > limit { Err(Cause::TooDeep { limit }) } else { Ok(()) }
}
