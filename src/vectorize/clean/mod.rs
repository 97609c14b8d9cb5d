//! Keeps what a corpus repeats from shaping its topics: footers, copies of a text, and quoted replies.

pub(super) mod distinct;
pub(super) mod duplicates;
pub(super) mod footers;
pub(super) mod quotes;
