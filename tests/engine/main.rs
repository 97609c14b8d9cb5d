//! The engine through its public API.

mod confidence;
mod corpora;
mod edits;
mod file;
mod invariants;
mod labels;
mod lsa;
mod messy;
mod names;
mod sequences;
mod steering;
mod support;
mod updates;
mod vectors;
