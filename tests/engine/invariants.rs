//! What never changes an answer, and what every answer satisfies.

use std::collections::BTreeSet;

use latenta::{ClassifyOptions, Document, Error, Model, Note, Reason};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

#[test]
fn the_model_is_byte_identical_on_any_number_of_threads() {
    let documents = [news().0, themes(&[CHESS, BAKING, SAILING], 900)].concat();
    let bytes = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Model::params().subtopics(2).seed(3).fit(&documents).unwrap().to_bytes())
    };
    let one = bytes(1);
    assert!(one == bytes(2) && one == bytes(8));
}

#[test]
fn labels_never_reach_an_unsupervised_fit() {
    let labelled = news().0;
    let unlabelled: Vec<_> = labelled.iter().map(|document| Document::new(&document.id, &document.text)).collect();
    assert!(fit(5, &labelled).to_bytes() == fit(5, &unlabelled).to_bytes());
}

#[test]
fn the_sample_news_falls_into_its_sections() {
    let (train, test) = news();
    let scores = fit(5, &train).evaluate(&test).unwrap().forced;
    assert!(scores.macro_f1 > 0.8, "{}", scores.macro_f1);
}

#[test]
fn sizes_and_examples_are_those_of_the_saved_model() {
    let documents = themes(&[BAKING, FOOTBALL], 30);
    let model = Model::from_bytes(&fit(2, &documents).to_bytes()).unwrap();
    let ids = topic_ids(&model, &documents);
    for topic in model.topics() {
        let members: Vec<_> =
            documents.iter().zip(&ids).filter(|(_, id)| **id == Some(topic.id)).map(|(d, _)| &d.id).collect();
        assert_eq!((topic.size, members.len(), topic.examples.len()), (30, 30, 3));
        assert!(topic.examples.iter().all(|example| members.contains(&&example.id)));
    }
}

#[test]
fn an_answer_does_not_depend_on_its_batch() {
    let model = fit(2, &themes(&[BAKING, FOOTBALL], 30));
    let text = repeated("rye loaf with seeds", 1);
    let batch = [text.clone(), themes(&[BAKING, CHESS], 50), text].concat();
    let answers = model.classify_batch(&batch, &ClassifyOptions::default()).unwrap();
    let alone = model.classify("rye loaf with seeds").unwrap();
    assert!(alone.topic.is_some());
    assert_eq!([&answers[0], &answers[101]], [&alone, &alone]);
}

#[test]
fn text_with_no_known_word_has_no_topic_unless_forced() {
    let model = fit(2, &themes(&[BAKING, FOOTBALL], 30));
    for text in ["vrek zolpt", "?!", "", "and of the"] {
        let answer = model.classify(text).unwrap();
        assert_eq!((answer.topic, answer.confidence, answer.reason), (None, 0.0, Some(Reason::NoKnownWords)));
        let forced = &model.classify_batch(&[text], &FORCED).unwrap()[0];
        assert!(forced.topic.is_some() && forced.confidence < 0.6);
    }
}

#[test]
fn text_on_another_subject_has_no_topic() {
    let abstract_ = "The boundary layer on a swept wing was measured in a supersonic tunnel. Results show that laminar \
        separation depends on the Reynolds number, and the observed shock angles agree with inviscid theory to a degree.";
    assert_eq!(fit(5, &news().0).classify(abstract_).unwrap().reason, Some(Reason::Unfamiliar));
}

#[test]
fn a_mixed_text_lists_both_topics_in_order() {
    let model = fit(3, &themes(&[MORTGAGES, FOOTBALL, BAKING], 30));
    let options = ClassifyOptions { top: 3, explain: true, ..FORCED };
    let answer = &model.classify_batch(&["mortgage lender deposit striker goal penalty"], &options).unwrap()[0];
    assert_eq!(answer.top[0], answer.best);
    assert!(answer.top.is_sorted_by(|a, b| a.confidence >= b.confidence) && answer.top[1].confidence > 0.15);
    assert_eq!(Some(answer.top[2].topic_id), topic_id(&model, "bread"));
    assert_eq!(answer.words.len(), 3);
    assert!(answer.words.iter().all(|word| topic_id(&model, word) == answer.topic_id));

    let strict = ClassifyOptions { min_confidence: 0.9, ..ClassifyOptions::default() };
    assert_eq!(model.classify_batch(&["mortgage striker"], &strict).unwrap()[0].reason, Some(Reason::LowConfidence));
}

#[test]
fn clear_themes_are_counted_and_a_given_count_is_honoured() {
    let all = [CHESS, BAKING, SAILING, FOOTBALL, GARDEN, MORTGAGES];
    for (count, each) in [(2, 6), (3, 10), (4, 40), (6, 200)] {
        let documents = themes(&all[..count], each);
        let fitted = fitted(Model::params(), &documents);
        assert_eq!((fitted.model.topics().len(), accuracy(&fitted.model, &documents)), (count, 1.0));
        assert!(
            fitted
                .notes
                .iter()
                .any(|note| matches!(note, Note::ChoseCount { topics, is_natural: true, .. } if *topics == count))
        );
        assert_eq!(fit(count + 3, &documents).topics().len(), count + 3);
    }
}

