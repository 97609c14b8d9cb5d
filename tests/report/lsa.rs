use latenta::lsa::{Centering, Dims, Lsa, SparseMatrix};
use linfa::prelude::*;
use linfa_clustering::KMeans;

#[test]
fn the_space_of_any_matrix_feeds_another_linfa_algorithm() {
    let rows = [vec![(0, 2.0), (1, 1.0)], vec![(0, 1.0), (1, 2.0)], vec![(2, 3.0), (3, 1.0)], vec![(2, 2.0)]];
    let matrix = SparseMatrix::from_rows(4, rows).unwrap();
    let space = Lsa::new().dims(Dims::Fixed(2)).centering(Centering::Centered).fit(&matrix).unwrap();
    let dataset = DatasetBase::from(space.transform(&matrix).unwrap());
    let clusters = KMeans::params(2).fit(&dataset).unwrap().predict(dataset.records());
    assert!(clusters[0] == clusters[1] && clusters[2] == clusters[3] && clusters[0] != clusters[2]);
}
