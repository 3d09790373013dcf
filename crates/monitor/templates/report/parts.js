// Small pieces of the page. All text enters it as text nodes or attribute values, never as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value == "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false).map(figure));
  return node;
}

// `spec` is a tag and its classes, as in "div.card"; attributes may be left out.
function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const attributes = children[0]?.constructor == Object ? children.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(state) {
  const entries = Object.entries({ lang: readState().lang, ...state });
  return "#" + new URLSearchParams(entries.filter(([, value]) => value != null && value !== ""));
}

const link = (state, ...children) => h("a", { href: address({ view: "articles", ...state }) }, children);
const percent = share => Math.round(100 * share) + "%";
const rough = value => value < 10 ? Math.round(value * 10) / 10 : Math.round(value);
const meta = (...items) => h("div.meta", items.flat().filter(Boolean).map(item => h("span", item)));
const card = (title, ...children) => h("section.card", h("h2", title), children);
const topicLink = (topic, spec = "a") => h(spec, { href: address({ view: "topic", topic: topic.key }) }, topic.name);
const topicNote = ({ topic }) => topic && h("span", say("topicNote"), topicLink(topic));
const daysFilter = (from, to = from) => ({ from: minuteOf(from), to: minuteOf(to) + DAY });
const lastDays = () => ({ from: Math.max(0, end - 2 * DAY), to: end });

function keywordLinks(keywords) {
  return keywords.length > 0 && h("div.keywords", keywords.map(q => link({ q }, q)));
}

