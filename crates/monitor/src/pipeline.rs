//! Everything that is learned from one article alone.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use webmine_classify::{Classifier, Polarity, ToneAnalyzer};
use webmine_core::{Article, Zone};
use webmine_density::Extractor;
use webmine_opinion::{Mention, Profile};
use webmine_rss::{Aggregator, Topic};
use webmine_source::{Kind, Reader, Row};
use webmine_text::{Segmenter, StopWords};

use crate::Error;
use crate::config::{self, Config};

const KEYWORDS: usize = 10;
const SUMMARY_SENTENCES: usize = 2;

/// The stages that `analyze` and `watch` share, with their models loaded. Share one between threads.
#[derive(Debug)]
pub struct Pipeline {
    config: Config,
    extractor: Extractor,
    segmenter: Segmenter,
    keywords: webmine_keywords::Extractor,
    classifier: Option<Classifier>,
    tone: Option<ToneAnalyzer>,
    topics: Vec<Topic>,
}

/// What an article is about, and in what tone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Notes {
    /// Its keywords, best first.
    pub keywords: Vec<String>,
    /// Its most telling sentences.
    pub summary: String,
    /// Its category, unless the model knows none of its words.
    pub label: Option<String>,
    /// How likely the category is to be right.
    pub confidence: Option<f32>,
    /// Its tone.
    pub tone: Polarity,
    /// Its tone, from -1 to 1.
    pub tone_score: f32,
    /// The names of the configured topics that it is on.
    pub on_topics: Vec<String>,
}

/// An article that has been through the [`Pipeline`]. It depends on no other, so any thread or machine can
/// make it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Annotated {
    /// The article.
    pub article: Article,
    /// What was learned from it.
    pub notes: Notes,
    /// What events and topics are found by.
    pub profile: Profile,
}

/// Where an article stands among the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing<'a> {
    /// The id of the first article of its reprint group.
    pub group: &'a str,
    /// The id of its event.
    pub event: &'a str,
    /// The id of its topic.
    pub topic: &'a str,
}

impl Pipeline {
    /// Loads the models, word lists and examples that a configuration names.
    pub fn new(config: Config) -> Result<Self, Error> {
        fn load<T, E: ToString>(
            path: &Option<PathBuf>,
            load: impl Fn(&Path) -> Result<T, E>,
        ) -> Result<Option<T>, Error> {
            path.as_deref().map(load).transpose().map_err(Error::setup)
        }
        let read = |path: &Path| {
            std::fs::read(path)
                .map(|bytes| webmine_core::decode(&bytes, None).text.into_owned())
                .map_err(Error::file(path))
        };
        let mut segmenter = Segmenter::new();
        if let Some(words) = load(&config.dictionary, read)? {
            segmenter = segmenter.dictionary(&words);
        }
        if let Some(words) = load(&config.stop_words, read)? {
            segmenter = segmenter.stop_words(StopWords::default().with_list(&words));
        }
        let models = &config.models;
        let model = load(&models.extract, |path| webmine_density::Model::load(path))?;
        let extractor = model.into_iter().fold(Extractor::default(), Extractor::model);
        let keywords = load(&models.keywords, |path| webmine_keywords::Model::load(path))?;
        let mut pipeline = Self {
            extractor: extractor.zone(config.timezone),
            segmenter,
            keywords: webmine_keywords::Extractor::default().model(keywords.unwrap_or_default()),
            classifier: load(&models.classify, |path| Classifier::load(path))?,
            tone: load(&models.tone, |path| ToneAnalyzer::load(path))?,
            topics: Vec::new(),
            config,
        };
        pipeline.topics =
            pipeline.config.topics.iter().map(|topic| pipeline.topic(topic)).collect::<Result<_, _>>()?;
        Ok(pipeline)
    }

