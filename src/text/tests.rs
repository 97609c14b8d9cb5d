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
        ["mail", "or", "see", "now"]
    );
    assert_eq!(words("联系a@example.org谢谢"), ["联系", "谢谢"]);
}

#[test]
fn addresses_need_no_scheme() {
    for address in [
        "www.shop.example.com/private?token=abc123",
        "(WWW.EXAMPLE.CO.UK/news/secret)",
        "docs.example.com/document/d/1AbC/edit",
        "example.org",
        "news.example.ac.uk",
        "short.example/x1y",
        "example.org?key=secret",
        "192.0.2.1:8080/admin?key=secret",
        "localhost:3000/secret",
        "name:secret@db.example/main",
        "mailto:first.last@example.org",
        "https://example.org/wiki/Москва",
        "@oak_and_ember",
        ".@ana@social.example",
    ] {
        assert_eq!(words(&format!("see {address} now")), ["see", "now"], "{address}");
        assert_eq!(excerpt(&format!("see {address} now")).replace(". ", ""), "see now", "{address}");
    }
    assert_eq!(
        words("Amazon.com uses asp.net, Node.js/Express and a.txt in the U.S./China.Then @ noon").join(" "),
        "Amazon com uses asp net Node js Express and a txt in the U.S China Then noon"
    );
}

#[test]
fn markup_is_not_words() {
    for marked in [
        r#"<div class="note">rye <span style="font-size:12px">loaf</span></div>"#,
        "<!DOCTYPE html><style>p > b { color: red }</style><!-- a <b>note</b> --><o:p>rye&nbsp;loaf</o:p>",
        "rye<br>loaf<img src=a.png><hr />",
        "&lt;p class=&quot;a&quot;&gt;rye&amp;nbsp;loaf&lt;/p&gt;",
        "[b]rye[/b] [url=x]loaf[/url]",
        "{color:#333}rye{color} !Screen Shot 1.png|thumbnail! loaf [^notes.txt] [~ana]",
        "rye ![a photo](/uploads/a.png) [image: logo.png] [cid:image001.png@01D] loaf <Media omitted>",
        "rye [inaudible 00:01:02] loaf [REDACTED]",
        "rye <PERSON> loaf [EMAIL_ADDRESS]",
        "1/3/24, 2:01\u{202f}PM - Ana Lind: rye loaf\n1/3/24, 2:02 PM - Ana Lind: <Medien ausgeschlossen>",
        "[03.01.24, 14:01:07] Ana: rye\n\u{200e}[03.01.24, 14:01:09] Ana: \u{200e}image omitted\n[14:02] <ana> loaf",
    ] {
        assert_eq!(words(marked), ["rye", "loaf"], "{marked}");
    }
    for prose in [
        "a List<String> in a <select>",
        "if a <b and c> d",
        "[music video] {a}",
        "9:00 - Talk: ovens",
        "this&that <!-- x",
    ] {
        assert_eq!(words(prose), Vec::from_iter(prose.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty())));
    }
    assert_eq!(excerpt("<div class=a>rye <b>loaf</b></div>"), "rye loaf");
    assert_eq!(
        excerpt("[14:02] Ana: is <b>rye</b> &amp; <a href=www.example.org> valid?"),
        "is <b>rye</b> &amp; <a href= > valid?"
    );
}

#[test]
fn entities_are_the_characters_that_they_stand_for() {
    let text = "AT&amp;T&#39;s caf&eacute; &#xC9;cole don&rsquo;t &quot;fish&quot; &amp; &#127838;";
    assert_eq!(excerpt(&format!("<p>{text}</p>")), "AT&T's café École don’t \"fish\" & 🍞");
    let terms = |text| Vec::from_iter(kept("en", text).into_iter().map(|word| analyzer("en").term(word)));
    assert_eq!(terms(text), terms("AT&T café école fish 🍞"));
}

#[test]
fn hashtags_are_divided_into_their_words() {
    assert_eq!(
        words("#ClimateChange#NASAMission #Euro2024 #iPhone #NFTs #5G #PS5 #rye_loaf C#").join(" "),
        "Climate Change NASA Mission Euro 2024 iPhone NFTs 5G PS5 rye loaf C#"
    );
}

#[test]
fn emoji_are_terms() {
    assert_eq!(kept("en", "yum🍞🍞 ⛰ 👩‍🍳🇳🇴🇸🇪 © ▪ →"), ["yum", "🍞", "🍞", "⛰", "👩‍🍳", "🇳🇴", "🇸🇪"]);
    assert!(same_term("en", "👍🏽", "👍") && same_term("en", "❤\u{fe0f}", "❤") && !same_term("en", "🍞", "🚲"));
}

#[test]
fn a_word_broken_at_the_end_of_a_line_is_whole() {
    for broken in ["punc-\nture", "punc- \r\n  ture", "punc\u{ad}\nture", "punc\u{2010}\nture"] {
        let text = format!("{broken} and some more words after it");
        assert_eq!(words(&text)[..2], [broken, "and"]);
        assert!(same_term("en", broken, "puncture"));
        assert_eq!(display_form(broken), "puncture");
    }
    assert!(same_term("ru", words("само-\nлёт")[0], "самолет"));
    assert_eq!(words("anti-\nWar x-\nray of-the-\nart").join(" "), "anti War x ray of the art");
}

