import type { Tier } from './tiers.js';

/** What the terminal shows on one line, and a browser as a toast's title and text. */
export interface Message {
  title: string;
  text: string;
}

export const MESSAGES = {
  signInRequired: { title: 'Authentication Required', text: 'Please log in to start scans' },
  noTarget: { title: 'Target Required', text: 'Please enter a target URL or IP address' },
  noSteps: {
    title: 'No Steps or Files Selected',
    text: 'Please select at least one scan step or upload a file',
  },
  rateLimited: {
    title: 'Rate Limited',
    text: "You've exceeded the rate limit. Please wait before trying again.",
  },
  sessionExpired: {
    title: 'Session Expired',
    text: 'Your session has expired. Please log in again to continue.',
  },
  suspiciousActivity: {
    title: 'Suspicious Activity Detected',
    text: 'Unusual activity patterns detected. Your account is being monitored for security.',
  },
  secure: { title: 'Security Status: Secure', text: 'All security checks passed' },
} as const satisfies Record<string, Message>;

export const NO_STEPS_TO_ADD = 'Please select at least one step to run';

export function tierMessage(required: Tier): Message {
  return {
    title: 'Feature Not Available',
    text: `This feature requires ${required} tier or higher. Please upgrade your subscription.`,
  };
}

export function lineOf({ title, text }: Message): string {
  return `${title}: ${text}`;
}
