use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each line is `a/b/c:text`, with its verdict.
fn layout(lines: &[(&str, Verdict)]) -> Layout {
    let node = |parent, label: &str, text: &str| Node {
        parent,
        label: label.into(),
        is_frame: label != "p",
        opening: text.into(),
    };
    let mut layout = Layout { nodes: vec![node(0, "html", "")], lines: Vec::new() };
    for (line, verdict) in lines {
        let ((path, text), mut place) = (line.split_once(':').unwrap(), 0);
        for label in path.split('/') {
            let known = layout.nodes.iter().position(|own| own.parent == place && own.label == label);
            layout.nodes.extend(known.is_none().then(|| node(place, label, text)));
            place = known.unwrap_or(layout.nodes.len() - 1);
        }
        let text_hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32;
        layout.lines.push(Line { node: place, verdict: *verdict, letters: text.len(), text_hash });
    }
    layout
}

fn page(number: usize, [aside, note]: [Verdict; 2]) -> Layout {
    layout(&[
        ("menu:Home", Verdict::Boilerplate),
        (&format!("page/h1:Title {number}"), Verdict::Headline),
        (&format!("page/text/p:{}", format!("Text {number}. ").repeat(30)), Verdict::Kept),
        (&format!("page/text/note:Note {number}"), note),
        (&format!("page/text/blurb:Author {}", number % 2), Verdict::Spare),
        ("page/text/p:Please subscribe.", Verdict::Kept),
        (&format!("page/aside:Teaser {number}"), aside),
    ])
}

#[test]
fn content_is_what_varies_in_the_frame_that_the_pages_agree_on() {
    let other =
        |number| layout(&[("top:Home", Verdict::Boilerplate), (&format!("main/p:Text {number}"), Verdict::Kept)]);
    let pages = (0..8).map(|number| page(number, [Verdict::Spare; 2])).chain((0..5).map(other));
    let packed: Vec<Vec<u8>> = pages.map(|layout| layout.pack()).collect();
    let (rules, patterns) = learn(packed.iter().map(Vec::as_slice).collect());
    let first = "html\n  menu  \"Home\"\n  page\n    h1  * title\n    text  * content\n    aside  *";
    assert_eq!(patterns, [first, "html\n  top  \"Home\"\n  main  * content"]);
    assert_eq!(learn(packed.iter().rev().map(Vec::as_slice).collect()).0.0, rules.0);

    let (template, edits) = fit(&page(99, [Verdict::Kept, Verdict::Spare]), &rules.0).unwrap();
    let expected =
        [Edit::Restore { spare: 0, blocks_after: 2 }, Edit::Drop { blocks_after: 1 }, Edit::Drop { blocks_after: 0 }];
    assert_eq!((template, edits.into_iter().map(Edit::of).collect::<Vec<_>>()), (1, expected.to_vec()));
    assert_eq!(fit(&other(99), &rules.0), Some((2, Vec::new())));
    assert_eq!(fit(&layout(&[("table/td:Text", Verdict::Kept)]), &rules.0), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_layouts_and_rules_do_no_harm(place in 0..150_usize, byte: u8, rules in prop::collection::vec(-1..4_i64, 0..20)) {
        let mut packed = page(1, [Verdict::Spare; 2]).pack();
        let length = packed.len();
        packed[place % length] = byte;
        let learnt = learn(vec![&packed; 5]).1.len();
        let fitted = Layout::unpack(&packed).and_then(|layout| fit(&layout, &rules));
        prop_assert!(learnt == 0 && fitted.is_none());
    }
}
