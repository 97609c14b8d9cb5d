//! The engine's errors as the exceptions of `latenta.errors`.

use std::fmt::Display;

use latenta::Error;
use latenta::search::SearchError;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;

pub type Result<T> = std::result::Result<T, Failure>;

/// Lets `?` take the errors of both sides. It becomes an exception only on the way out, where the GIL is held.
pub enum Failure {
    Python(PyErr),
    Engine(Error),
    /// A class of `latenta.errors`, and the message.
    Named(&'static str, String),
}

impl Failure {
    pub fn invalid(name: &str, value: impl Display, rule: &str) -> Self {
        Self::Named("InvalidParameterError", format!("{name} is {value}; it must be {rule}"))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Self {
        match error {
            SearchError::Engine(error) => Self::Engine(error),
            error => Self::Named("QueryError", error.to_string()),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => error,
            Failure::Engine(error) => of_engine(error),
            Failure::Named(class, message) => Python::attach(|py| {
                let exception = py.import("latenta.errors").and_then(|errors| errors.call_method1(class, (message,)));
                exception.map_or_else(|error| error, PyErr::from_value)
            }),
        }
    }
}

fn of_engine(error: Error) -> PyErr {
    let class = match &error {
        Error::Cancelled => return PyKeyboardInterrupt::new_err(()),
        // Given its number, OSError becomes the right subclass, such as FileNotFoundError.
        Error::Io { cause, .. } => match cause.raw_os_error() {
            Some(number) if cfg!(unix) => return PyOSError::new_err((number, error.to_string())),
            _ => return std::io::Error::new(cause.kind(), error.to_string()).into(),
        },
        Error::InvalidParameter { name, value, rule } => return Failure::invalid(&keyword(name), value, rule).into(),
        Error::NoDocuments
        | Error::NoTerms { .. }
        | Error::TooFewDocuments { .. }
        | Error::NoSubtopics { .. }
        | Error::TooFewToSplit { .. } => "CorpusError",
        Error::InvalidCategories(_) | Error::NoCategoryMatches => "CategoryError",
        Error::NoLabels | Error::AmbiguousLabel { .. } | Error::Unlabelled { .. } | Error::Evaluation(_) => {
            "LabelError"
        }
        Error::UnknownTopic { .. } => "UnknownTopicError",
        Error::NameTaken { .. } => "NameTakenError",
        Error::Vectors(_) => "VectorError",
        Error::Embedder(_) => "EmbedderError",
        Error::ForeignModel { .. }
        | Error::TruncatedModel { .. }
        | Error::DamagedModel { .. }
        | Error::NewerModel { .. } => "ModelFileError",
        _ => "LatentaError",
    };
    Failure::Named(class, in_keywords(&error)).into()
}

/// A message of the engine, with keyword arguments for the flags that it recommends.
pub fn in_keywords(message: &impl Display) -> String {
    let replace = |message: String, flag: &str| message.replace(&format!(" --{flag}"), &format!(" {}", keyword(flag)));
    ["topics", "embedder"].into_iter().fold(message.to_string(), replace)
}

/// The keyword argument that stands for a parameter of the engine.
pub fn keyword(name: &str) -> String {
    match name {
        "topics" => "n_topics".into(),
        "seed" => "random_state".into(),
        name => name.replace('-', "_"),
    }
}
