//! Reading a closed library needs no writing.
#![cfg(unix)]

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

use crate::support::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_latenta");

/// Closed libraries of both formats, each with its number of documents.
fn libraries() -> [(Folder, usize); 2] {
    [(Folder::stocked(30).0, 30), (Folder::released(), 15)]
}

fn check_reading(count: usize, run: impl Fn(&str) -> Output) {
    for (command, rows) in [("library list", count), ("library export", count), ("library similar @1 --top 2", 2)] {
        let output = run(command);
        assert!(output.status.success(), "{command}: {output:?}");
        assert_eq!(output.stdout.iter().filter(|&&byte| byte == b'\n').count(), rows, "{command}");
    }
    let output = run("fit library.sqlite --topics 2 -o /dev/null");
    assert!(output.status.success(), "{output:?}");
    let output = run("library correct @1 uncategorised");
    assert!(String::from_utf8_lossy(&output.stderr).contains("error: the library can't be written"), "{output:?}");
}

#[test]
fn a_library_in_a_read_only_folder_is_listed_exported_and_fitted_on() {
    // Permissions don't bind root, so then another user runs the program, from where that user can reach it.
    let tools = Folder::new();
    std::fs::hard_link(PROGRAM, tools.path("latenta"))
        .or_else(|_| std::fs::copy(PROGRAM, tools.path("latenta")).map(drop))
        .unwrap();
    set_permissions(tools.path(""), Permissions::from_mode(0o755)).unwrap();
    for (folder, count) in libraries() {
        let before = std::fs::read(folder.path("library.sqlite")).unwrap();
        set_permissions(folder.path(""), Permissions::from_mode(0o555)).unwrap();
        let run = |arguments: &str| {
            let mut command = Command::new(tools.path("latenta"));
            if tools.path("").metadata().unwrap().uid() == 0 {
                command.uid(65534);
            }
            command.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap()
        };
        check_reading(count, run);
        set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
        assert!(before == std::fs::read(folder.path("library.sqlite")).unwrap());
    }
}

/// A limit of no bytes on files fails every write, as a full disk does.
#[test]
fn so_is_one_on_a_full_disk_even_if_its_model_has_changed() {
    for (folder, count) in libraries() {
        unrelated_model().save(folder.model()).unwrap();
        check_reading(count, |arguments| {
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
            Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path("")).output().unwrap()
        });
    }
}
