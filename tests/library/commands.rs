//! `latenta library`, apart from fetching.

use std::process::Stdio;

use crate::support::*;

#[test]
fn documents_are_stored_before_there_is_a_model_and_sorted_once_there_is() {
    let folder = Folder::new();
    folder.write_documents("news.jsonl", &documents(90));
    let (rows, notes) = folder.run("library add news.jsonl");
    assert!(rows.len() == 90 && notes.contains("latenta fit library.sqlite"), "{notes}");
    assert!(folder.run("library search comet").0.iter().all(|row| row["text"].as_str().unwrap().contains("comet")));

    folder.run("fit library.sqlite --topics 3 -o news.latenta");
    assert!(folder.run("library -m news.latenta topics").1.contains("classified 90"));
    // The library remembers its model, and one that happens to lie about doesn't replace it.
    unrelated_model().save(folder.model()).unwrap();
    assert_eq!(folder.run("library topics").0.len(), 3);
    let found = folder.run("library search comet orbit --top 4").0;
    assert!(
        found.len() == 4
            && found.iter().all(|row| THEMES[2].contains(row["text"].as_str().unwrap().split(' ').next().unwrap()))
    );
    assert_eq!(folder.run("library similar @2").0, folder.run("library similar d1").0);

    let topic = &found[0]["topic_id"];
    assert_eq!(folder.run(&format!("library correct d0 {topic}")).0[0]["corrected"], true);
    assert!(
        folder.run(&format!("library list --topic {topic} --min-confidence 1")).0.iter().any(|row| row["id"] == "d0")
    );
    assert!(folder.run("library -m model.latenta list --limit 1").1.contains("1 correction(s) match no topic"));
}

#[test]
fn a_copied_folder_uses_its_own_model() {
    let ((folder, library, _), copy) = (Folder::stocked(9), Folder::new());
    assert!(library.is_up_to_date().unwrap());
    drop(library);
    std::fs::copy(folder.path("library.sqlite"), copy.path("library.sqlite")).unwrap();
    unrelated_model().save(copy.model()).unwrap();
    assert_eq!(copy.run("library topics").0.len(), 2);
}

#[test]
fn an_export_has_the_metadata_and_adds_back_as_known() {
    let folder = Folder::new();
    folder.write("news.csv", "id,title,text,desk,label\n007,Title,=1+1,night,given\n");
    folder.run("library add news.csv");
    let row = &folder.run("library export").0[0];
    assert_eq!([&row["id"], &row["text"], &row["label"]], ["007", "Title\n\n=1+1", "given"]);
    assert_eq!(row["fields"], serde_json::json!({ "desk": "night" }));
    for file in ["out.csv", "out.jsonl"] {
        folder.run(&format!("library export -o {file}"));
        assert_eq!(folder.run(&format!("library add {file}")).0[0]["outcome"], "known");
        assert_eq!(&folder.run("library export").0[0], row);
    }
}

#[test]
fn adding_goes_on_when_nobody_reads_the_rows() {
    let folder = Folder::new();
    folder.write_documents("news.jsonl", &documents(10_000));
    let mut child = folder.command("library add news.jsonl -q").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.library().overview().unwrap().documents, 10_000);
}

#[test]
fn mistakes_get_a_remedy() {
    let (folder, ..) = Folder::stocked(3);
    for (command, remedy) in [
        ("library -l typo list", "there is no library at typo"),
        ("library -m typo list", "there is no model at typo"),
        ("library list --topic nothing", "the library's topics are"),
        ("library list --since 01/02/2024", "such as 2024-03-01"),
        ("library similar nobody", "no document has the id"),
        ("library subscribe news.example/feed", "http or https"),
        ("library unsubscribe https://news.example/feed", "no subscription"),
        ("library fetch", "library subscribe"),
        ("library fetch --every 15", "with its unit"),
        ("library add library.sqlite", "also an input"),
        ("library export -o library.sqlite --format jsonl", "also an input"),
        ("library export -o model.latenta --format jsonl", "also an input"),
        ("serve -m typo --listen 0", "there is no model at typo"),
        ("serve --listen 0.0.0.0:0", "needs a token"),
        ("serve --listen 0 --token short", "at least 16"),
    ] {
        let message = folder.fail(command);
        assert!(message.contains(remedy), "{command}: {message}");
    }
}
