//! Splits text into words, and tells what stands between them.

use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::options::WordBreakInvariantOptions;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use jieba_rs::Jieba;
use unicode_normalization::char::is_combining_mark;

use super::script::{is_han_or_kana, is_unspaced};
use super::spelling::HALF_SPACE;

/// Anything longer is a hash or an identifier.
const MAX_WORD_CHARS: usize = 40;

const TRADITIONAL_MARKERS: [char; 12] = ['這', '個', '們', '為', '來', '說', '會', '時', '對', '與', '於', '體'];

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
static SEGMENTER: LazyLock<WordSegmenterBorrowed<'static>> =
    LazyLock::new(|| WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()));

/// Loads the dictionary that the first Chinese character would otherwise wait for.
pub(crate) fn prepare_segmenter() {
    LazyLock::force(&JIEBA);
}

/// What comes before a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Pause,
    SentenceEnd,
}

/// Calls `visit` with each word's place in the text. The first word starts a sentence.
/// `han` is the language of its Chinese characters.
pub(super) fn for_each_word(text: &str, han: &str, mut visit: impl FnMut(Range<usize>, Gap)) {
    let (mut at, mut carried) = (0, Gap::SentenceEnd);
    let mut previous = "";
    // Jieba knows the vocabulary of simplified Chinese far better than ICU does.
    let is_simplified = han == "zh" && !text.is_ascii() && !text.contains(TRADITIONAL_MARKERS);
    while let Some(skipped) = text[at..].find(char::is_alphanumeric) {
        let gap = gap_of(previous, &text[at..at + skipped]).max(std::mem::replace(&mut carried, Gap::Space));
        let start = at + skipped;
        if text[start..].starts_with(is_unspaced) {
            let run = text[start..].split(|c: char| !is_unspaced(c) || !is_letter(c)).next().unwrap_or("");
            let mut word_start = 0;
            let ends: Vec<usize> = match is_simplified && run.starts_with(is_han_or_kana) {
                true => JIEBA.cut(run, true).iter().map(|word| word.byte_end).collect(),
                false => SEGMENTER.segment_str(run).skip(1).collect(),
            };
            for end in ends {
                visit(start + word_start..start + end, if word_start == 0 { gap } else { Gap::Space });
                word_start = end;
            }
            (at, previous) = (start + run.len(), run);
            continue;
        }
        at = start + word_length(&text[start..]);
        previous = &text[start..at];
        if let Some(length) =
            address_length(&text[at - previous.len() - skipped..start], &text[start..], previous.len())
        {
            (at, carried) = (start + length, gap.max(Gap::Pause));
        } else if previous.len() > MAX_WORD_CHARS && previous.chars().nth(MAX_WORD_CHARS).is_some() {
            carried = gap.max(Gap::Pause);
        } else if let Some(stem) = without_clitic(previous) {
            visit(start + stem.start..start + stem.end, gap);
            carried = if start + stem.end < at { Gap::Pause } else { Gap::Space };
        } else {
            carried = gap.max(Gap::Pause);
        }
    }
}

/// The length of a URL, an e-mail address or a path that starts with this word. Their pieces are no words.
fn address_length(before: &str, text: &str, word_length: usize) -> Option<usize> {
    let (word, after) = text.split_at(word_length);
    let is_address = match after.as_bytes() {
        [b':', b'/', b'/', ..] => true,
        [b'@', next, ..] => next.is_ascii_alphanumeric(),
        [b'.', next, ..] => word == "www" && next.is_ascii_alphanumeric(),
        [b'/', ..] => before.ends_with('/') && before.len() > 1,
        _ => false,
    };
    let address = is_address.then(|| text.split(|c: char| !c.is_ascii_graphic()).next())??;
    Some(address.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len().max(word_length))
}

fn gap_of(previous: &str, between: &str) -> Gap {
    if between.trim().is_empty() && !between.contains("\n\n") {
        return Gap::Space;
    }
    let is_abbreviation = between == ". " && (previous.len() == 1 || matches!(previous, "Mr" | "Mrs" | "Dr" | "St"));
    let stop_then_space =
        between.find(['.', '!', '?', '؟']).is_some_and(|at| between[at..].contains(char::is_whitespace));
    let ends_unspaced =
        between.contains(['。', '।']) || (previous.ends_with(is_unspaced) && between.contains(['!', '?']));
    if (stop_then_space && !is_abbreviation) || between.contains("\n\n") || ends_unspaced {
        Gap::SentenceEnd
    } else {
        Gap::Pause
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// A word may have single hyphens, underscores, apostrophes, Catalan dots and Persian half-spaces inside it.
fn word_length(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_ascii_alphanumeric() || (!c.is_ascii() && is_letter(c) && !is_unspaced(c)) {
            end = at + c.len_utf8();
        } else if at != end || !matches!(c, '-' | '_' | '\'' | '·' | HALF_SPACE) {
            break;
        }
    }
    // C++ and C#, but not `i++` or a URL's fragment.
    let mark = ["++", "#"].into_iter().find(|mark| end == 1 && text[end..].starts_with(mark));
    let mark = mark
        .filter(|mark| text.starts_with(['C', 'c', 'F']) && !text[end + mark.len()..].starts_with(char::is_alphabetic));
    end + mark.map_or(0, str::len)
}

/// "Earth's" is "Earth" and "l'eau" is "eau". "O'Neill" stays whole, and "don't" is nothing.
fn without_clitic(word: &str) -> Option<Range<usize>> {
    let Some((head, tail)) = word.rsplit_once('\'') else { return Some(0..word.len()) };
    let is_any = |part: &str, forms: &[&str]| forms.iter().any(|form| part.eq_ignore_ascii_case(form));
    if is_any(tail, &["s", "d", "m", "ll", "re", "ve"]) {
        Some(0..head.len())
    } else if is_any(tail, &["t"]) {
        None
    } else if is_any(head, &["l", "d", "j", "n", "s", "c", "m", "t", "qu", "un", "dell", "all", "nell"]) {
        Some(head.len() + 1..word.len())
    } else {
        Some(0..word.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn marked(text: &str) -> String {
        let mut words = String::new();
        for_each_word(text, if text.contains('を') { "ja" } else { "zh" }, |word, gap| {
            words.extend([[" ", ",", "."][gap as usize], &text[word]])
        });
        words
    }

    #[test]
    fn words_keep_their_inner_marks_and_gaps_have_a_kind() {
        assert_eq!(
            marked("“The Earth's tides” don't stop. J. Doe uses C++, i++ and COVID-19\n\nl'eau"),
            ".The Earth,tides,stop.J,Doe uses C++,i,and COVID-19.eau"
        );
    }

    #[test]
    fn addresses_are_no_words() {
        let text = "See https://a.org/b?c=1. Mail me@a.org, or read /usr/share/doc on TCP/IP/UDP";
        assert_eq!(marked(text), ".See.Mail,or read,on TCP,IP,UDP");
    }

    #[test]
    fn chinese_and_japanese_are_segmented() {
        assert_eq!(marked("我们安装Debian系统。网络"), ".我们 安装 Debian 系统.网络");
        assert_eq!(marked("東京でサーバを管理する"), ".東京 で サーバ を 管理 する");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn words_are_never_empty_and_follow_each_other(text in "[aCsl'#+._ /@:中の・ー๏ก\u{301}\u{200c}-]{0,20}") {
            let mut end = 0;
            for_each_word(&text, "zh", |word, _| {
                assert!(word.start >= end && !text[word.clone()].is_empty());
                end = word.end;
            });
        }
    }
}
