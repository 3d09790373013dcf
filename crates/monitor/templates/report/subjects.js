// The views of the subjects that the user follows, and of the organisations and places most in the news.
const bySize = scopes => scopes.toSorted((a, b) => b.size - a.size);

// The stories that are bad for a subject: those about it first, then the most negative.
function negativeStories(subject) {
  const negative = storiesAmong(subject.members.filter(article => article.tone == "negative"));
  return negative.reverse().sort((a, b) => a.passing - b.passing || a.score - b.score);
}

// The last days of the collection, and as many before them.
function periodLinks(subject) {
  const periodLink = ({ from, to, articles, tone }) =>
    link({ ...subject.filter, from, to }, say("periodText", articles, tone.negative, dates(from, to)));
  return subject.previous ? [subject.period, subject.previous].map(periodLink) : [];
}

function subjectsCard() {
  return ranking({ key: "subjects", items: bySize(subjects), view: "subject", table: TABLES.subjects, printAll: true });
}

function subjectRow(subject) {
  const voice = shareOfVoice(subject);
  const [worst] = negativeStories(subject);
  return h(
    "li",
    h(
      "div",
      h("a.name", { href: address({ view: "subject", ...subject.filter }) }, subject.name),
      meta(
        link(subject.filter, say("nArticles", subject.size)),
        subject.size > 0 &&
          link(
            { ...subject.filter, tone: "negative" },
            say("negativeOf", subject.toned("negative"), percent(subject.negativeShare)),
          ),
        voice >= 0 && h("span", { title: say("shareOfVoiceHelp") }, say("voiceOf", percent(voice))),
      ),
      worst?.sentences.length > 0 && h("blockquote", worst.sentences[0]),
    ),
    h("div.glance", sparkline(subject), toneBar(subject)),
  );
}

function subjectsView() {
  const named = (key, kind) =>
    ranking({ key, items: names.filter(name => name.kind == kind), size: 15, before: note(say("namesHelp")) });
  const rankings = [named("organisations", "organisation"), named("places", "place")];
  if (!subjects.length)
    return [
      h(
        "div.columns.even",
        rankings.map(one => h("div", one)),
      ),
      note(say("noSubjects")),
    ];
  return columns(
    listCard({
      key: "subjects",
      title: say("subjects"),
      items: subjects,
      size: PAGE,
      draw: subjectRow,
      spec: "ul.rows.topics",
      table: TABLES.subjects,
      printAll: true,
      after: h("div.key", legend(TONES), note(say("subjectsKey"))),
    }),
    rankings,
  );
}

function subjectView(state) {
  const subject = SCOPES.subject(state.subject);
  if (!subject) return gone();
  const axis = axisOf(subject);
  const field = bySize(contenders(subject));
  const voices = field.reduce((sum, other) => sum + other.size, 0);
  const negatives = subject.toned("negative");
  const shown = count(subject.members, "tone", "negative");
  return [
    h(
      "section.lead",
      h("h2", subject.name),
      note(
        say("aboutText", subject.coverage.about, subject.size - subject.coverage.about),
        " ",
        say("toneTowards", subject.name),
      ),
    ),
    tiles(subject, { value: subject.distinct("event"), word: "events", view: "events" }),
    columns(
      [
        axis &&
          volumeCard(
            subject,
            axis,
            h(
              "ul.notes",
              periodLinks(subject).map(text => h("li", text)),
            ),
          ),
        listCard({
          key: "sentences",
          title: say("negativeSentences"),
          aside: say("worstFirst"),
          items: negativeStories(subject),
          size: 15,
          draw: articleRow,
          table: TABLES.sentences,
          before: shown < negatives && note(say("someListed", shown, say("nArticles", negatives))),
        }),
      ],
      [
        axis && toneChart(subject, axis),
        field.length > 1 &&
          ranking({
            key: "shareOfVoice",
            items: field,
            view: "subject",
            measure: other => percent(other.size / voices),
            before: axis && voiceChart(subject, axis),
            printAll: true,
          }),
        fieldRanking("outlets", subject, "outlet"),
      ],
    ),
  ];
}
