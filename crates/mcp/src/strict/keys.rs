//! Reads JSON whose keys leave no doubt.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// JSON readers stop at 128, and a request wraps the arguments in a few more levels.
const MAX_DEPTH: usize = 100;

/// Fails on a key that comes twice in one object: some readers take the first, and some the last.
pub fn parse(json: &str) -> serde_json::Result<Value> {
    Unique { depth: 0 }.deserialize(&mut serde_json::Deserializer::from_str(json))
}

/// What is left of a name for the most lenient reader: Go ignores case, also beyond ASCII, and can
/// ignore dashes; C stops at a NUL.
pub fn folded(name: &str) -> String {
    let name = name.split('\0').next().unwrap_or_default();
    let kept = name.chars().filter(|letter| !matches!(letter, '_' | '-') && !letter.is_whitespace());
    let lower = kept.flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    // The dot that a Turkish capital I leaves behind.
    lower.filter(|letter| *letter != '\u{307}').collect()
}

/// Fails on a key that some reader would take for one of `names`, or for the object's prototype.
pub fn no_look_alikes(object: &Map<String, Value>, names: &[&str]) -> Result<(), String> {
    for key in object.keys().filter(|key| !names.contains(&key.as_str())) {
        let folded = folded(key);
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(&folded)) {
            return Err(format!("the key {} could be taken for \"{name}\"", shown(key)));
        } else if key == "__proto__" {
            return Err("the key \"__proto__\" could stand in for other keys".into());
        }
    }
    Ok(())
}

fn shown(key: &str) -> String {
    format!("{:?}", &key[..key.floor_char_boundary(80)])
}

#[derive(Clone, Copy)]
struct Unique {
    depth: usize,
}

impl Unique {
    fn deeper<E: Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format!("it is nested more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Unique {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident $kind:ty),*) => {
        $(fn $visit<E>(self, scalar: $kind) -> Result<Value, E> {
            Ok(scalar.into())
        })*
    };
}

impl<'de> Visitor<'de> for Unique {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let (inner, mut array) = (self.deeper()?, Vec::new());
        while let Some(item) = items.next_element_seed(inner)? {
            array.push(item);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let (inner, mut object) = (self.deeper()?, Map::new());
        while let Some(key) = members.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(Error::custom(format!("the key {} comes twice", shown(&key))));
            }
            object.insert(key, members.next_value_seed(inner)?);
        }
        Ok(Value::Object(object))
    }
}
