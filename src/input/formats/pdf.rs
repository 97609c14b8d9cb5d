//! PDF: the text in drawing order. A page has only glyphs and positions, so spaces come from the gaps between
//! them (ISO 32000-1, 9.4). lopdf's own extraction ignores positions, and so joins lines and splits words.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object};

use super::pdf_font::Font;
use crate::input::Cause;
use crate::input::limits::{DOCUMENT_BYTES, FILE_BYTES, check_size};

/// In ems: narrower than a space in justified text, wider than kerning.
const WORD_GAP: f32 = 0.15;

/// Forms draw other forms, but rarely more than three deep.
const FORM_DEPTH: usize = 16;

fn damaged(error: lopdf::Error) -> Cause {
    match error {
        lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { limit }) => Cause::TooLarge { limit },
        error => Cause::damaged("PDF", error),
    }
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Cause> {
    let pdf = &Document::load_mem(bytes).map_err(damaged)?;
    if pdf.is_encrypted() {
        return Err(Cause::damaged("PDF", "it needs a password"));
    }
    if pdf.page_iter().next().is_none() {
        return Err(Cause::damaged("PDF", "it has no pages"));
    }
    let mut reader =
        Reader { pdf, text: String::new(), fonts: HashMap::new(), drawn: HashSet::new(), content_bytes: 0 };
    for page in pdf.page_iter() {
        let (own, inherited) = pdf.get_page_resources(page).map_err(damaged)?;
        let resources: Vec<_> =
            own.into_iter().chain(inherited.iter().flat_map(|&id| pdf.get_dictionary(id))).collect();
        reader.draw(&pdf.get_page_content_with_limit(page, DOCUMENT_BYTES).map_err(damaged)?, &resources, 0)?;
    }
    Ok(reader.text)
}

struct Reader<'a> {
    pdf: &'a Document,
    text: String,
    fonts: HashMap<*const Dictionary, Option<Rc<Font<'a>>>>,
    /// The forms read so far. Each is read once, which ends loops and drops a letterhead's repeats.
    drawn: HashSet<*const Object>,
    content_bytes: usize,
}

#[derive(Clone, Default)]
struct Style<'a> {
    font: Option<Rc<Font<'a>>>,
    size: f32,
    letter_spacing: f32,
    word_spacing: f32,
    leading: f32,
}

/// Where text is being written.
#[derive(Default)]
struct Pen {
    /// The start of the line, as a text matrix.
    line: [f32; 6],
    /// How far along the line the pen is.
    advance: f32,
    /// Where the last glyph ended.
    last: [f32; 2],
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> [f32; 2] {
        let [a, b, c, d, e, f] = self.line;
        [a * x + c * y + e, b * x + d * y + f]
    }

    fn start_line(&mut self, x: f32, y: f32) {
        [self.line[4], self.line[5]] = self.point(x, y);
        self.advance = 0.0;
    }

    /// The gap from the last glyph, along the line and across it, in ems.
    fn gap(&self, size: f32) -> (f32, f32) {
        let ([x, y], [a, b, ..]) = (self.point(self.advance, 0.0), self.line);
        let (x, y, em) = (x - self.last[0], y - self.last[1], (a * a + b * b) * size);
        ((x * a + y * b) / em, (y * a - x * b) / em)
    }
}

