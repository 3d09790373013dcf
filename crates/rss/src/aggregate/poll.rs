//! One poll: download the feeds, judge their new entries, and remember what was seen.

use std::cmp::Reverse;

use foldhash::HashSet;
use webmine_core::{Fetch, FetchError, Url};

use super::download::Download;
use super::job::Job;
use super::judge::Outcome;
use super::state::{Comparison, FeedState};
use super::{Aggregator, Failure, Poll, State, hosts};
use crate::{Error, Feed, Format, public_name};

/// After this many polls at which its page failed, an entry is judged on what the feed says.
const MAX_PAGE_FAILURES: u8 = 2;

/// What a poll is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To get every new article.
    Collect,
    /// To rate the feeds. The limit is on entries, with or without a page, and no page is retried.
    Sample,
}

/// A feed that has changed, beside what was remembered of it.
struct ChangedFeed<'d> {
    url: &'d Url,
    download: &'d Download,
    jobs: Vec<Job<'d>>,
    comparison: Comparison,
}

/// An entry that this poll judges.
struct Task {
    /// The position of its feed in the poll.
    feed: usize,
    /// Its own position in the feed.
    entry: usize,
    may_retry: bool,
}

impl Aggregator {
    /// Judges every entry of a feed that is at hand. With no `fetch`, only on what the feed says.
    pub fn read(&self, feed: &Feed, fetch: Option<&dyn Fetch>) -> Poll {
        let named = self.outlet_of(&feed.id).map(|name| Feed { outlet: Some(name.into()), ..feed.clone() });
        let jobs = Job::all(named.as_ref().unwrap_or(feed));
        let outcomes = hosts::map(
            &jobs,
            self.connections,
            |job| if fetch.is_some() { job.url.as_ref() } else { None },
            |job| self.judge(job, None, fetch, false),
        );
        let mut poll = Poll::default();
        let mut known = FeedState::default();
        for outcome in outcomes {
            poll.add(outcome, &mut known);
        }
        poll.add_feed(feed, None, &mut known, 0);
        State::default().deliver(&mut poll.items);
        poll
    }

    /// Asks each feed, listing page or OPML file for what is new since `state`, and brings `state` up to date.
    pub fn poll(&self, fetch: &dyn Fetch, feeds: &[Url], state: &mut State) -> Poll {
        self.poll_for(Purpose::Collect, fetch, feeds, state)
    }

    pub(super) fn poll_for(
        &self,
        purpose: Purpose,
        fetch: &dyn Fetch,
        feeds: &[Url],
        state: &mut State,
    ) -> Poll {
        let mut poll = Poll::default();
        let downloads = self.download_all(fetch, feeds, state, &mut poll);

        let mut changed = Vec::new();
        let mut tasks = Vec::new();
        for (url, download) in &downloads {
            let known = state.feed_mut(url);
            let jobs = Job::all(&download.feed);
            let comparison = known.compare(&jobs);
            for entry in self.due(&jobs, &comparison, purpose) {
                let failures = known.failures.get(&comparison.fingerprints[entry].key).copied().unwrap_or(0);
                let may_retry = purpose == Purpose::Collect && failures < MAX_PAGE_FAILURES;
                tasks.push(Task { feed: changed.len(), entry, may_retry });
            }
            changed.push(ChangedFeed { url, download, jobs, comparison });
        }

        let job_of = |task: &Task| &changed[task.feed].jobs[task.entry];
        let judge = |task: &Task| {
            let issue = changed[task.feed].comparison.fingerprints[task.entry].issue;
            self.judge(job_of(task), issue, Some(fetch), task.may_retry)
        };
        let outcomes = hosts::map(&tasks, self.connections, |task| job_of(task).url.as_ref(), judge);

        let mut outcomes = tasks.iter().zip(outcomes).peekable();
        for (position, mut feed) in changed.into_iter().enumerate() {
            let known = state.feed_mut(feed.url);
            while let Some((task, outcome)) = outcomes.next_if(|(task, _)| task.feed == position) {
                feed.add_outcome(task.entry, outcome, known, &mut poll);
            }
            feed.finish(known, &mut poll);
        }
        state.deliver(&mut poll.items);
        poll
    }

