// Matches a parsed query against what the page has of an article, and finds the hits to highlight.

// The occurrences of a term, or of terms joined by OR, in a normalized title or summary.
function occurrences(node, normal, inTitle) {
  if (node.kind != "term") return node.nodes.flatMap(term => occurrences(term, normal, inTitle));
  const found = [];
  if (node.titleOnly && !inTitle) return found;
  for (let start = normal.indexOf(node.needle); start >= 0; start = normal.indexOf(node.needle, start + 1)) {
    found.push({ start, end: start + node.needle.length });
  }
  return found;
}

// Occurrences that overlap, as a name and its short form do, are one.
function separate(ranges) {
  const kept = [];
  for (const range of ranges.sort((a, b) => a.end - b.end)) {
    if (!kept.length || range.start >= kept.at(-1).end) kept.push(range);
  }
  return kept;
}

function areNear({ nodes, distance }, normal, inTitle) {
  const [a, b] = nodes.map(node => occurrences(node, normal, inTitle));
  const precedes = (first, second) =>
    first.end <= second.start && wordsBetween(normal, first.end, second.start) <= distance;
  return a.some(one => b.some(other => precedes(one, other) || precedes(other, one)));
}

// Keywords and names are no running text, so they count only for plain terms.
function holds(node, text) {
  const { title, summary, keywords } = text;
  const [operand] = node.nodes ?? [];
  switch (node.kind) {
    case "term":
      return (
        title.includes(node.needle) ||
        (!node.titleOnly && (summary.includes(node.needle) || keywords.includes(node.needle)))
      );
    case "near":
      return areNear(node, title, true) || areNear(node, summary, false);
    case "atLeast":
      return (
        separate(occurrences(operand, title, true)).length + separate(occurrences(operand, summary, false)).length >=
        node.least
      );
    case "not":
      return !holds(operand, text);
    case "all":
      return node.nodes.every(child => holds(child, text));
    case "any":
      return node.nodes.some(child => holds(child, text));
  }
}

// The terms that a match may hold: all but those that are negated.
function soughtTerms(node, negated = false) {
  if (node.kind == "term") return negated ? [] : [node];
  return node.nodes.flatMap(child => soughtTerms(child, negated != (node.kind == "not")));
}

// The normalized text of each article that has been searched, by its place.
const searchable = [];

class Query {
  // Throws a QueryError.
  constructor(written) {
    this.root = new Parser(written).parse();
  }

  matches({ place, title, summary, keywords, names }) {
    searchable[place] ??= {
      title: normalize(title),
      summary: normalize(summary),
      keywords: normalize([...keywords, ...names].join("|")),
    };
    return holds(this.root, searchable[place]);
  }

  // Whether it has a term such as `=美的`, which only a dictionary can tell from a piece of another word.
  get needsDictionary() {
    return [false, true].some(negated => soughtTerms(this.root, negated).some(term => term.whole));
  }

  // The parts of a text to highlight, in order and apart.
  hits(text, inTitle) {
    const spans = [];
    const normal = normalize(text, spans);
    const hits = [];
    const found = soughtTerms(this.root).flatMap(term => occurrences(term, normal, inTitle));
    for (const range of found.sort((a, b) => a.start - b.start)) {
      const start = spans[range.start].start;
      const end = spans[range.end - 1].end;
      const last = hits.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else hits.push({ start, end });
    }
    return hits;
  }
}

// Chinese is typed without spaces, so 西昌火灾 may mean 西昌 and 火灾. Gives that query, or null if there is none.
function wordsApart(written) {
  const run = written.trim();
  if (!Intl.Segmenter || !new RegExp(`^${HAN}{4,}$`, "u").test(run)) return null;
  const words = Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(run), part => part.segment);
  const terms = words.filter(word => !FOREIGN_WORD.test(word) && !Object.values(OPERATORS).flat().includes(fold(word)));
  return terms.length > 1 ? terms.join(" ") : null;
}
