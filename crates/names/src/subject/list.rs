//! The subjects of a configuration.

use serde::{Deserialize, Serialize};
use webmine_text::fold_str;

use super::error::Error;
use super::form::Form;
use super::single::Subject;

/// The subjects that are followed, with their rivals.
///
/// With serde it is a list of tables with the keys `name`, `aliases`, `exclude`, `context` and `rivals`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Definition>", into = "Vec<Definition>")]
pub struct Subjects {
    all: Vec<Subject>,
}

impl Subjects {
    /// Checks the subjects. A rival that is no subject's name or alias is added as a subject with that one name.
    /// A subject with no rivals of its own gets those that list it, and their other rivals.
    ///
    /// # Errors
    ///
    /// If a name or phrase is blank, two subjects have one name, or a subject excludes itself or is its own rival.
    pub fn new(subjects: impl IntoIterator<Item = Subject>) -> Result<Self, Error> {
        let mut all: Vec<Subject> = subjects.into_iter().collect();
        for at in 0..all.len() {
            let mut rivals = Vec::new();
            for rival in std::mem::take(&mut all[at].rivals) {
                let named = all.iter().position(|subject| fold_str(&subject.name) == fold_str(&rival));
                let known = named.or_else(|| all.iter().position(|subject| subject.is_called(&rival)));
                if known == Some(at) {
                    return Err(Error::OwnRival { subject: all[at].name.clone() });
                }
                let name = known.map_or(rival, |known| all[known].name.clone());
                if known.is_none() {
                    all.push(Subject::new(&name));
                }
                if !rivals.contains(&name) {
                    rivals.push(name);
                }
            }
            all[at].rivals = rivals;
        }
        let listed: Vec<Vec<String>> = all
            .iter()
            .map(|subject| [std::slice::from_ref(&subject.name), &subject.rivals].concat())
            .collect();
        for subject in all.iter_mut().filter(|subject| subject.rivals.is_empty()) {
            for name in listed.iter().filter(|names| names.contains(&subject.name)).flatten() {
                if *name != subject.name && !subject.rivals.contains(name) {
                    subject.rivals.push(name.clone());
                }
            }
        }
        for (at, subject) in all.iter().enumerate() {
            subject.check()?;
            if all[..at].iter().any(|earlier| earlier.forms[0].pieces == subject.forms[0].pieces) {
                return Err(Error::Repeated { subject: subject.name.clone() });
            }
        }
        Ok(Self { all })
    }

    /// The subjects as they were given, then the rivals that were added.
    pub fn iter(&self) -> std::slice::Iter<'_, Subject> {
        self.all.iter()
    }

    /// Whether nothing is followed.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The subject of this name, or else the first with this alias.
    pub fn get(&self, name: &str) -> Option<&Subject> {
        self.iter()
            .find(|subject| subject.name == name)
            .or_else(|| self.iter().find(|subject| subject.is_called(name)))
    }
}

/// A subject as it is written down.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default, alias = "exclusions")]
    exclude: Vec<String>,
    #[serde(default)]
    context: Vec<String>,
    #[serde(default)]
    rivals: Vec<String>,
}

impl TryFrom<Vec<Definition>> for Subjects {
    type Error = Error;

    fn try_from(definitions: Vec<Definition>) -> Result<Self, Error> {
        Self::new(definitions.into_iter().map(|Definition { name, aliases, exclude, context, rivals }| {
            Subject::new(&name).aliases(aliases).exclude(exclude).context(context).rivals(rivals)
        }))
    }
}

impl From<Subjects> for Vec<Definition> {
    fn from(subjects: Subjects) -> Self {
        let written = |forms: &[Form]| forms.iter().map(|form| form.written.clone()).collect();
        let define = |subject: Subject| Definition {
            aliases: written(&subject.forms[1..]),
            exclude: written(&subject.exclusions),
            context: written(&subject.context),
            name: subject.name,
            rivals: subject.rivals,
        };
        subjects.all.into_iter().map(define).collect()
    }
}
