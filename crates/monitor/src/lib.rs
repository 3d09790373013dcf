//! The whole job: pages, rows and feeds in; analysed articles, topics, alerts and a report out.

pub mod config;
pub mod report;
