//! The Hugging Face hub and the cache that its clients share.
//!
//! In the cache, `models--OWNER--NAME/refs/main` names a revision and `snapshots/REVISION/` holds its files. We
//! write plain files there, as the Python client does where it has no symbolic links.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use serde::Deserialize;
use ureq::{Agent, Body};

use super::EmbedderError;
use super::source::is_plain_name;
use crate::atomic::AtomicFile;

/// Seconds to wait for a silent server, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const TIMEOUT: u32 = 30;

/// One revision of a model of the hub.
pub(super) struct Repository {
    name: String,
    folder: PathBuf,
    revision: String,
}

impl Repository {
    /// The cached revision of `OWNER/NAME`, or else the hub's latest.
    pub fn open(name: String) -> Result<Self, EmbedderError> {
        let folder = cache().ok_or(EmbedderError::NoCache)?.join(format!("models--{}", name.replace('/', "--")));
        let mut repository = Self { name, folder, revision: String::new() };
        repository.revision = match repository.cached_revision() {
            Some(revision) => revision,
            None => repository.latest_revision()?,
        };
        Ok(repository)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cached file, downloaded if need be; none if the repository has no such file.
    pub fn file(&self, file: &str, progress: &dyn Fn(u64, u64)) -> Result<Option<PathBuf>, EmbedderError> {
        let path = self.folder.join("snapshots").join(&self.revision).join(file);
        if path.is_file() {
            return Ok(Some(path));
        }
        let url = format!("{}/{}/resolve/{}/{file}", endpoint(), self.name, self.revision);
        let Some(body) = self.get(&url)? else { return Ok(None) };
        let (mut done, total) = (0, body.content_length().unwrap_or(0));
        let (mut reader, mut writer) = (body.into_reader(), create(&path)?);
        let mut buffer = vec![0; 1 << 17];
        loop {
            // A body shorter than its stated length is an error here, so no partial file is kept.
            let len = reader.read(&mut buffer).map_err(download_failed(&url))?;
            if len == 0 {
                break;
            }
            writer.write_all(&buffer[..len]).map_err(EmbedderError::io(&path))?;
            done += len as u64;
            progress(done, total);
        }
        writer.commit().map_err(EmbedderError::io(&path))?;
        Ok(Some(path))
    }

    pub fn remember_revision(&self) -> Result<(), EmbedderError> {
        if self.cached_revision().is_some() {
            return Ok(());
        }
        let path = self.reference();
        let mut file = create(&path)?;
        file.write_all(self.revision.as_bytes()).and_then(|()| file.commit()).map_err(EmbedderError::io(&path))
    }

    fn reference(&self) -> PathBuf {
        self.folder.join("refs").join("main")
    }

    fn cached_revision(&self) -> Option<String> {
        Some(fs::read_to_string(self.reference()).ok()?.trim().to_owned()).filter(|revision| is_plain_name(revision))
    }

    fn latest_revision(&self) -> Result<String, EmbedderError> {
        #[derive(Deserialize)]
        struct Revision {
            sha: String,
        }
        let url = format!("{}/api/models/{}/revision/main", endpoint(), self.name);
        let json = self.get(&url)?.ok_or_else(|| self.not_public())?.read_to_vec().map_err(download_failed(&url))?;
        let revision = serde_json::from_slice::<Revision>(&json).ok().map(|revision| revision.sha);
        revision.filter(|sha| is_plain_name(sha)).ok_or_else(|| download_failed(&url)("the answer names no revision"))
    }

    fn not_public(&self) -> EmbedderError {
        EmbedderError::NotOnHub { name: self.name.clone(), endpoint: endpoint() }
    }

    /// The body at `url`, if there is one.
    fn get(&self, url: &str) -> Result<Option<Body>, EmbedderError> {
        let is_true = |value: String| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str());
        if env::var("HF_HUB_OFFLINE").is_ok_and(is_true) {
            return Err(EmbedderError::Offline { name: self.name.clone(), cache: self.folder.clone() });
        }
        let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|seconds| seconds.parse().ok());
        let timeout = Some(Duration::from_secs(seconds.unwrap_or(TIMEOUT).into()));
        let agent: Agent = crate::http::client()
            // Compression would hide the length.
            .accept_encoding("identity")
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .build()
            .into();
        match agent.get(url).call() {
            Ok(response) => Ok(Some(response.into_body())),
            Err(ureq::Error::StatusCode(404)) => Ok(None),
            Err(ureq::Error::StatusCode(401 | 403)) => Err(self.not_public()),
            Err(error) => Err(download_failed(url)(error)),
        }
    }
}

/// The cache folder, by the Python client's order of precedence.
fn cache() -> Option<PathBuf> {
    let folder = |variable| {
        let path = PathBuf::from(env::var_os(variable).filter(|value| !value.is_empty())?);
        Some(path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or(path))
    };
    let user_cache = || folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = || folder("HF_HOME").or_else(|| Some(user_cache()?.join("huggingface")));
    folder("HF_HUB_CACHE").or_else(|| Some(home()?.join("hub")))
}

fn endpoint() -> String {
    let chosen = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    chosen.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').to_owned()
}

fn create(path: &Path) -> Result<AtomicFile, EmbedderError> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| AtomicFile::create(path)).map_err(EmbedderError::io(path))
}

fn download_failed<E: ToString>(url: &str) -> impl Fn(E) -> EmbedderError {
    move |reason| EmbedderError::Download { url: url.to_owned(), reason: reason.to_string() }
}
