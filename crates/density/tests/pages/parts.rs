//! Parts of an article that are easily lost, and parts of a page that are easily taken for it.

use super::*;

const BYLINE: &str = "<div>By Ada Roe, 2 May 2025</div>";

#[track_caller]
fn assert_parts(html: &str, has: &[&str], lacks: &[&str]) {
    let text = extract(html).article.text;
    for part in has {
        assert!(text.contains(part), "{part:?} is not in {text:?} of {html}");
    }
    for part in lacks {
        assert!(!text.contains(part), "{part:?} is in {text:?} of {html}");
    }
}

fn story(body: &str, after: &str) -> String {
    english("", &format!("<article>{H1}{BYLINE}<div class=copy>{body}</div>{after}</article>"))
}

fn story_zh(body: &str, after: &str) -> String {
    chinese("", &format!("{H1_ZH}<div>2025-04-30 来源：海岬网</div><div class=b1>{body}</div>{after}"))
}

#[test]
fn folded_text_is_kept() {
    let (start, rest) = (paragraphs(&ENGLISH[..2]), paragraphs(&ENGLISH[2..]));
    let [first, second, third, fourth] = ENGLISH;
    for html in [
        story(&format!("{start}<div hidden>{rest}</div><a href=#>Show more</a>"), ""),
        story(&start, &format!("<div class=story-rest style=display:none>{rest}</div>")),
        story(
            &format!(
                "<p>{first}</p><p>{second} <span hidden>{third} {fourth}</span></p><button>Read more</button>"
            ),
            "",
        ),
        story(
            &format!(
                "{start}<div role=tabpanel><p>{third}</p></div><div role=tabpanel hidden><p>{fourth}</p></div>"
            ),
            "",
        ),
        story(&format!("<div class=tab-content>{start}</div><div class=tab-content hidden>{rest}</div>"), ""),
        story(&format!("<div class=pg>{start}</div><div class=pg hidden>{rest}</div>"), ""),
    ] {
        assert_parts(&html, &ENGLISH, &["more"]);
    }
    let (start, rest) = (paragraphs(&CHINESE[..1]), paragraphs(&CHINESE[1..]));
    assert_body(
        &story_zh(&format!("{start}<div>点击展开全文</div><div style=display:none>{rest}</div>"), ""),
        &CHINESE,
    );
}

#[test]
fn questions_stay_with_their_answers() {
    let [_, _, third, fourth] = ENGLISH;
    let forms: [fn(&str, &str) -> String; 4] = [
        |question, answer| format!("<details><summary>{question}</summary><p>{answer}</p></details>"),
        |question, answer| format!("<dl><dt>{question}</dt><dd hidden>{answer}</dd></dl>"),
        |question, answer| {
            format!(
                "<div class=qa><button aria-expanded=false>{question}</button><div hidden>{answer}</div></div>"
            )
        },
        |question, answer| {
            format!(
                "<div><h3><a href=#q>{question}</a></h3><div class=collapse style=display:none>{answer}</div></div>"
            )
        },
    ];
    for form in forms {
        let body = paragraphs(&ENGLISH[..2])
            + &form("When are the tours?", third)
            + &form("Will it be busy?", fourth);
        assert_parts(&story(&body, ""), &["When are the tours?", third, "Will it be busy?", fourth], &[]);
    }
}

#[test]
fn a_gallery_is_its_captions() {
    let forms: [fn(usize, &str) -> String; 3] = [
        |n, text| format!("<figure><img src={n}.jpg><figcaption>{text}</figcaption></figure>"),
        |n, text| {
            format!("<li {}><img src={n}.jpg><span>{text}</span></li>", if n > 0 { "hidden" } else { "" })
        },
        |n, text| {
            format!(
                "<div class='pic' {}><img src={n}.jpg><p>{text}</p></div>",
                if n > 0 { "hidden" } else { "" }
            )
        },
    ];
    for form in forms {
        let slides: String = CHINESE.iter().enumerate().map(|(n, text)| form(n, text)).collect();
        assert_body(&story_zh(&format!("<ul>{slides}</ul>"), ""), &CHINESE);
    }
}

#[test]
fn a_live_blog_keeps_its_posts() {
    let posts = ["The doors are open.", ENGLISH[2], "First boat is in.", ENGLISH[3], "Tea is served."];
    for author in ["", "<a href=/ada>Ada Roe</a>"] {
        let entries: String = posts
            .iter()
            .zip(10..)
            .map(|(text, hour)| format!("<li><div><time>{hour}:05</time> {author}</div><p>{text}</p></li>"))
            .collect();
        assert_parts(&story(&paragraphs(&ENGLISH[..1]), &format!("<ol>{entries}</ol>")), &posts, &[]);
    }
    let posts = ["首批游客登岛。", CHINESE[2], "灯室开始放行。", CHINESE[3]];
    let entries: String = posts
        .iter()
        .zip(10..)
        .map(|(text, hour)| format!("<div class=c4><b>{hour}:05</b><p>{text}</p></div>"))
        .collect();
    assert_parts(&story_zh(&paragraphs(&CHINESE[..1]), &format!("<div>{entries}</div>")), &posts, &[]);
}

