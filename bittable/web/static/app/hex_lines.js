// Unpacks a hex file that bittable/app/hex_lines.py has packed, with no wait for Python to start.

const digits = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");

function line(record, type) {
  const sum = record.match(/../g).reduce((total, byte) => total + parseInt(byte, 16), type);
  return `:${record.slice(0, 6)}${digits(type)}${record.slice(6)}${digits(-sum & 255)}\n`;
}

export const unpackHex = (records, runs) =>
  runs.flatMap(([start, end, type]) => records.slice(start, end).map((record) => line(record, type))).join("");
