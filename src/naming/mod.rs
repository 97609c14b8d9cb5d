//! Describes clusters in words: their most distinctive terms, the phrases in which documents use those, and names.

mod names;
mod phrases;
mod terms;

pub(crate) use names::{Namer, is_still_true};
pub(crate) use phrases::{Phrase, phrases};
pub(crate) use terms::{TERMS, distinctive_terms};
