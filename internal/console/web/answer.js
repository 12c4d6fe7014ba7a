// Reads the server's JSON in bounded memory, and without rounding a number.

const maxRows = 200_000;
const maxBytes = 64 << 20;

const [quote, backslash, openList, closeList, openObject, closeObject] = new TextEncoder().encode('"\\[]{}');

// The list of rows is the only list this deep: {"resultTable":{"rows":[.
const rowsDepth = 3;

/**
 * Drops the rows past the limits from a stream. It reads to the end all the same, since
 * hanging up would cancel the statement, and the end tells whether that has succeeded.
 */
class RowLimit {
  #depth = 0;
  #inString = false;
  #escaped = false;
  #inRows = false;
  #dropping = false;
  #rows = 0;
  #bytes = 0;

  transform(chunk, output) {
    let from = 0;
    for (let i = 0; i < chunk.length; i++) {
      if (!this.#closes(chunk[i]) || !this.#inRows) continue;
      if (this.#depth < rowsDepth) {
        if (this.#dropping) from = i;
        this.#inRows = this.#dropping = false;
      } else if (!this.#dropping && (++this.#rows === maxRows || this.#bytes + i > maxBytes)) {
        output.enqueue(chunk.subarray(from, i + 1));
        this.#dropping = true;
      }
    }
    this.#bytes += chunk.length;
    if (!this.#dropping) output.enqueue(chunk.subarray(from));
  }

  /** Takes a byte, and reports whether it ends a list or an object. */
  #closes(byte) {
    if (this.#inString) {
      this.#inString = this.#escaped || byte !== quote;
      this.#escaped = !this.#escaped && byte === backslash;
    } else if (byte === quote) {
      this.#inString = true;
    } else if (byte === openList || byte === openObject) {
      if (++this.#depth === rowsDepth) this.#inRows = byte === openList;
    } else if (byte === closeList || byte === closeObject) {
      this.#depth--;
      return true;
    }
    return false;
  }
}

/** Returns the JSON of a stream, with each number as the text that was sent. */
export async function readAnswer(stream) {
  const text = await new Response(stream.pipeThrough(new TransformStream(new RowLimit()))).text();
  return JSON.parse(text, (_, value, context) => (typeof value === "number" ? context.source : value));
}
