//! Runs every query policy against simulated sites: `eval_harvest DATA [PLOT.svg]`.
//!
//! DATA holds `deepweb/{zh-daily,en-foldoc}.jsonl.gz`, and the collections that the default's settings were
//! chosen on: `corpus/{chinanews2020,sohu2016}.jsonl.gz` and `dedup/en_real.jsonl.gz`.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use strum::VariantArray;
use webmine::zipf::policy::Recapture;
use webmine::zipf::{Cost, Database, Method, Order, Planner, Policy, Step};

const BUDGET: usize = 2000;
const COLOURS: [&str; 6] = ["#c2362b", "#1f6fb2", "#2e8b57", "#b07d12", "#8e5bb5", "#555555"];

struct Run {
    name: String,
    steps: Vec<Step>,
    size: usize,
}

impl Run {
    fn new(name: impl ToString, database: &Database, steps: impl Iterator<Item = Step>) -> Self {
        let size = database.texts().len();
        let steps = steps.take(BUDGET).take_while(|step| (step.total - step.new) * 100 < size * 97).collect();
        Self { name: name.to_string(), steps, size }
    }

    fn of(name: impl ToString, database: &Database, policy: Box<dyn Policy>) -> Self {
        let mut planner = Planner::new(policy);
        let chinese = database.texts().iter().take(20).any(|text| webmine::core::is_chinese(text));
        let seeds = if chinese { ["中国", "工作", "问题"] } else { ["time", "people", "system"] };
        seeds.into_iter().for_each(|word| planner.suggest(word));
        Self::new(name, database, database.harvest(&mut planner))
    }

    fn coverage(&self, step: &Step) -> f64 {
        step.total as f64 / self.size as f64
    }

    /// The steps that it took to reach a coverage.
    fn until(&self, coverage: f64) -> Option<&[Step]> {
        self.steps.iter().position(|step| self.coverage(step) >= coverage).map(|at| &self.steps[..=at])
    }

    /// Queries and result pages to 90%.
    fn cost(&self) -> String {
        self.until(0.9).map_or("-".into(), |steps| {
            let pages: usize = steps.iter().map(|step| step.returned.div_ceil(10).max(1)).sum();
            format!("{} ({pages})", steps.len())
        })
    }

    /// The error of the estimated size at some true coverages, and the true coverage at some estimated ones.
    fn estimates(&self) -> String {
        let error = |coverage| {
            let estimate = self.until(coverage)?.last()?.estimate?;
            Some(format!("{:+.0}%", 100.0 * (estimate.size as f64 / self.size as f64 - 1.0)))
        };
        let stop = |goal| {
            let step = self.steps.iter().find(|step| step.estimate.is_some_and(|e| e.coverage >= goal))?;
            Some(format!("{:.1}%", 100.0 * self.coverage(step)))
        };
        let show = |figures: [Option<String>; 3]| figures.map(|f| f.unwrap_or("-".into())).join(" ");
        let (errors, stops) = (show([0.25, 0.5, 0.9].map(error)), show([0.5, 0.8, 0.9].map(stop)));
        format!("size at 25, 50, 90%: {errors}; stops for 50, 80, 90% at: {stops}")
    }
}