function titleLink(article) {
  const title = article.title || article.summary || say("untitled");
  if (!/^https?:\/\//i.test(article.url ?? "")) return h("span.title", { title: article.id }, title);
  return h("a.title", { href: article.url, target: "_blank", rel: "noopener noreferrer" }, title);
}

// A list that draws `size` items at a time.
function paged(spec, items, size, draw) {
  if (!items.length) return h("p.quiet", say("nothing"));
  const list = h(spec), button = h("button", { click: extend });
  function extend() {
    list.append(...items.slice(list.children.length, list.children.length + size).map(item => draw(item)));
    button.textContent = say("more", items.length - list.children.length);
    button.hidden = list.children.length == items.length;
  }
  extend();
  return [list, button];
}

function tiles(list, scope, middle) {
  const tile = (value, word, state) =>
    h("a.tile", { href: address({ view: "articles", ...scope, ...state }) }, h("b", value), say(word));
  const negative = count(list, "tone", "negative"), known = list.length - count(list, "tone", "unknown");
  return h("div.tiles",
    tile(list.length, "articles"),
    tile(distinct(list, "story"), "distinct", { view: "stories" }),
    tile(count(list, "copy", "reprint"), "reprints", { copy: "reprint" }),
    tile(...middle),
    tile(distinct(list, "outlet"), "outlets", { view: "outlets" }),
    tile(known ? percent(negative / known) : "–", "negative", { tone: "negative" }));
}

// The commonest values of a field, each with a bar of its tones.
function ranking(title, list, key, scope, size = 8) {
  const parts = partition(list, key);
  return parts.length > 0 && card(say(title), paged("ul.ranking", parts, size, ([value, own]) => h("li",
    link({ ...scope, [key]: value }, h("span", key == "label" ? labelName(value) : value),
      toneBar(own, parts[0][1].length), h("b", own.length)))));
}

function badges(topic) {
  const level = topic.warning.level;
  return [level != "none" && h("span.badge." + level, say(level)),
    topic.hot && h("span.badge", say("hot")), topic.lasting && h("span.badge", say("lasting"))];
}

function burstLink(burst, scope) {
  const text = say("burstText", dates(burst.from, burst.to), burst.stories, rough(burst.expected));
  return link({ ...scope, ...daysFilter(burst.from, burst.to), copy: "original" }, text);
}

function turnLink(turn, scope) {
  const [word, show] = turn.measure == "stories" ? ["storiesTurn", rough] : ["toneTurn", percent];
  return link({ ...scope, from: minuteOf(turn.date) }, say(word, turn.date, show(turn.before), show(turn.after)));
}

function reasons(topic) {
  const scope = { topic: topic.key }, recent = { ...scope, ...lastDays() };
  return meta(topic.warning.reasons.map(r => ({
    burst: () => burstLink(r, scope),
    worsening: () => turnLink(r, scope),
    negative: () => link({ ...recent, tone: "negative" }, say("negativeText", r.negative, r.articles)),
    volume: () => link(recent, say("volumeText", r.articles)),
    spread: () => link({ ...recent, view: "outlets" }, say("spreadText", r.outlets)),
  })[r.reason]()));
}

function topicRow(topic, shown = topic.members, filters = {}) {
  const scope = { ...filters, topic: topic.key }, outlets = distinct(shown, "outlet"), events = distinct(shown, "event");
  return h("li",
    h("div", topicLink(topic, "a.name"), badges(topic),
      topic.headline != topic.name && h("p", topic.headline),
      meta(link({ ...scope, view: "articles" }, say("nArticles", shown.length)),
        events > 1 && link({ topic: topic.key, view: "topic" }, say("nEvents", events)),
        outlets > 1 && link({ ...scope, view: "outlets" }, say("nOutlets", outlets)),
        topic.label && labelName(topic.label))),
    h("div.glance", sparkline(shown), toneBar(shown)));
}

function facts(article) {
  return [timeOf(article), article.outlet && link({ outlet: article.outlet }, article.outlet),
    article.credit && link({ credit: article.credit }, say("credited", article.credit)),
    article.tone != "unknown" && h("span.tone." + article.tone, say(article.tone))];
}

function articleRow(article) {
  const copies = stories[article.story].length;
  return h("li", titleLink(article), article.title && article.summary && h("p", article.summary) || null,
    meta(facts(article), article.label && labelName(article.label),
      copies > 1 && link({ story: article.story }, article.copy == "reprint" ? say("reprint") : say("nReprints", copies - 1)),
      topicNote(article)));
}

function delay(first, copy) {
  if (first.time == null || copy.time == null) return "";
  const days = Math.floor(copy.time / DAY) - Math.floor(first.time / DAY), minutes = copy.time - first.time;
  if (first.bare || copy.bare) return days ? say("days", days) : say("sameDay");
  if (minutes < 60) return say("minutes", minutes);
  return minutes < 2 * DAY ? say("hours", Math.round(minutes / 60)) : say("days", Math.round(minutes / DAY));
}

// A story, and the way it went from outlet to outlet.
function storyRow([first, ...reprints], full) {
  const hop = copy => h("span", "→ ", copy.outlet ?? say("noOutlet"), " ", h("i", delay(first, copy)));
  return h("li", titleLink(first), full && first.title && first.summary && h("p", first.summary) || null,
    meta(facts(first), reprints.length > 0 && link({ story: first.story }, h("b", say("nReprints", reprints.length))),
      full && topicNote(first)),
    reprints.length > 0 && h("div.meta", reprints.slice(0, 8).map(hop), reprints.length > 8 && "…"),
    full && keywordLinks(first.keywords));
}

function alertRow(alert) {
  return h("li", h("b", alert.topic), h("p", alert.message),
    meta(instant(alert.time), link({ alert: alerts.indexOf(alert) }, say("nArticles", alert.articles.length)),
      ["printed", "delivered"].includes(alert.delivery) ? say(alert.delivery) : h("span.badge.orange", say(alert.delivery)),
      alert.reason));
}

function feedRow(feed) {
  const state = feed.error != null ? h("span.badge.red", say("failed")) : h("span.badge", say(feed.checked ? "working" : "unpolled"));
  return h("li", h("b", feed.url), state, feed.error && h("p", feed.error),
    meta(feed.checked && say("checked", instant(feed.checked)),
      feed.last_success && say("succeeded", instant(feed.last_success), feed.entries)));
}
