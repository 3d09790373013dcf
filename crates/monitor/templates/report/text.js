// The form in which terms and articles are compared. It follows the tokens and the `Haystack` of webmine-text,
// whose folding table the page carries.
const FOLDED_FORMS = [...about.folding.to];
const FOLDED = new Map([...about.folding.from].map((c, at) => [c, FOLDED_FORMS[at]]));
const FOLDABLE = new RegExp(`[${about.folding.from}]`, "gu");
const fold = text => text.replace(FOLDABLE, c => FOLDED.get(c));

const HAN = String.raw`[\u3400-\u9fff々〇\u3041-\u3096\u30a1-\u30faー\uf900-\ufaff\u{20000}-\u{323af}]`;
const BLANK = String.raw`[\s\p{Cc}\u200b-\u200f\u2060]`;
const LETTER = String.raw`(?:(?![\u2000-\u2bff\u3000-\u9fff]|${HAN})[\p{Alphabetic}\p{N}\u0300-\u036f\xad])`;
const DIGIT = "[0-9０-９]";
const POSSESSIVE = `['’‘][sS](?!${LETTER})`;
// What may stand inside a word: 5.2, 1,000, don't, AT&T.
const JOINT = `(?<=${DIGIT})(?:[.．](?=${DIGIT})|,(?=${DIGIT}{3}(?!${DIGIT})))|(?!${POSSESSIVE})['＇‘’『』]|[&＆]`;
const WORD = String.raw`(?:[A-Za-z]\.){2,}|${LETTER}+(?:(?:${JOINT})${LETTER}+)*|(?<=${LETTER})${POSSESSIVE}`;
const TOKEN = new RegExp(`(${HAN}+)|(${WORD})|(?!${BLANK})[^]`, "gu");
const HAS_HAN = new RegExp(HAN, "u");

// Stands on both sides of each word and number, so that matching is a search for a substring.
const EDGE = "\x01";
const COUNTED_WORD = new RegExp(`${EDGE}[^${EDGE}]+${EDGE}?|${HAN}`, "gu");

// Folds a text and marks its words' edges. Spaces and hyphens are dropped, but still part two runs of ideographs.
// `spans`, if given, is filled with the part of the text that each character of the result came from.
function normalize(text, spans) {
  const folded = fold(text);
  let normal = "";
  let hanEnd = null;
  function append(piece, start, end) {
    normal += piece;
    for (let at = 0; spans && at < piece.length; at++) {
      spans.push(end == null ? { start: start + at, end: start + at + 1 } : { start, end });
    }
  }
  for (const { 0: token, 1: han, 2: word, index: start } of text.matchAll(TOKEN)) {
    const end = start + token.length;
    const piece = folded.slice(start, end);
    if (piece == "-") continue;
    if (han && hanEnd != null && /[\p{White_Space}-]/u.test(folded.slice(hanEnd, start))) append(" ", start, start);
    if (word) append(EDGE + piece + EDGE, start, end);
    else append(piece, start);
    hanEnd = han ? end : null;
  }
  return normal;
}

// How many words, numbers and ideographs start in a part of a normalized text.
function wordsBetween(normal, start, end) {
  return [...normal.slice(0, end).matchAll(COUNTED_WORD)].filter(word => word.index >= start).length;
}
