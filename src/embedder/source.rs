//! Where a model's files come from: a folder, or the hub through its cache.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::EmbedderError;
use super::hub::{Repository, is_plain_name};

pub(super) enum Source {
    /// An absolute path.
    Folder(String),
    Hub(Repository),
}

impl Source {
    /// A folder has no revisions, so it ignores `revision`.
    pub fn find(name_or_folder: &str, revision: Option<&str>) -> Result<Self, EmbedderError> {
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
        Repository::open(format!("{owner}/{model}"), revision).map(Self::Hub)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Folder(folder) => folder,
            Self::Hub(repository) => repository.name(),
        }
    }

    pub fn revision(&self) -> Option<&str> {
        match self {
            Self::Folder(_) => None,
            Self::Hub(repository) => Some(repository.revision()),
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
}
