//! All the [stages](crate::stages) on one machine.

use std::borrow::{Borrow, Cow};
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;
use webmine_core::Article;
use webmine_suffixtree::SuffixTree;

use crate::compare::Verifier;
use crate::groups::Sets;
use crate::holders::{Key, voters, weight};
use crate::sketch::{KEY_BITS, Sketch};
use crate::tokens::Token;
use crate::{Dedup, Groups, Subject};

/// What [`Dedup::group_prepared`] needs of an article in memory: about a third of the size of its text.
#[derive(Debug, Clone, Default)]
pub struct Prepared {
    sketch: Option<Sketch>,
    text_bytes: usize,
}

/// An article that stands for itself and its identical copies.
struct Distinct {
    position: usize,
    sketch: Sketch,
}

/// What the keys' holders decided. Articles are numbered by their place in the list of distinct ones.
struct Tally {
    votes: HashMap<(u32, u32), u32>,
    boilerplate: Vec<Vec<Key>>,
}

impl Dedup {
    /// Sorts articles into reprint groups, on the current rayon pool. Neither their order nor the number of
    /// threads changes the groups. Time and memory are linear in the text.
    pub fn group<A: Borrow<Article> + Sync>(&self, articles: &[A]) -> Groups {
        let prepared = articles.par_iter().map(|article| self.prepare(article.borrow())).collect();
        let borrow = |at: usize| Ok::<_, Infallible>(Cow::Borrowed(articles[at].borrow()));
        let Ok(groups) = self.group_prepared(articles, prepared, borrow);
        groups
    }

    /// Reads an article for [`group_prepared`](Self::group_prepared), after which its text need not stay in memory.
    pub fn prepare(&self, article: &Article) -> Prepared {
        Prepared { sketch: self.sketch(article), text_bytes: article.text.len() }
    }

