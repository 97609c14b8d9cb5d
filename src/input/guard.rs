//! Parsers of binary formats panic on some damaged files; here that becomes an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Cause;

thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });

pub(super) fn guard<T>(format: &'static str, parse: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    // The program's own hook still sees every panic but these.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !GUARDED.get() {
                report(info);
            }
        }));
    });
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(parse));
    GUARDED.set(outer);
    result.unwrap_or_else(|_| Err(Cause::damaged(format, "its structure is broken")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_a_cause_that_a_folder_lists() {
        let cause = super::guard::<()>("PDF", || panic!("index out of range")).unwrap_err();
        assert!(cause.is_only_listed() && cause.to_string().contains("not a readable PDF file"));
    }
}
