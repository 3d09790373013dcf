//! Groups a morning's articles into stories, shows what each reprint kept, and places a late arrival.

use webmine::core::{Article, Time};
use webmine::dedup::{Dedup, Index};

const NEWS: [[&str; 4]; 4] = [
    [
        "青川日报",
        "2025-03-07T09:00:00+08:00",
        "青川跨江大桥今天通车",
        "历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。\
         随着大桥开通，运行了六十年的南岸轮渡将于月底停航，码头将改建为江滨公园。",
    ],
    [
        "海峽快訊",
        "2025-03-07T11:30:00+08:00",
        "過江只要八分鐘",
        "來源：青川日報。歷時四年建設的青川跨江大橋今天上午正式通車，兩岸車程由五十分鐘縮短到八分鐘。",
    ],
    [
        "南岸晚报",
        "2025-03-07T12:00:00+08:00",
        "市民排队走新桥",
        "天还没亮，就有市民等在青川跨江大桥的南引桥下。在轮渡上卖了三十年票的老周也来了，他想步行过一次江。",
    ],
    [
        "青川港务",
        "2025-03-07T08:10:00+08:00",
        "轮渡月底停航",
        "随着大桥开通，运行了六十年的南岸轮渡将于月底停航，码头将改建为江滨公园。",
    ],
];

fn main() {
    let [articles @ .., late] = NEWS.map(|[id, time, title, text]| Article {
        title: title.into(),
        published: time.parse().ok(),
        ..Article::new(id, text)
    });

    let dedup = Dedup::default();
    let groups = dedup.group(&articles);
    for members in groups.members() {
        let first = groups.subject(&articles, members[0]);
        println!("{}: {}", first.article.id, first.article.title);
        for &copy in &members[1..] {
            let (comparison, copy) = (dedup.compare(first, groups.subject(&articles, copy)), &articles[copy]);
            println!("  {} reprinted {:.0}% of it:", copy.id, 100.0 * comparison.coverage_a);
            comparison.passages.into_iter().for_each(|passage| println!("    {}", &copy.text[passage.b]));
        }
    }

    let mut index = Index::new(dedup);
    for article in &articles {
        index.add(article, Time::now());
    }
    let group = index.add(&late, Time::now()).group;
    let members: Vec<_> = index.members(group).collect();
    println!(
        "{} arrives late and joins group {group}: {members:?}, now led by {:?}",
        late.id,
        index.first(group)
    );
}
