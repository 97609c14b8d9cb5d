//! `latenta._latenta`: the engine as a Python module. The package in `latenta/` gives it its public shape.

#![forbid(unsafe_code)]

mod analysis;
mod arrow;
mod batch;
mod columns;
mod error;
mod fitting;
mod json;
mod model;
mod params;
mod stories;
mod threads;

use pyo3::prelude::*;

#[pymodule]
mod _latenta {
    use std::ffi::OsString;
    use std::panic;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::analysis::{evaluate, report, trends};
    #[pymodule_export]
    use crate::columns::cells;
    #[pymodule_export]
    use crate::fitting::{fit, split, suggest, update};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::params::{categories, default_params};
    #[pymodule_export]
    use crate::stories::stories;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line on `args`, the program's name first, and gives its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
        // A parser's panic on a damaged file is reported as that file's error, so it needs no message of its own.
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !latenta::input::is_catching_panics() {
                usual(panic);
            }
        }));
        py.detach(|| latenta::cli::run(args))
    }
}
