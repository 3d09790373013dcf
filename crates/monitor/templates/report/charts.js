// Inline SVG. Horizontal positions are percentages, so a chart fits any width and its text keeps its size.
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const STACK = [...TONES, "unknown"];
const across = share => (100 * share).toFixed(3) + "%";

// A chart's time axis over whole days. A bar is an hour for a day or two of timed articles, else a day, or
// weeks if days are too many.
function timeAxis(from, to, list) {
  const days = (to - from) / DAY;
  const step = days <= 2 && !list.some(article => article.bare) ? 60 : days <= 92 ? DAY : 7 * DAY * Math.ceil(days / 7 / 80);
  return { from, to, days, step, bars: Math.ceil((to - from) / step), place: time => (time - from) / step };
}

const midnight = time => Math.floor(time / DAY) * DAY;
const WHOLE = timeAxis(0, end, articles);

// In a long collection a topic gets its own days, and a few around them.
function topicAxis({ members, forecast }) {
  if (about.days <= 31) return WHOLE;
  const last = members.findLast(article => article.time != null).time;
  const to = forecast ? end : Math.min(end, midnight(last) + 4 * DAY);
  return timeAxis(Math.max(0, midnight(members[0].time) - 3 * DAY), to, members);
}

function tally(list, axis) {
  const bars = Array.from({ length: axis.bars }, () => ({ all: 0, negative: 0, neutral: 0, positive: 0, unknown: 0 }));
  for (const article of list) {
    if (article.time == null) continue;
    const bar = bars[Math.floor(axis.place(article.time))];
    bar.all++;
    bar[article.tone]++;
  }
  return bars;
}

function period(from, to) {
  return from % DAY || to % DAY ? stamp(from) + " – " + stamp(to).slice(11) : dates(dateOf(from), dateOf(to - 1));
}

function toneBar(list, whole = list.length) {
  const part = tone => h("i." + tone, { style: "width:" + across(count(list, "tone", tone) / (whole || 1)) });
  const title = TONES.map(tone => say(tone) + " " + count(list, "tone", tone)).join(", ");
  return h("span.bar", { title }, STACK.map(part));
}

function sparkline(list) {
  const bars = tally(list, WHOLE), most = Math.max(1, ...bars.map(bar => bar.all));
  return bars.length > 1 && svg("svg", { height: 30, class: "spark", "aria-hidden": true }, bars.map((bar, at) => {
    const height = Math.max(1, 30 * bar.all / most);
    return svg("rect", { x: across((at + 0.1) / bars.length), width: across(0.8 / bars.length), y: 30 - height, height, opacity: bar.all ? 1 : 0.3 });
  }));
}

function ticks({ from, days, step }, slots, y) {
  const every = Math.ceil(slots / (slots > 9 || innerWidth < 700 ? days > 300 ? 3 : 6 : 9));
  const label = time => time % DAY ? stamp(time).slice(11) : dateOf(time).slice(days > 300 ? 0 : 5);
  const anchor = at => at == 0 && slots > 9 ? "start" : "middle";
  return Array.from({ length: slots }, (_, at) => at % every == 0 &&
    svg("text", { x: across((at + 0.5) / slots), y, "text-anchor": anchor(at) }, label(from + at * step)));
}

const legend = keys => h("div.meta.legend", keys.filter(Boolean).map(key => h("span.tone." + key, say(key))));

