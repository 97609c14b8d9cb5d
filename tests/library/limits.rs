//! Large requests and slow clients.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use latenta::Document;
use serde_json::json;

use crate::support::Folder;
use crate::support::http::Reply;
use crate::support::served::Served;

#[test]
fn too_much_at_once_is_refused_with_the_limit() {
    let (folder, ..) = Folder::stocked(0);
    let server = Served::with(&folder, |options| options.limits.body_bytes = 100_000);
    let client = server.client;
    assert_eq!(client.post("/api/classify", json!({ "texts": vec!["goal"; 1000] })).status, 200);
    assert_eq!(client.post("/api/classify", json!({ "texts": vec!["goal"; 1001] })).refusal(), 413);
    assert_eq!(client.post("/api/documents", json!({ "documents": vec![json!({ "text": "" }); 1001] })).refusal(), 413);
    // A client that sends everything before it reads still gets the answer.
    assert_eq!(client.send("POST /api/classify", &[], &" ".repeat(20 << 20)).refusal(), 413);

    let chunked = |body: &str| client.send("POST /api/classify", &["Transfer-Encoding: chunked"], body).refusal();
    assert_eq!(chunked(&format!("20000\r\n{}\r\n0\r\n\r\n", " ".repeat(0x20000))), 413);
    assert_eq!(chunked("not a size\r\n"), 400);
}

#[test]
fn slow_clients_lose_their_place() {
    let (folder, mut library, _) = Folder::stocked(0);
    library.add(&[Document::new("long", "-".repeat(24 << 20))], None).unwrap();
    let server = Served::with(&folder, |options| {
        let second = Duration::from_secs(1);
        (options.limits.head_time, options.limits.body_time, options.limits.connections) = (second, second, 1);
    });
    let mut silent = TcpStream::connect(server.client.0).unwrap();
    silent.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    assert_eq!(silent.read(&mut [0; 64]).unwrap(), 0);
    assert_eq!(Reply::read(server.client.start("POST /api/classify", &[], 10)).refusal(), 408);

    // There is room for one connection, so the second is served only once the first, which never reads, is dropped.
    let _deaf = server.client.start("GET /api/document?id=long", &[], 0);
    assert_eq!(server.client.get("/health").status, 200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_row_of_sixty_mebibytes_is_added_or_refused_within_four_gigabytes() {
    let folder = Folder::new();
    let add = || {
        let mut command = std::process::Command::new("sh");
        let script = "ulimit -v 4000000; exec \"$0\" library add row.jsonl --threads 2";
        let output = command.args(["-c", script, env!("CARGO_BIN_EXE_latenta")]).current_dir(folder.path("")).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    let write = |value: &str, count| {
        folder.write("row.jsonl", format!("{{\"text\": \"goal\", \"values\": [{}0]}}\n", value.repeat(count)))
    };
    write(&format!("\"{}\",", "x".repeat(64)), 940_000);
    assert!(add().starts_with("1 new") && add().contains("1 already stored"));
    write("[0],", 15 << 20);
    let refusal = add();
    assert!(refusal.starts_with("error:") && refusal.contains("values"), "{refusal}");
}
