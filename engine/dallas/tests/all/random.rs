//! Random script blocks, with the stale numbers, odd labels and misfit calls that real ones have.

use adit_dallas::standard;
use fastrand::Rng;

use crate::{block, cpp_of, parse};

const TEXTS: [&str; 9] = ["Object", "On/Off", "UserVar", "a: b", "end", "x\"y", "IT", "é", "12"];

fn pick<'a>(random: &mut Rng, from: &[&'a str]) -> &'a str {
    from[random.usize(..from.len())]
}

fn call(random: &mut Rng, depth: u32) -> (&'static str, String) {
    let function = &standard::functions()[random.usize(..239)];
    let arguments: Vec<_> = (0..random.u8(..4)).map(|_| value(random, depth + 1)).collect();
    let children = format!(" < {} >", arguments.join("|"));
    (&function.name, if arguments.is_empty() { String::new() } else { children })
}

fn value(random: &mut Rng, depth: u32) -> String {
    let (label, kind, number) = (pick(random, &TEXTS), random.u8(..20), random.i32(-2..4));
    if depth < 4 && random.u8(..5) == 0 {
        let (name, children) = call(random, depth);
        return format!("06:{name}:{label}{children}");
    }
    let fields = match kind {
        0 | 1 => format!("{}:{number}", random.u8(..3)),
        10 => format!("{}:{number}", random.u8(..4)),
        17 | 18 => format!("{}:{number}", random.u8(..2)),
        6 | 9 => format!("{:.6}", (random.f32() - 0.5) * 10f32.powi(random.i32(-3..12))),
        7 => "1.000000:-0.000000:2.500000".to_owned(),
        8 => pick(random, &["Hello", "<NOT_SPECIFIED>", "none"]).to_owned(),
        _ => number.to_string(),
    };
    format!("10:{kind}:{fields}:{label}")
}

fn condition(random: &mut Rng, depth: u32) -> String {
    match random.u8(..if depth < 3 { 4 } else { 3 }) {
        0 => "05:0".to_owned(),
        1 => format!("05:1 < {}|07:0:{} >", value(random, depth), random.u8(6..8)),
        2 => {
            let (left, right) = (value(random, depth), value(random, depth));
            format!("05:2 < {left}|07:1:{}|{right} >", random.u8(..6))
        }
        _ => {
            let parts: Vec<_> =
                (0..random.u8(1..4)).map(|_| condition(random, depth + 1)).collect();
            format!("09:{} < {} >", random.u8(..2), parts.join("|"))
        }
    }
}

fn body(random: &mut Rng, depth: u32) -> String {
    let statements =
        (0..random.u8(..4)).map(|_| match random.u8(..if depth < 3 { 6 } else { 4 }) {
            0 => "08:DO NOTHING".to_owned(),
            1..4 => {
                let (name, children) = call(random, depth);
                format!("08:{name}{children}")
            }
            kind => {
                let (test, then) = (condition(random, depth), body(random, depth + 1));
                let otherwise = format!("|04:1:0:1{}", body(random, depth + 1));
                format!("03:1 < {test} >|04:1:0:0{then}{}", if kind == 5 { &otherwise } else { "" })
            }
        });
    let statements: Vec<_> = statements.collect();
    if statements.is_empty() { String::new() } else { format!(" < {} >", statements.join("|")) }
}

fn random_block(random: &mut Rng) -> String {
    let mut nodes =
        "$$UTYPE_VALS_START UserVar|0:if|1:Twice|2:twice|3:7|$$UTYPE_VALS_END".to_owned();
    for list in ["SPECNAME", "OBJECT", "DOOR", "TRIGGER", "GOAL"] {
        let names: Vec<_> = (0..3).map(|_| pick(random, &TEXTS)).collect();
        nodes += &format!("|$${list}_LIST_START|{}|$${list}_LIST_END", names.join("|"));
    }
    for id in [7, 0, 300] {
        let (owner, index, event) = (random.u8(..3), random.i32(-2..3), random.u8(..32));
        let (chain, limit) = (pick(random, &["0", "1", "43246756"]), random.u8(..4));
        let (test, body) = (condition(random, 0), body(random, 0));
        nodes += &format!("|00:{id}:{}", pick(random, &TEXTS));
        nodes += &format!(
            " < 01:{owner}:{index}|02:{event}|03:0 < {test} >|04:0:{chain}:{limit}{body} >"
        );
    }
    block(3, &nodes)
}

fn node_lines(source: &str) -> Vec<&str> {
    let scripts =
        &source[source.find("\n00:").unwrap()..source.find("$$SCRIPT_BLOCK_END").unwrap()];
    scripts.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[test]
fn a_round_trip_through_text_and_cpp_keeps_every_line() {
    for seed in 0..300 {
        let source = random_block(&mut Rng::with_seed(seed));
        let program = parse(&source);
        let text = program.to_text();
        assert!(parse(&text) == program, "seed {seed}:\n{text}");
        let lines = node_lines(&source);
        assert_eq!(node_lines(&cpp_of(&parse(&text))), lines, "seed {seed}");
        let nodes = lines.iter().filter(|line| !line.starts_with("$$")).count();
        assert_eq!(program.counts().nodes, nodes, "seed {seed}");
    }
}