impl<'a> Reader<'a> {
    fn draw(&mut self, content: &[u8], resources: &[&'a Dictionary], depth: usize) -> Result<(), Cause> {
        self.content_bytes += content.len();
        check_size(self.content_bytes, FILE_BYTES)?;
        let pdf = self.pdf;
        let resource = |kind: &[u8], name: &Object| {
            let find = |all: &&'a Dictionary| all.get_deref(kind, pdf)?.as_dict()?.get_deref(name.as_name()?, pdf);
            resources.iter().flat_map(find).next()
        };
        self.separate('\n');
        let (mut pen, mut style, mut saved) = (Pen::default(), Style::default(), Vec::new());
        for operation in Content::decode_iter(content).flatten() {
            let number = |index: usize| operation.operands.get(index).and_then(|n| n.as_float().ok()).unwrap_or(0.0);
            match (operation.operator.as_str(), operation.operands.as_slice()) {
                ("q", _) => saved.push(style.clone()),
                ("Q", _) => style = saved.pop().unwrap_or(style),
                ("BT", _) => (pen.line, pen.advance) = ([1.0, 0.0, 0.0, 1.0, 0.0, 0.0], 0.0),
                ("Tm", _) => (pen.line, pen.advance) = (std::array::from_fn(number), 0.0),
                ("Td", _) => pen.start_line(number(0), number(1)),
                ("TD", _) => {
                    style.leading = -number(1);
                    pen.start_line(number(0), number(1));
                }
                ("TL", _) => style.leading = number(0),
                ("Tc", _) => style.letter_spacing = number(0),
                ("Tw", _) => style.word_spacing = number(0),
                ("Tf", [name, _]) => {
                    let font = resource(b"Font", name).and_then(|font| font.as_dict().ok());
                    let load = |font| {
                        self.fonts
                            .entry(std::ptr::from_ref(font))
                            .or_insert_with(|| Font::new(font, pdf).map(Rc::new))
                            .clone()
                    };
                    (style.font, style.size) = (font.and_then(load), number(1));
                }
                ("T*" | "'" | "\"", operands) => {
                    pen.start_line(0.0, -style.leading);
                    self.show(&operands[operands.len().saturating_sub(1)..], &mut pen, &style);
                }
                ("TJ", [Object::Array(items)]) => self.show(items, &mut pen, &style),
                ("Tj", items) => self.show(items, &mut pen, &style),
                ("Do", [name]) if depth < FORM_DEPTH => {
                    if let Some(object @ Object::Stream(form)) = resource(b"XObject", name)
                        && form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form")
                        && self.drawn.insert(object)
                    {
                        let own = form.dict.get_deref(b"Resources", pdf).and_then(Object::as_dict);
                        let resources: Vec<_> = own.into_iter().chain(resources.iter().copied()).collect();
                        let content = form.get_plain_content_with_limit(DOCUMENT_BYTES).map_err(damaged)?;
                        self.draw(&content, &resources, depth + 1)?;
                    }
                }
                _ => {}
            }
            check_size(self.text.len(), DOCUMENT_BYTES)?;
        }
        self.separate('\n');
        Ok(())
    }

    /// Writes strings; a number between them moves the pen back by thousandths of an em.
    fn show(&mut self, items: &[Object], pen: &mut Pen, style: &Style<'_>) {
        let Some(font) = &style.font else { return };
        for item in items {
            let Object::String(codes, _) = item else {
                pen.advance -= item.as_float().unwrap_or(0.0) * style.size / 1000.0;
                continue;
            };
            let text = font.text(codes);
            match pen.gap(style.size) {
                // Less than half an em off the line is a superscript.
                (_, across) if across.abs() > 0.5 => self.break_line(&text),
                // A step back of up to an em is an accent or a ligature.
                (along, _) if !(-1.0..=WORD_GAP).contains(&along) => self.separate(' '),
                _ => {}
            }
            self.text += &text;
            for code in codes.chunks(font.code_bytes) {
                let spacing = style.letter_spacing + if code == b" " { style.word_spacing } else { 0.0 };
                pen.advance += font.width(code) * style.size + spacing;
            }
            pen.last = pen.point(pen.advance, 0.0);
        }
    }

    /// Starts a new line, or mends a word that was hyphenated at the end of the last.
    fn break_line(&mut self, next: &str) {
        let stem = self.text.strip_suffix(['-', '\u{ad}', '\u{2010}']);
        if stem.is_some_and(|stem| stem.ends_with(char::is_lowercase)) && next.starts_with(char::is_lowercase) {
            self.text.pop();
        } else {
            self.separate('\n');
        }
    }

    fn separate(&mut self, space: char) {
        if !self.text.ends_with(char::is_whitespace) {
            self.text.push(space);
        }
    }
}
