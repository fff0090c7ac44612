//! Texts as numbered tokens, from which they can be written again, with one spelling for look-alike letters.
//! The index of words' places is made of these.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::index_terms::index_terms;
use super::rules::{Keys, Rules};
use super::running_words::{Word, words_of};
use super::scan::Scanner;
use super::term::{Role, Term};

/// One core reads this much text at a time, which bounds what its scanners remember.
const CHUNK_BYTES: usize = 12 << 20;

#[derive(Deserialize)]
pub(crate) struct Text {
    pub(crate) url: String,
    pub(crate) language: Option<String>,
    pub(crate) title: String,
    pub(crate) text: String,
    /// Of its pictures, each as a paragraph.
    #[serde(default)]
    pub(crate) descriptions: Option<String>,
}

#[derive(Clone, Copy)]
enum Field {
    Description,
    Title,
    Text,
}

impl Text {
    /// Each with its language. The model that describes pictures writes English.
    fn blocks(&self) -> impl Iterator<Item = (Field, Option<&str>, &str)> {
        let (language, descriptions) =
            (self.language.as_deref(), self.descriptions.iter().flat_map(|own| own.split("\n\n")));
        let text = self.text.split("\n\n").map(move |block| (Field::Text, language, block));
        let descriptions = descriptions.map(|block| (Field::Description, Some("en"), block));
        descriptions.chain([(Field::Title, language, self.title.as_str())]).chain(text)
    }
}

/// What tokens are uses of: a word as it is written, or the marks and spaces between two words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub(crate) written: String,
    /// Empty for marks and spaces.
    pub(crate) form: String,
    pub(crate) key: String,
    /// Those by which a search finds it.
    pub(crate) terms: String,
    /// It is no function word and no number.
    pub(crate) is_content: bool,
    /// In a phrase it stands only for itself: `query planning` is no `query plan`.
    pub(crate) is_participle: bool,
}

impl Type {
    fn of_word(written: &str, term: Option<&Term>) -> Self {
        let Some(term) = term else {
            let form = written.to_lowercase();
            let terms = form.trim_start_matches('-').to_owned();
            return Self { written: written.to_owned(), key: form.clone(), terms, form, ..Self::default() };
        };
        let is_content = term.role == Role::Content;
        let is_participle = is_content && term.in_phrase() != term.stem();
        let (form, key, terms) = (term.form.clone(), term.key.clone(), index_terms(&term.form, term.language));
        Self { written: written.to_owned(), form, key, terms, is_content, is_participle }
    }
}

/// A type's number, and in the lowest bit whether a mark parts the token from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Code(pub(crate) u32);

impl Code {
    /// It opens each paragraph, so that no phrase and no window reaches into another.
    pub(crate) const BREAK: Self = Self(0);

