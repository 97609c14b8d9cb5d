use super::*;

fn texts(name: &str) -> Vec<String> {
    read(name, case(&format!("mail/{name}"))).iter().map(words).collect()
}

#[test]
fn messages_read_as_a_mail_program_shows_them() {
    assert_eq!(texts("raw-subject.eml"), ["Café Économie française"]);
    assert_eq!(texts("one-bad.mbox"), ["Rates The bank kept rates.", "Café Économie française"]);
    assert_eq!(texts("stub.eml"), ["News The bank kept rates unchanged."]);
    assert_eq!(texts("flowed.eml"), ["Flowed The government announced rates"]);
    assert_eq!(
        texts("cl2.mbox"),
        ["Cl2 Hello From the start we knew the bank would hold. More words here.", "Two x y"]
    );
    assert_eq!(texts("Inbox"), ["Rates The bank kept rates.", "Cup The striker scored."]);
}

#[test]
fn a_given_encoding_serves_only_text_that_declares_none() {
    let options = InputOptions { encoding: input::Encoding::for_label(b"latin1"), ..Default::default() };
    let text = |bytes: &[u8]| words(&read_with("a.eml", bytes, &options).unwrap().0[0]);
    assert_eq!(text(&case("mail/raw-subject.eml")), "Café Économie française");
    assert_eq!(text(b"Subject: Caf\xe9\nContent-Type: text/plain; charset=utf-8\n\nRos\xc3\xa9"), "Café Rosé");
    assert_eq!(text(b"Subject: a\nContent-Transfer-Encoding: quoted-printable\n\nRos=E9"), "a Rosé");
}

#[test]
fn a_stated_length_counts_only_if_a_message_ends_there() {
    let quoted = "From b Fri Mar  1 10:00:00 2024\nSubject: inner\n\ntea\n";
    let mailbox =
        |length| format!("From a\nContent-Length: {length}\n\nsee\n{quoted}\nFrom c\nSubject: last\n\ncake\n");
    assert_eq!([4 + quoted.len(), 9, 9000].map(|length| read("a.mbox", mailbox(length)).len()), [2, 3, 3]);
}

#[test]
fn a_mail_programs_folders_are_read() {
    let root = folder(&[
        ("in/cur/1709287200.M1P1.host", b"Subject: Rates\n\n"),
        ("in/new/1709287201.M2P1.host", b"Subject: Bonds\n\n"),
        ("in/tmp/1709287203.M4P1.host", b"Subject: Half"),
        ("in/.Sport/cur/1709287202.M3P1.host", b"Subject: Cup\n\n"),
        ("in/Old/Sent", b"From a\nSubject: Fog\n\n"),
    ]);
    let (documents, skips) = read_in(root.path(), "in", &InputOptions::default()).unwrap();
    let found = Vec::from_iter(documents.iter().map(|document| (&*document.text, document.label.as_deref())));
    assert_eq!(
        (found, skips),
        (vec![("Cup", Some("Sport")), ("Rates", None), ("Bonds", None), ("Fog", Some("Old"))], vec![])
    );
}

#[test]
fn mail_gives_subject_body_and_date() {
    let first =
        "Subject: =?iso-8859-1?q?Caf=E9?=\nMessage-ID: <1@example.org>\nDate: Fri, 1 Mar 2024 13:30:00 +0100\n\nOpen\n";
    let second = "Subject: Fog\nContent-Type: text/html; charset=shift_jis\nContent-Transfer-Encoding: quoted-printable\n\n<p>=8D=60</p>\n";
    let documents = read("a.mbox", format!("From a\n{first}>From nine\n\nFrom b\n{second}"));
    assert_eq!(pairs(&documents), [("1@example.org", "Café\n\nOpen\nFrom nine"), ("a.mbox:9", "Fog\n\n港")]);
    assert_eq!(documents[0].date, "2024-03-01T12:30Z".parse().ok());
    assert_eq!(pairs(&read("a.eml", first)), [("a.eml", "Café\n\nOpen")]);
    assert_refused("a.eml", b"Subject: x\n\nCaf\xe9", "--encoding");
}
