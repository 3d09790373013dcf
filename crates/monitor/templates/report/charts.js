// Inline SVG. Horizontal positions are percentages, so a chart fits any width and its text keeps its size.
const MAX_HOURLY_DAYS = 2;
const MAX_DAILY_DAYS = 92;
const MAX_WEEKLY_BARS = 80;
// In a collection of more days, a topic is charted over its own days and a margin.
const MAX_SHARED_DAYS = 31;
const MARGIN = 3 * DAY;
// Past so many days, a label needs its year.
const YEARLESS_DAYS = 300;
// Past so many bars, their figures would touch.
const MAX_NUMBERED_BARS = 10;
// So many bars get a label each. More share fewer labels, so that on a phone none touch.
const MAX_LABELLED_BARS = 8;
const SHARED_LABELS = 6;
const MAX_SPREAD_OUTLETS = 12;
// Dots that are closer than one part in this many of the width are drawn once.
const SPREAD_RESOLUTION = 300;
// In pixels: a figure above the bars or a label below them, the bars of counts and of shares, and a sparkline.
const TEXT_HEIGHT = 20;
const COUNTS_HEIGHT = 140;
const SHARES_HEIGHT = 90;
const SPARK_HEIGHT = 30;

const across = share => (100 * share).toFixed(3) + "%";

// A time axis over whole days. A bar is an hour for a day or two of timed articles, else a day, or some weeks.
function timeAxis(from, to, list) {
  const days = (to - from) / DAY;
  let step = days <= MAX_DAILY_DAYS ? DAY : 7 * DAY * Math.ceil(days / 7 / MAX_WEEKLY_BARS);
  if (days <= MAX_HOURLY_DAYS && !list.some(article => article.bare)) step = HOUR;
  return { from, to, days, step, bars: Math.ceil((to - from) / step), place: time => (time - from) / step };
}

const WHOLE_AXIS = timeAxis(0, END, articles);

// Null if the scope has no dated article.
function axisOf(scope) {
  const times = scope
    .rows("time")
    .map(row => row.time)
    .filter(time => time != null)
    .sort((a, b) => a - b);
  if (!times.length) return null;
  if (about.days <= MAX_SHARED_DAYS || scope == everything) return WHOLE_AXIS;
  const to = scope.forecast ? END : Math.min(END, midnight(times.at(-1)) + DAY + MARGIN);
  return timeAxis(Math.max(0, midnight(times[0]) - MARGIN), to, scope.members);
}

// Each bar's period, and its articles by tone.
function tally(scope, axis) {
  const bars = Array.from({ length: axis.bars }, (_, at) => {
    const from = axis.from + at * axis.step;
    return { from, to: Math.min(axis.to, from + axis.step), all: 0, negative: 0, neutral: 0, positive: 0, unknown: 0 };
  });
  for (const row of scope.rows("time")) {
    const bar = row.time != null && bars[Math.floor(axis.place(row.time))];
    if (!bar) continue;
    bar.all += row.weight;
    bar[row.tone] += row.weight;
  }
  return bars;
}

function toneBar(scope, whole = scope.size) {
  const part = tone => h("i." + tone, { style: "width:" + across(scope.toned(tone) / (whole || 1)) });
  const title = TONES.map(tone => say(tone) + " " + figure(scope.toned(tone))).join(", ");
  return h("span.bar", { title, role: "img" }, ALL_TONES.map(part));
}

function sparkline(scope) {
  const bars = tally(scope, WHOLE_AXIS);
  const most = Math.max(1, ...bars.map(bar => bar.all));
  const column = (bar, at) => {
    const height = Math.max(1, (SPARK_HEIGHT * bar.all) / most);
    return svg("rect", {
      x: across(at / bars.length),
      width: across(0.8 / bars.length),
      y: SPARK_HEIGHT - height,
      height,
      opacity: bar.all ? 1 : 0.3,
    });
  };
  return bars.length > 1 && svg("svg", { height: SPARK_HEIGHT, class: "spark", "aria-hidden": true }, bars.map(column));
}

