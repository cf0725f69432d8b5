/** Gives an object of the columns that PackedColumn.java wrote, each as an array of numbers. */
export async function unpacked(columns) {
  const entries = Object.entries(columns).map(async ([name, column]) => [
    name,
    column.packed === undefined ? column : varints(await inflated(column.packed), column.count),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Turns differences into the values that they lead to, in place. */
export function accumulated(differences) {
  for (let i = 1; i < differences.length; i++) {
    differences[i] += differences[i - 1];
  }
  return differences;
}

async function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function varints(bytes, count) {
  const numbers = new Float64Array(count);
  for (let i = 0, at = 0; i < count; i++) {
    const first = bytes[at];
    let size = (first & 0x7f) >> 1;
    for (let scale = 0x40; bytes[at++] >= 0x80; scale *= 0x80) {
      size += (bytes[at] & 0x7f) * scale;
    }
    numbers[i] = first & 1 ? -size - 1 : size;
  }
  return numbers;
}
