// Small pieces that many views share.
const link = (state, ...children) => h("a", { href: address({ view: "articles", ...state }) }, children);
const meta = (...items) =>
  h(
    "div.meta",
    items
      .flat()
      .filter(Boolean)
      .map(item => h("span", item)),
  );
const columns = (main, side) => h("div.columns", h("div", main), h("div", side));
const note = (...children) => h("p.note", children);
const notice = (...children) => h("p.notice", children);
const legend = keys =>
  h(
    "div.meta.legend",
    keys.filter(Boolean).map(key => h("span.tone." + key, say(key))),
  );
const seeAll = state => link(state, say("all"), " ›");

// `aside` stands at the far end of the heading.
function card({ title, aside }, ...children) {
  return h("section.card", h("div.heading", h("h2", title), aside && meta(aside)), children);
}

// "Show more" adds at least so many.
const MIN_MORE = 10;

// A list that draws `size` items at a time. Back restores its length, by `key`. With `printAll`, paper gets every item.
function paged({ key, items, size, draw, spec = "ul.rows", printAll = false }) {
  if (!items.length) return note(say("nothing"));
  const list = h(spec);
  const button = h("button.more", { click: extend });
  const rest = h("p.note.on-paper");
  let length = 0;
  function resize(wanted) {
    length = Math.min(wanted, items.length);
    for (const item of items.slice(list.children.length, printAll ? items.length : length)) list.append(draw(item));
    [...list.children].forEach((row, at) => row.classList.toggle("on-paper", at >= length));
    button.textContent = say("more", items.length - length);
    button.hidden = length == items.length;
    rest.textContent = button.hidden || printAll ? "" : say("notPrinted", items.length - length);
  }
  function extend() {
    const firstNew = length;
    resize(length + Math.max(size, MIN_MORE));
    remember("length of " + key, length);
    if (button.hidden) focusOn(list.children[firstNew]);
  }
  resize(recall("length of " + key) ?? size);
  return [list, button, rest];
}

// A card with a paged list, which can be downloaded whole as `table`. `before` and `after` stand around it.
function listCard({ title, aside, before, after, table, ...list }) {
  const save =
    table &&
    list.items.length > 0 &&
    h(
      "button.save",
      { click: () => download(list.key, table, list.items), title: say("downloadHelp") },
      say("download"),
    );
  return card({ title, aside: [aside, save] }, before, paged(list), after);
}

// A folded part that Back leaves as it was. Its body is drawn when it is first opened.
function foldout({ key, open = false, summary, draw }) {
  const body = h("div");
  const details = h("details", { open: recall("open " + key) ?? open, toggle }, h("summary", summary), body);
  function drawIfOpen() {
    if (details.open && !body.firstChild) refill(body, draw());
  }
  function toggle() {
    drawIfOpen();
    if (details.isConnected) remember("open " + key, details.open);
  }
  drawIfOpen();
  return details;
}

// A text with the hits of a query marked.
function highlighted(text, query, inTitle = false) {
  const parts = [];
  let done = 0;
  for (const { start, end } of query?.hits(text, inTitle) ?? []) {
    parts.push(text.slice(done, start), h("mark", text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

// A keyword is searched for as a phrase if it has a space or a mark, or is an operator.
function keywordLinks(keywords, query) {
  const isPlain = word => /^[\p{L}\p{N}]+$/u.test(word) && !Object.values(OPERATORS).flat().includes(fold(word));
  const keywordLink = word => link({ q: isPlain(word) ? word : `"${word}"` }, highlighted(word, query));
  return keywords.length > 0 && h("div.keywords", keywords.map(keywordLink));
}

// Six figures, each of which opens what it counts. The fourth is given.
function tiles(scope, fourth) {
  const tile = ({ value, word, ...state }) =>
    h("a.tile", { href: address({ view: "articles", ...scope.filter, ...state }) }, h("b", value), say(word));
  return h(
    "div.tiles",
    [
      { value: scope.size, word: "articles" },
      { value: scope.distinct("story"), word: "distinct", view: "stories" },
      { value: count(scope.rows(), "copy", "reprint"), word: "reprints", copy: "reprint" },
      fourth,
      { value: scope.distinct("outlet"), word: "outlets", view: "outlets" },
      { value: percent(scope.negativeShare), word: "negative", tone: "negative" },
    ].map(tile),
  );
}

// Scopes as bars of their tones, in the order given.
function ranking({ key, items, size = 8, view = "articles", measure = scope => scope.size, ...options }) {
  const most = items.reduce((largest, scope) => Math.max(largest, scope.size), 0);
  const draw = scope =>
    h("li", link({ ...scope.filter, view }, h("span", scope.name), toneBar(scope, most), h("b", measure(scope))));
  return (
    items.length > 0 &&
    listCard({
      title: say(key),
      table: TABLES.ranking,
      after: legend(TONES),
      spec: "ul.ranking",
      key,
      items,
      size,
      draw,
      ...options,
    })
  );
}

// A scope's outlets, credits or categories, commonest first.
function fieldRanking(key, scope, field, options) {
  const items = partition(scope.rows(field), field).map(
    ({ value, rows }) =>
      new Scope({
        name: field == "label" ? labelName(value) : value,
        members: rows,
        filter: { ...scope.filter, [field]: value },
      }),
  );
  return ranking({ key, items, ...options });
}

const GLOSSARY = [
  "story",
  "event",
  "topic",
  "tone",
  "heat",
  "hot",
  "lasting",
  "burst",
  "forecast",
  "warning",
  "shareOfVoice",
];

function glossary() {
  const entry = word => [
    h("dt", say(word)),
    h(
      "dd",
      say(word + "Help"),
      word == "tone" && legend(ALL_TONES),
      word == "warning" && h("div", LEVELS.toReversed().map(levelBadge)),
    ),
  ];
  return h("dl", GLOSSARY.filter(word => word != "shareOfVoice" || subjects.length > 0).map(entry));
}

// The glossary is a click away on screen, and always there on paper.
function footer() {
  return h(
    "footer",
    foldout({ key: "glossary", summary: say("glossary"), draw: glossary }),
    h("div.on-paper", h("b", say("glossary")), glossary()),
    h("p", say("footer")),
  );
}
