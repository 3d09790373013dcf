//! Padded matrices, and the product that inference spends its time in.

use fearless_simd::prelude::*;
use ndarray::{ArrayView2, ShapeBuilder};

/// Numbers in a cache line, and in the widest vector.
const LINE: usize = 8;

/// A row's length in memory: a whole number of the vectors that are used at this width.
pub(crate) fn stride_for(width: usize) -> usize {
    if width <= LINE { width.next_power_of_two().max(2) } else { width.next_multiple_of(LINE) }
}

/// A matrix that starts on a cache line and pads its rows, so that no vector straddles two lines.
#[derive(Debug)]
pub(crate) struct Rows {
    buffer: Vec<f64>,
    start: usize,
    len: usize,
    width: usize,
    stride: usize,
}

impl Rows {
    pub(crate) fn zeros(len: usize, width: usize) -> Self {
        let stride = stride_for(width);
        let buffer = vec![0.0; len * stride + LINE];
        let start = buffer.as_ptr().align_offset(LINE * size_of::<f64>()).min(LINE);
        Self { buffer, start, len, width, stride }
    }

    pub(crate) fn square(width: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut rows = Self::zeros(width, width);
        for i in 0..width {
            rows.row_mut(i).iter_mut().enumerate().for_each(|(j, value)| *value = entry(i, j));
        }
        rows
    }

    /// All rows with their padding.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[f64] {
        &self.buffer[self.start..][..self.len * self.stride]
    }

    #[inline(always)]
    pub(crate) fn padded_mut(&mut self) -> &mut [f64] {
        &mut self.buffer[self.start..][..self.len * self.stride]
    }

    #[inline(always)]
    pub(crate) fn row(&self, i: usize) -> &[f64] {
        &self.buffer[self.start + i * self.stride..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.buffer[self.start + i * self.stride..][..self.width]
    }

    pub(crate) fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.len, self.width).strides((self.stride, 1)), &self.buffer[self.start..])
            .expect("the buffer holds `len` rows")
    }
}

impl Clone for Rows {
    /// A derived clone would keep `start` and lose the alignment.
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len, self.width);
        copy.padded_mut().copy_from_slice(self.padded());
        copy
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdFloat<S, Element = f64>>(simd: S, values: &[f64], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdFloat<S, Element = f64>>(vector: V, values: &mut [f64], at: usize) {
    vector.store_slice(&mut values[at..at + V::LEN]);
}

/// Multiplies `R` row vectors by a padded matrix, and hands `emit` each piece of the result with its
/// row and first column. A piece of the matrix is loaded once for all `R` rows.
#[inline(always)]
pub(crate) fn product<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize>(
    simd: S,
    rows: [&[f64]; R],
    matrix: &[f64],
    stride: usize,
    mut emit: impl FnMut(usize, usize, V),
) {
    let mut column = 0;
    // A tile's sums must fit in sixteen registers.
    while R == 1 && column + 4 * V::LEN <= stride {
        column = tile::<S, V, R, 4>(simd, rows, matrix, stride, column, &mut emit);
    }
    while column + 2 * V::LEN <= stride {
        column = tile::<S, V, R, 2>(simd, rows, matrix, stride, column, &mut emit);
    }
    if column < stride {
        tile::<S, V, R, 1>(simd, rows, matrix, stride, column, &mut emit);
    }
}

/// `W` vectors' worth of columns of the product. Returns the column after them.
#[inline(always)]
fn tile<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize, const W: usize>(
    simd: S,
    rows: [&[f64]; R],
    matrix: &[f64],
    stride: usize,
    column: usize,
    emit: &mut impl FnMut(usize, usize, V),
) -> usize {
    let width = rows[0].len();
    let mut sums = [[V::splat(simd, 0.0); W]; R];
    let mut odd = sums;
    let mut i = 0;
    // A lone row would wait for each addition in turn, so its odd terms are summed apart.
    while R == 1 && i + 1 < width {
        add_term(simd, &mut sums, rows, i, &matrix[i * stride + column..][..W * V::LEN]);
        add_term(simd, &mut odd, rows, i + 1, &matrix[(i + 1) * stride + column..][..W * V::LEN]);
        i += 2;
    }
    for i in i..width {
        add_term(simd, &mut sums, rows, i, &matrix[i * stride + column..][..W * V::LEN]);
    }
    for r in 0..R {
        for w in 0..W {
            emit(r, column + w * V::LEN, if R == 1 { sums[r][w] + odd[r][w] } else { sums[r][w] });
        }
    }
    column + W * V::LEN
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "constant ranges unroll even without link-time optimisation")]
fn add_term<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize, const W: usize>(
    simd: S,
    sums: &mut [[V; W]; R],
    rows: [&[f64]; R],
    i: usize,
    entries: &[f64],
) {
    for r in 0..R {
        let factor = V::splat(simd, rows[r][i]);
        for w in 0..W {
            sums[r][w] = factor.mul_add(load::<S, V>(simd, entries, w * V::LEN), sums[r][w]);
        }
    }
}
