//! Which kinds of page has this site, and how is each scraped?
//!
//! A [`Profile`] is what one page shows of its kind. Profiles go into a [`Survey`], by hand or by a
//! [`Crawler`] with a budget. A [`Clusterer`] finds the survey's classes, asking [`Colours`] for pictures
//! and style sheets where they may matter. A [`SiteMap`] describes the classes, assigns new pages, and can
//! be saved and drawn. A [`Wrapper`] scrapes the pages of one class, by rules learned from a few
//! [`Example`]s or proposed from the pages alone, and a [`Scraper`] has one for every class.
//!
//! ```
//! use webmine_cluster::{Clusterer, Colours, Example, Profile, Survey, Wrapper};
//! use webmine_core::Page;
//!
//! let tea = |name: &str, price: u32| {
//!     Page::new(name, format!("<div class=tea><h1>{name}</h1><dl><dt>Price<dd>{price} yuan</dl></div>"))
//! };
//! let list = |id: &str| Page::new(id, "<ul class=teas><li class=row><a href=Longjing>Longjing</a></ul>");
//! let pages = [tea("Longjing", 80), tea("Keemun", 45), tea("Pu'er", 120), list("green"), list("black")];
//!
//! let survey = pages.iter().map(Profile::new).collect::<Result<Survey, _>>()?;
//! let clustering = Clusterer::default().cluster(&survey, &mut Colours::default());
//! assert_eq!(clustering.labels(), [0, 0, 0, 1, 1]);
//!
//! let examples = [
//!     Example::new(&pages[0]).field("price", "80 yuan"),
//!     Example::new(&pages[1]).field("price", "45 yuan"),
//! ];
//! let wrapper = Wrapper::learn(&examples, &[])?.wrapper;
//! assert_eq!(wrapper.scrape(&pages[2])?.get("price"), Some("120 yuan"));
//! assert!(!wrapper.scrape(&pages[3])?.fits);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `image` reads colour from JPEG, PNG, GIF and WebP pictures.

mod address;
mod cabsw;
mod clusterer;
mod colour;
mod crawl;
mod divide;
mod error;
mod map;
mod mark;
mod profile;
mod scraper;
mod survey;
mod wrapper;

pub use clusterer::{Clusterer, Clustering, Method};
pub use colour::{Colours, Swatch};
pub use crawl::{Crawl, Crawler, Order};
pub use error::Error;
pub use map::{Class, Role, Sample, SiteMap};
pub use profile::Profile;
pub use scraper::{Kind, Scraper};
pub use survey::Survey;
pub use webmine_crawl::{Cause, Skipped};
pub use wrapper::{Example, Learned, Problem, Record, Scraped, TableRow, Value, Wrapper};
