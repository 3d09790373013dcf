//! Reports in one form about different things are different events; follow-ups of one happening are not.

use webmine_opinion::{Profile, Tracker, group};
use webmine_text::Segmenter;

use super::items;

/// The event that it should get, a title and a body.
type Report = (usize, String, String);

/// Fills the `{0}`, `{1}` and so on of a form with each row's fields. Every row is an event of its own.
fn form(title: &str, body: &str, rows: &[&str]) -> Vec<Report> {
    let fill = |text: &str, row: &str| {
        row.split('|')
            .enumerate()
            .fold(text.to_owned(), |text, (at, field)| text.replace(&format!("{{{at}}}"), field))
    };
    rows.iter().enumerate().map(|(event, row)| (event, fill(title, row), fill(body, row))).collect()
}

fn followed(mut reports: Vec<Report>, follow_ups: &[(usize, &str, &str)]) -> Vec<Report> {
    reports.extend(follow_ups.iter().map(|&(event, title, body)| (event, title.into(), body.into())));
    reports
}

fn profiles(reports: &[Report]) -> Vec<Profile> {
    let segmenter = Segmenter::new();
    reports.iter().map(|(_, title, body)| Profile::new(&segmenter.segment(title, body))).collect()
}

/// Checks `group`, and a tracker whose profiles have been through a store.
#[track_caller]
fn check(reports: &[Report]) {
    let articles: Vec<_> = profiles(reports).into_iter().map(|profile| (profile, None)).collect();
    let mut tracker = Tracker::new();
    let track = |(profile, _): &(Profile, _)| {
        let stored: Profile = serde_json::from_str(&serde_json::to_string(profile).unwrap()).unwrap();
        assert_eq!(&stored, profile);
        tracker.add(&stored, None, None).event as usize - 1
    };
    let tracked: Vec<_> = articles.iter().map(track).collect();
    let expected: Vec<_> = reports.iter().map(|report| report.0).collect();
    assert_eq!((&group(&items(&articles)).events, &tracked), (&expected, &expected), "{}", reports[0].1);
}

const BULLETIN: &str =
    "据中国地震台网正式测定，1月2日{3}在{1}发生{2}级地震，震源深度{4}千米，震中位于北纬{5}度，东经{6}度。";
const QUAKES: [&str; 3] = [
    "四川泸定县|四川甘孜州泸定县|5.6|8时12分|11|29.63|102.01",
    "新疆乌什县|新疆阿克苏地区乌什县|7.1|21时40分|22|41.26|78.63",
    "台湾花莲县海域|台湾花莲县海域|6.2|22时05分|15|23.81|121.74",
];

#[test]
fn bulletins_of_three_earthquakes_are_three_events_of_one_topic() {
    let reports = form("{0}发生{2}级地震", BULLETIN, &QUAKES);
    check(&reports);
    let articles: Vec<_> = profiles(&reports).into_iter().map(|profile| (profile, None)).collect();
    assert_eq!(group(&items(&articles)).topics, [0, 0, 0]);
}

#[test]
fn bulletins_are_told_apart_whatever_their_titles() {
    for title in ["", "地震快讯", "中国地震台网：{0}发生{2}级地震"] {
        check(&form(title, BULLETIN, &QUAKES));
    }
    check(&form("{0}发生{2}级地震", "", &QUAKES));
}

#[test]
fn small_places_of_one_province_are_told_apart() {
    let places = [
        "泸定县",
        "康定市",
        "珙县",
        "长宁县",
        "青屿县",
        "白沙镇",
        "九龙县",
        "石渠县",
        "得荣县",
        "新龙县",
        "理县",
        "大英县",
    ];
    let rows = places.map(|place| format!("四川{place}|四川{place}|4.2|9时|10|30.1|103.2"));
    check(&form("{0}发生{2}级地震", BULLETIN, &rows.each_ref().map(String::as_str)));
}

