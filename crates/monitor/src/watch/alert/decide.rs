//! Given a rule, some articles and what was already told: what to tell now.

use std::borrow::Cow;

use foldhash::HashSet;
use webmine_classify::Polarity;
use webmine_core::Time;
use webmine_opinion::facts::{Fact, FactKind};
use webmine_opinion::{Level, TopicStats};
use webmine_text::sentences;

use super::message::{Alert, Cause, Link, News};
use super::told::{Told, Warned};
use crate::Pipeline;
use crate::config::{Rule, Trigger};
use crate::language::Language;
use crate::span::DAY;
use crate::store::Stored;
use crate::subjects::Prominence;

/// An alert lists this many articles at most.
const LISTED: usize = 50;
/// A warning covers the articles of this many seconds. One that has been off for as long is over.
const WARNING_SECONDS: i64 = 2 * DAY;
/// The score from which tone alone is bad news. Retellings of one story differ a little in tone.
const CLEARLY_NEGATIVE: f32 = -0.5;

/// Applies one rule at one time. The outbox gives an alert its id.
pub(crate) struct Judge<'a> {
    pub rule: &'a Rule,
    pub pipeline: &'a Pipeline,
    pub now: Time,
}

/// The articles that count, earliest first: an outlet's copies of one story count once.
struct Coverage<'a> {
    articles: Vec<&'a Stored>,
    negative_share: f64,
}

/// What an article is within its event.
#[derive(Clone, Copy)]
struct Role {
    /// It is the first of the event that the rule judges.
    opens_event: bool,
    /// An earlier article of the event has the same story.
    is_reprint: bool,
}

/// An article that is a reason to alert.
struct Reason {
    cause: Cause,
    news: News,
}

