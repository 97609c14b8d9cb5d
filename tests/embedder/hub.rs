//! Downloads and the cache, against a local stand-in for the hub.
//!
//! The settings are environment variables, so each load runs in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use latenta::embedder::Embedder;
use tempfile::TempDir;

use crate::load;
use crate::tiny::Tiny;

const CACHED: &str = "models--sentence-transformers--tiny";

const FIRST: &str = "0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e";
const SECOND: &str = "5f6a7b8c9d5f6a7b8c9d5f6a7b8c9d5f6a7b8c9d";
const WEIGHTS: &str = "model.safetensors";

/// What goes wrong when the weights are fetched.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    CutShort,
    ErrorPage,
    Silence,
}

#[derive(Default)]
struct State {
    /// Each commit's files. The last is `main`.
    commits: Vec<(&'static str, PathBuf)>,
    requests: usize,
    fault: Option<Fault>,
    token: Option<&'static str>,
}

struct Hub {
    model: Tiny,
    endpoint: String,
    state: Arc<Mutex<State>>,
    home: TempDir,
}

impl Hub {
    fn start() -> Self {
        let (model, listener) = (Tiny::new(1), TcpListener::bind("127.0.0.1:0").unwrap());
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { commits: vec![(FIRST, model.path().into())], ..State::default() }));
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                match answer(&head, &mut shared.lock().unwrap()) {
                    Some(answer) => stream.write_all(&answer).unwrap(),
                    None => unanswered.push(stream),
                }
            }
        });
        Self { model, endpoint, state, home: TempDir::new().unwrap() }
    }

    /// What [`load_and_print`] prints with these settings.
    fn load(&self, name: &str, settings: &[(&str, &str)]) -> String {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "hub::load_and_print", "--ignored", "--nocapture"]).current_dir(self.home.path());
        for (variable, _) in env::vars().filter(|(name, _)| name.starts_with("HF_") || name.starts_with("HUGGINGFACE_"))
        {
            command.env_remove(variable);
        }
        command.env("NO_PROXY", "127.0.0.1");
        command.env("EMBEDDER_TO_LOAD", name).env("HF_ENDPOINT", &self.endpoint).env("HF_HOME", self.home.path());
        String::from_utf8(command.envs(settings.iter().copied()).output().unwrap().stdout).unwrap()
    }

    fn loaded(&self) -> String {
        format!("loaded sentence-transformers/tiny {FIRST} {}", load(self.model.path()).unwrap().hash())
    }

    fn cached(&self, file: &str) -> PathBuf {
        self.home.path().join("hub").join(CACHED).join("snapshots").join(FIRST).join(file)
    }

    fn take_requests(&self) -> usize {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

/// Like the hub, sends each file's request on to another address, and names the file's commit and version.
fn answer(request: &[String], state: &mut State) -> Option<Vec<u8>> {
    state.requests += 1;
    let (is_get, path) = (request[0].starts_with("GET"), request[0].split(' ').nth(1).unwrap());
    let fault = state.fault.filter(|_| is_get && path.starts_with("/store/") && path.ends_with(WEIGHTS));
    let stored = || {
        let (revision, file) = path.strip_prefix("/store/")?.split_once('/')?;
        let (commit, folder) = state.commits.iter().rfind(|(commit, _)| [commit, "main"].contains(&revision))?;
        let version = format!("{commit}-{}", file.replace('/', "-"));
        Some((format!("200 OK\r\nX-Repo-Commit: {commit}\r\nETag: \"{version}\""), fs::read(folder.join(file)).ok()?))
    };
    let (status, body) = if state.token.is_some_and(|token| !request.iter().any(|line| line.ends_with(token))) {
        ("401 Unauthorized".to_owned(), Vec::new())
    } else if let Some(rest) = path.strip_prefix("/sentence-transformers/tiny/resolve/") {
        (format!("307 Temporary Redirect\r\nLocation: /store/{rest}"), Vec::new())
    } else if fault == Some(Fault::ErrorPage) {
        ("403 Forbidden".to_owned(), b"the link has expired".to_vec())
    } else {
        stored().unwrap_or(("404 Not Found".to_owned(), Vec::new()))
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    let sent = match fault {
        Some(Fault::Silence) => return None,
        Some(Fault::CutShort) => body.len() / 2,
        _ if is_get => body.len(),
        _ => 0,
    };
    Some([head.as_bytes(), &body[..sent]].concat())
}

#[track_caller]
fn assert_says(output: String, words: &str) {
    assert!(output.contains(words), "{words:?} is not in {output}");
}

#[test]
#[ignore = "the child process of the other tests here"]
fn load_and_print() {
    let Ok(name) = env::var("EMBEDDER_TO_LOAD") else { return };
    let revision = env::var("REVISION_TO_LOAD").ok();
    match Embedder::load_revision(&name, revision.as_deref(), &|done, total| println!("{done} of {total}")) {
        Ok(embedder) => println!("loaded {} {} {}", embedder.name(), embedder.revision().unwrap(), embedder.hash()),
        Err(error) => println!("{error}"),
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let hub = Hub::start();
    let size = fs::metadata(hub.model.path().join(WEIGHTS)).unwrap().len();
    assert_says(hub.load("tiny", &[]), &format!("{size} of {size}\n{}", hub.loaded()));
    let cached = hub.home.path().join("hub").join(CACHED);
    assert_eq!(fs::read_to_string(cached.join("refs/main")).unwrap(), FIRST);
    assert!(hub.cached("1_Pooling/config.json").is_file());

    hub.take_requests();
    assert_says(hub.load("sentence-transformers/tiny", &[]), &hub.loaded());
    assert_says(hub.load("tiny", &[("HF_HUB_OFFLINE", "1")]), &hub.loaded());
    assert_eq!(hub.take_requests(), 0);

    for variable in ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"] {
        assert_says(hub.load("tiny", &[(variable, variable)]), &hub.loaded());
        assert!(hub.home.path().join(variable).join(CACHED).is_dir());
    }
}

#[test]
fn a_revision_still_loads_after_main_has_moved() {
    let (hub, newer) = (Hub::start(), Tiny::new(2));
    hub.state.lock().unwrap().commits.push((SECOND, newer.path().into()));
    let latest = format!("{SECOND} {}", load(newer.path()).unwrap().hash());
    assert_says(hub.load("tiny", &[]), &latest);
    assert_says(hub.load("tiny", &[("REVISION_TO_LOAD", FIRST)]), &hub.loaded());
    assert_says(hub.load("tiny", &[("REVISION_TO_LOAD", FIRST), ("HF_HUB_OFFLINE", "1")]), &hub.loaded());
    assert_says(hub.load("tiny", &[]), &latest);
    for unknown in ["v2", "../main"] {
        assert_says(hub.load("tiny", &[("REVISION_TO_LOAD", unknown)]), "has no revision");
    }
}

#[test]
fn a_private_model_needs_its_token() {
    let hub = Hub::start();
    hub.state.lock().unwrap().token = Some("Bearer made-up");
    assert_says(hub.load("tiny", &[]), "set HF_TOKEN");
    assert_says(hub.load("tiny", &[("HF_TOKEN", "made-up")]), &hub.loaded());
}

#[test]
fn a_broken_download_leaves_no_part_and_can_be_tried_again() {
    for (fault, timeout, cause) in [
        (Fault::CutShort, "30", "could not download"),
        (Fault::ErrorPage, "30", "sent 20 bytes instead of"),
        (Fault::Silence, "2", "no answer for 2 s"),
    ] {
        let hub = Hub::start();
        hub.state.lock().unwrap().fault = Some(fault);
        assert_says(hub.load("tiny", &[("HF_HUB_DOWNLOAD_TIMEOUT", timeout)]), cause);
        assert!(!hub.cached(WEIGHTS).exists());
        hub.state.lock().unwrap().fault = None;
        assert_says(hub.load("tiny", &[]), &hub.loaded());
    }
}

#[test]
fn offline_nothing_is_requested() {
    let hub = Hub::start();
    assert_says(hub.load("tiny", &[("HF_HUB_OFFLINE", "true")]), "unset HF_HUB_OFFLINE");
    assert_eq!(hub.take_requests(), 0);
}

#[test]
fn an_unknown_or_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let hub = Hub::start();
    assert_says(hub.load("tiyn", &[]), "neither a folder nor a public model");
    hub.model.set("config.json", "/model_type", "t5");
    assert_says(hub.load("tiny", &[]), "not supported");
    assert!(!hub.cached(WEIGHTS).exists());
}
