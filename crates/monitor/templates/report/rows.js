// The rows of lists. `query`, where one is taken, is highlighted.
const LEVELS = ["red", "orange", "yellow", "blue"];
const SHOWN_HOPS = 8;
const SHOWN_KEYWORDS = 5;
const STORIES_OF_EVENT = 20;

const topicLink = (topic, spec = "a") => h(spec, { href: address({ view: "topic", ...topic.filter }) }, topic.name);
const topicNote = ({ topic }) => topic && h("span", say("topicNote"), topicLink(topic));
const levelBadge = level => h("span.badge." + level, { title: say("warningHelp") }, say(level));
const toneNote = tone => tone != "unknown" && h("span.tone." + tone, say(tone));
const outletName = outlet => outlet ?? say("noOutlet");

function badges(topic) {
  const marks = ["hot", "lasting"].filter(word => topic[word]);
  return [
    topic.warning.level != "none" && levelBadge(topic.warning.level),
    marks.map(word => h("span.badge", { title: say(word + "Help") }, say(word))),
  ];
}

function titleLink(article, query) {
  const title = highlighted(article.title || article.summary || say("untitled"), query, true);
  if (!/^https?:\/\//i.test(article.url ?? "")) return h("span.title", { title: article.id }, title);
  return h("a.title", { href: article.url, target: "_blank", rel: "noopener noreferrer" }, title);
}

const summaryOf = (article, query) =>
  Boolean(article.title && article.summary) && h("p", highlighted(article.summary, query));
const storyFilter = article => ({ story: articles[article.story].id });

// The leading keywords, and any other keyword or name that a search found.
function keywordsOf({ keywords, names }, query) {
  const hits = [...keywords, ...names].filter(word => query?.hits(word, false).length > 0);
  return keywordLinks([...new Set([...keywords.slice(0, SHOWN_KEYWORDS), ...hits])], query);
}

function byline(article) {
  return [
    timeOf(article),
    article.edited && say("edited", instant(article.edited)),
    article.outlet && link({ outlet: article.outlet }, article.outlet),
    article.credit && link({ credit: article.credit }, say("credited", article.credit)),
    toneNote(article.tone),
  ];
}

// Among a subject's articles, the sentences about it stand in for the summary.
function articleRow(article, query) {
  const quotes =
    !query &&
    article.sentences?.filter(sentence => sentence != article.title).map(sentence => h("blockquote", sentence));
  const copies = article.copy == "reprint" ? say("reprint") : say("nReprints", article.reprints);
  return h(
    "li",
    titleLink(article, query),
    quotes || summaryOf(article, query),
    meta(
      byline(article),
      article.passing && say("passing"),
      labelName(article.label),
      article.reprints > 0 && link(storyFilter(article), copies),
      topicNote(article),
    ),
    query && keywordsOf(article, query),
  );
}

// A story by one of its copies, and the way that it went from outlet to outlet.
function storyRow(article, { full = false, query } = {}) {
  const [first, ...reprints] = stories[article.story];
  const hops = reprints.slice(0, SHOWN_HOPS);
  const hop = copy => h("span", "→ ", outletName(copy.outlet), " ", h("i", delay(first, copy)));
  return h(
    "li",
    titleLink(article, query),
    full && summaryOf(article, query),
    meta(
      byline(article),
      first.reprints > 0 && link(storyFilter(first), h("b", say("nReprints", first.reprints))),
      full && topicNote(first),
    ),
    article.copy == "reprint" &&
      meta(link(storyFilter(first), say("reprintOf", first.title, outletName(first.outlet), timeOf(first)))),
    hops.length > 0 && h("div.meta", hops.map(hop), first.reprints > hops.length && "…"),
    full && keywordsOf(article, query),
  );
}

function eventRow(event, { open, query }) {
  const told = storiesAmong(event.members);
  const key = "event " + event.filter.event;
  if (event.stories == 1) return storyRow(told[0], { query });
  const summary = [
    h("span.title", highlighted(event.headline || say("untitled"), query, true)),
    meta(
      event.began,
      event.firstOutlet,
      link(event.filter, h("b", say("nArticles", event.size))),
      event.outlets > 1 && link({ ...event.filter, view: "outlets" }, say("nOutlets", event.outlets)),
    ),
  ];
  const draw = () => [
    paged({ key, items: told, size: STORIES_OF_EVENT, draw: article => storyRow(article, { query }) }),
    told.length < event.stories && note(say("someListed", told.length, say("nStories", event.stories))),
  ];
  return h("li", foldout({ key, open, summary, draw }));
}

function burstLink({ from, to, stories, expected }, topic) {
  return link(
    { ...topic.filter, from, to, copy: "original" },
    say("burstText", dates(from, to), stories, rough(expected)),
  );
}

function turningPointLink({ measure, date, before, after }, topic) {
  const [word, write] = measure == "stories" ? ["storiesTurn", rough] : ["toneTurn", percent];
  return link({ ...topic.filter, from: date }, say(word, date, write(before), write(after)));
}

// The grounds of a topic's warning.
function reasonLinks(topic) {
  const recent = { ...topic.filter, ...periodFilter(RECENT, END) };
  const links = {
    burst: reason => burstLink(reason, topic),
    worsening: reason => turningPointLink(reason, topic),
    negative: reason => link({ ...recent, tone: "negative" }, say("negativeText", reason.negative, reason.articles)),
    volume: reason => link(recent, say("volumeText", reason.articles)),
    spread: reason => link({ ...recent, view: "outlets" }, say("spreadText", reason.outlets)),
    grave: reason => link({ ...topic.filter, view: "topic" }, say("graveText", reason.facts)),
  };
  return topic.warning.reasons.map(reason => links[reason.reason](reason));
}

const warningRow = ({ topic }) =>
  h("li", topicLink(topic, "a.name"), levelBadge(topic.warning.level), meta(reasonLinks(topic)));

// `shown` is the part of the topic that passes the filters.
function topicRow({ topic, shown }) {
  const outlets = shown.distinct("outlet");
  const events = shown.distinct("event");
  return h(
    "li",
    h(
      "div",
      topicLink(topic, "a.name"),
      badges(topic),
      topic.headline != topic.name && h("p", topic.headline),
      meta(
        link(shown.filter, say("nArticles", shown.size)),
        events > 1 && link({ ...shown.filter, view: "events" }, say("nEvents", events)),
        outlets > 1 && link({ ...shown.filter, view: "outlets" }, say("nOutlets", outlets)),
        topic.heat > 0 && h("span", { title: say("heatHelp") }, say("heatOf", rough(topic.heat))),
        labelName(topic.label),
      ),
    ),
    h("div.glance", sparkline(shown), toneBar(shown)),
  );
}

// An article that brought an event something grave and new.
function turnRow(turn) {
  const article = articles[turn.place];
  return h(
    "li",
    h("b.turn", localized(turn)),
    titleLink(article),
    turn.sentence != article.title && h("blockquote", turn.sentence),
    meta(byline(article)),
  );
}

const healthOf = feed => (feed.failure ? "failed" : feed.checked ? "working" : "unpolled");
const failureText = failure => failure && say(failure.word) + (failure.status ? say("httpStatus", failure.status) : "");

// A failure in the reader's language, and then in the program's own words if those say more.
const failureNote = failure =>
  failure && [h("p", failureText(failure)), failure.detail && meta(h("code", failure.detail))];

function alertRow(alert) {
  const named = alert.articles.length;
  const isHeld = ["pending", "refused"].includes(alert.delivery);
  const text = named < alert.count ? say("namedArticles", named, alert.count) : say("nArticles", named);
  return h(
    "li",
    h("b", alert.topic),
    isHeld && h("span.badge.orange", say(alert.delivery)),
    h("p.message", localized(alert)),
    alert.sentences.map(sentence => h("blockquote", sentence)),
    isHeld && failureNote(alert.failure),
    meta(instant(alert.time), link({ alert: alert.id }, text), !isHeld && say(alert.delivery)),
  );
}

function feedRow(feed) {
  return h(
    "li",
    h("b", feed.url),
    h(feed.failure ? "span.badge.red" : "span.badge", say(healthOf(feed))),
    failureNote(feed.failure),
    meta(
      feed.checked && say("checked", instant(feed.checked)),
      feed.last_success && say("succeeded", instant(feed.last_success), feed.entries),
    ),
  );
}
