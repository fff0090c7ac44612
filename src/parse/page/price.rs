//! Prices, as shops write them.

use std::sync::LazyLock;

use regex::Regex;

const CURRENCY: &str = r"(?:US|R|C|A)?\$|[€£¥₽₹₩₺₴]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|RUB|PLN|SEK|NOK|DKK|zł|Kč|kr|руб|تومان|ریال)\b|[円元]";
/// In India digits are grouped by two, and cents that are set high come after a space.
const AMOUNT: &str =
    r"(?:[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}|[0-9]{1,3}(?:[ ,.'’٬][0-9]{3})+|[0-9]+)(?:[.,][0-9]{1,2}| [0-9]{2}$)?";
/// A longer text is a sentence that mentions money.
const LONGEST_LABEL: usize = 70;

static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"(?i:(save|off|shipping|delivery|over):? )?";
    let after = r"(?i: ?(m|bn|k|million|billion|trillion|off|shipping|delivery|млн|млрд)\b)?";
    let rate = r"(?i:( ?/ ?[0-9]* ?\pL| per | a month))?";
    Regex::new(&format!("{before}(?:({CURRENCY}) ?({AMOUNT})|({AMOUNT}) ?({CURRENCY})){after}{rate}"))
        .expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Price {
    pub(super) amount: f64,
    /// As it is written: a dollar sign does not say whose.
    pub(super) currency: String,
    /// For a month or a kilo.
    is_rate: bool,
}

/// An old price is often shown beside the new one, and an instalment beside the whole.
pub(super) fn lowest(prices: impl Iterator<Item = Price>) -> Option<Price> {
    prices.min_by(|a, b| a.is_rate.cmp(&b.is_rate).then(a.amount.total_cmp(&b.amount)))
}

/// What a label says before its first price.
pub(super) fn name_in(label: &str) -> &str {
    label[..PRICE.find(label).map_or(label.len(), |price| price.start())].trim_end_matches([' ', '-', '–', ':', ','])
}

pub(super) fn find(label: &str) -> Option<Price> {
    if label.chars().nth(LONGEST_LABEL).is_some() || !label.contains(char::is_numeric) {
        return None;
    }
    let label: String = label.chars().map(crate::text::western_digit).collect();
    let prices =
        PRICE.captures_iter(&label).filter(|found| found.get(1).or(found.get(6)).is_none()).filter_map(|found| {
            let (currency, amount) = (found.get(2).or(found.get(5))?.as_str(), found.get(3).or(found.get(4))?.as_str());
            let (whole, cents) =
                amount.rsplit_once(['.', ',', ' ']).filter(|(_, last)| last.len() < 3).unwrap_or((amount, "0"));
            let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
            let (amount, is_rate) = (format!("{whole}.{cents}").parse().ok()?, found.get(7).is_some());
            Some(Price { amount, currency: currency.to_owned(), is_rate })
        });
    lowest(prices)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_price_is_read_in_any_notation_and_a_sum_is_none() {
        let cases = [
            ("$1,299.50", "1299.5 $"),
            ("1.299,50 €", "1299.5 €"),
            ("12 990 руб.", "12990 руб"),
            ("۲۵٬۰۰۰ تومان", "25000 تومان"),
            ("Was £20, now £15. Save £5", "15 £"),
            ("CHF 1'200", "1200 CHF"),
            ("A deal worth $5 million", ""),
            ("12 krill", ""),
            ("₹1,29,999", "129999 ₹"),
            ("$19 99", "19.99 $"),
            ("$899 or $75/month", "899 $"),
            ("$75 per month", "75 $"),
        ];
        for (label, expected) in cases {
            let found = super::find(label).map(|price| format!("{} {}", price.amount, price.currency));
            assert_eq!(found.unwrap_or_default(), expected);
        }
    }
}