#[test]
fn the_textbook_pipeline_answers_with_the_nearest_centre() {
    // With the cosine alone as the score, the odds of two topics depend on nothing but the two cosines.
    let (train, test) = news();
    let is_ordered_by_similarity = |refine: bool| {
        let model = Model::params().topics(2).refine(refine).fit(&train).unwrap();
        let terms = Vec::from_iter(model.terms());
        let of_five_terms = |document: &Document| {
            Vec::from_iter(model.term_weights(&document.text).into_iter().take(5).map(|term| terms[term.0])).join(" ")
        };
        let texts = Vec::from_iter(test.iter().map(of_five_terms));
        let mut answers = model.classify_batch(&texts, &FORCED).unwrap();
        answers.retain(|answer| answer.topic_id == Some(0));
        answers.sort_by(|a, b| a.similarity.total_cmp(&b.similarity));
        assert!(answers.len() > 10);
        answers.is_sorted_by(|a, b| a.confidence <= b.confidence + 0.005)
    };
    assert!(is_ordered_by_similarity(false) && !is_ordered_by_similarity(true));
    let documents = themes(&[CHESS, BAKING, SAILING], 30);
    assert_eq!(accuracy(&Model::params().topics(3).refine(false).fit(&documents).unwrap(), &documents), 1.0);
}

#[test]
fn small_topics_are_folded_into_their_neighbours() {
    let documents = [themes(&[CHESS, BAKING], 50), theme(SAILING, 12)].concat();
    let sizes = |least| {
        let model = Model::params().topics(3).min_topic_size(least).fit(&documents).unwrap();
        Vec::from_iter(model.topics().iter().map(|topic| topic.size))
    };
    assert_eq!((sizes(10), sizes(20)), (vec![50, 50, 12], vec![62, 50]));
}

#[test]
fn a_sampled_fit_counts_every_document() {
    let fitted = fitted(Model::params().topics(2).sample_size(100), &themes(&[CHESS, BAKING], 500));
    assert!(fitted.notes.contains(&Note::Sampled { sample: 100, documents: 1000 }));
    assert_eq!(Vec::from_iter(fitted.topics.iter().map(|topic| topic.size)), [500, 500]);
}

#[test]
fn too_little_text_is_a_model_or_a_plain_error() {
    let one = Model::params().fit(["The harbour is foggy"]).unwrap();
    assert_eq!(one.classify("harbour").unwrap().topic, Some("harbour, foggy"));
    assert!(matches!(Model::params().fit(["and of the", "--"]), Err(Error::NoTerms { documents: 2 })));
    assert!(matches!(Model::params().fit([""; 0]), Err(Error::NoDocuments)));
    assert!(matches!(Model::params().topics(3).fit(["tea", "coffee"]), Err(Error::TooFewDocuments { .. })));
    assert!(matches!(
        Model::params().max_df(f64::NAN).fit(["tea"]),
        Err(Error::InvalidParameter { name: "max-df", .. })
    ));
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_corpus_gives_sound_answers_or_an_error(
        texts in prop::collection::vec("((tea|cup|pot|bike|wheel|the|港口|>|\n|[a-d]{2}) ){0,8}", 0..45),
        topics in 0..6_usize,
        options in 0..24_usize,
    ) {
        let params = Model::params().refine(options % 4 > 0).subtopics(latenta::Subtopics::Auto);
        let params = params.weighting(["tfidf", "count"][options / 4 % 2].parse()?);
        let params = params.centering(["uncentered", "centered", "scaled"][options / 8].parse()?);
        let has_word = |texts: &[String]| texts.iter().any(|text| ["tea", "cup", "pot", "bike", "wheel", "港口"].iter().any(|word| text.contains(word)));
        let distinct = BTreeSet::from_iter(texts.iter().map(|text| BTreeSet::from_iter(text.split(' ')))).len();
        let model = match if topics > 0 { params.topics(topics) } else { params }.fit(&texts) {
            Ok(model) => model,
            Err(Error::NoDocuments) if texts.is_empty() => return Ok(()),
            Err(Error::NoTerms { .. }) if !has_word(&texts) => return Ok(()),
            // Copies and texts with no term don't count, but they are never most of these.
            Err(Error::TooFewDocuments { documents, .. }) if documents < topics && distinct < 4 * topics => return Ok(()),
            Err(error) => return Err(TestCaseError::fail(error.to_string())),
        };
        prop_assert!(topics == 0 || model.topics().len() == topics);
        let (window, options) = (&texts[texts.len() / 3..], latenta::UpdateOptions { prune: options % 3 == 0, use_labels: false });
        let updated = match model.update(&latenta::Corpus::from_texts(window)?, options, &()) {
            Err(Error::NoTerms { .. }) if !has_word(window) => None,
            other => Some(other?.model),
        };
        for model in [model].into_iter().chain(updated) {
            let model = Model::from_bytes(&model.to_bytes())?;
            let names = BTreeSet::from_iter(model.topics().iter().map(|topic| &topic.name));
            prop_assert!(names.len() == model.topics().len() && names.iter().all(|name| !name.is_empty()));
            for answer in model.classify_batch(&texts, &FORCED)? {
                prop_assert!(answer.confidence > 0.0 && answer.confidence <= 1.0 && answer.similarity.abs() <= 1.0);
            }
        }
    }
}

#[test]
fn forced_scores_use_the_confidence_of_the_forced_answer() {
    let model = fit(2, &themes(&[CHESS, BAKING], 30));
    let blank = [Document { label: Some("chess".into()), ..Document::new("", "") }];
    let confidence = model.classify_batch(&blank, &FORCED).unwrap()[0].confidence;
    let error = model.evaluate(&blank).unwrap().forced.calibration_error.unwrap();
    assert!((error - f64::from(1.0 - confidence)).abs() < 1e-6);
}
