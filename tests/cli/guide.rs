use super::*;

/// Whether `printed` is what the guide `shows`, where `…` stands for any text. Figures with decimals are left out, since
/// they can differ in the last place between processors, and so is the spacing of columns.
fn matches(shown: &str, printed: &str) -> bool {
    let plain = |text: &str| {
        let has_decimals =
            |word: &&str| word.split('.').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        let words =
            text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty() && !has_decimals(word));
        Vec::from_iter(words).join(" ")
    };
    let (shown, printed) = (plain(shown), plain(printed));
    let mut parts = shown.split('…').map(str::trim);
    let rest = parts.next().and_then(|first| printed.strip_prefix(first));
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with('…'))
}

#[test]
fn the_commands_of_the_guide_print_what_it_shows() {
    let desk = Desk::new();
    std::os::unix::fs::symlink(format!("{ROOT}/data"), desk.path("data")).unwrap();
    let guide = fs::read_to_string(format!("{ROOT}/docs/guide.md")).unwrap();
    let blocks = guide.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ ").skip(1)));
    assert!(steps.len() > 20 && !matches("a … c", "a b d"));
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        // A terminal gets tables, and a pipe or a file its own format.
        let format = if command.contains(" | cat") || command.contains(" -o ") && !command.contains(" fit ") {
            ""
        } else {
            "--format table"
        };
        let script = format!("latenta() {{ '{PROGRAM}' \"$@\" {format}; }}; exec 2>&1; {command}");
        let printed = Printed::of(Command::new("sh").args(["-c", &script]).current_dir(&desk.0).output().unwrap()).out;
        assert!(matches(shown, &printed), "$ {command}\n{printed}");
    }
}
