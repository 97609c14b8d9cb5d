//! Dense matrices that are finished: shared, and quick to read from a file.

use std::fmt;
use std::io;
use std::ops::Deref;
use std::sync::Arc;

use memmap2::MmapMut;

use super::dense::Dense;

/// One of a model's matrices.
pub(crate) type Table = Dense<Frozen>;

const HUGE_PAGE: usize = 2 << 20;

/// Numbers that no longer change.
#[derive(Clone)]
pub(crate) enum Frozen {
    Computed(Arc<Vec<f32>>),
    /// Memory of its own, and how many of its bytes are used. It is no mapping of the file, which could change.
    Loaded(Arc<MmapMut>, usize),
}

impl Frozen {
    /// Holds the `bytes` that `fill` writes. Faulting in ordinary pages would be most of the time that one text
    /// takes from the command line, so a large table asks for huge ones.
    pub fn load<E>(bytes: usize, fill: impl FnOnce(&mut [u8]) -> Result<(), E>) -> io::Result<Result<Self, E>> {
        let rounded =
            if bytes < HUGE_PAGE / 2 { Some(bytes.max(1)) } else { bytes.checked_next_multiple_of(HUGE_PAGE) };
        let mut memory = MmapMut::map_anon(rounded.ok_or(io::ErrorKind::OutOfMemory)?)?;
        #[cfg(target_os = "linux")]
        let _only_a_hint = memory.advise(memmap2::Advice::HugePage);
        Ok(fill(&mut memory[..bytes]).map(|()| Self::Loaded(Arc::new(memory), bytes - bytes % size_of::<f32>())))
    }
}

impl Deref for Frozen {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        match self {
            Self::Computed(values) => values,
            Self::Loaded(memory, bytes) => bytemuck::cast_slice(&memory[..*bytes]),
        }
    }
}

impl Default for Frozen {
    fn default() -> Self {
        Self::Computed(Arc::default())
    }
}

impl fmt::Debug for Frozen {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} numbers", self.len())
    }
}

impl From<Dense> for Table {
    fn from(dense: Dense) -> Self {
        Self { values: Frozen::Computed(Arc::new(dense.values)), width: dense.width }
    }
}
