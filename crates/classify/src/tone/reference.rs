//! Phrases such as 该公司 and "The company", which stand for the subject of the sentence before.
//!
//! Only the plain case is read, since a wrong guess gives a subject another firm's bad news.

/// What a sentence opens with when it goes on about the same firm.
const REFERENCES: &str = "该公司|该企业|该集团|该品牌|该银行|这家公司|这家企业|\
    The company|The firm|The group|The business|The bank|The carmaker|The retailer|The airline";
/// Signs that a sentence brings in another firm, which a reference after it may mean.
const OTHER_FIRMS: &str = "公司|企业|集团|银行|一家|旗下|供应商|对手|收购|入股|投资|起诉|合作|\
    compan| firm|subsidiar| unit|supplier|rival|acquir| buy|bought| stake| sue|partner";
/// What may follow a firm's name and still be part of it.
const LEGAL_FORMS: [&str; 5] = ["集团", "股份", "有限", "责任", "公司"];
/// A phrase such as "On Monday," may stand before a sentence's subject, if it is no longer than this.
const OPENING_BYTES: usize = 30;

/// The length in bytes of the reference that a sentence opens with.
pub(super) fn opening_reference(sentence: &str) -> Option<usize> {
    let reference = REFERENCES.split('|').find(|reference| sentence.starts_with(reference))?;
    let rest = &sentence[reference.len()..];
    // "The groups" is another word.
    let runs_on = reference.is_ascii() && rest.starts_with(|c: char| c.is_ascii_alphabetic());
    (!runs_on).then_some(reference.len())
}

/// Whether the name between these two parts of a sentence is the only firm that a later reference can mean.
pub(super) fn is_antecedent(before: &str, mut after: &str) -> bool {
    let before = before.trim();
    let opens = before.is_empty() || before.len() <= OPENING_BYTES && before.ends_with([',', '，']);
    for form in LEGAL_FORMS {
        after = after.strip_prefix(form).unwrap_or(after);
    }
    opens && !OTHER_FIRMS.split('|').any(|sign| after.contains(sign))
}
