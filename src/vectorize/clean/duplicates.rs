//! Groups texts that are the same or nearly so, such as copies of a wire story, so that each group counts once.

use rayon::prelude::*;

use crate::linalg::Row;
use crate::text::{KeyMap, mix};

/// Texts with fewer terms must be worded the same, since there one word changes the meaning.
const MIN_TERMS_TO_BE_NEAR: usize = 12;
/// The share of their terms that near copies have in common (Jaccard's index).
const MIN_OVERLAP: f32 = 0.7;
/// MinHash (Broder 1997) in bands of three hashes: a pair at an overlap of 0.8 meets in one of five bands
/// 97 times in 100, and each further copy is another chance.
const BANDS: usize = 5;

/// For each row, the first row of its group. `wordings` hashes each text's terms in their places.
pub(in crate::vectorize) fn originals(rows: &[Row], wordings: &[u64], terms: usize) -> Vec<usize> {
    let signatures: Vec<_> = rows
        .par_iter()
        .zip(wordings)
        .with_min_len(256)
        .map(|(row, &wording)| signature(row.columns, wording))
        .collect();
    let mut first_with = KeyMap::<u32>::with_capacity_and_hasher(rows.len() * BANDS, Default::default());
    // For each term, one more than the last row that was marked as holding it.
    let mut marks = vec![0; terms];
    let mut originals: Vec<usize> = Vec::with_capacity(rows.len());
    for (index, (row, signature)) in rows.iter().zip(&signatures).enumerate() {
        let near = row.columns.len() >= MIN_TERMS_TO_BE_NEAR;
        let mut original = index;
        for &band in &signature[..if near { BANDS } else { 1 }] {
            let other = *first_with.entry(band).or_insert(index as u32) as usize;
            if other != index && original == index {
                row.columns.iter().for_each(|&term| marks[term as usize] = index + 1);
                let shared = rows[other].columns.iter().filter(|&&term| marks[term as usize] == index + 1).count();
                let either = row.columns.len() + rows[other].columns.len() - shared;
                if shared as f32 >= MIN_OVERLAP * either as f32 {
                    original = originals[other];
                }
            }
        }
        originals.push(original);
    }
    originals
}

fn signature(terms: &[u32], wording: u64) -> [u64; BANDS] {
    if terms.len() < MIN_TERMS_TO_BE_NEAR {
        return [wording; BANDS];
    }
    let mut least = [i16::MAX; 16];
    for &term in terms {
        let hashes: [i16; 16] = bytemuck::cast([1, 2, 3, 4].map(|salt: u64| mix(mix(term.into(), 0), salt)));
        least = std::array::from_fn(|lane| least[lane].min(hashes[lane]));
    }
    std::array::from_fn(|band| least[3 * band..][..3].iter().fold(band as u64, |hash, &value| mix(hash, value as u64)))
}
