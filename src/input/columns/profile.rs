//! What the first cells of a column show about it.

use foldhash::HashSet;

use crate::input::date::{self, Reading};

/// The start of a cell tells prose from a list as well as the whole does.
const CELL_BYTES: usize = 400;

/// How many distinct cells have their words counted.
const WORD_CELLS: usize = 100;

/// The mean length of prose, in words. Names, places and product codes have up to three.
const PROSE_WORDS: f32 = 4.0;

/// From this mean length, capitalised words are a headline or an advertisement, since no name is so long.
const HEADLINE_WORDS: f32 = 8.0;

/// How many cells are tried as dates.
const DATE_CELLS: usize = 20;

/// Counts over a sample of one column. The default is of a column about which nothing is known.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Cells that aren't blank, and their bytes.
    pub filled: usize,
    pub bytes: usize,
    distinct: usize,
    distinct_bytes: usize,
    words: Words,
    /// Whether most cells are numbers, and whether most are dates. A Unix time is both.
    pub is_numeric: bool,
    pub is_dates: bool,
    /// The distinct dates, which may show the order of day and month.
    pub dates: Vec<Reading>,
}

impl Profile {
    pub fn new<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let cells = Vec::from_iter(cells.map(str::trim).filter(|cell| !cell.is_empty()));
        let first = &cells[..cells.len().min(DATE_CELLS)];
        let mostly = |is: fn(&str) -> bool| 2 * first.iter().filter(|cell| is(cell)).count() > first.len();
        let (is_numeric, is_dates) = (mostly(is_number), mostly(is_date));
        let mut profile = Self { filled: cells.len(), is_numeric, is_dates, ..Self::default() };
        let mut seen = HashSet::default();
        for cell in cells {
            profile.bytes += cell.len();
            if seen.insert(cell) {
                profile.distinct_bytes += cell.len();
                if seen.len() <= WORD_CELLS {
                    profile.words.add(cell);
                }
                profile.dates.extend(is_dates.then(|| date::read(cell)).flatten());
            }
        }
        Self { distinct: seen.len(), ..profile }
    }

    /// Whether the cells are sentences that differ from row to row.
    pub fn is_prose(&self) -> bool {
        self.is_sentences() && self.is_varied()
    }

    /// Whether the cells are sentences, though perhaps a few stock ones.
    pub fn is_sentences(&self) -> bool {
        let Words { all, capitalised, codes, separators } = self.words;
        let names = codes + if self.mean_words() < HEADLINE_WORDS { capitalised } else { 0.0 };
        // German, which capitalises every noun, stays well under half; a list has a mark every two or three words.
        self.mean_words() >= PROSE_WORDS && names < all / 2.0 && separators < all / 3.0 && !self.is_dates
    }

    /// Whether the cells could be headlines, however they are capitalised, and are not addresses or lists of names.
    pub fn is_headlines(&self) -> bool {
        let Words { all, codes, separators, .. } = self.words;
        self.mean_words() >= PROSE_WORDS && self.is_varied() && codes + separators < all / 6.0 && !self.is_dates
    }

    /// Whether the cells are more than single words, numbers or dates.
    pub fn is_phrases(&self) -> bool {
        self.mean_words() >= 2.0 && !self.is_dates
    }

    /// Whether most of the text is in cells that haven't been seen before. Counting bytes and not cells, real answers
    /// among many of "n/a" still pass.
    pub fn is_varied(&self) -> bool {
        2 * self.distinct_bytes > self.bytes
    }

    /// Whether a few values make up the column, each some five times or more.
    pub fn is_categories(&self) -> bool {
        self.filled > 0 && 5 * self.distinct <= self.filled
    }

    pub fn mean_words(&self) -> f32 {
        self.words.all / self.distinct.clamp(1, WORD_CELLS) as f32
    }
}

pub fn is_number(cell: &str) -> bool {
    let digits = cell.trim().trim_start_matches(['+', '-']).trim_end_matches('%');
    let is_part = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    digits.contains(|c: char| c.is_ascii_digit()) && digits.splitn(2, '.').all(is_part)
}

pub fn is_date(cell: &str) -> bool {
    date::read(cell).is_some()
}

/// Whether one cell reads as a sentence.
pub fn is_sentence(cell: &str) -> bool {
    Profile::new(std::iter::once(cell)).is_sentences()
}

#[derive(Clone, Debug, Default)]
struct Words {
    all: f32,
    /// What names, addresses and references are made of.
    capitalised: f32,
    codes: f32,
    /// Marks that separate the items of a list.
    separators: f32,
}

impl Words {
    fn add(&mut self, cell: &str) {
        // JSON, or a list as Python prints it.
        if cell.strip_prefix(['{', '[']).is_some_and(|inner| inner.trim_start().starts_with(['{', '"', '\''])) {
            return;
        }
        let cell = &cell[..cell.floor_char_boundary(CELL_BYTES)];
        // A sentence has commas too, but seldom the others.
        let weight = |mark| match mark {
            ',' | '、' => 1.0,
            ';' | '|' | '\n' | '；' => 1.5,
            _ => 0.0,
        };
        self.separators += cell.replace("\n\n", " ").chars().map(weight).sum::<f32>();
        for (index, token) in cell.split_whitespace().enumerate() {
            let unspaced: f32 = token.chars().map(share_of_word).sum();
            let mut letters = token.chars().filter(|letter| letter.is_alphabetic());
            let is_capitalised =
                letters.next().is_none_or(char::is_uppercase) && !letters.next().is_some_and(char::is_uppercase);
            let is_code = token.contains(|c: char| c.is_ascii_digit() || matches!(c, '/' | '\\' | '@' | '_' | '='));
            self.all += unspaced.max(1.0);
            if unspaced == 0.0 {
                self.codes += f32::from(is_code);
                self.capitalised += f32::from(!is_code && is_capitalised && index > 0);
            }
        }
    }
}

/// In scripts that put no spaces between words, about how much of a word one character is.
fn share_of_word(letter: char) -> f32 {
    match letter {
        '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => 0.5,
        // Thai, Lao, Tibetan, Burmese and Khmer.
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => 0.2,
        _ => 0.0,
    }
}

#[test]
fn prose_is_told_from_names_lists_and_codes() {
    let prose = "The parcel came late, and wet|Ten Ways To Keep Your Garden Green All Summer|\
                 Die Bank hat die Zinsen erhöht|THE BRAKES FAILED ON A HILL|央行今天决定维持利率不变|\
                 ธนาคารกลางคงอัตราดอกเบี้ยวันนี้|البنك المركزي يبقي الفائدة";
    let others = "Ash, J.; Birch, K. L.; Elm, M.|14 Mill Lane, Little Harbour|Bank of the North Holding Company|\
                  topic models; short text; latent space|Fri Mar 01 10:00:00 +0000 2024|https://example.org/a/b|\
                  {\"note\": \"a b c d e f\"}|Mozilla/5.0 (X11; Linux x86_64) like Gecko";
    prose.split('|').for_each(|cell| assert!(is_sentence(cell), "{cell}"));
    others.split('|').for_each(|cell| assert!(!is_sentence(cell), "{cell}"));
}
