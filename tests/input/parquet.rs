use super::*;

fn table(name: &str, options: &InputOptions) -> Vec<Document> {
    let (documents, skips) = read_in(&cases().join("tables"), name, options).unwrap();
    assert_eq!(skips, [""; 0], "{name}");
    documents
}

#[test]
fn uuids_intervals_and_class_labels_read_as_their_writers_show_them() {
    assert_eq!(table("duck-uuid.parquet", &keeping())[0].id, "123e4567-e89b-12d3-a456-426614174000");
    assert_eq!(table("duck-interval.parquet", &keeping())[0].fields["x"], "P0M3DT0S");
    let labelled = table("hf-classlabel.parquet", &InputOptions::default());
    assert!(labelled.iter().map(|row| row.label.as_deref()).eq([Some("money"), Some("sport"), None]));
}

#[test]
fn partitions_are_columns_and_leftovers_are_not_read() {
    let labels = |options| Vec::from_iter(table("hive", &options).into_iter().filter_map(|row| row.label));
    let mut found =
        [labels(InputOptions::default()), labels(InputOptions { label_field: Some("year".into()), ..keeping() })];
    found.iter_mut().for_each(Vec::dedup);
    assert_eq!(found, [vec!["money", "sport", "money", "sport"], vec!["2023", "2024"]]);
    assert_eq!(table("hive", &keeping())[0].fields["year"], "2023");
    assert_eq!(table("spark", &keeping()).len(), table("spark/part-00000-a.c000.snappy.parquet", &keeping()).len());
}
