use latenta::search::{Hit, Ranking, Search, SearchError, nearest_terms};
use latenta::{Document, Model};

use crate::SAMPLE;

fn ids(hits: Vec<Hit<Document>>) -> Vec<String> {
    hits.into_iter().map(|hit| hit.item.id).collect()
}

fn run(mut search: Search, documents: &[Document], batch: usize) -> Result<Vec<Hit<Document>>, SearchError> {
    documents.chunks(batch).try_for_each(|batch| search.add(batch))?;
    search.finish()
}

#[test]
fn results_are_the_highest_cosines_however_documents_are_batched() {
    let (documents, model) = &*SAMPLE;
    let query = "the bank raised interest rates";
    let (vectors, wanted) = (model.vectors(documents).unwrap(), model.vectors(&[query]).unwrap());
    let (vectors, wanted) = (vectors.mapv(f64::from), wanted.row(0).mapv(f64::from));
    let cosine = |row: ndarray::ArrayView1<f64>| row.dot(&wanted) / (row.dot(&row) * wanted.dot(&wanted)).sqrt();
    let mut all = Vec::from_iter(vectors.rows().into_iter().map(cosine).zip(documents));
    all.sort_by(|a, b| b.0.total_cmp(&a.0));

    for batch in [1, 7, 1000] {
        let hits = run(Search::new(model, query, 12).unwrap(), documents, batch).unwrap();
        assert_eq!(hits.len(), 12);
        for (hit, (cosine, document)) in hits.iter().zip(&all) {
            assert_eq!(hit.item, **document);
            assert!((f64::from(hit.similarity) - cosine).abs() < 1e-4);
        }
    }
}

#[test]
fn ties_go_to_the_earlier_and_vectors_without_an_angle_are_left_out() {
    let ranked = |top| {
        let mut ranking = Ranking::new(&[1.0, 0.0], top).unwrap();
        let vectors: [&[f32]; 7] =
            [&[0.0, 0.0], &[1.0, 1.0], &[-1.0, 0.0], &[1.0, 1.0], &[f32::NAN, 1.0], &[1.0], &[1.0, 1.0]];
        vectors.iter().enumerate().for_each(|(index, vector)| ranking.add(vector, || index));
        Vec::from_iter(ranking.finish().into_iter().map(|hit| hit.item))
    };
    assert_eq!([0, 2, usize::MAX].map(ranked), [vec![], vec![1, 3], vec![1, 3, 6, 2]]);
}

#[test]
fn like_ranks_documents_before_and_after_the_one_named_but_not_itself() {
    let (documents, model) = &*SAMPLE;
    for at in [0, 100, documents.len() - 1] {
        let by_text = ids(run(Search::new(model, &documents[at], 9).unwrap(), documents, 1000).unwrap());
        assert_eq!(by_text[0], documents[at].id);
        assert_eq!(ids(run(Search::like(model, &documents[at].id, 8), documents, 16).unwrap()), by_text[1..]);
    }
}

#[test]
fn a_search_that_cannot_start_says_why() {
    let (documents, model) = &*SAMPLE;
    for query in ["", "vrek zolpt", "and of the"] {
        let found = run(Search::new(model, query, 3).unwrap(), &[Document::new("a", "The bank")], 1);
        assert!(matches!(found, Err(SearchError::NoKnownWords)));
        assert!(matches!(nearest_terms(model, query, 3), Err(SearchError::NoKnownWords)));
    }
    assert!(matches!(run(Search::like(model, "absent", 3), documents, 50), Err(SearchError::UnknownId(_))));
    let blank = [Document::new("blank", "?!")];
    assert!(matches!(run(Search::like(model, "blank", 3), &blank, 1), Err(SearchError::BlankDocument(_))));
}

#[test]
fn rocket_finds_a_document_that_says_only_orbit_and_planet() {
    let texts = [
        "rocket rocket planet orbit",
        "rocket planet planet orbit",
        "rocket planet orbit orbit",
        "recipe recipe oven bake",
        "recipe oven oven bake",
        "recipe oven bake bake",
    ];
    let model = Model::params().dims(latenta::lsa::Dims::Elbow).fit(texts).unwrap();
    let documents = [Document::new("cooking", "oven bake"), Document::new("space", "orbit planet")];
    let hits = run(Search::new(&model, "rocket", 2).unwrap(), &documents, 2).unwrap();
    assert!(hits[0].item.id == "space" && hits[0].similarity > 0.99 && hits[1].similarity.abs() < 0.01, "{hits:?}");

    let mut terms = Vec::from_iter(nearest_terms(&model, "Rockets", 2).unwrap().into_iter().map(|hit| hit.item));
    terms.sort_unstable();
    assert_eq!(terms, ["orbit", "planet"]);
}
