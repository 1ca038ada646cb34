//! Reads the text's preamble, scripts, statements and conditions.

use adit_bytes::{Error, ErrorKind, Place, Result};

use super::lex::{Token, Tokens};
use super::{HEADER, Slot, VERSION, Vocabulary};
use crate::walk::Interner;
use crate::{
    Comparison, Condition, Line, MAX_NESTING, Occasion, Owner, Program, Script, Statement, Type,
    USER_VARIABLES, ValueSet, block, cpp,
};

pub(crate) fn read(text: &str) -> Result<Program> {
    let mut tokens = Tokens::new(text)?;
    tokens.require(HEADER)?;
    let (line, version) = (tokens.line(), tokens.integer("the version of the format")?);
    if version != VERSION {
        let cause = format!("this release reads version {VERSION} of the text, not {version}");
        return Err(Error::new(ErrorKind::Unsupported, Place::Line(line), cause));
    }
    let mut program = Program { version: block::VERSION, ..Program::default() };
    let (mut names, mut next_id) = (Interner::default(), None);
    while !tokens.at("script") && *tokens.peek() != Token::End {
        if tokens.accept("next-id")? {
            next_id = Some(tokens.integer("a script id")?);
        } else {
            preamble_item(&mut tokens, &mut program, &mut names)?;
        }
    }
    let vocabulary = Vocabulary::new(&program.custom_code, &program.user_types);
    let mut reader = Reader { tokens, vocabulary: &vocabulary, names, depth: 0 };
    while *reader.tokens.peek() != Token::End {
        program.scripts.push(reader.script()?);
    }
    program.names = std::mem::take(&mut reader.names.names);
    drop(reader);
    program.next_id = next_id.unwrap_or(super::write::usual_next_id(&program));
    program.declarations = vocabulary.declarations;
    Ok(program)
}

fn preamble_item(tokens: &mut Tokens, program: &mut Program, names: &mut Interner) -> Result<()> {
    if let Token::Code(code) = *tokens.peek() {
        program.custom_code.push(code.to_owned());
        tokens.next()?;
    } else if tokens.accept("code")? {
        program.custom_code.push(tokens.quoted("a line of C++")?);
    } else if tokens.accept("include")? {
        let header = |token: &Token| token.name().filter(|h| cpp::is_header(h)).map(str::to_owned);
        program.includes.push(tokens.take("a header such as \"<vector>\"", header)?);
    } else if tokens.accept("integer-variable")? {
        let slot = |t: &Token| t.integer().filter(|n| (0..USER_VARIABLES as i32).contains(n));
        program.integer_variables.push(tokens.take("the number of a user variable", slot)?);
    } else if tokens.accept("keep-unicode")? {
        program.utf8 = true;
    } else if tokens.accept("names")? {
        let mut set =
            ValueSet { name: tokens.name("a user type such as UserVar")?, values: vec![] };
        while !tokens.accept("end")? {
            set.values.push((tokens.integer("a number or `end`")?, tokens.name("a name")?));
        }
        program.user_types.push(set);
    } else if tokens.accept("list")? {
        let listed = |token: &Token| Type::from_word(token.word()?).filter(|k| k.is_listed());
        let kind = tokens.take("a type that has names, such as `door`", listed)?;
        while !tokens.accept("end")? {
            names.push(kind, &tokens.quoted("`end`, or a name")?);
        }
    } else {
        return Err(tokens.expected("`script`, `names` or a line of custom code"));
    }
    Ok(())
}

pub(super) struct Reader<'a> {
    pub(super) tokens: Tokens<'a>,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) names: Interner,
    depth: usize,
}

