use super::*;

#[test]
fn word_and_pdf_files_keep_words_whole_and_apart() {
    for name in ["letter.docx", "letter.pdf"] {
        assert_eq!(words(&read(name, fixture(name))[0]), "The café offers tea & cake rye loaf", "{name}");
    }
    let typeset = pdf("BT /F 10 Tf [(W)80(ater)-300(bill)-300(in-)] TJ 0 -12 Td (creases) Tj 0 -12 Td (again) Tj ET");
    assert_eq!(read("a.pdf", typeset)[0].text, "Water bill increases\nagain");
    assert_eq!(words(&read("a.pdf", pdf("BT /F 10 Tf (loop) Tj ET /Again Do"))[0]), "loop");
}

#[test]
fn a_page_gives_its_article_in_the_encoding_it_declares() {
    let page = b"<meta charset=iso-8859-1><title>Harbour fog</title><nav><a href=/>Home</a></nav><script>var x</script>\
                 <article><h1>Harbour fog</h1><p>Caf\xe9 boats</p><p>stayed&nbsp;in</p></article><footer>Cookies</footer>";
    assert_eq!(words(&read("a.html", page)[0]), "Harbour fog Café boats stayed in");
}

#[test]
fn markdown_loses_its_front_matter_and_link_targets() {
    let page = "---\nlayout: post\ntitle: \"Rye\"\n---\nA [loaf](https://example.org/x) rose.\n";
    assert_eq!(read("a.md", page)[0].text, "Rye\n\nA [loaf] rose.");
}

#[test]
fn documents_of_many_writers_and_scripts_give_their_words() {
    for (name, expected) in [
        ("chromium-he.pdf", "הבנק המרכזי השאיר את הריבית"),
        ("libreoffice-ar.pdf", "البنك المركزي يثبت أسعار الفائدة"),
        ("chromium-ar.pdf", "أعلن البنك المركزي الإماراتي أن الاقتصاد لا يزال قويا"),
        ("chromium-he-mixed.pdf", "בשנת 2023, לפי Reuters היום."),
        ("chromium-hi.pdf", "रिज़र्व बैंक"),
        ("latex-old.pdf", "The office staff find inflation difficult. La société française"),
        ("latex-ot1.pdf", "The office staff find inflation difficult. La société française"),
        ("reportlab-cm.pdf", "A striker"),
        ("br-pair.docx", "central bank rates held"),
        ("ruby.docx", "銀行"),
    ] {
        let text = words(&read(name, case(&format!("documents/{name}")))[0]);
        assert!(text.contains(expected), "{name}: {text}");
    }
}
