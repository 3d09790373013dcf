//! Checks on the project as a whole, made through the facade.

#[cfg(test)]
mod conventions;
#[cfg(test)]
mod crates;
#[cfg(test)]
mod guide;
#[cfg(test)]
mod links;
#[cfg(test)]
mod pages;

/// The `rust` blocks of the reference pages and the main READMEs, named by page and line. They are compiled, not run.
#[cfg(test)]
#[allow(dead_code, unused_variables, reason = "a block may end on a value that its page explains")]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

/// The example of each crate's README, as a test. They name the crates as their own users do.
#[cfg(test)]
mod readmes {
    use webmine::{
        classify as webmine_classify, cluster as webmine_cluster, core as webmine_core,
        crawl as webmine_crawl, dedup as webmine_dedup, density as webmine_density, dom as webmine_dom,
        harvest as webmine_harvest, hmt as webmine_hmt, keywords as webmine_keywords, learn as webmine_learn,
        monitor as webmine_monitor, names as webmine_names, opinion as webmine_opinion, rss as webmine_rss,
        site as webmine_site, source as webmine_source, suffixtree as webmine_suffixtree,
        text as webmine_text, zipf as webmine_zipf,
    };

    include!(concat!(env!("OUT_DIR"), "/readmes.rs"));
}
