//! Words that say nothing about a topic.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Language;

/// In capitals these are names, not the stop words that they spell.
pub(super) const ACRONYMS: [&str; 5] = ["US", "IT", "WHO", "ER", "HMM"];

/// Function words, greetings, the verbs of reporting, contractions as people type them, and the remains of broken HTML
/// entities. The published English lists either keep "would" and "said" or drop "won", "fire", "system" and "bill".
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
    aint arent cant couldnt couldve didnt doesnt dont hadnt hasnt havent heres hes hows im isnt itll ive mustnt shes
    shouldnt shouldve thats theres theyd theyll theyre theyve wasnt werent weve whats wheres whos wont wouldnt wouldve
    yall youd youll youre youve dunno gimme gonna gotta kinda lemme sorta wanna
    ah eh er mm nah nope yep yup
    apos gt lt nbsp quot";

/// The sounds of hesitation that transcripts record, and that are words in none of the languages.
const HESITATIONS: &str = "
    aah ahh ahhh ehh ehm erm errm euh heu hm hmm hmmm huh mhm mhmm mmhm mmhmm mmm mmmm ohh ohhh ooh uh uhh uhhh uhhuh
    uhm um umm ummm äh ähm öh öhm мм ммм хм эм ээ эээ";

/// What is left of `_x000D_` and `_x000A_`, Excel's escapes for a line break, which many exports keep.
const EXCEL_ESCAPES: [&str; 2] = ["x000d", "x000a"];

/// Stems, as `korean::stem` leaves them. The published list has few of the commonest, and drops "child" and "arm".
const KOREAN: &str = "
    가 가장 각 같 거 거의 것 것들 것으로 것이다 게 결국 경우 고 곧 과 관련 관한 그 그것 그냥 그동안 그들 그래도 그래서 그러나 그런
    그런데 그럼 그렇 그리고 나 내 내가 너 너무 년 누구 는 다 다른 다만 다시 대한 대해 대해서 더 데 도 돼 됐 되 되고 된 된다 될 두
    뒤 들 등 등의 따라 따라서 따르면 따른 때 때문 또 또는 또한 라고 로 를 만 만큼 많 말했 매우 몇 모두 모든 못 무슨 무엇 물론 뭐 및
    바로 밝혔 보면 뿐 수 아니 아니다 아니라 아닌 아주 아직 안 않 약 어느 어디 어떤 어떻 언제 없 에 에서 여기 여러 역시 와 왜 우리 월
    위한 위해 위해서 으로 은 을 의 의해 이 이것 이날 이다 이런 이러 이렇 이미 이번 이어 이후 일 있 잘 저 저희 전 정도 정말 제 제가 조금
    좀 중 즉 지난 진짜 통해 특히 하 하고 하기 하는 하다 하며 하면 한 한다 한편 할 함께 합니다 해 해서 해야 해요 했 혹은 후";

/// Only function words. The published list also has syllables of common words, which cuts "nhà đầu tư" (investor) in two.
const VIETNAMESE: &str = "
    ai anh bà bị bởi các cái càng chỉ chiếc cho chưa chứ chúng còn có cô của cùng cũng cứ dù đã đang đây đấy để đến đều
    đó được gì hay hãy hoặc họ hơn khá khi không là lại lên luôn lúc mà mình mỗi một nào này nên nếu ngay nhau nhiều
    như nhưng những nó nói nữa ông ở phải qua ra rằng rất rồi sau sẽ tại theo thì tôi tới trên trong trước từ từng tuy
    và vào vẫn vậy về vì với vừa ấy";

/// Function words that NLTK's lists lack.
const MORE_RUSSIAN: &str = "
    будут ваш весь вся которая которого которое которой которые который которых моё мои наш наша наши оно очень пока
    поэтому просто своего своей свои своих свой такая также такие такое эта этим этих это";
const MORE_HEBREW: &str = "אותן אחד אחת אינה אינו בה בהם האם הזאת הזה היו הייתה זו כבר כדי לאחר מאוד ממנו עוד שלא שם";
const MORE_ARABIC: &str = "أنه أنها أيضا تكون تم جدا حول خلال ضمن عبر فقد فقط قال قالت قبل كان كانت كانوا لقد يكون";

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

/// The stop words of a language: our own list, or NLTK's short one where there is one, or else that of Stopwords ISO.
pub(super) fn of(language: Language) -> Vec<&'static str> {
    let published = |code| stop_words::lookup(code).unwrap_or_default().to_vec();
    match language.code() {
        "en" => ENGLISH.split_whitespace().collect(),
        "ko" => KOREAN.split_whitespace().collect(),
        "vi" => VIETNAMESE.split_whitespace().collect(),
        "ru" => MORE_RUSSIAN.split_whitespace().chain(published("ru")).collect(),
        "he" => MORE_HEBREW.split_whitespace().chain(published("he")).collect(),
        "ar" => MORE_ARABIC.split_whitespace().chain(published("ar")).collect(),
        "yi" => YIDDISH.split_whitespace().collect(),
        // Serbian is written in both alphabets, and in the Latin one shares its function words with Croatian.
        "sr" => SERBIAN.split_whitespace().chain(published("hr")).collect(),
        code => published(code),
    }
}

/// Stop words in every language. They are kept apart so that they tell nothing about a text's language.
pub(super) fn hesitations() -> impl Iterator<Item = &'static str> {
    HESITATIONS.split_whitespace().chain(EXCEL_ESCAPES)
}

/// Whether a syllable in lower case is a Vietnamese stop word.
pub(super) fn is_vietnamese(syllable: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VIETNAMESE.split_whitespace().collect());
    WORDS.contains(syllable)
}

/// Whether a word is too general to name a topic. English stop words are so in any corpus: they come with titles and quotes.
pub(crate) fn is_bland(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| [BLAND, ENGLISH].into_iter().flat_map(str::split_whitespace).collect());
    !ACRONYMS.contains(&word) && WORDS.contains(&*word.to_lowercase())
}
