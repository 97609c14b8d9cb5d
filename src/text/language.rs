//! The languages that have stop words or a stemmer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// ISO 639-1 codes, each with the ISO 639-3 code that the detector answers with.
#[rustfmt::skip]
const CODES: &[(&str, &str)] = &[
    ("af", "afr"), ("ar", "ara"), ("az", "aze"), ("be", "bel"), ("bg", "bul"), ("bn", "ben"), ("ca", "cat"),
    ("cs", "ces"), ("da", "dan"), ("de", "deu"), ("el", "ell"), ("en", "eng"), ("eo", "epo"), ("es", "spa"),
    ("et", "est"), ("eu", "eus"), ("fa", "pes"), ("fi", "fin"), ("fr", "fra"), ("ga", "gle"), ("gu", "guj"),
    ("he", "heb"), ("hi", "hin"), ("hr", "hrv"), ("hu", "hun"), ("hy", "hye"), ("id", "ind"), ("it", "ita"),
    ("ja", "jpn"), ("ko", "kor"), ("lt", "lit"), ("lv", "lav"), ("mr", "mar"), ("ne", "nep"), ("nl", "nld"),
    ("no", "nob"), ("pl", "pol"), ("pt", "por"), ("ro", "ron"), ("ru", "rus"), ("sk", "slk"), ("sl", "slv"),
    ("sr", "srp"), ("st", "sot"), ("sv", "swe"), ("ta", "tam"), ("th", "tha"), ("tl", "tgl"), ("tr", "tur"),
    ("uk", "ukr"), ("ur", "urd"), ("vi", "vie"), ("yi", "yid"), ("zh", "cmn"),
];

/// A language, parsed from a code such as `en`, `pt-BR` or `deu`, or from its English name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language([u8; 2]);

impl Language {
    pub(crate) const ENGLISH: Self = Self(*b"en");

    /// Its ISO 639-1 code.
    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    fn find(wanted: impl Fn(&str, &str) -> bool) -> Option<Self> {
        let (code, _) = CODES.iter().find(|(short, long)| wanted(short, long))?;
        code.as_bytes().try_into().ok().map(Self)
    }

    pub(super) fn detected(found: whatlang::Lang) -> Option<Self> {
        Self::find(|_, long| long == found.code())
    }

    /// Those that the detector doesn't know, and that only their stop words can reveal.
    pub(super) fn undetectable() -> impl Iterator<Item = Self> {
        let unknown = CODES.iter().filter(|(_, long)| whatlang::Lang::from_code(*long).is_none());
        unknown.filter_map(|(code, _)| code.parse().ok())
    }

    /// Whether it is written in Hebrew or Arabic letters, but has other particles and spelling rules.
    pub(super) fn borrows_semitic_script(self) -> bool {
        matches!(self.code(), "fa" | "ur" | "yi")
    }

    pub(super) fn stemmer(self) -> Option<frostem::Stemmer> {
        frostem::Stemmer::try_from_name(self.code()).ok()
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let lower = given.trim().to_lowercase();
        let name = match lower.split(['-', '_']).next().unwrap_or_default() {
            "nb" | "nn" | "norwegian" => "no",
            "chinese" => "zh",
            name => name,
        };
        let is_named =
            |long: &str| whatlang::Lang::from_code(long).is_some_and(|l| l.eng_name().eq_ignore_ascii_case(name));
        let algorithm = |name| frostem::Algorithm::from_name(name).ok();
        let has_stemmer =
            |short: &str| algorithm(name).is_some() && algorithm(name) == frostem::Algorithm::from_name(short).ok();
        Self::find(|short, long| name == short || name == long || is_named(long) || has_stemmer(short)).ok_or_else(
            || {
                let codes: Vec<_> = CODES.iter().map(|(code, _)| *code).collect();
                Error::invalid("language", given, format!("one of {}", codes.join(", ")))
            },
        )
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(code: String) -> Result<Self, Error> {
        code.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.code().to_owned()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())
    }
}
