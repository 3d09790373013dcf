// Inline SVG. Horizontal positions are percentages, so a chart fits any width and its text keeps its size.
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const STACK = [...TONES, "unknown"];
const across = share => (100 * share).toFixed(3) + "%";

// Minutes to a bar: hours for a day or two of timed articles, else days, or weeks if those are too many.
const STEP = about.days <= 2 && !articles.some(article => article.bare) ? 60
  : about.days <= 92 ? DAY : 7 * DAY * Math.ceil(about.days / 7 / 80);
const BARS = Math.ceil(end / STEP);

function tally(list) {
  const bars = Array.from({ length: BARS }, () => ({ all: 0, negative: 0, neutral: 0, positive: 0, unknown: 0 }));
  for (const article of list) {
    if (article.time == null) continue;
    const bar = bars[Math.floor(article.time / STEP)];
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
  const bars = tally(list), most = Math.max(1, ...bars.map(bar => bar.all));
  return BARS > 1 && svg("svg", { height: 30, class: "spark", "aria-hidden": true }, bars.map((bar, at) => {
    const height = Math.max(1, 30 * bar.all / most);
    return svg("rect", { x: across((at + 0.1) / BARS), width: across(0.8 / BARS), y: 30 - height, height, opacity: bar.all ? 1 : 0.3 });
  }));
}

function axis(slots, y, first = 0) {
  const every = Math.ceil(slots / (about.days > 300 || STEP < DAY ? 4 : innerWidth < 700 ? 7 : 9));
  const label = time => STEP < DAY ? stamp(time).slice(time % DAY ? 11 : 5) : dateOf(time).slice(about.days > 300 ? 0 : 5);
  return Array.from({ length: slots }, (_, at) => at % every == 0 &&
    svg("text", { x: across((at + 0.5) / slots), y, "text-anchor": "middle" }, label((first + at) * STEP)));
}

const legend = keys => h("div.meta.legend", keys.filter(Boolean).map(key => h("span.tone." + key, say(key))));

// Bars stacked by tone: counts, with a topic's bursts, turning points and forecast, or else shares.
function barChart(list, scope, { topic, shares } = {}) {
  const bars = tally(list), forecast = STEP == DAY && topic?.forecast;
  const slots = BARS + (forecast ? 1 : 0), top = 18, base = shares ? 110 : 160;
  const most = Math.max(1, ...bars.map(bar => bar.all), forecast ? forecast.high : 0);
  const x = slot => across(slot / slots), y = (value, whole = most) => base - (base - top) * value / whole;
  const width = Math.min(0.7, slots / 12), column = at => ({ x: x(at + 0.5 - width / 2), width: x(width) });
  const numbered = slots <= (innerWidth < 700 ? 10 : 24);
  const number = (at, height, text) => svg("text", { x: x(at + 0.5), y: height - 5, "text-anchor": "middle" }, text);
  const highest = bars.reduce((best, bar, at) => bar.all > bars[best].all ? at : best, 0);

  const stack = (bar, at) => {
    const range = { from: at * STEP, to: Math.min(end, (at + 1) * STEP) }, whole = shares ? bar.all : most;
    let below = 0;
    return [STACK.filter(tone => bar[tone]).map(tone => svg("a",
      { href: address({ view: "articles", ...scope, ...range, tone: shares ? tone : null }) },
      svg("title", {}, period(range.from, range.to), "\n", say("nArticles", bar.all), "\n", say(tone), " ", bar[tone]),
      svg("rect", { class: tone, ...column(at), y: y(below += bar[tone], whole), height: base - y(bar[tone], whole) }))),
    bar.all > 0 && (shares ? numbered && number(at, top, percent(bar.negative / bar.all))
      : (numbered || at == highest) && number(at, y(bar.all), bar.all))];
  };
  const burst = ({ from, to }) => svg("rect",
    { class: "burst", x: x(minuteOf(from) / STEP), width: x((minuteOf(to) + DAY - minuteOf(from)) / STEP), y: 0, height: base });
  const turn = ({ date }) => svg("line", { class: "turn", x1: x(minuteOf(date) / STEP), x2: x(minuteOf(date) / STEP), y1: 0, y2: base });

  return [h("div.chart", svg("svg", { height: base + 22, role: "group", "aria-label": say(shares ? "toneChart" : "volume") },
    topic?.bursts.map(burst), topic?.turns.map(turn), bars.map(stack),
    forecast && [
      svg("rect", { class: "forecast", ...column(BARS), y: y(forecast.expected), height: base - y(forecast.expected) }),
      svg("line", { class: "interval", x1: x(BARS + 0.5), x2: x(BARS + 0.5), y1: y(forecast.low), y2: y(forecast.high) }),
      numbered && number(BARS, y(forecast.high), "≈" + Math.round(forecast.expected))],
    svg("line", { x1: 0, x2: "100%", y1: base, y2: base }), axis(slots, base + 17))),
  legend([...TONES, bars.some(bar => bar.unknown) && "unknown", topic?.bursts.length && "burst", forecast && "forecast"])];
}

// A row for each of the first outlets to publish, with a dot for each article: filled if it was a first copy.
function spreadChart(list, scope) {
  const ROW = 34, dated = list.filter(article => article.time != null);
  const outlets = partition(dated, "outlet").sort((a, b) => a[1][0].time - b[1][0].time).slice(0, 12);
  if (outlets.length < 2) return false;
  const first = Math.floor(dated[0].time / STEP), slots = Math.floor(dated.at(-1).time / STEP) + 1 - first;
  const place = article => (article.time / STEP - first) / slots;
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
    h("div.chart", svg("svg", { height: ROW * outlets.length + 22 }, outlets.map(row), axis(slots, ROW * outlets.length + 16, first))),
    legend(["original", "reprint"]));
}
