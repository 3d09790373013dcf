//! `webmine keywords`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context;
use webmine::keywords::{Extractor, Method, Model};
use webmine::text::{Segmenter, StopWords};

use crate::shell::Shell;

/// Add each row's keywords, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine extract pages/ | webmine keywords --top 5 --summary 2 -")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV or TSV, or - for standard input
    rows: OsString,
    /// The most keywords for a row
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// A model from `train keywords` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// `ranker`, or the published `weighted-tfidf`
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Also add `keyword_details`: each keyword's folded term, score and byte positions
    #[arg(long)]
    details: bool,
    /// Also add a `summary` of at most this many sentences
    #[arg(long, value_name = "SENTENCES")]
    summary: Option<usize>,
    #[command(flatten)]
    words: Words,
}

#[derive(clap::Args)]
pub struct Words {
    /// Words to keep whole, one a line, as in jieba's user dictionaries
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// More stop words, one a line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
}

impl Words {
    pub fn segmenter(&self) -> anyhow::Result<Segmenter> {
        let read = |path: &Option<PathBuf>| {
            let Some(path) = path else { return Ok(String::new()) };
            let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
            anyhow::Ok(webmine::core::decode(&bytes, None).text.into_owned())
        };
        let stop_words = StopWords::default().with_list(&read(&self.stop_words)?);
        Ok(Segmenter::new().dictionary(&read(&self.dictionary)?).stop_words(stop_words))
    }
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let model = args.model.map(Model::load).transpose()?.unwrap_or_default();
    let extractor = Extractor::default().model(model).method(args.method);
    let segmenter = args.words.segmenter()?;
    shell.annotate(
        &args.rows,
        || (),
        |(), article, row| {
            let text = segmenter.segment(&article.title, &article.text);
            let keywords = extractor.keywords(&text, args.top);
            row.set("keywords", &keywords.iter().map(|keyword| &keyword.text).collect::<Vec<_>>());
            if args.details {
                row.set("keyword_details", &keywords);
            }
            if let Some(sentences) = args.summary {
                row.set("summary", &extractor.summary(&text, sentences));
            }
        },
    )
}
