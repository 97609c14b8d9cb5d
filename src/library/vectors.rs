//! The documents' latent vectors, stored so that a search reads one byte a dimension.
//!
//! A vector is scaled to a fixed length and rounded to 16 bits, whose high and low bytes go into two tables. A search
//! scans the high bytes, which give each cosine roughly, and fetches the low ones only where that comes near the
//! results so far. This is the VA-file of Weber, Schek and Blott (VLDB 1998).
//!
//! A row is a block of 32 consecutive documents: 32 bytes for the first dimension, then 32 for the second, and so on.
//! Its key is the generation times 2³², plus the documents' numbers divided by 32. Zeros stand for no vector.

use std::collections::BTreeMap;

use multiversion::multiversion;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::linalg::kernels::normalize;
use crate::search::Ranking;

/// Documents in a block. With the usual 100 dimensions a block fits one page, and SQLite reads it without a copy.
const BLOCK: usize = 32;

/// The length of a stored vector: the most for which a rounded high byte fits an `i8`.
const LENGTH: f32 = 127.0 * 256.0;

/// How much higher a cosine may be than the high bytes say. Leaving out a low byte is a rounding error, uniform within
/// ±1/254, so its product with a query of unit length has a standard deviation of 1 / (127 √12) in any number of
/// dimensions. This is six of those, which one vector in a billion exceeds.
const MARGIN: f32 = 0.0137;

const TABLES: [&str; 2] = ["high_bytes", "low_bytes"];

pub(super) fn quantise(vector: &[f32]) -> Vec<i16> {
    let mut unit = vector.to_vec();
    normalize(&mut unit);
    unit.iter().map(|value| (value * LENGTH + 0.5_f32.copysign(*value)) as i16).collect()
}

/// `value` as 256 · high + low, both signed, so that the high byte alone is the nearest multiple of 256.
fn split(value: i16) -> [u8; 2] {
    [((i32::from(value) + 128) >> 8) as u8, value as u8]
}

fn join(high: u8, low: u8) -> f32 {
    256.0 * f32::from(high.cast_signed()) + f32::from(low.cast_signed())
}

/// The key of a document's block, and its place in that.
fn locate(generation: i64, number: i64) -> (i64, usize) {
    ((generation << 32) + number / BLOCK as i64, number as usize % BLOCK)
}

fn block(db: &Connection, table: &str, key: i64) -> Result<Vec<u8>> {
    let mut query = db.prepare_cached(&format!("SELECT bytes FROM {table} WHERE block = ?"))?;
    Ok(query.query_row([key], |row| row.get(0)).optional()?.unwrap_or_default())
}

fn vector_in(high: &[u8], low: &[u8], place: usize) -> Vec<f32> {
    let dimensions = high.as_chunks::<BLOCK>().0.iter().zip(low.as_chunks::<BLOCK>().0);
    dimensions.map(|(high, low)| join(high[place], low[place])).collect()
}

/// Sets the vectors of the documents with these numbers. An empty vector erases the one that was there.
pub(super) fn write<'v>(
    db: &Connection,
    generation: i64,
    vectors: impl Iterator<Item = (i64, &'v [i16])>,
) -> Result<()> {
    let mut blocks = BTreeMap::<i64, Vec<_>>::new();
    for (number, vector) in vectors {
        let (key, place) = locate(generation, number);
        blocks.entry(key).or_default().push((place, vector));
    }
    // One table after the other, so that the pages that a search scans lie together.
    for (half, table) in TABLES.into_iter().enumerate() {
        for (&key, vectors) in &blocks {
            let mut bytes = block(db, table, key)?;
            for &(place, vector) in vectors {
                bytes.resize(bytes.len().max(vector.len() * BLOCK), 0);
                let values = vector.iter().map(|&value| split(value)[half]).chain(std::iter::repeat(0));
                bytes.as_chunks_mut::<BLOCK>().0.iter_mut().zip(values).for_each(|(row, value)| row[place] = value);
            }
            if bytes.iter().any(|&byte| byte != 0) {
                db.prepare_cached(&format!("REPLACE INTO {table} VALUES (?, ?)"))?.execute(params![key, bytes])?;
            } else {
                db.prepare_cached(&format!("DELETE FROM {table} WHERE block = ?"))?.execute([key])?;
            }
        }
    }
    Ok(())
}

