use super::*;

#[test]
fn oversized_and_deeply_nested_input_is_refused_in_bounded_memory_and_time() {
    let desk = Desk::with_model();
    // Joined gzip members are one stream: 2 GiB in about 10 MB.
    let huge = |start: &str| [gzip(start.as_bytes()), gzip(&vec![b'a'; 1 << 20]).repeat(2048)].concat();
    let nested = |start: &str, level: &str| (start.to_owned() + &level.repeat(1_000_000)).into_bytes();
    for (name, bytes, words) in [
        ("line.txt.gz", huge(""), "64 MiB"),
        ("row.jsonl.gz", huge("{\"text\": \""), "64 MiB"),
        ("array.json.gz", huge("[{\"text\": \""), "64 MiB"),
        ("cell.csv.gz", huge("id,text\n1,\""), "64 MiB"),
        ("page.html.gz", huge("<p>"), "64 MiB"),
        ("feed.xml.gz", huge("<rss>"), "64 MiB"),
        ("mail.mbox.gz", huge("From a\n\n"), "64 MiB"),
        ("deep.jsonl", nested("{\"text\": \"a\", \"more\": ", "["), "127 levels"),
        ("deep.json", nested("[{\"text\": \"a\", \"more\": ", "{\"a\":"), "127 levels"),
        ("deep.html", nested("<body>", "<div>"), "512 levels"),
        ("deep.xml", nested("<rss version='2.0'><channel><item>", "<a>"), "512 levels"),
    ] {
        desk.write(name, bytes);
        // 1 GiB of data and a minute of CPU. Some systems refuse the first cap, and then only the second holds.
        let capped = format!("ulimit -d 1048576; ulimit -t 60; exec \"$0\" classify {name} --threads 2");
        let output = Command::new("sh").args(["-c", &capped, PROGRAM]).current_dir(&desk.0).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && error.contains(name) && error.contains(words), "{name}: {error}");
    }
}
