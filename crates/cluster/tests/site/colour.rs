use webmine_cluster::Clusterer;

use crate::{Site, links};

const SECTIONS: [(&str, [u8; 3]); 3] =
    [("news", [20, 60, 200]), ("sport", [210, 20, 20]), ("music", [245, 150, 20])];

/// Three sections on one template, with names that say nothing; `paint` is all that differs.
fn portal(mut paint: impl FnMut(&mut Site, usize, usize) -> String) -> Site {
    let mut site = Site::default();
    let path = |section: usize, page: usize| format!("/{}.html", page * 3 + section);
    let doors = "<table class=doors><tr><td><a href=/0.html>A</a><td><b><a href=/1.html>B</a></b><td><i><a href=/2.html>C</a></i></table>";
    site.page("/", "home", doors.into());
    for (section, (name, _)) in SECTIONS.iter().enumerate() {
        for page in 0..8 {
            let (paint, more) =
                (paint(&mut site, section, page), links((0..8).map(|page| path(section, page))));
            let html = format!(
                "<div class=story>{paint}<h1 class=top>Today</h1><p class=text>Words.<ul class=more>{more}</ul></div>"
            );
            site.page(&path(section, page), name, html);
        }
    }
    site
}

fn separates(site: &Site, clusterer: Clusterer) {
    assert_eq!(site.agreement(&clusterer).f_measure(), 1.0);
    assert_eq!(site.agreement(&clusterer.colour(false)).clusters(), 2);
}

#[test]
fn style_sheets_separate_sections() {
    let css = |section: usize| {
        let [r, g, b] = SECTIONS[section].1;
        format!("a {{ color: #0a0 }} p {{ color: #0a0 }} .top {{ background: rgb({r}, {g}, {b}) }}")
    };
    separates(&portal(|_, section, _| format!("<style>{}</style>", css(section))), Clusterer::default());
    let linked = portal(|site, section, _| {
        site.files.insert(format!("/{section}/site.css"), css(section).into());
        format!("<link rel=stylesheet href=/{section}/site.css>")
    });
    separates(&linked, Clusterer::default());
}

#[cfg(feature = "image")]
mod pictures {
    use image::{ImageFormat, Rgb, RgbImage};
    use webmine_cluster::{Cause, Colours, Method, SiteMap};

    use super::*;

    fn encode(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    /// Each section has banners in all four formats.
    fn banners() -> Site {
        portal(|site, section, page| {
            let format = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP][page % 4];
            let path = format!("/{section}-{}.img", page % 4);
            site.files.insert(
                path.clone(),
                encode(&RgbImage::from_pixel(60, 24, Rgb(SECTIONS[section].1)), format),
            );
            format!("<img src={path}>")
        })
    }

    #[test]
    fn banners_separate_sections_and_each_is_read_once() {
        for method in [Method::Marks, Method::Cabsw] {
            let site = banners();
            separates(&site, Clusterer::default().method(method));
            assert_eq!(site.asked.lock().unwrap().len(), 12, "{method}");
        }
    }

    #[test]
    fn the_map_has_palettes_and_assigns_by_colour() {
        let site = banners();
        for method in [Method::Marks, Method::Cabsw] {
            let (survey, mut colours) = (site.survey(), Colours::new(&site));
            let clustering = Clusterer::default().method(method).cluster(&survey, &mut colours);
            let map = SiteMap::new(&clustering, &mut colours);
            for ((path, _), &class) in site.pages.iter().zip(clustering.labels()) {
                assert_eq!(map.assign(&site.profile(path), &mut colours), Some(class), "{method} {path}");
            }
            assert!(map.classes()[0].palette[0].colour.starts_with("#143"), "{:?}", map.classes()[0].palette);
        }
    }

    #[test]
    fn photographs_split_nothing_and_few_are_read() {
        let site = portal(|site, section, page| {
            let pixel = |x: u32, y: u32| {
                Rgb([(x * 4 + page as u32 * 30) as u8, (y * 10) as u8, (section as u32 * 90 + x * y) as u8])
            };
            let path = format!("/{section}-{page}.png");
            site.files.insert(path.clone(), encode(&RgbImage::from_fn(60, 24, pixel), ImageFormat::Png));
            format!("<img src={path}>")
        });
        assert_eq!(site.agreement(&Clusterer::default()).clusters(), 2);
        assert!(site.asked.lock().unwrap().len() <= 4);
    }

    #[test]
    fn broken_and_huge_pictures_are_skipped_by_name() {
        let mut site = banners();
        site.files.get_mut("/0-0.img").unwrap().truncate(40);
        site.files.insert("/1-0.img".into(), encode(&RgbImage::new(9000, 1), ImageFormat::Png));
        let (survey, mut colours) = (site.survey(), Colours::new(&site));
        let clustering = Clusterer::default().method(Method::Cabsw).cluster(&survey, &mut colours);
        assert_eq!(clustering.labels().len(), 25);
        let mut skipped: Vec<_> = colours.skipped().iter().map(|skipped| skipped.url.path()).collect();
        skipped.sort_unstable();
        assert_eq!(skipped, ["/0-0.img", "/1-0.img"]);
        assert!(colours.skipped().iter().all(|skipped| matches!(skipped.cause, Cause::Picture(_))));
    }
}
