//! The stages that every way of running shares, and how they are put together.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use strum::VariantArray;
use webmine_classify::{Classifier, Span, Text, ToneAnalyzer, ToneWords};
use webmine_core::Article;
use webmine_density::Extractor;
use webmine_names::Subject;
use webmine_rss::{Aggregator, Topic};
use webmine_source::{Kind, Reader};
use webmine_text::{Segment, Segmented, Segmenter, StopWords};

use crate::config::{Config, TopicDefinition};
use crate::stages::Models;
use crate::{Builtin, Error, Record, Results, Stage};

/// The stages with their models loaded. Share one between threads.
pub struct Pipeline {
    config: Config,
    extractor: Extractor,
    segmenter: Arc<dyn Segment>,
    models: Models,
    builtins: Vec<Builtin>,
    own_stages: Vec<Box<dyn Stage>>,
    /// Whether the configuration tells all of it, so that a job can know its earlier work.
    pub(crate) is_from_config: bool,
}

/// Puts a [`Pipeline`] together. A part that is given here takes the place of the configuration's.
///
/// ```
/// use webmine_core::Article;
/// use webmine_monitor::{Builtin, Pipeline, Record};
/// use webmine_text::Segmented;
///
/// let count = |text: &Segmented, record: &mut Record| record.fields.set("words", &text.words().count());
/// let pipeline = Pipeline::builder().without(Builtin::Tone).stage(count).build()?;
/// let row = pipeline.annotate(Article::new("a", "The ferry is late.")).row(None);
/// assert_eq!((row.json("words"), row.json("tone")), (Some("4"), Some("null")));
/// # Ok::<(), webmine_monitor::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct PipelineBuilder {
    config: Config,
    extractor: Option<Extractor>,
    segmenter: Option<Arc<dyn Segment>>,
    keywords: Option<webmine_keywords::Extractor>,
    classifier: Option<Classifier>,
    tone: Option<ToneAnalyzer>,
    left_out: Vec<Builtin>,
    own_stages: Vec<Box<dyn Stage>>,
}

impl PipelineBuilder {
    /// Sets the configuration, which names the topics, the reprint settings and the files to load.
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Sets what finds the article on a page.
    pub fn extractor(self, extractor: Extractor) -> Self {
        Self { extractor: Some(extractor), ..self }
    }

    /// Sets what cuts texts into words, for every stage and for the examples of topics.
    pub fn segmenter(self, segmenter: impl Segment + 'static) -> Self {
        Self { segmenter: Some(Arc::new(segmenter)), ..self }
    }

    /// Sets what finds keywords and summaries.
    pub fn keywords(self, extractor: webmine_keywords::Extractor) -> Self {
        Self { keywords: Some(extractor), ..self }
    }

    /// Sets the category model.
    pub fn classifier(self, classifier: Classifier) -> Self {
        Self { classifier: Some(classifier), ..self }
    }

    /// Sets the tone model.
    pub fn tone(self, analyzer: ToneAnalyzer) -> Self {
        Self { tone: Some(analyzer), ..self }
    }

    /// Leaves out a built-in stage. To replace it, also add a [`stage`](Self::stage) that sets its fields.
    pub fn without(mut self, stage: Builtin) -> Self {
        self.left_out.push(stage);
        self
    }

    /// Leaves out every built-in stage but these.
    pub fn only(mut self, stages: &[Builtin]) -> Self {
        self.left_out.extend(Builtin::VARIANTS.iter().filter(|stage| !stages.contains(stage)));
        self
    }

    /// Adds a stage, which runs after the built-in ones and those added before it.
    pub fn stage(mut self, stage: impl Stage + 'static) -> Self {
        self.own_stages.push(Box::new(stage));
        self
    }

