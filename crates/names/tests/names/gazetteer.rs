use webmine_names::{Gazetteer, Level, Place};

use crate::segment;

fn place(name: &str) -> Place {
    Gazetteer::builtin().get(name).unwrap_or_else(|| panic!("{name} is missing"))
}

#[test]
fn a_place_is_the_same_in_both_languages_and_in_short() {
    for names in [
        &["武汉", "武漢市", "Wuhan", "WUHAN"][..],
        &["广西", "广西壮族自治区", "Guangxi"],
        &["凉山", "凉山州", "凉山彝族自治州", "Liangshan"],
        &["泸定", "泸定县", "Luding"],
        &["西安", "Xi'an", "Xi’an"],
        &["美国", "United States", "U.S.", "US"],
        &["纽约", "New York", "New York City"],
        &["加州", "加利福尼亚州", "California"],
        &["首尔", "Seoul"],
        &["香港", "Hong Kong"],
    ] {
        assert!(names.iter().all(|name| place(name) == place(names[0])), "{names:?}");
    }
}

#[test]
fn a_county_lies_in_its_province() {
    let line: Vec<_> = place("西昌").ancestors().map(Place::english).collect();
    assert_eq!(line, ["Xichang", "Liangshan", "Sichuan", "China"]);
    assert!(place("Sichuan").is_related(place("西昌")) && !place("云南").is_related(place("西昌")));
    assert!(place("Texas").contains(place("休斯敦")) && place("法国").contains(place("Paris")));
    for place in Gazetteer::builtin().places() {
        assert!(place.parent().is_none_or(|parent| parent.level() < place.level()), "{place:?}");
        assert_eq!(place.parent().is_none(), place.level() <= Level::Country, "{place:?}");
    }
}

#[test]
fn context_tells_namesakes_and_ordinary_words() {
    let found = |body: &str| -> Vec<_> {
        Gazetteer::builtin().find(&segment("", body)).iter().map(|mention| mention.place).collect()
    };
    assert_eq!(found("长春市朝阳区")[1].parent(), Some(place("长春")));
    assert_eq!(found("朝阳区")[0].parent(), Some(place("北京")));
    assert_eq!(found("和平与合作是资源"), []);
    assert_eq!(found("天津和平")[1].chinese(), "和平区");
    assert_eq!(found("Nice china for us. Tell Us"), []);
}
