//! The web app's files, which `build.rs` bundles and this binary embeds.

use axum::Router;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

struct Asset {
    name: &'static str,
    content_type: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

const PAGE: &str = "index.html";

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |router, asset| {
        let path = if asset.name == PAGE { "/".to_owned() } else { format!("/{}", asset.name) };
        router.route(&path, get(move |headers: HeaderMap| async move { asset.respond(&headers) }))
    })
}

impl Asset {
    /// Whether the name ends in a hash of the content, as in `app-1A2B.js`.
    fn is_hashed(&self) -> bool {
        self.name.contains('-')
    }

    fn respond(&self, request: &HeaderMap) -> Response {
        let caching = if self.is_hashed() { "public, max-age=31536000, immutable" } else { "no-cache" };
        let headers =
            [(CONTENT_TYPE, self.content_type), (CACHE_CONTROL, caching), (VARY, "accept-encoding")];
        if request.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).is_some_and(accepts_gzip) {
            (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}

/// A weighted `gzip;q=…` gets the plain file, which is always acceptable.
fn accepts_gzip(accept_encoding: &str) -> bool {
    accept_encoding.split(',').any(|coding| coding.trim() == "gzip")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gzip_goes_only_to_clients_that_name_it() {
        let cases =
            [("gzip", true), ("br, gzip, zstd", true), ("gzip;q=0", false), ("br", false), ("", false)];
        for (header, expected) in cases {
            assert_eq!(accepts_gzip(header), expected, "{header}");
        }
    }

    #[test]
    fn the_page_or_a_script_names_every_hashed_file() {
        let namers = ASSETS
            .iter()
            .filter(|asset| asset.name == PAGE || asset.name.ends_with(".js") && asset.is_hashed());
        let page: String = namers.map(|asset| str::from_utf8(asset.plain).unwrap()).collect();
        for asset in ASSETS.iter().filter(|asset| asset.is_hashed()) {
            assert!(page.contains(&format!("\"/{}\"", asset.name)), "{}", asset.name);
        }
    }

    #[test]
    fn the_first_load_is_under_100_kib_compressed() {
        // A screen that loads on demand is named for its component.
        let first = ASSETS.iter().filter(|asset| !asset.name.starts_with(char::is_uppercase));
        let (words, rest): (Vec<_>, Vec<_>) = first.partition(|asset| asset.name.starts_with("words-"));
        let longest_language = words.iter().map(|asset| asset.gzipped.len()).max().unwrap();
        assert!(rest.iter().map(|asset| asset.gzipped.len()).sum::<usize>() + longest_language < 100 * 1024);
    }
}
