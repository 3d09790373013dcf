//! A picture's histogram, sampled as the paper does.

use std::io::Cursor;

use image::{GenericImageView, ImageReader, Limits};

use super::Histogram;

const MAX_SIDE: u32 = 8192;
const MAX_MEMORY: u64 = 128 << 20;

/// The centres of the ten patches, in twelfths of the width and height: rows of three, four and three.
const POINTS: [(u32, u32); 10] =
    [(2, 2), (6, 2), (10, 2), (1, 6), (4, 6), (8, 6), (11, 6), (2, 10), (6, 10), (10, 10)];

/// The histogram of ten patches of 5 by 3 pixels, and the picture's area.
pub(super) fn sample(bytes: &[u8]) -> image::ImageResult<(Histogram, u64)> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(MAX_MEMORY);
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let picture = reader.decode()?;

    let (width, height) = picture.dimensions();
    let mut histogram = Histogram::default();
    for (across, down) in POINTS {
        let (left, top) = ((width * across / 12).saturating_sub(2), (height * down / 12).saturating_sub(1));
        for (x, y) in (left..width).take(5).flat_map(|x| (top..height).take(3).map(move |y| (x, y))) {
            let [r, g, b, alpha] = picture.get_pixel(x, y).0;
            if alpha >= 128 {
                histogram.count([r, g, b]);
            }
        }
    }
    Ok((histogram, u64::from(width) * u64::from(height)))
}
