import type { components } from "../../generated/api";

type Schemas = components["schemas"];

export type Change = Schemas["PolicyChange"];
export type Choices = Schemas["RuleChoices"];
export type Comparison = Schemas["Comparison"];
export type Conditions = Schemas["Conditions"];
export type Hunk = Schemas["Hunk"];
export type Impact = Schemas["Impact"];
export type Outcome = Schemas["Outcome"];
export type Rule = Schemas["Rule"];
export type Sample = Schemas["Sample"];
export type Suggestion = Schemas["Suggestion"];
export type Trial = Schemas["Trial"];
export type Version = Schemas["PolicyVersion"];
export type VersionDetail = Schemas["VersionDetail"];
export type Written = Schemas["WrittenPolicy"];
