// Makes node:test write JSON as vitest does. Both change some names when they write JUnit's XML.

export default async function* report(events) {
  const assertionResults = [];
  for await (const { type, data } of events) {
    const title = data.name;
    if (type === "test:fail") assertionResults.push({ title, status: "failed" });
    if (type === "test:pass") assertionResults.push({ title, status: data.skip || data.todo ? "skipped" : "passed" });
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
