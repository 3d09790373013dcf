//! A topic as the page reads it.

use serde::Serialize;
use webmine_opinion::{
    Analysis, Event, Kind, Origin, Outlook, Spike, TopicStats, Turn, TurningPoint, Warning,
};

use super::clip::clip;
use super::counts::Counts;
use super::listing::Listing;

/// What the page cannot count for itself from a topic's listed articles.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TopicRow<'a> {
    id: &'a str,
    kind: Kind,
    name: &'a str,
    headline: &'a str,
    keywords: Vec<&'a str>,
    label: Option<&'a str>,
    first: Option<Origin<'a>>,
    heat: f64,
    hot: bool,
    lasting: bool,
    bursts: &'a [Spike],
    turning_points: &'a [TurningPoint],
    forecast: Option<Outlook>,
    warning: &'a Warning,
    events: Vec<EventRow<'a>>,
    turns: Vec<TurnRow<'a>>,
    /// The places of its listed articles.
    members: Vec<usize>,
    /// Absent if all of them are listed.
    counts: Option<Counts<'a>>,
}

/// An event of several articles, of which one at least is listed.
#[derive(Serialize)]
struct EventRow<'a> {
    /// The place of one of them.
    member: usize,
    headline: &'a str,
    first: Option<Origin<'a>>,
    articles: usize,
    stories: usize,
    outlets: usize,
}

/// A listed article that brought its event something grave and new.
#[derive(Serialize)]
struct TurnRow<'a> {
    place: usize,
    english: String,
    chinese: String,
    sentence: &'a str,
}

impl<'a> TopicRow<'a> {
    pub fn new(topic: &'a TopicStats<'a>, analysis: &Analysis<'a>, listing: &Listing<'a>) -> Self {
        let members: Vec<_> = topic.members.iter().filter_map(|&at| listing.place(at)).collect();
        let counts = (members.len() < topic.members.len()).then(|| Counts::of_part(analysis, &topic.members));
        let events = topic.events.iter().filter(|event| event.articles.len() > 1);
        let turns = topic.events.iter().flat_map(|event| &event.turns);
        Self {
            id: clip(topic.id),
            kind: topic.kind,
            name: clip(&topic.name),
            headline: clip(topic.headline),
            keywords: topic.keywords.iter().map(|keyword| clip(keyword)).collect(),
            label: topic.label.map(clip),
            first: topic.first.map(clipped),
            heat: topic.heat,
            hot: topic.hot,
            lasting: topic.lasting,
            bursts: &topic.bursts,
            turning_points: &topic.turning_points,
            forecast: topic.forecast,
            warning: &topic.warning,
            events: events.filter_map(|event| EventRow::new(event, listing)).collect(),
            turns: turns.filter_map(|turn| TurnRow::new(turn, listing)).collect(),
            members,
            counts,
        }
    }
}

impl<'a> EventRow<'a> {
    fn new(event: &'a Event<'a>, listing: &Listing<'a>) -> Option<Self> {
        Some(Self {
            member: event.articles.iter().find_map(|id| listing.place_of_id(id))?,
            headline: clip(event.headline),
            first: event.first.map(clipped),
            articles: event.articles.len(),
            stories: event.stories,
            outlets: event.outlets,
        })
    }
}

impl<'a> TurnRow<'a> {
    fn new(turn: &Turn<'a>, listing: &Listing<'a>) -> Option<Self> {
        Some(Self {
            place: listing.place_of_id(turn.article)?,
            english: turn.describe(false),
            chinese: turn.describe(true),
            sentence: clip(turn.sentence),
        })
    }
}

fn clipped(origin: Origin<'_>) -> Origin<'_> {
    Origin { id: clip(origin.id), source: origin.source.map(clip), credit: origin.credit.map(clip), ..origin }
}
