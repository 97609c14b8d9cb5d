//! Pages in Hebrew or Arabic script, read by the positions of their glyphs.
//!
//! pdf_oxide guesses for each run of glyphs whether to reverse it, and guesses wrong for most pages that a browser prints.
//! Where the glyphs stand leaves no doubt.

use icu_normalizer::ComposingNormalizerBorrowed;
use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::TextExtractor;
use pdf_oxide::layout::TextChar;

use super::{LINE_GAP, WORD_GAP};

/// The ids that [`number_clusters`] gives start here, above those of any page's own marked content.
const FIRST_ID: u32 = 1 << 30;
/// A page with a space for every so many letters has one between all its words, which average about five.
const MAX_WORD_LETTERS: usize = 10;
/// In ems. On such a page a narrower gap is inside a word: justified Arabic stretches words with strokes that have no text.
const COLUMN_GAP: f32 = 1.5;

/// Hebrew, Arabic, Syriac and Thaana, and the forms of their letters.
pub fn is_letter(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !c.is_numeric()
}

/// One glyph, or several that stand for one piece of text.
struct Cluster {
    text: String,
    left: f32,
    right: f32,
    baseline: f32,
    em: f32,
}

/// None if the page is turned, or has glyphs that can't be read in this way.
pub fn page_text(pdf: &PdfDocument, page: usize) -> pdf_oxide::Result<Option<String>> {
    let (content, texts) = number_clusters(&pdf.get_page_content_data(page)?);
    let (mut extractor, page) = (TextExtractor::new(), pdf.get_page(page)?);
    let Some(resources) = page.as_dict().and_then(|page| page.get("Resources")) else { return Ok(None) };
    extractor.set_resources(resources.clone());
    extractor.set_document(pdf);
    pdf.load_fonts_public(resources, &mut extractor)?;
    let mut glyphs = extractor.extract_owned(&content)?;
    let is_turned = 2 * glyphs.iter().filter(|glyph| glyph.rotation_degrees.abs() > 1.0).count() > glyphs.len();
    glyphs.sort_by_key(number);
    let groups = glyphs.chunk_by(|a, b| number(a) == number(b) && (number(a).is_some() || is_ligature(a, b)));
    let mut clusters = Vec::from_iter(groups.map(|glyphs| Cluster::new(glyphs, &texts)));

    let spaces = glyphs.iter().filter(|glyph| glyph.char == ' ').count();
    let letters =
        clusters.iter().filter(|cluster| cluster.right > cluster.left && cluster.text.contains(char::is_alphanumeric));
    let word_gap = if MAX_WORD_LETTERS * spaces > letters.count() { COLUMN_GAP } else { WORD_GAP };
    clusters.sort_by(|a, b| b.baseline.total_cmp(&a.baseline));
    let (mut text, mut rest) = (String::new(), &mut clusters[..]);
    // Each line is measured from its top, or the lines of columns that are out of step would chain into one.
    while let Some(bottom) = rest.first().map(|top| top.baseline - LINE_GAP * top.em) {
        let (line, below) = rest.split_at_mut(rest.partition_point(|cluster| cluster.baseline >= bottom).max(1));
        text += &line_text(line, word_gap);
        rest = below;
    }
    let unread = text.matches('\u{fffd}').count();
    let is_sound = !is_turned && 20 * unread < text.matches(is_letter).count();
    Ok(is_sound.then(|| ComposingNormalizerBorrowed::new_nfkc().normalize(&text).into_owned()))
}

