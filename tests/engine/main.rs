//! The engine through its public API.

mod corpora;
mod file;
mod invariants;
mod lsa;
mod messy;
mod names;
mod steering;
mod support;
mod updates;
mod vectors;
