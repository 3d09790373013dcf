//! The mistakes in a configuration that no single value shows.

use super::{Config, ConfigError, Rule, Schedule};

impl Config {
    /// Checks a configuration that was built in code.
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        self.validate().map_err(ConfigError::new)
    }

    /// The error is the first mistake, in words for the user.
    pub(super) fn validate(&self) -> Result<(), String> {
        if self.report.file_name() == self.store.file_name() {
            return Err("`report` and `store` need different file names".into());
        }
        self.validate_topics()?;
        for (number, brief) in (1..).zip(&self.briefs) {
            self.validate_brief(number, brief)?;
        }
        for (number, rule) in (1..).zip(&self.alerts) {
            self.validate_alert(number, rule)?;
        }
        Ok(())
    }

    fn validate_topics(&self) -> Result<(), String> {
        for (index, topic) in self.topics.iter().enumerate() {
            if topic.query.is_none() && topic.examples.is_empty() {
                return Err(format!("topic {:?} has neither `query` nor `examples`", topic.name));
            }
            if self.topics[..index].iter().any(|earlier| earlier.name == topic.name) {
                return Err(format!("two topics are named {:?}", topic.name));
            }
        }
        Ok(())
    }

    fn validate_brief(&self, number: usize, brief: &Schedule) -> Result<(), String> {
        if brief.webhook.is_none() && brief.to.is_empty() {
            return Err(format!("brief {number} has neither `webhook` nor `to`"));
        }
        if self.timezone.is_none() {
            return Err(format!("brief {number} needs `timezone`, to tell when it is due"));
        }
        if !brief.to.is_empty() && self.smtp.is_none() {
            return Err(format!("brief {number} is to be mailed, and there is no [smtp]"));
        }
        Ok(())
    }

    fn validate_alert(&self, number: usize, rule: &Rule) -> Result<(), String> {
        if let Some(name) = &rule.topic
            && !self.topics.iter().any(|topic| topic.name == *name)
        {
            return Err(format!("alert {number} is on topic {name:?}, which no [[topic]] defines"));
        }
        for (earlier_number, earlier) in (1..number).zip(&self.alerts) {
            if earlier.key() == rule.key() {
                return Err(format!(
                    "alerts {earlier_number} and {number} cannot be told apart: give each its own `name`"
                ));
            }
        }
        if let Some(name) = &rule.subject
            && !self.subjects.iter().any(|subject| subject.name() == name)
        {
            return Err(format!(
                "alert {number} is on subject {name:?}, which is the `name` of no [[subject]]"
            ));
        }
        if rule.quiet.is_some() && self.timezone.is_none() {
            return Err(format!("alert {number}: `quiet` needs the key `timezone`, such as \"+08:00\""));
        }
        match rule.mistake() {
            Some(mistake) => Err(format!("alert {number}: {mistake}")),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_is_named() {
        for (text, want) in [
            ("delay = 0\n\nfeed = []", "line 3: unknown field `feed`"),
            ("[[alert]]\nmin_article = 2", "line 2: unknown field `min_article`"),
            ("report = 'webmine.db'", "different file names"),
            ("feeds = [{ url = 'a', nme = 'b' }]", "unknown field `nme`"),
            ("[[alert]]\nwebhook = 'hooks.example'", "must be an http or https URL"),
            ("delay = -1", "line 1: expected a number of seconds"),
            ("[[topic]]\nname = 'a'\nquery = '(b'", "line 3"),
            ("[[topic]]\nname = 'a'", "neither `query` nor `examples`"),
            ("[[subject]]\nname = 'a'\nalias = ['b']", "line 3: unknown field `alias`"),
            ("[[subject]]\nname = 'a'\nrivals = ['A']", "is its own rival"),
            ("[[alert]]\ntopic = 'a'", "no [[topic]] defines"),
            ("[[alert]]\n[[alert]]\nmin_articles = 9", "alerts 1 and 2 cannot be told apart"),
            ("[[alert]]\nname = 'a'\n[[alert]]\nname = 'a'\nburst = true", "cannot be told apart"),
            ("[reprints]\nmin_shorter = 68", "line 2: expected a number from 0 to 1"),
            ("[[alert]]\nmin_negative_share = 40", "from 0 to 1"),
            ("[[alert]]\nsubject = 'a'", "no [[subject]]"),
            ("[[alert]]\non = ['turns']", "line 2: unknown variant `turns`"),
            ("[[alert]]\non = []", "never alerts"),
            ("[[alert]]\ngrowth = 1", "above 1"),
            ("[[alert]]\nquiet = '22:00-07:00'", "needs the key `timezone`"),
            ("[[alert]]\nquiet = '22-25'", "line 2: expected"),
        ] {
            let message = text.parse::<Config>().unwrap_err().to_string();
            assert!(message.contains(want), "{message}");
        }
    }
}
