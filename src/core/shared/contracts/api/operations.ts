import * as z from 'zod';
import { workerSchema } from '../worker.js';
import { route } from './endpoint.js';

export const OPERATIONS = {
  getReadiness: route('GET', '/api/v1/ready', {
    summary: 'Whether the server can do its work: the database answers in its format, and the disk has room',
    access: 'public',
    follows: [],
    response: z.object({ status: z.literal('ready') }),
  }),
  getMetrics: route('GET', '/metrics', {
    summary: "The installation's figures, for Prometheus",
    access: 'admin',
    isMetrics: true,
    response: 'file',
  }),
  listWorkers: route('GET', '/api/v1/workers', {
    summary: 'The processes that run queued scans on PostgreSQL, with their labels and slots',
    access: 'admin',
    follows: ['admin', 'time'],
    response: z.object({ workers: z.array(workerSchema) }),
  }),
};
