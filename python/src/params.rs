//! Keyword arguments to the engine's parameters, and back. What Python leaves out keeps the engine's default.

use std::path::PathBuf;
use std::str::FromStr;

use latenta::{Category, Count, Error, Params, Subtopics};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};
use serde_json::{Map, Value};

use crate::error::{Failure, Result, keyword};
use crate::json;

pub fn from_keywords(keywords: &Bound<'_, PyDict>) -> Result<Params> {
    let mut params = Params::default();
    for (name, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let given = Given { name: name.to_string(), value };
        params = match given.name.as_str() {
            "n_topics" => params.topics(given.word::<Count>()?),
            "subtopics" => params.subtopics(given.word::<Subtopics>()?),
            "min_topic_size" => params.min_topic_size(given.read(WHOLE)?),
            "categories" => params.categories(given.categories()?),
            "use_labels" => params.use_labels(given.read(FLAG)?),
            "language" => params.language(given.word()?),
            "stop_words" => params.stop_words(given.strings("a list of words")?),
            "min_df" => params.min_df(given.read(WHOLE)?),
            "max_df" => params.max_df(given.read("a share of the documents")?),
            "max_terms" => params.max_terms(given.read(WHOLE)?),
            "weighting" => params.weighting(given.word()?),
            "centering" => params.centering(given.word()?),
            "dims" => params.dims(given.word()?),
            "embedder" => params.embedder(given.read::<PathBuf>("a model's name or folder")?.to_string_lossy()),
            "distil" => params.distil(given.read(FLAG)?),
            "refine" => params.refine(given.read(FLAG)?),
            "keep_examples" => params.keep_examples(given.read(FLAG)?),
            "sample_size" => params.sample_size(given.read(WHOLE)?),
            "random_state" => params.seed(given.read(WHOLE)?),
            _ => return Err(given.invalid("left out")),
        };
    }
    Ok(params)
}

/// The keyword argument `name`, which is spelled as on the command line; none if it is None.
pub fn word<T: FromStr<Err = Error>>(name: &str, value: &Bound<'_, PyAny>) -> Result<Option<T>> {
    (!value.is_none()).then(|| Given { name: name.into(), value: value.clone() }.word()).transpose()
}

/// The keyword arguments that `model` was fitted with, where they differ from the defaults.
pub fn of_model(model: &latenta::Model) -> Map<String, Value> {
    let (mut own, defaults) = (keywords(model.fitted_params()), keywords(&Params::default()));
    own.retain(|name, value| defaults.get(name) != Some(value));
    own
}

/// The engine's defaults, by keyword.
#[pyfunction]
pub fn default_params(py: Python<'_>) -> Result<Bound<'_, PyAny>> {
    json::to_python(py, &keywords(&Params::default()))
}

/// The file of a built-in set of categories.
#[pyfunction]
pub fn categories(name: &str) -> Result<&'static str> {
    Ok(Category::built_in_file(name)?)
}

fn keywords(params: &Params) -> Map<String, Value> {
    let entry = |(name, value): (&String, &Value)| {
        // These are a word or a number, and are saved as text.
        let count = value.as_str().filter(|_| matches!(name.as_str(), "topics" | "subtopics" | "dims"));
        (keyword(name), count.and_then(|count| count.parse::<u64>().ok()).map_or(value.clone(), Value::from))
    };
    serde_json::json!(params).as_object().into_iter().flatten().map(entry).collect()
}

const WHOLE: &str = "a whole number, and not negative";
const FLAG: &str = "True or False";
const CATEGORIES: &str = "\"news\", a TOML file, a list of names, or a dict from each name to its words or to a dict of `words` and `examples`";

type Entry<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// One keyword argument.
struct Given<'py> {
    name: String,
    value: Bound<'py, PyAny>,
}

impl<'py> Given<'py> {
    fn invalid(&self, rule: &str) -> Failure {
        Failure::invalid(&self.name, format!("{:?}", self.value), rule)
    }

    fn read<T: FromPyObjectOwned<'py>>(&self, rule: &str) -> Result<T> {
        self.value.extract().map_err(|_| self.invalid(rule))
    }

    /// A value that is spelled as on the command line.
    fn word<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.value.to_string().parse().map_err(|error| match error {
            Error::InvalidParameter { rule, .. } => self.invalid(&rule),
            other => other.into(),
        })
    }

    /// Any collection of strings, other than a string itself.
    fn strings(&self, rule: &str) -> Result<Vec<String>> {
        let items = self.value.try_iter().ok().filter(|_| !self.value.is_instance_of::<PyString>());
        items.and_then(|items| items.map(|item| item.ok()?.extract().ok()).collect()).ok_or_else(|| self.invalid(rule))
    }

    /// The keys and values, if it is a mapping.
    fn entries(&self) -> PyResult<Option<Vec<Entry<'py>>>> {
        self.value.cast::<PyMapping>().ok().map(|mapping| mapping.items()?.extract()).transpose()
    }

    fn categories(&self) -> Result<Vec<Category>> {
        if let Ok(path) = self.value.extract::<PathBuf>() {
            return Ok(Category::read(path)?);
        }
        let Some(named) = self.entries()? else {
            return Ok(self.strings(CATEGORIES)?.into_iter().map(Category::new).collect());
        };
        let category = |(name, value): Entry<'py>| {
            Self { name: format!("categories[{name:?}]"), value }.category(Category::new(name.to_string()))
        };
        named.into_iter().map(category).collect()
    }

    fn category(&self, mut category: Category) -> Result<Category> {
        const RULE: &str = "None, a list of words, or a dict with the lists `words` and `examples`";
        let Some(lists) = self.entries()? else {
            return Ok(if self.value.is_none() { category } else { category.with_words(self.strings(RULE)?) });
        };
        for (key, value) in lists {
            let strings = Self { name: format!("{}[{key:?}]", self.name), value }.strings("a list of strings");
            category = match key.to_string().as_str() {
                "words" => category.with_words(strings?),
                "examples" => category.with_examples(strings?),
                _ => return Err(self.invalid(RULE)),
            };
        }
        Ok(category)
    }
}
