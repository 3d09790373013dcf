//! One grave fact, and how it is put in words.

use serde::{Deserialize, Serialize};

/// A rounded figure, such as "nearly 20" or "3.2万", may be off by this factor.
const ROUNDING: f64 = 1.2;
/// The levels of hazard warnings, from 1, in Chinese and in English.
pub(super) const COLOURS: [(&str, &str); 4] =
    [("蓝色", "blue"), ("黄色", "yellow"), ("橙色", "orange"), ("红色", "red")];

/// Something grave that an article states.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    /// What happened.
    pub kind: FactKind,
    /// How many people or recalled units, the magnitude, or a hazard warning's level from 1 (blue) to 4 (red).
    pub amount: Option<f64>,
    /// Whether the amount is given as a rough one.
    pub approximate: bool,
    /// Who took the official step, if the sentence says.
    pub by: Option<Authority>,
    /// The Chinese name of the place that the article is set in, if its title tells.
    pub place: Option<String>,
    /// Where the article first states it.
    pub prominence: Prominence,
    /// The sentence that states it, as written.
    pub sentence: String,
}

/// The kinds of fact, gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FactKind {
    /// People died.
    Deaths,
    /// People are missing or trapped.
    Missing,
    /// People were injured or poisoned.
    Injured,
    /// An earthquake has a magnitude.
    Magnitude,
    /// A weather or hazard warning of some colour was issued.
    HazardWarning,
    /// A court convicted or sentenced someone.
    Verdict,
    /// Someone was charged with a crime.
    Charge,
    /// Someone was arrested or detained.
    Arrest,
    /// An authority is investigating.
    Probe,
    /// A product is recalled.
    Recall,
    /// Someone is sued.
    Lawsuit,
    /// Something is banned, suspended or taken off sale by order.
    Ban,
    /// A fine or another penalty was imposed.
    Penalty,
    /// An authority reprimanded, summoned or dismissed someone.
    Censure,
    /// A bankruptcy or a default.
    Insolvency,
    /// An explosion.
    Explosion,
    /// A vessel sank or capsized.
    Sinking,
    /// A structure or a slope gave way.
    Collapse,
    /// A fire.
    Fire,
    /// A crash, leak, flood or other accident.
    Accident,
    /// Data was stolen or leaked.
    Breach,
    /// Fraud, a scandal, a defect or complaints are alleged.
    Accusation,
    /// A service broke down.
    Outage,
    /// Jobs are cut, or workers strike or go unpaid.
    Layoffs,
}

impl FactKind {
    /// Its name in Chinese or in English.
    pub fn name(self, chinese: bool) -> &'static str {
        let (zh, en) = match self {
            Self::Deaths => ("有人死亡", "loss of life"),
            Self::Missing => ("有人失联或被困", "people missing"),
            Self::Injured => ("有人受伤", "people injured"),
            Self::Magnitude => ("地震", "earthquake"),
            Self::HazardWarning => ("灾害预警", "hazard warning"),
            Self::Verdict => ("判决", "verdict"),
            Self::Charge => ("刑事指控", "criminal charge"),
            Self::Arrest => ("拘捕", "arrest"),
            Self::Probe => ("调查", "investigation"),
            Self::Recall => ("召回", "recall"),
            Self::Lawsuit => ("诉讼", "lawsuit"),
            Self::Ban => ("禁令或停业", "ban or suspension"),
            Self::Penalty => ("处罚", "penalty"),
            Self::Censure => ("官方问责", "official censure"),
            Self::Insolvency => ("破产或违约", "bankruptcy or default"),
            Self::Explosion => ("爆炸", "explosion"),
            Self::Sinking => ("沉船", "sinking"),
            Self::Collapse => ("坍塌", "collapse"),
            Self::Fire => ("火灾", "fire"),
            Self::Accident => ("事故", "accident"),
            Self::Breach => ("数据泄露", "data breach"),
            Self::Accusation => ("指控或投诉", "accusation"),
            Self::Outage => ("故障", "outage"),
            Self::Layoffs => ("裁员或劳资纠纷", "layoffs or a labour dispute"),
        };
        if chinese { zh } else { en }
    }

    /// Whether its amount is a number of people.
    pub(crate) fn is_toll(self) -> bool {
        matches!(self, Self::Deaths | Self::Missing | Self::Injured)
    }

    /// Whether it is a step that an authority, a court or a maker takes.
    pub(crate) fn is_official(self) -> bool {
        (Self::Verdict..=Self::Censure).contains(&self)
    }

    /// Whether it is a disaster or an accident, or the harm that one did.
    pub(crate) fn is_physical(self) -> bool {
        self <= Self::Magnitude || (Self::Explosion..=Self::Accident).contains(&self)
    }
}

