//! What a brief says, in Chinese and English.

/// One language's wording. `{0}` and so on stand for values.
pub(super) struct Words {
    pub is_chinese: bool,
    pub title: &'static str,
    pub heading: &'static str,
    pub range: &'static str,
    pub totals: &'static str,
    pub before: &'static str,
    pub nothing: &'static str,
    pub undated: &'static str,
    pub turned: &'static str,
    pub new: &'static str,
    pub elsewhere: &'static str,
    pub more: &'static str,
    pub reach: &'static str,
    pub subjects: &'static str,
    pub subject_columns: [&'static str; 5],
    pub topics: &'static str,
    pub topic_columns: [&'static str; 3],
    pub brackets: &'static str,
    pub bad_for: &'static str,
    pub untitled: &'static str,
}

pub(super) const CHINESE: Words = Words {
    is_chinese: true,
    title: "舆情简报",
    heading: "{0}：{1}",
    range: "{0} 至 {1}",
    totals: "本期共 {0} 篇报道，去除转载后 {1} 篇，负面占 {2}。",
    before: "上期 {0} 篇，负面占 {1}。",
    nothing: "本期没有报道。",
    undated: "另有 {0} 篇没有日期，未计入。",
    turned: "事态变化",
    new: "新事件",
    elsewhere: "其他新事件",
    more: "另有 {0} 个事件未列出。",
    reach: "{0} 篇报道",
    subjects: "关注对象",
    subject_columns: ["对象", "报道", "负面", "正面", "声量份额"],
    topics: "关注话题",
    topic_columns: ["话题", "报道", "负面"],
    brackets: "括号内为上期。",
    bad_for: "对{0}不利",
    untitled: "（无标题）",
};

pub(super) const ENGLISH: Words = Words {
    is_chinese: false,
    title: "News brief",
    heading: "{0}: {1}",
    range: "{0} to {1}",
    totals: "Articles: {0}, or {1} without reprints; {2} negative. ",
    before: "The period before had {0}, {1} negative. ",
    nothing: "There are no articles in this period. ",
    undated: "Undated and not counted: {0}.",
    turned: "What turned",
    new: "What is new",
    elsewhere: "Also new",
    more: "Events not listed: {0}.",
    reach: "{0} articles",
    subjects: "Subjects",
    subject_columns: ["Subject", "Articles", "Negative", "Positive", "Share of voice"],
    topics: "Topics",
    topic_columns: ["Topic", "Articles", "Negative"],
    brackets: "The period before is in brackets.",
    bad_for: "Bad for {0}",
    untitled: "(untitled)",
};

/// The wording with its values put in. Braces in a value are text.
pub(super) fn say(wording: &str, values: &[&dyn std::fmt::Display]) -> String {
    let mut parts = wording.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (index, rest) in parts.filter_map(|part| part.split_once('}')) {
        if let Ok(index) = index.parse::<usize>()
            && let Some(value) = values.get(index)
        {
            text += &value.to_string();
        }
        text += rest;
    }
    text
}
