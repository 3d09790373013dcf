//! Writing an Excel workbook.

use std::io::{self, Seek, Write};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::Row;
use super::cells::{Cell, Cells};

/// Excel's 1,048,576 rows, less the header.
const ROWS_A_SHEET: u32 = (1 << 20) - 1;
/// The widths of columns, in characters.
const PROSE_WIDTH: u16 = 48;
const OTHER_WIDTH: u16 = 20;

/// Writes rows as an Excel workbook, with the columns of a [`CsvWriter`](crate::CsvWriter). Text is stored as
/// text, so no cell is a formula. Rows past Excel's limit go on in further sheets.
#[derive(Debug)]
pub struct XlsxWriter<W> {
    out: W,
    cells: Cells,
}

impl<W: Write> XlsxWriter<W> {
    /// A writer to `out`.
    ///
    /// # Errors
    /// If no temporary file can be made.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self { out, cells: Cells::new()? })
    }

    /// Adds a row.
    ///
    /// # Errors
    /// If the temporary file cannot be written.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        self.cells.add(row)
    }

    /// Writes the workbook, and gives `out` back.
    ///
    /// # Errors
    /// If writing fails, or there are more columns than Excel's 16,384.
    pub fn finish(mut self) -> io::Result<W> {
        let (header, rows) = self.cells.finish()?;
        let mut rows = rows.peekable();
        let mut book = Workbook::new();
        loop {
            let sheet = book.add_worksheet_with_constant_memory().map_err(io::Error::other)?;
            write_header(sheet, &header).map_err(io::Error::other)?;
            for (number, cells) in (1..=ROWS_A_SHEET).zip(&mut rows) {
                write_row(sheet, number, &cells?).map_err(io::Error::other)?;
            }
            if rows.peek().is_none() {
                break;
            }
        }
        // A zip file is written with seeks, which a pipe does not allow.
        let mut file = tempfile::tempfile()?;
        book.save_to_writer(&mut file).map_err(io::Error::other)?;
        file.rewind()?;
        io::copy(&mut file, &mut self.out)?;
        Ok(self.out)
    }
}

fn write_header(sheet: &mut Worksheet, header: &[String]) -> Result<(), XlsxError> {
    let bold = Format::new().set_bold();
    for (column, name) in (0..).zip(header) {
        let is_prose = matches!(name.as_str(), "title" | "text" | "summary" | "keywords");
        sheet.set_column_width(column, if is_prose { PROSE_WIDTH } else { OTHER_WIDTH })?;
        sheet.write_string_with_format(0, column, name, &bold)?;
    }
    sheet.set_freeze_panes(1, 0)?;
    Ok(())
}

fn write_row(sheet: &mut Worksheet, number: u32, cells: &[Cell]) -> Result<(), XlsxError> {
    for (column, cell) in (0..).zip(cells) {
        match cell.text.parse::<f64>() {
            Ok(value) if cell.is_number => sheet.write_number(number, column, value)?,
            _ => sheet.write_string(number, column, &cell.text)?,
        };
    }
    Ok(())
}