    pub(crate) fn of_type(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(crate) fn follows_pause(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TextSize {
    /// These two come first, in this order and with their breaks. Only a search reads them.
    pub(crate) description_tokens: u32,
    pub(crate) title_tokens: u32,
    /// With the breaks.
    pub(crate) tokens: u32,
    pub(crate) words: u32,
}

#[derive(Default)]
pub(crate) struct TokenStream {
    /// The first is empty. The commonest follow, since small numbers take less room.
    pub(crate) types: Vec<Type>,
    pub(crate) codes: Vec<Code>,
    /// For each token, the type of what follows it.
    pub(crate) gaps: Vec<u32>,
    pub(crate) sizes: Vec<TextSize>,
}

impl TokenStream {
    pub(crate) fn of(texts: &[Text]) -> Self {
        let mut bytes = 0;
        let has_room = |text: &Text, _: &Text| {
            bytes += text.text.len();
            bytes < CHUNK_BYTES || std::mem::take(&mut bytes) == 0
        };
        let chunks: Vec<&[Text]> = texts.chunk_by(has_room).collect();
        Self::join(chunks.into_par_iter().map(Self::of_chunk).collect())
    }

    /// Its types are in no order, and may repeat.
    fn of_chunk(texts: &[Text]) -> Self {
        let mut rules = FxHashMap::default();
        // The first block of a text has the language of its descriptions, if it has any.
        let languages = texts.iter().filter_map(|own| own.blocks().next()).map(|(_, language, _)| language);
        for language in languages.chain(texts.iter().map(|own| own.language.as_deref())) {
            rules.entry(language).or_insert_with(|| Rules::plain(language, Keys::Folded));
        }
        let (mut readers, mut stream) = (FxHashMap::default(), Self::default());
        let mut gaps = FxHashMap::from_iter([(String::new(), stream.add(Type::default()))]);
        let mut without_terms = FxHashMap::<String, Vec<u32>>::default();
        let space = stream.add(Type { written: " ".to_owned(), ..Type::default() });
        for text in texts {
            let mut size = TextSize::default();
            for (field, language, block) in text.blocks() {
                let (scanner, spellings) = readers
                    .entry(language)
                    .or_insert_with(|| (Scanner::new(&rules[&language]), Vec::<Vec<u32>>::new()));
                let (block, tokens) = scanner.scan(block);
                let tokens = words_of(&block, &tokens);
                spellings.resize_with(scanner.terms.len(), Vec::new);
                stream.codes.push(Code::BREAK);
                for Word { span, term, follows_pause } in &tokens {
                    let written = &block[span.clone()];
                    let known = match term {
                        Some(term) => &mut spellings[*term],
                        None => without_terms.entry(written.to_owned()).or_default(),
                    };
                    let number = known.iter().copied().find(|own| stream.types[*own as usize].written == written);
                    let number = number.unwrap_or_else(|| {
                        known.push(stream.add(Type::of_word(written, term.map(|own| &scanner.terms[own]))));
                        known[known.len() - 1]
                    });
                    stream.codes.push(Code(number << 1 | u32::from(*follows_pause)));
                }
                let starts = [0].into_iter().chain(tokens.iter().map(|token| token.span.end));
                for (start, end) in starts.zip(tokens.iter().map(|token| token.span.start).chain([block.len()])) {
                    let between = block.get(start..end).unwrap_or("");
                    let known = if between == " " { Some(space) } else { gaps.get(between).copied() };
                    let number = known.unwrap_or_else(|| {
                        let number = stream.add(Type { written: between.to_owned(), ..Type::default() });
                        *gaps.entry(between.to_owned()).or_insert(number)
                    });
                    stream.gaps.push(number);
                }
                match (field, tokens.len() as u32) {
                    (Field::Description, words) => size.description_tokens += words + 1,
                    (Field::Title, words) => size.title_tokens = words + 1,
                    (Field::Text, words) => (size.tokens, size.words) = (size.tokens + words + 1, size.words + words),
                }
            }
            stream.sizes.push(size);
        }
        stream
    }

    /// Each text's tokens, without those of its descriptions and its title.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &[Code]> {
        let mut end = 0;
        self.sizes.iter().map(move |size| {
            end += (size.description_tokens + size.title_tokens + size.tokens) as usize;
            &self.codes[end - size.tokens as usize..end]
        })
    }

    fn add(&mut self, new: Type) -> u32 {
        self.types.push(new);
        self.types.len() as u32 - 1
    }

    fn join(mut chunks: Vec<Self>) -> Self {
        let (mut numbers, mut uses) = (FxHashMap::from_iter([(Type::default(), 0)]), vec![0_u64]);
        let mut renumberings = Vec::new();
        for chunk in &mut chunks {
            let number_of = |own| {
                let next = numbers.len();
                *numbers.entry(own).or_insert(next)
            };
            let shared: Vec<usize> = std::mem::take(&mut chunk.types).into_iter().map(number_of).collect();
            uses.resize(numbers.len(), 0);
            let used = chunk.codes.iter().map(|code| code.of_type()).chain(chunk.gaps.iter().map(|gap| *gap as usize));
            used.for_each(|own| uses[shared[own]] += 1);
            renumberings.push(shared);
        }
        let mut ranked = Vec::from_iter(numbers);
        ranked.sort_unstable_by_key(|(_, number)| (*number != 0, Reverse(uses[*number]), *number));
        let mut ranks = vec![0; ranked.len()];
        ranked.iter().zip(0..).for_each(|((_, number), rank)| ranks[*number] = rank);

        let mut whole = Self { types: ranked.into_iter().map(|(own, _)| own).collect(), ..Self::default() };
        for (chunk, shared) in chunks.into_iter().zip(renumberings) {
            let ranks: Vec<u32> = shared.into_iter().map(|number| ranks[number]).collect();
            whole.codes.extend(chunk.codes.iter().map(|code| Code(ranks[code.of_type()] << 1 | code.0 & 1)));
            whole.gaps.extend(chunk.gaps.iter().map(|gap| ranks[*gap as usize]));
            whole.sizes.extend(chunk.sizes);
        }
        whole
    }
}

/// The words of what somebody typed, each with whether a mark parts it from the one before.
pub(crate) fn typed_words(typed: &str, rules: &Rules) -> Vec<(Type, bool)> {
    let mut scanner = Scanner::new(rules);
    let (text, tokens) = scanner.scan(typed);
    let typed = |(place, Word { span, term, follows_pause })| {
        (Type::of_word(&text[span], term.map(|own: usize| &scanner.terms[own])), place > 0 && follows_pause)
    };
    words_of(&text, &tokens).into_iter().enumerate().map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(texts: &[&str]) -> Vec<Text> {
        let text = |own: &&str| {
            let (title, text) = own.split_once('|').unwrap_or(("", own));
            Text {
                url: String::new(),
                language: None,
                title: title.to_owned(),
                text: text.to_owned(),
                descriptions: None,
            }
        };
        texts.iter().map(text).collect()
    }

    fn written(stream: &TokenStream) -> String {
        let token = |(code, gap): (&Code, &u32)| {
            let word = if *code == Code::BREAK { "¶" } else { &stream.types[code.of_type()].written };
            format!("{word}{}", stream.types[*gap as usize].written)
        };
        stream.codes.iter().zip(&stream.gaps).map(token).collect()
    }

    #[test]
    fn the_texts_can_be_written_again() {
        let stream = TokenStream::of(&texts(&[
            "\"Iran's oil,\" see https://a.example/b.\n\n***\n\n東京の天気",
            "",
            "Up now|Oil",
        ]));
        assert_eq!(written(&stream), "¶¶\"Iran's oil,\" see https://a.example/b.¶***¶東京の天気¶¶¶Up now¶Oil");
        let sizes = Vec::from_iter(stream.sizes[1..].iter().map(|own| (own.title_tokens, own.tokens, own.words)));
        assert_eq!(sizes, [(1, 1, 0), (3, 2, 1)]);
    }

    #[test]
    fn descriptions_stand_before_the_title_and_are_no_part_of_the_text() {
        let mut given = texts(&["Ebbe|Die Bucht", "Flut"]);
        (given[0].language, given[0].descriptions) = (Some("de".to_owned()), Some("Two gulls.\n\nA bay.".to_owned()));
        let stream = TokenStream::of(&given);
        assert_eq!(written(&stream), "¶Two gulls.¶A bay.¶Ebbe¶Die Bucht¶¶Flut");
        assert_eq!(stream.sizes[0], TextSize { description_tokens: 6, title_tokens: 2, tokens: 3, words: 2 });
        assert_eq!(Vec::from_iter(stream.texts()), [&stream.codes[8..11], &stream.codes[12..]]);
    }

    #[test]
    fn chunks_share_their_types_and_the_commonest_come_first() {
        let chunks = [texts(&["tides rise, tides"]), texts(&["Tides tides tides"])];
        let stream = TokenStream::join(chunks.iter().map(|own| TokenStream::of_chunk(own)).collect());
        assert_eq!(written(&stream), "¶¶tides rise, tides¶¶Tides tides tides");
        let types: Vec<&str> = stream.types.iter().map(|own| own.written.as_str()).collect();
        assert_eq!(types, ["", "tides", " ", "rise", ", ", "Tides"]);
        let pauses: Vec<bool> = stream.codes[2..5].iter().map(|code| code.follows_pause()).collect();
        assert_eq!(pauses, [true, false, true]);
    }

    #[test]
    fn only_a_folded_participle_stands_for_itself() {
        let words = typed_words("planning, the buildings building", &Rules::plain(None, Keys::Folded));
        let traits = words.iter().map(|(own, pause)| (own.is_content, own.is_participle, *pause));
        let plain = (true, false, false);
        assert_eq!(Vec::from_iter(traits), [(true, true, false), (false, false, true), plain, plain]);
    }
}
