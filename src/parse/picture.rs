//! Tells the files of pictures, in the formats that the vision models read.

pub(crate) fn is_extension(extension: &str) -> bool {
    ["jpg", "jpeg", "png", "gif", "webp"].iter().any(|own| own.eq_ignore_ascii_case(extension))
}

/// By its first bytes, since names and headers are often wrong.
pub(crate) fn media_type(file: &[u8]) -> Option<&'static str> {
    match file {
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Some("image/png"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}
