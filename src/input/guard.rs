//! Parsers of binary formats panic on some damaged files; here that becomes an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Cause;

thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught and returned as an error about a damaged file.
///
/// The library leaves the panic hook alone, so such a panic is still printed. A program's own hook can ask this to
/// keep quiet about it.
pub fn is_catching_panics() -> bool {
    GUARDED.get()
}

pub(super) fn guard<T>(format: &'static str, parse: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(parse));
    GUARDED.set(outer);
    result.unwrap_or_else(|_| Err(Cause::damaged(format, "its structure is broken")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_cause_that_a_folder_lists() {
        let cause = guard::<()>("PDF", || panic!("index out of range")).unwrap_err();
        assert!(cause.is_only_listed() && cause.to_string().contains("not a readable PDF file"));
        assert!(guard("PDF", || Ok(is_catching_panics())).unwrap() && !is_catching_panics());
    }
}
