// The statements that are running.

import { button, el, page } from "../dom.js";
import { failureBox } from "../failure.js";
import { duration } from "../format.js";
import { poll } from "../poll.js";
import { liveTable } from "../table.js";

const listing = `SELECT *, extract(epoch FROM clock_timestamp() - started_at) * 1000 AS milliseconds
  FROM terrace.queries WHERE pid <> pg_backend_pid() ORDER BY started_at LIMIT 200`;

// The start tells the statement that was shown from a later one of its session.
const cancellation = "SELECT pg_cancel_backend(pid) FROM terrace.queries WHERE pid = $1 AND started_at = $2";

export function createActivity(client) {
  const [failure, cancelFailure] = [failureBox(), failureBox()];
  const cancel = ({ pid, started_at }) => client.query(cancellation, { parameters: [pid, started_at] }).then(() => cancelFailure.show(), cancelFailure.show);
  const table = liveTable({
    key: (q) => `${q.pid} ${q.started_at}`,
    empty: "Nothing is running right now.",
    columns: [
      { title: "Session", cell: (q) => q.pid },
      { title: "Database", cell: (q) => q.database },
      { title: "Role", cell: (q) => q.role },
      { title: "Tenant", cell: (q) => q.tenant },
      { title: "Running for", className: "number", cell: (q) => duration(Number(q.milliseconds)) },
      { title: "Statement", className: "wide", cell: (q) => el("pre", {}, q.query) },
      { title: "", cell: (q) => button("Cancel", () => cancel(q), { className: "danger", ariaLabel: `Cancel the statement of session ${q.pid}` }) },
    ],
  });

  return {
    element: page("Activity", "The running statements that your role may see, on all nodes, oldest first.", failure.element, cancelFailure.element, table.element),
    show({ signal }) {
      cancelFailure.show();
      poll(signal, 1, async () => table.show(await client.records(listing, { signal })), failure.show);
    },
  };
}
