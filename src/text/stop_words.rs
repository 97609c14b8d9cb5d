//! Words that say nothing about a topic.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Language;

/// Function words, greetings, the verbs of reporting and stray HTML entities. The published English lists either keep "would"
/// and "said" or drop "won", "fire", "system" and "bill".
const ENGLISH: &str = "
    about above across actually after again against ago all almost along already also although always am among an and
    another any anybody anyone anything anyway anywhere are around as at be became because become becomes been before
    being below besides between both but by came can cannot come comes could dear did do does doing done during each eg
    either else enough especially etc even ever every everybody everyone everything few for from further get gets
    getting go goes going gone got had has have having he hello hence her here hers herself hey hi him himself his how
    however ie if in indeed instead into is it its itself just least less let ll many may maybe me meanwhile might mine
    more moreover most mostly mr mrs ms much must my myself na neither never nevertheless no nobody none nor not nothing
    now of off often oh ok okay on once one ones only onto or other others otherwise ought our ours ourselves out over
    own per perhaps please quite rather re really regards said same say saying says several shall she should since so
    some somebody somehow someone something sometimes somewhere still such than thank thanks that the their theirs them
    themselves then there therefore these they this those though through throughout thus to told too toward towards
    under unless until up upon us ve very via was we well went were what whatever when whenever where whereas whether
    which while who whoever whom whose why will with within without would writes wrote www yeah yes yet you your yours
    yourself yourselves
    apos gt lt nbsp quot";

const SERBIAN: &str = "
    али ако без би био била било бити ван ваш већ где да до док за зато из или им их је јер још кад када као како код
    која које који кроз ли ме ми мој му на над нас наш не него није ни од око он она оне они оно ова ово овај па по под
    пре при са сам само све свој се си смо сте су та тај те ти то ту ће ћемо уз што шта";

const YIDDISH: &str = "
    און די דער דאָס דאס דעם אין איז פֿון פון צו מיט ניט נישט אויף ער זי עס זיי מיר איך דו איר זיך אַז אז אַן וואָס וואס ווי
    האָט האט האָבן האבן זײַן זיין זענען געווען פֿאַר פאר אָבער אבער אויך נאָך נאך בײַ ביי וועט ווען אָדער אדער שוין נאָר";

/// Words that help to sort a text, yet tell a reader nothing in a topic's name.
const BLAND: &str = "
    according added article back best better big day days due eight first five four give given good great help know
    last like look looking lot made make makes making month months need needs new next nine people possible put right
    second see seven show six take takes ten thing things think third three time times today try trying two use used
    using want way ways week weeks work year years yesterday monday tuesday wednesday thursday friday saturday sunday";

/// The stop words of a language: NLTK's short list where there is one, else that of Stopwords ISO.
pub(super) fn of(language: Language) -> Vec<&'static str> {
    let published = |code| stop_words::lookup(code).unwrap_or_default().to_vec();
    match language.code() {
        "en" => ENGLISH.split_whitespace().collect(),
        "yi" => YIDDISH.split_whitespace().collect(),
        // Serbian is written in both alphabets, and in the Latin one shares its function words with Croatian.
        "sr" => SERBIAN.split_whitespace().chain(published("hr")).collect(),
        code => published(code),
    }
}

/// Whether a word is too general to name a topic. English stop words are so in any corpus: they come with titles and quotes.
pub(crate) fn is_bland(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| [BLAND, ENGLISH].into_iter().flat_map(str::split_whitespace).collect());
    !super::analyzer::ACRONYMS.contains(&word) && WORDS.contains(&*word.to_lowercase())
}
