//! The random number generator.

/// The source of every random choice. It is always seeded, so that a fit can be repeated.
pub(crate) type Random = rand_xoshiro::Xoshiro256Plus;
