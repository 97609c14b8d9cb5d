//! The tensors of a safetensors file, read straight into place and hashed on the way.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use xxhash_rust::xxh3::Xxh3;

use super::EmbedderError;

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// Small enough to be hashed while still in the processor's cache.
const CHUNK_BYTES: usize = 1 << 18;

pub(super) struct Weights {
    path: PathBuf,
    tensors: HashMap<String, (TensorInfo, Vec<f32>)>,
}

impl Weights {
    /// The tensors and the hash of the file. `SafeTensors::deserialize` would need the file in memory beside them.
    pub fn read(path: &Path) -> Result<(Self, u128), EmbedderError> {
        let mut file = File::open(path).map_err(EmbedderError::io(path))?;
        let file_len = file.metadata().map_err(EmbedderError::io(path))?.len();
        let mut hash = Xxh3::new();
        let mut fill = |bytes: &mut [u8]| {
            bytes.chunks_mut(CHUNK_BYTES).try_for_each(|chunk| {
                file.read_exact(chunk).map_err(EmbedderError::io(path))?;
                hash.update(chunk);
                Ok(())
            })
        };
        let truncated = || EmbedderError::invalid(path)("it is cut short or is not a safetensors file");

        let mut header_len = [0; 8];
        let rest = file_len.checked_sub(8).ok_or_else(truncated)?;
        fill(&mut header_len)?;
        let header_len = u64::from_le_bytes(header_len);
        if header_len > rest.min(MAX_HEADER_BYTES) {
            return Err(truncated());
        }
        let mut header = vec![0; header_len as usize];
        fill(&mut header)?;
        // Parsing checks that the tensors follow one another and that their sizes match their shapes.
        let header: Metadata = serde_json::from_slice(&header).map_err(EmbedderError::invalid(path))?;
        if header.data_len() as u64 != rest - header_len {
            return Err(truncated());
        }

        let mut in_order: Vec<_> = header.tensors().into_iter().collect();
        in_order.sort_by_key(|(_, info)| info.data_offsets);
        let mut tensors = HashMap::new();
        for (name, info) in in_order {
            let len = info.data_offsets.1 - info.data_offsets.0;
            let mut values = vec![0.0; len.div_ceil(size_of::<f32>())];
            fill(&mut bytemuck::cast_slice_mut(&mut values)[..len])?;
            tensors.insert(name, (info.clone(), values));
        }
        Ok((Self { path: path.to_owned(), tensors }, hash.digest128()))
    }

    /// Removes a tensor, which must hold 32-bit floats in this shape.
    pub fn take(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, EmbedderError> {
        match self.tensors.remove(name) {
            Some((info, _)) if info.dtype != Dtype::F32 => Err(EmbedderError::Unsupported {
                name: self.path.display().to_string(),
                what: format!("{} weights instead of F32", info.dtype),
            }),
            Some((info, values)) if info.shape == shape => Ok(values),
            _ => Err(EmbedderError::invalid(&self.path)(format!("config.json needs a {name} of shape {shape:?}"))),
        }
    }
}
