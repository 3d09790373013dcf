// The controls above a list. They are drawn once and only the results are redrawn, so a control keeps the keyboard's
// focus, a date its half-typed digits, and an input method its text.
const MAX_MENU_OPTIONS = 300;
// Without a latest date, a date box takes a year of six digits.
const LATEST_DATE = "9999-12-31";

// `change` is given the key of the address that a control sets, and its new value.
function filterControls(state, change) {
  const set = key => event => event.isComposing || change(key, event.target.value);
  const menu = (key, word, options, chosen = state[key] ?? "") =>
    h(
      "select",
      { name: key, "aria-label": say(word), change: set(key) },
      options.map(({ value, text }) => h("option", { value, selected: value == chosen }, text)),
    );
  const choice = (key, word, values, name) =>
    menu(key, key, [{ value: "", text: say(word) }, ...values.map(value => ({ value, text: name(value) }))]);
  const commonest = (key, word, name = value => value) => {
    const common = partition(everything.rows(key), key)
      .slice(0, MAX_MENU_OPTIONS)
      .map(part => part.value);
    const values = [...new Set([...common, state[key]].filter(Boolean))];
    return (values.length > 1 || key in state) && choice(key, word, values, name);
  };
  // A date that is only partly typed fires no event of its own.
  const date = (key, word) =>
    h(
      "label",
      say(word),
      h("input", {
        type: "date",
        name: key,
        max: LATEST_DATE,
        value: state[key]?.slice(0, 10),
        input: set(key),
        keyup: retyped,
      }),
    );
  const retyped = ({ target }) => target.value || change(target.name, "");
  return h(
    "div.filters",
    h("input", {
      type: "search",
      name: "q",
      placeholder: say("search"),
      "aria-label": say("search"),
      "aria-describedby": "search-help",
      value: state.q,
      input: set("q"),
      compositionend: set("q"),
    }),
    commonest("outlet", "anyOutlet"),
    choice("tone", "anyTone", state.tone == "unknown" ? ALL_TONES : TONES, say),
    commonest("label", "anyLabel", labelName),
    about.days > 0 && [date("from", "since"), date("to", "until")],
    state.view == "topics" &&
      menu(
        "order",
        "order",
        [...ORDERS.keys()].map(value => ({ value, text: say(value) })),
        state.order ?? USUAL_ORDER,
      ),
    h("p.note", { id: "search-help" }, say("searchHelp")),
  );
}

// What each filter says of itself, so that every one in force can be read in full and removed.
const CHIPS = {
  topic: key => topicOf(key)?.name,
  subject: name => name,
  name: key => SCOPES.name(key)?.name,
  story: id => articleById(id)?.title,
  event: (id, scope) => articleById(id) && headlineOf(articleById(id), scope),
  alert: id => alerts.filter(alert => alert.id == id).map(alert => alert.topic + " " + instant(alert.time))[0],
  q: text => text,
  outlet: outlet => outlet,
  credit: credit => credit,
  label: labelName,
  tone: tone => ALL_TONES.includes(tone) && say(tone),
  copy: copy => COPIES.includes(copy) && say(copy),
  from: date => date.replace("T", " "),
  to: date => date.replace("T", " "),
  undated: () => say("undated"),
};
const CHIP_WORDS = { q: "search", from: "since", to: "until", undated: "published" };

function chips(state, { scope }, remove) {
  const chip = key =>
    h(
      "button.chip",
      { click: () => remove(key), title: say("remove") },
      say("chip", say(CHIP_WORDS[key] ?? key), CHIPS[key](state[key], scope) || state[key]),
      h("span", " ×"),
    );
  return h(
    "div.chips",
    Object.keys(CHIPS)
      .filter(key => state[key])
      .map(chip),
  );
}

// Why the dates leave nothing, or are not in force.
function dateProblem(state, controls) {
  if ([...controls.querySelectorAll("[type=date]")].some(box => box.validity.badInput)) return say("partDate");
  const from = minuteOf(state.from);
  const to = minuteOf(state.to);
  if (midnight(from) > midnight(to)) return say("reversedDates");
  return (from >= END || to < 0) && say("outsideDates", period(0, END));
}

// All that the reader should know about a selection before believing it.
function selectionNotes(state, { unknown, error, query, apart }, controls) {
  const problem = dateProblem(state, controls);
  return [
    unknown && notice(say("gone")),
    problem && notice(problem),
    error && notice(say(error.problem, error.text)),
    query?.needsDictionary && notice(say("noDictionary")),
    apart?.used && notice(say("searchedApart", state.q.trim(), apart.text)),
    apart?.used === false &&
      meta(link({ ...state, q: apart.text }, say("tryApart", apart.text, say("nArticles", apart.size)))),
    state.subject && note(say("toneTowards", state.subject)),
  ];
}
