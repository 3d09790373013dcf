use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn examples(rows: &[(SparseVector, usize)]) -> Vec<Example<'_>> {
    rows.iter().map(|(vector, class)| Example::new(vector, *class)).collect()
}

/// The objective as the documentation states it, written out plainly.
fn objective(model: &LinearModel, examples: &[Example<'_>], loss: Loss) -> f64 {
    let of_example = |example: &Example<'_>| {
        let scores: Vec<f64> = model.scores(example.vector).into_iter().map(f64::from).collect();
        let misses = (0..scores.len()).map(|k| 1.0 - if k == example.class { scores[k] } else { -scores[k] });
        match loss {
            Loss::SquaredHinge => misses.map(|miss| miss.max(0.0).powi(2)).sum(),
            Loss::Squared => misses.map(|miss| miss.powi(2)).sum(),
            Loss::Logistic => {
                scores.iter().map(|score| score.exp()).sum::<f64>().ln() - scores[example.class]
            }
        }
    };
    let penalty: f64 = model.rows.iter().map(|&weight| f64::from(weight).powi(2) / 2.0).sum();
    penalty + examples.iter().map(|example| f64::from(example.weight) * of_example(example)).sum::<f64>()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_nudge_lowers_the_objective(
        values in prop::collection::vec(prop::array::uniform3(-1.0f32..1.0), 6..14),
        classes in 2usize..7,
        loss in prop::sample::select(&[Loss::SquaredHinge, Loss::Squared, Loss::Logistic]),
    ) {
        let rows: Vec<_> = values.iter().zip(0..).map(|(v, at)| (SparseVector::from_dense(v), at % classes)).collect();
        let mut examples = examples(&rows);
        examples[0].weight = 3.0;
        let model = Trainer::default().loss(loss).tolerance(1e-3).fit(&examples).unwrap();
        let least = objective(&model, &examples, loss);
        for (at, nudge) in (0..model.rows.len()).flat_map(|at| [(at, 0.02), (at, -0.02)]) {
            let mut nudged = model.clone();
            nudged.rows[at] += nudge;
            prop_assert!(objective(&nudged, &examples, loss) > least);
        }
    }
}

/// Two classes in which the one feature points to the true class four times out of five.
fn noisy() -> Vec<(SparseVector, usize)> {
    (0..500)
        .map(|at| (SparseVector::counts([at % 2]), (at as usize + usize::from(at % 5 == 0)) % 2))
        .collect()
}

#[test]
fn calibrated_confidence_is_the_share_that_is_right() {
    for trainer in [Trainer::default().calibration_folds(3), Trainer::default().loss(Loss::Logistic)] {
        let prediction = trainer.fit(&examples(&noisy())).unwrap().predict(&SparseVector::counts([1, 99]));
        assert_eq!(prediction.class, 1);
        assert!((prediction.confidence - 0.8).abs() < 0.02, "{prediction:?}");
    }
}

#[test]
fn balancing_removes_the_pull_of_a_large_class() {
    let rows: Vec<_> = (0..20).map(|at| (SparseVector::new(), usize::from(at > 1))).collect();
    let model = Trainer::default().loss(Loss::Logistic).balanced(true).fit(&examples(&rows)).unwrap();
    assert!((model.predict(&SparseVector::new()).confidence - 0.5).abs() < 0.01);
}

#[test]
fn a_stored_model_is_the_same_model() {
    let model = Trainer::default().fit(&examples(&noisy())).unwrap();
    assert_eq!(postcard::from_bytes::<LinearModel>(&postcard::to_stdvec(&model).unwrap()).unwrap(), model);
    assert!(postcard::from_bytes::<LinearModel>(&[0; 6]).is_err());
}

#[test]
fn refuses_what_it_cannot_learn() {
    let fit = |rows: &[(SparseVector, usize)]| Trainer::default().fit(&examples(rows)).unwrap_err();
    let zero = || (SparseVector::new(), 0);
    assert_eq!(fit(&[]), TrainError::NoExamples);
    assert_eq!(fit(&[zero(), zero()]), TrainError::OneClass);
    assert_eq!(
        fit(&[zero(), (SparseVector::from_dense(&[f32::NAN]), 1)]),
        TrainError::BadExample { index: 1 }
    );
    assert!(matches!(fit(&[zero(), (SparseVector::counts([u32::MAX]), 1)]), TrainError::TooLarge { .. }));
}

#[test]
fn offsets_leave_only_their_mistakes_to_learn() {
    let vectors = [SparseVector::counts([0]), SparseVector::counts([1])];
    let (right, wrong) = ([9.0, -9.0, -9.0], [-1.0, 1.0, -9.0]);
    let examples =
        [Example::new(&vectors[0], 0).offsets(&right), Example::new(&vectors[1], 0).offsets(&wrong)];
    for loss in [Loss::SquaredHinge, Loss::Logistic] {
        let model = Trainer::default().loss(loss).cost(20.0).biases(false).fit(&examples).unwrap();
        assert_eq!(model.biases(), [0.0; 3]);
        assert!(model.scores(&vectors[0]).iter().all(|score| score.abs() < 0.01));
        let scores = model.scores(&vectors[1]);
        assert!(scores[0] + wrong[0] > scores[1] + wrong[1]);
    }
}
