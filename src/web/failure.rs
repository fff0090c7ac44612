//! Why a request got no answer.

use super::guard::{PRIVATE_ADDRESS, Refusal};

/// A short cause with no URL in it, so that equal failures count together and no proxy password is kept.
pub(crate) fn cause_of(error: &reqwest::Error) -> String {
    let chain = || std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let causes: Vec<String> = chain().map(|cause| cause.to_string().to_lowercase()).collect();
    let innermost =
        causes.last().map_or("the request could not be made", |text| text.split(" (os error").next().unwrap_or(text));
    match innermost {
        _ if error.is_timeout() => "timed out",
        _ if chain().any(|cause| cause.is::<Refusal>()) => PRIVATE_ADDRESS,
        // reqwest does not export the types of these.
        _ if causes.iter().any(|text| text.contains("dns error")) => "host name not found",
        _ if innermost.contains("corrupt message") => "the server does not speak TLS; try http://",
        _ if innermost.contains("unknownissuer") => "the certificate's issuer is unknown; name it in SSL_CERT_FILE",
        _ if innermost.contains("invalid peer certificate") && innermost.len() > 60 => "invalid peer certificate",
        _ => innermost,
    }
    .to_owned()
}