#[test]
fn places_that_the_segmenter_takes_for_common_words_are_told_apart() {
    let rows = ["青海门源", "青海杂多", "西藏定日", "四川会理", "广东东源", "青海玛多"];
    check(&form("{0}发生4.2级地震", "{0}发生4.2级地震，震源深度10千米。", &rows));
}

#[test]
fn differently_worded_reports_of_two_places_are_told_apart() {
    let reports = [
        (0, "四川泸定县发生5.6级地震", "据中国地震台网测定，四川泸定县发生5.6级地震，震源深度11千米。"),
        (1, "四川长宁4.8级地震 多地有震感", "中国地震台网消息，四川长宁县发生4.8级地震，震源深度8千米。"),
        (
            2,
            "Earthquake shakes Calama",
            "A magnitude 6 earthquake shook Calama, the US Geological Survey said.",
        ),
        (
            3,
            "Hualien rattled by strong tremor",
            "The US Geological Survey said a magnitude 6 earthquake shook Hualien.",
        ),
    ];
    check(&followed(Vec::new(), &reports));
}

#[test]
fn follow_ups_stay_with_their_earthquake() {
    let follow_ups = [
        (0, "泸定地震震级修订为5.8级", "中国地震台网将四川泸定县地震的震级修订为5.8级，震源深度11千米。"),
        (
            1,
            "新疆阿克苏地区发生7.1级地震",
            "据中国地震台网测定，新疆阿克苏地区发生7.1级地震，震源深度22千米。",
        ),
        (
            0,
            "四川发生5.6级地震",
            "某某社成都1月2日电（记者王小川）据中国地震台网测定，四川发生5.6级地震，震源深度11千米。",
        ),
        (2, "花莲6.2级地震已致3人遇难", "台湾花莲海域发生的6.2级地震已造成3人遇难。"),
        (2, "花莲地震遇难人数升至9人", "台湾花莲海域6.2级地震的遇难人数升至9人。"),
        (0, "泸定县磨西镇发生5.6级地震", "四川甘孜州泸定县发生5.6级地震，震中位于磨西镇，震源深度11千米。"),
    ];
    check(&followed(form("{0}发生{2}级地震", BULLETIN, &QUAKES), &follow_ups));
}

#[test]
fn a_passing_mention_of_an_earlier_earthquake_hides_no_new_one() {
    let mut reports = form("{0}发生{2}级地震", BULLETIN, &QUAKES);
    reports[1].2 += "此前一天，四川泸定县也曾发生地震。";
    check(&reports);
}

#[test]
fn reports_that_name_nothing_do_not_open_an_event_to_every_place() {
    let nameless = form("发生{2}级地震", BULLETIN, &["|某地|5.6|8时12分|11|29.63|102.01"; 3]);
    let mut tracker = Tracker::new();
    let reports = [nameless, form("{0}发生{2}级地震", BULLETIN, &QUAKES)].concat();
    let events: Vec<_> =
        profiles(&reports).iter().map(|profile| tracker.add(profile, None, None).event).collect();
    assert_eq!(events, [1, 1, 1, 1, 2, 3]);
}

#[test]
fn provinces_that_count_cases_of_one_disease_are_told_apart() {
    let body = "{0}卫生部门通报，昨日新增登革热确诊病例{2}例，均为境外输入，已在定点医院隔离治疗。";
    let rows = ["广东|新增登革热确诊病例|6", "云南|通报境外输入登革热疫情|2", "福建|又有旅客感染登革热|3"];
    check(&form("{0}{1}", body, &rows));
}

#[test]
fn chinese_fires_and_crashes() {
    let body =
        "记者从消防部门获悉，{0}一处仓库凌晨发生火灾，明火已被扑灭，事故造成{1}人死亡，起火原因正在调查。";
    let fires = form("{0}一仓库发生火灾 致{1}人死亡", body, &["浙江武义县|3", "河南安阳市|5", "青屿县|2"]);
    check(&followed(
        fires,
        &[(0, "武义仓库火灾死亡人数升至7人", "武义县仓库火灾已造成7人死亡，起火原因仍在调查。")],
    ));
    let body = "交警部门通报，{0}境内一辆客车与货车相撞，造成多人受伤，伤者已送医救治。";
    check(&form("{0}发生客车与货车相撞事故", body, &["湖南平江县", "江西永丰县", "湖南桃源县"]));
}

