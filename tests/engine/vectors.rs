//! Sentence vectors: supplied by the caller, or from a real embedder.

use latenta::{Document, Error, Model};

use crate::support::*;

#[test]
fn supplied_vectors_sort_texts_that_share_no_word() {
    let document = |index: usize| {
        let mut vector = vec![0.0; 40];
        (vector[index % 3], vector[3 + index]) = (1.0, 0.7);
        Document {
            vector: Some(vector),
            label: Some((index % 3).to_string()),
            ..Document::new("", format!("word{index}"))
        }
    };
    let documents: Vec<_> = (0..36).map(document).collect();
    let model = Model::from_bytes(&Model::params().fit(&documents[..30]).unwrap().to_bytes()).unwrap();
    assert_eq!((model.topics().len(), accuracy(&model, &documents[30..])), (3, 1.0));
    assert!(matches!(model.classify("word1"), Err(Error::Vectors(_))));
    assert!(matches!(model.classify(Document { vector: Some(vec![1.0]), ..document(0) }), Err(Error::Vectors(_))));
}

/// Texts of one word each, which only their vectors put into three groups. Each word occurs several times.
fn one_word_texts() -> Vec<Document> {
    let document = |index: usize| {
        let mut vector = vec![0.0; 33];
        (vector[index % 3], vector[3 + index % 30]) = (1.0, 0.7);
        let text = format!("word{} detail{index}", index % 30);
        Document {
            vector: Some(vector),
            label: Some((index % 3).to_string()),
            ..Document::new(index.to_string(), text)
        }
    };
    (0..180).map(document).collect()
}

#[test]
fn a_distilled_model_has_learned_from_vectors_that_it_no_longer_needs() {
    let documents = one_word_texts();
    let model = Model::from_bytes(&Model::params().topics(3).distil(true).fit(&documents).unwrap().to_bytes()).unwrap();
    let plain = Vec::from_iter(documents.into_iter().map(|document| Document { vector: None, ..document }));
    assert!(!model.needs_vectors() && model.evaluate(&plain).unwrap().forced.accuracy == 1.0);
    assert!(fit(3, &plain).evaluate(&plain).unwrap().forced.accuracy < 0.8);
}

#[test]
fn examples_of_categories_need_no_supplied_vectors() {
    let category = |group: usize| {
        latenta::Category::new(group.to_string()).with_examples([format!("word{group} word{}", group + 3)])
    };
    let model = Model::params().categories((0..3).map(category).collect()).fit(one_word_texts()).unwrap();
    let scores = model.evaluate(&one_word_texts()).unwrap().forced;
    assert_eq!((scores.matching, scores.accuracy), (latenta::evaluate::Matching::Name, 1.0));
}

#[cfg(feature = "embedder")]
mod real_embedder {
    use latenta::Category;

    use super::*;

    const EMBEDDER: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// Five lines to fit on and two new ones, for each theme.
    #[rustfmt::skip]
    const LINES: [(&str, [&str; 7]); 4] = [
        ("cooking", ["Simmer the broth with onions", "Whisk eggs until they turn pale", "Roast peppers for a sweeter sauce",
            "Knead dough on a floured board", "Season that stew with thyme", "Fry garlic in olive oil", "Bake muffins until golden"]),
        ("sport", ["Their keeper saved a late penalty", "She won the marathon in record time", "Rain delayed Wimbledon's final set",
            "A new coach joined our basketball squad", "Fans cheered as he hit a home run", "The striker scored twice", "An Olympic swimmer took gold"]),
        ("finance", ["Shares rallied after strong earnings", "Bond yields fell on weak inflation", "The central bank held rates",
            "Investors favour dividend payers", "Hedge funds shorted the dollar", "Stock markets closed lower", "Lenders raised mortgage costs"]),
        ("astronomy", ["A telescope spotted distant galaxies", "Astronauts repaired the orbiting station", "Mars once had flowing rivers",
            "Black holes bend starlight", "That comet will pass Jupiter", "Saturn has dozens of moons", "A rocket launched two satellites"]),
    ];

    fn lines(range: std::ops::Range<usize>) -> Vec<Document> {
        let document = |label: &str, text: &str| Document { label: Some(label.into()), ..Document::new(text, text) };
        LINES.iter().flat_map(|(label, lines)| lines[range.clone()].iter().map(|text| document(label, text))).collect()
    }

    #[test]
    #[ignore = "downloads a model"]
    fn twenty_lines_with_hardly_a_shared_word_give_their_four_themes() {
        let categories = LINES.iter().map(|(name, _)| Category::new(*name)).collect();
        for params in [Model::params(), Model::params().topics(4), Model::params().categories(categories)] {
            let model = Model::from_bytes(&params.embedder(EMBEDDER).fit(lines(0..5)).unwrap().to_bytes()).unwrap();
            assert_eq!((model.topics().len(), accuracy(&model, &lines(0..7))), (4, 1.0));
            assert_eq!([topic_id(&model, ""), topic_id(&model, "Please reset my e-mail password")], [None, None]);
        }
    }

    #[test]
    #[ignore = "downloads two models"]
    fn another_embedder_is_an_error_and_an_update_keeps_the_topics() {
        let model = Model::params().topics(3).embedder(EMBEDDER).fit(&lines(0..7)[..21]).unwrap();
        let updated = model.update(&corpus(&lines(0..7)[7..]), Default::default(), &()).unwrap().model;
        assert!(updated.topics().len() == 4 && updated.evaluate(&lines(0..7)).unwrap().forced.accuracy > 0.9);
        assert_eq!([topic_id(&updated, ""), topic_id(&updated, " \n")], [None, None]);
        let other = model.load_embedder(Some("paraphrase-multilingual-MiniLM-L12-v2"), &());
        assert!(other.unwrap_err().to_string().contains("is not the one that the model was fitted with"));
    }
}
