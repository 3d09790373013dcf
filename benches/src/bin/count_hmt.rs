//! The hidden Markov tree's workload for `.ci/instructions`: each kernel size on a chain, a bushy tree and a star.

use webmine::hmt::ndarray::Array2;
use webmine::hmt::{Error, Hmt, Tree};

const NODES: usize = 1000;

#[inline(never)]
fn workload(trees: &[Tree], problems: &[(Hmt, Array2<f64>)]) -> Result<f64, Error> {
    let mut total = 0.0;
    for (model, likelihood) in problems {
        // Larger models would drown the small ones' kernels, so those run more often.
        for tree in trees.iter().cycle().take(trees.len() * 64 / model.states()) {
            total += model.posteriors(tree, likelihood)?.log_likelihood();
        }
        total += model.most_likely(&trees[0], likelihood)?.log_probability;
    }
    Ok(total)
}

fn main() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let trees = [
        Tree::chain(NODES)?,
        Tree::new((0..NODES).map(|node| (node > 0).then(|| rng.usize(..node))))?,
        Tree::new((0..NODES).map(|node| (node > 0).then_some(0)))?,
    ];
    let mut problems = Vec::new();
    for states in [2, 4, 7, 10, 32] {
        problems
            .push((Hmt::sticky(states, 0.5)?, Array2::from_shape_fn((NODES, states), |_| 0.01 + rng.f64())));
    }
    println!("{}", workload(&trees, &problems)?);
    Ok(())
}
