//! Learns two kinds of site, classifies a new one, and searches its links for more of its kind.
//!
//! The web here is a closure. For real sites, pass a `Mirror`, an `Archive` or an HTTP client from the `source` crate.

use webmine::core::{FetchError, Page, Request, Response, Url};
use webmine::site::{Budget, Search, Site, Trainer};

const WEB: [(&str, &str); 8] = [
    ("http://bank.example/", "<h1>江城银行</h1>个人存款、住房贷款和信用卡 <a href=rates>利率</a>"),
    ("http://bank.example/rates", "<h1>存款利率</h1>定期存款与理财产品的收益"),
    ("http://clinic.example/", "<h1>江城医院</h1>门诊挂号、住院和体检 <a href=doctors>专家</a>"),
    ("http://clinic.example/doctors", "<h1>专家门诊</h1>内科、外科与儿科医生"),
    ("http://credit.example/", "<img src=logo.gif><a href=about>进入</a>"),
    (
        "http://credit.example/about",
        "<h1>农村信用社</h1>小额贷款和存款 <a href=//savings.example/>合作</a> <a href=//dentist.example/>邻居</a>",
    ),
    ("http://savings.example/", "<h1>储蓄银行</h1>存款利率与理财"),
    ("http://dentist.example/", "<h1>口腔医院</h1>医生门诊与挂号"),
];

fn web(request: &Request) -> Result<Response, FetchError> {
    let (id, html) = WEB.iter().find(|page| page.0 == request.url.as_str()).ok_or(FetchError::Status(404))?;
    Ok(Response::new(Page::new(*id, *html)))
}

fn main() -> anyhow::Result<()> {
    let mut sites = Vec::new();
    for (home, label) in [("http://bank.example/", "finance"), ("http://clinic.example/", "health")] {
        sites.push((Site::crawl(&web, &home.parse()?, Budget::default())?, label));
    }
    let model = Trainer::default().fit(&sites)?;

    let new: Url = "http://credit.example/".parse()?;
    let verdict = model.classify(&web, &new)?;
    println!(
        "{new} is {} after {} pages, for {}",
        verdict.label,
        verdict.pages_read,
        verdict.evidence.join(" ")
    );

    let mut discovery = Search::default().start(&model, &web)?;
    discovery.seed(&new)?;
    for found in &mut discovery {
        println!("{} is {}; on topic: {}", found.url, found.verdict?.label, found.on_topic);
    }
    println!("new on-topic sites for each seed: {}", discovery.tally().spotting_ratio());
    Ok(())
}
