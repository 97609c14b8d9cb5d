//! Killing `add` and `fetch` at random moments, fifty times each.

use std::collections::BTreeSet;
use std::fs::File;
use std::time::Instant;

use latenta::Document;
use latenta::library::Filter;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::support::publisher::{Publisher, stories};
use crate::support::served::Running;
use crate::support::*;

const KILLS: usize = 50;

/// Kills `command` until it has died at work `KILLS` times. Each round, `prepare` offers new documents and gives
/// the ids of all so far; `acknowledged` gives the ids that a row of output vouches for.
fn survive(
    folder: &Folder,
    command: &str,
    mut prepare: impl FnMut(usize) -> BTreeSet<String>,
    acknowledged: impl Fn(usize, &Value) -> Vec<String>,
) {
    let stored = || {
        let db = rusqlite::Connection::open(folder.path("library.sqlite")).unwrap();
        let mut query = db.prepare("SELECT id FROM documents JOIN answers ON document = number").unwrap();
        BTreeSet::<String>::from_iter(query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap))
    };
    model().save(folder.model()).unwrap();
    prepare(0);
    let start = Instant::now();
    folder.run(command);
    let (mut span, mut random) = (start.elapsed(), rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(7));
    let (mut round, mut kills, mut midway) = (0, 0, 0);
    while kills < KILLS {
        round += 1;
        let offered = prepare(round);
        let mut child = Running::new(folder.command(command).stdout(File::create(folder.path("rows")).unwrap()));
        std::thread::sleep(span.mul_f64(random.r#gen()));
        let is_working = child.0.try_wait().unwrap().is_none();
        drop(child);
        let rows = std::fs::read_to_string(folder.path("rows")).unwrap();
        let vouched =
            BTreeSet::from_iter(rows.lines().flat_map(serde_json::from_str).flat_map(|row| acknowledged(round, &row)));
        assert!(vouched.is_subset(&stored()), "round {round} lost an acknowledged document");
        (kills, midway) = (kills + usize::from(is_working), midway + usize::from(is_working && !vouched.is_empty()));
        // Keeps the moments spread over the whole run, however busy the machine is.
        span = span.mul_f64(if is_working { 1.05 } else { 0.8 });

        folder.run(command);
        assert!(stored() == offered, "round {round} lost or duplicated a document");
    }
    assert!(midway > 0, "no kill fell between two commits");
    let db = rusqlite::Connection::open(folder.path("library.sqlite")).unwrap();
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    let (library, count) = (folder.library(), stored().len());
    assert_eq!(
        (library.overview().unwrap().documents as usize, library.list(&Filter::default()).unwrap().len()),
        (count, count)
    );
}

#[test]
fn a_killed_add_loses_and_duplicates_nothing() {
    let (folder, mut offered) = (Folder::new(), BTreeSet::new());
    let prepare = |round| {
        // Each file is a batch, and so a commit.
        for file in 0..6 {
            let documents =
                Vec::from_iter((0..40).map(|index| Document::new(format!("r{round}f{file}d{index}"), text(index))));
            folder.write_documents(&format!("in/{file}.jsonl"), &documents);
            offered.extend(documents.into_iter().map(|document| document.id));
        }
        offered.clone()
    };
    std::fs::create_dir(folder.path("in")).unwrap();
    survive(&folder, "library add in -q", prepare, |_, row| vec![row["id"].as_str().unwrap().into()]);
}

#[test]
fn a_killed_fetch_loses_and_duplicates_nothing() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let entries = |round: usize, feed: usize| (round * 6 + feed) * 10..(round * 6 + feed + 1) * 10;
    let id = |index| format!("urn:story:{index}");
    let prepare = |round| {
        let dated = |index| stories([index]).replace("</description>", &format!(" {index}</description>"));
        let urls = Vec::from_iter(
            (0..6).map(|feed| site.feed(&format!("/{feed}"), &entries(round, feed).map(dated).collect::<String>())),
        );
        folder.library().subscribe(&urls).unwrap();
        (0..entries(round, 5).end).map(id).collect()
    };
    let acknowledged = |round, row: &Value| {
        let feed = row["url"].as_str().unwrap().rsplit('/').next().unwrap().parse().unwrap();
        entries(round, feed).map(id).collect()
    };
    survive(&folder, "library fetch -q", prepare, acknowledged);
}
