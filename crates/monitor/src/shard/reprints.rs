//! The stages that find pairs of reprints, made of [`webmine_dedup::stages`].

use std::collections::BTreeMap;
use std::io::{BufRead, Write};

use webmine_core::{Article, Time};
use webmine_dedup::Subject;
use webmine_dedup::stages::{Verifier, weight};

use super::Counts;
use super::lines::{
    ALL, Name, Number, Outbox, Packed, Side, Tally, ToDecide, ToDistinct, ToFinish, ToGather, ToJoin,
    ToOffer, ToVerify, Words, by_key, incomplete,
};
use crate::Error;
use crate::repeats::{Entry, Seen};

/// How many votes and boilerplate keys a task of [`decide`] adds up before it prints them.
const TALLY_ENTRIES: usize = 1 << 21;

/// Numbers the ids that repeat, finds the entries that several feeds bring, and lets the earliest of identical articles stand for the others.
pub fn distinct(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
    by_key(input, |_, values| {
        let (mut names, mut copies) = (Vec::new(), Vec::new());
        for value in values {
            match value {
                ToDistinct::Name(Packed(name)) => names.push(name),
                ToDistinct::Sketch(Packed(copy)) => copies.push(copy),
            }
        }
        claim_ids(names, &mut out)?;
        // Copies of one time differ in nothing that a later stage reads, so ids need not break the tie.
        let first = copies
            .iter()
            .min_by_key(|(number, time, ..)| (time.is_none(), time.map(Time::latest_timestamp), number));
        let Some((first, _, sketch, settings)) = first else { return Ok(()) };
        if copies.len() > 1 {
            copies
                .iter()
                .try_for_each(|(copy, ..)| out.send("offer", copy, &ToOffer::SameAs(Packed(*first))))?;
        }
        let holder: ToDecide = Packed((*first, sketch.holder, *settings));
        sketch.keys.iter().try_for_each(|key| out.send("decide", key, &holder))
    })?;
    out.close()
}

fn claim_ids(
    mut names: Vec<(Name, Option<(Entry, Counts)>)>,
    out: &mut Outbox<impl Write>,
) -> Result<(), Error> {
    names.sort_unstable_by_key(|(name, _)| name.number);
    let mut seen = Seen::default();
    for (mut name, entry) in names {
        let (entry, counts) = entry.unzip();
        let id = seen.admit(&name.id, entry);
        out.send("finish", name.number, &ToFinish::Id(id.clone()))?;
        match (&id, counts) {
            (None, _) => out.send("join", ALL, &ToJoin::Repeat(Packed(name.number)))?,
            (Some(_), Some(counts)) => out.send("join", ALL, &ToJoin::Counts(Box::new(counts)))?,
            (Some(_), None) => {}
        }
        if let Some(id) = id.filter(|id| *id != name.id) {
            out.send("gather", name.number, &ToGather::Id(id.clone()))?;
            name.id = id;
        }
        out.send("offer", name.number, &ToOffer::Name(Packed(name)))?;
    }
    Ok(())
}

/// Asks the holders of each key whether it is boilerplate, and which pairs it speaks for.
pub fn decide(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
    let mut print = |tallies: BTreeMap<Number, Tally>| {
        tallies
            .into_iter()
            .try_for_each(|(number, tally)| out.send("offer", number, &ToOffer::Tally(Packed(tally))))
    };
    let (mut tallies, mut entries) = (BTreeMap::<Number, Tally>::new(), 0);
    by_key(input, |key, values: Vec<ToDecide>| {
        let (numbers, holders): (Vec<_>, Vec<_>) = values.iter().map(|Packed(held)| (held.0, held.1)).unzip();
        let Some(Packed((.., settings))) = values.first() else { return Ok(()) };
        let decision = settings.dedup().decide(&holders);
        if decision.boilerplate {
            let key = key.parse().map_err(|_| Error::Lines(format!("has {key:?} for a key of `decide`")))?;
            numbers.iter().for_each(|&number| tallies.entry(number).or_default().boilerplate.push(key));
            entries += numbers.len();
        }
        entries += decision.votes.len();
        for (earlier, later) in decision.votes {
            *tallies.entry(numbers[earlier]).or_default().votes.entry(numbers[later]).or_default() += 1;
        }
        if entries >= TALLY_ENTRIES {
            entries = 0;
            print(std::mem::take(&mut tallies))?;
        }
        Ok(())
    })?;
    print(tallies)?;
    out.close()
}

/// Adds up each article's votes, and sends its text to the later articles that have enough of them.
pub fn offer(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
    by_key(input, |key, values| {
        let (mut name, mut words, mut same_as) = (None, None, None);
        let (mut boilerplate, mut votes) = (Vec::new(), BTreeMap::<Number, u32>::new());
        for value in values {
            match value {
                ToOffer::Name(Packed(given)) => name = Some(given),
                ToOffer::Words(given, keys, settings) => words = Some((given, keys, settings)),
                ToOffer::SameAs(Packed(first)) => same_as = Some(first),
                ToOffer::Tally(Packed(tally)) => {
                    boilerplate.extend(tally.boilerplate);
                    tally
                        .votes
                        .into_iter()
                        .for_each(|(later, count)| *votes.entry(later).or_default() += count);
                }
            }
        }
        let name: Name = name.ok_or_else(|| incomplete(key))?;
        if let Some(first) = same_as {
            link(&name, vec![first], &mut out)?;
        }
        let stands = same_as.is_none_or(|first| first == name.number);
        let Some((words, keys, settings)) = words.filter(|_| stands) else { return Ok(()) };
        boilerplate.sort_unstable();
        let side = Side { name, weight: weight(keys, boilerplate.len()), boilerplate, settings };
        // The other's weight is not known here. It can only ask for more votes than a weight of 0 does.
        votes.retain(|_, votes| settings.dedup().is_candidate(*votes, side.weight, 0));
        let pairs = votes.into_iter().map(|(later, votes)| (later, Some(votes)));
        pairs.chain([(side.name.number, None)]).try_for_each(|(to, votes)| {
            out.send::<ToVerify<_, _>>("verify", to, &(votes, Packed(&side), &words))
        })
    })?;
    out.close()
}

/// Compares each article with those that were offered to it.
pub fn verify(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
    by_key(input, |key, values: Vec<ToVerify>| {
        let sides: Vec<_> = (values.into_iter())
            .map(|(votes, Packed(side), Words { title, text })| {
                (votes, Article { title, text, ..side.name.clone().article() }, side)
            })
            .collect();
        let (_, article, own) =
            sides.iter().find(|(votes, ..)| votes.is_none()).ok_or_else(|| incomplete(key))?;
        let dedup = own.settings.dedup();
        let subject = Subject { article, boilerplate: &own.boilerplate };
        let (mut verifier, mut reprints) = (Verifier::new(dedup), Vec::new());
        for (votes, article, other) in &sides {
            if votes.is_some_and(|votes| dedup.is_candidate(votes, other.weight, own.weight))
                && verifier.verify(Subject { article, boilerplate: &other.boilerplate }, subject).is_reprint()
            {
                link(&other.name, Vec::new(), &mut out)?;
                reprints.push(other.name.number);
            }
        }
        if reprints.is_empty() { Ok(()) } else { link(&own.name, reprints, &mut out) }
    })?;
    out.close()
}

fn link(name: &Name, others: Vec<Number>, out: &mut Outbox<impl Write>) -> Result<(), Error> {
    out.send("join", ALL, &ToJoin::Link(Packed((name.clone(), others))))
}
