//! Huge and deeply nested input is refused, on a small stack.

use crate::{Bench, check, with_files};

const DEEP: usize = 100_000;

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}ls{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn what_is_too_large_or_too_deep_is_critical() {
    let shapes = [
        ("(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ("$(", ")"),
        ("echo \"$(", ")\""),
        ("echo ${a:-", "}"),
        ("cat <(", ")"),
        ("if ", "; then :; fi"),
        ("while :; do ", "; done"),
        ("for a in 1 2; do ", "; done"),
        ("env ", ""),
        ("eval ", ""),
        ("xargs ", ""),
        ("{a,", "}"),
        ("[[ $(", ") ]]"),
        ("echo $((", "))"),
        ("cat <<A\n", ""),
        ("$(", ""),
    ];
    let mut commands: Vec<String> = Vec::from_iter(
        [DEEP, 5_000].into_iter().flat_map(|depth| shapes.map(|(open, close)| nested(open, close, depth))),
    );
    commands.extend([
        format!("echo {}", "a".repeat(1 << 20)),
        "ls;".repeat(80_000),
        format!("case a in {} esac; rm -r src", "b) :;; ".repeat(30_000)),
        format!("echo {}; rm -r src", "~".repeat(200_000)),
        format!("echo {}; rm -r src", "[".repeat(200_000)),
        format!("echo {}; rm -r src", "$a".repeat(100_000)),
        format!("rm -r src {}", "a/".repeat(2_000) + " ").repeat(50),
        format!("git {}push -f", "-c a.b=c ".repeat(25_000)),
        format!("sed {}.env", "-e p ".repeat(40_000)),
        format!("{}rm -r src", "a=1 ".repeat(50_000)),
        format!("cat <<A\n{}\nA\nrm -r src", "$a ".repeat(80_000)),
        format!("find {}-delete", "\\( -name a -o ".repeat(15_000)),
        format!("{}rm -r src", "mv a b; ln -s c d; ".repeat(10_000)),
        format!("{}rm -r src", "cd a; ".repeat(40_000)),
        "ls|".repeat(80_000) + "ls",
        "a=1&&".repeat(50_000) + "rm -r src",
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=aaaa; {}", "a=$a$a; ".repeat(60)),
        "f() { f; f; }; f".to_owned(),
        nested("for a in 1 2 3 4 5 6 7 8; do ", "; done", 12),
        format!("cat {}", "a ".repeat(100_000)),
        format!("rsync {}/tmp/a", "-a src/ ".repeat(3_000)),
        format!("sqlite3 a.db{}", " .tables".repeat(10_000)),
        format!("rm {}", "-f <a ".repeat(40_000)),
        format!("echo {}; rm -r src", "$(:)".repeat(50_000)),
        (0..20_000).map(|number| format!("a{number}=1;")).collect(),
    ]);
    let small_stack = std::thread::Builder::new().stack_size(2 << 20);
    let test = small_stack.spawn(move || {
        let bench = Bench::new().unwrap();
        for command in &commands {
            check(&bench, &[(command, "critical")]);
        }
    });
    test.unwrap().join().unwrap();
}

#[test]
fn a_makefile_that_takes_too_much_work_is_critical() {
    let rules = "test: a b c\n".repeat(5_000);
    let macros = format!("A = {}\ntest:\n{}", "$(1) ".repeat(5_000), "\t: $(call A,)\n".repeat(2_000));
    for makefile in [rules, macros] {
        check(&with_files(&[("Makefile", &makefile)]), &[("make test", "too-complex")]);
    }
}

#[test]
fn a_flag_that_is_repeated_costs_no_more_each_time() {
    let command = format!("kill {}", "-KILL ".repeat(5_000));
    check(&Bench::new().unwrap(), &[(&command, "end-process")]);
}

#[test]
fn long_real_commands_are_within_the_limits() {
    let document =
        format!("cat > a.md <<'EOF'\n{}EOF", "| Some `text` | $signs (and more) |\n".repeat(5_000));
    let chain = ["git status"; 500].join(" && ");
    check(
        &Bench::new().unwrap(),
        &[(&document, "routine"), (&chain, "read"), (&nested("( ", " )", 10), "read")],
    );
}
