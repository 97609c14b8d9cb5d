//! The model file. `docs/model-file.md` gives the layout.
//!
//! The file has its own types (`stored`), so the engine's can change without changing it. `convert` goes between the two,
//! and an earlier format is first migrated to the present one (`v1`).

mod container;
mod convert;
mod stored;
mod v1;

use std::io::{self, Read, Write};
use std::path::Path;

use super::{FORMAT_VERSION, Model};
use crate::Result;
use container::{Reader, Sections};

#[cfg(target_endian = "big")]
compile_error!("model files hold little-endian numbers, which are read in place");

/// Returns the checksum.
pub(super) fn write(model: &Model, out: impl Write) -> io::Result<u64> {
    let (head, sections) = convert::store(model);
    container::write(FORMAT_VERSION, &serde_json::to_vec(&head)?, &sections, out)
}

pub(super) fn read(source: impl Read, path: &Path) -> Result<Model> {
    let mut file = Reader::open(source, path, FORMAT_VERSION)?;
    let (head, sections, checksum) = if file.version == 1 {
        let head: v1::Head = file.head()?;
        let (sections, checksum) = file.sections(head.sections())?;
        let (head, sections): (_, Sections) = v1::migrate(head, sections).ok_or_else(|| file.damaged(DISAGREE))?;
        (head, sections, checksum)
    } else {
        let head: stored::Head = file.head()?;
        let (sections, checksum) = file.sections(head.sections)?;
        (head, sections, checksum)
    };
    convert::restore(head, &sections, checksum).ok_or_else(|| file.damaged(DISAGREE))
}

const DISAGREE: &str = "its parts disagree";

/// Reads only as far as the flag, which every format has under this name.
#[cfg(feature = "cli")]
pub(super) fn is_edited(source: impl Read, path: &Path) -> Result<bool> {
    #[derive(serde::Deserialize)]
    struct Flag {
        edited: bool,
    }
    Ok(Reader::open(source, path, FORMAT_VERSION)?.head::<Flag>()?.edited)
}
