//! The laws that our parsers keep on any input.
