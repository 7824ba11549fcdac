import { expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { fileOf, json, openApi } from '../../../labs/api.js';
import { links, site } from '../../../labs/servers.js';

const steps = ['api_endpoint_discovery', 'api_security'];

test('the crawl does not request the hazards of a description that it meets', async () => {
  const paths = { '/db': { get: { summary: 'Resets the database' } } };
  const api = await site({ '/': links('/spec'), '/spec': json(openApi(paths)) });
  const report = await scan(api.origin, { steps });
  expect(report.urls.map(({ url }) => url)).toContain(`${api.origin}/db`);
  expect(api.paths()).not.toContain('/db');
});

test.for([401, 404])('a described API whose base answers %i is scanned to the end', async (status) => {
  const api = await site({ '/v1/users': json([{ id: 1 }]), '*': json({}, status) });
  const openapi = [fileOf(openApi({ '/v1/users': { get: {} } }))];
  const report = await scan(`${api.origin}/v1`, { steps, openapi });
  expect(report.findings).toHaveLength(1);
  expect(report.scan.status).toBe('completed');
});
