//! Stories, from the library and from the command line. The headlines are model-written.

#![cfg(feature = "cli")]

use assert_cmd::Command;
use jiff::{SignedDuration, Timestamp};
use latenta::Document;
use latenta::stories::Stories;
use rand::{Rng, SeedableRng};

const NEWS: [(&str, u64); 9] = [
    ("Storm closes the harbour bridge", 0),
    ("Central bank raises interest rates again", 1),
    ("Harbour bridge shut as storm arrives", 0),
    ("River bank collapses near school", 2),
    ("Interest rates raised to a ten-year high", 1),
    ("Novelist wins a prize for her debut", 3),
    ("Drivers stranded after storm shuts bridge", 0),
    ("", 4),
    ("", 5),
];

fn dated(text: &str, hours: i64) -> Document {
    Document { date: Some(Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hours)), ..Document::new("", text) }
}

fn group(documents: impl IntoIterator<Item = Document>) -> Vec<u64> {
    let mut stories = Stories::new();
    documents.into_iter().for_each(|document| stories.add(&document));
    stories.finish()
}

/// Reports that each take six of their event's eight words and three common ones, with the event's number.
fn invented(events: u64) -> Vec<(Document, u64)> {
    let mut random = rand_xoshiro::Xoshiro256Plus::seed_from_u64(1);
    let mut reports = Vec::new();
    for event in 0..events {
        for report in 0..[1, 1, 2, 1, 5, 1, 1, 30][event as usize % 8] {
            let own = rand::seq::index::sample(&mut random, 8, 6).into_iter().map(|word| format!("e{event}w{word}"));
            let words = Vec::from_iter(own.chain((0..3).map(|_| format!("common{}", random.gen_range(0..40)))));
            reports.push((dated(&words.join(" "), event as i64 + report), event));
        }
    }
    reports
}

#[test]
fn reports_of_one_event_share_a_story_and_one_common_word_is_not_enough() {
    assert_eq!(group(NEWS.map(|(text, _)| Document::new("", text))), NEWS.map(|(_, story)| story));
    assert_eq!(group([]), [0; 0]);
}

#[test]
fn dates_keep_repeated_events_apart() {
    let text = NEWS[0].0;
    assert_eq!(group([dated(text, 0), dated(text, 24 * 7), dated(text, 20), dated(text, 24 * 8)]), [0, 1, 0, 1]);
    assert_eq!(group([dated(text, 0), Document::new("", text)]), [0, 0]);
    let extremes = [Timestamp::MIN, Timestamp::MAX].map(|date| Document { date: Some(date), ..dated(text, 0) });
    assert_eq!(group(extremes), [0, 1]);
}

#[test]
fn a_phrase_that_recurs_for_weeks_joins_nothing() {
    let fixture = |number: i64| {
        let text = format!("Home{number} v Away{number}: follow live text updates and radio commentary");
        dated(&text, 24 * (number / 2))
    };
    let others = (0..600).map(|number| dated(&format!("item{number}"), number));
    assert_eq!(group((0..40).map(fixture).chain(others)), Vec::from_iter(0..640));
    assert_eq!(group([fixture(0), fixture(0)]), [0, 0]);
}

#[test]
fn many_copies_of_two_wordings_are_one_story() {
    let ids = group([NEWS[0].0, NEWS[2].0, NEWS[1].0].iter().cycle().take(3000).map(|&text| Document::new("", text)));
    assert_eq!(ids, [0, 0, 1].repeat(1000));
}

#[test]
fn invented_events_are_found_on_any_number_of_threads() {
    let (documents, events): (Vec<_>, Vec<_>) = invented(2000).into_iter().unzip();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| group(documents.clone())) == events, "{threads} threads");
    }
}

#[test]
fn documents_that_arrive_in_batches_get_the_same_stories() {
    let reports = invented(80);
    let mut ids = Vec::new();
    for batch in reports.chunks(50) {
        let mut stories = Stories::new();
        reports.iter().zip(&ids).for_each(|((document, _), &id)| stories.add_assigned(document, id));
        batch.iter().for_each(|(document, _)| stories.add(document));
        ids.extend(stories.finish());
    }
    assert_eq!(ids, Vec::from_iter(reports.iter().map(|&(_, event)| event)));
}

#[test]
fn assigned_stories_never_merge_and_new_ids_are_unused() {
    for (first_id, expected) in [(0, 8), (100, 100)] {
        let mut stories = Stories::new().first_id(first_id);
        stories.add_assigned(&dated(NEWS[0].0, 0), 7);
        stories.add_assigned(&dated(NEWS[2].0, 0), 3);
        [2, 5, 0].into_iter().for_each(|index| stories.add(&dated(NEWS[index].0, 1)));
        assert_eq!(stories.finish(), [3, expected, 7]);
    }
}

#[test]
fn the_command_writes_a_row_for_each_document_or_a_list_to_read() {
    let run = |format| {
        let input = "id,text,date\na,Storm closes the bridge,2030-05-01\nb,Bakers win a prize,2030-05-01\n\
                     c,Bridge closed by storm,2030-05-02\nd,Bridge closed by storm,2030-09-01\n";
        let mut command = Command::new(env!("CARGO_BIN_EXE_latenta"));
        command.args(["stories", "--input-format", "csv", "--format", format]).write_stdin(input);
        String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
    };
    assert_eq!(Vec::from_iter(run("csv").lines()), ["id,story_id,story_size", "a,0,2", "b,1,1", "c,0,2", "d,2,1"]);
    assert_eq!(
        run("table"),
        "Story 0: 2 documents\n  2030-05-01  Storm closes the bridge\n  2030-05-02  Bridge closed by storm\n\n"
    );
}