/// The different texts of a file, whole or cut into paragraphs.
fn read(folder: &Path, name: &str, paragraphs: bool) -> Result<Vec<String>> {
    let path = folder.join(format!("{name}.jsonl.gz"));
    let file = File::open(&path).with_context(|| path.display().to_string())?;
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    for line in BufReader::new(flate2::read::GzDecoder::new(file)).lines() {
        let row: serde_json::Value = serde_json::from_str(&line?)?;
        let parts = row["text"].as_str().context("a row has no text")?.split(|c| paragraphs && c == '\n');
        let parts = parts.filter(|part| !paragraphs || part.chars().count() >= 40);
        texts.extend(parts.filter(|part| seen.insert(part.to_string())).map(String::from));
    }
    texts.truncate(15_000);
    Ok(texts)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().context("usage: eval_harvest DATA [PLOT.svg]")?;
    let sets = [
        ("corpus/chinanews2020", true),
        ("corpus/sohu2016", true),
        ("dedup/en_real", false),
        ("tone/newsmtsc.train", false),
        ("deepweb/zh-daily", false),
        ("deepweb/en-foldoc", false),
    ];
    let sites = [(Some(100), Order::Density), (Some(100), Order::Fixed), (None, Order::Density)];
    let mut panels = Vec::new();
    println!("Queries (and result pages) to 90% coverage; - is over {BUDGET} queries");
    for (name, paragraphs) in sets {
        let mut database = Database::new(read(Path::new(&folder), name, paragraphs)?);
        let held_out = name.strip_prefix("deepweb/");
        println!(
            "\n{name}, {} documents, {}",
            database.texts().len(),
            held_out.map_or("tuned on", |_| "held out")
        );
        for (at, (cap, order)) in sites.into_iter().enumerate() {
            database = database.cap(cap).order(order);
            let mut runs: Vec<_> =
                Method::VARIANTS.iter().map(|method| Run::of(method, &database, method.policy())).collect();
            runs.push(Run::of(
                "recapture, pages",
                &database,
                Box::new(Recapture::default().cost(Cost::Pages)),
            ));
            runs.push(Run::new("oracle", &database, database.oracle()));
            let costs: Vec<_> = runs.iter().map(|run| format!("{} {}", run.name, run.cost())).collect();
            println!("  cap {cap:?}, {order:?}: {}\n    {}", costs.join("; "), runs[0].estimates());
            panels.extend(held_out.filter(|_| at == 0).map(|name| (name, runs)));
        }
    }
    if let Some(path) = arguments.next() {
        std::fs::write(&path, plot(&panels)?).context(path)?;
    }
    Ok(())
}

/// Coverage against the first 600 queries, one panel a collection.
fn plot(panels: &[(&str, Vec<Run>)]) -> Result<String> {
    let width = 380 * panels.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} 320' font-family='sans-serif' font-size='11'>\n\
         <title>Coverage against queries</title>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    let point = |queries: usize, coverage: f64| (queries as f64 * 0.52, 250.0 * (1.0 - coverage));
    for (at, (name, runs)) in panels.iter().enumerate() {
        writeln!(svg, "<g transform='translate({} 30)'>", 45 + 380 * at)?;
        writeln!(
            svg,
            "<text y='-12' font-weight='bold'>{name}: coverage, at most 100 results a query</text>"
        )?;
        for percent in [0, 25, 50, 75, 90, 100] {
            let (x, y) = point(600, f64::from(percent) / 100.0);
            writeln!(svg, "<path d='M0 {y:.0}H{x:.0}' stroke='#ddd'/>")?;
            writeln!(svg, "<text x='-5' y='{:.0}' text-anchor='end'>{percent}%</text>", y + 4.0)?;
        }
        for queries in (0..=600).step_by(100) {
            writeln!(
                svg,
                "<text x='{:.0}' y='265' text-anchor='middle'>{queries}</text>",
                point(queries, 0.0).0
            )?;
        }
        writeln!(svg, "<text x='156' y='282' text-anchor='middle'>queries</text>")?;
        for (row, (run, colour)) in runs.iter().zip(COLOURS).enumerate() {
            write!(svg, "<path fill='none' stroke='{colour}' stroke-width='1.5' d='M0 250")?;
            for (queries, step) in (1..=600).zip(&run.steps).filter(|(queries, _)| queries % 10 == 0) {
                let (x, y) = point(queries, run.coverage(step));
                write!(svg, " {x:.0} {y:.1}")?;
            }
            let y = 160 + 15 * row;
            writeln!(svg, "M190 {y}h18'/>\n<text x='214' y='{}'>{}</text>", y + 4, run.name)?;
        }
        writeln!(svg, "</g>")?;
    }
    Ok(svg + "</svg>\n")
}
