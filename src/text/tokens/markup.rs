//! Tags and LaTeX in what should be plain text, as abstracts have them. They stay in the text, and are no words.

use super::Gap;

/// A tag or a formula is shorter, and an element that is not closed so soon is taken for text.
const REACH: usize = 1_000;
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "br", "div", "title", "sec", "abstract", "li", "ul", "ol", "table", "tr", "td", "th", "h1", "h2", "h3", "h4",
    "h5", "h6", "hr", "blockquote", "list-item", "caption",
];
/// Their arguments are labels and symbols.
#[rustfmt::skip]
const WITHOUT_PROSE: &[&str] = &[
    "cite", "ref", "eqref", "autoref", "cref", "label", "url", "href", "begin", "end", "math", "usepackage",
    "documentclass", "includegraphics", "operatorname", "setlength", "bibliography",
];

/// The usual ones that take no argument.
const BARE_COMMANDS: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma \
    tau phi varphi chi psi omega times cdot pm mp sim simeq approx leq geq le ge neq ll gg lesssim gtrsim propto infty circ \
    deg odot ell hbar partial nabla sum int log to rightarrow leftarrow ldots dots cdots left right langle rangle quad qquad \
    bf it em rm tt sc cal item par noindent newline centering hline maketitle newpage latex tex";

pub(super) fn may_start(c: char) -> bool {
    matches!(c, '<' | '$' | '\\')
}

/// The length of a tag, a formula or a command, and the gap that it makes.
pub(super) fn at_start_of(text: &str) -> Option<(usize, Gap)> {
    let text = &text[..text.floor_char_boundary(REACH)];
    let until = |end: &str| Some((2 + text[2..].find(end)? + end.len(), Gap::Pause));
    match text.as_bytes() {
        [b'<', ..] => tag(text),
        [b'$', b'$', ..] => until("$$").filter(|(length, _)| text[..*length].contains(['\\', '^'])),
        [b'$', ..] => formula_length(text).map(|length| (length, Gap::Pause)),
        [b'\\', b'(', ..] => until("\\)"),
        [b'\\', b'[', ..] => until("\\]"),
        _ => command_length(text).map(|length| (length, Gap::Space)),
    }
}

/// `List<String>` and `a<b and c>d` have no tag.
fn tag(text: &str) -> Option<(usize, Gap)> {
    let (inside, after) = text[1..].split_once('>').filter(|(inside, _)| !inside.contains('<'))?;
    let whole_name = inside.trim_matches('/').split(' ').next()?;
    let is_name = whole_name.starts_with(|c: char| c.is_ascii_alphabetic())
        && whole_name.bytes().all(|c| c.is_ascii_alphanumeric() || b":-_".contains(&c));
    let name = whole_name.rsplit(':').next()?.to_ascii_lowercase();
    let is_block = BLOCKS.contains(&name.as_str());
    let is_tag = match inside.trim_matches(['/', ' ']) == whole_name {
        true => {
            inside.contains('/')
                || is_block
                || whole_name.matches(':').count() == 1
                || after.contains(&format!("</{whole_name}>"))
        }
        false => inside.contains("=\"") || inside.contains("='"),
    };
    // In MathML, the text between the tags is symbols.
    let formula = (name == "math").then(|| after.find(&format!("</{whole_name}>"))).flatten().unwrap_or(0);
    (is_name && is_tag).then_some((inside.len() + 2 + formula, if is_block { Gap::SentenceEnd } else { Gap::Space }))
}

/// Between two prices there is prose: the second dollar sign has a space before it, or a digit after it.
fn formula_length(text: &str) -> Option<usize> {
    let (inside, after) = text[1..].split_once('$')?;
    let is_tight = !inside.starts_with(' ') && !inside.ends_with(' ') && !after.starts_with(char::is_numeric);
    let is_prose = inside.split(' ').filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic)).count() > 1;
    let is_formula = inside.contains('\\') && inside.contains(['{', '_', '^']);
    let is_shell = after.starts_with(char::is_alphabetic) && inside.starts_with(char::is_uppercase) && inside.len() > 2;
    (is_tight && (is_formula || !(is_prose || is_shell))).then_some(inside.len() + 2)
}

/// `\copy` and `App\Router` have none.
fn command_length(text: &str) -> Option<usize> {
    let length = 1 + text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, rest) = (&text[1..length], &text[length..]);
    let has_no_prose = WITHOUT_PROSE.iter().any(|start| name.starts_with(start)) && rest.starts_with(['{', '[', '*']);
    let argument = rest.find('}').filter(|_| has_no_prose).map_or(0, |end| end + 1);
    let is_bare = || BARE_COMMANDS.split(' ').any(|own| own.eq_ignore_ascii_case(name));
    (length > 1 && (rest.starts_with(['{', '[', '*', '^']) || rest.starts_with("_{") || is_bare()))
        .then_some(length + argument)
}
