//! How far two groupings of the same documents agree, whatever the groups are called.

/// A contingency table with its margins.
pub(super) struct Contingency<'a> {
    counts: &'a [Vec<usize>],
    pub row_sums: Vec<usize>,
    pub column_sums: Vec<usize>,
    pub total: usize,
}

impl<'a> Contingency<'a> {
    pub fn new(counts: &'a [Vec<usize>]) -> Self {
        let row_sums: Vec<usize> = counts.iter().map(|row| row.iter().sum()).collect();
        let columns = counts.first().map_or(0, Vec::len);
        let column_sums = (0..columns).map(|column| counts.iter().map(|row| row[column]).sum()).collect();
        Self { counts, total: row_sums.iter().sum(), row_sums, column_sums }
    }

    /// Mutual information, H(rows) + H(columns) − H(cells), over the arithmetic mean of the two entropies.
    pub fn nmi(&self) -> f64 {
        let entropy = |&count: &usize| {
            let p = super::share(count, self.total);
            if count == 0 { 0.0 } else { -p * p.ln() }
        };
        let [rows, columns, cells] = self.sums_of(entropy);
        // One group on each side is full agreement.
        if rows + columns == 0.0 { 1.0 } else { (2.0 * (rows + columns - cells) / (rows + columns)).clamp(0.0, 1.0) }
    }

    /// The adjusted Rand index (Hubert and Arabie 1985): pairs kept together by both, beyond chance.
    pub fn ari(&self) -> f64 {
        let pairs = |&count: &usize| count as f64 * (count as f64 - 1.0) / 2.0;
        let [rows, columns, cells] = self.sums_of(pairs);
        if rows == cells && columns == cells {
            return 1.0;
        }
        let chance = rows * columns / pairs(&self.total);
        (cells - chance) / ((rows + columns) / 2.0 - chance)
    }

    /// Sums `term` over the rows' totals, the columns' totals and the cells.
    fn sums_of(&self, term: impl Fn(&usize) -> f64 + Copy) -> [f64; 3] {
        let cells = self.counts.iter().flatten().map(term).sum();
        [self.row_sums.iter().map(term).sum(), self.column_sums.iter().map(term).sum(), cells]
    }
}
