use std::collections::BTreeMap;

use serde_json::json;

use super::*;

/// Rows of the two usual texts: so many on sport, on health and on nothing known, each with these other keys.
fn rows(counts: [usize; 3], keys: Value) -> Vec<Value> {
    let texts = [SPORT, HEALTH, "vrek zolpt"].into_iter().zip(counts).flat_map(|(text, count)| vec![text; count]);
    let row = |text: &str| {
        let mut row = keys.clone();
        row["text"] = text.into();
        row
    };
    texts.map(row).collect()
}

fn pick(row: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| row[key].clone()).collect()
}

#[test]
fn counts_shares_and_means_are_those_of_the_classified_rows() {
    let desk = Desk::new();
    desk.write("tickets.csv", fs::read(format!("{ROOT}/data/tickets.csv")).unwrap());
    desk.run("fit tickets.csv --topics 4 --subtopics 2");
    let classified = desk.run("classify tickets.csv --keep-fields --min-confidence 0.9").rows();
    for (level, id) in [("topics", "topic_id"), ("subtopics", "subtopic_id")] {
        let mut ratings = BTreeMap::<(String, String), Vec<f64>>::new();
        for row in &classified {
            let id = if row[id].is_null() { &row["topic_id"] } else { &row[id] };
            let key = (row["date"].as_str().unwrap()[..7].into(), id.to_string());
            ratings.entry(key).or_default().push(row["rating"].as_str().unwrap().parse().unwrap());
        }
        let found = desk
            .run(&format!("trends tickets.csv --by RATING --period month --level {level} --min-confidence 0.9"))
            .rows();
        for row in &found {
            let (month, rating) =
                (row["period"].as_str().unwrap(), row["group"].as_str().unwrap().parse::<f64>().unwrap());
            let with_rating = |ratings: &Vec<f64>| ratings.iter().filter(|&&other| other == rating).count();
            let own = ratings.get(&(month.into(), row["topic_id"].to_string())).cloned().unwrap_or_default();
            let total: usize = ratings.iter().filter(|(key, _)| key.0 == month).map(|(_, all)| with_rating(all)).sum();
            let (count, mean) = (with_rating(&own), own.iter().sum::<f64>() / own.len() as f64);
            let expected = json!([format!("{month}-01"), count, total, count as f64 / total as f64, mean]);
            assert_eq!(pick(row, "start count total share mean"), expected, "{row}");
        }
        assert_eq!(found.iter().map(|row| row["count"].as_u64().unwrap()).sum::<u64>(), classified.len() as u64);
    }
    let overview = desk.run("trends tickets.csv --format table").out;
    assert!(
        ["by month", "From 2025-05 to 2025-06", "rose", "Peaks"].iter().all(|part| overview.contains(part)),
        "{overview}"
    );
}

#[test]
fn a_new_subject_ranks_first_and_a_busy_week_is_no_change() {
    let desk = Desk::with_model();
    let weeks = [
        ([30, 30, 0], "2024-03-04"),
        ([120, 120, 0], "2024-03-17"),
        ([90, 110, 40], "2024-03-18"),
        ([1, 0, 0], "2024-03-25"),
    ];
    desk.write(
        "in.jsonl",
        to_json_lines(weeks.into_iter().flat_map(|(counts, date)| rows(counts, json!({"date": date})))),
    );
    let changes = desk.run("trends in.jsonl --period week --changes").rows();
    assert_eq!(
        pick(&changes[0], "from to topic change from_count to_count"),
        json!(["2024-W11", "2024-W12", null, "rose", 0, 40])
    );
    assert_eq!(column(&changes, "change"), ["rose", "fell", "steady"]);
    // SciPy's `false_discovery_control` of the three values of `fisher_exact`.
    for (change, expected) in changes.iter().zip([9.26631e-13, 0.0113344, 0.410935]) {
        assert!((change["p_value"].as_f64().unwrap() / expected - 1.0).abs() < 1e-5, "{change}");
    }
    let busy = desk.run("trends in.jsonl --period week --compare 2024-03-06 2024-W11").rows();
    assert!(
        busy.len() == 2
            && busy.iter().all(|row| pick(row, "from change p_value") == json!(["2024-W10", "steady", 1.0]))
    );
    let run = desk.run("trends in.jsonl --compare 2024-03-01..2024-03-17 2024-W12").rows();
    assert_eq!(run.iter().map(|row| row["from_count"].as_u64().unwrap()).sum::<u64>(), 300);
}

