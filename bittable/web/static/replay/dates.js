// A log's times, in the reader's own time zone and language.

const format = (options) => new Intl.DateTimeFormat([], options).format;

export const day = format({ dateStyle: "long" });
export const shortDay = format({ dateStyle: "medium" });
export const timeOfDay = format({ timeStyle: "medium" });
