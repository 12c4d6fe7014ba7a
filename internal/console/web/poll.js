// Repeats work while it is being looked at.

/**
 * Calls work until the signal ends, with a pause after each call, so that a slow server
 * is never asked twice at once. After each it calls report, with the failure if any.
 */
export async function poll(signal, seconds, work, report) {
  while (!signal.aborted) {
    if (!document.hidden) {
      const failure = await work().then(() => undefined, (error) => error);
      if (!signal.aborted) report(failure);
    }
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
