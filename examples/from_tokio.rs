//! Using the pipeline from async code. Its work is all CPU, so it runs on tokio's blocking threads.

use std::sync::Arc;

use tokio::task::{JoinSet, spawn_blocking};
use webmine::core::Page;
use webmine::monitor::{Config, Pipeline};

/// Stands for your own async client.
async fn download(id: &str) -> Page {
    let story = "The Port Alder ferry ran aground in fog on Friday, and all forty passengers were taken off.";
    Page::new(id, format!("<title>Ferry runs aground</title><article><p>{story}<p>Nobody was hurt."))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let pipeline = Arc::new(Pipeline::new(Config::default())?);
    let mut tasks = JoinSet::new();
    for id in ["post", "wire"] {
        let (page, pipeline) = (download(id).await, Arc::clone(&pipeline));
        tasks.spawn_blocking(move || {
            pipeline.extractor().extract(&page).map(|found| pipeline.annotate(found.article))
        });
    }
    let records = tasks.join_all().await.into_iter().collect::<Result<_, _>>()?;
    let results = spawn_blocking(move || pipeline.collate(records)).await?;
    println!("{} articles, {} story", results.articles().len(), results.stories());
    Ok(())
}
