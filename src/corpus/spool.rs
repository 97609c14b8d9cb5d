//! Batches of documents that wait on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::Document;

/// Batches that are decoded side by side. More would hold more memory than they save time.
const AT_ONCE: usize = 4;

/// A temporary file that has no name, and so can't outlive the process. It holds MessagePack, in which a text is
/// its own bytes.
#[derive(Debug)]
pub(super) struct Spool {
    file: Mutex<File>,
    /// The offset and length of each batch.
    batches: Vec<(u64, usize)>,
    buffer: Vec<u8>,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: Mutex::new(tempfile::tempfile()?), batches: Vec::new(), buffer: Vec::new() })
    }

    pub fn push(&mut self, documents: &[Document]) -> io::Result<()> {
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.buffer.clear();
        rmp_serde::encode::write(&mut self.buffer, documents).map_err(io::Error::other)?;
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(&self.buffer)?;
        self.batches.push((offset, self.buffer.len()));
        Ok(())
    }

    pub fn batches(&self) -> impl Iterator<Item = io::Result<Vec<Document>>> {
        self.batches.chunks(AT_ONCE).flat_map(|some| some.par_iter().map(|&at| self.read(at)).collect::<Vec<_>>())
    }

    fn read(&self, (offset, length): (u64, usize)) -> io::Result<Vec<Document>> {
        let mut bytes = Vec::with_capacity(length);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        (&*file).take(length as u64).read_to_end(&mut bytes)?;
        drop(file);
        rmp_serde::from_slice(&bytes).map_err(io::Error::other)
    }
}
