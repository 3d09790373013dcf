//! A floor under accuracy: each of some articles in each of some sites' layouts, none of which the model has seen.

use super::*;

const LEAST_F1: f64 = 0.97;
const LEAST_FACTS: f64 = 0.95;

/// Each has `{title}`, `{date}`, `{body}`, `{menu}`, `{teasers}`, `{remarks}` and `{legal}` in its own places.
const LAYOUTS: [&str; 6] = [
    "<header>{menu}</header><main><article><h1>{title}</h1><time>{date}</time><div class=entry-content>{body}</div></article><section id=comments>{remarks}</section></main><aside>{teasers}</aside><footer>{legal}</footer>",
    "<div class=k1>{menu}</div><div class=k2><div class=k3><h2>{title}</h2><div class=k4>{date}</div><div class=k5>{body}</div></div><div class=k6>{teasers}</div></div><div class=k7>{legal}</div>",
    "<table><tr><td>{menu}</table><table><tr><td>{teasers}<td><table><tr><td><b>{title}</b><tr><td>{date}<tr><td>{body}</table></table><center>{legal}</center>",
    "<div id=app><nav>{menu}</nav><div class='flex gap-4'><div class='w-2/3'><span>{date}</span><h1 class='text-3xl'>{title}</h1><div class='mt-4'>{body}</div><div class='mt-8'>{remarks}</div></div></div><p>{legal}</p></div>",
    "<div class=top>{menu}</div><div class=hot>{teasers}</div><div class=main><div class=tit>{title}</div><div class=info>{date}</div><div id=zoom>{body}</div><div class=share><a href=#>Weibo</a> <a href=#>Mail</a></div></div><div class=foot>{legal}</div>",
    "<form>{menu}<div><h1>{title}</h1></div><div><div>{date}</div><div><div>{body}</div></div></div><div>{teasers}</div><div>{remarks}</div><div>{legal}</div></form>",
];

struct Language {
    title: &'static str,
    date: &'static str,
    body: [&'static str; 4],
    section: &'static str,
    other_title: &'static str,
    other_text: &'static str,
    remark: &'static str,
    legal: &'static str,
}

const LANGUAGES: [Language; 2] = [
    Language {
        title: "Lighthouse to open in June",
        date: "2 May 2025",
        body: ENGLISH,
        section: "Sport",
        other_title: "Board delays the dredging contract again",
        other_text: "Members want a survey of the inner basin first, and will meet again in July.",
        remark: "My grandfather took me there as a boy, and I cannot wait to see it again.",
        legal: "Copyright 2025 Gannet Times. All rights reserved.",
    },
    Language {
        title: "北岬灯塔六月开放",
        date: "2025年5月2日",
        body: CHINESE,
        section: "体育",
        other_title: "港口扩建工程今天开工",
        other_text: "工程分两期进行，建成后可以同时停靠四艘客轮。",
        remark: "小时候外公带我去过，真想再上去看看，就是不知道票价贵不贵。",
        legal: "海岬网版权所有，未经授权不得转载。",
    },
];

fn fill(layout: &str, language: &Language, body: &[&str]) -> String {
    let Language { title, date, section, other_title, other_text, remark, legal, .. } = language;
    let four = |part: &dyn Fn(usize) -> String| (3..7).map(part).collect::<String>();
    let page = layout
        .replace("{title}", title)
        .replace("{date}", date)
        .replace("{body}", &paragraphs(body))
        .replace(
            "{menu}",
            &four(&|n| format!("<a href=/s{n}>{section}</a> <a href=/t{n}>{section} {n}</a> ")),
        )
        .replace(
            "{teasers}",
            &four(&|n| {
                format!("<div><h3><a href=/{n}>{other_title} {n}</a></h3><p>{n} {other_text}</p></div>")
            }),
        )
        .replace(
            "{remarks}",
            &four(&|n| {
                format!(
                    "<div><div><a href=/u{n}>user{n}</a> 2025-05-0{n} 09:10</div><p>{n} {remark}</p></div>"
                )
            }),
        )
        .replace("{legal}", legal);
    format!("<title>{title} - Gannet</title>{page}")
}

#[test]
fn accuracy_stays_above_the_floor() {
    let (mut right, mut all, mut facts, mut pages) = (0, 0, 0, 0);
    for (layout, language) in
        LAYOUTS.iter().flat_map(|layout| LANGUAGES.iter().map(move |language| (layout, language)))
    {
        for body in [&language.body[..1], &language.body[..2], &language.body] {
            let found = extract(&fill(layout, language, body));
            let article = &found.article;
            right += article.text.lines().filter(|line| body.contains(line)).map(str::len).sum::<usize>();
            all += article.text.lines().chain(body.iter().copied()).map(str::len).sum::<usize>();
            let is_dated = article.published.is_some_and(|time| time.to_string() == "2025-05-02");
            facts += usize::from(found.is_article() && is_dated && article.title == language.title);
            pages += 1;
        }
    }
    let (f1, facts) = (2.0 * right as f64 / all as f64, facts as f64 / f64::from(pages));
    assert!(f1 >= LEAST_F1 && facts >= LEAST_FACTS, "F1 {f1:.3}; kind, title and date {facts:.3}");
}
