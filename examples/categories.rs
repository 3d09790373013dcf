//! Sorts headlines into the built-in categories, then learns a newsroom's own desks and checks them.

use webmine::classify::{Classifier, Error, Trainer};

const FILED: [(&str, &str); 8] = [
    ("地铁四号线下月试运营", "交通"),
    ("早高峰多条公交线路绕行", "交通"),
    ("机场高速今夜封闭施工", "交通"),
    ("火车站新增夜间班车", "交通"),
    ("三所小学秋季扩招", "教育"),
    ("中考体育评分标准公布", "教育"),
    ("高校新增两个本科专业", "教育"),
    ("幼儿园报名下周开始", "教育"),
];
const HELD_OUT: [(&str, &str); 2] = [("地铁末班车延时半小时", "交通"), ("考研成绩今日可查", "教育")];

fn main() -> Result<(), Error> {
    let builtin = Classifier::builtin();
    for title in
        ["女排逆转对手挺进决赛", "央行降准释放长期资金", "Astronomers find water on a distant planet"]
    {
        let Some(category) = builtin.classify(title) else { continue };
        let words: Vec<String> = builtin.explain(title, 2).into_iter().map(|word| word.text).collect();
        println!("{title}: {} ({:.2}), for {}", category.label, category.confidence, words.join(", "));
    }

    let desks = Trainer::default().fit(FILED)?;
    println!("\n{}", desks.evaluate(HELD_OUT));
    Ok(())
}
