//! The one check that a result does not take the place of an input.

use std::path::Path;

use same_file::Handle;

use crate::format::Format;
use crate::{Cause, Error, Place};

/// Refuses to write to a file that is one of the inputs under any name, standard input (`-`) included, or that is
/// a page or a WARC in a folder among them.
///
/// # Errors
/// With [`Cause::IsInput`], if `output` is such a file.
pub fn check_not_input(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let output = output.as_ref();
    if !output.is_file() {
        return Ok(());
    }
    let (Ok(handle), Ok(whole_path)) = (Handle::from_path(output), output.canonicalize()) else {
        return Ok(());
    };
    let holds_pages =
        matches!(Format::of_name(&output.to_string_lossy()), Format::Html | Format::Warc | Format::Wacz);
    let is_read = |input: &Path| {
        if input == "-" {
            Handle::stdin().is_ok_and(|stdin| stdin == handle)
        } else if input.is_dir() {
            holds_pages && input.canonicalize().is_ok_and(|folder| whole_path.starts_with(folder))
        } else {
            input.is_file() && Handle::from_path(input).is_ok_and(|input| input == handle)
        }
    };
    if inputs.into_iter().any(|input| is_read(input.as_ref())) {
        return Err(Place::input(output.display()).error(Cause::IsInput));
    }
    Ok(())
}
