//! The file: files that are not libraries, and several programs at once.

use latenta::library::{Library, LibraryError, is_library, read_opml};

use crate::support::*;

#[test]
fn other_files_are_refused_and_left_as_they_are() {
    let folder = Folder::new();
    folder.write("notes.txt", "Some notes, which are long enough to be taken for a header. ".repeat(9));
    rusqlite::Connection::open(folder.path("other.sqlite")).unwrap().execute("CREATE TABLE mine (x)", []).unwrap();
    for path in ["notes.txt", "other.sqlite"].map(|name| folder.path(name)) {
        let before = std::fs::read(&path).unwrap();
        assert!(!is_library(&path) && matches!(Library::create(&path), Err(LibraryError::Foreign(_))));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
    assert!(matches!(Library::open(folder.path("absent")), Err(LibraryError::Missing(_))));
    assert!(matches!(Library::create(folder.path("absent/library")), Err(LibraryError::Unopenable(_))));

    folder.library().add(&documents(500), None).unwrap();
    folder.write("cut", &std::fs::read(folder.path("library.sqlite")).unwrap()[..20_000]);
    assert!(folder.fail("library -l cut list").contains("damaged"));
}

#[test]
fn writers_that_start_one_library_together_store_each_document_once() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(|| folder.library().add(&documents(50), None).unwrap())))
    });
    assert_eq!(folder.library().overview().unwrap().documents, 50);
}

#[test]
fn opml_is_read_as_feed_readers_write_it() {
    let folder = Folder::new();
    let opml = "<?xml version='1.0'?><opml version='1.0'><body><outline text='Café'>
        <outline xmlUrl='https://a.example/?x=1&amp;y=2'/><outline xmlurl=' https://b.example/?x=1&y=2 '></outline>
        </outline></body></opml>";
    let utf16 = Vec::from_iter(format!("\u{feff}{opml}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [opml.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(opml).0] {
        folder.write("feeds.opml", bytes);
        assert_eq!(
            read_opml(folder.path("feeds.opml")).unwrap(),
            ["https://a.example/?x=1&y=2", "https://b.example/?x=1&y=2"]
        );
    }
    folder.write("feeds.opml", opml.strip_suffix("</body></opml>").unwrap());
    assert!(read_opml(folder.path("feeds.opml")).unwrap_err().to_string().contains("cut short"));
}
