//! The values of Parquet's types as JSON, and as the text of a cell.

use jiff::Timestamp;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::record::Field;
use parquet::schema::types::Type;
use serde_json::Value;

pub fn of_field(field: &Field, column: &Type) -> Value {
    match (field, column.get_basic_info().logical_type_ref()) {
        (Field::Bytes(bytes), Some(LogicalType::Uuid)) if bytes.len() == 16 => {
            [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hexadecimal(&bytes.data()[group])).join("-").into()
        }
        _ => timestamp(field, column).map_or_else(|| json(field), |moment| moment.to_string().into()),
    }
}

/// An interval, which is months, days and milliseconds, as an ISO 8601 duration.
pub fn interval(bytes: &[u8]) -> String {
    let (&[months, days, milliseconds], []) = bytes.as_chunks::<4>() else { return String::new() };
    let [months, days, milliseconds] = [months, days, milliseconds].map(u32::from_le_bytes);
    format!("P{months}M{days}DT{}S", f64::from(milliseconds) / 1000.0)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// The row reader takes nanoseconds, which pandas writes, for plain numbers.
fn timestamp(field: &Field, column: &Type) -> Option<Timestamp> {
    let nanoseconds = match (field, column.get_basic_info().logical_type_ref()) {
        (&Field::TimestampMillis(count), _) => i128::from(count) * 1_000_000,
        (&Field::TimestampMicros(count), _) => i128::from(count) * 1_000,
        (&Field::Long(count), Some(LogicalType::Timestamp(time))) => {
            let scale = match time.unit {
                TimeUnit::MILLIS => 1_000_000,
                TimeUnit::MICROS => 1_000,
                TimeUnit::NANOS => 1,
            };
            i128::from(count) * scale
        }
        _ => return None,
    };
    Timestamp::from_nanosecond(nanoseconds).ok()
}

fn json(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Bytes(bytes) => bytes.as_utf8().map_or_else(|_| hexadecimal(bytes.data()), str::to_owned).into(),
        &Field::Long(number) => number.into(),
        &Field::Double(number) => number.into(),
        Field::Decimal(_) => field.to_string().into(),
        Field::Group(row) => row.get_column_iter().map(|(name, field)| (name.clone(), json(field))).collect(),
        Field::ListInternal(list) => list.elements().iter().map(json).collect(),
        Field::MapInternal(map) => map.entries().iter().map(|(key, field)| (cell(&json(key)), json(field))).collect(),
        // Other numbers and booleans print as JSON; dates and times print as text.
        _ => serde_json::from_str(&field.to_string()).unwrap_or_else(|_| field.to_string().into()),
    }
}

pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("\n"),
        _ => value.to_string(),
    }
}
