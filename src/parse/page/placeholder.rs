//! Pages that stand in for the one that was asked for, with status 200: "not found", a sign-in form, or a bot check.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::Problem;

/// A page about such things says more than this.
const MOST_LETTERS: usize = 600;
/// A bot check may explain itself.
const MOST_LETTERS_OF_A_CHECK: usize = 2_500;
/// Beside the phrase, a heading has only such words as `Sorry` or `Error`.
const MOST_OTHER_WORDS: usize = 4;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?ix){text}")).expect("a valid pattern")
}

static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*(?:(?:http\ )?(?:error|fehler|erreur|ошибка)\W*)?404\W*(?:$|error|page|not|oops)
        | ^\W*(?:not\ found|nothing\ (?:was\ )?found|no\ such\ page)
        | (?:(?:this|that|the)\ )?(?:requested\ )?(?:page|article|content|post|product|file)\ (?:you.{0,25}?\ )?
          (?:(?:was|is)\ )?(?:not\ found|(?:can.?t|cannot|could.?n.t|could\ not)\ be\ found|(?:does.?n.t|does\ not)\ exist
          |no\ longer\ (?:exists|available)|(?:not\ |un)available)
        | we\ (?:can.?t|cannot|could.?n.t|could\ not)\ find\ (?:that|this|the)\ page(?:\ you.*)?
        | seite\ (?:wurde\ |konnte\ )?nicht\ gefunden | page\ (?:non\ trouvée|introuvable) | p[áa]gina\ (?:no|não|non|niet)\ (?:encontrada|trovata|gevonden)
        | страница\ не\ найдена | nie\ znaleziono\ strony | sayfa\ bulunamadı | 页面(?:不存在|未找到) | ページが見つかりません | 페이지를\ 찾을\ 수\ 없 | صفحه.{0,15}(?:پیدا|یافت)\ نشد",
    )
});

static SIGN_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:(?:sign|log)[\ -]?(?:in|on)(?:\ (?:to|with|or|required|page)\b.*)?|members?\ only|password(?:\ \w+)?|protected:.*|authentication\ required
        |welcome\ back        |anmeld(?:en|ung)|einloggen|connexion|se\ connecter|iniciar\ sesión|acceso|accedi|entrar|inloggen|вход|войти|авторизация|ورود)\W*$
        | 登录 | ログイン | 로그인",
    )
});

static BOT_CHECK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*(?:please\ )?(?:making\ sure|verify(?:ing)?|confirm(?:ing)?|checking|prove)\ (?:that\ |if\ )?you.{0,4}\ (?:not\ an?\ (?:ro)?bot|(?:a\ )?human)
        | ^\W*(?:(?:bot|human|browser)\ (?:check|verification)|checking\ your\ (?:browser|connection)
        |security\ checkpoint|client\ challenge)\W*$",
    )
});

/// The parts of a title or a headline, between the marks that set a site's name apart.
fn says(pattern: &Regex, heading: &str) -> bool {
    heading.split(['|', '–', '—', '·', '»', '‹']).flat_map(|part| part.split(" - ")).any(|part| {
        let words = |text: &str| text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let others = |found: regex::Match| words(&part[..found.start()]) + words(&part[found.end()..]);
        pattern.find(part).is_some_and(|found| others(found) <= MOST_OTHER_WORDS)
    })
}

/// Whether `of` is worth the reading of a page with these headings.
pub(super) fn may_be_one(headings: [&str; 2], has_password_field: bool) -> bool {
    has_password_field || headings.iter().any(|own| [&NOT_FOUND, &BOT_CHECK].iter().any(|kind| says(kind, own)))
}

/// `headings` are its title and its headline, and `letters` those of its main content.
pub(super) fn of(headings: [&str; 2], letters: usize, has_password_field: bool, has_script: bool) -> Option<Problem> {
    let is = |kind: &Regex| headings.iter().any(|heading| says(kind, heading));
    match letters {
        ..MOST_LETTERS_OF_A_CHECK if has_script && is(&BOT_CHECK) => Some(Problem::BotCheck),
        ..MOST_LETTERS if is(&NOT_FOUND) => Some(Problem::SoftNotFound),
        ..MOST_LETTERS if has_password_field && is(&SIGN_IN) => Some(Problem::SignIn),
        _ => None,
    }
}

/// Whether a redirect leads from a page to the place where members sign in.
pub(super) fn leads_to_sign_in(from: &Url, to: &Url) -> bool {
    let is_for_signing_in = |url: &Url| {
        let (host, path) = (url.host_str().unwrap_or(""), url.path().to_ascii_lowercase().replace(['-', '_'], ""));
        let mut names = path.split('/').chain([host]).filter_map(|part| part.split('.').next());
        names.any(|name| matches!(name, "login" | "logon" | "signin" | "wplogin" | "sso" | "authorize"))
    };
    is_for_signing_in(to) && !is_for_signing_in(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_that_is_the_phrase_marks_a_short_page() {
        let kind = |title| of([title, ""], 100, true, true);
        for title in ["404", "Oops! That page can’t be found. | Post", "Error 404 - Post", "Seite nicht gefunden"] {
            assert_eq!(kind(title), Some(Problem::SoftNotFound), "{title}");
        }
        assert_eq!(kind("Log In ‹ The Post"), Some(Problem::SignIn));
        assert_eq!(kind("Making sure you're not a bot!"), Some(Problem::BotCheck));
        for title in [
            "Peugeot 404",
            "Missing hiker not found",
            "Rangers sign in January",
            "Are you a robot?",
            "How to prove you're human",
            "How to mend a page not found error on your site",
        ] {
            assert_eq!(kind(title), None, "{title}");
        }
        assert_eq!([of(["Page not found", ""], 900, true, true), of(["Sign in", ""], 100, false, true)], [None; 2]);
    }
}
