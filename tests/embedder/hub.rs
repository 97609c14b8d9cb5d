//! Downloads and the cache, against a local stand-in for the hub.
//!
//! The settings are environment variables, so each load runs in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use latenta::embedder::Embedder;
use tempfile::TempDir;

use crate::load;
use crate::tiny::Tiny;

const CACHED: &str = "models--sentence-transformers--tiny";

#[derive(Default)]
struct State {
    requests: usize,
    drop_weights_halfway: bool,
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
        let (endpoint, state) = (format!("http://{}/", listener.local_addr().unwrap()), Arc::default());
        let (folder, shared) = (model.path().to_owned(), Arc::<Mutex<State>>::clone(&state));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let answer = answer(head[0].split(' ').nth(1).unwrap(), &folder, &mut shared.lock().unwrap());
                stream.write_all(&answer).unwrap();
            }
        });
        Self { model, endpoint, state, home: TempDir::new().unwrap() }
    }

    /// What [`load_and_print`] prints with these settings.
    fn load(&self, name: &str, settings: &[(&str, &str)]) -> String {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "hub::load_and_print", "--ignored", "--nocapture"]).current_dir(self.home.path());
        command.env_remove("HF_HUB_CACHE").env_remove("HF_HUB_OFFLINE").env("NO_PROXY", "127.0.0.1");
        command.env("EMBEDDER_TO_LOAD", name).env("HF_ENDPOINT", &self.endpoint).env("HF_HOME", self.home.path());
        String::from_utf8(command.envs(settings.iter().copied()).output().unwrap().stdout).unwrap()
    }

    fn loaded(&self) -> String {
        format!("loaded sentence-transformers/tiny {}", load(self.model.path()).unwrap().hash())
    }

    fn take_requests(&self) -> usize {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

/// Like the hub, sends each file's request on to another address.
fn answer(path: &str, folder: &Path, state: &mut State) -> Vec<u8> {
    state.requests += 1;
    let (status, body) = if path == "/api/models/sentence-transformers/tiny/revision/main" {
        ("200 OK".to_owned(), br#"{"sha": "0a1b2c"}"#.to_vec())
    } else if let Some(file) = path.strip_prefix("/sentence-transformers/tiny/resolve/0a1b2c/") {
        (format!("307 Temporary Redirect\r\nLocation: /store/{file}"), Vec::new())
    } else if let Some(body) = path.strip_prefix("/store/").and_then(|file| fs::read(folder.join(file)).ok()) {
        ("200 OK".to_owned(), body)
    } else {
        ("404 Not Found".to_owned(), Vec::new())
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    let sent = if state.drop_weights_halfway && path.ends_with(".safetensors") { body.len() / 2 } else { body.len() };
    [head.as_bytes(), &body[..sent]].concat()
}

#[track_caller]
fn assert_says(output: String, words: &str) {
    assert!(output.contains(words), "{words:?} is not in {output}");
}

#[test]
#[ignore = "the child process of the other tests here"]
fn load_and_print() {
    let Ok(name) = env::var("EMBEDDER_TO_LOAD") else { return };
    match Embedder::load(&name, &|done, total| println!("{done} of {total}")) {
        Ok(embedder) => println!("loaded {} {}", embedder.name(), embedder.hash()),
        Err(error) => println!("{error}"),
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let hub = Hub::start();
    let size = fs::metadata(hub.model.path().join("model.safetensors")).unwrap().len();
    assert_says(hub.load("tiny", &[]), &format!("{size} of {size}\n{}", hub.loaded()));
    let cached = hub.home.path().join("hub").join(CACHED);
    assert_eq!(fs::read_to_string(cached.join("refs/main")).unwrap(), "0a1b2c");
    assert!(cached.join("snapshots/0a1b2c/1_Pooling/config.json").is_file());

    hub.take_requests();
    assert_says(hub.load("sentence-transformers/tiny", &[]), &hub.loaded());
    assert_says(hub.load("tiny", &[("HF_HUB_OFFLINE", "1")]), &hub.loaded());
    assert_eq!(hub.take_requests(), 0);

    assert_says(hub.load("tiny", &[("HF_HUB_CACHE", "other")]), &hub.loaded());
    assert!(hub.home.path().join("other").join(CACHED).is_dir());
}

#[test]
fn a_broken_download_leaves_no_part_and_can_be_tried_again() {
    let hub = Hub::start();
    hub.state.lock().unwrap().drop_weights_halfway = true;
    assert_says(hub.load("tiny", &[]), "could not download");
    assert!(!hub.home.path().join("hub").join(CACHED).join("snapshots/0a1b2c/model.safetensors").exists());
    hub.state.lock().unwrap().drop_weights_halfway = false;
    assert_says(hub.load("tiny", &[]), &hub.loaded());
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
    assert!(!hub.home.path().join("hub").join(CACHED).join("snapshots/0a1b2c/model.safetensors").exists());
}
