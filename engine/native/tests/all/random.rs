//! Random scripts do the same interpreted and compiled.

use std::collections::BTreeSet;
use std::rc::Rc;

use adit_dallas::{Function, Program, Type, standard};
use adit_formats::messages::Messages;
use adit_native::Modules;
use adit_script::{Event, EventId, Interpreter, TraceDetail};
use adit_world::Receiver;
use fastrand::Rng;

use crate::{Run, build, folder};

const SCRIPTS: i32 = 120;
pub(crate) const MESSAGES: &[u8] =
    b"NEXT_MESSAGE_ID_NUMBER 2\r\n One=Caf\xE9 %d%% \r\nTwo=GUIDEBOT:\"%.1f\"\r\nOne=Again\r\n";
/// Each list ends in a name that the level lacks.
const LISTS: [(&str, &str); 11] = [
    ("DOOR", "Gate|Gone"),
    ("OBJECT", "Guard|Box|Gate|Gone"),
    ("ROOM", "Hall|Vault|Gone"),
    ("TRIGGER", "Wire|Gone"),
    ("SOUND", "Hum|Bang"),
    ("TEXTURE", "Lava|Rock"),
    ("SPECNAME", "Drone|Laser"),
    ("PATH", "Beat|Gone"),
    ("MATCEN", "Forge|Gone"),
    ("GOAL", "Escape|Gone"),
    ("STRM_AUDIO", "talk.osf"),
];

/// Writes well-typed script blocks, and goes through the actions in turn so that it uses them all.
struct Author {
    random: Rng,
    actions: Vec<&'static Function>,
}

fn nested(line: String, children: Vec<String>) -> String {
    if children.is_empty() {
        return line;
    }
    format!("{line}\n$$CHILD_BLOCK_START\n{}\n$$CHILD_BLOCK_END", children.join("\n"))
}

impl Author {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.random.usize(..from.len())]
    }

    fn arguments(&mut self, function: &Function, depth: u32) -> Vec<String> {
        function.parameters.iter().map(|parameter| self.value(parameter.kind, depth + 1)).collect()
    }

    fn value(&mut self, kind: Type, depth: u32) -> String {
        let queries: Vec<_> =
            standard::functions().iter().filter(|f| f.result == Some(kind)).collect();
        if depth < 3 && !queries.is_empty() && self.random.u8(..3) == 0 {
            // Those with side effects show whether arguments are evaluated in the same order.
            let is_random = kind == Type::Float && self.random.bool();
            let query = if is_random {
                standard::function("qRandomValue").unwrap()
            } else {
                self.pick(&queries)
            };
            return nested(format!("06:{}:Result", query.name), self.arguments(query, depth));
        }
        let (small, mode) = (self.pick(&[0, 0, 1, 1, 2, 3, -1]), self.pick(&[0, 0, 0, 1, 2]));
        let fields = match kind {
            Type::Door | Type::Object | Type::Enum => format!("{mode}:{small}"),
            Type::Matcen | Type::Goal => format!("{}:{small}", mode / 2),
            Type::Float | Type::Fraction => format!("{:.6}", self.random.f32() * 3.0 - 0.5),
            Type::Vector => "1.000000:-2.000000:0.500000".to_owned(),
            Type::Message => self.pick(&["One", "Two", "Three"]).to_owned(),
            Type::Bool => self.random.u8(..2).to_string(),
            Type::Script => self.random.i32(0..SCRIPTS).to_string(),
            _ => small.to_string(),
        };
        format!("10:{}:{fields}:Value", kind as u8)
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth < 2 { 5 } else { 4 }) {
            0 | 1 => "05:0".to_owned(),
            2 => nested(
                "05:1".into(),
                vec![self.value(Type::Bool, 0), format!("07:0:{}", self.random.u8(6..8))],
            ),
            3 => {
                let kind = self.pick(&[Type::Float, Type::Int, Type::Object, Type::Enum]);
                let operator = format!("07:1:{}", self.random.u8(..6));
                nested("05:2".into(), vec![self.value(kind, 0), operator, self.value(kind, 0)])
            }
            _ => nested(
                format!("09:{}", self.random.u8(..2)),
                (0..2).map(|_| self.condition(depth + 1)).collect(),
            ),
        }
    }

    fn body(&mut self, depth: u32) -> Vec<String> {
        let statements = (0..self.random.u8(1..4)).map(|_| {
            if depth < 2 && self.random.u8(..5) == 0 {
                let test = nested("03:1".into(), vec![self.condition(0)]);
                let [then, otherwise] =
                    [0, 1].map(|clause| nested(format!("04:1:0:{clause}"), self.body(depth + 1)));
                return [test, then, otherwise].join("\n");
            }
            self.actions.rotate_left(1);
            let action = self.actions[0];
            nested(format!("08:{}", action.name), self.arguments(action, 0))
        });
        statements.collect()
    }

    fn script(&mut self, id: i32) -> String {
        let (owner, occasion) = match self.random.u8(..5) {
            0 => ("0:0".to_owned(), 1),
            1 | 2 => ("2:0".to_owned(), self.pick(&[5, 6, 9, 9, 13, 21, 23, 28, 30])),
            _ => (
                format!("1:{}", self.random.u8(..4)),
                self.pick(&[0, 0, 2, 3, 4, 9, 11, 13, 20, 22, 25]),
            ),
        };
        let (chain, limit) = (self.pick(&[0, 0, 0, 0, 0, 1]), self.pick(&[0, 0, 1, 3]));
        let test = nested("03:0".into(), vec![self.condition(0)]);
        let body = nested(format!("04:0:{chain}:{limit}"), self.body(0));
        nested(
            format!("00:{id}:Random"),
            vec![format!("01:{owner}"), format!("02:{occasion}"), test, body],
        )
    }
}

