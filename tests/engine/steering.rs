//! Categories, labels, subtopics, renaming and merging.

use latenta::{Category, ClassifyOptions, Document, Error, Model, Note};

use crate::support::*;

fn names(model: &Model) -> Vec<&str> {
    model.topics().iter().map(|topic| topic.name.as_str()).collect()
}

fn name_of<'m>(model: &'m Model, text: &str) -> Option<&'m str> {
    model.classify(text).unwrap().topic
}

#[test]
fn names_words_and_examples_mix_and_keep_their_order() {
    let file = "[yacht]\n[Food]\nwords = ['flour', 'rye']\n[games]\nexamples = ['the bishop took a pawn']";
    let model =
        Model::params().categories(Category::parse(file).unwrap()).fit(themes(&[CHESS, BAKING, SAILING], 30)).unwrap();
    assert_eq!(names(&model), ["yacht", "Food", "games"]);
    assert_eq!(["keel", "yeast", "gambit"].map(|text| name_of(&model, text).unwrap()), ["yacht", "Food", "games"]);
    assert!(model.topics().iter().all(|topic| topic.size == 30));
}

#[test]
fn further_topics_are_discovered_beside_the_categories() {
    let documents = themes(&[CHESS, BAKING, SAILING, GARDEN], 30);
    let model = Model::params()
        .categories(vec![Category::new("bread"), Category::new("chess")])
        .topics(4)
        .fit(&documents)
        .unwrap();
    assert_eq!((&names(&model)[..2], accuracy(&model, &documents)), (&["bread", "chess"][..], 1.0));
}

#[test]
fn a_category_that_matches_nothing_is_reported_and_stays_empty() {
    let weather = "rain frost cloud storm forecast drizzle thunder sleet gale fog";
    let categories = vec![
        Category::new("weather").with_words(["rain", "frost", "monsoon"]),
        Category::new("opera").with_words(["aria"]),
    ];
    let fitted = fitted(Model::params().categories(categories.clone()), &themes(&[weather, CHESS], 30));
    assert_eq!(
        Vec::from_iter(fitted.topics.iter().map(|topic| (&*topic.name, topic.size))),
        [("weather", 30), ("opera", 0)]
    );
    assert!(fitted.notes.contains(&Note::EmptyCategory("opera".into())));
    assert!(fitted.notes.contains(&Note::UnusedSeed { category: "weather".into(), seed: "monsoon".into() }));
    assert_eq!(name_of(&fitted.model, "bishop takes pawn"), None);

    let all_weather = Model::params().categories(categories.clone()).fit(theme(weather, 60)).unwrap();
    assert_eq!(all_weather.topics()[0].size, 60);
    assert!(matches!(Model::params().categories(categories).fit(theme(CHESS, 9)), Err(Error::NoCategoryMatches)));
}

#[test]
fn seeds_pass_stop_lists_and_frequency_bounds() {
    let mut documents = themes(&[CHESS, BAKING], 100);
    documents[0].text += " will";
    documents[150].text += " brioche";
    let model =
        Model::params().categories(vec![Category::new("will"), Category::new("brioche")]).fit(&documents).unwrap();
    assert_eq!([name_of(&model, "gambit"), name_of(&model, "yeast")], [Some("will"), Some("brioche")]);
}

#[test]
fn a_few_labels_name_and_steer_the_topics() {
    let (mut train, test) = news();
    train.iter_mut().skip(25).for_each(|document| document.label = None);
    let evaluation = Model::params().use_labels(true).fit(&train).unwrap().evaluate(&test).unwrap();
    assert_eq!(evaluation.forced.matching, latenta::evaluate::Matching::Name);
    assert!(evaluation.forced.macro_f1 > 0.85, "{}", evaluation.forced.macro_f1);
    assert!(matches!(Model::params().use_labels(true).fit(&train[25..]), Err(Error::NoLabels)));
}

#[test]
fn a_faulty_categories_file_names_its_fault() {
    let message = |file| Category::parse(file).unwrap_err().to_string();
    assert!(message("[a]\nseeds = ['x']").contains("unknown field `seeds`"));
    assert!(message("[a\n").contains("line 1") && message("").contains("there are none"));
}

#[test]
fn merged_topics_answer_as_one_with_their_summed_confidence() {
    let documents = themes(&[CHESS, BAKING, SAILING], 30);
    let mut model = fit(3, &documents);
    let [chess, sail, bread] = ["chess", "sail", "bread"].map(|text| topic_id(&model, text).unwrap());
    let before = model.probabilities(&["pawn keel"]).unwrap();
    model.merge(&[sail, chess]).unwrap();
    model.rename(chess, "Pastimes").unwrap();
    let model = Model::from_bytes(&model.to_bytes()).unwrap();
    let answer = model.classify("pawn keel").unwrap();
    assert_eq!((answer.topic, answer.topic_id, model.topic(sail).unwrap().size), (Some("Pastimes"), Some(sail), 60));
    assert!((answer.confidence - before[[0, chess as usize]] - before[[0, sail as usize]]).abs() < 1e-3);
    assert!(model.is_edited() && topic_id(&model, "bread") == Some(bread));

    let mut model = model;
    assert!(matches!(model.rename(bread, " pastimes"), Err(Error::NameTaken { .. })));
    assert!(matches!(model.merge(&[bread, 9]), Err(Error::UnknownTopic { id: 9, .. })));
    assert!(model.merge(&[sail, chess]).is_err());
}

#[test]
fn a_theme_cut_in_two_is_pointed_out() {
    let documents = themes(&[CHESS, BAKING, SAILING], 40);
    assert!(fit(3, &documents).lookalikes().is_empty());
    assert_eq!(fit(4, &documents).lookalikes().len(), 1);
}

/// Two broad themes, each of two narrow ones.
pub fn nested() -> Vec<Document> {
    let broad = |words: &str, narrow: [&str; 2]| {
        let documents = themes(&narrow, 40).into_iter().zip(theme(words, 80));
        documents
            .map(|(narrow, broad)| Document { text: format!("{} {}", narrow.text, broad.text), ..narrow })
            .collect::<Vec<_>>()
    };
    [
        broad("sport trophy champion coach fans victory season club", [FOOTBALL, SAILING]),
        broad("home kitchen family weekend house cosy table shed", [BAKING, GARDEN]),
    ]
    .concat()
}

#[test]
fn subtopics_divide_their_topic() {
    for count in [latenta::Count::Auto, 2.into()] {
        let model = Model::params().topics(2).subtopics(count).fit(nested()).unwrap();
        assert!(model.topics().iter().all(|topic| topic.subtopics.iter().map(|sub| sub.size).eq([40, 40])));
        let answers =
            model.classify_batch(&["coach striker goal", "coach yacht keel"], &ClassifyOptions::default()).unwrap();
        assert!(answers[0].topic_id == answers[1].topic_id && answers[0].subtopic_id != answers[1].subtopic_id);
        assert!(
            answers[0]
                .subtopic_confidence
                .is_some_and(|confidence| confidence > 0.6 && confidence <= answers[0].confidence)
        );
    }
}
