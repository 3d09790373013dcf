//! The options for rows whose names or dates are not plain.

use webmine::source::{DateOrder, Layout};

#[derive(clap::Args)]
#[group(id = "layout")]
#[command(next_help_heading = "Reading rows")]
pub struct LayoutOptions {
    /// Read a field from this column, such as text=详情; may be repeated
    #[arg(long, global = true, value_name = "FIELD=NAME", value_parser = mapping)]
    column: Vec<(String, String)>,
    /// The year of dates that state none, such as 3月7日
    #[arg(long, global = true, value_parser = clap::value_parser!(i16).range(1000..10_000))]
    year: Option<i16>,
    /// How to read a date such as 01/02/2024: dmy or mdy
    #[arg(long, global = true, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// Read only this sheet of a workbook [default: every visible sheet with a header]
    #[arg(long, global = true, value_name = "NAME")]
    sheet: Option<String>,
}

fn mapping(text: &str) -> Result<(String, String), &'static str> {
    let (field, column) =
        text.split_once(['=', '＝']).ok_or("expected a field, = and a column, such as text=详情")?;
    Ok((field.trim().to_lowercase(), column.trim().into()))
}

impl LayoutOptions {
    /// A configuration's layout, with the options in place of its own keys.
    pub fn over(&self, mut layout: Layout) -> Layout {
        layout.columns.extend(self.column.iter().cloned());
        layout.year = self.year.or(layout.year);
        layout.date_order = self.date_order.or(layout.date_order);
        layout.sheet = self.sheet.clone().or(layout.sheet);
        layout
    }
}
