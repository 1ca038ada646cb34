//! Random C functions, compiled in several ways and run here and on the real processor.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use adit_x86::{Access, Machine, Register, Trap};
use fastrand::Rng;

const FUNCTIONS: usize = 14;
const OPTIONS: [&str; 5] = [
    "-O0 -march=i386",
    "-O2 -march=i386",
    "-Os -march=i686",
    "-O2 -march=i686",
    "-O3 -march=pentium4 -mfpmath=sse",
];
const INTEGERS: [&str; 7] = ["c", "b", "s", "w", "i", "u", "q"];

const PRELUDE: &str = "
typedef struct { signed char c; unsigned char b; short s; unsigned short w; int i; unsigned u;
                 long long q; float f; double d; int list[16]; float floats[16]; } State;
static double tame(double x) { return x > 1e-9 && x < 1e9 || x < -1e-9 && x > -1e9 ? x : 1.25; }
void *memcpy(void *to, const void *from, unsigned size) {
    void *start = to;
    __asm__ volatile(\"rep movsb\" : \"+D\"(to), \"+S\"(from), \"+c\"(size) : : \"memory\");
    return start;
}
static State states[64];
";

const START: &str = "
__attribute__((force_align_arg_pointer)) void _start(void) {
    static const unsigned short control = 0x27F;
    static State v = {1, 2, 3, 4, 5, 6, 7, 8.5f, 9.25};
    __asm__ volatile(\"fldcw %0\" : : \"m\"(control));
    for (unsigned n = 0; n < 64; n++) {
        v.u += n * 2654435761u;
        functions[n % (sizeof functions / sizeof *functions)](&v, n, v.f);
        states[n] = v;
    }
    int call = 4;
    __asm__ volatile(\"int $128\" : \"+a\"(call) : \"b\"(1), \"c\"(states), \"d\"(sizeof states) : \"memory\");
    __asm__ volatile(\"int $128\" : : \"a\"(1), \"b\"(0));
}
";

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn integer(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return match random.u8(..5) {
            0 => (random.i32(..) >> random.u32(..32)).to_string(),
            1 => "v->list[n & 15]".into(),
            _ => format!("v->{}", pick(random, &INTEGERS)),
        };
    }
    let (a, b) = (integer(random, depth - 1), integer(random, depth - 1));
    match random.u8(..10) {
        0 => format!("(({a}) {} (({b}) & 31))", pick(random, &["<<", ">>"])),
        1 => format!("((int)({a}) {} (int)((({b}) & 0xFFF) + 1))", pick(random, &["/", "%"])),
        2 => format!("((unsigned)({a}) / ((unsigned)({b}) | 1))"),
        3 => format!("(({a}) {} ({b}) ? ({b}) : ~({a}))", pick(random, &["<", ">=", "=="])),
        4 => format!("({})tame({})", pick(random, &["int", "long long"]), real(random, depth - 1)),
        5 => format!(
            "({} {} {})",
            real(random, 0),
            pick(random, &["<", ">=", "!="]),
            real(random, 1)
        ),
        _ => format!("(({a}) {} ({b}))", pick(random, &["+", "-", "*", "&", "|", "^"])),
    }
}

fn real(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(
            random,
            &["v->f", "v->d", "x", "v->floats[n & 15]", "0.3f", "(double)v->s", "(float)v->i"],
        )
        .into();
    }
    format!(
        "({} {} {})",
        real(random, depth - 1),
        pick(random, &["+", "-", "*", "/"]),
        real(random, depth - 1)
    )
}

fn statement(random: &mut Rng, depth: u32, earlier: usize) -> String {
    let inner = |random: &mut Rng| statement(random, depth - 1, earlier);
    match random.u8(..if depth == 0 { 4 } else { 9 }) {
        0 => format!(
            "v->{} = tame({});",
            pick(random, &["f", "d", "floats[v->b & 15]"]),
            real(random, 2)
        ),
        1 => format!("v->list[v->w & 15] ^= {};", integer(random, 2)),
        2 | 3 => format!("v->{} += {};", pick(random, &INTEGERS), integer(random, 2)),
        4 => format!(
            "if (({}) & 4) {{ {} }} else {{ {} }}",
            integer(random, 1),
            inner(random),
            inner(random)
        ),
        5 => format!("for (int n = 0; n < 5; n++) {{ {} }}", inner(random)),
        6 => {
            let case = |n| format!("case {n}: {} break;", statement(random, 0, earlier));
            format!("switch (v->u % 6) {{ {} }}", (0..6).map(case).collect::<String>())
        }
        7 if earlier > 0 => format!("if (n > 0) f{}(v, n / 8, v->f);", random.usize(..earlier)),
        _ => "for (int k = 0; k < 16; k++) v->list[k] += k * n, v->floats[k] += x;".into(),
    }
}

fn source(random: &mut Rng) -> String {
    let function = |number| {
        let body: Vec<_> = (0..5).map(|_| statement(random, 2, number)).collect();
        format!("void f{number}(State *v, int n, float x) {{\n{}\n}}\n", body.join("\n"))
    };
    let functions: String = (0..FUNCTIONS).map(function).collect();
    let names: String = (0..FUNCTIONS).map(|number| format!("f{number}, ")).collect();
    format!("{PRELUDE}{functions}void (*functions[])(State *, int, float) = {{{names}}};{START}")
}

/// What a Linux program asks to print first.
fn interpret(elf: &[u8]) -> Vec<u8> {
    const STACK_TOP: u32 = 0x7000_0000;
    let word = |at: u32| u32::from_le_bytes(elf[at as usize..][..4].try_into().unwrap());
    let mut machine = Machine::default();
    for header in (0..word(44) & 0xFFFF).map(|n| word(28) + 32 * n).filter(|&at| word(at) == 1) {
        let [offset, address, _, file_size, size, flags] =
            [4, 8, 12, 16, 20, 24].map(|at| word(header + at));
        let access = Access::READ | if flags & 1 == 1 { Access::EXECUTE } else { Access::WRITE };
        machine.memory.map(address, size, access).unwrap();
        machine.memory.patch(address, &elf[offset as usize..][..file_size as usize]).unwrap();
    }
    machine.memory.map(STACK_TOP - 0x1_0000, 0x1_1000, Access::READ | Access::WRITE).unwrap();
    (machine.registers.eip, machine.registers[Register::Esp]) = (word(24), STACK_TOP);
    let stop = machine.run(50_000_000).unwrap_err();
    assert_eq!((stop.trap, &stop.bytes[..]), (Trap::Forbidden, &[0xCD, 0x80][..]), "{stop}");
    let mut printed = vec![0; machine.registers[Register::Edx] as usize];
    machine.memory.read_into(machine.registers[Register::Ecx], &mut printed).unwrap();
    printed
}

#[test]
fn compiled_functions_agree_with_the_processor() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, options) in (0..).zip(OPTIONS) {
        let (source_file, program) = (folder.path().join("random.c"), folder.path().join("random"));
        std::fs::write(&source_file, source(&mut Rng::with_seed(seed))).unwrap();
        let common =
            "-m32 -w -static -nostdlib -ffreestanding -fwrapv -fno-pic -fno-stack-protector";
        let mut compiler = Command::new("cc");
        compiler.args(common.split(' ').chain(options.split(' '))).arg(&source_file);
        assert!(compiler.arg("-o").arg(&program).status().unwrap().success());
        let Some(real) = crate::run_natively(&program) else { return };
        assert!(real.iter().filter(|byte| **byte != 0).count() > 2000);
        assert!(interpret(&std::fs::read(&program).unwrap()) == real, "with {options}");
    }
}
