//! `webmine discover`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;
use webmine::core::{Url, without_credentials};
use webmine::site::{Model, Search};

use super::crawl::address;
use super::site::{Classified, Limits, check_confidence};
use crate::network::Network;
use crate::shell::{Shell, Usage};

/// Follow outside links from seed sites, and classify the new sites that they lead to
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  webmine discover --model sectors.model --topic transport https://harbour.example/"
)]
pub struct Args {
    /// The home pages of the seed sites
    #[arg(required = true, value_name = "URL", value_parser = address)]
    seeds: Vec<Url>,
    /// A model from `webmine train site`
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// A label that is on topic; may be repeated [default: the labels that the seeds get]
    #[arg(long, value_name = "LABEL")]
    topic: Vec<String>,
    /// The most new sites to try [default: 50]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    /// The confidence that a site needs to be on topic [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    min_confidence: Option<f32>,
    /// Let links lead to this URL's host and port although it is on a private network; may be repeated
    #[arg(long, value_name = "URL", value_parser = address)]
    allow: Vec<Url>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    network: Network,
}

#[derive(Serialize)]
struct Discovered<'a> {
    #[serde(flatten)]
    site: Classified<'a>,
    on_topic: bool,
    linked_from: &'a [Url],
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    check_confidence(args.min_confidence)?;
    let model = Model::load(&args.model)?.with_budget(args.limits.budget());
    let client = args.network.client(shell, args.seeds.iter().chain(&args.allow).map(Url::as_str));
    let mut search = Search::default();
    for label in args.topic {
        search = search.topic(label);
    }
    if let Some(sites) = args.budget {
        search = search.max_sites(sites);
    }
    if let Some(least) = args.min_confidence {
        search = search.min_confidence(least);
    }
    let mut discovery = search.start(&model, &*client).map_err(|error| Usage(error.to_string()))?;
    for seed in args.seeds.iter().map(without_credentials) {
        shell.ok(discovery.seed(&seed).with_context(|| seed.to_string()));
    }

    let mut out = shell.output();
    for found in &mut discovery {
        shell.tick();
        match &found.verdict {
            Ok(verdict) => {
                let site = Classified { id: found.url.as_str(), verdict };
                out.json(&Discovered { site, on_topic: found.on_topic, linked_from: &found.linked_from })?;
                out.with(Write::flush)?;
            }
            // A dead link on somebody's page is no fault in the input.
            Err(error) => shell.note(format_args!("{}: {error}", found.url)),
        }
    }
    let (tally, topics) = (discovery.tally(), discovery.topics().collect::<Vec<_>>().join(", "));
    shell.note(format_args!(
        "seeds: {}; new sites tried: {}; on topic ({topics}): {}; spotting ratio: {:.0}%",
        tally.seeds,
        tally.tried,
        tally.on_topic,
        100.0 * tally.spotting_ratio()
    ));
    out.finish()
}
