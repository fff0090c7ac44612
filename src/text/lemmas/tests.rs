use std::collections::BTreeSet;

use super::*;
use crate::text::inflection::stem_of;

/// A word with a capital is always written so.
fn form(written: &str, language: &str, pages: std::ops::Range<i64>) -> Form {
    let (form, uses) = (written.to_lowercase(), 3 * (pages.end - pages.start) as u64);
    let (capitals, lowers) = if form == written { (0, uses) } else { (uses, 0) };
    let pages = Some(pages.map(|page| page << 8 | 3).collect());
    Form { key: stem_of(&solid(&form), language), form, uses, capitals, lowers, pages }
}

fn labels_of(language: &str, forms: &[Form], dictionary: Option<&Dictionary>, kept: &[&str]) -> String {
    let words = WordRules { keep: kept.iter().map(|word| word.to_string()).collect(), ..WordRules::default() };
    let lemmas = of_forms(language, forms.to_vec(), dictionary, &words);
    Vec::from_iter(lemmas.into_iter().map(|lemma| lemma.label.unwrap_or(lemma.key))).join(" ")
}

fn labels(language: &str, text: &str, dictionary: Option<&Dictionary>) -> String {
    labels_of(language, &Vec::from_iter(text.split(' ').map(|word| form(word, language, 0..1))), dictionary, &[])
}

#[test]
fn forms_are_one_word_only_within_a_paradigm() {
    assert_eq!(
        labels("de", "Bär Bären Bar Leben Leber Küche Kuchen Blüte Blut", None),
        "bär bär bar leben leber küche kuchen blüte blut"
    );
    assert_eq!(
        labels("de", "Städte Kindern ging gemacht machen E-Mails Email", None),
        "stadt kind gehen machen machen email email"
    );
    assert_eq!(labels("ru", "статья статьи статуя люди", None), "статья статья статуя человек");
    // The first two of each end alike, and the third tells which is the base.
    assert_eq!(
        labels("ru", "рынок рынка рынком сказок сказка сказкой", None),
        "рынок рынок рынок сказка сказка сказка"
    );
    assert_eq!(labels("es", "puerto puerta puertas canción canciones", None), "puerto puerta puerta canción canción");
}

#[test]
fn forms_that_keep_to_their_own_pages_are_two_words() {
    let on = |pages| labels_of("de", &[form("Reis", "de", 0..20), form("Reise", "de", pages)], None, &[]);
    assert_eq!([on(19..40), on(10..30)], ["reis reise", "reis reis"]);
}

#[test]
fn a_common_noun_is_no_form_of_a_rare_verb() {
    let forms = [("programa", 0..20), ("programas", 0..20), ("programar", 0..1), ("programado", 0..1)];
    let forms = forms.map(|(word, pages)| form(word, "es", pages));
    assert_eq!(labels_of("es", &forms, None, &[]), "programa programa programar programar");
}

#[test]
fn nothing_is_folded_into_a_kept_word() {
    assert_eq!(labels_of("de", &[form("Städte", "de", 0..1)], None, &["stadt"]), "städte");
}

#[test]
fn clitics_come_off_where_the_corpus_shows_them() {
    assert_eq!(labels("ko", "학교는 학교를 고양이 고양이를 마을", None), "학교 학교 고양이 고양이 마을");
    assert_eq!(labels("he", "נמל בנמל ומהנמל מלח", None), "נמל נמל נמל מלח");
    assert_eq!([labels("ko", "바다는 바다가", None), labels("he", "בספר הספר", None)], ["바다 바다", "ספר ספר"]);
}

#[test]
fn short_stems_need_endings_that_many_stems_have() {
    assert_eq!(labels("pl", "autobus autobusem karta karty", None), "autobus autobus karta karty");
    let found = labels("pl", "karta karty ulica ulicy lampa lampy firma firmy kara kary", None);
    assert_eq!(found.split(' ').collect::<BTreeSet<_>>().len(), 6, "{found}");
}

#[test]
fn hunspells_affixes_lead_to_lemmas_and_make_no_other_words() {
    let affixes = "SET UTF-8\nFLAG long\nONLYINCOMPOUND oo\nSFX Pl Y 2\nSFX Pl 0 e [^e]\nSFX Pl aum äume aum\n\
        SFX Fe Y 1\nSFX Fe 0 in er\nSFX Ad Y 1\nSFX Ad 0 es .\nPFX Un Y 1\nPFX Un 0 un .";
    let dictionary = Dictionary::of_hunspell("5\nTisch/Pl\nSaum/Pl\nMaler/Fe\nklar/AdUn\ntische/oo", affixes, "de");
    assert_eq!(
        labels("de", "Tische Säume Malerin unklares Küchentische Glas-Tische", Some(&dictionary)),
        "tisch saum malerin unklar küchentisch glas-tisch"
    );
}

#[test]
fn how_hunspell_packs_its_words_is_no_grammar() {
    let affixes = "SFX N Y 1\nSFX N 0 n .\nSFX E Y 1\nSFX E 0 e .\nSFX P Y 1\nSFX P 0 en .\nSFX S Y 1\nSFX S 0 s .\n\
        SFX M Y 1\nSFX M 0 chen .\nSFX I Y 1\nSFX I en t en\nSFX X Y 1\nSFX X en st en\nSFX Y Y 1\nSFX Y en te en\n\
        SFX D Y 1\nSFX D 0 d en\nPFX m Y 1\nPFX m 0 - .";
    let words = "Stadt/m Städte/N Berg/S Berge/m Schule/m Schulen/S Katz/EP Weste/N Westen/S Teil/EMS Mai/N ob/P oben \
        hören/DIXY gehören/DIXY";
    let dictionary = Dictionary::of_hunspell(&words.replace(' ', "\n"), affixes, "de");
    for (forms, lemmas) in [
        ("Städten Berg Berge", "stadt berg berg"),
        ("Schule Schulen", "schule schule"),
        ("Westen Teil Teilchen oben gehören hört", "westen teil teilchen oben gehören hören"),
    ] {
        assert_eq!(labels("de", forms, Some(&dictionary)), lemmas);
    }
    let common = [("Mai", 0..20), ("Main", 20..40), ("Katze", 0..20), ("Katzen", 0..20)];
    let common = common.map(|(word, pages)| form(word, "de", pages));
    assert_eq!(labels_of("de", &common, Some(&dictionary), &[]), "mai main katze katze");
}

#[test]
fn a_table_tells_readings_apart_by_their_capitals() {
    let rows = [("Reisen", "Reise"), ("reisen", "reisen"), ("Mäuse", "Maus")];
    let dictionary = Dictionary::of_table(rows.into_iter(), "de");
    assert_eq!(
        [labels("de", "Reisen Mäuse", Some(&dictionary)), labels("de", "reisen", Some(&dictionary))],
        ["reise maus", "reisen"]
    );
}
