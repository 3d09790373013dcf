//! Where a site begins and ends.

use serde::{Deserialize, Serialize};
use webmine_core::{Url, without_credentials};

/// A host and a path, whatever the scheme and with or without `www.`. As a site's scope, the path is a folder.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Address {
    pub host: String,
    pub path: String,
}

impl Address {
    pub fn of(url: &Url) -> Self {
        let name = url.host_str().unwrap_or_default();
        let name = name.strip_prefix("www.").unwrap_or(name);
        let host = url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"));
        Self { host, path: url.path().replace("%7E", "~").replace("%7e", "~") }
    }

    /// The scope of the site with this home page: its folder. A last part without an extension is one.
    pub fn scope(home: &Url) -> Self {
        let mut scope = Self::of(home);
        let folder = scope.path.rfind('/').map_or(0, |slash| slash + 1);
        if folder < scope.path.len() && !scope.path[folder..].contains('.') {
            scope.path.push('/');
        } else {
            scope.path.truncate(folder);
        }
        scope
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.host == other.host && self.holds_path(&other.path)
    }

    pub fn holds_path(&self, path: &str) -> bool {
        path.starts_with(&self.path) || self.path.strip_suffix('/') == Some(path)
    }
}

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
    fn a_site_is_the_folder_of_its_home_page() {
        for (home, link, inside) in [
            ("http://a.example/en/index.php", "https://www.a.example/en/x/y.html", true),
            ("http://a.example/en/index.php", "http://a.example/en", true),
            ("http://a.example/en/index.php", "http://a.example/energy", false),
            ("http://a.example/~li", "http://a.example/%7Eli/cv.html", true),
            ("http://a.example/~li", "http://a.example/~lin/", false),
            ("http://a.example", "http://a.example:8080/", false),
            ("http://a.example", "http://shop.a.example/", false),
        ] {
            let scope = Address::scope(&home.parse().unwrap());
            assert_eq!(scope.contains(&Address::of(&link.parse().unwrap())), inside, "{home} {link}");
        }
    }

    #[test]
    fn links_lead_back_to_a_home_page() {
        let home = |link: &str| home_of(&link.parse().unwrap()).to_string();
        assert_eq!(home("https://me:secret@a.example/news/1?x=2"), "https://a.example/");
        assert_eq!(home("http://a.example/~li/papers/1.html"), "http://a.example/~li/");
    }
}
