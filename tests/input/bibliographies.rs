use super::*;

const RIS: &str = "Provider: A Library\n\nTY  - JOUR\nAU  - Ash, J.\nTI  - Tea\nAB  - Leaves from the\nUK were brewed.\n\
                   DA  - 2024/03/01/\nDO  - 10.1/tea\nER  - \n\nTY  - BOOK\nT1  - Rye\nPY  - 2023///\nER  -\n";
const PUBMED: &str = "PMID- 7\nDP  - 2024 Mar 1\nTI  - Tea\nAB  - Leaves from the\n      UK were brewed.\nPT  - Review\n\n\
                      PMID- 8\nDP  - 2023 Spring\nTI  - Rye\n";
const WEB_OF_SCIENCE: &str = "\u{feff}FN Export\nVR 1.0\nPT J\nAU Ash, J\n   Elm, K\nTI Tea\nAB Leaves from the\n   UK were brewed.\n\
                              PD MAR 1\nPY 2024\nUT WOS:7\nER\n\nPT J\nTI Rye\nPY 2023\nER\n\nEF";

#[test]
fn a_record_is_its_title_and_abstract() {
    for (name, export, id) in [("a.ris", RIS, "10.1/tea"), ("a.nbib", PUBMED, "7"), ("a.ciw", WEB_OF_SCIENCE, "WOS:7")]
    {
        let in_folder = read_in(folder(&[("in/a.txt", export.as_bytes())]).path(), "in", &keeping()).unwrap().0;
        for documents in [read(name, export), read("a.txt", export.replace('\n', "\r\n")), in_folder] {
            assert_eq!(
                Vec::from_iter(documents.iter().map(words)),
                ["Tea Leaves from the UK were brewed.", "Rye"],
                "{name}"
            );
            let dates = ["2024-03-01T00:00Z", "2023-01-01T00:00Z"].map(|date| date.parse().ok());
            assert_eq!((&*documents[0].id, [documents[0].date, documents[1].date]), (id, dates), "{name}");
        }
    }
    assert_eq!(read("wos.txt", case("tables/wos_like.txt")).len(), 45);
}

#[test]
fn a_tag_can_be_named_as_a_column() {
    let named =
        |tag: &str| read_with("a.ris", RIS, &InputOptions { label_field: Some(tag.into()), ..Default::default() });
    assert_eq!(named("TY").unwrap().0[1].label.as_deref(), Some("BOOK"));
    assert!(named("KW").unwrap_err().contains("--label-field"));
}

#[test]
fn a_tag_or_a_kept_column_groups_records_and_is_remembered() {
    for name in ["AU", "authors"] {
        let options = InputOptions { group_field: Some(name.into()), ..Default::default() };
        assert_eq!(read_with("a.ris", RIS, &options).unwrap().0[0].fields[name], "Ash, J.");
    }
    let fitting = InputOptions { text_fields: vec!["TI".into()], ..Default::default() };
    read_with("a.ris", RIS, &fitting).unwrap();
    for (remembered_fields, text) in
        [(fitting.columns_read.text_fields(), "Tea"), (vec!["body".into()], "Tea Leaves from the UK were brewed.")]
    {
        let options = InputOptions { remembered_fields, ..Default::default() };
        assert_eq!(words(&read_with("a.nbib", PUBMED, &options).unwrap().0[0]), text);
    }
}
