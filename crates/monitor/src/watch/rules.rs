//! Knowing a rule again after the configuration was edited, so that it neither repeats nor strands an alert.

use super::channel::Channel;
use super::webhook::Webhook;
use crate::config::Rule;
use crate::store::{Fault, RuleIdentity, Store};

/// Reasons to take two rules for one, the strongest first.
const LIKENESSES: [fn(&RuleIdentity, &RuleIdentity) -> bool; 5] = [
    |a, b| a.name.is_some() && a.name == b.name,
    |a, b| is_same_subject(a, b) && a.destination == b.destination && a.key == b.key,
    |a, b| is_same_subject(a, b) && a.destination == b.destination,
    |a, b| a.key == b.key,
    |a, b| is_same_subject(a, b) && (a.name.is_none() || b.name.is_none()),
];

fn is_same_subject(a: &RuleIdentity, b: &RuleIdentity) -> bool {
    a.topic == b.topic && a.burst == b.burst
}

/// The id in the store of each rule, given each one's webhook.
pub(super) fn identify(
    store: &Store,
    rules: &[Rule],
    webhooks: &[Option<Webhook>],
) -> Result<Vec<String>, Fault> {
    let identity = |(rule, webhook): (&Rule, &Option<Webhook>)| RuleIdentity {
        id: String::new(),
        key: rule.key(),
        name: rule.name.clone(),
        topic: Some(rule.topic.iter().chain(&rule.subject).cloned().collect::<Vec<_>>().join("\n")),
        burst: rule.burst,
        destination: Some(webhook.as_ref().map(Channel::destination).unwrap_or_default()),
    };
    let mut rules: Vec<_> = rules.iter().zip(webhooks).map(identity).collect();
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
        rules.iter().try_for_each(|rule| store.set_rule(rule))
    })?;
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}
