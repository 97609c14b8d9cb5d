use super::*;

#[test]
fn the_commands_of_the_guide_run() {
    let desk = Desk::new();
    std::os::unix::fs::symlink(format!("{ROOT}/data"), desk.path("data")).unwrap();
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let guide = fs::read_to_string(format!("{ROOT}/docs/guide.md")).unwrap();
    let commands: Vec<_> = guide.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let output = Command::new("sh").args(["-c", command]).env("PATH", &path).current_dir(&desk.0).output().unwrap();
        assert!(!Printed::of(output).notes.contains("error"), "{command}");
    }
}
