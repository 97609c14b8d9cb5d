//! Updating a model.

use latenta::{Document, Fitted, Model, Trend, UpdateOptions};

use crate::support::*;

fn trend(fitted: &Fitted, id: Option<u32>) -> Trend {
    fitted.changes.iter().find(|change| Some(change.id) == id).unwrap().change
}

#[test]
fn topics_keep_their_ids_and_names_and_a_new_theme_gets_a_new_id() {
    let old = [themes(&[CHESS, BAKING], 40), theme(GARDEN, 15)].concat();
    let mut model = fit(3, &old);
    model.rename(2, "Gardening").unwrap();
    let fitted =
        update(&model, &[old.clone(), theme(GARDEN, 100), theme(SAILING, 30)].concat(), UpdateOptions::default());
    assert_eq!(topic_ids(&fitted.model, &old), topic_ids(&model, &old));
    assert!(model.topics().iter().zip(&fitted.topics).all(|(old, new)| old.name == new.name));
    assert_eq!((fitted.topics.len(), fitted.topics[2].size, topic_id(&fitted.model, "keel rudder")), (4, 115, Some(3)));
    assert_eq!([trend(&fitted, Some(2)), trend(&fitted, Some(3))], [Trend::Grew, Trend::Appeared]);
    assert!(fitted.model.is_edited() && fitted.model.lineage() == model.lineage());
}

#[test]
fn an_absent_topic_is_kept_unless_pruned_and_its_id_is_never_reused() {
    let model = fit(3, &themes(&[CHESS, BAKING, SAILING], 40));
    let (window, chess) = (themes(&[BAKING, SAILING], 25), topic_id(&model, "gambit"));
    let mut kept = update(&model, &window, UpdateOptions::default());
    for _ in 0..3 {
        kept = update(&kept.model, &window, UpdateOptions::default());
    }
    assert_eq!((trend(&kept, chess), topic_id(&kept.model, "bishop takes pawn")), (Trend::Quiet, chess));

    let pruned = update(&model, &window, UpdateOptions { prune: true, ..UpdateOptions::default() });
    assert_eq!((trend(&pruned, chess), pruned.topics.len()), (Trend::Pruned, 2));
    let later = update(&pruned.model, &themes(&[BAKING, SAILING, GARDEN], 30), UpdateOptions::default());
    assert_eq!(topic_id(&later.model, "tulip compost"), Some(3));
}

#[test]
fn merges_and_subtopics_survive() {
    let documents = nested();
    let mut model = Model::params().topics(2).subtopics(2).fit(&documents).unwrap();
    model.merge(&[1, 0]).unwrap();
    let updated = update(&model, &documents[40..], UpdateOptions::default()).model;
    let leaves = |model: &Model| {
        Vec::from_iter(model.classify_batch(&documents, &FORCED).unwrap().iter().map(|a| (a.topic_id, a.subtopic_id)))
    };
    assert_eq!((updated.topics().len(), leaves(&updated)), (1, leaves(&model)));
}

#[test]
fn labelled_documents_teach_their_topic() {
    let old = themes(&[CHESS, BAKING], 40);
    let mut model = fit(2, &old);
    model.rename(topic_id(&model, "chess").unwrap(), "games").unwrap();
    let corrected =
        theme(FOOTBALL, 20).into_iter().map(|document| Document { label: Some("Games".into()), ..document });
    let options = UpdateOptions { use_labels: true, ..UpdateOptions::default() };
    let updated = update(&model, &[old, corrected.collect()].concat(), options).model;
    assert_eq!(updated.classify("a penalty for the striker").unwrap().topic, Some("games"));
}

#[test]
fn a_topic_that_is_merely_outnumbered_is_not_pruned() {
    let old = themes(&[CHESS, BAKING], 20);
    let options = UpdateOptions { prune: true, ..UpdateOptions::default() };
    assert_eq!(update(&fit(2, &old), &[old, theme(BAKING, 900)].concat(), options).topics.len(), 2);
}

#[test]
fn an_empty_category_takes_its_theme_when_it_comes() {
    let categories = ["chess", "bread", "tulip"].map(latenta::Category::new).to_vec();
    let model = Model::params().categories(categories).fit(themes(&[CHESS, BAKING], 30)).unwrap();
    let updated = update(&model, &themes(&[CHESS, BAKING, GARDEN], 30), UpdateOptions::default());
    assert_eq!(Vec::from_iter(updated.topics.iter().map(|topic| topic.size)), [30, 30, 30]);
    assert_eq!(updated.model.classify("compost and mulch").unwrap().topic, Some("tulip"));
}

#[test]
fn windows_on_one_theme_leave_the_other_topics_working() {
    let (train, test) = news();
    let window: Vec<_> = train.iter().filter(|document| document.label == train[0].label).take(20).cloned().collect();
    let mut model = fit(5, &train);
    for _ in 0..3 {
        model = update(&model, &window, UpdateOptions::default()).model;
    }
    assert!(model.topics().len() == 5 && accuracy(&model, &test) > 0.85, "{}", accuracy(&model, &test));
}

#[test]
fn identical_tickets_become_a_topic_and_pruning_leaves_only_that() {
    let (model, tickets) = (fit(5, &news().0), repeated("reset my password", 500));
    let updated = update(&model, &tickets, UpdateOptions::default()).model;
    assert_eq!((topic_id(&updated, "reset my password"), updated.topics()[5].size), (Some(5), 500));
    assert_eq!(update(&model, &tickets, UpdateOptions { prune: true, use_labels: false }).topics.len(), 1);
}

#[test]
fn an_update_on_the_same_documents_changes_no_answer() {
    let (train, test) = news();
    let model = fit(5, &train);
    let updated = update(&model, &train, UpdateOptions::default()).model;
    let [before, after] = [&model, &updated].map(|model| model.classify_batch(&test, &FORCED).unwrap());
    assert!(
        before.iter().zip(&after).all(|(a, b)| a.topic_id == b.topic_id && (a.confidence - b.confidence).abs() < 0.01)
    );
}

#[test]
fn a_change_is_judged_by_shares() {
    let model = fit(2, &themes(&[CHESS, BAKING], 200));
    let fitted = update(&model, &[theme(CHESS, 90), theme(BAKING, 30)].concat(), UpdateOptions::default());
    let chess = fitted.changes.iter().find(|change| Some(change.id) == topic_id(&model, "gambit")).unwrap();
    assert_eq!(
        (chess.change, chess.previous_size, chess.size, chess.previous_share, chess.share),
        (Trend::Grew, 200, 90, 0.5, 0.75)
    );
}
