//! Inference against enumeration, extreme shapes, errors and fitting.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webmine_hmt::ndarray::{Array1, Array2, Axis, array};
use webmine_hmt::{Counts, Em, Error, GrowingTree, Hmt, Observed, Tree};

struct Case {
    model: Hmt,
    tree: Tree,
    likelihood: Array2<f64>,
}

/// A forest with shuffled node numbers. `zeros` is the share of probabilities that are 0, and
/// likelihoods span `decades` powers of ten.
fn case(seed: u64, len: usize, states: usize, zeros: f64, decades: i32) -> Case {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut names: Vec<usize> = (0..len).collect();
    random.shuffle(&mut names);
    let mut parents = vec![None; len];
    for i in 1..len {
        let reach = if random.bool() { i } else { 1 };
        parents[names[i]] = (random.u8(..8) > 0).then(|| names[random.usize(..reach)]);
    }
    let mut weight = |decades: i32| {
        let value = (0.01 + random.f64()) * 10f64.powi(random.i32(-decades..=decades));
        if random.f64() < zeros { 0.0 } else { value }
    };
    let mut rows =
        Array2::from_shape_fn((states + 1, states), |(j, k)| weight(0) + f64::from(j % states == k));
    rows /= &rows.sum_axis(Axis(1)).insert_axis(Axis(1));
    let (transition, initial) = rows.view().split_at(Axis(0), states);
    Case {
        model: Hmt::new(initial.row(0).to_owned(), transition.to_owned()).unwrap(),
        tree: Tree::new(parents).unwrap(),
        likelihood: Array2::from_shape_fn((len, states), |_| weight(decades)),
    }
}

impl Case {
    fn log_joint(&self, states: &[usize]) -> f64 {
        let term = |(node, &state): (usize, &usize)| {
            let prior = match self.tree.parent(node) {
                Some(parent) => self.model.transition()[[states[parent], state]],
                None => self.model.initial()[state],
            };
            prior.ln() + self.likelihood[[node, state]].ln()
        };
        states.iter().enumerate().map(term).sum()
    }

    fn enumerate(&self) -> Vec<(Vec<usize>, f64)> {
        let (len, states) = self.likelihood.dim();
        let digits = |code: usize| (0..len as u32).map(|i| code / states.pow(i) % states).collect::<Vec<_>>();
        (0..states.pow(len as u32)).map(|code| (digits(code), self.log_joint(&digits(code)))).collect()
    }
}

