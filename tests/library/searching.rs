//! Literal search, joined to search by meaning.

use latenta::Document;
use latenta::library::Library;

use crate::support::served::Served;
use crate::support::*;

#[test]
fn a_word_that_the_model_lacks_is_found_in_the_library_in_files_and_in_the_pages() {
    let (folder, mut library, loaded) = Folder::stocked(60);
    let extra = [Document::new("game", "A boy beats Tetris"), Document::new("both", "TETRIS on a comet")];
    library.add(&extra, Some(&loaded)).unwrap();
    for command in ["library search {}", "search {} library.sqlite"] {
        let search = |query: &str| {
            let arguments = command.split(' ').map(|part| part.replace("{}", query));
            let output = folder.command("--format jsonl").args(arguments).output().unwrap();
            let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
            Vec::from_iter(
                rows.map(Result::unwrap).map(|row| (row["id"].as_str().unwrap().to_owned(), row["literal"] == true)),
            )
        };
        let mut found = search("the tetris");
        found.sort();
        assert_eq!(found, [("both".into(), true), ("game".into(), true)], "{command}");
        let found = search("comet Tetris");
        assert!(!found[2].1);
        assert_eq!((found.len(), &found[..2]), (10, &[("both".into(), true), ("game".into(), true)][..]), "{command}");
        assert!(folder.fail(&command.replace("{}", "zolpt")).contains("nothing matches"));
    }
    let server = Served::new(&folder);
    assert!(server.client.get("/search?query=tetris+comet").body.contains("A boy beats Tetris"));
    assert!(server.client.get("/search?query=zolpt").body.contains("none is near in meaning"));
}

#[test]
fn a_search_says_when_nothing_is_near() {
    let (folder, mut library, loaded) = Folder::stocked(0);
    library.add(&documents(2), Some(&loaded)).unwrap();
    for command in ["library search comet", "search comet library.sqlite"] {
        assert!(folder.run(command).1.contains("none is near"), "{command}");
        assert!(!folder.run(&command.replace("comet", "oven")).1.contains("none is near"), "{command}");
    }
    assert!(Served::new(&folder).client.get("/search?query=comet").body.contains("none is near in meaning"));
}

#[test]
fn words_are_found_in_any_script_and_case_and_a_query_is_never_syntax() {
    let folder = Folder::new();
    let mut library = folder.library();
    let texts = ["Pokémon in C++", "pokemon in C", "俄罗斯方块游戏", "ΑΘΗΝΑ 2004", "दिल्ली में बारिश", "NOT near"];
    library.add(&texts.map(|text| Document::new(text, text)), None).unwrap();
    let found = |library: &Library, query| ids(library.search_words(query, 9).unwrap());
    assert_eq!(found(&library, "POKEMON"), [texts[1], texts[0]]);
    for (query, index) in [("c++", 0), ("方块", 2), ("Αθήνα", 3), ("2004", 3), ("दिल्ली", 4), ("\"NOT* (NEAR", 5)]
    {
        assert_eq!(found(&library, query), [texts[index]], "{query}");
    }
    for query in ["", "\"", "* OR -", "forms: \0"] {
        assert!(found(&library, query).is_empty(), "{query}");
    }
    library.replace(&[Document::new(texts[0], "first edit"), Document::new(texts[0], "second edit")], None).unwrap();
    library.remove(&[texts[1]]).unwrap();
    assert_eq!(["pokemon", "first", "second"].map(|query| found(&library, query).len()), [0, 0, 1]);
}

#[test]
fn a_library_of_format_1_gets_its_words_and_stories() {
    let library = Folder::released().library();
    let records = library.list(&Default::default()).unwrap();
    assert!(records.iter().all(|record| record.story_id.is_some()));
    for record in records {
        assert!(ids(library.search_words(&record.text, 15).unwrap()).contains(&record.id), "{}", record.id);
    }
}
