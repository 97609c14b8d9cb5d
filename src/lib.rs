//! Finds and names the topics in unlabelled documents, then sorts new text into them.

#![deny(missing_docs)]

pub mod atomic;
mod document;

pub use document::{AsText, Document};
