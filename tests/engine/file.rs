//! The model file.

use latenta::{Error, FORMAT_VERSION, Model};

use crate::support::*;

#[test]
fn a_model_of_each_format_answers_as_when_it_was_saved() {
    for version in 1..=FORMAT_VERSION {
        let path = format!("{}/models/news-v{version}", env!("CARGO_MANIFEST_DIR"));
        let model = Model::load(format!("{path}.latenta")).unwrap();
        let saved = std::fs::read_to_string(format!("{path}.answers.jsonl")).unwrap();
        let answers = model.classify_batch(&news().1, &Default::default()).unwrap();
        assert_eq!(answers.len(), saved.lines().count());
        for (answer, line) in answers.iter().zip(saved.lines()) {
            let mut expected: serde_json::Value = serde_json::from_str(line).unwrap();
            expected.as_object_mut().unwrap().shift_remove("id");
            assert_eq!(serde_json::to_string(answer).unwrap(), expected.to_string());
        }
    }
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
        bytes[at] ^= 2;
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
