//! Infers the hidden states of trees.
//!
//! `cargo run --example tree_inference -- trees.jsonl` reads one tree a line, in the form of `SAMPLE`
//! (a root's parent is -1), and prints its posteriors, expected transitions and likeliest states.

use anyhow::Context;
use serde_json::json;
use webmine::hmt::ndarray::{Array2, ArrayView2};
use webmine::hmt::{Hmt, Tree};

/// A thread of four posts, each calm (state 0) or heated, where replies tend to keep the mood.
const SAMPLE: &str = concat!(
    r#"{"id": "thread", "parents": [-1, 0, 0, 2], "initial": [0.8, 0.2],"#,
    r#" "transition": [[0.9, 0.1], [0.3, 0.7]], "likelihood": [[0.6, 0.4], [0.7, 0.3], [0.1, 0.9], [0.05, 0.95]]}"#,
);

#[derive(serde::Deserialize)]
struct Problem {
    id: serde_json::Value,
    parents: Vec<i64>,
    initial: Vec<f64>,
    transition: Vec<Vec<f64>>,
    likelihood: Vec<Vec<f64>>,
}

fn main() -> anyhow::Result<()> {
    let input = match std::env::args().nth(1) {
        Some(path) => std::fs::read_to_string(&path).with_context(|| format!("reading {path}"))?,
        None => SAMPLE.to_owned(),
    };
    for (line, number) in input.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        println!("{}", solve(line).with_context(|| format!("line {number}"))?);
    }
    Ok(())
}

fn solve(line: &str) -> anyhow::Result<serde_json::Value> {
    let problem: Problem = serde_json::from_str(line)?;
    let states = problem.initial.len();
    let model = Hmt::new(problem.initial.into(), matrix(&problem.transition, states)?)?;
    let tree = Tree::new(problem.parents.iter().map(|&parent| usize::try_from(parent).ok()))?;
    let likelihood = matrix(&problem.likelihood, states)?;

    let posteriors = model.posteriors(&tree, &likelihood)?;
    let likeliest = model.most_likely(&tree, &likelihood)?;
    Ok(json!({
        "id": problem.id,
        "log_likelihood": posteriors.log_likelihood(),
        "posteriors": rows(posteriors.nodes()),
        "transition_counts": rows(posteriors.counts().edges()),
        "map_states": likeliest.states,
        "map_log_prob": likeliest.log_probability,
    }))
}

fn matrix(rows: &[Vec<f64>], states: usize) -> anyhow::Result<Array2<f64>> {
    anyhow::ensure!(rows.iter().all(|row| row.len() == states), "every row needs {states} numbers");
    Ok(Array2::from_shape_vec((rows.len(), states), rows.concat())?)
}

fn rows(matrix: ArrayView2<f64>) -> Vec<Vec<f64>> {
    matrix.outer_iter().map(|row| row.to_vec()).collect()
}
