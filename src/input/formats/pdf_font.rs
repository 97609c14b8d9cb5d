//! A PDF font: what its codes mean, and how wide they are (ISO 32000-1, 9.6.2 and 9.7.4.3).

use std::ops::RangeInclusive;

use lopdf::{Dictionary, Document, Encoding, Object};

use crate::input::limits::DOCUMENT_BYTES;

pub(super) struct Font<'a> {
    encoding: Encoding<'a>,
    pub code_bytes: usize,
    /// Sorted; in ems.
    widths: Vec<(RangeInclusive<u32>, f32)>,
    default_width: f32,
}

impl<'a> Font<'a> {
    /// `None` if the font doesn't say what its glyphs mean: its codes would read as nonsense.
    pub fn new(font: &'a Dictionary, pdf: &'a Document) -> Option<Self> {
        let encoding = font.get_font_encoding_with_limit(pdf, DOCUMENT_BYTES).ok()?;
        let array = |owner: &'a Dictionary, key: &[u8]| owner.get_deref(key, pdf).and_then(Object::as_array).ok();
        let number = |owner: &Dictionary, key: &[u8]| owner.get_deref(key, pdf).and_then(Object::as_float).ok();
        // Widths are in thousandths of an em, unless the font has its own scale.
        let scale = array(font, b"FontMatrix").and_then(|matrix| matrix.first()?.as_float().ok()).unwrap_or(0.001);
        let run = |first: f32, list: &'a [Object]| {
            let widths = list.iter().zip(first as u32..u32::MAX);
            widths.map(move |(width, code)| (code..=code, width.as_float().unwrap_or(0.0) * scale))
        };
        let Some(descendants) = array(font, b"DescendantFonts") else {
            let widths =
                run(number(font, b"FirstChar").unwrap_or(0.0), array(font, b"Widths").map_or(&[], Vec::as_slice));
            // The standard fonts list no widths; half an em is their average.
            return Some(Self { encoding, code_bytes: 1, widths: widths.collect(), default_width: 0.5 });
        };
        if matches!(encoding, Encoding::OneByteEncoding(_)) {
            return None;
        }
        let glyphs = pdf.dereference(descendants.first()?).ok()?.1.as_dict().ok()?;
        let mut entries =
            array(glyphs, b"W").into_iter().flatten().filter_map(|item| Some(pdf.dereference(item).ok()?.1));
        let mut widths = Vec::new();
        while let (Some(Ok(first)), Some(next)) = (entries.next().map(Object::as_float), entries.next()) {
            match next {
                Object::Array(list) => widths.extend(run(first, list)),
                last => {
                    widths.push((first as u32..=last.as_float().ok()? as u32, entries.next()?.as_float().ok()? * scale))
                }
            }
        }
        widths.sort_by_key(|(codes, _)| *codes.start());
        Some(Self { encoding, code_bytes: 2, widths, default_width: number(glyphs, b"DW").unwrap_or(1000.0) * scale })
    }

    pub fn text(&self, codes: &[u8]) -> String {
        self.encoding.bytes_to_string(codes).unwrap_or_default().replace(['\u{fffd}', '\0'], "")
    }

    pub fn width(&self, code: &[u8]) -> f32 {
        let code = code.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        let nearest = self.widths.get(self.widths.partition_point(|(codes, _)| *codes.end() < code));
        nearest.filter(|(codes, _)| codes.contains(&code)).map_or(self.default_width, |(_, width)| *width)
    }
}