#[test]
fn a_thread_keeps_its_opening_post() {
    for (question, replies, headline, page) in [
        ("Is it worth the trip?", ENGLISH, H1, english as fn(&str, &str) -> String),
        ("有人去过吗？值得去吗", CHINESE, H1_ZH, chinese),
    ] {
        let post = |(text, n): (&str, usize)| {
            format!(
                "<div class=c7><div><a href=/u{n}>user{n}</a> 2025-05-0{n} 09:10</div><div class=c8>{text}</div></div>"
            )
        };
        let posts: String = [question].into_iter().chain(replies).zip(1..).map(post).collect();
        assert_parts(&page("", &format!("{headline}<div>{posts}</div>")), &[question], &["user1"]);
        let posts: String = replies.into_iter().zip(1..).map(post).collect();
        let html = format!("{headline}<div>{question}?</div><div>{}</div>", posts.replace("c8", "reply"));
        assert_parts(&page("", &html), &[question], &[]);
    }
}

#[test]
fn footnotes_and_attachments_are_kept() {
    let body = paragraphs(&ENGLISH).replace("June,", "June,<a href=#n1>[1]</a>");
    for notes in [
        "<section role=doc-endnotes><ol><li id=n1><p>If dry. <a href=#r1>↩</a></p></li></ol></section>",
        "<hr><p><a name=n1 href=#r1>[1]</a> If dry.</p>",
    ] {
        assert_parts(&story(&body, notes), &["If dry."], &["↩"]);
    }
    for files in [
        "<div>附件下载：<ul><li><a href=/get?id=1>预约登记表</a></li><li><a href=/get?id=2>潮汐时刻表</a></li></ul></div>",
        "<p><a href=/f/1.docx>预约登记表</a></p><p><a href=/get?id=2>潮汐时刻表.pdf</a></p>",
    ] {
        let after = format!("{files}<div>上一篇：<a href=/7>港口扩建工程今天开工</a></div>");
        assert_parts(
            &story_zh(&paragraphs(&CHINESE[..2]), &after),
            &["预约登记表", "潮汐时刻表"],
            &["港口扩建"],
        );
    }
}

#[test]
fn panels_and_later_stories_are_left_out() {
    let body = paragraphs(&ENGLISH[..2]);
    let consent = "<div class=q1><p>This site and its partners use cookies to store information on your device, to measure audiences and to choose advertising.</p>
        <p>You can give or refuse your consent now, and change your preferences later at the foot of any page of this site.</p><p><button>OK</button></p></div>";
    let offer = "<section><p>You have read all of your free articles this month, and we hope that you have found them worth your time.</p>
        <p>A subscription gives you unlimited news from the coast for three pounds a month, and you can cancel at any time.</p><a href=/join>Join</a></section>";
    let next = format!(
        "<article><h1>Board delays dredging again</h1>{BYLINE}<div class=copy>{}</div></article>",
        paragraphs(&ENGLISH[2..])
    );
    for html in [
        story(&body, "") + consent,
        story(&body, "").replace("<body>", &format!("<body>{consent}")),
        story(&body, offer),
        story(
            &format!(
                "{body}<p>To keep reading, start your free trial of a Gannet subscription, or sign in if you have one.</p>"
            ),
            "",
        ),
        story(&body, "").replace("</main>", &format!("<div>{next}</div></main>")),
        story(
            &format!(
                "{body}<p><b>Related:</b></p><p><a href=/1>Board delays dredging again, to the anger of the fleet</a></p>"
            ),
            "",
        ),
    ] {
        assert_body(&html, &ENGLISH[..2]);
    }
    let offer = "<div class=c9><p>本文为付费内容，订阅后即可继续阅读全文，还能畅读本站全部深度报道和往期杂志。</p><p>会员每月十八元，到期自动续费，您可以随时取消，也可以赠送给朋友。</p><a href=/pay>开通</a></div>";
    assert_body(&story_zh(&paragraphs(&CHINESE[..1]), offer), &CHINESE[..1]);
    let links = "<p>延伸阅读</p><p>· <a href=/1>港口扩建工程今天开工，工期两年半</a></p><p>· <a href=/2>夏季轮渡时刻表公布，早班提前半小时</a></p>";
    assert_body(&story_zh(&(paragraphs(&CHINESE[..1]) + links), ""), &CHINESE[..1]);
}

#[test]
fn a_manual_keeps_every_listing() {
    let section = |n: usize| {
        format!(
            "<section><h2>Step {n}<a href=#s{n}>¶</a></h2><p>{}</p><p>For example:</p>
            <div class=highlight-default><div class=highlight><pre><span class=linenos>1</span><span class=n>lamp</span>.turn({n})\n<span class=linenos>2</span>  wait()</pre></div></div></section>",
            ENGLISH[n]
        )
    };
    let found = extract(&english("", &format!("{H1}{}", (0..4).map(section).collect::<String>())));
    for n in 0..4 {
        assert!(
            found.markdown().contains(&format!("For example:\n\n```\nlamp.turn({n})\n  wait()\n```")),
            "{}",
            found.markdown()
        );
    }
}

#[test]
fn merged_cells_keep_their_columns() {
    let table = "<table><tr><th colspan=2>Tour<th>Price<tr><td rowspan=2>Day<td>Adult<td rowspan=2>Eight<tr><td>Child<tr><td>Night<td>All<td>Ten</table>";
    let markdown =
        extract(&story(&(paragraphs(&ENGLISH[..2]) + table + &paragraphs(&ENGLISH[2..])), "")).markdown();
    let want = "| Tour |  | Price |\n| --- | --- | --- |\n| Day | Adult | Eight |\n|  | Child |\n| Night | All | Ten |";
    assert!(markdown.contains(want), "{markdown}");
}
