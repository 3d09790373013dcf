//! The stages that find pairs of reprints, made of [`webmine_dedup::stages`].

use std::collections::BTreeMap;
use std::io::{BufRead, Write};

use webmine_core::{Article, Time};
use webmine_dedup::Subject;
use webmine_dedup::stages::{Verifier, weight};

use super::lines::{ALL, Packed, Printer, by_key, incomplete};
use super::messages::{
    Claim, Link, Name, Number, Posting, Side, Sketched, Tally, Text, ToDecide, ToDistinct, ToFinish,
    ToGather, ToJoin, ToOffer, ToVerify, Words,
};
use crate::Error;
use crate::repeats::Seen;

/// How many votes and boilerplate keys a task of [`decide`] adds up before it prints them.
const TALLY_ENTRIES: usize = 1 << 21;

/// Numbers the ids that repeat, finds the entries that several feeds bring, and lets the earliest of identical
/// articles stand for the others.
///
/// # Errors
/// As [every stage](super#errors).
pub fn distinct(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    by_key(input, |_, values| {
        let mut claims = Vec::new();
        let mut copies = Vec::new();
        for value in values {
            match value {
                ToDistinct::Claim(Packed(claim)) => claims.push(claim),
                ToDistinct::Sketch(Packed(copy)) => copies.push(copy),
            }
        }
        settle_claims(claims, &mut out)?;
        send_first_copy(&copies, &mut out)
    })?;
    out.close()
}

fn settle_claims(mut claims: Vec<Claim>, out: &mut Printer<impl Write>) -> Result<(), Error> {
    claims.sort_unstable_by_key(|claim| claim.name.number);
    let mut seen = Seen::default();
    for Claim { mut name, entry, counts } in claims {
        let admitted = seen.admit(&name.id, entry);
        out.send("finish", name.number, &ToFinish::Id(admitted.clone()))?;
        if let Some(id) = admitted {
            if let Some(counts) = counts {
                out.send("join", ALL, &ToJoin::Counts(Box::new(counts)))?;
            }
            if id != name.id {
                out.send("gather", name.number, &ToGather::Id(id.clone()))?;
                name.id = id;
            }
        } else {
            out.send("join", ALL, &ToJoin::Repeat(Packed(name.number)))?;
        }
        out.send("offer", name.number, &ToOffer::Name(Packed(name)))?;
    }
    Ok(())
}

/// Of identical articles, only the earliest is compared with others.
fn send_first_copy(copies: &[Sketched], out: &mut Printer<impl Write>) -> Result<(), Error> {
    // Copies of one time differ in nothing that a later stage reads, so ids need not break the tie.
    let order = |copy: &&Sketched| {
        (copy.published.is_none(), copy.published.map(Time::latest_timestamp), copy.number)
    };
    let Some(first) = copies.iter().min_by_key(order) else { return Ok(()) };
    if copies.len() > 1 {
        for copy in copies {
            out.send("offer", copy.number, &ToOffer::SameAs(Packed(first.number)))?;
        }
    }
    let posting: ToDecide =
        Packed(Posting { number: first.number, holder: first.sketch.holder, settings: first.settings });
    for key in &first.sketch.keys {
        out.send("decide", key, &posting)?;
    }
    Ok(())
}

/// Decides, from the articles that have a key, whether it is boilerplate and which pairs it votes for.
///
/// # Errors
/// As [every stage](super#errors).
pub fn decide(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    let mut tallies = Tallies::default();
    by_key(input, |key, values: Vec<ToDecide>| {
        let postings: Vec<_> = values.into_iter().map(|Packed(posting)| posting).collect();
        tallies.add(key, &postings)?;
        if tallies.entries >= TALLY_ENTRIES {
            std::mem::take(&mut tallies).print(&mut out)?;
        }
        Ok(())
    })?;
    tallies.print(&mut out)?;
    out.close()
}

/// What a task of [`decide`] has found and not yet printed.
#[derive(Default)]
struct Tallies {
    by_article: BTreeMap<Number, Tally>,
    entries: usize,
}

