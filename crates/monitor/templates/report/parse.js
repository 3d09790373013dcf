// The grammar of docs/queries.md. A test holds it to the same answers as webmine-text's `Query`.
const OPERATORS = { and: ["and", "且", "并且", "与"], or: ["or", "或", "或者"], not: ["not", "非"] };
const MAX_DEPTH = 32;
const LEADING_BLANKS = new RegExp(`^${BLANK}*`, "u");
const NEXT_WORD = new RegExp(`^(?:(?!${BLANK})[^()"])*`, "u");

// The syntax of other query languages. Read as plain text it would find nothing, so it is refused.
const FOREIGN_WORD = new RegExp(
  [
    "^(XOR|NOR|ANDNOT|ADJ|ONEAR|NEARBY|SAME|WITHIN|AROUND|SENTENCE|PARAGRAPH)$",
    "^(和|及|以及|而且|并|不含|不包含|不包括|包含|排除|附近)$",
  ].join("|"),
);
const FOREIGN_OPERATOR = new RegExp(
  [
    String.raw`^((w|n|pre|onear|adj|within|around)?/|adj|near[:~-])\d+$`,
    "^w?/[sp]$",
    `(^|${HAN})(and|or|not)${HAN}`,
    `${HAN}((and|or|not)$|near/|atleast/)`,
  ].join("|"),
  "u",
);
const FOREIGN_MARK = new RegExp(
  [
    String.raw`[|;、*?~^=<>[\]{}\\]`,
    String.raw`(?<!\d)[,%]|,(?!\d)`,
    "(?<![a-z0-9])&|&(?![a-z0-9])",
    "^[+!']",
    `(?<=${HAN})[+!/]|[+!/](?=${HAN})`,
    String.raw`\+(?=\p{Alphabetic})`,
    String.raw`(?<=^\p{Alphabetic}+):`,
  ].join("|"),
  "u",
);

// `problem` is a key of WORDS, and `text` is filled into it.
class QueryError extends Error {
  constructor(problem, text) {
    super(problem);
    Object.assign(this, { problem, text });
  }
}

const isCountable = node => node.kind == "term" || (node.kind == "any" && node.nodes.every(isCountable));

// Reads the folded characters, so that `（`, `“` and `or` work as `(`, `"` and `OR` do.
class Parser {
  constructor(written) {
    Object.assign(this, { written, folded: fold(written), at: 0 });
  }

  parse() {
    const root = this.any({ depth: 0, titleOnly: false });
    if (this.rest()) throw new QueryError("strayClose");
    return root;
  }

  // What is left, from the next visible character.
  rest() {
    this.at += this.folded.slice(this.at).match(LEADING_BLANKS)[0].length;
    return this.folded.slice(this.at);
  }

  nextWord() {
    return this.rest().match(NEXT_WORD)[0];
  }

  takes(text) {
    const seen = this.rest().startsWith(text);
    if (seen) this.at += text.length;
    return seen;
  }

  // A sign such as `-` counts only with no space after it.
  takesSign(sign) {
    return !this.rest().startsWith(sign + " ") && this.takes(sign);
  }

  sees(operator) {
    return OPERATORS[operator].includes(this.nextWord());
  }

  takesOperator(operator) {
    return this.sees(operator) && this.takes(this.nextWord());
  }

  // Reads an operator such as `NEAR/10`, and gives its number or null.
  takesNumbered(name, least) {
    const word = this.nextWord();
    const rest = word.slice(name.length);
    const inCapitals = /^\p{Uppercase}+$/u.test(this.written.slice(this.at, this.at + name.length));
    if (!word.startsWith(name) || !(rest ? /^[/\d]/.test(rest) : inCapitals)) return null;
    const number = Number(rest.match(/^\/?(\d+)$/)?.[1]);
    if (!(number >= least)) throw new QueryError("missingNumber");
    this.takes(word);
    return number;
  }

  any(context) {
    const nodes = [this.all(context)];
    while (this.takesOperator("or")) nodes.push(this.all(context));
    return nodes.length == 1 ? nodes[0] : { kind: "any", nodes };
  }

  all(context) {
    const nodes = [this.one(context)];
    while (/^[^)]/.test(this.rest()) && !this.sees("or")) {
      this.takesOperator("and");
      nodes.push(this.one(context));
    }
    return nodes.length == 1 ? nodes[0] : { kind: "all", nodes };
  }

  one(context) {
    const inner = { ...context, depth: context.depth + 1 };
    if (context.depth > MAX_DEPTH) throw new QueryError("tooDeep");
    if (!/^[^)]/.test(this.rest()) || this.sees("and") || this.sees("or") || this.takesNumbered("near", 0) != null) {
      throw new QueryError("missingTerm");
    }
    if (this.takesOperator("not") || this.takesSign("-")) return { kind: "not", nodes: [this.one(inner)] };
    if (this.takes("title:") || this.takes("标题:")) return this.one({ ...inner, titleOnly: true });
    const least = this.takesNumbered("atleast", 1);
    if (least != null) return this.counting({ kind: "atLeast", least, nodes: [this.one(inner)] });
    const node = this.takes("(") ? this.group(inner) : this.term(context);
    const distance = this.takesNumbered("near", 0);
    return distance == null ? node : this.counting({ kind: "near", distance, nodes: [node, this.one(inner)] });
  }

  counting(node) {
    if (!node.nodes.every(isCountable)) throw new QueryError("notCountable");
    return node;
  }

  group(context) {
    const node = this.any(context);
    if (!this.takes(")")) throw new QueryError("openGroup");
    return node;
  }

  term({ titleOnly }) {
    const marked = this.takesSign("=");
    const needle = this.takes('"') ? this.phrase() : this.word();
    if (!/[\p{Alphabetic}\p{N}]/u.test(needle)) throw new QueryError("missingTerm");
    return { kind: "term", needle, titleOnly, whole: marked && HAS_HAN.test(needle) };
  }

  phrase() {
    const start = this.at;
    const end = this.folded.indexOf('"', start);
    if (end < 0) throw new QueryError("openQuote");
    this.at = end + 1;
    return normalize(this.written.slice(start, end));
  }

  word() {
    const word = this.nextWord();
    const isPrefix = word.endsWith("*");
    const folded = isPrefix ? word.slice(0, -1) : word;
    const written = this.written.slice(this.at, this.at + folded.length);
    this.at += word.length;
    if (FOREIGN_WORD.test(written) || FOREIGN_OPERATOR.test(folded)) throw new QueryError("foreign", written);
    const mark = folded.search(FOREIGN_MARK);
    if (mark >= 0) throw new QueryError("foreign", written[mark]);
    const needle = normalize(written);
    return isPrefix && needle.endsWith(EDGE) ? needle.slice(0, -1) : needle;
  }
}