fn program(seed: u64) -> Program {
    program_with(seed, |block| block)
}

pub(crate) fn program_with(seed: u64, change: impl FnOnce(String) -> String) -> Program {
    let ends_level =
        |name: &str| ["endlevel", "faillevel"].iter().any(|end| name.to_lowercase().contains(end));
    let actions =
        standard::functions().iter().filter(|f| f.result.is_none() && !ends_level(&f.name));
    let mut author = Author { random: Rng::with_seed(seed), actions: actions.collect() };
    author.random.shuffle(&mut author.actions);
    let lists = LISTS.map(|(tag, names)| {
        format!("$${tag}_LIST_START\n{}\n$${tag}_LIST_END", names.replace('|', "\n"))
    });
    let scripts: Vec<_> = (0..SCRIPTS).map(|id| author.script(id)).collect();
    let (lists, scripts) = (lists.join("\n"), scripts.join("\n"));
    let block = format!(
        "$$SCRIPT_BLOCK_START\nVERSION 3\nNEXT_ID 0\n{lists}\n{scripts}\n$$SCRIPT_BLOCK_END"
    );
    let mut program = Program::parse(change(block).as_bytes()).unwrap().value;
    program.integer_variables = vec![1];
    program
}

/// Leaves out what a module's own standard functions cannot do alike: they draw random numbers
/// from the C library, and with no table can make only the kinds that the level has.
pub(crate) fn for_own_functions(block: String) -> String {
    let block = block.replace("qRandomValue", "qMathSubFloat");
    block.replace("qRandomChance", "qUserFlag").replace("Laser", "Crate")
}

