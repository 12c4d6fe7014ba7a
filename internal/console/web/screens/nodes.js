// The processes that serve.

import { div, page, span } from "../dom.js";
import { failureBox } from "../failure.js";
import { bytes, duration } from "../format.js";
import { poll } from "../poll.js";
import { liveTable, meter } from "../table.js";

const listing = "SELECT *, extract(epoch FROM now() - started_at) * 1000 AS milliseconds FROM terrace.nodes ORDER BY node";

function memory({ memory_used: used, memory_limit: limit }) {
  if (used === null) return `up to ${bytes(limit)}`;
  return div("gauge", meter({ used: used / limit }), `${bytes(used)} of ${bytes(limit)}`);
}

export function createNodes(client) {
  const failure = failureBox();
  const table = liveTable({
    key: (n) => n.node,
    empty: "No node is live.",
    columns: [
      { title: "Node", cell: (n) => span("", n.node, n.local && span("tag", "this one")) },
      { title: "State", cell: (n) => span(n.state === "serving" ? "state" : "state warning", n.state) },
      { title: "Address", cell: (n) => n.address },
      { title: "Up for", className: "number", cell: (n) => duration(Number(n.milliseconds)) },
      { title: "Cores", className: "number", cell: (n) => n.cores },
      { title: "Memory of statements", cell: memory },
      { title: "Writes", className: "wide", cell: (n) => n.writes },
    ],
  });

  return {
    element: page("Nodes", "Every node answers queries. Each database is written by one of them.", failure.element, table.element),
    show: ({ signal }) => poll(signal, 2, async () => table.show(await client.records(listing, { signal })), failure.show),
  };
}
