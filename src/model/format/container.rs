//! What all formats share: a magic number, a version, a head of JSON, sections of 32-bit numbers, and a checksum.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::linalg::Floats;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"LATENTA\0";
const TOO_LONG: &str = "a section is longer than memory";
/// Sections are read in pieces of this size, which are still in the cache when they are hashed.
const PIECE: usize = 1 << 18;

/// The number of a section, counting from the one after the head.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Section(pub usize);

/// The sections after the head. A model's large tables share their memory with these.
#[derive(Default)]
pub(super) struct Sections(Vec<Arc<Floats>>);

impl Sections {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn share(&mut self, values: &Arc<Floats>) -> Section {
        self.0.push(Arc::clone(values));
        Section(self.0.len() - 1)
    }

    /// Adds a copy of `values`, whose items are one or more 32-bit numbers.
    pub fn add<T: bytemuck::Pod>(&mut self, values: &[T]) -> Section {
        let values: &[f32] = bytemuck::cast_slice(values);
        let mut copy = Floats::zeros(values.len());
        copy.copy_from_slice(values);
        self.share(&Arc::new(copy))
    }

    pub fn shared(&self, section: Section) -> Option<Arc<Floats>> {
        self.0.get(section.0).cloned()
    }

    pub fn get<T: bytemuck::Pod>(&self, section: Section) -> Option<&[T]> {
        bytemuck::try_cast_slice(self.0.get(section.0)?).ok()
    }
}

/// Returns the checksum.
pub(super) fn write(version: u32, head: &[u8], sections: &Sections, out: impl Write) -> io::Result<u64> {
    let mut out = out;
    out.write_all(MAGIC)?;
    out.write_all(&version.to_le_bytes())?;
    let mut hasher = Xxh3::new();
    for section in [head].into_iter().chain(sections.0.iter().map(|values| bytemuck::cast_slice(values))) {
        out.write_all(&(section.len() as u64).to_le_bytes())?;
        out.write_all(section)?;
        hasher.update(section);
    }
    out.write_all(&hasher.digest().to_le_bytes())?;
    Ok(hasher.digest())
}

pub(super) struct Reader<'a, R> {
    pub version: u32,
    source: io::BufReader<R>,
    path: &'a Path,
    hasher: Xxh3,
}

impl<'a, R: Read> Reader<'a, R> {
    /// Reads as far as the version, which may be at most `supported`.
    pub fn open(source: R, path: &'a Path, supported: u32) -> Result<Self> {
        let (mut source, mut magic) = (io::BufReader::new(source), Vec::new());
        source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic).map_err(Error::io("read the model", path))?;
        if !MAGIC.starts_with(&magic) {
            return Err(Error::ForeignModel { path: path.into() });
        }
        let mut file = Self { version: 0, source, path, hasher: Xxh3::new() };
        file.version = u32::from_le_bytes(file.bytes()?);
        match file.version {
            0 => Err(file.damaged("it has no version")),
            found if found > supported => Err(Error::NewerModel { path: path.into(), found, supported }),
            _ => Ok(file),
        }
    }

    pub fn head<T: DeserializeOwned>(&mut self) -> Result<T> {
        // Zeroed memory costs nothing until it is written, so a false length ends at the end of the file.
        let mut json = bytemuck::try_zeroed_vec(self.length()?).map_err(|()| self.damaged(TOO_LONG))?;
        self.fill_hashed(&mut json)?;
        serde_json::from_slice(&json).map_err(|error| self.damaged(error))
    }

    /// The `count` sections after the head, and the checksum, once that is known to be right.
    pub fn sections(&mut self, count: usize) -> Result<(Sections, u64)> {
        let mut sections = Sections::default();
        for _ in 0..count {
            let length = self.length()?;
            if !length.is_multiple_of(size_of::<f32>()) {
                return Err(self.damaged("a section is not made of whole numbers"));
            }
            let mut values = Floats::try_zeros(length / size_of::<f32>()).map_err(|_| self.damaged(TOO_LONG))?;
            self.fill_hashed(bytemuck::cast_slice_mut(&mut values))?;
            sections.0.push(Arc::new(values));
        }
        let checksum = u64::from_le_bytes(self.bytes()?);
        if checksum == self.hasher.digest() {
            Ok((sections, checksum))
        } else {
            Err(self.damaged("its checksum is wrong"))
        }
    }

    pub fn damaged(&self, cause: impl ToString) -> Error {
        Error::DamagedModel { path: self.path.into(), cause: cause.to_string() }
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.source.read_exact(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::TruncatedModel { path: self.path.into() },
            _ => Error::io("read the model", self.path)(error),
        })
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn length(&mut self) -> Result<usize> {
        Ok(usize::try_from(u64::from_le_bytes(self.bytes()?)).unwrap_or(usize::MAX))
    }

    fn fill_hashed(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.chunks_mut(PIECE).try_for_each(|piece| self.fill(piece).map(|()| self.hasher.update(piece)))
    }
}
