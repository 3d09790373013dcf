// The frame around the views, and moving between them.
const VIEWS = new Map([
  ["overview", overview],
  ["topic", topicView],
  ["subjects", subjectsView],
  ["subject", subjectView],
  ["status", statusView],
  ...[...LISTS.keys()].map(view => [view, listView]),
]);
const TABS = [
  "overview",
  "topics",
  subjects.length + names.length > 0 && "subjects",
  "events",
  "stories",
  "articles",
  alerts.length + feeds.length > 0 && "status",
].filter(Boolean);
// The tab of each view that has none of its own.
const PARENT_TABS = { topic: "topics", subject: "subjects" };
const OPENING_LANGUAGE = document.documentElement.lang;
const main = document.querySelector("main");

const viewOf = state => (VIEWS.has(state.view) ? state.view : "overview");

function switchLanguage(event) {
  event.preventDefault();
  history.replaceState(history.state, "", event.target.href);
  show();
  document.querySelector(".language").focus();
}

// Moving from one list to another keeps the filters, except that the list of topics is not narrowed to one.
function tabAddress(view, state) {
  const kept = LISTS.has(view) && LISTS.has(state.view) ? state : {};
  return address({ ...kept, view, topic: view == "topics" ? null : kept.topic });
}

function drawHeader(state) {
  const view = viewOf(state);
  const title = about.title || say("report");
  const current = PARENT_TABS[view] ?? view;
  const tab = one => h("a", { href: tabAddress(one, state), "aria-current": one == current && "page" }, say(one));
  document.title = view == "overview" ? title : (scopeOf(state)?.name ?? say(current)) + " – " + title;
  refill(
    document.querySelector("header"),
    h(
      "div.masthead",
      h("h1", title),
      meta(about.days > 0 && [period(0, END), zoneName()]),
      h(
        "a.language",
        { href: address({ ...state, lang: inChinese() ? "en" : "zh" }), click: switchLanguage },
        say("otherLanguage"),
      ),
    ),
    h("nav", TABS.map(tab)),
  );
}

function show() {
  const state = readState();
  document.documentElement.lang = ["zh", "en"].includes(state.lang) ? state.lang : OPENING_LANGUAGE;
  drawHeader(state);
  refill(main, VIEWS.get(viewOf(state))(state), footer());
}

// A new entry of the history has no state. For an old one, the browser restores the scroll position after this.
addEventListener("popstate", () => {
  const isNew = history.state == null;
  remember("visited", true);
  show();
  focusOn(main);
  if (isNew) scrollTo(0, 0);
});
remember("visited", true);
show();
