//! The zip archive around an Office file.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::input::Cause;
use crate::input::limits::{FILE_BYTES, check_size};

/// Opens an archive once its contents are known to be within the limit, whatever sizes it claims.
pub(super) fn open<'a>(bytes: &'a [u8], format: &'static str) -> Result<ZipArchive<Cursor<&'a [u8]>>, Cause> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Cause::damaged(format, error))?;
    let mut total = 0usize;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| Cause::damaged(format, error))?;
        check_size(total.saturating_add(part.size() as usize), FILE_BYTES)?;
        let size = io::copy(&mut part.take((FILE_BYTES + 1 - total) as u64), &mut io::sink());
        total += size.map_err(|error| Cause::damaged(format, error))? as usize;
        check_size(total, FILE_BYTES)?;
    }
    Ok(archive)
}