    /// Loads the models, word lists and examples that the configuration names.
    ///
    /// # Errors
    /// If one of those cannot be read, or the configuration contradicts itself.
    pub fn build(self) -> Result<Pipeline, Error> {
        let Self { config, extractor, segmenter, keywords, classifier, tone, left_out, own_stages } = self;
        config.check()?;
        let given = [
            extractor.is_some(),
            segmenter.is_some(),
            keywords.is_some(),
            classifier.is_some(),
            tone.is_some(),
        ];
        let is_from_config = !given.contains(&true) && left_out.is_empty() && own_stages.is_empty();
        let paths = &config.models;
        let extractor = match (extractor, &paths.extract) {
            (Some(extractor), _) => extractor,
            (None, None) => Extractor::default().zone(config.timezone),
            (None, Some(path)) => {
                Extractor::default().zone(config.timezone).model(webmine_density::Model::load(path)?)
            }
        };
        let segmenter = match segmenter {
            Some(segmenter) => segmenter,
            None => Arc::new(load_segmenter(&config)?),
        };
        let load_keywords = |path: &Path| {
            webmine_keywords::Model::load(path)
                .map(|model| webmine_keywords::Extractor::default().model(model))
        };
        let reader = Reader::default().layout(config.rows.clone());
        let topic = |definition| load_topic(definition, &reader, &extractor, &*segmenter);
        let models = Models {
            keywords: given_or_loaded(keywords, &paths.keywords, load_keywords)?.unwrap_or_default(),
            classifier: given_or_loaded(classifier, &paths.classify, |path| Classifier::load(path))?,
            tone: given_or_loaded(tone, &paths.tone, |path| ToneAnalyzer::load(path))?
                .unwrap_or_default()
                .with_words(load_tone_words(&config.tone_words)?),
            subjects: config.subjects.clone(),
            topics: config.topics.iter().map(topic).collect::<Result<_, _>>()?,
        };
        let builtins = Builtin::VARIANTS.iter().copied().filter(|stage| !left_out.contains(stage)).collect();
        Ok(Pipeline { config, extractor, segmenter, models, builtins, own_stages, is_from_config })
    }
}

fn given_or_loaded<T, E>(
    given: Option<T>,
    path: &Option<PathBuf>,
    load: impl Fn(&Path) -> Result<T, E>,
) -> Result<Option<T>, E> {
    if given.is_some() { Ok(given) } else { path.as_deref().map(load).transpose() }
}

/// The text of a list of words; empty if there is none.
fn read_list(path: &Option<PathBuf>) -> Result<String, Error> {
    let Some(path) = path else { return Ok(String::new()) };
    let bytes = std::fs::read(path).map_err(Error::file(path))?;
    Ok(webmine_core::decode(&bytes, None).text.into_owned())
}

fn load_segmenter(config: &Config) -> Result<Segmenter, Error> {
    let stop_words = StopWords::default().with_list(&read_list(&config.stop_words)?);
    Ok(Segmenter::new().dictionary(&read_list(&config.dictionary)?).stop_words(stop_words))
}

fn load_tone_words(path: &Option<PathBuf>) -> Result<ToneWords, Error> {
    read_list(path)?
        .parse()
        .map_err(|cause| Error::ToneWords { path: path.clone().unwrap_or_default(), cause })
}

fn load_topic(
    definition: &TopicDefinition,
    reader: &Reader,
    extractor: &Extractor,
    segmenter: &dyn Segment,
) -> Result<Topic, Error> {
    let mut examples = Vec::new();
    for path in &definition.examples {
        let input = reader.open(path)?;
        if input.kind() == Kind::Rows {
            for row in input.into_rows()? {
                examples.push(row?.undated_article());
            }
        } else {
            for page in reader.pages([path]) {
                examples.push(extractor.extract(&page?)?.article);
            }
        }
    }
    let examples: Vec<_> =
        examples.iter().map(|example| segmenter.segment(&example.title, &example.text)).collect();
    if !definition.examples.is_empty() && examples.iter().all(Segmented::is_empty) {
        return Err(Error::EmptyExamples(definition.name.clone()));
    }
    let mut topic = Topic::new(&definition.name).examples(examples);
    if let Some(query) = &definition.query {
        topic = topic.query(query.clone());
    }
    if let Some(threshold) = definition.threshold {
        topic = topic.threshold(threshold);
    }
    Ok(topic)
}

impl Pipeline {
    /// The stages read this many bytes of a title or a body, which bounds their memory. The row keeps all.
    pub const MAX_TEXT_BYTES: usize = 1 << 20;

