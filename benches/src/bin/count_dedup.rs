//! The reprint finder's workload for `.ci/instructions`: group a small batch on one thread.

#[path = "../invented_news.rs"]
mod invented_news;

use webmine::core::Article;
use webmine::dedup::Dedup;

#[inline(never)]
fn workload(articles: &[Article]) -> usize {
    Dedup::default().group(articles).members().len()
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    println!("{}", workload(&invented_news::news(&mut fastrand::Rng::with_seed(1), 500)));
    Ok(())
}
