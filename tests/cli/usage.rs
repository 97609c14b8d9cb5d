use super::*;

#[test]
fn every_command_has_an_example_and_a_place_in_the_reference() {
    let desk = Desk::new();
    let pages = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let reference =
        String::from_iter(pages.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()));
    let help = desk.run("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&command| command != "help").collect();
    assert!(commands.len() >= 11, "{commands:?}");
    for command in commands {
        let help = desk.run(&format!("{command} --help")).out;
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("latenta {command}"))),
            "{command}"
        );
        assert!(reference.contains(&format!("latenta {command}")), "{command}");
    }
    for command in ["fit", "classify", "evaluate", "topics", "update", "trends", "report"] {
        let help = desk.run(&format!("{command} --help")).out;
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        words
            .filter(|word| word.starts_with("--"))
            .for_each(|flag| assert!(reference.contains(flag), "{command} {flag}"));
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().run(&format!("completions {shell}")).out.contains("min-confidence"), "{shell}");
    }
}

#[test]
fn wrong_use_names_the_cause() {
    let desk = Desk::with_model();
    desk.write("cut.latenta", &desk.bytes("model.latenta")[..500]);
    for (line, words) in [
        ("classify test.jsonl --threads 0", "from 1 to 1024"),
        ("classify test.jsonl --threads 9999999", "from 1 to 1024"),
        ("classify test.jsonl --min-confidence 80", "from 0 to 1"),
        ("classify test.jsonl --min-confidence NaN", "from 0 to 1"),
        ("classify test.jsonl --text both", "cannot be used with"),
        ("classify test.jsonl -o out.xls", "end it in .jsonl"),
        ("classify 'a late goal'", "--text"),
        ("classify missing.jsonl -o out.csv", "missing.jsonl"),
        ("classify test.jsonl -m other.latenta", "latenta fit"),
        ("classify test.jsonl -m train.jsonl", "not a Latenta model"),
        ("classify test.jsonl -m cut.latenta", "truncated"),
        ("classify test.jsonl --embedder folder", "uses no embedder"),
    ] {
        desk.refuses(line, words);
    }
}

#[test]
fn quiet_drops_notes_but_not_what_was_left_out() {
    let desk = Desk::with_model();
    assert_eq!(desk.run("classify test.jsonl --quiet").notes, "");
    desk.write("bad.jsonl", "{\"text\": \"a goal\"}\n{broken\n{\"text\": \"a vote\"}\n");
    desk.refuses("classify bad.jsonl -o out.csv", "bad.jsonl, line 2");
    let printed = desk.run("classify bad.jsonl --skip-bad --quiet");
    assert_eq!(column(&printed.rows(), "id"), ["bad.jsonl:1", "bad.jsonl:3"]);
    assert!(printed.notes.contains("line 2") && printed.notes.contains("skipped 1 record"), "{}", printed.notes);
}
