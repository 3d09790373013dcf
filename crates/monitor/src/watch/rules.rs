//! Knowing a rule again after the configuration was edited, so that it neither repeats nor strands an alert.

use super::channel::Channel;
use super::webhook::Webhook;
use crate::config::Rule;
use crate::store::{RuleIdentity, Store, StoreError};

/// Reasons to take two rules for one, the strongest first.
const LIKENESSES: [fn(&RuleIdentity, &RuleIdentity) -> bool; 5] = [
    |a, b| a.name.is_some() && a.name == b.name,
    |a, b| follows_the_same(a, b) && a.destination == b.destination && a.key == b.key,
    |a, b| follows_the_same(a, b) && a.destination == b.destination,
    |a, b| a.key == b.key,
    |a, b| follows_the_same(a, b) && (a.name.is_none() || b.name.is_none()),
];

fn follows_the_same(a: &RuleIdentity, b: &RuleIdentity) -> bool {
    a.topic == b.topic && a.burst == b.burst
}

/// A rule's identity, still without its id.
fn identity(rule: &Rule, webhook: Option<&Webhook>) -> RuleIdentity {
    let followed: Vec<_> = [rule.topic.as_deref(), rule.subject.as_deref()].into_iter().flatten().collect();
    RuleIdentity {
        id: String::new(),
        key: rule.key(),
        name: rule.name.clone(),
        topic: Some(followed.join("\n")),
        burst: rule.burst,
        destination: Some(webhook.map(Channel::destination).unwrap_or_default()),
    }
}

/// The id in the store of each rule, given each one's webhook.
pub(super) fn identify(
    store: &Store,
    rules: &[Rule],
    webhooks: &[Option<Webhook>],
) -> Result<Vec<String>, StoreError> {
    let mut rules: Vec<_> =
        rules.iter().zip(webhooks).map(|(rule, webhook)| identity(rule, webhook.as_ref())).collect();
    store.atomically(|| {
        let known = store.rules()?;
        let mut unclaimed: Vec<_> = known.iter().collect();
        for is_like in LIKENESSES {
            for rule in rules.iter_mut().filter(|rule| rule.id.is_empty()) {
                if let Some(position) = unclaimed.iter().position(|old| is_like(rule, old)) {
                    rule.id.clone_from(&unclaimed.remove(position).id);
                }
            }
        }
        for (number, rule) in (known.len() + 1..).zip(rules.iter_mut().filter(|rule| rule.id.is_empty())) {
            rule.id = format!("rule {number}");
        }
        for rule in &rules {
            store.set_rule(rule)?;
        }
        Ok(())
    })?;
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}
