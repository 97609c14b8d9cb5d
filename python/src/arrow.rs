//! Reads Arrow's two layouts of strings in place (arrow.apache.org/docs/format/Columnar.html).

use std::borrow::Cow;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A view holds a string of up to this many bytes itself.
const INLINE: usize = 12;

/// The buffers of an array without nulls, as `latenta._arrow` gives them.
#[derive(FromPyObject)]
pub enum Strings<'py> {
    /// Where each string starts, and where the last ends, in one buffer.
    Offsets(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u8>),
    /// Sixteen bytes for each string, and the buffers that they point into.
    Views(PyReadonlyArray1<'py, u8>, Vec<PyReadonlyArray1<'py, u8>>),
}

impl Strings<'_> {
    pub fn texts(&self) -> PyResult<Vec<Cow<'_, str>>> {
        let strings: Option<Vec<&[u8]>> = match self {
            Self::Offsets(offsets, data) => {
                let data = data.as_slice()?;
                offsets.as_slice()?.windows(2).map(|ends| data.get(ends[0] as usize..ends[1] as usize)).collect()
            }
            Self::Views(views, buffers) => {
                let buffers = buffers.iter().map(|buffer| buffer.as_slice()).collect::<Result<Vec<_>, _>>()?;
                views.as_slice()?.as_chunks().0.iter().map(|view| viewed(view, &buffers)).collect()
            }
        };
        let texts = strings.and_then(|strings| {
            strings.into_iter().map(|bytes| str::from_utf8(bytes).ok().map(Cow::Borrowed)).collect()
        });
        texts.ok_or_else(|| PyValueError::new_err("the Arrow column is damaged or is not UTF-8; read it again"))
    }
}

fn viewed<'a>(view: &'a [u8; 16], buffers: &[&'a [u8]]) -> Option<&'a [u8]> {
    let field = |index: usize| u32::from_le_bytes(view.as_chunks().0[index]) as usize;
    match field(0) {
        length @ ..=INLINE => Some(&view[4..4 + length]),
        length => buffers.get(field(2))?.get(field(3)..)?.get(..length),
    }
}
