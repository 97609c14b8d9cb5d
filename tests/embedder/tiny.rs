//! A tiny random BERT model, and its forward pass written plainly in f64.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ndarray::{Array1, Array2, ArrayD, Axis, s};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

pub const VOCABULARY: [&str; 9] = ["[UNK]", "[CLS]", "[SEP]", "tea", "pot", "bike", "##s", "green", "!"];
pub const MAX_TOKENS: usize = 20;
// Sizes that fill no vector register exactly.
pub const DIMS: usize = 42;
const WIDE: usize = 300;
const HEADS: usize = 3;
const LAYERS: usize = 2;
const POSITIONS: usize = 24;

pub struct Tiny {
    folder: TempDir,
    tensors: BTreeMap<String, ArrayD<f32>>,
}

impl Tiny {
    pub fn new(seed: u64) -> Self {
        let tiny = Self { folder: TempDir::new().unwrap(), tensors: random_tensors(seed) };
        let views = tiny.tensors.iter().map(|(name, tensor)| {
            let bytes = bytemuck::cast_slice(tensor.as_slice().unwrap());
            (name, TensorView::new(Dtype::F32, tensor.shape().to_vec(), bytes).unwrap())
        });
        fs::write(tiny.path().join("model.safetensors"), safetensors::serialize(views, None).unwrap()).unwrap();
        fs::create_dir(tiny.path().join("1_Pooling")).unwrap();
        tiny.write("1_Pooling/config.json", json!({"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}));
        tiny.write("sentence_bert_config.json", json!({"max_seq_length": MAX_TOKENS, "do_lower_case": true}));
        tiny.write_modules(&["Transformer", "Pooling"]);
        let config = json!({
            "model_type": "bert", "hidden_act": "gelu", "hidden_size": DIMS, "intermediate_size": WIDE,
            "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "max_position_embeddings": POSITIONS,
            "type_vocab_size": 2, "vocab_size": VOCABULARY.len(), "layer_norm_eps": 1e-12,
        });
        tiny.write("config.json", config);
        let vocabulary: Map<_, _> =
            VOCABULARY.iter().zip(0..).map(|(word, id)| (word.to_string(), id.into())).collect();
        let tokeniser = json!({
            "version": "1.0", "added_tokens": [], "normalizer": null, "decoder": null, "truncation": null, "padding": null,
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": {
                "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100, "vocab": vocabulary,
            },
        });
        tiny.write("tokenizer.json", tokeniser);
        tiny
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, file: &str, json: Value) {
        fs::write(self.path().join(file), json.to_string()).unwrap();
    }

    pub fn write_modules(&self, classes: &[&str]) {
        let modules = classes.iter().enumerate().map(|(i, class)| {
            let path = if i == 0 { String::new() } else { format!("{i}_{class}") };
            json!({"path": path, "type": format!("sentence_transformers.models.{class}")})
        });
        self.write("modules.json", modules.collect());
    }

    /// Changes one value of a JSON file.
    pub fn set(&self, file: &str, pointer: &str, value: impl Into<Value>) {
        let mut json: Value = serde_json::from_slice(&fs::read(self.path().join(file)).unwrap()).unwrap();
        *json.pointer_mut(pointer).unwrap() = value.into();
        self.write(file, json);
    }

    /// The last layer's row for each token.
    pub fn encode(&self, tokens: &[usize]) -> Array2<f64> {
        let table = |kind| self.matrix(&format!("embeddings.{kind}_embeddings.weight"));
        let x = table("word").select(Axis(0), tokens) + table("position").slice(s![..tokens.len(), ..]);
        let mut x = self.norm("embeddings", x + table("token_type").row(0));
        for layer in 0..LAYERS {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [q, k, v] =
                ["query", "key", "value"].map(|part| self.linear(&name(&format!("attention.self.{part}")), &x));
            let mut context = Array2::zeros(x.dim());
            let width = DIMS / HEADS;
            for head in 0..HEADS {
                let own = s![.., head * width..(head + 1) * width];
                let scores = (q.slice(own).dot(&k.slice(own).t()) / (width as f64).sqrt()).exp();
                let shares = &scores / &scores.sum_axis(Axis(1)).insert_axis(Axis(1));
                context.slice_mut(own).assign(&shares.dot(&v.slice(own)));
            }
            x = self.norm(&name("attention.output"), self.linear(&name("attention.output.dense"), &context) + x);
            let wide = self.linear(&name("intermediate.dense"), &x).mapv(gelu);
            x = self.norm(&name("output"), self.linear(&name("output.dense"), &wide) + x);
        }
        x
    }

    fn linear(&self, name: &str, x: &Array2<f64>) -> Array2<f64> {
        x.dot(&self.matrix(&format!("{name}.weight")).t()) + self.vector(&format!("{name}.bias"))
    }

    fn norm(&self, name: &str, x: Array2<f64>) -> Array2<f64> {
        let centred = &x - &x.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
        let [weight, bias] = ["weight", "bias"].map(|part| self.vector(&format!("{name}.LayerNorm.{part}")));
        centred / x.std_axis(Axis(1), 0.0).insert_axis(Axis(1)) * weight + bias
    }

    fn matrix(&self, name: &str) -> Array2<f64> {
        self.tensors[name].mapv(f64::from).into_dimensionality().unwrap()
    }

    fn vector(&self, name: &str) -> Array1<f64> {
        self.tensors[name].mapv(f64::from).into_dimensionality().unwrap()
    }
}

/// x Φ(x), integrating the normal density by the midpoint rule.
fn gelu(x: f64) -> f64 {
    let step = x / 200.0;
    let area: f64 = (0..200).map(|i| (-((f64::from(i) + 0.5) * step).powi(2) / 2.0).exp() * step).sum();
    x * (0.5 + area / std::f64::consts::TAU.sqrt())
}

fn random_tensors(seed: u64) -> BTreeMap<String, ArrayD<f32>> {
    let mut random = Xoshiro256Plus::seed_from_u64(seed);
    let mut tensors = BTreeMap::new();
    let mut add = |name: String, shape: &[usize]| {
        let centre = if name.ends_with("LayerNorm.weight") { 1.0 } else { 0.0 };
        tensors.insert(name, ArrayD::from_shape_simple_fn(shape, || centre + random.gen_range(-0.2..0.2)));
    };
    for (kind, rows) in [("word", VOCABULARY.len()), ("position", POSITIONS), ("token_type", 2)] {
        add(format!("embeddings.{kind}_embeddings.weight"), &[rows, DIMS]);
    }
    let mut add_with_bias = |name: String, shape: &[usize]| {
        add(format!("{name}.weight"), shape);
        add(format!("{name}.bias"), &shape[..1]);
    };
    add_with_bias("embeddings.LayerNorm".to_owned(), &[DIMS]);
    for layer in 0..LAYERS {
        let mut add = |part: &str, shape: &[usize]| add_with_bias(format!("encoder.layer.{layer}.{part}"), shape);
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(&format!("attention.{part}"), &[DIMS, DIMS]);
        }
        add("attention.output.LayerNorm", &[DIMS]);
        add("intermediate.dense", &[WIDE, DIMS]);
        add("output.dense", &[DIMS, WIDE]);
        add("output.LayerNorm", &[DIMS]);
    }
    tensors
}
