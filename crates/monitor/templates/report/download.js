// Saves a list as a CSV file.

// A spreadsheet would run a cell that starts so. The rule and its guard, a leading `'`, are those of `source::CsvWriter`.
const FORMULA = /^'*([\t\r]|\s*[=+\-@＝＋－＠])/;
const CONTROLS = /(?![\t\n\r])\p{Cc}/gu;

function csvCell(value) {
  if (typeof value == "number") return String(value);
  const text = (value ?? "").replace(CONTROLS, " ");
  return '"' + (FORMULA.test(text) ? "'" + text : text).replaceAll('"', '""') + '"';
}

// The byte order mark tells Excel that the file is UTF-8.
function download(name, table, items) {
  const rows = [
    Object.keys(table).map(key => say(key)),
    ...items.map(item => Object.values(table).map(cell => cell(item))),
  ];
  const lines = rows.map(row => row.map(csvCell).join(",") + "\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  h("a", { href, download: name + ".csv" }).click();
  setTimeout(URL.revokeObjectURL, MINUTE_MS, href);
}
