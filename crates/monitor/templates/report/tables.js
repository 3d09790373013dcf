// The columns of each list when it is downloaded.
// A table maps the key of each column's heading to the function that gives its cell.
const TONE_COLUMNS = Object.fromEntries(TONES.map(tone => [tone, scope => scope.toned(tone)]));
const ARTICLE_TABLE = {
  title: article => article.title,
  published: article => (article.time == null ? article.stray?.slice(0, 10) : timeOf(article)),
  outlet: article => article.outlet,
  credit: article => article.credit,
  tone: article => say(article.tone),
  label: article => labelName(article.label),
  topic: article => article.topic?.name,
  copy: article => say(article.copy),
  reprints: article => article.reprints,
  keywords: article => article.keywords.join("; "),
  summary: article => article.summary,
  url: article => article.url,
  id: article => article.id,
};
const SCOPE_TABLE = { name: scope => scope.name, articles: scope => scope.size, ...TONE_COLUMNS };

// A table's columns, for items that each hold one of its rows.
const columnsOf = (table, row) =>
  Object.fromEntries(Object.entries(table).map(([key, cell]) => [key, item => cell(row(item))]));

const TABLES = {
  articles: ARTICLE_TABLE,
  sentences: { sentences: article => article.sentences.join("\n"), ...ARTICLE_TABLE },
  turns: {
    turn: localized,
    sentences: turn => turn.sentence,
    ...columnsOf(ARTICLE_TABLE, turn => articles[turn.place]),
  },
  ranking: SCOPE_TABLE,
  subjects: { ...SCOPE_TABLE, shareOfVoice: subject => percent(shareOfVoice(subject)) },
  events: {
    title: event => event.headline,
    published: event => event.began,
    outlet: event => event.firstOutlet,
    articles: event => event.size,
    stories: event => event.stories,
    outlets: event => event.outlets,
  },
  topics: {
    topic: ({ topic }) => topic.name,
    title: ({ topic }) => topic.headline,
    articles: ({ shown }) => shown.size,
    stories: ({ shown }) => shown.distinct("story"),
    events: ({ shown }) => shown.distinct("event"),
    outlets: ({ shown }) => shown.distinct("outlet"),
    ...columnsOf(TONE_COLUMNS, ({ shown }) => shown),
    heat: ({ topic }) => topic.heat,
    warning: ({ topic }) => (topic.warning.level == "none" ? "" : say(topic.warning.level)),
    reasons: ({ topic }) =>
      reasonLinks(topic)
        .map(reason => reason.textContent)
        .join("; "),
    label: ({ topic }) => labelName(topic.label),
    keywords: ({ topic }) => topic.keywords.join("; "),
  },
  alerts: {
    time: alert => instant(alert.time),
    topic: alert => alert.topic,
    message: localized,
    articles: alert => alert.count,
    state: alert => say(alert.delivery),
    cause: alert => failureText(alert.failure),
  },
  feeds: {
    url: feed => feed.url,
    state: feed => say(healthOf(feed)),
    cause: feed => failureText(feed.failure),
    message: feed => feed.error,
    time: feed => feed.checked && instant(feed.checked),
  },
};
