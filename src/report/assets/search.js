// Matches words as the model does: without case or accents, and in any inflection that it reads as the same term.
const MAX_ENDING = 3, MIN_STEM = 4;
// Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points.
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]/g, "").toLowerCase();
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}/gu) ?? [];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

// Each word on the page with its forms. Made at the first search, along with the words of each document and topic.
let vocabulary = null;
function index() {
  vocabulary = new Map();
  const add = (item, text) => {
    item.searched = wordsOf(text);
    for (const word of item.searched) vocabulary.set(word, [word]);
  };
  for (const dot of dots) add(dot, `${excerpt(dot)} ${dot.words}`);
  for (const topic of topics.values()) add(topic, topic.name);
  for (const forms of data.forms.map(wordsOf)) {
    for (const word of forms) vocabulary.set(word, [...(vocabulary.get(word) ?? []), ...forms]);
  }
}

// The words on the page that a typed word stands for.
function formsOf(typed) {
  const known = [...vocabulary.keys()], withForms = (words) => words.flatMap((word) => vocabulary.get(word));
  if (UNSPACED.test(typed)) return withForms(known.filter((word) => word.includes(typed)));
  if (vocabulary.has(typed)) return vocabulary.get(typed);
  // It is still being typed, or else it is an inflection that no document has: take the words nearest to its stem.
  let found = known.filter((word) => word.startsWith(typed));
  for (let cut = 1; !found.length && cut <= MAX_ENDING && typed.length - cut >= MIN_STEM && !/\d/.test(typed); cut++) {
    const stem = typed.slice(0, -cut);
    found = vocabulary.has(stem) ? [stem] : known.filter((word) => word.startsWith(stem) && word.length === stem.length + 1);
  }
  return withForms(found);
}

// A test of whether a document or topic has every word of the query; null for an empty query.
function matcher(query) {
  if (!query.trim()) return null;
  if (!vocabulary) index();
  const wanted = wordsOf(query).map((word) => new Set(formsOf(word))), whole = fold(query.trim());
  const hasId = ({ id }) => typeof id === "string" && (/\d/.test(whole) ? fold(id).includes(whole) : fold(id) === whole);
  const hasWords = (item) => wanted.length > 0 && wanted.every((forms) => item.searched.some((word) => forms.has(word)));
  return (item) => hasWords(item) || hasId(item);
}
