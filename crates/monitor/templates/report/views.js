// The views that describe: the overview, a topic, the subjects, and alerts and feeds.
const topicsKey = () => h("div.key", legend(TONES), note(say("topicsKey")));
const gone = () => notice(say("gone"));

function volumeCard(scope, axis, ...notes) {
  const undated = count(scope.rows("time"), "time", null);
  return card(
    { title: say("volume") },
    axis && volumeChart(scope, axis),
    undated > 0 && meta(link({ ...scope.filter, undated: 1 }, say("nUndated", undated))),
    notes,
  );
}

function warningsCard(all) {
  const items = LEVELS.flatMap(level => all.filter(({ topic }) => topic.warning.level == level));
  return (
    items.length > 0 &&
    listCard({
      key: "warnings",
      title: say("attention", about.warnings),
      aside: say("lastDays", period(RECENT, END)),
      items,
      size: 5,
      draw: warningRow,
      table: TABLES.topics,
      printAll: true,
      after: note(items.length < about.warnings && [say("gravestListed", items.length), " "], say("warningHelp")),
    })
  );
}

function overview() {
  const all = topicsAmong(everything);
  const ofKind = kind => all.filter(({ topic }) => topic.kind == kind);
  const topicList = { spec: "ol.rows.topics", draw: topicRow, table: TABLES.topics, size: 10 };
  const found = ofKind("found");
  const defined = ofKind("defined");
  const failing = feeds.filter(feed => feed.failure).length;
  const reprinted = mostReprinted(articles.filter(article => article.reprints > 0)).slice(0, 4);
  return [
    failing > 0 && h("a.notice", { href: address({ view: "status" }) }, say("failing", failing, feeds.length)),
    tiles(everything, { value: about.topics, word: "sharedTopics", view: "topics" }),
    everything.counts && note(say("allCounted", everything.size, articles.length), " ", say("whatIsListed")),
    columns(
      [
        warningsCard(all),
        defined.length > 0 &&
          listCard({
            ...topicList,
            key: "defined",
            title: say("defined"),
            items: defined,
            printAll: true,
            after: !found.length && topicsKey(),
          }),
        found.length > 0 &&
          listCard({
            ...topicList,
            key: "topics",
            title: say("ranked"),
            aside: seeAll({ view: "topics" }),
            items: found,
            after: topicsKey(),
          }),
        found.length < 5 &&
          listCard({
            key: "stories",
            title: say("latest"),
            aside: seeAll({ view: "stories" }),
            items: newestFirst(storiesAmong(articles)),
            size: 10,
            draw: article => storyRow(article, { full: true }),
            table: TABLES.articles,
          }),
      ],
      [
        about.days > 0 && volumeCard(everything, WHOLE_AXIS),
        subjectsCard(),
        alerts.length > 0 &&
          card(
            { title: say("alerts"), aside: seeAll({ view: "status" }) },
            h("ul.rows", alerts.slice(0, 3).map(alertRow)),
          ),
        reprinted.length > 0 &&
          card(
            { title: say("mostReprinted"), aside: seeAll({ view: "stories" }) },
            h(
              "ul.rows",
              reprinted.map(article => storyRow(article)),
            ),
          ),
        fieldRanking("outlets", everything, "outlet"),
        fieldRanking("labels", everything, "label"),
      ],
    ),
  ];
}

// A topic's bursts, turning points and forecast, in words.
function courseNotes(topic) {
  const { forecast } = topic;
  const notes = [
    ...topic.bursts.map(burst => burstLink(burst, topic)),
    ...topic.turningPoints.map(point => turningPointLink(point, topic)),
  ];
  if (forecast) {
    notes.push(
      say("forecastText", forecast.date, Math.round(forecast.expected), forecast.low, forecast.high, forecast.previous),
    );
  }
  return h(
    "ul.notes",
    notes.map(text => h("li", text)),
  );
}

function topicView(state) {
  const topic = topicOf(state.topic ?? "");
  if (!topic) return gone();
  const selection = { scope: topic, shown: topic, size: topic.size };
  const axis = axisOf(topic);
  const { first } = topic;
  const events = eventsAmong(selection);
  const eventCount = topic.distinct("event");
  return [
    h(
      "section.lead",
      h("h2", topic.name, badges(topic)),
      topic.headline != topic.name && h("p", topic.headline),
      first &&
        meta(
          link({ story: first.id }, say("firstSeen", instant(first.published), outletName(first.source))),
          first.credit && say("credited", first.credit),
        ),
      meta(reasonLinks(topic)),
      keywordLinks(topic.keywords),
    ),
    tiles(topic, { value: eventCount, word: "events", view: "events" }),
    columns(
      [
        axis && volumeCard(topic, axis, courseNotes(topic)),
        topic.turns.length > 0 &&
          listCard({
            key: "turns",
            title: say("turns"),
            aside: say("turnsHelp"),
            items: topic.turns.toSorted((a, b) => b.place - a.place),
            size: 5,
            draw: turnRow,
            table: TABLES.turns,
            before: listingNote({ scope: topic, shown: topic }),
          }),
        listCard({
          key: "events",
          title: say("events"),
          items: events,
          size: 15,
          table: TABLES.events,
          before: events.length < eventCount && listingNote(selection, events.length, say("nEvents", eventCount)),
          draw: event => eventRow(event, { open: events.length == 1 }),
        }),
      ],
      [
        axis && toneChart(topic, axis),
        spreadChart(topic),
        fieldRanking("outlets", topic, "outlet"),
        fieldRanking("credits", topic, "credit"),
      ],
    ),
  ];
}

function statusView() {
  const failingFirst = feeds.toSorted((a, b) => Boolean(b.failure) - Boolean(a.failure));
  return columns(
    listCard({
      key: "alerts",
      title: say("alerts"),
      items: alerts,
      size: 30,
      draw: alertRow,
      table: TABLES.alerts,
      printAll: true,
      before: alerts.length < about.alerts && note(say("latestListed", alerts.length, about.alerts)),
    }),
    listCard({
      key: "feeds",
      title: say("feeds"),
      items: failingFirst,
      size: PAGE,
      draw: feedRow,
      table: TABLES.feeds,
      printAll: true,
    }),
  );
}
