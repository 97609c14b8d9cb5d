//! Where a model's files come from: a folder, or the hub through its cache.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::EmbedderError;
use super::hub::Repository;

pub(super) enum Source {
    /// An absolute path.
    Folder(String),
    Hub(Repository),
}

impl Source {
    pub fn find(name_or_folder: &str) -> Result<Self, EmbedderError> {
        let path = Path::new(name_or_folder);
        if path.is_dir() {
            let folder = fs::canonicalize(path).map_err(EmbedderError::io(path))?.into_os_string().into_string();
            let not_text = |_| EmbedderError::io(path)(std::io::Error::other("its full path is not Unicode; move it"));
            return folder.map(Self::Folder).map_err(not_text);
        }
        let (owner, model) = name_or_folder.split_once('/').unwrap_or(("sentence-transformers", name_or_folder));
        if !is_plain_name(owner) || !is_plain_name(model) {
            return Err(EmbedderError::NoFolder { name: name_or_folder.to_owned() });
        }
        Repository::open(format!("{owner}/{model}")).map(Self::Hub)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Folder(folder) => folder,
            Self::Hub(repository) => repository.name(),
        }
    }

    pub fn file(&self, file: &str) -> Result<PathBuf, EmbedderError> {
        self.file_with_progress(file, &|_, _| {})
    }

    pub fn file_with_progress(&self, file: &str, progress: &dyn Fn(u64, u64)) -> Result<PathBuf, EmbedderError> {
        let path = match self {
            Self::Folder(folder) => Some(Path::new(folder).join(file)).filter(|path| path.is_file()),
            Self::Hub(repository) => repository.file(file, progress)?,
        };
        path.ok_or_else(|| EmbedderError::MissingFile { name: self.name().to_owned(), file: file.to_owned() })
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, EmbedderError> {
        let path = self.file(file)?;
        let json = fs::read(&path).map_err(EmbedderError::io(&path))?;
        serde_json::from_slice(&json).map_err(EmbedderError::invalid(&path))
    }

    /// Once every file is here, lets later loads do without the network.
    pub fn remember_revision(&self) -> Result<(), EmbedderError> {
        match self {
            Self::Folder(_) => Ok(()),
            Self::Hub(repository) => repository.remember_revision(),
        }
    }
}

/// Whether `name` is safe as one step of both a URL and a path.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first| first != '.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
