//! The model file.

use latenta::{Error, FORMAT_VERSION, Model};
use serde_json::Value;

use crate::support::*;

/// Scores are added up in another order than when the answers were saved, which can change the last decimal.
const ROUNDING: f64 = 2e-4;

#[track_caller]
fn assert_same(ours: &Value, saved: &Value) {
    match (ours, saved) {
        (Value::Object(ours), Value::Object(saved)) => {
            assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(saved.keys()));
            ours.values().zip(saved.values()).for_each(|(ours, saved)| assert_same(ours, saved));
        }
        (Value::Array(ours), Value::Array(saved)) => {
            assert_eq!(ours.len(), saved.len());
            ours.iter().zip(saved).for_each(|(ours, saved)| assert_same(ours, saved));
        }
        (Value::Number(a), Value::Number(b)) => {
            assert!((a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < ROUNDING, "{a} was {b}")
        }
        _ => assert_eq!(ours, saved),
    }
}

/// Opens a model of `models/`, and checks its topics against those saved beside it.
fn saved_model(name: &str) -> Model {
    let model = Model::load(format!("{}/models/{name}.latenta", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert_same(&serde_json::to_value(model.topics()).unwrap(), &saved_rows(name, "topics"));
    model
}

fn saved_rows(name: &str, kind: &str) -> Value {
    let lines = std::fs::read_to_string(format!("{}/models/{name}.{kind}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

/// The model answers as when it was saved, also once saved again, and keeps its ids through an update.
fn check_saved(name: &str) {
    let (model, test, mut expected) = (saved_model(name), news().1, saved_rows(name, "answers"));
    expected.as_array_mut().unwrap().iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().shift_remove("id"));
    for model in [&model, &Model::from_bytes(&model.to_bytes()).unwrap()] {
        assert_same(
            &serde_json::to_value(model.classify_batch(&test, &Default::default()).unwrap()).unwrap(),
            &expected,
        );
    }
    let updated = model.update(&corpus(&test), Default::default(), &()).unwrap().model;
    let kept =
        topic_ids(&model, &test).into_iter().zip(topic_ids(&updated, &test)).filter(|(old, new)| old == new).count();
    assert!(
        kept >= 57 && updated.is_edited() == model.is_edited() && updated.lineage() == model.lineage(),
        "{name}: {kept}"
    );
}

#[test]
fn a_model_of_each_format_answers_as_when_it_was_saved() {
    (1..=FORMAT_VERSION).for_each(|version| check_saved(&format!("news-v{version}")));
    ["edited-v1", "updated-v1"].into_iter().for_each(check_saved);
}

#[test]
fn a_model_of_format_1_lists_its_topics_without_its_embedder() {
    assert!(saved_model("embedder-v1").embedder().is_some());
}

#[cfg(feature = "embedder")]
#[test]
#[ignore = "downloads a model"]
fn a_model_of_format_1_answers_with_its_embedder() {
    check_saved("embedder-v1");
}

#[test]
fn edits_made_at_once_are_all_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.latenta");
    fit(5, &news().0).save(&path).unwrap();
    std::thread::scope(|scope| {
        for (id, path) in (0..5).zip(std::iter::repeat(&path)) {
            scope.spawn(move || Model::edit(path, |model| model.rename(id, &format!("desk {id}"))).unwrap());
        }
    });
    assert!(Model::load(&path).unwrap().topics().iter().all(|topic| topic.name == format!("desk {}", topic.id)));
}

#[test]
fn a_faulty_file_says_which_fault_it_has() {
    let bytes = fit(2, &themes(&[CHESS, BAKING], 10)).to_bytes();
    for length in (0..bytes.len()).step_by(37) {
        assert!(matches!(Model::from_bytes(&bytes[..length]), Err(Error::TruncatedModel { .. })), "{length}");
    }
    assert!(matches!(Model::from_bytes(b"id,text\n1,tea\n"), Err(Error::ForeignModel { .. })));
    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1;
        Model::from_bytes(&bytes)
    };
    assert!(matches!(changed(8), Err(Error::NewerModel { found: 3, .. })));
    assert!(matches!(changed(bytes.len() - 20), Err(Error::DamagedModel { .. })));
    assert!((0..bytes.len()).step_by(11).all(|at| changed(at).is_err()));
}

#[test]
fn saving_leaves_one_whole_file_or_nothing() {
    let (folder, model) = (tempfile::tempdir().unwrap(), fit(2, &themes(&[CHESS, BAKING], 10)));
    let path = folder.path().join("model.latenta");
    std::fs::write(&path, "old").unwrap();
    model.save(&path).unwrap();
    assert!(model.save(folder.path().join("missing/model.latenta")).is_err());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(Model::load(&path).unwrap().fingerprint(), model.fingerprint());
}
