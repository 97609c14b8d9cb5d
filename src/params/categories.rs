//! Categories that people name, and the TOML file that lists them.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use crate::{Error, Language, Result};

/// Time and memory grow with topics × terms; this many take a few minutes and gigabytes.
pub(crate) const MAX_TOPICS: usize = 1000;

/// The sets of categories that come with Latenta, in English.
const BUILT_IN: [(&str, &str); 1] = [("news", include_str!("../../data/sections/news.toml"))];

/// A topic that must exist. With neither words nor examples, its name is its seed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `words` and `examples`")]
pub struct Category {
    /// The topic's name.
    #[serde(skip)]
    pub name: String,
    /// Seed words or phrases.
    pub words: Vec<String>,
    /// Texts that belong to it.
    pub examples: Vec<String>,
    /// Whether it comes from a label, whose name may be a code that means nothing.
    #[serde(skip)]
    is_label: bool,
    /// The language of its words, if it is built in.
    #[serde(skip)]
    language: Option<Language>,
}

impl Category {
    /// A category known by its name alone.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// With seed words or phrases.
    #[must_use]
    pub fn with_words(self, words: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// With example texts.
    #[must_use]
    pub fn with_examples(self, examples: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { examples: examples.into_iter().map(Into::into).collect(), ..self }
    }

    pub(crate) fn labelled(label: &str) -> Self {
        Self { is_label: true, ..Self::new(label) }
    }

    /// Reads a categories file; see [`parse`](Self::parse). Where no file has that name, `news` is the
    /// [built-in](Self::built_in) set.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        match path.to_str().filter(|name| Self::built_in_file(name).is_ok() && !path.is_file()) {
            Some(name) => Self::built_in(name),
            None => Self::parse(&std::fs::read_to_string(path).map_err(Error::io("read", path))?),
        }
    }

    /// A set of categories that comes with Latenta. `news` is the eight sections of a general newspaper, in English.
    ///
    /// ```
    /// let model = latenta::Model::params().categories(latenta::Category::built_in("news")?).fit([""; 0])?;
    /// assert_eq!(model.classify("The goalkeeper saved a penalty")?.topic, Some("Sport"));
    /// # Ok::<(), latenta::Error>(())
    /// ```
    pub fn built_in(name: &str) -> Result<Vec<Self>> {
        let categories = Self::parse(Self::built_in_file(name)?)?;
        Ok(categories.into_iter().map(|category| Self { language: Some(Language::ENGLISH), ..category }).collect())
    }

    /// The file of a [built-in](Self::built_in) set, to start one's own from.
    pub fn built_in_file(name: &str) -> Result<&'static str> {
        let found = BUILT_IN.iter().find(|set| set.0.eq_ignore_ascii_case(name)).map(|set| set.1);
        found.ok_or_else(|| {
            Error::invalid("the set of categories", format!("{name:?}"), BUILT_IN.map(|set| set.0).join(" or "))
        })
    }

    /// Refuses documents in a language in which its words would match only by accident.
    pub(crate) fn check_language(&self, found: Language) -> Result<()> {
        match self.language.filter(|&own| own != found) {
            None => Ok(()),
            Some(own) => Err(Error::InvalidCategories(format!(
                "their words are in the language {own}, and the documents in {found}; add --embedder \
                 paraphrase-multilingual-MiniLM-L12-v2, or translate the file that `latenta categories news` prints"
            ))),
        }
    }

    /// Parses TOML with one table for each category.
    ///
    /// ```
    /// let categories = latenta::Category::parse("[tennis]\n[economy]\nwords = ['interest rate']")?;
    /// assert_eq!(categories[0].name, "tennis");
    /// assert_eq!(categories[1].words, ["interest rate"]);
    /// # Ok::<(), latenta::Error>(())
    /// ```
    pub fn parse(toml: &str) -> Result<Vec<Self>> {
        const HINT: &str =
            "write each as [name], or [\"two words\"], with optional lists `words` and `examples` under it";
        let invalid = |cause: String| Error::InvalidCategories(format!("{}; {HINT}", cause.trim_end()));
        let tables: toml::Table = toml.parse().map_err(|error: toml::de::Error| invalid(error.to_string()))?;
        if tables.is_empty() {
            return Err(invalid("there are none".into()));
        }
        let category = |(name, table): (String, toml::Value)| match table.try_into::<Self>() {
            Ok(category) => Ok(Self { name, ..category }),
            Err(error) => Err(invalid(format!("in {name:?}, {}", error.message()))),
        };
        tables.into_iter().map(category).collect()
    }

    pub(crate) fn seeds(&self) -> Vec<String> {
        if self.words.is_empty() && self.examples.is_empty() && !self.is_label {
            vec![self.name.clone()]
        } else {
            self.words.clone()
        }
    }
}

/// Names that differ only in letter case or surrounding space are one name.
pub(crate) fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}

pub(crate) fn check_categories(categories: &[Category]) -> Result<()> {
    let mut seen = BTreeSet::new();
    let problem = match categories.iter().find(|category| !seen.insert(name_key(&category.name))) {
        Some(twice) => format!("{:?} is listed twice; give each its own name", twice.name),
        None if seen.contains("") => "one has an empty name; give it one".into(),
        None if seen.len() > MAX_TOPICS => format!("there are {}; use at most {MAX_TOPICS}", seen.len()),
        None => return Ok(()),
    };
    Err(Error::InvalidCategories(problem))
}