// The labels under `slots` bars. Those with a year are twice as wide.
function ticks({ from, days, step }, slots, y) {
  const withYear = days > YEARLESS_DAYS;
  const labels = withYear ? SHARED_LABELS / 2 : SHARED_LABELS;
  const every = slots <= MAX_LABELLED_BARS ? 1 : Math.ceil(slots / labels);
  const label = time => (time % DAY ? stamp(time).slice(11) : dateOf(time).slice(withYear ? 0 : 5));
  const anchor = at => (at == 0 && slots > MAX_NUMBERED_BARS ? "start" : "middle");
  return Array.from(
    { length: slots },
    (_, at) =>
      at % every == 0 &&
      svg("text", { x: across((at + 0.5) / slots), y, "text-anchor": anchor(at) }, label(from + at * step)),
  );
}

// The geometry of a bar chart. Heights are given as shares of the tallest possible bar.
class Plot {
  constructor(axis, height, slots = axis.bars) {
    Object.assign(this, { axis, height, slots, base: TEXT_HEIGHT + height, numbered: slots <= MAX_NUMBERED_BARS });
  }

  x(slot) {
    return across(slot / this.slots);
  }

  y(share) {
    return this.base - this.height * share;
  }

  bar(at, kind, bottom, top) {
    const width = Math.min(0.7, this.slots / 12);
    return svg("rect", {
      class: kind,
      x: this.x(at + 0.5 - width / 2),
      width: this.x(width),
      y: this.y(top),
      height: this.height * (top - bottom),
    });
  }

  // A bar stacked by tone, with `whole` articles to the full height. `wrap` makes a link of each part.
  stack(at, bar, whole, wrap) {
    let below = 0;
    return ALL_TONES.filter(tone => bar[tone]).map(tone =>
      wrap(tone, this.bar(at, tone, below / whole, (below += bar[tone]) / whole)),
    );
  }

  number(at, share, text) {
    return svg("text", { x: this.x(at + 0.5), y: this.y(share) - 5, "text-anchor": "middle" }, text);
  }

  draw(label, ...marks) {
    return h(
      "div.chart",
      svg(
        "svg",
        { height: this.base + TEXT_HEIGHT, role: "group", "aria-label": label },
        marks,
        svg("line", { x1: 0, x2: "100%", y1: this.base, y2: this.base }),
        ticks(this.axis, this.slots, this.base + TEXT_HEIGHT - 3),
      ),
    );
  }
}

// Links a part of a bar to the articles of its period.
function barLink(filter, bar, text, mark) {
  return svg(
    "a",
    { href: address({ view: "articles", ...filter, ...periodFilter(bar.from, bar.to) }) },
    svg("title", {}, period(bar.from, bar.to), "\n", text),
    mark,
  );
}

const toneText = (bar, tone) => [say("nArticles", bar.all), "\n", say(tone), " ", bar[tone]];
const toneKeys = bars => [...TONES, bars.some(bar => bar.unknown) && "unknown"];

// Articles by tone, with a topic's bursts, turning points and forecast.
function volumeChart(scope, axis) {
  const bars = tally(scope, axis);
  const { bursts = [], turningPoints = [] } = scope;
  const forecast = axis.step == DAY && scope.forecast;
  const plot = new Plot(axis, COUNTS_HEIGHT, axis.bars + (forecast ? 1 : 0));
  const highest = bars.reduce((best, bar) => (bar.all > best.all ? bar : best));
  const most = Math.max(1, highest.all, forecast ? forecast.high : 0);
  const stack = (bar, at) => [
    plot.stack(at, bar, most, (tone, mark) => barLink(scope.filter, bar, toneText(bar, tone), mark)),
    bar.all > 0 && (plot.numbered || bar == highest) && plot.number(at, bar.all / most, brief(bar.all)),
  ];
  const edge = date => plot.x(Math.max(0, axis.place(minuteOf(date))));
  const burst = ({ from, to }) =>
    svg("rect", {
      class: "burst",
      x: edge(from),
      width: plot.x((minuteOf(to) + DAY - minuteOf(from)) / axis.step),
      y: 0,
      height: plot.base,
    });
  const turningPoint = ({ date }) =>
    svg("line", { class: "turningPoint", x1: edge(date), x2: edge(date), y1: 0, y2: plot.base });
  const next = plot.x(axis.bars + 0.5);
  return [
    plot.draw(
      say("volume"),
      bursts.map(burst),
      turningPoints.map(turningPoint),
      bars.map(stack),
      forecast && [
        plot.bar(axis.bars, "forecast", 0, forecast.expected / most),
        svg("line", {
          class: "interval",
          x1: next,
          x2: next,
          y1: plot.y(forecast.low / most),
          y2: plot.y(forecast.high / most),
        }),
        plot.numbered && plot.number(axis.bars, forecast.high / most, "≈" + brief(Math.round(forecast.expected))),
      ],
    ),
    legend([
      ...toneKeys(bars),
      bursts.length && "burst",
      turningPoints.length && "turningPoint",
      forecast && "forecast",
    ]),
  ];
}

