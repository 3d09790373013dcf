//! Times the posteriors of a chain, for `benches/peers`, and gives its log-likelihood.

use std::hint::black_box;
use std::io;

use webmine::hmt::ndarray::Array2;
use webmine::hmt::{Hmt, Tree};
use webmine_benches::timed::print_timed;

/// Matrices are flat, row after row.
#[derive(serde::Deserialize)]
struct Problem {
    initial: Vec<f64>,
    transition: Vec<f64>,
    likelihood: Vec<f64>,
    repeats: usize,
}

fn main() -> anyhow::Result<()> {
    let problem: Problem = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let states = problem.initial.len();
    let nodes = problem.likelihood.len() / states;
    let model =
        Hmt::new(problem.initial.into(), Array2::from_shape_vec((states, states), problem.transition)?)?;
    let (chain, likelihood) =
        (Tree::chain(nodes)?, Array2::from_shape_vec((nodes, states), problem.likelihood)?);
    let log_likelihood = model.posteriors(&chain, &likelihood)?.log_likelihood();
    print_timed(|| {
        for _ in 0..problem.repeats {
            let _ = black_box(model.posteriors(&chain, black_box(&likelihood)));
        }
        log_likelihood
    })
}
