//! The model file. `docs/model-file.md` gives the layout.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::Model;
use crate::atomic::AtomicFile;
use crate::linalg::{Floats, Table};
use crate::{Error, Result};

/// The model format that this release writes. It reads this and every earlier one.
pub const FORMAT_VERSION: u32 = 1;

const TOO_LONG: &str = "a section is longer than memory";
const MAGIC: &[u8; 8] = b"LATENTA\0";

#[cfg(target_endian = "big")]
compile_error!("model files hold little-endian numbers, which are read in place");

/// The tables of a model that are too large for its JSON, in the file's order.
macro_rules! tables {
    ($model:expr, $iter:ident, $as:ident $(, $mut:tt)?) => {{
        let subtopics = $model.parts.$iter().filter_map(|part| part.subtopics.$as()).map(|subtopics| &$($mut)? subtopics.classifier);
        let classifiers = [&$($mut)? $model.classifier].into_iter().chain(subtopics);
        let tables = classifiers.flat_map(|classifier| [&$($mut)? classifier.centres, &$($mut)? classifier.log_p]);
        [&$($mut)? $model.locator.space.axes].into_iter().chain(tables)
    }};
}

impl Model {
    /// Writes the model to `path`, which holds either the old file or the whole new one at every moment.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let write = || {
            let mut file = AtomicFile::create(&path)?;
            self.write(&mut file)?;
            file.commit()
        };
        write().map_err(Error::io("write", path.as_ref()))
    }

    /// Opens a model that this or an earlier release saved.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(File::open(path).map_err(Error::io("open the model", path))?, path)
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("a model is plain data, and memory takes any bytes");
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, Path::new("the model"))
    }

    /// A hash of the whole model, which any edit or update changes.
    pub fn fingerprint(&self) -> u64 {
        self.write(io::sink()).expect("a model is plain data, and the sink takes any bytes")
    }

    /// The [`fingerprint`](Self::fingerprint) that a model's file ends with, read without loading or checking the rest.
    pub fn saved_fingerprint(path: impl AsRef<Path>) -> Option<u64> {
        let (mut file, mut bytes) = (File::open(path).ok()?, [0; 8]);
        io::Seek::seek(&mut file, io::SeekFrom::End(-8)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(u64::from_le_bytes(bytes))
    }

    /// Returns the checksum.
    fn write(&self, mut out: impl Write) -> io::Result<u64> {
        let (json, arrays) = (serde_json::to_vec(self)?, self.locator.vocabulary.to_arrays());
        let arrays = arrays.iter().map(|array| bytemuck::cast_slice(array));
        let tables = tables!(self, iter, as_ref).map(|table: &Table| bytemuck::cast_slice(&table.values));
        out.write_all(MAGIC)?;
        out.write_all(&FORMAT_VERSION.to_le_bytes())?;
        let mut hasher = Xxh3::new();
        for section in [&json[..]].into_iter().chain(arrays).chain(tables) {
            out.write_all(&(section.len() as u64).to_le_bytes())?;
            out.write_all(section)?;
            hasher.update(section);
        }
        out.write_all(&hasher.digest().to_le_bytes())?;
        Ok(hasher.digest())
    }

    /// Whether the model at `path` [`is_edited`](Self::is_edited), read without loading or checking its tables.
    #[cfg(feature = "cli")]
    pub(crate) fn saved_is_edited(path: &Path) -> Result<bool> {
        Ok(Self::read_head(File::open(path).map_err(Error::io("open the model", path))?, path)?.0.edited)
    }

    /// The model as far as its JSON gives it, and the sections that follow.
    fn read_head<R: Read>(mut source: R, path: &Path) -> Result<(Self, Sections<'_, R>)> {
        let mut magic = Vec::new();
        source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic).map_err(Error::io("read the model", path))?;
        if !MAGIC.starts_with(&magic) {
            return Err(Error::ForeignModel { path: path.into() });
        }
        let mut file = Sections { source, path, hasher: Xxh3::new() };
        let found = u32::from_le_bytes(file.bytes()?);
        if found > FORMAT_VERSION {
            return Err(Error::NewerModel { path: path.into(), found, supported: FORMAT_VERSION });
        }
        Ok((serde_json::from_slice(&file.section()?).map_err(|error| file.damaged(error))?, file))
    }

    fn read(source: impl Read, path: &Path) -> Result<Self> {
        let (mut model, mut file) = Self::read_head(source, path)?;
        let arrays = [file.section()?, file.section()?, file.section()?, file.section()?];
        for table in tables!(model, iter_mut, as_mut, mut) {
            table.values = file.table()?.into();
        }
        if u64::from_le_bytes(file.bytes()?) != file.hasher.digest() {
            return Err(file.damaged("its checksum is wrong"));
        }
        if !(model.locator.vocabulary.restore(arrays) && model.is_consistent()) {
            return Err(file.damaged("its parts disagree"));
        }
        Ok(model)
    }

    /// Whether every index in the model is in range, so that using it can't panic.
    fn is_consistent(&self) -> bool {
        let (terms, width) = (self.locator.vocabulary.len(), self.locator.width());
        let is_sound = |part: &super::Part| {
            part.topic.is_none_or(|topic| topic < self.topics.len())
                && part.subtopics.as_ref().is_none_or(|sub| sub.classifier.is_consistent(sub.ids.len(), terms, width))
        };
        !self.topics.is_empty()
            && self.locator.is_consistent()
            && self.classifier.is_consistent(self.parts.len(), terms, width)
            && self.parts.iter().all(is_sound)
    }
}

struct Sections<'a, R> {
    source: R,
    path: &'a Path,
    hasher: Xxh3,
}

impl<R: Read> Sections<'_, R> {
    fn damaged(&self, cause: impl ToString) -> Error {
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

    /// Reads in pieces that are still in the cache when they are hashed.
    fn fill_hashed(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.chunks_mut(1 << 18).try_for_each(|piece| self.fill(piece).map(|()| self.hasher.update(piece)))
    }

    /// Zeroed memory costs nothing until it is written, so a false length ends at the end of the file.
    fn section<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>> {
        let values = bytemuck::try_zeroed_vec(self.length()? / size_of::<T>());
        let mut values = values.map_err(|()| self.damaged(TOO_LONG))?;
        self.fill_hashed(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }

    fn table(&mut self) -> Result<Floats> {
        let mut values = Floats::try_zeros(self.length()? / size_of::<f32>()).map_err(|_| self.damaged(TOO_LONG))?;
        self.fill_hashed(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }
}
