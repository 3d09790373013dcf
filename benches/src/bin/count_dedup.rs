//! The reprint finder's workload for `.ci/instructions`: group a small batch on one thread.

use webmine::core::Article;
use webmine::dedup::Dedup;
use webmine_benches::invented;

#[inline(never)]
fn workload(articles: &[Article]) -> usize {
    Dedup::default().group(articles).members().len()
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    println!("{}", workload(&invented::news(&mut fastrand::Rng::with_seed(1), 500)));
    Ok(())
}
