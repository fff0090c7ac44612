use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::spelling::unify;

/// Each word after a sign for its gap.
fn marked_in(text: &str, language: &str) -> String {
    let (mut words, languages) = (String::new(), Languages::of_page(Some(language)));
    let text = unify(text, languages.page);
    for_each_word(&text, languages, |word, gap| words.extend([[" ", ",", "|"][gap as usize], &text[word]]));
    words
}

fn marked(text: &str) -> String {
    marked_in(text, "en")
}

#[test]
fn words_keep_their_inner_marks_and_gaps_have_a_kind() {
    assert_eq!(
        marked("“The Earth's tides” don't stop. J. Doe uses C++, i++ and COVID-19\n\nO'Neill"),
        "|The Earth,tides,stop|J,Doe uses C++,i,and COVID-19|O'Neill"
    );
}

#[test]
fn abbreviations_keep_their_dots_and_ampersands() {
    assert_eq!(
        marked("The U.S. Navy, the U.K.'s Ph.D. or U.S and a.b"),
        "|The U.S. Navy,the U.K.,Ph.D. or U.S and a,b"
    );
    assert_eq!(marked("R&D, AT&T's R & D, S&amp;P, salt&pepper"), "|R&D,AT&T,R & D,S&P,salt,pepper");
}

#[test]
fn other_languages_mark_their_abbreviations_otherwise() {
    assert_eq!(
        marked_in("Los EE. UU. y los RR.HH. del siglo XX. Luego", "es"),
        "|Los EE. UU. y los RR.HH. del siglo XX|Luego"
    );
    assert_eq!(marked_in("צה״ל מנכ\"לים ה\"מדינה\"", "he"), "|צה\"ל מנכ\"לים ה,מדינה");
}

#[test]
fn only_names_in_lower_case_keep_two_underscores_at_each_end() {
    assert_eq!(
        marked("Call a.__init_subclass__() or __Note__ __this one__"),
        "|Call a,__init_subclass__,or,Note,this one"
    );
}

#[test]
fn names_keep_their_dots_and_a_missing_space_joins_nothing() {
    let text =
        "Node.js (.NET) or ASP.NET read pg_hba.conf and .pgpass in a batch.Then socket.bind(80) ends.so .it...is";
    assert_eq!(
        marked(text),
        "|Node.js,.NET,or ASP.NET read pg_hba.conf and .pgpass in a batch,Then socket,bind,80,ends,so,it,is"
    );
}

#[test]
fn a_word_may_start_with_digits() {
    let words = "2FA 2fa 16S 3D-printed 3-D 5G 5g 4K 3M 5-HT 3GPP";
    let numbers = "1990s 1990S 20th 20TH 2nd 10km 5km 10GB 100MHz 16s 10M 5V 3pm 10-year 2ème 1er 0x1F 2x 42";
    assert_eq!(Vec::from_iter(words.split(' ').filter(|word| is_number(word))), [""; 0]);
    assert_eq!(Vec::from_iter(numbers.split(' ').filter(|word| !is_number(word))), [""; 0]);
}

#[test]
fn clitics_come_off() {
    let french = marked_in("Jusqu’à l'eau, dit-il, lorsqu'un d'O'Neill aujourd'hui", "fr");
    assert_eq!(french, "|Jusqu' à l' eau,dit,lorsqu' un d' O'Neill aujourd'hui");
    assert_eq!(marked_in("sull'arte dall'acqua", "it"), "|sull' arte dall' acqua");
    assert_eq!(marked_in("Ankara'dan Konya’ya", "tr"), "|Ankara,Konya");
}

#[test]
fn footnote_marks_come_off_and_subscripts_stay() {
    assert_eq!(marked("A ditch² gives CO₂ and H<sub>2</sub>O"), "|A ditch gives CO2 and H2O");
}

#[test]
fn tags_and_entities_are_no_words() {
    let text =
        "<jats:p>We saw <i>Daphnia</i> &lt; 20&nbsp;caf&eacute;s &lt;b&gt;here&lt;/b&gt;</jats:p><a href=\"x\">Next";
    assert_eq!(marked(text), "|We saw Daphnia,20 cafés here|Next");
    assert_eq!(marked("List<String> if a<b and c>d"), "|List,String,if a,b and c,d");
}

#[test]
fn formulas_and_commands_are_no_words_and_prices_are_no_formula() {
    let text = r#"By $\frac{max}{n}$ or \(sin\) a \emph{martingale} \cite{smith} of Schr\"odinger"#;
    assert_eq!(marked(text), "|By,or,a,martingale,of Schrödinger");
    assert_eq!(marked("It costs $40 with its battery and US$25"), "|It costs,40 with its battery and US,25");
}

#[test]
fn addresses_are_no_words() {
    let text = "See https://a.org/b?c=1. Mail j.doe@a.org, or read /usr/share/doc on TCP/IP/UDP";
    assert_eq!(marked(text), "|See|Mail,or read,on TCP,IP,UDP");
}

#[test]
fn scripts_without_spaces_are_segmented() {
    assert_eq!(marked_in("我们安装Debian系统。网络", "zh"), "|我们 安装 Debian 系统|网络");
    assert_eq!(marked_in("東京でサーバを管理する", "ja"), "|東京 で サーバ を 管理 する");
    assert_eq!(marked_in("น้ำในถ้ำ", "th"), "|น้ำ ใน ถ้ำ");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]
    #[test]
    fn words_are_never_empty_and_follow_each_other(
        text in r"[aCslté2'#+._ /@:&<>$\\({}中の・ー๏ก\u{301}\u{200c}-]{0,20}",
        language in prop::sample::select(&["zh", "fr", "tr"]),
    ) {
        let mut end = 0;
        for_each_word(&text, Languages::of_page(Some(language)), |word, _| {
            assert!(word.start >= end && !text[word.clone()].is_empty());
            is_number(&text[word.clone()]);
            end = word.end;
        });
    }
}
