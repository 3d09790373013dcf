// Times are minutes since the calendar's first midnight, in its zone.
const HOUR = 60;
const DAY = 24 * HOUR;
const MINUTE_MS = 60000;
const END = about.days * DAY;
const START_MS = Date.parse(about.start);

const isoTime = time => new Date(START_MS + time * MINUTE_MS).toISOString().slice(0, 16);
const stamp = time => isoTime(time).replace("T", " ");
const dateOf = time => isoTime(time).slice(0, 10);
const midnight = time => Math.floor(time / DAY) * DAY;
const dates = (from, to) => (from == to ? from : from + " – " + to);
const isBare = text => !text.includes("T");

// Reads a date, or a date and time of day, in the calendar's zone. Anything else gives NaN.
function minuteOf(text) {
  if (!/^\d{4}-\d\d-\d\d(T\d\d:\d\d)?$/.test(text)) return NaN;
  return (Date.parse(isBare(text) ? text : text + "Z") - START_MS) / MINUTE_MS;
}

// Shows a time that states its own offset.
const instant = text => (isBare(text) ? text : stamp((Date.parse(text) - START_MS) / MINUTE_MS + about.offset));

function zoneName() {
  const minutes = Math.abs(about.offset);
  return (
    "UTC" + (about.offset < 0 ? "−" : "+") + Math.floor(minutes / HOUR) + (minutes % HOUR ? ":" + (minutes % HOUR) : "")
  );
}

// The period from one time up to another, as words and as the filter of an address, which includes both its ends.
function period(from, to) {
  return from % DAY || to % DAY ? stamp(from) + " – " + stamp(to).slice(11) : dates(dateOf(from), dateOf(to - 1));
}

function periodFilter(from, to) {
  const write = from % DAY || to % DAY ? isoTime : dateOf;
  return { from: write(from), to: write(to - 1) };
}

// Warnings are judged on the days from this time.
const RECENT = Math.max(0, END - 2 * DAY);

function timeOf(article) {
  if (article.time == null) return article.stray ? article.stray.slice(0, 10) + " (?)" : say("undated");
  return article.bare ? dateOf(article.time) : stamp(article.time);
}

// How long after the first copy another appeared.
function delay(first, copy) {
  if (first.time == null || copy.time == null) return "";
  const days = (midnight(copy.time) - midnight(first.time)) / DAY;
  const minutes = copy.time - first.time;
  if (first.bare || copy.bare) return days ? say("days", days) : say("sameDay");
  if (minutes < HOUR) return say("minutes", minutes);
  return minutes < 2 * DAY ? say("hours", Math.round(minutes / HOUR)) : say("days", Math.round(minutes / DAY));
}