/// Runs the level under random events, and gives its trace and the scripts' saved state.
pub(crate) fn exercise(run: &mut Run, seed: u64) -> (String, Vec<u8>) {
    let mut random = Rng::with_seed(seed);
    let objects: Vec<_> = run.world.objects().map(|object| object.handle()).collect();
    let receivers = objects.iter().map(|object| Receiver::Object(*object));
    let receivers: Vec<_> =
        receivers.chain([Receiver::Level, Receiver::Level, Receiver::Trigger(0)]).collect();
    use EventId as Id;
    let ids = [
        Id::COLLIDE,
        Id::TIMER,
        Id::USE,
        Id::DAMAGED,
        Id::AIN_SEEPLAYER,
        Id::AIN_GOALCOMPLETE,
        Id::MATCEN_CREATE,
        Id::CHILD_DIED,
        Id::PLAYER_RESPAWN,
        Id::DESTROY,
    ];
    for _ in 0..40 {
        for _ in 0..10 {
            let word = |_| {
                if random.bool() {
                    random.i32(0..3)
                } else {
                    objects[random.usize(..objects.len())].0 as i32
                }
            };
            let words = [(); 4].map(word);
            let event = &mut Event::new(random.choice(ids).unwrap(), &words);
            run.send(*random.choice(&receivers).unwrap(), event);
        }
        run.steps(3);
    }
    (run.host.take_trace(), run.host.save(&mut run.world).unwrap())
}

#[test]
fn random_scripts_give_the_same_trace_and_state_interpreted_and_compiled() {
    let modules = std::env::var("ADIT_RANDOM_MODULES").map_or(2, |count| count.parse().unwrap());
    let mut called = BTreeSet::new();
    for program_seed in 0..modules {
        let program = program(program_seed);
        let cpp = String::from_utf8(program.to_cpp("cell.cpp").unwrap()).unwrap();
        let folder = folder(&[("cell.so", &build("cell.cpp", &cpp, &[])), ("cell.msg", MESSAGES)]);
        for seed in 0..3 {
            let interpreter =
                Interpreter::new("cell", program.clone(), Messages::parse(MESSAGES).unwrap().value);
            let interpreted =
                exercise(&mut Run::with(Some(Rc::new(interpreter)), None, seed).unwrap(), seed);
            let compiled = exercise(&mut Run::from(folder.path(), seed).unwrap(), seed);
            let differs =
                interpreted.0.lines().zip(compiled.0.lines()).find(|(one, other)| one != other);
            assert_eq!(differs, None, "program {program_seed}, run {seed}");
            assert!(interpreted == compiled, "program {program_seed}, run {seed}");
            let words = compiled.0.lines().filter_map(|line| line.split_whitespace().nth(1));
            called.extend(words.filter_map(|word| Some(word.split_once('(')?.0.to_owned())));
        }
    }
    assert!(called.len() > 130, "only {} actions ran", called.len());
}

/// The module's own standard functions reach the world only through the table.
#[test]
fn random_scripts_change_the_world_in_the_same_way_through_the_table() {
    let modules = std::env::var("ADIT_RANDOM_MODULES").map_or(1, |count| count.parse().unwrap());
    for program_seed in 0..modules {
        let program = program_with(program_seed, for_own_functions);
        let cpp = String::from_utf8(program.to_cpp("cell.cpp").unwrap()).unwrap();
        let module = build("cell.cpp", &cpp, &["-DADIT_STANDALONE"]);
        let folder = folder(&[("cell.so", &module), ("cell.msg", MESSAGES)]);
        for seed in 0..3 {
            let messages = Messages::parse(MESSAGES).unwrap().value;
            let interpreter = Rc::new(Interpreter::new("cell", program.clone(), messages));
            let compiled = Modules::open(folder.path()).unwrap().level_module("cell.d3l").unwrap();
            let [one, other] = [Some(interpreter as _), compiled].map(|module| {
                let run = &mut Run::tracing(module, None, seed, TraceDetail::Events).unwrap();
                let (trace, _) = exercise(run, seed);
                let rooms = (0..3).map(|room| run.world.room(room)).collect::<Vec<_>>();
                let (world, objects) = (&run.world, run.world.objects().collect::<Vec<_>>());
                let state = (objects, rooms, world.player(), world.goals(), world.matcen(0));
                format!("{trace}{state:#?}")
            });
            let same = one.lines().zip(other.lines()).take_while(|(a, b)| a == b).count();
            let near = |text: &str| {
                text.lines().skip(same.saturating_sub(8)).take(10).collect::<Vec<_>>().join("\n")
            };
            let (ours, its) = (near(&one), near(&other));
            assert!(one == other, "program {program_seed}, run {seed}:\n{ours}\nagainst\n{its}");
        }
    }
}
