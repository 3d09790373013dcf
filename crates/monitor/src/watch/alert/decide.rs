//! Given a rule, some articles and what was already told: what to tell now.

use foldhash::HashSet;
use webmine_classify::Polarity;
use webmine_core::Time;
use webmine_opinion::facts::{Fact, FactKind};
use webmine_opinion::{Level, TopicStats};
use webmine_text::sentences;

use super::message::{Alert, Cause, Link, News};
use super::told::{Told, Warned};
use crate::config::{Rule, Trigger};
use crate::report::Language;
use crate::store::Stored;

/// An alert lists this many articles at most.
const LISTED: usize = 50;
const DAY: i64 = 86_400;
/// A warning is about this many seconds, and one that has been off for as long is over.
const WARNING_SECONDS: i64 = 2 * DAY;
/// The score from which tone alone is bad news. Retellings of one story differ a little in tone.
const CLEARLY_NEGATIVE: f32 = -0.5;

/// Applies one rule at one time. The outbox gives an alert its id.
pub(crate) struct Judge<'a> {
    pub rule: &'a Rule,
    /// By default, that of the article that raises the alert.
    pub language: Option<Language>,
    pub now: Time,
}

/// The articles that count, earliest first: an outlet's copies of one story count once.
struct Coverage<'a> {
    articles: Vec<&'a Stored>,
    negative_share: f64,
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
        let was_open = told.is_open();
        let mut articles = event.to_vec();
        articles.sort_by_key(|stored| (was_open && is_new(stored), stored.record.article.order()));

        let (mut reasons, mut stories) = (Vec::new(), HashSet::default());
        for (at, stored) in articles.into_iter().enumerate() {
            let is_reprint = !stories.insert(stored.placed.story);
            if !was_open || is_new(stored) {
                let opens = !was_open && at == 0;
                reasons.extend(self.reason(stored, opens, is_reprint, told, siblings));
                told.learn(stored, self.rule.tone_of(&stored.record.notes));
                told.articles.extend(self.rule.is_on(Trigger::Story).then_some(stored.number));
            }
        }
        if !was_open {
            told.count = self.rule.min_articles.max(1);
        }
        let count = coverage.articles.len();
        if reasons.is_empty()
            && self.rule.growth.is_some_and(|factor| count as f64 >= factor * told.count as f64)
        {
            reasons.extend(
                coverage
                    .articles
                    .last()
                    .map(|latest| Reason { cause: Cause::Growth, news: self.plain(latest) }),
            );
        }
        let cause = reasons.iter().map(|reason| reason.cause).min()?;
        told.count = count;
        // Of two tolls in one poll the later is the higher, so it leads.
        reasons.reverse();
        reasons.sort_by_key(|reason| (reason.news.gravest().is_none(), reason.news.gravest(), reason.cause));
        Some(self.alert(
            cause,
            topic,
            reasons.into_iter().map(|reason| reason.news).collect(),
            None,
            &coverage,
        ))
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
        let turns = || topic.events.iter().flat_map(|event| &event.turns);
        let turned = coverage.articles.iter().rev().find_map(|stored| {
            let turn = turns().find(|turn| turn.article == stored.record.article.id)?;
            Some(self.news(stored, &turn.facts, Vec::new()))
        });
        let news = turned.or_else(|| coverage.articles.last().map(|latest| self.plain(latest)))?;
        let level = (cause == Cause::Warning).then_some(topic.warning.level);
        Some(self.alert(cause, &topic.name, vec![news], level, &coverage))
    }

    /// `None` unless the articles meet the rule's conditions.
    fn coverage<'s>(&self, articles: &[&'s Stored]) -> Option<Coverage<'s>> {
        let mut articles = articles.to_vec();
        articles.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        let mut copies = HashSet::default();
        articles.retain(|&stored| {
            copies.insert((
                stored.placed.story,
                stored.record.article.source.as_ref().or(stored.record.feed.as_ref()),
            ))
        });
        let is_negative =
            |stored: &&&Stored| self.rule.tone_of(&stored.record.notes) == Some(Polarity::Negative);
        let negative_share =
            articles.iter().filter(is_negative).count() as f64 / articles.len().max(1) as f64;
        let is_met = articles.len() >= self.rule.min_articles.max(1)
            && self.rule.min_negative_share.is_none_or(|least| negative_share >= least);
        is_met.then_some(Coverage { articles, negative_share })
    }

    /// Why one article is worth telling, if it is. It `opens` its event if it is the first to be judged.
    fn reason(
        &self,
        stored: &Stored,
        opens: bool,
        is_reprint: bool,
        told: &mut Told,
        siblings: &[Told],
    ) -> Option<Reason> {
        let (rule, facts) = (self.rule, &stored.record.notes.facts);
        // Grouping may give a retelling or a routine follow-up an event of its own. It is judged by the event that it refers to.
        let mut known = told.known.clone();
        let mut is_follow_up = false;
        for sibling in siblings {
            if sibling.is_followed_by(stored) && sibling.known.is_restated_by(facts) {
                known.absorb(&sibling.known);
                is_follow_up = true;
            }
        }
        let tone = (!is_reprint && self.is_clearly_negative(stored)).then_some(Polarity::Negative);
        let turn = known.turn(facts, tone, Some(stored.time()));
        let article = &stored.record.article;
        let matched = rule.words.iter().filter(|query| query.matches(&article.title, &article.text));
        let words: Vec<_> =
            matched.map(ToString::to_string).filter(|words| told.words.insert(words.clone())).collect();

        let cause = if opens && rule.is_on(Trigger::New) && !(is_follow_up && rule.is_on(Trigger::Turn)) {
            Cause::New
        } else if turn.is_some() && rule.is_on(Trigger::Turn) {
            Cause::Turn
        } else if !words.is_empty() {
            Cause::Words
        } else if !is_reprint && rule.is_on(Trigger::Story) && !told.articles.contains(&stored.number) {
            Cause::Story
        } else {
            return None;
        };
        Some(Reason { cause, news: self.news(stored, &turn.unwrap_or_default(), words) })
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

    fn plain(&self, stored: &Stored) -> News {
        self.news(stored, &[], Vec::new())
    }

    /// An article with the sentence that has its words, its gravest fact or its subject; or else its opening.
    fn news(&self, stored: &Stored, facts: &[&Fact], words: Vec<String>) -> News {
        let (article, notes) = (&stored.record.article, &stored.record.notes);
        let asked: Vec<_> =
            self.rule.words.iter().filter(|query| words.contains(&query.to_string())).collect();
        let with_words = || {
            sentences(&article.text).find(|sentence| asked.iter().any(|query| query.matches("", sentence)))
        };
        let with_fact = || facts.first().map(|fact| fact.sentence.as_str());
        let with_subject =
            || Some(notes.subject_tones.get(self.rule.subject.as_ref()?)?.sentences.first()?.as_str());
        let opening = || {
            sentences(&article.text)
                .chain(sentences(&notes.summary))
                .find(|&sentence| sentence != article.title)
        };
        let sentence =
            with_words().or_else(with_fact).or_else(with_subject).or_else(opening).unwrap_or(&article.title);
        News {
            article: article.into(),
            sentence: sentence.to_owned(),
            facts: facts.iter().copied().cloned().collect(),
            words,
        }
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
        let lead = alert.news.first().map(|news| &news.article);
        let is_chinese = |link: &Link| link.title.contains(webmine_text::is_han);
        alert.message = alert.compose(
            self.language.map_or(lead.is_some_and(is_chinese), |language| language == Language::Chinese),
        );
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
