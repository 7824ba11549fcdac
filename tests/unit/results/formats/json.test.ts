import { expect, test } from 'vitest';
import { arrayAsJson, reportAsJson, toJson } from '../../../../src/core/results/formats/export/json.js';
import type { Report } from '../../../../src/core/shared/contracts/report.js';

const items = (length: number) =>
  Array.from({ length }, (_, id) => ({ id, text: 'a\nb\u009b]', tags: [[], ['x']] }));

test.for([0, 1, 200, 201])('%i items are written in pieces as they would be whole', (count) => {
  const report = { schema: 1, scan: { id: 'a', steps: [] }, findings: items(count), gate: null };
  expect([...reportAsJson(report as unknown as Report)].join('')).toBe(toJson(report));
  expect(`${[...arrayAsJson(items(count))].join('')}\n`).toBe(toJson(items(count)));
});
