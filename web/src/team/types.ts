import type { components } from "../../generated/api";

type Schemas = components["schemas"];

export type Assigned = Schemas["Assigned"];
export type Challenge = Schemas["Challenge"];
export type IntendedCall = Schemas["IntendedCall"];
export type Invitation = Schemas["Invitation"];
export type Me = Schemas["Me"];
export type Member = Schemas["Member"];
export type NewInvitation = Partial<Schemas["NewInvitation"]>;
export type NewPasskey = Schemas["NewPasskey"];
export type Passkey = Schemas["Passkey"];
export type RecordedChange = Schemas["RecordedChange"];
export type Role = Schemas["Role"];
export type Settings = Schemas["SpaceSettings"];
export type SpaceDetail = Schemas["SpaceDetail"];
export type Terms = Schemas["Terms"];
