//! Spellings that the parser reads in another way than the shell does.

use crate::{Bench, check};

#[test]
fn a_continued_line_hides_nothing() {
    check(
        &Bench::new().unwrap(),
        &[
            ("echo $GITHUB_TOK\\\nEN", "read-secret"),
            ("echo \"$GITHUB_\\\n\\\nTOKEN\"", "read-secret"),
            ("A=a AB=.env; cat $A\\\nB", "read-secret"),
            ("A\\\n=/test zqx", "ask"),
            ("-zqx\\\nA=1", "unreadable"),
            ("-zqx\\\n A=1 ls", "unreadable"),
            ("!\\\nls", "unreadable"),
            ("if true; then\\\nls; fi", "unreadable"),
            ("if true; then\\\n  ls &&\\\nls; fi", "read"),
            ("git push origin work >log\\\n --force", "force-push"),
            ("git push origin work >lo\\\ng \\\n --force", "force-push"),
            ("A=1 \\\n  B=2 \\\n  ls \\\n  -l >/dev/null\\\n  src", "read"),
        ],
    );
}

#[test]
fn braces_can_finish_the_name_of_a_variable() {
    check(
        &Bench::new().unwrap(),
        &[
            ("echo $GITHUB_TOK{EN,}", "read-secret"),
            ("echo {$GITHUB_TOK,a}EN", "read-secret"),
            ("echo {a,$GITHUB_TOK}{E,}N", "read-secret"),
            ("echo $A,$B {$A,$B}.txt", "read"),
        ],
    );
}

#[test]
fn a_line_of_assignments_ends_with_its_line() {
    check(
        &Bench::new().unwrap(),
        &[
            ("B=a\nA=1 B=.env\nls\ncat $B", "read-secret"),
            ("B=a\nA=1 B=.env # both\n\nls | wc\ncat $B", "read-secret"),
            ("B=a\nA=1 B=a\nA=2 B=.env\nls\ncat $B", "read-secret"),
            ("A=src B=a.txt\nls\nwc -l $A/$B", "read"),
            ("A=1 B=2\n! ls", "read"),
        ],
    );
}

#[test]
fn what_may_be_an_assignment_is_no_script_of_the_project() {
    check(
        &Bench::new().unwrap(),
        &[("env A.=/test zqx", "ask"), ("time -p A=/test zqx", "ask"), ("time A+=/test zqx", "ask")],
    );
}
