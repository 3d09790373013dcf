//! Taking feeds' keys out of the ids, links and names that version 1 stored.

use foldhash::HashMap;
use rusqlite::{Connection, params};
use serde_json::Value;
use webmine_rss::{Secrets, public_name};

use super::StoreError;

/// Gives articles, alerts and feeds the names that a poll now gives them. A row that is damaged keeps its damage.
pub(super) fn hide_secrets(db: &Connection) -> Result<(), StoreError> {
    for feed in select_texts(db, "SELECT name FROM feeds")? {
        db.execute("UPDATE OR REPLACE feeds SET name = ? WHERE name = ?", [&public_name(&feed), &feed])?;
    }
    let renamed = hide_in_articles(db)?;
    if !renamed.is_empty() {
        rename_in_alerts(db, &renamed)?;
    }
    Ok(())
}

fn select_texts(db: &Connection, sql: &str) -> rusqlite::Result<Vec<String>> {
    db.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

/// Returns the new form of each id and link that has changed.
fn hide_in_articles(db: &Connection) -> Result<HashMap<String, String>, StoreError> {
    let mut select = db.prepare("SELECT number, feed FROM articles")?;
    let articles: Vec<(i64, String)> =
        select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut renamed = HashMap::default();
    for (number, feed) in articles {
        if public_name(&feed) != feed {
            hide_in_article(db, number, &feed, &mut renamed)?;
        }
    }
    Ok(renamed)
}

fn rename_in_alerts(db: &Connection, renamed: &HashMap<String, String>) -> Result<(), StoreError> {
    for id in select_texts(db, "SELECT id FROM outbox")? {
        let body: String = db.query_row("SELECT body FROM outbox WHERE id = ?", [&id], |row| row.get(0))?;
        if let Ok(mut alert) = serde_json::from_str(&body) {
            rename(&mut alert, renamed);
            db.execute("UPDATE outbox SET body = ? WHERE id = ?", [alert.to_string(), id])?;
        }
    }
    Ok(())
}

fn hide_in_article(
    db: &Connection,
    number: i64,
    feed: &str,
    renamed: &mut HashMap<String, String>,
) -> Result<(), StoreError> {
    let (name, secrets) = (public_name(feed), Secrets::of(feed));
    let mut select = db.prepare_cached("SELECT id, article, notes, text FROM articles WHERE number = ?")?;
    let [id, json, notes, text]: [String; 4] =
        select.query_row([number], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?]))?;
    let mut new_id = match id.strip_prefix(feed).and_then(|rest| rest.strip_prefix('#')) {
        Some(entry) => format!("{name}#{}", secrets.hide_in_link(entry)),
        None => secrets.hide_in_link(&id),
    };
    if new_id != id && db.prepare_cached("SELECT 1 FROM articles WHERE id = ?")?.exists([&new_id])? {
        new_id = format!("{new_id}#{number}");
    }
    let mut article: Value = serde_json::from_str(&json).unwrap_or_default();
    if let Some(url) = article["url"].as_str() {
        let hidden = secrets.hide_in_link(url);
        if hidden != url {
            renamed.insert(url.to_owned(), hidden);
        }
    }
    if new_id != id {
        renamed.insert(id, new_id.clone());
    }
    rename(&mut article, renamed);
    let json = if article.is_object() { article.to_string() } else { json };
    db.prepare_cached(
        "UPDATE articles SET id = ?, feed = ?, article = ?, notes = ?, text = ? WHERE number = ?",
    )?
    .execute(params![new_id, name, json, secrets.hide(notes), secrets.hide(text), number])?;
    Ok(())
}

fn rename(value: &mut Value, renamed: &HashMap<String, String>) {
    match value {
        Value::String(text) => {
            if let Some(new) = renamed.get(text) {
                text.clone_from(new);
            }
        }
        Value::Array(items) => {
            for item in items {
                rename(item, renamed);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                rename(field, renamed);
            }
        }
        _ => {}
    }
}
