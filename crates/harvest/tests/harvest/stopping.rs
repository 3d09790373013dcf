//! Budgets, refusals and lost pages.

use webmine_core::FetchError;
use webmine_harvest::{Error, Harvester, Stop};

use crate::site::{SIZE, Site, from, plain, run};

#[test]
fn budgets_hold() {
    let site = Site::new(plain);
    assert_eq!(run(from(&["harbour"]).requests(15), &site).0.unwrap(), Stop::Requests);
    assert_eq!(site.asked().len(), 14);
    assert_eq!(run(from(&["harbour"]).pages(2), &site).1.steps[0].returned, 6);
    assert_eq!(
        run(from(&["absent", "the", "and"]).queries(99).coverage(0.9), &site).0.unwrap(),
        Stop::Coverage
    );
    assert_eq!(run(from(&["harbour"]).queries(99), &site).0.unwrap(), Stop::Words);
    let endless = Site::new(|_| "<a href=/doc/1>Harbour</a><p><a href=/find?q=harbour>Next</a>".into());
    assert_eq!(run(from(&["harbour"]), &endless).1.steps[0].returned, 1);
}

#[test]
fn a_refusal_stops_the_harvest_and_a_lost_page_does_not() {
    let with = |part: &'static str, answer: Result<&'static str, FetchError>| {
        let site = Site {
            fault: Box::new(move |line| line.contains(part).then(|| answer.clone())),
            ..Site::new(plain)
        };
        let (end, seen) = run(from(&["harbour", "ferry", "cargo", "pilot"]), &site);
        (end, seen, site.asked().len())
    };
    for answer in [
        Err(FetchError::Status(403)),
        Err(FetchError::Status(429)),
        Err(FetchError::Robots),
        Ok("请输入验证码"),
    ] {
        assert!(matches!(with("page=2", answer), (Err(Error::Refused(_)), _, 2)));
    }
    assert!(matches!(with("/doc/", Err(FetchError::Status(429))), (Err(Error::Refused(_)), _, 11)));
    assert!(matches!(with("/doc/", Err(FetchError::Status(403))), (Err(Error::Failing { .. }), _, 20)));
    assert!(matches!(with("/find", Err(FetchError::Status(500))), (Err(Error::Failing { .. }), _, 3)));
    let (end, seen, _) = with("/doc/7", Err(FetchError::Status(404)));
    assert_eq!((end.unwrap(), seen.articles.len()), (Stop::Queries, SIZE - 1));
    assert_eq!(seen.failures, ["https://port.example/doc/7: HTTP status 404"]);
    let words = (0..40).map(|n| format!("absent{n}")).collect();
    assert!(matches!(
        run(Harvester::default().words(words), &Site::new(plain)).0,
        Err(Error::NoResults { .. })
    ));
}
