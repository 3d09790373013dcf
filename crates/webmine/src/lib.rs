//! Web mining for Chinese and English.

#[cfg(feature = "core")]
#[doc(inline)]
pub use webmine_core as core;
