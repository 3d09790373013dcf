//! Tables as people make them: their headers, dates, quotes and workbooks.

use std::io::Cursor;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use webmine_source::{DateOrder, Layout, Reader, Row};

use crate::gzip;

/// Each row's title, text, time, source and credit, or its error; then the notices.
fn read(name: &str, bytes: impl Into<Vec<u8>>, layout: Layout) -> Vec<String> {
    let notices = Arc::new(Mutex::new(Vec::new()));
    let heard = notices.clone();
    let reader = Reader::default()
        .max_bytes(100_000)
        .layout(layout)
        .on_notice(move |notice| heard.lock().unwrap().push(notice.to_string()));
    let rows = match reader.open_stream(name, Cursor::new(bytes.into())).unwrap().into_rows() {
        Ok(rows) => rows.of_articles(),
        Err(error) => return vec![error.to_string()],
    };
    let show = |row: Result<Row, _>| match row.and_then(|row| row.article(None)) {
        Ok(it) => {
            let parts = [
                Some(it.title),
                Some(it.text),
                it.published.map(|time| time.to_string()),
                it.source,
                it.credit,
            ];
            parts.map(Option::unwrap_or_default).join("|")
        }
        Err(error) => error.to_string(),
    };
    let rows: Vec<_> = rows.map(show).collect();
    [rows, notices.lock().unwrap().clone()].concat()
}

fn csv(text: &str) -> Vec<String> {
    read("a.csv", text, Layout::default())
}

#[test]
fn usual_headers_are_understood_and_told() {
    assert_eq!(
        csv("新闻标题,正文内容,日期,时间,媒体名称,来源\n港口复航,今晨起航,2025/3/7,9:30,青屿日报,东澜社\n"),
        [
            "港口复航|今晨起航|2025-03-07T09:30:00+08:00|青屿日报|东澜社",
            "a.csv: reading 新闻标题 as `title`, 正文内容 as `text`, 日期 as `published`, 媒体名称 as `source`, 来源 as `credit`"
        ]
    );
    assert_eq!(csv("標題,來源\n港口復航,青嶼日報\n")[0], "港口復航|||青嶼日報|");
    assert_eq!(csv("title,Crawl Time,Date\nFog,2025-04-01,2025-03-07\n")[0], "Fog||2025-03-07||");
}

#[test]
fn notes_rows_and_other_columns_are_not_mistaken() {
    for (table, want) in [
        ("关键词：,青屿港,时间：,三月\n标题,正文,阅读量,点赞\n港口,复航,1,2", "港口|复航|||"),
        ("title,note\n网站,全文\n", "网站||||"),
        ("text,tags\nFog,\"time,date,content\"\n", "|Fog|||"),
        ("text,text (2024)\n12,34\n", "|12|||"),
        ("标题,日期,时间\n港口,2025-03-08 00:00:00,下午3:20\n", "港口||2025-03-08T15:20:00+08:00||"),
    ] {
        assert_eq!(csv(table)[0], want, "{table}");
    }
    let json = r#"{"title":"Fog","url":"https://post.example/1","publisher":{"name":"Post"}}"#;
    assert_eq!(read("a.jsonl", json, Layout::default()), ["Fog|||post.example|"]);
}

#[cfg(feature = "workbooks")]
#[test]
fn merged_cells_and_hyperlinks_count() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["title", "published"]).unwrap().write_column(2, 0, ["Tides", "Wind"]).unwrap();
    sheet.write_url_with_text(1, 0, "https://post.example/fog", "Fog").unwrap();
    sheet.merge_range(1, 1, 2, 1, "2025-03-07", &rust_xlsxwriter::Format::new()).unwrap();
    book.add_worksheet().write_row_matrix(0, 0, [["类别", "数量"], ["合计", "3"]]).unwrap();
    let got = read("a.xlsx", book.save_to_buffer().unwrap(), Layout::default());
    assert_eq!(got[..3], ["Fog||2025-03-07|post.example|", "Tides||2025-03-07||", "Wind||||"]);
    assert!(got.len() == 4 && got[3].starts_with("passed over"), "{got:?}");
}

