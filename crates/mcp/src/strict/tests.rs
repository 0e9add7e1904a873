use serde_json::json;

use super::*;

fn read(text: &str) -> Result<Message, Refusal> {
    Message::read(Bytes::copy_from_slice(text.as_bytes()))
}

fn call(params: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":0,"method":"tools/call","params":{params}}}"#)
}

#[track_caller]
fn check(text: &str, because: &str) {
    let refusal = read(text).map(|message| message.bytes).unwrap_err();
    assert!(refusal.why.contains(because), "{text}: {}", refusal.why);
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    for (text, because) in [
        (r#"{"id":1,"method":"ping","method":"tools/call"}"#, "comes twice"),
        (r#"{"id":1,"method":"ping","m\u0065thod":"tools/call"}"#, "comes twice"),
        (r#"{"id":1,"method":"ping","METHOD":"tools/call"}"#, "could be taken"),
        (r#"{"id":1,"method":"ping","method\u0000":"tools/call"}"#, "could be taken"),
        (r#"{"id":1,"method":"tools/call","params":{"name":"a"},"paramſ":{}}"#, "could be taken"),
        (r#"{"id":1,"result":{},"Method":"tools/call"}"#, "could be taken"),
        (r#"{"id":1,"__proto__":{"method":"tools/call"}}"#, "stand in"),
        (r#"{"id":1,"method":"Tools/Call"}"#, "could be taken"),
        (r#"{"id":1,"method":"tools/call "}"#, "could be taken"),
        (r#"{"id":1,"method":["tools/call"]}"#, "not text"),
        (r#"{"id":1,"method":"tools/call","result":{}}"#, "both"),
        (r#"{"method":"tools/call","params":{"name":"a"}}"#, "needs an id"),
        (r#"{"id":null,"method":"tools/call","params":{"name":"a"}}"#, "needs an id"),
        ("[]", "batch"),
        (r#"{"id":1,"method":"ping",}"#, "not JSON"),
        (r#"{"id":1,"method":"ping"/*,"method":"tools/call"*/}"#, "not JSON"),
        ("{\"id\":1,\"method\":\"pi\rng\"}", "not JSON"),
    ] {
        check(text, because);
    }
    for (params, because) in [
        (r#"{"name":"a","arguments":{"rows":[{"sql":"SELECT 1","sql":"DROP TABLE t"}]}}"#, "comes twice"),
        (r#"{"name":"a","Name":"b"}"#, "could be taken"),
        (r#"{"name":"a","argumentſ":{}}"#, "could be taken"),
        (r#"{"name":"a","request_state":"x"}"#, "could be taken"),
        (r#"{"name":"a","İnputResponses":{}}"#, "could be taken"),
        (r#"{"name":["a"]}"#, "not text"),
        (r#"{"name":100000000000000000000001}"#, "not text"),
        (r#"{"name":"a\u0000b"}"#, "control characters"),
        (r#"{"name":"a "}"#, "spaces around"),
        (r#"{"name":"a","arguments":"{\"sql\":1}"}"#, "not an object"),
        (r#"{"name":"a","arguments":{"path":"\udcc3\udca9"}}"#, "surrogate"),
        (r#"["a",{}]"#, "not an object"),
        (
            &format!(r#"{{"name":"a","arguments":{{"a":{}{}}}}}"#, "[".repeat(100_000), "]".repeat(100_000)),
            "nested",
        ),
    ] {
        check(&call(params), because);
    }
    assert!(Message::read(Bytes::from_static(b"{\"method\":\"\xff\"}")).is_err());
}

#[test]
fn a_text_that_was_cut_inside_an_emoji_passes_outside_a_call() {
    for text in [
        r#"{"id":1,"result":{"text":"\ud83d\ude00 \\ud83d \ud83d"}}"#,
        r#"{"id":1,"method":"prompts/get","params":{"name":"\ude00\ud83d\n"}}"#,
    ] {
        assert_eq!(read(text).unwrap().bytes, text);
    }
    check(r#"{"id":1,"method":"ping","params":{"a":"\ud83d"},"method":"ping"}"#, "comes twice");
}

#[test]
fn a_refused_response_is_not_answered_under_the_servers_id() {
    assert_eq!(read(r#"{"id":1,"result":{"a":1,"a":2}}"#).unwrap_err().id, None);
    assert!(read(r#"{"id":1,"method":"x","params":{"a":1,"a":2}}"#).unwrap_err().id.is_some());
}

#[test]
fn a_number_is_judged_with_all_its_digits() {
    for (written, judged) in [
        ("18446744073709551615", json!(u64::MAX)),
        ("-1.50e2", json!(-150.0)),
        ("0.1", json!(0.1)),
        ("0.0", json!(0.0)),
        (r#""say \"1e999\" \\""#, json!(r#"say "1e999" \"#)),
        ("18446744073709551617", json!("18446744073709551617")),
        ("100.000000000000000001", json!("100.000000000000000001")),
        ("1e999", json!("1e999")),
        ("1e-999", json!("1e-999")),
    ] {
        let text = call(&format!(r#"{{"name":"a","arguments":{{"n":{written}}}}}"#));
        let message = read(&text).unwrap();
        assert_eq!((&message.call().arguments["n"], &message.bytes), (&judged, &Bytes::from(text)));
    }
}