// Bars stacked by tone: counts, with a topic's bursts, turning points and forecast, or else shares.
function barChart(list, scope, axis, { topic, shares } = {}) {
  const bars = tally(list, axis), forecast = axis.step == DAY && topic?.forecast;
  const slots = axis.bars + (forecast ? 1 : 0), top = 18, base = shares ? 110 : 160;
  const most = Math.max(1, ...bars.map(bar => bar.all), forecast ? forecast.high : 0);
  const x = slot => across(slot / slots), y = (value, whole = most) => base - (base - top) * value / whole;
  const width = Math.min(0.7, slots / 12), column = at => ({ x: x(at + 0.5 - width / 2), width: x(width) });
  const numbered = slots <= (innerWidth < 700 ? 10 : 12);
  const number = (at, height, text) => svg("text", { x: x(at + 0.5), y: height - 5, "text-anchor": "middle" }, text);
  const highest = bars.reduce((best, bar, at) => bar.all > bars[best].all ? at : best, 0);

  const stack = (bar, at) => {
    const from = axis.from + at * axis.step;
    const range = { from, to: Math.min(axis.to, from + axis.step) }, whole = shares ? bar.all : most;
    let below = 0;
    return [STACK.filter(tone => bar[tone]).map(tone => svg("a",
      { href: address({ view: "articles", ...scope, ...range, tone: shares ? tone : null }) },
      svg("title", {}, period(range.from, range.to), "\n", say("nArticles", bar.all), "\n", say(tone), " ", bar[tone]),
      svg("rect", { class: tone, ...column(at), y: y(below += bar[tone], whole), height: base - y(bar[tone], whole) }))),
    bar.all > 0 && (shares ? numbered && number(at, top, percent(bar.negative / bar.all))
      : (numbered || at == highest) && number(at, y(bar.all), bar.all))];
  };
  const edge = date => x(Math.max(0, axis.place(minuteOf(date))));
  const burst = ({ from, to }) => svg("rect",
    { class: "burst", x: edge(from), width: x((minuteOf(to) + DAY - minuteOf(from)) / axis.step), y: 0, height: base });
  const turn = ({ date }) => svg("line", { class: "turn", x1: edge(date), x2: edge(date), y1: 0, y2: base });

  return [h("div.chart", svg("svg", { height: base + 22, role: "group", "aria-label": say(shares ? "toneChart" : "volume") },
    topic?.bursts.map(burst), topic?.turns.map(turn), bars.map(stack),
    forecast && [
      svg("rect", { class: "forecast", ...column(axis.bars), y: y(forecast.expected), height: base - y(forecast.expected) }),
      svg("line", { class: "interval", x1: x(axis.bars + 0.5), x2: x(axis.bars + 0.5), y1: y(forecast.low), y2: y(forecast.high) }),
      numbered && number(axis.bars, y(forecast.high), "≈" + Math.round(forecast.expected))],
    svg("line", { x1: 0, x2: "100%", y1: base, y2: base }), ticks(axis, slots, base + 17))),
  legend([...TONES, bars.some(bar => bar.unknown) && "unknown", topic?.bursts.length && "burst", forecast && "forecast"])];
}

// A row for each of the first outlets to publish, with a dot for each article: filled if it was a first copy.
function spreadChart(list, scope) {
  const ROW = 34, dated = list.filter(article => article.time != null);
  const outlets = partition(dated, "outlet").sort((a, b) => a[1][0].time - b[1][0].time).slice(0, 12);
  if (outlets.length < 2) return false;
  const axis = timeAxis(midnight(dated[0].time), midnight(dated.at(-1).time) + DAY, dated);
  const place = article => axis.place(article.time) / axis.bars;
  const row = ([outlet, own], at) => {
    const y = ROW * at + 25;
    // Dots that would cover each other are drawn once.
    const dots = new Map(own.map(article => [article.copy + Math.round(300 * place(article)), article]));
    return [svg("a", { href: address({ view: "articles", ...scope, outlet }) }, svg("text", { x: 0, y: y - 11 }, outlet, " · ", own.length)),
      svg("line", { x1: 0, x2: "100%", y1: y, y2: y }),
      [...dots.values()].map(article => svg("a", { href: address({ view: "articles", story: article.story }) },
        svg("title", {}, timeOf(article), "\n", article.title),
        svg("circle", { class: article.copy, cx: across(place(article)), cy: y, r: 4.5 })))];
  };
  return card(say("spread"),
    h("div.chart", svg("svg", { height: ROW * outlets.length + 22 }, outlets.map(row), ticks(axis, axis.bars, ROW * outlets.length + 16))),
    legend(["original", "reprint"]));
}
