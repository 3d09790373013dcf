//! Follows a few days of headlines, and prints each topic with its events and its warning.

use webmine::core::Time;
use webmine::opinion::{Analysis, Mention, Polarity, Profile, Tracker};
use webmine::text::Segmenter;

const NEWS: [(&str, &str, &str, Polarity); 7] = [
    ("2025-03-03", "Alder Post", "Alder library opens a reading room for children", Polarity::Positive),
    ("2025-03-04", "Coast Wire", "Children fill the new reading room at Alder library", Polarity::Positive),
    ("2025-03-06", "Coast Wire", "Ferry Petrel runs aground off Gull Point", Polarity::Negative),
    ("2025-03-06", "Alder Post", "Passengers stranded as ferry Petrel runs aground", Polarity::Negative),
    (
        "2025-03-07",
        "Harbour Radio",
        "Ferry Petrel still aground at Gull Point, leaking oil",
        Polarity::Negative,
    ),
    ("2025-03-07", "Coast Wire", "Tugs try to free ferry Petrel from Gull Point", Polarity::Neutral),
    ("2025-03-07", "Alder Post", "Marathon route announced", Polarity::Neutral),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (segmenter, mut tracker) = (Segmenter::new(), Tracker::new());
    let mut times = Vec::new();
    for (date, _, title, _) in NEWS {
        let published = Some(date.parse::<Time>()?);
        tracker.add(&Profile::new(&segmenter.segment(title, "")), published, None);
        times.push(published);
    }
    tracker.revise();
    let placements = (0..).map_while(|story| tracker.placement(story));
    let placed: Vec<_> = times
        .iter()
        .zip(placements)
        .map(|(&time, at)| (time, at.event.to_string(), at.topic.to_string()))
        .collect();

    let mut mentions = Vec::new();
    for (&(_, outlet, title, tone), (published, event, topic)) in NEWS.iter().zip(&placed) {
        let (source, published, tone) = (Some(outlet), *published, Some(tone));
        mentions.push(Mention {
            id: title,
            title,
            source,
            published,
            event,
            topic,
            tone,
            ..Mention::default()
        });
    }
    for topic in Analysis::new(&mentions).found() {
        println!(
            "{} ({} articles, heat {}, warning {:?})",
            topic.name, topic.articles, topic.heat, topic.warning.level
        );
        for event in &topic.events {
            let first = event.first.and_then(|first| first.source).unwrap_or("unknown");
            println!("  {}: {} outlets, first in {first}", event.headline, event.outlets);
        }
    }
    Ok(())
}