/// Kinds of authority. Two probes by different ones are two facts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Authority {
    /// The police.
    Police,
    /// Prosecutors, or a justice department.
    Prosecutors,
    /// A regulator that is not named further.
    Regulator,
    /// A securities regulator or a stock exchange.
    Securities,
    /// A banking or insurance regulator.
    Banking,
    /// A market, competition, food or drug regulator.
    Market,
    /// An internet, telecoms or data regulator.
    Internet,
    /// A transport safety regulator.
    Transport,
    /// An environmental regulator.
    Environment,
    /// A tax office.
    Tax,
    /// A discipline inspection or anti-corruption body.
    Discipline,
}

/// Where in an article something stands, most prominent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    /// In the title.
    Title,
    /// In the first few sentences.
    Lead,
    /// Further down.
    Body,
}

impl Fact {
    /// Whether the same authority acts in both, as far as they say.
    pub(super) fn shares_authority_with(&self, other: &Self) -> bool {
        let may_be = |vague, named| {
            vague == Authority::Regulator && !matches!(named, Authority::Police | Authority::Prosecutors)
        };
        self.by
            .zip(other.by)
            .is_none_or(|(ours, theirs)| ours == theirs || may_be(ours, theirs) || may_be(theirs, ours))
    }

    /// The more exact of two statements' authorities.
    pub(super) fn authority_with(&self, other: &Self) -> Option<Authority> {
        self.by.filter(|&by| by != Authority::Regulator).or(other.by).or(self.by)
    }

    /// Whether its amount is clearly the higher. A toll with no figure is at least 1.
    pub(crate) fn exceeds(&self, other: &Self) -> bool {
        let is_rounded = self.approximate || other.approximate || self.kind == FactKind::Recall;
        let slack = if is_rounded { ROUNDING } else { 1.0 };
        match (self.amount, other.amount) {
            (Some(ours), Some(theirs)) => ours > theirs * slack,
            (Some(ours), None) => self.kind.is_toll() && ours > 1.0,
            (None, _) => false,
        }
    }

    /// A few words for it, in Chinese or in English: `19人死亡`, `19 dead`.
    pub fn describe(&self, chinese: bool) -> String {
        let Some(amount) = self.amount else { return self.kind.name(chinese).to_owned() };
        let (about_zh, about_en) = if self.approximate { ("约", "about ") } else { ("", "") };
        let (zh, en) = match self.kind {
            FactKind::Deaths => (format!("{about_zh}{amount}人死亡"), format!("{about_en}{amount} dead")),
            FactKind::Missing => {
                (format!("{about_zh}{amount}人失联或被困"), format!("{about_en}{amount} missing or trapped"))
            }
            FactKind::Injured => (format!("{about_zh}{amount}人受伤"), format!("{about_en}{amount} injured")),
            FactKind::Recall => {
                (format!("召回{about_zh}{amount}件"), format!("recall of {about_en}{amount}"))
            }
            FactKind::Magnitude => (format!("{amount:.1}级地震"), format!("magnitude {amount:.1}")),
            FactKind::HazardWarning => {
                let (zh, en) = COLOURS[(amount as usize).clamp(1, COLOURS.len()) - 1];
                (format!("{zh}预警"), format!("{en} warning"))
            }
            kind => return kind.name(chinese).to_owned(),
        };
        if chinese { zh } else { en }
    }
}
