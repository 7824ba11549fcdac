// The build puts this in zod's place, so that it runs before any schema is made.
// Left alone, zod tries `eval`, which the server's content security policy reports.
import { config } from 'zod/v4';

config({ jitless: true });

export * from 'zod/v4';
