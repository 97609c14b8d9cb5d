//! A matrix of 32-bit floats in NumPy's .npy format, version 1.0.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ndarray::Array2;

use crate::atomic::AtomicFile;
use crate::cli::rows::create_file;

/// The magic string, the version, and the length of the text that follows, which brings the header to 128 bytes.
const PREAMBLE: &[u8] = b"\x93NUMPY\x01\x00\x76\x00";

pub(super) struct Npy {
    file: AtomicFile,
    path: PathBuf,
    /// The header gives the number of rows, which a stream tells only at its end, so the values wait here.
    values: File,
    shape: (usize, usize),
}

impl Npy {
    pub fn create(path: &Path, columns: usize) -> Result<Self> {
        let values = tempfile::tempfile().with_context(no_room)?;
        Ok(Self { file: create_file(path)?, path: path.to_owned(), values, shape: (0, columns) })
    }

    pub fn write(&mut self, rows: &Array2<f32>) -> Result<()> {
        self.shape.0 += rows.nrows();
        let values = Vec::from_iter(rows.iter().map(|value| value.to_le_bytes()));
        self.values.write_all(values.as_flattened()).with_context(no_room)
    }

    pub fn finish(self) -> Result<()> {
        let Self { mut file, path, mut values, shape } = self;
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}, }}");
        let write = || {
            file.write_all(PREAMBLE)?;
            writeln!(file, "{header:117}")?;
            values.rewind()?;
            io::copy(&mut values, &mut file)?;
            file.commit()
        };
        write().with_context(|| format!("can't write {}", path.display()))
    }
}

fn no_room() -> String {
    format!("can't write a temporary file in {}", std::env::temp_dir().display())
}