    fn topic(&self, config: &config::TopicDefinition) -> Result<Topic, Error> {
        let mut examples = Vec::new();
        for path in &config.examples {
            let reader = Reader::default();
            let input = reader.open(path).map_err(Error::setup)?;
            if input.kind() == Kind::Rows {
                for row in input.into_rows().map_err(Error::setup)? {
                    examples.push(row.map_err(Error::setup)?.undated_article());
                }
            } else {
                for page in reader.pages([path]) {
                    examples.push(
                        self.extractor.extract(&page.map_err(Error::setup)?).map_err(Error::setup)?.article,
                    );
                }
            }
        }
        if !config.examples.is_empty()
            && examples.iter().all(|example| example.title.is_empty() && example.text.is_empty())
        {
            return Err(Error::Setup(format!(
                "the examples of topic {:?} have no title or text",
                config.name
            )));
        }
        let examples = examples.iter().map(|example| self.segmenter.segment(&example.title, &example.text));
        let topic = Topic::new(&config.name).examples(examples);
        let topic = config.query.iter().cloned().fold(topic, Topic::query);
        Ok(config.threshold.into_iter().fold(topic, Topic::threshold))
    }

    /// The configuration that it was made from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The stage that finds the article on a page.
    pub fn extractor(&self) -> &Extractor {
        &self.extractor
    }

    /// The configured topics.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// An aggregator that reads pages as this pipeline does, and keeps the articles on `topics`; given
    /// none, it keeps all.
    pub fn aggregator(&self, topics: &[Topic]) -> Aggregator {
        Aggregator::new(topics.iter().cloned()).extractor(self.extractor.clone()).zone(self.zone())
    }

    pub(crate) fn zone(&self) -> Option<Zone> {
        self.config.timezone
    }

    /// Segments an article once, and finds its keywords, summary, category, tone and topics.
    pub fn annotate(&self, article: Article) -> Annotated {
        let text = self.segmenter.segment(&article.title, &article.text);
        let category = self.classifier.as_ref().unwrap_or_else(|| Classifier::builtin()).classify(&text);
        let tone = self.tone.as_ref().unwrap_or_else(|| ToneAnalyzer::builtin()).analyze(&text);
        let on_topics = self.topics.iter().filter(|topic| topic.matches(&text));
        let notes = Notes {
            keywords: self
                .keywords
                .keywords(&text, KEYWORDS)
                .into_iter()
                .map(|keyword| keyword.text)
                .collect(),
            summary: self.keywords.summary(&text, SUMMARY_SENTENCES),
            confidence: category.as_ref().map(|category| category.confidence),
            label: category.map(|category| category.label),
            tone: tone.polarity,
            tone_score: tone.score,
            on_topics: on_topics.map(|topic| topic.name().to_owned()).collect(),
        };
        Annotated { profile: Profile::new(&text), article, notes }
    }
}

impl Annotated {
    /// The article and its notes as a row. Given the row that the article was read from, it keeps that
    /// row's other fields.
    pub fn row(&self, read_from: Option<Row>) -> Row {
        let Article { id, url, title, published, author, source, credit, language, text } = &self.article;
        let Notes { keywords, summary, label, confidence, tone, tone_score, on_topics } = &self.notes;
        let mut row = read_from.unwrap_or_default();
        macro_rules! set {
            ($wanted:expr => $($field:ident)*) => {
                $(if $wanted(&row, stringify!($field)) {
                    row.set(stringify!($field), $field);
                })*
            };
        }
        set!(|row: &Row, name| row.fields().all(|(own, _)| own != name) => id url title published author source credit language text summary);
        set!(|_, _| published.is_some() => published);
        set!(|_, _| source.is_some() => source);
        set!(|_, _| true => keywords label confidence tone tone_score on_topics);
        row
    }

    /// The facts that statistics and the report are made from.
    pub fn mention<'a>(&'a self, standing: Standing<'a>) -> Mention<'a> {
        let Self { article, notes, .. } = self;
        Mention {
            id: &article.id,
            title: &article.title,
            url: article.url.as_deref(),
            published: article.published,
            source: article.source.as_deref(),
            credit: article.credit.as_deref(),
            group: standing.group,
            event: standing.event,
            topic: standing.topic,
            keywords: &notes.keywords,
            summary: &notes.summary,
            label: notes.label.as_deref(),
            tone: Some(notes.tone),
        }
    }
}

impl std::borrow::Borrow<Article> for Annotated {
    fn borrow(&self) -> &Article {
        &self.article
    }
}

impl Standing<'_> {
    /// Adds `group`, `event` and `topic` to a row.
    pub fn add_to(self, row: &mut Row) {
        row.set("group", self.group);
        row.set("event", self.event);
        row.set("topic", self.topic);
    }
}
