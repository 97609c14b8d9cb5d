//! Text in, the model's token ids out.

use std::borrow::Cow;

use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};

use super::config::Config;

/// How much of a text is read for each token kept. A token of prose covers four to ten bytes, so the cut falls far
/// beyond the last token kept, and a huge text costs no more than a page.
const BYTES_PER_TOKEN: usize = 128;

pub(super) struct Tokeniser {
    inner: Tokenizer,
    options: EncodeOptions,
    max_bytes: usize,
    lower_case: bool,
}

impl Tokeniser {
    /// Reads a `tokenizer.json`, whose own padding and truncation sentence-transformers overrides too.
    pub fn new(json: &[u8], config: &Config) -> tokenizers::Result<Self> {
        Ok(Self {
            inner: tokenizers::from_bytes(json)?,
            options: EncodeOptions::default()
                .without_padding()
                .with_truncation(TruncationParams::new(config.max_tokens)),
            max_bytes: config.max_tokens.saturating_mul(BYTES_PER_TOKEN),
            lower_case: config.lower_case,
        })
    }

    /// At least one token and at most the model's limit, special tokens included.
    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, String> {
        let text = text.trim();
        let text = &text[..text.floor_char_boundary(self.max_bytes)];
        let text = if self.lower_case { Cow::Owned(text.to_lowercase()) } else { Cow::Borrowed(text) };
        let encodings = self.inner.encode(&*text, &self.options).wait().map_err(|error| error.to_string())?;
        let encoding = encodings.first().filter(|encoding| !encoding.is_empty());
        Ok(encoding.ok_or("its tokeniser gave no token for a text")?.ids().to_vec())
    }
}
