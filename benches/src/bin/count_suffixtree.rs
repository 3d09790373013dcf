//! The suffix tree's workload for `.ci/instructions`: build on one text, scan another.

use webmine::suffixtree::{Error, SuffixTree};
use webmine_benches::invented;

#[inline(never)]
fn workload(texts: &[Vec<char>]) -> Result<usize, Error> {
    let (mut tree, mut matched) = (SuffixTree::<char>::new(), 0);
    for pair in texts.windows(2) {
        tree.clear();
        tree.add_text(&pair[0])?;
        matched += tree.matching_statistics(&pair[1]).map(|found| found.len).sum::<usize>();
    }
    Ok(matched)
}

fn main() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut texts: Vec<Vec<char>> =
        (0..20).map(|_| invented::chinese(&mut rng, 2000).chars().collect()).collect();
    // A lost suffix link shows only on repetitive text.
    texts.extend([vec!['哈'; 2000], vec!['哈'; 2000]]);
    println!("{}", workload(&texts)?);
    Ok(())
}
