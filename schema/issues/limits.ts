export const MOST_ISSUES = 50;

/** The issues that are looked into, those in most sessions, and the newest runs of each whose clues are read. */
export const LOOKED_INTO = { issues: 120, runs: 200, listings: 5 };