impl Reader<'_> {
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let cause = format!("a script may nest at most {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::TooLarge, Place::Line(self.tokens.line()), cause));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn script(&mut self) -> Result<Script> {
        let line = Line(self.tokens.line());
        self.tokens.require("script")?;
        let id = self.tokens.integer("the script's number")?;
        let description = self.tokens.quoted("a description")?;
        self.tokens.require("when")?;
        let (owner, occasion) = (self.owner()?, self.occasion()?);
        let (mut limit, mut chain) = (0, 0);
        let condition = loop {
            if self.tokens.accept("once")? {
                limit = 1;
            } else if self.tokens.accept("limit")? {
                limit = self.tokens.integer("the most times that the script runs")?;
            } else if self.tokens.accept("break-chain")? {
                chain = 1;
            } else if self.tokens.accept("chain")? {
                chain = self.tokens.integer("an integer")?;
            } else if self.tokens.accept("do")? {
                break Condition::Always;
            } else if self.tokens.accept("if")? {
                break self.condition_and_then()?;
            } else {
                return Err(self.tokens.expected("`if`, `do`, `once`, `limit` or `break-chain`"));
            }
        };
        let body = self.body()?;
        if self.tokens.at("else") {
            return Err(self.tokens.expected("`end` (only an `if` inside a script has an `else`)"));
        }
        self.tokens.require("end")?;
        Ok(Script { id, description, owner, occasion, limit, chain, condition, body, line })
    }

    fn owner(&mut self) -> Result<Owner> {
        if self.tokens.accept("level")? {
            self.stale(0).map(Owner::Level)
        } else if self.tokens.accept("object")? || self.tokens.accept("door")? {
            self.reference(Type::Object).map(Owner::Object)
        } else if self.tokens.accept("trigger")? {
            self.reference(Type::Trigger).map(Owner::Trigger)
        } else {
            Err(self.tokens.expected("`level`, `object` or `trigger`"))
        }
    }

    fn occasion(&mut self) -> Result<Occasion> {
        let Some(occasion) = Occasion::all().find(|known| self.tokens.at(known.word())) else {
            let words: Vec<_> = Occasion::all().map(Occasion::word).collect();
            return Err(self.tokens.expected(format_args!("an event ({})", words.join(", "))));
        };
        self.tokens.next()?;
        Ok(occasion)
    }

    fn body(&mut self) -> Result<Vec<Statement>> {
        let mut body = Vec::new();
        loop {
            let is_call = self.tokens.second_is("(");
            body.push(if self.tokens.accept("if")? {
                self.nested(Self::choice)?
            } else if is_call {
                Statement::Action(self.call()?)
            } else if self.tokens.accept("nothing")? {
                Statement::Nothing
            } else if self.tokens.at("end") || self.tokens.at("else") {
                return Ok(body);
            } else {
                return Err(self.tokens.expected("a call such as `aEndLevel()`, `if` or `end`"));
            });
        }
    }

    fn choice(&mut self) -> Result<Statement> {
        let (condition, then) = (self.condition_and_then()?, self.body()?);
        let otherwise = if self.tokens.accept("else")? { Some(self.body()?) } else { None };
        self.tokens.require("end")?;
        Ok(Statement::If { condition, then, otherwise })
    }

    fn condition_and_then(&mut self) -> Result<Condition> {
        let condition = self.condition()?;
        self.tokens.require("then")?;
        Ok(condition)
    }

    fn condition(&mut self) -> Result<Condition> {
        self.joined("or", Condition::Any, |reader| reader.joined("and", Condition::All, Self::test))
    }

    fn joined(
        &mut self,
        word: &str,
        group: fn(Vec<Condition>) -> Condition,
        part: fn(&mut Self) -> Result<Condition>,
    ) -> Result<Condition> {
        let mut parts = vec![part(self)?];
        while self.tokens.accept(word)? {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { group(parts) })
    }

    fn parenthesised(&mut self) -> Result<Condition> {
        self.tokens.require("(")?;
        let condition = self.nested(Self::condition)?;
        self.tokens.require(")")?;
        Ok(condition)
    }

    fn test(&mut self) -> Result<Condition> {
        if self.tokens.at("(") {
            return self.parenthesised();
        } else if self.tokens.accept("always")? {
            return Ok(Condition::Always);
        } else if self.tokens.accept("all")? {
            return Ok(Condition::All(vec![self.parenthesised()?]));
        } else if self.tokens.accept("any")? {
            return Ok(Condition::Any(vec![self.parenthesised()?]));
        } else if self.tokens.accept("not")? {
            return Ok(Condition::Is(self.value(Slot::default())?, false));
        }
        let left = self.value(Slot::default())?;
        let Some(comparison) = Comparison::ALL.into_iter().find(|c| self.tokens.at(c.symbol()))
        else {
            return Ok(Condition::Is(left, true));
        };
        self.tokens.next()?;
        let right = self.value(self.vocabulary.opposite(&left))?;
        Ok(Condition::Compare(left, comparison, right))
    }
}