    /// Whether the stages read the whole of an article.
    pub fn reads_whole(article: &Article) -> bool {
        article.title.len().max(article.text.len()) <= Self::MAX_TEXT_BYTES
    }

    /// The pipeline that a configuration describes.
    ///
    /// # Errors
    /// As [`PipelineBuilder::build`].
    pub fn new(config: Config) -> Result<Self, Error> {
        Self::builder().config(config).build()
    }

    /// Starts a pipeline with parts of your own.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// The configuration that it was made from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// What finds the article on a page.
    pub fn extractor(&self) -> &Extractor {
        &self.extractor
    }

    /// What finds keywords and summaries.
    pub fn keywords(&self) -> &webmine_keywords::Extractor {
        &self.models.keywords
    }

    /// The category model.
    pub fn classifier(&self) -> &Classifier {
        self.models.classifier()
    }

    /// The tone model.
    pub fn tone(&self) -> &ToneAnalyzer {
        &self.models.tone
    }

    /// The configured topics.
    pub fn topics(&self) -> &[Topic] {
        &self.models.topics
    }

    /// An aggregator that reads pages and words as this pipeline does, and keeps the articles on `topics`;
    /// given none, it keeps all.
    pub fn aggregator(&self, topics: &[Topic]) -> Aggregator {
        let mut aggregator = Aggregator::new(topics.iter().cloned()).zone(self.config.timezone);
        for feed in &self.config.feeds {
            if let (Some(name), Ok(url)) = (&feed.name, feed.url.reveal_url()) {
                aggregator = aggregator.outlet(&url, name);
            }
        }
        aggregator.extractor(self.extractor.clone()).segmenter(self.segmenter.clone())
    }

    /// Cuts a title and a body into words.
    pub fn segment(&self, title: &str, body: &str) -> Segmented {
        self.segmenter.segment(bounded(title), bounded(body))
    }

    /// Hands `read` an article as the category and tone models take it. Most models read characters, so it is
    /// cut into words here only if those may differ from the built-in segmenter's.
    pub fn with_text<T>(&self, Article { title, text, .. }: &Article, read: impl FnOnce(Text<'_>) -> T) -> T {
        if self.is_from_config && self.config.dictionary.is_none() && self.config.stop_words.is_none() {
            read((bounded(title), bounded(text)).into())
        } else {
            read((&self.segment(title, text)).into())
        }
    }

    /// Where an article names each of the subjects that it is said to have, for [`ToneAnalyzer::towards`]. A configured
    /// one brings its aliases and exclusions. One that is nowhere found as a name is sought as a run of characters.
    pub fn spans(&self, article: &Article, subjects: &[impl AsRef<str>]) -> Vec<Vec<Span>> {
        let text = std::cell::LazyCell::new(|| self.segment(&article.title, &article.text));
        let find = |name: &str| {
            let occurrences = match self.config.subjects.get(name) {
                Some(configured) => configured.occurrences(&text),
                None => Subject::new(name).occurrences(&text),
            };
            if occurrences.is_empty() {
                Span::find(&*text, name)
            } else {
                crate::subjects::spans(&occurrences)
            }
        };
        subjects.iter().map(|name| find(name.as_ref())).collect()
    }

    /// Segments an [`Article`] or a [`Record`] once, and runs every stage on it.
    pub fn annotate(&self, record: impl Into<Record>) -> Record {
        let mut record = record.into();
        let Article { title, text, .. } = &record.article;
        let text = self.segment(title, text);
        self.models.run(&self.builtins, &text, &mut record);
        for stage in &self.own_stages {
            stage.run(&text, &mut record);
        }
        record
    }

    /// Whether a built-in stage is among those that run.
    #[cfg(feature = "store")]
    pub(crate) fn runs(&self, stage: Builtin) -> bool {
        self.builtins.contains(&stage)
    }

    /// Finds the reprints, events and topics among annotated records, by the configuration's settings.
    pub fn collate(&self, records: Vec<Record>) -> Results {
        Results::with_settings(records, &self.config.reprints)
    }
}

fn bounded(text: &str) -> &str {
    &text[..text.floor_char_boundary(Pipeline::MAX_TEXT_BYTES)]
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline").field("builtins", &self.builtins).finish_non_exhaustive()
    }
}
