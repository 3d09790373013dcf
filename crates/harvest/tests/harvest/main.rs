//! Harvests of made sites, which are closures.

mod forms;
mod paging;
mod results;
mod resuming;
mod site;
mod stopping;
mod stored;
