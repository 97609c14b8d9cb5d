//! The encoder's arithmetic, on rten's kernels, which choose their vector instructions at run time.
//!
//! Matrices are row-major with a row a token. Every sum runs in an order that depends on neither the thread count
//! nor the number of rows, so a text's result does not depend on its batch.

use std::error::Error;

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::EmbedderError;
use super::weights::Weights;

/// A kernel refuses only shapes that do not match.
pub(super) type Outcome = Result<(), Box<dyn Error>>;

/// `x Wᵀ + b`, with `W` laid out once for the kernel.
pub(super) struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    pub fn new(weights: &mut Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self, EmbedderError> {
        let weight = weights.take(&format!("{name}.weight"), &[outputs, inputs])?;
        let weight = NdTensorView::from_data([outputs, inputs], weight.as_slice());
        let bias = weights.take(&format!("{name}.bias"), &[outputs])?;
        Ok(Self { weight: GemmExecutor::<f32>::new().prepack_b(weight.transposed()), bias, inputs })
    }

    /// Replaces `out` with the result.
    pub fn apply(&self, gemm: &GemmExecutor, x: &[f32], out: &mut Vec<f32>) -> Outcome {
        out.resize(x.len() / self.inputs * self.bias.len(), 0.0);
        self.multiply(gemm, x, 0.0, out)
    }

    /// Adds the result to `out`: a residual connection.
    pub fn add_to(&self, gemm: &GemmExecutor, x: &[f32], out: &mut [f32]) -> Outcome {
        self.multiply(gemm, x, 1.0, out)
    }

    fn multiply(&self, gemm: &GemmExecutor, x: &[f32], beta: f32, out: &mut [f32]) -> Outcome {
        let x = NdTensorView::from_data([x.len() / self.inputs, self.inputs], x);
        let options = GemmOptions { beta, bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        Ok(gemm.gemm(out, GemmInputA::Unpacked(x), GemmInputB::Packed(&self.weight), options)?)
    }
}

/// Layer normalisation (Ba, Kiros and Hinton 2016, arXiv:1607.06450).
pub(super) struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn new(weights: &mut Weights, name: &str, dims: usize, epsilon: f32) -> Result<Self, EmbedderError> {
        let mut take = |part| weights.take(&format!("{name}.LayerNorm.{part}"), &[dims]);
        Ok(Self { weight: take("weight")?, bias: take("bias")?, epsilon })
    }

    pub fn apply(&self, x: &mut [f32]) {
        let dims = self.bias.len();
        for row in x.chunks_exact_mut(dims) {
            let mean = Sum::new(row).dispatch() / dims as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / dims as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Multi-head attention, softmax(Q Kᵀ / √d) V (Vaswani et al. 2017, arXiv:1706.03762, section 3.2), and its buffers.
#[derive(Default)]
pub(super) struct Attention {
    scores: Vec<f32>,
    mixed: Vec<f32>,
}

impl Attention {
    /// Attends within one text, whose queries, keys, values and `out` are all tokens × `dims`.
    pub fn apply(
        &mut self,
        gemm: &GemmExecutor,
        qkv: [&[f32]; 3],
        dims: usize,
        heads: usize,
        out: &mut [f32],
    ) -> Outcome {
        let (tokens, width) = (out.len() / dims, dims / heads);
        self.scores.resize(tokens * tokens, 0.0);
        self.mixed.resize(tokens * width, 0.0);
        for start in (0..dims).step_by(width) {
            let [queries, keys, values] =
                qkv.map(|all| NdTensorView::from_slice_with_strides([tokens, width], &all[start..], [dims, 1]));
            let (queries, keys) = (GemmInputA::Unpacked(queries?), keys?);
            let scaled = GemmOptions { alpha: (width as f32).sqrt().recip(), ..Default::default() };
            gemm.gemm(&mut self.scores, queries, GemmInputB::Unpacked(keys.transposed()), scaled)?;
            for row in self.scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let shares = GemmInputA::Unpacked(NdTensorView::from_data([tokens, tokens], self.scores.as_slice()));
            gemm.gemm(&mut self.mixed, shares, GemmInputB::Unpacked(values?), GemmOptions::default())?;
            for (row, mixed) in out.chunks_exact_mut(dims).zip(self.mixed.chunks_exact(width)) {
                row[start..start + width].copy_from_slice(mixed);
            }
        }
        Ok(())
    }
}
