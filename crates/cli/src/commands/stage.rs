//! `webmine stage`.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use webmine::monitor::{Error, Job, Pipeline, shard};

use crate::filter::Filters;
use crate::output::{PipeClosed, STDOUT_BUFFER_BYTES};
use crate::shell::Shell;

/// Plumbing: one stage of `analyze`, for a scheduler such as Spark to run on many machines
///
/// Each stage prints lines of STAGE, KEY and VALUE with tabs between them. It reads the KEY and VALUE of the
/// lines that earlier stages addressed to it, sorted by the bytes of KEY. A bad record becomes a line for
/// `failures`, so any status but 0 means that the task failed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '0\\t\"crawl.warc.gz\"\\n' | webmine stage annotate > lines\n  \
    grep ^distinct lines | cut -f 2- | LC_ALL=C sort | webmine stage distinct >> lines")]
#[command(mut_subcommands(with_example))]
pub struct Args {
    #[command(subcommand)]
    stage: Stage,
}

fn with_example(stage: clap::Command) -> clap::Command {
    let name = stage.get_name();
    let input = match name {
        "annotate" => r#"printf '0\t"crawl.warc.gz"\n'"#.to_owned(),
        _ => format!("grep ^{name} lines | cut -f 2- | LC_ALL=C sort"),
    };
    let options = if name == "report" { " --out results" } else { "" };
    let example = format!("Example:\n  {input} | webmine stage {name}{options} >> lines");
    stage.after_help(example)
}

#[derive(clap::Subcommand)]
enum Stage {
    /// Extract and annotate the articles of inputs, each given as its position and its path in JSON
    Annotate {
        /// A TOML file that names topics, trained models, a dictionary and stop words
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        #[command(flatten)]
        filters: Filters,
    },
    /// Number the ids that repeat, and set identical copies aside
    Distinct,
    /// Judge each stretch of text by the articles that hold it
    Decide,
    /// Send each article's text to those that it may be a copy of
    Offer,
    /// Compare the pairs
    Verify,
    /// Join pairs into groups, and choose the articles of the report
    Join {
        /// The most articles that the report covers
        #[arg(long, value_name = "N", default_value_t = 200_000)]
        report_articles: usize,
    },
    /// Pass the chosen articles on to the report, without their texts
    Gather,
    /// Find events and topics, and write topics.jsonl, report.html and counts.json
    Report {
        /// The folder to write to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The configuration that `annotate` had
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Complete each article's row
    Finish,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let input = io::stdin().lock();
    let output = BufWriter::with_capacity(STDOUT_BUFFER_BYTES, io::stdout());
    let result = match args.stage {
        Stage::Annotate { config, filters } => {
            let pipeline = Pipeline::new(shell.config(config.as_deref())?)?;
            let job = Job::new(&pipeline).reader(shell.reader()).filter(filters.filter(shell)?);
            shard::annotate(&job, input, output)
        }
        Stage::Distinct => shard::distinct(input, output),
        Stage::Decide => shard::decide(input, output),
        Stage::Offer => shard::offer(input, output),
        Stage::Verify => shard::verify(input, output),
        Stage::Join { report_articles } => shard::join(report_articles, input, output),
        Stage::Gather => shard::gather(input, output),
        Stage::Report { out, config } => {
            shard::report(&shell.config(config.as_deref())?, &out, input, output)
        }
        Stage::Finish => shard::finish(input, output),
    };
    result.map_err(|error| match error {
        Error::File { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe => PipeClosed.into(),
        error => error.into(),
    })
}