function toneChart(scope, axis) {
  const bars = tally(scope, axis);
  const plot = new Plot(axis, SHARES_HEIGHT);
  const stack = (bar, at) => [
    plot.stack(at, bar, bar.all, (tone, mark) => barLink({ ...scope.filter, tone }, bar, toneText(bar, tone), mark)),
    plot.numbered && bar.all > 0 && plot.number(at, 1, percent(bar.negative / (bar.all - bar.unknown))),
  ];
  return card(
    { title: say("toneChart"), aside: plot.numbered && say("negativeShare") },
    plot.draw(say("toneChart"), bars.map(stack)),
    legend(toneKeys(bars)),
  );
}

// A subject's part of the articles on it and its rivals, period by period.
function voiceChart(subject, axis) {
  const everyone = contenders(subject).map(other => tally(other, axis));
  const plot = new Plot(axis, SHARES_HEIGHT);
  const column = (bar, at) => {
    const all = everyone.reduce((sum, bars) => sum + bars[at].all, 0);
    const share = bar.all / all;
    return (
      all > 0 && [
        plot.bar(at, "others", share, 1),
        plot.numbered && plot.number(at, 1, percent(share)),
        barLink(
          subject.filter,
          bar,
          [percent(share), " · ", say("nArticles", bar.all)],
          plot.bar(at, "original", 0, share),
        ),
      ]
    );
  };
  return [
    plot.draw(say("shareOfVoice"), tally(subject, axis).map(column)),
    h("div.meta.legend", h("span.tone.original", subject.name), h("span.tone.others", say("others"))),
  ];
}

// A row for each of the first outlets to publish, with a dot for each article. It needs them all to be listed.
function spreadChart(scope) {
  const dated = scope.members.filter(article => article.time != null);
  const outlets = partition(dated, "outlet")
    .sort((a, b) => a.rows[0].time - b.rows[0].time)
    .slice(0, MAX_SPREAD_OUTLETS);
  if (outlets.length < 2 || scope.counts) return false;
  const axis = timeAxis(midnight(dated[0].time), midnight(dated.at(-1).time) + DAY, dated);
  const place = article => axis.place(article.time) / axis.bars;
  const middle = TEXT_HEIGHT / 4;
  const dot = article =>
    svg(
      "a",
      { href: address({ view: "articles", ...storyFilter(article) }) },
      svg("title", {}, timeOf(article), "\n", article.title),
      svg("circle", { class: article.copy, cx: across(place(article)), cy: middle, r: 4.5 }),
    );
  const row = ({ value: outlet, rows, size }) => {
    const apart = new Map(
      rows.map(article => [article.copy + Math.round(SPREAD_RESOLUTION * place(article)), article]),
    );
    return [
      meta(link({ ...scope.filter, outlet }, outlet, " · ", size)),
      svg(
        "svg",
        { height: 3 * middle },
        svg("line", { x1: 0, x2: "100%", y1: middle, y2: middle }),
        [...apart.values()].map(dot),
      ),
    ];
  };
  return card(
    { title: say("spread") },
    h("div.chart", outlets.map(row), svg("svg", { height: TEXT_HEIGHT }, ticks(axis, axis.bars, TEXT_HEIGHT - 6))),
    legend(COPIES),
  );
}
