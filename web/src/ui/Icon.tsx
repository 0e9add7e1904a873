const PATHS = {
  terminal: "m5 7 5 5-5 5m8 0h6",
  file: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8Zm0 0v5h5M9 13h6m-6 4h4",
  pencil: "m4 20 1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L8.5 19ZM14 6.5l3.5 3.5",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0m12 5 4.5 4.5",
  globe: "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0h18m-9-9c-5 5-5 13 0 18 5-5 5-13 0-18",
  plug: "M9 3v5m6-5v5M6 8h12v3a6 6 0 0 1-12 0Zm6 9v4",
  message: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3m2 5h8m-8 3.5h5",
  check: "m5 12.5 4.5 4.5L19 7",
  cross: "m6.5 6.5 11 11m0-11-11 11",
  dash: "M6 12h12",
  warning:
    "M10.3 4.5 2.9 17.5a2 2 0 0 0 1.7 3h14.8a2 2 0 0 0 1.7-3l-7.4-13a2 2 0 0 0-3.4 0M12 9.5v4m0 3.4v.1",
  inbox: "M3 13h5l1.5 3h5l1.5-3h5M3 13l3-8h12l3 8v5a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2Z",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0m9-5v5l3 2",
  phone: "M9 3h6a3 3 0 0 1 3 3v12a3 3 0 0 1-3 3H9a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3m2 14.5h2",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2Z",
  branch: "M7 3v13a2.5 2.5 0 1 0 .01 0M17 9a2.5 2.5 0 1 0-.01 0c0 4-10 2-10 7",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13m-8 4v5m4-5v5",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  upload: "M12 16V4M7 9l5-5 5 5M5 20h14",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1m0 5.9v.1m0 5.9v.1",
  more: "M4 12a1 1 0 1 0 2 0 1 1 0 0 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 0 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 0 0-2 0",
  shield: "M12 3 4.5 6v5.5c0 4.5 3 7.9 7.5 9.5 4.5-1.6 7.5-5 7.5-9.5V6Zm-3 9 2.2 2.2L15.2 10",
  chart: "M5 20v-7m7 7V4m7 16V9",
  key: "M4 15.5a4.5 4.5 0 1 0 9 0 4.5 4.5 0 0 0-9 0m7.7-3.2L20 4m-3.5 3.5 3 3",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5",
  pause: "M8.5 5v14m7-14v14",
  chevron: "m9.5 6 6 6-6 6",
  grip: "M9 6v.1M15 6v.1M9 12v.1m6-.1v.1M9 18v.1m6-.1v.1",
  lock: "M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2m1 0V8a4 4 0 0 1 8 0v3",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M5 20c1-6 13-6 14 0",
  people:
    "M5.5 8.5a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0M3 19.5c1-5.5 11-5.5 12 0M16 5.2a3.5 3.5 0 0 1 0 6.6m2 3.7c1.5.7 2.6 2 3 4",
  laptop: "M5 16V7a2 2 0 0 1 2-2h10a2 2 0 0 1 2 2v9ZM3 19h18",
  plus: "M12 5v14m-7-7h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <path d="M16 2a14 14 0 0 1 0 28H4a2 2 0 0 1-2-2V16A14 14 0 0 1 16 2Z" />
      <path class="logo-tick" d="m10 16.5 4.2 4.2 8-8.7" />
    </svg>
  );
}