#[track_caller]
fn assert_close<'a>(
    found: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    by: f64,
) {
    let (found, expected): (Vec<_>, Vec<_>) = (found.into_iter().collect(), expected.into_iter().collect());
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert!((found - expected).abs() <= by * expected.abs().max(1.0), "{found} is not {expected}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn inference_matches_enumeration(
        seed: u64,
        (len, states) in prop_oneof![(1..6usize, 1..5usize), (6..10usize, Just(2usize)), (1..4usize, 5..12usize)],
        zeros in prop_oneof![Just(0.0), Just(0.3)],
        decades in prop_oneof![Just(0), Just(40), Just(305)],
    ) {
        let case = case(seed, len, states, zeros, decades);
        let all = case.enumerate();
        let best = all.iter().map(|one| one.1).fold(f64::NEG_INFINITY, f64::max);
        let found = case.model.posteriors(&case.tree, &case.likelihood);
        let likeliest = case.model.most_likely(&case.tree, &case.likelihood);
        if best == f64::NEG_INFINITY {
            assert!(matches!((found, likeliest), (Err(Error::Impossible { .. }), Err(Error::Impossible { .. }))));
            return Ok(());
        }
        let (found, likeliest) = (found.unwrap(), likeliest.unwrap());
        let total = best + all.iter().map(|one| (one.1 - best).exp()).sum::<f64>().ln();
        let mut nodes = Array2::zeros((len, states));
        let mut edges = vec![Array2::zeros((states, states)); len];
        for (assignment, log) in &all {
            for (node, &state) in assignment.iter().enumerate() {
                nodes[[node, state]] += (log - total).exp();
                if let Some(parent) = case.tree.parent(node) {
                    edges[node][[assignment[parent], state]] += (log - total).exp();
                }
            }
        }
        assert_close(&[found.log_likelihood()], &[total], 1e-10);
        assert_close(found.nodes(), &nodes, 1e-10);
        let none = Array2::zeros((states, states));
        for (node, edge) in edges.iter().enumerate() {
            assert_close(found.edge(node).as_ref().unwrap_or(&none), edge, 1e-10);
        }
        assert_close(found.counts().edges(), &edges.iter().fold(none, |sum, edge| sum + edge), 1e-10);
        assert_close(&[likeliest.log_probability, case.log_joint(&likeliest.states)], &[best, best], 1e-10);
    }

    /// One more state, which nothing can enter or leave, forces the passes onto logarithms.
    #[test]
    fn vector_kernels_match_logarithms(seed: u64, len in 2..30usize, states in 1..76usize) {
        let Case { model, tree, likelihood } = case(seed, len, states, 0.0, 30);
        let entry = |values: &Array2<f64>, at| values.get(at).copied();
        let (initial, transition) = (model.initial(), model.transition().to_owned());
        let wider = Hmt::new(
            Array1::from_shape_fn(states + 1, |k| initial.get(k).copied().unwrap_or(0.0)),
            Array2::from_shape_fn((states + 1, states + 1), |at| entry(&transition, at).unwrap_or(f64::from(at.0 == at.1))),
        ).unwrap();
        let padded = Array2::from_shape_fn((len, states + 1), |at| entry(&likelihood, at).unwrap_or(0.0));
        let (fast, slow) = (model.posteriors(&tree, &likelihood).unwrap(), wider.posteriors(&tree, &padded).unwrap());
        assert_close(fast.nodes(), slow.nodes().split_at(Axis(1), states).0, 1e-10);
        assert_close(&[fast.log_likelihood()], &[slow.log_likelihood()], 1e-10);
    }

    #[test]
    fn a_growing_tree_matches_a_full_pass(seed: u64, states in 1..5usize, zeros in prop_oneof![Just(0.0), Just(0.4)]) {
        let Case { model, likelihood: offered, .. } = case(seed, 12, states, zeros, 20);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut growing = GrowingTree::new(&model, &vec![1.0; states]).unwrap();
        let (mut parents, mut rows) = (vec![None], vec![Array1::ones(states)]);
        let full = |parents: &[Option<usize>], rows: &[Array1<f64>]| {
            let likelihood = Array2::from_shape_fn((rows.len(), states), |(u, k)| rows[u][k]);
            model.posteriors(&Tree::new(parents.to_vec())?, &likelihood).map(|found| found.node(0).to_vec())
        };
        for row in offered.outer_iter() {
            let parent = random.usize(..parents.len());
            parents.push(Some(parent));
            rows.push(row.to_owned());
            let added = growing.add_leaf(parent, &row.to_vec()).is_ok();
            assert_eq!(added, full(&parents, &rows).is_ok());
            if !added || random.u8(..4) == 0 {
                if added {
                    growing.remove_last();
                }
                parents.pop();
                rows.pop();
            }
            assert_close(growing.root(), &full(&parents, &rows).unwrap(), 1e-10);
        }
    }

    #[test]
    fn em_never_lowers_the_likelihood(seed: u64, states in 2..5usize) {
        let Case { model, tree, likelihood } = case(seed, 20, states, 0.0, 1);
        let trees = [Observed::new(tree, likelihood).unwrap().label(3, 1).unwrap()];
        let fit = Em::default().max_iterations(8).fit(&model, &trees).unwrap();
        assert!(fit.log_likelihoods.windows(2).all(|pair| pair[1] >= pair[0] - 1e-9), "{:?}", fit.log_likelihoods);
    }
}

/// The first half of the nodes speaks for one state and the second half as much for the other.
#[test]
fn a_million_nodes_neither_underflow_nor_forget_a_state() {
    let len = 1_000_001;
    let evidence = |(node, state): (usize, usize)| match node {
        0 => [3e-200, 1e-200][state],
        _ => [0.9, 0.1][usize::from(node > len / 2) ^ state],
    };
    let likelihood = Array2::from_shape_fn((len, 2), evidence);
    let star = Tree::new((0..len).map(|node| (node > 0).then_some(0))).unwrap();
    for (tree, stay, each_pair) in [(star, 0.8, 0.82f64 * 0.18), (Tree::chain(len).unwrap(), 1.0, 0.09)] {
        let model = Hmt::sticky(2, stay).unwrap();
        let found = model.posteriors(&tree, &likelihood).unwrap();
        assert_close(found.node(0), &[0.75, 0.25], 1e-4);
        assert_close(&[found.log_likelihood()], &[2e-200f64.ln() + 500_000.0 * each_pair.ln()], 1e-9);
        assert_eq!(model.most_likely(&tree, &likelihood).unwrap().states[0], 0);
    }
    let (model, chain) = (Hmt::sticky(2, 0.8).unwrap(), Tree::chain(len).unwrap());
    let found = model.posteriors(&chain, &likelihood).unwrap();
    assert_close(&[found.node(len - 1).iter().sum()], &[1.0], 1e-9);
}

