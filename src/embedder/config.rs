//! A model's settings, gathered from the JSON files that sentence-transformers saves.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::EmbedderError;
use super::hub::is_plain_name;
use super::source::Source;

/// BERT puts one token before every text and one after it.
const SPECIAL_TOKENS: usize = 2;

pub(super) struct Config {
    pub shape: Shape,
    pub pooling: Pooling,
    /// Special tokens included.
    pub max_tokens: usize,
    pub lower_case: bool,
}

/// The sizes in `config.json`.
#[derive(Deserialize)]
pub(super) struct Shape {
    pub hidden_size: NonZeroUsize,
    pub intermediate_size: NonZeroUsize,
    pub num_attention_heads: NonZeroUsize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: NonZeroUsize,
    pub vocab_size: usize,
    pub layer_norm_eps: f32,
}

/// How the vectors of a text's tokens become one. The numbers enter the embedder's hash.
#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Mean = 0,
    First = 1,
    Max = 2,
}

/// An entry of `modules.json`.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

/// `sentence_bert_config.json`.
#[derive(Deserialize)]
struct Input {
    max_seq_length: Option<usize>,
    #[serde(default)]
    do_lower_case: bool,
}

impl Config {
    pub fn read(source: &Source) -> Result<Self, EmbedderError> {
        let shape = read_shape(source)?;
        let pooling = read_pooling(source)?;
        let input: Input = source.json("sentence_bert_config.json")?;
        let max_tokens = match input.max_seq_length {
            Some(length) => length,
            // Recent releases keep the limit here. "No limit" is written as 1e30.
            None => source.json::<Value>("tokenizer_config.json")?["model_max_length"]
                .as_f64()
                .map_or(usize::MAX, |length| length as usize),
        };
        let max_tokens = max_tokens.min(shape.max_position_embeddings);
        if max_tokens <= SPECIAL_TOKENS {
            return Err(unsupported(source, format!("a limit of {max_tokens} tokens")));
        }
        Ok(Self { shape, pooling, max_tokens, lower_case: input.do_lower_case })
    }

    /// The settings that change the vectors while the weights stay the same. Saved models depend on this layout.
    pub fn fingerprint(&self) -> Vec<u8> {
        let settings = [
            self.shape.num_attention_heads.get() as u64,
            self.shape.num_hidden_layers as u64,
            self.shape.layer_norm_eps.to_bits().into(),
            self.pooling as u64,
            self.max_tokens as u64,
            self.lower_case.into(),
        ];
        settings.into_iter().flat_map(u64::to_le_bytes).collect()
    }
}

fn read_shape(source: &Source) -> Result<Shape, EmbedderError> {
    let config: Value = source.json("config.json")?;
    let required = [
        ("model_type", Value::from("bert")),
        ("hidden_act", "gelu".into()),
        ("position_embedding_type", "absolute".into()),
        ("is_decoder", false.into()),
    ];
    for (key, value) in required {
        if let Some(found) = config.get(key).filter(|found| **found != value) {
            return Err(unsupported(source, format!("the {key} {found}")));
        }
    }
    let shape: Shape = source.json("config.json")?;
    if shape.hidden_size.get() % shape.num_attention_heads != 0 {
        return Err(unsupported(source, "attention heads of unequal sizes".to_owned()));
    }
    Ok(shape)
}

fn read_pooling(source: &Source) -> Result<Pooling, EmbedderError> {
    let modules: Vec<Module> = source.json("modules.json")?;
    let classes: Vec<_> = modules.iter().filter_map(|module| module.class.rsplit('.').next()).collect();
    if !matches!(classes[..], ["Transformer", "Pooling"] | ["Transformer", "Pooling", "Normalize"]) {
        return Err(unsupported(source, format!("the modules {classes:?}")));
    }
    let (encoder, pooling) = (&modules[0].path, &modules[1].path);
    if !encoder.is_empty() || !is_plain_name(pooling) {
        return Err(unsupported(source, format!("the module folders {encoder:?} and {pooling:?}")));
    }
    let config: Map<String, Value> = source.json(&format!("{pooling}/config.json"))?;
    // Recent releases name the mode; earlier ones have a flag for each.
    let modes: Vec<_> = match config.get("pooling_mode") {
        Some(Value::String(mode)) => vec![mode.as_str()],
        Some(Value::Array(modes)) => modes.iter().filter_map(Value::as_str).collect(),
        _ => config
            .iter()
            .filter(|(_, on)| **on == true)
            .filter_map(|(key, _)| key.strip_prefix("pooling_mode_"))
            .collect(),
    };
    match modes[..] {
        // The last differs from the mean only in length, and vectors are scaled to unit length.
        ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::First),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        _ => Err(unsupported(source, format!("the pooling {modes:?}"))),
    }
}

fn unsupported(source: &Source, what: String) -> EmbedderError {
    EmbedderError::Unsupported { name: source.name().to_owned(), what }
}
