// The address holds the view and its filters, as ids and dates, so a bookmark outlives a refresh of the report.
// What the reader has opened within a view is kept in its entry of the browser's history, for Back.
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(state) {
  const entries = Object.entries({ lang: readState().lang, ...state });
  return "#" + new URLSearchParams(entries.filter(([, value]) => value != null && value !== ""));
}

const recall = key => history.state?.[key];

function remember(key, value) {
  if (recall(key) !== value) history.replaceState({ ...history.state, [key]: value }, "");
}
