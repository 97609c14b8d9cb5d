//! The document library.
