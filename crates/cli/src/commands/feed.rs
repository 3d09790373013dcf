//! `webmine feed`.

use std::ffi::OsString;

use anyhow::{Context, anyhow};
use serde::Serialize;
use webmine::core::{Article, Fetch, Zone};
use webmine::rss::{Aggregator, Error, Feed, public_name};
use webmine::source::{Ids, Reader, as_url, par_map};

use crate::network::Network;
use crate::output::Printing;
use crate::shell::Shell;

/// Downloads mostly wait, so more of them run at once than there are cores.
const CONNECTIONS: usize = 16;

/// Print the entries of feeds, sitemaps and listing pages, one row each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine feed https://daily.example/rss.xml subscriptions.opml")]
pub struct Args {
    /// Feeds, sitemaps, listing pages or OPML lists of them: files, URLs or -
    #[arg(required = true, value_name = "FILE_OR_URL")]
    inputs: Vec<OsString>,
    /// Request each entry's page for the full text, unless the feed carries it
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    network: Network,
}

#[derive(Serialize)]
struct Line {
    feed: String,
    feed_title: String,
    #[serde(flatten)]
    article: Article,
}

/// What one input came to.
#[derive(Default)]
struct Read {
    lines: Vec<Line>,
    /// The feeds that it lists, if it is OPML.
    listed: Vec<OsString>,
    failures: Vec<anyhow::Error>,
}

struct Job<'a> {
    reader: Reader,
    client: &'a dyn Fetch,
    zone: Option<Zone>,
    /// Reads the entries' pages, with `--fetch`.
    aggregator: Option<Aggregator>,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let client = args.network.client(shell, &args.inputs);
    let job = Job {
        reader: shell.reader().fetcher(client.clone()),
        client: &*client,
        zone: shell.zone(),
        aggregator: args.fetch.then(|| Aggregator::default().zone(shell.zone())),
    };
    let (mut out, mut ids) = (shell.output_to(args.printing)?, Ids::default());
    let mut print = |read: Read| {
        shell.fail_all(read.failures);
        for mut line in read.lines {
            line.article.id = ids.claim(line.article.id);
            shell.tick();
            out.json(&line)?;
        }
        Ok(())
    };
    job.read_all(&args.inputs, true, &mut print)?;
    out.finish()
}

impl Job<'_> {
    fn read_all(
        &self,
        names: &[OsString],
        may_be_list: bool,
        print: &mut (dyn FnMut(Read) -> anyhow::Result<()> + Send),
    ) -> anyhow::Result<()> {
        let downloads = names.iter().filter(|name| as_url(name).is_some()).count();
        let work = |(): &mut (), name| {
            self.read(name, may_be_list)
                .unwrap_or_else(|error| Read { failures: vec![error], ..Read::default() })
        };
        let sink = |mut read: Read| {
            let listed = std::mem::take(&mut read.listed);
            print(read)?;
            if listed.is_empty() { Ok(()) } else { self.read_all(&listed, false, print) }
        };
        let run = || par_map(names, || (), work, sink);
        if downloads < 2 {
            return run();
        }
        rayon::ThreadPoolBuilder::new().num_threads(downloads.min(CONNECTIONS)).build()?.install(run)
    }

    fn read(&self, name: &OsString, may_be_list: bool) -> anyhow::Result<Read> {
        let input = self.reader.open(name).map_err(|error| match as_url(name) {
            Some(url) => anyhow!("{}: {}", public_name(url.as_str()), error.cause),
            None => error.into(),
        })?;
        let place = public_name(input.name());
        let mut read = Read::default();
        let feed = match Feed::parse(&input.into_page()?, self.zone) {
            Err(Error::ListOfFeeds(list)) if may_be_list => {
                read.listed = list.follow(self.client).iter().map(|url| url.as_str().into()).collect();
                read.failures.extend(
                    list.unusable.iter().map(|title| anyhow!("{place}: feed {title:?} has no HTTP address")),
                );
                return Ok(read);
            }
            feed => feed.with_context(|| place.clone())?,
        };
        read.failures.extend(feed.flaws.iter().map(|flaw| anyhow!("{place}: {flaw}")));
        let articles: Vec<_> = match &self.aggregator {
            Some(aggregator) => {
                let poll = aggregator.read(&feed, Some(self.client));
                read.failures.extend(poll.failures.iter().map(|failure| anyhow!("{failure}")));
                poll.items.into_iter().map(|item| item.article).collect()
            }
            None => feed.articles().collect(),
        };
        let line = |article| Line { feed: feed.id.clone(), feed_title: feed.title.clone(), article };
        read.lines = articles.into_iter().map(line).collect();
        Ok(read)
    }
}
