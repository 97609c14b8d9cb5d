use super::*;

#[test]
fn subfolders_are_labels_and_other_files_are_listed() {
    let root = folder(&[
        ("in/tea/b.txt", b"green\r\ntea"),
        ("in/tea/2024/a.md.gz", &gzip(b"black")),
        ("in/cake/broken.pdf", b"%PDF-1.4 nothing"),
        ("in/cake/scan.pdf", &pdf("")),
        ("in/cake/z.TXT", b"rye"),
        ("in/index.csv", b"file,pages\nx,1"),
        ("in/photo.jpg", b""),
        ("in/top.txt", b"loose"),
        ("in/.git/a.txt", b"hidden"),
    ]);
    let (documents, skips) = read_in(root.path(), "in", &InputOptions::default()).unwrap();
    let found: Vec<_> = documents.iter().map(|document| (document.label.as_deref(), &*document.text)).collect();
    assert_eq!(found, [(Some("cake"), "rye"), (Some("tea"), "black"), (Some("tea"), "green\ntea"), (None, "loose")]);
    let expected = ["not a readable PDF", "no text in it", "not a supported", "no text column"];
    assert!(skips.len() == 4 && skips.iter().zip(expected).all(|(skip, cause)| skip.contains(cause)), "{skips:?}");
}

#[test]
fn a_folder_of_tables_is_read_as_their_rows() {
    let root = folder(&[("in/tea/1.csv", b"id,text\n1,a"), ("in/tea/2.jsonl", br#"{"id": 2, "text": "b"}"#)]);
    let documents = input::read(root.path().join("in")).unwrap();
    assert_eq!((pairs(&documents), documents[1].label.as_deref()), (vec![("1", "a"), ("2", "b")], Some("tea")));
}

#[test]
fn single_documents_hide_no_table_or_feed_beside_them() {
    let root = folder(&[
        ("in/README.md", b"about"),
        ("in/feed.xml", b"<rss version='2.0'><channel><item><guid>f</guid><title>fed</title></item></channel></rss>"),
        ("in/rows.csv", b"id,text\n1,row"),
        ("in/settings.json", br#"{"port": 80}"#),
        ("in/sitemap.xml", b"<urlset/>"),
    ]);
    let (documents, skips) = read_in(root.path(), "in", &InputOptions::default()).unwrap();
    assert_eq!(pairs(&documents), [("in/README.md", "about"), ("f", "fed"), ("1", "row")]);
    assert!(skips.len() == 2 && skips[0].contains("settings.json") && skips[1].contains("sitemap.xml"), "{skips:?}");
}

#[cfg(unix)]
#[test]
fn link_loops_end() {
    let root = folder(&[("in/a/1.txt", b"tea")]);
    for (target, link) in [("..", "in/a/up"), ("self", "in/self"), ("gone", "in/broken.txt")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let (documents, skips) = read_in(root.path(), "in", &InputOptions::default()).unwrap();
    assert_eq!((pairs(&documents), skips.len()), (vec![("in/a/1.txt", "tea")], 3));
}

#[test]
fn a_partition_groups_the_rows_and_files_below_it() {
    let root = folder(&[("in/year=2023/a.txt", b"tea"), ("in/year=2024/b.csv", b"text\nrye")]);
    let options = InputOptions { group_field: Some("Year".into()), ..Default::default() };
    let documents = read_in(root.path(), "in", &options).unwrap().0;
    assert_eq!(Vec::from_iter(documents.iter().map(|document| &document.fields["Year"])), ["2023", "2024"]);
}

#[test]
fn a_mail_servers_indexes_are_not_reported() {
    let root =
        folder(&[("in/cur/1.host", b"Subject: tea\n\nrye"), ("in/dovecot-uidlist", b"3 V1"), ("in/a.bin", b"0")]);
    let (documents, skips) = read_in(root.path(), "in", &InputOptions::default()).unwrap();
    assert!(documents.len() == 1 && skips.len() == 1 && skips[0].contains("a.bin"), "{skips:?}");
}
