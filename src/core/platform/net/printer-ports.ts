import { parsePorts } from './ports.js';

/** LPD and the raw ports of print servers. A printer prints whatever arrives on them. */
export const PRINTER_PORTS: ReadonlySet<number> = new Set(parsePorts('515,9100-9116'));