/// Replaces each `/ActualText <FEFF…>` of a content stream by an id, since the crate reports where the glyphs under an id
/// are, but not those under a text. Gives the texts too.
fn number_clusters(mut content: &[u8]) -> (Vec<u8>, Vec<String>) {
    const KEY: &[u8] = b"/ActualText";
    let (mut numbered, mut texts) = (Vec::with_capacity(content.len()), Vec::new());
    while let Some(at) = memchr::memmem::find(content, KEY) {
        numbered.extend(&content[..at]);
        content = &content[at + KEY.len()..];
        let Some((text, rest)) = hexadecimal_string(content.trim_ascii_start()) else {
            // Under another key, the glyphs speak for themselves.
            numbered.extend(b"/Unread");
            continue;
        };
        numbered.extend(format!("/MCID {}", FIRST_ID as usize + texts.len()).bytes());
        texts.push(text);
        content = rest;
    }
    numbered.extend(content);
    (numbered, texts)
}

/// The text of a string in UTF-16 at the start of `bytes`, and what follows it.
fn hexadecimal_string(bytes: &[u8]) -> Option<(String, &[u8])> {
    let digits = bytes.strip_prefix(b"<FEFF")?;
    let (digits, rest) = digits.split_at(digits.iter().position(|byte| !byte.is_ascii_hexdigit())?);
    let units = digits.chunks(4).map(|unit| u16::from_str_radix(str::from_utf8(unit).ok()?, 16).ok());
    Some((String::from_utf16_lossy(&units.collect::<Option<Vec<_>>>()?), rest.strip_prefix(b">")?))
}

/// Which of the texts of [`number_clusters`] a glyph belongs to.
fn number(glyph: &TextChar) -> Option<usize> {
    Some(glyph.mcid?.checked_sub(FIRST_ID)? as usize)
}

/// Whether two letters are one glyph, such as lam with alef. The crate gives each an equal part of its width, in the
/// order of reading.
fn is_ligature(a: &TextChar, b: &TextChar) -> bool {
    a.char == 'ل' && b.char != a.char && is_letter(b.char) && a.advance_width == b.advance_width && !a.is_monospace
}

impl Cluster {
    /// It stands where its widest glyph does; the others are dots and vowels.
    fn new(glyphs: &[TextChar], texts: &[String]) -> Self {
        let base = glyphs.iter().max_by(|a, b| a.advance_width.total_cmp(&b.advance_width)).unwrap_or(&glyphs[0]);
        // The crate makes a space of any jump, even one over the glyphs of another font.
        let width = |glyph: &TextChar| if glyph.char == ' ' { 0.0 } else { glyph.advance_width };
        let letters = || glyphs.iter().map(|glyph| glyph.char).collect();
        let solid = || glyphs.iter().filter(|glyph| glyph.advance_width > 0.0).chain([base]);
        Self {
            text: number(base).and_then(|number| texts.get(number)).cloned().unwrap_or_else(letters),
            left: solid().map(|glyph| glyph.origin_x).fold(f32::MAX, f32::min),
            right: solid().map(|glyph| glyph.origin_x + width(glyph)).fold(f32::MIN, f32::max),
            baseline: base.origin_y,
            em: base.font_size,
        }
    }
}

/// A line from right to left, but for its runs of numbers and of other scripts.
fn line_text(line: &mut [Cluster], word_gap: f32) -> String {
    line.sort_by(|a, b| (b.left + b.right).total_cmp(&(a.left + a.right)));
    let (mut pieces, mut edge) = (Vec::new(), f32::MIN);
    for cluster in &*line {
        pieces.extend((edge - cluster.right > word_gap * cluster.em).then_some(" "));
        pieces.push(&*cluster.text);
        edge = if pieces.len() == 1 { cluster.left } else { edge.min(cluster.left) };
    }
    if !pieces.iter().any(|piece| piece.contains(is_letter)) {
        pieces.reverse();
    } else {
        for run in pieces.split_mut(|piece| piece.contains(is_letter)) {
            let is_word = |piece: &&str| piece.contains(char::is_alphanumeric);
            if let Some((first, last)) = run.iter().position(is_word).zip(run.iter().rposition(is_word)) {
                run[first..=last].reverse();
            }
        }
    }
    pieces.concat() + "\n"
}
