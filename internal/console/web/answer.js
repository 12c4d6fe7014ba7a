// Reads the server's JSON in bounded memory, and without rounding a number.

const maxRows = 200_000;
const maxBytes = 64 << 20;
// The rows past those limits are kept unparsed for a download, in blobs, which a browser can put on disk.
const maxRestBytes = 1 << 30;
const blobBytes = 4 << 20;

const [quote, backslash, openList, closeList, openObject, closeObject] = new TextEncoder().encode('"\\[]{}');

// The list of rows is the only list this deep: {"resultTable":{"rows":[.
const rowsDepth = 3;

/**
 * Takes the rows past the limits out of a stream. It reads to the end all the same, since
 * hanging up would cancel the statement, and the end tells whether that has succeeded.
 */
class RowLimit {
  #depth = 0;
  #inString = false;
  #escaped = false;
  #inRows = false;
  #diverting = false;
  #rows = 0;
  #bytes = 0;
  #pieces = [];
  #blobStart = 0;
  /** Each blob has whole rows, with a comma before each. */
  rest = { blobs: [], rows: 0 };

  transform(chunk, output) {
    let from = 0;
    const take = (end) => chunk.subarray(from, (from = end));
    for (let i = 0; i < chunk.length; i++) {
      if (!this.#closes(chunk[i]) || !this.#inRows) continue;
      const at = this.#bytes + i;
      if (this.#depth < rowsDepth) {
        if (this.#diverting) this.#keep(take(i), at);
        this.#inRows = this.#diverting = false;
      } else if (this.#diverting) {
        this.#rows++;
        if (at - this.#blobStart > blobBytes) this.#keep(take(i + 1), at);
      } else if (++this.#rows === maxRows || at > maxBytes) {
        output.enqueue(take(i + 1));
        [this.#diverting, this.#rows, this.#blobStart] = [true, 0, at];
      }
    }
    this.#bytes += chunk.length;
    if (this.#diverting) this.#pieces.push(take(chunk.length));
    else output.enqueue(take(chunk.length));
  }

  #keep(last, at) {
    if (at <= maxRestBytes) {
      this.rest.blobs.push(new Blob([...this.#pieces, last]));
      this.rest.rows = this.#rows;
    }
    [this.#pieces, this.#blobStart] = [[], at];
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

const parse = (text) => JSON.parse(text, (_, value, context) => (typeof value === "number" ? context.source : value));

/** Returns the JSON of a stream, with each number as the text that was sent, and with its `rest`. */
export async function readAnswer(stream) {
  const limit = new RowLimit();
  return { ...parse(await new Response(stream.pipeThrough(new TransformStream(limit))).text()), rest: limit.rest };
}

/** Returns the rows in a blob of an answer's rest. */
export const rowsOf = async (blob) => parse(`[null${await blob.text()}]`).slice(1);