#[test]
fn chinese_matches_and_results() {
    let body = "中超联赛昨晚继续进行，{0}主场以{2}战胜{1}，全取三分，积分榜排名上升。";
    check(&form(
        "中超：{0}{2}战胜{1}",
        body,
        &["北京国安|上海申花|2比1", "山东泰山|武汉三镇|3比0", "成都蓉城|长春亚泰|1比0"],
    ));
    let body = "{0}今日发布第三季度财报，营业收入{1}亿元，净利润同比增长，超出市场预期。";
    let rows =
        ["腾讯|1546", "小米|709", "比亚迪|1621", "苹果|6400", "美团|764", "中国石化|8700", "中国平安|2500"];
    check(&form("{0}第三季度营收{1}亿元", body, &rows));
}

#[test]
fn english_earthquakes() {
    let body = "A magnitude {2} earthquake struck near {0}, {1}, on Monday, the US Geological Survey said. \
                There were no immediate reports of damage.";
    let rows =
        ["Hualien|Taiwan|6.2", "Calama|Chile|7.1", "Ridgecrest|California|5.6", "Eureka|California|5.1"];
    for title in
        ["Magnitude {2} earthquake strikes near {0}", "Magnitude {2} Earthquake Strikes {1}'s {0}", ""]
    {
        let follow_ups = [
            (
                1,
                "Chile earthquake revised to magnitude 7.3",
                "The US Geological Survey revised the earthquake that struck near Calama to magnitude 7.3.",
            ),
            (
                0,
                "Strong earthquake strikes Taiwan",
                "A magnitude 6.2 earthquake struck Taiwan on Monday, with no reports of damage.",
            ),
        ];
        check(&followed(form(title, body, &rows), &follow_ups));
    }
    for title in ["Strong earthquake hits {1}", "Strong Earthquake Hits {1}"] {
        check(&form(title, "", &rows[..3]));
    }
}

#[test]
fn english_fires_and_crashes() {
    let body =
        "A fire at a warehouse in {0} killed {1} people overnight, firefighters said. The cause is unknown.";
    let fires = form("Warehouse fire kills {1} in {0}", body, &["Leeds|3", "Port Alder|5", "Port Birch|2"]);
    let follow_ups = [
        (
            0,
            "Blaze kills 6 in Leeds",
            "The warehouse fire in Leeds has killed 6 people, Mayor Ann Holt said.",
        ),
        (
            0,
            "Toll in Leeds warehouse fire rises to 8",
            "The fire at a Leeds warehouse killed 8 people, Chief Tom Reed said.",
        ),
    ];
    check(&followed(fires, &follow_ups));
    let body = "A bus and a lorry collided outside {0} on Friday, injuring twelve passengers, police said.";
    check(&form("{0} bus crash injures twelve", body, &["Reading", "Dundee", "Bath"]));
}

#[test]
fn english_matches_and_results() {
    let body = "{0} beat {1} {2} in the Premier League on Saturday with a late goal to climb the table.";
    let rows = [
        "Arsenal|Chelsea|2-1",
        "Liverpool|Everton|3-0",
        "Manchester City|Fulham|1-0",
        "Manchester United|Burnley|2-0",
    ];
    check(&form("Premier League: {0} beat {1} {2}", body, &rows));
    let body =
        "{0} reported a rise in quarterly profit on Tuesday, beating Wall Street estimates as revenue grew.";
    for body in [body, ""] {
        check(&form("{0} quarterly profit beats estimates", body, &["Apple", "Intel", "Target", "Nvidia"]));
    }
}
