//! Going on from the files of an earlier run.

use std::collections::BTreeSet;
use std::sync::Mutex;

use webmine_core::FetchError;
use webmine_harvest::Stop;

use crate::site::{Fault, Listing, SIZE, Site, closure, from, hits, parameter, plain, run, text};

#[test]
fn a_harvest_cut_anywhere_goes_on_with_the_same_requests() {
    let folder = tempfile::tempdir().unwrap();
    let settings = |name: &str| from(&["ferry"]).queries(4).out(folder.path().join(name));
    let whole = Site::new(plain);
    run(settings("whole"), &whole).0.unwrap();
    let cut = Site::new(plain);
    while run(settings("cut").requests(2), &cut).0.unwrap() == Stop::Requests {
        for name in ["cut", "cut.progress"].map(|name| folder.path().join(name)) {
            std::fs::write(&name, [std::fs::read(&name).unwrap(), b"{\"half".into()].concat()).unwrap();
        }
    }
    assert_eq!(cut.asked(), whole.asked());
    assert_eq!(cut.asked().iter().collect::<BTreeSet<_>>().len(), cut.asked().len());
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("cut"), read("whole"));
}

#[test]
fn a_later_run_gets_the_documents_that_failed() {
    let folder = tempfile::tempdir().unwrap();
    let settings = || from(&["harbour"]).out(folder.path().join("out"));
    let fault: Fault = Box::new(|line| (line == "/doc/3").then_some(Err(FetchError::Status(500))));
    assert_eq!(run(settings(), &Site { fault, ..Site::new(plain) }).1.failures.len(), 1);
    let site = Site::new(plain);
    assert_eq!(run(settings(), &site).1.articles.len(), 1);
    assert_eq!(site.asked(), ["/doc/3"]);
}

#[test]
fn tokens_for_one_use_and_paging_in_a_session_survive_a_stop() {
    #[derive(Default)]
    struct Session {
        token: usize,
        waiting: Vec<usize>,
    }
    let (session, folder) = (Mutex::new(Session::default()), tempfile::tempdir().unwrap());
    let site = closure(|request| {
        let mut session = session.lock().unwrap();
        match request.url.path() {
            "/" => {
                return Ok(format!(
                    "<form method=post action=/find><input type=hidden name=t value={}><input name=q></form>",
                    session.token
                ));
            }
            "/find" if parameter(request, "t") != Some(session.token.to_string()) => {
                return Err(FetchError::Status(403));
            }
            "/find" => {
                *session =
                    Session { token: session.token + 1, waiting: hits(&parameter(request, "q").unwrap()) }
            }
            "/more" => {}
            path => return Ok(text(path[5..].parse().unwrap())),
        }
        let count = session.waiting.len().min(10);
        let page = Listing {
            query: String::new(),
            page: 1,
            hits: session.waiting.drain(..count).collect(),
            more: true,
        };
        Ok(page.list() + "<p><a href=/more>Next</a>")
    });
    let settings = || from(&["harbour", "ferry"]).out(folder.path().join("out"));
    assert_eq!(run(settings().requests(2), &site).0.unwrap(), Stop::Requests);
    session.lock().unwrap().waiting.clear();
    let (end, seen) = run(settings(), &site);
    assert_eq!((end.unwrap(), seen.steps[0].returned, seen.steps[1].returned), (Stop::Queries, SIZE, SIZE));
}
