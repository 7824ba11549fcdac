import { config } from 'zod';

// zod compiles each schema at its first use, which a scan seldom earns back. This must come before any is declared.
config({ jitless: true });
