import * as z from 'zod';
import { workerSchema } from '../worker.js';
import { type Endpoints, NOTHING } from './endpoint.js';

export const OPERATIONS = {
  getReadiness: {
    method: 'GET',
    path: '/api/v1/ready',
    summary: 'Whether the server can do its work: the database answers in its format, and the disk has room',
    access: 'public',
    input: NOTHING,
    response: z.object({ status: z.literal('ready') }),
  },
  getMetrics: {
    method: 'GET',
    path: '/metrics',
    summary: "The installation's figures, for Prometheus",
    access: 'admin',
    isMetrics: true,
    input: NOTHING,
    response: 'file',
  },
  listWorkers: {
    method: 'GET',
    path: '/api/v1/workers',
    summary: 'The processes that run queued scans on PostgreSQL, with their labels and slots',
    access: 'admin',
    input: NOTHING,
    response: z.object({ workers: z.array(workerSchema) }),
  },
} as const satisfies Endpoints;
