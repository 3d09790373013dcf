//! Which site a link leads into.

use webmine_core::{Url, without_credentials};
use webmine_crawl::Address;

/// The home page of the site that a link leads into: the host's, or a `/~user/` folder's.
pub(crate) fn home_of(link: &Url) -> Url {
    let path = Address::of(link).path;
    let user = path.split('/').nth(1).filter(|first| first.starts_with('~'));
    let mut home = without_credentials(link);
    home.set_path(&user.map_or_else(|| "/".into(), |user| format!("/{user}/")));
    home.set_query(None);
    home
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_back_to_a_home_page() {
        let home = |link: &str| home_of(&link.parse().unwrap()).to_string();
        assert_eq!(home("https://me:secret@a.example/news/1?x=2"), "https://a.example/");
        assert_eq!(home("http://a.example/~li/papers/1.html"), "http://a.example/~li/");
    }
}
