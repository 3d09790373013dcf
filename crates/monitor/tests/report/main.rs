//! The report, used in headless Chromium as a reader would use it.
#![cfg(unix)]

mod browser;
mod filters;
mod reading;
mod sample;
mod search;
mod size;
mod taking_away;
#[path = "../../../checks/shared/tools.rs"]
mod tools;
