import { DEFAULT_PORTS, formatEndpoint, originOf } from '../../platform/net/host.js';
import { parseTarget } from '../../platform/net/target.js';
import type { Plan } from '../engine/plan.js';
import { assetNameAt } from '../places/asset-name.js';
import { siteOf } from '../places/location.js';

/** Gives a way to move a place, or a unit's input, from where an asset was to where it is in this scan. */
export function relocation(place: string, assetName: string | null, plan: Plan): (value: unknown) => unknown {
  const { asset } = plan;
  const from = siteOf(place);
  if (!asset || !from || assetName === null || assetNameAt(place, asset) === assetName)
    return (value) => value;

  const target = parseTarget(plan.targets[0] ?? '');
  const isOwnPort = assetName === asset.name;
  const hasOnePort = asset.ports.length === 1;
  const given = target.kind === 'url' && isOwnPort ? target.scheme : null;
  const scheme = (hasOnePort || given === 'https' ? given : null) ?? from.scheme ?? 'https';
  const ownPort = hasOnePort ? asset.ports[0] : DEFAULT_PORTS[scheme];
  const to = { host: asset.host, port: (isOwnPort ? ownPort : from.port) ?? 0 };
  const oldOrigin = from.scheme && originOf(from.scheme, from.host, from.port ?? 0);

  const move = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(move);
    if (typeof value === 'object' && value !== null) {
      const moved = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, move(item)]));
      if (!('host' in value) || value.host !== from.host) return moved;
      return { ...moved, host: to.host, ...('port' in value ? { port: to.port } : {}) };
    }
    if (typeof value !== 'string') return value;
    if (oldOrigin && liesOn(value, oldOrigin)) {
      return originOf(scheme, to.host, to.port) + value.slice(oldOrigin.length);
    }
    if (value !== place) return value;
    return from.port === undefined ? to.host : formatEndpoint(to);
  };
  return move;
}

/** A place, or a unit's input, with every URL of one origin moved to another. */
export function onOrigin<Value>(value: Value, from: string, to: string): Value {
  return JSON.parse(JSON.stringify(value), (_, item: unknown) =>
    typeof item === 'string' && liesOn(item, from) ? to + item.slice(from.length) : item,
  );
}

function liesOn(text: string, origin: string): boolean {
  return `${text}/`.startsWith(`${origin}/`);
}
