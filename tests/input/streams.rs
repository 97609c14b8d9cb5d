use latenta::input::{Encoding, InputError};

use super::*;

#[test]
fn bytes_that_do_not_decode_name_the_file_and_the_flag() {
    let options = InputOptions { encoding: Encoding::for_label(b"latin1"), ..Default::default() };
    for (name, bytes) in [("a.txt", &b"caf\xe9"[..]), ("a.csv", b"text\ncaf\xe9"), ("a.md", b"caf\xe9")] {
        assert_refused(name, bytes, "not valid UTF-8 text; name its encoding with --encoding");
        assert_eq!(read_with(name, bytes, &options).unwrap().0[0].text, "café");
    }
    assert_refused("a.txt", utf16("no mark"), "--encoding");
    let options = InputOptions { encoding: Encoding::for_label(b"sjis"), ..Default::default() };
    assert!(
        read_with("a.txt", b"ok\n\x81 \n", &options).unwrap_err().starts_with("a.txt, line 2: not valid Shift_JIS")
    );
}

#[test]
fn empty_files_have_no_rows_and_cut_archives_are_refused() {
    for name in ["a.txt", "a.csv", "a.jsonl", "a.json", "a.mbox", "a"] {
        assert_eq!(read(name, ""), []);
    }
    let whole = gzip("tea and cake\n".repeat(50).as_bytes());
    assert_refused("a.txt.gz", &whole[..whole.len() - 12], "can't be read");
}

#[test]
fn large_files_come_in_bounded_batches_in_order() {
    let text = "é word ".repeat(20);
    let rows = |row: &dyn Fn(usize) -> String| (0..30_000).map(row).collect::<String>();
    let lines = rows(&|id| format!("{{\"id\":{id},\"text\":\"{text}\"}}\n"));
    let array = format!("[{}]", lines.trim_end().replace('\n', ","));
    let csv = format!("\u{feff}id,text\r\n{}", rows(&|id| format!("{id},\"{text}\r\n\"\r\n")));
    for (name, bytes) in [("a.jsonl", lines.into()), ("a.json", array.into()), ("a.csv", utf16(&csv))] {
        let root = folder(&[(name, &bytes)]);
        let mut inputs = input::open([root.path().join(name)], &InputOptions::default()).unwrap();
        let mut count = 0;
        while let Some(batch) = inputs.next_batch().unwrap() {
            assert!(batch.len() * text.len() < 1_200_000);
            for document in batch {
                assert_eq!((document.id, &*document.text), (count.to_string(), text.trim()));
                count += 1;
            }
        }
        let (progress, size) = (inputs.progress(), bytes.len() as u64);
        assert_eq!((count, progress.bytes_read(), progress.total_bytes()), (30_000, size, Some(size)));
    }
}

#[test]
fn a_reader_of_the_callers_own_takes_its_turn() {
    struct Once(Option<Vec<Document>>);
    impl Reader for Once {
        fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError> {
            Ok(self.0.take())
        }
    }
    let root = folder(&[("a.txt", b"file")]);
    let mut inputs = input::open([root.path().join("a.txt")], &InputOptions::default()).unwrap();
    inputs.add_reader(Box::new(Once(Some(vec![Document::new("1", "own")]))));
    inputs.add_path(root.path().join("a.txt")).unwrap();
    assert!(inputs.read_all().unwrap().iter().map(words).eq(["file", "own", "file"]));
    assert_eq!(inputs.progress().total_bytes(), None);
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_pipe_hands_over_what_has_arrived() {
    use std::os::fd::AsRawFd;
    let csv = InputOptions { format: Some(input::Format::Csv), ..Default::default() };
    let cases = [
        ("a\nb", "\n", InputOptions::default()),
        ("{\"text\":\"a\"}\n{\"te", "xt\":\"b\"}\n", InputOptions::default()),
        ("id,text\n1,a\n2,\"b\n", "\"\n", csv),
    ];
    for (first, second, options) in cases {
        let (pipe, mut writer) = std::io::pipe().unwrap();
        let mut inputs = input::open([format!("/dev/fd/{}", pipe.as_raw_fd())], &options).unwrap();
        for (written, text) in [(first, "a"), (second, "b")] {
            writer.write_all(written.as_bytes()).unwrap();
            assert!(inputs.next_batch().unwrap().unwrap().iter().map(words).eq([text]));
        }
        drop(writer);
        assert!(inputs.next_batch().unwrap().is_none());
    }
}
