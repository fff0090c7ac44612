//! HTML as a stream of tags and text. With no tree to build, the time is linear in the page's size.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, Tokenizer};
use xxhash_rust::xxh3::xxh3_64;

/// The only attributes whose values are kept.
const KEPT: [&str; 9] = ["id", "type", "href", "src", "rel", "name", "content", "http-equiv", "charset"];

pub(crate) enum Piece<'a> {
    Open(&'a Tag),
    Close(&'a [u8]),
    Text(&'a [u8]),
}

#[derive(Default)]
pub(crate) struct Tag {
    pub(crate) name: Vec<u8>,
    pub(crate) attributes: usize,
    /// Of all its attributes, kept or not.
    pub(crate) values_hash: u64,
    pub(crate) closes_itself: bool,
    values: [Option<String>; KEPT.len()],
}

impl Tag {
    pub(crate) fn get(&self, attribute: &str) -> Option<&str> {
        self.values[KEPT.iter().position(|kept| *kept == attribute)?].as_deref()
    }
}

/// Looking for errors would double the time.
struct Lenient<E>(E);

impl<E: Emitter> ForwardingEmitter for Lenient<E> {
    type Token = E::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = E::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

/// Names are in lower case, and entities are decoded. What a script or the like holds comes as its text.
pub(crate) fn scan(html: &[u8], visit: impl FnMut(Piece)) {
    tokenise(html, true, visit);
}

/// As a browser looks for a charset, it finds tags inside a script too.
pub(super) fn prescan(html: &[u8], visit: impl FnMut(Piece)) {
    tokenise(html, false, visit);
}

fn tokenise(html: &[u8], knows_raw_text: bool, mut visit: impl FnMut(Piece)) {
    let (mut tag, mut place) = (Tag::default(), None);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut tag.name);
                (tag.attributes, tag.values_hash, tag.values) = Default::default();
            }
            CallbackEvent::AttributeName { name } => {
                tag.attributes += 1;
                tag.values_hash ^= xxh3_64(name);
                place = KEPT.iter().position(|kept| kept.as_bytes() == name);
                place = place.filter(|&place| tag.values[place].is_none());
            }
            CallbackEvent::AttributeValue { value } => {
                tag.values_hash ^= xxh3_64(value);
                if let Some(place) = place.take() {
                    tag.values[place] = Some(String::from_utf8_lossy(value).into_owned());
                }
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                tag.closes_itself = self_closing;
                visit(Piece::Open(&tag));
            }
            CallbackEvent::EndTag { name } => visit(Piece::Close(name)),
            CallbackEvent::String { value } => visit(Piece::Text(value)),
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(knows_raw_text);
    Tokenizer::new_with_emitter(html, Lenient(emitter)).for_each(drop);
}

/// Whether a list such as `rel` has this word.
pub(crate) fn has_token(list: Option<&str>, token: &str) -> bool {
    list.is_some_and(|list| list.split([' ', ',', '\t', '\n']).any(|own| own.eq_ignore_ascii_case(token)))
}