    /// [`group`](Self::group) for texts that are kept elsewhere, as on disk. Of `articles` only ids and times are
    /// read. `load` gives the whole article at a position, and is called only for those that may be reprints.
    ///
    /// # Errors
    /// One that `load` returned.
    ///
    /// # Panics
    /// If `prepared` is not as long as `articles`.
    pub fn group_prepared<'a, A: Borrow<Article> + Sync, E: Send>(
        &self,
        articles: &[A],
        prepared: Vec<Prepared>,
        load: impl Fn(usize) -> Result<Cow<'a, Article>, E> + Sync,
    ) -> Result<Groups, E> {
        assert_eq!(articles.len(), prepared.len(), "each article is prepared once");
        let text_bytes: Vec<usize> = prepared.iter().map(|one| one.text_bytes).collect();
        let (distinct, copies) = distinct(articles, prepared);
        let tally = self.tally(&distinct);

        let weight =
            |n: u32| weight(distinct[n as usize].sketch.keys.len(), tally.boilerplate[n as usize].len());
        let candidates = (tally.votes.into_iter())
            .filter(|&((a, b), votes)| self.is_candidate(votes, weight(a), weight(b)))
            .map(|((a, b), _)| (distinct[a as usize].position, distinct[b as usize].position))
            .collect();
        let mut boilerplate = vec![Vec::new(); articles.len()];
        for (article, keys) in distinct.into_iter().zip(tally.boilerplate) {
            boilerplate[article.position] = keys;
        }

        let mut sets = self.join_verified(candidates, &text_bytes, &boilerplate, load)?;
        for (first, copy) in copies {
            sets.join(first, copy);
            boilerplate[copy] = boilerplate[first].clone();
        }
        let mut groups = Groups::from_sets(articles, sets);
        groups.boilerplate = boilerplate;
        Ok(groups)
    }

    /// Asks the holders of every key, one range of keys at a time so that little memory is needed for it.
    fn tally(&self, distinct: &[Distinct]) -> Tally {
        let keys: usize = distinct.iter().map(|article| article.sketch.keys.len()).sum();
        let ranges = (keys >> 17).max(rayon::current_num_threads()).min(32) as u64;
        let tally =
            Mutex::new(Tally { votes: HashMap::default(), boilerplate: vec![Vec::new(); distinct.len()] });
        (0..ranges).into_par_iter().for_each(|range| {
            let [low, high] = [range, range + 1].map(|range| (range << KEY_BITS) / ranges);
            let mut held: Vec<(Key, u32)> = Vec::new();
            for (article, number) in distinct.iter().zip(0..) {
                let keys = &article.sketch.keys;
                let keys =
                    keys[keys.partition_point(|&key| key < low)..].iter().take_while(|&&key| key < high);
                held.extend(keys.map(|&key| (key, number)));
            }
            held.sort_unstable_by_key(|&(key, number)| u128::from(key) << 32 | u128::from(number));

            let numbers: Vec<u32> = held.iter().map(|&(_, number)| number).collect();
            let holder = |number: u32| &distinct[number as usize].sketch.holder;

            // Most keys of a story have the same holders, who need be asked only once.
            let mut asked = HashMap::<&[u32], (bool, u32)>::default();
            let (mut rest, mut marked) = (&numbers[..], Vec::new());
            for run in held.chunk_by(|a, b| a.0 == b.0) {
                if let Some(holders @ [_, _, ..]) = rest.split_off(..run.len()) {
                    let ask = || (self.is_boilerplate(holders.len(), |at| holder(holders[at])), 0);
                    let (boilerplate, keys) = asked.entry(holders).or_insert_with(ask);
                    *keys += 1;
                    marked.extend(boilerplate.then_some(run));
                }
            }
            let Tally { votes, boilerplate } = &mut *lock(&tally);
            marked.into_iter().flatten().for_each(|&(key, number)| boilerplate[number as usize].push(key));
            for (holders, (boilerplate, keys)) in asked {
                for (a, b) in voters(holders.len(), boilerplate, |at| holder(holders[at])) {
                    *votes.entry((holders[a], holders[b])).or_default() += keys;
                }
            }
        });
        tally.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Verifies the candidates. A pair that other pairs have linked already is skipped, which saves most of
    /// the work and cannot change the outcome.
    fn join_verified<'a, E: Send>(
        &self,
        mut pairs: Vec<(usize, usize)>,
        text_bytes: &[usize],
        boilerplate: &[Vec<Key>],
        load: impl Fn(usize) -> Result<Cow<'a, Article>, E> + Sync,
    ) -> Result<Sets, E> {
        for (longer, shorter) in &mut pairs {
            if text_bytes[*longer] < text_bytes[*shorter] {
                std::mem::swap(longer, shorter);
            }
        }
        // The longest copy goes first: its one tree then settles most of its group.
        pairs.par_sort_by_cached_key(|&pair| (Reverse(text_bytes[pair.0]), pair));
        let sets = Mutex::new(Sets::new(text_bytes.len()));
        let verify_all = |tree: &mut SuffixTree<Token>, pairs: &[(usize, usize)]| {
            // The longer article, then each of the shorter ones. The verifier may keep the tree of any.
            let loaded = vec![OnceCell::new(); 1 + pairs.len()];
            let subject = |slot: usize, at: usize| {
                let article: &Cow<'_, Article> = match loaded[slot].get() {
                    Some(article) => article,
                    None => {
                        let article = load(at)?;
                        loaded[slot].get_or_init(|| article)
                    }
                };
                Ok(Subject { article, boilerplate: &boilerplate[at] })
            };
            let mut verifier = Verifier::with_tree(*self, std::mem::take(tree));
            for (&(longer, shorter), slot) in pairs.iter().zip(1..) {
                let settled = lock(&sets).joined(longer, shorter);
                if !settled && verifier.verify(subject(slot, shorter)?, subject(0, longer)?).is_reprint() {
                    lock(&sets).join(longer, shorter);
                }
            }
            *tree = verifier.into_tree();
            Ok(())
        };
        pairs.chunk_by(|a, b| a.0 == b.0).par_bridge().try_for_each_init(SuffixTree::new, verify_all)?;
        Ok(sets.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The distinct articles in order of time, and pairs of such an article and an identical one.
fn distinct<A: Borrow<Article> + Sync>(
    articles: &[A],
    prepared: Vec<Prepared>,
) -> (Vec<Distinct>, Vec<(usize, usize)>) {
    let sketched = |(position, one): (usize, Prepared)| Some(Distinct { position, sketch: one.sketch? });
    let mut distinct: Vec<_> = prepared.into_iter().enumerate().filter_map(sketched).collect();
    let order = |article: &Distinct| articles[article.position].borrow().order();
    distinct.par_sort_unstable_by(|a, b| {
        a.sketch.holder.digest().cmp(&b.sketch.holder.digest()).then_with(|| order(a).cmp(&order(b)))
    });
    let mut copies = Vec::new();
    distinct.dedup_by(|copy, first| {
        let is_same = copy.sketch.holder.digest() == first.sketch.holder.digest();
        if is_same {
            copies.push((first.position, copy.position));
        }
        is_same
    });
    distinct.par_sort_unstable_by(|a, b| a.sketch.holder.cmp(&b.sketch.holder));
    (distinct, copies)
}

/// A panic in one worker reaches the caller through rayon, so the others need not mind it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
