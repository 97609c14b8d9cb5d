use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn words(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    tokenize(text, &mut tokens);
    tokens.iter().map(|token| &text[token.span()]).collect()
}

fn analyzer(code: &str) -> Analyzer {
    Analyzer::new(&[code.parse().unwrap()], &[], &[])
}

fn kept<'a>(code: &str, text: &'a str) -> Vec<&'a str> {
    let analyzer = analyzer(code);
    words(text).into_iter().filter(|word| analyzer.term(word).is_some()).collect()
}

fn same_term(code: &str, a: &str, b: &str) -> bool {
    let analyzer = analyzer(code);
    analyzer.term(a).is_some() && analyzer.term(a) == analyzer.term(b)
}

#[test]
fn names_with_digits_signs_and_capitals_are_terms() {
    let text = "We don't use 5G, a 401k, C++, C# or AT&T in the U.S. in 2024, but US IT tells us it won’t.";
    assert_eq!(kept("en", text), ["use", "5G", "401k", "C++", "C#", "AT&T", "U.S", "US", "IT", "tells"]);
    assert!(same_term("en", "U.S", "US"));
}

#[test]
fn the_stop_list_keeps_ordinary_nouns() {
    let text = "solar system forest fire water bill computer won";
    assert_eq!(kept("en", text), words(text));
}

#[test]
fn addresses_are_not_words() {
    assert_eq!(
        words("mail jo.ß+x@post.example.org or see https://example.org/a?b=c now @noon"),
        ["mail", "or", "see", "now", "noon"]
    );
    assert_eq!(words("联系a@example.org谢谢"), ["联系", "谢谢"]);
}

#[test]
fn quoted_lines_are_marked() {
    let mut tokens = Vec::new();
    tokenize("own > own\n> quoted a@example.org > quoted\nown\n  >> quoted\n--Original Message--", &mut tokens);
    assert_eq!(
        Vec::from_iter(tokens.iter().map(|token| token.quoted)),
        [false, false, true, true, false, true, true, true]
    );
}

#[test]
fn each_script_is_cut_by_its_own_habits() {
    assert_eq!(words("港口今天有大雾"), ["港口", "口今", "今天", "天有", "有大", "大雾"]);
    assert_eq!(words("東京のコンピューターを買った"), ["東京", "コンピューター", "買"]);
    assert_eq!(words("किसान खेत में हैं।"), ["किसान", "खेत", "में", "हैं"]);
    assert_eq!(words("ฉันชอบฟุตบอล"), ["ฉัน", "ชอบ", "ฟุตบอล"]);
    assert!(same_term("ko", "학교에서", "학교는") && same_term("ko", "골이", "골을") && !same_term("ko", "마을", "마"));
}

#[test]
fn forms_of_a_word_are_one_term() {
    assert!(same_term("en", "Batteries", "battery"));
    assert!(same_term("fr", "cafe\u{301}", "CAFÉ"));
    assert!(same_term("de", "Häu\u{ad}ser", "Haus"));
    assert!(same_term("tr", "IŞIK", "ışık") && same_term("tr", "İSTANBUL", "istanbul"));
    assert!(same_term("en", "ﬁnance", "finance"));
}

#[test]
fn every_snowball_language_has_stop_words() {
    let variants = ["porter", "lovins", "dutch_porter", "earlymodernenglish"];
    for algorithm in frostem::Algorithm::all().iter().filter(|algorithm| !variants.contains(&algorithm.name())) {
        let language: Language = algorithm.name().parse().unwrap();
        assert_eq!(language.stemmer().map(frostem::Stemmer::algorithm), Some(*algorithm));
        assert!(stop_words::of(language).len() > 25, "{language}");
    }
    assert_eq!("pt-BR".parse::<Language>().unwrap().code(), "pt");
    assert!("klingon".parse::<Language>().unwrap_err().to_string().contains("one of af, ar"));
}

#[test]
fn languages_are_detected_alone_and_mixed() {
    let codes = |texts: &[&str]| Vec::from_iter(detect(texts).iter().map(|(language, _)| language.to_string()));
    let english = ["The council has voted to close the old bridge", "It is the best harvest that the valley has had"];
    let german =
        ["Der Rat hat die alte Brücke für den Verkehr gesperrt", "Es ist die beste Ernte, die das Tal je hatte"];
    assert_eq!(codes(&english), ["en"]);
    assert_eq!(codes(&german), ["de"]);
    assert_eq!(codes(&[english, english, german].concat()), ["en", "de"]);
    assert_eq!(codes(&["El ayuntamiento ha cerrado el puente por las obras de la avenida"]), ["es"]);
    assert_eq!(codes(&["Совет решил, что мост будет закрыт на время ремонта и не откроется до весны"]), ["ru"]);
    assert_eq!(codes(&["港口今天有大雾"]), ["zh"]);
    assert_eq!(codes(&["tea kettle", "bicycle chain"]), ["en"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn plain_text_splits_where_the_standard_library_does(text in "([a-zA-Z0-9é]{1,40}[ ,;\n-]{1,3}){0,30}[a-z]{0,3}") {
        let expected: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        prop_assert_eq!(words(&text), expected);
    }

    #[test]
    fn any_text_gives_tokens_that_hash_as_their_spelling(text in "(\\PC|[a-cCnt'’+#&.@>/: \n\u{301}港ดー]){0,200}") {
        let (mut tokens, analyzer) = (Vec::new(), analyzer("en"));
        tokenize(&text, &mut tokens);
        for token in tokens {
            prop_assert_eq!(token.key, key_of(text[token.span()].as_bytes()));
            analyzer.term(&text[token.span()]);
        }
        prop_assert!(excerpt(&text).chars().count() <= 201);
    }
}
