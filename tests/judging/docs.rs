use super::*;

fn policies() -> Vec<&'static str> {
    let fenced = include_str!("../../docs/policy.md").split("```").skip(1).step_by(2);
    let blocks: Vec<_> = fenced.filter_map(|block| block.strip_prefix("toml")).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn every_policy_loads_and_does_what_its_comments_say() {
    for policy in policies() {
        let home = Home::with_policy(policy);
        let claims: Vec<_> = policy.lines().filter_map(|line| line.split_once("sayso check")).collect();
        assert!(!claims.is_empty(), "{policy}");
        for (outcome, call) in claims {
            let verdict = home.check(call, outcome.trim_matches(['#', ':', ' ']));
            assert_eq!(verdict["problems"], serde_json::json!([]));
        }
    }
}
