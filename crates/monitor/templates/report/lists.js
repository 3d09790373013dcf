// The views that list whatever passes the filters.
const PAGE = 50;

// Says that a list is not all there is. `whole` is how many there are in all, as words, if that is known.
function listingNote({ scope, shown, size }, length, whole) {
  if (!scope.counts || size === shown.members.length) return false;
  if (whole) return note(say("someListed", length, whole), " ", say("whatIsListed"));
  return note(say("amongListed", scope.members.length, scope.size - scope.members.length), " ", say("whatIsListed"));
}

// A list whose heading counts unlisted items too, where their number `whole` is known.
function selectionCard(selection, { word, whole, ...list }) {
  const before = whole !== list.items.length && listingNote(selection, list.items.length, whole && say(word, whole));
  return listCard({ title: say(word, whole || list.items.length), size: PAGE, before, ...list });
}

const wholeCount = ({ scope, shown }, field) => shown == scope && scope.distinct(field);

const LISTS = new Map(
  Object.entries({
    articles: selection =>
      selectionCard(selection, {
        key: "articles",
        word: "nArticles",
        whole: selection.size,
        items: newestFirst(selection.shown.members),
        table: subjects.includes(selection.scope) ? TABLES.sentences : TABLES.articles,
        draw: article => articleRow(article, selection.query),
      }),
    stories: selection =>
      selectionCard(selection, {
        key: "stories",
        word: "nStories",
        whole: wholeCount(selection, "story"),
        items: mostReprinted(selection.shown.members),
        table: TABLES.articles,
        draw: article => storyRow(article, { full: true, query: selection.query }),
      }),
    events: selection =>
      selectionCard(selection, {
        key: "events",
        word: "nEvents",
        whole: wholeCount(selection, "event"),
        items: eventsAmong(selection),
        table: TABLES.events,
        draw: event => eventRow(event, { query: selection.query }),
      }),
    topics: (selection, state) =>
      selectionCard(selection, {
        key: "topics",
        word: "nTopics",
        whole: selection.shown == everything && about.topics,
        items: topicsAmong(selection.shown, state.order),
        table: TABLES.topics,
        spec: "ol.rows.topics",
        draw: topicRow,
        after: topicsKey(),
      }),
    outlets(selection) {
      const { scope, shown } = selection;
      const outlets = shown.distinct("outlet");
      const counted = shown.counts?.outlet.length;
      const before = shown == scope ? counted < outlets && note(say("commonest", counted)) : listingNote(selection);
      return (
        fieldRanking("outlets", shown, "outlet", { title: say("nOutlets", outlets), size: PAGE, before }) ||
        note(say("nothing"))
      );
    },
  }),
);

function listView(state) {
  const results = h("div.results");
  const controls = filterControls(state, change);
  // Each control that the reader turns to adds one step to the history, however much is typed in it.
  let lastChanged = null;

  function draw() {
    const selection = select(state);
    refill(
      results,
      chips(state, selection, remove),
      h("div", { role: "status" }, selectionNotes(state, selection, controls)),
      LISTS.get(state.view)(selection, state),
    );
  }

  function change(key, value) {
    if ((state[key] ?? "") != value) {
      state[key] = value;
      history[key == lastChanged ? "replaceState" : "pushState"]({}, "", address(state));
      lastChanged = controls.querySelector(`input[name=${key}]`) && key;
      drawHeader(state);
    }
    draw();
  }

  function remove(key) {
    const control = controls.querySelector(`[name=${key}]`);
    if (control) control.value = "";
    lastChanged = null;
    change(key, "");
    focusOn(results);
  }

  draw();
  return [controls, results];
}