    /// The feeds that have changed, those that an OPML file among `feeds` lists included.
    fn download_all(
        &self,
        fetch: &dyn Fetch,
        feeds: &[Url],
        state: &mut State,
        poll: &mut Poll,
    ) -> Vec<(Url, Download)> {
        let mut distinct = HashSet::default();
        let mut changed = Vec::new();
        let mut urls = feeds.to_vec();
        // The second round is for the feeds that lists name, which may not be lists themselves.
        for may_be_list in [true, false] {
            let new = urls.drain(..).filter(|url| distinct.insert(url.clone()));
            let requests: Vec<_> = new.map(|url| (state.feed_mut(&url).clone(), url)).collect();
            let downloads = hosts::map(
                &requests,
                self.connections,
                |(_, url)| Some(url),
                |(known, url)| self.download(fetch, url, known),
            );
            for ((_, url), download) in requests.into_iter().zip(downloads) {
                match download {
                    Ok(mut download) => {
                        poll.failures.append(&mut download.failures);
                        changed.push((url, download));
                    }
                    Err(Error::ListOfFeeds(list)) if may_be_list => urls.extend(list.follow(fetch)),
                    Err(Error::Fetch(FetchError::NotModified)) => {
                        let name = public_name(url.as_str());
                        poll.ratings.push(state.feed_mut(&url).rating(&name, Some(&url), 0));
                    }
                    Err(error) => {
                        state.feed_mut(&url).forget_validators();
                        poll.failures.push(Failure::of_feed(&url, error));
                    }
                }
            }
        }
        changed
    }

    /// The positions of the entries that this poll deals with: the newest of those that count against
    /// `max_entries`, and all the others.
    fn due(&self, jobs: &[Job<'_>], comparison: &Comparison, purpose: Purpose) -> Vec<usize> {
        let new = (0..jobs.len()).filter(|&entry| !comparison.is_done[entry]);
        let (mut limited, mut due): (Vec<_>, Vec<_>) =
            new.partition(|&entry| purpose == Purpose::Sample || self.needs_page(&jobs[entry]));
        // A sitemap lists its newest last.
        if jobs.first().is_some_and(|job| job.feed.format == Format::Sitemap) {
            limited.reverse();
        }
        limited.sort_by_key(|&entry| Reverse(jobs[entry].entry.published));
        due.extend(limited.into_iter().take(self.max_entries));
        due.sort_unstable();
        due
    }
}

impl ChangedFeed<'_> {
    fn add_outcome(&mut self, entry: usize, mut outcome: Outcome, known: &mut FeedState, poll: &mut Poll) {
        if outcome.needs_retry {
            *known.failures.entry(self.comparison.fingerprints[entry].key).or_default() += 1;
        } else {
            self.comparison.is_done[entry] = true;
        }
        if let Some(item) = &mut outcome.item {
            item.edited = self.comparison.is_edited(entry);
        }
        poll.add(outcome, known);
    }

    fn finish(self, known: &mut FeedState, poll: &mut Poll) {
        let waiting = self.comparison.is_done.iter().filter(|&&is_done| !is_done).count();
        known.update(&self.jobs, self.comparison);
        self.download.remember(known, waiting);
        poll.add_feed(&self.download.feed, Some(self.url), known, waiting);
    }
}

impl Poll {
    fn add(&mut self, outcome: Outcome, known: &mut FeedState) {
        known.judged += u64::from(!outcome.needs_retry);
        known.relevant += u64::from(outcome.is_relevant);
        self.pages_fetched += usize::from(outcome.was_fetched);
        self.items.extend(outcome.item);
        self.failures.extend(outcome.failure);
    }

    fn add_feed(&mut self, feed: &Feed, url: Option<&Url>, known: &mut FeedState, waiting: usize) {
        known.title.clone_from(&feed.title);
        self.ratings.push(known.rating(&feed.id, url, waiting));
        self.flaws.extend(feed.flaws.iter().map(|flaw| (feed.id.clone(), flaw.clone())));
    }
}
