//! Makes one HTTP response of what is sent to an outlet. Its first piece settles the form.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;

use crate::events::is_event_stream;
use crate::json;
use crate::outlet::{KEEP_ALIVE, Piece};
use crate::replies::{HEADER_MISMATCH, METHOD_NOT_FOUND, MISSING_CAPABILITY, UNSUPPORTED_VERSION};

/// Clients give up on a response that stays silent.
const SILENCE: Duration = Duration::from_secs(10);

/// What the relay knows about the response before it begins.
#[derive(Clone, Copy)]
pub struct Form {
    pub is_request: bool,
    pub is_modern: bool,
    /// No HTTP server is behind this, so keeping the connection alive is up to the relay.
    pub is_ours: bool,
}

pub async fn of(mut pieces: Receiver<Piece>, form: Form) -> Response {
    let mut first = next(&mut pieces, form.is_ours && form.is_request).await;
    let (status, headers) = match first.take_if(|piece| matches!(piece, Piece::Head(..) | Piece::Response(_)))
    {
        Some(Piece::Head(status, headers)) => (status, headers),
        Some(Piece::Response(code)) => (status(code.filter(|_| form.is_modern)), typed("application/json")),
        _ if first.is_none() && !form.is_request => return StatusCode::ACCEPTED.into_response(),
        _ => (StatusCode::OK, typed("text/event-stream")),
    };
    let is_stream = is_event_stream(&headers);
    if !is_stream {
        first = pieces.recv().await;
        match first {
            Some(Piece::Part { bytes, is_last: true, .. }) => {
                return (status, headers, Body::from(bytes)).into_response();
            }
            None => return (status, headers).into_response(),
            _ => {}
        }
    }
    let chunks = futures_util::stream::unfold(
        (first, pieces, false),
        move |(first, mut pieces, mut is_amid)| async move {
            let piece = match first {
                Some(first) => first,
                None => next(&mut pieces, form.is_ours && is_stream && !is_amid).await?,
            };
            let chunk = match piece {
                Piece::Part { bytes, is_first, is_last } if is_stream => {
                    is_amid = !is_last;
                    event(bytes, is_first, is_last)
                }
                Piece::Part { bytes, .. } | Piece::Aside(bytes) => bytes,
                Piece::Head(..) | Piece::Response(_) => Bytes::new(),
            };
            Some((Ok::<_, Infallible>(chunk), (None, pieces, is_amid)))
        },
    );
    (status, headers, Body::from_stream(chunks)).into_response()
}

pub fn json(status: StatusCode, body: Bytes) -> Response {
    (status, typed("application/json"), Body::from(body)).into_response()
}

pub fn typed(media_type: &'static str) -> HeaderMap {
    let headers = [
        (CONTENT_TYPE.as_str(), media_type),
        (CACHE_CONTROL.as_str(), "no-cache"),
        ("x-accel-buffering", "no"),
    ];
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        map.insert(name, HeaderValue::from_static(value));
    }
    map
}

async fn next(pieces: &mut Receiver<Piece>, breaks_silence: bool) -> Option<Piece> {
    if !breaks_silence {
        return pieces.recv().await;
    }
    timeout(SILENCE, pieces.recv()).await.unwrap_or(Some(Piece::Aside(Bytes::from_static(KEEP_ALIVE))))
}

fn event(data: Bytes, is_first: bool, is_last: bool) -> Bytes {
    let data = json::on_one_line(data);
    if !is_first && !is_last {
        return data;
    }
    [if is_first { &b"data: "[..] } else { b"" }, &data, if is_last { b"\n\n" } else { b"" }].concat().into()
}

/// The modern era gives some errors a status of their own.
fn status(error_code: Option<i32>) -> StatusCode {
    match error_code {
        Some(METHOD_NOT_FOUND) => StatusCode::NOT_FOUND,
        Some(HEADER_MISMATCH | MISSING_CAPABILITY | UNSUPPORTED_VERSION) => StatusCode::BAD_REQUEST,
        _ => StatusCode::OK,
    }
}
