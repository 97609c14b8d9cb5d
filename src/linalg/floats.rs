//! The memory of a dense matrix. Sparse products fetch its rows at random, so their time goes with the cache lines and
//! pages that a row touches: it starts on a cache line, and a large one lies on huge pages.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::{fmt, io};

use memmap2::MmapMut;
use wide::f32x16;

const HUGE_PAGE: usize = 2 << 20;

/// A slice of numbers that owns its memory.
#[derive(Default)]
pub(crate) struct Floats {
    lines: Vec<f32x16>,
    /// Holds the numbers in place of `lines`. It maps no file, and goes back to the system when dropped.
    pages: Option<MmapMut>,
    len: usize,
}

impl Floats {
    pub fn zeros(len: usize) -> Self {
        Self::try_zeros(len).unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; HUGE_PAGE]>()))
    }

    /// Many zeros cost nothing until they are written.
    pub fn try_zeros(len: usize) -> io::Result<Self> {
        let bytes = len.saturating_mul(size_of::<f32>());
        if bytes < HUGE_PAGE / 2 {
            return Ok(Self { lines: vec![f32x16::ZERO; bytes.div_ceil(size_of::<f32x16>())], pages: None, len });
        }
        let pages = MmapMut::map_anon(bytes.checked_next_multiple_of(HUGE_PAGE).ok_or(io::ErrorKind::OutOfMemory)?)?;
        // A last huge page that would not be nearly full is left to small ones.
        #[cfg(target_os = "linux")]
        let _only_a_hint =
            pages.advise_range(memmap2::Advice::HugePage, 0, (bytes + HUGE_PAGE / 8) / HUGE_PAGE * HUGE_PAGE);
        Ok(Self { lines: Vec::new(), pages: Some(pages), len })
    }

    /// Takes a new length. Only a shorter one keeps the values.
    pub fn resize(&mut self, len: usize) {
        if len > self.capacity().len() {
            // The old memory goes first, so that both are never held.
            *self = Self::default();
            *self = Self::zeros(len);
        }
        self.len = len;
    }

    #[inline]
    fn capacity(&self) -> &[f32] {
        self.pages.as_ref().map_or(bytemuck::cast_slice(&self.lines), |pages| bytemuck::cast_slice(pages))
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.capacity()[..self.len]
    }
}

impl DerefMut for Floats {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        let lines = bytemuck::cast_slice_mut(&mut self.lines);
        &mut self.pages.as_mut().map_or(lines, |pages| bytemuck::cast_slice_mut(pages))[..self.len]
    }
}

impl Clone for Floats {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len);
        copy.copy_from_slice(self);
        copy
    }
}

impl fmt::Debug for Floats {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} numbers", self.len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_gives_aligned_zeros_and_shrinks_in_place() {
        for len in [1, 17, HUGE_PAGE / 8 - 1, HUGE_PAGE / 8, HUGE_PAGE / 4 + 1] {
            let mut floats = Floats::zeros(len);
            assert!(floats.as_ptr().addr().is_multiple_of(64) && floats[..] == vec![0.0; len]);
            floats[0] = 7.0;
            floats.resize(1);
            assert_eq!(floats.clone()[..], [7.0]);
            floats.resize(2 * len);
            assert_eq!(floats.len(), 2 * len);
        }
        assert!(Floats::try_zeros(usize::MAX).is_err());
    }
}
