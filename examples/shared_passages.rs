//! Finds which passages of a draft were taken from earlier reports, and from which.

use webmine::suffixtree::{Error, SuffixTree};

const REPORTS: [(&str, &str); 2] = [
    ("青川日报", "历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。"),
    ("南岸晚报", "随着大桥开通，运行了六十年的南岸轮渡将于月底停航，码头将改建为江滨公园。"),
];
const DRAFT: &str =
    "本网获悉，青川跨江大桥今天上午正式通车。不少市民赶来留影，因为运行了六十年的南岸轮渡将于月底停航。";

fn main() -> Result<(), Error> {
    let mut tree = SuffixTree::<char>::new();
    for (_, text) in REPORTS {
        tree.add_text(text.chars())?;
    }
    let draft: Vec<char> = DRAFT.chars().collect();
    for found in tree.maximal_matches(&draft, 6) {
        let passage: String = draft[found.in_query()].iter().collect();
        println!("{}, characters {:?}: {passage}", REPORTS[found.place.text].0, found.in_text());
    }
    Ok(())
}
