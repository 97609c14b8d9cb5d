//! `latenta._latenta`: the engine as a Python module. The package in `latenta/` gives it its public shape.

#![forbid(unsafe_code)]

mod arrow;
mod batch;
mod error;
mod json;
mod model;
mod params;
mod threads;

use pyo3::prelude::*;

#[pymodule]
mod _latenta {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::params::default_params;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line on `args`, the program's name first, and gives its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| latenta::cli::run(args))
    }
}
