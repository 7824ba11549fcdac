import { printableJson } from '../../support/text.js';

export function toJson(value: unknown): string {
  return `${printableJson(value, 2)}\n`;
}

export function toJsonLine(value: unknown): string {
  return `${printableJson(value)}\n`;
}
