// Reads the blocks that src/report/data.rs writes.
const TONES = ["negative", "neutral", "positive"];
const ALL_TONES = [...TONES, "unknown"];
const COPIES = ["original", "reprint"];

function read(kind) {
  return [...document.querySelectorAll("script." + kind)].flatMap(block => {
    block.remove();
    return JSON.parse(block.textContent);
  });
}

const [about] = read("about");

// The listed articles, earliest first and undated last.
const articles = read("articles");
// The listed copies of each story, by the place of the first.
const stories = [];
articles.forEach((article, place) => {
  article.place = place;
  article.weight = 1;
  article.id ??= article.url;
  article.tone ??= "unknown";
  article.copy = article.story == place ? "original" : "reprint";
  article.summary ??= articles[article.story].summary;
  (stories[article.story] ??= []).push(article);
});
const articleById = id => articles.find(article => article.id == id);

// A row is an article or, where articles are only counted, a cell that stands for `weight` of them.
const total = rows => rows.reduce((sum, row) => sum + row.weight, 0);
const count = (rows, field, value) => total(rows.filter(row => row[field] === value));

function cells(weights, fields) {
  const all = COPIES.flatMap((copy, at) =>
    ALL_TONES.map((tone, index) => ({ ...fields, copy, tone, weight: weights[at][index] })),
  );
  return all.filter(cell => cell.weight > 0);
}

// Parts rows by a field, largest part first, and earliest first among equals.
function partition(rows, field) {
  const parts = new Map();
  for (const row of rows) {
    const value = row[field];
    if (value == null) continue;
    if (!parts.has(value)) parts.set(value, { value, rows: [], size: 0 });
    parts.get(value).rows.push(row);
    parts.get(value).size += row.weight;
  }
  return [...parts.values()].sort((a, b) => b.size - a.size);
}

// A set of articles: all of them, a topic's, a subject's, or those that pass some filters.
// `filter` is its part of an address. It has `counts` if some of its articles are not among its `members`.
class Scope {
  constructor(fields) {
    Object.assign(this, fields);
    this.size = total(this.rows());
  }

  // Rows that count every article by tone, copy and this field; undefined if that field was not counted.
  rows(field) {
    if (!this.counts) return this.members;
    if (!field) return cells(this.counts.all);
    return this.counts[field]?.flatMap(([value, weights]) => cells(weights, { [field]: value }));
  }

  // How many stories, events or outlets it has.
  distinct(field) {
    if (this.counts) return this.counts.distinct[field];
    return new Set(this.members.map(article => article[field]).filter(value => value != null)).size;
  }

  toned(tone) {
    return count(this.rows(), "tone", tone);
  }

  // Of the articles whose tone is known; NaN if there are none.
  get negativeShare() {
    return this.toned("negative") / (this.size - this.toned("unknown"));
  }
}

const listed = places => places.map(place => articles[place]);
const everything = new Scope({ members: articles, counts: about.counts, filter: {} });

const topics = read("topics").map(
  row =>
    new Scope({
      ...row,
      filter: { topic: row.kind + ":" + row.id },
      members: listed(row.members),
      events: new Map(row.events.map(event => [articles[event.member].event, event])),
    }),
);
for (const topic of topics.filter(({ kind }) => kind == "found")) {
  for (const article of topic.members) article.topic = topic;
}

// A subject's members bear the tone towards it in place of their own.
const subjects = read("subjects").map(
  row =>
    new Scope({
      ...row,
      filter: { subject: row.name },
      members: row.members.map(naming => ({ ...articles[naming.place], ...naming })),
    }),
);

// A subject and its rivals.
const contenders = subject => subjects.filter(other => other == subject || subject.rivals.includes(other.name));

// NaN if it has no rival.
const shareOfVoice = subject => subject.coverage.share_of_voice ?? NaN;

// The organisations and places most in the news.
class Name extends Scope {
  get name() {
    return localized(this);
  }
}
const names = read("names").map(row => new Name({ ...row, filter: { name: row.key }, members: listed(row.members) }));

const alerts = read("alerts").map(row => ({ ...row, members: listed(row.members) }));
const feeds = read("feeds");
