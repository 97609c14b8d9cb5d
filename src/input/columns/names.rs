//! What the name of a column suggests about it.

use icu_normalizer::ComposingNormalizerBorrowed;

// The usual names, best first, as `fold` spells them. "ti", "ab" and "py" are Web of Science's.
pub const BODY: &str = "text body content fulltext contenttext bodytext article articletext document message review \
                        reviewtext comment commenttext feedback tweet sentence description abstract abstractnote ab \
                        summary shortdescription";
pub const TITLE: &str =
    "title headline subject ti titel titre título titolo betreff objet asunto заголовок 标题 タイトル 제목";
pub const SUMMARY: &str = "summary shortdescription";
pub const ID: &str = "id docid documentid guid uuid uid";
pub const LABEL: &str = "label category class topic section";
pub const URL: &str = "htmlurl url link permalink";
pub const DATE: &str = "date published publishedat datepublished pubdate created createdat timestamp";

/// Names that say a column is the whole text, so that no other prose joins it.
pub const WHOLE_TEXT: &str = "text body content fulltext contenttext bodytext";

// Words that hint at a role as part of a longer name, such as "Article Title" or "Date received".
pub const BODY_WORDS: &str = "text body narrative description details abstract comment comments message";
pub const TITLE_WORDS: &str = "title headline subject";
pub const DATE_WORDS: &str = "date datetime time timestamp ts created published posted received submitted opened sent year py \
                              datum fecha дата 日期";
/// Words for a date that is a second choice: of something that happened to the document later, or only a year.
pub const LESSER_DATE_WORDS: &str = "updated modified edited last closed resolved due end added access year py";
/// Words for a date that is not the document's at all.
pub const OTHER_DATE_WORDS: &str = "birth birthday birthdate born dob expiry expires expiration";

/// A name without its case, spacing or way of writing accents.
pub fn fold(name: &str) -> String {
    let compose = || ComposingNormalizerBorrowed::new_nfc().normalize(name).to_lowercase();
    let mut name = if name.is_ascii() { name.to_ascii_lowercase() } else { compose() };
    name.retain(|letter| !letter.is_whitespace() && !matches!(letter, '_' | '-' | '\u{feff}'));
    name
}

/// What the column at this place is called in a table with no header.
pub fn unnamed(column: usize) -> String {
    format!("column {}", column + 1)
}

pub fn has(names: &[impl AsRef<str>], wanted: &str) -> bool {
    let wanted = fold(wanted);
    names.iter().any(|name| fold(name.as_ref()) == wanted)
}

pub fn is_among(name: &str, usual: &str) -> bool {
    let name = fold(name);
    usual.split(' ').any(|usual| usual == name)
}

/// Whether a name is a usual one for some text.
pub fn is_text(name: &str) -> bool {
    is_among(name, BODY) || is_among(name, TITLE)
}

/// Whether a name is a usual one for any role.
pub fn is_usual(name: &str) -> bool {
    is_text(name) || [ID, LABEL, URL, DATE].iter().any(|usual| is_among(name, usual))
}

/// Whether a name has one of `words`, set apart by punctuation, spaces or camel case.
pub fn mentions(name: &str, words: &str) -> bool {
    let (mut spaced, mut follows_lower_case) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((follows_lower_case && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.split(' ').any(|wanted| wanted == word))
}

pub fn owned(names: &[impl AsRef<str>]) -> Vec<String> {
    names.iter().map(|name| name.as_ref().trim().to_owned()).collect()
}
