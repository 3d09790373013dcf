use proptest::prelude::*;

use super::*;

/// Fields of a Chinese document.
const CHINESE: &[(&str, &str)] = &[
    ("2025年3月7日 下午3:05", "2025-03-07T15:05:00+08:00"),
    ("2025年03月07日15时05分09秒", "2025-03-07T15:05:09+08:00"),
    ("2025年3月7日 星期五 上午12:05", "2025-03-07T00:05:00+08:00"),
    ("2025年3月7日（周五）中午12点", "2025-03-07T12:00:00+08:00"),
    ("2025年3月7日 星期五", "2025-03-07"),
    ("２０２５年３月７日　１５：０５", "2025-03-07T15:05:00+08:00"),
    ("二〇二五年十二月三十一日", "2025-12-31"),
    ("民國114年3月7日", "2025-03-07"),
    ("中華民國一百一十四年三月七日", "2025-03-07"),
    ("民國 99/3/7", "2010-03-07"),
    ("114/03/07 15:05", "2025-03-07T15:05:00+08:00"),
    ("114.03.07", "2025-03-07"),
    ("2025年3月7日 下午3点半", "2025-03-07T15:30:00+08:00"),
    ("2025年3月7日下午三点一刻", "2025-03-07T15:15:00+08:00"),
    ("2025年3月7日 晚8点整", "2025-03-07T20:00:00+08:00"),
    ("2025年3月7日 晚上12:30", "2025-03-08T00:30:00+08:00"),
    ("2025年3月7日 深夜1点", "2025-03-08T01:00:00+08:00"),
    ("2025年3月7日 晚上23:30", "2025-03-07T23:30:00+08:00"),
    ("25年3月7号", "2025-03-07"),
    ("2025/3/7 下午 03:05:00", "2025-03-07T15:05:00+08:00"),
    ("2025-3-7 15:05:00.0", "2025-03-07T15:05:00+08:00"),
    ("2025.03.07", "2025-03-07"),
    ("星期五, 07 三月 2025 15:05:00 +0800", "2025-03-07T15:05:00+08:00"),
    ("周五, 07 3月 2025 15:05:00 GMT", "2025-03-07T15:05:00Z"),
    ("Fri, 07 Mar 2025 15:05:00 CST", "2025-03-07T15:05:00+08:00"),
    ("Fri Mar 07 15:05:00 CST 2025", "2025-03-07T15:05:00+08:00"),
    ("Fri, 07 Mar 2025 15:05:00 PDT", "2025-03-07T15:05:00-07:00"),
    ("1741331100", "2025-03-07T15:05:00+08:00"),
];

/// Fields of any other document.
const OTHER: &[(&str, &str)] = &[
    (" 2025-03-07\n", "2025-03-07"),
    ("2025-03-07Z", "2025-03-07"),
    ("2025-03-07T15:05:09.364Z", "2025-03-07T15:05:09Z"),
    ("2025-03-07t15:05z", "2025-03-07T15:05:00Z"),
    ("2025-03-07 15:05:00  +05:30", "2025-03-07T15:05:00+05:30"),
    ("2025-03-07T15:05:00-05", "2025-03-07T15:05:00-05:00"),
    ("2025-03-07T15:05:00+08:00[Asia/Shanghai]", "2025-03-07T15:05:00+08:00"),
    ("2025-03-07 15:05:00 +0800 CST", "2025-03-07T15:05:00+08:00"),
    ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
    ("Fri,7 Mar 25 15:05 EST", "2025-03-07T15:05:00-05:00"),
    ("Fri, 07 Mar 2025 15:05:00 CST", "2025-03-07T15:05:00-06:00"),
    ("Fri, 07 Mar 2025 15:05:00 GMT+8", "2025-03-07T15:05:00+08:00"),
    ("Fri Mar 07 2025 15:05:00 GMT+0800 (中国标准时间)", "2025-03-07T15:05:00+08:00"),
    ("Mon, 26 Sept 2005 21:46:23+0900", "2005-09-26T21:46:23+09:00"),
    ("mar, 15 nov 2022 00:38:15 +0100", "2022-11-15T00:38:15+01:00"),
    ("Saturday, December 16th, 2023 at 2:02 p.m. ET", "2023-12-16T14:02:00-05:00"),
    ("12:30 AM PT, July 4, 2023", "2023-07-04T00:30:00-07:00"),
    ("7. März 2025, 15:05 Uhr", "2025-03-07T15:05:00Z"),
    ("7 de marzo de 2025", "2025-03-07"),
    ("07-Mar-25", "2025-03-07"),
    ("31/01/2024", "2024-01-31"),
    ("1/31/24 3:05 PM", "2024-01-31T15:05:00Z"),
    ("02/02/2024", "2024-02-02"),
    ("01.02.2024", "2024-02-01"),
    ("20250307", "2025-03-07"),
    ("20250307T150500Z", "2025-03-07T15:05:00Z"),
    ("1741331100000", "2025-03-07T07:05:00Z"),
    ("45723", "2025-03-07"),
    ("45723.628472222", "2025-03-07T15:05:00Z"),
];

