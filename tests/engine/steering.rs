//! Categories and subtopics.

use latenta::{Category, ClassifyOptions, Model, Note};

use crate::support::*;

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
    let no_weather = Model::params().categories(categories).fit(theme(CHESS, 9)).unwrap();
    assert_eq!(
        ["monsoon", "aria", "gambit"].map(|text| name_of(&no_weather, text)),
        [Some("weather"), Some("opera"), None]
    );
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
fn a_faulty_categories_file_names_its_fault() {
    let message = |file| Category::parse(file).unwrap_err().to_string();
    assert!(message("[a]\nseeds = ['x']").contains("unknown field `seeds`"));
    assert!(message("[a\n").contains("line 1") && message("").contains("there are none"));
}

#[test]
fn subtopics_divide_their_topic() {
    for count in [latenta::Subtopics::Auto, 2.into()] {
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

#[test]
fn a_given_count_or_categories_give_no_subtopics_unless_asked() {
    let categories = vec![Category::new("sport"), Category::new("home")];
    for params in [
        Model::params().topics(2),
        Model::params().categories(categories),
        Model::params().subtopics(latenta::Subtopics::None),
    ] {
        assert!(!params.fit(nested()).unwrap().has_subtopics());
    }
}

#[test]
fn the_built_in_sections_sort_news_with_no_documents() {
    let model = Model::params().categories(Category::read("news").unwrap()).fit([""; 0]).unwrap();
    assert_eq!(names(&model), ["World", "Politics", "Business", "Technology", "Science", "Health", "Sport", "Culture"]);
    let test = news().1;
    let answers = model.classify_batch(&test, &FORCED).unwrap();
    let right = test
        .iter()
        .zip(answers)
        .filter(|(document, answer)| document.label == answer.topic.map(str::to_lowercase))
        .count();
    assert!(right >= 50, "{right} of 60");
    assert_eq!(name_of(&model, "Please remember to water my ferns"), None);
}

#[test]
fn the_built_in_sections_refuse_another_language() {
    let texts = include_str!("../text/cases/german_few.txt").lines();
    let error = Model::params().categories(Category::read("news").unwrap()).fit(texts).unwrap_err();
    assert!(error.to_string().contains("multilingual"), "{error}");
}

#[test]
fn an_empty_category_does_not_use_up_a_topic() {
    let documents = themes(&[CHESS, BAKING, SAILING], 30);
    let model = Model::params()
        .categories(vec![Category::new("chess"), Category::new("opera")])
        .topics(3)
        .fit(&documents)
        .unwrap();
    assert_eq!(Vec::from_iter(model.topics().iter().map(|topic| topic.size)), [30, 0, 30, 30]);
}

#[test]
fn seeds_too_thin_to_place_a_category_are_named_and_lower_its_confidence() {
    let categories = ["sport", "business", "health", "technology", "politics"].map(Category::new).to_vec();
    let (train, test) = news();
    let fitted = fitted(Model::params().categories(categories), &train);
    let thin = |note: &Note| {
        if let Note::ThinSeeds { category, words } = note { Some((category.clone(), words.len())) } else { None }
    };
    let thin = Vec::from_iter(fitted.notes.iter().filter_map(thin));
    assert!(!thin.is_empty() && thin.iter().all(|(_, words)| *words > 0), "{:?}", fitted.notes);
    let answers = fitted.model.classify_batch(&test, &FORCED).unwrap();
    assert!(answers.iter().filter(|answer| answer.topic == Some(&thin[0].0)).all(|answer| answer.confidence < 0.65));
}
