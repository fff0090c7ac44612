//! A picture's file as pixels, or the reason why it is of no use.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};

use crate::base::error::contain_panic;

const MAX_PIXELS: u64 = 40_000_000;
const SMALLEST_SIDE: u32 = 48;

const DAMAGED: &str = "a damaged picture; replace the file";
const TOO_LARGE: &str = "a picture of over 40 million pixels; scale it down";

/// The decoder would fill in the rest with grey.
fn is_half_a_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = file.strip_prefix(b"\xff\xd8").unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest {
        if marker == START_OF_SCAN {
            return memchr::memmem::find(rest, b"\xff\xd9").is_none();
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    false
}

/// With the turn that makes it upright.
pub(super) fn decode(file: &[u8]) -> Result<(DynamicImage, Orientation), &'static str> {
    contain_panic(|| read(file)).unwrap_or(Err(DAMAGED))
}

fn read(file: &[u8]) -> Result<(DynamicImage, Orientation), &'static str> {
    if is_half_a_jpeg(file) {
        return Err(DAMAGED);
    }
    let problem = |error| match error {
        ImageError::Limits(_) => TOO_LARGE,
        ImageError::Unsupported(_) => "not JPEG, PNG, WebP or GIF; convert it",
        _ => DAMAGED,
    };
    let (mut reader, mut limits) =
        (ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(|_| DAMAGED)?, Limits::default());
    limits.max_alloc = Some(8 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(problem)?;
    let ((width, height), orientation) =
        (decoder.dimensions(), decoder.orientation().unwrap_or(Orientation::NoTransforms));
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(TOO_LARGE);
    } else if width.min(height) < SMALLEST_SIDE {
        return Err("an icon or a tracker, by its size");
    }
    Ok((DynamicImage::from_decoder(decoder).map_err(problem)?, orientation))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gif(width: u16, height: u16) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        DynamicImage::new_rgba8(60, 60).write_to(&mut file, image::ImageFormat::Gif).unwrap();
        let mut file = file.into_inner();
        file[6..10].copy_from_slice(&[width.to_le_bytes(), height.to_le_bytes()].concat());
        file
    }

    #[test]
    fn a_picture_of_no_use_has_its_reason() {
        assert_eq!(decode(&gif(60, 60)).map(|(picture, _)| picture.width()), Ok(60));
        assert_eq!(decode(&gif(60_000, 60_000)), Err(TOO_LARGE));
        assert_eq!(decode(&gif(60, 60)[..15]), Err(DAMAGED));
        let mut jpeg = Cursor::new(Vec::new());
        DynamicImage::new_rgb8(600, 600).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
        assert!(decode(jpeg.get_ref()).is_ok());
        assert_eq!(decode(&jpeg.get_ref()[..jpeg.get_ref().len() / 2]), Err(DAMAGED));
        assert!(decode(&gif(1, 1)).unwrap_err().contains("icon"));
        assert!(decode(b"<html>").unwrap_err().starts_with("not JPEG"));
    }
}
