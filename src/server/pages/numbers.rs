//! Lists of documents in forms and addresses.

/// Documents' numbers as one value of a form or an address.
pub(super) fn spell(numbers: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(".")
}

pub(super) fn numbers_in(spelled: &str) -> impl Iterator<Item = i64> {
    spelled.split('.').filter_map(|number| number.parse().ok())
}