#[test]
fn documents_without_a_usable_date_are_counted_apart() {
    let desk = Desk::with_model();
    let dates = [json!("2024-01-31T23:30:00-02:00"), json!("2024-01-05"), json!("1970-01-01"), Value::Null];
    desk.write("in.jsonl", to_json_lines(dates.into_iter().flat_map(|date| rows([3, 0, 0], json!({"date": date})))));
    let printed = desk.run("trends in.jsonl --period month -q");
    let counted = printed.rows().into_iter().filter(|row| row["count"] != 0).map(|row| pick(&row, "period count"));
    assert_eq!(Value::from_iter(counted), json!([["2024-01", 3], ["2024-02", 3], [null, 6]]));
    assert!(
        printed.notes.contains("3 of 12 documents have no date")
            && printed.notes.contains("3 of 12 documents have a placeholder")
    );
}

#[test]
fn groups_are_compared_with_each_other_or_with_the_rest() {
    let desk = Desk::with_model();
    let groups = [
        ([20, 2, 0], json!(1)),
        ([10, 10, 0], json!(2.0)),
        ([2, 20, 0], json!("5")),
        ([1, 0, 0], json!("n/a")),
        ([1, 0, 0], Value::Null),
    ];
    desk.write(
        "in.jsonl",
        to_json_lines(groups.into_iter().flat_map(|(counts, stars)| rows(counts, json!({"review": {"stars": stars}})))),
    );
    let printed = desk.run("trends in.jsonl --by review.stars");
    let mut names = column(&printed.rows(), "group");
    names.dedup();
    assert!(json!(names) == json!(["1", "2", "5", "n/a", null]) && printed.notes.contains("1 cell(s)"), "{names:?}");
    let first = |options: &str| {
        let changes = desk.run(&format!("trends in.jsonl --by review.stars {options}")).rows();
        pick(changes.iter().find(|row| row["change"] == "rose").unwrap(), "from to from_count to_count")
    };
    assert_eq!(first("--changes"), json!(["the rest", "5", 12, 20]));
    assert_eq!(first("--compare 1..2 5"), json!(["1..2", "5", 12, 20]));
    assert_eq!(first("--compare 5 1"), json!(["5", "1", 2, 20]));
}

#[test]
fn amounts_are_cut_into_ranges_and_keep_their_exact_mean() {
    let desk = Desk::with_model();
    let prices = Vec::from_iter((0..12_000).map(|step| f64::from(step) * 0.25));
    desk.write("in.jsonl", to_json_lines(prices.iter().map(|price| json!({"text": "vrek", "price": price}))));
    let found = desk.run("trends in.jsonl --by price").rows();
    let found = found.iter().filter(|row| row["topic"].is_null()).map(|row| pick(row, "group count mean"));
    let names = ["under 600", "600 to under 1200", "1200 to under 1800", "1800 to under 2400", "2400 or more"];
    assert_eq!(Vec::from_iter(found), names.map(|name| json!([name, 2400, 1499.875])));
    desk.write("ids.jsonl", to_json_lines((0..10_001).map(|row| json!({"text": "vrek", "user": format!("u{row}")}))));
    desk.refuses("trends ids.jsonl --by user -o out.csv", "at most 10000 different values");
}

#[test]
fn a_library_is_counted_with_its_corrections() {
    let desk = Desk::with_model();
    let row = |id: u32| json!({"id": id, "text": format!("{SPORT} {id}"), "date": "2024-05-01", "desk": "north"});
    desk.write("in.jsonl", to_json_lines((1..=3).map(row)));
    desk.run("library add in.jsonl");
    assert_eq!(desk.run("trends library.sqlite --by desk").out, desk.run("trends in.jsonl --by desk").out);
    let health = desk.run(&format!("classify --text '{HEALTH}'")).row()["topic_id"].take();
    desk.run(&format!("library correct 2 {health}"));
    let counted = desk.run("trends library.sqlite").rows();
    assert_eq!(counted.iter().find(|row| row["topic_id"] == health).unwrap()["count"], 1);
}

#[test]
fn wrong_use_names_the_cause() {
    let desk = Desk::with_model();
    desk.write("in.csv", format!("date,shop,text\n2024-01-05,a,{SPORT}\n2024-02-05,b,{HEALTH}\n"));
    for (line, words) in [
        ("trends test.jsonl", "--date-field"),
        ("trends in.csv --by shops", "--by"),
        ("trends in.csv --period fortnight", "month"),
        ("trends in.csv --compare January February", "such as 2024,"),
        ("trends in.csv --compare 2023-12 2024-01", "dated from 2024-"),
        ("trends in.csv --compare 2024 2024-02", "don't overlap"),
        ("trends in.csv --by shop --compare a c", "such as a, b"),
        ("trends in.csv --period year --changes", "nothing to compare"),
        ("trends in.csv -o in.csv", "in.csv"),
        ("report in.csv --by shops", "check --by"),
        ("report test.jsonl --period week", "no document has a date"),
    ] {
        desk.refuses(line, words);
    }
}
