use super::*;

fn defined(text: &str, language: &str) -> String {
    let pair = |own: &definitions::Definition| format!("{} = {}", own.abbreviation, own.meaning);
    Vec::from_iter(definitions(text, Some(language)).iter().map(pair)).join("; ")
}

#[test]
fn a_definition_is_found_in_either_order() {
    for (text, expected) in [
        ("We keep a write-ahead log (WAL) on disk.", "wal = write-ahead log"),
        ("It has a WAL (the write-ahead log).", "wal = write-ahead log"),
        ("a model (Multiversion Concurrency Control, MVCC).", "mvcc = multiversion concurrency control"),
        ("(adjusted hazard ratio [HR], 1.2)", "hr = hazard ratio"),
        (
            "under the General Agreement on Tariffs and Trade (GATT; see below)",
            "gatt = general agreement on tariffs and trade",
        ),
        ("the “Extensible Markup Language” (“XML”)", "xml = extensible markup language"),
        ("after in vitro fertilisation (IVF)", "ivf = in vitro fertilisation"),
        (
            "the Organisation of Petroleum Exporting Countries (OPEC)",
            "opec = organisation of petroleum exporting countries",
        ),
        ("an electrocardiogram (ECG)", "ecg = electrocardiogram"),
        ("of interleukin-6 (IL-6)", "il-6 = interleukin-6"),
        ("m for most common values (MCV)", "mcv = most common values"),
        ("the International Monetary Fund's (IMF) view", "imf = international monetary fund"),
        ("wide confidence intervals (CIs)", "ci = confidence interval; cis = confidence intervals"),
        ("two letters of credit (LOCs)", "loc = letter of credit; locs = letters of credit"),
    ] {
        assert_eq!(defined(text, "en"), expected, "{text}");
    }
}

#[test]
fn other_languages_define_them_too() {
    for (language, text, expected) in [
        ("de", "Die Europäische Zentralbank (EZB) tagt.", "ezb = europäische zentralbank"),
        ("fr", "par l'Organisation mondiale de la santé (OMS)", "oms = organisation mondiale de la santé"),
        ("ru", "Это Организация Объединённых Наций (ООН).", "оон = организация объединённых наций"),
        ("zh", "使用域名系统（Domain Name System，DNS）查询", "dns = domain name system"),
        ("zh", "他考入北京大学（以下简称“北大”）。", "北大 = 北京大学"),
    ] {
        assert_eq!(defined(text, language), expected, "{text}");
    }
}

#[test]
fn code_and_remarks_in_brackets_define_nothing() {
    for text in [
        "call write_ahead_log (WAL)",
        "call write ahead log(WAL)",
        "the value is not used any longer at all (NULL)",
        "a bad type of error (TypeError)",
        "It was written. All logs (WAL) are kept",
        "the write-ahead log of a server (WAL)",
        "WAL (which a lot of servers have)",
        "the WAL archive log (WAL)",
        "128 megabytes (128MB)",
        "the state (TS)",
        "Morococha S.A. (SIMSA)",
        "(WAL) (",
    ] {
        assert_eq!(defined(text, "en"), "", "{text}");
    }
    // Trying each way to take its letters would not end.
    assert_eq!(defined(&format!("{}b (AAAAAAAAAA)", "aa-".repeat(120)), "en"), "");
}

#[test]
fn meanings_are_the_same_but_for_endings_and_spelling() {
    for (one, other, expected) in [
        ("write-ahead log", "write ahead logging", true),
        ("multi-version concurrency control", "multiversion concurrency control", true),
        ("oestrogen receptors", "estrogen receptor", true),
        ("agreement on tariffs", "agreement of tariff", true),
        ("liquefied gas", "liquified gas", true),
        ("intracerebral bleeding", "intracranial bleeding", false),
        ("asian development bank", "african development bank", false),
        ("international cocoa agreement", "international coffee agreement", false),
    ] {
        assert_eq!(is_same_meaning(one, other), expected, "{one}");
    }
}

#[test]
fn spellings_go_by_rule_and_near_words_stay_apart() {
    let others =
        |form| Vec::from_iter(other_spellings(form).iter().map(|own| format!("{} {}", own.spelling, own.change)));
    for (form, expected) in [
        ("e-mail", "email joined"),
        ("re-enter", "reenter joined"),
        ("file system", "filesystem spaced"),
        ("u.k.", "uk initials"),
        ("отчёт", "отчет joined"),
        ("behaviour", "behavior english"),
        ("colourised", "colorized english"),
        ("labelled", "labeled english"),
        ("haemoglobin", "hemoglobin english"),
        ("naïve", "naive english"),
    ] {
        assert_eq!(others(form), [expected]);
    }
    let alone =
        "form four scoured prise filled stalled analyses timbre re-sign re-cover 1-2x résumé нёбо drücken node.js";
    for form in alone.split(' ').chain(["some time zone", "with-out"]) {
        assert_eq!(others(form), [""; 0], "{form}");
    }
}

#[test]
fn a_name_is_found_as_a_whole_word_in_any_case() {
    let names = Names::parse("wal\ncat\ne-mail\nu.s.\ntimezone\n北大\nоон");
    let found = |text| {
        let uses = names.uses(std::iter::once(text));
        Vec::from_iter(uses.iter().map(|own| (own.name, own.is_plain, own.is_spelling)))
    };
    assert_eq!(found("pg_wal, walls, e-mails, /bin/cat, cat(x), wal.org and the U.S.A."), []);
    assert_eq!(found("A CAT scan of a Cat. TimeZone"), [("cat", true, true), ("timezone", false, false)]);
    assert_eq!(found("在北大用WAL, ООН"), [("wal", false, true), ("оон", false, true), ("北大", true, true)]);
}
