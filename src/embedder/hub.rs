//! Models of the Hugging Face hub: read from the cache that its clients share, and downloaded into it by hf-hub.
//!
//! In the cache, `models--OWNER--NAME/refs/main` names a commit and `snapshots/COMMIT/` holds its files. A cached
//! model is read without starting a client, which needs threads and the system's certificates.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, fs, thread};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError, HFResult};

use super::EmbedderError;

/// Seconds to wait for a silent server, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise. It outlasts hf-hub's retries
/// of a refused connection, so that their error is the one reported.
const TIMEOUT_SECONDS: u64 = 30;
const DEFAULT_REVISION: &str = "main";

/// One revision of a model of the hub.
pub(super) struct Repository {
    name: String,
    cache: PathBuf,
    /// A commit, once [`open`](Self::open) has returned.
    revision: String,
}

impl Repository {
    /// `OWNER/NAME` at a commit, branch or tag. A branch means the commit in the cache, or else the hub's latest.
    pub fn open(name: String, revision: Option<&str>) -> Result<Self, EmbedderError> {
        let cache = cache().ok_or(EmbedderError::NoCache)?;
        let mut repository = Self { name, cache, revision: revision.unwrap_or(DEFAULT_REVISION).to_owned() };
        if !is_plain_name(&repository.revision) {
            return Err(repository.not_found());
        }
        let cached = fs::read_to_string(repository.folder().join("refs").join(&repository.revision));
        if let Some(commit) = cached.as_deref().ok().map(str::trim).filter(|commit| is_plain_name(commit)) {
            commit.clone_into(&mut repository.revision);
        }
        // Every model has this file. Taking the others from its commit keeps them together if the branch moves.
        let config = repository.file("config.json", &|_, _| {})?.ok_or_else(|| repository.not_found())?;
        repository.revision = config.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
        Ok(repository)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// The cached file, downloaded if need be; none if the repository has no such file.
    pub fn file(&self, file: &str, progress: &dyn Fn(u64, u64)) -> Result<Option<PathBuf>, EmbedderError> {
        let path = self.folder().join("snapshots").join(&self.revision).join(file);
        if path.is_file() {
            return Ok(Some(path));
        }
        let is_true = |value: String| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str());
        if env::var("HF_HUB_OFFLINE").is_ok_and(is_true) {
            return Err(EmbedderError::Offline { name: self.name.clone(), cache: self.folder() });
        }
        match self.download(file, progress) {
            Ok(path) => Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(HFError::AuthRequired { .. } | HFError::Forbidden { .. }) => Err(self.not_on_hub()),
            Err(HFError::Io(reason)) => Err(EmbedderError::Io { path: self.folder(), reason }),
            Err(error) => {
                // The outer errors only repeat the address.
                let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
                Err(EmbedderError::Download {
                    url: format!("{}/{}/resolve/{}/{file}", endpoint(), self.name, self.revision),
                    reason: causes.last().map(ToString::to_string).unwrap_or_default(),
                })
            }
        }
    }

    /// hf-hub has no timeout, so it runs on a thread that is left behind if the server falls silent.
    fn download(&self, file: &str, progress: &dyn Fn(u64, u64)) -> HFResult<PathBuf> {
        let client = HFClient::builder().endpoint(endpoint()).cache_dir(&self.cache).build_sync()?;
        let (owner, model) = hf_hub::split_id(&self.name);
        let (repository, file, revision) = (client.model(owner, model), file.to_owned(), self.revision.clone());
        let (sender, messages) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let request = repository.download_file().filename(file).revision(revision);
            let _ = sender.send(Message::Done(request.progress(Relay(sender.clone())).send()));
        })?;

        let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|seconds| seconds.parse().ok());
        let seconds = seconds.unwrap_or(TIMEOUT_SECONDS);
        let mut size = 0;
        loop {
            match messages.recv_timeout(Duration::from_secs(seconds)) {
                Ok(Message::Size(bytes)) => size = bytes,
                Ok(Message::Received(bytes)) => progress(bytes, size),
                Ok(Message::Done(path)) => return check_size(path?, size),
                Err(_) => return Err(HFError::Other(format!("no answer for {seconds} s (HF_HUB_DOWNLOAD_TIMEOUT)"))),
            }
        }
    }

    fn folder(&self) -> PathBuf {
        self.cache.join(format!("models--{}", self.name.replace('/', "--")))
    }

    fn not_found(&self) -> EmbedderError {
        if self.revision == DEFAULT_REVISION {
            return self.not_on_hub();
        }
        EmbedderError::NoRevision { name: self.name.clone(), revision: self.revision.clone(), endpoint: endpoint() }
    }

    fn not_on_hub(&self) -> EmbedderError {
        EmbedderError::NotOnHub { name: self.name.clone(), endpoint: endpoint() }
    }
}

/// What the downloading thread tells the waiting one.
enum Message {
    Size(u64),
    Received(u64),
    Done(HFResult<PathBuf>),
}

struct Relay(Sender<Message>);

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let _ = self.0.send(match event {
            DownloadEvent::Start { total_bytes, .. } => Message::Size(*total_bytes),
            DownloadEvent::Progress { files } => Message::Received(files.iter().map(|file| file.bytes_completed).sum()),
            DownloadEvent::AggregateProgress { bytes_completed, .. } => Message::Received(*bytes_completed),
            DownloadEvent::Complete => return,
        });
    }
}

/// Removes a download that lacks the size announced, if one was: hf-hub stores an error page as if it were the file.
fn check_size(path: PathBuf, expected: u64) -> HFResult<PathBuf> {
    let size = fs::metadata(&path)?.len();
    if expected == 0 || size == expected {
        return Ok(path);
    }
    fs::remove_file(fs::canonicalize(&path)?)?;
    Err(HFError::Other(format!("the server sent {size} bytes instead of {expected}")))
}

/// The cache folder, as the Python client finds it. hf-hub's own choice differs: it leaves `~` unexpanded, and takes
/// the shared `/tmp` when `HOME` is unset, as it is on Windows.
fn cache() -> Option<PathBuf> {
    let folder = |variable| {
        let path = PathBuf::from(env::var_os(variable).filter(|value| !value.is_empty())?);
        Some(path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or(path))
    };
    let user_cache = || folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = || folder("HF_HOME").or_else(|| Some(user_cache()?.join("huggingface")));
    folder("HF_HUB_CACHE").or_else(|| folder("HUGGINGFACE_HUB_CACHE")).or_else(|| Some(home()?.join("hub")))
}

fn endpoint() -> String {
    let chosen = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    chosen.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').to_owned()
}

/// Whether `name` is safe as one step of both a URL and a path.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first| first != '.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
