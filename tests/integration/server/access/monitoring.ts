import type { Calls, World } from './world.js';

export async function monitoringCalls({ alice, project, lab }: World): Promise<Calls> {
  const { id } = await alice.call('getAsset', { id: '127.0.0.1', project });
  let made = 0;
  const deploy = () => alice.call('deployConnector', { project, target: `machine-${made++}.invalid` });
  const connector = await deploy();
  const figures = ['cpu_usage', 'memory_usage', 'disk_usage', 'network_in', 'network_out', 'uptime'].map(
    (name) => [name, 1],
  );
  const metrics = { ...Object.fromEntries(figures), hostname: 'a', os: 'b', logged_users: [] };
  const token = async () => ({ token: (await deploy()).token });
  return {
    listMonitoredAssets: ['read', () => ({ project })],
    startMonitoring: ['change', () => ({ assets: [id], ports: lab.endpoint.split(':')[1] })],
    stopMonitoring: ['change', () => ({ assets: [id] })],
    getAssetPerformance: ['read', () => ({ id })],
    deployConnector: ['change', () => ({ project, target: id })],
    listConnectors: ['read', () => ({ project })],
    getConnectorStatus: ['read', () => ({ id: connector.id })],
    revokeConnector: ['change', async () => ({ id: (await deploy()).id })],
    enrolConnector: ['own', token],
    reportMetrics: [
      'own',
      async () => ({
        credential: (await alice.call('enrolConnector', await token())).credential,
        version: '1',
        metrics,
      }),
    ],
  };
}
