//! Keeps an output from replacing an input.

use std::path::Path;

use same_file::Handle;

use super::stream::is_stdin;
use super::{InputError, folder};

/// Refuses an `output` that is one of the `inputs`: by any name or link, as the file behind standard input, or as
/// a document in an input folder.
pub fn check_output<P: AsRef<Path>>(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = P>,
) -> Result<(), InputError> {
    let output = output.as_ref();
    // Only an existing file can be lost, and opening a pipe to compare it would block.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(target) = handle(output) else { return Ok(()) };
    let is_target = |path: &Path| handle(path).is_some_and(|file| file == target);
    let is_lost = |input: P| match input.as_ref() {
        path if is_stdin(path) => Handle::stdin().is_ok_and(|file| file == target),
        path if path.is_dir() => folder::list(path, None).files().any(|file| is_target(&file.path)),
        path => is_target(path),
    };
    if inputs.into_iter().any(is_lost) { Err(InputError::OutputIsInput(output.to_owned())) } else { Ok(()) }
}
