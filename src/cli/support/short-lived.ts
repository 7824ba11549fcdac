import { config } from 'zod';

// zod compiles each schema at its first use, which costs a short scan more than it saves. This must come before any is declared.
config({ jitless: true });
