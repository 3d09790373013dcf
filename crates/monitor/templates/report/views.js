// The views. The address holds the view and its filters, so Back and bookmarks work.
const LEVELS = ["red", "orange", "yellow", "blue"];
const ORDERS = new Map([
  ["byHeat", ([topic]) => topic.heat],
  ["bySize", ([, shown]) => shown.length],
  ["byNegative", ([, shown]) => count(shown, "tone", "negative")],
]);
// A few days or an archive of years is better read by size; a running watch, by what is hot now.
const running = feeds.length > 0 || about.days > 10 && about.days <= 92;
const usualOrder = running && topics.some(topic => topic.hot) ? "byHeat" : "bySize";

function sorted(pairs, order) {
  const key = ORDERS.get(order) ?? ORDERS.get(usualOrder);
  return pairs.map(pair => [key(pair), pair]).sort((a, b) => b[0] - a[0]).map(keyed => keyed[1]);
}

const byReprints = list => [...new Set(list.map(article => stories[article.story]))].reverse().sort((a, b) => b.length - a.length);
const columns = (main, side) => h("div.columns", h("div", main), h("div", side));
const seeAll = (word, view) => [say(word), link({ view }, say("all"), " ›")];

function undatedNote(list, scope) {
  const undated = count(list, "time", null);
  return undated > 0 && meta(link({ ...scope, undated: 1 }, say("nUndated", undated)));
}

function overview() {
  const found = sorted(topics.filter(topic => topic.kind == "found").map(topic => [topic, topic.members]));
  const defined = topics.filter(topic => topic.kind == "defined");
  const warned = LEVELS.flatMap(level => topics.filter(topic => topic.warning.level == level));
  const failing = feeds.filter(feed => feed.error != null).length;
  const reprinted = stories.filter(copies => copies.length > 1).sort((a, b) => b.length - a.length);
  const recent = lastDays();
  return [
    failing > 0 && h("a.notice", { href: address({ view: "status" }) }, say("failing", failing, feeds.length)),
    tiles(articles, {}, [topics.length, "sharedTopics", { view: "topics" }]),
    columns([
      warned.length > 0 && card([say("attention"), h("small", say("lastDays", period(recent.from, recent.to)))],
        paged("ul.rows", warned, 3, topic => h("li", topicLink(topic, "a.name"), badges(topic)[0], reasons(topic)))),
      defined.length > 0 && card(say("defined"), paged("ul.rows.topics", defined, 10, topicRow)),
      found.length > 0 && card(seeAll("ranked", "topics"), paged("ol.rows.topics", found, 12, ([topic]) => topicRow(topic))),
      found.length < 5 && card(seeAll("latest", "stories"), paged("ul.rows", [...stories].reverse(), 10, copies => storyRow(copies, true))),
    ], [
      about.days > 0 && card(say("volume"), barChart(articles, {}, WHOLE), undatedNote(articles, {})),
      alerts.length > 0 && card(seeAll("alerts", "status"), h("ul.rows", alerts.slice(0, 3).map(alertRow))),
      reprinted.length > 0 && card(seeAll("mostReprinted", "stories"), h("ul.rows", reprinted.slice(0, 4).map(copies => storyRow(copies)))),
      ranking("outlets", articles, "outlet", {}),
      ranking("labels", articles, "label", {}),
    ])];
}

function topicView(state) {
  const topic = topics.find(topic => topic.key == state.topic);
  if (!topic) return h("p.quiet", say("nothing"));
  const list = topic.members, scope = { topic: topic.key }, forecast = topic.forecast;
  const first = list[0]?.time != null && list[0], axis = first && topicAxis(topic);
  const events = partition(list, "event"), headlines = new Map(topic.headlines);
  const course = [...topic.bursts.map(burst => burstLink(burst, scope)), ...topic.turns.map(turn => turnLink(turn, scope)),
    forecast && say("forecastText", forecast.date, Math.round(forecast.expected), forecast.low + "–" + forecast.high)
      + say("previousText", forecast.previous)].filter(Boolean);
  const eventRow = ([event, own]) => {
    const told = [...new Set(own.map(article => stories[article.story]))];
    if (told.length == 1) return storyRow(told[0]);
    const outlets = distinct(own, "outlet"), body = h("div");
    const toggle = () => body.firstChild || body.append(h("div", paged("ul.rows", told, 20, storyRow)));
    return h("li", h("details", { toggle, open: events.length == 1 },
      h("summary", h("span.title", headlines.get(event)),
        meta(timeOf(own[0]), own[0].outlet, link({ ...scope, event }, h("b", say("nArticles", own.length))),
          outlets > 1 && link({ ...scope, event, view: "outlets" }, say("nOutlets", outlets)))), body));
  };
  return [
    h("section.lead", h("h2", topic.name, badges(topic)), topic.headline != topic.name && h("p", topic.headline),
      first && meta(link({ story: first.story }, say("firstSeen", timeOf(first), first.outlet ?? say("noOutlet"))),
        first.credit && say("credited", first.credit)),
      reasons(topic), keywordLinks(topic.keywords)),
    tiles(list, scope, [events.length, "events", { view: "stories" }]),
    columns([
      first && card(say("volume"), barChart(list, scope, axis, { topic }), undatedNote(list, scope),
        h("ul.notes", course.map(note => h("li", note)))),
      card(say("events"), paged("ul.rows", events, 15, eventRow)),
    ], [
      first && card([say("toneChart"), h("small", say("negativeShare"))], barChart(list, scope, axis, { shares: true })),
      spreadChart(list, scope),
      ranking("outlets", list, "outlet", scope),
      ranking("credits", list, "credit", scope),
    ])];
}

