//! Keywords from the words of another tokenizer: here, a text that is already cut and tagged.

use webmine::keywords::Extractor;
use webmine::text::{Pos, Segmented, StopWords};

const TITLE: &str = "青澜渡海缆车/n 今天/t 开通/v";
const BODY: &str = "青澜渡海缆车/n 连接/v 老城/n 与/c 白鹭岛/ns 。/x 缆车/n 全长/n 两/m 公里/q 。/x";

fn tagged(text: &str) -> impl Iterator<Item = (&str, Pos)> {
    text.split(' ').filter_map(|token| token.split_once('/')).map(|(word, tag)| (word, Pos::from_tag(tag)))
}

fn main() -> Result<(), webmine::text::Error> {
    let [title, body] = [TITLE, BODY].map(|text| tagged(text).map(|(word, _)| word).collect::<String>());
    let mut words = tagged(TITLE).chain(tagged(BODY));
    // The title and then each sentence is handed over, and takes as many words as fill it.
    let cut = |sentence: &str| {
        let (mut taken, mut bytes) = (Vec::new(), 0);
        while bytes < sentence.len()
            && let Some((word, pos)) = words.next()
        {
            bytes += word.len();
            taken.push((word, pos));
        }
        taken
    };
    let text = Segmented::from_tokens(&title, &body, &StopWords::default(), cut)?;
    for keyword in Extractor::default().keywords(&text, 3) {
        println!("{}", keyword.text);
    }
    Ok(())
}