impl Tallies {
    fn add(&mut self, key: &str, postings: &[Posting]) -> Result<(), Error> {
        let Some(first) = postings.first() else { return Ok(()) };
        let articles: Vec<_> = postings.iter().map(|posting| posting.holder).collect();
        let decision = first.settings.dedup().decide(&articles);
        if decision.boilerplate {
            let key = key.parse().map_err(|_| Error::Lines(format!("has {key:?} for a key of `decide`")))?;
            for posting in postings {
                self.by_article.entry(posting.number).or_default().boilerplate.push(key);
                self.entries += 1;
            }
        }
        for (earlier, later) in decision.votes {
            let tally = self.by_article.entry(postings[earlier].number).or_default();
            *tally.votes.entry(postings[later].number).or_default() += 1;
            self.entries += 1;
        }
        Ok(())
    }

    fn print(self, out: &mut Printer<impl Write>) -> Result<(), Error> {
        for (number, tally) in self.by_article {
            out.send("offer", number, &ToOffer::Tally(Packed(tally)))?;
        }
        Ok(())
    }
}

/// Adds up each article's votes, and sends its text to the later articles that have enough of them.
///
/// # Errors
/// As [every stage](super#errors).
pub fn offer(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    by_key(input, |key, values| {
        let (mut name, mut text, mut same_as) = (None, None, None);
        let mut tally = Tally::default();
        for value in values {
            match value {
                ToOffer::Name(Packed(given)) => name = Some(given),
                ToOffer::Text(given) => text = Some(given),
                ToOffer::SameAs(Packed(first)) => same_as = Some(first),
                ToOffer::Tally(Packed(part)) => tally.merge(part),
            }
        }
        let name: Name = name.ok_or_else(|| incomplete(key))?;
        if let Some(first) = same_as {
            link(&name, vec![first], &mut out)?;
            if first != name.number {
                return Ok(());
            }
        }
        match text {
            Some(text) => offer_text(name, &text, tally, &mut out),
            None => Ok(()),
        }
    })?;
    out.close()
}

fn offer_text(name: Name, text: &Text, tally: Tally, out: &mut Printer<impl Write>) -> Result<(), Error> {
    let Tally { mut boilerplate, votes } = tally;
    boilerplate.sort_unstable();
    let side =
        Side { name, weight: weight(text.keys, boilerplate.len()), boilerplate, settings: text.settings };
    let message = |votes| ToVerify { votes, side: Packed(&side), words: &text.words };
    for (later, votes) in votes {
        // The other's weight is not known here. It can only ask for more votes than a weight of 0 does.
        if text.settings.dedup().is_candidate(votes, side.weight, 0) {
            out.send("verify", later, &message(Some(votes)))?;
        }
    }
    out.send("verify", side.name.number, &message(None))
}

/// One side of a pair, as [`verify`] compares it.
struct Offered {
    votes: Option<u32>,
    side: Side,
    article: Article,
}

impl Offered {
    fn new(ToVerify { votes, side: Packed(side), words: Words { title, text } }: ToVerify) -> Self {
        Self { votes, article: Article { title, text, ..side.name.clone().article() }, side }
    }

    fn subject(&self) -> Subject<'_> {
        Subject { article: &self.article, boilerplate: &self.side.boilerplate }
    }
}

/// Compares each article with those that were offered to it.
///
/// # Errors
/// As [every stage](super#errors).
pub fn verify(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    by_key(input, |key, values: Vec<ToVerify>| {
        let all: Vec<_> = values.into_iter().map(Offered::new).collect();
        let own = all.iter().find(|offered| offered.votes.is_none()).ok_or_else(|| incomplete(key))?;
        let dedup = own.side.settings.dedup();
        let mut verifier = Verifier::new(dedup);
        let mut originals = Vec::new();
        for earlier in &all {
            if let Some(votes) = earlier.votes
                && dedup.is_candidate(votes, earlier.side.weight, own.side.weight)
                && verifier.verify(earlier.subject(), own.subject()).is_reprint()
            {
                link(&earlier.side.name, Vec::new(), &mut out)?;
                originals.push(earlier.side.name.number);
            }
        }
        if !originals.is_empty() {
            link(&own.side.name, originals, &mut out)?;
        }
        Ok(())
    })?;
    out.close()
}

fn link(name: &Name, others: Vec<Number>, out: &mut Printer<impl Write>) -> Result<(), Error> {
    out.send("join", ALL, &ToJoin::Link(Packed(Link { name: name.clone(), others })))
}