/// Deletes a generation's blocks, up to the one that holds the document `last`.
pub(super) fn delete_up_to(db: &Connection, generation: i64, last: i64) -> Result<()> {
    let keys = [0, last].map(|number| locate(generation, number).0);
    let delete = |table| db.execute(&format!("DELETE FROM {table} WHERE block BETWEEN ? AND ?"), keys).map(drop);
    TABLES.into_iter().try_for_each(delete)
}

/// A document's vector; empty or all zeros if it has none.
pub(super) fn read(db: &Connection, generation: i64, number: i64) -> Result<Vec<f32>> {
    let (key, place) = locate(generation, number);
    let high = block(db, TABLES[0], key)?;
    Ok(vector_in(&high, &low_bytes(db, key, high.len())?, place))
}

/// A block of zeros is not stored.
fn low_bytes(db: &Connection, key: i64, length: usize) -> Result<Vec<u8>> {
    let mut bytes = block(db, TABLES[1], key)?;
    bytes.resize(length, 0);
    Ok(bytes)
}

/// Offers `ranking` the number of every document that could enter it, but for `except`.
pub(super) fn rank(db: &Connection, generation: i64, ranking: &mut Ranking<i64>, except: Option<i64>) -> Result<()> {
    // Scaled so that its product with a vector's high bytes is their cosine.
    let mut query = ranking.query().to_vec();
    normalize(&mut query);
    query.iter_mut().for_each(|value| *value *= 256.0 / LENGTH);

    let (first, end) = (locate(generation, 0).0, locate(generation + 1, 0).0);
    let mut scan = db.prepare_cached("SELECT block, bytes FROM high_bytes WHERE block >= ? AND block < ?")?;
    let mut rows = scan.query([first, end])?;
    while let Some(row) = rows.next()? {
        let high = row.get_ref(1)?.as_blob()?;
        let (cosines, needed) = (products(&query, high), ranking.threshold() - MARGIN);
        if cosines.iter().all(|&cosine| cosine < needed) {
            continue;
        }
        let key: i64 = row.get(0)?;
        let low = low_bytes(db, key, high.len())?;
        for place in (0..BLOCK).filter(|&place| cosines[place] >= needed) {
            let number = (key - first) * BLOCK as i64 + place as i64;
            if Some(number) != except {
                ranking.add(&vector_in(high, &low, place), || number);
            }
        }
    }
    Ok(())
}

/// The product of `query` with each vector of a block of signed bytes.
#[multiversion(targets("x86_64+avx+avx2"))]
fn products(query: &[f32], block: &[u8]) -> [f32; BLOCK] {
    let mut sums = [0.0; BLOCK];
    for (weight, bytes) in query.iter().zip(block.as_chunks::<BLOCK>().0) {
        for place in 0..BLOCK {
            sums[place] += weight * f32::from(bytes[place].cast_signed());
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn skipping_by_the_high_bytes_changes_no_result() {
        let db = Connection::open_in_memory().unwrap();
        for table in TABLES {
            db.execute(&format!("CREATE TABLE {table} (block INTEGER PRIMARY KEY, bytes)"), []).unwrap();
        }
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        // So near each other that the high bytes alone would rank them wrongly.
        let mut near = || Vec::from_iter((0..20).map(|axis| (axis % 5 - 2) as f32 + random.gen_range(-0.05..0.05)));
        let stored = Vec::from_iter((1..2000).map(|number| (number, quantise(&near()))));
        write(&db, 3, stored.iter().map(|(number, vector)| (*number, &vector[..]))).unwrap();
        for _ in 0..20 {
            let mut all = Ranking::new(&near(), 7).unwrap();
            let mut scanned = all.clone();
            for (number, vector) in &stored {
                all.add(&Vec::from_iter(vector.iter().map(|&value| f32::from(value))), || *number);
            }
            rank(&db, 3, &mut scanned, None).unwrap();
            assert_eq!(scanned.finish(), all.finish());
        }
    }
}
