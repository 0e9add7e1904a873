// Short names for the API's types, which `npm run types` generates from the OpenAPI document.

import type { components } from "../../generated/api";

type Schemas = components["schemas"];

export type Action = Schemas["Action"];
export type Card = Schemas["Card"];
export type Cause = Schemas["Cause"];
export type Choice = Schemas["Choice"];
export type Context = Schemas["Context"];
export type Control = Schemas["Control"];
export type Cover = Schemas["Cover"];
export type Decision = Omit<Schemas["NewDecision"], "reach"> & { reach?: Reach };
export type Device = Schemas["Device"];
export type Digest = Schemas["Digest"];
export type Edit = Schemas["Edit"];
export type Entry = Schemas["RecordEntry"];
export type Forecast = Schemas["Forecast"];
export type Highlight = Schemas["Highlight"];
export type Kind = Schemas["Kind"];
export type Listing = Schemas["Listing"];
export type LiveEvent = Schemas["LiveEvent"];
export type Mode = Schemas["Mode"];
export type Offers = Schemas["Offers"];
export type Paired = Schemas["Paired"];
export type PairingCode = Schemas["PairingCode"];
export type Policy = Schemas["PolicyState"];
export type Preview = Schemas["Preview"];
export type Reach = Partial<Schemas["Reach"]>;
export type Request = Schemas["Request"];
export type Risk = Schemas["Risk"];
export type Session = Schemas["Session"];
export type SessionName = Schemas["SessionName"];
export type Standing = Schemas["Standing"];
