//! Replacing the model under a running server, and stopping it.

use std::sync::atomic::{AtomicBool, Ordering};

use latenta::Model;
use serde_json::json;

use crate::support::served::Served;
use crate::support::*;

#[test]
fn a_replaced_model_is_served_with_no_request_dropped_and_a_bad_one_is_not() {
    let (folder, library, _) = Folder::stocked(300);
    let server = Served::new(&folder);
    let (client, is_done) = (server.client, AtomicBool::new(false));
    let topic =
        || client.post("/api/classify", json!({ "text": THEMES[2] })).json()["topic"].as_str().unwrap().to_owned();
    std::thread::scope(|scope| {
        let asker = scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                assert!(!topic().is_empty());
                assert_eq!(client.get("/api/search?query=comet").status, 200);
            }
        });
        let replaced = scope.spawn(|| {
            unrelated_model().save(folder.model()).unwrap();
            eventually("the new model", || topic() == "other 2");
            folder.write("model.latenta", &model().to_bytes()[..500]);
            eventually("the warning", || server.has_told("kept the old model"));
            assert_eq!(topic(), "other 2");
        });
        let outcome = replaced.join();
        is_done.store(true, Ordering::Relaxed);
        outcome.and(asker.join()).unwrap();
    });
    eventually("the library's change", || library.overview().unwrap().topics.len() == 2);
    model().save(folder.model()).unwrap();
    eventually("the mended model", || library.overview().unwrap().topics.len() == 3);
}

#[test]
fn renaming_reaches_the_file_and_the_library_at_once() {
    let (folder, library, loaded) = Folder::stocked(3);
    let (server, id) = (Served::new(&folder), topic_of(loaded.model(), 0));
    assert_eq!(
        server.client.send(&format!("PATCH /api/topics/{id}"), &[], r#"{"name": "Sport"}"#).json()["name"],
        "Sport"
    );
    assert_eq!(Model::load(folder.model()).unwrap().topic(id).unwrap().name, "Sport");
    assert_eq!(library.record("d0").unwrap().assignment.topic.as_deref(), Some("Sport"));
    assert!(!server.has_told("classified"));
}

#[cfg(unix)]
#[test]
fn a_request_in_hand_is_finished_after_sigterm() {
    use std::io::{Read, Write};

    let (folder, ..) = Folder::stocked(3);
    let (mut server, client) = served::Running::server(&folder);
    let body = json!({ "text": THEMES[0] }).to_string();
    let mut request = client.start("POST /api/classify", &["Expect: 100-continue"], body.len());
    request.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    let signal = format!("kill -TERM {}", server.0.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    eventually("the end of listening", || std::net::TcpStream::connect(client.0).is_err());
    request.write_all(body.as_bytes()).unwrap();
    assert!(http::Reply::read(request).json()["topic"].is_string());
    assert!(server.0.wait().unwrap().success());
    assert!(!folder.path("library.sqlite-wal").exists());
}
