//! The random number generator.

/// The source of every random choice. It is always seeded, so that a fit can be repeated.
pub(crate) type Random = rand_xoshiro::Xoshiro256Plus;

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    static ALL: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?))).collect()
    });
    ALL.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}
