//! A time that is read from a field or from running text prints in a form that reads back as the same time.

#![no_main]

use webmine::core::{Time, Zone};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for zone in [Zone::CHINA, Zone::UTC] {
        let reads_back = |time: Time| assert_eq!(Time::parse(&time.to_string(), zone), Ok(time), "{text:?}");
        Time::parse(&text, zone).into_iter().for_each(reads_back);
        let mut end = 0;
        for mention in Time::mentions(&text, zone) {
            assert!(end <= mention.span.start && !text[mention.span.clone()].is_empty());
            end = mention.span.end;
            [mention.time].into_iter().chain(mention.month_first).for_each(reads_back);
        }
    }
    let _ = text.parse::<Zone>();
});
