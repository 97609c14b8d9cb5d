//! What `fit` and `update` have to say about a library's corrections. A library that can't be read is passed over:
//! if it is an input, reading it says why.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Model;
use crate::cli::Context;
use crate::library::{Library, is_library};

const EXTENSIONS: [&str; 3] = ["sqlite", "sqlite3", "db"];

/// Says which corrections `model` will detach once it is saved as `output`. The libraries that use that file are
/// looked for among the `inputs`, beside it and in the working folder.
pub(in crate::cli) fn warn_of_detached_corrections(
    model: &Model,
    output: &Path,
    inputs: &[PathBuf],
    context: &Context,
) {
    let Ok(place) = output.canonicalize() else { return };
    let folders = [Path::new(".")].into_iter().chain(place.parent());
    let nearby = folders.flat_map(|folder| folder.read_dir().into_iter().flatten().flatten()).map(|entry| entry.path());
    let nearby = nearby.filter(|path| path.extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end == *known)));
    let paths = BTreeSet::from_iter(inputs.iter().cloned().chain(nearby).filter_map(|path| path.canonicalize().ok()));
    for path in paths.iter().filter(|path| is_library(path) && Library::uses_model(path, output)) {
        if let Ok(Some(detached)) = Library::open(path).and_then(|library| library.detached_by(model)) {
            context.console.warn(format_args!("{}: {detached}", path.file_name().unwrap_or_default().display()));
        }
    }
}

/// Says how many corrections of the libraries among `inputs` an update of `model` can't learn from.
pub(in crate::cli) fn warn_of_unusable_corrections(model: &Model, inputs: &[PathBuf], context: &Context) {
    for path in inputs.iter().filter(|path| is_library(path)) {
        if let Ok(count @ 1..) = Library::open(path).and_then(|library| library.unusable_corrections(model)) {
            context.console.warn(format_args!(
                "{count} correction(s) in {} teach nothing, because they are to \"uncategorised\" or to a topic that \
                 the model lacks; `library corrections` lists them",
                path.display()
            ));
        }
    }
}
