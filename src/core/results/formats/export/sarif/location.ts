import { isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { canonicalPlace } from '../../../../scanner/places/fingerprint.js';
import { isUrl, siteOf } from '../../../../scanner/places/location.js';
import type { Finding } from '../../../../shared/contracts/finding.js';
import { detach, truncate } from '../../../../shared/support/text.js';
import { slugOf } from '../common/file-name.js';

const MAX_PATH_LENGTH = 200;

/** A relative path that stays the same from scan to scan. GitHub refuses a URL here, and a new path is a new alert. */
export function physicalLocationOf(finding: Finding): object {
  const { segments, line } = isOnNetwork(finding) ? networkPlaceOf(finding) : filePlaceOf(finding.location);
  const named = segments.filter((segment) => !/^\.{0,2}$/.test(segment));
  return {
    artifactLocation: {
      uri: named.map((segment) => encodeURIComponent(detach(segment))).join('/') || 'unknown',
    },
    region: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
  };
}

interface SarifPlace {
  segments: string[];
  line: number;
}

/** Another tool's `app.py:80` may be a file or a host. As a file it loses nothing. */
function isOnNetwork({ location, step, asset }: Finding): boolean {
  const site = siteOf(location);
  return site !== undefined && (isUrl(location) || step !== null || asset !== null || isIP(site.host) > 0);
}

function networkPlaceOf({ location, asset }: Finding): SarifPlace {
  const [endpoint, path] = canonicalPlace(location);
  const segments = truncate(path, MAX_PATH_LENGTH)
    .split('/')
    .map((segment) => percentDecode(segment));
  return { segments: [slugOf(asset ?? endpoint), ...segments], line: 1 };
}

function filePlaceOf(location: string): SarifPlace {
  const [, path = location, line] = /^(.+?):(\d{1,9})(?::\d+)?$/s.exec(location) ?? [];
  return { segments: path.replace(/^file:/, '').split(/[\\/]/), line: Math.max(1, Number(line ?? 1)) };
}
