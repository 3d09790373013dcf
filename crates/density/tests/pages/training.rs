use webmine_density::{Error, Example, Model, Trainer};

use super::*;

const SIGN_OFF: &str =
    "Our reporters live on the coast that they write about, and they have done so since the paper began.";

/// A page of a site that ends every body with the same paragraph, and the text that its user wants.
fn signed_off(n: usize) -> (Page, String) {
    let texts: Vec<&str> = ENGLISH.iter().copied().cycle().skip(n).take(2 + n % 3).collect();
    let content = format!("{H1}<div>{}<p class=k9>{SIGN_OFF}</p></div>", paragraphs(&texts));
    (page(&english("", &content)), texts.join("\n"))
}

fn examples() -> Vec<Example> {
    (0..7).map(signed_off).map(|(page, text)| Example::new(&page, &text).unwrap()).collect()
}

#[test]
fn a_few_pages_correct_the_builtin_model() {
    let (unseen, want) = signed_off(7);
    assert!(Extractor::default().extract(&unseen).unwrap().article.text.contains(SIGN_OFF));

    let model = Trainer::default().fit(&examples()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("m")).unwrap();
    let loaded = Model::load(folder.path().join("m")).unwrap();
    assert_eq!(loaded, model);
    assert_eq!(Extractor::default().model(loaded).extract(&unseen).unwrap().article.text, want);
}

#[test]
fn fitting_from_scratch_is_repeatable() {
    let fit = || Trainer::from_scratch().fit(&examples()).unwrap();
    let (model, (unseen, want)) = (fit(), signed_off(7));
    assert_eq!(model, fit());
    assert!(Extractor::default().model(model).extract(&unseen).unwrap().article.text.starts_with(&want));
}

#[test]
fn wrong_examples_are_refused() {
    assert!(matches!(Example::new(&signed_off(0).0, CHINESE[0]), Err(Error::TextNotOnPage { .. })));
    assert!(matches!(Trainer::default().fit(&[]), Err(Error::NoExamples)));
}

#[test]
fn a_model_of_format_1_still_opens() {
    let model = Model::from_bytes(include_bytes!("../stored/v1.model")).unwrap();
    let (page, want) = signed_off(7);
    assert!(Extractor::default().model(model).extract(&page).unwrap().article.text.starts_with(&want));
}