#[test]
fn reads_fields() {
    for (zone, table) in [(Zone::CHINA, CHINESE), (Zone::UTC, OTHER)] {
        for (text, want) in table {
            assert_eq!(Time::parse(text, zone).map(|time| time.to_string()).as_deref(), Ok(*want), "{text}");
        }
    }
}

#[test]
fn refusals_name_the_cause() {
    for (text, cause) in [
        ("01/02/2024", "ambiguous: write 2024-02-01 or 2024-01-02"),
        ("2025-03-07 15:05 AST", "\"AST\", which is not a known time zone"),
        ("2025-02-30", "not a date"),
        ("2025-03-07 25:05", "not a date"),
        ("2025-03", "not a date"),
        ("2025", "not a date"),
        ("", "not a date"),
    ] {
        let error = Time::parse(text, Zone::UTC).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn finds_dates_in_running_text() {
    for (text, want) in [
        ("来源：晨报　2025年3月7日 下午3:05　阅读：2024", Some("2025-03-07T15:05:00+08:00")),
        ("发布时间2025-03-0715:05:09作者", Some("2025-03-07T15:05:09+08:00")),
        ("15:05 2025/03/07 本报", Some("2025-03-07T15:05:00+08:00")),
        ("PublishedMarch 7, 2025 - 5 min read", Some("2025-03-07")),
        ("7 March 2025 15:05 - 3 comments", Some("2025-03-07T15:05:00+08:00")),
        ("01/02/2024, or rather 2 Jan 2024", Some("2024-01-02")),
        ("order 12025-03-07, version 1.2.30, to our dismay 7, 2025", None),
        ("from 10.114.10.12 and 114.10.12.5, version 114.1.2", None),
        ("© 2009-2026, 3月7日", None),
    ] {
        assert_eq!(Time::find(text, Zone::CHINA).map(|time| time.to_string()).as_deref(), want, "{text}");
    }
}

#[test]
fn counts_back_from_the_time_of_reading() {
    let now = Time::parse("2025-01-01T17:00:00Z", Zone::UTC).unwrap();
    for (text, want) in [
        ("3小时前　来源：晨报", Some("2025-01-01T22:00:00+08:00")),
        ("半个小时前", Some("2025-01-02T00:30:00+08:00")),
        ("By Ada · an hour ago", Some("2025-01-02T00:00:00+08:00")),
        ("2 days ago", Some("2024-12-31")),
        ("昨天 09:30", Some("2025-01-01T09:30:00+08:00")),
        ("Yesterday at 9:30 PM", Some("2025-01-01T21:30:00+08:00")),
        ("06-12 09:30", Some("2024-06-12T09:30:00+08:00")),
        ("1月2日", Some("2025-01-02")),
        ("12 June", Some("2024-06-12")),
        ("今天是 2025-06-12, 3-1, 5 min read, 2 months ago", None),
    ] {
        let time = Partial::find(text).and_then(|partial| partial.before(now, Zone::CHINA));
        assert_eq!(time.map(|time| time.to_string()).as_deref(), want, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn reads_what_jiff_prints(seconds in 0..4_000_000_000_i64, quarters in -48..=56) {
        let offset = Offset::from_seconds(quarters * 900).unwrap();
        let zoned = jiff::Timestamp::from_second(seconds).unwrap().to_zoned_datetime(jiff::tz::TimeZone::fixed(offset));
        for form in ["%FT%T%:z", "%a, %d %b %Y %T %z", "%B %-d, %Y %-I:%M:%S %p GMT%z", "%Y年%-m月%-d日 %T%z"] {
            let text = zoned.strftime(form).to_string();
            prop_assert_eq!(Time::parse(&text, Zone::UTC).ok(), Time::from_timestamp(seconds, offset), "{}", text);
        }
    }

    #[test]
    fn mentions_lie_within_any_text(text in "([0-9]{1,4}|[-/.:, T+年月日十二２İ]|Mar|pm|GMT){0,24}") {
        let _ = Time::parse(&text, Zone::UTC);
        prop_assert!(Partial::find(&text).is_none_or(|partial| text.get(partial.span()).is_some()));
        for mention in Time::mentions(&text, Zone::UTC) {
            prop_assert!(text.get(mention.span).is_some());
        }
    }
}
