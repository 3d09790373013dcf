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

/// A padded square matrix, and the end at which a product starts to read it.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    pub(crate) entries: &'a [f64],
    pub(crate) stride: usize,
    /// A product that starts with the columns at which the last one ended finds them still in the cache.
    pub(crate) from_the_right: bool,
}

/// Multiplies `R` row vectors by a matrix, and hands `emit` each piece of the result with its row and first
/// column. A piece of the matrix is loaded once for all `R` rows.
#[inline(always)]
pub(crate) fn product<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize>(
    simd: S,
    rows: [&[f64]; R],
    matrix: Matrix,
    mut emit: impl FnMut(usize, usize, V),
) {
    // A tile's sums must fit in sixteen registers, and eight of them keep the multipliers busy.
    let mut left = matrix.stride / V::LEN;
    while R == 1 && left >= 8 && left.is_multiple_of(8) {
        left = tile::<S, V, R, 8>(simd, rows, matrix, left, &mut emit);
    }
    while R == 1 && left >= 6 {
        left = tile::<S, V, R, 6>(simd, rows, matrix, left, &mut emit);
    }
    if R == 1 && left >= 4 {
        left = tile::<S, V, R, 4>(simd, rows, matrix, left, &mut emit);
    }
    while left >= 2 {
        left = tile::<S, V, R, 2>(simd, rows, matrix, left, &mut emit);
    }
    if left == 1 {
        tile::<S, V, R, 1>(simd, rows, matrix, left, &mut emit);
    }
}

/// The next `W` of the `left` vectors' worth of columns of the product. Returns how many are left then.
#[inline(always)]
fn tile<S: Simd, V: SimdFloat<S, Element = f64>, const R: usize, const W: usize>(
    simd: S,
    rows: [&[f64]; R],
    Matrix { entries, stride, from_the_right }: Matrix,
    left: usize,
    emit: &mut impl FnMut(usize, usize, V),
) -> usize {
    let column = if from_the_right { (left - W) * V::LEN } else { stride - left * V::LEN };
    let width = rows[0].len();
    let mut sums = [[V::splat(simd, 0.0); W]; R];
    let mut odd = sums;
    // Fewer than eight sums would wait for each addition in turn, so their odd terms are summed apart.
    let is_split = R * W < 8;
    let (mut i, mut rest) = (0, entries);
    while is_split
        && i + 1 < width
        && let Some((pair, later)) = rest.split_at_checked(2 * stride)
    {
        add_term(simd, &mut sums, rows, i, &pair[column..][..W * V::LEN]);
        add_term(simd, &mut odd, rows, i + 1, &pair[stride + column..][..W * V::LEN]);
        (i, rest) = (i + 2, later);
    }
    while i < width
        && let Some((line, later)) = rest.split_at_checked(stride)
    {
        add_term(simd, &mut sums, rows, i, &line[column..][..W * V::LEN]);
        (i, rest) = (i + 1, later);
    }
    for r in 0..R {
        for w in 0..W {
            emit(r, column + w * V::LEN, if is_split { sums[r][w] + odd[r][w] } else { sums[r][w] });
        }
    }
    left - W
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