// Views that list whatever passes the filters.
const LISTS = new Map(Object.entries({
  articles(list) {
    const newestFirst = [...list.filter(a => a.time != null).reverse(), ...list.filter(a => a.time == null)];
    return card(say("nArticles", list.length), paged("ul.rows", newestFirst, 50, articleRow));
  },
  stories(list) {
    const told = byReprints(list);
    return card(say("nStories", told.length), paged("ul.rows", told, 50, copies => storyRow(copies, true)));
  },
  topics(list, state) {
    const passed = list == articles ? null : new Set(list);
    const pairs = topics.map(topic => [topic, passed ? topic.members.filter(a => passed.has(a)) : topic.members]);
    const shown = sorted(pairs.filter(pair => !passed || pair[1].length), state.order);
    return card(say("nTopics", shown.length), paged("ol.rows.topics", shown, 30, pair => topicRow(...pair, state)));
  },
  outlets: (list, state) =>
    ranking("outlets", list, "outlet", { ...state, view: "articles" }, 50) || h("p.quiet", say("nothing")),
}));

function statusView() {
  const failingFirst = [...feeds].sort((a, b) => (b.error != null) - (a.error != null));
  return columns(card(say("alerts"), paged("ul.rows", alerts, 30, alertRow)),
    card(say("feeds"), paged("ul.rows", failingFirst, 50, feedRow)));
}

function listView(state) {
  const results = h("div"), draw = () => results.replaceChildren(LISTS.get(state.view)(select(state), state));
  const change = changes => location.hash = address({ ...state, ...changes });
  const menu = (key, options, chosen = state[key] ?? "") => h("select",
    { "aria-label": options[0][1], change: event => change({ [key]: event.target.value }) },
    options.map(([value, text]) => h("option", { value, selected: value == chosen }, text)));
  const values = (key, any, name = value => value) => {
    const common = new Set([...partition(articles, key).slice(0, 300).map(part => part[0]), state[key]].filter(Boolean));
    return common.size > 1 && menu(key, [["", say(any)], ...[...common].map(value => [value, name(value)])]);
  };
  const date = (key, word, shift) => about.days > 0 && h("label", say(word), h("input", {
    type: "date", min: dateOf(0), max: dateOf(end - 1), value: isFinite(state[key]) && dateOf(state[key] - (shift && 1)),
    change: ({ target }) => target.validity.valid && change({ [key]: target.value && minuteOf(target.value) + shift }),
  }));
  // Typing redraws only the results, so the box keeps its focus and an input method its text.
  const input = event => {
    if (event.isComposing) return;
    state.q = event.target.value;
    history.replaceState(null, "", address(state));
    drawHeader(state);
    draw();
  };
  const chips = {
    topic: () => topics.find(topic => topic.key == state.topic)?.name,
    story: () => stories[state.story]?.[0].title,
    event: () => articles.find(article => article.event == state.event)?.title,
    credit: () => say("credited", state.credit),
    copy: () => say(state.copy == "reprint" ? "reprint" : "original"),
    alert: () => say("alerts"),
    undated: () => say("undated"),
    from: () => state.from % DAY > 0 && "≥ " + stamp(+state.from),
    to: () => state.to % DAY > 0 && "< " + stamp(+state.to),
  };
  const chip = ([key, text]) => state[key] && text() !== false &&
    h("a.chip", { href: address({ ...state, [key]: null }), title: say("remove") }, text() || say("untitled"), " ×");
  draw();
  return [h("div.filters",
    h("input", { type: "search", placeholder: say("search"), "aria-label": say("search"), value: state.q, input, compositionend: input }),
    values("outlet", "anyOutlet"), menu("tone", [["", say("anyTone")], ...TONES.map(tone => [tone, say(tone)])]),
    values("label", "anyLabel", labelName), date("from", "since", 0), date("to", "until", DAY),
    state.view == "topics" && menu("order", [...ORDERS.keys()].map(key => [key, say(key)]), state.order ?? usualOrder),
    Object.entries(chips).map(chip)), results];
}

function drawHeader(state) {
  const tabs = ["overview", "topics", "stories", "articles", ...alerts.length + feeds.length ? ["status"] : []];
  const current = state.view == "topic" ? "topics" : state.view ?? "overview";
  const kept = LISTS.has(state.view) ? state : {}, minutes = Math.abs(about.offset);
  const zone = "UTC" + (about.offset < 0 ? "−" : "+") + Math.floor(minutes / 60) + (minutes % 60 ? ":" + minutes % 60 : "");
  document.title = about.title || say("report");
  document.querySelector("header").replaceChildren(
    h("div.masthead", h("h1", document.title), meta(about.days > 0 && [period(0, end), zone]),
      h("a", { href: address({ ...state, lang: inChinese() ? "en" : "zh" }) }, say("otherLanguage"))),
    h("nav", tabs.map(view => h("a",
      { href: address({ ...LISTS.has(view) && kept, view }), "aria-current": view == current && "page" }, say(view)))));
}

const openingLanguage = document.documentElement.lang;

function show() {
  const state = readState();
  document.documentElement.lang = ["zh", "en"].includes(state.lang) ? state.lang : openingLanguage;
  const view = LISTS.has(state.view) ? listView : state.view == "topic" ? topicView : state.view == "status" ? statusView : overview;
  drawHeader(state);
  document.querySelector("main").replaceChildren(h("div", view(state), h("footer", say("footer"))));
}

addEventListener("hashchange", show);
addEventListener("click", event => event.target.closest("a")?.getAttribute("href").startsWith("#") && setTimeout(scrollTo, 0, 0, 0));
show();