#[test]
fn a_layout_names_columns_and_completes_dates() {
    let mut layout = Layout::default();
    layout.columns.insert("text".into(), "详情".into());
    (layout.year, layout.date_order) = (Some(2024), Some(DateOrder::Mdy));
    let table = "text,详情,published\n旧,渡轮停航,3月7日 下午3:05\n旧,渡轮复航,01/02/2024 9:30\n旧,渡轮检修,2月29日\n";
    assert_eq!(
        read("a.csv", table, layout.clone()),
        [
            "|渡轮停航|2024-03-07T15:05:00+08:00||",
            "|渡轮复航|2024-01-02T09:30:00+08:00||",
            "|渡轮检修|2024-02-29||"
        ]
    );
    assert!(read("a.csv", "title\nFog\n", layout)[0].contains("no value for `详情`"));
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let got =
        csv("title,text\nOne,\"Open words\nTwo,plain\nThree,a 6\" pipe\n\"No, thanks\" he said,\"a\nb\"\n");
    assert_eq!(got[..3], ["One|\"Open words|||", "Two|plain|||", "Three|a 6\" pipe|||"]);
    assert!(got.iter().any(|line| line.starts_with("a.csv, line 2: a quote")), "{got:?}");
    assert_eq!(csv("title,text\n\"No, thanks\" he said,\"a, b\"\n")[0], "\"No, thanks\" he said|a, b|||");
}

#[test]
fn blank_lines_without_end_are_refused() {
    for (name, first) in [("a.jsonl.gz", "{\"text\":\"a\"}\n"), ("a.csv.gz", "text\na\n")] {
        let got = read(name, gzip(first.to_owned() + &"\n".repeat(400_000) + first), Layout::default());
        assert!(got.len() == 2 && got[1].contains("of blank lines"), "{got:?}");
    }
}

#[cfg(feature = "workbooks")]
#[test]
fn a_workbook_gives_the_rows_of_its_visible_sheets() {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("三月").unwrap();
    sheet.write(0, 0, "三月媒体监测").unwrap().write_row(2, 1, ["标题", "发布时间"]).unwrap();
    let format = Format::new().set_num_format("m月d日");
    for (row, time) in [(3, "2025-03-07T09:30:00"), (1_000_000, "2025-03-08")] {
        sheet.write(row, 1, "港口复航").unwrap();
        sheet.write_with_format(row, 2, ExcelDateTime::parse_from_str(time).unwrap(), &format).unwrap();
    }
    book.add_worksheet()
        .set_name("四月")
        .unwrap()
        .write_row_matrix(0, 0, [["title", "published"], ["Fog", "soon"]])
        .unwrap();
    book.add_worksheet().write_row(0, 0, ["日期", "篇数"]).unwrap();
    book.add_worksheet().set_hidden(true).write_column(0, 0, ["title", "Draft"]).unwrap();
    let bytes = book.save_to_buffer().unwrap();

    let got = read("-", bytes.clone(), Layout::default());
    assert_eq!(got[..2], ["港口复航||2025-03-07T09:30:00+08:00||", "港口复航||2025-03-08||"]);
    assert!(got[2].starts_with("-, sheet 四月, line 2: `published`"), "{got:?}");
    assert_eq!(got.iter().filter(|line| line.starts_with("passed over: sheets")).count(), 2);

    let mut layout = Layout::default();
    layout.sheet = Some("五月".into());
    assert!(read("a.xlsx", bytes.clone(), layout)[0].contains("the sheets are: 三月, 四月"));
    assert!(
        read("a.xlsx", &bytes[..bytes.len() / 2], Layout::default())[0]
            .contains("cannot be read as an Excel workbook")
    );
}

#[cfg(feature = "workbooks")]
#[test]
fn a_written_workbook_reads_back_as_text_without_control_characters() {
    let long = "字".repeat(40_000);
    let json = serde_json::json!({
        "id": 12_345_678_901_234_567_u64, "title": "=1+1\u{1b}[0m", "text": long, "tone_score": -0.5,
        "names": [{ "text": "青屿港" }, { "text": "东澜社" }], "fields": { "price": "7" },
    });
    let mut writer = webmine_source::XlsxWriter::new(Vec::new()).unwrap();
    writer.write(&Row::from_value(&json).unwrap()).unwrap();
    let input = Reader::default().open_stream("a.xlsx", Cursor::new(writer.finish().unwrap())).unwrap();
    let row = input.into_rows().unwrap().next().unwrap().unwrap();
    let cells =
        ["id", "title", "text", "tone_score", "names", "fields.price"].map(|name| row.get(name).unwrap());
    assert_eq!(cells, ["12345678901234567", "=1+1\u{fffd}[0m", &long, "-0.5", "青屿港; 东澜社", "7"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn cells_that_were_never_quoted_give_a_row_for_each_line(cells in prop::collection::vec("\"?x[x \"]{0,4}x", 1..8)) {
        let lines: String = cells.iter().map(|cell| format!("t,{cell}\n")).collect();
        let want: Vec<_> = cells.iter().map(|cell| format!("t|{cell}|||")).collect();
        prop_assert_eq!(&csv(&format!("title,text\n{lines}"))[..cells.len()], want);
    }
}
