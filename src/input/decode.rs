//! Bytes to text. Nothing is guessed, and nothing that fails to decode is replaced.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::Cause;
use super::stream::{Bytes, Stream};

/// A whole file, by its byte-order mark or else the first of `encodings` that fits; UTF-8 if there are none.
pub(super) fn text<'a>(bytes: &'a [u8], encodings: &[Option<&'static Encoding>]) -> Result<Cow<'a, str>, Cause> {
    let (encodings, bytes) = match Encoding::for_bom(bytes) {
        Some((marked, length)) => (vec![marked], &bytes[length..]),
        None if encodings.iter().all(Option::is_none) => (vec![UTF_8], bytes),
        None => (encodings.iter().flatten().copied().collect(), bytes),
    };
    let decode = |encoding: &&'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let text = encodings.iter().filter_map(decode).find(|text| !is_binary(text.as_bytes()));
    text.ok_or(Cause::Undecodable(encodings[0].name()))
}

/// A stream as UTF-8 that has yet to be validated, and the encoding that it came in.
pub(super) fn stream(stream: Stream, given: Option<&'static Encoding>) -> Result<(Bytes, &'static Encoding), Cause> {
    let mut stream = stream;
    let (encoding, mark) = Encoding::for_bom(&stream.head).unwrap_or((given.unwrap_or(UTF_8), 0));
    stream.head.drain(..mark);
    if is_binary(encoding.decode_without_bom_handling(&stream.head).0.as_bytes()) {
        return Err(Cause::Undecodable(encoding.name()));
    }
    if encoding == UTF_8 {
        return Ok((stream.into_bytes(), encoding));
    }
    let (input, decoder) = (BufReader::new(stream.into_bytes()), Some(encoding.new_decoder_without_bom_handling()));
    Ok((Box::new(Transcoded { input, decoder, output: Cursor::default() }), encoding))
}

/// UTF-16 without its mark passes for UTF-8, but no text starts with zero bytes.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(8).any(|&byte| byte == 0)
}

/// Writes a byte that UTF-8 never has for a bad sequence, so that the fault is found in its record, with its line.
struct Transcoded {
    input: BufReader<Bytes>,
    decoder: Option<Decoder>,
    output: Cursor<Vec<u8>>,
}

impl Read for Transcoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.input.fill_buf()?;
            let last = input.is_empty();
            let mut output = vec![0; 1 << 14];
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(input, &mut output, last);
            output.truncate(written);
            match result {
                DecoderResult::Malformed(..) => output.push(0xff),
                DecoderResult::InputEmpty if last => self.decoder = None,
                _ => {}
            }
            self.input.consume(read);
            self.output = Cursor::new(output);
        }
        self.output.read(buffer)
    }
}
