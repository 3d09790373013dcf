/// Why a tree, a model or an observation was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A size does not match the tree or the model.
    #[error("{what}: expected {expected}, found {found}")]
    Shape { what: &'static str, expected: usize, found: usize },
    /// A node or a state is named that does not exist.
    #[error("there is no {what} {index}: there are {len}")]
    OutOfRange { what: &'static str, index: usize, len: usize },
    /// Following parents from this node never reaches a root.
    #[error("node {node} is on or below a cycle")]
    Cycle { node: usize },
    /// A number is negative, infinite or NaN.
    #[error("{what}, row {row}: {value} is not a finite, non-negative number")]
    Value { what: &'static str, row: usize, value: f64 },
    /// Probabilities do not add up to 1.
    #[error("{what}, row {row}: sums to {sum}, not 1")]
    Sum { what: &'static str, row: usize, sum: f64 },
    /// The model gives the observations no probability at all.
    #[error("no states explain the observations at and below node {node}")]
    Impossible { node: usize },
}

pub(crate) fn check_size(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Shape { what, expected, found }) }
}

pub(crate) fn check_index(what: &'static str, index: usize, len: usize) -> Result<(), Error> {
    if index < len { Ok(()) } else { Err(Error::OutOfRange { what, index, len }) }
}

/// Checks a matrix that is stored row by row.
#[inline(always)]
pub(crate) fn check_values(what: &'static str, values: &[f64], width: usize) -> Result<(), Error> {
    let valid = |value: f64| (0.0..=f64::MAX).contains(&value);
    // Without an early exit the scan is vectorised; only a failure pays for the search.
    if values.iter().fold(true, |all, &value| all & valid(value)) {
        return Ok(());
    }
    let at = values.iter().take_while(|&&value| valid(value)).count();
    Err(Error::Value { what, row: at / width, value: values[at] })
}
