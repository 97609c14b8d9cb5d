//! A light stemmer for Korean, which Snowball lacks. It removes particles and verb endings, with no dictionary.

/// Particles that follow a noun of two syllables or more, longest first.
const PARTICLES: &str = "에서부터 으로부터 에서는 에서도 에서의 에게는 에게서 으로는 으로도 으로서 으로써 까지는 까지도 부터는 \
    보다는 이라고 이라는 입니다 이에요 이었다 에서 에게 한테 으로 까지 부터 보다 처럼 마다 조차 밖에 라고 라는 이나 이랑 이며 \
    이다 예요 에는 에도 로는 와의 과의 은 는 이 가 을 를 의 에 와 과 도 로 만 들";
/// Particles that follow only a final consonant, and those that follow only a vowel. This saves many nouns that
/// merely end like one, such as 전문가.
const AFTER_CONSONANT: [&str; 4] = ["은", "이", "을", "과"];
const AFTER_VOWEL: [&str; 4] = ["는", "가", "를", "와"];
/// The particles that are trusted after one syllable. Too many nouns of two syllables end like the others.
const AFTER_ONE_SYLLABLE: [&str; 7] = ["은", "는", "이", "을", "를", "에", "에서"];

/// The forms of 하다 and 되다, which make a verb of the noun before them.
const LIGHT_VERBS: &str = "하한할함합해했되된될됨됩돼됐";
/// The syllables of which the endings after those are made.
const ENDING_SYLLABLES: &str =
    "다고며면서지만는데던도록게기니까요네죠어었았였겠습세셨시십여야라려자나가을은를에으므로더든거군구";
/// The endings of other verbs and adjectives that no common noun has, longest first.
const VERB_ENDINGS: &str =
    "습니다 습니까 는데요 은데요 으니까 으면서 아요 어요 네요 군요 지요 는다 지만 는데 은데 으면 으며 아서 어서";
/// Syllables that only mark a tense.
const TENSES: &str = "았었였겠";

/// Unicode numbers each syllable so that its final consonant is the remainder by 28; see its section 3.12.
const FINALS: u32 = 28;
/// ㅆ, which ends only a verb's stem or tense.
const DOUBLE_S: u32 = 20;
/// ㄵ, ㄶ, ㅀ and ㅎ, which end the stems of verbs and adjectives and hardly any noun.
const VERB_FINALS: [u32; 4] = [5, 6, 15, 27];

pub(super) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// What is left when no ending can be removed. A noun that ends like a particle loses that syllable with or without a
/// real particle after it, so its forms still agree.
pub(super) fn stem(mut word: &str) -> &str {
    while let Some(shorter) = before_light_verb(word).or_else(|| verb_stem(word)).or_else(|| before_particle(word)) {
        word = shorter;
    }
    word
}

/// The noun in `word`, to show to people. A verb stays whole, since its stem is not a word.
pub(super) fn noun(word: &str) -> &str {
    before_light_verb(word).or_else(|| before_particle(word).filter(|_| verb_stem(word).is_none())).unwrap_or(word)
}

/// The number of a syllable's final consonant, which is 0 if it has none.
fn final_consonant(c: char) -> Option<u32> {
    is_hangul(c).then(|| (c as u32 - '가' as u32) % FINALS)
}

fn before_light_verb(word: &str) -> Option<&str> {
    let (at, verb) = word.char_indices().skip(2).find(|&(at, c)| {
        LIGHT_VERBS.contains(c) && word[at + c.len_utf8()..].chars().all(|c| ENDING_SYLLABLES.contains(c))
    })?;
    // 해 also ends nouns, as in 피해자, but not before these.
    let is_noun = verb == '해' && word[at + verb.len_utf8()..].starts_with(['자', '를', '가', '로', '는']);
    (!is_noun).then(|| &word[..at])
}

fn verb_stem(word: &str) -> Option<&str> {
    let ends_stem = |c| final_consonant(c).is_some_and(|last| last == DOUBLE_S || VERB_FINALS.contains(&last));
    let stem = match word.char_indices().find(|&(_, c)| ends_stem(c)) {
        Some((at, c)) if at > 0 && TENSES.contains(c) => &word[..at],
        Some((at, c)) => &word[..at + c.len_utf8()],
        None => VERB_ENDINGS.split(' ').find_map(|ending| word.strip_suffix(ending))?,
    };
    (!stem.is_empty() && stem.len() < word.len()).then_some(stem)
}

fn before_particle(word: &str) -> Option<&str> {
    PARTICLES.split(' ').find_map(|particle| {
        let noun = word.strip_suffix(particle)?;
        let agrees = match final_consonant(noun.chars().next_back()?) {
            Some(0) => !AFTER_CONSONANT.contains(&particle),
            Some(_) => !AFTER_VOWEL.contains(&particle),
            None => true,
        };
        (agrees && (noun.chars().nth(1).is_some() || AFTER_ONE_SYLLABLE.contains(&particle))).then_some(noun)
    })
}
