// Which articles an address means.

// A found topic goes by the id of its first article, and so is still found after it has joined an earlier one.
function topicOf(key) {
  return topics.find(topic => topic.filter.topic == key) ?? articleById(key.replace(/^found:/, ""))?.topic;
}

// The keys of an address that name a scope, each with the way to find it.
const SCOPES = {
  subject: name => subjects.find(subject => subject.name == name),
  name: key => names.find(name => name.key == key),
  topic: topicOf,
};
const scopeKey = state => Object.keys(SCOPES).find(key => state[key]);

// The subject, name or topic that an address is about; undefined if the report does not have it.
function scopeOf(state) {
  const key = scopeKey(state);
  return key ? SCOPES[key](state[key]) : everything;
}

// The figures of an article's event within a topic or among all articles, if it has several articles there.
const eventOf = (article, scope) => (scope == everything ? article.topic : scope)?.events?.get(article.event);
const headlineOf = (article, scope) =>
  (eventOf(article, scope) ?? eventOf(article, everything))?.headline || article.title;

function within(members) {
  const places = new Set(members.map(article => article.place));
  return { field: "place", test: article => places.has(article.place) };
}

const equals = field => value => ({ field, test: row => row[field] === value });

function bound(time, test) {
  if (!Number.isNaN(time))
    return { field: time % about.step ? "minute" : "time", test: row => row.time != null && test(row.time, time) };
}

// For each key of an address, the filter that a value gives, or undefined if the value means nothing here.
// A filter has a `test`, the `field` that it reads, and perhaps the `size` of all that it alone would pass.
const FILTERS = {
  outlet: equals("outlet"),
  credit: equals("credit"),
  label: equals("label"),
  tone: tone => (ALL_TONES.includes(tone) ? equals("tone")(tone) : undefined),
  copy: copy => (COPIES.includes(copy) ? equals("copy")(copy) : undefined),
  from: date => bound(minuteOf(date), (time, from) => time >= from),
  to: date => bound(minuteOf(date) + (isBare(date) ? DAY : 1), (time, to) => time < to),
  undated: () => equals("time")(null),
  story(id, scope) {
    const article = articleById(id);
    return article && { ...equals("story")(article.story), size: scope == everything ? article.reprints + 1 : null };
  },
  event(id, scope) {
    const article = articleById(id);
    return article && { ...equals("event")(article.event), size: eventOf(article, scope)?.articles };
  },
  alert(id, scope) {
    const alert = alerts.find(one => one.id == id);
    return alert && { ...within(alert.members), size: scope == everything ? alert.articles.length : null };
  },
  name: key => SCOPES.name(key) && within(SCOPES.name(key).members),
  topic: key => topicOf(key) && within(topicOf(key).members),
};

// How many articles pass, listed or not; null if the counts cannot tell.
function wholeSize(scope, filters) {
  if (filters.length == 1 && filters[0].size) return filters[0].size;
  const fields = new Set(filters.map(filter => filter.field).filter(field => field != "tone" && field != "copy"));
  const rows = fields.size <= 1 && scope.rows(...fields);
  return (rows && total(rows.filter(row => filters.every(filter => filter.test(row))))) || null;
}

// Applies the search box to a list. `apart` is a looser query that finds more, and is used if the first finds nothing.
function search(written, list) {
  const found = text => {
    const query = new Query(text);
    return { query, members: list.filter(article => query.matches(article)) };
  };
  try {
    const exact = found(written);
    const text = wordsApart(written);
    const loose = text && found(text);
    if (!loose || loose.members.length == exact.members.length) return exact;
    const used = exact.members.length == 0;
    return { ...(used ? loose : exact), apart: { text, size: loose.members.length, used } };
  } catch (error) {
    if (error instanceof QueryError) return { error, members: [] };
    throw error;
  }
}

// What an address selects. `shown` is the scope itself if nothing is filtered out, and else its listed articles that pass.
// `size` counts unlisted articles too, or is null if it cannot. With `unknown`, some part of the address means nothing here.
function select(state) {
  const scope = scopeOf(state);
  const keys = Object.keys(FILTERS).filter(key => state[key] && key != scopeKey(state));
  const filters = scope ? keys.map(key => FILTERS[key](state[key], scope)) : [];
  const { view, order, ...filter } = state;
  if (!scope || filters.includes(undefined)) {
    return { unknown: true, scope: everything, shown: new Scope({ members: [], filter }), size: 0 };
  }
  const searches = Boolean(state.q?.trim());
  if (!filters.length && !searches) return { scope, shown: scope, size: scope.size };

  const passed = scope.members.filter(article => filters.every(({ test }) => test(article)));
  const { members, ...found } = searches ? search(state.q, passed) : { members: passed };
  const size = !scope.counts ? members.length : searches ? null : wholeSize(scope, filters);
  return { ...found, scope, shown: new Scope({ members, filter }), size };
}

// The first listed copy of each story among some articles.
const storiesAmong = list =>
  partition(list, "story")
    .map(part => part.rows[0])
    .sort((a, b) => a.place - b.place);
const mostReprinted = list =>
  storiesAmong(list)
    .reverse()
    .sort((a, b) => b.reprints - a.reprints);
const newestFirst = list => [...list.filter(a => a.time != null).reverse(), ...list.filter(a => a.time == null)];

// The events of a selection, largest first. Unless it is filtered, their figures count unlisted articles too.
function eventsAmong({ scope, shown }) {
  const events = partition(shown.members, "event").map(({ rows }) => {
    const own = new Scope({ members: rows });
    const first = rows[0];
    const whole = shown == scope && eventOf(first, scope);
    return {
      members: rows,
      filter: { ...shown.filter, event: first.id },
      headline: headlineOf(first, scope),
      size: whole?.articles ?? own.size,
      stories: whole?.stories ?? own.distinct("story"),
      outlets: whole?.outlets ?? own.distinct("outlet"),
      began: whole?.first ? instant(whole.first.published) : timeOf(first),
      firstOutlet: whole?.first ? whole.first.source : first.outlet,
    };
  });
  return events.sort((a, b) => b.size - a.size);
}

const ORDERS = new Map(
  Object.entries({
    byHeat: ({ topic }) => topic.heat,
    bySize: ({ shown }) => shown.size,
    byNegative: ({ shown }) => shown.toned("negative"),
  }),
);
// A few days or an archive of years is better read by size; a running watch, by what is hot now.
const isRunning = feeds.length > 0 || (about.days > 10 && about.days <= 92);
const USUAL_ORDER = isRunning && topics.some(topic => topic.hot) ? "byHeat" : "bySize";

// Each topic that has some of these articles, with those articles as `shown`.
function topicsAmong(among, order) {
  const byPlace = new Map(among.members.map(article => [article.place, article]));
  const key = ORDERS.get(order) ?? ORDERS.get(USUAL_ORDER);
  const part = topic =>
    among == everything
      ? topic
      : new Scope({
          members: topic.members.flatMap(article => byPlace.get(article.place) ?? []),
          filter: { ...among.filter, ...topic.filter },
        });
  const parts = topics
    .map(topic => ({ topic, shown: part(topic) }))
    .filter(({ shown }) => among == everything || shown.size > 0);
  return parts.map(one => ({ ...one, rank: key(one) })).sort((a, b) => b.rank - a.rank);
}
