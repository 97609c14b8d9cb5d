//! PDF: the text of each page, in reading order.

mod right_to_left;

use icu_normalizer::ComposingNormalizerBorrowed;
use pdf_oxide::PdfDocument;
use pdf_oxide::converters::ConversionOptions;
use pdf_oxide::converters::whitespace::dehyphenate_line_breaks;
use pdf_oxide::layout::TextSpan;

use crate::input::Cause;
use crate::input::limits::{DOCUMENT_BYTES, check_size};

/// In ems: narrower than a space in justified text, wider than kerning.
const WORD_GAP: f32 = 0.15;

/// In ems: text that is less far off the line is a superscript or subscript.
const LINE_GAP: f32 = 0.5;

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged("PDF", error)
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Cause> {
    let pdf = PdfDocument::from_bytes(bytes.to_vec()).map_err(damaged)?;
    if pdf.is_encrypted() && !pdf.is_authenticated() {
        return Err(damaged("it needs a password"));
    }
    let pages = pdf.page_count().map_err(damaged)?;
    if pages == 0 {
        return Err(damaged("it has no pages"));
    }
    let mut text = String::new();
    for page in 0..pages {
        text += &page_text(&pdf, page).map_err(damaged)?;
        text.push('\n');
        check_size(text.len(), DOCUMENT_BYTES)?;
    }
    Ok(dehyphenate_line_breaks(&compose_accents(&text)))
}

/// The crate's own layout of a page sometimes joins the words of two lines, or swaps the lines. So it is used only for
/// scripts whose glyphs aren't drawn in the order of their letters.
fn page_text(pdf: &PdfDocument, page: usize) -> pdf_oxide::Result<String> {
    let spans = pdf.extract_spans(page)?;
    if spans.iter().any(|span| span.text.contains(right_to_left::is_letter))
        && let Ok(Some(text)) = right_to_left::page_text(pdf, page)
    {
        return Ok(text);
    }
    // Hebrew to the scripts of South-East Asia, East Asian scripts (which may run down the page), and Arabic's shapes.
    let is_reordered = |c| matches!(c, '\u{590}'..='\u{1cff}' | '\u{3040}'..='\u{9fff}' | '\u{fb1d}'..='\u{fefc}');
    if spans.iter().any(|span| span.text.contains(is_reordered)) {
        let options = ConversionOptions { extract_tables: false, ..ConversionOptions::default() };
        return pdf.extract_text_with_options(page, &options);
    }
    let mut text = String::new();
    for (index, span) in spans.iter().enumerate() {
        text.extend(index.checked_sub(1).and_then(|before| separator(&spans[before], span)));
        text += &span.text;
    }
    Ok(text)
}

/// A page has only runs of glyphs and their positions, so spaces and line breaks come from the gaps between them.
fn separator(before: &TextSpan, after: &TextSpan) -> Option<char> {
    let (first, second, em) = (before.bbox, after.bbox, before.font_size.max(after.font_size));
    let gap = (second.x - first.x - first.width).max(first.x - second.x - second.width);
    if (first.y - second.y).abs() > LINE_GAP * em { Some('\n') } else { (gap > WORD_GAP * em).then_some(' ') }
}

/// TeX's older fonts have no accented letters, so it draws an accent and then the letter under it: "soci´et´e".
fn compose_accents(text: &str) -> String {
    const ACCENTS: [(char, char); 11] = [
        ('`', '\u{300}'),
        ('´', '\u{301}'),
        ('ˆ', '\u{302}'),
        ('˜', '\u{303}'),
        ('˘', '\u{306}'),
        ('˙', '\u{307}'),
        ('¨', '\u{308}'),
        ('˚', '\u{30a}'),
        ('˝', '\u{30b}'),
        ('ˇ', '\u{30c}'),
        ('¸', '\u{327}'),
    ];
    let (mut composed, mut rest) = (String::with_capacity(text.len()), text.chars());
    while let Some(next) = rest.next() {
        let letter = ACCENTS.iter().find(|(accent, _)| *accent == next).and_then(|&(_, mark)| {
            let mut after = rest.clone();
            let (letter, ends_word) = (after.next()?, !after.next().is_some_and(char::is_alphabetic));
            // These two also stand for quotes, as in `code` and "it´s".
            let is_quote = match next {
                '`' => !composed.ends_with(char::is_alphabetic) && !ends_word,
                '´' => letter == 's' && ends_word,
                _ => false,
            };
            let pair = String::from_iter([if letter == 'ı' { 'i' } else { letter }, mark]);
            ComposingNormalizerBorrowed::new_nfc().normalize(&pair).parse::<char>().ok().filter(|_| !is_quote)
        });
        if letter.is_some() {
            rest.next();
        }
        composed.push(letter.unwrap_or(next));
    }
    composed
}

#[test]
fn an_accent_joins_its_letter_but_a_quote_stays() {
    assert_eq!(compose_accents("`a l’´ecole na¨ıve; it´s `odd` and don´t"), "à l’école naïve; it´s `odd` and don´t");
}
