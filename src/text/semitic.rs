//! Hebrew and Arabic, which may leave out their vowels, and which attach articles, conjunctions and prepositions to
//! the next word.

/// The roots of both languages have three letters, so no fewer are left.
const ROOT_LETTERS: usize = 3;

const HEBREW_PREFIXES: [&str; 7] = ["ו", "ה", "ב", "ל", "מ", "ש", "כ"];
/// "Like" and "so" count only before the article, since they start many more words than they attach to.
const ARABIC_PREFIXES: [&str; 6] = ["ال", "كال", "فال", "و", "ب", "ل"];

/// Whether `c` is a vowel point, a reading mark or Arabic's stretching stroke, all of which writers may leave out.
pub(super) fn is_optional_mark(c: char) -> bool {
    matches!(c, '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c4}' | '\u{5c5}' | '\u{5c7}')
        || matches!(c, '\u{610}'..='\u{61a}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
}

pub(super) fn is_hebrew(c: char) -> bool {
    ('א'..='ת').contains(&c)
}

/// One form for the Arabic letters that writers use for each other.
pub(super) fn plain_letter(c: char) -> char {
    match c {
        'أ' | 'إ' | 'آ' | 'ٱ' => 'ا',
        'ؤ' | 'ئ' => 'ء',
        'ى' => 'ي',
        'ة' => 'ه',
        _ => c,
    }
}

/// `word` without a leading "and", or Hebrew's "that", which attach to stop words too.
pub(super) fn without_conjunction(word: &str) -> &str {
    let word = word.strip_prefix(['ו', 'و']).filter(|rest| rest.chars().nth(1).is_some()).unwrap_or(word);
    word.strip_prefix('ש').filter(|rest| has_root(rest)).unwrap_or(word)
}

/// `word` without every leading letter that could be a particle. Only a dictionary could tell which are, but a word
/// that merely starts like one loses that letter with or without a real particle before it, so its forms still agree.
pub(super) fn without_prefixes(mut word: &str) -> &str {
    let prefixes = || HEBREW_PREFIXES.iter().chain(&ARABIC_PREFIXES);
    while let Some(rest) = prefixes().find_map(|prefix| word.strip_prefix(prefix).filter(|rest| has_root(rest))) {
        word = rest;
    }
    word
}

fn has_root(word: &str) -> bool {
    word.chars().count() >= ROOT_LETTERS
}