impl Judge<'_> {
    /// The alert that an event's new articles raise, if any.
    ///
    /// `event` is all its articles that the rule [covers](Rule::covers), the new ones with their texts. `siblings` is
    /// what was told of the other events of its found topic, whose name is `topic`.
    pub fn event(
        &self,
        topic: &str,
        event: &[&Stored],
        is_new: impl Fn(&Stored) -> bool,
        told: &mut Told,
        siblings: &[Told],
    ) -> Option<Alert> {
        let coverage = self.coverage(event)?;
        let is_first_time = !told.has_met_rule();
        let mut reasons = self.reasons(event, is_new, told, siblings);
        if is_first_time {
            told.count = self.rule.min_articles.max(1);
        }
        let count = coverage.articles.len();
        let has_grown = self.rule.growth.is_some_and(|factor| count as f64 >= factor * told.count as f64);
        if reasons.is_empty()
            && has_grown
            && let Some(latest) = coverage.articles.last()
        {
            reasons.push(Reason { cause: Cause::Growth, news: self.plain_news(latest) });
        }
        let cause = reasons.iter().map(|reason| reason.cause).min()?;
        told.count = count;
        // Of two tolls in one poll the later is the higher, so it leads.
        reasons.reverse();
        reasons.sort_by_key(|reason| (reason.news.gravest().is_none(), reason.news.gravest(), reason.cause));
        let news = reasons.into_iter().map(|reason| reason.news).collect();
        Some(self.alert(cause, topic, news, None, &coverage))
    }

    /// Judges an event's new articles in order, or all of them if the event meets the rule for the first time. Each
    /// is added to what was `told` before the next is judged.
    fn reasons(
        &self,
        event: &[&Stored],
        is_new: impl Fn(&Stored) -> bool,
        told: &mut Told,
        siblings: &[Told],
    ) -> Vec<Reason> {
        let is_first_time = !told.has_met_rule();
        let is_to_judge = |stored: &Stored| is_first_time || is_new(stored);
        let mut articles = event.to_vec();
        articles.sort_by_key(|stored| (is_to_judge(stored), stored.record.article.order()));

        let mut reasons = Vec::new();
        let mut stories = HashSet::default();
        for (position, stored) in articles.into_iter().enumerate() {
            let is_reprint = !stories.insert(stored.placed.story);
            if !is_to_judge(stored) {
                continue;
            }
            let role = Role { opens_event: is_first_time && position == 0, is_reprint };
            let facts = self.facts(stored);
            reasons.extend(self.reason(stored, &facts, role, told, siblings));
            told.learn(stored, &facts, self.rule.tone_of(&stored.record.notes));
            if self.rule.is_on(Trigger::Story) {
                told.articles.insert(stored.number);
            }
        }
        reasons
    }

    /// Those of a topic's covered `members` that are of a burst which is still on.
    pub fn bursting<'s>(&self, topic: &TopicStats<'_>, members: &[&'s Stored]) -> Vec<&'s Stored> {
        match topic.bursts.last() {
            Some(spike) if self.rule.burst && spike.to.timestamp() + DAY > self.now.timestamp() => {
                published_since(members, spike.from.timestamp() - DAY)
            }
            _ => Vec::new(),
        }
    }

    /// The alert for the articles of a burst, if they meet the rule's conditions.
    pub fn burst(&self, topic: &TopicStats<'_>, articles: &[&Stored]) -> Option<Alert> {
        self.topic_alert(Cause::Burst, topic, articles)
    }

    /// The alert for a topic's warning of the rule's level or more, if it is higher than the last that was told.
    pub fn warning(&self, topic: &TopicStats<'_>, members: &[&Stored], told: &mut Warned) -> Option<Alert> {
        let (level, now) = (topic.warning.level, self.now.timestamp());
        if now - told.latest > WARNING_SECONDS {
            told.level = Level::None;
        }
        told.latest = now;
        if level <= told.level {
            return None;
        }
        let alert =
            self.topic_alert(Cause::Warning, topic, &published_since(members, now - WARNING_SECONDS))?;
        told.level = level;
        Some(alert)
    }

    /// An alert on some of a topic's articles, led by the latest one with a grave turn, or else by the latest.
    fn topic_alert(&self, cause: Cause, topic: &TopicStats<'_>, articles: &[&Stored]) -> Option<Alert> {
        let coverage = self.coverage(articles)?;
        let news = match self.latest_turn(topic, &coverage) {
            Some(news) => news,
            None => self.plain_news(coverage.articles.last()?),
        };
        let level = (cause == Cause::Warning).then_some(topic.warning.level);
        Some(self.alert(cause, &topic.name, vec![news], level, &coverage))
    }

    fn latest_turn(&self, topic: &TopicStats<'_>, coverage: &Coverage<'_>) -> Option<News> {
        let turns: Vec<_> = topic.events.iter().flat_map(|event| &event.turns).collect();
        for stored in coverage.articles.iter().rev() {
            let Some(turn) = turns.iter().find(|turn| turn.article == stored.record.article.id) else {
                continue;
            };
            let own = self.facts(stored);
            let facts: Vec<_> = turn.facts.iter().copied().filter(|fact| own.contains(fact)).collect();
            if !facts.is_empty() || turn.facts.is_empty() {
                return Some(self.news(stored, &facts, Vec::new()));
            }
        }
        None
    }

    /// `None` unless the articles meet the rule's conditions.
    fn coverage<'s>(&self, articles: &[&'s Stored]) -> Option<Coverage<'s>> {
        let mut articles = articles.to_vec();
        articles.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        let mut copies = HashSet::default();
        articles.retain(|&stored| {
            let outlet = stored.record.article.source.as_ref().or(stored.record.feed.as_ref());
            copies.insert((stored.placed.story, outlet))
        });
        let tones = articles.iter().map(|stored| self.rule.tone_of(&stored.record.notes));
        let negative = tones.filter(|&tone| tone == Some(Polarity::Negative)).count();
        let negative_share = negative as f64 / articles.len().max(1) as f64;
        let is_met = articles.len() >= self.rule.min_articles.max(1)
            && self.rule.min_negative_share.is_none_or(|least| negative_share >= least);
        is_met.then_some(Coverage { articles, negative_share })
    }

    /// An article's grave facts. If it names the rule's subject only in passing, most of them befell someone else, so
    /// only those count whose sentence speaks of the subject.
    fn facts<'s>(&self, stored: &'s Stored) -> Cow<'s, [Fact]> {
        let (article, notes) = (&stored.record.article, &stored.record.notes);
        let Some(name) = &self.rule.subject else { return Cow::Borrowed(&notes.facts) };
        let Some(note) = notes.subject_tones.get(name) else { return Cow::Borrowed(&notes.facts) };
        if note.prominence == Prominence::About || notes.facts.is_empty() {
            return Cow::Borrowed(&notes.facts);
        }
        let mut spellings = vec![name.as_str()];
        if let Some(subject) = self.pipeline.config().subjects.get(name) {
            let occurrences = subject.occurrences(&self.pipeline.segment(&article.title, &article.text));
            spellings.extend(occurrences.into_iter().filter_map(|at| article.text.get(at.range)));
        }
        // The sentences behind its tone include those that call it "the company".
        let speaks_of_it = |sentence: &String| {
            spellings.iter().any(|spelling| sentence.contains(spelling)) || note.sentences.contains(sentence)
        };
        notes.facts.iter().filter(|fact| speaks_of_it(&fact.sentence)).cloned().collect()
    }

    /// Why one article is worth telling, if it is.
    fn reason(
        &self,
        stored: &Stored,
        facts: &[Fact],
        role: Role,
        told: &mut Told,
        siblings: &[Told],
    ) -> Option<Reason> {
        let rule = self.rule;
        // Grouping may give a retelling or a routine follow-up an event of its own. It is judged by what is known of
        // the event that it refers to.
        let mut known = told.known.clone();
        let mut is_follow_up = false;
        for sibling in siblings {
            if sibling.is_followed_by(stored, facts) && sibling.known.is_restated_by(facts) {
                known.absorb(&sibling.known);
                is_follow_up = true;
            }
        }
        let is_bad_news = !role.is_reprint && self.is_clearly_negative(stored);
        let turn = known.turn(facts, is_bad_news.then_some(Polarity::Negative), Some(stored.time()));
        let words = self.take_new_words(stored, told);

        // A rule on turns tells of a follow-up only if it brings one.
        let is_new_event = role.opens_event && !(is_follow_up && rule.is_on(Trigger::Turn));
        let is_new_story = !role.is_reprint && !told.articles.contains(&stored.number);
        let cause = if is_new_event && rule.is_on(Trigger::New) {
            Cause::New
        } else if turn.is_some() && rule.is_on(Trigger::Turn) {
            Cause::Turn
        } else if !words.is_empty() {
            Cause::Words
        } else if is_new_story && rule.is_on(Trigger::Story) {
            Cause::Story
        } else {
            return None;
        };
        Some(Reason { cause, news: self.news(stored, &turn.unwrap_or_default(), words) })
    }

    /// The rule's words that an article is the first of its event to have. They count as told from now on.
    fn take_new_words(&self, stored: &Stored, told: &mut Told) -> Vec<String> {
        let article = &stored.record.article;
        let mut words = Vec::new();
        for query in &self.rule.words {
            if query.matches(&article.title, &article.text) && told.words.insert(query.to_string()) {
                words.push(query.to_string());
            }
        }
        words
    }

    fn is_clearly_negative(&self, stored: &Stored) -> bool {
        let notes = &stored.record.notes;
        let score = match &self.rule.subject {
            Some(subject) => notes.subject_tones.get(subject).map(|note| note.score),
            None => notes.tone_score,
        };
        self.rule.tone_of(notes) == Some(Polarity::Negative)
            && score.is_none_or(|score| score <= CLEARLY_NEGATIVE)
    }

    fn plain_news(&self, stored: &Stored) -> News {
        self.news(stored, &[], Vec::new())
    }

    fn news(&self, stored: &Stored, facts: &[&Fact], words: Vec<String>) -> News {
        News {
            article: Link::from(&stored.record.article),
            sentence: self.sentence(stored, facts, &words).to_owned(),
            facts: facts.iter().map(|&fact| fact.clone()).collect(),
            words,
        }
    }

    /// The sentence that has an article's words, its gravest fact or its subject; or else its opening.
    fn sentence<'s>(&self, stored: &'s Stored, facts: &[&'s Fact], words: &[String]) -> &'s str {
        let (article, notes) = (&stored.record.article, &stored.record.notes);
        let queries: Vec<_> =
            self.rule.words.iter().filter(|query| words.contains(&query.to_string())).collect();
        let has_words = |sentence: &&str| queries.iter().any(|query| query.matches("", sentence));
        if let Some(sentence) = sentences(&article.text).find(has_words) {
            return sentence;
        }
        if let Some(gravest) = facts.first() {
            return &gravest.sentence;
        }
        if let Some(subject) = &self.rule.subject
            && let Some(note) = notes.subject_tones.get(subject)
            && let Some(sentence) = note.sentences.first()
        {
            return sentence;
        }
        let mut all = sentences(&article.text).chain(sentences(&notes.summary));
        all.find(|&sentence| sentence != article.title).unwrap_or(&article.title)
    }

    fn alert(
        &self,
        cause: Cause,
        topic: &str,
        mut news: Vec<News>,
        level: Option<Level>,
        coverage: &Coverage<'_>,
    ) -> Alert {
        news.truncate(LISTED);
        let mut articles: Vec<Link> = news.iter().map(|news| news.article.clone()).collect();
        let others = coverage.articles.iter().map(|stored| &stored.record.article);
        let others = others.filter(|article| news.iter().all(|news| news.article.id != article.id));
        articles.extend(others.take(LISTED - news.len()).map(Link::from));
        articles.sort_by_key(|link| link.published.map_or(i64::MAX, Time::timestamp));

        let rule = self.rule;
        let mut alert = Alert {
            id: String::new(),
            time: self.now,
            rule: rule.name.clone(),
            topic: rule.topic.as_deref().or(rule.subject.as_deref()).unwrap_or(topic).to_owned(),
            cause: Some(cause),
            message: String::new(),
            news,
            level,
            count: coverage.articles.len(),
            negative_share: coverage.negative_share,
            articles,
        };
        let is_chinese = match self.pipeline.config().language {
            Some(language) => language == Language::Chinese,
            None => alert.news.first().is_some_and(|lead| lead.article.title.contains(webmine_text::is_han)),
        };
        alert.message = alert.compose(is_chinese);
        alert
    }
}

fn published_since<'s>(articles: &[&'s Stored], since: i64) -> Vec<&'s Stored> {
    let is_recent =
        |stored: &&Stored| stored.record.article.published.is_some_and(|time| time.timestamp() > since);
    articles.iter().copied().filter(is_recent).collect()
}

impl News {
    fn gravest(&self) -> Option<FactKind> {
        self.facts.first().map(|fact| fact.kind)
    }
}