#[test]
fn bad_input_is_a_typed_error() {
    assert_eq!(Tree::new([None, Some(2), Some(1)]), Err(Error::Cycle { node: 1 }));
    assert_eq!(Tree::new([Some(0)]), Err(Error::Cycle { node: 0 }));
    assert!(matches!(Tree::new([None, Some(2)]), Err(Error::OutOfRange { index: 2, .. })));
    assert!(matches!(Hmt::sticky(0, 0.5), Err(Error::Shape { .. })));
    assert!(matches!(Hmt::sticky(2, f64::NAN), Err(Error::Value { .. })));
    assert!(matches!(Hmt::new(array![1.0], array![[0.5, 0.5]]), Err(Error::Shape { .. })));
    assert!(matches!(Hmt::new(array![0.5, 0.4], Array2::eye(2)), Err(Error::Sum { .. })));

    let (model, tree) = (Hmt::sticky(2, 1.0).unwrap(), Tree::chain(2).unwrap());
    let refuse = |likelihood: Array2<f64>| model.posteriors(&tree, &likelihood).unwrap_err();
    assert!(matches!(refuse(Array2::ones((3, 2))), Error::Shape { expected: 2, found: 3, .. }));
    assert!(matches!(refuse(Array2::ones((2, 0))), Error::Shape { expected: 2, found: 0, .. }));
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        assert!(matches!(refuse(array![[1.0, 1.0], [1.0, bad]]), Error::Value { row: 1, .. }));
    }
    assert_eq!(refuse(Array2::eye(2)), Error::Impossible { node: 0 });
}

#[test]
fn an_empty_forest_and_a_transposed_matrix_are_fine() {
    let Case { model, tree, likelihood } = case(1, 6, 3, 0.0, 0);
    let empty = Tree::chain(0).unwrap();
    let found = model.posteriors(&empty, &Array2::ones((0, 3))).unwrap();
    assert_eq!((found.log_likelihood(), found.nodes().len(), found.counts()), (0.0, 0, Counts::new(3)));

    let by_column = likelihood.t().as_standard_layout().into_owned().reversed_axes();
    assert_eq!(
        model.posteriors(&tree, &by_column).unwrap().nodes(),
        model.posteriors(&tree, &likelihood).unwrap().nodes()
    );
}

#[test]
fn fitting_recovers_a_sampled_model() {
    let truth =
        Hmt::new(array![0.6, 0.3, 0.1], array![[0.8, 0.1, 0.1], [0.3, 0.6, 0.1], [0.1, 0.2, 0.7]]).unwrap();
    let tree = Tree::new((0..15usize).map(|node| node.checked_sub(1).map(|n| n / 2))).unwrap();
    let mut random = fastrand::Rng::with_seed(u64::MAX);
    let mut known = Counts::new(3);
    let mut observe = |seed| {
        let states = truth.sample(&tree, seed);
        known.observe(&tree, &states).unwrap();
        let seen: Vec<_> =
            states.iter().map(|&state| if random.f64() < 0.7 { state } else { random.usize(..3) }).collect();
        let likelihood =
            Array2::from_shape_fn((15, 3), |(node, state)| if seen[node] == state { 0.8 } else { 0.1 });
        Observed::new(tree.clone(), likelihood).unwrap().label(0, states[0]).unwrap()
    };
    let trees: Vec<_> = (0..1500).map(&mut observe).collect();

    let (em, start) = (Em::default().tolerance(1e-4), Hmt::sticky(3, 0.2).unwrap());
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| em.fit(&start, &trees).unwrap())
    };
    let whole = on(1);
    assert!(whole.converged);
    assert_eq!(whole.counts, on(3).counts);
    let half = em.fit(&start, &trees[..750]).unwrap();
    let resumed = em.update(&half.model, &half.counts, &trees[750..]).unwrap();
    assert_close(&[resumed.counts.roots().sum()], &[1500.0], 1e-9);
    for model in [&known.model(0.0).unwrap(), &whole.model, &resumed.model] {
        assert_close(model.initial(), truth.initial(), 0.04);
        assert_close(model.transition(), truth.transition(), 0.04);
    }
    let each: f64 =
        truth.posteriors_of_all(&trees).into_iter().map(|one| one.unwrap().log_likelihood()).sum();
    assert_close(&[each], &[truth.expected_counts(&trees).unwrap().1], 1e-12);
}

#[test]
fn stored_models_are_checked_when_read() {
    let model: Hmt = serde_json::from_str(r#"{"initial":[1,0],"transition":[0.5,0.5,0.25,0.75]}"#).unwrap();
    assert_eq!(model.transition()[[1, 0]], 0.25);
    assert_eq!(
        serde_json::to_string(&model).unwrap(),
        r#"{"initial":[1.0,0.0],"transition":[0.5,0.5,0.25,0.75]}"#
    );
    assert!(serde_json::from_str::<Hmt>(r#"{"initial":[1,0],"transition":[1]}"#).is_err());
    assert!(serde_json::from_str::<Counts>(r#"{"roots":[1],"edges":[-1]}"#).is_err());
}