#[test]
fn hesitations_contractions_and_redactions_are_no_terms() {
    let text =
        "Um, uh-huh, mhm,_x000D_ erm, Im gonna, dont, can´t, won`t, theyre XXXX on XX/XX/2019, xxxx1234: XXL Exxon ER";
    assert_eq!(kept("en", text), ["XXL", "Exxon", "ER"]);
    assert_eq!(kept("de", "äh, ähm, Brot"), ["Brot"]);
}

#[test]
fn particles_points_and_endings_make_no_new_term() {
    for (code, forms) in [
        ("he", "רופא הרופא והרופא לרופא כשהרופא רוֹפֵא"),
        ("he", "בנק הבנק בבנק מהבנק"),
        ("he", "מאמן המאמן ולמאמן"),
        ("he", "מנכ\"ל המנכ״ל"),
        ("ar", "علاج العلاج والعلاج بالعلاج للعلاج لعلاج عِلَاج عـلاج"),
        ("ar", "أرباح الأرباح والارباح"),
        ("ar", "مدرسة المدرسه وبالمدرسة"),
        ("ar", "وزير الوزير والوزير"),
        ("ko", "불편 불편합니다 불편해요 불편했어요 불편한 불편하지만 불편을"),
        ("ko", "좋아요 좋네요 좋습니다 좋았어요 좋은 좋다"),
        ("ko", "먹어요 먹습니다 먹었다 먹는다"),
        ("ko", "고양이 고양이가 고양이들은 고양이에게는"),
        ("ru", "самолёт самолет самолёты самоле\u{301}т"),
    ] {
        let (forms, analyzer) = (words(forms), analyzer(code));
        let term = analyzer.term(forms[0]).unwrap();
        for form in forms {
            assert_eq!(analyzer.term(form), Some(term), "{form}");
            assert_eq!(analyzer.term(&display_form(form)), Some(term), "{form} as shown");
        }
    }
    assert_eq!(["전문가", "전문가가", "주가", "좋아요"].map(display_form), ["전문가", "전문가", "주가", "좋아요"]);
    for (code, text) in
        [("ru", "всё её ещё"), ("ar", "ان الى وقد وعلى ايضا"), ("he", "וגם שהוא"), ("ko", "있습니다 때문에 같아요")]
    {
        assert_eq!(kept(code, text), [""; 0]);
    }
    assert_eq!(kept("vi", "của nhà đầu tư"), ["nhà", "đầu", "tư"]);
}

#[test]
fn a_capital_is_shown_only_if_it_occurs_in_mid_sentence() {
    let shown = |text: &str, word: &str| {
        let (mut tokens, analyzer) = (Vec::new(), analyzer("en"));
        tokenize(text, &mut tokens);
        tokens.retain(|token| analyzer.term(&text[token.span()]) == analyzer.term(word));
        shown_spelling(tokens.iter().map(|token| (&text[token.span()], 1, token.in_mid_sentence(text).into())))
    };
    assert_eq!(shown("Doctors agree. Doctors say: \"Doctors err\"\nDoctors ask a doctor", "doctor"), "doctors");
    assert_eq!(shown("Norway won. Fans in Norway sang", "norway"), "Norway");
    assert_eq!(shown("Why Rates Rise\nWhen Rates Fall\nBanks cut rates", "rate"), "rates");
    for name in ["NASA", "McLaren", "iPhone", "C++", "5G"] {
        assert_eq!(shown(name, name), name);
    }
}

#[test]
fn whole_words_are_told_from_their_parts() {
    let texts = ["Bệnh nhân mua cổ phiếu", "Giá cổ phiếu của bệnh viện tăng", "Bệnh nhân ho", "港口今天有大雾"];
    let bounds = WordBounds::new(&texts);
    let is_whole = |text: &str, part: &str| text.find(part).is_some_and(|at| bounds.in_text(text)(at..at + part.len()));
    assert!(["Bệnh nhân", "mua", "cổ phiếu", "mua cổ phiếu"].iter().all(|part| is_whole(texts[0], part)));
    assert!(!["Bệnh", "nhân", "nhân mua", "phiếu"].iter().any(|part| is_whole(texts[0], part)));
    assert!(is_whole(texts[3], "港口") && !is_whole(texts[3], "口今"));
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
fn each_script_is_cut_by_its_own_rules() {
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
    fn plain_text_splits_where_the_standard_library_does(text in "([a-zA-Z0-9é]{1,40}([ ,;\n]{1,3}|-)){0,30}[a-z]{0,3}") {
        let expected: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        prop_assert_eq!(words(&text), expected);
    }

    #[test]
    fn any_text_gives_tokens_that_hash_as_their_spelling(text in "(\\PC|[a-cCnt'’+#&.@<>/:;!|=\"\\[\\]{}1 \n\u{301}港ดー🍞א해-]|&lt;|&gt;|&#233;|&amp;|</b>|<style>|<!--|www|\\.png|\\.com|\n\\[1:1\\] ){0,200}") {
        let (mut tokens, analyzer) = (Vec::new(), analyzer("en"));
        tokenize(&text, &mut tokens);
        for token in tokens {
            prop_assert_eq!(token.key, key_of(text[token.span()].as_bytes()));
            analyzer.term(&text[token.span()]);
        }
        prop_assert!(excerpt(&text).chars().count() <= 201);
    }
}
