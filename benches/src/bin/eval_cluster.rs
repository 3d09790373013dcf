//! Scores page clustering and crawl orders on labelled mirrors.
//!
//! `eval_cluster DIR [SITE...]`: `DIR/<site>/` is a mirror, and `DIR/<site>.gold.jsonl` has one row of `id` and
//! `cluster` for each page. With no site named, all are scored.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Context;
use webmine::cluster::{Clusterer, Colours, Crawler, Method, Order, Profile, SiteMap, Survey};
use webmine::learn::partition::Agreement;
use webmine::source::Mirror;

const BUDGETS: [usize; 4] = [10, 20, 40, 80];

/// Each line's figures, for each site.
#[derive(Default)]
struct Table(Vec<(String, Vec<Vec<f64>>)>);

impl Table {
    fn add(&mut self, line: String, figures: Vec<f64>) {
        match self.0.iter_mut().find(|(name, _)| *name == line) {
            Some((_, sites)) => sites.push(figures),
            None => self.0.push((line, vec![figures])),
        }
    }

    fn print(&self, heading: &str) {
        println!("\n{heading}");
        for (line, sites) in &self.0 {
            let mean = |i: usize| sites.iter().map(|figures| figures[i]).sum::<f64>() / sites.len() as f64;
            println!(
                "{line:24}{}",
                (0..sites[0].len()).map(|i| format!("{:8.3}", mean(i))).collect::<String>()
            );
        }
    }
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().context("usage: eval_cluster DIR [SITE...]")?;
    let mut sites: Vec<_> = arguments.collect();
    if sites.is_empty() {
        for entry in std::fs::read_dir(&folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            let site = name.strip_suffix(".gold.jsonl").filter(|site| Path::new(&folder).join(site).is_dir());
            sites.extend(site.map(str::to_owned));
        }
        sites.sort();
    }
    let mut tables: [Table; 3] = Default::default();
    for site in &sites {
        score(Path::new(&folder), site, &mut tables).with_context(|| site.clone())?;
    }
    tables[0].print("Mean F, ARI and number of clusters");
    tables[1].print(&format!("Share of the true classes met within {BUDGETS:?} pages"));
    tables[2].print(&format!("F over the whole site of a map made from {BUDGETS:?} pages"));
    Ok(())
}

fn score(folder: &Path, site: &str, [methods, met, mapped]: &mut [Table; 3]) -> anyhow::Result<()> {
    let mut gold = HashMap::new();
    for line in std::fs::read_to_string(folder.join(format!("{site}.gold.jsonl")))?.lines() {
        let row: serde_json::Value = serde_json::from_str(line)?;
        gold.insert(row["id"].as_str().context("a row has no id")?.to_owned(), row["cluster"].to_string());
    }
    let mirror = Mirror::open(folder.join(site))?;
    let profiles =
        mirror.pages().map(|page| Ok(Profile::new(&page?)?)).collect::<anyhow::Result<Vec<_>>>()?;
    let survey: Survey = profiles.iter().cloned().collect();
    let mut colours = Colours::new(&mirror);

    print!("{site:14}");
    for (method, colour) in
        [Method::Marks, Method::Cabsw].into_iter().flat_map(|method| [(method, true), (method, false)])
    {
        let clustering = Clusterer::default().method(method).colour(colour).cluster(&survey, &mut colours);
        let table = Agreement::new(survey.ids().map(|id| gold.get(id)).zip(clustering.labels()));
        let line = format!("{method}{}", if colour { "" } else { " without colour" });
        print!("  {line} {:.3} ({})", table.f_measure(), table.clusters());
        methods.add(line, vec![table.f_measure(), table.adjusted_rand_index(), table.clusters() as f64]);
    }
    println!();

    let classes = gold.values().collect::<HashSet<_>>().len() as f64;
    for order in [Order::Novelty, Order::Cabsw, Order::BreadthFirst] {
        let (mut shares, mut scores) = (Vec::new(), Vec::new());
        for budget in BUDGETS {
            let survey =
                Crawler::default().order(order).budget(budget).crawl(&mirror, &mirror.home())?.survey;
            shares.push(
                survey.ids().filter_map(|id| gold.get(id)).collect::<HashSet<_>>().len() as f64 / classes,
            );
            let map = SiteMap::new(&Clusterer::default().cluster(&survey, &mut colours), &mut colours);
            // A page that is assigned to no class counts as a cluster of its own.
            let assigned = profiles
                .iter()
                .map(|page| (gold.get(page.id()), map.assign(page, &mut colours).ok_or(page.id())));
            scores.push(Agreement::new(assigned).f_measure());
        }
        met.add(order.to_string(), shares);
        mapped.add(order.to_string(), scores);
    }
    Ok(())
}
