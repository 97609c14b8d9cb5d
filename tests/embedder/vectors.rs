//! The vectors, name and hash of the tiny model.

use ndarray::{Array1, Array2, Axis};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use serde_json::json;

use crate::tiny::{DIMS, MAX_TOKENS, Tiny, VOCABULARY};
use crate::{assert_independent_of_batch_and_threads, load};

fn mean(rows: Array2<f64>) -> Array1<f64> {
    rows.mean_axis(Axis(0)).unwrap()
}

fn assert_embeds(tiny: &Tiny, text: &str, expected: Array1<f64>) {
    let found = load(tiny.path()).unwrap().embed(&[text]).unwrap().row(0).mapv(f64::from);
    let error = (found - &expected / expected.dot(&expected).sqrt()).abs().sum();
    assert!(error < 1e-4, "off by {error}");
}

#[test]
fn every_pooling_matches_a_plain_forward_pass() {
    let tiny = Tiny::new(1);
    let (text, rows) = ("Green TEA pots, bike!", tiny.encode(&[1, 7, 3, 4, 6, 0, 5, 8, 2]));
    let most = rows.fold_axis(Axis(0), f64::MIN, |most, &value| most.max(value));
    for (flag, mode, expected) in
        [("cls_token", "cls", rows.row(0).to_owned()), ("max_tokens", "max", most), ("mean_tokens", "mean", mean(rows))]
    {
        for config in [json!({format!("pooling_mode_{flag}"): true}), json!({"pooling_mode": mode})] {
            tiny.write("1_Pooling/config.json", config);
            assert_embeds(&tiny, text, expected.clone());
        }
    }
}

#[test]
fn a_long_text_keeps_its_first_tokens_and_the_special_ones() {
    let tiny = Tiny::new(2);
    let first = |tokens| mean(tiny.encode(&[vec![1], vec![3; tokens - 2], vec![2]].concat()));
    assert_embeds(&tiny, &"tea ".repeat(30), first(MAX_TOKENS));
    // Ten megabytes, with the cut falling inside a character.
    assert_embeds(&tiny, &format!("{} {}", "tea ".repeat(30), "é".repeat(5_000_000)), first(MAX_TOKENS));

    tiny.write("sentence_bert_config.json", json!({}));
    tiny.write("tokenizer_config.json", json!({"model_max_length": 7}));
    assert_embeds(&tiny, &"tea ".repeat(30), first(7));
    tiny.write("tokenizer_config.json", json!({"model_max_length": 1e30}));
    assert_embeds(&tiny, &"tea ".repeat(30), first(24));
}

#[test]
fn an_empty_text_has_a_vector_and_no_texts_have_none() {
    let tiny = Tiny::new(3);
    assert_embeds(&tiny, " \n", mean(tiny.encode(&[1, 2])));
    let embedder = load(tiny.path()).unwrap();
    assert_eq!((embedder.dims(), embedder.embed(&[]).unwrap().dim()), (DIMS, (0, DIMS)));
}

#[test]
fn batches_and_threads_change_no_bit() {
    let mut random = Xoshiro256Plus::seed_from_u64(4);
    let texts: Vec<String> = (0..200)
        .map(|_| {
            (0..random.gen_range(0..25)).flat_map(|_| [VOCABULARY[3..].choose(&mut random).unwrap(), " "]).collect()
        })
        .collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    assert_independent_of_batch_and_threads(&load(Tiny::new(4).path()).unwrap(), &texts);
}

#[test]
fn the_hash_follows_whatever_shapes_the_vectors() {
    let hash = |tiny: &Tiny| load(tiny.path()).unwrap().hash();
    let original = hash(&Tiny::new(5));
    assert_eq!(hash(&Tiny::new(5)), original, "the folder plays no part");
    assert_ne!(hash(&Tiny::new(6)), original);
    for (file, pointer, value) in [
        ("tokenizer.json", "/model/max_input_chars_per_word", json!(3)),
        ("sentence_bert_config.json", "/max_seq_length", json!(9)),
        ("sentence_bert_config.json", "/do_lower_case", json!(false)),
        ("config.json", "/num_attention_heads", json!(2)),
        ("1_Pooling/config.json", "", json!({"pooling_mode": "cls"})),
    ] {
        let tiny = Tiny::new(5);
        tiny.set(file, pointer, value);
        assert_ne!(hash(&tiny), original, "{file} {pointer}");
    }
}

#[test]
fn an_embedder_can_move_to_another_thread() {
    let embedder = load(Tiny::new(8).path()).unwrap();
    let here = embedder.embed(&["green tea"]).unwrap();
    assert_eq!(std::thread::spawn(move || embedder.embed(&["green tea"]).unwrap()).join().unwrap(), here);
}

#[test]
fn a_folder_is_named_by_its_full_path() {
    let tiny = Tiny::new(7);
    let embedder = load(tiny.path().join("1_Pooling/..")).unwrap();
    assert_eq!(std::path::Path::new(embedder.name()), tiny.path().canonicalize().unwrap());
}
