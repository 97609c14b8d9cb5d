//! Numbers as people read them.

use std::borrow::Borrow;

/// "11,314". Templates pass numbers by value or by reference as they see fit.
pub fn count(number: impl Borrow<usize>) -> String {
    let digits = number.borrow().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}

/// "1 document", "2 documents".
pub fn counted(number: impl Borrow<usize>, noun: &str) -> String {
    format!("{} {noun}{}", count(number.borrow()), if *number.borrow() == 1 { "" } else { "s" })
}

/// "7.5%", "42%". Some is never rounded to none, nor nearly all to all.
pub fn percent(share: impl Borrow<f64>) -> String {
    match 100.0 * share.borrow() {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".into(),
        percent if percent > 0.0 && percent < 9.95 => format!("{percent:.1}%"),
        percent if (99.5..100.0).contains(&percent) => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// A count in at most four characters, for a small cell: "9999", "12k".
pub fn short(number: impl Borrow<usize>) -> String {
    match *number.borrow() {
        number @ ..10_000 => number.to_string(),
        number @ ..1_000_000 => format!("{}k", number / 1000),
        number => format!("{}M", number / 1_000_000),
    }
}

/// A mean with two decimals, or with three significant digits if it is under 1.
pub fn mean(mean: impl Borrow<f64>) -> String {
    let mean = *mean.borrow();
    let decimals = if mean == 0.0 { 2 } else { (2.0 - mean.abs().log10().floor()).clamp(2.0, 12.0) as usize };
    format!("{mean:.decimals$}")
}

/// A difference of two shares in percentage points, with its sign: "+7.5".
pub fn points(difference: impl Borrow<f64>) -> String {
    format!("{:+.1}", 100.0 * difference.borrow())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_shares_are_not_rounded_away() {
        assert_eq!([0, 999, 1000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([0.0, 0.0002, 0.075, 0.42, 0.998, 1.0].map(percent), ["0%", "<0.1%", "7.5%", "42%", ">99%", "100%"]);
    }
}
