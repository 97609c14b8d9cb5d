//! Models that cannot be used are refused with the cause.

use std::fs;

use serde_json::json;

use crate::load;
use crate::tiny::Tiny;

#[track_caller]
fn assert_refused(tiny: &Tiny, cause: &str) {
    let message = load(tiny.path()).and_then(|embedder| embedder.embed(&["tea"])).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn unsupported_or_inconsistent_settings() {
    for (file, pointer, value, cause) in [
        ("config.json", "", json!({"model_type": "mpnet"}), "model_type \"mpnet\", which is not supported"),
        ("config.json", "/hidden_act", json!("relu"), "hidden_act \"relu\""),
        ("config.json", "/num_attention_heads", json!(0), "config.json"),
        ("config.json", "/num_attention_heads", json!(5), "attention heads"),
        ("config.json", "/num_hidden_layers", json!(u32::MAX), "encoder.layer.2."),
        ("config.json", "/vocab_size", json!(10), "word_embeddings.weight of shape [10, 42]"),
        ("config.json", "/layer_norm_eps", json!(-100), "length NaN"),
        ("1_Pooling/config.json", "/pooling_mode_cls_token", json!(true), "the pooling"),
        ("modules.json", "/1/path", json!("../elsewhere"), "module folders"),
        ("sentence_bert_config.json", "/max_seq_length", json!(1), "a limit of 1 tokens"),
        ("tokenizer.json", "/model/vocab/tea", json!(9), "tokeniser does not fit"),
    ] {
        let tiny = Tiny::new(1);
        tiny.set(file, pointer, value);
        assert_refused(&tiny, cause);
    }
    let tiny = Tiny::new(1);
    tiny.write_modules(&["Transformer", "Pooling", "Dense"]);
    assert_refused(&tiny, "\"Dense\"");
}

#[test]
fn truncated_or_missing_files() {
    for file in ["config.json", "modules.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"] {
        let tiny = Tiny::new(1);
        let path = tiny.path().join(file);
        let whole = fs::read(&path).unwrap();
        for len in [whole.len() - 1, 20, 0] {
            fs::write(&path, &whole[..len]).unwrap();
            assert_refused(&tiny, &format!("{file}\" is not usable"));
        }
        fs::remove_file(&path).unwrap();
        assert_refused(&tiny, &format!("has no {file}"));
    }
}

#[test]
fn a_missing_folder_is_not_sought_on_the_hub() {
    for name in ["./absent", "../absent", "/absent", "a/b/c", "absent/", "two words", ""] {
        assert!(matches!(load(name), Err(latenta::embedder::EmbedderError::NoFolder { .. })), "{name}");
    }
}
