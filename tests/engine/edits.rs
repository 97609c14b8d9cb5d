//! Renaming, merging, splitting, dropping and adding words.

use latenta::{Count, Error, Model, UpdateOptions};

use crate::support::*;

#[test]
fn merged_topics_answer_as_one_with_their_summed_confidence() {
    let documents = themes(&[CHESS, BAKING, SAILING], 30);
    let mut model = fit(3, &documents);
    let [chess, sail, bread] = ["chess", "sail", "bread"].map(|text| topic_id(&model, text).unwrap());
    let before = model.probabilities(&["pawn keel"]).unwrap();
    model.merge(&[sail, chess]).unwrap();
    model.rename(chess, "Pastimes").unwrap();
    let model = Model::from_bytes(&model.to_bytes()).unwrap();
    let answer = model.classify("pawn keel").unwrap();
    assert_eq!((answer.topic, answer.topic_id, model.topic(sail).unwrap().size), (Some("Pastimes"), Some(sail), 60));
    assert!((answer.confidence - before[[0, chess as usize]] - before[[0, sail as usize]]).abs() < 1e-3);
    assert!(model.is_edited() && topic_id(&model, "bread") == Some(bread));

    let mut model = model;
    assert!(matches!(model.rename(bread, " pastimes"), Err(Error::NameTaken { .. })));
    assert!(matches!(model.merge(&[bread, 9]), Err(Error::UnknownTopic { id: 9, .. })));
    assert!(model.merge(&[sail, chess]).is_err());
}

#[test]
fn a_theme_cut_in_two_is_pointed_out() {
    let documents = themes(&[CHESS, BAKING, SAILING], 40);
    assert!(fit(3, &documents).lookalikes().is_empty());
    assert_eq!(fit(4, &documents).lookalikes().len(), 1);
}

#[test]
fn a_split_makes_topics_of_subtopics_or_finds_them_in_documents() {
    let documents = nested();
    for params in [Model::params().topics(2).subtopics(2), Model::params().topics(2)] {
        let mut model = params.fit(&documents).unwrap();
        let (sport, home) = (topic_id(&model, "coach trophy").unwrap(), topic_id(&model, "kitchen table"));
        assert_eq!(matches!(model.clone().split(sport), Err(Error::NoSubtopics { .. })), !model.has_subtopics());
        let parts = model.split_with(sport, &corpus(&documents), Count::Auto, &()).unwrap();
        for model in [&model, &update(&model, &documents, UpdateOptions::default()).model] {
            let ids = topic_ids(model, &documents);
            assert!(ids[..40].iter().all(|id| *id == ids[0]) && ids[40..80].iter().all(|id| *id == ids[40]));
            assert!(ids[0] != ids[40] && [ids[0], ids[40]].iter().all(|id| parts.contains(&id.unwrap())));
            assert!(ids[80..].iter().all(|id| *id == home) && model.topic(sport).is_none());
        }
    }
}

#[test]
fn a_dropped_topic_s_texts_get_none_even_after_an_update() {
    let mut model = fit(3, &themes(&[CHESS, BAKING, SAILING], 30));
    model.drop_topic(topic_id(&model, "gambit").unwrap()).unwrap();
    let updated = update(&model, &themes(&[CHESS, BAKING], 50), UpdateOptions::default()).model;
    for model in [model, updated] {
        assert!(model.topics().len() == 2 && topic_ids(&model, &theme(CHESS, 20)).iter().all(Option::is_none));
        assert!(topic_ids(&model, &theme(BAKING, 20)).iter().all(Option::is_some));
    }
}

#[test]
fn added_words_are_evidence_whether_new_or_another_topic_s() {
    let mut model = fit(2, &themes(&[CHESS, BAKING], 30));
    let chess = topic_id(&model, "gambit");
    model.add_words(chess.unwrap(), ["zugzwang", "en passant", "butter"]).unwrap();
    let updated = update(&model, &themes(&[CHESS, BAKING], 31), UpdateOptions::default()).model;
    for model in [Model::from_bytes(&model.to_bytes()).unwrap(), updated] {
        assert_eq!(["Zugzwang", "taken en passant", "butter"].map(|text| topic_id(&model, text)), [chess; 3]);
        assert_eq!(accuracy(&model, &themes(&[CHESS, BAKING], 20)), 1.0);
    }
}
