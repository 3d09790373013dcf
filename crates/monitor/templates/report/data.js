// Reads the blocks that src/report/data.rs writes. Times are minutes since the calendar's first midnight.
const DAY = 1440;
const TONES = ["negative", "neutral", "positive"];

function read(kind) {
  return [...document.querySelectorAll("script." + kind)].flatMap(block => {
    block.remove();
    return JSON.parse(block.textContent);
  });
}

const [about] = read("about"), names = read("names"), feeds = read("feeds");
const alerts = read("alerts").sort((a, b) => Date.parse(b.time) - Date.parse(a.time));

// Earliest first, undated last. `stories` holds each story's copies in that order.
const stories = [];
const articles = read("articles").map(([id, title, url, when, named, story, event, tone, keywords, summary]) => {
  const bare = Array.isArray(when);
  const article = {
    id: id || url, title, url, event, keywords, summary, bare, story,
    time: bare ? when[0] * DAY + DAY / 2 : typeof when == "number" ? when : null,
    strayDate: typeof when == "string" ? when.slice(0, 10) : null,
    outlet: names[named[0]], credit: names[named[1]], label: names[named[2]],
    tone: TONES[tone] ?? "unknown",
    copy: stories[story] ? "reprint" : "original",
    topic: null, text: null,
  };
  (stories[story] ??= []).push(article);
  return article;
});

const topics = read("topics");
for (const topic of topics) {
  topic.key = topic.kind + ":" + topic.id;
  topic.members = topic.members.map(place => articles[place]);
  if (topic.kind == "found") topic.members.forEach(article => article.topic = topic);
}

const start = Date.parse(about.start), end = about.days * DAY;
const stamp = time => new Date(start + time * 60000).toISOString().slice(0, 16).replace("T", " ");
const dateOf = time => stamp(time).slice(0, 10);
const minuteOf = date => (Date.parse(date) - start) / 60000;
const instant = text => text.length > 10 ? stamp(minuteOf(text) + about.offset) : text;
const dates = (from, to) => from == to ? from : from + " – " + to;

function timeOf(article) {
  if (article.time == null) return article.strayDate ? article.strayDate + " (?)" : say("undated");
  return article.bare ? dateOf(article.time) : stamp(article.time);
}

// Parts a list by a key, largest part first, and earliest first among equals.
function partition(list, key) {
  const parts = new Map();
  for (const item of list) {
    const value = item[key];
    if (value != null) parts.has(value) ? parts.get(value).push(item) : parts.set(value, [item]);
  }
  return [...parts].sort((a, b) => b[1].length - a[1].length);
}

const count = (list, key, value) => list.reduce((sum, item) => sum + (item[key] === value), 0);
const distinct = (list, key) => new Set(list.map(item => item[key]).filter(value => value != null)).size;
const folded = text => text.normalize("NFKC").toLowerCase();

// The articles that pass every filter of the page's address.
function select(state) {
  let list = state.topic ? topics.find(topic => topic.key == state.topic)?.members ?? [] : articles;
  const keep = test => list = list.filter(test);
  for (const key of ["outlet", "credit", "label", "tone", "copy", "story", "event"]) {
    if (state[key]) keep(article => String(article[key]) === state[key]);
  }
  if (state.from) keep(article => article.time != null && article.time >= +state.from);
  if (state.to) keep(article => article.time != null && article.time < +state.to);
  if (state.undated) keep(article => article.time == null);
  if (state.alert) {
    const ids = new Set(alerts[state.alert]?.articles);
    keep(article => ids.has(article.id));
  }
  for (const word of folded(state.q ?? "").split(/\s+/).filter(Boolean)) {
    keep(a => (a.text ??= folded([a.title, a.keywords, a.summary, a.outlet, a.credit].join("\n"))).includes(word));
  }
  return list;
}
