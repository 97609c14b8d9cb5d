//! The BERT encoder (Devlin et al. 2019, arXiv:1810.04805) and the pooling of its output.

use ndarray::{ArrayView1, ArrayViewMut1, ArrayViewMut2};
use rten_gemm::GemmExecutor;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::EmbedderError;
use super::config::{Config, Pooling, Shape};
use super::kernels::{Attention, LayerNorm, Linear, Outcome};
use super::weights::Weights;

pub(super) struct Bert {
    dims: usize,
    heads: usize,
    words: Vec<f32>,
    /// With the embedding of the first segment added, since every token is in it.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
    pooling: Pooling,
}

struct Layer {
    qkv: [Linear; 3],
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

/// What a thread reuses from batch to batch.
#[derive(Default)]
pub(super) struct Scratch {
    gemm: GemmExecutor,
    attention: Attention,
    hidden: Vec<f32>,
    qkv: [Vec<f32>; 3],
    context: Vec<f32>,
    intermediate: Vec<f32>,
}

impl Bert {
    pub fn new(mut weights: Weights, config: &Config) -> Result<Self, EmbedderError> {
        let shape = &config.shape;
        let dims = shape.hidden_size.get();
        let mut table = |kind, rows| weights.take(&format!("embeddings.{kind}_embeddings.weight"), &[rows, dims]);
        let words = table("word", shape.vocab_size)?;
        let segments = table("token_type", shape.type_vocab_size.get())?;
        let mut positions = table("position", shape.max_position_embeddings)?;
        positions.iter_mut().zip(segments[..dims].iter().cycle()).for_each(|(position, segment)| *position += segment);
        Ok(Self {
            dims,
            heads: shape.num_attention_heads.get(),
            words,
            positions,
            norm: LayerNorm::new(&mut weights, "embeddings", dims, shape.layer_norm_eps)?,
            layers: (0..shape.num_hidden_layers)
                .map(|i| Layer::new(&mut weights, i, shape))
                .collect::<Result<_, _>>()?,
            pooling: config.pooling,
        })
    }

    pub fn dims(&self) -> usize {
        self.dims
    }

    /// Writes each text's unit vector into its row of `vectors`.
    pub fn embed(
        &self,
        texts: &[Vec<u32>],
        mut vectors: ArrayViewMut2<f32>,
        scratch: &mut Scratch,
    ) -> Result<(), String> {
        self.encode(texts, scratch).map_err(|error| error.to_string())?;
        for (span, mut vector) in self.spans(texts).zip(vectors.rows_mut()) {
            self.pool(&scratch.hidden[span], &mut vector);
            let length = vector.dot(&vector).sqrt();
            if !length.is_normal() {
                return Err(format!("it gave a vector of length {length}"));
            }
            vector /= length;
        }
        Ok(())
    }

    /// Leaves a row for each token of each text in `scratch.hidden`.
    fn encode(&self, texts: &[Vec<u32>], scratch: &mut Scratch) -> Outcome {
        let Scratch { gemm, attention, hidden, qkv, context, intermediate } = scratch;
        hidden.clear();
        for tokens in texts {
            let mut positions = self.positions.chunks_exact(self.dims);
            for &token in tokens {
                let word = self.words.chunks_exact(self.dims).nth(token as usize);
                let (word, position) = word.zip(positions.next()).ok_or("its tokeniser does not fit its weights")?;
                hidden.extend(word.iter().zip(position).map(|(word, position)| word + position));
            }
        }
        self.norm.apply(hidden);
        context.resize(hidden.len(), 0.0);

        for layer in &self.layers {
            for (linear, out) in layer.qkv.iter().zip(qkv.iter_mut()) {
                linear.apply(gemm, hidden, out)?;
            }
            for span in self.spans(texts) {
                let own = qkv.each_ref().map(|all| &all[span.clone()]);
                attention.apply(gemm, own, self.dims, self.heads, &mut context[span])?;
            }
            layer.attention_output.add_to(gemm, context, hidden)?;
            layer.attention_norm.apply(hidden);
            layer.intermediate.apply(gemm, hidden, intermediate)?;
            Gelu {}.map_mut(intermediate);
            layer.output.add_to(gemm, intermediate, hidden)?;
            layer.output_norm.apply(hidden);
        }
        Ok(())
    }

    /// Where each text lies in a tokens × `dims` matrix.
    fn spans(&self, texts: &[Vec<u32>]) -> impl Iterator<Item = std::ops::Range<usize>> {
        texts.iter().scan(0, |end, tokens| {
            let start = *end;
            *end += tokens.len() * self.dims;
            Some(start..*end)
        })
    }

    /// The pooled vector, up to its length.
    fn pool(&self, hidden: &[f32], vector: &mut ArrayViewMut1<f32>) {
        let (first, rest) = hidden.split_at(self.dims);
        vector.assign(&ArrayView1::from(first));
        for row in rest.chunks_exact(self.dims).map(ArrayView1::from) {
            match self.pooling {
                Pooling::First => break,
                Pooling::Mean => *vector += &row,
                Pooling::Max => vector.zip_mut_with(&row, |most, &value| *most = most.max(value)),
            }
        }
    }
}

impl Layer {
    fn new(weights: &mut Weights, index: usize, shape: &Shape) -> Result<Self, EmbedderError> {
        let (dims, wide) = (shape.hidden_size.get(), shape.intermediate_size.get());
        let name = |part| format!("encoder.layer.{index}.{part}");
        let mut linear = |part, inputs, outputs| Linear::new(weights, &name(part), inputs, outputs);
        Ok(Self {
            qkv: [
                linear("attention.self.query", dims, dims)?,
                linear("attention.self.key", dims, dims)?,
                linear("attention.self.value", dims, dims)?,
            ],
            attention_output: linear("attention.output.dense", dims, dims)?,
            intermediate: linear("intermediate.dense", dims, wide)?,
            output: linear("output.dense", wide, dims)?,
            attention_norm: LayerNorm::new(weights, &name("attention.output"), dims, shape.layer_norm_eps)?,
            output_norm: LayerNorm::new(weights, &name("output"), dims, shape.layer_norm_eps)?,
        })
    }
}
